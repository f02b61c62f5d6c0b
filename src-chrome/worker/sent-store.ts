// Keeps the record of what each conversation was sent: paths, digests and addresses, and never a file's text. The key
// `sent` has the list of conversations and Recent, and `sent:<name>` has one conversation's blocks.
import type { Entry, LoggedBlock, RecentMessage } from './sent-log';

/** Of the stored format. Versions 1 and 2 kept this record only until the browser closed. */
const VERSION = 3;
const INDEX = 'sent';
const KEPT_MS = 30 * 24 * 60 * 60 * 1000;
const MAX_ENTRIES = 1000;
/** Left free for the user's settings. */
const SPARE_BYTES = 32 * 1024;

/** An incognito tab's record is in memory only. */
export type AreaName = 'local' | 'session';

export interface Index {
  version: number;
  /** The one that was used last comes last. */
  entries: Entry[];
  recent: RecentMessage[];
}

const keyOf = ({ name }: Entry): string => `${INDEX}:${name}`;

/** The record, for as long as its lock is held. */
export class SentStore {
  private constructor(
    private readonly area: (typeof chrome.storage)[AreaName],
    readonly index: Index,
  ) {}

  /** Several tabs change the one record, so each waits its turn. Whatever has expired is erased first. */
  static use<Result>(name: AreaName, work: (store: SentStore) => Result | Promise<Result>): Promise<Result> {
    return navigator.locks.request(INDEX, async () => {
      const area = chrome.storage[name];
      const stored = (await area.get<Record<string, Index>>(INDEX))[INDEX];
      const index = stored?.version === VERSION ? stored : { version: VERSION, entries: [], recent: [] };
      const store = new SentStore(area, index);
      await store.eraseExpired();
      return work(store);
    });
  }

  /** Erases the record, and the chips' own, which have paths too. */
  static forget(): Promise<void> {
    return navigator.locks.request(INDEX, async () => {
      const { local, session } = chrome.storage;
      await local.remove(Object.keys(await local.get()).filter((key) => key.split(':')[0] === INDEX));
      await session.remove(Object.keys(await session.get()).filter((key) => key !== 'started'));
    });
  }

  async blocksOf(entry: Entry): Promise<LoggedBlock[]> {
    return (await this.area.get<Record<string, LoggedBlock[]>>(keyOf(entry)))[keyOf(entry)] ?? [];
  }

  saveIndex(): Promise<void> {
    return this.area.set({ [INDEX]: this.index });
  }

  /** A full store drops the blocks of the oldest conversation, and at last the older ones of this. */
  async save(entry: Entry, blocks: LoggedBlock[]): Promise<void> {
    const others = this.index.entries.filter((other) => other !== entry);
    let kept = blocks;
    while (!(await this.fits({ [INDEX]: this.index, [keyOf(entry)]: kept }))) {
      let oldest = others.shift();
      while (oldest && (await this.area.getBytesInUse(keyOf(oldest))) === 0) oldest = others.shift();
      if (!oldest && kept.length === 0) return;
      // The entry itself stays, so that its conversation can be told that something is forgotten.
      (oldest ?? entry).hasLostBlocks = true;
      if (oldest) await this.area.remove(keyOf(oldest));
      else kept = kept.slice(Math.ceil(kept.length / 2));
    }
  }

  private async fits(values: Record<string, unknown>): Promise<boolean> {
    try {
      await this.area.set(values);
    } catch (error) {
      if (!/quota/i.test(String(error))) throw error;
      return false;
    }
    return (await this.area.getBytesInUse()) < this.area.QUOTA_BYTES - SPARE_BYTES;
  }

  private async eraseExpired(): Promise<void> {
    const { entries, recent } = this.index;
    const isKept = ({ usedAt }: { usedAt: number }): boolean => Date.now() - usedAt < KEPT_MS;
    this.index.entries = entries.filter(isKept).slice(-MAX_ENTRIES);
    this.index.recent = recent.filter(isKept);
    if (this.index.entries.length === entries.length && this.index.recent.length === recent.length) return;
    const kept = new Set(this.index.entries);
    await this.area.remove(entries.filter((entry) => !kept.has(entry)).map(keyOf));
    await this.saveIndex();
  }
}
