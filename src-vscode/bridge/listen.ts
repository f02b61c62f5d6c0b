// Opens the socket. A remote window listens beside its files, and the browser reaches it through a port that
// VS Code forwards, so there it also matters whether listening is safe and where the forward lands.
import { once } from 'node:events';
import http from 'node:http';
import type { Socket } from 'node:net';
import type { WebSocket, WebSocketServer } from 'ws';
import { messageOf } from '../../src-shared/errors';
import { MAX_FRAME_BYTES, PORT_COUNT } from '../../src-shared/protocol';
import { admits, isLoopback } from './guard';

/** A frame past the limit gets an error reply; one past this is not even buffered, and ends the connection. */
const MAX_BUFFERED_FRAME = 8 * MAX_FRAME_BYTES;

export interface Listener {
  port: number;
  close: () => void;
}

const OTHER_ACCOUNT =
  'Only the account that runs VS Code may connect. Run this program under that account.\n';

function refuse(stream: Socket, reason: string): void {
  stream.end(`HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n${reason}`, () => stream.destroy());
}

/** Listens on the first free one of `ports` until `signal` ends. Rejects with the last one's error when none is free. */
export async function listen(
  ports: number[],
  signal: AbortSignal,
  allowedOrigins: () => string[],
  admitsPeer: (peer: Socket) => Promise<boolean>,
  onSocket: (socket: WebSocket, origin: string) => void,
): Promise<Listener> {
  let sockets: WebSocketServer | undefined;
  const server = http.createServer((_, response) => response.writeHead(404, { connection: 'close' }).end());
  let lastCheck = Promise.resolve(true);
  async function upgrade(request: http.IncomingMessage, stream: Socket, head: Buffer): Promise<void> {
    stream.on('error', () => undefined);
    if (!admits(request.headers, allowedOrigins())) return refuse(stream, '');
    // Checks take turns, since a flood of them would use up the threads that every extension reads files with.
    lastCheck = lastCheck.then(() => !stream.destroyed && admitsPeer(stream)).catch(() => false);
    if (!(await lastCheck)) return refuse(stream, OTHER_ACCOUNT);
    // Many windows never see a browser, so `ws` is loaded for the first one.
    const ws = await import('ws');
    if (!server.listening) return refuse(stream, '');
    sockets ??= new ws.WebSocketServer({ noServer: true, maxPayload: MAX_BUFFERED_FRAME });
    sockets.handleUpgrade(request, stream, head, (socket) => onSocket(socket, request.headers.origin ?? ''));
  }
  server.on('upgrade', (request, _, head) => void upgrade(request, request.socket, head));
  const close = (): void => {
    server.close();
    server.closeAllConnections();
    for (const socket of sockets?.clients ?? []) socket.terminate();
  };
  let lastError: unknown;
  for (const port of ports) {
    try {
      await once(server.listen(port, '127.0.0.1'), 'listening');
    } catch (error) {
      lastError = error;
      continue;
    }
    if (signal.aborted) close();
    signal.throwIfAborted();
    signal.addEventListener('abort', close);
    return { port, close };
  }
  throw lastError;
}

/** Where the extension runs. */
export interface Host {
  remoteName: string | undefined;
  /** False in a browser, as with code-server. */
  isDesktop: boolean;
  platform: NodeJS.Platform;
  /** `WSL_DISTRO_NAME`, which also tells of a VS Code that itself runs inside WSL. */
  wslDistribution: string | undefined;
}

/** These forward to the user's own loopback. Tunnels and Codespaces may hand out a public address instead. */
const PRIVATE_REMOTES = ['ssh-remote', 'wsl', 'dev-container', 'attached-container'];

/** Whether VS Code is asked to forward our port to the user's computer. */
export const needsForward = ({ remoteName, isDesktop }: Host): boolean =>
  isDesktop && PRIVATE_REMOTES.includes(remoteName ?? '');

/**
 * Whether to ask before listening. An SSH host or a Linux computer often has other accounts, which can reach its
 * loopback too, so the user is asked there unless `checksAccounts` keeps them out. `answer` is the user's earlier
 * one: a no on an SSH host holds even then.
 */
