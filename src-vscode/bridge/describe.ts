// The answer to `get_workspace`: what this window has open, for the picker's menu.
import * as vscode from 'vscode';
import { version } from '../../package.json';
import type { FilterType, Item, Workspace } from '../../src-shared/protocol';
import { SOURCE_KINDS } from '../../src-shared/source-kinds';
import { within } from '../../src-shared/time';
import { indexOf } from '../index/cache';
import { filterTypeOf } from '../index/ignore-scope';
import type { Job } from '../pace';
import {
  activeEditor,
  activeFile,
  hasSelection,
  isOutputPanel,
  snippetsOf,
  tabUris,
} from '../workspace/editors';
import { authority, itemOf, windowId } from '../workspace/items';
import { isVersionControlData } from '../workspace/path-strings';
import { workspaceFolders } from '../workspace/paths';
import { msBetween, now, type Moment } from './clocks';

const LISTING_MS = 1000;

let lastFocus: Moment | undefined = vscode.window.state.focused ? now() : undefined;

export function trackFocus(): vscode.Disposable {
  let wasFocused = vscode.window.state.focused;
  return vscode.window.onDidChangeWindowState(({ focused, active }) => {
    // The event also fires when the window merely goes idle.
    if (focused && (active || !wasFocused)) lastFocus = now();
    wasFocused = focused;
  });
}

async function filterTypeIn(folder: vscode.WorkspaceFolder, job: Job): Promise<FilterType> {
  if (!vscode.workspace.isTrusted) return 'default';
  const root = await within(LISTING_MS, indexOf(folder).list('', job));
  return root ? filterTypeOf(root.scope) : 'default';
}

function fileItem(uri: vscode.Uri | undefined): Item | undefined {
  if (!uri || !vscode.workspace.isTrusted || isVersionControlData(uri.path)) return undefined;
  return itemOf({ kind: 'file', uri: uri.toString() });
}

function selectionItems(): Item[] {
  const editor = activeEditor();
  if (!editor || isOutputPanel(editor.document.uri) || !hasSelection(editor)) return [];
  return snippetsOf(editor).map((source) => itemOf(source));
}

export async function describeWorkspace(job: Job): Promise<Workspace> {
  const folders = await Promise.all(
    workspaceFolders().map(async (folder) => ({
      uri: folder.uri.toString(),
      name: folder.name,
      filterType: await filterTypeIn(folder, job),
    })),
  );
  const active = fileItem(activeFile());
  return {
    protocol: 1,
    version,
    windowId,
    authority,
    focusedAt: lastFocus?.wall ?? 0,
    focusedAgoMs: lastFocus && msBetween(lastFocus, now()),
    name: vscode.workspace.name ?? 'No folder',
    trusted: vscode.workspace.isTrusted,
    folders,
    activeFile: active ?? null,
    openFiles: tabUris().flatMap((uri) => fileItem(uri) ?? []),
    selections: active ? selectionItems() : [],
    kinds: Object.keys(SOURCE_KINDS),
  };
}
