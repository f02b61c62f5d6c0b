// The real disk. VS Code's own save empties a file before it writes, and its rename lets other extensions add edits.
import fs from 'node:fs';
import { basename, dirname } from 'node:path';
import { folded } from '../../workspace/file-identity';
import type { Disk } from './world';

const entryAt = (path: string): fs.Stats | undefined => fs.lstatSync(path, { throwIfNoEntry: false });

function read(path: string): Buffer | undefined {
  const entry = entryAt(path);
  if (entry && !entry.isFile()) throw new Error('it is not a regular file');
  return entry && fs.readFileSync(path);
}

function create(path: string, mode?: number): void {
  fs.closeSync(fs.openSync(path, 'wx', mode));
  try {
    // The umask has taken some of the mode away.
    if (mode !== undefined) fs.chmodSync(path, mode);
  } catch {
    // FAT and some shares keep no modes.
  }
}

function write(path: string, bytes: Buffer): void {
  const file = fs.openSync(path, 'r+');
  try {
    // Cut first: a cut after the write would take off what another program has added to the new text.
    if (fs.fstatSync(file).size > bytes.length) fs.ftruncateSync(file, bytes.length);
    fs.writeFileSync(file, bytes);
    // A share may report only now that it is full.
    fs.fsyncSync(file);
  } finally {
    fs.closeSync(file);
  }
}

function namesBeside(path: string): string[] {
  try {
    return fs.readdirSync(dirname(path));
  } catch {
    return [basename(path)];
  }
}

function rename(from: string, to: string): void {
  // After `button.ts` has gone, Linux still answers for `Button.ts` for a second, on a FUSE disk that ignores case.
  const isTaken = entryAt(to) && namesBeside(to).some((name) => folded(name) === folded(basename(to)));
  if (isTaken) throw Object.assign(new Error(`${to} exists`), { code: 'EEXIST' });
  fs.renameSync(from, to);
}

function removeFolderIfEmpty(path: string): void {
  try {
    // Windows would also remove a link that has taken the folder's place.
    if (entryAt(path)?.isDirectory()) fs.rmdirSync(path);
  } catch {
    // It holds the user's own files by now.
  }
}

export const LOCAL_DISK: Disk = {
  exists: (path) => entryAt(path) !== undefined,
  lists: (path) => namesBeside(path).includes(basename(path)),
  read,
  create,
  write,
  rename,
  remove: (path) => entryAt(path) && fs.unlinkSync(path),
  makeFolder: (path) => fs.mkdirSync(path),
  removeFolderIfEmpty,
};
