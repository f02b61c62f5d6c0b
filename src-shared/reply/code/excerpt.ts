// Places a block that shows only some of a file: with placeholders, or as bare functions.
import type { FileLines } from '../place/file-lines';
import { findLines } from '../place/find-lines';
import {
  indentOf,
  inOrder,
  isCloser,
  isFailure,
  quoted,
  type Failure,
  type Span,
  type Splice,
} from '../place/lines';
import { definitionsIn, type Definition } from '../place/outline';
import { isBlank } from '../read/edit';
import { choose, type Choice } from './choose';
import { spliceOf } from './doubts';
import { isOnlyDefinitions } from './open-ends';
import { readingsOf, type Readings } from './readings';
import { cutAtPlaceholders, namesakeOf, shownIn, type Segment } from './segments';
import { cutAtSilentGaps } from './silent-gaps';
import { placeUnanchored } from './unanchored';

interface Part extends Readings {
  segment: Segment;
  /** The lines of the file that it has to lie in. */
  window: Span;
  choice?: Choice;
}

/** Whole functions are known by their names, so they may come in any order. */
function inFileOrder(file: FileLines, segments: Segment[]): Segment[] {
  const placeOf = ({ lines }: Segment): number | undefined => {
    const places = isOnlyDefinitions(lines)
      ? definitionsIn(lines).map((shown) => namesakeOf(file, shown)?.line)
      : [];
    return places.find((place) => place !== undefined);
  };
  const places = segments.map(placeOf);
  const named = segments
    .map((segment, at) => ({ segment, place: places[at] ?? -1 }))
    .filter(({ place }) => place >= 0);
  named.sort((a, b) => a.place - b.place).reverse();
  return segments.map((segment, at) =>
    places[at] === undefined ? segment : (named.pop()?.segment ?? segment),
  );
}

/** Methods, with or without the last line of their class, lie in the class that the block opened above them. */
function windowsOf(file: FileLines, segments: Segment[]): Span[] {
  let open: Definition[] = [];
  return segments.map(({ lines, above }) => {
    const [first = ''] = lines;
    const depth = Math.min(
      indentOf(first).length + Number(isCloser(first)),
      above === undefined ? Infinity : indentOf(above).length,
    );
    open = open.filter(({ indent }) => indent.length < depth);
    const around = open.at(-1);
    const members = lines.slice(
      0,
      lines.findLastIndex((line) => !isBlank(line) && indentOf(line).length >= indentOf(first).length) + 1,
    );
    const isMembers = isOnlyDefinitions(members) || lines.every(isCloser);

    const shallowest = lines.reduce(
      (least, line) => (isBlank(line) ? least : Math.min(least, indentOf(line).length)),
      Infinity,
    );
    const last = lines.at(-1) ?? '';
    const opened = definitionsIn(lines).filter(
      ({ to, indent }) => to === lines.length && !(isCloser(last) && indentOf(last) === indent),
    );
    const classes = opened
      .flatMap((shown) => namesakeOf(file, shown) ?? [])
      .filter(({ line, to }) => file.definitionsWithin({ from: line + 1, to }).length > 0);
    open = [...open.filter(({ indent }) => indent.length < shallowest), ...classes];
    return around && isMembers
      ? { from: around.line + 1, to: around.to }
      : { from: 0, to: file.lines.length };
  });
}

/** What is left of each part's window between the nearest parts that have one clear place. */
function narrow(parts: Part[]): void {
  const clear = ({ choice, isCrowded }: Part): Span | undefined =>
    choice?.rivals.length === 0 && !isCrowded && !choice.best.changesNothing ? choice.best : undefined;
  let from = 0;
  for (const part of parts) {
    part.window = { ...part.window, from: Math.max(part.window.from, from) };
    from = clear(part)?.to ?? from;
  }
  let to = Infinity;
  for (const part of parts.toReversed()) {
    part.window = { ...part.window, to: Math.min(part.window.to, to) };
    to = clear(part)?.from ?? to;
  }
}

/** False when the parts cannot be in order. */
function chooseFor(file: FileLines, parts: Part[]): boolean {
  const anchored = parts.filter(({ all, isCrowded }) => all.length > 0 && !isCrowded);
  const choices = choose(
    file,
    anchored.map(({ segment, all }) => ({ lines: segment.lines, readings: all })),
  );
  anchored.forEach((part, at) => (part.choice = choices?.[at]));
  narrow(parts);
  return choices !== undefined;
}

function outcomeOf(
  file: FileLines,
  { segment, window, choice, all }: Part,
  intro: string,
): Splice[] | Failure {
  const { lines } = segment;
  if (choice?.rivals.length === 0) {
    const splice = spliceOf(file, segment, choice.best, window, intro);
    return isFailure(splice) ? splice : [splice];
  }
  if (all.length === 0) {
    const splice = placeUnanchored(file, segment, window);
    return isFailure(splice) ? splice : [splice];
  }
  if (lines.every(isCloser) && findLines(file, lines).starts.length > 0) return [];
  const near = (choice ? [choice.best, ...choice.rivals] : all).slice(0, 5);
  return {
    reason: `the code at ${quoted(lines)} fits the file in more than one way. It needs more of the file’s lines around it.`,
    near,
  };
}

export function placeExcerpt(file: FileLines, lines: string[], intro: string): Splice[] | Failure {
  const isShown = shownIn(file, lines);
  const pieces = cutAtPlaceholders(file, lines).map((segment) =>
    cutAtSilentGaps(file, segment, isShown, intro),
  );
  const failure = pieces.find(isFailure);
  if (failure) return failure;
  const segments = inFileOrder(file, (pieces as Segment[][]).flat());
  const windows = windowsOf(file, segments);
  const parts = segments.map((segment, at): Part => {
    const window = windows[at] ?? { from: 0, to: 0 };
    return { segment, window, ...readingsOf(file, segment, window) };
  });

  let isInOrder = chooseFor(file, parts);
  // Common lines are everywhere in the file, but may be in one place between their neighbours.
  const unclear = parts.filter(({ all, choice }) => all.length > 0 && choice?.rivals.length !== 0);
  if (isInOrder && unclear.length > 0) {
    for (const part of unclear)
      Object.assign(part, readingsOf(file, part.segment, part.window), { choice: undefined });
    isInOrder = chooseFor(file, parts);
  }
  if (!isInOrder)
    return { reason: 'its parts are not in the order of the file, or one of them is there twice.' };

  const outcomes = parts.map((part) => outcomeOf(file, part, intro));
  const splices = outcomes.find(isFailure) ?? inOrder((outcomes as Splice[][]).flat());
  const twice = isFailure(splices)
    ? undefined
    : splices.find(({ from }, at) => from < (splices[at - 1]?.to ?? 0));
  return twice ? { reason: `it gives the code at ${quoted(twice.lines)} twice.`, near: [twice] } : splices;
}
