// The best candidate for a segment may still lose code, or keep what should go. Each check here gives a reason to doubt
// it, and so to refuse the block. There are three kinds: the segment lacks lines and does not say whether they go, it
// may be tied to the wrong copy of repeated lines, or its new lines may be a version of those that a placeholder hides.
import {
  areOnlyDefinitions,
  isClassHeader,
  keySetBy,
  outermost,
  type Definition,
} from '../../text/definitions';
import {
  bracketsLeftOpen,
  countText,
  depthOf,
  hasText,
  hasWords,
  indentOf,
  isBlank,
  isCloser,
  isComment,
  isImport,
  keyOf,
  wordsIn,
  type Span,
} from '../../text/lines';
import { saysRemovalOf } from '../parse/sentences';
import { findLines, type FileLines } from '../place/file-lines';
import { firstIndex } from '../place/lists';
import type { Candidate } from './candidates';
import { shownIn, type Segment } from './segments';

const FEW_LINES = 6;
/** How far from a segment another copy of its first or last line is looked for. */
const COPY_LINES = 60;
/** How far from a segment the function right beside it may start. */
const NEIGHBOUR_LINES = 400;

const isCode = (line: string): boolean => !isBlank(line) && !isComment(line);

const isUnchanged = (file: FileLines, lines: string[], { line, to }: Definition): boolean =>
  file.holdsAll(lines.slice(line, to));

/**
 * The block starts a few lines into the file, with no placeholder. Unless it starts with a function, those lines may
 * be meant to go.
 */
function mayDropStart(file: FileLines, { lines, definitions, isFirst }: Segment, { from }: Span): boolean {
  if (!isFirst || indentOf(lines[0] ?? '') !== '') return false;
  if (definitions[0]?.from === 0) return false;
  const hidden = file.lines.slice(0, from).filter((line) => isCode(line) || line.startsWith('///'));
  return hidden.length > 0 && hidden.length <= FEW_LINES;
}

/**
 * The block ends with no placeholder, and the file goes on. The rest may be meant to go, unless the block ends with
 * a function that it changes.
 */
function mayDropEnd(
  file: FileLines,
  { lines, definitions: shown, isLast, body }: Segment,
  { to, changesNothing }: Candidate,
): boolean {
  const next = file.textFrom(to);
  if (!isLast || body || next === undefined) return false;
  if (lines.every(isCloser) || indentOf(next) !== '' || isCloser(next))
    return changesNothing && !lines.every(isCloser);
  const definitions = outermost(shown);
  const last = definitions.at(-1);
  const startsWell = definitions[0]?.from === 0 || isImport(lines[0] ?? '');
  const endsWell = last && lines.slice(last.to).every(isCloser) && !isUnchanged(file, lines, last);
  return !startsWell || !endsWell;
}

