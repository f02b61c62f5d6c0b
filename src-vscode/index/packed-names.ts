// Lays the index's names out for searching, and reuses that layout for the folders that have not changed.
import { keyOf, lettersOf, type Key } from './fuzzy';

/** The names in one folder. The folder's path, and the name of each subfolder, end in a slash. */
export interface FolderNames {
  path: string;
  names: string[];
}

/**
 * Neighbouring folders as one text, with one entry a line: a folder's path, its names, the next folder's path.
 * Two small folders give "src/\na.ts\nb.ts\ndocs/\nc.md". A search mostly waits for memory, and one text is
 * read straight through, where an object for each name would lie anywhere.
 */
export interface NamePack extends Key {
  folders: FolderNames[];
  /** For each folder the entry that holds its path, and then the number of entries: 0, 3, 5. */
  folderEntries: Int32Array;
  /** For each entry its offset in the text, and then where one more would start: 0, 5, 10, 15, 21, 26. */
  starts: Int32Array;
  /** For each entry its `lettersOf`. A folder's include those of its names. */
  letters: Int32Array;
}

export function packNames(folders: FolderNames[]): NamePack {
  const keys: Key[] = [];
  const folderEntries = new Int32Array(folders.length + 1);
  for (const [index, { path, names }] of folders.entries()) {
    keys.push(keyOf(path), ...names.map(keyOf));
    folderEntries[index + 1] = keys.length;
  }
  const starts = new Int32Array(keys.length + 1);
  const letters = new Int32Array(keys.length);
  for (let folder = 0; folder < folders.length; folder++) {
    const pathEntry = folderEntries[folder]!;
    for (let entry = pathEntry; entry < folderEntries[folder + 1]!; entry++) {
      const { folded } = keys[entry]!;
      starts[entry + 1] = starts[entry]! + folded.length + 1;
      letters[entry] = lettersOf(folded);
      letters[pathEntry]! |= letters[entry]!;
    }
  }
  const joined = (form: keyof Key): string => keys.map((key) => key[form]).join('\n');
  return { folders, folderEntries, starts, letters, text: joined('text'), folded: joined('folded') };
}

/** Packs are small, so that a search can pause between two, and a changed folder costs little to pack again. */
const MAX_NAMES = 1000;

const slicesByFolder = new WeakMap<FolderNames, FolderNames[]>();
const packsByFirstFolder = new WeakMap<FolderNames, NamePack>();

/** A large folder as several with the same path. They are kept, so that their packs are found again. */
function slicesOf(folder: FolderNames): FolderNames[] {
  const known = slicesByFolder.get(folder);
  if (known) return known;
  const slices: FolderNames[] = [];
  for (let at = 0; at < folder.names.length; at += MAX_NAMES) {
    slices.push({ path: folder.path, names: folder.names.slice(at, at + MAX_NAMES) });
  }
  slicesByFolder.set(folder, slices);
  return slices;
}

/** Stops where another pack starts, so that one changed folder leaves the later packs as they are. */
function foldersForOnePack(folders: FolderNames[], start: number): FolderNames[] {
  let entries = 0;
  let end = start;
  while (end < folders.length) {
    const folder = folders[end]!;
    entries += folder.names.length + 1;
    if (end > start && (entries > MAX_NAMES || packsByFirstFolder.has(folder))) break;
    end++;
  }
  return folders.slice(start, end);
}

/** The pack that starts at `folders[start]`. It is reused while its folders are still the same objects. */
function packAt(folders: FolderNames[], start: number): NamePack {
  const first = folders[start]!;
  const known = packsByFirstFolder.get(first);
  if (known?.folders.every((folder, index) => folder === folders[start + index])) return known;
  const pack = packNames(foldersForOnePack(folders, start));
  packsByFirstFolder.set(first, pack);
  return pack;
}

/** Packs that hold all of `folders`, in order. */
export function* packsOf(folders: FolderNames[]): Generator<NamePack> {
  let at = 0;
  while (at < folders.length) {
    const folder = folders[at]!;
    if (folder.names.length > MAX_NAMES) {
      yield* packsOf(slicesOf(folder));
      at++;
    } else {
      const pack = packAt(folders, at);
      yield pack;
      at += pack.folders.length;
    }
  }
}
