// What the user does with a message's blocks: adds them by a pick or from VS Code, removes them, or saves them as a set.
import { BridgeError } from '../../../src-shared/errors';
import type { Caller } from '../../../src-shared/peer';
import type { Block, Delivery, Identity, Item } from '../../../src-shared/protocol';
import type { Source } from '../../../src-shared/source-kinds';
import { count, someOf } from '../../../src-shared/text';
import { within } from '../../../src-shared/time';
import type { Composer } from '../../composers/composer';
import { hasFolderOf, identityKey, type PickedFile } from '../../port-methods';
import { askWindow } from '../tab/ask-windows';
import { withoutRepeats } from '../tab/items';
import { currentComposer } from '../tab/site';
import { askWorker } from '../tab/worker-port';
import { showError, toast } from '../ui/toasts';
import { messageIn, type PlacedBlock } from './blocks';
import { alreadyAdded, placeOf, secondPickOf, withoutNested } from './choose-delivery';
import { deliver, replaceBlock } from './deliver';
import type { DraftRange } from './draft-ranges';
import { erase, eraseBlock } from './edit-draft';
import { fileNameOf, goesByFileName, MAX_NAMES, nameEdit, type TypedQuery } from './names';
import { preambleFor } from './preamble';
import { splits } from './splits';

/** A pick waits no longer than this to learn of its namesakes, since VS Code may still be listing the files. */
const NAMESAKES_MS = 150;

/** `from` names the window. That may have reloaded since, and then any that has its folder will do. */
async function fetchBlock(from: Identity, source: Source, caller?: Caller): Promise<Block> {
  try {
    return await askWindow(from.windowId, 'get_block', { source }, caller);
  } catch (error) {
    if ((error as BridgeError).code !== 'DISCONNECTED') throw error;
    const { windows } = await askWorker('status', {}, caller);
    const holder = windows.find((window) => hasFolderOf(window, from));
    if (!holder) throw error;
    return askWindow(holder.windowId, 'get_block', { source }, caller);
  }
}

/** Refuses a block that the message has already, and returns the refusal. One that has changed can be updated. */
function refuseIfThere(composer: Composer, block: Block): string | undefined {
  const old = messageIn(composer).find(block.metadata);
  if (!old) return undefined;
  const refusal = alreadyAdded(block.source, block.metadata);
  const run = (): void => void replaceBlock(composer, old.id, block).catch(showError);
  if (old.attachment || old.record?.digest === block.digest) toast(refusal);
  else toast(`${refusal} It has changed since.`, { action: { label: 'Update', run }, topic: refusal });
  return refusal;
}

/**
 * Refuses what a folder in the message holds already, and returns the refusal. The user can insist, since the
 * file may have changed, or be wanted without its masks.
 */
function refuseIfInFolder(composer: Composer, block: Block, attach?: boolean): string | undefined {
  const folder = messageIn(composer).findFolderHolding(placeOf(block))?.record?.metadata.label;
  if (!folder) return undefined;
  const refusal = `Content from ${block.metadata.label} is already added, inside ${folder}.`;
  const run = (): void => void deliver(composer, [block], { attach }).catch(showError);
  toast(refusal, { action: { label: 'Add anyway', run } });
  return refusal;
}

/** The files of the workspace that are named like those of the items. The list for `@cart` has each cart.py already. */
async function findNamesakes(items: Item[], { query }: TypedQuery, { signal }: Caller): Promise<Item[]> {
  const isListed = (item: Item): boolean => query !== '' && fileNameOf(item).startsWith(query);
  const unlisted =
    items.length > MAX_NAMES ? [] : items.filter((item) => goesByFileName(item) && !isListed(item));
  const searches = unlisted.map((item) =>
    within(NAMESAKES_MS, askWindow(item.windowId, 'search', { query: fileNameOf(item) }, { signal })),
  );
  return (await Promise.all(searches)).flatMap((found) => found?.items ?? []);
}

interface Choice {
  items: Item[];
  /** The query that their names take the place of, and the items that were listed with them. */
  from?: { query: TypedQuery; listed: Item[] };
  attach?: boolean;
}

