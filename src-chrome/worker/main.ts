// The worker stands between the chat tabs and the VS Code windows. It owns the sockets, and relays both ways.
import { BridgeError } from '../../src-shared/errors';
import type { Caller, Handlers, Params, Peer } from '../../src-shared/peer';
import type { Block, BrowserMethods, Delivery, Target } from '../../src-shared/protocol';
import { holdsFiles } from '../../src-shared/source-kinds';
import { within } from '../../src-shared/time';
import {
  hasFolderOf,
  peerOver,
  unread,
  type ConversationKey,
  type PickedFile,
  type TabMethods,
  type WorkerMethods,
} from '../port-methods';
import { SITE_KEY } from '../preferences';
import { listEdits, proposalParams } from './apply-reply';
import { compareSent } from './compare-sent';
import { editListOf } from './edit-list';
import { injectAfterMove, injectIntoOpenTabs, injectOnFirstStart, tellTabsOfPreferences } from './injection';
import { noteReply, noteSent, readSent, type ChatSite } from './note-sent';
import { entriesOf, marksToLookFor, type LoggedBlock } from './sent-log';
import { SentStore } from './sent-store';
import { loadRecords, storeRecord, storeSlices, takeSentBlock } from './session-store';
import { Windows } from './windows';

/** How long an answer about the status may wait for a scan of the ports. */
const SCAN_WAIT_MS = 1500;
/** How long Chrome gets to bring a tab forward, and then its window. */
const RAISE_MS = 2000;
/** How long a tab gets to say which conversation it shows. */
const ANSWER_MS = 1500;
const NO_TARGET: Target = { tabId: null, host: '', usedAt: 0 };

interface Chat extends ChatSite {
  peer: Peer<TabMethods, WorkerMethods>;
  target: Target;
}

/** Every chat tab and popup has a port open to the worker. */
const ports = new Set<chrome.runtime.Port>();
const chats = new Map<chrome.runtime.Port, Chat>();
const windows = new Windows({ insert_block: insertBlock, note_reply: noteReply }, onWindowsChanged);

/** A block that the user sends from VS Code goes to the first of these. */
const chatsByLastUse = (): Chat[] => [...chats.values()].sort((a, b) => b.target.usedAt - a.target.usedAt);

/** Tells every window which chat that is. */
function registerTarget(): void {
  windows.registerTarget(chatsByLastUse()[0]?.target ?? NO_TARGET);
}

function onWindowsChanged(): void {
  registerTarget();
  for (const { peer } of chats.values()) peer.ask('windows_changed', {}).catch(() => undefined);
}

/** False when the tab has closed, or Chrome does not bring it forward in time. */
async function raiseTab(tabId: number | null): Promise<boolean> {
  if (tabId === null) return false;
  const tab = await within(RAISE_MS, chrome.tabs.update(tabId, { active: true }));
  if (!tab) return false;
  await within(RAISE_MS, chrome.windows.update(tab.windowId, { focused: true }));
  return true;
}

/** The tab that shows a conversation now. Its own may have gone on to another, or have been reloaded. */
async function chatShowing(conversation: string): Promise<Chat> {
  async function showsIt({ peer, site, area }: Chat): Promise<boolean> {
    const shown = await within(ANSWER_MS, peer.ask('conversation', {}));
    if (!shown || shown.id === conversation) return !!shown;
    const entries = await SentStore.use(area, ({ index }) => entriesOf(index.entries, site, shown));
    return entries.some(({ ids }) => ids.includes(conversation));
  }
  const all = chatsByLastUse();
  const chat = all[(await Promise.all(all.map(showsIt))).indexOf(true)];
  if (!chat)
    throw new BridgeError('NOT_DELIVERED', 'No tab shows that conversation. Open it, and paste there.');
  return chat;
}

/** The user has sent a block from VS Code. */
async function insertBlock(
  { block, timeoutMs, conversation }: Params<BrowserMethods, 'insert_block'>,
  { signal }: Caller,
): Promise<{ delivery: Delivery }> {
  const deadline = Date.now() + timeoutMs;
  const chat = conversation ? await chatShowing(conversation) : chatsByLastUse()[0];
  if (!chat || !(await raiseTab(chat.target.tabId))) {
    throw new BridgeError('NOT_DELIVERED', 'The chat tab has closed.');
  }
  return chat.peer.ask('insert_block', { block: await takeSentBlock(block), deadline }, { signal });
}

