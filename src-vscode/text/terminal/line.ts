// One line of a terminal, however many rows it wraps over.

export interface Line {
  /** One UTF-16 unit for each column. */
  readonly cells: string;
  /** How many more columns were written past `MAX_CELLS`. */
  readonly overflow: number;
  /** Kept in case it was never overwritten. It is no part of the screen, so the cursor skips it. */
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
