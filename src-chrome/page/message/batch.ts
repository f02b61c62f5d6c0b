// A batch is the blocks that are delivered together. These functions write, attach or copy one, and choose nothing.
import { combineReports, encodingWarning, summarize, titleOf } from '../../../src-shared/block/report';
import { BridgeError } from '../../../src-shared/errors';
import type { Block, Delivery } from '../../../src-shared/protocol';
import { checksumOf } from '../../../src-shared/text';
import { attachFile } from '../../composers/attach';
import type { Composer } from '../../composers/composer';
import type { Failure } from '../../composers/replace-range';
import { currentSite } from '../tab/site';
import { noteError } from '../tab/worker-port';
import { openDetails } from '../ui/details-panel';
import { speak } from '../ui/layer';
import { showError, toast } from '../ui/toasts';
import { idsOf, keepRecord, messageIn, toRecord, type PlacedBlock } from './blocks';
import { isInFolderBlock, pathsIn, placeOf, repeatsAllOf } from './choose-delivery';
import { rangeOfBlock } from './draft-ranges';
import { eraseBlock, writeBlocks, writeWithoutBlocks, type Addition, type EditOutcome } from './edit-draft';
import type { Split } from './splits';

export interface Batch extends Addition {
  composer: Composer;
  blocks: Block[];
  /** These go above the blocks, and always as text in the draft, where × can remove them. They are never copied. */
  preamble?: Block[];
  /** The most bytes that one message should take. */
  maxBytes: number;
  /** Set when the blocks are the remaining parts of a split. */
  split?: Split;
}

export type Delivered = Delivery | 'copied';

export const siteMaxChars = (): number => currentSite()?.maxChars ?? Infinity;

export const textOf = (blocks: Block[]): string => blocks.map(({ text }) => text).join('\n');

/** The draft once `text` and the batch's preamble and names are in it. It is for measuring, so the order is ignored. */
export function draftWith({ composer, preamble = [], names, replaces }: Batch, text: string): string {
  const kept = replaces
    ? replaces.draft.slice(0, replaces.start) + replaces.draft.slice(replaces.end)
    : composer.read();
  return textOf(preamble) + text + kept + names.map((name) => name.text).join('');
}

/** The message's blocks that lie inside a folder which is being added. */
interface Overlap {
  /** The folder has these word for word, so they are removed. */
  needless: PlacedBlock[];
  /** These stay. The user may have edited them, or wanted them unmasked, and only the site can remove an attachment. */
  differing: PlacedBlock[];
}

function overlapOf({ composer, blocks }: Batch): Overlap {
  const overlap: Overlap = { needless: [], differing: [] };
  for (const folder of blocks.filter(({ source }) => ['folder', 'codebase'].includes(source.kind))) {
    const draft = composer.read();
    const paths = pathsIn(folder.text);
    for (const earlier of messageIn(composer).blocks) {
      if (!earlier.record || !isInFolderBlock(placeOf(earlier.record), placeOf(folder), paths)) continue;
      const range = rangeOfBlock(draft, earlier.id);
      const isRepeated = range && repeatsAllOf(folder, draft.slice(range.start, range.end).trimEnd());
      (isRepeated ? overlap.needless : overlap.differing).push(earlier);
    }
  }
  return overlap;
}

function confirmAdded({ composer, blocks }: Batch, { needless, differing }: Overlap): void {
  messageIn(composer).refresh();
  const titled = (some: PlacedBlock[]): string => titleOf(some.flatMap(({ record }) => record ?? []));
  if (needless.length) toast(`${titleOf(blocks)} takes the place of ${titled(needless)}, which it holds.`);
  if (differing.length)
    toast(`${titleOf(blocks)} also holds ${titled(differing)}. Remove one copy if that will do.`);
  speak(`Added ${titleOf(blocks)}`);
  for (const block of blocks) {
    const warning = encodingWarning(block);
    if (warning) toast(warning);
  }
}

function copyByCommand(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener('copy', fill, true);
  const isCopied = document.execCommand('copy');
  removeEventListener('copy', fill, true);
  return isCopied;
}

