// Places all the hunks of one file. Say that the file has `return 0` in both `open()` and `close()`, and the reply has:
//
//   1. `return 0` -> `return fd`
//   2. `def close():` -> `def close(fd):`
//   3. `return fd` -> `return fd or 0`
//
// Hunk 1 matches twice. `settle` leaves it one place if the reply's line numbers, headings or order do, and here it has
// to come before hunk 2. Hunk 3 matches nowhere, so it waits for a second round, in the text that the others leave.
// The rounds end when one places nothing.
import { isRefusal } from '../../../src-shared/errors';
import type { Job } from '../../pace';
import { endOfStatement } from '../../text/definitions';
import { hasWords, isTrivial, keyOf, type Span } from '../../text/lines';
import { newLinesOf, oldLinesOf, type Hunk, type HunkLine } from '../parse/edit-forms';
import { FileLines, findLines, findPart, type Matches } from './file-lines';
import { firstIndex, theOnly } from './lists';
import { absent, ambiguous, findHunk, piecesOf, spliceOfPart, splicesAt } from './one-hunk';
import { spliced, type Splice, type Unplaced } from './splices';

export interface Numbered {
  hunk: Hunk;
  /** Among the edits of its file, from 1. */
  number: number;
}

interface Placed {
  lines: string[];
  failures: (Unplaced & { number: number })[];
  /** Set when a hunk changes whether the file ends in a line break. */
  finalNewline?: boolean;
}

/**
 * What a hunk does at `start` if its new lines hold a placeholder, and nothing if they hold none. That is a guess, so
 * the caller supplies it.
 */
type FillPlaceholders = (
  file: FileLines,
  hunk: Hunk,
  start: number,
  job: Job,
) => Promise<Splice[] | Unplaced | undefined>;

/**
 * Whether a hunk's change is in the file already. `surely` when the file has its new lines in place of its old ones.
 * `perhaps` when the file would look the same had the model misquoted it, or meant another place.
 */
type Applied = 'surely' | 'perhaps' | 'no';

/** A hunk, looked for in one round. */
interface Attempt {
  edit: Numbered;
  /** The form of `edit.hunk` that matched. */
  hunk: Hunk;
  /** How many lines it looks for. */
  length: number;
  /** Where those may start. */
  starts: number[];
  applied: Applied;
}

/** A hunk's line number may be off by `NEAR_LINES`, if no other match is within `FAR_LINES` of it. */
const NEAR_LINES = 3;
const FAR_LINES = 20;

/**
 * The lines of the function that a heading such as `@@ def total` names. git cuts a long heading short, so it may be
 * only the start of a line. Nothing unless exactly one line fits.
 */
function spanUnder(file: FileLines, headings: string[]): Span | undefined {
  let span: Span = { from: 0, to: file.lines.length };
  for (const heading of headings) {
    const key = keyOf(heading);
    const whole = file.placesOf(heading);
    const begun = (): number[] =>
      file.keys.flatMap((own, at) =>
        own.startsWith(key) && !/^\w\w/.test(own.slice(key.length - 1)) ? [at] : [],
      );
    const line = theOnly(
      (whole.length > 0 ? whole : begun()).filter((at) => at >= span.from && at < span.to),
    );
    if (line === undefined) return undefined;
    span = { from: line, to: endOfStatement(file.lines, line) };
  }
  return span;
}

function underHeadings(file: FileLines, { headings = [] }: Hunk, starts: number[]): number[] {
  const span = headings.length > 0 && spanUnder(file, headings);
  return span ? starts.filter((start) => start >= span.from && start <= span.to) : [];
}

/** By how much the reply's line numbers are off, if the hunks that match just once agree on that. */
function offsetOfNumbers(all: Attempt[]): number | undefined {
  const offsets = all.flatMap(({ hunk: { lineNumber }, starts }) => {
    const start = theOnly(starts);
    return lineNumber === undefined || start === undefined ? [] : [start + 1 - lineNumber];
  });
  const [first = 0] = offsets;
  if (offsets.some((offset) => offset !== first)) return undefined;
  // One hunk alone does not show that all the numbers are far off.
  return offsets.length > 1 || Math.abs(first) <= NEAR_LINES ? first : undefined;
}

