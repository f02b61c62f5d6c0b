// Places a block that shows only some of a file: with placeholders, or as bare functions.
import { isRefusal } from '../../../src-shared/errors';
import { Job } from '../../pace';
import { inOrder, isCloser, keyOf, quoted, type Span, type Splice, type Unplaced } from '../../text/lines';
import type { FileLines } from '../place/file-lines';
import { findLines } from '../place/find-lines';
import { withBodies } from './bodies';
import { choose, MARGIN_OVER_HARMLESS, type Choice } from './choose';
import { readingsOf, type Readings } from './readings';
import { mayFitAnotherCopy } from './repeats';
import { inFileOrder, windowsOf } from './scopes';
import { cutAtPlaceholders, type Segment } from './segments';
import { cutAtSilentGaps } from './silent-gaps';
import { spliceOf } from './splice';
import { placeUnanchored } from './unanchored';

/** What placing a block needs besides the file and the block. */
export interface Setting {
  /** The prose that leads up to the block. */
  intro: string;
  /** The file is a document, whose lines are sentences. */
  isProse: boolean;
  /** The file has an entry a line, in any order. */
  isList: boolean;
  job: Job;
}

interface Part extends Readings {
  segment: Segment;
  /** The lines of the file that it has to lie in. */
  window: Span;
  choice?: Choice;
}

/** A reading that costs this much more than a segment's best is not taken, whatever its neighbours leave it. */
const HOPELESS = 7;
const MOST_SEGMENTS = 500;
const TOO_MANY: Unplaced = { reason: `it leaves out code in more than ${MOST_SEGMENTS} places.` };

/** What is left of each part's window between the nearest parts that have one clear place. */
function narrow(parts: Part[]): void {
  const clear = ({ choice, isCrowded }: Part): Span | undefined =>
    choice?.rivals.length === 0 && !isCrowded && !choice.best.changesNothing ? choice.best : undefined;
  let from = 0;
  for (const part of parts) {
    part.window = { ...part.window, from: Math.max(part.window.from, from) };
    from = clear(part)?.to ?? from;
  }
  let to = Infinity;
  for (const part of parts.toReversed()) {
    part.window = { ...part.window, to: Math.min(part.window.to, to) };
    to = clear(part)?.from ?? to;
  }
}

/** False when the parts cannot be in order. */
function chooseFor(file: FileLines, parts: Part[]): boolean {
  const anchored = parts.filter(({ all, isCrowded }) => all.length > 0 && !isCrowded);
  const choices = choose(
    file,
    anchored.map(({ segment, all }) => ({ lines: segment.lines, readings: all })),
  );
  anchored.forEach((part, at) => (part.choice = choices?.[at]));
  narrow(parts);
  return choices !== undefined;
}

function outcomeOf(
  file: FileLines,
  { segment, window, choice, all }: Part,
  intro: string,
): Splice[] | Unplaced {
  const { lines } = segment;
  if (choice?.rivals.length === 0 && !mayFitAnotherCopy(file, segment, choice.best, window)) {
    const splice = spliceOf(file, segment, choice.best, window, intro);
    return isRefusal(splice) ? splice : [splice];
  }
  if (all.length === 0) {
    const splice = placeUnanchored(file, segment, window);
    return isRefusal(splice) ? splice : [splice];
  }
  if (lines.every(isCloser) && findLines(file, lines).starts.length > 0) return [];
  const near = (choice ? [choice.best, ...choice.rivals] : all).slice(0, 5);
  return {
    reason: `the code at ${quoted(lines)} fits the file in more than one way. It needs more of the file’s lines around it.`,
    near,
  };
}

async function segmentsOf(
  file: FileLines,
  lines: string[],
  { intro, job }: Pick<Setting, 'intro' | 'job'>,
): Promise<Segment[] | Unplaced> {
  const written = cutAtPlaceholders(file, lines);
  if (written.length > MOST_SEGMENTS) return TOO_MANY;
  const keys = new Set(lines.map(keyOf));
  let segments: Segment[] = [];
  for (const segment of withBodies(file, written)) {
    await job.pause();
    const pieces = cutAtSilentGaps(file, segment, keys, intro);
    if (isRefusal(pieces)) return pieces;
    segments = segments.concat(pieces);
  }
  return segments.length > MOST_SEGMENTS ? TOO_MANY : inFileOrder(file, segments);
}

export async function placeExcerpt(
  file: FileLines,
  lines: string[],
  { intro, job }: Pick<Setting, 'intro' | 'job'>,
): Promise<Splice[] | Unplaced> {
  const segments = await segmentsOf(file, lines, { intro, job });
  if (isRefusal(segments)) return segments;
  const windows = windowsOf(file, segments, intro);
  const parts = segments.map((segment, at): Part => ({
    segment,
    window: windows[at] as Span,
    all: [],
    isCrowded: false,
  }));
  async function read(some: Part[], reach: number): Promise<boolean> {
    for (const part of some) {
      await job.pause();
      Object.assign(part, readingsOf(file, part.segment, part.window, reach), { choice: undefined });
    }
    return chooseFor(file, parts);
  }

  // Most often each segment's best readings are in order. Common lines may still have one place between their neighbours.
  let isInOrder = (await read(parts, MARGIN_OVER_HARMLESS)) || (await read(parts, HOPELESS));
  const unclear = parts.filter(({ all, choice }) => all.length > 0 && choice?.rivals.length !== 0);
  if (isInOrder && unclear.length > 0) isInOrder = await read(unclear, HOPELESS);
  if (!isInOrder)
    return { reason: 'its parts are not in the order of the file, or one of them is there twice.' };

  const outcomes = parts.map((part) => outcomeOf(file, part, intro));
  const splices = outcomes.find(isRefusal) ?? inOrder((outcomes as Splice[][]).flat());
  const twice = isRefusal(splices)
    ? undefined
    : splices.find(({ from }, at) => from < (splices[at - 1]?.to ?? 0));
  return twice ? { reason: `it gives the code at line ${twice.from + 1} twice.`, near: [twice] } : splices;
}
