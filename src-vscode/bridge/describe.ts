import * as vscode from 'vscode';
import { version } from '../../package.json';
import type { Job } from '../../src-shared/peer';
import type { Item, Workspace } from '../../src-shared/protocol';
import { within } from '../../src-shared/time';
import { isInGitFolder } from '../files/path-strings';
import { indexOf } from '../index/cache';
import { filterTypeOf } from '../index/folder-index';
import { tabUris, uriOfTab } from '../workspace/access';
import { authority, itemOf, windowId } from '../workspace/items';
import { snippetsOf } from '../workspace/selection';

let focusedAt = vscode.window.state.focused ? Date.now() : 0;

export function trackFocus(): vscode.Disposable {
  let focused = vscode.window.state.focused;
  return vscode.window.onDidChangeWindowState((state) => {
    // The event also fires when the window merely goes idle.
    if (state.focused && (state.active || !focused)) focusedAt = Date.now();
    focused = state.focused;
  });
}

export function activeUri(): vscode.Uri | undefined {
  const { activeTab } = vscode.window.tabGroups.activeTabGroup;
  return activeTab && uriOfTab(activeTab);
}

export async function describeWorkspace(job: Job): Promise<Workspace> {
  const { isTrusted: trusted, workspaceFolders = [], name = 'No folder' } = vscode.workspace;
  const fileItems = (uris: (vscode.Uri | undefined)[]): Item[] =>
    uris.flatMap((uri) =>
      trusted && uri && !isInGitFolder(uri.path) ? itemOf({ kind: 'file', uri: uri.toString() }) : [],
    );
  const folders = await Promise.all(
    workspaceFolders.map(async (folder) => {
      const root = trusted ? await within(1000, indexOf(folder).list('', job)) : undefined;
      return {
        uri: folder.uri.toString(),
        name: folder.name,
        filterType: root ? filterTypeOf(root) : 'default',
      };
    }),
  );
  const [activeFile = null] = fileItems([activeUri()]);
  const editor = vscode.window.activeTextEditor;
  const selects =
    activeFile &&
    editor?.document.uri.scheme !== 'output' &&
    editor?.selections.some(({ isEmpty }) => !isEmpty);
  return {
    protocol: 1,
    version,
    windowId,
    authority,
    focusedAt,
    name,
    trusted,
    folders,
    activeFile,
    openFiles: fileItems(tabUris()),
    selections: editor && selects ? snippetsOf(editor).map((source) => itemOf(source)) : [],
  };
}
