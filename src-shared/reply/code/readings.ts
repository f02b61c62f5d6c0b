// The ways to read one segment: which lines of the file it takes the place of, and how unlikely each way is.
// Lines only ever match exactly. The costs weigh the places in which they do, and a close call is a refusal.
import { diffLines } from '../../line-diff';
import type { FileLines } from '../place/file-lines';
import { isLineAt } from '../place/find-lines';
import {
  bracketsLeftOpen,
  countText,
  firstIndex,
  indentOf,
  isCloser,
  isComment,
  isImport,
  type Span,
} from '../place/lines';
import { definitionsIn, endOfStatement, type Definition } from '../place/outline';
import { isBlank } from '../read/edit';
import { anchorsOf, rarityOf, type Anchor } from './anchors';
import { isOnlyDefinitions } from './open-ends';
import { isShownWhole, namesakeOf, type Segment } from './segments';

export interface Reading extends Span {
  /** How many new lines precede its first anchor, and follow its last. */
  head: number;
  tail: number;
  cost: number;
  changesNothing: boolean;
  /** How many lines with text it takes out of the file. */
  removed: number;
}

export interface Readings {
  /** Cheapest first. */
  all: Reading[];
  /** There are more that are as good. */
  isCrowded: boolean;
}

interface Pair {
  head: Anchor;
  tail: Anchor;
  leastCost: number;
}

/** Each separate change costs about as much as a common line of context is worth. */
const CHANGE = 1.5;

const UNBALANCED = 4;
const LOST_FUNCTION = 2;
const DOUBLED_FUNCTION = 6;
/** A reading that costs this much more than the best is not worth a look, whatever its neighbours are. */
export const HOPELESS = 7;
const MOST_ANCHORS = 40;
const MOST_READINGS = 60;
const NEAREST = 5;
const MOST_LINES_DROPPED = 400;

/** Dropping 2 lines costs 1.4, and 50 cost 5: one deletion is one decision, whatever its length. */
const costOfDropping = (lines: number): number => 1.3 * Math.log1p(Math.max(lines, 0));

/** Where the last function of the segment ends in the file, when no bracket closes it and it is shown whole. */
function endOfUnclosed(file: FileLines, segment: Segment, shown: Definition[]): number | undefined {
  const { lines } = segment;
  const last = lines.at(-1) ?? '';
  const open = shown.find(({ line, to }) => to === lines.length && !/^\s*class\b/.test(lines[line] ?? ''));
  if (!open || (isCloser(last) && indentOf(last) === open.indent) || !isShownWhole(segment, open))
    return undefined;
  return namesakeOf(file, open)?.to;
}

/** Besides its lines, the ends of the file tie a segment that has no placeholder on that side, and so does its function's end. */
function endsOf(file: FileLines, segment: Segment, shown: Definition[], window: Span): [Anchor[], Anchor[]] {
  const { lines, above, below, isFirst, isLast } = segment;
  const hasText = (line: string): boolean => !isBlank(line);
  let heads = anchorsOf(file, segment, window, 1);
  let tails = anchorsOf(file, segment, window, -1);
  if (heads.length === 0) return [[], []];
  const [start, end] = [file.lines.findIndex(hasText), file.lines.findLastIndex(hasText)];
  const isAt =
    (place: number, bonus: number) =>
    (anchor: Anchor): Anchor =>
      anchor.at === place
        ? { ...anchor, cost: anchor.cost - bonus - Math.min(anchor.beyond, 1) * 2 }
        : anchor;

  // A comment that starts as a function's old one does is a new version of that one.
  const first = shown[0]?.from === 0 ? namesakeOf(file, shown[0]) : undefined;
  const inPreamble = heads.filter(
    ({ at, beyond }) => first && beyond === 0 && at >= first.from && at < first.line,
  );
  if (inPreamble.length > 0) heads = inPreamble;
  if (isFirst && below !== undefined) {
    heads = heads.map(isAt(start, 3));
    const startsFile =
      shown[0]?.from !== 0 &&
      (isImport(lines[0] ?? '') || isComment(lines[0] ?? '') || !file.holds(lines[0] ?? ''));
    if (startsFile && indentOf(lines[0] ?? '') === '' && !isLineAt(file, start, lines[0] ?? ''))
      heads.unshift({ at: start, beyond: 0, cost: -3 });
  }
  if (isLast && above !== undefined) {
    tails = tails.map(isAt(end, 3));
    if (!file.holds(lines.at(-1) ?? '')) tails.push({ at: end, beyond: 0, cost: -1 });
  }
  const unclosed = endOfUnclosed(file, segment, shown);
  if (unclosed !== undefined && unclosed <= window.to) {
    // With a placeholder after it, a line from the middle of the function may still be its anchor.
    const anchored = tails.filter(({ at, beyond }) => beyond === 0 && at < unclosed && below !== undefined);
    const cost = tails.reduce((least, other) => Math.min(least, other.cost), 0);
    tails = [...anchored.filter(({ at }) => at < unclosed - 1), { at: unclosed - 1, beyond: 0, cost }];
  }
  return [heads, tails.sort((a, b) => a.at - b.at)];
}

/** The cheapest, as far as they are within reach of the best. */
function bestOf(anchors: Anchor[]): Anchor[] {
  const least = anchors.reduce((best, { cost }) => Math.min(best, cost), Infinity);
  return anchors
    .filter(({ cost }) => cost < least + HOPELESS)
    .sort((a, b) => a.cost - b.cost)
    .slice(0, MOST_ANCHORS);
}

