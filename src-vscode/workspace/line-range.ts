import type { LinesAtUri } from '../../src-shared/source-kinds';

/** The offset at which each line starts, for the first `most` lines. */
function lineStarts(text: string, most: number): number[] {
  const starts = [0];
  let lineEnd = text.indexOf('\n');
  while (lineEnd >= 0 && starts.length < most) {
    starts.push(lineEnd + 1);
    lineEnd = text.indexOf('\n', lineEnd + 1);
  }
  return starts;
}

/**
 * Where some lines lie in a text with LF line ends. Lines and columns past the end stop at the end.
 * When even the first line is past it, the answer is how many lines there are.
 */
export function rangeOfLines(
  text: string,
  { startLine, startColumn = 1, endLine: wantedEndLine, endColumn }: Omit<LinesAtUri, 'uri'>,
): { range: [start: number, end: number]; endLine: number } | { lineCount: number } {
  const starts = lineStarts(text, wantedEndLine + 1);
  // The cursor can stand after the last line end, but nobody counts that as a line.
  const endsInEmptyLine = starts.length > 1 && starts.at(-1) === text.length;
  const lineCount = endsInEmptyLine ? starts.length - 1 : starts.length;
  if (startLine > lineCount) return { lineCount };

  function offsetOf(line: number, column: number): number {
    const nextStart = starts[line];
    const lineEnd = nextStart === undefined ? text.length : nextStart - 1;
    return Math.min((starts[line - 1] ?? 0) + column - 1, lineEnd);
  }

  const endLine = Math.min(wantedEndLine, lineCount);
  const endsAtColumn = endColumn !== undefined && endLine === wantedEndLine;
  const end = endsAtColumn ? offsetOf(endLine, endColumn) : (starts[endLine] ?? text.length);
  return { range: [offsetOf(startLine, startColumn), end], endLine };
}