export function needsConsent(host: Host, checksAccounts: boolean, answer: boolean | undefined): boolean {
  if (answer) return false;
  const isSsh = host.remoteName === 'ssh-remote';
  if (checksAccounts) return isSsh && answer === false;
  return isSsh || host.platform === 'linux';
}

/**
 * The range, in the order to try it. WSL's ports show on Windows' loopback, yet neither system sees that the
 * other has taken one, and then one window hides the other. So the two start from opposite ends.
 */
export function portsToTry(firstPort: number, { remoteName, platform, wslDistribution }: Host): number[] {
  const ports = Array.from({ length: PORT_COUNT }, (_, offset) => firstPort + offset);
  const isWsl = remoteName === 'wsl' || (platform === 'linux' && Boolean(wslDistribution));
  return isWsl ? ports.reverse() : ports;
}

/**
 * Why listening would let the local network read the workspace, if it would. For any `remote.localPortHost` but
 * `localhost`, VS Code binds a forwarded port to 0.0.0.0 and still reports it as 127.0.0.1. It also forwards
 * ports unasked, so this holds for every kind of remote. `wasExposed` says that this window has had the problem.
 */
export function exposureProblem(host: Host, localPortHost: unknown, wasExposed: boolean): string | undefined {
  const { remoteName, isDesktop } = host;
  if (!remoteName) return undefined;
  if (localPortHost && localPortHost !== 'localhost') {
    return (
      'Context Bridge is off: remote.localPortHost opens forwarded ports to your network, so other computers ' +
      `could read this workspace. Set it to "localhost"${isDesktop ? ', then reload the window' : ''}.`
    );
  }
  // A forward keeps the address that it was made with, and VS Code restores ours when a window opens.
  if (wasExposed && isDesktop) {
    return 'Context Bridge is off until you reload the window, since a port that was forwarded before remote.localPortHost changed may still be open to your network.';
  }
  return undefined;
}

/** Why the browser will not find a port that VS Code has forwarded to `authority`, if it will not. */
export function forwardingProblem(authority: string, port: number, firstPort: number): string | undefined {
  if (!isLoopback(authority)) {
    return `VS Code forwarded port ${port} to ${authority}, which is not this computer. Stop forwarding it in the Ports view.`;
  }
  const localPort = Number(/:(\d+)$/.exec(authority)?.[1] ?? 80);
  if (localPort >= firstPort && localPort < firstPort + PORT_COUNT) return undefined;
  return (
    `VS Code forwarded port ${port} to ${localPort}, where the browser does not look. In the Ports view, change its ` +
    `local port to a free one from ${firstPort} to ${firstPort + PORT_COUNT - 1}, or set the port in the browser extension’s popup to ${localPort}.`
  );
}

/** Both are set when we listen, and yet the user must act before the browser can find us. */
export interface Outcome {
  listener?: Listener;
  problem?: string;
}

/**
 * Listens on the first of `ports` whose forward lands in the range that the browser searches. VS Code forwards 30001
 * to the local 30001, or else 30002, or else a random port. So when two other windows hold those, we move on to 30002,
 * which lands on 30003.
 * `listen` takes the first free port of those that it is given, and `forward` gives the local address.
 */
export async function listenAndForward(
  ports: number[],
  listen: (ports: number[]) => Promise<Listener>,
  forward: (port: number) => Promise<string>,
): Promise<Outcome> {
  let listener = await listen(ports);
  for (;;) {
    const { port } = listener;
    let authority: string;
    try {
      authority = await forward(port);
    } catch (error) {
      const problem = `Port ${port} could not be forwarded: ${messageOf(error)}. Forward it in the Ports view.`;
      return { listener, problem };
    }
    const problem = forwardingProblem(authority, port, Math.min(...ports));
    if (!problem) return { listener };
    if (!isLoopback(authority)) {
      listener.close();
      return { problem };
    }
    const next = await listen(ports.slice(ports.indexOf(port) + 1)).catch(() => undefined);
    if (!next) return { listener, problem };
    listener.close();
    listener = next;
  }
}
