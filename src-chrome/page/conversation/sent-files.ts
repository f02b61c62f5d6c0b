// Tells the worker what each conversation is sent, and asks it how those files stand now.

import { FILE_TAGS } from '../../../src-shared/block/format';
import type { Params } from '../../../src-shared/peer';
import type { Item } from '../../../src-shared/protocol';
import { sourceId } from '../../../src-shared/source-kinds';
import { textNodesIn } from '../../composers/page-tree';
import {
  unread,
  type BlockSent,
  type ConversationKey,
  type SentList,
  type ShownConversation,
  type WorkerMethods,
} from '../../port-methods';
import { isNewsTo, isUnsentTo, sentBadgeOf } from '../tab/items';
import { askWorker } from '../tab/worker-port';
import { toast } from '../ui/toasts';
import type { Conversation } from './conversations';
import { conversations, findBlocks, findMarks } from './current-conversation';

/** A block that is back in the draft this soon belongs to a send that failed. */
const RETURN_MS = 60_000;

/** The address that the worker has for each conversation that was sent something from this page. */
const toldAddresses = new Map<Conversation, string | undefined>();
let lastSend: { conversation: Conversation; blockIds: string[]; at: number } | undefined;

function tell(conversation: Conversation, news?: Partial<Params<WorkerMethods, 'note_sent'>>): void {
  const key = conversations.keyOf(conversation);
  toldAddresses.set(conversation, key.address);
  askWorker('note_sent', { ...news, conversation: key }).catch(() => undefined);
}

/** A site gives a conversation its address only after the first message. */
export function reportNewAddresses(): void {
  for (const [conversation, address] of toldAddresses) {
    if (conversations.keyOf(conversation).address !== address) tell(conversation);
  }
}

export function reportSent(conversation: Conversation, blocks: BlockSent[], mark?: string): void {
  lastSend = { conversation, blockIds: blocks.map(({ id }) => id), at: Date.now() };
  tell(conversation, { blocks, mark });
}

/** Takes the last send back if the site has put its blocks in the draft again. */
export function reportReturned(draftIds: string[]): void {
  if (!lastSend || Date.now() - lastSend.at > RETURN_MS) return;
  const { conversation, blockIds } = lastSend;
  if (conversation !== conversations.current || !draftIds.some((id) => blockIds.includes(id))) return;
  lastSend = undefined;
  tell(conversation, { returnedIds: blockIds });
}

/** The user does not want this block here, so it counts as sent, unseen like an attachment. It must give no file. */
export const reportDeclined = (id: string, tag: string): void =>
  tell(conversations.current, { blocks: [{ id, tag, isAttached: true }] });

function conversationKey(): ConversationKey {
  conversations.review(Date.now());
  reportNewAddresses();
  return conversations.keyOf();
}

/** The ids of the blocks that the page has shown in each conversation. */
const shownEarlier = new WeakMap<Conversation, string[]>();

/** All by which the worker can know the conversation on screen, and tell which of its messages are still there. */
async function whatIsShown(): Promise<ShownConversation> {
  const conversation = conversationKey();
  const { current } = conversations;
  const wanted = askWorker('marks_to_look_for', { conversation });
  const nodes = textNodesIn(document.body);
  const blocks = findBlocks(nodes);
  const earlierMarks = [
    ...new Set([...(shownEarlier.get(current) ?? []), ...current.marks, ...blocks.keys()]),
  ];
  shownEarlier.set(current, earlierMarks);
  const others = [...(await wanted), ...earlierMarks].filter((mark) => !blocks.has(mark));
  const marks = [...blocks.keys(), ...findMarks(others, nodes)];
  const fileBlockIds = [...blocks].flatMap(([id, tag]) => (FILE_TAGS.includes(tag) ? id : []));
  return { conversation, marks, earlierMarks, fileBlockIds };
}

/** This comes before each pick, so the page is not read where the address is enough. */
export async function tagsSentHere(): Promise<string[]> {
  const conversation = conversationKey();
  return askWorker('tags_sent', conversation.address ? unread(conversation) : await whatIsShown());
}

/** What one picker knows of earlier messages. A search's results show without this, and get their badges when it comes. */
export class SentFacts {
  /** Absent until the worker has answered, and if it could not. */
  now?: SentList;
  /** Settles once `now` is the answer to the last `ask`. */
  known: Promise<void> = Promise.resolve();

  constructor(
    private readonly isInMessage: (item: Item) => boolean,
    private readonly onBadges: () => void,
  ) {}

  ask(): void {
    this.known = this.compare().catch(() => undefined);
  }

  private async compare(): Promise<void> {
    this.now = await askWorker('compare_sent', await whatIsShown());
    if (Object.keys(this.now.statuses).length) this.onBadges();
  }

  /** The model neither has the item nor is about to get it. */
  isNews(item: Item): boolean {
    return !this.isInMessage(item) && isNewsTo(item, this.now);
  }

  isUnsent(item: Item): boolean {
    return !this.isInMessage(item) && isUnsentTo(item, this.now);
  }

  /** `@terminal` leaves out the commands that the conversation has, so its Source says what that was sent. */
  async forConversation(items: Item[]): Promise<Item[]> {
    // A reply's request for the terminal has that id too.
    const isTerminal = (item: Item): boolean => item.content_source_id === sourceId({ kind: 'terminal' });
    if (!items.some(isTerminal)) return items;
    await this.known;
    const blockIds = this.now?.blockIds ?? [];
    return items.map((item) => (isTerminal(item) ? { ...item, source: { ...item.source, blockIds } } : item));
  }

  /** Tells the user if the conversation already has items that they have just added. */
  async sayIfRepeated(items: Item[]): Promise<void> {
    await this.known;
    const [first, ...others] = items.filter((item) => sentBadgeOf(item, this.now) === 'sent');
    if (!first) return;
    const subject = others.length ? `${others.length + 1} of these were` : `${first.label} was`;
    toast(`${subject} already sent in this conversation, with no change since. Added again.`);
  }
}
