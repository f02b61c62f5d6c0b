// Chooses among several places for one hunk, where the reply's own line numbers, headings or order leave only one.
import { Job } from '../../pace';
import { endOfStatement } from '../../text/definitions';
import { firstIndex, keyOf, type Span } from '../../text/lines';
import type { Hunk } from '../parse/edit';
import type { FileLines } from './file-lines';

export interface Located {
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

export function underHeadings(file: FileLines, { headings = [] }: Hunk, starts: number[]): number[] {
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
export async function settle(
  file: FileLines,
  all: Located[],
  trustsNumbers: boolean,
  job: Job,
): Promise<void> {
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
