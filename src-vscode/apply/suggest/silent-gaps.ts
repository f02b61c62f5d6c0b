// A model may go from the imports to one function, or from that to the next, with no placeholder for what lies between.
// If the file has `add`, `count` and `total`, and a segment has only `add` and `total`, then `count` is a silent gap.
// The segment is cut there, so that `count` stays, unless the reply shows or says that it is to go.
import { isClassHeader, outermost, type Definition } from '../../text/definitions';
import {
  countText,
  depthOf,
  hasText,
  hasWords,
  isCloser,
  isImport,
  isTrivial,
  keyOf,
  type Span,
} from '../../text/lines';
import { saysRemovalOf } from '../parse/sentences';
import type { FileLines } from '../place/file-lines';
import { quoted, spliced, type Unplaced } from '../place/splices';
import { isShownWhole, namesakeOf, segmentOf, type Segment } from './segments';

/** A function or class that a segment shows, with the file's own of that name. */
interface Pair {
  shown: Definition;
  /** Absent when the file has several of that name. */
  own?: Definition;
}

/** Its span is the lines that the file has and the block lacks. It is empty where those are not known. */
interface Gap extends Span {
  /** The index of the line in the segment that follows it. */
  at: number;
  /** The definitions on its sides. */
  sides: Pair[];
}

const NEAR_LINES = 30;
/** A deletion is shown with up to this many lines on either side. */
const CONTEXT_LINES = 4;

