// Where a file repeats itself, as tests do, a segment may be tied to the wrong copy of its first or last lines.
import { countText, firstIndex, isTrivial, type Span } from '../../text/lines';
import type { FileLines } from '../place/file-lines';
import { findLines } from '../place/find-lines';
import type { Segment } from './segments';

const NEAR_LINES = 60;

/** The lines that match from the segment's start (1) or end (-1) inwards, if that end lies on `line`. */
function runAt(file: FileLines, lines: string[], line: number, step: 1 | -1): string[] {
  const run: string[] = [];
  for (let index = step === 1 ? 0 : lines.length - 1; index >= 0 && index < lines.length; index += step) {
    const own = file.lines[line + step * run.length];
    if (own === undefined || own.trimEnd() !== lines[index]?.trimEnd()) break;
    run.push(own);
  }
  return run;
}

function placesWithin(file: FileLines, line: string, from: number, to: number): number[] {
  const places = file.placesAsDeep(line);
  return places.slice(
    firstIndex(places, (at) => at >= from),
    firstIndex(places, (at) => at >= to),
  );
}

/** More of one end matches a little further out, so what lies between may be meant to go. */
function mayReachFurther(
  file: FileLines,
  { lines, above, below }: Segment,
  span: Span,
  window: Span,
): boolean {
  function matchesBetter(places: number[], own: number, step: 1 | -1): boolean {
    const lengthAt = (line: number): number => countText(runAt(file, lines, line, step));
    const length = places.length > 0 ? lengthAt(own) : 0;
    return places.some((line) => lengthAt(line) > length);
  }
  const { from, to } = span;
  const earlier = placesWithin(file, lines[0] ?? '', Math.max(from - NEAR_LINES, window.from), from);
  const later = placesWithin(file, lines.at(-1) ?? '', to, Math.min(to + NEAR_LINES, window.to));
  return (
    (above !== undefined && matchesBetter(earlier, from, 1)) ||
    (below !== undefined && matchesBetter(later, to - 1, -1))
  );
}

/** A new function would replace an old one that ends in the segment's first lines. It may as well follow that one. */
function mayStartLater(file: FileLines, { lines, definitions, above }: Segment, span: Span): boolean {
  const names = new Set(definitions.map(({ name }) => name));
  const lost = file.definitionsWithin(span).find(({ name }) => !names.has(name));
  const hasNewName = [...names].some((name) => file.definitionsOf(name).length === 0);
  if (!lost || !hasNewName || above === undefined) return false;
  const context = runAt(file, lines, span.from, 1).slice(0, Math.max(lost.from - span.from, 0));
  return findLines(file, context).starts.some((start) => start > lost.line && start < span.to);
}

/** It ends in the comment of a function that it would take out, and is tied to the next one's by the marks alone. */
function mayEndEarlier(file: FileLines, { lines, definitions, below }: Segment, span: Span): boolean {
  const headers = new Set(definitions.map(({ header }) => header));
  const lost = file.definitionsWithin(span).findLast(({ header }) => !headers.has(header));
  if (!lost || below === undefined) return false;
  const last = lines.findLast((line) => !isTrivial(line)) ?? '';
  const [place = -1, another] = file.placesAsDeep(last);
  return another === undefined && place >= lost.from && place < lost.line;
}

export const mayFitAnotherCopy = (file: FileLines, segment: Segment, span: Span, window: Span): boolean =>
  mayStartLater(file, segment, span) ||
  mayEndEarlier(file, segment, span) ||
  mayReachFurther(file, segment, span, window);
