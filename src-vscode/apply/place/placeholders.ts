// A placeholder is a line such as `// ... existing code ...`, which stands for lines that the model left out.
import { depthOf, isBlank, keyOf, withoutStrings } from '../../text/lines';
import type { FileLines } from './file-lines';

export const PLACEHOLDER = '// ... existing code ...';
const MAX_LINE_CHARS = 200;
const MAX_DOCTEST_LINES = 50;
const COMMENT =
  /^(?:\{?\/\*+|\/\/+|#+|--|;+|%+|<!--|\(\*|\{#|<%#|REM\b|"""|'(?= )|\*(?= ))(.*?)(?:\*+\/\}?|-->|\*\)|#\}|%>|""")?,?$/;
const MAY_START = /^(?:[^\w}]|REM)/;
const ELLIPSIS = /\.{3}|…|⋮|\. \. \./;

const THINGS =
  'code|files?|class(?:es)?|functions?|methods?|imports?|implementations?|logic|contents?|body|components?|modules?|tests?|cases?|props|properties|fields?|routes?|handlers?|helpers?|styles?|css|html|jsx|markup|config(?:uration)?|settings?|options|definitions?|declarations?|lines?|sections?|parts?|stuff|script|rules|variables|constants|members|entries|dependencies|setup|types|endpoints|struct|document';
const AS_BEFORE =
  '(?:(?:remains?|stays?|is|are|kept|left|keep) )?(?:exactly )?(?:unchanged|untouched|unmodified|the same(?: as before)?|as before|as[- ]is|as (?:it|they) (?:is|are|was|were))|omitted|elided|not shown|for brevity|no changes?(?: needed| required)?';

/** A placeholder's whole text, with or without an ellipsis. None matches `keep the order unchanged for callers`. */
const WORDINGS = [
  // rest of the file, the remainder of your component stays the same
  `^(?:(?:keep|leave|and) )?(?:the )?(?:rest|remainder) of\\b.*\\b(?:${THINGS}|here|${AS_BEFORE})$`,
  `^(?:(?:keep|leave) )?(?:the )?(?:rest|remainder) of (?:the |your |this )?\\S+$`,
  // existing code, your other methods go here, keep all previous imports
  `^(?:(?:keep|leave|insert|include|all|the|your|any|some) )*(?:existing|previous|original|other|remaining|same|unchanged|earlier|more)(?: \\S+){0,3} (?:${THINGS})(?: (?:go(?:es)? )?here| above| below| continues?| follows?| remains?| (?:${AS_BEFORE}))*$`,
  // imports unchanged, everything else stays the same, same as before, total() is unchanged
  `^(?:(?:\\S+ ){0,4}(?:${THINGS}|rest|everything|else|above|below|others|this)(?: \\S+){0,3}|\\S+(?:,? (?:and )?\\S+\\(\\))*|\\S+(?:, \\S+)+(?: and \\S+)?)?(?:^|[ ,])(?:${AS_BEFORE})(?: (?:here|above|below|for brevity|as before|from (?:here|before)(?: on)?))*$`,
  `^(?:same as (?:before|above|the original)|no changes? (?:to|in|above|below|here|from)\\b.*|snip|(?:\\S+ )?(?:${THINGS}) continues?(?: here| below)?)$`,
  // In other languages: the code stays as it is, the rest of the code.
  '(?:其余|其他|其它|原有|现有).*(?:代码|不变|省略)|保持不变$|(?:変更なし|省略|そのまま)$|既存のコード|기존 코드|остальной код|без изменений$|resto d(?:el|o) c[oó]digo|sin cambios$|reste du code|inchangée?s?$|unverändert$|restlicher code',
].map((pattern) => new RegExp(pattern, 'i'));

/** A placeholder with no comment marks: `... existing code ...` or `[rest of the file]`, and not `...rest,`. */
const SET_OFF = /^(?:[[(<]?(?:\.{3}|…|⋮)(?:[ \])>,;]|$|.* .*\.{3}$)|[[(][a-z][a-z .,]+ [a-z .]+[\])]$)/i;
/** The words before an ellipsis, as in `// other routes...`. */
const LEADS_TO_ELLIPSIS = /^(?:the )?(?:existing|previous|other|remaining|rest|same|more)\b/i;
/** The words after one, as in `// ... other routes` and `// ... validation`. */
const FOLLOWS_ELLIPSIS = new RegExp(
  `\\b(?:existing|rest|other|remaining|previous|${AS_BEFORE})\\b|\\b(?:${THINGS})$|^\\S+$`,
  'i',
);

/**
 * `worded` for a line that says in words that code is left out, and `dots` for an ellipsis alone, which real code
 * has too. Nothing for any other line.
 */
export function likenessToPlaceholder(line: string): 'worded' | 'dots' | undefined {
  if (line.length > MAX_LINE_CHARS) return undefined;
  const text = line.trim();
  // `...) {` ends a list of parameters.
  if (!MAY_START.test(text) || text.startsWith('...)')) return undefined;
  const comment = COMMENT.exec(text)?.[1]?.trim();
  if (comment === undefined && !SET_OFF.test(text)) return undefined;
  const said = comment ?? text;
  const words = said
    .replace(/\.{3,}|\. \. \.|[…⋮[\]<>（）]|(?<!\w)\(|(?<!\()\)|^[-=*\s]+|[-=*\s]+$/g, ' ')
    .replace(/\s+/g, ' ')
    .replace(/^[ ,;]+|[ .,;:]+$/g, '');
  if (words === '') return ELLIPSIS.test(said) ? 'dots' : undefined;
  // `Original implementation:` introduces what follows.
  if (said.endsWith(':')) return undefined;
  if (WORDINGS.some((pattern) => pattern.test(words))) return 'worded';
  if (!/^[[(]?(?:\.{3}|…)/.test(said)) {
    return /(?:\.{3}|…)$/.test(said) && LEADS_TO_ELLIPSIS.test(words) ? 'worded' : undefined;
  }
  // `... handlers ...` leaves code out, and `... and then we retry` goes on with a sentence.
  const isClosed = /(?:\.{3}|…|\))[\])]?$/.test(said);
  return isClosed || FOLLOWS_ELLIPSIS.test(words) ? 'worded' : undefined;
}

/** The nearest line below (1) or above (-1) that is not blank. */
function neighbourOf(lines: string[], at: number, step: 1 | -1): string | undefined {
  let other = at + step;
  while (other >= 0 && other < lines.length && isBlank(lines[other] ?? '')) other += step;
  return lines[other];
}

/** The line only looks like a placeholder: the file has it too, with the same line above or below it. */
function isFilesOwn(file: FileLines, lines: string[], at: number): boolean {
  return file
    .placesOf(lines[at] ?? '')
    .slice(0, 200)
    .some((place) =>
      ([1, -1] as const).some(
        (step) =>
          keyOf(neighbourOf(file.lines, place, step) ?? '') === keyOf(neighbourOf(lines, at, step) ?? ''),
      ),
    );
}

/** Python's `...` as the whole body of a function or class that the file does not have yet. */
function isStub(file: FileLines, lines: string[], at: number): boolean {
  const line = lines[at] ?? '';
  const above = neighbourOf(lines, at, -1) ?? '';
  const below = neighbourOf(lines, at, 1) ?? '';
  const isBody = /(?::|""")$/.test(above.trimEnd()) && depthOf(below) < depthOf(line);
  return line.trim() === '...' && isBody && !file.holds(above);
}

/** The end of a sentence in a doc comment, or the `...` that goes on with a doctest's `>>>` or ends a YAML document. */
function isSyntax(lines: string[], at: number): boolean {
  const [above = '', line = ''] = [lines[at - 1], lines[at]];
  if (/^\s*\/{3} .*[^.]$/.test(above) && /^\s*\/{3} [a-z]/.test(line) && !ELLIPSIS.test(line)) return true;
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
  return (
    ELLIPSIS.test(line) || /^\s*pass$|[{([:]$/.test(code) || /\b(?:rest|remaining|other)\b/i.test(comment)
  );
}

/** `# other apps`, `// your JSX here` and `# (validation)` are placeholders only if code goes missing beside them. */
export function mayMeanOldCode(line: string): boolean {
  const comment = line.length > MAX_LINE_CHARS ? '' : (COMMENT.exec(line.trim())?.[1]?.trim() ?? '');
  return /^(?:the |all |any )?(?:other|existing|your|previous|remaining|same|default)(?: \S+){1,3}$|\bhere$|^[([].*[)\]]$|\.{3}$|…$/i.test(
    comment,
  );
}

/**
 * Whether `line` shortens one of the `old` lines, as `get(...)` does `get(url)`. Where no old line has the word
 * before it, or in a Python stub, `...` is the language's own syntax.
 */
export function elidesPartOf(line: string, old: string[]): boolean {
  if (line.length > MAX_LINE_CHARS || !ELLIPSIS.test(line) || /\)(?: -> .*)?: \.{3}$/.test(line))
    return false;
  const [code = ''] = withoutStrings([line.replaceAll('Callable[...', '')]);
  const lead = /([\w$]+\W{0,3}[ ([{])(?:\.{3}|…)\s*(?:[)\]}>,;]|\/>|$)/.exec(code)?.[1]?.trimEnd();
  return lead !== undefined && old.some((other) => other.includes(lead) && !ELLIPSIS.test(other));
}
