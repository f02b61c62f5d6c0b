import fs from 'node:fs';

export interface Entry {
  name: string;
  kind: 'file' | 'folder' | 'link' | 'special';
}

export interface Stat {
  kind: Entry['kind'];
  size: number;
  /** Changes whenever the file, or a folder's list of names, does. Absent when that cannot be promised. */
  stamp?: string;
}

type MaybePromise<T> = T | Promise<T>;

/** The files under one root, by paths with forward slashes. Calls throw when the path cannot be read. */
export interface Disk {
  /** The root's path, when `node:fs` and git can reach it. */
  localRoot?: string;
  /** `size` is the folder's own, from `stat`. On most disks it grows with the number of entries. */
  list(path: string, size?: number): MaybePromise<Entry[]>;
  stat(path: string): MaybePromise<Stat>;
  /** The bytes, or the size alone when there are more than `limit`. */
  read(path: string, limit: number): MaybePromise<Buffer | number>;
}

function kindOf(entry: fs.Dirent | fs.Stats): Entry['kind'] {
  if (entry.isFile()) return 'file';
  if (entry.isDirectory()) return 'folder';
  return entry.isSymbolicLink() ? 'link' : 'special';
}

export function statLocal(path: string): Stat {
  const stats = fs.statSync(path);
  // A second change within one tick of the file system's clock would leave the same times behind.
  // A time in whole seconds is the sign of a coarse clock, such as FAT's.
  const tickMs = stats.ctimeMs % 1000 === 0 ? 2000 : 20;
  const settled = Math.abs(Date.now() - stats.ctimeMs) > tickMs;
  const stamp = settled ? `${stats.ino} ${stats.mtimeMs} ${stats.ctimeMs}` : undefined;
  return { kind: kindOf(stats), size: stats.size, stamp };
}

function readLocal(path: string, limit: number): Buffer | number {
  // Opening a FIFO would otherwise wait for a writer.
  const file = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  try {
    const stats = fs.fstatSync(file);
    if (!stats.isFile()) throw new Error('it is not a regular file');
    if (stats.size > limit) return stats.size;
    const bytes = Buffer.allocUnsafe(stats.size);
    let filled = 0;
    while (filled < bytes.length) {
      const got = fs.readSync(file, bytes, filled, bytes.length - filled, null);
      if (got === 0) break;
      filled += got;
    }
    return bytes.subarray(0, filled);
  } finally {
    fs.closeSync(file);
  }
}

const entryOf = (entry: fs.Dirent): Entry => ({ name: entry.name, kind: kindOf(entry) });

/** Some 8,000 entries. One call that lists 100,000 stalls the extension host. */
const LARGE_FOLDER_BYTES = 256 * 1024;

async function listInBatches(path: string): Promise<Entry[]> {
  const entries: Entry[] = [];
  const folder = await fs.promises.opendir(path, { bufferSize: 2048 });
  for await (const entry of folder) entries.push(entryOf(entry));
  return entries;
}

/** Synchronous on purpose: in the extension host it is five times as fast as `fs.promises`. Callers pace it. */
export function localDisk(root: string): Disk {
  const at = (path: string): string => (path ? `${root}/${path}` : root);
  return {
    localRoot: root,
    list: (path, size = 0) =>
      size > LARGE_FOLDER_BYTES
        ? listInBatches(at(path))
        : fs.readdirSync(at(path), { withFileTypes: true }).map(entryOf),
    stat: (path) => statLocal(at(path)),
    read: (path, limit) => readLocal(at(path), limit),
  };
}

const CAUSES: Record<string, string> = {
  ENOENT: 'it no longer exists',
  FileNotFound: 'it no longer exists',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  NoPermissions: 'permission is denied',
  ELOOP: 'it is a link that leads in a circle',
  ENOTDIR: 'it is not a folder',
};

/** Why a read failed, in words that follow "could not be read:". */
export function causeOf(error: unknown): string {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return CAUSES[code] ?? (code || message);
}
