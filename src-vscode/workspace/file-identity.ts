// Which file a path leads to. One file can have many paths: through links, and by other spellings.
// `code SRC\App.ts` opens `src\app.ts`, and VS Code keeps what was typed.
import fs from 'node:fs';
import { win32 } from 'node:path';
import type { Uri } from 'vscode';
import { below, withSlash } from './path-strings';

/** What a machine offers for resolving paths. Tests pass those of other systems. */
export interface Resolver {
  platform: NodeJS.Platform;
  /** Asks the system, which also spells each name as the disk does. */
  bySystem: (path: string) => string;
  /** Follows the links one name at a time, and leaves the other names as they were given. */
  byLinks: (path: string) => string;
  namesIn: (folder: string) => string[];
}

const LOCAL_RESOLVER: Resolver = {
  platform: process.platform,
  bySystem: (path) => fs.realpathSync.native(path),
  byLinks: (path) => fs.realpathSync(path),
  namesIn: (folder) => fs.readdirSync(folder),
};

/**
 * The path with every link followed. What may be read is decided by this, so it throws when there is no such file,
 * or no telling where it is.
 */
export function resolveRealPath(path: string, resolver: Resolver = LOCAL_RESOLVER): string {
  if (resolver.platform !== 'win32') return resolver.bySystem(path);
  try {
    return onMappedDrive(resolver.bySystem(path), path, resolver);
  } catch {
    // Windows cannot name a file on a volume that its mount manager does not know, such as an ImDisk RAM disk.
    // Node reports that as EISDIR or UNKNOWN. A missing file fails this way too.
    const followed = resolver.byLinks(path);
    requireNoAlias(followed, resolver);
    return followed;
  }
}

/**
 * Windows resolves `Z:\p` on a mapped drive to `\\server\share\p`, and VS Code's Node refuses a server that is
 * not in `security.allowedUNCHosts`. So what lies on the drive keeps its letter.
 */
function onMappedDrive(resolved: string, given: string, resolver: Resolver): string {
  const drive = /^[a-z]:/i.exec(given)?.[0];
  if (!drive || !resolved.startsWith('\\\\')) return resolved;
  const root = `${drive.toUpperCase()}\\`;
  const onDrive = below(resolver.bySystem(root), resolved, win32);
  return onDrive === undefined ? resolved : win32.join(root, onDrive);
}

/** A short name (`ENV~1`), a stream (`.env::$DATA`) or a closing dot or space (`.env.`) may each open `.env`. */
const MAY_BE_ALIAS = /~\d|:|[. ]$/;

/** `byLinks` leaves an alias as it is, so `ENV~1` would pass for a harmless file. A folder lists only true names. */
function requireNoAlias(path: string, resolver: Resolver): void {
  for (let step = path; win32.dirname(step) !== step; step = win32.dirname(step)) {
    const name = win32.basename(step).toLowerCase();
    if (!MAY_BE_ALIAS.test(name)) continue;
    const isListed = resolver.namesIn(win32.dirname(step)).some((listed) => listed.toLowerCase() === name);
    if (!isListed) throw new Error(`${step} is another name for a file`);
  }
}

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

const LOCAL_IDENTIFIER: Identifier = { platform: process.platform, idOf: localIdOf };

/** Whether the platform's usual disks take `A.ts` for `a.ts`. */
export const usuallyFoldsCase = (platform: NodeJS.Platform): boolean =>
  platform === 'win32' || platform === 'darwin';

/** The same for all spellings that a disk might take for one. macOS also takes `e` and an accent for `é`. */
export const folded = (path: string): string => path.normalize('NFC').toLowerCase();

/** The disk decides, and not the platform: a Mac's disk may tell `A` from `a`, and `/mnt/c` under Linux may not. */
function isSamePath(a: string, b: string, { platform, idOf }: Identifier): boolean {
  if (a === b) return true;
  if (folded(a) !== folded(b)) return false;
  const id = idOf(a);
  if (id !== idOf(b)) return false;
  return id !== undefined || usuallyFoldsCase(platform);
}

export function isSameFile(a: Uri, b: Uri, identifier: Identifier = LOCAL_IDENTIFIER): boolean {
  if (a.toString() === b.toString()) return true;
  return a.scheme === 'file' && b.scheme === 'file' && isSamePath(a.fsPath, b.fsPath, identifier);
}

/** Finds the document of a file at or below `root`, under whichever spelling it was opened. */
export class OpenDocuments<Document extends { uri: Uri }> {
  private readonly byFoldedPath = new Map<string, Document[]>();

  constructor(
    private readonly root: Uri,
    documents: readonly Document[],
    private readonly identifier: Identifier = LOCAL_IDENTIFIER,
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
