// Lists, stats and reads local files, on plain disks and on those with quirks: OneDrive, iCloud, exFAT, a share.
// Also tells a binary file from text, by its content and never by its name.
import fs from 'node:fs';
import { UNWATCHED } from '../pace';

export interface Entry {
  name: string;
  kind: 'file' | 'folder' | 'link' | 'special';
}

interface Stat {
  kind: Entry['kind'];
  size: number;
  /** See `stampOf`. */
  stamp?: string;
}

type MaybePromise<T> = T | Promise<T>;

/** The size and the stamp are from before the read. */
interface FileRead extends Omit<Stat, 'kind'> {
  /** None when the file is over the limit. */
  bytes?: Buffer;
}

/** The files under one root, by paths with forward slashes. Calls throw when the path cannot be read. */
export interface Disk {
  /** The root's path, when `node:fs` and git can reach it. */
  localRoot?: string;
  /** `size` is the folder's own, from `stat`. On most disks it grows with the number of entries. */
  list(path: string, size?: number): Promise<Entry[]>;
  stat(path: string): MaybePromise<Stat>;
  read(path: string, maxBytes: number): MaybePromise<FileRead>;
}

type Times = Pick<fs.Stats, 'ino' | 'birthtimeMs' | 'mtimeMs' | 'ctimeMs' | 'size'>;

/**
 * A stamp is a text that changes whenever a file, or a folder's list of names, does. So what was read under the
 * same stamp need not be read again. There is none where the disk's times cannot promise that.
 */
export function stampOf(
  { ino, birthtimeMs, mtimeMs, ctimeMs, size }: Times,
  isFolder: boolean,
  now: number,
): string | undefined {
  // exFAT, FAT and many shares may leave a folder's times alone when it gains a file. Their round times give them
  // away: they count in hundredths of a second or in seconds, and other disks in fractions of a microsecond.
  if (isFolder && ctimeMs % 10 === 0) return undefined;
  // A second change within one tick of the disk's clock would leave the same times behind.
  const tickMs = ctimeMs % 1000 === 0 ? 2000 : 20;
  const isSettled = Math.abs(now - ctimeMs) > tickMs;
  return isSettled ? `${ino} ${birthtimeMs} ${mtimeMs} ${ctimeMs} ${size}` : undefined;
}

/**
 * A file that OneDrive, iCloud or Dropbox keeps online has a size and takes no room, and reading it waits for
 * the download. A sparse file looks the same, as does a tiny one on NTFS, so this is no reason to leave one out.
 */
export function mayBeOnlineOnly(
  stats: Pick<fs.Stats, 'size' | 'blocks'>,
  platform: NodeJS.Platform,
): boolean {
  return (platform === 'win32' || platform === 'darwin') && stats.size > 0 && stats.blocks === 0;
}

/**
 * What stays the same when a file moves. Its number alone is not enough, since a disk gives that of a deleted file
 * to the next new one. Nothing where the disk keeps no times of birth.
 */
export const identityOnDisk = ({
  ino,
  birthtimeMs,
}: Pick<Times, 'ino' | 'birthtimeMs'>): string | undefined =>
  ino > 0 && birthtimeMs > 0 ? `${ino} ${birthtimeMs}` : undefined;

export const changedAtInStamp = (stamp: string): number => Number(stamp.split(' ')[3]);

export function identityInStamp(stamp = ''): string | undefined {
  const [ino = 0, birthtimeMs = 0] = stamp.split(' ').map(Number);
  return identityOnDisk({ ino, birthtimeMs });
}

function kindOf(entry: fs.Dirent | fs.Stats): Entry['kind'] {
  if (entry.isFile()) return 'file';
  if (entry.isDirectory()) return 'folder';
  return entry.isSymbolicLink() ? 'link' : 'special';
}

export function statLocal(path: string): Stat {
  const stats = fs.statSync(path);
  return { kind: kindOf(stats), size: stats.size, stamp: stampOf(stats, stats.isDirectory(), Date.now()) };
}

const DOWNLOAD_MS = 20_000;

