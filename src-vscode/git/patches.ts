import { BridgeError } from '../../src-shared/errors';
import { MAX_BLOCK_BYTES } from '../../src-shared/protocol';
import { sizeOf } from '../../src-shared/text';
import type { GitStatus } from '../bundle/schema';
import { runGit, type Place } from './run';

export interface Status extends Omit<GitStatus, 'folder' | 'totals'> {
  /** Submodules with changes, and repositories that this one does not track. */
  nested: string[];
}

export interface Patch {
  path: string;
  /** The name before a rename or copy. */
  from?: string;
  isBinary: boolean;
  head: string;
  /** In the file's own encoding, while the names in `head` are UTF-8. */
  hunks: Buffer;
}

export const tooManyChanges = (): BridgeError =>
  new BridgeError(
    'TOO_LARGE',
    `The changes are over ${sizeOf(MAX_BLOCK_BYTES)}. Commit or ignore the largest ones, or pick single files.`,
  );

/**
 * The repository's real root, and the directory's path below it: empty, or ending in a slash. Nothing when
 * there is no repository or no git.
 */
export async function locate(place: Place): Promise<{ root: string; prefix: string } | undefined> {
  try {
    const output = await runGit(place, 'rev-parse', '--show-toplevel', '--show-prefix');
    const [root = '', prefix = ''] = String(output).split('\n');
    return { root, prefix };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || /^not a git repository \(or any/.test(message)) return undefined;
    throw error;
  }
}

/** How many fields stand before the path in each kind of porcelain v2 record. */
const FIELDS: Record<string, number> = { '1': 8, '2': 9, u: 10, '?': 1 };

export async function statusOf(place: Place, prefix: string, ...options: string[]): Promise<Status> {
  const output = await runGit(
    place,
    'status',
    '--porcelain=v2',
    '--branch',
    '-z',
    '-uall',
    ...options,
    '--',
    '.',
  );
  const records = String(output).split('\0');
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

/** `raw` has one character for each byte. */
function parsePatch(raw: string): Patch {
  const hunksAt = raw.indexOf('\n@@') + 1 || raw.length;
  const head = Buffer.from(raw.slice(0, hunksAt), 'latin1').toString();
  // Git titles a hunk with an earlier line, cut short. Out of its context, a secret in it would go unmasked.
  const hunks = Buffer.from(raw.slice(hunksAt).replace(/((?:^|\n)@@+ [-+\d, ]+@@+)[^\n]+/g, '$1'), 'latin1');
  const [first = '', ...lines] = head.split('\n');
  const [from, to] = lines
    .flatMap((line) => /^(?:rename|copy) (?:from|to) (.*)/s.exec(line)?.[1] ?? [])
    .map(unquote);
  const names = first.replace(/^(?:diff --\w+|\* Unmerged path) /, '');
  // Unless it was renamed, a file is named twice, as a/NAME b/NAME, so spaces in it do no harm.
  const path = first.startsWith('diff --git ')
    ? unquote(names.slice((names.length + 1) / 2)).slice(2)
    : unquote(names);
  return { path: to ?? path, from, isBinary: head.includes('\nBinary files '), head, hunks };
}

function* splitPatches(raw: string): Generator<Patch> {
  let start = 0;
  for (const { index } of raw.matchAll(/\n(?:diff --(?:git|cc) |\* Unmerged path )/g)) {
    yield parsePatch(raw.slice(start, index + 1));
    start = index + 1;
  }
  if (raw) yield parsePatch(raw.slice(start));
}

/** Each is parsed when it is asked for, so that the caller can pace the work. */
export async function patchesOf(place: Place, staged: boolean): Promise<Iterable<Patch>> {
  // These override whatever in the user's configuration would change the format or run a program.
  const plain = ['--no-ext-diff', '--no-textconv', '--no-color', '--submodule=short', '--find-renames'];
  const names = ['--relative', '--src-prefix=a/', '--dst-prefix=b/'];
  // A submodule's own changes are asked of it separately.
  const which = staged ? ['--cached', '--diff-filter=u'] : ['--ignore-submodules=dirty'];
  try {
    const output = await runGit(place, 'diff', ...plain, ...names, ...which, '--', '.');
    return splitPatches(output.toString('latin1'));
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER'
      ? tooManyChanges()
      : error;
  }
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