/** Hands the files to the window that has the first of them. Gives the sentence that sends the user there. */
async function saveSet(
  { files, name, unknown }: Params<WorkerMethods, 'save_set'>,
  caller: Caller,
): Promise<string> {
  const { connected } = windows;
  const window = files
    .filter(({ source }) => holdsFiles(source))
    .map((file) => connected.find((one) => hasFolderOf(one, file)))
    .find(Boolean);
  if (!window) {
    throw new BridgeError(
      'NOTHING_TO_GIVE',
      'A set holds files of a folder that is open in VS Code. Add or mark some first.',
    );
  }
  const isThere = ({ authority }: PickedFile): boolean => authority === window.authority;
  const sources = files.filter(isThere).map(({ source }) => source);
  const others = [...files.filter((file) => !isThere(file)).map(({ label }) => label), ...unknown];
  await windows.ask(window.windowId, 'save_set', { sources, name, others }, caller);
  return `Name and confirm the set in VS Code’s window “${window.name}”.`;
}

/** Answers the chat tab or popup at the other end of the port. */
function serve(port: chrome.runtime.Port): void {
  const { origin: site = '', tab } = port.sender ?? {};
  const here: ChatSite = { site, area: tab?.incognito ? 'session' : 'local' };
  const sentIn = async (conversation: ConversationKey): Promise<LoggedBlock[]> =>
    (await readSent(here, unread(conversation))).blocks;
  const handlers: Handlers<WorkerMethods> = {
    async status({ reconnect }) {
      if (reconnect) await within(SCAN_WAIT_MS, windows.reset());
      else if (windows.connected.length === 0) await within(SCAN_WAIT_MS, windows.scan());
      return windows.status();
    },
    async relay({ windowId, method, params }, caller) {
      if (method === 'get_workspace') return windows.describe(windowId, caller);
      const result = await windows.ask(windowId, method, params, caller);
      return method === 'get_block' ? takeSentBlock(result as Block) : result;
    },
    chat_used(chat) {
      chats.set(port, { ...here, peer, target: { tabId: tab?.id ?? null, ...chat } });
      registerTarget();
    },
    remember: ({ record }) => storeRecord(record),
    recall: ({ ids }) => loadRecords(ids),
    tab_diagnostics({ tabId }) {
      const chat = chatsByLastUse().find(({ target }) => target.tabId === tabId);
      return chat?.peer.ask('diagnostics', {}) ?? {};
    },
    list_edits: async ({ reply, conversation }, caller) =>
      listEdits(windows, { reply, conversation, sent: await sentIn(conversation) }, caller),
    async open_review({ reply, window, conversation }, caller) {
      const params = { ...proposalParams(reply, conversation, await sentIn(conversation)), claim: true };
      const proposal = await windows.ask(window.windowId, 'propose_edits', params, caller);
      // A reply's id is logged like a block's, and stands for the files that the user accepts of it.
      if (proposal.id) await noteSent(here, { conversation, blocks: [{ id: proposal.id }] }, windows, caller);
      // The files may have changed since they were listed, so the tab is told what the review really holds.
      return editListOf(window, proposal, []);
    },
    note_sent: (params, caller) => noteSent(here, params, windows, caller),
    note_slices: ({ blockId, slices }) => storeSlices(blockId, slices),
    marks_to_look_for: ({ conversation }) =>
      SentStore.use(here.area, ({ index }) => marksToLookFor(index.entries, site, conversation)),
    compare_sent: async (shown, caller) => compareSent(windows, await readSent(here, shown), shown, caller),
    tags_sent: async (shown) => [
      ...new Set((await readSent(here, shown)).blocks.flatMap(({ tag }) => tag ?? [])),
    ],
    forget: () => SentStore.forget(),
    save_set: saveSet,
  };
  const peer: Chat['peer'] = peerOver(port, handlers, 'The chat tab was closed or has moved on.');
}

chrome.runtime.onConnect.addListener((port) => {
  serve(port);
  ports.add(port);
  windows.startLooking();
  port.onDisconnect.addListener(() => {
    ports.delete(port);
    const wasChat = chats.delete(port);
    if (wasChat) registerTarget();
    if (ports.size === 0) windows.stopLooking();
  });
});

chrome.storage.local.onChanged.addListener((changes) => {
  if (changes.port) void windows.reset();
  if (Object.keys(changes).some((key) => key.startsWith(SITE_KEY))) void tellTabsOfPreferences();
});
// Opening the record erases what has expired.
chrome.runtime.onStartup.addListener(() => void SentStore.use('local', () => undefined));
chrome.tabs.onUpdated.addListener(injectAfterMove);
chrome.permissions.onAdded.addListener(() => void injectIntoOpenTabs());
chrome.permissions.onRemoved.addListener(() => void injectIntoOpenTabs());
chrome.runtime.onInstalled.addListener(({ reason }) => {
  if (reason === 'install') void chrome.tabs.create({ url: 'practice.html' });
});
void injectOnFirstStart();
