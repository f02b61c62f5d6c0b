import { statSync } from 'node:fs';
import { isRefusal } from '../../src-shared/errors';
import type { LeftOut, LiveState } from '../../src-shared/protocol';
import type { DiffRange } from '../../src-shared/source-kinds';
import { count } from '../../src-shared/text';
import { commitsIn, parseRange, spanOf, subjectOf, type Commit } from '../git/history';
import { callForStage, patchesOfCommit, patchesSince, stagesIn, type Stage } from '../git/patches';
import {
  findCheckouts,
  findRepositories,
  NO_REPOSITORY,
  type Checkout,
  type Repository,
} from '../git/repositories';
import { askAhead, runGit } from '../git/run';
import type { Job } from '../pace';
import { isBelowAny, shownPath, uriBelow } from '../workspace/paths';
import { nothingToGive, type Content, type RawSection } from './content';
import { GitChanges } from './git-changes';

const MAX_SUBJECTS = 200;
/** About 10,000 tracked files. With more, the menu would have to wait for git's status. */
const MAX_GLANCED_INDEX_BYTES = 1_000_000;

export async function gather(range: DiffRange, job: Job): Promise<Content> {
  const changes = new GitChanges(job);
  const { base, staged, folder } = range;
  const found = await findRepositories(job, (uri, reason) => changes.addFailure(uri, reason), folder);
  const submodules = await submodulesAmong(folder === undefined && base === undefined ? [] : found, job);
  const repositories = folder === undefined ? found : withoutOtherProjects(found, submodules);
  const endsAtWorkingTree = !staged && !parseRange(base ?? '');
  // For `@diff:main` a submodule's own `main` does not count. The outer repository's patch shows how it has moved.
  const hasSpan = (repository: Repository): boolean => !staged && !submodules.has(repository);
  function stagesOf(repository: Repository): Stage[] {
    if (base !== undefined && hasSpan(repository)) return [];
    return stagesIn(repository.status).filter((stage) => (staged ? stage === 'staged' : endsAtWorkingTree));
  }
  const calls = repositories.flatMap((one) => stagesOf(one).map((stage) => callForStage(one.git, stage)));
  await askAhead(calls, job);
  const subjects: RawSection[] = [];
  for (const repository of repositories) {
    await changes.addStages(repository, stagesOf(repository));
    if (staged) leaveOutConflicts(changes, repository);
    else if (base !== undefined && hasSpan(repository))
      await changes.askGit(repository.uri, () => addSpan(changes, repository, base, subjects));
    else if (endsAtWorkingTree) await changes.addNewFiles(repository);
  }
  if (endsAtWorkingTree) changes.addUnsaved(repositories);
  if (changes.sections.length === 0) throw nothingToGive(whyEmpty(range, repositories, changes.leftOut));
  if (range.withFiles) await changes.addWholeFiles();
  return changes.content(subjects);
}

const SUPERPROJECT = ['rev-parse', '--show-superproject-working-tree'];

async function submodulesAmong(repositories: Repository[], job: Job): Promise<Set<Repository>> {
  const nested = repositories.filter(({ uri }) => isBelowAny(repositories, uri));
  await askAhead(
    nested.map(({ git }) => [git, ...SUPERPROJECT]),
    job,
  );
  const submodules = new Set<Repository>();
  for (const repository of nested) {
    const superproject = await runGit(repository.git, ...SUPERPROJECT).catch(() => '');
    if (superproject.length > 0) submodules.add(repository);
  }
  return submodules;
}

/** A project takes in its submodules. Any other repository inside it has rows of its own in the picker. */
function withoutOtherProjects(all: Repository[], submodules: Set<Repository>): Repository[] {
  const others = all.slice(1).filter((repository) => !submodules.has(repository));
  return all.filter((repository) => !others.includes(repository) && !isBelowAny(others, repository.uri));
}

function leaveOutConflicts(changes: GitChanges, { uri, status }: Repository): void {
  const omission = { kind: 'unsaved', reason: 'in conflict, and not yet staged' } as const;
  for (const { path } of status.conflicts) changes.leaveOut(uriBelow(uri, path), omission, 'file');
}

