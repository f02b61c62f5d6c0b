// Which files each block gave: paths and digests. They stay in the worker, since a tab has no use for them.
import type { Block, SentBlock } from '../../../src-shared/protocol';
import type { SliceHeaders } from '../../port-methods';
import { keep, stored } from '../session-store';
import { holdingsOfSlices } from './holdings-of-parts';

/** Some 15,000 files. A longer list would push all else out of the store, so only VS Code holds it. */
const MAX_JSON_CHARS = 1_500_000;

/** Where a block came from. `root` finds its project again when that window has reloaded. */
export interface Origin {
  windowId: string;
  authority: string;
  root?: string;
}

interface Kept {
  origin: Origin;
  /** `SentBlock`. As one string it takes a fraction of the room. */
  json?: string;
}

const keyOf = (blockId: string): string => `holds:${blockId}`;

async function keepHoldings(blockId: string, origin: Origin, holds: SentBlock): Promise<void> {
  const json = JSON.stringify(holds);
  const kept: Kept = { origin, json: json.length <= MAX_JSON_CHARS ? json : undefined };
  // A full store must not cost the user their block.
  await keep(keyOf(blockId), kept).catch(() => undefined);
}

/** Every block passes through here on its way to a tab. */
export async function withHoldingsKept({ holds, ...block }: Block): Promise<Block> {
  if (!holds) return block;
  const { unique_block_id, windowId, authority, workspaceFolderUri } = block.metadata;
  const root = workspaceFolderUri ?? holds.roots[0]?.root;
  await keepHoldings(unique_block_id, { windowId, authority, root }, holds);
  return block;
}

/** Nothing for a block that gave no file. */
export async function originOf(blockId: string): Promise<Origin | undefined> {
  return (await stored<Kept>(keyOf(blockId)))?.origin;
}

export async function holdingsOf(blockId: string): Promise<SentBlock | undefined> {
  const json = (await stored<Kept>(keyOf(blockId)))?.json;
  return json === undefined ? undefined : (JSON.parse(json) as SentBlock);
}

/** Each slice is a block of its own, which may or may not be sent. */
export async function keepHoldingsOfSlices(blockId: string, slices: SliceHeaders[]): Promise<void> {
  const origin = await originOf(blockId);
  const whole = await holdingsOf(blockId);
  if (!origin || !whole) return;
  const shares = holdingsOfSlices(whole, slices);
  for (const [at, { id }] of slices.entries()) await keepHoldings(id, origin, shares[at] ?? whole);
}
