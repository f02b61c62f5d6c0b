// Where in a file a segment may start, and where it may end. Each such place is an anchor. For this segment:
//
//     import { tax } from './tax';    <- new
//     export function total(items) {  <- line 12 of the file
//
// one anchor of its start is line 12, with one new line beyond it. An anchor's cost says how unlikely it is: new lines
// beyond it raise that, and lines that match from it inwards lower it, rare ones most.
import { endOfStatement, nameDefinedBy, outermost } from '../../text/definitions';
import {
  bracketsLeftOpen,
  depthOf,
  hasText,
  indentOf,
  isBlank,
  isCloser,
  isComment,
  isImport,
  isTrivial,
  type Span,
} from '../../text/lines';
import type { FileLines } from '../place/file-lines';
import { firstIndex, theOnly } from '../place/lists';
import { isShownWhole, namesakeOf, type Segment } from './segments';

/** One end of a segment, tied to a line of the file. */
export interface Anchor {
  at: number;
  /** How many of the segment's lines lie beyond it, and so are new. */
  beyond: number;
  cost: number;
}

/** A segment's lines, looked up in the file. */
export interface Survey {
  segment: Segment;
  /** Without the spaces at their ends. */
  lines: string[];
  /** Each line's `rarityOf`. */
  rarities: number[];
  /** A few of the lines that the file has once, from both ends: their index, and where the file has them. */
  landmarks: { index: number; at: number }[];
  /** How many brackets it leaves open. */
  brackets: number;
}

/** The cost of new lines beyond an anchor. Models show an old line beside a placeholder, or else a new function. */
const NEW_LINES_AT_END = 6;
const NEW_FUNCTIONS_AT_END = 2;
/** With no placeholder at its start or end, a block likely reaches that end of the file. It counts as a rare line. */
const AT_END_OF_FILE = 3;
/** So many matching lines count for an anchor. Further ones may be new code that was copied from the old. */
const CONTEXT_LINES = 3;

/** The rarity of a line that the file has once. */
export const RARE = 3;
const LANDMARKS = 8;
/** A line such as `}` has many places. Only so many around a landmark are looked at. */
const MOST_PLACES = 100;
/** Of those, so many on either side of each landmark are always kept. */
const BESIDE_LANDMARK = 3;
const MOST_LINES_UP = 200;

/** How much it says that a line matches. Any new code has a `}`, but hardly a line that the file has just once. */
function rarityOf(file: FileLines, line: string): number {
  const times = file.placesOf(line).length;
  if (times === 0) return 0;
  if (isTrivial(line)) return line === '' ? 0.2 : 0.6;
  return times === 1 ? RARE : times < 5 ? 2.2 : 1.5;
}

export function surveyOf(file: FileLines, segment: Segment, window: Span): Survey {
  const lines = segment.lines.map((line) => line.trimEnd());
  const rarities = lines.map((line) => rarityOf(file, line));
  const rare = lines.flatMap((line, index) => {
    const [at = -1] = rarities[index] === RARE ? file.placesOf(line) : [];
    return at >= window.from && at < window.to ? [{ index, at }] : [];
  });
  const landmarks = rare.filter((_, nth) => nth < LANDMARKS / 2 || nth >= rare.length - LANDMARKS / 2);
  return { segment, lines, rarities, landmarks, brackets: bracketsLeftOpen(lines) };
}

/** Up to `count` places on either side of a line. */
function beside(places: number[], line: number, count: number): number[] {
  const next = firstIndex(places, (at) => at >= line);
  return places.slice(Math.max(next - count, 0), next + count);
}

/** The nearest line above that is less deep, or with `orAsDeep` no deeper. */
function lineOver(lines: string[], index: number, orAsDeep = false): string | undefined {
  const depth = depthOf(lines[index] ?? '') + Number(orAsDeep);
  const above = lines.slice(Math.max(index - MOST_LINES_UP, 0), index);
  return above.findLast((line) => !isBlank(line) && depthOf(line) < depth)?.trimEnd();
}

/**
 * The old version of a line that the file lacks: `}, [id]);` is found by the line that it closes, and `port: 80` by
 * its key under the same parent.
 */
function placeOfChanged(file: FileLines, lines: string[], index: number): number | undefined {
  const line = lines[index] ?? '';
  if (isCloser(line)) {
    const opener = theOnly(file.placesAsDeep(lineOver(lines, index, true) ?? ''));
    if (opener === undefined) return undefined;
    const end = endOfStatement(file.lines, opener) - 1;
    return isCloser(file.at(end)) && indentOf(file.at(end)) === indentOf(line) ? end : undefined;
  }
  const at = file.assignmentLike(line);
  if (at === undefined) return undefined;
  const parent = lineOver(lines, index);
  return parent === undefined || parent === lineOver(file.lines, at) ? at : undefined;
}

