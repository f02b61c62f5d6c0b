// Says what one hunk does at its place in a file, or why it has no place.
import { count } from '../../../src-shared/text';
import { hasText, hasWords, isBlank, isTrivial, type Span } from '../../text/lines';
import { isEscapedFence, isNumbered } from '../parse/copy-marks';
import { newLinesOf, oldLinesOf, type Hunk } from '../parse/edit-forms';
import { HEADING, isDivider } from '../parse/search-replace';
import { findPart, type Budget, type FileLines } from './file-lines';
import { holdsPlaceholder, likenessToPlaceholder } from './placeholders';
import { restyler, type LinePair } from './restyle';
import { quoted, type Splice, type Unplaced } from './splices';

const MAX_PLACES_SHOWN = 5;

/** Refuses new lines that still have marks of the reply's own form, where the old lines show that the file has none. */
export function strayMarksIn({ lines, otherDivisions, mayBePartOfLine }: Hunk): Unplaced | undefined {
  const [old, next] = [oldLinesOf(lines), newLinesOf(lines)];
  const added = lines.filter(({ sign, text }) => sign === '+' && hasText(text)).map(({ text }) => text);
  // In a document, `=======` may underline a heading of its own length.
  const isStray = (line: string, at: number): boolean =>
    isDivider(line) && !(line.length === next[at - 1]?.length && HEADING.test(next[at - 1] ?? ''));
  if (otherDivisions && !old.some(isDivider) && next.some(isStray))
    return { reason: 'its block has more than one ======= line.' };
  if (added.length > 0 && added.every(isNumbered) && !old.some(isNumbered))
    return { reason: `its new lines, such as ${quoted(added)}, seem to start with line numbers.` };
  if (added.some(isEscapedFence) && !old.some(isEscapedFence))
    return { reason: 'its code fences have backslashes, which may not be meant.' };
  const isDiff = added.some((line) => line.startsWith('+')) && added.every((line) => /^[-+]/.test(line));
  if (mayBePartOfLine && isDiff && !old.some((line) => /^[-+]/.test(line)))
    return { reason: `its new lines, such as ${quoted(added)}, start with the signs of a diff.` };
  return undefined;
}

/** What a hunk does when its old lines start at `start`. The lines that stay keep the file's own bytes. */
export function splicesAt(file: FileLines, hunk: Hunk, start: number): Splice[] {
  const splices: Splice[] = [];
  const kept: LinePair[] = [];
  const removed: LinePair[] = [];
  let at = start;
  let splice: Splice | undefined;
  for (const { sign, text } of hunk.lines) {
    // Where SEARCH/REPLACE has spaces on a line that is empty in the file, it gets them, as the added lines do.
    if (sign === ' ' && isBlank(text) && text !== '' && file.at(at) === '' && hunk.mayBePartOfLine) {
      splice = undefined;
      splices.push({ from: at, to: ++at, lines: [text] });
      continue;
    }
    if (sign === ' ') {
      splice = undefined;
      kept.push([text, file.at(at++)]);
      continue;
    }
    if (!splice) {
      splice = { from: at, to: at, lines: [] };
      splices.push(splice);
    }
    if (sign === '+') splice.lines.push(text);
    else removed.push([text, file.at(at++)]);
    splice.to = at;
  }
  const written = hunk.lines.map(({ text }) => text);
  const restyle = restyler(file, [...kept, ...removed], written);
  return splices.map((other) => ({ ...other, lines: other.lines.map(restyle) }));
}

/** For a SEARCH that is a part of one line, such as `retries=3`. Nothing when it is not found that way either. */
export function partOf(file: FileLines, hunk: Hunk, budget: Budget): Splice[] | Unplaced | undefined {
  const [old, more] = oldLinesOf(hunk.lines);
  if (!hunk.mayBePartOfLine || old === undefined || more !== undefined) return undefined;
  const places = findPart(file, old.trim(), budget);
  const [place] = places;
  if (!place) return undefined;
  const starts = places.map(({ line }) => line);
  if (starts.length > 1) return ambiguous(hunk, starts);
  const { line, column } = place;
  const [head, tail] = [file.at(line).slice(0, column), file.at(line).slice(column + old.trim().length)];
  const [before, after] = [head.trim(), tail.trim()];
  const text = newLinesOf(hunk.lines).join('\n').trim();
  // An indented SEARCH is the start of a line, so `    count = 0` is not in `self.count = 0`.
  if (/^\s{2}|^\t/.test(old) && before !== '') return undefined;
  // A REPLACE that is the whole line would double the rest of it.
  if (
    (hasWords(before) && text.startsWith(before)) ||
    (after.length > 1 && text.endsWith(after) && !old.trimEnd().endsWith(after))
  )
    return undefined;
  // Several new lines are not placed, since the rest of the old line would end up behind the last of them.
  const isPlain = !text.includes('\n') && !likenessToPlaceholder(text) && !holdsPlaceholder(text);
  return isPlain
    ? (strayMarksIn(hunk) ?? [{ from: line, to: line + 1, lines: [head + text + tail] }])
    : undefined;
}

export function ambiguous({ lines }: Hunk, starts: number[]): Unplaced {
  const old = oldLinesOf(lines);
  const shown = starts.slice(0, MAX_PLACES_SHOWN);
  const numbers = shown.map((start) => start + 1).join(', ') + (starts.length > shown.length ? '…' : '');
  return {
    reason: `the text to find, ${quoted(old)}, is in ${count(starts.length, 'place')} (lines ${numbers}). It needs more lines around it.`,
    near: shown.map((from) => ({ from, to: from + old.length })),
  };
}

/** Where a misquoted hunk was likely meant to go: around the first of its lines that the file has just once. */
function likelyPlaceOf(file: FileLines, old: string[]): Span[] | undefined {
  const at = old.findIndex((line) => !isTrivial(line) && file.placesOf(line).length === 1);
  const [place] = file.placesOf(old[at] ?? '');
  return at < 0 || place === undefined ? undefined : [{ from: place - at, to: place - at + old.length }];
}

export function absent(file: FileLines, { lines }: Hunk, mayBeApplied: boolean): Unplaced {
  const old = oldLinesOf(lines);
  if (old.length === 0)
    return { reason: `no line of the file is given to place ${quoted(newLinesOf(lines))} by.` };
  const missing = old.filter((line) => !isBlank(line) && !file.holds(line));
  const cause =
    missing.length > 0
      ? `the file has no line ${quoted(missing)}.`
      : `the lines to find, from ${quoted(old)} on, do not follow each other in the file.`;
  return {
    reason: cause + (mayBeApplied ? ' It may be already applied.' : ''),
    near: likelyPlaceOf(file, old),
  };
}
