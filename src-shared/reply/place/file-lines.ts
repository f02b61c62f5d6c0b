import { isBlank } from '../read/edit';
import { firstIndex, indentOf, keyOf, type Span } from './lines';
import { definitionsIn, keySetBy, type Definition } from './outline';

const MOST_ALIKE = 50;
const MOST_BLANKS = 20;

function grouped<T>(values: T[], keyFor: (value: T) => string | undefined): Map<string, number[]> {
  const places = new Map<string, number[]>();
  values.forEach((value, at) => {
    const key = keyFor(value);
    if (key === undefined) return;
    const earlier = places.get(key);
    if (earlier) earlier.push(at);
    else places.set(key, [at]);
  });
  return places;
}

/** A file's lines, with what makes a look-up cost the same in a long file as in a short one. */
export class FileLines {
  /** Each line's `keyOf`. */
  readonly keys: string[];
  /** How many lines are indented with a tab, and how many with spaces. */
  readonly indented = { tabs: 0, spaces: 0 };
  private readonly byKey: Map<string, number[]>;
  private readonly byText = new Map<string, number[]>();
  private outline?: { all: Definition[]; byName: Map<string, Definition[]> };
  private bySetting?: Map<string, number[]>;

  constructor(readonly lines: string[]) {
    this.keys = lines.map(keyOf);
    this.byKey = grouped(this.keys, (key) => key);
    for (const line of lines) {
      if (isBlank(line)) continue;
      if (line.startsWith('\t')) this.indented.tabs++;
      else if (line.startsWith('  ')) this.indented.spaces++;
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
    return this.outlined().all;
  }

  definitionsOf(name: string): Definition[] {
    return this.outlined().byName.get(name) ?? [];
  }

  /** Those whose first line is in the span. */
  definitionsWithin({ from, to }: Span): Definition[] {
    const { all } = this.outlined();
    return all.slice(
      firstIndex(all, ({ line }) => line >= from),
      firstIndex(all, ({ line }) => line >= to),
    );
  }

  /** The lines that set what `line` sets, at any depth. */
  settingsOf(line: string): number[] {
    const key = keySetBy(line);
    if (key === undefined) return [];
    this.bySetting ??= grouped(this.lines, keySetBy);
    return this.bySetting.get(key) ?? [];
  }

  /** The only line as deep as `line` that sets the same. */
  settingLike(line: string): number | undefined {
    const places = this.settingsOf(line);
    if (places.length > MOST_ALIKE) return undefined;
    const [only, another] = places.filter((at) => indentOf(this.at(at)) === indentOf(line));
    return another === undefined ? only : undefined;
  }

  private outlined(): { all: Definition[]; byName: Map<string, Definition[]> } {
    if (!this.outline) {
      const all = definitionsIn(this.lines);
      const byName = new Map<string, Definition[]>();
      for (const definition of all) {
        if (!byName.has(definition.name)) byName.set(definition.name, []);
        byName.get(definition.name)?.push(definition);
      }
      this.outline = { all, byName };
    }
    return this.outline;
  }
}
