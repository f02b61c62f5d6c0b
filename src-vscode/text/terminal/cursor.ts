// Two moves of the cursor whose meaning depends on the terminal's size, which VS Code does not tell us: a jump to a
// numbered row, and a return on a line that may have wrapped.
import { isNotable } from './excerpt';
import {
  cellsOf,
  EMPTY,
  erasedFrom,
  hasSameShape,
  isBlank,
  MAX_HEIGHT,
  MIN_WIDTH,
  NARROW,
  overwritten,
  showsProgress,
  textOf,
  widthOf,
  type Line,
  type Screen,
} from './screen';

/** What a token, which is a run of text or one instruction, does. */
export type Step = 'text' | 'return' | 'erase' | 'erase-line' | 'up' | 'other';

/** A terminal is taken to have at least this many rows. */
const MIN_HEIGHT = 8;
const USUAL_HEIGHT = 24;

/**
 * Follows jumps such as `ESC [ 5 ; 1 H`. We do not know on which row a command starts, so row 5 can be placed only
 * after the program has cleared the screen. Any other jump starts a new line and overwrites nothing.
 * Rows and columns count from 0.
 */
export class Jumps {
  /** The number of the line in the top row, while the screen cannot have scrolled since it was cleared. */
  private top?: number;
  private height = MIN_HEIGHT;
  /** The last jump, from which the next one is measured while `top` is unknown. */
  private last?: { row: number; lineNumber: number };
  /** The place that `ESC 7` saved. It `isGone` once a new screen has started. */
  private saved?: { lineNumber: number; column: number; statusLine?: number; isGone?: true };
  /** A jump that the text after it will explain. */
  private waiting?: { row: number; column: number };
  /** How many rows were drawn on the screen before this one. */
  private earlierRows = 0;
  /** Whether the token before this one erased. */
  private followsErase = false;
  private isErase = false;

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
    if (column >= MIN_WIDTH - 1 && this.screen.line.cells === '') this.waiting = { row, column };
    else this.move(row, column);
  }

  /**
   * Is told of each token before the screen acts on it, and makes a waiting jump. When a line wraps in the bottom
   * row, Windows' ConPTY sends a line break, jumps back to the last cell and writes that character again. That is
   * one line.
   */
  see(step: Step, text = ''): void {
    this.followsErase = this.isErase;
    this.isErase = step === 'erase' || step === 'erase-line';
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

const USUAL_WIDTH = 80;
/** A symbol in a prompt may be wider or narrower in the terminal than it is here. */
const WIDTH_TOLERANCE = 2;
/** One space, or two after a word that ends at the margin. More are padding. */
const ENDS_AT_MARGIN = /\S {1,2}$/;

/** A line that is being written over. */
interface Rewrite {
  old: Line;
  /** The width of its last row, if it has wrapped only where readline said so. */
  rowWidth: number;
  /** It was not itself written over another. */
  isFirstState: boolean;
  isErased: boolean;
  /** The column after the new text, or 0. */
  writtenTo: number;
}

const firstWordOf = ({ cells }: Line): string | undefined => /\S+/.exec(cells)?.[0];

/** At the margin, readline writes a space to make the terminal wrap, returns, and goes on with the same line. */
function isReadlineWrap(rewrite: Rewrite, next: Line, isFinal: boolean): boolean {
  const { old, rowWidth, isFirstState, isErased } = rewrite;
  if (isErased || !isFirstState || rowWidth <= MIN_WIDTH || isBlank(next)) return false;
  if (!ENDS_AT_MARGIN.test(old.cells.slice(-3))) return false;
  if (!isFinal && Math.abs(widthOf(next) - rowWidth) > WIDTH_TOLERANCE) return false;
  const isRedraw = firstWordOf(old) === firstWordOf(next) || hasSameShape(old, next);
  return !isRedraw;
}

/** A program fits its status line to the terminal. Any other long line may have wrapped, and left rows above. */
function mayStillShow({ old, isFirstState }: Rewrite, next: Line): boolean {
  if (widthOf(old) <= NARROW) return false;
  const text = textOf(old);
  const isPrinted = isFirstState && text.length > USUAL_WIDTH && !showsProgress(old);
  return (isPrinted || (text.length > NARROW && isNotable(text))) && !hasSameShape(old, next);
}

/**
 * Follows a return on the last line. It goes to the start of the row, which is the start of the line only if the
 * line has not wrapped. What is written next tells which it was: `20%` replaces `10%`, but the second row of a long
 * command goes on from the first. The two must be joined, or a token that lies across them would not be masked.
 */
export class Returns {
  private hasReturned = false;
  private rewrite?: Rewrite;
  /** How the last rewrite ended. `rowWidth` is given if it was a wrap. */
  private last?: { lineNumber: number; rowWidth?: number };

  constructor(private readonly screen: Screen) {}

  /** Is told of each token before the screen acts on it. */
  see(step: Step, text = ''): void {
    const startsOver = this.hasReturned || step === 'erase-line';
    this.hasReturned = step === 'return';
    if (step === 'return') return;
    // A program that erases a row and goes up knows how many rows it drew.
    if (step === 'up' && this.rewrite?.writtenTo === 0) this.rewrite = undefined;
    if (step === 'up' || step === 'other') return this.finish();

    if (startsOver && this.rewrite?.writtenTo) this.finish(false);
    if (startsOver) this.rewrite ??= this.begin();
    if (!this.rewrite) return;
    if (step === 'text') this.rewrite.writtenTo = this.screen.column + cellsOf(text).length;
    else this.rewrite.isErased = true;
  }

  /** The screen's lines as `finish` would leave them. Looking changes nothing, since more may be written. */
  visibleLines(): Line[] {
    const lines = this.screen.visibleLines();
    const { rewrite } = this;
    if (!rewrite) return lines;
    const { kept, line } = this.outcomeOf(rewrite, true);
    return [...lines.slice(0, -1), ...(kept ? [kept] : []), line];
  }

  /** `isFinal` is false when the new text is about to be written over in its turn. */
  finish(isFinal = true): void {
    const { screen, rewrite } = this;
    if (!rewrite) return;
    this.rewrite = undefined;
    const { kept, line, isWrap } = this.outcomeOf(rewrite, isFinal);
    if (kept) screen.keepSpare(kept);
    screen.line = line;
    if (isWrap && screen.column > 0) screen.toColumn(widthOf(line));
    this.last = { lineNumber: screen.lineNumber, rowWidth: isWrap ? rewrite.writtenTo : undefined };
  }

  private begin(): Rewrite | undefined {
    const { line: old, lineNumber, isOnLastLine } = this.screen;
    if (!isOnLastLine || isBlank(old)) return undefined;
    const last = this.last?.lineNumber === lineNumber ? this.last : undefined;
    const isFirstState = !last || last.rowWidth !== undefined;
    return { old, rowWidth: last?.rowWidth ?? widthOf(old), isFirstState, isErased: false, writtenTo: 0 };
  }

  private outcomeOf(rewrite: Rewrite, isFinal: boolean): { line: Line; kept?: Line; isWrap?: true } {
    const { old } = rewrite;
    const next = erasedFrom(this.screen.line, rewrite.writtenTo);
    if (isReadlineWrap(rewrite, next, isFinal)) {
      return { line: overwritten(old, widthOf(old) - 1, next.cells), isWrap: true };
    }
    return mayStillShow(rewrite, next) ? { kept: old, line: next } : { line: this.screen.line };
  }
}
