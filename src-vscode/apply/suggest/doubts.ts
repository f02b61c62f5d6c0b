// The best reading of a segment may still lose code, or keep what should go. Then it is refused.
import { isClassHeader, outermost, type Definition } from '../../text/definitions';
import { countText, indentOf, isBlank, isCloser, isComment, isImport, type Span } from '../../text/lines';
import { saysRemovalOf } from '../parse/wording';
import type { FileLines } from '../place/file-lines';
import { findLines } from '../place/find-lines';
import type { Reading } from './costs';
import { shownIn, type Segment } from './segments';

const FEW_LINES = 6;

const isCode = (line: string): boolean => !isBlank(line) && !isComment(line);

const isUnchanged = (file: FileLines, lines: string[], { line, to }: Definition): boolean =>
  findLines(file, lines.slice(line, to)).starts.length > 0;

/** A model may leave off the placeholder above a function, but hardly above the file's second line. */
function mayDropStart(file: FileLines, { lines, definitions, isFirst }: Segment, { from }: Span): boolean {
  if (!isFirst || indentOf(lines[0] ?? '') !== '') return false;
  if (definitions[0]?.from === 0) return false;
  const hidden = file.lines.slice(0, from).filter((line) => isCode(line) || line.startsWith('///'));
  return hidden.length > 0 && hidden.length <= FEW_LINES;
}

/** The block stops with no placeholder where a file could end. Only a function that it changes is a reason to stop. */
function mayDropEnd(
  file: FileLines,
  { lines, definitions: shown, isLast, body }: Segment,
  { to, changesNothing }: Reading,
): boolean {
  const next = file.textFrom(to);
  if (!isLast || body || next === undefined) return false;
  if (lines.every(isCloser) || indentOf(next) !== '' || isCloser(next))
    return changesNothing && !lines.every(isCloser);
  const definitions = outermost(shown);
  const last = definitions.at(-1);
  const startsWell = definitions[0]?.from === 0 || isImport(lines[0] ?? '');
  const endsWell = last
    ? (last.to === lines.length || lines.slice(last.to).every(isCloser)) && !isUnchanged(file, lines, last)
    : false;
  return !startsWell || !endsWell;
}

/** The placeholder below is less deep than what follows in the file, as if the block that they are in had ended. */
function mayDropRest(file: FileLines, segment: Segment, { to, changesNothing }: Reading): boolean {
  const { lines, definitions, below, blanksAfter, indentsPlaceholders = blanksAfter > 0 } = segment;
  const next = file.textFrom(to);
  if (below === undefined || next === undefined || isCloser(next) || /[{:(]$/.test(lines.at(-1) ?? ''))
    return false;
  const isAfterMember = definitions.some(
    (shown) => shown.to === lines.length && shown.indent === indentOf(next),
  );
  return (
    indentsPlaceholders &&
    indentOf(next).length > indentOf(below).length &&
    (changesNothing || !isAfterMember)
  );
}

/** Lines from the middle of something are shown for a change. If they make none, the file repeats them, and some are to go. */
function isShownInVain(
  { lines, definitions, isFirst, closesBody }: Segment,
  { changesNothing }: Reading,
): boolean {
  const opensSomething =
    definitions[0]?.from === 0 || /[{:([]$/.test(lines[0] ?? '') || isImport(lines[0] ?? '');
  const isSubstantial = lines.length > 3 && !lines.every((line) => isBlank(line) || isCloser(line));
  return changesNothing && !isFirst && !closesBody && !opensSomething && isSubstantial;
}

/** Nothing closes a Python function, so its first lines alone look like all of it. */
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

/** A new function is tied to an old one by nothing but a decorator or a comment's marks. */
function mayPushOut(file: FileLines, { lines, definitions }: Segment, span: Span): boolean {
  const [first] = definitions;
  const [own] = file.definitionsWithin(span);
  if (!first || !own || first.from > 0 || first.line === 0 || file.definitionsOf(first.name).length > 0)
    return false;
  const hasItsComment = lines
    .slice(0, first.line)
    .some((line) => isComment(line) && file.placesOf(line).length === 1);
  return !hasItsComment && !shownIn(file, lines, definitions)(own);
}

/** Whether the file has lines there, of which the reply does not make clear that they go or stay. */
export function leavesLinesInDoubt(
  file: FileLines,
  segment: Segment,
  reading: Reading,
  intro: string,
): boolean {
  const dropsLines =
    dropsTooMuch(file, segment, reading) ||
    mayBeOnlyStart(file, segment, reading) ||
    mayPushOut(file, segment, reading);
  if (dropsLines && !saysRemovalOf(intro, file.lines.slice(reading.from, reading.to), segment.lines))
    return true;
  if ((segment.above ?? segment.below) === undefined) return false;
  return (
    mayDropStart(file, segment, reading) ||
    mayDropEnd(file, segment, reading) ||
    mayDropRest(file, segment, reading) ||
    isShownInVain(segment, reading)
  );
}
