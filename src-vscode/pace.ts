// Keeps long work from stalling the extension host. A long loop has one line: `await job.pause()`.
import { setImmediate } from 'node:timers/promises';
import type { Caller } from '../src-shared/peer';

/** How long work may run before the host gets a turn. */
const SLICE_MS = 8;
const PROGRESS_MS = 200;

/** A loop too hot for an `await` in it. It yields wherever it could pause, and `Job.run` drives it. */
export type InSteps<Result> = Generator<void, Result>;

/** Runs such a loop to its end with no pause. */
export function finished<Result>(steps: InSteps<Result>): Result {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}

let sliceEndsAt = 0;
/** Paused jobs go on one at a time, a turn of the event loop each, so ten stall the host no longer than one. */
let lastTurn: Promise<void> = Promise.resolve();

/** One piece of long work, such as a search or the making of a block. */
export class Job implements Caller {
  readonly signal: AbortSignal;
  readonly progress: Caller['progress'];
  private progressSentAt?: number;
  private description?: () => string;

  constructor({ signal, progress }: Caller) {
    this.signal = signal;
    this.progress = progress;
  }

  /**
   * Once the work has run for a while, this lets the extension host run, and throws if the work was cancelled.
   * `doing` is shown to the caller of a slow job.
   */
  pause(doing?: string): Promise<void> | undefined {
    return performance.now() < sliceEndsAt ? undefined : this.giveWay(doing);
  }

  async run<Result>(steps: InSteps<Result>): Promise<Result> {
    let step = steps.next();
    while (!step.done) {
      if (performance.now() >= sliceEndsAt) await this.giveWay();
      step = steps.next();
    }
    return step.value;
  }

  /** What to show at the pauses that say nothing themselves: `Read 20 of 300 files` while one file is masked. */
  describe(description: () => string): void {
    this.description = description;
  }

  /** The same job, which `signal` cancels too. */
  until(signal: AbortSignal): Job {
    return new Job({ signal: AbortSignal.any([this.signal, signal]), progress: this.progress });
  }

  /** As `pause`, however briefly the work has run. */
  async giveWay(doing?: string): Promise<void> {
    lastTurn = lastTurn.then(() => setImmediate());
    await lastTurn;
    this.signal.throwIfAborted();
    const now = performance.now();
    sliceEndsAt = now + SLICE_MS;

    this.progressSentAt ??= now;
    if (now - this.progressSentAt < PROGRESS_MS) return;
    const message = doing ?? this.description?.();
    if (!message) return;
    this.progressSentAt = now;
    this.progress(message);
  }
}

/** For work that nobody can cancel or watch. */
export const UNWATCHED = new Job({ signal: new AbortController().signal, progress: () => undefined });
