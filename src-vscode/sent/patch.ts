// The patch from what was given of a file to what it is now. Both sides are masked as whole files first, since a
// hunk may show too little to tell a secret by.
import { diffInSteps, type Change } from '../../src-shared/line-diff';
import type { Job } from '../../src-shared/peer';
import { formatHunks, hunksOf, linesOf, withinLines, type Hunk } from '../../src-shared/unified-diff';
import { Masker } from '../masker';
import { paced } from '../pace';
import { earlierText, type GivenFile } from './given';
import type { PresentFile } from './present';

export interface Patch {
  hunks: Hunk[];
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
  return { hunks, bounds, text: await paced(formatHunks(hunks, before, after), job) };
}