/** Where a line stands in the window. A changed line is known by what it defines or sets. */
function placesIn(
  file: FileLines,
  { lines, landmarks: [landmark] }: Survey,
  index: number,
  window: Span,
): number[] {
  const line = lines[index] ?? '';
  function inWindow(places: number[]): number[] {
    const near = landmark ? beside(places, landmark.at, MOST_PLACES / 2) : places;
    const first = firstIndex(near, (at) => at >= window.from);
    const end = firstIndex(near, (at) => at >= window.to);
    return near.slice(first, Math.min(end, first + 10 * MOST_PLACES));
  }
  const same = inWindow(file.placesAsDeep(line));
  if (same.length > 0) return same;
  const name = nameDefinedBy(line, lines[index + 1]);
  if (name === undefined) return inWindow([placeOfChanged(file, lines, index) ?? -1]);
  return inWindow(
    file.definitionsOf(name).flatMap((own) => (own.indent === indentOf(line) ? [own.line] : [])),
  );
}

/** The summed rarities of the lines that match, going inwards, when the segment's line `index` is the file's `at`. */
function contextFrom(
  file: FileLines,
  at: number,
  { lines, rarities }: Survey,
  index: number,
  step: 1 | -1,
): number {
  const isAt = (offset: number): boolean =>
    file.lines[at + offset]?.trimEnd() === (lines[index + offset] ?? null);
  // A line that is known by its name counts a little less than one that the file has once.
  let weight = isAt(0) ? (rarities[index] ?? 0) : RARE - 1;
  let shown = 1;
  for (let offset = step; shown < CONTEXT_LINES && isAt(offset); offset += step) {
    weight += rarities[index + offset] ?? 0;
    if (lines[index + offset] !== '') shown++;
  }
  return weight;
}

/** How many lines at that end are whole functions that the file lacks. Their `}` and `return` are no anchors. */
function newFunctionLines(file: FileLines, survey: Survey, window: Span, step: 1 | -1): number {
  const { segment, lines } = survey;
  const added = outermost(
    segment.definitions.filter(
      (shown) => placesIn(file, survey, shown.line, window).length === 0 && isShownWhole(segment, shown),
    ),
  );
  const isGap = (from: number, to: number): boolean => lines.slice(from, to).every((line) => line === '');
  const span = { from: 0, to: lines.length };
  for (const { from, to } of added) if (isGap(span.from, from)) span.from = to;
  for (const { from, to } of added.toReversed()) if (isGap(to, span.to)) span.to = from;
  return step === 1 ? span.from : lines.length - span.to;
}

/** Keeps the anchors near a landmark, and of the others only those that cost less than all of these. */
function worthTrying(anchors: Anchor[], { landmarks }: Survey, index: number): Anchor[] {
  if (landmarks.length === 0 || anchors.length <= 2 * BESIDE_LANDMARK) return anchors;
  const places = anchors.map(({ at }) => at);
  const near = new Set(
    landmarks.flatMap((mark) =>
      [mark.at, mark.at + index - mark.index].flatMap((line) => beside(places, line, BESIDE_LANDMARK)),
    ),
  );
  const least = anchors.reduce(
    (best, { at, cost }) => (near.has(at) ? Math.min(best, cost) : best),
    Infinity,
  );
  return anchors.filter(({ at, cost }) => near.has(at) || cost < least);
}

