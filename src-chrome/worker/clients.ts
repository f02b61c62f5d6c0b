import type { Peer } from '../../src-shared/peer';
import type { Target } from '../../src-shared/protocol';
import type { TabMethods, WorkerMethods } from '../port-methods';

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
