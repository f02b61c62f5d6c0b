// Where an edit goes in a draft, which is the user's unsent text. All offsets are into that text.

import { scanBlocks } from '../../../src-shared/block/read';
import { plainSpaces, type Span } from '../../composers/composer';

/** A range of a draft, with the draft as it then stood. The user may type on before the range is replaced. */
export interface DraftRange extends Span {
  draft: string;
}

/** Where the range's text starts after whatever the user has typed since. `undefined` when it is gone. */
export function locate({ draft, start, end }: DraftRange, draftNow: string): number | undefined {
  const then = plainSpaces(draft);
  const now = plainSpaces(draftNow);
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

const pastLineEnd = (draft: string, offset: number): number => (draft[offset] === '\n' ? offset + 1 : offset);

/** A block and the line end that came with it. `undefined` when an edit has broken its fence or closing tag. */
export function rangeOfBlock(draft: string, id: string): DraftRange | undefined {
  const span = scanBlocks(draft).find((block) => block.id === id);
  if (span?.end === undefined) return undefined;
  return { draft, start: span.start, end: pastLineEnd(draft, span.end) };
}

/** Where text goes when it replaces nothing: at the caret, but never over a selection or into a block. */
export function insertionPoint(draft: string, caret: Span | undefined): number {
  const at = caret?.end ?? draft.length;
  const around = scanBlocks(draft).find(({ start, end }) => end !== undefined && start < at && at <= end);
  return around?.end === undefined ? at : pastLineEnd(draft, around.end);
}

/** `text` with the line ends that it needs to stand on lines of its own at `start`. */
export function onOwnLines(text: string, draft: string, start: number): string {
  if (!text) return '';
  const startsLine = start === 0 || draft[start - 1] === '\n';
  return startsLine ? `${text}\n` : `\n${text}\n`;
}

/** Where an offset ends up once `replaced` has given way to `newLength` characters. */
export function offsetAfterEdit(offset: number, replaced: Span, newLength: number): number {
  if (offset <= replaced.start) return offset;
  return replaced.start + newLength + Math.max(offset - replaced.end, 0);
}
