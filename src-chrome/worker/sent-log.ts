// The log of which blocks each conversation was sent, and the files of the last messages, for the menu's Recent row.
// The functions on plain data come first, and then those that keep it in session storage.
import type { Params } from '../../src-shared/peer';
import { MAX_SENT_BLOCKS, type Item, type Workspace } from '../../src-shared/protocol';
import { holdsFiles } from '../../src-shared/source-kinds';
import {
  hasFolderOf,
  identityKey,
  type BlockRecord,
  type ConversationKey,
  type WorkerMethods,
} from '../port-methods';
import { type BlockOrigin, loadRecords, stored, storedFilesOf } from './session-store';

const MAX_CONVERSATIONS = 200;
/** The page is searched for marks at every `@`, so a conversation keeps only one from each of its last messages. */
const MARKS_KEPT = 2;
const MAX_MARKS_OFFERED = 40;

export interface LoggedBlock {
  id: string;
  at: number;
  /** Its `identityKey`. Absent for a pasted block and for a reply, of which every window is asked. */
  key?: string;
  /** Absent for those too, and for a block that gave no file. */
  origin?: BlockOrigin;
}

/** One conversation. */
interface Entry {
  /** The page's origin. */
  site: string;
  /** A conversation has another id in each page that has shown it. */
  ids: string[];
  address?: string;
  /** Words that the page shows only in this conversation: ids of blocks, and names of attached files. */
  marks: string[];
  blocks: LoggedBlock[];
}

/** The conversation that was used last comes last. */
type Log = Entry[];

interface News {
  sent?: LoggedBlock[];
  marks?: string[];
  /** The site has put these back in the draft. */
  returnedIds?: string[];
}

/** Adds the news to the conversation's entry, and moves that to the end. A block that is sent again counts once. */
export function withNews(log: Log, site: string, { id, address }: ConversationKey, news: News): Log {
  const { sent = [], marks = [], returnedIds = [] } = news;
  const old = log.find(({ ids }) => ids.includes(id));
  const dropped = new Set([...returnedIds, ...sent.map((block) => block.id)]);
  const earlier = old?.blocks.filter((block) => !dropped.has(block.id)) ?? [];
  const entry: Entry = {
    site,
    ids: old?.ids ?? [id],
    address,
    marks: [...(old?.marks ?? []), ...marks.slice(0, 1)].slice(-MARKS_KEPT),
    blocks: [...earlier, ...sent].slice(-MAX_SENT_BLOCKS),
  };
  return [...log.filter((other) => other !== old), entry].slice(-MAX_CONVERSATIONS);
}

/** The marks of the site's conversations that have no address. After a reload, only a mark tells which is shown. */
export function marksToLookFor(log: Log, site: string, { id }: ConversationKey): string[] {
  const others = log.filter((entry) => entry.site === site && !entry.address && !entry.ids.includes(id));
  return others.flatMap(({ marks }) => marks).slice(-MAX_MARKS_OFFERED);
}

/** The page may later scroll its marks out of sight, so an entry whose mark was shown takes the page's id. */
export function withMarksShown(log: Log, site: string, { id }: ConversationKey, shown: string[]): Log {
  const isShown = (entry: Entry): boolean =>
    entry.site === site && entry.marks.some((mark) => shown.includes(mark));
  return log.map((entry) => (isShown(entry) ? { ...entry, ids: [...new Set([...entry.ids, id])] } : entry));
}

/** A conversation has an entry for each page that has shown it. */
const entriesOf = (log: Log, site: string, { id, address }: ConversationKey): Log =>
  log.filter(
    (entry) =>
      entry.ids.includes(id) || (entry.site === site && address !== undefined && entry.address === address),
  );

/** Whether a tab that shows `shown` is at the conversation that some page knew as `id`. */
export const isConversation = (log: Log, site: string, shown: ConversationKey, id: string): boolean =>
  shown.id === id || entriesOf(log, site, shown).some(({ ids }) => ids.includes(id));

