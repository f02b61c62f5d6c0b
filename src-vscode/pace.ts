// Keeps long work from stalling the extension host. A long loop has one line: `if (isDue()) await rest(job)`.
import { setImmediate } from 'node:timers/promises';
import type { InSteps } from '../src-shared/line-diff';
import type { Job } from '../src-shared/peer';

const SLICE_MS = 8;
const PROGRESS_MS = 200;

/** How much text to work on between two looks at `isDue`: some 10 ms of masking. */
export const STEP_CHARS = 1024 * 1024;

/** For work that nobody can cancel or watch. */
export const UNWATCHED: Job = { signal: new AbortController().signal, progress: () => undefined };

let sliceEndsAt = 0;
/** Settles when the loop that began to rest last may go on. */
let lastTurn: Promise<void> = Promise.resolve();
const progressSentAt = new WeakMap<Job, number>();
const descriptions = new WeakMap<Job, () => string>();

export const isDue = (): boolean => performance.now() >= sliceEndsAt;

/** For a loop whose steps rest by themselves. Whichever rest falls due then says how far the loop is. */
export function describeWork(job: Job, describe: () => string): void {
  descriptions.set(job, describe);
}

/**
 * Lets the extension host run, and stops cancelled work. `doing` is shown to whoever waits for a slow job.
 * Resting loops take one turn of the event loop each, so many at once stall the host no longer than one does.
 */
export async function rest(job: Job, doing?: string): Promise<void> {
  lastTurn = lastTurn.then(() => setImmediate());
  await lastTurn;
  job.signal.throwIfAborted();
  const now = performance.now();
  sliceEndsAt = now + SLICE_MS;

  const sentAt = progressSentAt.get(job);
  if (sentAt === undefined) {
    progressSentAt.set(job, now);
  } else if (now - sentAt >= PROGRESS_MS) {
    const message = doing ?? descriptions.get(job)?.();
    if (!message) return;
    progressSentAt.set(job, now);
    job.progress(message);
  }
}

/** Runs work that pauses by itself, and rests in those pauses. */
export async function paced<Result>(steps: InSteps<Result>, job: Job): Promise<Result> {
  let step = steps.next();
  while (!step.done) {
    if (isDue()) await rest(job);
    step = steps.next();
  }
  return step.value;
}
