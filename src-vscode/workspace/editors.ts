// What is open in the editor, which editor is active, what is selected in it, and its outline.
import * as vscode from 'vscode';
import type { SourceOf } from '../../src-shared/source-kinds';
import { folded, isSameFile } from './file-identity';
import { isVersionControlData } from './path-strings';
import { originOf, workspaceFolders } from './paths';

const USER_FILE_SCHEMES = ['file', 'untitled', 'vscode-remote', 'vscode-notebook-cell'];

/** False for output panels, git's virtual documents, input boxes and the like. */
export function isUserFile(uri: vscode.Uri): boolean {
  if (isVersionControlData(uri.path)) return false;
  if (USER_FILE_SCHEMES.includes(uri.scheme)) return true;
  return workspaceFolders().some((folder) => folder.uri.scheme === uri.scheme);
}

/** Also true of a revision of such a file, as on the old side of a diff. */
export const showsUserFile = (uri: vscode.Uri): boolean => isUserFile(originOf(uri).file);

export const isOutputPanel = (uri: vscode.Uri): boolean => uri.scheme === 'output';

/** The merge editor's tab, which VS Code hands out but does not yet declare. */
type TabInputTextMerge = Record<'base' | 'input1' | 'input2' | 'result', vscode.Uri>;

const isMerge = (input: unknown): input is TabInputTextMerge =>
  (input as Partial<TabInputTextMerge> | undefined)?.result instanceof vscode.Uri;

/** The texts that a diff or a merge shows side by side. Any other tab has none. */
function panesOf(input: unknown): vscode.Uri[] {
  if (input instanceof vscode.TabInputTextDiff) return [input.original, input.modified];
  return isMerge(input) ? [input.base, input.input1, input.input2, input.result] : [];
}

/** A tab's file: for a diff the new side, and for a merge the result. A terminal's tab, for one, has none. */
function uriOfTab({ input }: vscode.Tab): vscode.Uri | undefined {
  if (input instanceof vscode.TabInputTextDiff || input instanceof vscode.TabInputNotebookDiff) {
    return input.modified;
  }
  if (isMerge(input)) return input.result;
  const holdsFile =
    input instanceof vscode.TabInputText ||
    input instanceof vscode.TabInputNotebook ||
    input instanceof vscode.TabInputCustom;
  return holdsFile ? input.uri : undefined;
}

export function userFileOfTab(tab: vscode.Tab): vscode.Uri | undefined {
  const uri = uriOfTab(tab);
  return uri && isUserFile(uri) ? uri : undefined;
}

export const allTabs = (): vscode.Tab[] => vscode.window.tabGroups.all.flatMap((group) => group.tabs);

export const activeTab = (): vscode.Tab | undefined => vscode.window.tabGroups.activeTabGroup.activeTab;

/** A file that is open in two groups is listed once. */
export function tabUris(): vscode.Uri[] {
  const uris = allTabs().flatMap((tab) => uriOfTab(tab) ?? []);
  return [...new Map(uris.map((uri) => [uri.toString(), uri])).values()];
}

/** `isOpen` for many files in a row. It lists the tabs once, so it does not see those that open or close later. */
export function isOpenNow(): (uri: vscode.Uri) => boolean {
  const visible = vscode.window.visibleTextEditors.map(({ document }) => document.uri);
  const open = [...tabUris(), ...visible.filter((uri) => !isOutputPanel(uri))];
  const foldedPaths = new Set(open.map((uri) => folded(uri.fsPath)));
  return (uri) => foldedPaths.has(folded(uri.fsPath)) && open.some((other) => isSameFile(other, uri));
}

/** Also true of the editors that a tab holds without naming them: a notebook's cell, the old side of a diff. */
export const isOpen = (uri: vscode.Uri): boolean => isOpenNow()(uri);

/** The file of the active tab. It may have no text editor: an image, a notebook. */
export function activeFile(): vscode.Uri | undefined {
  const tab = activeTab();
  return tab && uriOfTab(tab);
}

let lastSelectedIn: vscode.TextEditor | undefined;

