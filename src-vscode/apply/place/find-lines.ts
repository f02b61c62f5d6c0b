// Where some lines stand in a file. White space may differ, and nothing else may.
import { isBlank, keyOf } from '../../text/lines';
import type { FileLines } from './file-lines';

/** How far a match is from the text, least first. */
export const EXACT = 0;
const TRAILING_SPACE = 1;
const INDENTATION = 2;
const NO_MATCH = 3;

/** A file of thousands of equal lines is not compared at each of them. */
const MAX_COMPARISONS = 1_000_000;

const MAX_PARTS = 1000;

export interface Matches {
  /** The first line of each of the closest matches, in order. */
  starts: number[];
  distance: number;
}

function distanceOf(own: string, wanted: string): number {
  if (own === wanted) return EXACT;
  if (own.trimEnd() === wanted.trimEnd()) return TRAILING_SPACE;
  // Inside a line, only a tab may have become spaces.
  const text = own.trim();
  return text === wanted.trim() || text.includes('\t') ? INDENTATION : NO_MATCH;
}

function distanceAt(file: FileLines, start: number, wanted: string[], keys: string[]): number {
  let distance = EXACT;
  for (let at = 0; at < wanted.length; at++) {
    if (file.keys[start + at] !== keys[at]) return NO_MATCH;
    distance = Math.max(distance, distanceOf(file.at(start + at), wanted[at] ?? ''));
  }
  return distance;
}

export function findLines(file: FileLines, wanted: string[]): Matches {
  const places = wanted.map((line) => file.placesOf(line));
  const rarest = places.reduce(
    (best, { length }, at) => (length < (places[best]?.length ?? 0) ? at : best),
    0,
  );
  const possible = (places[rarest] ?? []).map((place) => place - rarest);
  if (possible.length * wanted.length > MAX_COMPARISONS) return { starts: [], distance: NO_MATCH };
  const keys = wanted.map(keyOf);
  const matches: Matches = { starts: [], distance: NO_MATCH };
  for (const start of possible) {
    const distance = distanceAt(file, start, wanted, keys);
    if (distance === NO_MATCH || distance > matches.distance) continue;
    if (distance < matches.distance) matches.starts = [];
    matches.distance = distance;
    matches.starts.push(start);
  }
  return matches;
}

const isWordChar = (char = ''): boolean => /[\w$]/.test(char);

/** Where `part` stands within lines, but for where it would cut a word, as `x = 1` does in `max = 10`. */
export function findPart(file: FileLines, part: string): { line: number; column: number }[] {
  const found: { line: number; column: number }[] = [];
  if (isBlank(part)) return found;
  file.lines.forEach((text, line) => {
    for (
      let column = text.indexOf(part);
      column >= 0 && found.length < MAX_PARTS;
      column = text.indexOf(part, column + 1)
    ) {
      const cutsStart = isWordChar(part[0]) && isWordChar(text[column - 1]);
      const cutsEnd = isWordChar(part.at(-1)) && isWordChar(text[column + part.length]);
      if (!cutsStart && !cutsEnd) found.push({ line, column });
    }
  });
  return found;
}
