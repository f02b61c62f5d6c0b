// The log of what each conversation was sent, as plain data. log-store.ts keeps it.
import { MAX_SENT_BLOCKS } from '../../../src-shared/params';
import type { ConversationKey } from '../../port-methods';
import type { Origin } from './holdings';

const MAX_CONVERSATIONS = 200;
/** A page is searched for each of these, at every `@`. */
const MARKS_KEPT = 2;
const MAX_MARKS_OFFERED = 40;

export interface LoggedBlock {
  id: string;
  at: number;
  /** Absent for a pasted block and for a reply, of which every window is asked. */
  origin?: Origin;
}

export interface Entry {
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
export type Log = Entry[];

export interface News {
  sent?: LoggedBlock[];
  marks?: string[];
  /** The site has put these back in the draft. */
  returnedIds?: string[];
}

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

/** After a reload, a conversation with no address of its own can be known only by these. */
export function marksToLookFor(log: Log, site: string, { id }: ConversationKey): string[] {
  const others = log.filter((entry) => entry.site === site && !entry.address && !entry.ids.includes(id));
  return others.flatMap(({ marks }) => marks).slice(-MAX_MARKS_OFFERED);
}

/** The page may later scroll its marks out of sight, so what they have shown is remembered. */
export function withMarksShown(log: Log, site: string, { id }: ConversationKey, shown: string[]): Log {
  const isShown = (entry: Entry): boolean =>
    entry.site === site && entry.marks.some((mark) => shown.includes(mark));
  return log.map((entry) => (isShown(entry) ? { ...entry, ids: [...new Set([...entry.ids, id])] } : entry));
}

/** The oldest first, from every page that has shown the conversation. */
export function blocksSentIn(log: Log, site: string, { id, address }: ConversationKey): LoggedBlock[] {
  const isSame = (entry: Entry): boolean =>
    entry.ids.includes(id) || (entry.site === site && address !== undefined && entry.address === address);
  const blocks = log.filter(isSame).flatMap((entry) => entry.blocks);
  return blocks.sort((a, b) => a.at - b.at).slice(-MAX_SENT_BLOCKS);
}
