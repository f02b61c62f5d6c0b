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
import type { Span } from '../../text/lines';
import { newLinesOf, oldLinesOf, type Hunk } from '../parse/edit-forms';
import { Budget, FileLines, OverBudget } from '../place/file-lines';
import { appliedIn, findHunk, spanUnder, type Applied } from '../place/find-hunk';
import { firstIndex, range, theOnly, within } from '../place/lists';
import { absent, ambiguous, partOf, splicesAt, strayMarksIn } from '../place/one-hunk';
import { isSpacingInDoubt } from '../place/restyle';
import { insertion, quoted, spliced, type Splice, type Unplaced } from '../place/splices';
import type { FileKind } from '../suggest/suggest';
import { fillPlaceholders } from './in-hunks';

interface Made {
  /** With every hunk that is not among `failures`. */
  lines: string[];
  failures: Map<Hunk, Unplaced>;
  /** Set when a hunk changes whether the file ends in a line break. */
  finalNewline?: boolean;
  /** A placeholder among some hunk's new lines was filled in, which is a guess. */
  isSuggested: boolean;
}

/** A hunk on its way through the rounds. `hunk` is the reading of `written` that matched in the last one. */
interface Attempt {
  written: Hunk;
  hunk: Hunk;
  /** How many lines it looks for, and where those may start, in order. */
  length: number;
  starts: number[];
  /** The lines under its heading. */
  headed?: Span;
  /** The same for hunks that the reply repeats. */
  text: string;
  copies: number;
  applied: Applied;
  /** How closely it has matched. Once another hunk has changed those lines, a looser match is some other place. */
  distance: number;
  /** Its place within a line, or why it has none. */
  part?: Splice[] | Unplaced;
  failure?: Unplaced;
  isPlaced?: boolean;
  isFilled?: boolean;
}

const TOO_COSTLY: Unplaced = {
  reason:
    'finding its place would take too long. Ask for fewer edits, each with lines that the file has just once.',
};
/** Beside reading the text, what a round costs for each line of the file and of a hunk. */
const STEPS_PER_FILE_LINE = 20;
const STEPS_PER_HUNK_LINE = 400;
/** A hunk's line number may be off by `NEAR_LINES`, if no other match is within `FAR_LINES` of it. */
const NEAR_LINES = 3;
const FAR_LINES = 20;
/** How many lines a diff shows on each side of a change. */
const CONTEXT_LINES = 3;

const changesNothing = ({ lines }: Hunk): boolean => lines.every(({ sign }) => sign === ' ');
const isDone = ({ applied }: Attempt): boolean => applied === 'surely' || applied === 'likely';

/** `awaited` holds the lines that earlier hunks are still to add. One of those is not looked for within other lines. */
function lookFor(file: FileLines, attempt: Attempt, awaited: Set<string>, budget: Budget): void {
  const { hunk, ...matches } = findHunk(file, attempt.written, budget);
  const isAwaited = awaited.has(oldLinesOf(hunk.lines)[0] ?? '');
  attempt.hunk = hunk;
  attempt.length = oldLinesOf(hunk.lines).length;
  attempt.applied = changesNothing(hunk)
    ? 'no'
    : appliedIn(
        file,
        isAwaited ? { ...hunk, mayBePartOfLine: false } : hunk,
        matches,
        attempt.copies,
        budget,
      );
  if (isDone(attempt) || matches.distance > attempt.distance) return;
  attempt.distance = matches.distance;
  attempt.starts = matches.starts;
  if (matches.starts.length > 1) attempt.headed = spanUnder(file, hunk, budget);
  if (matches.starts.length === 0 && !isAwaited) attempt.part = partOf(file, hunk, budget);
  for (const { sign, text } of hunk.lines) if (sign === '+') awaited.add(text);
}