/** The match that the hunk's line number points at, if there is one. */
function byNumber({ hunk, starts }: Attempt, offset: number | undefined): number[] {
  if (hunk.lineNumber === undefined || offset === undefined) return [];
  const stated = hunk.lineNumber - 1 + offset;
  if (starts.includes(stated)) return [stated];
  // A model that does not know the line writes 1.
  if (hunk.lineNumber <= 1) return [];
  const within = (lines: number): number[] => starts.filter((start) => Math.abs(start - stated) <= lines);
  return within(FAR_LINES).length === 1 ? within(NEAR_LINES) : [];
}

/** Each hunk at its earliest place after the one before it. Nothing when the hunks cannot be in order. */
function earliest(all: Attempt[]): number[] | undefined {
  const chosen: number[] = [];
  let end = 0;
  for (const { length, starts } of all) {
    const start = starts[firstIndex(starts, (other) => other >= end)];
    if (start === undefined) return undefined;
    chosen.push(start);
    end = start + length;
  }
  return chosen;
}

/** Packs the hunks in their order from the top of the file, then from the bottom. One that does not move is settled. */
function settleByOrder(all: Attempt[]): void {
  const first = earliest(all);
  if (!first) return;
  let next = Infinity;
  for (let at = all.length - 1; at >= 0; at--) {
    const attempt = all[at] as Attempt;
    const { length, starts } = attempt;
    const latest = starts[firstIndex(starts, (other) => other + length > next) - 1] ?? 0;
    if (latest === first[at]) attempt.starts = [latest];
    next = latest;
  }
}

/** Narrows each hunk's `starts` to one, where the reply allows. Line numbers count only in the untouched file. */
async function settle(file: FileLines, all: Attempt[], trustsNumbers: boolean, job: Job): Promise<void> {
  const found = all.filter(({ starts }) => starts.length > 0);
  const offset = trustsNumbers ? offsetOfNumbers(found) : undefined;
  for (const attempt of found.filter(({ starts }) => starts.length > 1)) {
    await job.pause();
    const { hunk, length, starts } = attempt;
    const atEnd = hunk.isAtEnd ? starts.filter((start) => start + length === file.lines.length) : [];
    const hints = [atEnd, byNumber(attempt, offset), underHeadings(file, hunk, starts)];
    const [hinted = [], ...others] = hints.filter((hint) => hint.length > 0);
    const agreed = hinted.filter((start) => others.every((hint) => hint.includes(start)));
    if (agreed.length > 0) attempt.starts = agreed;
  }
  settleByOrder(found);
}

const addsWords = (lines: HunkLine[]): boolean =>
  lines.some(({ sign, text }) => sign === '+' && hasWords(text));

/**
 * Whether finding the hunk's new lines shows that it was applied. A hunk that only removes its first or last line
 * leaves no trace, since the rest matches before and after.
 */
function leavesATrace(lines: HunkLine[]): boolean {
  if (addsWords(lines)) return true;
  const keepsWords = lines.some(({ sign, text }) => sign === ' ' && hasWords(text));
  return keepsWords && lines[0]?.sign !== '-' && lines.at(-1)?.sign !== '-';
}

/** For a SEARCH that is a part of one line: its replacement is there once, and the old text nowhere outside that. */
function partApplied(file: FileLines, old: string, replacement: string[]): Applied {
  const [text = '', more] = replacement.map((line) => line.trim());
  if (more !== undefined || isTrivial(text) || findPart(file, text).length !== 1) return 'no';
  const timesInReplacement = text.split(old.trim()).length - 1;
  return findPart(file, old.trim()).length <= timesInReplacement ? 'surely' : 'no';
}

/** `old` is where the text to find stands, and `copies` is how often the reply gives this same hunk. */
function appliedIn(file: FileLines, hunk: Hunk, old: Matches, copies: number): Applied {
  const oldLines = oldLinesOf(hunk.lines);
  const newLines = newLinesOf(hunk.lines);
  const now = findLines(file, newLines);
  if (old.starts.length === 0) {
    if (now.starts.length > 0)
      return leavesATrace(hunk.lines) && now.starts.length <= copies ? 'surely' : 'perhaps';
    if (newLines.length === 0) return 'perhaps';
    return hunk.mayBePartOfLine && oldLines.length === 1
      ? partApplied(file, oldLines[0] ?? '', newLines)
      : 'no';
  }
  const isTooCommon = now.starts.length * old.starts.length > 10_000;
  if (now.starts.length === 0 || now.distance > old.distance || isTooCommon) return 'no';
  // Both the old and the new lines are there. After an insertion or a change of indentation, the old lie in the new.
  const isNew = newLines.length > oldLines.length || now.distance < old.distance;
  const covers = (start: number): boolean =>
    now.starts.some((own) => own <= start && start + oldLines.length <= own + newLines.length);
  if (isNew && old.starts.every(covers))
    return addsWords(hunk.lines) || now.distance < old.distance ? 'surely' : 'perhaps';
  if (!leavesATrace(hunk.lines)) return 'no';
  // The file may have had the old lines twice. If the reply points at the place with the new ones, that one is done.
  const pointsAt = (starts: number[]): boolean =>
    starts.includes((hunk.lineNumber ?? 0) - 1) || underHeadings(file, hunk, starts).length > 0;
  return pointsAt(now.starts) && !pointsAt(old.starts) ? 'surely' : 'perhaps';
}

