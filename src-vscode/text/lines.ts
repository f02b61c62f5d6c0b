// Small questions about lines of code, in any language.

/** The lines `from` up to `to`, counted from 0. */
export interface Span {
  from: number;
  to: number;
}

export const isBlank = (line: string): boolean => line.trim() === '';

export const splitLines = (text: string): string[] =>
  text === '' ? [] : text.replace(/\n$/, '').split('\n');

export const joinLines = (lines: string[], finalNewline: boolean): string =>
  lines.join('\n') + (finalNewline && lines.length > 0 ? '\n' : '');

export const indentOf = (line: string): string => line.slice(0, line.length - line.trimStart().length);

/** The same for lines that differ only in white space. */
export function keyOf(line: string): string {
  const text = line.trim();
  return /\t| {2}/.test(text) ? text.replace(/[ \t]+/g, ' ') : text;
}

/** `}`, `);` and `else:` stand in many places, and tell little of which. */
export const isTrivial = (line: string): boolean =>
  !/[\p{L}\d]/u.test(line) ||
  (line.length < 200 && /^\W*(?:else|end|try|return|break|pass|fi|done|div)\W*$/.test(line));

export const isCloser = (line: string): boolean => /^\s*(?:[)\]}]|<\/|(?:end|fi|done|esac)\b)/.test(line);

export const isComment = (line: string): boolean =>
  /^\s*(?:\/\/|\/\*|\*(?:\s|\/|$)|#(?:\s|#|$)|--\s|<!--|\{\/\*|;;)/.test(line);

export const isImport = (line: string): boolean =>
  /^(?:import\b|from \S+ import\b|using [\w.]+;|use \S|#include\b|require\b|(?:const|let|var) [^=]+= require\()/.test(
    line,
  );

export const countText = (lines: string[]): number => lines.filter((line) => !isBlank(line)).length;

export function withoutBlankEnds(lines: string[]): string[] {
  const hasText = (line: string): boolean => !isBlank(line);
  return lines.slice(Math.max(lines.findIndex(hasText), 0), lines.findLastIndex(hasText) + 1);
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

/** In a list whose later values all pass, the index of the first that does. Its length when none does. */
export function firstIndex<T>(sorted: T[], passes: (value: T) => boolean): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(sorted[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Roughly, and without comments too. */
export const withoutStrings = (lines: string[]): string[] =>
  lines.map((line) => line.slice(0, 2000).replace(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\/\/.*|#\s.*/g, ''));

/** Both with and without what its strings hold, since neither count is right for all code. */
export const leavesBracketsOpen = (lines: string[]): boolean =>
  bracketsLeftOpen(lines) > 0 && bracketsLeftOpen(withoutStrings(lines)) > 0;
