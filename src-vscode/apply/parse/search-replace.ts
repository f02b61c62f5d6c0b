// Reads SEARCH/REPLACE blocks: `<<<<<<< SEARCH`, the lines to find, `=======`, the new lines, and `>>>>>>> REPLACE`.
import { diffLines } from '../../text/line-diff';
import { isBlank } from '../../text/lines';
import type { Hunk, HunkLine, Marked, Operation } from './edit-forms';
import { labelIn, pathInComment } from './file-names';

const OPENING = /^\s*(?:<{3,}|-{5,}) ?(?:SEARCH|ORIGINAL)>?\s*$/;
const DIVIDER = /^\s*={3,}\s*$/;
const CLOSING = /^\s*(?:>{3,}|\+{5,}) ?(?:REPLACE|UPDATED)\s*$/;
const START_LINE = /^:start_line:\s*(\d+)$/;
/** More dividers than this are a table or a drawing. */
const MAX_DIVIDERS = 20;

const MALFORMED: Operation = {
  form: 'broken',
  reason:
    'A SEARCH/REPLACE block lacks one of its three marker lines, so it may be cut off. Ask the model to write it again, inside a code fence.',
};

export const opensSearch = (line: string): boolean => OPENING.test(line);
export const closesSearch = (line: string): boolean => CLOSING.test(line);
export const isMarker = (line: string): boolean => opensSearch(line) || closesSearch(line);
export const isDivider = (line: string): boolean => DIVIDER.test(line);

/** Lines that both sides share are marked as staying, so that the file's own bytes are kept for them. */
export function hunkLinesOf(search: string[], replacement: string[]): HunkLine[] {
  const lines: HunkLine[] = [];
  function add(sign: HunkLine['sign'], texts: string[]): void {
    for (const text of texts) lines.push({ sign, text });
  }
  let at = 0;
  for (const { from, to, newFrom, newTo } of diffLines(search, replacement)) {
    add(' ', search.slice(at, from));
    add('-', search.slice(from, to));
    add('+', replacement.slice(newFrom, newTo));
    at = to;
  }
  add(' ', search.slice(at));
  return lines;
}

/**
 * The `=======` lines that may divide the block. One in a quoted merge conflict does not. Where some are as long as
 * the `<<<<<<<` of the opening line, the others are taken for the underlines of headings.
 */
function dividersIn(body: string[], markerLength: number): number[] {
  const all: number[] = [];
  let isInConflict = false;
  body.forEach((line, at) => {
    if (line.startsWith('<<<<<<< ')) isInConflict = true;
    if (line.startsWith('>>>>>>> ')) isInConflict = false;
    if (isDivider(line) && !isInConflict) all.push(at);
  });
  const asLongAsMarkers = all.filter((at) => body[at]?.trim().length === markerLength);
  return asLongAsMarkers.length > 0 ? asLongAsMarkers : all;
}

function operationOf(opening: string, lines: string[]): Operation {
  const lineNumber = START_LINE.exec(lines[0] ?? '')?.[1];
  const body = lineNumber ? lines.slice(lines[1]?.startsWith('-----') ? 2 : 1) : lines;
  const dividers = dividersIn(body, opening.trim().search(/[^<-]/));
  if (dividers.length === 0 || dividers.length > MAX_DIVIDERS) return MALFORMED;
  const [first = 0] = dividers;
  if (body.slice(0, first).every(isBlank)) {
    return { form: 'create', lines: body.slice(first + 1), finalNewline: true, mayAppend: true };
  }
  const [longest = [], ...otherDivisions] = dividers
    .toReversed()
    .map((at) => hunkLinesOf(body.slice(0, at), body.slice(at + 1)));
  const hunk: Hunk = { lines: longest, otherDivisions, mayBePartOfLine: true };
  return { form: 'hunk', hunk: lineNumber ? { ...hunk, lineNumber: Number(lineNumber) } : hunk };
}

/** Every block among these lines. A path on a line between them holds for those that follow. */
export function readSearchReplace(lines: string[]): Marked[] {
  const found: Marked[] = [];
  let path: string | undefined;
  let openedAt: number | undefined;
  lines.forEach((line, at) => {
    if (opensSearch(line)) {
      if (openedAt !== undefined) found.push({ path, operation: MALFORMED });
      openedAt = at;
    } else if (closesSearch(line)) {
      const operation =
        openedAt === undefined
          ? MALFORMED
          : operationOf(lines[openedAt] ?? '', lines.slice(openedAt + 1, at));
      found.push({ path, operation });
      openedAt = undefined;
    } else if (openedAt === undefined) {
      path = pathInComment(line) ?? labelIn(line) ?? path;
    }
  });
  return openedAt === undefined ? found : [...found, { path, operation: MALFORMED }];
}
