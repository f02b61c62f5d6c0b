import { BridgeError } from '../../../src-shared/errors';
import type { Handlers, Job, Params, Peer, Result } from '../../../src-shared/peer';
import type { EditorMethods } from '../../../src-shared/protocol';
import { peerOver, type TabMethods, type WorkerMethods } from '../../messages';
import { currentSite, lifetime, listen } from './lifetime';

const RECONNECT_MS = 250;
/** Typing marks the chat as used, but need not say so on every key. */
const USED_EVERY_MS = 2000;
const RESTARTED = 'The browser restarted Context Bridge, so this did not finish. Try again.';

let handlers: Handlers<TabMethods>;
let link: { port: chrome.runtime.Port; peer: Peer<WorkerMethods, TabMethods> } | undefined;
let usedAt = 0;
let quietUntil = 0;

function announce(): void {
  link?.peer.ask('chat_used', { host: currentSite()?.hosts[0] ?? '', usedAt }).catch(() => undefined);
}

/** A script that has outlived its extension has no id, and takes itself off the page. */
export function isAlive(): boolean {
  if (!chrome.runtime?.id) lifetime.abort();
  return !lifetime.signal.aborted;
}

/** Keeps a port open for as long as this tab is a chat. The port is what makes the worker look for windows. */
export function syncLink(): void {
  if (!isAlive()) return;
  if (!currentSite()) {
    link?.port.disconnect();
    link?.peer.close('Context Bridge is off on this page.');
    link = undefined;
  } else if (!link) {
    const port = chrome.runtime.connect();
    link = { port, peer: peerOver<WorkerMethods, TabMethods>(port, handlers, RESTARTED) };
    port.onDisconnect.addListener(() => {
      link = undefined;
      setTimeout(syncLink, RECONNECT_MS);
    });
    announce();
  }
}

function markUsed(event?: Event): void {
  if (event?.isTrusted === false || document.hidden || (event?.type === 'keydown' && Date.now() < quietUntil))
    return;
  usedAt = Date.now();
  quietUntil = usedAt + USED_EVERY_MS;
  announce();
}

export function startLink(answers: Handlers<TabMethods>): void {
  handlers = answers;
  markUsed();
  listen('keydown', markUsed);
  listen('pointerdown', markUsed);
  // A page can focus its own elements, so only the window's focus counts as the user's.
  listen('focus', (event) => event.target === window && markUsed(event));
  listen('blur', (event) => event.target === window && (quietUntil = 0));
  document.addEventListener('visibilitychange', markUsed, { signal: lifetime.signal });
  // Chrome closes the port of a page that it keeps for the Back button, and does not tell the page.
  listen('pageshow', ({ persisted }) => {
    if (!persisted) return;
    link = undefined;
    markUsed();
    syncLink();
  });
}

export function askWorker<K extends keyof WorkerMethods>(
  method: K,
  params: Params<WorkerMethods, K>,
  job?: Partial<Job>,
): Promise<Result<WorkerMethods, K>> {
  syncLink();
  return link?.peer.ask(method, params, job) ?? Promise.reject(new BridgeError('DISCONNECTED', RESTARTED));
}

export const askWindow = <K extends keyof EditorMethods>(
  windowId: string,
  method: K,
  params: Params<EditorMethods, K>,
  job?: Partial<Job>,
): Promise<Result<EditorMethods, K>> =>
  askWorker('relay', { windowId, method, params }, job) as Promise<Result<EditorMethods, K>>;