/** In the file's order. `step` is 1 for the segment's start and -1 for its end. */
function anchorsOf(file: FileLines, survey: Survey, window: Span, step: 1 | -1): Anchor[] {
  const { lines } = survey;
  const indexOf = (beyond: number): number => (step === 1 ? beyond : lines.length - 1 - beyond);
  const placesAt = (beyond: number): number[] => placesIn(file, survey, indexOf(beyond), window);
  function firstFrom(start: number, passes: (places: number[], line: string) => boolean): number {
    for (let beyond = start; beyond < lines.length; beyond++) {
      const line = lines[indexOf(beyond)] ?? '';
      if (line !== '' && passes(placesAt(beyond), line)) return beyond;
    }
    return lines.length;
  }

  // The lines worth tying, counted from this end: each is a surer match than the last, and leaves more lines new.
  const afterFunctions = firstFrom(newFunctionLines(file, survey, window, step), () => true);
  const firstKnown = firstFrom(afterFunctions, (places) => places.length > 0);
  const firstWithWords = firstFrom(firstKnown, (places, line) => places.length > 0 && !isTrivial(line));
  const firstRare = firstFrom(firstWithWords, (places) => places.length === 1);
  const choices = [...new Set([0, afterFunctions, firstKnown, firstWithWords, firstRare])];
  const anchors = choices.flatMap((beyond) => {
    const added = step === 1 ? lines.slice(0, beyond) : lines.slice(lines.length - beyond);
    const mayBeNewHeader = step === 1 && beyond === 1;
    if (beyond === lines.length || (bracketsLeftOpen(added) !== 0 && !mayBeNewHeader)) return [];
    const costOfNew = beyond === afterFunctions ? NEW_FUNCTIONS_AT_END : NEW_LINES_AT_END;
    const cost = beyond === 0 ? 0 : costOfNew;
    // Lines that match behind new ones count half, since the model may not have shown them to mark the place.
    const trust = cost === NEW_LINES_AT_END ? 0.5 : 1;
    const index = indexOf(beyond);
    const all = placesAt(beyond).map((at) => ({
      at,
      beyond,
      cost: cost - trust * contextFrom(file, at, survey, index, step),
    }));
    return worthTrying(all, survey, index);
  });
  return anchors.sort((a, b) => a.at - b.at);
}

/** Makes the anchors on the file's first or last line cheaper. New lines beyond those cannot replace hidden ones. */
const favouring = (line: number, anchors: Anchor[]): Anchor[] =>
  anchors.map((anchor) =>
    anchor.at === line
      ? { ...anchor, cost: anchor.cost - AT_END_OF_FILE - (anchor.beyond > 0 ? 2 : 0) }
      : anchor,
  );

/** The anchors of the segment's start. */
export function headsOf(file: FileLines, survey: Survey, window: Span): Anchor[] {
  const { lines, definitions, below, isFirst, body } = survey.segment;
  if (body) return anchorsOf(file, survey, body, 1).filter(({ at }) => at >= window.from && at < window.to);
  const [first = ''] = lines;
  const anchors = anchorsOf(file, survey, window, 1);
  const opening = definitions[0]?.from === 0 ? definitions[0] : undefined;
  // A comment that starts as a function's old one does is a new version of that one.
  const own = opening && namesakeOf(file, opening, window);
  const inPreamble = anchors.filter(
    ({ at, beyond }) => own && beyond === 0 && at >= own.from && at < own.line,
  );
  const heads = inPreamble.length > 0 ? inPreamble : anchors;
  if (!isFirst || below === undefined || heads.length === 0) return heads;

  const start = file.lines.findIndex(hasText);
  const mayStartFile =
    !opening && indentOf(first) === '' && (isImport(first) || isComment(first) || !file.holds(first));
  const isNewStart = mayStartFile && file.at(start).trimEnd() !== first.trimEnd();
  return [
    ...(isNewStart ? [{ at: start, beyond: 0, cost: -AT_END_OF_FILE }] : []),
    ...favouring(start, heads),
  ];
}

/** Where the last function of the segment ends in the file, when no bracket closes it and it is shown whole. */
function endOfUnclosed(file: FileLines, segment: Segment, window: Span): number | undefined {
  const { lines, definitions } = segment;
  const last = lines.at(-1) ?? '';
  const open = definitions.find(
    ({ line, to }) => to === lines.length && !/^\s*class\b/.test(lines[line] ?? ''),
  );
  if (!open || (isCloser(last) && indentOf(last) === open.indent)) return undefined;
  return isShownWhole(segment, open) ? namesakeOf(file, open, window)?.to : undefined;
}

/** The anchors of the segment's end. */
export function tailsOf(file: FileLines, survey: Survey, window: Span): Anchor[] {
  const { lines, above, below, isLast, body } = survey.segment;
  let tails = anchorsOf(file, survey, window, -1);
  if (isLast && above !== undefined && !body) {
    const end = file.lines.findLastIndex(hasText);
    tails = favouring(end, tails);
    if (!file.holds(lines.at(-1) ?? '')) tails.push({ at: end, beyond: 0, cost: -1 });
  }
  const unclosed = endOfUnclosed(file, survey.segment, window);
  if (unclosed === undefined || unclosed > window.to) return tails;
  // With a placeholder after it, a line from the middle of the function may still be its anchor.
  const within =
    below === undefined ? [] : tails.filter(({ at, beyond }) => beyond === 0 && at < unclosed - 1);
  const cost = tails.reduce((least, other) => Math.min(least, other.cost), 0);
  return [...within, { at: unclosed - 1, beyond: 0, cost }];
}
