// The lines of a terminal that the cursor can still reach, and the edits that a program makes to them.

/** One line, however many rows it wraps over. */
export interface Line {
  /** One UTF-16 unit for each column. */
  readonly cells: string;
  /** How many more columns were written past `MAX_CELLS`. */
  readonly overflow: number;
  /** It was overwritten here, but may still show in the real terminal. It is kept, and the cursor skips it. */
  readonly isSpare?: boolean;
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

export const showsProgress = ({ cells }: Line): boolean => PROGRESS.test(cells.slice(0, COMPARED_CELLS));

const isStatusLine = (line: Line): boolean =>
  showsProgress(line) || PADDED.test(line.cells.slice(-COMPARED_CELLS));

/** The cursor's way up the screen, in one move or several. */
interface Climb {
  /** The line that it left and those that it came to, the lowest first, as they were then. */
  passed: Line[];
  /** Those of `passed` that it has not reached if the lines below them have wrapped. */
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
  /** The terminal has at least this many columns. */
  private leastWidth = MIN_WIDTH;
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
    // The end of a doubtful line must not show behind the new text, which may never have touched it.
    const startsAnew = this.column === 0 && this.climb?.doubtful.includes(this.line);
    this.line = overwritten(startsAnew ? EMPTY : this.line, this.column, cells);
    this.column += cells.length;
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
    if (this.climb?.isOver) this.settle();
    this.trim();
    this.climb ??= { passed: [lineLeft], doubtful: [], top: this.row, rows: 0, isOver: false };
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
    climb.doubtful = outOfReach(climb, this.leastWidth);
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

  /** The doubtful lines of the last climb that are gone from the screen, with no later state in their place. */
  private spareLines(): Line[] {
    if (!this.climb?.doubtful.length) return [];
    const { passed, doubtful, top } = this.climb;
    const now = this.lines.slice(top);
    const written = now.filter((line) => !passed.includes(line)).map(({ cells }) => cells);
    const shapes = new Set(written.map(shapeOf));
    const farUp = outOfReach(this.climb, NARROW);
    function isRedrawn(line: Line): boolean {
      if (line.isSpare || !shapes.has(shapeOf(line.cells))) return false;
      // `ok 2` has the shape of `ok 1` and is no later state of it, so a line that is far up needs more proof.
      return !farUp.includes(line) || isStatusLine(line) || written.includes(line.cells);
    }
    return doubtful
      .filter((line) => !isBlank(line) && !now.includes(line) && !isRedrawn(line))
      .map((line) => ({ ...line, isSpare: true }))
      .reverse();
  }

  /**
   * If the highest line with text was drawn again just as it was, the program did reach it, and no line has
   * wrapped.
   */
  private learnWidth({ passed, top }: Climb): void {
    const topFirst = passed.filter((line) => !line.isSpare).reverse();
    const at = topFirst.findIndex((line) => !isBlank(line));
    const [before, now] = [topFirst[at], this.lines[top + at]];
    if (top === 0 || before === now || before?.cells !== now?.cells) return;
    this.leastWidth = Math.max(this.leastWidth, ...topFirst.slice(at + 1).map(widthOf));
  }

  /** Ends a climb, and puts its spare lines above what was written after it. */
  private settle(): void {
    this.erased = undefined;
    if (!this.climb) return;
    this.learnWidth(this.climb);
    const spares = this.spareLines();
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