const textOf = ({ lines }: Hunk): string => lines.map(({ sign, text }) => sign + text).join('\n');

async function attemptsIn(
  file: FileLines,
  edits: Numbered[],
  copies: Map<string, number>,
  job: Job,
): Promise<Attempt[]> {
  const attempts: Attempt[] = [];
  for (const edit of edits) {
    await job.pause();
    const { hunk, ...matches } = findHunk(file, edit.hunk);
    const applied = appliedIn(file, hunk, matches, copies.get(textOf(edit.hunk)) ?? 1);
    const starts = applied === 'surely' ? [] : matches.starts;
    attempts.push({ edit, hunk, applied, starts, length: oldLinesOf(hunk.lines).length });
  }
  return attempts;
}

async function outcomeOf(
  file: FileLines,
  { hunk, starts, applied }: Attempt,
  fill: FillPlaceholders,
  job: Job,
): Promise<Splice[] | Unplaced> {
  const [start] = starts;
  if (starts.length > 1) return ambiguous(hunk, starts);
  if (start !== undefined) return (await fill(file, hunk, start, job)) ?? splicesAt(file, hunk, start);
  if (file.lines.length === 0 && oldLinesOf(hunk.lines).length === 0)
    return [{ from: 0, to: 0, lines: newLinesOf(hunk.lines) }];
  const ofPart = applied === 'surely' ? undefined : spliceOfPart(file, hunk);
  return ofPart ?? absent(file, hunk, applied === 'perhaps');
}

/**
 * What a splice takes up, so that two in one round cannot overlap. Lines and the gaps between them are numbered in
 * turn: the gap above line 3 is point 6, and the line is point 7. An insertion takes only its gap.
 */
function pointsOf({ from, to }: Splice): number[] {
  if (from === to) return [2 * from];
  return Array.from({ length: 2 * (to - from) - 1 }, (_, at) => 2 * from + 1 + at);
}

export async function placeHunks(
  original: FileLines,
  edits: Numbered[],
  fill: FillPlaceholders,
  job: Job,
): Promise<Placed> {
  let pending = edits.flatMap(({ hunk, number }) =>
    piecesOf(original, hunk).map((piece) => ({ hunk: piece, number })),
  );
  const copies = new Map<string, number>();
  for (const { hunk } of pending) copies.set(textOf(hunk), (copies.get(textOf(hunk)) ?? 0) + 1);
  const placed: Placed = { lines: original.lines, failures: [] };
  for (let file = original; ; file = await FileLines.of(placed.lines, job)) {
    const attempts = await attemptsIn(file, pending, copies, job);
    const isFirstRound = file === original;
    const isAllApplied =
      attempts.every(({ applied }) => applied !== 'no') &&
      attempts.some(({ applied }) => applied === 'surely');
    if (isFirstRound && isAllApplied) return placed;
    await settle(file, attempts, isFirstRound, job);

    const splices: Splice[] = [];
    const taken = new Set<number>();
    pending = [];
    placed.failures = [];
    for (const attempt of attempts) {
      await job.pause();
      const outcome = await outcomeOf(file, attempt, fill, job);
      const points = isRefusal(outcome) ? [] : outcome.flatMap(pointsOf);
      if (isRefusal(outcome) || points.some((point) => taken.has(point))) {
        pending.push(attempt.edit);
        if (isRefusal(outcome) && attempt.applied !== 'surely')
          placed.failures.push({ ...outcome, number: attempt.edit.number });
        continue;
      }
      for (const point of points) taken.add(point);
      for (const splice of outcome) splices.push(splice);
      const endsFile = (attempt.starts[0] ?? -1) + attempt.length === file.lines.length;
      if (endsFile) placed.finalNewline = attempt.hunk.finalNewline;
    }
    placed.lines = spliced(file.lines, splices);
    if (pending.length === 0 || pending.length === attempts.length) return placed;
  }
}
