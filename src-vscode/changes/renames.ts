// Tells by their texts which of the files that are gone have only moved, whoever moved them: the editor, git or a shell.
import type { Job } from '../pace';
import { nameOf } from '../workspace/path-strings';
import { earlierText, type SentFile } from './sent-blocks';

/** As for git, half of a file has to stay. */
const LEAST_LIKENESS = 0.5;
/** Past these, a file that has moved and changed is told as one that is gone and one that is new. */
const MAX_COMPARISONS = 2000;
const MAX_CHARS_COMPARED = 1024 * 1024;

interface NewFile {
  path: string;
  text: string;
  digest: string;
}

export interface Rename<Now> {
  was: SentFile;
  now: Now;
}

/** All empty files are equal, which says nothing. */
export const isSameText = (was: SentFile, now: NewFile): boolean =>
  now.digest === was.digest && now.text !== '';

export const isAlike = (was: SentFile, now: NewFile): boolean =>
  now.digest === was.digest || likeness(was, now) >= LEAST_LIKENESS;

/** The share of the longer text that lies in lines which both have. */
function likeness(was: SentFile, { text }: NewFile): number {
  const earlier = earlierText(was)?.text ?? '';
  const longer = Math.max(earlier.length, text.length);
  const shorter = Math.min(earlier.length, text.length);
  if (shorter === 0 || shorter < longer * LEAST_LIKENESS || longer > MAX_CHARS_COMPARED) return 0;
  const counts = new Map<string, number>();
  for (const line of earlier.split('\n')) counts.set(line, (counts.get(line) ?? 0) + 1);
  let shared = 0;
  for (const line of text.split('\n')) {
    const left = counts.get(line) ?? 0;
    if (left > 0) shared += line.length + 1;
    counts.set(line, left - 1);
  }
  return shared / (longer + 1);
}

/** Pairs files that are gone with new ones: equal texts under the same name, then any equal texts, then the most alike. */
export async function renamesAmong<Now extends NewFile>(
  gone: SentFile[],
  added: Now[],
  job: Job,
): Promise<Rename<Now>[]> {
  const renames: Rename<Now>[] = [];
  const unpairedGone = new Set(gone);
  const unpairedNew = new Set(added);

  function pair(was: SentFile, now: Now): void {
    unpairedGone.delete(was);
    unpairedNew.delete(now);
    renames.push({ was, now });
  }

  function pairEqual(keyFor: (file: SentFile | Now) => string): void {
    const equal = new Map<string, Now[]>();
    for (const now of [...unpairedNew].reverse()) {
      const key = keyFor(now);
      if (!equal.has(key)) equal.set(key, []);
      if (now.text !== '') equal.get(key)?.push(now);
    }
    for (const was of unpairedGone) {
      const now = equal.get(keyFor(was))?.pop();
      if (now) pair(was, now);
    }
  }

  pairEqual(({ digest, path }) => `${digest} ${nameOf(path)}`);
  await job.pause('Looking for renames');
  pairEqual(({ digest }) => digest);
  if (unpairedGone.size * unpairedNew.size > MAX_COMPARISONS) return renames;

  const candidates: (Rename<Now> & { share: number })[] = [];
  for (const was of unpairedGone) {
    for (const now of unpairedNew) {
      await job.pause('Looking for renames');
      const share = likeness(was, now);
      if (share >= LEAST_LIKENESS) candidates.push({ was, now, share });
    }
  }
  for (const { was, now } of candidates.sort((a, b) => b.share - a.share)) {
    if (unpairedGone.has(was) && unpairedNew.has(now)) pair(was, now);
  }
  return renames;
}
