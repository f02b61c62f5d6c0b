import { once } from 'node:events';
import net from 'node:net';

export async function occupy(port, server = net.createServer((socket) => socket.destroy())) {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return server;
}

export const release = (server) => new Promise((resolve) => server.close(resolve));

const handedOut = new Set();

/** The first of ten free ports, far from the default range and below those that the system lends out. */
export async function privateRange() {
  for (;;) {
    const first = 20_000 + 10 * Math.floor(Math.random() * 900);
    const tries = await Promise.allSettled(Array.from({ length: 10 }, (_, offset) => occupy(first + offset)));
    await Promise.all(tries.map((result) => result.status === 'fulfilled' && release(result.value)));
    if (!handedOut.has(first) && tries.every(({ status }) => status === 'fulfilled')) {
      handedOut.add(first);
      return first;
    }
  }
}
