import { BridgeError } from '../../src-shared/errors';
import type { Handlers, Peer } from '../../src-shared/peer';
import type { BrowserMethods, Target, Workspace } from '../../src-shared/protocol';
import { within } from '../../src-shared/time';
import { peerOver, type TabMethods, type WorkerMethods } from '../messages';
import { coverMovedTab, coverOpenTabs } from './injection';
import { recall, remember } from './records';
import { Windows } from './windows';

interface Client {
  peer: Peer<TabMethods, WorkerMethods>;
  tabId?: number;
  /** Set by a chat tab, never by the popup. */
  chat?: Omit<Target, 'tabId'>;
}

/** How long someone who finds no window waits for the search for one. */
const LOOK_MS = 1500;

/** How long Chrome gets to bring a tab forward. */
const RAISE_MS = 2000;

const clients = new Set<Client>();

const lastUsed = (): Client | undefined =>
  [...clients].filter(({ chat }) => chat).sort((a, b) => (b.chat?.usedAt ?? 0) - (a.chat?.usedAt ?? 0))[0];

function announceTarget(): void {
  const { tabId = null, chat = { host: '', usedAt: 0 } } = lastUsed() ?? {};
  for (const { peer } of windows.byPort.values()) {
    peer.ask('register_active_target', { tabId, ...chat }).catch(() => undefined);
  }
}

const fromEditor: Handlers<BrowserMethods> = {
  async insert_block({ block, timeoutMs }, { signal }) {
    const deadline = Date.now() + timeoutMs;
    const { peer, tabId } = lastUsed() ?? {};
    const tab =
      tabId === undefined ? undefined : await within(RAISE_MS, chrome.tabs.update(tabId, { active: true }));
    if (!peer || !tab) throw new BridgeError('NOT_DELIVERED', 'The chat tab has closed.');
    await within(RAISE_MS, chrome.windows.update(tab.windowId, { focused: true }));
    return peer.ask('insert_block', { block, deadline }, { signal });
  },
};

const windows = new Windows(fromEditor, announceTarget);

const handlersFor = (client: () => Client): Handlers<WorkerMethods> => ({
  async status({ reconnect }) {
    if (reconnect) await within(LOOK_MS, windows.reset());
    else if (!windows.byPort.size) await within(LOOK_MS, windows.scan());
    return windows.status();
  },
  async relay({ windowId, method, params }, job) {
    const window = [...windows.byPort.values()].find(({ workspace }) => workspace.windowId === windowId);
    if (!window)
      throw new BridgeError(
        'DISCONNECTED',
        'That VS Code window has closed or reloaded. Type the trigger again.',
      );
    const result = await window.peer.ask(method, params, job);
    if (method === 'get_workspace') window.workspace = result as Workspace;
    return result;
  },
  chat_used(chat) {
    client().chat = chat;
    announceTarget();
    return {};
  },
  remember: ({ record }) => remember(record).then(() => ({})),
  recall: ({ ids }) => recall(ids),
  tab_facts: ({ tabId }) =>
    [...clients].find((other) => other.chat && other.tabId === tabId)?.peer.ask('facts', {}) ?? {},
});

chrome.runtime.onConnect.addListener((port) => {
  const peer = peerOver<TabMethods, WorkerMethods>(
    port,
    handlersFor(() => client),
    'The chat tab was closed or has moved on.',
  );
  const client: Client = { peer, tabId: port.sender?.tab?.id };
  clients.add(client);
  windows.setWanted(true);
  port.onDisconnect.addListener(() => {
    clients.delete(client);
    windows.setWanted(clients.size > 0);
    if (client.chat) announceTarget();
  });
});

chrome.storage.local.onChanged.addListener((changes) => {
  if (changes.port) void windows.reset();
});
chrome.tabs.onUpdated.addListener(coverMovedTab);
chrome.permissions.onAdded.addListener(() => void coverOpenTabs());
chrome.permissions.onRemoved.addListener(() => void coverOpenTabs());
chrome.runtime.onInstalled.addListener(({ reason }) => {
  if (reason === 'install') void chrome.tabs.create({ url: 'practice.html' });
});

// Session storage empties on an install, an update or a switch back on, which is when open tabs lack the script.
void chrome.storage.session.get('started').then(async ({ started }) => {
  if (started) return;
  await coverOpenTabs();
  await chrome.storage.session.set({ started: true });
});
