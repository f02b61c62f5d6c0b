// A line of prose that deletes or renames a file. It has to say that and nothing else, or only add why.
import type { Edit } from './edit';
import { looksLikeAFile } from './file-types';
import { withoutMarkup } from './paths';

const PATH = /(?:`([^`]+)`|([^\s`]*[^\s`.,:;]))/.source;
const LEAD =
  /^(?:(?:then|now|next|finally|first|also|and|please|you can(?: now| safely| also)*|you should),? )*/.source;
const THE_FILE = /:? (?:the |this )?(?:old |unused |obsolete |empty )?(?:file:? )?/.source;
/** `.`, ` (no longer used)`, `, since …`; not ` from the imports`, ` if you like` or `?`. */
const END =
  /(?: file)?(?: entirely| completely)?(?:[.:;]?$|[.;] | \(| [-–—] |,? (?:since|because|as it|which|it is|it['’]s) )/
    .source;

const DELETIONS = [
  new RegExp(`${LEAD}(?:delete|remove)d?${THE_FILE}${PATH}${END}`, 'i'),
  new RegExp(`^(?:file: )?${PATH}(?: \\(|:? [-–—] |: )(?:delete|remove)d?(?: this file| file)?[).]?$`, 'i'),
];
const RENAME = new RegExp(
  `${LEAD}(?:rename|move)d?${THE_FILE}${PATH} (?:to|→|->|=>) ${PATH}(?:${END}| and )`,
  'i',
);
const DOUBT = /\b(?:if|unless|optional(?:ly)?|later|once|after)\b/i;

export function editInProse(line: string): Edit | undefined {
  if (line.length > 600 || !/delete|remove|rename|move/i.test(line)) return undefined;
  const text = withoutMarkup(line);
  if (DOUBT.test(text.replace(/`[^`]*`/g, ''))) return undefined;
  const match = [RENAME, ...DELETIONS].map((pattern) => pattern.exec(text)).find(Boolean);
  const [path, to] = (match?.slice(1) ?? []).filter(Boolean);
  if (!path || !looksLikeAFile(path)) return undefined;
  if (to === undefined) return { operation: { form: 'delete' }, paths: [path], namedBy: 'sentence' };
  return looksLikeAFile(to)
    ? { operation: { form: 'rename', to }, paths: [path], namedBy: 'sentence' }
    : undefined;
}
