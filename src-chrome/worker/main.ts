// The worker stands between the chat tabs and the VS Code windows. It owns the sockets, and relays both ways.
import { BridgeError } from '../../src-shared/errors';
import type { Handlers } from '../../src-shared/peer';
import type { Block, BrowserMethods, Target } from '../../src-shared/protocol';
import { within } from '../../src-shared/time';
import { peerOver, type TabMethods, type WorkerMethods } from '../port-methods';
import { listEdits, openReview } from './apply-requests';
import { recall, remember } from './block-records';
import { Clients } from './clients';
import { injectAfterMove, injectIntoOpenTabs, injectOnFirstStart } from './injection';
import { saveSet } from './save-set';
import { compareSent } from './sent/compare';
import { keepHoldingsOfSlices, withHoldingsKept } from './sent/holdings';
import { marksToLookFor } from './sent/log';
import { noteMarksShown, noteReply, noteSent, readSent } from './sent/log-store';
import { Windows } from './windows';

/** How long an answer about the status may wait for a scan of the ports. */
const SCAN_WAIT_MS = 1500;

/** How long Chrome gets to bring a tab forward, and then its window. */
const RAISE_MS = 2000;

const NO_TARGET: Target = { tabId: null, host: '', usedAt: 0 };

/** Tells every window which chat its sends will go to. */
function registerTarget(): void {
  const client = clients.lastUsedChat();
  windows.registerTarget(client?.chat ? { tabId: client.tabId ?? null, ...client.chat } : NO_TARGET);
}

/** False when the tab has closed. */
async function raiseTab(tabId: number | undefined): Promise<boolean> {
  if (tabId === undefined) return false;
  const tab = await within(RAISE_MS, chrome.tabs.update(tabId, { active: true }));
  if (!tab) return false;
  await within(RAISE_MS, chrome.windows.update(tab.windowId, { focused: true }));
  return true;
}

const editorHandlers: Handlers<BrowserMethods> = {
  async insert_block({ block, timeoutMs }, { signal }) {
    const deadline = Date.now() + timeoutMs;
    const client = clients.lastUsedChat();
    if (!client || !(await raiseTab(client.tabId))) {
      throw new BridgeError('NOT_DELIVERED', 'The chat tab has closed.');
    }
    return client.peer.ask('insert_block', { block: await withHoldingsKept(block), deadline }, { signal });
  },
};

const clientHandlers = (
  port: chrome.runtime.Port,
  site = port.sender?.origin ?? '',
): Handlers<WorkerMethods> => ({
  async status({ reconnect }) {
    if (reconnect) await within(SCAN_WAIT_MS, windows.reset());
    else if (windows.isEmpty) await within(SCAN_WAIT_MS, windows.scan());
    return windows.status();
  },
  async relay(request, caller) {
    const result = await windows.relay(request, caller);
    return request.method === 'get_block' ? withHoldingsKept(result as Block) : result;
  },
  chat_used(chat) {
    clients.markUsed(port, chat);
    return {};
  },
  async remember({ record }) {
    await remember(record);
    return {};
  },
  recall: ({ ids }) => recall(ids),
  tab_diagnostics: ({ tabId }) => clients.chatInTab(tabId)?.peer.ask('diagnostics', {}) ?? {},
  list_edits: (params, caller) => listEdits(windows, params, caller),
  async open_review(params, caller) {
    const { list, replyId } = await openReview(windows, params, caller);
    if (replyId) await noteReply(site, params.conversation, replyId);
    return list;
  },
  note_sent: (params) => noteSent(site, params),
  marks_to_look_for: async ({ conversation }) => marksToLookFor((await readSent()).log, site, conversation),
  async compare_sent({ conversation, shownMarks }, caller) {
    if (shownMarks.length > 0) await noteMarksShown(site, conversation, shownMarks);
    return compareSent(windows, site, conversation, caller);
  },
  save_set: (params, caller) => saveSet(windows, params, caller),
  note_slices: ({ blockId, slices }) => keepHoldingsOfSlices(blockId, slices),
});

const clients = new Clients(registerTarget);
const windows = new Windows(editorHandlers, registerTarget);

chrome.runtime.onConnect.addListener((port) => {
  const lostMessage = 'The chat tab was closed or has moved on.';
  clients.add(port, peerOver<TabMethods, WorkerMethods>(port, clientHandlers(port), lostMessage));
  windows.startLooking();
  port.onDisconnect.addListener(() => {
    clients.remove(port);
    if (clients.isEmpty) windows.stopLooking();
  });
});

chrome.storage.local.onChanged.addListener((changes) => {
  if (changes.port) void windows.reset();
});
chrome.tabs.onUpdated.addListener(injectAfterMove);
chrome.permissions.onAdded.addListener(() => void injectIntoOpenTabs());
chrome.permissions.onRemoved.addListener(() => void injectIntoOpenTabs());
chrome.runtime.onInstalled.addListener(({ reason }) => {
  if (reason === 'install') void chrome.tabs.create({ url: 'practice.html' });
});
void injectOnFirstStart();
