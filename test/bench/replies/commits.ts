// Reads a repository's history, and draws real commits from it.
import { execFileSync } from 'node:child_process';
import { findSecrets } from '../../../src-vscode/secrets/find-secrets';
import { MASK } from '../../../src-vscode/secrets/secret';
import { newSide, oldSide, type Change, type Line } from './change';
import { languageOf, type Random } from './prose';

/** In bytes. A larger file, like a binary one, keeps its path in the project and has no text. */
const LARGEST_TEXT = 1e6;

export type Repository = ReturnType<typeof openRepository>;

export const withLf = (text: string) => text.replaceAll('\r\n', '\n');

/** Reads the history in a checkout or a git directory. It needs no work tree. */
export function openRepository(folder: string) {
  const run = (args: string[], input?: string) =>
    execFileSync('git', ['-C', folder, '--literal-pathspecs', ...args], { input, maxBuffer: 2 ** 30 });
  const git = (...args: string[]) => run(args).toString();
  const textsById = new Map<string, string>();

  function load(ids: string[]) {
    const output = run(['cat-file', '--batch'], ids.map((id) => `${id}\n`).join(''));
    let offset = 0;
    for (const id of ids) {
      const start = output.indexOf('\n', offset) + 1;
      const [, type, size] = output.toString('utf8', offset, start - 1).split(' ');
      const content = output.subarray(start, type === 'missing' ? start : start + Number(size));
      const isText = content.length <= LARGEST_TEXT && !content.includes(0);
      textsById.set(id, isText ? withLf(content.toString()) : '');
      offset = type === 'missing' ? start : start + content.length + 1;
    }
  }

  /** The text of each regular file of a commit, or of those in `paths`. */
  function filesAt(commit: string, paths: string[] = []): Record<string, string> {
    const listing = git('ls-tree', '-r', '-z', commit, '--', ...paths);
    const entries = [...listing.matchAll(/100\d{3} blob (\w+)\t([^\0]+)/g)];
    const unread = entries.map(([, id]) => id).filter((id) => !textsById.has(id));
    if (unread.length > 0) load(unread);
    return Object.fromEntries(entries.map(([, id, path]) => [path, textsById.get(id)]));
  }

  return { git, filesAt };
}

/** What one reply might hold. */
const MOST_FILES = 10;
const MOST_CHANGED_LINES = 400;

export interface Commit {
  id: string;
  /** The whole project at the parent commit. */
  files: Record<string, string>;
  changes: Change[];
  expected: Record<string, string>;
}

function shuffled<T>(items: T[], { next }: Random) {
  return items
    .map((item) => ({ item, place: next() }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);
}

function maskedLines(text: string, path: string) {
  let masked = text;
  for (const { start, end } of findSecrets(text, { path }).toReversed()) {
    masked = masked.slice(0, start) + MASK + masked.slice(end);
  }
  return masked.replace(/\n$/, '').split('\n');
}

/** The change as a model that read the masked file would know it, or why no reply could state it. */
function changeOf(path: string, diff: string, before: string, after: string): Change | string {
  if (!before || !after) return 'empty, binary or over 1 MB';
  if (before === after || before.endsWith('\n') !== after.endsWith('\n')) return 'line ends change';
  const lines = withLf(diff.slice(diff.indexOf('\n@@') + 1))
    .split('\n')
    .filter((line) => /^[ +-]/.test(line))
    .map((line) => ({ sign: line[0], text: line.slice(1) }) as Line);

  const [seen, written] = [maskedLines(before, path), maskedLines(after, path)];
  if (seen.length !== oldSide(lines).length || written.length !== newSide(lines).length) {
    return 'a secret of several lines';
  }
  const kept = lines.filter(({ sign }) => sign !== '-');
  if (kept.some(({ sign, text }, index) => sign === '+' && text !== written[index])) {
    return 'a secret in an added line';
  }
  lines.filter(({ sign }) => sign !== '+').forEach((line, index) => (line.text = seen[index]));
  return { path, lines };
}

/** Commits that modify source files, in random order, with those files alone. `leaveOut` hears why a file is not used. */
export function* commitsOf(
  { git, filesAt }: Repository,
  random: Random,
  leaveOut: (reason: string) => void,
): Generator<Commit> {
  const ids = git('rev-list', '--no-merges', '--min-parents=1', 'HEAD').trim().split('\n');
  for (const id of shuffled(ids, random)) {
    const diff = (...args: string[]) => git('diff-tree', '-r', '--diff-filter=M', `${id}^`, id, ...args);
    const modified = [...diff('--numstat', '-z').matchAll(/(\d+)\t(\d+)\t([^\0]+)/g)]
      .map(([, added, removed, path]) => ({ path, size: Number(added) + Number(removed) }))
      .filter(({ path, size }) => languageOf(path) && size > 0);
    const size = modified.reduce((sum, file) => sum + file.size, 0);
    if (size === 0 || size > MOST_CHANGED_LINES || modified.length > MOST_FILES) continue;

    const paths = modified.map(({ path }) => path);
    const [files, after] = [filesAt(`${id}^`), filesAt(id, paths)];
    const changes: Change[] = [];
    for (const path of paths) {
      const change = changeOf(path, diff('--unified=1000000', '--', path), files[path], after[path]);
      if (typeof change === 'string') leaveOut(change);
      else changes.push(change);
    }
    const expected = Object.fromEntries(changes.map(({ path }) => [path, after[path]]));
    if (changes.length > 0) yield { id, files, changes, expected };
  }
}
