import { setImmediate } from 'node:timers/promises';
import type { Job } from '../src-shared/peer';

const SLICE_MS = 8;
const PROGRESS_MS = 200;

let sliceEnds = 0;
let turn: Promise<void> = Promise.resolve();
const lastProgress = new WeakMap<Job, number>();

/** For work that nobody can cancel or watch. */
export const UNWATCHED: Job = { signal: new AbortController().signal, progress: () => undefined };

export const isDue = (): boolean => performance.now() >= sliceEnds;

/**
 * Lets the extension host run, and stops cancelled work. Long loops call it when `isDue()`. Waiting loops
 * take one turn of the event loop each, so many at once stall the host no longer than one does.
 */
export async function rest(job: Job, doing?: string): Promise<void> {
  await (turn = turn.then(() => setImmediate()));
  job.signal.throwIfAborted();
  const now = performance.now();
  sliceEnds = now + SLICE_MS;
  if (!lastProgress.has(job)) lastProgress.set(job, now);
  if (!doing || now - (lastProgress.get(job) ?? now) < PROGRESS_MS) return;
  lastProgress.set(job, now);
  job.progress(doing);
}
