// Where an edit of the draft goes, as offsets into its text. A draft is its blocks, and below them the user's words:
//
//     <FileContents id="…">…</FileContents>
//     <FileContents id="…">…</FileContents>
//     Does cart.py call tax.py twice?
import { BridgeError } from '../../../src-shared/errors';
import { plainSpaces, type Span } from '../../composers/composer';
import { scanBlocks } from './block-text';

/** A range of a draft, with the draft as it then stood. The user may type on before the range is replaced. */
export interface DraftRange extends Span {
  draft: string;
}

/** An edit among the user's words: `@cart` gives way to the text `cart.py `. */
export interface WordEdit extends DraftRange {
  text: string;
}

const pastLineEnd = (draft: string, offset: number): number => (draft[offset] === '\n' ? offset + 1 : offset);

/** The end of the blocks at the draft's top, which is where the next one goes. Blocks among the words do not count. */
export function startOfWords(draft: string): number {
  let offset = 0;
  for (const { start, end } of scanBlocks(draft)) {
    if (end === undefined || draft.slice(offset, start).trim()) break;
    offset = pastLineEnd(draft, end);
  }
  return offset;
}

/** Where the range's text starts now: `@auth` at 0 is at 4 once `See ` is typed before it. `undefined` when gone. */
export function locate({ draft, start, end }: DraftRange, draftNow: string): number | undefined {
  // Blocks may have come and gone above the words, and may hold the very text, so words are looked for among words.
  const topThen = startOfWords(draft);
  const [skippedThen, skippedNow] = start < topThen ? [0, 0] : [topThen, startOfWords(draftNow)];
  const then = plainSpaces(draft.slice(skippedThen));
  const now = plainSpaces(draftNow.slice(skippedNow));
  const offset = follow({ start: start - skippedThen, end: end - skippedThen }, then, now);
  return offset === undefined ? undefined : skippedNow + offset;
}

function follow({ start, end }: Span, then: string, now: string): number | undefined {
  if (now.startsWith(then.slice(0, end))) return start;
  if (now.endsWith(then.slice(start))) return start + now.length - then.length;
  // The draft has changed on both sides, so only the text itself can be looked for.
  const text = then.slice(start, end);
  return occursOnce(text, then) && occursOnce(text, now) ? now.indexOf(text) : undefined;
}

function occursOnce(text: string, draft: string): boolean {
  const first = draft.indexOf(text);
  return first >= 0 && first === draft.lastIndexOf(text);
}

/** A block and the line end that came with it. `undefined` when an edit has broken its fence or closing tag. */
export function rangeOfBlock(draft: string, id: string): DraftRange | undefined {
  const span = scanBlocks(draft).find((block) => block.id === id);
  if (span?.end === undefined) return undefined;
  return { draft, start: span.start, end: pastLineEnd(draft, span.end) };
}

/** Throws when the block's end cannot be found, since a guess could delete the user's own words. */
export function requireRangeOfBlock(draft: string, id: string): DraftRange {
  const range = rangeOfBlock(draft, id);
  if (range) return range;
  throw new BridgeError(
    'NOT_DELIVERED',
    'The end of that block cannot be found, so nothing was removed. Delete it by hand, or undo your edit to its fence or closing tag.',
  );
}

/** A block's text, without the line end that its range has. */
export const textIn = ({ draft, start, end }: DraftRange): string => draft.slice(start, end).trimEnd();

/**
 * Where an edit of words should end, so that one space parts `text` from the next word. A name takes the place of a
 * space that is there already, and a query that is put back leaves its name's space to what was typed since.
 */
export function endWithOneSpace(draft: string, end: number, text: string): number {
  const isSpaceAt = (offset: number): boolean => plainSpaces(draft.charAt(offset)) === ' ';
  if (text.endsWith(' ')) return isSpaceAt(end) ? end + 1 : end;
  return text && isSpaceAt(end - 1) && draft.charAt(end).trim() ? end - 1 : end;
}

/** `text` with the line ends that it needs to stand on lines of its own at `start`. */
export function onOwnLines(text: string, draft: string, start: number): string {
  if (!text) return '';
  const startsLine = start === 0 || draft[start - 1] === '\n';
  return startsLine ? `${text}\n` : `\n${text}\n`;
}

/** The user's own words: the draft without the range and without our blocks, wherever those stand. */
export function wordsAround({ draft, start, end }: DraftRange): string {
  let text = draft.slice(0, start) + draft.slice(end);
  // A block whose end is lost may run to the end of the draft.
  for (const block of scanBlocks(text).reverse())
    text = text.slice(0, block.start) + text.slice(block.end ?? Infinity);
  return text.trim();
}
