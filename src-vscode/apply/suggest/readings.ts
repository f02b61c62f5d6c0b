// The ways to read one segment: the spans of the file that it may take the place of.
import { firstIndex, type Span } from '../../text/lines';
import type { FileLines } from '../place/file-lines';
import { surveyOf, type Anchor } from './anchors';
import { leastCostOf, readingOf, type Reading } from './costs';
import { headsOf, tailsOf } from './ends';
import type { Segment } from './segments';

export interface Readings {
  /** Cheapest first. */
  all: Reading[];
  /** There are more that are as good. */
  isCrowded: boolean;
}

const MOST_ANCHORS = 40;
const MOST_READINGS = 60;
const NEAREST = 4;
const MOST_LINES_DROPPED = 400;

function bestOf(anchors: Anchor[], reach: number): Anchor[] {
  const least = anchors.reduce((best, { cost }) => Math.min(best, cost), Infinity);
  return anchors
    .filter(({ cost }) => cost < least + reach)
    .sort((a, b) => a.cost - b.cost)
    .slice(0, MOST_ANCHORS);
}

/** Those around a line, in a list that is in the file's order. */
function around(anchors: Anchor[], line: number): Anchor[] {
  const next = firstIndex(anchors, ({ at }) => at >= line);
  return anchors.slice(Math.max(next - NEAREST, 0), next + NEAREST);
}

/** Each good anchor with the good ones of the other end, and with any that are near enough. */
function pairsOf(
  heads: Anchor[],
  tails: Anchor[],
  length: number,
  reach: number,
): { pairs: [Anchor, Anchor][]; isCrowded: boolean } {
  const bestHeads = bestOf(heads, reach);
  const bestTails = bestOf(tails, reach);
  const pairs: [Anchor, Anchor][] = [];
  for (const head of bestHeads) {
    const near = [...around(tails, head.at), ...around(tails, head.at + length)];
    for (const tail of new Set([...near, ...bestTails])) pairs.push([head, tail]);
  }
  for (const tail of bestTails) {
    const near = [...around(heads, tail.at), ...around(heads, tail.at - length)];
    for (const head of new Set(near)) if (!bestHeads.includes(head)) pairs.push([head, tail]);
  }
  const fits = ([head, tail]: [Anchor, Anchor]): boolean =>
    head.beyond + tail.beyond < length &&
    head.at <= tail.at &&
    tail.at - head.at <= length + MOST_LINES_DROPPED;
  const isTied = (best: Anchor[]): boolean =>
    (best[MOST_ANCHORS - 1]?.cost ?? Infinity) < (best[0]?.cost ?? 0) + 1;
  return { pairs: pairs.filter(fits), isCrowded: isTied(bestHeads) && isTied(bestTails) };
}

/** Those that cost at most `reach` more than the best. */
export function readingsOf(file: FileLines, segment: Segment, window: Span, reach: number): Readings {
  const survey = surveyOf(file, segment, window);
  const heads = headsOf(file, survey, window);
  const { pairs, isCrowded } = pairsOf(heads, tailsOf(file, survey, window), segment.lines.length, reach);
  const likeliest = pairs
    .map(([head, tail]) => ({ head, tail, least: leastCostOf(survey, head, tail) }))
    .sort((a, b) => a.least - b.least);
  const all: Reading[] = [];
  let best = Infinity;
  for (const { head, tail, least } of likeliest.slice(0, MOST_READINGS)) {
    if (least > best + reach) break;
    const reading = readingOf(file, survey, head, tail);
    best = Math.min(best, reading.cost);
    all.push(reading);
  }
  return { all: all.filter(({ cost }) => cost <= best + reach).sort((a, b) => a.cost - b.cost), isCrowded };
}
