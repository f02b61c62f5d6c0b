import { MASK } from '../secrets/secret';
import type { Content } from './content';

const REQUEST = [
  'When you change files, write each change as in this example, all of it inside one code fence:',
];

const EXAMPLE = `path/to/file.py
<<<<<<< SEARCH
the lines as they are now
=======
the lines that take their place
>>>>>>> REPLACE`;

const RULES = [
  '- Put the path on the first line inside the fence.',
  '- Copy the SEARCH lines exactly, with enough of them to occur only once. Leave none out with "...".',
  '- For several changes to a file, repeat the SEARCH/REPLACE part, from top to bottom.',
  '- To create a file, leave SEARCH empty.',
  '- To delete a file, write on a line of its own: Delete `path`',
  '- To rename one, write on a line of its own: Rename `old/path` to `new/path`',
  `- ${MASK} stands for a secret. Keep it as it is.`,
];

export const gather = (): Content => ({
  sections: [
    { header: REQUEST, language: 'text', text: EXAMPLE },
    { header: [], text: RULES.join('\n') },
  ],
});