async function addNow(composer: Composer, { items, from, attach }: Choice, caller: Caller): Promise<boolean> {
  const namesakes = from ? findNamesakes(items, from.query, caller) : [];
  const blocks: Block[] = [];
  const named: Item[] = [];
  for (const item of items) {
    try {
      const block = await fetchBlock(item, item.source, caller);
      const isRepeat = secondPickOf(block.source) !== 'replace' && refuseIfThere(composer, block);
      if (!isRepeat && !refuseIfInFolder(composer, block, attach)) blocks.push(block);
      named.push(item);
    } catch (error) {
      showError(error);
    }
    if (caller.signal.aborted) return false;
  }
  if (!named.length) return false;
  const inMessage = messageIn(composer).blocks.flatMap(({ record }) => record?.metadata ?? []);
  const names = from && [nameEdit(from.query, named, [...from.listed, ...inMessage, ...(await namesakes)])];
  const distinct = withoutNested(withoutRepeats(blocks, ({ metadata }) => identityKey(metadata)));
  const preamble = await preambleFor(composer, distinct);
  if (caller.signal.aborted) return false;
  await deliver(composer, distinct, { names, attach, preamble });
  return true;
}

let lastPick: Promise<unknown> = Promise.resolve();

/**
 * Fetches the items' blocks and delivers them, after any earlier pick that is still on its way. False when none could
 * be had; the user has been told.
 */
export function addItems(composer: Composer, choice: Choice, caller: Caller): Promise<boolean> {
  const { items } = choice;
  caller.progress(`Getting ${items.length > 1 ? count(items.length, 'item') : items[0]?.label}…`);
  const pick = lastPick.then(() => addNow(composer, choice, caller));
  lastPick = pick.catch(() => undefined);
  return pick;
}

/** Adds a block that the user sent from VS Code, which shows the message of any error thrown here. */
export async function addFromEditor(block: Block, deadline: number): Promise<Delivery> {
  // By now VS Code has put the block on the clipboard, and a late copy here would be a surprise.
  if (Date.now() > deadline) throw new BridgeError('TIMED_OUT', 'The chat tab did not respond in time.');
  const composer = currentComposer();
  if (!composer)
    throw new BridgeError('NOT_DELIVERED', 'The page has no text box. Open a conversation there.');
  messageIn(composer).refresh();
  const repeat = secondPickOf(block.source) === 'refuse' ? refuseIfThere(composer, block) : undefined;
  const refusal = repeat ?? refuseIfInFolder(composer, block);
  if (refusal) throw new BridgeError('ALREADY_ADDED', refusal);
  const delivery = await deliver(composer, [block], { preamble: await preambleFor(composer, [block]) });
  if (delivery === 'copied')
    throw new BridgeError('NOT_DELIVERED', 'It went to the browser’s clipboard instead.');
  return delivery;
}

/** Adds what the block `from` left out. */
export async function addLeftOut(composer: Composer, from: Identity, source: Source): Promise<void> {
  const block = await fetchBlock(from, source);
  if (!refuseIfThere(composer, block)) await deliver(composer, [block]);
}

/** Takes a block out of the draft. Only the site can remove an attached file, so that is merely forgotten. */
export async function removeBlock(composer: Composer, block: PlacedBlock): Promise<void> {
  const message = messageIn(composer);
  if (block.attachment) {
    toast(`To take ${block.attachment.name} out of the message, remove it with the site’s own button.`);
    message.forgetAttachment(block);
  } else {
    await eraseBlock(composer, block.id);
  }
  message.refresh();
  const split = splits.holding(block.id);
  if (!split) return;
  toast(
    `Part ${split.next + 1} of ${split.title} has not been sent, so it is offered again. No part is lost.`,
  );
}

export async function removeAllBlocks(composer: Composer): Promise<void> {
  for (const block of messageIn(composer).blocks) await removeBlock(composer, block).catch(showError);
}

/** The rows that are marked in the picker, or else the message's blocks. VS Code says which a set cannot hold. */
export function chosenForSet(composer: Composer, marked: Item[]): PickedFile[] {
  const inMessage = messageIn(composer).blocks.flatMap(({ record }) =>
    record ? { ...record.metadata, source: record.source } : [],
  );
  return (marked.length ? marked : inMessage).filter(({ source }) => source.kind !== 'edits');
}

/** True when it has erased the query. That stays while rows are marked, since the user may go on to insert them. */
export async function saveSet(
  composer: Composer,
  marked: Item[],
  query: DraftRange,
  name?: string,
): Promise<boolean> {
  const pasted = marked.length ? [] : messageIn(composer).blocks.filter(({ record }) => !record);
  const unknown = pasted.map(({ paths, tag }) => `the pasted ${someOf(paths, 1) || tag}`);
  toast(await askWorker('save_set', { files: chosenForSet(composer, marked), name, unknown }));
  if (marked.length) return false;
  await erase(composer, query);
  return true;
}
