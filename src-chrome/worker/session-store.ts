// Session storage outlives a tab's reload and the worker, and not the browser. It never holds a file's text.
import { escapeControls } from '../../src-shared/block/format';
import type { Block, SentBlock } from '../../src-shared/protocol';
import type { BlockRecord, SliceHeaders } from '../port-methods';

const NEARLY_FULL = 0.8;

/** Only what `keep` has stored has a time, so the flag and the lists beside it stay. */
async function forgetOlderHalf(): Promise<void> {
  const entries = Object.entries(await chrome.storage.session.get<Record<string, { at?: number }>>());
  const dated = entries.flatMap(([key, { at }]) => (typeof at === 'number' ? { key, at } : []));
  const oldestFirst = dated.sort((a, b) => a.at - b.at).map(({ key }) => key);
  await chrome.storage.session.remove(oldestFirst.slice(0, Math.ceil(oldestFirst.length / 2)));
}

/** Stores what belongs to one block, until the room is needed. */
export async function keep(key: string, value: object): Promise<void> {
  if ((await chrome.storage.session.getBytesInUse()) > chrome.storage.session.QUOTA_BYTES * NEARLY_FULL)
    await forgetOlderHalf();
  await chrome.storage.session.set({ [key]: { ...value, at: Date.now() } });
}

export async function stored<Value>(key: string): Promise<Value | undefined> {
  return (await chrome.storage.session.get<Record<string, Value>>(key))[key];
}

// What chips show of each block, by its id.

export const remember = (record: BlockRecord): Promise<void> => keep(record.metadata.unique_block_id, record);

export const recall = (ids: string[]): Promise<Record<string, BlockRecord>> =>
  chrome.storage.session.get<Record<string, BlockRecord>>(ids);

// Which files each block gave: paths and digests. They stay in the worker, since a tab has no use for them.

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

/** The paths that a header line may name: `File: a (1).txt` and `File: a.txt (changed)` look alike. */
function pathsNamedBy(line: string): string[] {
  if (!line.startsWith('File: ')) return [];
  const name = line.slice('File: '.length);
  return [name, name.replace(/ \([^()]*\)$/, '')];
}

/**
 * Shares a block's files among the slices that it was split into. A file that was cut counts with its last piece.
 * The folder counts with the last slice, since until then the files that are still to come would pass for new ones.
 */
export function holdingsOfSlices(whole: SentBlock, slices: SliceHeaders[]): SentBlock[] {
  const lastSliceOf = new Map<string, number>();
  slices.forEach(({ headers }, index) => {
    for (const path of headers.flatMap(pathsNamedBy)) lastSliceOf.set(path, index);
  });
  const last = slices.length - 1;
  const shares = slices.map((_, index): SentBlock => {
    const roots = whole.roots.map((root) => ({ ...root, files: [] }));
    return { ...whole, roots, group: index === last ? whole.group : undefined };
  });
  whole.roots.forEach(({ prefix, files }, rootIndex) => {
    for (const file of files) {
      const index = lastSliceOf.get(escapeControls(prefix + file.path)) ?? last;
      shares[index]?.roots[rootIndex]?.files.push(file);
    }
  });
  return shares;
}
