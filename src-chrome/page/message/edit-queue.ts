import { scanBlocks } from '../../../src-shared/block/format';
import { BridgeError } from '../../../src-shared/errors';
import { sleep } from '../../../src-shared/time';
import type { Composer } from '../../composers/composer';
import { replaceRange, type Outcome } from '../../composers/edit';
import { listen } from '../tab/lifetime';
import { locate, type Spot } from './draft-range';

/** ProseMirror reads a finished word 20 ms after its end. */
const ENGINE_MS = 50;

let lastEdit: Promise<unknown> = Promise.resolve();

let composed: Promise<unknown> | undefined;

/** An edit in the middle of an input method's word doubles or loses the word, so edits wait for its end. */
export function trackComposition(): void {
  let end: (() => void) | undefined;
  listen('compositionstart', () => {
    composed = new Promise<void>((resolve) => (end = resolve)).then(() => sleep(ENGINE_MS));
  });
  for (const type of ['compositionend', 'focusout'] as const) listen(type, () => end?.());
}

/** With no spot, text goes in at the caret, and never over a selection or into the middle of a block. */
function atCaret(composer: Composer, draft: string): number {
  const caret = composer.caret()?.end ?? draft.length;
  const around = scanBlocks(draft).find(({ start, end = 0 }) => start < caret && caret <= end)?.end;
  return around === undefined ? caret : around + (draft[around] === '\n' ? 1 : 0);
}

async function edit(composer: Composer, spot: Spot | undefined, text: string): Promise<Outcome | 'gone'> {
  for (let awaited; awaited !== composed;) await (awaited = composed);
  if (!composer.element.isConnected) return 'gone';
  const draft = composer.read();
  const start = spot ? locate(spot, draft) : atCaret(composer, draft);
  if (start === undefined) return 'gone';
  const end = start + (spot ? spot.end - spot.start : 0);
  const lines = text && `${start > 0 && draft[start - 1] !== '\n' ? '\n' : ''}${text}\n`;
  const caret = spot && composer.caret();
  const outcome = await replaceRange(composer, start, end, lines);
  // A user who has typed on, or moved away, keeps their place.
  if (
    outcome === 'done' &&
    caret &&
    (caret.end < start || caret.end > end) &&
    composer.caret()?.end === start + lines.length
  ) {
    const moved = (offset: number): number =>
      offset <= start ? offset : Math.max(offset, end) - end + start + lines.length;
    composer.select(moved(caret.start), moved(caret.end));
  }
  return outcome;
}

/** Puts `text` on lines of its own in place of the spot. Edits run one at a time. */
export function write(composer: Composer, spot: Spot | undefined, text: string): Promise<Outcome | 'gone'> {
  const run = (): Promise<Outcome | 'gone'> => edit(composer, spot, text);
  const result = lastEdit.then(run, run);
  lastEdit = result;
  return result;
}

/** The block and the line end that came with it. */
export function spotOfBlock(composer: Composer, id: string): Spot {
  const draft = composer.read();
  const { start = 0, end } = scanBlocks(draft).find((span) => span.id === id) ?? {};
  if (end !== undefined) return { draft, start, end: draft[end] === '\n' ? end + 1 : end };
  throw new BridgeError(
    'NOT_DELIVERED',
    'The end of that block cannot be found, so nothing was removed. Delete it by hand, or undo your edit to its fence or closing tag.',
  );
}

export async function removeBlock(composer: Composer, id: string): Promise<void> {
  await lastEdit;
  if ((await write(composer, spotOfBlock(composer, id), '')) === 'done') return;
  throw new BridgeError('NOT_DELIVERED', 'The site did not let the block be removed. Delete it by hand.');
}

export async function copy(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // That API needs HTTPS and a focused page. This one needs only our permission.
    const fill = (event: ClipboardEvent): void => {
      event.clipboardData?.setData('text/plain', text);
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    addEventListener('copy', fill, true);
    const copied = document.execCommand('copy');
    removeEventListener('copy', fill, true);
    if (!copied)
      throw new BridgeError(
        'NOT_DELIVERED',
        'The clipboard refused the text. Use Copy as Context in VS Code.',
      );
  }
}
