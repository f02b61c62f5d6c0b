// The active editor, the tabs and the breakpoints, as the bundle's JSON gives them.
import * as vscode from 'vscode';
import { UNWATCHED, type Job } from '../pace';
import type { Masker } from '../secrets/masker';
import { isServable } from '../workspace/access';
import {
  activeEditor,
  activeTab,
  allTabs,
  hasSelection,
  isOpenNow,
  isUserFile,
  outlineOf,
  snippetsOf,
  userFileOfTab,
} from '../workspace/editors';
import { excerptOfLines } from '../workspace/excerpt';
import { versionOf } from '../workspace/paths';
import type { ActiveEditor, Breakpoint, Lines, Problem, Selection, State } from './bundle-schema';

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

export function describeEditor(editor: vscode.TextEditor, symbols: ActiveEditor['symbols']): ActiveEditor {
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

export async function symbolsAtCursor(
  editor: vscode.TextEditor | undefined,
): Promise<ActiveEditor['symbols']> {
  if (!editor) return [];
  const cursor = editor.selection.active;
  const outline = await outlineOf(editor.document.uri);
  return outline.filter(({ range }) => range.contains(cursor)).map(({ name, kind }) => ({ name, kind }));
}

/** The active tab first, and a file that is open in two groups once. */
export function openTabs(): State['openTabs'] {
  const byUri = new Map<string, State['openTabs'][number]>();
  for (const tab of [activeTab(), ...allTabs()]) {
    const uri = tab && userFileOfTab(tab)?.toString();
    if (uri && !byUri.has(uri)) byUri.set(uri, { uri, label: tab.label, isDirty: tab.isDirty });
  }
  return [...byUri.values()];
}

export function breakpoints(): Breakpoint[] {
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
    const snippet = await masker.longExcerpt(excerpt, UNWATCHED);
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

const DOING = 'Reading problems';

function problemsIn(uri: vscode.Uri, diagnostics: vscode.Diagnostic[]): Problem[] {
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
    await job.pause(DOING);
    const problems = isUserFile(uri) ? problemsIn(uri, diagnostics) : [];
    if (problems.length === 0) continue;
    const file = { problems, servable: isServable(uri, isOpen) };
    if (uri.toString() === activeUri) files.unshift(file);
    else files.push(file);
  }
  const bySeverity: Record<Problem['severity'], Problem[]> = { error: [], warning: [] };
  for (const { problems, servable } of files) {
    await job.pause(DOING);
    if (!(await servable)) continue;
    for (const problem of problems) bySeverity[problem.severity].push(problem);
  }
  return bySeverity.error.concat(bySeverity.warning);
}
