// Chooses one reading for each segment, so that they follow each other in the file as they do in the block.
import type { FileLines } from '../place/file-lines';
import type { Reading } from './costs';

export interface Choice {
  best: Reading;
  /** Readings that give another text, and are nearly as likely. */
  rivals: Reading[];
}

/** About one more line of context. */
const MARGIN = 1.2;
/** For a reading that takes lines out, over one that takes out none or far fewer. */
export const MARGIN_OVER_HARMLESS = 3;
const FEW_LINES = 3;

/** For each reading, the least cost of it together with the segments before it. */
function costsFromStart(all: Reading[][], precedes: (a: Reading, b: Reading) => boolean): number[][] {
  const costs: number[][] = [];
  all.forEach((readings, at) => {
    const [earlier, earlierCosts = []] = [all[at - 1], costs[at - 1]];
    const before = (reading: Reading): number =>
      earlier
        ? Math.min(
            ...earlier.map((other, nth) => (precedes(other, reading) ? (earlierCosts[nth] ?? 0) : Infinity)),
          )
        : 0;
    costs.push(readings.map((reading) => reading.cost + before(reading)));
  });
  return costs;
}

/** Lines that are added among their like, as a function between two `}`, may go in at either end of them. */
function giveOneText(file: FileLines, lines: string[], a: Reading, b: Reading): boolean {
  if (a.changesNothing || b.changesNothing) return a.changesNothing && b.changesNothing;
  if (a.to - a.from !== b.to - b.from) return false;
  const [from, to] = [Math.min(a.from, b.from), Math.max(a.to, b.to)];
  const textOf = (reading: Reading): string =>
    [...file.lines.slice(from, reading.from), ...lines, ...file.lines.slice(reading.to, to)].join('\n');
  return Math.abs(a.from - b.from) <= lines.length && textOf(a) === textOf(b);
}

/** Each segment needs a reading. Nothing when they cannot be in order. */
export function choose(
  file: FileLines,
  segments: { lines: string[]; readings: Reading[] }[],
): Choice[] | undefined {
  const all = segments.map(({ readings }) => readings);
  const before = costsFromStart(all, (a, b) => a.to <= b.from);
  const after = costsFromStart(all.toReversed(), (a, b) => b.to <= a.from).reverse();
  const choices: Choice[] = [];
  for (const [at, { lines, readings }] of segments.entries()) {
    const ranked = readings
      .map((reading, nth) => ({
        reading,
        total: (before[at]?.[nth] ?? 0) + (after[at]?.[nth] ?? 0) - reading.cost,
      }))
      .sort((a, b) => a.total - b.total || 0);
    const [first] = ranked;
    if (!first || first.total === Infinity) return undefined;
    const { removed: most } = first.reading;
    const marginOver = ({ removed }: Reading): number =>
      (removed === 0 && most > 0) || removed + FEW_LINES < most ? MARGIN_OVER_HARMLESS : MARGIN;
    const close = ranked.slice(1).filter(({ reading, total }) => total < first.total + marginOver(reading));
    const rivals = close
      .map(({ reading }) => reading)
      .filter((other) => !giveOneText(file, lines, first.reading, other));
    choices.push({ best: first.reading, rivals });
  }
  return choices;
}
