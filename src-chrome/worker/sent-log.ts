// The record of what each conversation was sent, and of the last messages' files for Recent, as plain data.
// sent-store.ts keeps it, and note-sent.ts reads and writes it for the tabs.
import type { Item, Workspace } from '../../src-shared/protocol';
import { holdsFiles } from '../../src-shared/source-kinds';
import { hasFolderOf, type BlockRecord, type ConversationKey, type ShownConversation } from '../port-methods';

/** The page is searched for marks at every `@`, so a conversation keeps only one from each of its last messages. */
const MARKS_KEPT = 2;
const MAX_MARKS_OFFERED = 40;
const IDS_KEPT = 20;

/** Where a block came from. `root` finds its project again when that window has reloaded. */
export interface BlockOrigin {
  windowId: string;
  authority: string;
  root?: string;
}

/** A block that was sent, or a reply that was reviewed. */
export interface LoggedBlock {
  id: string;
  at: number;
  /** A reply has none. */
  tag?: string;
  /** The checksum of its `identityKey`, which may quote a search. */
  key?: number;
  /** Absent for a pasted block that no window knew. */
  origin?: BlockOrigin;
  /** Its `SentBlock`, as JSON, which is read only when a window has lost the block. */
  holds?: string;
  /** Or may have, where that is not known. */
  gaveFiles?: boolean;
  /** The user changed its text before sending it. */
  isEdited?: boolean;
  isAttached?: boolean;
}

/** A conversation has an entry for each page from which it was sent something. */
export interface Entry {
  /** Its blocks are stored under this. */
  name: string;
  /** The page's origin. */
  site: string;
  /** A conversation has another id in each page that has shown it. */
  ids: string[];
  address?: string;
  /** Words that the page shows only in this conversation: ids of blocks, and names of attached files. */
  marks: string[];
  usedAt: number;
  hasLostBlocks?: boolean;
}

/** The entry in which a page's sends are noted, with its address and the mark of its latest message. */
export function entryToNoteIn(
  entries: Entry[],
  site: string,
  { id, address }: ConversationKey,
  mark?: string,
): Entry {
  let entry = entries.find(({ ids }) => ids.includes(id));
  if (!entry) {
    entry = { name: id, site, ids: [id], marks: [], usedAt: 0 };
    entries.push(entry);
  }
  entry.address = address;
  if (mark) entry.marks = [...entry.marks, mark].slice(-MARKS_KEPT);
  return entry;
}

/** The marks of the site's conversations that have no address. After a reload, only a mark tells which is shown. */
export function marksToLookFor(entries: Entry[], site: string, { id }: ConversationKey): string[] {
  const others = entries.filter((entry) => entry.site === site && !entry.address && !entry.ids.includes(id));
  return others.flatMap(({ marks }) => marks).slice(-MAX_MARKS_OFFERED);
}

/** The page may later scroll its marks out of sight, so an entry whose mark is shown takes the page's id. */
export function noteMarksShown(
  entries: Entry[],
  site: string,
  { conversation, marks }: ShownConversation,
): void {
  for (const entry of entries.filter((one) => one.site === site && !one.address)) {
    if (!entry.marks.some((mark) => marks.includes(mark))) continue;
    entry.ids = [...new Set([...entry.ids, conversation.id])].slice(-IDS_KEPT);
  }
}

export const entriesOf = (entries: Entry[], site: string, { id, address }: ConversationKey): Entry[] =>
  entries.filter(
    (entry) =>
      entry.ids.includes(id) || (entry.site === site && address !== undefined && entry.address === address),
  );

/**
 * The blocks whose message seems to have been edited or deleted. Many pages never show an id, or draw only their last
 * messages, so a block is missed only if the page shows an earlier one, or has stopped showing one.
 */
export function goneAmong(blocks: LoggedBlock[], { marks, earlierMarks }: ShownConversation): LoggedBlock[] {
  const shown = new Set(marks);
  const everShown = new Set([...marks, ...earlierMarks]);
  const inText = blocks.filter(({ tag, isAttached }) => tag && !isAttached);
  const first = inText.findIndex(({ id }) => everShown.has(id));
  if (first < 0) return [];
  // If the first has scrolled out of such a page, the earlier ones are no more there than it is.
  const start = shown.has(inText[first]?.id ?? '') ? first : 0;
  return inText.slice(start).filter(({ id }) => !shown.has(id));
}

type RecentItem = Item & BlockRecord['metadata'];

/** The files of a project's last message. In a list of these, the latest comes last. */
export interface RecentMessage {
  items: RecentItem[];
  usedAt: number;
}

const MAX_PROJECTS = 20;

const projectsOf = (items: Item[]): string =>
  [...new Set(items.map(({ authority, workspaceFolderUri }) => `${authority} ${workspaceFolderUri}`))]
    .sort()
    .join();

/** `src/ (part 2 of 3)` gives the item `src/`. */
function itemOf({ metadata, source }: BlockRecord): RecentItem {
  return { ...metadata, source, score: 0, label: metadata.label.replace(/ \(part \d+ of \d+\)$/, '') };
}

export function withMessage(
  recent: RecentMessage[],
  records: BlockRecord[],
  usedAt: number,
): RecentMessage[] {
  const all = records.filter(({ source }) => holdsFiles(source));
  // A set with only instructions is listed beside files, but does not replace the last message by itself.
  if (!all.some(({ files }) => files > 0)) return recent;
  const items = [
    ...new Map(all.map((record) => [record.metadata.content_source_id, itemOf(record)])).values(),
  ];
  const others = recent.filter((other) => projectsOf(other.items) !== projectsOf(items));
  return [...others, { items, usedAt }].slice(-MAX_PROJECTS);
}

/** The last message of the first window that has one. Each item gets the id of the window that has its folder now. */
export function recentIn(recent: RecentMessage[], windows: Workspace[]): RecentItem[] {
  for (const window of windows) {
    const message = recent.findLast(({ items }) => items.some((item) => hasFolderOf(window, item)));
    if (!message) continue;
    return message.items.flatMap((item) => {
      const holder = item.workspaceFolderUri ? windows.find((one) => hasFolderOf(one, item)) : window;
      return holder ? { ...item, windowId: holder.windowId } : [];
    });
  }
  return [];
}
