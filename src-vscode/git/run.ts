// Runs git so that it writes nothing, fetches nothing, and is not even started outside a repository.
import { execFile, type ExecFileException } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { UNWATCHED } from '../pace';
import { resolveRealPath } from '../workspace/file-identity';

/** Where and how git runs. It is asked only about what lies in `directory`, and paths are relative to that. */
export interface Git {
  program: string;
  directory: string;
  signal?: AbortSignal;
  timeoutMs?: number;
  /** What git reads from its standard input. */
  input?: string;
}

/** In a submodule or a worktree `.git` is a file. Git passes over a `.git` folder that has no HEAD. */
function isTop(folder: string): boolean {
  const dotGit = join(folder, '.git');
  return fs.existsSync(dotGit) && (fs.existsSync(join(dotGit, 'HEAD')) || fs.statSync(dotGit).isFile());
}

/** The folders above `realFolder`, nearest first, up to the top of its repository. */
export function parentsInRepository(realFolder: string): string[] | undefined {
  const parents: string[] = [];
  let current = realFolder;
  while (!isTop(current)) {
    const parent = dirname(current);
    if (parent === current) return undefined;
    parents.push(parent);
    current = parent;
  }
  return parents;
}

/** Looks on the disk, along the folder's real path as git does. A folder that is gone is in no repository. */
export function isInRepository(folder: string): boolean {
  try {
    return parentsInRepository(resolveRealPath(folder)) !== undefined;
  } catch {
    return false;
  }
}

const MAX_OUTPUT_BYTES = 128 * 1024 * 1024;
/** Less than the browser waits for an answer, so that the user is told whose fault it is. */
const DEFAULT_TIMEOUT_MS = 20_000;

/** Both `status` and `diff` would otherwise write to the index, and the user's own command could fail on its lock. */
const READ_ONLY = ['--no-optional-locks', '-c', 'diff.autoRefreshIndex=false'];

/**
 * A partial clone, made with `--filter`, fetches what it lacks as soon as git reads it. This list of the protocols
 * that git may use names no real one. It overrides `protocol.allow`, and works before `GIT_NO_LAZY_FETCH` existed.
 */
const OFFLINE = { GIT_ALLOW_PROTOCOL: 'none' };
const REFUSED_FETCH = /transport '.*' not allowed|lazy fetching disabled/;
const NOT_FETCHED =
  'this partial clone lacks that version of the files, and Context Bridge fetches nothing. ' +
  'Run "git show" or "git diff" for it in a terminal, which fetches them, then pick it again';

/** How git's message starts when there is no repository. */
export const NOT_A_REPOSITORY = 'not a git repository (or any';

/** What git printed, on one line and without its `fatal:`. */
const reasonIn = (stderr: Buffer): string =>
  String(stderr)
    .replace(/^(?:fatal|error): /gm, '')
    .replace(/\s+/g, ' ')
    .trim();

function causeOf(error: ExecFileException, stderr: Buffer, timeoutMs: number): string {
  if (error.code === 'ENOENT') return 'the program was not found. Install it, or set git.path';
  if (error.killed) return `it did not answer in ${timeoutMs / 1000} seconds`;
  if (REFUSED_FETCH.test(String(stderr))) return NOT_FETCHED;
  return reasonIn(stderr) || `it ended with ${error.signal ?? error.code}`;
}

/** Rejects with Node's `code`, and with words that can follow "git failed:". They are git's own if it said any. */
export async function runGit(git: Git, ...args: string[]): Promise<Buffer> {
  // Starting a process holds the extension host for some milliseconds, and a caller may start hundreds.
  await UNWATCHED.pause();
  const { program, directory, signal, timeoutMs = DEFAULT_TIMEOUT_MS } = git;
  // On a Mac without the developer tools, starting git opens Apple's installer.
  if (!isInRepository(directory)) throw new Error(`${NOT_A_REPOSITORY} folder above it)`);
  const common = ['-C', directory, ...READ_ONLY, '-c', 'core.quotePath=false'];
  // Git has one exit code for every failure, so "not a git repository" can be told only by its English words.
  const env = { ...process.env, LANGUAGE: 'en', ...OFFLINE };
  const options = {
    signal,
    timeout: timeoutMs,
    env,
    maxBuffer: MAX_OUTPUT_BYTES,
    windowsHide: true,
    encoding: 'buffer',
  } as const;
  return new Promise((resolve, reject) => {
    const child = execFile(program, [...common, ...args], options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      reject(Object.assign(new Error(causeOf(error, stderr, timeoutMs)), { code: error.code }));
    });
    // A git that ends before it has read everything says why by itself.
    child.stdin?.on('error', () => undefined).end(git.input);
  });
}
