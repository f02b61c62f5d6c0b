// Finds a hunk in a file, or finds that it is applied already. One that is not there as written may have a slip whose
// mending is certain, such as blank lines left out. The mended reading must then match like any other.
import { endOfStatement } from '../../text/definitions';
import {
  depthOf,
  hasText,
  hasWords,
  isBlank,
  isTrivial,
  keyOf,
  spanOfText,
  type Span,
} from '../../text/lines';
import { newLinesOf, oldLinesOf, type Hunk, type HunkLine } from '../parse/edit-forms';
import { hunkLinesOf, isDivider } from '../parse/search-replace';
import {
  findAcrossBlanks,
  findLines,
  findPart,
  nowhere,
  type Budget,
  type FileLines,
  type Matches,
} from './file-lines';
import { theOnly, within } from './lists';

/** More blank lines in a row than this are not left out by mistake. */
const MAX_BLANKS = 4;

/** Where a hunk matches. `hunk` is the reading of it that did. */
interface HunkMatches extends Matches {
  hunk: Hunk;
}

/**
 * The lines of the function that a heading such as `@@ def total` names. git cuts a long heading short, so it may be
 * only the start of a line. Nothing unless exactly one line fits.
 */
export function spanUnder(file: FileLines, { headings = [] }: Hunk, budget?: Budget): Span | undefined {
  let span: Span | undefined;
  for (const heading of headings) {
    const key = keyOf(heading);
    const whole = file.placesOf(heading);
    budget?.spend(whole.length || file.lines.length);
    const begins = (own = ''): boolean => own.startsWith(key) && !/^\w\w/.test(own.slice(key.length - 1));
    const places = whole.length > 0 ? whole : file.textLines.filter((at) => begins(file.keys[at]));
    const from = theOnly(places.filter((at) => !span || (at >= span.from && at < span.to)));
    if (from === undefined) return undefined;
    span = { from, to: endOfStatement(file.lines, from) };
    budget?.spend(10 * (span.to - from));
  }
  return span;
}

