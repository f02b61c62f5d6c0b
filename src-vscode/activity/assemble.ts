import * as vscode from 'vscode';
import { findRepositories, type Repository } from '../git/repositories';
import { UNWATCHED, type Job } from '../pace';
import type { Masker } from '../secrets/masker';
import { setting } from '../settings';
import { activeEditor, hasSelection, showsUserFile } from '../workspace/editors';
import { listedPath, uriBelow, workspaceFolders } from '../workspace/paths';
import type { Bundle, GitStatus, Selection, State } from './bundle-schema';
import { debugSessions } from './debug-log';
import { readPause, type Depth } from './debug-pause';
import {
  breakpoints,
  describeEditor,
  openTabs,
  readProblems,
  readSelections,
  symbolsAtCursor,
} from './editor-state';
import { eventsSince } from './event-log';
import { formatBundle } from './markdown';
import { detectPhase } from './phase';
import { closedFiles, diagnosticsLogged, flushPendingEdits } from './recorder';
import { failedCommand } from './terminal-log';
import { whileAdvancing } from './while-advancing';

/** Nothing when they cannot be read, which must not cost the rest of the bundle. */
async function selectionsIn(
  editor: vscode.TextEditor | undefined,
  masker: Masker,
): Promise<Selection[] | undefined> {
  if (!editor || !hasSelection(editor)) return [];
  return readSelections(editor, masker).catch(() => undefined);
}

/** Every string in the result is masked. */
export async function assembleBundle(masker: Masker): Promise<Bundle> {
  await diagnosticsLogged();
  const now = new Date();
  const windowSeconds = setting('eventWindowSeconds');
  const since = now.getTime() - windowSeconds * 1000;
  flushPendingEdits();
  const eventLog = eventsSince(since);
  const editor = activeEditor(showsUserFile);
  const [state, selections] = await Promise.all([
    pollState(editor, since, masker),
    selectionsIn(editor, masker),
  ]);
  if (!selections) state.unavailable.push('selection');
  const phase = detectPhase(eventLog, state.debugSessions.length > 0);
  const masked = await masker.data({ eventLog, state, phase }, UNWATCHED);
  const [selection = null, ...otherSelections] = selections ?? [];
  return {
    version: 1,
    timestamp: now.toISOString(),
    windowSeconds,
    ...masked,
    selection,
    otherSelections,
    maskedSecrets: masker.total,
  };
}

export const markdownOf = (bundle: Bundle): string =>
  formatBundle(bundle, (uri) => listedPath(vscode.Uri.parse(uri)));

// Reads the present state for a bundle. Whatever fails or is late costs only itself.

const POLL_MS = 1000;
/** For a part that is large and not stuck. */
const LONGEST_POLL_MS = 10_000;
const GLANCE: Depth = {
  frames: 5,
  outerScopes: 2,
  variables: 12,
  children: 0,
  fields: 12,
  valueChars: 80,
  waitMs: POLL_MS,
};

export async function pollState(
  editor: vscode.TextEditor | undefined,
  since: number,
  masker: Masker,
): Promise<State> {
  const unavailable = new Set<string>();
  async function poll<Result>(
    name: string,
    work: (job: Job) => Promise<Result>,
    fallback: Result,
  ): Promise<Result> {
    const result = await whileAdvancing(POLL_MS, LONGEST_POLL_MS, work);
    if (result === undefined) unavailable.add(name);
    return result ?? fallback;
  }

  const onGitFailure = (): void => void unavailable.add('git');
  const [symbols, problems, repositories, pause] = await Promise.all([
    poll('symbols', () => symbolsAtCursor(editor), []),
    poll('diagnostics', readProblems, []),
    poll('git', (job) => gitStatuses(editor, job, onGitFailure), []),
    poll('debugger', () => readPause(GLANCE, masker), null),
  ]);
  const [gitStatus = null, ...otherRepositories] = repositories;
  const tabs = openTabs();
  const errors = problems.filter((problem) => problem.severity === 'error').length;
  return {
    activeEditor: editor ? describeEditor(editor, symbols) : null,
    openTabs: tabs,
    dirtyFiles: tabs.filter((tab) => tab.isDirty).map((tab) => tab.uri),
    diagnostics: problems.slice(0, setting('maxDiagnosticsInContext')),
    diagnosticTotals: { errors, warnings: problems.length - errors },
    breakpoints: breakpoints(),
    gitStatus,
    otherRepositories,
    workspaceFolders: workspaceFolders().map((folder) => folder.uri.toString()),
    recentlyClosed: closedFiles().filter((uri) => !tabs.some((tab) => tab.uri === uri)),
    failedCommand: failedCommand(since, masker),
    debugSessions: debugSessions(),
    pause,
    unavailable: [...unavailable],
  };
}

// The repositories' statuses, as the bundle's JSON gives them.

const MAX_FILES = 200;

function describeRepository({ uri, status }: Repository): GitStatus {
  const { branch, ahead, behind, staged, stagedDeleted, modified, deleted, renamed, untracked } = status;
  const uriOf = (path: string): string => uriBelow(uri, path).toString();
  const urisOf = (paths: string[]): string[] => paths.slice(0, MAX_FILES).map(uriOf);
  const conflicts = status.conflicts
    .slice(0, MAX_FILES)
    .map(({ path, sides }) => ({ uri: uriOf(path), sides }));
  return {
    folder: uri.toString(),
    branch,
    operation: status.operation,
    ahead,
    behind,
    staged: urisOf(staged),
    stagedDeleted: urisOf(stagedDeleted),
    modified: urisOf(modified),
    deleted: urisOf(deleted),
    renamed: renamed.slice(0, MAX_FILES).map(({ from, to }) => ({ from: uriOf(from), to: uriOf(to) })),
    untracked: urisOf(untracked),
    conflicted: conflicts.map((conflict) => conflict.uri),
    conflicts,
    totals: {
      staged: staged.length,
      modified: modified.length,
      deleted: deleted.length,
      untracked: untracked.length,
      conflicted: status.conflicts.length,
    },
  };
}

/** The innermost repository of the active file comes first. */
export async function gitStatuses(
  editor: vscode.TextEditor | undefined,
  job: Job,
  onFailure: () => void,
): Promise<GitStatus[]> {
  const statuses: GitStatus[] = [];
  for (const repository of await findRepositories(job, onFailure)) {
    await job.pause('Listing changes');
    statuses.push(describeRepository(repository));
  }
  const activeUri = editor?.document.uri.toString() ?? '';
  const nearness = ({ folder }: GitStatus): number =>
    activeUri.startsWith(`${folder}/`) ? folder.length : 0;
  return statuses.sort((a, b) => nearness(b) - nearness(a));
}
