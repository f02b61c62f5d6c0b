// Looks the terms of a question up in every file. There is no inverted index: one pass over all terms takes a few
// milliseconds, and a changed file then only has to replace its own entry.
import type { InSteps } from '../../pace';
import type { Entry } from './entry';

const FILES_BETWEEN_PAUSES = 256;
const FILTER_BITS = 16;

export interface Matches {
  /** Each is a term's index in the question, shifted left by 16, and its facts in the file. */
  found: Int32Array;
  /** Those of file `n` run from `starts[n]` up to `starts[n + 1]`. */
  starts: Int32Array;
  /** For each term, how many files have it. */
  fileCounts: Int32Array;
}

export const termIndexOf = (match: number): number => match >>> 16;

export function* matchesOf(terms: number[], entries: Entry[]): InSteps<Matches> {
  const indexes = new Map(terms.map((term, index) => [term, index]));
  const mayBeAsked = new Uint8Array(1 << FILTER_BITS);
  for (const term of terms) mayBeAsked[term >>> FILTER_BITS] = 1;
  const starts = new Int32Array(entries.length + 1);
  const fileCounts = new Int32Array(terms.length);
  let found = new Int32Array(4096);
  let count = 0;

  function addFile({ terms: own, facts }: Entry): void {
    if (count + terms.length > found.length) {
      const larger = new Int32Array(2 * (count + terms.length));
      larger.set(found);
      found = larger;
    }
    for (let at = 0; at < own.length; at++) {
      const term = own[at]!;
      const index = mayBeAsked[term >>> FILTER_BITS] ? indexes.get(term) : undefined;
      if (index === undefined) continue;
      fileCounts[index]!++;
      found[count] = (index << 16) | facts[at]!;
      count++;
    }
  }

  for (const [file, entry] of entries.entries()) {
    if (file % FILES_BETWEEN_PAUSES === 0) yield;
    addFile(entry);
    starts[file + 1] = count;
  }
  return { found, starts, fileCounts };
}
