// The files that the user has used and closed, for ranking and for the bundle.
import * as vscode from 'vscode';
import { activeEditor, isUserFile, userFileOfTab } from '../workspace/editors';

const MAX_RECENT_FILES = 50;
const MAX_CLOSED_FILES = 10;

let recent: string[] = [];
let closed: string[] = [];

/** URIs, most recently used first. */
export const recentFiles = (): readonly string[] => recent;

/** URIs, most recently closed first. Some may have been opened again. */
export const closedFiles = (): readonly string[] => closed;

const withFirst = (list: string[], uri: string, max: number): string[] =>
  [uri, ...list.filter((other) => other !== uri)].slice(0, max);

function onUse(editor: vscode.TextEditor | undefined): void {
  const uri = editor?.document.uri;
  if (uri && isUserFile(uri)) recent = withFirst(recent, uri.toString(), MAX_RECENT_FILES);
}

function onTabs(change: vscode.TabChangeEvent): void {
  for (const uri of change.closed.map(userFileOfTab)) {
    if (uri && uri.scheme !== 'untitled') closed = withFirst(closed, uri.toString(), MAX_CLOSED_FILES);
  }
}

export function watchRecentFiles(): vscode.Disposable {
  onUse(activeEditor(isUserFile));
  return vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor(onUse),
    vscode.window.tabGroups.onDidChangeTabs(onTabs),
  );
}
