// Finds one hunk in a file, and says what it does there, or why it has no place.
import { count } from '../../../src-shared/text';
import { isBlank, isTrivial, spanOfText, type Span } from '../../text/lines';
import { newLinesOf, oldLinesOf, type Hunk, type HunkLine } from '../parse/edit-forms';
import { hunkLinesOf, isDivider } from '../parse/search-replace';
import { findLines, findPart, nowhere, type FileLines, type Matches } from './file-lines';
import { holdsPlaceholder, likenessToPlaceholder } from './placeholders';
import { restyler, type LinePair } from './restyle';
import { quoted, type Splice, type Unplaced } from './splices';

/** Where a hunk matches. `hunk` is the form of it that did: it may be divided elsewhere, or lack its blank ends. */
interface HunkMatches extends Matches {
  hunk: Hunk;
}

const MAX_PLACES_SHOWN = 5;

/** A placeholder among the lines that stay divides a hunk in two. */
export function piecesOf(file: FileLines, hunk: Hunk): Hunk[] {
  const isGap = ({ sign, text }: HunkLine): boolean =>
    sign === ' ' && !file.holds(text) && !!likenessToPlaceholder(text);
  if (!hunk.lines.some(isGap)) return [hunk];
  const pieces: HunkLine[][] = [[]];
  for (const line of hunk.lines) {
    if (isGap(line)) pieces.push([]);
    else pieces.at(-1)?.push(line);
  }
  return pieces.filter((lines) => lines.some(({ sign }) => sign !== ' ')).map((lines) => ({ lines }));
}

/**
 * Models put blank lines around what they quote, and the file may have none there. The new lines lose as many at each
 * end as the old ones do, if they have them.
 */
function withoutPadding(lines: HunkLine[]): HunkLine[] {
  const [old, next] = [oldLinesOf(lines), newLinesOf(lines)];
  const [oldText, newText] = [spanOfText(old), spanOfText(next)];
  const [above, below] = [oldText.from, old.length - oldText.to];
  if (oldText.to === 0 || above + below === 0) return lines;
  return hunkLinesOf(
    old.slice(oldText.from, oldText.to),
    next.slice(Math.min(newText.from, above), Math.max(newText.to, next.length - below)),
  );
}

export function findHunk(file: FileLines, hunk: Hunk): HunkMatches {
  const divisions = [hunk.lines, ...(hunk.otherDivisions ?? [])];
  for (const lines of [...divisions, ...divisions.map(withoutPadding)]) {
    const old = oldLinesOf(lines);
    const matches = findLines(file, old);
    // If the file has `=======` right below the match, the block quotes that line, and was divided too early.
    const isCutShort =
      lines !== hunk.lines &&
      divisions.length > 1 &&
      matches.starts.some((start) => isDivider(file.at(start + old.length)));
    if (matches.starts.length > 0 && !isCutShort) return { ...matches, hunk: { ...hunk, lines } };
  }
  return { ...nowhere(), hunk };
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
export function spliceOfPart(file: FileLines, hunk: Hunk): Splice[] | Unplaced | undefined {
  const [old, more] = oldLinesOf(hunk.lines);
  if (!hunk.mayBePartOfLine || old === undefined || more !== undefined) return undefined;
  const places = findPart(file, old.trim());
  const [place] = places;
  if (!place) return undefined;
  const starts = places.map(({ line }) => line);
  if (starts.length > 1) return ambiguous(hunk, starts);
  const { line, column } = place;
  const own = file.at(line);
  const text = newLinesOf(hunk.lines).join('\n').trim();
  const lines = (own.slice(0, column) + text + own.slice(column + old.trim().length)).split('\n');
  // Several new lines are not placed, since the rest of the old line would end up behind the last of them.
  const isPlain = lines.length === 1 && !likenessToPlaceholder(text) && !holdsPlaceholder(text);
  return isPlain ? [{ from: line, to: line + 1, lines }] : undefined;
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