/** Adds the patches of a branch or a range, and to `subjects` the section that lists its commits. */
async function addSpan(
  changes: GitChanges,
  repository: Repository,
  base: string,
  subjects: RawSection[],
): Promise<void> {
  const { uri, git, status } = repository;
  const span = await spanOf(git, base);
  if (isRefusal(span)) return changes.leaveOut(uri, { kind: 'git-failed', reason: span.reason });
  const commits = await commitsIn(git, span, MAX_SUBJECTS + 1);
  const start = span.from.slice(0, 7);
  if (span.to) {
    const title = `Range ${base} in ${shownPath(uri)}, from ${start} to ${span.to.slice(0, 7)}.`;
    subjects.push(subjectsSection(title, commits));
    return changes.addPatches(uri, patchesOfCommit(git, span.to, span.from), () => `in ${base}`);
  }
  const title = `Branch ${status.branch ?? '(detached)'} in ${shownPath(uri)}, from where it left ${base} (${start}) to the working tree.`;
  subjects.push(subjectsSection(title, commits));
  const inConflict = new Set(status.conflicts.map(({ path }) => path));
  const stageOf = (path: string): string => (inConflict.has(path) ? 'in conflict' : `since ${base}`);
  await changes.addPatches(uri, patchesSince(git, span.from), stageOf);
  await changes.addNewFiles(repository);
}

function subjectsSection(title: string, commits: Commit[]): RawSection {
  const lines = commits
    .slice(0, MAX_SUBJECTS)
    .map((commit) => `${commit.hash.slice(0, 7)} ${subjectOf(commit)}`);
  const cut = commits.length > MAX_SUBJECTS ? `the commits before the last ${MAX_SUBJECTS}` : undefined;
  if (cut) lines.push('(and earlier commits)');
  const text = lines.join('\n') || '(none yet)';
  return { header: [title, 'Its commits, newest first:'], language: 'text', text, cut };
}

const isLarge = ({ location }: Checkout): boolean =>
  (statSync(`${location.gitFolder}/index`, { throwIfNoEntry: false })?.size ?? 0) > MAX_GLANCED_INDEX_BYTES;

/** Counts by git's status. One change is read too, since all may turn out to be binary or too large. */
export async function glance(job: Job): Promise<LiveState> {
  if ((await findCheckouts(job.signal)).some(isLarge))
    return { summary: 'Any uncommitted changes', status: 'present' };
  const changes = new GitChanges(job, 1);
  const repositories = await findRepositories(job, (uri, reason) => changes.addFailure(uri, reason));
  let files = 0;
  for (const repository of repositories) {
    const filesHere = await changes.countFiles(repository);
    if (filesHere === 0) continue;
    await changes.addStages(repository, stagesIn(repository.status));
    await changes.addNewFiles(repository);
    files += filesHere;
  }
  if (changes.sections.length > 0) return { summary: count(files, 'changed file'), status: 'present' };
  return { summary: emptySummary(repositories, changes.leftOut), status: 'empty' };
}

function emptySummary(repositories: Repository[], leftOut: LeftOut[]): string {
  if (leftOut.some(({ kind }) => kind === 'git-failed')) return 'Git failed';
  if (leftOut.length > 0) return 'Every change is left out';
  return repositories.length > 0 ? 'No changes' : 'No git repository';
}

function whyEmpty({ base, staged }: DiffRange, repositories: Repository[], leftOut: LeftOut[]): string {
  const failure = leftOut.find(({ kind }) => kind === 'git-failed');
  if (failure) return `In ${failure.path}${base === undefined ? ',' : ':'} ${failure.reason}`;
  const [first] = leftOut;
  if (first) {
    return `Every change is left out of diffs, such as ${first.path} (${first.reason}). Pick a file by name instead.`;
  }
  if (repositories.length === 0) return NO_REPOSITORY;
  if (staged) return 'Nothing is staged. Use @diff for all uncommitted changes.';
  if (base === undefined) return 'There are no uncommitted changes.';
  return parseRange(base)
    ? `Nothing changed in ${base}. Choose another range.`
    : `This branch has no changes since ${base}.`;
}
