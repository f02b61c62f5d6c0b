// A file's lines, indexed so that a look-up costs the same in a long file as in a short one, and the search for some
// lines among them. In a match, only the white space at a line's ends may differ, or a no-break space be a plain one.
import type { Job } from '../../pace';
import { isBlank, keyOf, withPlainSpaces } from '../../text/lines';
import { addTo, firstIndex } from './lists';

const LINES_BETWEEN_PAUSES = 4000;
/** Some tens of milliseconds, however small the file is. */
const LEAST_STEPS = 1_500_000;
/** Enough to read the file about a hundred times. */
const STEPS_PER_CHAR = 3;
const CHARS_PER_STEP = 32;

export class OverBudget extends Error {}

const stepsToRead = (chars: number): number => 1 + chars / CHARS_PER_STEP;

/**
 * Keeps the time for a file's edits in step with the size of the file. Each of 1,000 hunks may fit at 100,000 places,
 * and such a reply is refused, not searched. A step is about the work of comparing two lines.
 */
export class Budget {
  private left: number;

  constructor(fileChars: number) {
    this.left = LEAST_STEPS + STEPS_PER_CHAR * fileChars;
  }

  /** Takes the steps, if that many are left. */
  allows(steps: number): boolean {
    this.left -= steps;
    return this.left >= 0;
  }

  spend(steps: number): void {
    if (!this.allows(steps)) throw new OverBudget();
  }
}

export class FileLines {
  static readonly EMPTY = new FileLines([]);

  /** Each line's `keyOf`. */
  readonly keys: string[] = [];
  /** The lines that are not blank. */
  readonly textLines: number[] = [];
  /** How many lines are indented with a tab, and how many with spaces. */
  readonly indented = { tabs: 0, spaces: 0 };
  /** The answers of `findLines`, since a reply may look for the same common lines a thousand times. */
  readonly searched = new Map<string, Matches>();
  chars = 0;
  private readonly byKey = new Map<string, number[]>();
  /** The answers of `placesAsDeep`, since a line such as `}` has thousands of places to filter. */
  private readonly byText = new Map<string, number[]>();

  private constructor(readonly lines: string[]) {}

  static async of(lines: string[], job: Job): Promise<FileLines> {
    const file = new FileLines(lines);
    for (const [at, line] of lines.entries()) {
      if (at % LINES_BETWEEN_PAUSES === 0) await job.pause();
      const key = keyOf(line);
      file.keys.push(key);
      addTo(file.byKey, key, at);
      file.chars += line.length + 1;
      if (key === '') continue;
      file.textLines.push(at);
      if (line.startsWith('\t')) file.indented.tabs++;
      else if (line.startsWith('  ')) file.indented.spaces++;
    }
    return file;
  }

  at(index: number): string {
    return this.lines[index] ?? '';
  }

  /** Where the file has `line`, whatever the white space. */
  placesOf(line: string): number[] {
    return this.byKey.get(keyOf(line)) ?? [];
  }

  /** Where the file has `line` with the same indentation. */
  placesAsDeep(line: string): number[] {
    const text = line.trimEnd();
    const places =
      this.byText.get(text) ?? this.placesOf(line).filter((at) => this.at(at).trimEnd() === text);
    this.byText.set(text, places);
    return places;
  }

  holds(line: string): boolean {
    return this.placesOf(line).length > 0;
  }

  /** Whether the file has these lines one after another. */
  holdsAll(lines: string[]): boolean {
    return findLines(this, lines).starts.length > 0;
  }
}

/** A match's distance from the text that was wanted: by what the two differ, least first. */
const EXACT = 0;
const TRAILING_SPACE = 1;
const INDENTATION = 2;
const NO_MATCH = 3;

/** With no budget, a file of thousands of equal lines is not compared at each of them. */
const MAX_COMPARISONS = 1_000_000;
const MAX_PARTS = 1000;
const STEPS_TO_LOOK_UP = 5;

export interface Matches {
  /** The first line of each of the closest matches, in order. */
  starts: number[];
  distance: number;
}

export const nowhere = (): Matches => ({ starts: [], distance: NO_MATCH });

