// A model may go from the imports to one function, or from that to the next, without a word about what lies between.
import type { FileLines } from '../place/file-lines';
import { findLines } from '../place/find-lines';
import {
  countText,
  indentOf,
  isCloser,
  isImport,
  isTrivial,
  keyOf,
  quoted,
  spliced,
  type Failure,
  type Span,
} from '../place/lines';
import { isClassHeader, outermost, type Definition } from '../place/outline';
import { isBlank } from '../read/edit';
import { saysRemovalOf } from '../read/wording';
import { isShownWhole, namesakeOf, segmentOf, type Segment } from './segments';

/** A function or a class that the block and the file both have. */
interface Pair {
  shown: Definition;
  /** Absent when the file has several of that name. */
  own?: Definition;
}

/** Where a definition meets the rest of the segment, with the lines that the file has there and the block lacks. */
interface Gap extends Span {
  /** The index of the line in the segment that follows it. */
  at: number;
  /** The definitions on its sides. */
  sides: Pair[];
}

/** A deletion is shown with up to this many lines on either side. */
const CONTEXT_LINES = 4;
const MOST_LINES_BACK = 30;

const hasWords = (line: string): boolean => !isTrivial(line);

/** A function's statements are all shown, so a function among them is no place for a gap. */
function hasStatements({ lines, definitions }: Segment, parent: Definition): boolean {
  if (isClassHeader(parent.header)) return false;
  const inner = definitions.filter(({ line }) => line > parent.line && line < parent.to);
  const rest = spliced(
    lines.slice(0, parent.to),
    outermost(inner).map(({ from, to }) => ({ from, to, lines: [] })),
  );
  return rest.slice(parent.line + 1).some((line) => hasWords(line) && !/[{([]$/.test(line));
}

function pairsIn(file: FileLines, segment: Segment): Pair[] {
  const pairs: Pair[] = [];
  const open: (Pair & { hasStatements?: boolean })[] = [];
  for (const shown of segment.definitions) {
    while ((open.at(-1)?.shown.to ?? Infinity) <= shown.line) open.pop();
    const parent = open.at(-1);
    if (parent) parent.hasStatements ??= hasStatements(segment, parent.shown);
    const pair = { shown, own: namesakeOf(file, shown, parent?.own) };
    const isInFile = file.definitionsOf(shown.name).some(({ indent }) => indent === shown.indent);
    if (isInFile && !parent?.hasStatements) pairs.push(pair);
    open.push(pair);
  }
  return pairs;
}

/** Whether the file has a function of the first name right above one of the second. */
function areNeighbours(file: FileLines, first: Definition, second: Definition): boolean {
  return file
    .definitionsOf(first.name)
    .slice(0, MOST_LINES_BACK)
    .some(
      ({ to }) => file.definitionsWithin({ from: to, to: to + MOST_LINES_BACK })[0]?.name === second.name,
    );
}

/** The place of `line` that is nearest above (-1) or below (1) a line of the file. */
function nearestPlace(file: FileLines, line: string, start: number, step: 1 | -1): number | undefined {
  const same = file.placesAsDeep(line);
  const places = same.length > 0 ? same : [file.settingLike(line) ?? []].flat();
  return step === 1 ? places.find((at) => at >= start) : places.findLast((at) => at < start);
}

/** More lines of the file than of the block lie between the two. */
function lacksLines(
  file: FileLines,
  span: Span,
  between: string[],
  isShown: (line: string) => boolean,
): boolean {
  const lacking = file.lines.slice(span.from, span.to).filter((line) => hasWords(line) && !isShown(line));
  return lacking.length > between.filter((line) => hasWords(line) && !file.holds(line)).length;
}

function gapsIn(file: FileLines, segment: Segment, isShown: (line: string) => boolean): Gap[] {
  const { lines } = segment;
  const pairs = pairsIn(file, segment);
  const endingAt = new Map(
    pairs
      .filter(({ shown }) => isShownWhole(segment, shown))
      .toReversed()
      .map((pair) => [pair.shown.to - 1, pair]),
  );
  const headedBy = new Map(pairs.map((pair) => [pair.shown.line, pair]));
  const starts = new Set(pairs.map(({ shown }) => shown.from));

  function gapAbove(pair: Pair): Gap | undefined {
    const { shown, own } = pair;
    const preamble =
      own && shown.from < shown.line ? nearestPlace(file, lines[shown.from] ?? '', own.line, -1) : undefined;
    const to = !own ? 0 : shown.from === shown.line ? own.line : Math.max(preamble ?? 0, own.from);
    for (let at = shown.from - 1; at >= 0 && at > shown.from - MOST_LINES_BACK; at--) {
      const before = endingAt.get(at);
      const sides = before ? [before, pair] : [pair];
      if (before && (!own || !before.own || before.own.to > to)) {
        // Which of the file's they are is not known yet, or they are out of order.
        const areApart = segment.isOnlyDefinitions && !areNeighbours(file, before.shown, shown);
        return areApart ? { at: shown.from, from: 0, to: 0, sides } : undefined;
      }
      const line = lines[at] ?? '';
      const place = hasWords(line)
        ? (headedBy.get(at)?.own?.line ?? nearestPlace(file, line, to, -1))
        : undefined;
      const from = before?.own?.to ?? (place === undefined ? undefined : place + 1);
      if (from === undefined) continue;
      const gap = { at: shown.from, from, to, sides };
      return lacksLines(file, gap, lines.slice(at + 1, shown.from), isShown) ? gap : undefined;
    }
    // New imports go to the others, however far those are.
    const lead = shown.from < MOST_LINES_BACK ? lines.slice(0, shown.from).filter(hasWords) : [];
    const isUnderImports = lead.length > 0 && lead.every(isImport) && segment.above === undefined;
    const ownLead = file.lines
      .slice(Math.max(to - MOST_LINES_BACK, 0), to)
      .findLast((line) => !isBlank(line));
    return isUnderImports && (!own || (ownLead !== undefined && !isImport(ownLead)))
      ? { at: shown.from, from: 0, to: 0, sides: [pair] }
      : undefined;
  }

  function gapBelow(pair: Pair): Gap | undefined {
    const { shown, own } = pair;
    for (
      let at = shown.to;
      own && at < lines.length && at < shown.to + MOST_LINES_BACK && !starts.has(at);
      at++
    ) {
      const line = lines[at] ?? '';
      const endsParent = isCloser(line) && indentOf(line).length < shown.indent.length;
      const isAtDepth = !isBlank(line) && hasWords(line) && indentOf(line).length <= shown.indent.length;
      const to = endsParent
        ? file.endOfDepth(own.to, shown.indent)
        : isAtDepth
          ? nearestPlace(file, line, own.to, 1)
          : undefined;
      if (to === undefined) continue;
      const gap = { at, from: own.to, to, sides: [pair] };
      return lacksLines(file, gap, lines.slice(shown.to, at), isShown) ? gap : undefined;
    }
    return undefined;
  }

  const gaps = [...pairs.map(gapAbove), ...[...endingAt.values()].map(gapBelow)];
  return gaps.filter((gap) => gap !== undefined).sort((a, b) => a.at - b.at);
}

/** A few unchanged lines on both sides are there to show that the lines between them go. */
function fateOf(file: FileLines, segment: Segment, gap: Gap, intro: string): 'stays' | 'goes' | 'doubtful' {
  const { lines, above, below, isFirst } = segment;
  if (saysRemovalOf(intro, file.lines.slice(gap.from, gap.to), lines)) return 'goes';
  if ((above ?? below) === undefined) return 'stays';
  const shownLines = gap.sides.map(({ shown }) => lines.slice(shown.line, shown.to));
  const areUnchanged = shownLines.every((own) => findLines(file, own).starts.length > 0);
  const isOnlyContext = areUnchanged && shownLines.every((own) => countText(own) <= CONTEXT_LINES);
  // Only the top of the file, or the first lines of what it lies in, come before it.
  const followsHead = isFirst && gap.sides.length === 1 && gap.sides[0]?.shown.from === gap.at;
  // A class's first line, over a placeholder, is shown to say where that is.
  const isOnlyHeader = countText(shownLines[0] ?? []) < CONTEXT_LINES - 1;
  if (followsHead && (!areUnchanged || isOnlyHeader)) return 'stays';
  return isOnlyContext && !followsHead ? 'goes' : 'doubtful';
}

/** The segment, cut wherever it leaves out code with no placeholder. `block` holds the keys of all the block's lines. */
export function cutAtSilentGaps(
  file: FileLines,
  segment: Segment,
  block: Set<string>,
  intro: string,
): Segment[] | Failure {
  const { lines, above, below, isFirst, isLast } = segment;
  // One that starts in the middle of something quotes the file line by line.
  const [first] = segment.definitions;
  if (
    !first ||
    (above !== undefined && countText(lines.slice(0, first.from)) > 1 && !isImport(lines[0] ?? ''))
  )
    return [segment];
  const cuts: number[] = [];
  for (const gap of gapsIn(file, segment, (line) => block.has(keyOf(line)))) {
    const fate = gap.from === gap.to ? 'stays' : fateOf(file, segment, gap, intro);
    if (fate === 'stays' && cuts.at(-1) !== gap.at) cuts.push(gap.at);
    if (fate !== 'doubtful') continue;
    const beside = quoted(lines.slice(gap.sides[0]?.shown.line));
    return {
      reason: `it leaves out code beside ${beside} with no placeholder, so whether that goes or stays is not certain.`,
      near: [gap],
    };
  }
  if (cuts.length === 0) return [segment];
  return [0, ...cuts].flatMap((cut, nth) =>
    segmentOf(lines.slice(cut, cuts[nth]), {
      ...(nth === 0 ? { above, isFirst } : { isFirst: false }),
      ...(nth === cuts.length ? { below, isLast } : { isLast: false }),
    }),
  );
}
