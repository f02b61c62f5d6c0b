// Chooses among several places for one hunk, where the reply's own line numbers, headings or order leave only one.
import { isRefusal } from '../../../src-shared/errors';
import { Job } from '../../pace';
import { endOfStatement } from '../../text/definitions';
import { firstIndex, isTrivial, keyOf, type Span } from '../../text/lines';
import { newLinesOf, oldLinesOf, type Hunk, type HunkLine } from '../parse/edit-forms';
import { FileLines, findLines, findPart, type Matches } from './file-lines';
import { absent, ambiguous, findHunk, piecesOf, spliceOfPart, splicesAt } from './one-hunk';
import { spliced, type Splice, type Unplaced } from './splices';

interface Located {
  hunk: Hunk;
  /** How many lines it looks for. */
  length: number;
  /** Where those may start. */
  starts: number[];
}

/** A number may be this far off, if every other place is much further. */
const NEAR_LINES = 3;
const FAR_LINES = 20;

/** What a heading such as `@@ def total` stands over. git cuts a heading short. */
function spanUnder(file: FileLines, headings: string[]): Span | undefined {
  let span: Span = { from: 0, to: file.lines.length };
  for (const heading of headings) {
    const key = keyOf(heading);
    const whole = file.placesOf(heading);
    const begun = (): number[] =>
      file.keys.flatMap((own, at) =>
        own.startsWith(key) && !/^\w\w/.test(own.slice(key.length - 1)) ? [at] : [],
      );
    const [line, another] = (whole.length > 0 ? whole : begun()).filter(
      (at) => at >= span.from && at < span.to,
    );
    if (line === undefined || another !== undefined) return undefined;
    span = { from: line, to: endOfStatement(file.lines, line) };
  }
  return span;
}

function underHeadings(file: FileLines, { headings = [] }: Hunk, starts: number[]): number[] {
  const span = headings.length > 0 && spanUnder(file, headings);
  return span ? starts.filter((start) => start >= span.from && start <= span.to) : [];
}

/** By how much the reply's numbers are off, where the hunks with one place agree on that. */
function offsetOfNumbers(all: Located[]): number | undefined {
  const offsets = all.flatMap(({ hunk, starts: [start, another] }) =>
    hunk.lineNumber === undefined || start === undefined || another !== undefined
      ? []
      : [start + 1 - hunk.lineNumber],
  );
  const [first = 0] = offsets;
  return offsets.every((offset) => offset === first) && (offsets.length > 1 || Math.abs(first) <= NEAR_LINES)
    ? first
    : undefined;
}

function byNumber({ hunk, starts }: Located, offset: number | undefined): number[] {
  if (hunk.lineNumber === undefined || offset === undefined) return [];
  const stated = hunk.lineNumber - 1 + offset;
  if (starts.includes(stated)) return [stated];
  // A model that does not know the line writes 1.
  if (hunk.lineNumber <= 1) return [];
  const within = (lines: number): number[] => starts.filter((start) => Math.abs(start - stated) <= lines);
  return within(FAR_LINES).length === 1 ? within(NEAR_LINES) : [];
}