/** The placeholder below is less deep than the file's next line, so the rest of that function may be meant to go. */
function mayDropRest(file: FileLines, segment: Segment, { to, changesNothing }: Candidate): boolean {
  const { lines, definitions, below, blanksAfter, indentsPlaceholders = blanksAfter > 0 } = segment;
  const next = file.textFrom(to);
  if (below === undefined || next === undefined || isCloser(next) || /[{:(]$/.test(lines.at(-1) ?? ''))
    return false;
  const isAfterMember = definitions.some(
    (shown) => shown.to === lines.length && shown.indent === indentOf(next),
  );
  return indentsPlaceholders && depthOf(next) > depthOf(below) && (changesNothing || !isAfterMember);
}

/** Lines from the middle of a function that change nothing. Likely the file repeats them, and one copy is to go. */
function isShownInVain(
  { lines, definitions, isFirst, closesBody }: Segment,
  { changesNothing }: Candidate,
): boolean {
  const opensSomething =
    definitions[0]?.from === 0 || /[{:([]$/.test(lines[0] ?? '') || isImport(lines[0] ?? '');
  const isSubstantial = lines.length > 3 && !lines.every((line) => isBlank(line) || isCloser(line));
  return changesNothing && !isFirst && !closesBody && !opensSomething && isSubstantial;
}

/** Nothing closes a Python function, so a block with only its first lines would pass for all of it. */
function mayBeOnlyStart(
  file: FileLines,
  { lines, definitions, isLast }: Segment,
  { from, to }: Span,
): boolean {
  const last = lines.at(-1) ?? '';
  if (!isLast || isCloser(last) || !definitions.some((shown) => shown.to === lines.length)) return false;
  const own = file.lines.slice(from, to);
  const leaves = (line: string): boolean => /^\s*(?:return|raise|yield)\b/.test(line);
  const lastShown = own.findLastIndex((line) => line.trimEnd() === last.trimEnd());
  const stopsAtOwnLine = lastShown >= 0 && lastShown < own.length - 1 && !leaves(last);
  const losesReturn = leaves(own.at(-1) ?? '') && !lines.some(leaves) && countText(lines) < countText(own);
  const [outer, inner] = definitions.filter(
    (shown) => shown.to === lines.length && !isClassHeader(shown.header),
  );
  const stopsAtInner = !!outer && !!inner && countText(lines) < countText(own);
  return stopsAtInner || stopsAtOwnLine || losesReturn || last.endsWith(':');
}

/** With no placeholder, lines that are missing between the first and the last may just not have been shown. */
function dropsTooMuch(
  file: FileLines,
  { lines, definitions, above, below }: Segment,
  { from, to }: Span,
): boolean {
  const [had, has] = [countText(file.lines.slice(from, to)), countText(lines)];
  // A function's first lines and then a placeholder, at whatever depth, are not all of it.
  const last = lines.at(-1) ?? '';
  const stopsShort =
    below !== undefined && !file.holds(last) && !/^\s*(?:return|raise)\b/.test(last) && !isCloser(last);
  if (stopsShort && had - has > 1 && had > 1.5 * has) return true;
  if ((above ?? below) !== undefined)
    return had - has > 100 || (had - has > 20 && (had - has) * 2 > file.lines.length);
  return definitions.length > 0 ? had - has > 10 && had > 2 * has : had > has;
}

/** A new function would replace an old one, though all that they share is a line above them, such as `@Test`. */
function mayPushOut(file: FileLines, { lines, definitions }: Segment, span: Span): boolean {
  const [first] = definitions;
  const [own] = file.definitionsWithin(span);
  if (!first || !own || first.from > 0 || first.line === 0 || file.defines(first.name)) return false;
  const hasItsComment = lines
    .slice(0, first.line)
    .some((line) => isComment(line) && file.placesOf(line).length === 1);
  return !hasItsComment && !shownIn(file, lines, definitions)(own);
}

/** Whether the file has lines there, of which the reply does not make clear that they go or stay. */
export function leavesLinesInDoubt(
  file: FileLines,
  segment: Segment,
  candidate: Candidate,
  intro: string,
): boolean {
  const dropsLines =
    dropsTooMuch(file, segment, candidate) ||
    mayBeOnlyStart(file, segment, candidate) ||
    mayPushOut(file, segment, candidate);
  if (dropsLines && !saysRemovalOf(intro, file.lines.slice(candidate.from, candidate.to), segment.lines))
    return true;
  if ((segment.above ?? segment.below) === undefined) return false;
  return (
    mayDropStart(file, segment, candidate) ||
    mayDropEnd(file, segment, candidate) ||
    mayDropRest(file, segment, candidate) ||
    isShownInVain(segment, candidate)
  );
}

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

/** A little outside the span, more of the segment's first or last lines match. What lies between may be meant to go. */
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
  const earlier = placesWithin(file, lines[0] ?? '', Math.max(from - COPY_LINES, window.from), from);
  const later = placesWithin(file, lines.at(-1) ?? '', to, Math.min(to + COPY_LINES, window.to));
  return (
    (above !== undefined && matchesBetter(earlier, from, 1)) ||
    (below !== undefined && matchesBetter(later, to - 1, -1))
  );
}

/** A new function would replace an old one. But the lines shown above it also end that old one, so it may follow it. */
function mayStartLater(file: FileLines, { lines, definitions, above }: Segment, span: Span): boolean {
  const names = new Set(definitions.map(({ name }) => name));
  const lost = file.definitionsWithin(span).find(({ name }) => !names.has(name));
  const hasNewName = [...names].some((name) => !file.defines(name));
  if (!lost || !hasNewName || above === undefined) return false;
  const context = runAt(file, lines, span.from, 1).slice(0, Math.max(lost.from - span.from, 0));
  return findLines(file, context).starts.some((start) => start > lost.line && start < span.to);
}

/** The segment ends in the comment of a function that it would remove. Only the comment's marks match further on. */
function mayEndEarlier(file: FileLines, { lines, definitions, below }: Segment, span: Span): boolean {
  const headers = new Set(definitions.map(({ header }) => header));
  const lost = file.definitionsWithin(span).findLast(({ header }) => !headers.has(header));
  if (!lost || below === undefined) return false;
  const last = lines.findLast(hasWords) ?? '';
  const [place = -1, another] = file.placesAsDeep(last);
  return another === undefined && place >= lost.from && place < lost.line;
}

/** Where a file repeats itself, as tests do, a segment may be tied to the wrong copy of its first or last lines. */
export const mayFitAnotherCopy = (file: FileLines, segment: Segment, span: Span, window: Span): boolean =>
  mayStartLater(file, segment, span) ||
  mayEndEarlier(file, segment, span) ||
  mayReachFurther(file, segment, span, window);

/** Whether one line may be a new version of the other. That is never a reason to match them, only to refuse. */
export function mayBeVersions(line: string, other: string): boolean {
  const [key, otherKey] = [keySetBy(line), keySetBy(other)];
  if (key !== undefined && otherKey !== undefined) return key === otherKey;
  const [words, others] = [wordsIn(line), wordsIn(other)];
  const shared = words.filter((word) => others.includes(word)).length;
  if (isImport(line) && isImport(other)) return shared > 1 && words.at(-1) === others.at(-1);
  return shared > 0 && (words[0] === others[0] || shared * 4 >= words.length + others.length);
}

/** The lines that follow `at` (1) or precede it (-1) in the window, nearest first and without blank ones. */
function hiddenLines(file: FileLines, at: number, step: 1 | -1, window: Span, most: number): string[] {
  const hidden: string[] = [];
  for (
    let line = step === 1 ? at : at - 1;
    line >= window.from && line < window.to && hidden.length < most;
    line += step
  ) {
    if (!isBlank(file.at(line))) hidden.push(file.at(line));
  }
  return hidden;
}

/** Whether `lines` may be the file's function `own`: they have half of its body, or the words of its first line. */
function isVersionOf(file: FileLines, own: Definition | undefined, lines: string[]): boolean {
  if (!own) return false;
  const body = file.keys.slice(own.line + 1, own.to).filter(hasWords);
  const keys = new Set(lines.map(keyOf));
  const [words, ownWords] = [lines[0] ?? '', file.at(own.line)].map((line) => wordsIn(line).join(' '));
  return (
    words === ownWords || (body.length > 0 && body.filter((key) => keys.has(key)).length * 2 >= body.length)
  );
}

/** A new function at an end of the segment may be the hidden one beside it, renamed. If so, this is its first line. */
export function mayBeRenamed(
  file: FileLines,
  { lines, definitions }: Segment,
  { from, to }: Span,
): string | undefined {
  const added = outermost(definitions.filter(({ name }) => !file.defines(name)));
  const [first, last] = [added[0], added.at(-1)];
  if (!first) return undefined;
  const isGap = (start: number, end: number): boolean =>
    start <= end && file.lines.slice(start, end).every(isBlank);
  const before = file
    .definitionsWithin({ from: from - NEIGHBOUR_LINES, to: from })
    .find((own) => isGap(own.to, from));
  const after = file
    .definitionsWithin({ from: to, to: to + NEIGHBOUR_LINES })
    .find((own) => isGap(to, own.from));
  const neighbours = [first.from === 0 ? before : undefined, last?.to === lines.length ? after : undefined];
  const version = added.find(({ line, to: end }) =>
    neighbours.some((own) => isVersionOf(file, own, lines.slice(line, end))),
  );
  return version && lines[version.line];
}

/** Whether lines that would be inserted at `at` may be meant to replace the hidden ones below (1) or above (-1). */
export function mayReplaceHidden(
  file: FileLines,
  added: string[],
  at: number,
  step: 1 | -1,
  window: Span,
): boolean {
  const lines = added.filter(hasText);
  if (lines.length === 0) return false;
  if (bracketsLeftOpen(lines) !== 0) return true;
  if (areOnlyDefinitions(added) && !lines.at(-1)?.endsWith(':')) return false;
  const hidden = hiddenLines(file, at, step, window, Math.min(lines.length + 2, 30));
  // Nothing goes after a `return`.
  const [nearest = ''] = hidden;
  if (step === -1 && /^\s*return\b/.test(nearest) && indentOf(nearest) === indentOf(lines[0] ?? ''))
    return true;
  return lines.slice(0, 100).some((line) => hidden.some((other) => mayBeVersions(line, other)));
}
