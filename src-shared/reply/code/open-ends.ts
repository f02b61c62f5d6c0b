// New lines right beside a placeholder. They are added, unless they may be a new version of what it hides.
import { isBlank } from '../read/edit';
import { placesIn } from './anchors';
import type { FileLines } from '../place/file-lines';
import { bracketsLeftOpen, indentOf, isCloser, isImport, isTrivial, keyOf, type Span } from '../place/lines';
import { definitionsIn, keySetBy, outermost, type Definition } from '../place/outline';
import type { Segment } from './segments';

/** A segment's lines: those that are anchored in the file, and the new ones before and after them. */
export interface Parts {
  head: string[];
  core: string[];
  tail: string[];
}

/** Whether a function that nothing closes, as in Python, is shown to its end. */
export function isShownWhole({ lines, below, blanksAfter }: Segment, definition: Definition): boolean {
  const own = lines.slice(definition.line, definition.to);
  const last = own.at(-1) ?? '';
  if (bracketsLeftOpen(own) !== 0) return false;
  if (definition.to < lines.length || below === undefined) return true;
  if (isCloser(last) && indentOf(last) === definition.indent) return !last.endsWith(':');
  if (own.length === 1 || indentOf(below).length > definition.indent.length) return false;
  const body = own.find((line, at) => at > 0 && own[at - 1]?.endsWith(':')) ?? '';
  const returns = own.some(
    (line) => /^\s*(?:return|raise)\b/.test(line) && indentOf(line) === indentOf(body),
  );
  return returns || blanksAfter > 0;
}

/** The lines that new functions take at either end. Their `}` and `return` lines are no anchors. */
function withoutNewDefinitions(file: FileLines, segment: Segment, window: Span): Span {
  const { lines } = segment;
  const isNew = (definition: Definition): boolean =>
    placesIn(file, lines, definition.line, window).length === 0 && isShownWhole(segment, definition);
  const added = outermost(definitionsIn(lines).filter(isNew));
  const span = { from: 0, to: lines.length };
  for (const { from, to } of added) if (lines.slice(span.from, from).every(isBlank)) span.from = to;
  for (const { from, to } of added.toReversed()) if (lines.slice(to, span.to).every(isBlank)) span.to = from;
  return span;
}

/** All is `head` when no line is anchored. */
export function partsOf(file: FileLines, segment: Segment, window: Span): Parts {
  const { lines } = segment;
  const inner = withoutNewDefinitions(file, segment, window);
  const isAnchor = (at: number, edge: number): boolean => {
    const line = lines[at] ?? '';
    const isAtEdge =
      lines.slice(Math.min(at, edge), Math.max(at, edge) + 1).filter((other) => !isBlank(other)).length === 1;
    return !isBlank(line) && (!isTrivial(line) || isAtEdge) && placesIn(file, lines, at, window).length > 0;
  };
  let { from, to } = inner;
  while (from < to && !isAnchor(from, inner.from)) from++;
  while (to > from && !isAnchor(to - 1, inner.to - 1)) to--;
  if (from >= to) {
    const closer = lines.findLastIndex(
      (_, at) => at >= inner.from && at < inner.to && isAnchor(at, inner.to - 1),
    );
    if (closer < 0) return { head: lines, core: [], tail: [] };
    return {
      head: lines.slice(0, closer),
      core: lines.slice(closer, closer + 1),
      tail: lines.slice(closer + 1),
    };
  }
  return { head: lines.slice(0, from), core: lines.slice(from, to), tail: lines.slice(to) };
}

const wordsIn = (line: string): string[] =>
  line
    .slice(0, 400)
    .toLowerCase()
    .match(/[\p{L}\d]+/gu) ?? [];

/** This is never a reason to match two lines, only to refuse. */
function mayBeVersions(line: string, other: string): boolean {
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

/** A new function that has most of the lines of one that the block does not show may be that one, renamed. */
function mayBeRenamed(file: FileLines, added: string[], at: number, step: 1 | -1): boolean {
  const before = file.definitionsWithin({ from: Math.max(0, at - 400), to: at });
  const next =
    step === 1
      ? file.definitionsWithin({ from: at, to: at + 100 })[0]
      : before.find(({ to }) => to <= at && file.lines.slice(to, at).every(isBlank));
  const body = next ? file.lines.slice(next.line + 1, next.to).filter((line) => !isTrivial(line)) : [];
  const keys = new Set(added.map(keyOf));
  return body.length > 0 && body.filter((line) => keys.has(keyOf(line))).length >= 0.75 * body.length;
}

export const isOnlyDefinitions = (lines: string[]): boolean => {
  const definitions = outermost(definitionsIn(lines));
  return (
    definitions.length > 0 &&
    lines.every((line, at) => isBlank(line) || definitions.some(({ from, to }) => from <= at && at < to))
  );
};

/** Whether lines that go in at `at` may instead replace the hidden ones on that side. */
export function mayReplaceHidden(
  file: FileLines,
  added: string[],
  at: number,
  step: 1 | -1,
  window: Span,
): boolean {
  const lines = added.filter((line) => !isBlank(line));
  if (lines.length === 0) return false;
  if (bracketsLeftOpen(lines) !== 0) return true;
  if (isOnlyDefinitions(added) && !added.findLast((line) => !isBlank(line))?.endsWith(':'))
    return mayBeRenamed(file, added, at, step);
  const hidden = hiddenLines(file, at, step, window, Math.min(lines.length + 2, 30));
  return lines.slice(0, 100).some((line) => hidden.some((other) => mayBeVersions(line, other)));
}
