import { BridgeError } from '../../src-shared/errors';
import type { Caller, Handlers, Params, Peer } from '../../src-shared/peer';
import type { Block, BrowserMethods, Target } from '../../src-shared/protocol';
import { within } from '../../src-shared/time';
import { hasFolderOf, peerOver, type TabMethods, type WorkerMethods } from '../port-methods';
import { listEdits, openReview } from './apply-reply';
import { compareSent } from './compare-sent';
import { injectAfterMove, injectIntoOpenTabs, injectOnFirstStart } from './injection';
import { marksToLookFor, noteMarksShown, noteReply, noteSent, readSent } from './sent-log';
import { keepHoldingsOfSlices, recall, remember, withHoldingsKept } from './session-store';
import { Windows } from './windows';

type ClientPeer = Peer<TabMethods, WorkerMethods>;
type Chat = Omit<Target, 'tabId'>;

interface Client {
  peer: ClientPeer;
  tabId?: number;
  /** Set by a chat tab, never by the popup. */
  chat?: Chat;
}

const usedAt = ({ chat }: Client): number => chat?.usedAt ?? 0;

/** The chat tabs and popups that have a port open to the worker. */
export class Clients {
  private readonly connected = new Map<chrome.runtime.Port, Client>();

  /** `onChatsChanged` is called when a chat is used or closed. */
  constructor(private readonly onChatsChanged: () => void) {}

  get isEmpty(): boolean {
    return this.connected.size === 0;
  }

  add(port: chrome.runtime.Port, peer: ClientPeer): void {
    this.connected.set(port, { peer, tabId: port.sender?.tab?.id });
  }

  remove(port: chrome.runtime.Port): void {
    const wasChat = this.connected.get(port)?.chat !== undefined;
    this.connected.delete(port);
    if (wasChat) this.onChatsChanged();
  }

  markUsed(port: chrome.runtime.Port, chat: Chat): void {
    const client = this.connected.get(port);
    if (client) client.chat = chat;
    this.onChatsChanged();
  }

  /** The chat that VS Code's sends go to. */
  lastUsedChat(): Readonly<Client> | undefined {
    return this.chats().sort((a, b) => usedAt(b) - usedAt(a))[0];
  }

  chatInTab(tabId: number): Readonly<Client> | undefined {
    return this.chats().find((client) => client.tabId === tabId);
  }

  private chats(): Client[] {
    return [...this.connected.values()].filter(({ chat }) => chat);
  }
}

/** Hands the files to the window of the first, and gives the words that send the user there. */
export async function saveSet(
  windows: Windows,
  { files, name }: Params<WorkerMethods, 'save_set'>,
  caller: Caller,
): Promise<string> {
  const connected = (await windows.status()).windows;
  const window = files.map((file) => connected.find((one) => hasFolderOf(one, file))).find(Boolean);
  if (!window) {
    throw new BridgeError(
      'NOTHING_TO_GIVE',
      'A set holds files of a folder that is open in VS Code. Add or mark some first.',
    );
  }
  const sources = files.filter(({ authority }) => authority === window.authority).map(({ source }) => source);
  await windows.ask(window.windowId, 'save_set', { sources, name }, caller);
  return `Name and confirm the set in VS Code’s window “${window.name}”.`;
}

// The worker stands between the chat tabs and the VS Code windows. It owns the sockets, and relays both ways.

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
