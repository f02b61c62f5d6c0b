// Finds one hunk in a file, and says what it does there.
import { count } from '../../../src-shared/text';
import { isBlank, isTrivial, type Span } from '../../text/lines';
import { newLinesOf, oldLinesOf, type Hunk, type HunkLine } from '../parse/edit-forms';
import { hunkLinesOf, isDivider } from '../parse/search-replace';
import { FileLines, findLines, findPart, type Matches } from './file-lines';
import { holdsPlaceholder, likenessToPlaceholder } from './placeholders';
import { restyler, type LinePair } from './restyle';
import { quoted, type Splice, type Unplaced } from './splices';

/** A hunk as it is best read for this file, and where that reading matches. */
interface Reading extends Matches {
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

/** Models put empty lines around what they quote, and the file may have none there. */
function withoutBlankEnds(lines: HunkLine[]): HunkLine[] {
  const trimmed = (texts: string[], start: number, end: number): string[] => {
    const first = Math.max(
      texts.findIndex((text) => !isBlank(text)),
      0,
    );
    const last = texts.findLastIndex((text) => !isBlank(text));
    return texts.slice(Math.min(first, start), texts.length - Math.min(texts.length - 1 - last, end));
  };
  const old = oldLinesOf(lines);
  const start = old.findIndex((text) => !isBlank(text));
  const end = old.length - 1 - old.findLastIndex((text) => !isBlank(text));
  if (start < 0 || start + end === 0) return lines;
  return hunkLinesOf(trimmed(old, start, end), trimmed(newLinesOf(lines), start, end));
}

export function findHunk(file: FileLines, hunk: Hunk): Reading {
  const readings = [hunk.lines, ...(hunk.otherReadings ?? [])];
  for (const lines of [...readings, ...readings.map(withoutBlankEnds)]) {
    const old = oldLinesOf(lines);
    const matches = findLines(file, old);
    // A divider right below the match is one that the block quotes, so a longer reading was meant.
    const isCutShort =
      lines !== hunk.lines &&
      readings.length > 1 &&
      matches.starts.some((start) => isDivider(file.at(start + old.length)));
    if (matches.starts.length > 0 && !isCutShort) return { ...matches, hunk: { ...hunk, lines } };
  }
  return { ...findLines(file, []), hunk };
}

export function splicesAt(file: FileLines, hunk: Hunk, start: number): Splice[] {
  const splices: Splice[] = [];
  const kept: LinePair[] = [];
  const removed: LinePair[] = [];
  let at = start;
  let splice: Splice | undefined;
  for (const { sign, text } of hunk.lines) {
    // An empty line is written as the reply has it, like the empty lines that it adds.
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
  const restyle = restyler(
    file,
    [...kept, ...removed],
    hunk.lines.map(({ text }) => text),
  );
  return splices.map((other) => ({ ...other, lines: other.lines.map(restyle) }));
}

/** For a text to find that is no whole line. Nothing when it is no part of one either. */
export function spliceOfPart(file: FileLines, hunk: Hunk): Splice[] | Unplaced | undefined {
  const [old, more] = oldLinesOf(hunk.lines);
  if (!hunk.mayBePartOfLine || old === undefined || more !== undefined) return undefined;
  const places = findPart(file, old.trim());
  const [place] = places;
  if (!place) return undefined;
  if (places.length > 1)
    return ambiguous(
      hunk,
      places.map(({ line }) => line),
    );
  const { line, column } = place;
  const own = file.at(line);
  const text = newLinesOf(hunk.lines).join('\n').trim();
  const lines = (own.slice(0, column) + text + own.slice(column + old.trim().length)).split('\n');
  // With more lines, what follows the part would end up on the last of them.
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

/** Around the first line that the file has once, which is likely the place that the model misquoted. */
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
