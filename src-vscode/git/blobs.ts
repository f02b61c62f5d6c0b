// Reads many files from git's store with few processes.
import { messageOf } from '../../src-shared/errors';
import { runGit, type Git } from './run';

/** For each id in turn, its bytes or why there are none. */
export async function* blobsOf(git: Git, ids: string[]): AsyncGenerator<Buffer | Error, void> {
  let output: Buffer;
  try {
    output = await runGit({ ...git, input: `${ids.join('\n')}\n` }, 'cat-file', '--batch');
  } catch (error) {
    const isTooMuch = (error as NodeJS.ErrnoException).code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER';
    if (isTooMuch && ids.length > 1) {
      yield* blobsOf(git, ids.slice(0, ids.length / 2));
      yield* blobsOf(git, ids.slice(ids.length / 2));
    } else {
      yield* ids.map(() => new Error(isTooMuch ? 'it is too large' : `git failed: ${messageOf(error)}`));
    }
    return;
  }
  // Each is `19d9cc8… blob 7` and its bytes, or `19d9cc8 missing`, with a line end after every part.
  let at = 0;
  for (const id of ids) {
    const start = output.indexOf('\n', at) + 1;
    const size = / blob (\d+)\n/.exec(output.toString('latin1', at, start))?.[1];
    at = size ? start + Number(size) + 1 : start;
    yield size ? output.subarray(start, at - 1) : new Error(`git lacks its earlier version, ${id}`);
  }
}
