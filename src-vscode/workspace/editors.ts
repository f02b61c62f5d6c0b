import * as vscode from 'vscode';
import { isInGitFolder } from '../files/path-strings';
import { uriOfTab } from './access';

const OWN_SCHEMES = ['file', 'untitled', 'vscode-remote', 'vscode-notebook-cell'];

/** False for output panels, git's virtual documents, input boxes and the like. */
export function isUserFile(uri: vscode.Uri): boolean {
  if (isInGitFolder(uri.path)) return false;
  return (
    OWN_SCHEMES.includes(uri.scheme) ||
    (vscode.workspace.workspaceFolders ?? []).some((folder) => folder.uri.scheme === uri.scheme)
  );
}

export function fileOfTab(tab: vscode.Tab): vscode.Uri | undefined {
  const uri = uriOfTab(tab);
  return uri && isUserFile(uri) ? uri : undefined;
}

/** An output panel with focus counts as VS Code's active editor; the file in the active tab is meant then. */
export function currentEditor(): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors, tabGroups } = vscode.window;
  if (activeTextEditor && isUserFile(activeTextEditor.document.uri)) return activeTextEditor;
  const tab = tabGroups.activeTabGroup.activeTab;
  const uri = tab && fileOfTab(tab)?.toString();
  return visibleTextEditors.find((editor) => editor.document.uri.toString() === uri);
}
