import type { Report } from '../src-shared/block/report';
import { Peer, type Handlers } from '../src-shared/peer';
import type { Block, Delivery, EditorMethods, Workspace } from '../src-shared/protocol';

/** What is kept of a block for its chip. Never its text. */
export type BlockRecord = Report & Pick<Block, 'metadata' | 'source' | 'digest'>;

export interface Status {
  firstPort: number;
  /** Each as it last described itself. */
  windows: (Workspace & { port: number })[];
  /** Ports that answered, but not as a window that admits us. */
  foreign: number[];
}

export interface TabFacts {
  engine?: string;
  /** A code only, since a message may name a file. */
  lastError?: string;
}

/** What the worker answers, to chat tabs and to the popup. */
export type WorkerMethods = {
  status: (params: { reconnect?: boolean }) => Status;
  relay: (params: { windowId: string; method: keyof EditorMethods; params: object }) => unknown;
  chat_used: (params: { host: string; usedAt: number }) => object;
  remember: (params: { record: BlockRecord }) => object;
  recall: (params: { ids: string[] }) => Record<string, BlockRecord>;
  tab_facts: (params: { tabId: number }) => TabFacts;
};

/** What a chat tab answers. */
export type TabMethods = {
  insert_block: (params: { block: Block; deadline: number }) => { delivery: Delivery };
  facts: (params: object) => TabFacts;
};

export type NoMethods = Record<never, never>;

export function peerOver<Theirs extends WorkerMethods | TabMethods, Ours extends NoMethods>(
  port: chrome.runtime.Port,
  handlers: Handlers<Ours>,
  lostMessage: string,
): Peer<Theirs, Ours> {
  const peer = new Peer<Theirs, Ours>((message) => port.postMessage(message), handlers);
  port.onMessage.addListener((message) => peer.receive(message));
  port.onDisconnect.addListener(() => {
    // Chrome logs the error unless it is read.
    void chrome.runtime.lastError;
    peer.close(lostMessage);
  });
  return peer;
}
