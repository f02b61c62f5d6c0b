// Edits the draft, which is the user's unsent text, while they may still be typing in it. The first half says where
// an edit goes, as offsets into that text. The second makes the edits, one at a time.
import { BridgeError } from '../../../src-shared/errors';
import { sleep } from '../../../src-shared/time';
import { plainSpaces, type Composer, type Span } from '../../composers/composer';
import { isOnPage } from '../../composers/page-tree';
import { replaceRange, type Outcome } from '../../composers/replace-range';
import { listen } from '../tab/lifetime';
import { scanBlocks } from './block-text';

/** ProseMirror reads a finished word 20 ms after its end. */
const ENGINE_MS = 50;

/** A range of a draft, with the draft as it then stood. The user may type on before the range is replaced. */
export interface DraftRange extends Span {
  draft: string;
}

/** Where the range's text starts now: `@auth` at 0 is at 4 once `See ` is typed before it. `undefined` when gone. */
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

/** 'gone' means that the composer, or the text to be replaced, is no longer there. */
export type EditOutcome = Outcome | 'gone';

let lastEdit: Promise<unknown> = Promise.resolve();
/** Settles once the engine has taken in the latest word from an input method. */
let lastComposition: Promise<void> | undefined;

/** An edit in the middle of an input method's word doubles or loses the word, so edits wait for its end. */
export function trackComposition(): void {
  let endWord: (() => void) | undefined;
  listen('compositionstart', () => {
    const wordEnded = new Promise<void>((resolve) => {
      endWord = resolve;
    });
    lastComposition = wordEnded.then(() => sleep(ENGINE_MS));
  });
  listen('compositionend', () => endWord?.());
  listen('focusout', () => endWord?.());
}

/** An edit leaves the caret after its text. A user who had typed on, or moved away, gets their place back. */
function restoreCaret(composer: Composer, caret: Span, replaced: Span, newLength: number): void {
  const wasElsewhere = caret.end < replaced.start || caret.end > replaced.end;
  if (!wasElsewhere) return;
  const hasMovedSince = composer.caret()?.end !== replaced.start + newLength;
  if (hasMovedSince) return;
  composer.select(
    offsetAfterEdit(caret.start, replaced, newLength),
    offsetAfterEdit(caret.end, replaced, newLength),
  );
}

async function edit(composer: Composer, range: DraftRange | undefined, text: string): Promise<EditOutcome> {
  // The next word may begin while we wait for this one.
  let awaited: Promise<void> | undefined;
  while (awaited !== lastComposition) {
    awaited = lastComposition;
    await awaited;
  }
  if (!isOnPage(composer.element)) return 'gone';
  const draft = composer.read();
  const caret = composer.caret();
  const start = range ? locate(range, draft) : insertionPoint(draft, caret);
  if (start === undefined) return 'gone';
  const end = range ? start + range.end - range.start : start;
  const lines = onOwnLines(text, draft, start);
  const outcome = await replaceRange(composer, start, end, lines);
  if (outcome === 'done' && range && caret) restoreCaret(composer, caret, { start, end }, lines.length);
  return outcome;
}

/** Puts `text` on lines of its own, in place of the range or else at the caret. Edits run one at a time. */
export function write(composer: Composer, range: DraftRange | undefined, text: string): Promise<EditOutcome> {
  const run = (): Promise<EditOutcome> => edit(composer, range, text);
  const outcome = lastEdit.then(run, run);
  lastEdit = outcome;
  return outcome;
}

/** The range, unless the user has erased its text while we waited for their answer. */
export const ifStillThere = (composer: Composer, range: DraftRange | undefined): DraftRange | undefined =>
  range && locate(range, composer.read()) !== undefined ? range : undefined;

/** Takes the range's text out of the draft. With no range there is nothing to do. */
export async function erase(composer: Composer, range: DraftRange | undefined): Promise<void> {
  if (range) await write(composer, range, '');
}

/** Throws when the block's end cannot be found, since a guess could delete the user's own words. */
export function requireRangeOfBlock(composer: Composer, id: string): DraftRange {
  const range = rangeOfBlock(composer.read(), id);
  if (range) return range;
  throw new BridgeError(
    'NOT_DELIVERED',
    'The end of that block cannot be found, so nothing was removed. Delete it by hand, or undo your edit to its fence or closing tag.',
  );
}

export async function eraseBlock(composer: Composer, id: string): Promise<void> {
  await lastEdit;
  const outcome = await write(composer, requireRangeOfBlock(composer, id), '');
  if (outcome === 'done') return;
  throw new BridgeError('NOT_DELIVERED', 'The site did not let the block be removed. Delete it by hand.');
}