/** Off the main thread, where waiting for a download would freeze every extension. */
function readOnlineOnly(path: string): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(new Error('it is kept online, and did not download in time'));
    const timer = setTimeout(giveUp, DOWNLOAD_MS);
    void fs.promises
      .readFile(path)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}

function readLocal(path: string, maxBytes: number, platform: NodeJS.Platform): MaybePromise<FileRead> {
  // Opening a FIFO would otherwise wait for a writer.
  const file = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  try {
    const stats = fs.fstatSync(file);
    if (!stats.isFile()) throw new Error('it is not a regular file');
    const { size } = stats;
    if (size > maxBytes) return { size };
    const stamp = stampOf(stats, false, Date.now());
    if (mayBeOnlineOnly(stats, platform))
      return readOnlineOnly(path).then((bytes) => ({ size, stamp, bytes }));
    // `readFileSync` would ask for the size again, which makes reading many small files slower.
    const bytes = Buffer.allocUnsafe(size);
    let filled = 0;
    while (filled < size) {
      const got = fs.readSync(file, bytes, filled, size - filled, null);
      if (got === 0) break;
      filled += got;
    }
    return { size, stamp, bytes: bytes.subarray(0, filled) };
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

async function listLocal(path: string, size: number): Promise<Entry[]> {
  const entries =
    size > LARGE_FOLDER_BYTES
      ? await listInBatches(path)
      : fs.readdirSync(path, { withFileTypes: true }).map(entryOf);
  for (const entry of entries) {
    if (entry.kind !== 'link') continue;
    await UNWATCHED.pause();
    try {
      // A listing on Windows calls every reparse point a link, and under OneDrive each file and folder is one.
      // `lstat` says so only of symbolic links and junctions.
      entry.kind = kindOf(fs.lstatSync(`${path}/${entry.name}`));
    } catch {
      // What cannot be told from a link is not followed.
    }
  }
  return entries;
}

/** It blocks on purpose: in the extension host that is five times as fast as `fs.promises`. Callers pace it. */
export function localDisk(root: string, platform: NodeJS.Platform = process.platform): Disk {
  const at = (path: string): string => (path ? `${root}/${path}` : root);
  return {
    localRoot: root,
    list: (path, size = 0) => listLocal(at(path), size),
    stat: (path) => statLocal(at(path)),
    read: (path, maxBytes) => readLocal(at(path), maxBytes, platform),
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
  ENOSPC: 'the disk is full',
  EDQUOT: 'your share of the disk is used up',
  EFBIG: 'it would be larger than this system allows',
  EROFS: 'the disk is read-only',
  EIO: 'the disk reported an error',
  EEXIST: 'another file has the name',
  EXDEV: 'its new place is on another disk',
  EBUSY: 'another program has locked it',
  ERR_UNC_HOST_NOT_ALLOWED: 'its server is not in security.allowedUNCHosts',
};

/** Why a call failed, in words that follow "could not be read:" or "could not be written:". */
export function causeOf(error: unknown): string {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return CAUSES[code] ?? (code || message);
}

/** Even in UTF-16, three zero bytes in a row hold the character U+0000, which text does not. */
const ZEROS = Buffer.alloc(3);
const SAMPLE_CHARS = 4096;
/** Every control character of ASCII but tabs, line ends, form feeds and the escapes of a coloured log. */
const ODD_CONTROLS = /[\0-\b\x0e-\x1a\x1c-\x1f\x7f]/g;

/** True of nearly every image, archive and program, which are then not worth a call to VS Code's decoder. */
export const isPlainlyBinary = (bytes: Buffer): boolean => bytes.includes(ZEROS);

/** Whether what a decoder gave is binary after all. One odd character is allowed for: DOS ends files with one. */
export function isDecodedBinary(text: string): boolean {
  const sample = text.slice(0, SAMPLE_CHARS);
  const oddControls = sample.match(ODD_CONTROLS)?.length ?? 0;
  return text.includes('\0') || oddControls > 1 + sample.length / 50;
}
