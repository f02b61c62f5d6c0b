// How unlikely it is that a segment stands for a span of the file. Lines only ever match exactly: the costs
// weigh the places in which they do against each other, and a close call is a refusal.
import { endOfStatement } from '../../text/definitions';
import { diffLines } from '../../text/line-diff';
import { bracketsLeftOpen, countText, firstIndex, isCloser, type Span } from '../../text/lines';
import type { FileLines } from '../place/file-lines';
import { headsOf, RARE, surveyOf, tailsOf, type Anchor, type Survey } from './anchors';
import { namesakeOf, type Segment } from './segments';

export interface Reading extends Span {
  /** How many new lines precede its first anchor, and follow its last. */
  head: number;
  tail: number;
  cost: number;
  changesNothing: boolean;
  /** How many lines with text it takes out of the file. */
  removed: number;
}

/** A change costs as much as a common line of context is worth. */
const CHANGE = 1.5;
const UNBALANCED = 4;
const LOST_FUNCTION = 2;
const DOUBLED_FUNCTION = 6;
const MOST_FUNCTIONS_COUNTED = 3;

/** Dropping 2 lines costs 1.4, and 50 cost 5: one deletion is one decision, whatever its length. */
const costOfDropping = (lines: number): number => 1.3 * Math.log1p(Math.max(lines, 0));

/** New code is often a copy of old, so a long stretch that the file has elsewhere is not much odder than a short one. */
const costOfAdding = (rarity: number): number => 1.5 * Math.log1p(rarity) + 0.1 * rarity;

/** A whole function, or a closing line, may be shown only for company. Other lines are there for a change. */
const costOfIdling = ({ lines, isOnlyDefinitions }: Segment): number =>
  isOnlyDefinitions || lines.every(isCloser) ? CHANGE : 4 * CHANGE;

function costOfFunctions(file: FileLines, span: Span, { definitions }: Segment): number {
  const within = file.definitionsWithin(span);
  const shownNames = new Set(definitions.map(({ name }) => name));
  const ownNames = new Set(within.map(({ name }) => name));
  const lost = within.filter(({ name }) => !shownNames.has(name)).length;
  const doubled = definitions.filter((shown) => !ownNames.has(shown.name) && namesakeOf(file, shown)).length;
  return (
    LOST_FUNCTION * Math.min(lost, MOST_FUNCTIONS_COUNTED) +
    DOUBLED_FUNCTION * Math.min(doubled, MOST_FUNCTIONS_COUNTED)
  );
}

/** What `readingOf` gives at the least, without a look at the lines between the anchors. */
function leastCostOf({ lines, landmarks }: Survey, head: Anchor, tail: Anchor): number {
  const missed = landmarks.filter(({ at }) => at < head.at || at > tail.at).length;
  return (
    head.cost +
    tail.cost +
    CHANGE +
    costOfDropping(tail.at - head.at - lines.length) +
    costOfAdding(RARE * missed)
  );
}

function readingOf(
  file: FileLines,
  { segment, lines, rarities, brackets }: Survey,
  head: Anchor,
  tail: Anchor,
): Reading {
  const coreEnd = lines.length - tail.beyond;
  const core = lines.slice(head.beyond, coreEnd);
  // A line that is known by what it sets stands for the whole of its old value.
  const last = core.at(-1) ?? '';
  const isNewValue =
    file.at(tail.at).trimEnd() !== last && !/[{([:]$/.test(last) && file.settingLike(last) === tail.at;
  const from = head.at;
  const to = isNewValue ? endOfStatement(file.lines, tail.at) : tail.at + 1;
  const own = file.lines.slice(from, to).map((line) => line.trimEnd());
  const costOfNew = (start: number, end: number): number =>
    costOfAdding(rarities.slice(start, end).reduce((sum, rarity) => sum + rarity, 0));

  const changes = diffLines(own, core);
  let cost = head.cost + tail.cost + costOfNew(0, head.beyond) + costOfNew(coreEnd, lines.length);
  let removed = 0;
  for (const change of changes) {
    const gone = countText(own.slice(change.from, change.to));
    removed += gone;
    cost += costOfDropping(gone - countText(core.slice(change.newFrom, change.newTo)) / 2);
    cost += costOfNew(head.beyond + change.newFrom, head.beyond + change.newTo);
  }
  const changesNothing = changes.length === 0 && core.length === lines.length;
  cost += changesNothing ? costOfIdling(segment) : CHANGE * Math.sqrt(changes.length);
  cost += costOfFunctions(file, { from, to }, segment);
  // The code around it stays, so the segment has to leave as many brackets open as the span does.
  if (bracketsLeftOpen(own) !== brackets) cost += UNBALANCED;
  return { from, to, head: head.beyond, tail: tail.beyond, cost, changesNothing, removed };
}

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
