// The active editor, the tabs and the breakpoints, as the bundle's JSON gives them.
import * as vscode from 'vscode';
import { activeTab, allTabs, isUserFile, snippetsOf, userFileOfTab } from '../workspace/editors';
import { versionOf } from '../workspace/origin';
import { outlineOf } from '../workspace/outline';
import type { ActiveEditor, Breakpoint, Lines, State } from './bundle-schema';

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
