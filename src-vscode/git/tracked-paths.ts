// Searches the output of `git ls-files -z` as it is: paths in byte order, each ended by a zero byte.
// As one Buffer, 100,000 paths cost no parsing and little memory.
import { folderAndName, withoutSlash } from '../workspace/path-strings';

function endOfPathAt(paths: Buffer, offset: number): number {
  const end = paths.indexOf(0, offset);
  return end < 0 ? paths.length : end;
}

/**
 * The offset of the first path that does not sort before `wanted`. It is a binary search, in which each probe
 * steps back to the start of the path that it lands in.
 */
function firstFrom(paths: Buffer, wanted: Buffer): number {
  let low = 0;
  let high = paths.length;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    const pathStart = middle === 0 ? 0 : paths.lastIndexOf(0, middle - 1) + 1;
    if (Buffer.compare(paths.subarray(pathStart, pathStart + wanted.length), wanted) >= 0) high = pathStart;
    else low = endOfPathAt(paths, pathStart) + 1;
  }
  return low;
}

function anyStartsWith(paths: Buffer, start: string): boolean {
  const wanted = Buffer.from(start);
  const offset = firstFrom(paths, wanted);
  return wanted.equals(paths.subarray(offset, offset + wanted.length));
}

/** Whether git tracks a file or a submodule, or anything in a folder, whose path ends in a slash. */
export function isTracked(paths: Buffer, entry: string): boolean {
  if (anyStartsWith(paths, `${withoutSlash(entry)}\0`)) return true;
  return entry.endsWith('/') && anyStartsWith(paths, entry);
}

/** The offset after all that is in `folder`. `0` is the byte after `/`, so `src0` sorts just after `src/`. */
const endOfFolder = (paths: Buffer, folder: string): number =>
  folder ? firstFrom(paths, Buffer.from(`${withoutSlash(folder)}0`)) : paths.length;

/** What git tracks directly in `folder`. A subfolder's name ends in a slash. */
function namesIn(paths: Buffer, folder: string): string[] {
  const names: string[] = [];
  const folderBytes = Buffer.from(folder);
  const folderEnd = endOfFolder(paths, folder);
  let offset = firstFrom(paths, folderBytes);
  while (offset < folderEnd) {
    const end = endOfPathAt(paths, offset);
    const below = paths.toString('utf8', offset + folderBytes.length, end);
    const subfolder = below.slice(0, below.indexOf('/') + 1);
    names.push(subfolder || below);
    offset = end + 1;
    // A name that is not UTF-8 would be searched for in the wrong place, so it is stepped through.
    if (subfolder && !subfolder.includes('\ufffd')) offset = endOfFolder(paths, folder + subfolder);
  }
  return names;
}

/** What git tracks in one folder, by the keys of the names. */
interface TrackedFolder {
  files: Set<string>;
  /** Git's paths for each. An index from Linux can hold both `src/` and `Src/`. */
  subfolders: Map<string, string[]>;
}

/**
 * `isTracked`, for a disk that may spell a name otherwise than git's index does: `Src/` after a rename that
 * changed only its case. Two names are the same when `keyOf` agrees. Only the folders asked about are parsed.
 */
export class TrackedSpellings {
  private readonly folders = new Map<string, TrackedFolder>();

  constructor(
    private readonly paths: Buffer,
    private readonly keyOf: (name: string) => string,
  ) {}

  has(entry: string): boolean {
    const [folder, name] = folderAndName(entry);
    const { files, subfolders } = this.folderAt(folder);
    const key = this.keyOf(name);
    // Git lists a submodule as a file.
    return subfolders.has(key) || files.has(withoutSlash(key));
  }

  private folderAt(path: string): TrackedFolder {
    const known = this.folders.get(path);
    if (known) return known;
    const [parent, name] = folderAndName(path);
    const spellings = path ? (this.folderAt(parent).subfolders.get(this.keyOf(name)) ?? []) : [''];
    const folder: TrackedFolder = { files: new Set(), subfolders: new Map() };
    for (const spelling of spellings) {
      for (const tracked of namesIn(this.paths, spelling)) {
        const key = this.keyOf(tracked);
        if (!key.endsWith('/')) folder.files.add(key);
        else folder.subfolders.set(key, [...(folder.subfolders.get(key) ?? []), spelling + tracked]);
      }
    }
    this.folders.set(path, folder);
    return folder;
  }
}

/** The paths that are in only one of two lists, or nothing when there are more than `most`. */
export function differingPaths(before: Buffer, after: Buffer, most: number): string[] | undefined {
  const paths: string[] = [];
  let inBefore = 0;
  let inAfter = 0;
  while (inBefore < before.length || inAfter < after.length) {
    let alike = 0;
    while (before[inBefore + alike] === after[inAfter + alike] && before[inBefore + alike]) alike++;
    // A list that has ended sorts last.
    const order = (before[inBefore + alike] ?? Infinity) - (after[inAfter + alike] ?? Infinity);
    if (order === 0) {
      inBefore += alike + 1;
      inAfter += alike + 1;
    } else if (order < 0) {
      const end = endOfPathAt(before, inBefore);
      paths.push(before.toString('utf8', inBefore, end));
      inBefore = end + 1;
    } else {
      const end = endOfPathAt(after, inAfter);
      paths.push(after.toString('utf8', inAfter, end));
      inAfter = end + 1;
    }
    if (paths.length > most) return undefined;
  }
  return paths;
}
