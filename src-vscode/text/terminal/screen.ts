// The lines of a terminal that the cursor can still reach, and the edits that a program makes to them.
import { isNotable } from './excerpt';

/** One line, however many rows it wraps over. */
export interface Line {
  /** One UTF-16 unit for each column. */
  readonly cells: string;
  /** How many more columns were written past `MAX_CELLS`. */
  readonly overflow: number;
  /** It was overwritten here, but may still show in the real terminal. It is kept, and the cursor skips it. */
  readonly isSpare?: boolean;
  /** The longer states that it was written over. Their ends are what is left in `cells` after `writtenTo`. */
  readonly covered?: { states: Line[]; writtenTo: number };
}

export const EMPTY: Line = { cells: '', overflow: 0 };

/** Far more than is ever shown of a line, so that a secret which starts in the shown part is seen whole. */
const MAX_CELLS = 16_384;
/** A cursor jump goes this far past the end of a line at most, which keeps the output linear in the input. */
export const MAX_JUMP = 500;
const TAB_WIDTH = 8;

/** Stands in the further columns of a tab or of a wide character. */
const FILLER = '\0';
/** Korean, Chinese, Japanese and full-width forms. An emoji needs no filler, being two units already. */
const WIDE = String.raw`[\u1100-\u115f\u2e80-\u303e\u3041-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60]`;
const WIDE_CHARACTER = new RegExp(WIDE, 'g');
const FILLED = new RegExp(String.raw`(\t)\0*|(${WIDE})\0|\0`, 'g');

export const cellsOf = (text: string): string => text.replace(WIDE_CHARACTER, `$&${FILLER}`);

export const widthOf = ({ cells, overflow }: Line): number => cells.length + overflow;

export const isBlank = ({ cells }: Line): boolean => !/\S/.test(cells);

export function textOf({ cells }: Line): string {
  if (!cells.includes(FILLER)) return cells.trimEnd();
  // A filler whose character was overwritten shows as a space.
  return cells.replace(FILLED, (_all, tab?: string, wide?: string) => tab ?? wide ?? ' ').trimEnd();
}

/** The cells from `column` to the next tab stop. */
export const tabAt = (column: number): string => '\t'.padEnd(TAB_WIDTH - (column % TAB_WIDTH), FILLER);

export function overwritten(line: Line, column: number, cells: string): Line {
  const end = column + cells.length;
  const overflow = Math.max(line.overflow, end - MAX_CELLS);
  if (column >= MAX_CELLS) return { cells: line.cells.padEnd(MAX_CELLS), overflow };
  const fitting = cells.slice(0, MAX_CELLS - column);
  if (column === line.cells.length) return { cells: line.cells + fitting, overflow };
  return { cells: line.cells.slice(0, column).padEnd(column) + fitting + line.cells.slice(end), overflow };
}

export function erasedFrom(line: Line, column: number): Line {
  if (column >= widthOf(line)) return line;
  return { cells: line.cells.slice(0, column), overflow: Math.max(0, column - MAX_CELLS) };
}

/** With spaces in the columns from `start` up to `end`. */
export function blanked(line: Line, start: number, end: number): Line {
  if (end >= line.cells.length) return erasedFrom(line, start);
  return overwritten(line, start, ' '.repeat(end - start));
}

/** With `removed` cells taken out at `column` and `inserted` spaces put in, which moves the rest. */
export function shifted(line: Line, column: number, removed: number, inserted: number): Line {
  const cells = line.cells.slice(0, column) + ' '.repeat(inserted) + line.cells.slice(column + removed);
  return { cells: cells.slice(0, MAX_CELLS), overflow: line.overflow };
}

/** More rows than a terminal has. */
export const MAX_HEIGHT = 120;
/** A terminal is taken to have at least this many columns, so a shorter line has not wrapped. */
export const MIN_WIDTH = 20;
/** Few terminals have fewer columns than this. */
export const NARROW = 40;