async function copyText(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // The Clipboard API needs HTTPS and a focused page. The older command needs only our permission.
    if (copyByCommand(text)) return;
    throw new BridgeError('NOT_DELIVERED', 'The clipboard refused the text. Use Copy as Context in VS Code.');
  }
}

/** A copy has no chip, so its toast gives the chip's report. `sentence` has no full stop. */
async function copyWithReport({ composer, blocks }: Batch, sentence: string): Promise<void> {
  const text = textOf(blocks);
  await copyText(text);
  const report = combineReports(blocks.map(toRecord));
  const summary = summarize(report);
  const run = (): void => openDetails(composer.element, { title: titleOf(blocks), summary, report, text });
  toast(`${sentence}: ${summary}. ${encodingWarning(report) ?? ''}`.trim(), {
    action: { label: 'Details', run },
  });
}

const copy = (batch: Batch): Promise<void> =>
  copyWithReport(batch, `Copied ${titleOf(batch.blocks)} to the clipboard`);

/** A delivery that fails ends on the clipboard, never in silence. `why` is a whole sentence. */
export async function fallBackToClipboard(batch: Batch, why: string): Promise<'copied'> {
  noteError('NOT_DELIVERED');
  await copyWithReport(batch, `${why} ${titleOf(batch.blocks)} is on the clipboard instead`);
  return 'copied';
}

/** The message may have gained the preamble while the user was being asked about the batch. */
const lackingPreamble = ({ composer, preamble = [] }: Batch): Block[] =>
  preamble.filter(({ metadata }) => !messageIn(composer).find(metadata));

export async function writeBatch(batch: Batch, onTakenOut: (why: Failure) => void): Promise<EditOutcome> {
  const { composer } = batch;
  const blocks = [...lackingPreamble(batch), ...batch.blocks];
  for (const block of blocks) keepRecord(block, checksumOf(block.text));
  const overlap = overlapOf(batch);
  const writing = { text: textOf(blocks), needlessIds: idsOf(overlap.needless) };
  const outcome = await writeBlocks(composer, batch, writing, onTakenOut);
  if (outcome === 'done') confirmAdded(batch, overlap);
  return outcome;
}

/** `auth.py` becomes `auth-py-3f2a.txt`. The start of the id tells two attachments of one file apart. */
function fileNameFor(blocks: Block[]): string {
  const stem = titleOf(blocks)
    .replace(/[^\p{L}\p{N}_]+/gu, '-')
    .replace(/^-|-$/g, '');
  return `${stem}-${blocks[0]?.metadata.unique_block_id.slice(0, 4)}.txt`;
}

export async function attachBatch(batch: Batch): Promise<Delivered> {
  const { composer, blocks } = batch;
  await writeWithoutBlocks(composer, batch);
  const name = fileNameFor(blocks);
  const title = titleOf(blocks);
  const file = new File([textOf(blocks)], name, { type: 'text/plain' });
  const attachment = await attachFile(composer, file, currentSite() ?? {});
  if (attachment.outcome === 'attached') {
    const overlap = overlapOf(batch);
    messageIn(composer).addAttachment(blocks, { name, isShown: attachment.isShown });
    for (const id of idsOf(overlap.needless)) await eraseBlock(composer, id);
    const preamble = lackingPreamble(batch);
    // If the site refuses it, it comes with the next code.
    if (preamble.length)
      await writeBatch({ composer, blocks: preamble, names: [], maxBytes: Infinity }, () => {});
    confirmAdded(batch, overlap);
    return 'attached';
  }
  noteError('NOT_DELIVERED');
  const message =
    attachment.outcome === 'not attached'
      ? `${title} was not attached: the page did not take the file. Copy it, and paste it.`
      : `We could not confirm that ${title} was attached. If the page shows no file, copy it and paste it.`;
  // The file may have been attached after all, so the clipboard is left alone until the user presses Copy.
  const run = (): void => void copy(batch).catch(showError);
  toast(message, { action: { label: 'Copy', run }, stays: true });
  return 'asking';
}

export async function copyBatch(batch: Batch): Promise<Delivered> {
  await copy(batch);
  await writeWithoutBlocks(batch.composer, batch);
  return 'copied';
}
