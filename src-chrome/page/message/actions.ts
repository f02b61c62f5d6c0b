// What the user does with a message's blocks: adds them by a pick or from VS Code, removes them, or saves them as a set.
import { BridgeError } from '../../../src-shared/errors';
import type { Caller } from '../../../src-shared/peer';
import type { Block, Delivery, Identity, Item } from '../../../src-shared/protocol';
import { holdsFiles, type Source } from '../../../src-shared/source-kinds';
import { count } from '../../../src-shared/text';
import type { Composer } from '../../composers/composer';
import { hasFolderOf, type PickedFile } from '../../port-methods';
import { askWindow } from '../tab/ask-windows';
import { currentComposer } from '../tab/site';
import { askWorker } from '../tab/worker-port';
import { showError, toast } from '../ui/toasts';
import { messageIn, type PlacedBlock } from './blocks';
import { alreadyAdded, placeOf, secondPickOf, withoutNested } from './choose-delivery';
import { deliver, replaceBlock, type DeliveryOptions } from './deliver';
import { erase, eraseBlock, ifStillThere, type DraftRange } from './edit-draft';
import { splits } from './splits';

const fetchBlock = (windowId: string, source: Source, caller?: Caller): Promise<Block> =>
  askWindow(windowId, 'get_block', { source }, caller);

/** The block in the message that a second pick of this Source is refused for. */
function duplicateOf(composer: Composer, source: Source, identity: Identity): PlacedBlock | undefined {
  return secondPickOf(source) === 'refuse' ? messageIn(composer).find(identity) : undefined;
}

/** `query` is the `@auth` that picked the block again. Update erases it. */
function offerUpdateIfChanged(composer: Composer, old: PlacedBlock, block: Block, query?: DraftRange): void {
  if (old.attachment || old.record?.digest === block.digest) return;
  async function update(): Promise<void> {
    await erase(composer, query);
    await replaceBlock(composer, old.id, block);
  }
  const run = (): void => void update().catch(showError);
  const refusal = alreadyAdded(block.source, block.metadata);
  toast(`${refusal} It has changed since.`, { action: { label: 'Update', run }, topic: refusal });
}

/** Refuses at once, and finds out in the background whether there is an update to offer. */
async function refuseItem(
  composer: Composer,
  item: Item,
  duplicate: PlacedBlock,
  query?: DraftRange,
): Promise<void> {
  toast(alreadyAdded(item.source, item));
  const block = await fetchBlock(item.windowId, item.source).catch(() => undefined);
  if (block) offerUpdateIfChanged(composer, duplicate, block, query);
}

/**
 * Refuses what a folder in the message holds already, and returns the refusal. The user can insist, since the
 * file may have changed, or be wanted without its masks.
 */
function refuseIfInFolder(
  composer: Composer,
  block: Block,
  options: DeliveryOptions = {},
): string | undefined {
  const folder = messageIn(composer).findFolderHolding(placeOf(block))?.record?.metadata.label;
  if (!folder) return undefined;
  const refusal = `Content from ${block.metadata.label} is already added, inside ${folder}.`;
  const run = (): void =>
    void deliver(composer, [block], { ...options, range: ifStillThere(composer, options.range) }).catch(
      showError,
    );
  toast(refusal, { action: { label: 'Add anyway', run } });
  return refusal;
}

/** Fetches the items' blocks and delivers them. False when there was nothing to deliver; the user has been told. */
export async function addItems(
  composer: Composer,
  items: Item[],
  options: DeliveryOptions,
  caller: Caller,
): Promise<boolean> {
  const blocks: Block[] = [];
  for (const item of items) {
    const duplicate = duplicateOf(composer, item.source, item);
    if (duplicate) {
      void refuseItem(composer, item, duplicate, options.range);
      continue;
    }
    caller.progress(`Getting ${items.length > 1 ? count(items.length, 'item') : item.label}…`);
    try {
      const block = await fetchBlock(item.windowId, item.source, caller);
      if (!refuseIfInFolder(composer, block, options)) blocks.push(block);
    } catch (error) {
      showError(error);
    }
    if (caller.signal.aborted) return false;
  }
  if (!blocks.length) return false;
  await deliver(composer, withoutNested(blocks), options);
  return true;
}

/** Adds a block that the user sent from VS Code, which shows the message of any error thrown here. */
export async function addFromEditor(block: Block, deadline: number): Promise<Delivery> {
  // By now VS Code has put the block on the clipboard, and a late copy here would be a surprise.
  if (Date.now() > deadline) throw new BridgeError('TIMED_OUT', 'The chat tab did not respond in time.');
  const composer = currentComposer();
  if (!composer)
    throw new BridgeError('NOT_DELIVERED', 'The page has no text box. Open a conversation there.');
  messageIn(composer).refresh();
  const duplicate = duplicateOf(composer, block.source, block.metadata);
  if (duplicate) {
    const refusal = alreadyAdded(block.source, block.metadata);
    toast(refusal);
    offerUpdateIfChanged(composer, duplicate, block);
    throw new BridgeError('ALREADY_ADDED', refusal);
  }
  const inFolder = refuseIfInFolder(composer, block);
  if (inFolder) throw new BridgeError('ALREADY_ADDED', inFolder);
  const delivery = await deliver(composer, [block]);
  if (delivery === 'copied')
    throw new BridgeError('NOT_DELIVERED', 'It went to the browser’s clipboard instead.');
  return delivery;
}

/** Adds what the block `from` left out. Its window may have reloaded since, so any that holds its folder will do. */
export async function addLeftOut(composer: Composer, from: Identity, source: Source): Promise<void> {
  const { windows } = await askWorker('status', {});
  const holder = windows.find((window) => hasFolderOf(window, from));
  const block = await fetchBlock(holder?.windowId ?? from.windowId, source);
  if (duplicateOf(composer, source, block.metadata)) toast(alreadyAdded(source, block.metadata));
  else await deliver(composer, [block]);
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

/** The last goes first, so that the caret ends where the blocks began. */
export async function removeAllBlocks(composer: Composer): Promise<void> {
  for (const block of messageIn(composer).blocks.toReversed())
    await removeBlock(composer, block).catch(showError);
}

/** The files of the rows that are marked in the picker, or else those in the message. */
export function filesToSave(composer: Composer, marked: Item[]): PickedFile[] {
  const inMessage = messageIn(composer).blocks.flatMap(({ record }) =>
    record ? { ...record.metadata, source: record.source } : [],
  );
  return (marked.length ? marked : inMessage).filter(({ source }) => holdsFiles(source));
}

/** True when it has erased the query. That stays while rows are marked, since the user may go on to insert them. */
export async function saveSet(
  composer: Composer,
  marked: Item[],
  query: DraftRange,
  name?: string,
): Promise<boolean> {
  toast(await askWorker('save_set', { files: filesToSave(composer, marked), name }));
  if (marked.length) return false;
  await erase(composer, query);
  return true;
}
