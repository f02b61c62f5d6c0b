import { once } from 'node:events';
import net from 'node:net';

export async function occupy(port, server = net.createServer((socket) => socket.destroy())) {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return server;
}

export const release = (server) => new Promise((resolve) => server.close(resolve));

async function isFree(port) {
  const server = await occupy(port).catch(() => undefined);
  if (server) await release(server);
  return server !== undefined;
}

/** Two test files can run at once. Listening on a marker port tells the other one that some ports are spoken for. */
const claim = (marker) =>
  occupy(marker).then(
    (server) => server.unref(),
    () => undefined,
  );

/**
 * The same port whenever it is free, since a browser caches a server's scripts by their address.
 * No other caller gets it before `giveBack`.
 */
export async function usualPort() {
  for (let port = 19_900; ; port++) {
    const marker = await claim(port - 100);
    if (!marker) continue;
    if (await isFree(port)) return { port, giveBack: () => release(marker) };
    await release(marker);
  }
}

/**
 * The first of ten free ports, far from the default range and below those that the system lends out.
 * No other caller gets them while this process lives.
 */
export async function privateRange() {
  for (;;) {
    const first = 20_000 + 20 * Math.floor(Math.random() * 450);
    if (!(await claim(first + 15))) continue;
    const areFree = await Promise.all(Array.from({ length: 10 }, (_, offset) => isFree(first + offset)));
    if (areFree.every(Boolean)) return first;
  }
}
