// Session storage outlives a tab's reload and the worker, and not the browser. It never holds a file's text.

const { session } = chrome.storage;
const NEARLY_FULL_BYTES = session.QUOTA_BYTES * 0.8;

/** Only what `keep` has stored has a time, so the flag and the lists beside it stay. */
async function forgetOlderHalf(): Promise<void> {
  const entries = Object.entries(await session.get<Record<string, { at?: number }>>());
  const dated = entries.flatMap(([key, { at }]) => (typeof at === 'number' ? { key, at } : []));
  const oldestFirst = dated.sort((a, b) => a.at - b.at).map(({ key }) => key);
  await session.remove(oldestFirst.slice(0, Math.ceil(oldestFirst.length / 2)));
}

/** Stores what belongs to one block, until the room is needed. */
export async function keep(key: string, value: object): Promise<void> {
  if ((await session.getBytesInUse()) > NEARLY_FULL_BYTES) await forgetOlderHalf();
  await session.set({ [key]: { ...value, at: Date.now() } });
}

export async function stored<Value>(key: string): Promise<Value | undefined> {
  return (await session.get<Record<string, Value>>(key))[key];
}
