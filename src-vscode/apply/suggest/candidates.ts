// A candidate is a span of the file that a segment may replace, from an anchor of its start to one of its end. Say that
// a segment is `save(order);`, a new line and `}`. If the next `}` in the file is one line below `save(order);`, that
// candidate only adds a line. The one that ends at a later `}` also drops the lines between, and so costs more.
//
// Lines only ever match exactly. Costs weigh the places where they do against each other, and a close call is refused.
import { endOfStatement } from '../../text/definitions';
import { diffLines } from '../../text/line-diff';
import { bracketsLeftOpen, countText, isCloser, type Span } from '../../text/lines';
import type { FileLines } from '../place/file-lines';
import { firstIndex } from '../place/lists';
import { headsOf, RARE, surveyOf, tailsOf, type Anchor, type Survey } from './anchors';
import { namesakeOf, type Segment } from './segments';

export interface Candidate extends Span {
  /** How many new lines precede its first anchor, and follow its last. */
  head: number;
  tail: number;
  cost: number;
  changesNothing: boolean;
  /** How many lines with text it takes out of the file. */
  removed: number;
}

export interface Candidates {
  /** Cheapest first. */
  all: Candidate[];
  /** Too many anchors are equally good for all of them to be tried. */
  isCrowded: boolean;
}

export interface Choice {
  best: Candidate;
  /** Candidates that give another text, and are nearly as likely. */
  rivals: Candidate[];
}

/** The cost of one changed place: the rarity of a common line. So one more such line of context makes up for it. */
const CHANGE = 1.5;
const UNBALANCED = 4;
const LOST_FUNCTION = 2;
const DOUBLED_FUNCTION = 6;
const MOST_FUNCTIONS_COUNTED = 3;

/** Dropping 2 lines costs 1.4, and 50 cost only 5, since a model deletes a long run as readily as a short one. */
const costOfDropping = (lines: number): number => 1.3 * Math.log1p(Math.max(lines, 0));

/** The cost of taking lines for new that the file has elsewhere. It grows slowly, since new code often copies old. */
const costOfAdding = (rarity: number): number => 1.5 * Math.log1p(rarity) + 0.1 * rarity;

/** The cost of changing nothing. Models do repeat a whole function or a `}` as it is, but seldom other lines. */
const costOfIdling = ({ lines, isOnlyDefinitions }: Segment): number =>
  isOnlyDefinitions || lines.every(isCloser) ? CHANGE : 4 * CHANGE;

/** The cost of dropping functions that the span has, and of repeating those that the file has outside it. */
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

/** What `candidateOf` gives at the least, without a look at the lines between the anchors. */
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

function candidateOf(
  file: FileLines,
  { segment, lines, rarities, brackets }: Survey,
  head: Anchor,
  tail: Anchor,
): Candidate {
  const coreEnd = lines.length - tail.beyond;
  const core = lines.slice(head.beyond, coreEnd);
  // A last line `ports: [80]` replaces all of the old `ports:`, which may take several lines.
  const last = core.at(-1) ?? '';
  const isNewValue =
    file.at(tail.at).trimEnd() !== last && !/[{([:]$/.test(last) && file.assignmentLike(last) === tail.at;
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

const MOST_ANCHORS = 40;
const MOST_CANDIDATES = 60;
const NEAREST = 4;
const MOST_LINES_DROPPED = 400;

/** The cheapest anchors: those that cost less than `reach` more than the best. */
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

/** The pairs of anchors worth costing: each good one with the good ones of the other end, and with those nearby. */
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

/** The candidates that cost at most `reach` more than the best. */
export function findCandidates(file: FileLines, segment: Segment, window: Span, reach: number): Candidates {
  const survey = surveyOf(file, segment, window);
  const heads = headsOf(file, survey, window);
  const { pairs, isCrowded } = pairsOf(heads, tailsOf(file, survey, window), segment.lines.length, reach);
  const likeliest = pairs
    .map(([head, tail]) => ({ head, tail, least: leastCostOf(survey, head, tail) }))
    .sort((a, b) => a.least - b.least);
  const all: Candidate[] = [];
  let best = Infinity;
  for (const { head, tail, least } of likeliest.slice(0, MOST_CANDIDATES)) {
    if (least > best + reach) break;
    const candidate = candidateOf(file, survey, head, tail);
    best = Math.min(best, candidate.cost);
    all.push(candidate);
  }
  return { all: all.filter(({ cost }) => cost <= best + reach).sort((a, b) => a.cost - b.cost), isCrowded };
}

/** The best candidate has to win by this much, which is about one more line of context. */
const MARGIN = 1.2;
/** And by this much, if it takes lines out and its rival takes out none, or over `FEW_LINES` fewer. */
export const MARGIN_OVER_HARMLESS = 3;
const FEW_LINES = 3;

/** For each candidate, the least cost of it together with the segments before it. */
function costsFromStart(all: Candidate[][], precedes: (a: Candidate, b: Candidate) => boolean): number[][] {
  const costs: number[][] = [];
  all.forEach((candidates, at) => {
    const [earlier, earlierCosts = []] = [all[at - 1], costs[at - 1]];
    function before(candidate: Candidate): number {
      if (!earlier) return 0;
      const possible = earlierCosts.filter((_, nth) => precedes(earlier[nth] as Candidate, candidate));
      return Math.min(...possible);
    }
    costs.push(candidates.map((candidate) => candidate.cost + before(candidate)));
  });
  return costs;
}

/** Whether two candidates are no real rivals: lines added right beside a copy of them give one text on either side. */
function giveOneText(file: FileLines, lines: string[], a: Candidate, b: Candidate): boolean {
  if (a.changesNothing || b.changesNothing) return a.changesNothing && b.changesNothing;
  if (a.to - a.from !== b.to - b.from) return false;
  const [from, to] = [Math.min(a.from, b.from), Math.max(a.to, b.to)];
  const textOf = (candidate: Candidate): string =>
    [...file.lines.slice(from, candidate.from), ...lines, ...file.lines.slice(candidate.to, to)].join('\n');
  return Math.abs(a.from - b.from) <= lines.length && textOf(a) === textOf(b);
}

/**
 * Chooses a candidate for each segment, so that they follow each other in the file as in the block, at the least
 * total cost. Nothing when they cannot be in order.
 */
export function choose(
  file: FileLines,
  segments: { lines: string[]; candidates: Candidate[] }[],
): Choice[] | undefined {
  const all = segments.map(({ candidates }) => candidates);
  const before = costsFromStart(all, (a, b) => a.to <= b.from);
  const after = costsFromStart(all.toReversed(), (a, b) => b.to <= a.from).reverse();
  const choices: Choice[] = [];
  for (const [at, { lines, candidates }] of segments.entries()) {
    const ranked = candidates
      .map((candidate, nth) => ({
        candidate,
        total: (before[at]?.[nth] ?? 0) + (after[at]?.[nth] ?? 0) - candidate.cost,
      }))
      .sort((a, b) => a.total - b.total || 0);
    const [first] = ranked;
    if (!first || first.total === Infinity) return undefined;
    const { removed: most } = first.candidate;
    const marginOver = ({ removed }: Candidate): number =>
      (removed === 0 && most > 0) || removed + FEW_LINES < most ? MARGIN_OVER_HARMLESS : MARGIN;
    const close = ranked
      .slice(1)
      .filter(({ candidate, total }) => total < first.total + marginOver(candidate));
    const rivals = close
      .map(({ candidate }) => candidate)
      .filter((other) => !giveOneText(file, lines, first.candidate, other));
    choices.push({ best: first.candidate, rivals });
  }
  return choices;
}
