// Puts the bundle together: the recent events, and the present state of the editor, git and the debugger.
import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { findRepositories, type Repository } from '../git/repositories';
import { UNWATCHED, type Job } from '../pace';
import type { Masker } from '../secrets/masker';
import { setting } from '../settings';
import { failureExcerpt, type Show, type Size } from '../text/terminal/excerpt';
import { isServable } from '../workspace/access';
import {
  activeEditor,
  activeTab,
  allTabs,
  hasSelection,
  isOpenNow,
  isUserFile,
  outlineOf,
  showsUserFile,
  snippetsOf,
  userFileOfTab,
} from '../workspace/editors';
import { listedPath, uriBelow, versionOf, workspaceFolders } from '../workspace/paths';
import { excerptOfLines } from '../workspace/reader';
import type { ActiveEditor, Bundle, GitStatus, Lines, Problem, Selection, State } from './bundle-schema';
import { standingFailure } from './command-kinds';
import { currentStop, debugSessions } from './debug-log';
import { PauseReader, type Depth } from './debug-pause';
import { eventsSince } from './event-log';
import { formatBundle } from './markdown';
import { detectPhase } from './phase';
import { closedFiles, diagnosticsLogged, flushPendingEdits } from './recorder';
import { recentRuns, type Run } from './terminal-log';
import { whileAdvancing } from './while-advancing';
import { shorten } from './wording';

/** A part of the state is given up when it has reported no progress for this long. */
const POLL_MS = 1000;
/** One `git status` asks every submodule before it says anything. */
const SUBMODULES_POLL_MS = 5000;
/** Or after this long in all, for a part that is large and not stuck. */
const LONGEST_POLL_MS = 10_000;
/** How much of a paused program the bundle holds. `@debug` reads more. */
const GLANCE: Depth = { frames: 5, outerScopes: 2, variables: 12, children: 0, fields: 12, valueChars: 80 };
/** How much of a failed command's output the bundle quotes. */
const FAILURE: Size = { lines: 20, chars: 1600, lineChars: 300 };
const COMMAND_CHARS_IN_MENU = 30;
const MAX_GIT_FILES = 200;

function gitSilenceMs(): number {
  const hasSubmodules = workspaceFolders().some(({ uri }) => existsSync(uriBelow(uri, '.gitmodules').fsPath));
  return hasSubmodules ? SUBMODULES_POLL_MS : POLL_MS;
}

export const markdownOf = (bundle: Bundle): string =>
  formatBundle(bundle, (uri) => listedPath(vscode.Uri.parse(uri)));

