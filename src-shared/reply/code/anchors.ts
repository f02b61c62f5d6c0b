// Where in a file a segment may start, and where it may end.
import type { FileLines } from '../place/file-lines';
import { isLineAt } from '../place/find-lines';
import { bracketsLeftOpen, firstIndex, indentOf, isTrivial, type Span } from '../place/lines';
import { definitionsIn, nameDefinedBy, outermost } from '../place/outline';
import { isBlank } from '../read/edit';
import { isShownWhole, type Segment } from './segments';

/** One end of a segment, tied to a line of the file. */
export interface Anchor {
  at: number;
  /** How many of the segment's lines lie beyond it, and so are new. */
  beyond: number;
  /** How unlikely it is. Each line that matches from here inwards lowers that. */
  cost: number;
}

/** A model shows a line that stays beside each placeholder, but it does add a whole function with none. */
const NEW_LINES_AT_END = 6;
const NEW_FUNCTIONS_AT_END = 2;
/** Beyond this many, a matching line may as well be a new one that was copied. */
const CONTEXT_LINES = 3;

/** How odd it would be for a new line to be this one, which the file has. `}` is in any new code. */
export function rarityOf(file: FileLines, line: string): number {
  const times = file.placesOf(line).length;
  if (times === 0) return 0;
  if (isTrivial(line)) return isBlank(line) ? 0.2 : 0.6;
  return times === 1 ? 3 : times < 5 ? 2.2 : 1.5;
}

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
  if (name === undefined) return inWindow([file.settingLike(line) ?? -1]);
  return inWindow(
    file.definitionsOf(name).flatMap((own) => (own.indent === indentOf(line) ? [own.line] : [])),
  );
}

function contextFrom(file: FileLines, at: number, lines: string[], index: number, step: 1 | -1): number {
  let weight = isLineAt(file, at, lines[index] ?? '') ? rarityOf(file, lines[index] ?? '') : 2;
  let shown = 1;
  for (let offset = step; shown < CONTEXT_LINES; offset += step) {
    const line = lines[index + offset];
    if (line === undefined || !isLineAt(file, at + offset, line)) break;
    weight += rarityOf(file, line);
    if (!isBlank(line)) shown++;
  }
  return weight;
}

/** How many lines at that end are whole functions that the file lacks. Their `}` and `return` are no anchors. */
function newFunctionLines(file: FileLines, segment: Segment, window: Span, step: 1 | -1): number {
  const { lines } = segment;
  const added = outermost(
    definitionsIn(lines).filter(
      (shown) => placesIn(file, lines, shown.line, window).length === 0 && isShownWhole(segment, shown),
    ),
  );
  const span = { from: 0, to: lines.length };
  for (const { from, to } of added) if (lines.slice(span.from, from).every(isBlank)) span.from = to;
  for (const { from, to } of added.toReversed()) if (lines.slice(to, span.to).every(isBlank)) span.to = from;
  return step === 1 ? span.from : lines.length - span.to;
}

/** In the file's order. `step` is 1 for the segment's start and -1 for its end. */
export function anchorsOf(file: FileLines, segment: Segment, window: Span, step: 1 | -1): Anchor[] {
  const { lines } = segment;
  const indexOf = (beyond: number): number => (step === 1 ? beyond : lines.length - 1 - beyond);
  const lineAt = (beyond: number): string => lines[indexOf(beyond)] ?? '';
  const placesAt = (beyond: number): number[] => placesIn(file, lines, indexOf(beyond), window);
  function firstFrom(start: number, passes: (beyond: number) => boolean): number {
    let beyond = start;
    while (beyond < lines.length && (isBlank(lineAt(beyond)) || !passes(beyond))) beyond++;
    return beyond;
  }

  const functions = newFunctionLines(file, segment, window, step);
  const afterFunctions = firstFrom(functions, () => true);
  const firstWithWords = firstFrom(
    functions,
    (beyond) => !isTrivial(lineAt(beyond)) && placesAt(beyond).length > 0,
  );
  const choices = [
    0,
    afterFunctions,
    firstFrom(functions, (beyond) => placesAt(beyond).length > 0),
    firstWithWords,
    firstFrom(firstWithWords, (beyond) => placesAt(beyond).length === 1),
  ];
  const anchors = [...new Set(choices)]
    .filter((beyond) => beyond < lines.length)
    .flatMap((beyond) => {
      const cost = beyond === 0 ? 0 : beyond === afterFunctions ? NEW_FUNCTIONS_AT_END : NEW_LINES_AT_END;
      const added = step === 1 ? lines.slice(0, beyond) : lines.slice(lines.length - beyond);
      const isOneHeader = step === 1 && beyond === 1;
      if (bracketsLeftOpen(added) !== 0 && !isOneHeader) return [];
      // What matches beyond new lines is less surely there to show the place.
      const trust = cost === NEW_LINES_AT_END ? 0.5 : 1;
      return placesAt(beyond).map((at) => ({
        at,
        beyond,
        cost: cost - trust * contextFrom(file, at, lines, indexOf(beyond), step),
      }));
    });
  return anchors.sort((a, b) => a.at - b.at);
}
