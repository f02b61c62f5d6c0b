// This tab's port to the worker, and what the tab tells it unasked: that the user has just used this chat.
import { BridgeError } from '../../../src-shared/errors';
import type { Caller, Handlers, Params, Peer, Result } from '../../../src-shared/peer';
import { peerOver, type TabMethods, type WorkerMethods } from '../../port-methods';
import { isAlive, lifetime, listen } from './lifetime';
import { currentSite } from './site';

const RECONNECT_MS = 250;
/** Typing marks the chat as used, but need not say so on every key. */
const USED_EVERY_MS = 2000;
const RESTARTED = 'The browser restarted Context Bridge, so this did not finish. Try again.';

/** How this tab answers the worker. Each new port gets the same ones. */
let handlers: Handlers<TabMethods>;
let connection: { port: chrome.runtime.Port; peer: Peer<WorkerMethods, TabMethods> } | undefined;
let lastError: string | undefined;
let usedAt = 0;

/** The worker gives a block from VS Code to the chat that was used last. */
function sendLastUse(): void {
  const host = currentSite()?.hosts[0] ?? '';
  connection?.peer.ask('chat_used', { host, usedAt }).catch(() => undefined);
}

function connect(): void {
  const port = chrome.runtime.connect();
  connection = { port, peer: peerOver<WorkerMethods, TabMethods>(port, handlers, RESTARTED) };
  port.onDisconnect.addListener(() => {
    connection = undefined;
    setTimeout(syncPort, RECONNECT_MS);
  });
  sendLastUse();
}

function disconnect(): void {
  connection?.port.disconnect();
  connection?.peer.close('Context Bridge is off on this page.');
  connection = undefined;
}

/** Keeps a port open for as long as this tab is a chat. The port is what makes the worker look for windows. */
export function syncPort(): void {
  if (!isAlive()) return;
  if (!currentSite()) disconnect();
  else if (!connection) connect();
}

function markUsed(): void {
  if (document.hidden) return;
  usedAt = Date.now();
  sendLastUse();
}

function markUsedByUser({ isTrusted }: Event): void {
  if (isTrusted) markUsed();
}

function trackUse(): void {
  markUsed();
  listen('pointerdown', markUsedByUser);
  document.addEventListener('visibilitychange', markUsedByUser, { signal: lifetime });
  listen('keydown', (event) => {
    if (Date.now() >= usedAt + USED_EVERY_MS) markUsedByUser(event);
  });
  // A page can focus its own elements, so only the window's focus counts as the user's.
  listen('focus', (event) => {
    if (event.target === window) markUsedByUser(event);
  });
}

/** Call once, before the first `syncPort`. */
export function serveWorker(tabHandlers: Handlers<TabMethods>): void {
  handlers = tabHandlers;
  trackUse();
  // Chrome closes the port of a page that it keeps for the Back button, and does not tell the page.
  listen('pageshow', ({ persisted }) => {
    if (!persisted) return;
    connection = undefined;
    markUsed();
    syncPort();
  });
}

export function askWorker<Method extends keyof WorkerMethods>(
  method: Method,
  params: Params<WorkerMethods, Method>,
  caller?: Partial<Caller>,
): Promise<Result<WorkerMethods, Method>> {
  syncPort();
  if (!connection) return Promise.reject(new BridgeError('DISCONNECTED', RESTARTED));
  return connection.peer.ask(method, params, caller);
}

/** For a bug report. */
export const lastErrorCode = (): string | undefined => lastError;

/** Takes a code and never a message, since a message may name a file. */
export function noteError(code: string | undefined): void {
  lastError = code;
}
