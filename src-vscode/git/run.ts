import { execFile } from 'node:child_process';

/** A directory inside a repository. Git is asked only about what lies in it, and paths are relative to it. */
export interface Place {
  directory: string;
  signal: AbortSignal;
}

const MAX_OUTPUT_BYTES = 2 ** 27;

let program = (): string => 'git';

/** The editor knows where git is. It is handed in, so that this file runs without the editor. */
export function findGitWith(finder: () => string): void {
  program = finder;
}

/** Rejects with git's own reason as the message, and Node's `code`. */
export function runGit({ directory, signal }: Place, ...args: string[]): Promise<Buffer> {
  // Without optional locks, a poll cannot make the user's own git command fail on index.lock.
  const common = ['-C', directory, '--no-optional-locks', '-c', 'core.quotePath=false'];
  // Callers tell some failures by their English wording.
  const env = { ...process.env, LANGUAGE: 'en' };
  const options = {
    signal,
    env,
    maxBuffer: MAX_OUTPUT_BYTES,
    windowsHide: true,
    encoding: 'buffer',
  } as const;
  return new Promise((resolve, reject) => {
    execFile(program(), [...common, ...args], options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      const reason = String(stderr)
        .replace(/^(?:fatal|error): /gm, '')
        .replace(/\s+/g, ' ')
        .trim();
      reject(Object.assign(new Error(reason || error.message), { code: error.code }));
    });
  });
}
