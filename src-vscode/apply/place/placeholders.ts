// Signs that the model did not write all of its code. A placeholder is a line such as `// ... existing code ...`. These
// are the ones that plainly are. In plain code any other comment may be one too, which `suggest/gaps.ts` tells by its place.
import { depthOf, isBlank, keyOf, leavesBracketsOpen, withoutStrings } from '../../text/lines';
import type { FileLines } from './file-lines';
import { quoted, type Splice } from './splices';

const MAX_LINE_CHARS = 200;
const MAX_DOCTEST_LINES = 50;
const MOST_LINES_COMPARED = 200;
const COMMENT =
  /^(?:\{?\/\*+|\/\/+|#+|--|;+|%+|<!--|\(\*|\{#|<%#|REM\b|"""|'(?= )|\*(?= ))(.*?)(?:\*+\/\}?|-->|\*\)|#\}|%>|""")?,?$/;
const ELLIPSIS = /\.{3}|…|⋮|\. \. \./;
/** With no comment marks: `... existing code ...` and `[rest of the file]`, but not `...rest,` or `...) {`. */
const SET_OFF = /^(?:[[(<]?(?:\.{3}|…|⋮)(?:[ \]>,;]|\)$|$|.* .*\.{3}$)|[[(][a-z][a-z .,]+ [a-z .]+[\])]$)/i;
/** Most models write these in English whatever the chat's language. `# Other settings` is not plain enough. */
const SAYS_LEFT_OUT =
  /^(?:the |keep |your |all )*(?:rest (?:of|stays)|no changes|(?:existing|previous|remaining) (?:code|imports|methods|functions)(?:$| goes| here| as))|\b(?:unchanged|(?:remains?|stays?) the same|as before|omitted|for brevity)$/i;

/**
 * `worded` for a line that says in words that code is left out, and `dots` for an ellipsis alone, which real code
 * has too. Nothing for any other line.
 */
export function likenessToPlaceholder(line: string): 'worded' | 'dots' | undefined {
  const text = line.trim();
  if (text.length > MAX_LINE_CHARS || !/^(?:[^\w}]|REM)/.test(text)) return undefined;
  const comment = COMMENT.exec(text)?.[1]?.trim();
  if (comment === undefined && !SET_OFF.test(text)) return undefined;
  const said = comment ?? text;
  const words = said.replace(/^[^\p{L}\d]+|[^\p{L}\d:]+$/gu, '');
  if (words === '') return ELLIPSIS.test(said) ? 'dots' : undefined;
  // `// Loading...` trails off, and `// ... validation` starts in the middle.
  return /^[[(]?(?:\.{3}|…)/.test(said) || SAYS_LEFT_OUT.test(words) ? 'worded' : undefined;
}

/** The nearest line below (1) or above (-1) that is not blank. */
export function neighbourOf(lines: string[], at: number, step: 1 | -1): string | undefined {
  let other = at + step;
  while (other >= 0 && other < lines.length && isBlank(lines[other] ?? '')) other += step;
  return lines[other];
}

/** The line only looks like a placeholder: the file has it too, with the same line above or below it. */
function isFilesOwn(file: FileLines, lines: string[], at: number): boolean {
  const hasSameNeighbour = (place: number, step: 1 | -1): boolean =>
    keyOf(neighbourOf(file.lines, place, step) ?? '') === keyOf(neighbourOf(lines, at, step) ?? '');
  const places = file.placesOf(lines[at] ?? '').slice(0, 200);
  return places.some((place) => hasSameNeighbour(place, 1) || hasSameNeighbour(place, -1));
}

/** Python's `...` as the whole body of a function or class that the file does not have yet. */
function isStub(file: FileLines, lines: string[], at: number): boolean {
  const line = lines[at] ?? '';
  const above = neighbourOf(lines, at, -1) ?? '';
  const below = neighbourOf(lines, at, 1) ?? '';
  const isBody = /(?::|""")$/.test(above.trimEnd()) && depthOf(below) < depthOf(line);
  return line.trim() === '...' && isBody && !file.holds(above);
}

/** The `...` that goes on with a doctest's `>>>`, or ends a YAML document. */
function isSyntax(lines: string[], at: number): boolean {
  if (lines[at] === '...' && lines[0] === '---' && neighbourOf(lines, at, 1) === undefined) return true;
  let start = at;
  while (start > at - MAX_DOCTEST_LINES && /^\s*\.{3}/.test(lines[start] ?? '')) start--;
  return start < at && /^\s*>>> /.test(lines[start] ?? '');
}

export function isPlaceholder(file: FileLines, lines: string[], at: number): boolean {
  if (!likenessToPlaceholder(lines[at] ?? '')) return false;
  return !isFilesOwn(file, lines, at) && !isStub(file, lines, at) && !isSyntax(lines, at);
}

/** Code with a placeholder after it or inside it, as in `run(a,  // ... other options` and `pass  # same as before`. */
export function holdsPlaceholder(line: string): boolean {
  if (line.length > MAX_LINE_CHARS || !/\/[/*]|#|<!/.test(line) || likenessToPlaceholder(line)) return false;
  const [, code = '', comment = ''] =
    /^(.*?\S)\s*(\/\*.*?\*\/|<!--.*?-->|(?<=\s)(?:\/\/|#) .*$)/.exec(line) ?? [];
  if (/['"`]/.test(code.replace(/"[^"]*"|'[^']*'/g, '')) || likenessToPlaceholder(comment) !== 'worded')
    return false;
  // `x = 1  // unchanged` only remarks on its line.
  return ELLIPSIS.test(line) || /^\s*pass$|[{([:]$/.test(code);
}

/**
 * Whether `line` shortens one of the `old` lines, as `get(...)` does `get(url)`. Where no old line has the word
 * before it, or in a Python stub, `...` is the language's own syntax.
 */
function elidesPartOf(line: string, old: string[]): boolean {
  if (line.length > MAX_LINE_CHARS || !ELLIPSIS.test(line) || /\)(?: -> .*)?: \.{3}$/.test(line))
    return false;
  const [code = ''] = withoutStrings([line.replaceAll('Callable[...', '')]);
  const lead = /([\w$]+\W{0,3}[ ([{])(?:\.{3}|…)\s*(?:[)\]}>,;]|\/>|$)/.exec(code)?.[1]?.trimEnd();
  return lead !== undefined && old.some((other) => other.includes(lead) && !ELLIPSIS.test(other));
}

export const CUT_SHORT = 'it stops before its end, so it is cut off. Ask the model to write it again.';

/** Whether code that should be all of a file leaves brackets open, or a page's `<body>`. */
export function stopsShort(lines: string[]): boolean {
  const has = (tag: RegExp): boolean => lines.some((line) => tag.test(line));
  return leavesBracketsOpen(lines) || (has(/^\s*<body\b/) && !has(/<\/body>/));
}

/** A line in which the model left out what it did not care to repeat, as in `get(...)`. */
export function abridgedLine(file: FileLines, splices: Splice[]): string | undefined {
  for (const { from, to, lines } of splices) {
    const removed = file.lines.slice(from, Math.min(to, from + MOST_LINES_COMPARED));
    const line = lines.find(
      (own) => !file.holds(own) && (holdsPlaceholder(own) || elidesPartOf(own, removed)),
    );
    if (line !== undefined)
      return `${quoted([line])} holds a placeholder, and what that stands for is not certain.`;
  }
  return undefined;
}
