// Follows a return on the last line. It goes to the start of the row, and that is the start of the line only if
// the line has not wrapped. What is written next tells which it was.
import { NARROW, NARROWEST } from './climb';
import { isNotable } from './failure';
import { cellsOf, erasedFrom, isBlank, overwritten, textOf, widthOf, type Line } from './line';
import type { Token } from './output';
import { commonWords, hasSameShape, showsProgress } from './resemblance';
import type { Screen } from './screen';

const USUAL_WIDTH = 80;
/** A symbol in a prompt may be wider or narrower in the terminal than it is here. */
const WIDTH_TOLERANCE = 2;
/** One space, or two after a word that ends at the margin. More are padding. */
const ENDS_AT_MARGIN = /\S {1,2}$/;

type Step = 'text' | 'return' | 'erase' | 'erase-line' | 'up' | 'other';

function stepOf(token: Token): Step {
  if (token.kind === 'text') return 'text';
  const code = token.kind === 'control' ? token.code : token.parameters + token.final;
  if (/^(?:\r|[01]?G)$/.test(code)) return 'return';
  if (/^0?[JK]$/.test(code)) return 'erase';
  if (code === '2K') return 'erase-line';
  return /^(?:\d*[AF]|\x1bM)$/.test(code) ? 'up' : 'other';
}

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

/** At the margin, readline writes a space to make the terminal wrap, returns, and goes on with the same line. */
function isReadlineWrap(rewrite: Rewrite, next: Line, isFinal: boolean): boolean {
  const { old, rowWidth, isFirstState, isErased } = rewrite;
  if (isErased || !isFirstState || rowWidth <= NARROWEST || isBlank(next)) return false;
  if (!ENDS_AT_MARGIN.test(old.cells.slice(-3))) return false;
  if (!isFinal && Math.abs(widthOf(next) - rowWidth) > WIDTH_TOLERANCE) return false;
  const isRedraw =
    commonWords(old, next) > 0 || hasSameShape(old, next) || (showsProgress(old) && showsProgress(next));
  return !isRedraw;
}

/** A program fits its status line to the terminal. Any other long line may have wrapped, and left rows above. */
function mayStillShow({ old, isFirstState }: Rewrite, next: Line): boolean {
  if (widthOf(old) <= NARROW) return false;
  const text = textOf(old);
  const isPrinted = isFirstState && text.length > USUAL_WIDTH && !showsProgress(old);
  return (isPrinted || (text.length > NARROW && isNotable(text))) && !hasSameShape(old, next);
}

export class Returns {
  private hasReturned = false;
  private rewrite?: Rewrite;
  /** How the last rewrite ended. `rowWidth` is given if it was a wrap. */
  private last?: { lineNumber: number; rowWidth?: number };

  constructor(private readonly screen: Screen) {}

  /** Is shown each token before the screen acts on it. */
  see(token: Token): void {
    const step = stepOf(token);
    const startsOver = this.hasReturned || step === 'erase-line';
    this.hasReturned = step === 'return';
    if (step === 'return') return;
    // A program that erases a row and goes up knows how many rows it drew.
    if (step === 'up' && this.rewrite?.writtenTo === 0) this.rewrite = undefined;
    if (step === 'up' || step === 'other') return this.finish();

    if (startsOver && this.rewrite?.writtenTo) this.finish(false);
    if (startsOver) this.rewrite ??= this.begin();
    if (!this.rewrite) return;
    if (token.kind === 'text') this.rewrite.writtenTo = this.screen.column + cellsOf(token.text).length;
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
    screen.replaceLine(line);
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
