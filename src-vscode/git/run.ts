// Runs git so that it writes nothing, fetches nothing, and is not even started outside a repository.
import { execFile, type ExecFileException } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { UNWATCHED, type Job } from '../pace';
import { resolveRealPath } from '../workspace/file-identity';

/** Where and how git runs. It is asked only about what lies in `directory`, and paths are relative to that. */
export interface Git {
  program: string;
  directory: string;
  signal?: AbortSignal;
  timeoutMs?: number;
  /** What git reads from its standard input. */
  input?: string;
  /** What `askAhead` has left for `runGit`. */
  answers?: Map<string, Promise<Buffer>>;
}

export type Call = [git: Git, ...args: string[]];

/** Where a directory lies in its repository. The paths are real ones. */
export interface Location {
  folder: string;
  /** The folders above it, nearest first, up to `top`. */
  parents: string[];
  top: string;
  gitFolder: string;
}

/** In a submodule or a worktree `.git` is a file. Git passes over a `.git` folder that has no HEAD. */
function isTop(folder: string): boolean {
  const dotGit = join(folder, '.git');
  return fs.existsSync(dotGit) && (fs.existsSync(join(dotGit, 'HEAD')) || fs.statSync(dotGit).isFile());
}

/** Looks on the disk, along the real path as git does. A directory that is gone is in no repository. */
export function locate(directory: string): Location | undefined {
  try {
    const folder = resolveRealPath(directory);
    const parents: string[] = [];
    let top = folder;
    while (!isTop(top)) {
      if (dirname(top) === top) return undefined;
      top = dirname(top);
      parents.push(top);
    }
    const dotGit = join(top, '.git');
    const link = fs.statSync(dotGit).isFile() ? fs.readFileSync(dotGit, 'utf8') : dotGit;
    return { folder, parents, top, gitFolder: resolve(top, link.replace('gitdir: ', '').trim()) };
  } catch {
    return undefined;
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

function start(git: Git, args: string[]): Promise<Buffer> {
  const { program, signal, timeoutMs = DEFAULT_TIMEOUT_MS } = git;
  // Git has one exit code for every failure, so they can be told apart only by its English words.
  const env = { ...process.env, LANGUAGE: 'en', ...OFFLINE };
  const options = { signal, timeout: timeoutMs, env, maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true };
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, { ...options, encoding: 'buffer' }, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      reject(Object.assign(new Error(causeOf(error, stderr, timeoutMs)), { code: error.code, stdout }));
    });
    // A git that ends before it has read everything says why by itself.
    child.stdin?.on('error', () => undefined).end(git.input);
  });
}

const commonArgs = (git: Git): string[] => ['-C', git.directory, ...READ_ONLY, '-c', 'core.quotePath=false'];

const keyOf = ([git, ...args]: Call): string => JSON.stringify([git.input, args]);

/** Rejects with Node's `code`, and with words that can follow "git failed:". They are git's own if it said any. */
export async function runGit(git: Git, ...args: string[]): Promise<Buffer> {
  await UNWATCHED.pause();
  const answer = git.answers?.get(keyOf([git, ...args]));
  if (answer) return answer;
  // On a Mac without the developer tools, starting git opens Apple's installer.
  if (!locate(git.directory)) throw new Error('not a git repository (or any folder above it)');
  return start(git, [...commonArgs(git), ...args]);
}

/** Hundreds of processes at once would leave the extension host no share of the processor. */
const PROCESSES_AT_ONCE = Math.max(4, availableParallelism());
const CALLS_PER_SHELL = 25;
/** Where git is this slow, starting it costs little beside that, and the calls that are left go alone. */
const SHELL_TIMEOUT_MS = 2500;

/**
 * Makes many calls now, so that `runGit` has their answers at once. To start a process, Linux copies the extension
 * host's map of its memory, which takes longer than git's work in a small submodule. So a shell starts many.
 */
export async function askAhead(calls: Call[], job: Job): Promise<void> {
  const waiting = calls.filter(([git]) => git.answers);
  const usesShell = process.platform === 'linux' && waiting.length > CALLS_PER_SHELL;
  const share = Math.min(Math.ceil(waiting.length / PROCESSES_AT_ONCE), CALLS_PER_SHELL);
  async function work(): Promise<void> {
    while (waiting.length > 0) {
      const some = waiting.splice(0, usesShell ? share : 1);
      await job.giveWay('Asking git');
      const outputs = usesShell ? await runInShell(some, job.signal) : [];
      for (const [at, call] of some.entries()) {
        const answer = Promise.resolve(outputs[at] ?? runGit(...call));
        await Promise.allSettled([answer]);
        call[0].answers?.set(keyOf(call), answer);
        await job.pause('Asking git');
      }
    }
  }
  await Promise.all(Array.from({ length: PROCESSES_AT_ONCE }, work));
}

const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

/** The outputs of the calls before the first that fails or is late. That one then runs alone, to give its reason. */
async function runInShell(calls: Call[], signal: AbortSignal): Promise<Buffer[]> {
  const mark = randomUUID();
  const steps = calls.map(([git, ...args]) => {
    const input = git.input ? `printf %s ${quoted(git.input)} | ` : '';
    return `${input}${[git.program, ...commonArgs(git), ...args].map(quoted).join(' ')} && printf ${mark}`;
  });
  const shell = { program: '/bin/sh', directory: '', signal, timeoutMs: SHELL_TIMEOUT_MS };
  const output = await start(shell, ['-c', steps.join(' && ')]).catch(
    ({ stdout = Buffer.alloc(0) }: { stdout?: Buffer }) => stdout,
  );
  const outputs = output.toString('latin1').split(mark).slice(0, -1);
  return outputs.map((text) => Buffer.from(text, 'latin1'));
}
