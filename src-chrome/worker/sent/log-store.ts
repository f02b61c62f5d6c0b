// Notes each sent message, in its conversation's log and for the Recent row.
import type { Params } from '../../../src-shared/peer';
import type { ConversationKey, WorkerMethods } from '../../port-methods';
import { recall } from '../block-records';
import { stored } from '../session-store';
import { originOf } from './holdings';
import { withMarksShown, withNews, type Log, type LoggedBlock } from './log';
import { withMessage, type RecentMessages } from './recent';

interface Stored {
  log: Log;
  recent: RecentMessages;
}

const KEY = 'sent:';

/** Several tabs change the one value, so each waits for the one before. */
let lastChange: Promise<unknown> = Promise.resolve();

const load = async (): Promise<Stored> => (await stored<Stored>(KEY)) ?? { log: [], recent: [] };

function change(how: (before: Stored) => Stored | Promise<Stored>): Promise<void> {
  const done = lastChange.then(async () => chrome.storage.session.set({ [KEY]: await how(await load()) }));
  lastChange = done.catch(() => undefined);
  return done;
}

export const readSent = (): Promise<Stored> => lastChange.then(load);

export function noteSent(site: string, params: Params<WorkerMethods, 'note_sent'>): Promise<void> {
  const { conversation, blockIds = [], marks, returnedIds } = params;
  const at = Date.now();
  return change(async ({ log, recent }) => {
    const records = await recall(blockIds);
    const sent: LoggedBlock[] = [];
    for (const id of blockIds) {
      const origin = await originOf(id);
      const wasPasted = !records[id]?.metadata;
      if (origin ?? wasPasted) sent.push({ id, at, origin });
    }
    return {
      log: withNews(log, site, conversation, { sent, marks, returnedIds }),
      recent: withMessage(
        recent,
        blockIds.flatMap((id) => (records[id]?.metadata ? records[id] : [])),
      ),
    };
  });
}

/** What the user accepts of a reply then counts as seen in its conversation. */
export function noteReply(site: string, conversation: ConversationKey, id: string): Promise<void> {
  const sent = [{ id, at: Date.now() }];
  return change((before) => ({ ...before, log: withNews(before.log, site, conversation, { sent }) }));
}

export const noteMarksShown = (site: string, conversation: ConversationKey, shown: string[]): Promise<void> =>
  change((before) => ({ ...before, log: withMarksShown(before.log, site, conversation, shown) }));
