// New lines right beside a placeholder. They are added, unless they may be a new version of what it hides.
import { areOnlyDefinitions, keySetBy, outermost, type Definition } from '../../text/definitions';
import { bracketsLeftOpen, indentOf, isBlank, isImport, isTrivial, keyOf, type Span } from '../../text/lines';
import { wordsIn } from '../parse/edit';
import type { FileLines } from '../place/file-lines';
import type { Segment } from './segments';

const NEAR_LINES = 400;

/** This is never a reason to match two lines, only to refuse. */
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

/** Half of the lines of one of the file's functions are in these, or most of its first line is. */
function isVersionOf(file: FileLines, own: Definition | undefined, lines: string[]): boolean {
  if (!own) return false;
  const body = file.keys.slice(own.line + 1, own.to).filter((key) => !isTrivial(key));
  const keys = new Set(lines.map(keyOf));
  const [words, ownWords] = [lines[0] ?? '', file.at(own.line)].map((line) => wordsIn(line).join(' '));
  return (
    words === ownWords || (body.length > 0 && body.filter((key) => keys.has(key)).length * 2 >= body.length)
  );
}

/** The first line of a new function at an end of the segment, when it may be the hidden one beside it under a new name. */
export function mayBeRenamed(
  file: FileLines,
  { lines, definitions }: Segment,
  { from, to }: Span,
): string | undefined {
  const added = outermost(definitions.filter(({ name }) => file.definitionsOf(name).length === 0));
  const [first, last] = [added[0], added.at(-1)];
  if (!first) return undefined;
  const isGap = (start: number, end: number): boolean =>
    start <= end && file.lines.slice(start, end).every(isBlank);
  const before = file
    .definitionsWithin({ from: from - NEAR_LINES, to: from })
    .find((own) => isGap(own.to, from));
  const after = file.definitionsWithin({ from: to, to: to + NEAR_LINES }).find((own) => isGap(to, own.from));
  const neighbours = [first.from === 0 ? before : undefined, last?.to === lines.length ? after : undefined];
  const version = added.find(({ line, to: end }) =>
    neighbours.some((own) => isVersionOf(file, own, lines.slice(line, end))),
  );
  return version && lines[version.line];
}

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
  if (areOnlyDefinitions(added) && !lines.at(-1)?.endsWith(':')) return false;
  const hidden = hiddenLines(file, at, step, window, Math.min(lines.length + 2, 30));
  // Nothing goes after a `return`.
  const [nearest = ''] = hidden;
  if (step === -1 && /^\s*return\b/.test(nearest) && indentOf(nearest) === indentOf(lines[0] ?? ''))
    return true;
  return lines.slice(0, 100).some((line) => hidden.some((other) => mayBeVersions(line, other)));
}