function distanceOf(own: string, wanted: string): number {
  if (own === wanted) return EXACT;
  if (own.trimEnd() === wanted.trimEnd()) return TRAILING_SPACE;
  return withPlainSpaces(own.trim()) === withPlainSpaces(wanted.trim()) ? INDENTATION : NO_MATCH;
}

function distanceAt(
  file: FileLines,
  start: number,
  wanted: string[],
  keys: string[],
  budget?: Budget,
): number {
  let distance = EXACT;
  for (let at = 0; at < wanted.length && distance !== NO_MATCH; at++) {
    const [own, line = ''] = [file.at(start + at), wanted[at]];
    budget?.spend(stepsToRead(line.length));
    distance = file.keys[start + at] === keys[at] ? Math.max(distance, distanceOf(own, line)) : NO_MATCH;
  }
  return distance;
}

/** Of the wanted lines, the index of the one that the file has least often, and where it has it. */
function rarestOf(file: FileLines, wanted: string[]): [index: number, places: number[]] {
  const places = wanted.map((line) => file.placesOf(line));
  const rarest = places.reduce(
    (best, { length }, at) => (length < (places[best]?.length ?? 0) ? at : best),
    0,
  );
  return [rarest, places[rarest] ?? []];
}

/** Only the places of the rarest of the wanted lines are compared in full. */
export function findLines(file: FileLines, wanted: string[], budget?: Budget): Matches {
  const [rarest, places] = rarestOf(file, wanted);
  if (places.length === 0 || (!budget && places.length * wanted.length > MAX_COMPARISONS)) return nowhere();
  const text = wanted.join('\n');
  const known = file.searched.get(text);
  if (known) return known;
  const keys = wanted.map(keyOf);
  const matches = nowhere();
  for (const place of places) {
    const distance = distanceAt(file, place - rarest, wanted, keys, budget);
    if (distance === NO_MATCH || distance > matches.distance) continue;
    if (distance < matches.distance) matches.starts = [];
    matches.distance = distance;
    matches.starts.push(place - rarest);
  }
  file.searched.set(text, matches);
  return matches;
}

/** Where each of these lines stands, if the file has them in just one place when its blank lines are passed over. */
export function findAcrossBlanks(file: FileLines, wanted: string[], budget?: Budget): number[] | undefined {
  const [rarest, places] = rarestOf(file, wanted);
  if (!budget && places.length * wanted.length > MAX_COMPARISONS) return undefined;
  const keys = wanted.map(keyOf);
  let found: number[] | undefined;
  for (const place of places) {
    const first = firstIndex(file.textLines, (at) => at >= place) - rarest;
    const same = keys.findIndex((key, at) => file.keys[file.textLines[first + at] ?? -1] !== key);
    budget?.spend(STEPS_TO_LOOK_UP + (same < 0 ? keys.length : same));
    if (same >= 0) continue;
    if (found) return undefined;
    found = file.textLines.slice(first, first + keys.length);
  }
  return found;
}

/** Whether a word goes on across `column`. `background-color` and `1.5` are one word each. */
function isInsideWord(text: string, column: number): boolean {
  const [before, after] = [text.slice(Math.max(column - 2, 0), column), text.slice(column, column + 2)];
  return /[\w$]\n[\w$]|[a-z](?:-\n|\n-)[a-z]|\d(?:\.\n|\n\.)\d/.test(`${before}\n${after}`);
}

/** Where `part` stands within lines, but for where it would cut a word, as `x = 1` does in `max = 10`. */
export function findPart(file: FileLines, part: string, budget: Budget): { line: number; column: number }[] {
  const found: { line: number; column: number }[] = [];
  if (isBlank(part)) return found;
  budget.spend(file.lines.length + stepsToRead(file.chars));
  file.lines.forEach((text, line) => {
    let column = text.indexOf(part);
    while (column >= 0 && found.length < MAX_PARTS) {
      budget.spend(STEPS_TO_LOOK_UP + stepsToRead(part.length));
      if (!isInsideWord(text, column) && !isInsideWord(text, column + part.length))
        found.push({ line, column });
      column = text.indexOf(part, column + 1);
    }
  });
  return found;
}
