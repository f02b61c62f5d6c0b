import * as vscode from 'vscode';
import { localDisk, type Disk, type Entry } from './disk';
import { withoutSlash } from './path-strings';

function kindOf(type: vscode.FileType): Entry['kind'] {
  if (type & vscode.FileType.SymbolicLink) return 'link';
  if (type & vscode.FileType.Directory) return 'folder';
  return type & vscode.FileType.File ? 'file' : 'special';
}

/** `workspace.fs` is some fifty times slower than `node:fs`, so it serves only the schemes that need it. */
export function diskAt(root: vscode.Uri): Disk {
  if (root.scheme === 'file') return localDisk(root.fsPath);
  const { fs } = vscode.workspace;
  const at = (path: string): vscode.Uri => (path ? vscode.Uri.joinPath(root, withoutSlash(path)) : root);
  return {
    list: async (path) =>
      (await fs.readDirectory(at(path))).map(([name, type]) => ({ name, kind: kindOf(type) })),
    async stat(path) {
      const { type, size } = await fs.stat(at(path));
      return { kind: kindOf(type), size };
    },
    async read(path, limit) {
      const { size } = await fs.stat(at(path));
      return size > limit ? size : Buffer.from(await fs.readFile(at(path)));
    },
  };
}
