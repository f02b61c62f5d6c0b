// Where some lines stand in a file. White space may differ, and nothing else may.
import { Job } from '../../pace';
import { definitionAt, keySetBy, type Definition } from '../../text/definitions';
import { firstIndex, indentOf, isBlank, keyOf, type Span } from '../../text/lines';

const MOST_ALIKE = 50;
const MOST_BLANKS = 20;

const LINES_BETWEEN_RESTS = 4000;

function addTo<T>(groups: Map<string, T[]>, key: string | undefined, value: T): void {
  if (key === undefined) return;
  const earlier = groups.get(key);
  if (earlier) earlier.push(value);
  else groups.set(key, [value]);
}

/** A file's lines, with what makes a look-up cost the same in a long file as in a short one. */
export class FileLines {
  /** Each line's `keyOf`. */
  readonly keys: string[] = [];
  /** How many lines are indented with a tab, and how many with spaces. */
  readonly indented = { tabs: 0, spaces: 0 };
  private readonly byKey = new Map<string, number[]>();
  private readonly byText = new Map<string, number[]>();
  /** Only plain code needs it, so it is made on first use, for the lines before `to`. */
  private readonly outline = {
    to: 0,
    all: [] as Definition[],
    byName: new Map<string, Definition[]>(),
    bySetting: new Map<string, number[]>(),
  };

  /** `of` passes less than the length, and indexes the rest itself. */
  constructor(
    readonly lines: string[],
    indexed = lines.length,
  ) {
    this.indexTo(indexed);
  }

  /** For a text that may be long. */
  static async of(lines: string[], job: Job): Promise<FileLines> {
    const file = new FileLines(lines, 0);
    while (file.keys.length < lines.length) {
      await job.pause();
      file.indexTo(file.keys.length + LINES_BETWEEN_RESTS);
    }
    return file;
  }

  /** Does in steps what the first look at `definitions` would do at once. */
  async makeOutline(job: Job): Promise<void> {
    while (this.outline.to < this.lines.length) {
      this.outlineTo(this.outline.to + LINES_BETWEEN_RESTS);
      await job.pause();
    }
  }

  at(index: number): string {
    return this.lines[index] ?? '';
  }

  /** The next line that is not blank. */
  textFrom(index: number): string | undefined {
    return this.lines.slice(index, index + MOST_BLANKS).find((line) => !isBlank(line));
  }

  /** The first line from `index` on that is less deep than `indent`. */
  endOfDepth(index: number, indent: string): number {
    let at = index;
    while (at < this.lines.length && (isBlank(this.at(at)) || this.at(at).startsWith(indent))) at++;
    return at;
  }

  /** The lines that are `line` but for white space. */
  placesOf(line: string): number[] {
    return this.byKey.get(keyOf(line)) ?? [];
  }

  /** The lines that are `line` but for the spaces at their ends. */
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

  get definitions(): Definition[] {
    return this.outlineTo(this.lines.length).all;
  }

  definitionsOf(name: string): Definition[] {
    return this.outlineTo(this.lines.length).byName.get(name) ?? [];
  }

  /** Those whose first line is in the span. */
  definitionsWithin({ from, to }: Span): Definition[] {
    const { all } = this.outlineTo(this.lines.length);
    return all.slice(
      firstIndex(all, ({ line }) => line >= from),
      firstIndex(all, ({ line }) => line >= to),
    );
  }

  /** The lines that set what `line` sets, at any depth. */
  settingsOf(line: string): number[] {
    const key = keySetBy(line);
    if (key === undefined) return [];
    return this.outlineTo(this.lines.length).bySetting.get(key) ?? [];
  }

  /** The only line as deep as `line` that sets the same. */
  settingLike(line: string): number | undefined {
    const places = this.settingsOf(line);
    if (places.length > MOST_ALIKE) return undefined;
    const [only, another] = places.filter((at) => indentOf(this.at(at)) === indentOf(line));
    return another === undefined ? only : undefined;
  }

  private indexTo(end: number): void {
    for (const line of this.lines.slice(this.keys.length, end)) {
      const key = keyOf(line);
      addTo(this.byKey, key, this.keys.length);
      this.keys.push(key);
      if (key === '') continue;
      if (line.startsWith('\t')) this.indented.tabs++;
      else if (line.startsWith('  ')) this.indented.spaces++;
    }
  }

  private outlineTo(end: number): FileLines['outline'] {
    const { outline, lines } = this;
    for (; outline.to < Math.min(end, lines.length); outline.to++) {
      addTo(outline.bySetting, keySetBy(this.at(outline.to)), outline.to);
      const definition = definitionAt(lines, outline.to);
      if (!definition) continue;
      outline.all.push(definition);
      addTo(outline.byName, definition.name, definition);
    }
    return outline;
  }
}

/** How far a match is from the text, least first. */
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
