// The reply format: how the model is to write edits, and to ask for more. It goes into every conversation, so it
// stays within 250 tokens. docs/requests.md says how its wording was tried.
import { MASK } from '../secrets/secret';
import { setting } from '../settings';
import type { Content, RawSection } from './content';

const HOW_TO_EDIT: RawSection[] = [
  {
    header: ['Write each edit like this, in its own code fence:'],
    language: 'text',
    text: `path/to/file
<<<<<<< SEARCH
lines copied exactly, enough to be unique
=======
new lines
>>>>>>> REPLACE`,
  },
  {
    header: [],
    text: `An empty SEARCH creates a file. Keep ${MASK} as it is. To delete or rename, write on its own line: Delete \`a\` or Rename \`a\` to \`b\``,
  },
];

const ASK = 'Never guess at code you have not seen. Ask for it in a code fence, one request a line:';

const REQUESTS = `@path/to/file
@path/to/file:40-80
@#symbol
@text:exact words
@re:regex
@refs:symbol
@find:topic
@tree:folder
@diff
@problems
@terminal`;

/** Without this, models name the test command in a sentence, from where the user would have to copy it. */
const ASK_FOR_TESTS: RawSection = { header: [], text: 'After edits, ask for the test run that checks them.' };

export function gather(): Content {
  const ask = { header: [ASK], language: 'text', text: REQUESTS };
  if (!setting('allowEdits')) return { sections: [ask] };
  return { sections: [...HOW_TO_EDIT, { ...ask, text: `${REQUESTS}\n@run:shell command` }, ASK_FOR_TESTS] };
}
