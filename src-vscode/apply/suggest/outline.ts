// What a file defines and sets, so that a changed line can be found by its name: `port: 80` for `port: 8080`.
import type { Job } from '../../pace';
import {
  definitionAt,
  endOfStatement,
  isClassHeader,
  keySetBy,
  type Definition,
} from '../../text/definitions';
import { bracketsLeftOpen, hasText, withoutStrings, type Span } from '../../text/lines';
import type { FileLines } from '../place/file-lines';
import { addTo, firstIndex, Sums } from '../place/lists';
import { wordsOf } from './likeness';

const LINES_BETWEEN_PAUSES = 4000;
const MOST_LINES_ASTRAY = 200;
const MOST_LINES_SEARCHED = 20_000;
const MOST_DEFINITIONS_ABOVE = 200;

/** Not a class, and not a rule of a style sheet: its lines are steps, and not members. */
export const isFunction = ({ header }: Definition): boolean =>
  /\(|^def /.test(header) && !isClassHeader(header);

export class Outline {
  /** A reply may have hundreds of blocks for one file. */
  private static readonly made = new WeakMap<FileLines, Outline>();

  readonly definitions: Definition[] = [];
  readonly textLines = new Sums();
  readonly brackets = new Sums();
  private readonly byName = new Map<string, Definition[]>();
  private readonly byKey = new Map<string, number[]>();

  /** Each block that has no tie may read the whole file, and a reply may have thousands. */
  private linesLeft = MOST_LINES_SEARCHED;
  private knownWords?: Set<string>;

  private constructor(readonly file: FileLines) {}

  static async of(file: FileLines, job: Job): Promise<Outline> {
    const known = Outline.made.get(file);
    if (known) return known;
    const outline = new Outline(file);
    for (const [at, line] of file.lines.entries()) {
      if (at % LINES_BETWEEN_PAUSES === 0) await job.pause();
      outline.textLines.add(Number(hasText(line)));
      outline.brackets.add(bracketsLeftOpen(withoutStrings([line])));
      const key = keySetBy(line);
      if (key !== undefined) addTo(outline.byKey, key, at);
      const definition = definitionAt(file.lines, at);
      if (!definition) continue;
      outline.definitions.push(definition);
      addTo(outline.byName, definition.name, definition);
    }
    Outline.made.set(file, outline);
    return outline;
  }

  /** Whether that many more lines may be searched. */
  allows(lines: number): boolean {
    if (lines > this.linesLeft) return false;
    this.linesLeft -= lines;
    return true;
  }

  /** Those of its first lines, which show what it is about. */
  get words(): Set<string> {
    this.knownWords ??= wordsOf(this.file.lines.slice(0, MOST_LINES_ASTRAY));
    return this.knownWords;
  }

  definitionsOf(name = ''): Definition[] {
    return this.byName.get(name) ?? [];
  }

  definitionsAmong(names: string[]): Definition[] {
    return [...new Set(names)].flatMap((name) => this.definitionsOf(name));
  }

  defines(name = ''): boolean {
    return this.byName.has(name);
  }

  /** Those whose first line is in the span. */
  definitionsWithin({ from, to }: Span): Definition[] {
    return this.definitions.slice(this.countAbove(from), this.countAbove(to));
  }

  /** Those that hold the line, outermost first. */
  definitionsAround(line: number): Definition[] {
    const end = this.countAbove(line + 1);
    return this.definitions
      .slice(Math.max(end - MOST_DEFINITIONS_ABOVE, 0), end)
      .filter(({ to }) => to > line);
  }

  /** Of the statement that starts at `line`. Where a file is badly indented, its brackets tell. */
  lastLineOf(line: number): number {
    const byDepth = endOfStatement(this.file.lines, line);
    for (let end = byDepth; end <= Math.min(byDepth + MOST_LINES_ASTRAY, this.file.lines.length); end++) {
      if (this.brackets.between(line, end) <= 0) return end - 1;
    }
    return byDepth - 1;
  }

  /** Where the file sets what `line` sets, at any depth. */
  assignmentsOf(line: string): number[] {
    return this.byKey.get(keySetBy(line) ?? '') ?? [];
  }

  /** How many definitions start above the line. */
  countAbove(line: number): number {
    return firstIndex(this.definitions, (own) => own.line >= line);
  }
}
