import * as vscode from 'vscode';
import { within } from '../../src-shared/time';
import { findRepositories, type Repository } from '../git/repositories';
import { debugSessions } from '../live/debug-log';
import { readPause, type Depth } from '../live/debug-pause';
import { readProblems } from '../live/problems';
import { closedFiles } from '../live/recorder';
import { recentRuns } from '../live/terminal-log';
import { cleanOutput, tailStart } from '../live/terminal-screen';
import type { Masker } from '../masker';
import { setting } from '../settings';
import { fileOfTab, isUserFile } from '../workspace/editors';
import { outlineOf } from '../workspace/outline';
import { snippetsOf } from '../workspace/selection';
import type { ActiveEditor, Breakpoint, FailedCommand, GitStatus, State } from './schema';

const POLL_MS = 1000;
const MAX_GIT_FILES = 200;
/** Enough to reach an error's message above its stack trace. */
const EXCERPT = { chars: 1600, lines: 20 };
const GLANCE: Depth = { frames: 5, scopes: 1, variables: 8, children: 0, valueChars: 80, waitMs: POLL_MS };

function describeEditor(editor: vscode.TextEditor, symbols: ActiveEditor['symbols']): ActiveEditor {
  const { document, selection, visibleRanges } = editor;
  const visible = visibleRanges.map(({ start, end }) => ({
    startLine: start.line + 1,
    endLine: end.line + 1,
  }));
  const [first, last] = [visible[0], visible.at(-1)];
  const selected = selection.isEmpty ? undefined : snippetsOf(editor)[0];
  return {
    uri: document.uri.toString(),
    languageId: document.languageId,
    cursorLine: selection.active.line + 1,
    cursorColumn: selection.active.character + 1,
    lineCount: document.lineCount,
    isDirty: document.isDirty,
    selection: selected ? { startLine: selected.startLine, endLine: selected.endLine } : null,
    visibleRange: first && last ? { startLine: first.startLine, endLine: last.endLine } : null,
    // VS Code has no API for folds; they show only as gaps between the visible ranges.
    folds: visible.flatMap(({ endLine }, at) => {
      const next = visible[at + 1];
      return next ? [{ startLine: endLine + 1, endLine: next.startLine - 1 }] : [];
    }),
    symbols,
  };
}

async function symbolsAtCursor(editor: vscode.TextEditor | undefined): Promise<ActiveEditor['symbols']> {
  if (!editor) return [];
  const cursor = editor.selection.active;
  const around = (await outlineOf(editor.document.uri)).filter(({ range }) => range.contains(cursor));
  return around.map(({ name, kind }) => ({ name, kind }));
}

/** The active group's active tab first, and a file that is open in two groups once. */
function openTabs(): State['openTabs'] {
  const { all, activeTabGroup } = vscode.window.tabGroups;
  const tabs = new Map<string, State['openTabs'][number]>();
  for (const tab of [activeTabGroup.activeTab, ...all.flatMap((group) => group.tabs)]) {
    const uri = tab && fileOfTab(tab)?.toString();
    if (uri && !tabs.has(uri)) tabs.set(uri, { uri, label: tab.label, isDirty: tab.isDirty });
  }
  return [...tabs.values()];
}

function breakpoints(): Breakpoint[] {
  return vscode.debug.breakpoints
    .filter((one) => one instanceof vscode.SourceBreakpoint)
    .filter(({ location }) => isUserFile(location.uri))
    .map(({ location, enabled, condition, hitCondition, logMessage }) => ({
      uri: location.uri.toString(),
      line: location.range.start.line + 1,
      enabled,
      condition: condition || undefined,
      hitCondition: hitCondition || undefined,
      logMessage: logMessage || undefined,
    }));
}

function describeRepository({ uri, status }: Repository): GitStatus {
  const { branch, ahead, behind, staged, modified, untracked, conflicted } = status;
  const uris = (paths: string[]): string[] =>
    paths.slice(0, MAX_GIT_FILES).map((path) => vscode.Uri.joinPath(uri, path).toString());
  return {
    folder: uri.toString(),
    branch,
    ahead,
    behind,
    staged: uris(staged),
    modified: uris(modified),
    untracked: uris(untracked),
    conflicted: uris(conflicted),
    totals: {
      staged: staged.length,
      modified: modified.length,
      untracked: untracked.length,
      conflicted: conflicted.length,
    },
  };
}

/** The innermost repository of the active file comes first. */
async function gitStatuses(onFailure: () => void, active = ''): Promise<GitStatus[]> {
  const all = (await findRepositories(AbortSignal.timeout(POLL_MS), onFailure)).map(describeRepository);
  const nearness = ({ folder }: GitStatus): number => (active.startsWith(`${folder}/`) ? folder.length : 0);
  return all.sort((a, b) => nearness(b) - nearness(a));
}

/** The latest failure that is in the window or was the last command, unless it has been run again since. */
function failedCommand(since: number, masker: Masker): FailedCommand | null {
  const ended = recentRuns().filter((run) => run.exitCode !== undefined);
  const run = ended.findLast(({ exitCode, endedAt = 0, commandLine }, at) => {
    const later = ended.slice(at + 1);
    // 130 is the user's own Ctrl+C.
    if (exitCode === 0 || exitCode === 130 || later.some((next) => next.commandLine === commandLine))
      return false;
    return endedAt >= since || later.length === 0;
  });
  if (!run) return null;
  const text = cleanOutput(run.raw);
  const start = tailStart(text, EXCERPT.chars, EXCERPT.lines);
  return {
    commandLine: run.commandLine,
    exitCode: run.exitCode ?? 1,
    timestamp: run.endedAt ?? run.startedAt,
    output: text ? masker.piece({ header: [], text, range: [start, text.length] }) : null,
    outputIsCut: run.isCut || start > 0,
  };
}

export async function pollState(
  editor: vscode.TextEditor | undefined,
  since: number,
  masker: Masker,
): Promise<State> {
  const unavailable = new Set<string>();
  async function poll<T>(name: string, work: Promise<T>, fallback: T): Promise<T> {
    const result = await within(POLL_MS, work);
    if (result === undefined) unavailable.add(name);
    return result ?? fallback;
  }

  const [symbols, problems, repositories, pause] = await Promise.all([
    poll('symbols', symbolsAtCursor(editor), []),
    poll('diagnostics', readProblems(), []),
    poll(
      'git',
      gitStatuses(() => unavailable.add('git'), editor?.document.uri.toString()),
      [],
    ),
    poll('debugger', readPause(GLANCE, masker), null),
  ]);
  const tabs = openTabs();
  const errors = problems.filter((problem) => problem.severity === 'error').length;
  return {
    activeEditor: editor ? describeEditor(editor, symbols) : null,
    openTabs: tabs,
    dirtyFiles: tabs.filter((tab) => tab.isDirty).map((tab) => tab.uri),
    diagnostics: problems.slice(0, setting('maxDiagnosticsInContext')),
    diagnosticTotals: { errors, warnings: problems.length - errors },
    breakpoints: breakpoints(),
    gitStatus: repositories[0] ?? null,
    otherRepositories: repositories.slice(1),
    workspaceFolders: (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.toString()),
    recentlyClosed: closedFiles().filter((uri) => !tabs.some((tab) => tab.uri === uri)),
    failedCommand: failedCommand(since, masker),
    debugSessions: debugSessions(),
    pause,
    unavailable: [...unavailable],
  };
}