async function lookForAll(file: FileLines, attempts: Attempt[], budget: Budget, job: Job): Promise<void> {
  const awaited = new Set<string>();
  for (const attempt of attempts) {
    await job.pause();
    Object.assign(attempt, { starts: [], applied: 'no', part: undefined, failure: undefined });
    try {
      lookFor(file, attempt, awaited, budget);
    } catch (error) {
      if (!(error instanceof OverBudget)) throw error;
      Object.assign(attempt, { starts: [], failure: TOO_COSTLY });
    }
  }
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
  const around = (lines: number): number[] => within(starts, stated - lines, stated + lines);
  // A model that does not know the line writes 1.
  return hunk.lineNumber > 1 && around(FAR_LINES).length === 1 ? around(NEAR_LINES) : around(0);
}

/** A diff shows lines below its change unless the file ends there. Models are lax about that, so it only raises doubt. */
function looksLikeTheEnd({ lines, mayBePartOfLine }: Hunk): boolean {
  const above = lines.findIndex(({ sign }) => sign !== ' ');
  return !mayBePartOfLine && above >= CONTEXT_LINES && lines.at(-1)?.sign !== ' ';
}

function settleByHints(file: FileLines, attempt: Attempt, offset: number | undefined): void {
  const { hunk, length, starts, headed } = attempt;
  const atEnd = within(starts, file.lines.length - length, Infinity);
  const hints = [
    hunk.isAtEnd ? atEnd : [],
    byNumber(attempt, offset),
    headed ? within(starts, headed.from, headed.to) : [],
  ].filter((hint) => hint.length > 0);
  const [hinted = [], ...others] = hints;
  if (atEnd.length > 0 && looksLikeTheEnd(hunk)) others.push(atEnd);
  const agreed = hinted.filter((start) => others.every((hint) => within(hint, start, start).length > 0));
  if (agreed.length > 0) attempt.starts = agreed;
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
function settle(file: FileLines, all: Attempt[], trustsNumbers: boolean): void {
  const matched = all.filter(({ starts }) => starts.length > 0);
  const offset = trustsNumbers ? offsetOfNumbers(matched) : undefined;
  for (const attempt of matched) if (attempt.starts.length > 1) settleByHints(file, attempt, offset);
  settleByOrder(matched);
}

async function outcomeOf(file: FileLines, attempt: Attempt, kind: FileKind): Promise<Splice[] | Unplaced> {
  const { hunk, starts, length, applied, part } = attempt;
  const [start] = starts;
  if (file.lines.length === 0 && length === 0) return [insertion(0, newLinesOf(hunk.lines))];
  if (start === undefined) return part ?? absent(file, hunk, applied !== 'no');
  if (changesNothing(hunk) && !hunk.mayBePartOfLine) return [];
  if (starts.length > 1) return ambiguous(hunk, starts);
  if (isSpacingInDoubt(file, hunk, start)) {
    const reason =
      'its lines are not spaced as the file’s are, so the spacing of the new ones is not certain.';
    return { reason, near: [{ from: start, to: start + length }] };
  }
  const filled = strayMarksIn(hunk) ?? (await fillPlaceholders(file, hunk, start, kind));
  attempt.isFilled = filled !== undefined;
  return filled ?? splicesAt(file, hunk, start);
}

/**
 * Marks the splices' place as taken, unless some of it is already. Lines and the gaps between them are numbered in
 * turn: the gap above line 3 is point 6, and the line is point 7. An insertion takes only its gap.
 */
function take(taken: Set<number>, splices: Splice[]): boolean {
  const points = splices.flatMap(({ from, to }) => (from === to ? [2 * from] : range(2 * from + 1, 2 * to)));
  if (points.some((point) => taken.has(point))) return false;
  for (const point of points) taken.add(point);
  return true;
}

/** Where the rest of a reply is in the file, a hunk that may be there too is not made again in some other place. */
function doubtRepeats(attempts: Attempt[]): void {
  const changing = attempts.filter(({ hunk }) => !changesNothing(hunk));
  if (!changing.some(isDone) || changing.some(({ applied }) => applied === 'no')) return;
  for (const attempt of changing) {
    const { hunk, starts, length, applied } = attempt;
    if (applied !== 'perhaps' || starts.length === 0) continue;
    attempt.failure = {
      reason: `${quoted(oldLinesOf(hunk.lines))} may have been changed already, as the rest of the reply has.`,
      near: starts.slice(0, 1).map((from) => ({ from, to: from + length })),
    };
    attempt.starts = [];
  }
}

function costOfRound(file: FileLines, attempts: Attempt[]): number {
  let steps = STEPS_PER_FILE_LINE * file.lines.length + file.chars / 4;
  for (const { written, text } of attempts) steps += STEPS_PER_HUNK_LINE * written.lines.length + text.length;
  return steps;
}

async function placeInRounds(
  original: FileLines,
  attempts: Attempt[],
  kind: FileKind,
): Promise<Pick<Made, 'lines' | 'finalNewline'>> {
  const budget = new Budget(original.chars);
  let finalNewline: boolean | undefined;
  let pending = attempts;
  for (let file = original; ;) {
    await lookForAll(file, pending, budget, kind.job);
    if (file === original) doubtRepeats(pending);
    settle(file, pending, file === original);
    const taken = new Set<number>();
    const made: Splice[][] = [];
    const waiting: Attempt[] = [];
    for (const attempt of pending.filter(({ failure }) => !failure)) {
      await kind.job.pause();
      const outcome = await outcomeOf(file, attempt, kind);
      if (!isRefusal(outcome) && take(taken, outcome)) {
        made.push(outcome);
        attempt.isPlaced = true;
        if (attempt.starts[0] === file.lines.length - attempt.length)
          finalNewline = attempt.hunk.finalNewline ?? finalNewline;
        continue;
      }
      attempt.failure = isRefusal(outcome) ? outcome : TOO_COSTLY;
      // Text that is missing may come from an earlier hunk, never from a later one.
      if (made.length > 0 || waiting.length > 0 || attempt.starts.length > 0) waiting.push(attempt);
    }
    const lines = spliced(file.lines, made.flat());
    if (made.length === 0 || waiting.length === 0) return { lines, finalNewline };
    if (!budget.allows(costOfRound(file, waiting)) && file !== original) {
      for (const attempt of waiting) Object.assign(attempt, { applied: 'no', failure: TOO_COSTLY });
      return { lines, finalNewline };
    }
    file = await FileLines.of(lines, kind.job);
    pending = waiting;
  }
}

export async function placeHunks(original: FileLines, hunks: Hunk[], kind: FileKind): Promise<Made> {
  const texts = hunks.map(({ lines }) => lines.map(({ sign, text }) => sign + text).join('\n'));
  const times = new Map<string, number>();
  for (const text of texts) times.set(text, (times.get(text) ?? 0) + 1);
  const attempts = hunks.map((hunk, at): Attempt => {
    const text = texts[at] ?? '';
    const copies = times.get(text) ?? 1;
    return { written: hunk, hunk, text, copies, length: 0, starts: [], applied: 'no', distance: Infinity };
  });
  const result = await placeInRounds(original, attempts, kind);
  const placed = attempts.filter(({ isPlaced, hunk }) => isPlaced && !changesNothing(hunk));
  const made = new Set(placed.map(({ text }) => text));
  const failures = new Map<Hunk, Unplaced>();
  for (const { written, text, applied, isPlaced, failure = TOO_COSTLY } of attempts) {
    // Beside edits that were still to be made, one line that the file has more likely means that this edit misquotes it.
    const isThere = applied === 'surely' || (applied === 'likely' && (made.size === 0 || made.has(text)));
    if (!isPlaced && !isThere) failures.set(written, failure);
  }
  return { ...result, failures, isSuggested: placed.some(({ isFilled }) => isFilled) };
}
