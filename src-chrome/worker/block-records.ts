import type { BlockRecord } from '../messages';

type Stored = Record<string, BlockRecord & { at: number }>;

const { session } = chrome.storage;

export async function remember(record: BlockRecord): Promise<void> {
  if ((await session.getBytesInUse()) > session.QUOTA_BYTES * 0.8) {
    const records = Object.entries(await session.get<Stored>()).filter(([, { metadata }]) => metadata);
    const oldestFirst = records.sort(([, a], [, b]) => a.at - b.at).map(([id]) => id);
    await session.remove(oldestFirst.slice(0, Math.ceil(oldestFirst.length / 2)));
  }
  await session.set({ [record.metadata.unique_block_id]: { ...record, at: Date.now() } });
}

export const recall = (ids: string[]): Promise<Stored> => session.get<Stored>(ids);
