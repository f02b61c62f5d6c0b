// One file can have several spellings: `code SRC\App.ts` opens `src\app.ts`, and VS Code keeps what was typed.
import fs from 'node:fs';
import type { Uri } from 'vscode';
import { withSlash } from './path-strings';

/** Tells files apart, whatever their spelling. */
export interface Identifier {
  platform: NodeJS.Platform;
  /** Nothing for a missing file, and on a disk that does not number its files. */
  idOf: (fsPath: string) => string | undefined;
}

export function localIdOf(fsPath: string): string | undefined {
  try {
    // Windows' file numbers do not fit a double.
    const { dev, ino } = fs.lstatSync(fsPath, { bigint: true });
    return ino === 0n ? undefined : `${dev} ${ino}`;
  } catch {
    return undefined;
  }
}

const THIS_MACHINE: Identifier = { platform: process.platform, idOf: localIdOf };

/** Whether the platform's usual disks take `A.ts` for `a.ts`. */
export const usuallyFoldsCase = (platform: NodeJS.Platform): boolean =>
  platform === 'win32' || platform === 'darwin';

/** The same for all spellings that a disk might take for one. macOS also takes `e` and an accent for `é`. */
export const folded = (path: string): string => path.normalize('NFC').toLowerCase();

/** The disk decides, since a Mac's may tell the cases apart, and `/mnt/c` under WSL does not. */
function isSamePath(a: string, b: string, { platform, idOf }: Identifier): boolean {
  if (a === b) return true;
  if (folded(a) !== folded(b)) return false;
  const id = idOf(a);
  if (id !== idOf(b)) return false;
  return id !== undefined || usuallyFoldsCase(platform);
}

export function isSameFile(a: Uri, b: Uri, identifier: Identifier = THIS_MACHINE): boolean {
  if (a.toString() === b.toString()) return true;
  return a.scheme === 'file' && b.scheme === 'file' && isSamePath(a.fsPath, b.fsPath, identifier);
}

/** Finds the document of a file at or below `root`, under whichever spelling it was opened. */
export class OpenDocuments<Document extends { uri: Uri }> {
  private readonly byFoldedPath = new Map<string, Document[]>();

  constructor(
    private readonly root: Uri,
    documents: readonly Document[],
    private readonly identifier: Identifier = THIS_MACHINE,
  ) {
    for (const document of documents) {
      const key = folded(document.uri.path);
      this.byFoldedPath.set(key, [...(this.byFoldedPath.get(key) ?? []), document]);
    }
  }

  /** The path of the root itself is `''`. */
  get(pathFromRoot: string): Document | undefined {
    if (this.byFoldedPath.size === 0) return undefined;
    const path = pathFromRoot ? withSlash(this.root.path) + pathFromRoot : this.root.path;
    const candidates = this.byFoldedPath.get(folded(path));
    if (!candidates) return undefined;
    const wanted = this.root.with({ path });
    return (
      candidates.find(({ uri }) => uri.toString() === wanted.toString()) ??
      candidates.find(({ uri }) => isSameFile(uri, wanted, this.identifier))
    );
  }
}