/** Each hunk at its earliest place after the one before it. Nothing when the hunks cannot be in order. */
function earliest(all: Located[]): number[] | undefined {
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

/** A hunk whose earliest place in order is also its latest has no other. */
function settleByOrder(all: Located[]): void {
  const first = earliest(all);
  let next = Infinity;
  for (let at = all.length - 1; first && at >= 0; at--) {
    const located = all[at] as Located;
    const { length, starts } = located;
    const latest = starts[firstIndex(starts, (other) => other + length > next) - 1] ?? 0;
    if (latest === first[at]) located.starts = [latest];
    next = latest;
  }
}

/** Leaves each hunk one start where it can. */
async function settle(file: FileLines, all: Located[], trustsNumbers: boolean, job: Job): Promise<void> {
  const found = all.filter(({ starts }) => starts.length > 0);
  const offset = trustsNumbers ? offsetOfNumbers(found) : undefined;
  const twins = new Map<string, Located[]>();
  for (const located of found.filter(({ starts }) => starts.length > 1)) {
    await job.pause();
    const { hunk, length, starts } = located;
    const atEnd = hunk.isAtEnd ? starts.filter((start) => start + length === file.lines.length) : [];
    const hints = [atEnd, byNumber(located, offset), underHeadings(file, hunk, starts)].filter(
      (hint) => hint.length > 0,
    );
    const agreed = (hints[0] ?? []).filter((start) => hints.every((hint) => hint.includes(start)));
    if (agreed.length > 0) located.starts = agreed;
    const places = `${length} ${located.starts[0]} ${located.starts.length}`;
    if (!twins.has(places)) twins.set(places, []);
    twins.get(places)?.push(located);
  }
  if (twins.size === 0) return;
  settleByOrder(found);
  // As many edits as places go in order, even where the other edits do not.
  for (const group of twins.values()) settleByOrder(group);
}

/**
 * `surely` when the file has what the hunk leaves, in place of what it looks for. `perhaps` when the file would
 * look the same had the model misquoted it, or had the change yet to be made in another place.
 */
type Applied = 'surely' | 'perhaps' | 'no';

/** Finding what it leaves shows a change: it adds words, or joins lines that what it removes kept apart. */
function leavesATrace(lines: HunkLine[]): boolean {
  if (lines.some(({ sign, text }) => sign === '+' && !isTrivial(text))) return true;
  const hasWords = lines.some(({ sign, text }) => sign === ' ' && !isTrivial(text));
  return hasWords && lines[0]?.sign !== '-' && lines.at(-1)?.sign !== '-';
}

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
  if (
    now.starts.length === 0 ||
    now.distance > old.distance ||
    now.starts.length * old.starts.length > 10_000
  )
    return 'no';
  // An insertion leaves the text that it looked for, and so does a change of indentation.
  const isNew = newLines.length > oldLines.length || now.distance < old.distance;
  const covers = (start: number): boolean =>
    now.starts.some((own) => own <= start && start + oldLines.length <= own + newLines.length);
  const addsWords = hunk.lines.some(({ sign, text }) => sign === '+' && !isTrivial(text));
  if (isNew && old.starts.every(covers))
    return addsWords || now.distance < old.distance ? 'surely' : 'perhaps';
  if (!leavesATrace(hunk.lines)) return 'no';
  // One of two equal places has been changed, and the reply points at that one.
  const pointsAt = (starts: number[]): boolean =>
    starts.includes((hunk.lineNumber ?? 0) - 1) || underHeadings(file, hunk, starts).length > 0;
  return pointsAt(now.starts) && !pointsAt(old.starts) ? 'surely' : 'perhaps';
}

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

interface Attempt extends Located {
  edit: Numbered;
  applied: Applied;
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
    const reading = findHunk(file, edit.hunk);
    const { hunk, starts } = reading;
    const applied = appliedIn(file, hunk, reading, copies.get(textOf(edit.hunk)) ?? 1);
    attempts.push({
      edit,
      hunk,
      applied,
      starts: applied === 'surely' ? [] : starts,
      length: oldLinesOf(hunk.lines).length,
    });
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
  return (applied !== 'surely' && spliceOfPart(file, hunk)) || absent(file, hunk, applied === 'perhaps');
}

/** Each line that a splice changes, and each gap between lines that it fills or spans: line 3 is 7, and the gap above it 6. */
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
      if (isRefusal(outcome) || outcome.flatMap(pointsOf).some((point) => taken.has(point))) {
        pending.push(attempt.edit);
        if (isRefusal(outcome) && attempt.applied !== 'surely')
          placed.failures.push({ ...outcome, number: attempt.edit.number });
        continue;
      }
      for (const point of outcome.flatMap(pointsOf)) taken.add(point);
      for (const splice of outcome) splices.push(splice);
      if ((attempt.starts[0] ?? -1) + attempt.length === file.lines.length)
        placed.finalNewline = attempt.hunk.finalNewline;
    }
    placed.lines = spliced(file.lines, splices);
    if (pending.length === 0 || pending.length === attempts.length) return placed;
  }
}
