import { once } from 'node:events';
import WebSocket from 'ws';
import { OUR_ORIGIN } from '../../src-vscode/bridge/guard';

/** A program written against the socket's contract. It shares no code with the extension's own client. */
export async function connect(port, options: WebSocket.ClientOptions = { origin: OUR_ORIGIN }) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/`, { maxPayload: 0, ...options });
  const waiting = new Map();
  /** Every message that is not the reply to an `ask`. */
  const others = [];
  let lastId = 0;
  socket.on('message', (data) => {
    const message = JSON.parse(data.toString());
    const settle = !message.method && waiting.get(message.id);
    if (!settle) return others.push(message);
    waiting.delete(message.id);
    settle(message);
  });
  socket.on('close', () =>
    waiting.forEach((settle) => settle({ error: { code: 'CLOSED', message: 'The socket closed.' } })),
  );
  await once(socket, 'open');
  socket.on('error', () => undefined);
  const send = (message) => socket.send(JSON.stringify(message));
  async function ask(method, params = {}) {
    const { result, error } = await new Promise((resolve) => {
      waiting.set(++lastId, resolve);
      send({ id: lastId, method, params });
    });
    if (error) throw Object.assign(new Error(error.message), error);
    return result;
  }
  return {
    socket,
    others,
    send,
    ask,
    lastId: () => lastId,
    block: (source) => ask('get_block', { source }),
    search: async (query) => (await ask('search', { query })).items,
    close: () => socket.terminate(),
  };
}
