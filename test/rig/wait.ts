import { setTimeout } from 'node:timers/promises';

/** Polls until `check` gives something truthy, or stops throwing, and returns that. */
export async function until(check, timeoutMs = Number(process.env.WAIT_MS ?? 60_000)) {
  const deadline = Date.now() + timeoutMs;
  const timedOut = new Error(`Timed out waiting for ${check}`);
  for (;;) {
    try {
      const value = await check();
      if (value) return value;
    } catch (error) {
      timedOut.cause = error;
    }
    if (Date.now() > deadline) throw timedOut;
    await setTimeout(25);
  }
}

/** Polls until the assertions in `check` hold, and fails with the last that did not. */
export const eventually = (check, timeoutMs?) =>
  until(async () => (await check(), true), timeoutMs).catch((error) => {
    throw error.cause ?? error;
  });