/** Every string in the result is masked. */
export async function assembleBundle(masker: Masker): Promise<Bundle> {
  await diagnosticsLogged();
  const now = new Date();
  const windowSeconds = setting('eventWindowSeconds');
  const since = now.getTime() - windowSeconds * 1000;
  flushPendingEdits();
  const eventLog = eventsSince(since);
  const { state, selections } = await readPresent(since, masker);
  const phase = detectPhase(eventLog, state.debugSessions.length > 0);
  const masked = await masker.data({ eventLog, state, phase }, UNWATCHED);
  const [selection = null, ...otherSelections] = selections;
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

/** A part that fails or is late is named in `unavailable`, and the rest still arrives. */
async function readPresent(
  since: number,
  masker: Masker,
): Promise<{ state: State; selections: Selection[] }> {
  const editor = activeEditor(showsUserFile);
  const unavailable = new Set<string>();
  /** Gives nothing, so that the part has its default below. */
  function giveUp(part: string): undefined {
    unavailable.add(part);
  }
  function poll<Result>(
    part: string,
    work: (job: Job) => Promise<Result>,
    silentMs = POLL_MS,
  ): Promise<Result | undefined> {
    return whileAdvancing(silentMs, LONGEST_POLL_MS, work).catch(() => giveUp(part));
  }

  const stop = currentStop();
  const [symbols = [], problems = [], repositories = [], pause = null, selections = []] = await Promise.all([
    editor && poll('symbols', () => symbolsAtCursor(editor)),
    poll('diagnostics', readProblems),
    poll('git', (job) => gitStatuses(editor, job, () => giveUp('git')), gitSilenceMs()),
    stop && poll('debugger', () => new PauseReader(stop, GLANCE, masker).read()),
    editor && hasSelection(editor) ? readSelections(editor, masker).catch(() => giveUp('selection')) : [],
  ]);
  const [gitStatus = null, ...otherRepositories] = repositories;
  const tabs = openTabs();
  const errors = problems.filter((problem) => problem.severity === 'error').length;
  const state: State = {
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
  return { state, selections };
}

/** VS Code has no API for folds; they show only as gaps between the visible ranges. */
function gapsBetween(ranges: Lines[]): Lines[] {
  return ranges.flatMap(({ endLine }, index) => {
    const next = ranges[index + 1];
    return next ? { startLine: endLine + 1, endLine: next.startLine - 1 } : [];
  });
}

/** A notebook's cell is never dirty itself. Its notebook is. */
function isUnsaved(document: vscode.TextDocument): boolean {
  const notebook = vscode.workspace.notebookDocuments.find((open) =>
    open.getCells().some((cell) => cell.document === document),
  );
  return (notebook ?? document).isDirty;
}

function describeEditor(editor: vscode.TextEditor, symbols: ActiveEditor['symbols']): ActiveEditor {
  const { document, selection } = editor;
  const visible = editor.visibleRanges.map(({ start, end }) => ({
    startLine: start.line + 1,
    endLine: end.line + 1,
  }));
  const top = visible.at(0);
  const bottom = visible.at(-1);
  const selected = selection.isEmpty ? undefined : snippetsOf(editor)[0];
  return {
    uri: document.uri.toString(),
    ...versionOf(document.uri),
    languageId: document.languageId,
    cursorLine: selection.active.line + 1,
    cursorColumn: selection.active.character + 1,
    lineCount: document.lineCount,
    isDirty: isUnsaved(document),
    selection: selected ? { startLine: selected.startLine, endLine: selected.endLine } : null,
    visibleRange: top && bottom ? { startLine: top.startLine, endLine: bottom.endLine } : null,
    folds: gapsBetween(visible),
    symbols,
  };
}

async function symbolsAtCursor(editor: vscode.TextEditor): Promise<ActiveEditor['symbols']> {
  const cursor = editor.selection.active;
  const outline = await outlineOf(editor.document.uri);
  return outline.filter(({ range }) => range.contains(cursor)).map(({ name, kind }) => ({ name, kind }));
}

/** The active tab first, and a file that is open in two groups once. */
function openTabs(): State['openTabs'] {
  const byUri = new Map<string, State['openTabs'][number]>();
  for (const tab of [activeTab(), ...allTabs()]) {
    const uri = tab && userFileOfTab(tab)?.toString();
    if (uri && !byUri.has(uri)) byUri.set(uri, { uri, label: tab.label, isDirty: tab.isDirty });
  }
  return [...byUri.values()];
}

function breakpoints(): State['breakpoints'] {
  return vscode.debug.breakpoints
    .filter((breakpoint) => breakpoint instanceof vscode.SourceBreakpoint)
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

/** The masked text of each selection, or of the cursor's line when nothing is selected. */
export async function readSelections(editor: vscode.TextEditor, masker: Masker): Promise<Selection[]> {
  const { languageId } = editor.document;
  const version = versionOf(editor.document.uri);
  const isCursor = !hasSelection(editor);
  const selections: Selection[] = [];
  for (const source of snippetsOf(editor)) {
    const { uri, startLine, endLine } = source;
    const { excerpt } = await excerptOfLines(source, isCursor);
    await UNWATCHED.pause();
    const snippet = masker.text(excerpt.text, excerpt);
    selections.push({ uri, startLine, endLine, snippet, languageId, ...version });
  }
  return selections;
}

function problemOf(uri: string, { severity, message, range, source, code }: vscode.Diagnostic): Problem {
  return {
    uri,
    severity: severity === vscode.DiagnosticSeverity.Error ? 'error' : 'warning',
    message,
    line: range.start.line + 1,
    column: range.start.character + 1,
    source,
    code: (typeof code === 'object' ? code.value : code)?.toString(),
  };
}

const isErrorOrWarning = ({ severity }: vscode.Diagnostic): boolean =>
  severity === vscode.DiagnosticSeverity.Error || severity === vscode.DiagnosticSeverity.Warning;

export function problemsIn(uri: vscode.Uri, diagnostics: vscode.Diagnostic[]): Problem[] {
  const problems = diagnostics.filter(isErrorOrWarning).map((one) => problemOf(uri.toString(), one));
  return problems.sort((a, b) => a.line - b.line || a.column - b.column);
}

/** Errors before warnings, and within each the active file's first. */
export async function readProblems(job: Job): Promise<Problem[]> {
  const activeUri = activeEditor(isUserFile)?.document.uri.toString();
  const isOpen = isOpenNow();
  // A virtual file system may be slow to say whether a file is servable, so no file waits for another.
  const files: { problems: Problem[]; servable: Promise<boolean> }[] = [];
  for (const [uri, diagnostics] of vscode.languages.getDiagnostics()) {
    await job.pause('Reading problems');
    const problems = isUserFile(uri) ? problemsIn(uri, diagnostics) : [];
    if (problems.length === 0) continue;
    const file = { problems, servable: isServable(uri, isOpen) };
    if (uri.toString() === activeUri) files.unshift(file);
    else files.push(file);
  }
  const bySeverity: Record<Problem['severity'], Problem[]> = { error: [], warning: [] };
  for (const { problems, servable } of files) {
    await job.pause('Reading problems');
    if (!(await servable)) continue;
    for (const problem of problems) bySeverity[problem.severity].push(problem);
  }
  return bySeverity.error.concat(bySeverity.warning);
}

export const failedRun = (since: number): Run | undefined => standingFailure(recentRuns(), since);

/** Masked before it is cut short, since half a secret would not be recognised. */
export const commandInMenu = ({ commandLine }: Run, masker: Masker): string =>
  shorten(masker.text(commandLine), COMMAND_CHARS_IN_MENU);

function failedCommand(since: number, masker: Masker): State['failedCommand'] {
  const run = failedRun(since);
  if (!run) return null;
  const show: Show = (text, range) => masker.text(text, { range });
  const excerpt = failureExcerpt(run.output?.lines() ?? [], FAILURE, show);
  return {
    commandLine: run.commandLine,
    exitCode: run.exitCode ?? 1,
    exitCodeIsUnknown: run.exitCodeIsUnknown,
    timestamp: run.endedAt ?? run.startedAt,
    output: excerpt.text || null,
    outputIsCut: run.isInterrupted ?? excerpt.missing.length > 0,
  };
}

function describeRepository({ uri, status }: Repository): GitStatus {
  const { branch, ahead, behind, staged, stagedDeleted, modified, deleted, renamed, untracked } = status;
  const uriOf = (path: string): string => uriBelow(uri, path).toString();
  const urisOf = (paths: string[]): string[] => paths.slice(0, MAX_GIT_FILES).map(uriOf);
  const conflicts = status.conflicts
    .slice(0, MAX_GIT_FILES)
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
    renamed: renamed.slice(0, MAX_GIT_FILES).map(({ from, to }) => ({ from: uriOf(from), to: uriOf(to) })),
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
async function gitStatuses(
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
