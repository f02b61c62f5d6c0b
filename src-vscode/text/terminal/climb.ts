// Tells which line a program went up to. It counts rows, and VS Code does not tell us the terminal's width:
// one row up from the end of a 150-column line is the line above in a wide terminal, and the same line in a
// narrow one. What the program writes there settles it, since a redraw resembles what it replaces.
import { isBlank, widthOf, type Line } from './line';
import { commonWords, hasSameShape, isRedrawOf } from './resemblance';

/** No terminal is taken to be narrower. */
export const NARROWEST = 20;
/** A terminal is taken to be at least this wide until a redraw shows otherwise. */
export const NARROW = 40;

const PADDING = '    ';

export interface Landing {
  /** The line that was written on. */
  index: number;
  /** The highest line that the program surely reached. */
  reached: number;
  /** False when it may have written on a higher line. */
  isSure: boolean;
  /** The least that the terminal's width is now taken to be. */
  width: number;
}

/** The cursor's way up the screen. An index counts lines from the one that it left. */
export class Climb {
  /** The lines that it would pass if none had wrapped, as they were then, and their places on the screen. */
  readonly lines: Line[] = [];
  readonly places: number[] = [];
  /** In rows. */
  height = 0;
  /** How many rows it came down again before it wrote, as it does when a redraw starts with an empty line. */
  descent = 0;
  /** The column after the text that was written, or 0. */
  writtenTo = 0;

  /** `next` is what was written, and `width` is from the last landing. */
  landing(next: Line, width: number): Landing {
    const rows = this.height - this.descent;
    const highest = this.lines.length - 1 - this.descent;
    const lowest = Math.min(this.indexAt(rows, NARROWEST), highest);
    const expected = Math.min(this.indexAt(rows, width), highest);
    const match =
      lowest === highest || isBlank(next)
        ? undefined
        : (this.headOfFittedBlock(next, highest) ??
          this.bestMatch(next, expected, highest) ??
          this.bestMatch(next, lowest, expected - 1) ??
          this.likelierBelow(next, lowest, expected));
    const index = match ?? expected;
    const newWidth = index === expected ? width : this.widthToReach(rows, index);
    const reached = this.descent > 0 ? Math.max(index, this.indexAt(this.height, newWidth)) : index;
    return { index, reached, isSure: match !== undefined || expected === highest, width: newWidth };
  }

  /** Where `rows` rows up is, in a terminal of that width. */
  private indexAt(rows: number, width: number): number {
    let passed = 0;
    const index = this.lines.findIndex((line) => {
      passed += Math.max(1, Math.ceil(widthOf(line) / width));
      return passed > rows;
    });
    return index < 0 ? this.lines.length - 1 : index;
  }

  /** The narrowest terminal in which `rows` rows up is as high as `index`. */
  private widthToReach(rows: number, index: number): number {
    let low = NARROWEST;
    let high = Math.max(low, ...this.lines.map(widthOf));
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if (this.indexAt(rows, middle) >= index) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /**
   * `docker build` pads its rows to the terminal's width, so none wraps. That is believed if the line at `index`
   * also starts as `next` does: `[+] Building 0.1s` and `[+] Building 0.2s`.
   */
  private headOfFittedBlock(next: Line, index: number): number | undefined {
    const head = this.lines[index];
    if (!head || commonWords(head, next) < 2) return undefined;
    const long = this.lines.slice(0, index + 1).filter((line) => widthOf(line) > NARROW);
    const widths = long.map(widthOf);
    const isFitted =
      long.some(({ cells }) => cells.trimStart().includes(PADDING)) &&
      Math.max(...widths) - Math.min(...widths) <= 1;
    return isFitted ? index : undefined;
  }

  /** A line that starts more like `next` than the expected one does. Little proof is needed to keep more. */
  private likelierBelow(next: Line, lowest: number, expected: number): number | undefined {
    const scores = this.lines.slice(lowest, expected + 1).map((line) => commonWords(line, next));
    const best = lowest + scores.lastIndexOf(Math.max(...scores));
    return best < expected ? best : undefined;
  }

  /** Of the lines from index `low` to `high`, the one that `next` most resembles, and the lowest of equals. */
  private bestMatch(next: Line, low: number, high: number): number | undefined {
    const lowest = this.lines.find((line) => !isBlank(line));
    // The lowest line is part of the redraw in any case, so lines of its shape are too.
    const isShapeRedrawn = lowest !== undefined && hasSameShape(lowest, next);
    let best: number | undefined;
    let bestScore = -1;
    for (const [offset, line] of this.lines.slice(low, high + 1).entries()) {
      if (isBlank(line) || !(isRedrawOf(line, next) || (isShapeRedrawn && hasSameShape(line, next))))
        continue;
      const score = commonWords(line, next);
      if (score <= bestScore) continue;
      best = low + offset;
      bestScore = score;
    }
    return best;
  }
}
