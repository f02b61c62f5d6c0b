// Small questions about lines of text and code, in any language. They go by looks, and parse nothing.
import type { LinesAtUri } from '../../src-shared/source-kinds';

/** The lines `from` up to `to`, counted from 0. */
export interface Span {
  from: number;
  to: number;
}

/** Turns CRLF and CR into LF. Most texts hold neither, and looking is quicker than replacing. */
export const toLf = (text: string): string => (text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text);

export const isBlank = (line: string): boolean => line.trim() === '';

export const hasText = (line: string): boolean => !isBlank(line);

export const splitLines = (text: string): string[] =>
  text === '' ? [] : text.replace(/\n$/, '').split('\n');

/** Each line keeps its line end, so in a diff a last line that gains or loses one counts as changed. */
export const linesWithEnds = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

export const joinLines = (lines: string[], finalNewline: boolean): string =>
  lines.join('\n') + (finalNewline && lines.length > 0 ? '\n' : '');

/** In characters, so a tab counts as one. */
export const depthOf = (line: string): number => line.length - line.trimStart().length;

export const indentOf = (line: string): string => line.slice(0, depthOf(line));

/** Pages and models put no-break spaces for plain ones, and the reverse. */
export const withPlainSpaces = (text: string): string => text.replace(/[\u00a0\u202f]/g, ' ');

/** What lines are looked up by: the same for lines that differ only in white space. */
export function keyOf(line: string): string {
  const text = line.trim();
  return /[\t\u00a0\u202f]| {2}/.test(text) ? text.replace(/[ \t\u00a0\u202f]+/g, ' ') : text;
}

/** In lower case. Only the start of a very long line is read. */
export const wordsIn = (line: string): string[] =>
  line
    .slice(0, 400)
    .toLowerCase()
    .match(/[\p{L}\d]+/gu) ?? [];

/** A blank line, `}`, `);` or `else:`. A file has many of them, so one says little about where code belongs. */
export const isTrivial = (line: string): boolean =>
  !/[\p{L}\d]/u.test(line) ||
  (line.length < 200 && /^\W*(?:else|end|try|return|break|pass|fi|done|div)\W*$/.test(line));

export const hasWords = (line: string): boolean => !isTrivial(line);

export const isCloser = (line: string): boolean => /^\s*(?:[)\]}]|<\/|(?:end|fi|done|esac)\b)/.test(line);

export const isComment = (line: string): boolean =>
  /^\s*(?:\/\/|\/\*|\*(?:\s|\/|$)|#(?:\s|#|$|[A-Z][a-z]+ [a-z])|--\s|<!--|\{\/\*|;;)/.test(line);

export const isCode = (line: string): boolean => hasWords(line) && !isComment(line);

/** `x = 1  // changed` gives `x = 1`. */
export const withoutRemark = (line: string): string =>
  line.length > 400 ? line : line.replace(/(?<=\S)\s+(?:\/\/|# ).*/, '');

export const isImport = (line: string): boolean =>
  /^(?:import\b|from \S+ import\b|using [\w.]+;|use \S|#include\b|require\b|(?:const|let|var) [^=]+= require\()/.test(
    line,
  );

/** How many of the lines are not blank. */
export const countText = (lines: string[]): number => lines.filter(hasText).length;

/** From the first line with text through the last. It is empty when all are blank. */
export const spanOfText = (lines: string[]): Span => ({
  from: Math.max(lines.findIndex(hasText), 0),
  to: lines.findLastIndex(hasText) + 1,
});

export function withoutBlankEnds(lines: string[]): string[] {
  const { from, to } = spanOfText(lines);
  return lines.slice(from, to);
}

export function bracketsLeftOpen(lines: string[]): number {
  let open = 0;
  for (const line of lines) {
    for (let at = 0; at < line.length; at++) {
      const char = line[at];
      if (char === '{' || char === '(' || char === '[') open++;
      else if (char === '}' || char === ')' || char === ']') open--;
    }
  }
  return open;
}

/** The lines without their strings and comments, as far as one line shows those. */
export const withoutStrings = (lines: string[]): string[] =>
  lines.map((line) => line.slice(0, 2000).replace(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\/\/.*|#\s.*/g, ''));

/** Only if they do both with and without their strings, since neither count is right for all code. */
export const leavesBracketsOpen = (lines: string[]): boolean =>
  bracketsLeftOpen(lines) > 0 && bracketsLeftOpen(withoutStrings(lines)) > 0;

export const areBalanced = (lines: string[]): boolean =>
  bracketsLeftOpen(lines) === 0 || bracketsLeftOpen(withoutStrings(lines)) === 0;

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
