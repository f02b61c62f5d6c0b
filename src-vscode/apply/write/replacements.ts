// The smallest ranges whose replacement turns one text into another. Cursors and folds elsewhere then stay put.
import { diffLines } from '../../text/line-diff';

/** Counted from 0, as VS Code does. */
interface Position {
  line: number;
  character: number;
}

interface Replacement {
  start: Position;
  end: Position;
  text: string;
}

/** Each line keeps its line end, so a change to the last one is a change like any other. */
const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

function positionAfter(text: string, firstLine: number): Position {
  const lines = text.split('\n');
  return { line: firstLine + lines.length - 1, character: lines.at(-1)?.length ?? 0 };
}

const isSecondHalfOfPair = (text: string, at: number): boolean => /[\udc00-\udfff]/.test(text.charAt(at));

function narrowed(old: string, next: string, firstLine: number): Replacement {
  const shorter = Math.min(old.length, next.length);
  let head = 0;
  while (head < shorter && old[head] === next[head]) head++;
  if (isSecondHalfOfPair(old, head)) head--;
  let tail = 0;
  while (tail < shorter - head && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
  if (isSecondHalfOfPair(old, old.length - tail)) tail--;
  return {
    start: positionAfter(old.slice(0, head), firstLine),
    end: positionAfter(old.slice(0, old.length - tail), firstLine),
    text: next.slice(head, next.length - tail),
  };
}

/** Both texts have LF line ends. The positions hold for a CRLF document too. */
export function replacements(before: string, after: string): Replacement[] {
  const oldLines = linesOf(before);
  const newLines = linesOf(after);
  return diffLines(oldLines, newLines).map(({ from, to, newFrom, newTo }) =>
    narrowed(oldLines.slice(from, to).join(''), newLines.slice(newFrom, newTo).join(''), from),
  );
}