/** `@@ [server]` with only `+` lines adds them below that line. Beside a line number, a heading is just git's remark. */
function belowHeading(file: FileLines, hunk: Hunk, budget?: Budget): HunkLine[] | undefined {
  const span = hunk.lineNumber === undefined ? spanUnder(file, hunk, budget) : undefined;
  if (!span) return undefined;
  const text = file.at(span.from);
  const first = newLinesOf(hunk.lines).find(hasText) ?? '';
  // A new function would part the heading from its body, and a new line would land among its parameters.
  const splitsIt = span.to > span.from + 1 && (depthOf(first) <= depthOf(text) || /[(,]\s*$/.test(text));
  return splitsIt || /^\s*\{\s*$/.test(file.at(span.from + 1))
    ? undefined
    : [{ sign: ' ', text }, ...hunk.lines];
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

/**
 * `stretch` is a hunk's lines from one old line with text through the next. This gives where in it the file's blank
 * lines go. Nothing where they may be above or below the new lines, or may as well be removed.
 */
function placeForBlanks(stretch: HunkLine[], blanks: number): number | undefined {
  const signs = stretch.map(({ sign }) => sign).join('');
  const added = stretch.filter(({ sign }) => sign === '+').map(({ text }) => text);
  const isBesideChange = /^(?: +-?|- +)$/.test(signs);
  const isBelowReplacement = /^-\++ $/.test(signs) && added.every(hasText);
  if (isBesideChange || isBelowReplacement) return stretch.length - 1;
  // New lines that bring as many blank ones for one of their sides get the file's on the other.
  const { from, to } = spanOfText(added);
  if (!/^ \++ $/.test(signs) || added.length - (to - from) !== blanks) return undefined;
  if (from === 0) return 1;
  return from === blanks ? stretch.length - 1 : undefined;
}

/** The hunk with the blank lines that it leaves out. */
function withFilesBlanks(file: FileLines, lines: HunkLine[], budget?: Budget): HunkLine[] | undefined {
  // A hunk that is applied already must not fit again because its blank lines are passed over.
  const changed = lines.filter(({ sign, text }) => sign !== ' ' && hasText(text));
  const adds = changed.some(({ sign }) => sign === '+');
  if (changed.length === 0 || (adds && findAcrossBlanks(file, newLinesOf(lines).filter(hasText), budget)))
    return undefined;
  const places = findAcrossBlanks(file, oldLinesOf(lines).filter(hasText), budget);
  if (!places) return undefined;
  const result: HunkLine[] = [];
  let above = 0;
  let nth = 0;
  for (const line of lines) {
    result.push(line);
    if (line.sign === '+' || isBlank(line.text)) continue;
    const stretch = result.slice(above);
    const length = nth === 0 ? 0 : (places[nth] ?? 0) - (places[nth - 1] ?? 0) + 1;
    const missing = length - oldLinesOf(stretch).length;
    if (missing > 0) {
      const at = placeForBlanks(stretch, missing);
      if (at === undefined || missing > MAX_BLANKS) return undefined;
      result.splice(above + at, 0, ...Array<HunkLine>(missing).fill({ sign: ' ', text: '' }));
    }
    above = result.length - 1;
    nth++;
  }
  return result;
}

function* readingsOf(file: FileLines, hunk: Hunk, budget?: Budget): Generator<HunkLine[] | undefined> {
  if (oldLinesOf(hunk.lines).length === 0) {
    yield belowHeading(file, hunk, budget);
    return;
  }
  const divisions = [hunk.lines, ...(hunk.otherDivisions ?? [])];
  yield* divisions;
  yield* divisions.map(withoutPadding);
  yield withFilesBlanks(file, withoutPadding(hunk.lines), budget);
}

export function findHunk(file: FileLines, hunk: Hunk, budget?: Budget): HunkMatches {
  for (const lines of readingsOf(file, hunk, budget)) {
    if (!lines) continue;
    const old = oldLinesOf(lines);
    const matches = findLines(file, old, budget);
    // If the file has `=======` right below the match, the block quotes that line, and was divided too early.
    const mayBeCutShort = !!hunk.otherDivisions && lines !== hunk.lines;
    if (mayBeCutShort) budget?.spend(matches.starts.length);
    if (mayBeCutShort && matches.starts.some((start) => isDivider(file.at(start + old.length)))) continue;
    if (matches.starts.length > 0) return { ...matches, hunk: { ...hunk, lines } };
  }
  return { ...nowhere(), hunk };
}

/**
 * `surely` when the file has the hunk's new lines in place of its old ones. `likely` when all that shows it is one
 * line, such as `return None`, which the file may have had anyway. `perhaps` when the file would look the same had the
 * model misquoted it, or meant another place.
 */
export type Applied = 'surely' | 'likely' | 'perhaps' | 'no';

const hasWordsWith = (wanted: HunkLine['sign'], lines: HunkLine[]): boolean =>
  lines.some(({ sign, text }) => sign === wanted && hasWords(text));

/**
 * Whether finding the hunk's new lines shows that it was applied. A hunk that only removes its first or last line
 * leaves no trace, since the rest matches before and after.
 */
const leavesATrace = (lines: HunkLine[]): boolean =>
  hasWordsWith('+', lines) ||
  (hasWordsWith(' ', lines) && lines[0]?.sign !== '-' && lines.at(-1)?.sign !== '-');

/** For a SEARCH that is a part of one line: its replacement is there once, and the old text nowhere outside that. */
function partApplied(file: FileLines, old: string, replacement: string[], budget: Budget): Applied {
  const [text = '', more] = replacement.map((line) => line.trim());
  if (more !== undefined || isTrivial(text) || findPart(file, text, budget).length !== 1) return 'no';
  const timesInReplacement = text.split(old.trim()).length - 1;
  if (findPart(file, old.trim(), budget).length > timesInReplacement) return 'no';
  return timesInReplacement > 0 ? 'surely' : 'likely';
}

/** Whether the hunk is in the file already. `old` is where its old lines stand, and `copies` is how often the reply gives this same hunk. */
export function appliedIn(
  file: FileLines,
  hunk: Hunk,
  old: Matches,
  copies: number,
  budget: Budget,
): Applied {
  const oldLines = oldLinesOf(hunk.lines);
  const newLines = newLinesOf(hunk.lines);
  const now = findLines(file, newLines, budget);
  if (old.starts.length === 0) {
    const mayBePart = !!hunk.mayBePartOfLine && oldLines.length === 1;
    if (now.starts.length === 0) {
      if (newLines.length === 0) return 'perhaps';
      return mayBePart ? partApplied(file, oldLines[0] ?? '', newLines, budget) : 'no';
    }
    if (oldLines.length === 0 || !leavesATrace(hunk.lines) || now.starts.length > copies) return 'perhaps';
    return newLines.filter(hasWords).length > 1 ? 'surely' : 'likely';
  }
  if (now.starts.length === 0 || now.distance > old.distance) return 'no';
  // Both the old and the new lines are there. After an insertion or a change of indentation, the old lie in the new.
  const growth = newLines.length - oldLines.length;
  const isCloser = now.distance < old.distance;
  const covers = (start: number): boolean => {
    budget.spend(1);
    return within(now.starts, start - growth, start).length > 0;
  };
  if ((growth > 0 || isCloser) && old.starts.every(covers))
    return hasWordsWith('+', hunk.lines) || isCloser ? 'surely' : 'perhaps';
  if (!leavesATrace(hunk.lines)) return 'no';
  // The file may have had the old lines twice. If the reply points at the place with the new ones, that one is done.
  const stated = (hunk.lineNumber ?? 0) - 1;
  const span = spanUnder(file, hunk, budget);
  const pointsAt = (starts: number[]): boolean =>
    within(starts, stated, stated).length > 0 || (!!span && within(starts, span.from, span.to).length > 0);
  return pointsAt(now.starts) && !pointsAt(old.starts) ? 'surely' : 'perhaps';
}
