import { execFile } from 'node:child_process';

/** Where and how git runs. It is asked only about what lies in `directory`, and paths are relative to that. */
export interface Git {
  program: string;
  directory: string;
  signal: AbortSignal;
}

const MAX_OUTPUT_BYTES = 128 * 1024 * 1024;

/** What git printed, on one line and without its `fatal:`. */
const reasonIn = (stderr: Buffer): string =>
  String(stderr)
    .replace(/^(?:fatal|error): /gm, '')
    .replace(/\s+/g, ' ')
    .trim();

/** Rejects with git's own reason as the message, and Node's `code`. */
export function runGit({ program, directory, signal }: Git, ...args: string[]): Promise<Buffer> {
  // Without optional locks, a poll cannot make the user's own git command fail on index.lock.
  const common = ['-C', directory, '--no-optional-locks', '-c', 'core.quotePath=false'];
  // Git has one exit code for every failure, so "not a git repository" can be told only by its English words.
  const env = { ...process.env, LANGUAGE: 'en' };
  const options = {
    signal,
    env,
    maxBuffer: MAX_OUTPUT_BYTES,
    windowsHide: true,
    encoding: 'buffer',
  } as const;
  return new Promise((resolve, reject) => {
    execFile(program, [...common, ...args], options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      reject(Object.assign(new Error(reasonIn(stderr) || error.message), { code: error.code }));
    });
  });
}
