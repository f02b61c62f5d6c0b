// Has Node answer as it would on another system.
import { mock } from 'node:test';

/** Runs `act` on `platform`. Each of `calls` is an object, the name of one of its methods, and what takes its place. */
export function onSystem(platform, calls, act) {
  const own = process.platform;
  const replaced = calls.map(([object, name, replacement]) => mock.method(object, name, replacement));
  Object.defineProperty(process, 'platform', { value: platform });
  try {
    return act();
  } finally {
    Object.defineProperty(process, 'platform', { value: own });
    for (const method of replaced) method.mock.restore();
  }
}