const COMPARED_CELLS = 120;
/** A spinner, `[==>  ]`, `███░░` or `45%`, but not the rule `=====`. */
const PROGRESS = /^\s*[⠀-⣿◐-◓◴-◷] |^[|/\\] |\[[#=>. -]{5}|[█▓▒░━■]{3}|\d%/;
/** `docker build` fills each row with spaces, up to the time at its right edge. */
const PADDED = /\S {4,}(?:[\d.]+s ?)?$/;

/** The letters alone: `copied 3 of 40` and `copied 12 of 40` have one shape. */
export const shapeOf = (text: string): string =>
  text
    .slice(0, COMPARED_CELLS)
    .replace(/\P{L}+/gu, ' ')
    .trim();

export const hasSameShape = (a: Line, b: Line): boolean => shapeOf(a.cells) === shapeOf(b.cells);

export const showsProgress = ({ cells }: Line): boolean => PROGRESS.test(cells.slice(0, COMPARED_CELLS));

const isStatusLine = (line: Line): boolean =>
  showsProgress(line) || PADDED.test(line.cells.slice(-COMPARED_CELLS));

/**
 * A line as the states that it is made of, the latest last. `finished` over `using ghp_a1B2…` gives both. The
 * terminal may never have shown `finishedp_a1B2…`, and the masker would not know the token in it.
 */
export function statesOf(line: Line): Line[] {
  if (!line.covered) return [line];
  const latest = erasedFrom(line, line.covered.writtenTo);
  return [...line.covered.states.filter((state) => !hasSameShape(state, latest)), latest];
}

/** The cursor's way up the screen, in one move or several. */
interface Climb {
  /** The line that it left and those that it came to, the lowest first, as they were then. */
  passed: Line[];
  /** The lines that it has not reached if those below them have wrapped, the lowest first. */
  doubtful: Line[];
  /** The highest row that it came to. */
  top: number;
  rows: number;
  /** Whether the program has written or gone down since. */
  isOver: boolean;
}

/** The lines that a climb stops short of in a terminal of this width, and the spare ones, which it never touches. */
function outOfReach({ passed, rows }: Climb, width: number): Line[] {
  let rowsBelow = 0;
  return passed.filter((line) => {
    if (line.isSpare) return true;
    const isOutOfReach = rowsBelow > rows;
    rowsBelow += Math.max(1, Math.ceil(widthOf(line) / width));
    return isOutOfReach;
  });
}

/**
 * A screen with no width, so that a wrapped line stays whole.
 *
 * A program counts rows, and VS Code does not tell us the terminal's width. Say it prints `warning: old lockfile` and
 * a bar of 120 columns, goes up one row, and draws the bar again. In a wide terminal that overwrites the warning, and
 * in a narrow one only the bar's first row. The cursor moves as in the wide one, and the warning is kept as
 * a spare line.
 */
export class Screen {
  private lines: Line[] = [EMPTY];
  private row = 0;
  private retiredLines = 0;
  private climb?: Climb;
  /** The cursor's line before it was erased. A program erases its last row before it goes up to the others. */
  private erased?: Line;
  /** The doubtful lines that the last redraw wrote again unchanged, as jest does `RUNS cart.test.ts`. */
  private repeated = new Set<string>();
  /** Whether any climb had doubtful lines. From then on, old states may lie below the cursor. */
  private hasDoubted = false;
  column = 0;

  /** `retire` is given each line as it goes out of reach. */
  constructor(private readonly retire: (line: Line) => void) {}

  /** The cursor's line. */
  get line(): Line {
    return this.lines[this.row] ?? EMPTY;
  }

  set line(line: Line) {
    this.lines[this.row] = line;
  }

  /** The number of the cursor's line, counted from the start of the output. */
  get lineNumber(): number {
    return this.retiredLines + this.row;
  }

  /** Whether the cursor is where new output goes, and not on its way through earlier lines. */
  get isOnLastLine(): boolean {
    return this.climb?.isOver !== false && this.row === this.lines.length - 1;
  }

  get isEmpty(): boolean {
    return this.lines.every(isBlank);
  }

  /** What shows now. Looking changes nothing, since more may be written. */
  visibleLines(): Line[] {
    return this.lines.toSpliced(this.climb?.top ?? 0, 0, ...this.spareLines());
  }

  /** Changes the cursor's line other than by writing. */
  edit(change: (line: Line) => Line): void {
    this.erased ??= this.line;
    this.line = change(this.line);
  }

  write(cells: string): void {
    this.erased = undefined;
    if (this.climb) this.climb.isOver = true;
    const { column, climb } = this;
    // A doubtful line is kept as a spare one, so the new text does not cover it.
    const line = column === 0 && climb?.doubtful.includes(this.line) ? EMPTY : this.line;
    this.line = overwritten(line, column, cells);
    this.column += cells.length;

    // The real cursor may be on a lower row of this line, or on another line, and so may not have covered it.
    const mayMissLine = widthOf(line) > NARROW || this.hasDoubted;
    const before = column === 0 && mayMissLine ? { states: statesOf(line), writtenTo: 0 } : line.covered;
    if (!before) return;
    const writtenTo = Math.max(before.writtenTo, this.column);
    const states = before.states.filter((state) => state.cells.trimEnd().length > writtenTo);
    if (states.length > 0) this.line = { ...this.line, covered: { states, writtenTo } };
  }

  toColumn(column: number): void {
    this.column = Math.max(0, Math.min(column, Math.max(widthOf(this.line), MAX_JUMP)));
  }

  lineFeed(): void {
    this.down(1);
    // A terminal keeps the column, but on an empty line a bare `\n` is meant to start at the left.
    if (isBlank(this.line)) this.column = 0;
  }

  /** Goes to an empty line below all others. */
  freshLine(): void {
    this.settle();
    this.row = this.lines.findLastIndex((line) => !isBlank(line)) + 1;
    this.lines.length = this.row;
    this.lines.push(EMPTY);
    this.column = 0;
    this.trim();
  }

  up(rows: number): void {
    const lineLeft = this.erased ?? this.line;
    const doubted = this.climb?.doubtful ?? [];
    if (this.climb?.isOver) this.settle();
    this.trim();
    if (!this.climb) {
      // A redraw that does not erase leaves doubtful lines below the cursor, where later output will cover them.
      const below = this.lines.slice(this.row + 1).filter((line) => !line.isSpare && doubted.includes(line));
      this.climb = { passed: [lineLeft], doubtful: below.reverse(), top: this.row, rows: 0, isOver: false };
    }
    const { climb } = this;
    for (let step = 0; step < rows; step++) {
      let above = this.row - 1;
      while (this.lines[above]?.isSpare) above--;
      if (above < 0) break;
      // Spare lines are carried along, so that they stay in order with those that the climb adds.
      const spares = this.lines.splice(above + 1, this.row - above - 1);
      this.row = above;
      climb.passed.push(...spares.reverse(), this.line);
    }
    climb.rows += rows;
    climb.top = this.row;
    const stillBelow = climb.doubtful.filter((line) => !climb.passed.includes(line));
    climb.doubtful = [...stillBelow, ...outOfReach(climb, MIN_WIDTH)];
    this.hasDoubted ||= climb.doubtful.length > 0;
    this.toColumn(this.column);
  }

  down(rows: number): void {
    this.erased = undefined;
    if (this.climb) this.climb.isOver = true;
    // Coming back over wrapped lines takes more rows than there are lines.
    const isComingBack = this.row < this.lines.length - 1;
    for (let step = 0; step < Math.min(rows, MAX_HEIGHT); step++) {
      if (isComingBack && this.row >= this.lines.length - 1) break;
      this.row++;
      while (this.line.isSpare) this.row++;
      this.lines[this.row] ??= EMPTY;
    }
    this.toColumn(this.column);
    this.trim();
  }

  /** Goes to a line by its number, as far as that is in reach. */
  toLine(lineNumber: number): void {
    this.settle();
    this.row = Math.max(0, Math.min(lineNumber - this.retiredLines, this.lines.length + MAX_HEIGHT));
    while (this.line.isSpare) this.row++;
    while (this.lines.length <= this.row) this.lines.push(EMPTY);
    this.trim();
  }

  /** Goes back onto the last character written, if that is `cells` and its line reaches `column`. */
  rejoin(cells: string, column: number): boolean {
    const row = this.lines.findLastIndex((line) => line.cells !== '');
    const line = this.lines[row];
    // Half is enough, since some symbols are wider in the terminal than they are here.
    if (!line || row >= this.row || widthOf(line) < column / 2) return false;
    if (line.overflow === 0 && !line.cells.endsWith(cells)) return false;
    this.lines.length = row + 1;
    this.row = row;
    this.column = widthOf(line) - cells.length;
    return true;
  }

  eraseBelow(): void {
    this.edit((line) => erasedFrom(line, this.column));
    const below = this.lines.splice(this.row + 1);
    for (const line of below) if (line.isSpare) this.keepSpare(line);
  }

  /** Takes out `removed` lines at the cursor and puts in `inserted` empty ones, which moves the rest. */
  shiftLines(removed: number, inserted: number): void {
    this.settle();
    this.lines.splice(this.row, removed, ...Array<Line>(Math.min(inserted, MAX_HEIGHT)).fill(EMPTY));
    while (this.line.isSpare) this.row++;
    this.lines[this.row] ??= EMPTY;
    // Empty lines that were pushed down would otherwise pile up.
    while (this.lines.length > this.row + 1 && this.lines.at(-1) === EMPTY) this.lines.pop();
    this.lines.length = Math.min(this.lines.length, this.row + 2 * MAX_HEIGHT);
    this.column = 0;
  }

  /** Empties the screen, and returns the lines that it had. */
  clear(): Line[] {
    this.freshLine();
    const lines = this.lines.slice(0, -1);
    this.retiredLines += lines.length;
    this.lines = [EMPTY];
    this.row = 0;
    return lines;
  }

  /** Keeps a line just above the cursor's. */
  keepSpare(line: Line): void {
    if (isBlank(line)) return;
    this.lines.splice(this.row, 0, { ...line, isSpare: true });
    this.row++;
  }

  /** What has been written since the climb, in place of the lines that it passed and below them. */
  private writtenSince({ passed, top }: Climb): string[] {
    const written = this.lines.slice(top).filter((line) => !passed.includes(line));
    return written.map(({ cells }) => cells);
  }

  /** The doubtful lines of the last climb that are gone from the screen, with no later state in their place. */
  private spareLines(): Line[] {
    const { climb, lines, repeated } = this;
    if (!climb?.doubtful.length) return [];
    const written = this.writtenSince(climb);
    const shapes = new Set(written.map(shapeOf));
    const farUp = outOfReach(climb, NARROW);
    function isOldState(line: Line): boolean {
      if (line.isSpare) return false;
      // Lines that were drawn again together are a display. One alone may be a `retrying` that was printed twice.
      if (repeated.size > 1 && repeated.has(line.cells) && !isNotable(line.cells)) return true;
      if (!shapes.has(shapeOf(line.cells))) return false;
      // `ok 2` has the shape of `ok 1` and is no later state of it, so a line that is far up needs more proof.
      return !farUp.includes(line) || isStatusLine(line) || written.includes(line.cells);
    }
    return climb.doubtful
      .filter((line) => !isBlank(line) && !lines.includes(line, climb.top) && !isOldState(line))
      .map((line) => ({ ...line, isSpare: true }))
      .reverse();
  }

  /** Ends a climb, and puts its spare lines above what was written after it. */
  private settle(): void {
    this.erased = undefined;
    if (!this.climb) return;
    const spares = this.spareLines();
    const doubtful = this.climb.doubtful.filter((line) => !isBlank(line)).map(({ cells }) => cells);
    this.repeated = new Set(this.writtenSince(this.climb).filter((cells) => doubtful.includes(cells)));
    this.lines.splice(this.climb.top, 0, ...spares);
    this.row += spares.length;
    this.climb = undefined;
  }

  /**
   * Retires the lines that are out of reach. It works in batches, since taking from the front of a list moves
   * all the rest.
   */
  private trim(): void {
    if (this.row < 2 * MAX_HEIGHT) return;
    this.settle();
    const retired = this.lines.splice(0, this.row - MAX_HEIGHT);
    for (const line of retired) this.retire(line);
    this.row -= retired.length;
    this.retiredLines += retired.length;
  }
}
