import { once } from 'node:events';
import http from 'node:http';
import type { Socket } from 'node:net';
import { WebSocketServer, type WebSocket } from 'ws';
import { MAX_FRAME_BYTES } from '../../src-shared/protocol';
import { admits } from './guard';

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
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_BUFFERED_FRAME });
  const server = http.createServer((_, response) => response.writeHead(404, { connection: 'close' }).end());
  let lastCheck = Promise.resolve(true);
  async function upgrade(request: http.IncomingMessage, stream: Socket, head: Buffer): Promise<void> {
    stream.on('error', () => undefined);
    if (!admits(request.headers, allowedOrigins())) return refuse(stream, '');
    // Checks take turns, since a flood of them would use up the threads that every extension reads files with.
    lastCheck = lastCheck.then(() => !stream.destroyed && admitsPeer(stream)).catch(() => false);
    if (!(await lastCheck)) return refuse(stream, OTHER_ACCOUNT);
    sockets.handleUpgrade(request, stream, head, (socket) => onSocket(socket, request.headers.origin ?? ''));
  }
  server.on('upgrade', (request, _, head) => void upgrade(request, request.socket, head));
  const close = (): void => {
    server.close();
    server.closeAllConnections();
    // This also refuses a peer whose check is still under way.
    sockets.close();
    for (const socket of sockets.clients) socket.terminate();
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
