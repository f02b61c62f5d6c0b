// Tells the worker what each conversation is sent, and asks it how those files stand now.

import { messageOf } from '../../../src-shared/errors';
import type { Params } from '../../../src-shared/peer';
import type { Item } from '../../../src-shared/protocol';
import type { SentList, WorkerMethods } from '../../port-methods';
import { sentBadgeOf } from '../tab/items';
import { askWorker } from '../tab/worker-port';
import { toast } from '../ui/toasts';
import type { Conversation } from './conversations';
import { conversations, findMarks } from './current-conversation';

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

/** `marks` are words by which the conversation may be known after a reload. */
export function reportSent(conversation: Conversation, blockIds: string[], marks: string[]): void {
  lastSend = { conversation, blockIds, at: Date.now() };
  tell(conversation, { blockIds, marks });
}

/** Takes the last send back if the site has put its blocks in the draft again. */
export function reportReturned(draftIds: string[]): void {
  if (!lastSend || Date.now() - lastSend.at > RETURN_MS) return;
  const { conversation, blockIds } = lastSend;
  if (conversation !== conversations.current || !draftIds.some((id) => blockIds.includes(id))) return;
  lastSend = undefined;
  tell(conversation, { returnedIds: blockIds });
}

/** The user does not want this block here, so the conversation counts as having it. It must have given no file. */
export const reportDeclined = (blockId: string): void => tell(conversations.current, { blockIds: [blockId] });

/** All by which the worker can know the conversation on screen. */
async function whichConversation(): Promise<Params<WorkerMethods, 'keys_sent'>> {
  conversations.review(Date.now());
  reportNewAddresses();
  const conversation = conversations.keyOf();
  const marks = await askWorker('marks_to_look_for', { conversation });
  return { conversation, shownMarks: marks.length ? findMarks(marks) : [] };
}

export const keysSentHere = async (): Promise<string[]> => askWorker('keys_sent', await whichConversation());

/** Never fails: the note says what went wrong. */
async function askWhatWasSent(): Promise<SentList> {
  try {
    return await askWorker('compare_sent', await whichConversation());
  } catch (error) {
    return {
      statuses: {},
      keys: [],
      projects: [],
      changes: [],
      summary: '',
      note: messageOf(error),
      recent: [],
    };
  }
}

/** What one picker knows of earlier messages. Its lists show without this, and get their badges when it comes. */
export class SentFacts {
  now?: SentList;
  /** Settles once `now` is the answer to the last `ask`. */
  known: Promise<void> = Promise.resolve();

  constructor(private readonly onBadges: () => void) {}

  ask(): void {
    this.known = askWhatWasSent().then((sent) => {
      this.now = sent;
      if (Object.keys(sent.statuses).length) this.onBadges();
    });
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