export const watchSelections = (): vscode.Disposable =>
  vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
    // Only the user's own selecting counts. This event also fires when the merge editor copies a selection into
    // its other panes, and when an edit moves cursors along.
    const { Keyboard, Mouse } = vscode.TextEditorSelectionChangeKind;
    const isByCommand = kind !== undefined && textEditor === vscode.window.activeTextEditor;
    if (kind === Keyboard || kind === Mouse || isByCommand) lastSelectedIn = textEditor;
  });

/**
 * The pane of the active diff or merge in which the user selected. Once the keyboard leaves the tab, VS Code calls
 * its last pane active, so a selection on the old side would be missed.
 */
function paneWithSelection(): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const panes = panesOf(activeTab()?.input).map(String);
  const isPane = (editor: vscode.TextEditor): boolean =>
    visibleTextEditors.includes(editor) && panes.includes(editor.document.uri.toString());
  if (activeTextEditor && !isPane(activeTextEditor)) return undefined;
  if (!lastSelectedIn || !isPane(lastSelectedIn)) return undefined;
  return hasSelection(lastSelectedIn) ? lastSelectedIn : undefined;
}

/**
 * The text editor that the user means: the one that had the keyboard last, or else the active tab's.
 * An output panel can have the keyboard too, so a caller that wants a file passes `isUserFile` or `showsUserFile`.
 */
export function activeEditor(
  isWanted: (uri: vscode.Uri) => boolean = () => true,
): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const used = paneWithSelection() ?? activeTextEditor;
  if (used && isWanted(used.document.uri)) return used;
  const file = activeFile();
  if (!file || !isWanted(file)) return undefined;
  return visibleTextEditors.find(({ document }) => document.uri.toString() === file.toString());
}

export const hasSelection = (editor: vscode.TextEditor): boolean =>
  editor.selections.some((selection) => !selection.isEmpty);

/** Counted from 1. A range that ends at the start of a line holds nothing of that line. */
export const lastLineBefore = (end: vscode.Position): number =>
  end.character === 0 ? end.line : end.line + 1;

/** One snippet for each selection, or the cursor's line when nothing is selected. */
export function snippetsOf(editor: vscode.TextEditor): SourceOf<'snippet'>[] {
  const uri = editor.document.uri.toString();
  if (!hasSelection(editor)) {
    const line = editor.selection.active.line + 1;
    return [{ kind: 'snippet', uri, startLine: line, endLine: line }];
  }
  const selected = editor.selections.filter((selection) => !selection.isEmpty);
  return selected.map(({ start, end }) => ({
    kind: 'snippet',
    uri,
    startLine: start.line + 1,
    startColumn: start.character + 1,
    endLine: lastLineBefore(end),
    endColumn: end.character === 0 ? undefined : end.character + 1,
  }));
}

export interface OutlineEntry {
  name: string;
  kind: string;
  /** The symbols around it: `Cart.total`. */
  container: string;
  /** The whole declaration, body included. */
  range: vscode.Range;
}

export const kindName = (kind: vscode.SymbolKind): string =>
  (vscode.SymbolKind[kind] ?? 'symbol').toLowerCase();

function flatten(symbols: vscode.DocumentSymbol[], container: string): OutlineEntry[] {
  const inOrder = symbols.toSorted((a, b) => a.range.start.compareTo(b.range.start));
  return inOrder.flatMap(({ name, kind, range, children }) => [
    { name, kind: kindName(kind), container, range },
    ...flatten(children, container ? `${container}.${name}` : name),
  ]);
}

/** A file's symbols in the order of its text, so parents come before their children. */
export async function outlineOf(uri: vscode.Uri): Promise<OutlineEntry[]> {
  const symbols = await vscode.commands.executeCommand<vscode.DocumentSymbol[] | undefined>(
    'vscode.executeDocumentSymbolProvider',
    uri,
  );
  return flatten(symbols ?? [], '');
}

/** Only recent desktop versions have the command, and the system may still decline. */
export function bringWindowForward(): void {
  vscode.commands.executeCommand('workbench.action.focusWindow').then(undefined, () => undefined);
}
