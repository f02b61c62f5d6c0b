// How a URI is named to the user, and where it lies in the workspace.
import path from 'node:path';
import * as vscode from 'vscode';
import { setting } from '../settings';
import { originOf } from './origin';
import { below, fullPath, withoutSlash, withSlash } from './path-strings';
import { withVersion } from './version-words';

/** A workspace folder, and a path from it. The path of the folder itself is `''`. */
export interface Place {
  folder: vscode.WorkspaceFolder;
  path: string;
}

export const workspaceFolders = (): readonly vscode.WorkspaceFolder[] =>
  vscode.workspace.workspaceFolders ?? [];

export function absolutePath(uri: vscode.Uri): string {
  return uri.scheme === 'file' ? fullPath(uri.fsPath) : uri.path;
}

export function placeOf(uri: vscode.Uri): Place | undefined {
  const folder = vscode.workspace.getWorkspaceFolder(uri);
  if (!folder) return undefined;
  const inFolder =
    uri.scheme === 'file'
      ? below(folder.uri.fsPath, uri.fsPath)
      : below(folder.uri.path, uri.path, path.posix);
  return inFolder === undefined ? undefined : { folder, path: inFolder };
}

/** The URI at a path from `root`. The path may end in a slash, as a folder's does in the index. */
export const uriBelow = (root: vscode.Uri, fromRoot: string): vscode.Uri =>
  fromRoot ? vscode.Uri.joinPath(root, withoutSlash(fromRoot)) : root;

/** What precedes the paths in a folder: its name when there are several folders, and otherwise nothing. */
export const relativePrefixOf = (folder: vscode.WorkspaceFolder): string =>
  workspaceFolders().length === 1 ? '' : `${folder.name}/`;

/** A file outside the workspace has its full path. A revision or a cell has the path of its file. */
export function relativePath(uri: vscode.Uri): string {
  const { file } = originOf(uri);
  const place = placeOf(file);
  if (!place) return absolutePath(file);
  return place.path ? relativePrefixOf(place.folder) + place.path : place.folder.name;
}

/** The path in a block's header, in the user's `pathStyle`. */
export const shownPath = (uri: vscode.Uri): string =>
  setting('pathStyle') === 'relative' ? relativePath(uri) : absolutePath(originOf(uri).file);

/** For a list, where nothing else says that line numbers count in a revision or a cell: `a.ipynb (cell 2)`. */
export const listedPath = (uri: vscode.Uri): string => withVersion(relativePath(uri), originOf(uri));

/** What turns a path from `folder` into its `shownPath`, with no URI made for each file. */
export const pathPrefixOf = (folder: vscode.WorkspaceFolder): string =>
  setting('pathStyle') === 'relative' ? relativePrefixOf(folder) : withSlash(absolutePath(folder.uri));
