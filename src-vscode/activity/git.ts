import { execFile } from 'node:child_process';
import { BridgeError } from '../../src-shared/errors';
import { MAX_BLOCK_BYTES } from '../../src-shared/protocol';
import { sizeOf } from '../../src-shared/words';

/** A directory inside a repository. Git is asked only about what lies in it, and paths are relative to it. */
export interface Place {
  git: string;
  directory: string;
  signal: AbortSignal;
}

export interface Status {
  branch: string | null;
  ahead: number;
  behind: number;
  staged: string[];
  modified: string[];
  untracked: string[];
  conflicted: string[];
  /** Submodules with changes, and repositories that this one does not track. */
  nested: string[];
}

export interface Patch {
  path: string;
  /** The name before a rename or copy. */
  from?: string;
  isBinary: boolean;
  text: string;
}

export const tooManyChanges = (): BridgeError =>
  new BridgeError(
    'TOO_LARGE',
    `The changes are over ${sizeOf(MAX_BLOCK_BYTES)}. Commit or ignore the largest ones, or pick single files.`,
  );

function run({ git, directory, signal }: Place, ...args: string[]): Promise<string> {
  // Without optional locks, a poll cannot make the user's own git command fail on index.lock.
  const common = ['-C', directory, '--no-optional-locks', '-c', 'core.quotePath=false'];
  const options = { signal, maxBuffer: MAX_BLOCK_BYTES, windowsHide: true };
  return new Promise((resolve, reject) => {
    execFile(git, [...common, ...args], options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      if (error.code !== 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') {
        return reject(new Error(`git failed in ${directory}: ${stderr.trim() || error.message}`));
      }
      reject(tooManyChanges());
    });
  });
}

/** The repository's real root, and the directory's path below it: empty, or ending in a slash. */
export async function locate(place: Place): Promise<{ root: string; prefix: string }> {
  const [root = '', prefix = ''] = (await run(place, 'rev-parse', '--show-toplevel', '--show-prefix')).split(
    '\n',
  );
  return { root, prefix };
}

/** How many fields stand before the path in each kind of porcelain v2 record. */
const FIELDS: Record<string, number> = { '1': 8, '2': 9, u: 10, '?': 1 };

export async function statusOf(place: Place, prefix: string): Promise<Status> {
  const records = (await run(place, 'status', '--porcelain=v2', '--branch', '-z', '-uall', '--', '.')).split(
    '\0',
  );
  const lists = { staged: [], modified: [], untracked: [], conflicted: [], nested: [] };
  const status: Status = { branch: null, ahead: 0, behind: 0, ...lists };
  for (let at = 0; at < records.length; at++) {
    const fields = records[at]?.split(' ') ?? [];
    const [type = '', state = '', third = '', fourth = ''] = fields;
    if (type === '#' && state === 'branch.head' && third !== '(detached)') status.branch = third;
    if (type === '#' && state === 'branch.ab') {
      status.ahead = Number(third.slice(1)) || 0;
      status.behind = Number(fourth.slice(1)) || 0;
    }
    if (!(type in FIELDS)) continue;
    const path = fields.slice(FIELDS[type]).join(' ').slice(prefix.length);
    if (type === '?') (path.endsWith('/') ? status.nested : status.untracked).push(path);
    else if (type === 'u') status.conflicted.push(path);
    else {
      if (state[0] !== '.') status.staged.push(path);
      if (state[1] !== '.') status.modified.push(path);
      if (third.startsWith('S')) status.nested.push(path);
    }
    // A rename's old name follows as a record of its own.
    if (type === '2') at++;
  }
  return status;
}

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };

function unquote(name: string): string {
  if (!name.startsWith('"')) return name;
  return name.slice(1, -1).replace(/\\([0-7]{3}|.)/g, (_, code: string) => {
    return code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code);
  });
}

function parsePatch(text: string): Patch {
  const hunks = text.indexOf('\n@@');
  const [first = '', ...head] = (hunks < 0 ? text : text.slice(0, hunks)).split('\n');
  const [from, to] = head
    .flatMap((line) => /^(?:rename|copy) (?:from|to) (.*)/s.exec(line)?.[1] ?? [])
    .map(unquote);
  const names = first.replace(/^(?:diff --\w+|\* Unmerged path) /, '');
  // Unless it was renamed, a file is named twice, as a/NAME b/NAME, so spaces in it do no harm.
  const path = first.startsWith('diff --git ')
    ? unquote(names.slice((names.length + 1) / 2)).slice(2)
    : unquote(names);
  return { path: to ?? path, from, isBinary: head.some((line) => line.startsWith('Binary files ')), text };
}

export async function patchesOf(place: Place, staged: boolean): Promise<Patch[]> {
  // These override whatever in the user's configuration would change the format or run a program.
  const plain = ['--no-ext-diff', '--no-textconv', '--no-color', '--submodule=short', '--find-renames'];
  const names = ['--relative', '--src-prefix=a/', '--dst-prefix=b/'];
  const which = staged ? ['--cached', '--diff-filter=u'] : [];
  const output = await run(place, 'diff', ...plain, ...names, ...which, '--', '.');
  // Git titles a hunk with an earlier line, cut short. Out of its context, a secret in it would go unmasked.
  const text = output.replace(/(\n@@+ [-+\d, ]+@@+)[^\n]+/g, '$1');
  return text ? text.split(/(?<=\n)(?=diff --(?:git|cc) |\* Unmerged path )/).map(parsePatch) : [];
}

/** Git has no diff for an untracked file, so this writes the one that it would give once the file is added. */
export function newFilePatch(path: string, text: string): string {
  const name = (side: string): string =>
    /[\p{Cc}"\\]/u.test(path) ? JSON.stringify(side + path) : side + path;
  const head = `diff --git ${name('a/')} ${name('b/')}\nnew file mode 100644\n`;
  if (text === '') return head;
  const lines = text.replace(/\n$/, '').split('\n');
  const end = text.endsWith('\n') ? '' : '\\ No newline at end of file\n';
  return `${head}--- /dev/null\n+++ ${name('b/')}\n@@ -0,0 +1,${lines.length} @@\n+${lines.join('\n+')}\n${end}`;
}