/** Those that gave files, or may have. The oldest first. */
export function blocksSentIn(log: Log, site: string, conversation: ConversationKey): LoggedBlock[] {
  const all = entriesOf(log, site, conversation).flatMap((entry) => entry.blocks);
  const blocks = all.filter(({ origin, key }) => origin ?? !key);
  return blocks.sort((a, b) => a.at - b.at).slice(-MAX_SENT_BLOCKS);
}

export function keysSentIn(log: Log, site: string, conversation: ConversationKey): string[] {
  const all = entriesOf(log, site, conversation).flatMap((entry) => entry.blocks);
  return [...new Set(all.flatMap(({ key }) => key ?? []))];
}

type RecentItem = Item & BlockRecord['metadata'];

/** The files of one message for each project, the latest last. */
type RecentMessages = RecentItem[][];

const MAX_PROJECTS = 20;

const projectsOf = (items: Item[]): string =>
  [...new Set(items.map(({ authority, workspaceFolderUri }) => `${authority} ${workspaceFolderUri}`))]
    .sort()
    .join();

/** `src/ (part 2 of 3)` gives the item `src/`. */
function itemOf({ metadata, source }: BlockRecord): RecentItem {
  return { ...metadata, source, score: 0, label: metadata.label.replace(/ \(part \d+ of \d+\)$/, '') };
}

export function withMessage(recent: RecentMessages, records: BlockRecord[]): RecentMessages {
  const all = records.filter(({ source }) => holdsFiles(source));
  // A set with only instructions is listed beside files, but does not replace the last message by itself.
  if (!all.some(({ files }) => files > 0)) return recent;
  const items = [
    ...new Map(all.map((record) => [record.metadata.content_source_id, itemOf(record)])).values(),
  ];
  return [...recent.filter((other) => projectsOf(other) !== projectsOf(items)), items].slice(-MAX_PROJECTS);
}

/** The last message of the first window that has one. Each item gets the id of the window that has its folder now. */
export function recentIn(recent: RecentMessages, windows: Workspace[]): RecentItem[] {
  for (const window of windows) {
    const message = recent.findLast((items) => items.some((item) => hasFolderOf(window, item)));
    if (!message) continue;
    return message.flatMap((item) => {
      const holder = item.workspaceFolderUri ? windows.find((one) => hasFolderOf(one, item)) : window;
      return holder ? { ...item, windowId: holder.windowId } : [];
    });
  }
  return [];
}

interface Stored {
  log: Log;
  recent: RecentMessages;
}

const KEY = 'sent:';

const load = async (): Promise<Stored> => (await stored<Stored>(KEY)) ?? { log: [], recent: [] };

/** Several tabs change the one stored value, so each change and each reading waits for the lock on it. */
function change(how: (before: Stored) => Stored | Promise<Stored>): Promise<void> {
  return navigator.locks.request(KEY, async () => {
    await chrome.storage.session.set({ [KEY]: await how(await load()) });
  });
}

export const readSent = (): Promise<Stored> => navigator.locks.request(KEY, load);

export function noteSent(site: string, params: Params<WorkerMethods, 'note_sent'>): Promise<void> {
  const { conversation, blockIds = [], marks, returnedIds } = params;
  const at = Date.now();
  return change(async ({ log, recent }) => {
    const records = new Map(Object.entries(await loadRecords(blockIds)));
    const sent: LoggedBlock[] = [];
    for (const id of blockIds) {
      const record = records.get(id);
      sent.push({
        id,
        at,
        key: record && identityKey(record.metadata),
        origin: (await storedFilesOf(id))?.origin,
      });
    }
    const known = blockIds.flatMap((id) => records.get(id) ?? []);
    return {
      log: withNews(log, site, conversation, { sent, marks, returnedIds }),
      recent: withMessage(recent, known),
    };
  });
}

export const noteMarksShown = (site: string, conversation: ConversationKey, shown: string[]): Promise<void> =>
  change((before) => ({ ...before, log: withMarksShown(before.log, site, conversation, shown) }));
