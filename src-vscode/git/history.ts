// Refs and commits. What the user typed reaches git only through `resolveCommit`, or after `--grep=`.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Refusal } from '../../src-shared/errors';
import { runGit, type Git } from './run';

export interface Commit {
  hash: string;
  author: string;
  /** `2024-05-17` */
  date: string;
  /** Its first line is the subject. */
  message: string;
  parents: string[];
}

interface Ref {
  name: string;
  kind: 'default branch' | 'current branch' | 'branch' | 'remote branch' | 'tag';
}

export const NO_COMMITS = 'This repository has no commits yet. Use @diff for its new files.';

/** In order, for a repository whose remote names no default. */
const USUAL_DEFAULTS = ['main', 'master', 'trunk', 'develop'];

const output = async (git: Git, ...args: string[]): Promise<string> =>
  String(await runGit(git, ...args)).trim();

/** For commands such as `merge-base`, which end with 1 when there is no answer, and with 128 when they fail. */
async function answerIfAny(git: Git, ...args: string[]): Promise<string | undefined> {
  try {
    return await output(git, ...args);
  } catch (error) {
    if ((error as { code?: unknown }).code === 1) return undefined;
    throw error;
  }
}

/** The hash of the commit that `ref` names. Git would take `--output=x` for an option, and `^main` for an exclusion. */
export async function resolveCommit(git: Git, ref: string): Promise<string | undefined> {
  if (!/^[^-^\p{Cc}]\P{Cc}*$/u.test(ref)) return undefined;
  const hash = await answerIfAny(git, 'rev-parse', '--verify', '--quiet', `${ref}^{commit}`);
  return hash && /^[\da-f]+$/.test(hash) ? hash : undefined;
}

export const hasCommits = async (git: Git): Promise<boolean> =>
  (await resolveCommit(git, 'HEAD')) !== undefined;

const isShallow = async (git: Git): Promise<boolean> =>
  (await output(git, 'rev-parse', '--is-shallow-repository')) === 'true';

/** `v1..v2` or `v1...v2`. No ref has two dots in its name. An end that is left out is empty, and means HEAD. */
export function parseRange(text: string): { from: string; dots: string; to: string } | undefined {
  const [, from = '', dots, to = ''] = /^(.*?)(\.{2,3})(.*)$/s.exec(text) ?? [];
  return dots ? { from, dots, to } : undefined;
}

/** The hashes that a diff runs between. With no `to`, it ends at the working tree. */
interface CommitRange {
  from: string;
  to?: string;
}

/**
 * The span of `main` starts where the current branch left it. A range such as `v1..v2` is read as `git diff`
 * reads it.
 */
export async function spanOf(git: Git, base: string): Promise<CommitRange | Refusal> {
  if (!(await hasCommits(git))) return { reason: NO_COMMITS };
  const range = parseRange(base);
  const [fromName, toName] = range ? [range.from || 'HEAD', range.to || 'HEAD'] : [base, 'HEAD'];
  const [from, to] = await Promise.all([resolveCommit(git, fromName), resolveCommit(git, toName)]);
  if (!from || !to) {
    const unknown = from ? toName : fromName;
    return { reason: `There is no branch, tag or commit named "${unknown}". Type @diff: to choose one.` };
  }
  if (range?.dots === '..') return { from, to };
  // Given more commits, git finds the latest that the first shares with any of them.
  const copies = range ? [] : await remoteCopiesOf(git, base);
  const mergeBase = await answerIfAny(git, 'merge-base', to, from, ...copies);
  if (mergeBase) return { from: mergeBase, to: range && to };
  if (await isShallow(git)) {
    const fork = `where ${range ? toName : 'this branch'} left ${fromName}`;
    return { reason: `This clone is too shallow to show ${fork}. Run "git fetch --unshallow" first.` };
  }
  return { reason: `${range ? toName : 'This branch'} shares no history with ${fromName}. Choose another.` };
}

/**
 * The hashes of a local branch's upstream, and of its namesakes on `origin` and a fork's `upstream`. After
 * `git pull --rebase origin main` the current branch starts from one of those, and the local `main` is behind.
 */
async function remoteCopiesOf(git: Git, ref: string): Promise<string[]> {
  const fullName = await output(git, 'rev-parse', '--symbolic-full-name', ref);
  const [, name] = /^refs\/heads\/(.+)/.exec(fullName) ?? [];
  if (!name) return [];
  const format = '--format=%(upstream)%00%(upstream:remoteref)';
  const [upstream = '', nameThere = ''] = (await output(git, 'for-each-ref', format, fullName)).split('\0');
  // A branch made with `git switch -c tax origin/main` has that as its upstream, which is the copy of `main`.
  const isOfAnother = nameThere !== fullName && (await resolveCommit(git, nameThere)) !== undefined;
  const copies = [`refs/remotes/origin/${name}`, `refs/remotes/upstream/${name}`];
  if (!isOfAnother) copies.push(upstream);
  const hashes = await Promise.all(copies.map((copy) => resolveCommit(git, copy)));
  return hashes.filter((hash) => hash !== undefined);
}

