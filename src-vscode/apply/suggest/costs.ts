// How unlikely it is that a segment stands for a span of the file. Lines only ever match exactly: the costs
// weigh the places in which they do against each other, and a close call is a refusal.
import { endOfStatement } from '../../text/definitions';
import { diffLines } from '../../text/line-diff';
import { bracketsLeftOpen, countText, isCloser, type Span } from '../../text/lines';
import type { FileLines } from '../place/file-lines';
import { RARE, type Anchor, type Survey } from './anchors';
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
export function leastCostOf({ lines, landmarks }: Survey, head: Anchor, tail: Anchor): number {
  const missed = landmarks.filter(({ at }) => at < head.at || at > tail.at).length;
  return (
    head.cost +
    tail.cost +
    CHANGE +
    costOfDropping(tail.at - head.at - lines.length) +
    costOfAdding(RARE * missed)
  );
}

export function readingOf(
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
