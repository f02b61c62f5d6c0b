// The best reading of a segment may still lose code, or keep what should go. Then it is refused.
import type { FileLines } from '../place/file-lines';
import { findLines } from '../place/find-lines';
import {
  bracketsLeftOpen,
  countText,
  indentOf,
  isCloser,
  isComment,
  isImport,
  quoted,
  type Failure,
  type Span,
  type Splice,
} from '../place/lines';
import {
  areOnlyDefinitions,
  definitionsIn,
  nameDefinedBy,
  outermost,
  type Definition,
} from '../place/outline';
import { isBlank } from '../read/edit';
import { saysRemoval } from '../read/wording';
import { mayBeRenamed, mayReplaceHidden } from './open-ends';
import type { Reading } from './costs';
import type { Segment } from './segments';

const FEW_LINES = 6;

/** A comment or a decorator above a function takes the place of the one of its kind that is there. */
function startOfOldPreamble(file: FileLines, head: string[], line: number): number | undefined {
  const [own] = file.definitionsWithin({ from: line, to: line + 1 });
  if (!own || head.some(isBlank)) return undefined;
  if (own.from === line)
    return head.every((text) => isComment(text) || /^\s*@/.test(text)) ? line : undefined;
  const kindOf = (text: string): string | undefined =>
    /^\s*(?:@[\w.]+|#\[\w+|\/\*|\/\/|#|--)/.exec(text)?.[0];
  const kind = kindOf(head[0] ?? '');
  const at = file.lines
    .slice(own.from, line)
    .findIndex((text) => kind !== undefined && kindOf(text) === kind);
  const decorators = (lines: string[]): number => lines.filter((text) => /^\s*(?:@|#\[)/.test(text)).length;
  return at < 0 || decorators(file.lines.slice(own.from + at, line)) > decorators(head)
    ? undefined
    : own.from + at;
}

/** Where the span starts once the new lines at its head are counted in. Nothing when that is not certain. */
function startWith(file: FileLines, head: string[], from: number, window: Span): number | undefined {
  if (head.length === 0) return from;
  const preamble = startOfOldPreamble(file, head, from);
  if (preamble !== undefined) return preamble;
  // The body of a function is anchored, under a first line with a new name.
  const isHeader = (line = ''): boolean => nameDefinedBy(line) !== undefined && /[{:]$/.test(line);
  if (head.length === 1 && isHeader(head[0]) && isHeader(file.at(from - 1))) return from - 1;
  return mayReplaceHidden(file, head, from, -1, window) ? undefined : from;
}

/** Where the span ends once the new lines at its tail are counted in. Nothing when that is not certain. */
function endWith(
  file: FileLines,
  segment: Segment,
  tail: string[],
  to: number,
  window: Span,
): number | undefined {
  const splitsBlock =
    indentOf(file.lines.slice(to, to + 20).find((line) => !isBlank(line)) ?? '').length >
    (definitionsIn(tail)[0]?.indent.length ?? Infinity);
  if (splitsBlock) return undefined;
  if (!mayReplaceHidden(file, tail, to, 1, window)) return to;
  // A placeholder that is less deep stands for what follows the block, so the tail is that block's new end.
  const { below, indentsPlaceholders } = segment;
  if (below === undefined || indentsPlaceholders === false || bracketsLeftOpen(tail) !== 0) return undefined;
  const following = file.lines.slice(to, Math.min(to + tail.length + 3, window.to + 1));
  const deeper = following.findIndex(
    (line) => isBlank(line) || indentOf(line).length <= indentOf(below).length,
  );
  const next = file.lines.slice(to + deeper, to + deeper + 20).find((line) => !isBlank(line)) ?? '';
  const isRestOfBlock = deeper > 0 && !isCloser(next) && indentOf(next).length <= indentOf(below).length;
  return isRestOfBlock &&
    tail.every((line) => isBlank(line) || indentOf(line).length > indentOf(below).length)
    ? to + deeper
    : undefined;
}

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
  const next = file.lines.slice(to, to + 20).find((line) => !isBlank(line));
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
  const next = file.lines.slice(to, to + 20).find((line) => !isBlank(line));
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
  return stopsAtOwnLine || losesReturn || last.endsWith(':');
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

/** New items go after the last one of a list, which had no need of a comma. */
function lacksCommaBefore(file: FileLines, [item = '']: string[], from: number): boolean {
  const last = file.at(from - 1);
  if (!/^\s*[}\]]/.test(file.at(from)) || indentOf(last) !== indentOf(item) || item.endsWith(';'))
    return false;
  const isList = /^\s*["']/.test(item) || item.endsWith(',') || file.at(from - 2).endsWith(',');
  return isList && /[\w"'}\])]$/.test(last) && !/\/\/ |# /.test(last);
}

export function spliceOf(
  file: FileLines,
  segment: Segment,
  reading: Reading,
  window: Span,
  intro: string,
): Splice | Failure {
  const { lines } = segment;
  const near = [reading];
  const [head, tail] = [lines.slice(0, reading.head), lines.slice(lines.length - reading.tail)];
  const from = startWith(file, head, reading.from, window);
  const to = endWith(file, segment, tail, reading.to, window);
  if (from === undefined || to === undefined) {
    const doubted = quoted(from === undefined ? head : tail);
    return {
      reason: `${doubted} may be new, or may replace a line that the reply does not show. It needs lines of the file around it.`,
      near,
    };
  }
  const span = { from, to };
  const renamed = mayBeRenamed(file, segment, span);
  if (renamed) {
    return {
      reason: `${quoted([renamed])} may be new, or may replace the function beside it, which the reply does not show.`,
      near,
    };
  }
  const hasPlaceholder = (segment.above ?? segment.below) !== undefined;
  const isUnsaid =
    ((dropsTooMuch(file, segment, span) || mayBeOnlyStart(file, segment, span)) && !saysRemoval(intro)) ||
    (hasPlaceholder &&
      (mayDropStart(file, segment, span) ||
        mayDropEnd(file, segment, reading) ||
        mayDropRest(file, segment, reading) ||
        isShownInVain(segment, reading)));
  if (isUnsaid)
    return {
      reason: `the code at ${quoted(lines)} lacks lines that the file has there, and does not say whether they go.`,
      near,
    };
  // A new function beside a placeholder is set off from the code that the placeholder stands for.
  const blankBefore = areOnlyDefinitions(head) && /[^\s{:]$/.test(file.at(from - 1));
  const blankAfter = areOnlyDefinitions(tail) && !isBlank(file.at(to)) && !isCloser(file.at(to));
  if (lacksCommaBefore(file, head, from))
    return { from: from - 1, to, lines: [`${file.at(from - 1)},`, ...lines] };
  return { ...span, lines: [...(blankBefore ? [''] : []), ...lines, ...(blankAfter ? [''] : [])] };
}
