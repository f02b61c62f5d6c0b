// A file's lines, indexed so that a look-up costs the same in a long file as in a short one, and the search for some
// lines among them. White space may differ in a match, and nothing else may.
import { finished, type InSteps, type Job } from '../../pace';
import { definitionAt, keySetBy, type Definition } from '../../text/definitions';
import { hasText, indentOf, isBlank, keyOf, type Span } from '../../text/lines';
import { addTo, firstIndex, theOnly } from './lists';

const MOST_ALIKE = 50;
const MOST_BLANKS = 20;
const LINES_BETWEEN_PAUSES = 4000;

/** What a file defines and sets. */
interface Outline {
  all: Definition[];
  byName: Map<string, Definition[]>;
  byAssignedKey: Map<string, number[]>;
}

function* outlineOf(lines: string[]): InSteps<Outline> {
  const outline: Outline = { all: [], byName: new Map(), byAssignedKey: new Map() };
  for (const [at, line] of lines.entries()) {
    if (at % LINES_BETWEEN_PAUSES === 0) yield;
    const key = keySetBy(line);
    if (key !== undefined) addTo(outline.byAssignedKey, key, at);
    const definition = definitionAt(lines, at);
    if (!definition) continue;
    outline.all.push(definition);
    addTo(outline.byName, definition.name, definition);
  }
  return outline;
}

export class FileLines {
  static readonly EMPTY = new FileLines([]);

  /** Each line's `keyOf`. */
  readonly keys: string[] = [];
  /** How many lines are indented with a tab, and how many with spaces. */
  readonly indented = { tabs: 0, spaces: 0 };
  private readonly byKey = new Map<string, number[]>();
  /** The answers of `placesAsDeep`, since a line such as `}` has thousands of places to filter. */
  private readonly byText = new Map<string, number[]>();
  /** Only plain code needs it, so it waits for a use. */
  private madeOutline?: Outline;

  private constructor(readonly lines: string[]) {}

  static async of(lines: string[], job: Job): Promise<FileLines> {
    const file = new FileLines(lines);
    for (const [at, line] of lines.entries()) {
      if (at % LINES_BETWEEN_PAUSES === 0) await job.pause();
      const key = keyOf(line);
      file.keys.push(key);
      addTo(file.byKey, key, at);
      if (key === '') continue;
      if (line.startsWith('\t')) file.indented.tabs++;
      else if (line.startsWith('  ')) file.indented.spaces++;
    }
    return file;
  }

  /** Does with pauses what the first look at `definitions` would do at once. */
  async makeOutline(job: Job): Promise<void> {
    this.madeOutline ??= await job.run(outlineOf(this.lines));
  }

  private get outline(): Outline {
    this.madeOutline ??= finished(outlineOf(this.lines));
    return this.madeOutline;
  }

  at(index: number): string {
    return this.lines[index] ?? '';
  }

  /** The first line from `index` on that is not blank. */
  textFrom(index: number): string | undefined {
    return this.lines.slice(index, index + MOST_BLANKS).find(hasText);
  }

  /** The first line from `index` on that is less deep than `indent`. */
  endOfDepth(index: number, indent: string): number {
    let at = index;
    while (at < this.lines.length && (isBlank(this.at(at)) || this.at(at).startsWith(indent))) at++;
    return at;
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

  defines(name: string): boolean {
    return this.definitionsOf(name).length > 0;
  }

  get definitions(): Definition[] {
    return this.outline.all;
  }

  definitionsOf(name: string): Definition[] {
    return this.outline.byName.get(name) ?? [];
  }

  /** Those whose first line is in the span. */
  definitionsWithin({ from, to }: Span): Definition[] {
    const { all } = this.outline;
    return all.slice(
      firstIndex(all, ({ line }) => line >= from),
      firstIndex(all, ({ line }) => line >= to),
    );
  }

  /** Where the file sets what `line` sets, at any depth: `port: 80` is found for `port: 8080`. */
  assignmentsOf(line: string): number[] {
    const key = keySetBy(line);
    if (key === undefined) return [];
    return this.outline.byAssignedKey.get(key) ?? [];
  }

  /** The one of those with the same indentation, if there is just one. */
  assignmentLike(line: string): number | undefined {
    const places = this.assignmentsOf(line);
    if (places.length > MOST_ALIKE) return undefined;
    return theOnly(places.filter((at) => indentOf(this.at(at)) === indentOf(line)));
  }
}

/** A match's distance from the text that was wanted: by what the two differ, least first. */
const EXACT = 0;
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

export const nowhere = (): Matches => ({ starts: [], distance: NO_MATCH });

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

/** Only the places of the rarest of the wanted lines are compared in full. */
export function findLines(file: FileLines, wanted: string[]): Matches {
  const places = wanted.map((line) => file.placesOf(line));
  const rarest = places.reduce(
    (best, { length }, at) => (length < (places[best]?.length ?? 0) ? at : best),
    0,
  );
  const possible = (places[rarest] ?? []).map((place) => place - rarest);
  if (possible.length * wanted.length > MAX_COMPARISONS) return nowhere();
  const keys = wanted.map(keyOf);
  const matches = nowhere();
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
  for (const [line, text] of file.lines.entries()) {
    let column = text.indexOf(part);
    while (column >= 0 && found.length < MAX_PARTS) {
      const cutsStart = isWordChar(part[0]) && isWordChar(text[column - 1]);
      const cutsEnd = isWordChar(part.at(-1)) && isWordChar(text[column + part.length]);
      if (!cutsStart && !cutsEnd) found.push({ line, column });
      column = text.indexOf(part, column + 1);
    }
  }
  return found;
}
