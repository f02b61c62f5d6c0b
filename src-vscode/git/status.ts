// Which files of a directory have changed, and what git is in the middle of.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isVersionControlData } from '../workspace/path-strings';
import { runGit, type Git, type Location } from './run';

type GitOperation = 'merge' | 'rebase' | 'cherry-pick' | 'revert';

/** The part of a status that is public, in the bundle's JSON. There its paths are URIs. */
export interface BranchAndChanges {
  /** Null when HEAD is detached. */
  branch: string | null;
  /** What git is in the middle of. */
  operation?: GitOperation;
  ahead: number;
  behind: number;
  staged: string[];
  /** Those of `staged` that are deletions. */
  stagedDeleted: string[];
  /** With changes that are not staged. */
  modified: string[];
  /** Those of `modified` that are gone from the disk. */
  deleted: string[];
  renamed: { from: string; to: string }[];
  untracked: string[];
}

/** Paths are relative to the directory that was asked about. */
export interface Status extends BranchAndChanges {
  /** With what each side did to the file, in words. */
  conflicts: { path: string; sides: string }[];
  /** Submodules with changes, and repositories that this one does not track. */
  nested: string[];
}

/**
 * What each operation leaves in git's folder while it is under way. A rebase may be stopped at a merge, so it
 * comes first.
 */
const SIGNS: [file: string, operation: GitOperation][] = [
  ['rebase-merge', 'rebase'],
  ['rebase-apply/rebasing', 'rebase'],
  ['MERGE_HEAD', 'merge'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
];

const THEM: Record<GitOperation, string> = {
  merge: 'the branch being merged',
  rebase: 'the commit being replayed, and "us" the branch it is replayed onto',
  'cherry-pick': 'the commit being picked',
  revert: 'the undoing of the commit being reverted',
};

/** Says who "us" and "them" are in a conflict. One with no operation comes from applying a stash or a patch. */
export function whoIsWho(operation: GitOperation | undefined): string {
  return operation
    ? `In this ${operation}, "them" is ${THEM[operation]}.`
    : '"Them" is the change being applied.';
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

/** "Us" is HEAD, as in git's own words. */
const SIDES: Record<string, string> = {
  UU: 'modified by both sides',
  AA: 'added by both sides',
  DD: 'deleted by both sides',
  UD: 'modified by us, deleted by them',
  DU: 'deleted by us, modified by them',
  AU: 'added by us',
  UA: 'added by them',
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
    // To git, another system's `.svn/` is a folder of new files.
    if (isVersionControlData(path)) return;
    // With every untracked file listed, git names a folder only when it is a repository.
    if (path.endsWith('/')) status.nested.push(path);
    else status.untracked.push(path);
  } else if (type === CONFLICTED) {
    status.conflicts.push({ path, sides: SIDES[letters] ?? letters });
  } else {
    if (letters[0] !== '.') status.staged.push(path);
    if (letters[1] !== '.') status.modified.push(path);
    if (letters[0] === 'D') status.stagedDeleted.push(path);
    if (letters[1] === 'D') status.deleted.push(path);
    if (submodule.startsWith('S')) status.nested.push(path);
  }
}

export const STATUS = ['status', '--porcelain=v2', '--branch', '-z', '--untracked-files=all', '.'];

export async function statusOf(
  git: Git,
  { parents, gitFolder }: Location,
  ...options: string[]
): Promise<Status> {
  const output = await runGit(git, ...STATUS.toSpliced(1, 0, ...options));
  const fromDirectory = (fromTop = ''): string => fromTop.split('/').slice(parents.length).join('/');
  const records = String(output).split('\0');
  const status: Status = {
    branch: null,
    operation: SIGNS.find(([file]) => existsSync(join(gitFolder, file)))?.[1],
    ahead: 0,
    behind: 0,
    staged: [],
    stagedDeleted: [],
    modified: [],
    deleted: [],
    renamed: [],
    untracked: [],
    conflicts: [],
    nested: [],
  };
  for (let at = 0; at < records.length; at++) {
    const fields = records[at]?.split(' ') ?? [];
    const [type = ''] = fields;
    if (type === HEADER) readHeader(status, fields);
    const pathField = FIELDS_BEFORE_PATH[type];
    if (pathField === undefined) continue;
    const path = fromDirectory(fields.slice(pathField).join(' '));
    readEntry(status, fields, path);
    if (type !== RENAMED) continue;
    // The old name of a rename or a copy follows as a record of its own.
    at++;
    if (fields[1]?.includes('R')) status.renamed.push({ from: fromDirectory(records[at]), to: path });
  }
  return status;
}
