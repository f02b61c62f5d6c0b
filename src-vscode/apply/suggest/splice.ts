// From a segment's best reading to the lines that it replaces, with the new lines at its ends counted in.
import { areOnlyDefinitions, definitionsIn, nameDefinedBy } from '../../text/definitions';
import {
  bracketsLeftOpen,
  indentOf,
  isBlank,
  isCloser,
  isComment,
  quoted,
  type Span,
  type Splice,
  type Unplaced,
} from '../../text/lines';
import type { FileLines } from '../place/file-lines';
import type { Reading } from './costs';
import { leavesLinesInDoubt } from './doubts';
import { mayBeRenamed, mayReplaceHidden } from './open-ends';
import type { Segment } from './segments';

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
  // A new function does not go into the middle of a deeper block.
  const [added] = definitionsIn(tail);
  if (added && indentOf(file.textFrom(to) ?? '').length > added.indent.length) return undefined;
  if (!mayReplaceHidden(file, tail, to, 1, window)) return to;
  // A placeholder that is less deep stands for what follows the block, so the tail is that block's new end.
  const { below, indentsPlaceholders } = segment;
  if (below === undefined || indentsPlaceholders === false || bracketsLeftOpen(tail) !== 0) return undefined;
  const following = file.lines.slice(to, Math.min(to + tail.length + 3, window.to + 1));
  const deeper = following.findIndex(
    (line) => isBlank(line) || indentOf(line).length <= indentOf(below).length,
  );
  const next = file.textFrom(to + deeper) ?? '';
  const isRestOfBlock = deeper > 0 && !isCloser(next) && indentOf(next).length <= indentOf(below).length;
  return isRestOfBlock &&
    tail.every((line) => isBlank(line) || indentOf(line).length > indentOf(below).length)
    ? to + deeper
    : undefined;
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
): Splice | Unplaced {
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
  if (leavesLinesInDoubt(file, segment, { ...reading, ...span }, intro))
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
