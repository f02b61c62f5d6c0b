import { within } from '../../src-shared/time';
import { Job } from '../pace';

/**
 * The result of `work`, or `undefined` when it fails, reports no progress for `silentMs`, or takes over `mostMs`.
 * So a git that hangs is soon given up, while one that answers for 200 submodules in turn is waited for.
 */
export async function whileAdvancing<Result>(
  silentMs: number,
  mostMs: number,
  work: (job: Job) => Promise<Result>,
): Promise<Result | undefined> {
  const ended = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const result = await within(
    mostMs,
    new Promise<Result>((resolve, reject) => {
      function progress(): void {
        clearTimeout(timer);
        timer = setTimeout(reject, silentMs);
      }
      progress();
      work(new Job({ signal: ended.signal, progress })).then(resolve, reject);
    }),
  );
  clearTimeout(timer);
  ended.abort();
  return result;
}
