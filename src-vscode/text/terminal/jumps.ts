// Follows jumps to a row of the screen. A command starts on a row that we are not told, in a terminal of
// unknown height, so a jump that cannot be placed starts a new line and overwrites nothing.
import { NARROWEST } from './climb';
import { cellsOf, EMPTY, isBlank } from './line';
import { MAX_HEIGHT, type Screen } from './screen';

/** A terminal is taken to have at least this many rows. */
const MIN_HEIGHT = 8;
const USUAL_HEIGHT = 24;

/** Rows and columns count from 0. */
export class Jumps {
  /** The number of the line in the top row, while the screen cannot have scrolled since it was cleared. */
  private top?: number;
  private height = MIN_HEIGHT;
  private last?: { row: number; lineNumber: number };
  private saved?: { lineNumber: number; column: number; statusLine?: number; isGone?: true };
  /** A jump that the text after it will explain. */
  private waiting?: { row: number; column: number };
  /** How many rows were drawn on the screen before this one. */
  private earlierRows = 0;
  /** Whether the last thing that the program did was to erase. */
  followsErase = false;

  constructor(private readonly screen: Screen) {}

  /** Whether all that was drawn since the screen was cleared is still on it, and none has scrolled off. */
  get isOnOwnScreen(): boolean {
    if (this.top === undefined) return false;
    if (this.rows <= this.height) return true;
    // top fits itself to the screen and ends by erasing the rest of it, where a log ends with a line break.
    if (this.followsErase) return this.rows <= MAX_HEIGHT;
    // A table that is printed again and again.
    return this.rows === this.earlierRows && this.rows <= USUAL_HEIGHT;
  }

  /** From the top row to the cursor's. */
  private get rows(): number {
    return this.screen.lineNumber - (this.top ?? 0) + 1;
  }

  /** The cursor's line is the top row. */
  startScreen(): void {
    if (this.rows > 1) this.earlierRows = this.rows;
    if (this.saved) this.saved.isGone = true;
    this.top = this.screen.lineNumber;
    this.last = undefined;
  }

  /** A program that goes back to the top has drawn no more rows than there are. */
  home(): void {
    this.height = Math.max(this.height, this.rows);
    this.screen.toLine(this.top ?? 0);
  }

  jump(row: number, column: number): void {
    this.height = Math.max(this.height, row + 1);
    if (column >= NARROWEST - 1 && this.screen.line.cells === '') this.waiting = { row, column };
    else this.move(row, column);
  }

  /**
   * Makes a waiting jump, given the text that follows it. When a line wraps in the bottom row, Windows' ConPTY
   * sends a line break, jumps back to the last cell and writes that character again. That is one line.
   */
  finish(text = ''): void {
    if (!this.waiting) return;
    const { row, column } = this.waiting;
    this.waiting = undefined;
    const [first] = text;
    if (first !== undefined && this.screen.rejoin(cellsOf(first), column)) {
      this.top = undefined;
      this.last = undefined;
    } else {
      this.move(row, column);
    }
  }

  save(): void {
    this.saved = { lineNumber: this.screen.lineNumber, column: this.screen.column };
  }

  restore(): void {
    const { screen, saved } = this;
    this.saved = saved && { ...saved, statusLine: undefined };
    // A saved place is a row of the screen, which holds another line once the screen has scrolled.
    if (!saved || screen.lineNumber - saved.lineNumber >= MAX_HEIGHT) return;
    if (saved.isGone) return screen.freshLine();
    // apt saves its place, draws its progress in the bottom row and comes back.
    if (saved.statusLine === screen.lineNumber) screen.edit(() => EMPTY);
    screen.toLine(saved.lineNumber);
    screen.toColumn(saved.column);
    this.last = undefined;
  }

  private move(row: number, column: number): void {
    const { screen, last } = this;
    if (this.top !== undefined && screen.lineNumber - this.top >= this.height) this.top = undefined;
    // The screen may have scrolled since the last jump, so the cursor is in this row or a higher one.
    const lowestRow = last ? last.row + screen.lineNumber - last.lineNumber : Infinity;
    const staysPut = column > 0 && column === screen.column;

    if (this.top !== undefined) screen.toLine(this.top + row);
    else if (row > lowestRow) screen.down(row - lowestRow);
    else if (row < lowestRow && !staysPut) this.toUnknownRow();
    screen.toColumn(column);
    this.last = { row, lineNumber: screen.lineNumber };
  }

  private toUnknownRow(): void {
    const { screen, saved } = this;
    const isAtSavedLine = saved?.lineNumber === screen.lineNumber;
    if (!isBlank(screen.line)) screen.freshLine();
    if (isAtSavedLine) saved.statusLine = screen.lineNumber;
  }
}
