// Where in a file a segment may start, and where it may end.
import { endOfStatement, nameDefinedBy, outermost } from '../../text/definitions';
import {
  bracketsLeftOpen,
  firstIndex,
  indentOf,
  isBlank,
  isCloser,
  isComment,
  isImport,
  isTrivial,
  type Span,
} from '../../text/lines';
import type { FileLines } from '../place/file-lines';
import { isShownWhole, namesakeOf, type Segment } from './segments';

/** One end of a segment, tied to a line of the file. */
export interface Anchor {
  at: number;
  /** How many of the segment's lines lie beyond it, and so are new. */
  beyond: number;
  /** How unlikely it is. Each line that matches from here inwards lowers that. */
  cost: number;
}

/** A segment's lines, looked up in the file. */
export interface Survey {
  segment: Segment;
  /** Without the spaces at their ends. */
  lines: string[];
  /** For each line, how odd it would be for a new line to be the same. */
  rarities: number[];
  /** A few of the lines that the file has once, from both ends: their index, and where the file has them. */
  landmarks: { index: number; at: number }[];
  brackets: number;
}

/** A model shows a line that stays beside each placeholder, but it does add a whole function with none. */
const NEW_LINES_AT_END = 6;
const NEW_FUNCTIONS_AT_END = 2;
/** Beyond this many, a matching line may as well be a new one that was copied. */
const CONTEXT_LINES = 3;

export const RARE = 3;
const LANDMARKS = 8;
/** Of a common line's places, so many on either side of where a landmark points are anchors, and so many are looked at. */
const BESIDE_LANDMARK = 3;
const MOST_PLACES = 100;
const MOST_LINES_UP = 200;

/** `}` is in any new code, and a line that the file has once is seldom. */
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
  const depth = indentOf(lines[index] ?? '').length + Number(orAsDeep);
  const above = lines.slice(Math.max(index - MOST_LINES_UP, 0), index);
  return above.findLast((line) => !isBlank(line) && indentOf(line).length < depth)?.trimEnd();
}

/** `}, [id]);` is known by the line that it closes, and `port: 80` by its key under the same parent. */
function placeOfChanged(file: FileLines, lines: string[], index: number): number | undefined {
  const line = lines[index] ?? '';
  if (isCloser(line)) {
    const [opener, another] = file.placesAsDeep(lineOver(lines, index, true) ?? '');
    const end =
      opener === undefined || another !== undefined ? undefined : endOfStatement(file.lines, opener) - 1;
    return end !== undefined && isCloser(file.at(end)) && indentOf(file.at(end)) === indentOf(line)
      ? end
      : undefined;
  }
  const at = file.settingLike(line);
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
    return near.slice(
      first,
      Math.min(
        firstIndex(near, (at) => at >= window.to),
        first + 10 * MOST_PLACES,
      ),
    );
  }
  const same = inWindow(file.placesAsDeep(line));
  if (same.length > 0) return same;
  const name = nameDefinedBy(line, lines[index + 1]);
  if (name === undefined) return inWindow([placeOfChanged(file, lines, index) ?? -1]);
  return inWindow(
    file.definitionsOf(name).flatMap((own) => (own.indent === indentOf(line) ? [own.line] : [])),
  );
}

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

/** A place far from the segment's landmarks needs more context than any beside them has. */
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

  const afterFunctions = firstFrom(newFunctionLines(file, survey, window, step), () => true);
  const firstKnown = firstFrom(afterFunctions, (places) => places.length > 0);
  const firstWithWords = firstFrom(firstKnown, (places, line) => places.length > 0 && !isTrivial(line));
  const firstRare = firstFrom(firstWithWords, (places) => places.length === 1);
  const choices = [...new Set([0, afterFunctions, firstKnown, firstWithWords, firstRare])];
  const anchors = choices.flatMap((beyond) => {
    const added = step === 1 ? lines.slice(0, beyond) : lines.slice(lines.length - beyond);
    const mayBeNewHeader = step === 1 && beyond === 1;
    if (beyond === lines.length || (bracketsLeftOpen(added) !== 0 && !mayBeNewHeader)) return [];
    const cost = beyond === 0 ? 0 : beyond === afterFunctions ? NEW_FUNCTIONS_AT_END : NEW_LINES_AT_END;
    // What matches beyond new lines is less surely there to show the place.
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

/** An end of the block at that end of the file is worth a rare line of context. */
const AT_END_OF_FILE = 3;

const hasText = (line: string): boolean => !isBlank(line);

/** New lines beyond it are less odd there too, since no placeholder hides what they might replace. */
const favouring = (line: number, anchors: Anchor[]): Anchor[] =>
  anchors.map((anchor) =>
    anchor.at === line
      ? { ...anchor, cost: anchor.cost - AT_END_OF_FILE - (anchor.beyond > 0 ? 2 : 0) }
      : anchor,
  );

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
