import { runGit, type Git } from './run';

/** Where a directory lies in its repository. */
export interface Location {
  /** The real path of the repository's top. */
  root: string;
  /** The directory's path below the top: empty, or ending in a slash. */
  prefix: string;
}

/** Paths are relative to the directory that was asked about. */
export interface Status {
  /** Null when HEAD is detached. */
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

/** Nothing when there is no repository or no git. */
export async function locate(git: Git): Promise<Location | undefined> {
  try {
    const output = await runGit(git, 'rev-parse', '--show-toplevel', '--show-prefix');
    const [root = '', prefix = ''] = String(output).split('\n');
    return { root, prefix };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || message.startsWith('not a git repository (or any')) return undefined;
    throw error;
  }
}

// The first field of a record of `git status --porcelain=v2`.
const HEADER = '#';
const CHANGED = '1';
const RENAMED = '2';
const CONFLICTED = 'u';
const UNTRACKED = '?';
const FIELDS_BEFORE_PATH: Record<string, number> = {
  [CHANGED]: 8,
  [RENAMED]: 9,
  [CONFLICTED]: 10,
  [UNTRACKED]: 1,
};

/** `# branch.head main`, `# branch.ab +1 -2` */
function readHeader(status: Status, [, name, first = '', second = '']: string[]): void {
  if (name === 'branch.head' && first !== '(detached)') status.branch = first;
  if (name === 'branch.ab') {
    status.ahead = Number(first.slice(1)) || 0;
    status.behind = Number(second.slice(1)) || 0;
  }
}

/** `1 .M N... …`: the second field has a letter for the index and one for the working tree, or a dot. */
function readEntry(status: Status, [type, letters = '', submodule = '']: string[], path: string): void {
  if (type === UNTRACKED) {
    // With every untracked file listed, git names a folder only when it is a repository.
    if (path.endsWith('/')) status.nested.push(path);
    else status.untracked.push(path);
  } else if (type === CONFLICTED) {
    status.conflicted.push(path);
  } else {
    if (letters[0] !== '.') status.staged.push(path);
    if (letters[1] !== '.') status.modified.push(path);
    if (submodule.startsWith('S')) status.nested.push(path);
  }
}

/** `prefix` is that of the directory's `Location`. */
export async function statusOf(git: Git, prefix: string, ...options: string[]): Promise<Status> {
  const format = ['--porcelain=v2', '--branch', '-z', '--untracked-files=all'];
  const output = await runGit(git, 'status', ...format, ...options, '--', '.');
  const records = String(output).split('\0');
  const status: Status = {
    branch: null,
    ahead: 0,
    behind: 0,
    staged: [],
    modified: [],
    untracked: [],
    conflicted: [],
    nested: [],
  };
  for (let at = 0; at < records.length; at++) {
    const fields = records[at]?.split(' ') ?? [];
    const [type = ''] = fields;
    if (type === HEADER) readHeader(status, fields);
    const pathField = FIELDS_BEFORE_PATH[type];
    if (pathField === undefined) continue;
    const pathFromTop = fields.slice(pathField).join(' ');
    readEntry(status, fields, pathFromTop.slice(prefix.length));
    // A rename's old name follows as a record of its own.
    if (type === RENAMED) at++;
  }
  return status;
}
