// What placing an edit gives: splices, which say what becomes of some lines, or the reason why it has no place. Splices
// also merge two changes to one text.
import type { Refusal } from '../../../src-shared/errors';
import { diffLines } from '../../text/line-diff';
import type { Span } from '../../text/lines';
import { startOf } from '../parse/edit-forms';

/** `lines` take the place of the span. An empty span inserts them. */
export interface Splice extends Span {
  lines: string[];
}

/**
 * Why an edit was not placed, as a sentence that follows "Edit 2:". It reaches the browser unasked, so it may quote
 * the reply and never the file.
 */
export interface Unplaced extends Refusal {
  /** Where in the file the model should look. */
  near?: Span[];
}

export const quoted = (lines: string[]): string => `“${startOf(lines)}”`;

export const insertion = (at: number, lines: string[]): Splice => ({ from: at, to: at, lines });

export const inOrder = <T extends Span>(spans: T[]): T[] =>
  spans.toSorted((a, b) => a.from - b.from || a.to - b.to);

/** The splices may come in any order, and must not overlap. */
export function spliced(lines: string[], splices: Splice[]): string[] {
  const result: string[] = [];
  let at = 0;
  for (const splice of inOrder(splices)) {
    while (at < splice.from) result.push(lines[at++] ?? '');
    for (const line of splice.lines) result.push(line);
    at = splice.to;
  }
  return result.concat(lines.slice(at));
}

export const splicesBetween = (before: string[], after: string[]): Splice[] =>
  diffLines(before, after).map(({ from, to, newFrom, newTo }) => ({
    from,
    to,
    lines: after.slice(newFrom, newTo),
  }));

/** Splices that were made for the part of a file that starts at line `start`, as splices of the whole file. */
export const shiftedBy = (start: number, splices: Splice[]): Splice[] =>
  splices.map(({ from, to, lines }) => ({ from: start + from, to: start + to, lines }));

/**
 * Makes the change from `base` to `proposed` in `now`, which is `base` as it has been edited since. Nothing when two
 * changes overlap, or one inserts right beside another, since then nothing says which lines come first.
 */
export function mergeChanges(base: string, proposed: string, now: string): string | undefined {
  const lines = base.split('\n');
  const merged: Splice[] = [];
  for (const splice of inOrder([proposed, now].flatMap((text) => splicesBetween(lines, text.split('\n'))))) {
    const last = merged.at(-1);
    if (JSON.stringify(last) === JSON.stringify(splice)) continue;
    const touches = last?.to === splice.from && (last.from === last.to || splice.from === splice.to);
    if (last && (splice.from < last.to || touches)) return undefined;
    merged.push(splice);
  }
  return spliced(lines, merged).join('\n');
}
