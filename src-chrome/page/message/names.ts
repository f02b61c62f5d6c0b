// What blocks are called: on their chips, and where a pick's query stood. `Does @cart` leaves `cart.py` and a space.
import { escapeControls } from '../../../src-shared/block/format';
import type { Identity, Item } from '../../../src-shared/protocol';
import { FIND } from '../../../src-shared/query';
import { holdsFiles, SOURCE_KINDS, isSourceKind, sourceLabel } from '../../../src-shared/source-kinds';
import { count, endOfLine } from '../../../src-shared/text';
import type { PlacedBlock } from './blocks';
import type { DraftRange, WordEdit } from './draft-ranges';

/** Past this many, a pick leaves their count. */
export const MAX_NAMES = 3;

/** The trigger and what follows it in the draft. `query` is without the trigger. */
export interface TypedQuery extends DraftRange {
  query: string;
}

type Placed = Pick<Identity, 'path' | 'workspaceFolderName'>;

const stepsOf = ({ path = '' }: Placed): string[] => path.split('/').filter(Boolean);

export const fileNameOf = (item: Placed): string => stepsOf(item).at(-1) ?? '';

/** As many of a file's folders as tell it from the `others` of its name: `user/` beside `src/order/service.py`. */
function tellingFolders(file: Placed, others: Placed[]): string {
  const steps = stepsOf(file);
  const namesakes = others.filter((other) => other.path !== file.path).map(stepsOf);
  const hasTwin = others.some(
    ({ path, workspaceFolderName }) => path === file.path && workspaceFolderName !== file.workspaceFolderName,
  );
  const endsAlike = (other: string[], depth: number): boolean =>
    other.slice(-depth).join('/') === steps.slice(-depth).join('/');
  let depth = 1;
  while (depth < steps.length && namesakes.some((other) => endsAlike(other, depth))) depth++;
  // Only its workspace folder tells a file from one with the same path in another.
  const shown = hasTwin && steps.length ? [file.workspaceFolderName, ...steps] : steps.slice(-depth);
  return shown
    .slice(0, -1)
    .map((folder) => `${folder}/`)
    .join('');
}

/** A block with no record, such as one pasted from another browser, goes by its tag. */
export const labelOf = ({ record, tag }: PlacedBlock): string => record?.metadata.label ?? tag ?? '';

/** The label after as many parent folders as tell it from its namesakes: `user/service.py`, `order/service.py`. */
export function distinctLabel(block: PlacedBlock, all: readonly PlacedBlock[]): string {
  const label = labelOf(block);
  const namesakes = all.flatMap((other) => (labelOf(other) === label && other.record?.metadata) || []);
  return block.record ? tellingFolders(block.record.metadata, namesakes) + label : label;
}

/** A function or a class. The label of any other snippet starts with its file's name, as `cart.py (10-20)` does. */
const isSymbol = (item: Item): boolean =>
  item.source.kind === 'snippet' && !item.label.normalize().startsWith(fileNameOf(item));

/** True when the item's name is that of its file, which other files may have too. */
export const goesByFileName = (item: Item): boolean =>
  ['file', 'snippet'].includes(item.source.kind) && !isSymbol(item);

function nameOf(item: Item, others: Identity[]): string {
  const { source, label, path } = item;
  const file = tellingFolders(item, others) + fileNameOf(item);
  if (isSymbol(item)) {
    const hasNamesake = others.some((other) => other.label === label && other.path !== path);
    return hasNamesake ? `${file}#${label}` : label;
  }
  switch (source.kind) {
    case 'file':
      return file || label;
    case 'snippet': {
      const { startLine, endLine } = source;
      return `${file}:${startLine}${endLine > startLine ? `-${endLine}` : ''}`;
    }
    case 'folder':
      return path ? `${path}/` : label;
    case 'set':
      return source.name;
    case 'matching':
    case 'lines':
      return source.query.replace(/^(text|re):/, '');
    case 'commit':
      return sourceLabel({ kind: 'commit', hash: source.hash }).toLowerCase();
    default:
      return (isSourceKind(source.kind) ? SOURCE_KINDS[source.kind].label : label).toLowerCase();
  }
}

/** The terminal, a diff or the whole codebase has no name of its own, only a word for its kind. */
const isState = ({ source }: Item): boolean =>
  source.kind === 'codebase' || (!holdsFiles(source) && source.kind !== 'commit');

/** These speak to the model themselves, so the user's sentence has no need of them. */
const isNote = ({ source }: Item): boolean => ['edits', 'refusals', 'request', 'since'].includes(source.kind);

/** True after `Explain the `, and false after `What broke? ` and at the start of a line. */
function isMidSentence(lineSoFar: string): boolean {
  return /[\p{L}\p{N}]/u.test(lineSoFar) && !/\p{Sentence_Terminal}[\s"')\]”’）]*$/u.test(lineSoFar);
}

/** What the pick of `items` does to its query. `others` are what their names have to be told from. */
export function nameEdit(typed: TypedQuery, items: Item[], others: Identity[]): WordEdit {
  const { draft, start, end, query } = typed;
  const question = query.startsWith(FIND) ? query.slice(FIND.length).replace(/^ /, '') : '';
  // Only `@find:` itself goes. What follows it is the user's words, into which no name belongs.
  if (question.trim()) return { draft, start, end: end - question.length, text: '' };

  const before = draft.slice(0, start).split('\n').at(-1) ?? '';
  const after = draft.slice(end, endOfLine(draft, end));
  const isBare = ['', FIND].includes(query.trim());
  if (isBare && !(before + after).trim()) return { draft, start, end, text: '' };

  const named = items.filter((item) => !isNote(item) && (isMidSentence(before) || !isState(item)));
  const names = [...new Set(named.map((item) => escapeControls(nameOf(item, [...items, ...others]))))];
  const noun = named.every(({ source }) => source.kind === 'file') ? 'file' : 'item';
  const words = names.length > MAX_NAMES ? count(named.length, noun) : names.join(', ');
  return { draft, start, end, text: words && `${words} ` };
}
