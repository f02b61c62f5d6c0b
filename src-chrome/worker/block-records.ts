// What chips show of each block, by its id. Session storage outlives a tab's reload, and not the browser.
import type { BlockRecord } from '../port-methods';

/** `at` is when the record was stored. */
type StoredRecords = Record<string, BlockRecord & { at: number }>;

const { session } = chrome.storage;
const NEARLY_FULL_BYTES = session.QUOTA_BYTES * 0.8;

async function forgetOlderHalf(): Promise<void> {
  const entries = Object.entries(await session.get<StoredRecords>());
  // The area also holds the worker's `started` flag.
  const records = entries.filter(([, value]) => value.metadata);
  const oldestFirst = records.sort(([, a], [, b]) => a.at - b.at).map(([id]) => id);
  await session.remove(oldestFirst.slice(0, Math.ceil(oldestFirst.length / 2)));
}

export async function remember(record: BlockRecord): Promise<void> {
  if ((await session.getBytesInUse()) > NEARLY_FULL_BYTES) await forgetOlderHalf();
  await session.set({ [record.metadata.unique_block_id]: { ...record, at: Date.now() } });
}

export const recall = (ids: string[]): Promise<StoredRecords> => session.get<StoredRecords>(ids);
