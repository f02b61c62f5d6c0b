import { Job } from '../pace';

/**
 * The result of `work`. It is stopped, and this rejects, once it reports no progress for `silentMs` or takes `mostMs`.
 * So a git that hangs is soon given up, while one that answers for 200 submodules in turn is waited for.
 */
export function whileAdvancing<Result>(
  silentMs: number,
  mostMs: number,
  work: (job: Job) => Promise<Result>,
): Promise<Result> {
  const ended = new AbortController();
  const deadline = Date.now() + mostMs;
  let timer: NodeJS.Timeout | undefined;
  return new Promise<Result>((resolve, reject) => {
    function progress(): void {
      clearTimeout(timer);
      timer = setTimeout(
        () => reject(new Error('No answer in time.')),
        Math.min(silentMs, deadline - Date.now()),
      );
    }
    progress();
    work(new Job({ signal: ended.signal, progress })).then(resolve, reject);
  }).finally(() => {
    clearTimeout(timer);
    ended.abort();
  });
}