/** At the edge of a shallow clone, git shows a commit as if it had added every file. */
export async function lacksParent(git: Git, { hash, parents }: Commit): Promise<boolean> {
  if (parents.length > 0) return false;
  return /^tree \w+\nparent /.test(await output(git, 'cat-file', 'commit', hash));
}

const FIELDS = ['%H', '%an', '%ad', '%P', '%B'];

async function log(git: Git, ...options: string[]): Promise<Commit[]> {
  const plain = ['--no-show-signature', '--no-color', '--encoding=UTF-8', '--date=short'];
  const printed = await runGit(git, 'log', ...plain, '-z', `--format=${FIELDS.join('%x00')}`, ...options);
  const values = String(printed).split('\0');
  const commits: Commit[] = [];
  while (values.length >= FIELDS.length) {
    const [hash = '', author = '', date = '', parents = '', message = ''] = values.splice(0, FIELDS.length);
    commits.push({ hash, author, date, parents: parents.match(/\w+/g) ?? [], message: message.trim() });
  }
  return commits;
}

/** Keeps to the commits that touch the directory, where that is only a part of its repository. */
const withinDirectory = ({ directory }: Git): string[] =>
  existsSync(join(directory, '.git')) ? ['--'] : ['--no-follow', '--', '.'];

export async function commitAt(git: Git, ref: string): Promise<Commit | undefined> {
  const hash = await resolveCommit(git, ref);
  return hash ? (await log(git, '--max-count=1', hash, '--'))[0] : undefined;
}

/** The newest first. */
export const commitsIn = (git: Git, { from, to = 'HEAD' }: CommitRange, most: number): Promise<Commit[]> =>
  log(git, `--max-count=${most}`, `${from}..${to}`, ...withinDirectory(git));

/** The newest commits of any branch whose messages hold all of `words`. A stash is on no branch. */
export function findCommits(git: Git, words: string[], most: number): Promise<Commit[]> {
  const matching = ['--fixed-strings', '--regexp-ignore-case', '--all-match'];
  const greps = words.map((word) => `--grep=${word}`);
  const branches = ['--ignore-missing', 'HEAD', '--branches', '--remotes'];
  return log(git, `--max-count=${most}`, ...matching, ...greps, ...branches, ...withinDirectory(git));
}

export const subjectOf = ({ message }: Commit): string => message.split('\n', 1)[0] ?? '';

function kindOf(fullName: string, isCurrent: boolean): Ref['kind'] {
  if (fullName.startsWith('refs/tags/')) return 'tag';
  if (fullName.startsWith('refs/remotes/')) return 'remote branch';
  return isCurrent ? 'current branch' : 'branch';
}

/** The default branch, and then the others and the tags, the latest first. */
export async function listRefs(git: Git): Promise<Ref[]> {
  const format = '--format=%(refname)%00%(symref)%00%(HEAD)';
  const places = ['refs/heads', 'refs/remotes', 'refs/tags'];
  const lines = await output(git, 'for-each-ref', '--sort=-creatordate', format, ...places);
  const byName = new Map<string, Ref>();
  const defaults = [...USUAL_DEFAULTS];
  const tags = new Set(lines.match(/(?<=^refs\/tags\/)[^\0]+/gm));
  for (const line of lines.split('\n').filter(Boolean)) {
    const [fullName = '', target, head] = line.split('\0');
    const short = fullName.replace(/^refs\/\w+\//, '');
    if (target && short === 'origin/HEAD') defaults.unshift(target.replace('refs/remotes/origin/', ''));
    const kind = kindOf(fullName, head === '*');
    // Git takes a name that both have for the tag's, so the branch goes by `heads/name`.
    const name = kind !== 'tag' && tags.has(short) ? fullName.slice('refs/'.length) : short;
    if (!target) byName.set(name, { name, kind });
  }
  const refs = [...byName.values()].filter(({ name }) => !name.startsWith('-'));
  const first = defaults
    .flatMap((name) => [name, `heads/${name}`, `origin/${name}`])
    .map((name) => byName.get(name))
    .find((ref) => ref && ref.kind !== 'tag');
  return first ? [{ ...first, kind: 'default branch' }, ...refs.filter((ref) => ref !== first)] : refs;
}

/** The tracked files that differ from HEAD, by their paths from git's directory. */
export async function uncommittedFiles(git: Git): Promise<string[]> {
  const options = ['--name-only', '--relative', '--no-renames', '--ignore-submodules', '-z'];
  return (await output(git, 'diff', ...options, 'HEAD', '--')).split('\0');
}
