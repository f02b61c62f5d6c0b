// What writing needs from outside, and what it is asked to do. The tests give it a disk and editors in memory.
import type { FileState } from '../target/file-state';

export interface FileAt extends FileState {
  path: string;
}

/** A creation has no `from`, and a deletion no `to`. A rename has both, with different paths. */
export interface FileChange {
  from?: FileAt;
  to?: FileAt;
}

/** Synchronous, so that nothing of ours comes between looking at a file and changing it. Failures throw. */
export interface Disk {
  exists(path: string): boolean;
  /** Whether its folder has that very spelling. True when the folder cannot be listed. */
  lists(path: string): boolean;
  /** Nothing when the path is free. */
  read(path: string): Buffer | undefined;
  /** Makes an empty file. It fails where the path is taken. */
  create(path: string, mode?: number): void;
  /** In place, so the file keeps its owner, mode and other links. A failure may leave it half written. */
  write(path: string, bytes: Buffer): void;
  /** It fails where `to` is taken. */
  rename(from: string, to: string): void;
  /** A file that is gone already is no failure. */
  remove(path: string): void;
  makeFolder(path: string): void;
  /** It never throws. */
  removeFolderIfEmpty(path: string): void;
  /** Absent where deleted files go to no trash. It fails on a drive that has none. */
  trash?: (path: string) => Promise<void>;
}

export interface Editors {
  /** Nothing when no editor has unsaved changes to the file. */
  unsavedText(path: string): string | undefined;
  /** Gives the file's editor this text, unsaved. */
  put(path: string, text: string): Promise<void>;
  /** Has the file's editor show what is on the disk, which drops its unsaved text. */
  reload(path: string): Promise<void>;
}

export interface World {
  disk: Disk;
  editors: Editors;
  /** Why the path may not be written at this moment, in words that follow its name. */
  whyForbidden(path: string): string | undefined;
  /** The path as the user is told it. */
  nameOf: (path: string) => string;
}
