// What a URI stands for: its place in the workspace, its name for the user, the file behind it, and its disk.
import path from 'node:path';
import * as vscode from 'vscode';
import { setting } from '../settings';
import { localDisk, type Disk, type Entry } from './disk';
import { below, fullPath, withoutSlash, withSlash, withVersion, type Version } from './path-strings';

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

/** Whether a local file or folder lies below one of `outers`. None lies below itself. */
export const isBelowAny = (outers: { uri: vscode.Uri }[], inner: vscode.Uri): boolean =>
  outers.some((outer) => below(outer.uri.fsPath, inner.fsPath));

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

/** Put before a path from `folder`, this gives its `shownPath`, with no URI made for each file. */
export const pathPrefixOf = (folder: vscode.WorkspaceFolder): string =>
  setting('pathStyle') === 'relative' ? relativePrefixOf(folder) : withSlash(absolutePath(folder.uri));

/**
 * The file behind what an editor shows, which may be one of its revisions, a proposed text, or one cell of a notebook.
 * The old side of a git diff of `a.ts` has the origin `{file: a.ts, revision: 'HEAD'}`.
 */
interface DocumentOrigin extends Version {
  file: vscode.Uri;
}

/** Our words for the Git extension's refs that name no commit. `''` and `~` both mean the index. */
const GIT_REVISIONS: Record<string, string> = {
  '': 'staged',
  '~': 'index',
  '~1': 'merge base',
  ':1': 'merge base',
  '~2': 'ours',
  ':2': 'ours',
  '~3': 'theirs',
  ':3': 'theirs',
};

/** The query of a `git:` URI is JSON, such as `{"path": "/p/a.ts", "ref": "HEAD"}`. */
function originInGit(uri: vscode.Uri): DocumentOrigin {
  try {
    const { path, ref } = JSON.parse(uri.query) as { path: string; ref: string };
    const revision = GIT_REVISIONS[ref] ?? ref.replace(/^([\da-f]{8})[\da-f]{32,}/, '$1');
    return { file: vscode.Uri.file(path), revision };
  } catch {
    return { file: uri };
  }
}

export const REVIEW_SCHEME = 'ctxbridge-review';
/** How the title of a review's tab starts. */
export const REVIEW_TITLE = 'Proposed Edits #';

/** The query of a review's document names its `revision`, and its `file` unless the code has no place yet. */
function originInReview(uri: vscode.Uri): DocumentOrigin {
  const query = new URLSearchParams(uri.query);
  const file = query.get('file');
  return { file: file ? vscode.Uri.parse(file) : uri, revision: query.get('revision') ?? undefined };
}

function originOfCell(uri: vscode.Uri): DocumentOrigin {
  for (const notebook of vscode.workspace.notebookDocuments) {
    if (notebook.uri.path !== uri.path) continue;
    const cell = notebook.getCells().find(({ document }) => document.uri.toString() === uri.toString());
    if (cell) return { ...originOf(notebook.uri), cell: cell.index + 1 };
  }
  return { file: uri };
}

/** Other extensions, and Local History, put old text beside a file under schemes of their own. */
function originInDiff(uri: vscode.Uri): DocumentOrigin {
  const inputs = vscode.window.tabGroups.all.flatMap((group) => group.tabs.map((tab) => tab.input));
  const diff = inputs
    .filter((input) => input instanceof vscode.TabInputTextDiff)
    .find(({ original, modified }) =>
      [original, modified].some((side) => side.toString() === uri.toString()),
    );
  if (!diff) return { file: uri };
  // Most extensions keep the file's path in their URI. Local History does not, but its diff's new side is the file.
  const samePath = vscode.Uri.file(uri.path);
  const hasOwnPath = !vscode.workspace.getWorkspaceFolder(samePath) && diff.modified.scheme === 'file';
  const file = hasOwnPath ? diff.modified : samePath;
  const side = diff.original.toString() === uri.toString() ? 'old' : 'new';
  return { file, revision: `${side} side of a ${uri.scheme} diff` };
}

export function originOf(uri: vscode.Uri): DocumentOrigin {
  if (uri.scheme === 'file' || uri.scheme === 'untitled') return { file: uri };
  if (uri.scheme === 'git') return originInGit(uri);
  if (uri.scheme === REVIEW_SCHEME) return originInReview(uri);
  if (uri.scheme === 'vscode-notebook-cell') return originOfCell(uri);
  return vscode.workspace.getWorkspaceFolder(uri) ? { file: uri } : originInDiff(uri);
}

export function versionOf(uri: vscode.Uri): Version {
  const { revision, cell } = originOf(uri);
  return { revision, cell };
}

/** The lines that a block's header gains. */
export function versionLines(uri: vscode.Uri): string[] {
  const { revision, cell } = originOf(uri);
  const lines: string[] = [];
  if (revision) lines.push(`revision: ${revision}`);
  if (cell) lines.push(`cell: ${cell}`);
  return lines;
}

function kindOf(type: vscode.FileType): Entry['kind'] {
  if (type & vscode.FileType.SymbolicLink) return 'link';
  if (type & vscode.FileType.Directory) return 'folder';
  return type & vscode.FileType.File ? 'file' : 'special';
}

/** `workspace.fs` is some fifty times slower than `node:fs`, so it serves only the schemes that need it. */
export function diskAt(root: vscode.Uri): Disk {
  if (root.scheme === 'file') return localDisk(root.fsPath);
  const { fs } = vscode.workspace;
  const at = (path: string): vscode.Uri => uriBelow(root, path);
  return {
    list: async (path) =>
      (await fs.readDirectory(at(path))).map(([name, type]) => ({ name, kind: kindOf(type) })),
    async stat(path) {
      const { type, size } = await fs.stat(at(path));
      return { kind: kindOf(type), size };
    },
    async read(path, maxBytes) {
      const { size } = await fs.stat(at(path));
      return size > maxBytes ? { size } : { size, bytes: Buffer.from(await fs.readFile(at(path))) };
    },
  };
}
