// Reads the present state for a bundle. Whatever fails or is late costs only itself.
import type * as vscode from 'vscode';
import type { Job } from '../pace';
import type { Masker } from '../secrets/masker';
import { setting } from '../settings';
import { workspaceFolders } from '../workspace/paths';
import type { State } from './bundle-schema';
import { debugSessions } from './debug-log';
import { readPause, type Depth } from './debug-pause';
import { breakpoints, describeEditor, openTabs, symbolsAtCursor } from './editor-state';
import { failedCommand } from './failed-command';
import { gitStatuses } from './git-state';
import { readProblems } from './problems';
import { closedFiles } from './recent-files';
import { whileAdvancing } from './while-advancing';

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
