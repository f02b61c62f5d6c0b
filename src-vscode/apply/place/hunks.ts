// Places all the hunks of one file. Each is looked for in the file as it is, and then in what the others leave.
import { isRefusal } from '../../../src-shared/errors';
import { Job } from '../../pace';
import { spliced, type Splice, type Unplaced } from '../../text/lines';
import { newLinesOf, oldLinesOf, type Hunk } from '../parse/edit';
import { appliedIn, type Applied } from './applied';
import { FileLines } from './file-lines';
import { absent, ambiguous, findHunk, piecesOf, spliceOfPart, splicesAt } from './one-hunk';
import { settle, type Located } from './settle';

export interface Numbered {
  hunk: Hunk;
  /** Among the edits of its file, from 1. */
  number: number;
}

export interface Placed {
  lines: string[];
  failures: (Unplaced & { number: number })[];
  /** Set when a hunk changes whether the file ends in a line break. */
  finalNewline?: boolean;
}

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
  job: Job,
): Promise<Splice[] | Unplaced> {
  const [start] = starts;
  if (starts.length > 1) return ambiguous(hunk, starts);
  if (start !== undefined) return splicesAt(file, hunk, start, job);
  if (file.lines.length === 0 && oldLinesOf(hunk.lines).length === 0)
    return [{ from: 0, to: 0, lines: newLinesOf(hunk.lines) }];
  return (applied !== 'surely' && spliceOfPart(file, hunk)) || absent(file, hunk, applied === 'perhaps');
}

/** Each line that a splice changes, and each gap between lines that it fills or spans: line 3 is 7, and the gap above it 6. */
function pointsOf({ from, to }: Splice): number[] {
  if (from === to) return [2 * from];
  return Array.from({ length: 2 * (to - from) - 1 }, (_, at) => 2 * from + 1 + at);
}

export async function placeHunks(original: FileLines, edits: Numbered[], job: Job): Promise<Placed> {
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
      const outcome = await outcomeOf(file, attempt, job);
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
