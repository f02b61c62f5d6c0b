// The body of one file's diff, which a unified diff and `*** Begin Patch` write alike.
import { isBlank } from '../../text/lines';
import { newLinesOf, oldLinesOf, type Hunk, type HunkLine } from './edit';

const MAX_HEADINGS = 8;

/** `@@ -12,5 +12,6 @@ def total():`, `@@ ... @@`, `@@ def total():` and `@@`. */
function hunkUnder(header: string): Hunk {
  const closing = header.indexOf('@@', 2);
  const inner = header.slice(2, closing < 0 ? undefined : closing).trim();
  const lineNumber = /^-(\d+)/.exec(inner)?.[1];
  const isNumbers = /^(?:-[\w,.?]+ \+[\w,.?]+|[-+\d,.… ]*)$/.test(inner);
  const heading = (closing < 0 ? '' : header.slice(closing + 2).trim()) || (isNumbers ? '' : inner);
  return {
    lines: [],
    lineNumber: lineNumber === undefined ? undefined : Number(lineNumber),
    headings: heading ? [heading] : [],
  };
}

/** Models and pages drop the space before a line that stays, most of all before an empty one. */
function hunkLineOf(line: string): HunkLine {
  const sign = line[0];
  return sign === '+' || sign === '-' || sign === ' '
    ? { sign, text: line.slice(1) }
    : { sign: ' ', text: line };
}

/** `\ No newline at end of file` speaks of the line above it. */
function noteMissingNewline(hunk: Hunk): void {
  const sign = hunk.lines.at(-1)?.sign;
  hunk.isAtEnd = true;
  if (sign !== ' ') hunk.finalNewline = sign === '-';
}

/** Without the empty lines that only set a hunk apart from the next. One that stays in the file has a space. */
function withoutGaps(body: string[]): string[] {
  let isAtHunkEnd = true;
  const kept = body.toReversed().filter((line) => {
    if (line !== '') isAtHunkEnd = line.startsWith('@@');
    return line !== '' || !isAtHunkEnd;
  });
  return kept.reverse();
}

export function readHunks(body: string[]): Hunk[] {
  const hunks: Hunk[] = [];
  for (const line of withoutGaps(body)) {
    let hunk = hunks.at(-1);
    if (line.startsWith('@@')) {
      const next = hunkUnder(line);
      // `@@ class Cart` and then `@@ def total` both head one hunk.
      if (hunk?.lines.length === 0)
        next.headings = [...(hunk.headings ?? []), ...(next.headings ?? [])].slice(-MAX_HEADINGS);
      hunks.push(next);
      continue;
    }
    if (!hunk) {
      if (isBlank(line)) continue;
      hunk = { lines: [] };
      hunks.push(hunk);
    }
    if (line.startsWith('\\ No newline')) noteMissingNewline(hunk);
    else if (line.trim() === '*** End of File') hunk.isAtEnd = true;
    else hunk.lines.push(hunkLineOf(line));
  }
  return hunks.filter(({ lines }) => lines.some(({ sign }) => sign !== ' '));
}

export const addedBy = (hunks: Hunk[]): string[] => hunks.flatMap(({ lines }) => newLinesOf(lines));
export const removedBy = (hunks: Hunk[]): string[] => hunks.flatMap(({ lines }) => oldLinesOf(lines));
