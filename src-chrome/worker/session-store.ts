// What the worker keeps of a block until it is sent: the record for its chip, and the `SentBlock` that says which files it
// gave. Session storage is in memory, and outlives a tab's reload and the worker. It never holds a file's text.
import { escapeControls } from '../../src-shared/block/format';
import type { Block, SentBlock } from '../../src-shared/protocol';
import type { BlockRecord, SliceHeaders } from '../port-methods';

/** The share of the store's quota past which old blocks are forgotten. */
const NEARLY_FULL = 0.8;
/** Some 15,000 files. A longer list would push all else out of the store, so only VS Code keeps it. */
const MAX_JSON_CHARS = 1_500_000;

/** Only a block's entries have the time `at`, so the record of incognito tabs and the `started` flag are kept. */
async function forgetOlderHalf(): Promise<void> {
  const entries = Object.entries(await chrome.storage.session.get<Record<string, { at?: number }>>());
  const dated = entries.flatMap(([key, { at }]) => (typeof at === 'number' ? { key, at } : []));
  const oldestFirst = dated.sort((a, b) => a.at - b.at).map(({ key }) => key);
  await chrome.storage.session.remove(oldestFirst.slice(0, Math.ceil(oldestFirst.length / 2)));
}

/** Stores what belongs to one block, until the room is needed. */
async function store(key: string, value: object): Promise<void> {
  const { session } = chrome.storage;
  if ((await session.getBytesInUse()) > session.QUOTA_BYTES * NEARLY_FULL) await forgetOlderHalf();
  await session.set({ [key]: { ...value, at: Date.now() } });
}

export const storeRecord = (record: BlockRecord): Promise<void> =>
  store(record.metadata.unique_block_id, record);

export async function loadRecords(blockIds: string[]): Promise<Record<string, BlockRecord>> {
  const found = await chrome.storage.session.get<Record<string, BlockRecord>>(blockIds);
  // An id comes from the draft, so it may name something else that is stored, which has no metadata.
  return Object.fromEntries(Object.entries(found).filter(([, { metadata }]) => metadata));
}

/** As one string it takes a fraction of the room. Nothing when it is too long to keep. */
export function jsonOf(holds: SentBlock): string | undefined {
  const json = JSON.stringify(holds);
  return json.length <= MAX_JSON_CHARS ? json : undefined;
}

/** A full store must not cost the user their block. */
const storeHolds = (blockId: string, holds: SentBlock): Promise<void> =>
  store(`holds:${blockId}`, { json: jsonOf(holds) }).catch(() => undefined);

export async function storedHoldsOf(blockId: string): Promise<SentBlock | undefined> {
  const key = `holds:${blockId}`;
  const { json } = (await chrome.storage.session.get<Record<string, { json?: string }>>(key))[key] ?? {};
  return json ? (JSON.parse(json) as SentBlock) : undefined;
}

/** Stores a block's paths and digests, and returns it without them. Every block passes here on its way to a tab. */
export async function takeSentBlock({ holds, ...block }: Block): Promise<Block> {
  if (holds) await storeHolds(block.metadata.unique_block_id, holds);
  return block;
}

/** Each slice of a split block is a block of its own, which may or may not be sent. */
export async function storeSlices(blockId: string, slices: SliceHeaders[]): Promise<void> {
  const whole = await storedHoldsOf(blockId);
  if (!whole) return;
  const shares = shareAmongSlices(whole, slices);
  for (const [at, { id }] of slices.entries()) await storeHolds(id, shares[at]!);
}

/** The paths that a header line may name: `File: a (1).txt` and `File: a.txt (changed)` look alike. */
function pathsNamedBy(line: string): string[] {
  if (!line.startsWith('File: ')) return [];
  const name = line.slice('File: '.length);
  return [name, name.replace(/ \([^()]*\)$/, '')];
}

/**
 * Shares a block's files among the slices that it was split into. A file that was cut counts with its last piece.
 * All else counts with the last slice. Were it the folder sooner, the files still to come would pass for new ones.
 */
export function shareAmongSlices(whole: SentBlock, slices: SliceHeaders[]): SentBlock[] {
  const lastSliceOf = new Map<string, number>();
  slices.forEach(({ headers }, index) => {
    for (const path of headers.flatMap(pathsNamedBy)) lastSliceOf.set(path, index);
  });
  const last = slices.length - 1;
  const shares = slices.map((_, index): SentBlock => {
    const roots = whole.roots.map((root) => ({ ...root, files: [] }));
    return index === last ? { ...whole, roots } : { roots, madeAt: whole.madeAt, isNamed: whole.isNamed };
  });
  whole.roots.forEach(({ prefix, files }, rootIndex) => {
    for (const file of files) {
      const index = lastSliceOf.get(escapeControls(prefix + file.path)) ?? last;
      shares[index]?.roots[rootIndex]?.files.push(file);
    }
  });
  return shares;
}
