// Writes what a tab has sent into the record, and reads a conversation's blocks back.
import { FILE_TAGS } from '../../src-shared/block/format';
import type { Caller, Params } from '../../src-shared/peer';
import {
  MAX_SENT_BLOCKS,
  type BrowserMethods,
  type SentBlock,
  type Workspace,
} from '../../src-shared/protocol';
import { checksumOf } from '../../src-shared/text';
import { within } from '../../src-shared/time';
import {
  identityKey,
  type BlockRecord,
  type BlockSent,
  type ShownConversation,
  type WorkerMethods,
} from '../port-methods';
import {
  entriesOf,
  entryToNoteIn,
  noteMarksShown,
  withMessage,
  type Entry,
  type LoggedBlock,
  type RecentMessage,
} from './sent-log';
import { SentStore, type AreaName } from './sent-store';
import { jsonOf, loadRecords, storedHoldsOf } from './session-store';
import type { Windows } from './windows';

/** The record is locked while a window is asked about a block. */
const RECALL_MS = 1000;
/** A conversation's 30 days start anew at most this often, which spares most reads a write. */
const RENEW_MS = 60 * 60 * 1000;

/** Whose record a tab uses. */
export interface ChatSite {
  /** The page's origin. */
  site: string;
  area: AreaName;
}

/** A conversation's part of the record. */
export interface Sent {
  /** The oldest first. */
  blocks: LoggedBlock[];
  hasLostBlocks: boolean;
  recent: RecentMessage[];
}

/** Moves a conversation's entries to the end of the list, and starts their 30 days anew. */
function markUsed({ index }: SentStore, used: Entry[]): void {
  for (const entry of used) entry.usedAt = Date.now();
  index.entries = [...index.entries.filter((entry) => !used.includes(entry)), ...used];
}

export function readSent({ site, area }: ChatSite, shown: ShownConversation): Promise<Sent> {
  return SentStore.use(area, async (store) => {
    const { entries, recent } = store.index;
    const known = entriesOf(entries, site, shown.conversation);
    noteMarksShown(entries, site, shown);
    const own = entriesOf(entries, site, shown.conversation);
    const isDue = own.some((entry) => !known.includes(entry) || Date.now() - entry.usedAt > RENEW_MS);
    const isBehindOthers = own.length > 0 && own.at(-1) !== entries.at(-1);
    if (isDue || isBehindOthers) {
      markUsed(store, own);
      // A store that is full can still be read.
      await store.saveIndex().catch(() => undefined);
    }
    const all = (await Promise.all(own.map((entry) => store.blocksOf(entry)))).flat();
    const blocks = all.sort((a, b) => a.at - b.at).slice(-MAX_SENT_BLOCKS);
    return {
      blocks,
      recent,
      hasLostBlocks: blocks.length < all.length || own.some((one) => one.hasLostBlocks),
    };
  });
}

interface Known {
  holds?: SentBlock;
  checksum?: number;
  window?: Workspace;
}

/** Asks for a block that has not come through this browser, such as a pasted one, or for a reply's record. */
async function recall(windows: Windows, blockId: string, caller: Caller): Promise<Known | undefined> {
  const answers = windows.connected.map(async (window) => {
    const known = await windows.ask(window.windowId, 'recall_block', { blockId }, caller);
    if (!known.holds) throw new Error('Another window may know it.');
    return { ...known, window };
  });
  return within(RECALL_MS, Promise.any(answers));
}

async function loggedBlockOf(
  { id, tag, checksum, isAttached }: BlockSent,
  record: BlockRecord | undefined,
  windows: Windows,
  caller: Caller,
): Promise<Omit<LoggedBlock, 'at'>> {
  const metadata = record?.metadata;
  const mayGiveFiles = FILE_TAGS.includes(tag ?? '');
  const stored = await storedHoldsOf(id);
  const mustAsk = !record || (mayGiveFiles && !stored);
  const recalled = (mustAsk ? await recall(windows, id, caller) : undefined) ?? {};
  const holds = stored ?? recalled.holds;
  const window = recalled.window ?? windows.connected.find(({ windowId }) => windowId === metadata?.windowId);
  const from = window ?? metadata;
  const root = metadata?.workspaceFolderUri ?? holds?.roots[0]?.root ?? window?.folders[0]?.uri;
  const intended = record?.checksum ?? recalled.checksum;
  return {
    id,
    tag,
    key: metadata && checksumOf(identityKey(metadata)),
    origin: from && { windowId: from.windowId, authority: from.authority, root },
    holds: holds && jsonOf(holds),
    gaveFiles:
      (holds ? !holds.review && (holds.roots.length > 0 || !!holds.group) : mayGiveFiles) || undefined,
    isEdited: (checksum !== undefined && intended !== undefined && checksum !== intended) || undefined,
    isAttached,
  };
}

/** A block that is sent again counts once. */
export function noteSent(
  { site, area }: ChatSite,
  { conversation, blocks = [], mark, returnedIds = [] }: Params<WorkerMethods, 'note_sent'>,
  windows: Windows,
  caller: Caller,
): Promise<void> {
  return SentStore.use(area, async (store) => {
    const ids = blocks.map(({ id }) => id);
    const records = new Map(Object.entries(await loadRecords(ids)));
    const sent = await Promise.all(
      blocks.map((block) => loggedBlockOf(block, records.get(block.id), windows, caller)),
    );
    const at = Date.now();
    const { index } = store;
    const entry = entryToNoteIn(index.entries, site, conversation, mark);
    markUsed(store, entriesOf(index.entries, site, conversation));
    const picked = ids.flatMap((id) => records.get(id) ?? []);
    index.recent = withMessage(index.recent, picked, at);
    const dropped = new Set([...returnedIds, ...ids]);
    const earlier = (await store.blocksOf(entry)).filter(({ id }) => !dropped.has(id));
    const all = [...earlier, ...sent.map((block) => ({ ...block, at }))];
    if (all.length > MAX_SENT_BLOCKS) entry.hasLostBlocks = true;
    await store.save(entry, all.slice(-MAX_SENT_BLOCKS));
  });
}

/** A window tells what has become of a reply's edits. */
export async function noteReply({
  blockId,
  conversation,
  holds,
}: Params<BrowserMethods, 'note_reply'>): Promise<object> {
  for (const area of ['local', 'session'] as const) {
    await SentStore.use(area, async (store) => {
      const entry = store.index.entries.find(({ ids }) => ids.includes(conversation));
      const blocks = entry ? await store.blocksOf(entry) : [];
      const reply = blocks.find(({ id }) => id === blockId);
      if (!entry || !reply) return;
      reply.holds = jsonOf(holds);
      await store.save(entry, blocks);
    });
  }
  return {};
}
