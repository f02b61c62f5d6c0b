// The lines that the cursor can still reach. They have no width, so a wrapped line stays whole.
import { Climb, NARROW } from './climb';
import { EMPTY, erasedFrom, isBlank, MAX_JUMP, overwritten, widthOf, type Line } from './line';

/** More rows than a terminal has. */
export const MAX_HEIGHT = 120;

export class Screen {
  private lines: Line[] = [EMPTY];
  private row = 0;
  private retiredLines = 0;
  /** A move up that is taken at face value until `settle` has seen what was written after it. */
  private climb?: Climb;
  /** Lines that a redraw is about to overwrite here, and perhaps not in the real terminal. */
  private readonly doubtful = new Set<Line>();
  /** The cursor's line before it was erased. A program erases its last row before it goes up to the others. */
  private erased?: Line;
  /** The line above a block that is erased and drawn again. The next redraw cannot start higher. */
  private ceiling?: Line;
  private width = NARROW;
  column = 0;

  /** `retire` is given each line as it goes out of reach. */
  constructor(private readonly retire: (line: Line) => void) {}

  /** The cursor's line. */
  get line(): Line {
    return this.lines[this.row] ?? EMPTY;
  }

  /** The number of the cursor's line, counted from the start of the output. */
  get lineNumber(): number {
    return this.retiredLines + this.row;
  }

  /** Whether the cursor is where new output goes, and not on its way through earlier lines. */
  get isOnLastLine(): boolean {
    return !this.climb && this.row === this.lines.length - 1;
  }

  get isEmpty(): boolean {
    return this.lines.every(isBlank);
  }

  /** What shows now. Looking changes nothing, since more may be written. */
  visibleLines(): Line[] {
    const copy = new Screen(this.retire);
    copy.lines = [...this.lines];
    copy.row = this.row;
    copy.climb = this.climb;
    copy.width = this.width;
    copy.settle();
    return copy.lines;
  }

  /** Changes the cursor's line other than by writing. */
  edit(change: (line: Line) => Line): void {
    if (this.climb?.writtenTo) this.settle();
    if (!this.climb) this.erased ??= this.line;
    this.replaceLine(change(this.line));
  }

  write(cells: string): void {
    this.erased = undefined;
    this.replaceLine(overwritten(this.line, this.column, cells));
    this.column += cells.length;
    if (this.climb) this.climb.writtenTo = Math.max(this.climb.writtenTo, this.column);
  }

  toColumn(column: number): void {
    this.column = Math.max(0, Math.min(column, Math.max(widthOf(this.line), MAX_JUMP)));
  }

  lineFeed(): void {
    this.down(1);
    // Strictly the column stays, but only output that is drawn in place means that.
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
    if (this.climb?.writtenTo || this.climb?.descent) this.settle();
    this.doubtful.clear();
    this.climb ??= new Climb();
    const { climb } = this;
    climb.height = Math.min(climb.height + rows, MAX_HEIGHT);
    const first = climb.lines.length === 0 ? this.row : this.row - 1;
    for (let row = first; row >= 0 && climb.lines.length <= climb.height; row--) {
      const line = this.erased ?? this.lines[row] ?? EMPTY;
      this.erased = undefined;
      if (line === this.ceiling && row < this.row) break;
      if (line.isSpare) continue;
      climb.lines.push(line);
      climb.places.push(row);
      this.row = row;
    }
    this.toColumn(this.column);
  }

  down(rows: number): void {
    this.erased = undefined;
    const { climb } = this;
    if (climb?.writtenTo === 0 && climb.descent + rows < climb.lines.length) climb.descent += rows;
    else this.settle();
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
    if (this.climb) this.lines.push(...below.map((line) => (line.isSpare ? line : EMPTY)));
    else for (const line of below) if (line.isSpare || this.doubtful.delete(line)) this.keepSpare(line);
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
    this.doubtful.clear();
    return lines;
  }

  replaceLine(line: Line): void {
    const old = this.line;
    this.lines[this.row] = line;
    if (line !== old && this.doubtful.delete(old)) this.keepSpare(old);
  }

  /** Ends a climb, and gives back the lines that it may not have reached in the real terminal. */
  private settle(): void {
    const { climb } = this;
    this.climb = undefined;
    this.erased = undefined;
    if (!climb || climb.places.every((row, index) => this.lines[row] === climb.lines[index])) return;
    const next = erasedFrom(this.line, climb.writtenTo);
    const { index, reached, isSure, width } = climb.landing(next, this.width);
    this.width = width;

    const isErasedBelow = this.lines.slice(this.row + 1).every((line) => line.isSpare || isBlank(line));
    if (isSure || isErasedBelow) {
      const place = climb.places[index] ?? this.row;
      if (place !== this.row) this.moveLine(next, place);
      for (const [at, line] of climb.lines.entries()) {
        if (at > reached) this.lines[climb.places[at] ?? 0] = line;
      }
      if (isErasedBelow)
        this.ceiling = climb.lines.slice(reached + 1).find((line) => !isBlank(line)) ?? this.ceiling;
      return;
    }
    // An edit in place: the cursor has to stay, or the program's next move would start from the wrong line.
    const unsure = climb.lines.slice(index + 1);
    for (const line of unsure) this.doubtful.add(line);
    const changed = unsure.filter((line, at) => this.lines[climb.places[index + 1 + at] ?? 0] !== line);
    for (const line of changed.reverse()) this.keepSpare(line);
  }

  private moveLine(line: Line, row: number): void {
    this.lines[this.row] = EMPTY;
    this.lines[row] = line;
    this.row = row;
  }

  /** Keeps a line just above the cursor's. */
  keepSpare(line: Line): void {
    if (isBlank(line)) return;
    this.lines.splice(this.row, 0, { ...line, isSpare: true });
    this.row++;
  }

  /** In batches, since taking from the front of a list moves all the rest. */
  private trim(): void {
    if (this.row < 2 * MAX_HEIGHT || this.climb) return;
    const retired = this.lines.splice(0, this.row - MAX_HEIGHT);
    for (const line of retired) this.retire(line);
    this.row -= retired.length;
    this.retiredLines += retired.length;
  }
}
