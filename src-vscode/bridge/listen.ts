import { once } from 'node:events';
import http from 'node:http';
import { WebSocketServer, type WebSocket } from 'ws';
import { MAX_FRAME_BYTES, PORT_COUNT } from '../../src-shared/protocol';
import { admits } from './guard';

/** A frame past the limit gets an error reply; one past this is not even buffered, and ends the connection. */
const MAX_BUFFERED_FRAME = 8 * MAX_FRAME_BYTES;

export interface Listener {
  port: number;
  close: () => void;
}

/** Listens on the first free port of the range. Rejects with the last port's error when there is none. */
export async function listen(
  firstPort: number,
  allowedOrigins: () => string[],
  onSocket: (socket: WebSocket, origin: string) => void,
): Promise<Listener> {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_BUFFERED_FRAME });
  const server = http.createServer((_, response) => response.writeHead(404, { connection: 'close' }).end());
  server.on('upgrade', (request, stream, head) => {
    if (admits(request.headers, allowedOrigins())) {
      sockets.handleUpgrade(request, stream, head, (socket) =>
        onSocket(socket, request.headers.origin ?? ''),
      );
      return;
    }
    stream.on('error', () => undefined);
    stream.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n', () => stream.destroy());
  });
  const close = (): void => {
    server.close();
    server.closeAllConnections();
    for (const socket of sockets.clients) socket.terminate();
  };
  for (let port = firstPort; ; port++) {
    try {
      await once(server.listen(port, '127.0.0.1'), 'listening');
      return { port, close };
    } catch (error) {
      if (port === firstPort + PORT_COUNT - 1) throw error;
    }
  }
}
