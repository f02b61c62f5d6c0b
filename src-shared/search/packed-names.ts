import { keyOf, lettersOf, type Key } from './fuzzy';

/** The names in one folder. The folder's path, and the name of each subfolder, end in a slash. */
export interface Shelf {
  path: string;
  names: string[];
}

/**
 * Neighbouring shelves as one text: a folder, its names, the next folder, each entry followed by a line end.
 * A search mostly waits for memory, and this is read straight through where an object for each name is not.
 */
export interface Catalog extends Key {
  shelves: Shelf[];
  /** For each shelf the entry of its folder, and then the number of entries. */
  folders: Int32Array;
  /** For each entry its offset in the text, and then the text's length. */
  starts: Int32Array;
  /** For each entry its letters. A folder's include those of its names. */
  letters: Int32Array;
}

export function catalogOf(shelves: Shelf[]): Catalog {
  const keys: Key[] = [];
  const folders = new Int32Array(shelves.length + 1);
  for (const [index, { path, names }] of shelves.entries())
    folders[index + 1] = keys.push(keyOf(path), ...names.map(keyOf));
  const starts = new Int32Array(keys.length + 1);
  const letters = new Int32Array(keys.length);
  for (let entry = 0, shelf = 0; entry < keys.length; entry++) {
    if (entry === folders[shelf + 1]) shelf++;
    const { folded } = keys[entry]!;
    starts[entry + 1] = starts[entry]! + folded.length + 1;
    letters[entry] = lettersOf(folded);
    letters[folders[shelf]!]! |= letters[entry]!;
  }
  const joined = (form: keyof Key): string => keys.map((key) => key[form]).join('\n');
  return { shelves, folders, starts, letters, text: joined('text'), folded: joined('folded') };
}

/** The most names in a catalog, so that a caller can rest between two, and a change costs little. */
const SIZE = 1000;
const partsOf = new WeakMap<Shelf, Shelf[]>();
const startingAt = new WeakMap<Shelf, Catalog>();

function split(shelf: Shelf): Shelf[] {
  const parts = partsOf.get(shelf) ?? [];
  for (let at = parts.length * SIZE; at < shelf.names.length; at += SIZE)
    parts.push({ path: shelf.path, names: shelf.names.slice(at, at + SIZE) });
  partsOf.set(shelf, parts);
  return parts;
}

/** Stops where another catalog starts, so that one changed folder leaves the later catalogs as they are. */
function runFrom(shelves: Shelf[], start: number): Shelf[] {
  let end = start;
  for (let size = 0, next; (next = shelves[end]); end++) {
    size += next.names.length + 1;
    if (end > start && (size > SIZE || startingAt.has(next))) break;
  }
  return shelves.slice(start, end);
}

/** Covers `shelves` in order. A catalog is reused while its shelves are the same objects. */
export function* catalogsOf(shelves: Shelf[]): Generator<Catalog> {
  for (let at = 0, first; (first = shelves[at]);) {
    if (first.names.length > SIZE) {
      yield* catalogsOf(split(first));
      at++;
      continue;
    }
    let catalog = startingAt.get(first);
    if (!catalog?.shelves.every((shelf, index) => shelf === shelves[at + index]))
      startingAt.set(first, (catalog = catalogOf(runFrom(shelves, at))));
    yield catalog;
    at += catalog.shelves.length;
  }
}
