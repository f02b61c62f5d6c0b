// Tells the worker what each conversation is sent, and asks it how those files stand now.

import { messageOf } from '../../../src-shared/errors';
import type { Params } from '../../../src-shared/peer';
import type { SentList, WorkerMethods } from '../../port-methods';
import { subscribeToMessages, type Message } from '../message/blocks';
import { onSent } from '../message/sends';
import { lifetime } from '../tab/lifetime';
import { askWorker } from '../tab/worker-port';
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
function tellNewAddresses(): void {
  for (const [conversation, address] of toldAddresses) {
    if (conversations.keyOf(conversation).address !== address) tell(conversation);
  }
}

function noteReturn({ blocks }: Message): void {
  if (!lastSend || Date.now() - lastSend.at > RETURN_MS) return;
  const { conversation, blockIds } = lastSend;
  if (conversation !== conversations.current || !blocks.some(({ id }) => blockIds.includes(id))) return;
  lastSend = undefined;
  tell(conversation, { returnedIds: blockIds });
}

export function trackSentBlocks(): void {
  onSent(({ conversation, blocks }) => {
    const blockIds = blocks.map(({ id }) => id);
    lastSend = { conversation, blockIds, at: Date.now() };
    tell(conversation, { blockIds, marks: blocks.map(({ id, attachment }) => attachment?.name ?? id) });
  });
  subscribeToMessages(noteReturn);
  subscribeToMessages(tellNewAddresses);
  navigation.addEventListener('currententrychange', tellNewAddresses, { signal: lifetime });
}

/** Never fails: the note says what went wrong. */
export async function askWhatWasSent(): Promise<SentList> {
  conversations.review(Date.now());
  tellNewAddresses();
  const conversation = conversations.keyOf();
  try {
    const marks = await askWorker('marks_to_look_for', { conversation });
    return await askWorker('compare_sent', {
      conversation,
      shownMarks: marks.length ? findMarks(marks) : [],
    });
  } catch (error) {
    return { statuses: {}, changes: [], summary: '', note: messageOf(error), recent: [] };
  }
}
