// The patch from what was given of a file to what it is now. Both sides are masked as whole files first, since a
// hunk may show too little to tell a secret by.
import type { Job } from '../pace';
import { Masker, MaskingFailure, type Excerpt, type MaskedText } from '../secrets/masker';
import type { Hidden } from '../secrets/versions';
import { digestOf } from '../text/digest';
import { diffInSteps, formatHunks, hunksOf, linesOf, withinLines, type Change } from '../text/line-diff';
import { relativePath } from '../workspace/paths';
import { earlierText, noteGiven, uriOf, type GivenFile, type Giving } from './given';
import type { PresentFile } from './present';

export interface Patch {
  /** Of the hunks. Empty when nothing that was given differs. */
  text: string;
  /** What was given, and what it has become: the whole file, or the lines of a snippet. */
  bounds: Change;
}

/** It also hides what `now` does. Nothing when the earlier text is no longer held, or cannot be checked. */
export async function maskedEarlierText(
  was: GivenFile,
  now: PresentFile | undefined,
  job: Job,
): Promise<MaskedText | undefined> {
  const earlier = earlierText(was);
  if (!earlier) return undefined;
  const excerpt: Excerpt = {
    text: earlier.text,
    path: relativePath(uriOf(was)),
    credentialFile: was.credentialFile ?? now?.raw.credentialFile,
    hiddenElsewhere: new Map([...(was.hidden ?? []), ...(now?.hidden ?? [])]),
    findSecrets: earlier.isMasked ? () => Promise.resolve([]) : undefined,
  };
  try {
    return await new Masker().maskFile(excerpt, job);
  } catch (error) {
    if (error instanceof MaskingFailure) return undefined;
    throw error;
  }
}

/** What the earlier version hides. One that is kept without masks, as around a snippet, is searched now. */
export async function hiddenEarlier(was: GivenFile, job: Job): Promise<Hidden | undefined> {
  if (earlierText(was)?.isMasked !== false) return was.hidden;
  return (await maskedEarlierText(was, undefined, job))?.hidden;
}

export async function patchOf(was: GivenFile, now: PresentFile, job: Job): Promise<Patch | undefined> {
  const earlier = await maskedEarlierText(was, now, job);
  if (earlier === undefined) return undefined;
  const before = await job.run(linesOf(earlier.text));
  const after = await job.run(linesOf(now.text));
  const all = await job.run(diffInSteps(before, after));
  const { changes, bounds } = was.lines
    ? withinLines(all, was.lines[0] - 1, was.lines[1])
    : { changes: all, bounds: { from: 0, to: before.length, newFrom: 0, newTo: after.length } };
  const hunks = hunksOf(changes, bounds);
  return { bounds, text: await job.run(formatHunks(hunks, before, after)) };
}

/** The lines of a snippet, in characters, times the places that are tried for it. */
const MAX_SEARCHED_CHARS = 20_000_000;

/** Looks by its digest for a snippet whose file's earlier text is lost. If it is intact, `was` goes on from there. */
export async function foundAgain(was: GivenFile, now: PresentFile, job: Job): Promise<boolean> {
  const [first = 1, last = 0] = was.lines ?? [];
  const length = last - first + 1;
  const lines = await job.run(linesOf(now.text));
  let searched = 0;
  for (const start of [first - 1, ...lines.keys()]) {
    await job.pause();
    const text = lines.slice(start, start + length).join('');
    searched += text.length;
    if (searched > MAX_SEARCHED_CHARS) break;
    if (digestOf(text) !== was.digest) continue;
    const { root, path, pickedLines } = was;
    const giving: Giving = { root, path, pickedLines, lines: [start + 1, start + length] };
    Object.assign(was, noteGiven(giving, now.raw, { text, hidden: now.hidden, isMasked: new Masker().isOn }));
    return earlierText(was) !== undefined;
  }
  return false;
}