/** Those around a line, in a list that is in the file's order. */
function around(anchors: Anchor[], line: number): Anchor[] {
  const next = firstIndex(anchors, ({ at }) => at >= line);
  return anchors.slice(Math.max(next - NEAREST, 0), next + NEAREST);
}

/** Each good anchor with the good ones of the other end, and with any that are near enough. Likeliest first. */
function pairsOf(heads: Anchor[], tails: Anchor[], length: number): { pairs: Pair[]; isCrowded: boolean } {
  const [bestHeads, bestTails] = [bestOf(heads), bestOf(tails)];
  const pairs: Pair[] = [];
  function add(head: Anchor, tail: Anchor): void {
    const size = tail.at - head.at;
    if (head.beyond + tail.beyond >= length || size < 0 || size > length + MOST_LINES_DROPPED) return;
    pairs.push({ head, tail, leastCost: head.cost + tail.cost + costOfDropping(size - length) });
  }
  for (const head of bestHeads) {
    for (const tail of new Set([...around(tails, head.at), ...around(tails, head.at + length), ...bestTails]))
      add(head, tail);
  }
  const paired = new Set(bestHeads);
  for (const tail of bestTails) {
    for (const head of new Set([...around(heads, tail.at), ...around(heads, tail.at - length)]))
      if (!paired.has(head)) add(head, tail);
  }
  const isTied = (best: Anchor[]): boolean =>
    (best[MOST_ANCHORS - 1]?.cost ?? Infinity) < (best[0]?.cost ?? 0) + 1;
  return {
    pairs: pairs.sort((a, b) => a.leastCost - b.leastCost),
    isCrowded: isTied(bestHeads) && isTied(bestTails),
  };
}

function costOfFunctions(file: FileLines, span: Span, shown: Definition[]): number {
  const within = file.definitionsWithin(span);
  const [names, ownNames] = [shown, within].map((all) => new Set(all.map(({ name }) => name)));
  const lost = within.filter(({ name }) => !names?.has(name)).length;
  const doubled = shown.filter((other) => !ownNames?.has(other.name) && namesakeOf(file, other)).length;
  return LOST_FUNCTION * Math.min(lost, 3) + DOUBLED_FUNCTION * Math.min(doubled, 3);
}

/** A whole function, or the line that opens one, may be shown only for company. Other lines are there for a change. */
const costOfIdling = (lines: string[]): number =>
  isOnlyDefinitions(lines) || lines.every(isCloser) ? CHANGE : 4 * CHANGE;

function readingOf(file: FileLines, { lines }: Segment, shown: Definition[], { head, tail }: Pair): Reading {
  const core = lines.slice(head.beyond, lines.length - tail.beyond).map((line) => line.trimEnd());
  // A line that is known by what it sets stands for the whole of its old value.
  const last = core.at(-1) ?? '';
  const isNewValue =
    !isLineAt(file, tail.at, last) && !/[{([:]$/.test(last) && file.settingLike(last) === tail.at;
  const span = { from: head.at, to: isNewValue ? endOfStatement(file.lines, tail.at) : tail.at + 1 };
  const own = file.lines.slice(span.from, span.to).map((line) => line.trimEnd());
  function costOfAdding(added: string[]): number {
    const rarity = added.reduce((sum, line) => sum + rarityOf(file, line), 0);
    // New code is often a copy of old, so a long stretch of it is not much odder than a short one.
    return 1.5 * Math.log1p(rarity) + 0.1 * rarity;
  }

  const changes = diffLines(own, core);
  let cost = head.cost + tail.cost + costOfFunctions(file, span, shown);
  for (const { from, to, newFrom, newTo } of changes) {
    cost +=
      costOfDropping(countText(own.slice(from, to)) - countText(core.slice(newFrom, newTo)) / 2) +
      costOfAdding(core.slice(newFrom, newTo));
  }
  cost +=
    CHANGE * Math.sqrt(changes.length) +
    costOfAdding(lines.slice(0, head.beyond)) +
    costOfAdding(lines.slice(lines.length - tail.beyond));
  if (bracketsLeftOpen(own) !== bracketsLeftOpen(lines)) cost += UNBALANCED;
  const removed = changes.reduce((sum, { from, to }) => sum + countText(own.slice(from, to)), 0);
  const changesNothing = changes.length === 0 && core.length === lines.length;
  return {
    ...span,
    head: head.beyond,
    tail: tail.beyond,
    cost: cost + (changesNothing ? costOfIdling(lines) : 0),
    changesNothing,
    removed,
  };
}

export function readingsOf(file: FileLines, segment: Segment, window: Span): Readings {
  const shown = definitionsIn(segment.lines);
  const { length } = segment.lines;
  const { pairs, isCrowded } = pairsOf(...endsOf(file, segment, shown, window), length);
  const all: Reading[] = [];
  let best = Infinity;
  for (const pair of pairs) {
    if (pair.leastCost + CHANGE > best + HOPELESS || all.length === MOST_READINGS) break;
    const reading = readingOf(file, segment, shown, pair);
    best = Math.min(best, reading.cost);
    all.push(reading);
  }
  return {
    all: all.filter(({ cost }) => cost <= best + HOPELESS).sort((a, b) => a.cost - b.cost),
    isCrowded,
  };
}
