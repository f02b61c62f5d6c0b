// Which file a path leads to. One file can have many paths: through links, and by other spellings.
// `code SRC\App.ts` opens `src\app.ts`, and VS Code keeps what was typed.
import fs from 'node:fs';
import { win32 } from 'node:path';
import type { Uri } from 'vscode';
import { below, withSlash } from './path-strings';

/**
 * The path with every link followed. What may be read is decided by this, so it throws when there is no such file,
 * or no telling where it is.
 */
export function resolveRealPath(path: string): string {
  // The system's own call also spells each name as the disk does.
  if (process.platform !== 'win32') return fs.realpathSync.native(path);
  try {
    return onMappedDrive(fs.realpathSync.native(path), path);
  } catch {
    // Windows cannot name a file on a volume that its mount manager does not know, such as an ImDisk RAM disk.
    // Node then follows the links one name at a time. A missing file fails this way too.
    const followed = fs.realpathSync(path);
    requireNoAlias(followed);
    return followed;
  }
}

/**
 * Windows resolves `Z:\p` on a mapped drive to `\\server\share\p`, and VS Code's Node refuses a server that is
 * not in `security.allowedUNCHosts`. So what lies on the drive keeps its letter.
 */
function onMappedDrive(resolved: string, given: string): string {
  const drive = /^[a-z]:/i.exec(given)?.[0];
  if (!drive || !resolved.startsWith('\\\\')) return resolved;
  const root = `${drive.toUpperCase()}\\`;
  const onDrive = below(fs.realpathSync.native(root), resolved, win32);
  return onDrive === undefined ? resolved : win32.join(root, onDrive);
}

/** A short name (`ENV~1`), a stream (`.env::$DATA`) or a closing dot or space (`.env.`) may each open `.env`. */
const MAY_BE_ALIAS = /~\d|:|[. ]$/;

/** Node leaves an alias as it is, so `ENV~1` would pass for a harmless file. A folder lists only true names. */
function requireNoAlias(path: string): void {
  for (let step = path; win32.dirname(step) !== step; step = win32.dirname(step)) {
    const name = win32.basename(step).toLowerCase();
    if (!MAY_BE_ALIAS.test(name)) continue;
    const isListed = fs.readdirSync(win32.dirname(step)).some((listed) => listed.toLowerCase() === name);
    if (!isListed) throw new Error(`${step} is another name for a file`);
  }
}

/** Tells files apart, whatever their spelling. Nothing for a missing file, or a disk that does not number them. */
export function localIdOf(fsPath: string): string | undefined {
  try {
    // Windows' file numbers do not fit a double.
    const { dev, ino } = fs.lstatSync(fsPath, { bigint: true });
    return ino === 0n ? undefined : `${dev} ${ino}`;
  } catch {
    return undefined;
  }
}

/** Whether the platform's usual disks take `A.ts` for `a.ts`. */
export const usuallyFoldsCase = (platform: NodeJS.Platform): boolean =>
  platform === 'win32' || platform === 'darwin';

/** The same for all spellings that a disk might take for one. macOS also takes `e` and an accent for `é`. */
export const folded = (path: string): string => path.normalize('NFC').toLowerCase();

/** The disk decides, and not the platform: a Mac's disk may tell `A` from `a`, and `/mnt/c` under Linux may not. */
export function isSameFile(a: Uri, b: Uri): boolean {
  if (a.toString() === b.toString()) return true;
  if (a.scheme !== 'file' || b.scheme !== 'file' || folded(a.fsPath) !== folded(b.fsPath)) return false;
  if (a.fsPath === b.fsPath) return true;
  const id = localIdOf(a.fsPath);
  return id === localIdOf(b.fsPath) && (id !== undefined || usuallyFoldsCase(process.platform));
}

/** Finds the document of a file at or below `root`, under whichever spelling it was opened. */
export class OpenDocuments<Document extends { uri: Uri }> {
  private readonly foldedPaths: Set<string>;

  constructor(
    private readonly root: Uri,
    private readonly documents: readonly Document[],
  ) {
    this.foldedPaths = new Set(documents.map(({ uri }) => folded(uri.path)));
  }

  /** The path of the root itself is `''`. */
  get(pathFromRoot: string): Document | undefined {
    if (this.documents.length === 0) return undefined;
    const path = pathFromRoot ? withSlash(this.root.path) + pathFromRoot : this.root.path;
    if (!this.foldedPaths.has(folded(path))) return undefined;
    const wanted = this.root.with({ path });
    const spellings = this.documents.filter(({ uri }) => isSameFile(uri, wanted));
    return spellings.find(({ uri }) => uri.toString() === wanted.toString()) ?? spellings[0];
  }
}
