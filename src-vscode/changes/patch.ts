// The patch from what was sent of a file to what it is now. Both texts come masked as whole files, since a hunk
// may show too little to tell a secret by.
import type { InSteps } from '../pace';
import { digestOf } from '../text/digest';
import { diffInSteps, formatHunks, withinLines } from '../text/line-diff';
import { linesWithEnds } from '../text/lines';

/** The first and the last, from 1. */
type Lines = [number, number];

/** The search for a lost snippet hashes no more than this. */
const MAX_SEARCHED_CHARS = 20_000_000;

export interface SentPatch {
  /** Empty when nothing that was sent differs. */
  hunks: string;
  /** Where the lines of a snippet are now. */
  lines?: Lines;
}

/** A fence cannot show that a text lacks its last line end, so the model's copy always has one. */
export const asFenced = (text: string): string => (text === '' || text.endsWith('\n') ? text : `${text}\n`);

/** With `lines`, only changes to those lines of `earlier` are told. */
export function* patchOf(earlier: string, now: string, lines?: Lines): InSteps<SentPatch> {
  const before = linesWithEnds(asFenced(earlier));
  yield;
  const after = linesWithEnds(asFenced(now));
  const all = yield* diffInSteps(before, after);
  const { changes, bounds } = lines
    ? withinLines(all, lines[0] - 1, lines[1])
    : { changes: all, bounds: { from: 0, to: before.length, newFrom: 0, newTo: after.length } };
  const hunks = formatHunks(changes, bounds, before, after);
  return { hunks, lines: lines && [bounds.newFrom + 1, bounds.newTo] };
}

/** After a restart only the digest of a snippet is known. This finds it in `text`, if its lines are unchanged. */
export function* findSnippet(
  text: string,
  [first, last]: Lines,
  digest: string,
): InSteps<{ lines: Lines; text: string } | undefined> {
  const length = last - first + 1;
  const lines = linesWithEnds(text);
  let searched = 0;
  for (const start of [first - 1, ...lines.keys()]) {
    yield;
    const candidate = lines.slice(start, start + length).join('');
    searched += candidate.length;
    if (searched > MAX_SEARCHED_CHARS) break;
    if (digestOf(candidate) === digest) return { lines: [start + 1, start + length], text: candidate };
  }
  return undefined;
}
