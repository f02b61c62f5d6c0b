import { keyOf, lettersOf, type Key } from './fuzzy';

/** The names in one folder. The folder's path, and the name of each subfolder, end in a slash. */
export interface FolderNames {
  path: string;
  names: string[];
}

/**
 * Neighbouring folders as one text: a folder, its names, the next folder, each entry followed by a line end.
 * A search mostly waits for memory, and this is read straight through where an object for each name is not.
 */
export interface NamePack extends Key {
  folders: FolderNames[];
  /** For each folder the entry that holds its path, and then the number of entries. */
  folderEntries: Int32Array;
  /** For each entry its offset in the text, and then the text's length. */
  starts: Int32Array;
  /** For each entry its letters. A folder's include those of its names. */
  letters: Int32Array;
}

export function packNames(folders: FolderNames[]): NamePack {
  const keys: Key[] = [];
  const folderEntries = new Int32Array(folders.length + 1);
  for (const [index, { path, names }] of folders.entries())
    folderEntries[index + 1] = keys.push(keyOf(path), ...names.map(keyOf));
  const starts = new Int32Array(keys.length + 1);
  const letters = new Int32Array(keys.length);
  for (let entry = 0, folder = 0; entry < keys.length; entry++) {
    if (entry === folderEntries[folder + 1]) folder++;
    const { folded } = keys[entry]!;
    starts[entry + 1] = starts[entry]! + folded.length + 1;
    letters[entry] = lettersOf(folded);
    letters[folderEntries[folder]!]! |= letters[entry]!;
  }
  const joined = (form: keyof Key): string => keys.map((key) => key[form]).join('\n');
  return { folders, folderEntries, starts, letters, text: joined('text'), folded: joined('folded') };
}

/** The most names in a pack, so that a caller can rest between two, and a change costs little. */
const SIZE = 1000;
const partsOf = new WeakMap<FolderNames, FolderNames[]>();
const startingAt = new WeakMap<FolderNames, NamePack>();

function split(folder: FolderNames): FolderNames[] {
  const parts = partsOf.get(folder) ?? [];
  for (let at = parts.length * SIZE; at < folder.names.length; at += SIZE)
    parts.push({ path: folder.path, names: folder.names.slice(at, at + SIZE) });
  partsOf.set(folder, parts);
  return parts;
}

/** Stops where another pack starts, so that one changed folder leaves the later packs as they are. */
function runFrom(folders: FolderNames[], start: number): FolderNames[] {
  let end = start;
  for (let size = 0, next; (next = folders[end]); end++) {
    size += next.names.length + 1;
    if (end > start && (size > SIZE || startingAt.has(next))) break;
  }
  return folders.slice(start, end);
}

/** Covers `folders` in order. A pack is reused while its folders are the same objects. */
export function* packsOf(folders: FolderNames[]): Generator<NamePack> {
  for (let at = 0, first; (first = folders[at]);) {
    if (first.names.length > SIZE) {
      yield* packsOf(split(first));
      at++;
      continue;
    }
    let pack = startingAt.get(first);
    if (!pack?.folders.every((folder, index) => folder === folders[at + index]))
      startingAt.set(first, (pack = packNames(runFrom(folders, at))));
    yield pack;
    at += pack.folders.length;
  }
}
