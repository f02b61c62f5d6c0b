import path from 'node:path';
import * as vscode from 'vscode';
import { below, fullPath } from '../files/path-strings';
import { setting } from '../settings';

export function absolutePath(uri: vscode.Uri): string {
  return uri.scheme === 'file' ? fullPath(uri.fsPath) : uri.path;
}

/** The workspace folder that holds `uri`, and the path from it. */
export function placeOf(uri: vscode.Uri): { folder: vscode.WorkspaceFolder; path: string } | undefined {
  const folder = vscode.workspace.getWorkspaceFolder(uri);
  if (!folder) return undefined;
  const inFolder =
    uri.scheme === 'file'
      ? below(folder.uri.fsPath, uri.fsPath)
      : below(folder.uri.path, uri.path, path.posix);
  return inFolder === undefined ? undefined : { folder, path: inFolder };
}

/** Starts with the folder's name when there are several. A file outside them has its full path. */
export function relativePath(uri: vscode.Uri): string {
  const place = placeOf(uri);
  if (!place) return absolutePath(uri);
  if (!place.path) return place.folder.name;
  return vscode.workspace.workspaceFolders?.length === 1 ? place.path : `${place.folder.name}/${place.path}`;
}

export const shownPath = (uri: vscode.Uri): string =>
  setting('pathStyle') === 'relative' ? relativePath(uri) : absolutePath(uri);

export const uriIn = (folder: vscode.WorkspaceFolder, inFolder: string): vscode.Uri =>
  inFolder ? vscode.Uri.joinPath(folder.uri, inFolder.replace(/\/$/, '')) : folder.uri;
