// The patch from what was given of a file to what it is now. Both sides are masked as whole files first, since a
// hunk may show too little to tell a secret by.
import { diffInSteps, type Change } from '../../src-shared/line-diff';
import type { Job } from '../../src-shared/peer';
import { formatHunks, hunksOf, linesOf, withinLines } from '../../src-shared/unified-diff';
import { longDigestOf } from '../digest';
import { Masker } from '../masker';
import { isDue, paced, rest } from '../pace';
import { earlierText, noteGiven, type GivenFile, type Giving } from './given';
import type { PresentFile } from './present';

export interface Patch {
  /** Of the hunks. Empty when nothing that was given differs. */
  text: string;
  /** What was given, and what it has become: the whole file, or the lines of a snippet. */
  bounds: Change;
}

/** Nothing when the earlier text is no longer held. */
export async function maskedEarlierText(
  was: GivenFile,
  now: PresentFile,
  job: Job,
): Promise<string | undefined> {
  const earlier = earlierText(was);
  if (!earlier || earlier.isMasked) return earlier?.text;
  const credentialFile = was.credentialFile ?? now.raw.credentialFile;
  return new Masker().longExcerpt({ text: earlier.text, path: now.raw.path, credentialFile }, job);
}

export async function patchOf(was: GivenFile, now: PresentFile, job: Job): Promise<Patch | undefined> {
  const earlier = await maskedEarlierText(was, now, job);
  if (earlier === undefined) return undefined;
  const before = await paced(linesOf(earlier), job);
  const after = await paced(linesOf(now.text), job);
  const all = await paced(diffInSteps(before, after), job);
  const { changes, bounds } = was.lines
    ? withinLines(all, was.lines[0] - 1, was.lines[1])
    : { changes: all, bounds: { from: 0, to: before.length, newFrom: 0, newTo: after.length } };
  const hunks = hunksOf(changes, bounds);
  return { bounds, text: await paced(formatHunks(hunks, before, after), job) };
}

/** The lines of a snippet, in characters, times the places that are tried for it. */
const MAX_SEARCHED_CHARS = 20_000_000;

/** Looks by its digest for a snippet whose file's earlier text is lost. If it is intact, `was` goes on from there. */
export async function foundAgain(was: GivenFile, now: PresentFile, job: Job): Promise<boolean> {
  const [first = 1, last = 0] = was.lines ?? [];
  const length = last - first + 1;
  const lines = await paced(linesOf(now.text), job);
  let searched = 0;
  for (const start of [first - 1, ...lines.keys()]) {
    if (isDue()) await rest(job);
    const text = lines.slice(start, start + length).join('');
    searched += text.length;
    if (searched > MAX_SEARCHED_CHARS) break;
    if ((await longDigestOf(text, job)) !== was.digest) continue;
    const { root, path, pickedLines } = was;
    const giving: Giving = { root, path, pickedLines, lines: [start + 1, start + length] };
    Object.assign(was, await noteGiven(giving, now.raw, { text, isMasked: new Masker().isOn }, job));
    return earlierText(was) !== undefined;
  }
  return false;
}
