// A batch is the blocks that are delivered together. These functions write, attach or copy one, and choose nothing.

import { encodingWarning, titleOf } from '../../../src-shared/block/report';
import type { Block, Delivery } from '../../../src-shared/protocol';
import { attachFile } from '../../composers/attach';
import type { Composer } from '../../composers/composer';
import { noteError } from '../tab/diagnostics';
import { currentSite } from '../tab/site';
import { speak } from '../ui/layer';
import { toast } from '../ui/toasts';
import { messageIn } from './blocks';
import { copyText } from './clipboard';
import type { DraftRange } from './draft-range';
import { erase, write, type EditOutcome } from './edit-queue';
import { keepRecord } from './records';

export interface Batch {
  composer: Composer;
  blocks: Block[];
  /** What the blocks replace, such as the `@query` that picked them. Without it they go in at the caret. */
  range?: DraftRange;
  /** The most bytes that one message should take. */
  maxBytes: number;
  /** Set when the blocks are the remaining parts of a split. */
  splitId?: symbol;
}

/** How blocks reached the chat, or `undefined` when they went to the clipboard. */
export type Delivered = Delivery | undefined;

export const siteMaxChars = (): number => currentSite()?.maxChars ?? Infinity;

export const textOf = (blocks: Block[]): string => blocks.map(({ text }) => text).join('\n');

/** The draft with `text` in place of the batch's range. It is for measuring, so the caret's place is ignored. */
export function draftWith({ composer, range }: Batch, text: string): string {
  if (!range) return text + composer.read();
  return range.draft.slice(0, range.start) + text + range.draft.slice(range.end);
}

function confirmAdded(composer: Composer, blocks: Block[]): void {
  messageIn(composer).refresh();
  speak(`Added ${titleOf(blocks)}`);
  for (const block of blocks) {
    const warning = encodingWarning(block);
    if (warning) toast(warning);
  }
}

/** A delivery that fails ends on the clipboard, never in silence. `why` is a whole sentence. */
export async function fallBackToClipboard(blocks: Block[], why: string): Promise<void> {
  noteError('NOT_DELIVERED');
  await copyText(textOf(blocks));
  toast(`${why} ${titleOf(blocks)} is on the clipboard instead.`);
}

export async function writeBatch({ composer, range, blocks }: Batch): Promise<EditOutcome> {
  for (const block of blocks) keepRecord(block);
  const outcome = await write(composer, range, textOf(blocks));
  if (outcome === 'done') confirmAdded(composer, blocks);
  return outcome;
}

/** `auth.py` becomes `auth-py-3f2a.txt`. The start of the id tells two attachments of one file apart. */
function fileNameFor(blocks: Block[]): string {
  const stem = titleOf(blocks)
    .replace(/[^\p{L}\p{N}_]+/gu, '-')
    .replace(/^-|-$/g, '');
  return `${stem}-${blocks[0]?.metadata.unique_block_id.slice(0, 4)}.txt`;
}

export async function attachBatch({ composer, range, blocks }: Batch): Promise<Delivered> {
  await erase(composer, range);
  const name = fileNameFor(blocks);
  const file = new File([textOf(blocks)], name, { type: 'text/plain' });
  const isShown = await attachFile(composer, file, currentSite() ?? {});
  if (!isShown) {
    await fallBackToClipboard(blocks, 'The page did not show the file as attached.');
    return undefined;
  }
  messageIn(composer).addAttachment(blocks, { name, isShown });
  confirmAdded(composer, blocks);
  return 'attached';
}

export async function copyBatch({ composer, range, blocks }: Batch): Promise<Delivered> {
  await copyText(textOf(blocks));
  await erase(composer, range);
  toast(`Copied ${titleOf(blocks)} to the clipboard.`);
  return undefined;
}
