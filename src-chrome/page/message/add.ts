import type { Job } from '../../../src-shared/peer';
import type { Block, Identity, Item } from '../../../src-shared/protocol';
import { isLive, type Source } from '../../../src-shared/source-kinds';
import { count } from '../../../src-shared/text';
import type { Composer } from '../../composers/composer';
import type { Chip } from '../chips/chip';
import { askWindow, askWorker } from '../tab/worker-port';
import { report, toast } from '../ui/layer';
import { chipsOf } from './blocks';
import { deliver, replaceBlock, type Request } from './deliver';

export function alreadyAdded({ kind }: Source, { label }: Identity): string {
  if (kind === 'tree') return `The file tree of ${label} is already added.`;
  return kind === 'codebase'
    ? `The codebase of ${label} is already added.`
    : `Content from ${label} is already added.`;
}

/** Snippets may repeat, and a live source replaces its block. Anything else is added once. */
export function duplicateOf(composer: Composer, source: Source, identity: Identity): Chip | undefined {
  return source.kind === 'snippet' || isLive(source.kind) ? undefined : chipsOf(composer).find(identity);
}

export function offerUpdate(composer: Composer, chip: Chip, block: Block): void {
  if (chip.attachment || chip.record?.digest === block.digest) return;
  const run = (): void => void replaceBlock(composer, chip.id, block).catch(report);
  toast(`${alreadyAdded(block.source, block.metadata)} It has changed since.`, { label: 'Update', run });
}

/** Fetches the items' blocks and delivers them. False when there was nothing to deliver; the user has been told. */
export async function addItems(
  composer: Composer,
  items: Item[],
  request: Request & { job: Job },
): Promise<boolean> {
  const { job } = request;
  const blocks: Block[] = [];
  for (const item of items) {
    const fetch = (options?: Job): Promise<Block> =>
      askWindow(item.windowId, 'get_block', { source: item.source }, options);
    const duplicate = duplicateOf(composer, item.source, item);
    if (duplicate) {
      toast(alreadyAdded(item.source, item));
      fetch().then(
        (block) => offerUpdate(composer, duplicate, block),
        () => undefined,
      );
      continue;
    }
    job.progress(`Getting ${items.length > 1 ? count(items.length, 'item') : item.label}…`);
    await fetch(job).then((block) => blocks.push(block), report);
    if (job.signal.aborted) return false;
  }
  if (blocks.length) await deliver(composer, blocks, request);
  return blocks.length > 0;
}

/** Adds what a block left out. Its window may have reloaded since, so any that holds its folder will do. */
export async function addLeftOut(composer: Composer, from: Identity, source: Source): Promise<void> {
  const { windows } = await askWorker('status', {});
  const holder = windows.find(
    ({ authority, folders }) =>
      authority === from.authority && folders.some(({ uri }) => uri === from.workspaceFolderUri),
  );
  const block = await askWindow(holder?.windowId ?? from.windowId, 'get_block', { source });
  if (duplicateOf(composer, source, block.metadata)) toast(alreadyAdded(source, block.metadata));
  else await deliver(composer, [block], {});
}
