// Chooses among the places where a hunk matches, by what else the reply says: its line numbers, its headings and the
// order of its hunks. A hunk that those leave in doubt keeps several places, and is refused.
import type { Span } from '../../text/lines';
import type { Hunk } from '../parse/edit-forms';
import type { FileLines } from './file-lines';
import { firstIndex, theOnly, within } from './lists';

export interface Found {
  hunk: Hunk;
  /** How many lines it looks for. */
  length: number;
  /** Where those may start, in order. */
  starts: number[];
  /** The lines under its heading. */
  headed?: Span;
}

/** A hunk's line number may be off by `NEAR_LINES`, if no other match is within `FAR_LINES` of it. */
const NEAR_LINES = 3;
const FAR_LINES = 20;
/** How many lines a diff shows on each side of a change. */
const CONTEXT_LINES = 3;

/** By how much the reply's line numbers are off, if the hunks that match just once agree on that. */
function offsetOfNumbers(all: Found[]): number | undefined {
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
function byNumber({ hunk, starts }: Found, offset: number | undefined): number[] {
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

function settleByHints(file: FileLines, found: Found, offset: number | undefined): void {
  const { hunk, length, starts, headed } = found;
  const atEnd = within(starts, file.lines.length - length, Infinity);
  const hints = [
    hunk.isAtEnd ? atEnd : [],
    byNumber(found, offset),
    headed ? within(starts, headed.from, headed.to) : [],
  ].filter((hint) => hint.length > 0);
  const [hinted = [], ...others] = hints;
  if (atEnd.length > 0 && looksLikeTheEnd(hunk)) others.push(atEnd);
  const agreed = hinted.filter((start) => others.every((hint) => within(hint, start, start).length > 0));
  if (agreed.length > 0) found.starts = agreed;
}

/** Each hunk at its earliest place after the one before it. Nothing when the hunks cannot be in order. */
function earliest(all: Found[]): number[] | undefined {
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
function settleByOrder(all: Found[]): void {
  const first = earliest(all);
  if (!first) return;
  let next = Infinity;
  for (let at = all.length - 1; at >= 0; at--) {
    const found = all[at] as Found;
    const { length, starts } = found;
    const latest = starts[firstIndex(starts, (other) => other + length > next) - 1] ?? 0;
    if (latest === first[at]) found.starts = [latest];
    next = latest;
  }
}

/** Narrows each hunk's `starts` to one, where the reply allows. Line numbers count only in the untouched file. */
export function settle(file: FileLines, all: Found[], trustsNumbers: boolean): void {
  const matched = all.filter(({ starts }) => starts.length > 0);
  const offset = trustsNumbers ? offsetOfNumbers(matched) : undefined;
  for (const found of matched) if (found.starts.length > 1) settleByHints(file, found, offset);
  settleByOrder(matched);
}
