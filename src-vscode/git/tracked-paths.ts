// Searches the output of `git ls-files -z` as it is: paths in byte order, each ended by a zero byte.
// As one Buffer, 100,000 paths cost no parsing and little memory.
import { withoutSlash } from '../files/path-strings';

/** A binary search, in which each probe steps back to the start of the path that it lands in. */
function anyStartsWith(paths: Buffer, start: string): boolean {
  const wanted = Buffer.from(start);
  let low = 0;
  let high = paths.length;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    const pathStart = middle === 0 ? 0 : paths.lastIndexOf(0, middle - 1) + 1;
    const order = Buffer.compare(paths.subarray(pathStart, pathStart + wanted.length), wanted);
    if (order === 0) return true;
    if (order > 0) {
      high = pathStart;
    } else {
      const pathEnd = paths.indexOf(0, pathStart);
      low = pathEnd < 0 ? high : pathEnd + 1;
    }
  }
  return false;
}

/** Whether git tracks a file or a submodule, or anything in a folder, whose path ends in a slash. */
export function isTracked(paths: Buffer, entry: string): boolean {
  if (anyStartsWith(paths, `${withoutSlash(entry)}\0`)) return true;
  return entry.endsWith('/') && anyStartsWith(paths, entry);
}
