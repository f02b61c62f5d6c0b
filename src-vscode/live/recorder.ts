import * as vscode from 'vscode';
import { fileOfTab, isUserFile } from '../workspace/editors';
import { watchDebugging } from './debug-log';
import { watchEditing } from './event-log';
import { watchTerminals } from './terminal-log';

const MAX_RECENT_FILES = 50;
const MAX_CLOSED_FILES = 10;

let recent: string[] = [];
let closed: string[] = [];

/** URIs, most recently used first. */
export const recentFiles = (): string[] => recent;

/** URIs, most recently closed first. Some may have been opened again. */
export const closedFiles = (): string[] => closed;

const withFirst = (list: string[], uri: string, max: number): string[] =>
  [uri, ...list.filter((other) => other !== uri)].slice(0, max);

function onUse(editor: vscode.TextEditor | undefined): void {
  const uri = editor?.document.uri;
  if (uri && isUserFile(uri)) recent = withFirst(recent, uri.toString(), MAX_RECENT_FILES);
}

function onTabs(change: vscode.TabChangeEvent): void {
  for (const uri of change.closed.map(fileOfTab)) {
    if (uri && uri.scheme !== 'untitled') closed = withFirst(closed, uri.toString(), MAX_CLOSED_FILES);
  }
}

export function startRecording(): vscode.Disposable {
  onUse(vscode.window.activeTextEditor);
  return vscode.Disposable.from(
    watchEditing(),
    watchTerminals(),
    watchDebugging(),
    vscode.window.onDidChangeActiveTextEditor(onUse),
    vscode.window.tabGroups.onDidChangeTabs(onTabs),
  );
}
