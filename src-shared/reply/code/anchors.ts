// The lines of a file that a segment may stand for. Its first and last lines are its anchors.
import { isBlank } from '../read/edit';
import type { FileLines } from '../place/file-lines';
import { isLineAt } from '../place/find-lines';
import { bracketsLeftOpen, firstIndex, isCloser, isTrivial, keyOf, type Span } from '../place/lines';
import { endOfStatement, nameDefinedBy } from '../place/outline';

export interface Candidate extends Span {
  /** How much of the segment the span has, less what would be lost. */
  score: number;
}

/** A line of the file that one end of a segment may be. */
interface Anchor {
  at: number;
  /** The weight of the lines that match from there inwards. */
  strength: number;
}

/** So many of the strongest anchors are each tried with so many of the nearest from the other end. */
const STRONGEST = 6;
const NEAREST = 4;

/** A line with words outweighs three that only close brackets. */
const weightOf = (line: string): number => (isBlank(line) ? 0.2 : isTrivial(line) ? 0.3 : 1);

/** Where the line stands in the window. A changed line is known by what it defines or sets. */
export function placesIn(file: FileLines, lines: string[], index: number, window: Span): number[] {
  const line = lines[index] ?? '';
  const inWindow = (places: number[]): number[] =>
    places.slice(
      firstIndex(places, (at) => at >= window.from),
      firstIndex(places, (at) => at >= window.to),
    );
  const same = inWindow(file.placesOf(line)).filter((at) => isLineAt(file, at, line));
  if (same.length > 0) return same;
  const name = nameDefinedBy(line, lines[index + 1]);
  if (name === undefined)
    return file.settingsLike(line).length === 1 ? inWindow(file.settingsLike(line)) : [];
  const depth = line.length - line.trimStart().length;
  return inWindow(file.definitionsOf(name).flatMap((own) => (own.indent.length === depth ? [own.line] : [])));
}

function anchorsOf(file: FileLines, lines: string[], window: Span, step: 1 | -1): Anchor[] {
  const edge = step === 1 ? 0 : lines.length - 1;
  return placesIn(file, lines, edge, window).map((at) => {
    let strength = weightOf(lines[edge] ?? '');
    for (let offset = step; ; offset += step) {
      const line = lines[edge + offset];
      if (line === undefined || !isLineAt(file, at + offset, line)) return { at, strength };
      strength += weightOf(line);
    }
  });
}

/** None of those that tie for the last place, since which of them got in would be chance. */
function strongest(anchors: Anchor[]): Anchor[] {
  const cutOff = anchors.toSorted((a, b) => b.strength - a.strength)[STRONGEST]?.strength ?? 0;
  return anchors.filter(({ strength }) => strength > cutOff + 0.01);
}

function nearestFrom(anchors: Anchor[], line: number): Anchor[] {
  const first = firstIndex(anchors, ({ at }) => at >= line);
  return anchors.slice(first, first + NEAREST);
}

function nearestUpTo(anchors: Anchor[], line: number): Anchor[] {
  const end = firstIndex(anchors, ({ at }) => at > line);
  return anchors.slice(Math.max(0, end - NEAREST), end);
}

function pairsOf(heads: Anchor[], tails: Anchor[], landmarks: number[]): [Anchor, Anchor][] {
  const across = (some: Anchor[], others: Anchor[]): [Anchor, Anchor][] =>
    some.flatMap((head) => others.map((tail): [Anchor, Anchor] => [head, tail]));
  const bestHeads = [...strongest(heads), ...landmarks.flatMap((line) => nearestUpTo(heads, line).slice(-2))];
  const bestTails = [
    ...strongest(tails),
    ...landmarks.flatMap((line) => nearestFrom(tails, line).slice(0, 2)),
  ];
  const pairs = [
    ...across(bestHeads, bestTails),
    ...bestHeads.flatMap((head) => across([head], nearestFrom(tails, head.at))),
    ...bestTails.flatMap((tail) => across(nearestUpTo(heads, tail.at), [tail])),
  ];
  const distinct = new Map(pairs.map((pair) => [`${pair[0].at} ${pair[1].at}`, pair]));
  return [...distinct.values()].filter(([head, tail]) => head.at <= tail.at);
}

/** The most lines that a segment can drop between its anchors. */
const MAX_DROPPED_LINES = 300;

function scoreOf(file: FileLines, lines: string[], counts: Map<string, number>, { from, to }: Span): number {
  const used = new Map<string, number>();
  let shared = 0;
  let dropped = 0;
  for (let at = from; at < to; at++) {
    const key = file.keys[at] ?? '';
    if (key === '') continue;
    const times = used.get(key) ?? 0;
    if (times < (counts.get(key) ?? 0)) {
      used.set(key, times + 1);
      shared += weightOf(key);
    } else dropped++;
  }
  // The code around it stays, so the segment has to leave as many brackets open as the span does.
  const isBalanced = bracketsLeftOpen(file.lines.slice(from, to)) === bracketsLeftOpen(lines);
  return shared - 1.5 * Math.log1p(dropped) - (isBalanced ? 0 : 3);
}

/** Best first. `end` is where the span has to end, when that is known from the code's shape. */
export function candidatesFor(
  file: FileLines,
  lines: string[],
  window: Span,
  end?: (from: number) => number | undefined,
): Candidate[] {
  const heads = anchorsOf(file, lines, window, 1);
  const once = lines.flatMap((line, at) => {
    const isRare = !isTrivial(line) && file.placesOf(line).length <= 1;
    const places = isRare ? placesIn(file, lines, at, window) : [];
    return places.length === 1 ? places : [];
  });
  const landmarks = [once[0], once.at(-1)].filter((line) => line !== undefined);
  const pairs = end
    ? [...strongest(heads), ...landmarks.flatMap((line) => nearestUpTo(heads, line))].flatMap(
        (head): [Anchor, Anchor][] => {
          const to = end(head.at);
          return to === undefined ? [] : [[head, { at: to - 1, strength: 0 }]];
        },
      )
    : pairsOf(heads, anchorsOf(file, lines, window, -1), landmarks);

  const counts = new Map<string, number>();
  for (const key of lines.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  const candidates = new Map<string, Candidate>();
  for (const [head, tail] of pairs) {
    if (!end && (lines.length === 1) !== (head.at === tail.at)) continue;
    if (tail.at - head.at > lines.length + MAX_DROPPED_LINES) continue;
    // A line that is known by its name stands for the whole of its old value.
    const last = lines.at(-1) ?? '';
    const isWholeValue =
      !end && !isLineAt(file, tail.at, last) && !isCloser(last) && !/[{([:]$/.test(last.trimEnd());
    const span = { from: head.at, to: isWholeValue ? endOfStatement(file.lines, tail.at) : tail.at + 1 };
    const score = 2 * (head.strength + tail.strength) + scoreOf(file, lines, counts, span);
    candidates.set(`${span.from} ${span.to}`, { ...span, score });
  }
  return [...candidates.values()].sort((a, b) => b.score - a.score);
}
