import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import { isCredentialFile } from '../../src-shared/secrets/find';
import { causeOf } from '../files/disk';
import { below, isInGitFolder, nameOf } from '../files/path-strings';
import { diskAt } from '../files/virtual-disk';
import { placeOf } from './paths';

export function requireTrust(): void {
  if (vscode.workspace.isTrusted) return;
  throw new BridgeError(
    'WORKSPACE_NOT_TRUSTED',
    'This workspace is not trusted. In VS Code, run "Workspaces: Manage Workspace Trust" and trust it.',
  );
}

export function requireFolders(): readonly vscode.WorkspaceFolder[] {
  requireTrust();
  const folders = vscode.workspace.workspaceFolders;
  if (folders?.length) return folders;
  throw new BridgeError(
    'NO_WORKSPACE_OPEN',
    'No folder is open in VS Code. Open one with File > Open Folder.',
  );
}

/** One spelling for each file: no dot segments, no closing slash. */
export function parseUri(text: string): vscode.Uri {
  let uri: vscode.Uri;
  try {
    uri = vscode.Uri.parse(text, true);
  } catch {
    throw new BridgeError(
      'INVALID_REQUEST',
      'That is not a URI. Pass one from an item, such as file:///p/a.ts.',
    );
  }
  if (!uri.path.startsWith('/')) return uri;
  const tidy = uri.with({ path: path.posix.resolve('/', uri.path) });
  return tidy.scheme === 'file' ? tidy.with({ query: '', fragment: '' }) : tidy;
}

export function uriOfTab({ input }: vscode.Tab): vscode.Uri | undefined {
  if (input instanceof vscode.TabInputTextDiff || input instanceof vscode.TabInputNotebookDiff)
    return input.modified;
  const holdsFile =
    input instanceof vscode.TabInputText ||
    input instanceof vscode.TabInputNotebook ||
    input instanceof vscode.TabInputCustom;
  return holdsFile ? input.uri : undefined;
}

export function tabUris(): vscode.Uri[] {
  const uris = vscode.window.tabGroups.all.flatMap((group) =>
    group.tabs.flatMap((tab) => uriOfTab(tab) ?? []),
  );
  return [...new Map(uris.map((uri) => [uri.toString(), uri])).values()];
}

/** Also true of the editors that a tab holds without naming them: a notebook's cell, the old side of a diff. */
function isOpen(uri: vscode.Uri): boolean {
  const inner = vscode.window.visibleTextEditors.filter(({ document }) => document.uri.scheme !== 'output');
  const open = [...tabUris(), ...inner.map(({ document }) => document.uri)];
  return open.some((other) => other.toString() === uri.toString());
}

export function realPathOf(uri: vscode.Uri): string | undefined {
  try {
    return uri.scheme === 'file' ? fs.realpathSync.native(uri.fsPath) : undefined;
  } catch {
    return undefined;
  }
}

/** Tells the credential files below `root` by their full paths, since `root` may itself be `.docker` or `.aws`. */
export function credentialsBelow(root: vscode.Uri): (path: string) => boolean {
  const roots = [...new Set([root.path, realPathOf(root) ?? root.path])];
  return (inRoot) => roots.some((above) => isCredentialFile(`${above}/${inRoot}`));
}

/** The path by which `uri` is a credential file. A link with a harmless name may lead to one. */
export const credentialPathOf = (uri: vscode.Uri): string | undefined =>
  [uri.path, realPathOf(uri) ?? ''].find(isCredentialFile);

export const isInWorkspace = (realPath: string): boolean =>
  (vscode.workspace.workspaceFolders ?? []).some((folder) => {
    const root = realPathOf(folder.uri);
    return root !== undefined && below(root, realPath) !== undefined;
  });

const outside = (message: string): BridgeError => new BridgeError('OUTSIDE_WORKSPACE', message);

/** Throws unless `uri` lies, by real path, in a workspace folder, or is open in an editor. */
export async function requireServable(uri: vscode.Uri): Promise<void> {
  requireTrust();
  const name = nameOf(uri.path);
  const place = placeOf(uri);
  const open = isOpen(uri);
  // Decided before the disk is touched, so that the answer reveals nothing about files elsewhere.
  if (!place && !open) {
    if (uri.scheme === 'output')
      throw outside('The Output panel cannot be sent. Copy its text and paste it, or select code in a file.');
    requireFolders();
    throw outside(`${name} is outside the workspace. Open it in VS Code, or add its folder, to use it.`);
  }
  const real = realPathOf(uri);
  if (isInGitFolder(uri.path) || isInGitFolder(real ?? '')) {
    throw outside('What is in .git is never shared. Pick Git Diff for your changes.');
  }
  if (open || !place || (real && isInWorkspace(real))) return;
  const leaves = outside(`${name} is a link that may leave the workspace. Open it in VS Code to use it.`);
  if (real) throw leaves;
  // There is no real path for a missing file, nor on a virtual file system, where any link is refused.
  const disk = diskAt(place.folder.uri);
  for (let step = place.path; step && step !== '.'; step = path.posix.dirname(step)) {
    let kind: string;
    try {
      ({ kind } = await disk.stat(step));
    } catch (error) {
      throw new BridgeError(
        'FILE_BINARY_OR_READ_ERROR',
        `${name} could not be read: ${causeOf(error)}. Search for it again.`,
      );
    }
    if (kind === 'link' || disk.localRoot) throw leaves;
  }
}

export const isServable = (uri: vscode.Uri): Promise<boolean> =>
  requireServable(uri).then(
    () => true,
    () => false,
  );