/** It is a function whose body is shown, and not just the frame around some inner ones. */
function hasStatements({ lines, definitions }: Segment, parent: Definition): boolean {
  if (isClassHeader(parent.header)) return false;
  const inner = outermost(definitions.filter(({ line }) => line > parent.line && line < parent.to));
  const removals = inner.map(({ from, to }) => ({ from, to, lines: [] }));
  const body = spliced(lines.slice(0, parent.to), removals).slice(parent.line + 1);
  return body.some((line) => !isTrivial(line) && !/[{([]$/.test(line));
}

/** Leaves out the inner functions that stand among a function's statements: a model skips no code there. */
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

const unknownGap = (at: number, sides: Pair[]): Gap => ({ at, from: 0, to: 0, sides });

/** The place of `line` that is nearest above (-1) or below (1) a line of the file. */
function nearestPlace(file: FileLines, line: string, start: number, step: 1 | -1): number | undefined {
  const same = file.placesAsDeep(line);
  const assignment = same.length > 0 ? undefined : file.assignmentLike(line);
  const places = assignment === undefined ? same : [assignment];
  return step === 1 ? places.find((at) => at >= start) : places.findLast((at) => at < start);
}

class GapFinder {
  private readonly lines: string[];
  private readonly pairs: Pair[];
  /** By the index of a line of the segment. Where several end on one line, the outermost. */
  private readonly endingAt = new Map<number, Pair>();
  private readonly headedBy = new Map<number, Pair>();
  private readonly starts = new Set<number>();

  constructor(
    private readonly file: FileLines,
    private readonly segment: Segment,
    /** The `keyOf` of each of the block's lines. */
    private readonly block: Set<string>,
  ) {
    this.lines = segment.lines;
    this.pairs = pairsIn(file, segment);
    for (const pair of this.pairs.toReversed()) {
      if (isShownWhole(segment, pair.shown)) this.endingAt.set(pair.shown.to - 1, pair);
      this.headedBy.set(pair.shown.line, pair);
      this.starts.add(pair.shown.from);
    }
  }

  all(): Gap[] {
    const above = this.pairs.map((pair) => this.above(pair));
    const below = [...this.endingAt.values()].map((pair) => this.below(pair));
    return [...above, ...below].filter((gap) => gap !== undefined).sort((a, b) => a.at - b.at);
  }

  /** The gap above a function, back to the nearest line of the segment that the file has too. */
  private above(pair: Pair): Gap | undefined {
    const { shown } = pair;
    const to = this.startInFile(pair);
    for (let index = shown.from - 1; index >= 0 && index > shown.from - NEAR_LINES; index--) {
      const before = this.endingAt.get(index);
      if (before) return this.between(before, pair);
      const line = this.lines[index] ?? '';
      if (!hasWords(line)) continue;
      const place = this.headedBy.get(index)?.own?.line ?? nearestPlace(this.file, line, to, -1);
      if (place !== undefined)
        return this.ifLacking({ at: shown.from, from: place + 1, to, sides: [pair] }, index + 1);
    }
    return this.underNewImports(pair);
  }

  private between(first: Pair, second: Pair): Gap | undefined {
    const { file, segment } = this;
    const gap = { at: second.shown.from, to: this.startInFile(second), sides: [first, second] };
    if (first.own && second.own && first.own.to <= gap.to)
      return this.ifLacking({ ...gap, from: first.own.to }, first.shown.to);
    // The file has several of one name, or has the two in the other order.
    const mayBeNeighbours = file
      .definitionsOf(first.shown.name)
      .slice(0, NEAR_LINES)
      .some(
        ({ to }) => file.definitionsWithin({ from: to, to: to + NEAR_LINES })[0]?.name === second.shown.name,
      );
    return segment.isOnlyDefinitions && !mayBeNeighbours ? unknownGap(gap.at, gap.sides) : undefined;
  }

  /** New imports right above a function belong with the file's imports, however far up those are. */
  private underNewImports(pair: Pair): Gap | undefined {
    const { shown, own } = pair;
    if (shown.from >= NEAR_LINES || this.segment.above !== undefined) return undefined;
    const lead = this.lines.slice(0, shown.from).filter(hasWords);
    if (lead.length === 0 || !lead.every(isImport)) return undefined;
    const start = this.startInFile(pair);
    const ownLead = this.file.lines.slice(Math.max(start - NEAR_LINES, 0), start).findLast(hasText);
    const standsUnderImports = own && (ownLead === undefined || isImport(ownLead));
    return standsUnderImports ? undefined : unknownGap(shown.from, [pair]);
  }

  /** The gap below a function, up to the end of its class or the next line that the file has too. */
  private below(pair: Pair): Gap | undefined {
    const { shown, own } = pair;
    if (!own) return undefined;
    const end = Math.min(shown.to + NEAR_LINES, this.lines.length);
    for (let at = shown.to; at < end && !this.starts.has(at); at++) {
      const line = this.lines[at] ?? '';
      const depth = depthOf(line);
      let to: number | undefined;
      if (isCloser(line) && depth < shown.indent.length) to = this.file.endOfDepth(own.to, shown.indent);
      else if (hasWords(line) && depth <= shown.indent.length) to = nearestPlace(this.file, line, own.to, 1);
      if (to !== undefined) return this.ifLacking({ at, from: own.to, to, sides: [pair] }, shown.to);
    }
    return undefined;
  }

  /** Where the function starts in the file, counting only the comments and decorators that the block shows too. */
  private startInFile({ shown, own }: Pair): number {
    if (!own) return 0;
    if (shown.from === shown.line) return own.line;
    return Math.max(nearestPlace(this.file, this.lines[shown.from] ?? '', own.line, -1) ?? 0, own.from);
  }

  /** It is a gap only if it has more lines than the segment has new ones from `start` on, which may replace them. */
  private ifLacking(gap: Gap, start: number): Gap | undefined {
    const { file, lines, block } = this;
    const lacking = file.lines
      .slice(gap.from, gap.to)
      .filter((line) => hasWords(line) && !block.has(keyOf(line)));
    const added = lines.slice(start, gap.at).filter((line) => hasWords(line) && !file.holds(line));
    return lacking.length > added.length ? gap : undefined;
  }
}

/**
 * What becomes of a gap's lines. In a block with placeholders, a few unchanged lines on both sides of a gap can only
 * be there to show that it goes.
 */
function fateOf(file: FileLines, segment: Segment, gap: Gap, intro: string): 'stays' | 'goes' | 'doubtful' {
  const { lines, above, below, isFirst } = segment;
  if (saysRemovalOf(intro, file.lines.slice(gap.from, gap.to), lines)) return 'goes';
  if ((above ?? below) === undefined) return 'stays';
  const shownLines = gap.sides.map(({ shown }) => lines.slice(shown.line, shown.to));
  const areUnchanged = shownLines.every((own) => file.holdsAll(own));
  const isOnlyContext = areUnchanged && shownLines.every((own) => countText(own) <= CONTEXT_LINES);
  // The gap is between the block's first lines, such as imports or `class Cart {`, and its first function.
  const followsHead = isFirst && gap.sides.length === 1 && gap.sides[0]?.shown.from === gap.at;
  // `class Cart {` alone above a placeholder is shown only to say where the rest goes.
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
): Segment[] | Unplaced {
  const { lines, above, below, isFirst, isLast } = segment;
  // A segment that starts in the middle of a function quotes the file line by line, and skips nothing.
  const lead = lines.slice(0, segment.definitions[0]?.from);
  if (above !== undefined && countText(lead) > 1 && !isImport(lines[0] ?? '')) return [segment];
  const cuts: number[] = [];
  for (const gap of new GapFinder(file, segment, block).all()) {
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
