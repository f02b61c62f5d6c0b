import { sleep } from '../../../src-shared/time';

const POLL_MS = 20;

/** Whether `holds` came true in time. */
export async function waitUntil(holds: () => boolean, ms: number): Promise<boolean> {
  const endsAt = performance.now() + ms;
  while (!holds()) {
    if (performance.now() > endsAt) return false;
    await sleep(POLL_MS);
  }
  return true;
}
