// What may be read: a trusted workspace, inside its folders by real path or open in an editor, never `.git` or its like.
import path from 'node:path';
import * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import { isCredentialFile } from '../secrets/credential-files';
import { setting } from '../settings';
import { causeOf } from './disk';
import { isOpen, isOutputPanel } from './editors';
import { resolveRealPath } from './file-identity';
import { below, isVersionControlData, nameOf } from './path-strings';
import { diskAt, placeOf, workspaceFolders, type Place } from './paths';

export function requireTrust(): void {
  if (vscode.workspace.isTrusted) return;
  throw new BridgeError(
    'WORKSPACE_NOT_TRUSTED',
    'This workspace is not trusted. In VS Code, run "Workspaces: Manage Workspace Trust" and trust it.',
  );
}

export function requireFolders(): readonly vscode.WorkspaceFolder[] {
  requireTrust();
  const folders = workspaceFolders();
  if (folders.length > 0) return folders;
  throw new BridgeError(
    'NO_WORKSPACE_OPEN',
    'No folder is open in VS Code. Open one with File > Open Folder.',
  );
}

export function requireEditsAllowed(doing = 'Applying replies'): void {
  requireFolders();
  if (setting('allowEdits')) return;
  const advice = 'To use it, turn on ctxbridge.allowEdits in VS Code’s user settings.';
  throw new BridgeError('EDITS_TURNED_OFF', `${doing} is turned off. ${advice}`);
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

/** The path with every link followed. A missing file has none, nor has one on a virtual file system. */
export function realPathOf(uri: vscode.Uri): string | undefined {
  try {
    return uri.scheme === 'file' ? resolveRealPath(uri.fsPath) : undefined;
  } catch {
    return undefined;
  }
}

/** The path by which `uri` is a credential file. A link with a harmless name may lead to one. */
export const credentialPathOf = (uri: vscode.Uri): string | undefined =>
  [uri.path, realPathOf(uri) ?? ''].find(isCredentialFile);

/** The first of `folders` that holds a real path, and the path from there. A folder may itself be a link. */
export function placeOfRealPath(realPath: string, folders = workspaceFolders()): Place | undefined {
  for (const folder of folders) {
    const root = realPathOf(folder.uri);
    const path = root === undefined ? undefined : below(root, realPath);
    if (path !== undefined) return { folder, path };
  }
  return undefined;
}

const outside = (message: string): BridgeError => new BridgeError('OUTSIDE_WORKSPACE', message);

const linkMayLeave = (name: string): BridgeError =>
  outside(`${name} is a link that may leave the workspace. Open it in VS Code to use it.`);

/** Throws unless `uri` lies, by real path, in a workspace folder, or is open in an editor. */
export async function requireServable(uri: vscode.Uri, isInEditor = isOpen): Promise<void> {
  requireTrust();
  const name = nameOf(uri.path);
  const place = placeOf(uri);
  // Decided before the disk is touched, so that the answer reveals nothing about files elsewhere.
  if (!place && !isInEditor(uri)) {
    if (isOutputPanel(uri)) {
      throw outside('The Output panel cannot be sent. Copy its text and paste it, or select code in a file.');
    }
    requireFolders();
    throw outside(`${name} is outside the workspace. Open it in VS Code, or add its folder, to use it.`);
  }
  const realPath = realPathOf(uri);
  if (isVersionControlData(uri.path) || isVersionControlData(realPath ?? '')) {
    throw outside(
      'Version control data, such as .git or .svn, is never shared. Pick the working file instead.',
    );
  }
  const isInside = realPath !== undefined && placeOfRealPath(realPath) !== undefined;
  if (!place || isInside || isInEditor(uri)) return;
  if (realPath !== undefined) throw linkMayLeave(name);
  return requireNoLinkOnTheWay(place, name);
}

/** For a file with no real path. Nothing tells where a link on a virtual file system leads, so any is refused. */
async function requireNoLinkOnTheWay(place: Place, name: string): Promise<void> {
  const disk = diskAt(place.folder.uri);
  for (let step = place.path; step && step !== '.'; step = path.posix.dirname(step)) {
    let kind: string;
    try {
      kind = (await disk.stat(step)).kind;
    } catch (error) {
      throw new BridgeError(
        'FILE_BINARY_OR_READ_ERROR',
        `${name} could not be read: ${causeOf(error)}. Search for it again.`,
      );
    }
    // A local file that exists and yet has no real path may lie anywhere, as a link may.
    if (kind === 'link' || disk.localRoot) throw linkMayLeave(name);
  }
}

/** To ask about many files, pass one `isOpenNow()`, which lists the tabs only once. */
export async function isServable(uri: vscode.Uri, isInEditor = isOpen): Promise<boolean> {
  try {
    await requireServable(uri, isInEditor);
    return true;
  } catch {
    return false;
  }
}
