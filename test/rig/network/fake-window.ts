import { once } from 'node:events';
import net from 'node:net';
import { WebSocketServer } from 'ws';
import { occupy, release } from './ports';

/**
 * A window that introduces itself and then never answers again, as one whose extension host is stuck. A test may
 * change its `workspace`, and put `{ result }` or `{ error }` in `answers` under a method's name.
 */
export async function fakeWindow(port) {
  const answers = {};
  const server = new WebSocketServer({ host: '127.0.0.1', port });
  const messages = [];
  const workspace = {
    protocol: 1,
    windowId: 'stuck',
    authority: 'local',
    focusedAt: 0,
    name: 'stuck',
    trusted: true,
    folders: [],
  };
  server.on('connection', (socket) =>
    socket.on('message', (data) => {
      const message = JSON.parse(data.toString());
      messages.push(message);
      const result = { ...workspace, activeFile: null, openFiles: [], selections: [] };
      if (message.method === 'get_workspace') socket.send(JSON.stringify({ id: message.id, result }));
      const answer = answers[message.method];
      if (answer) socket.send(JSON.stringify({ id: message.id, ...answer }));
    }),
  );
  await once(server, 'listening');
  return {
    workspace,
    answers,
    received: (method) => messages.filter((message) => message.method === method),
    send: (message) => server.clients.forEach((socket) => socket.send(JSON.stringify(message))),
    replyTo: (id) => messages.find((message) => message.id === id && !message.method),
    stop() {
      server.clients.forEach((socket) => socket.terminate());
      return release(server);
    },
  };
}

/** Stands between the browser and a real window, so that a test can keep a reply on its way. */
export async function delayLine(port, windowPort) {
  const links = new Set<net.Socket>();
  let held;
  let bytes = 0;
  const server = net.createServer((browser) => {
    const window = net.connect(windowPort, '127.0.0.1');
    for (const [one, other] of [
      [browser, window],
      [window, browser],
    ]) {
      links.add(one);
      one
        .on('error', () => undefined)
        .on('close', () => (one === browser || held ? other.destroy() : other.end()));
    }
    browser.on('data', (data) => (bytes += data.length)).pipe(window);
    window.on('data', (data) => (held ? held.push([browser, data]) : browser.write(data)));
  });
  await occupy(port, server);
  return {
    bytesFromBrowser: () => bytes,
    hold: () => (held = []),
    heldText: () => held.map(([, data]) => data).join(''),
    flush() {
      for (const [browser, data] of held ?? []) browser.write(data);
      held = undefined;
    },
    stop() {
      links.forEach((socket) => socket.destroy());
      return release(server);
    },
  };
}
