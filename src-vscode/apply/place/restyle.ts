// Writes new lines with the file's own white space, where a model or a page has changed it. The lines that matched
// show how. If the reply has `total = 0` at 4 spaces and `total += 1` at 8, and the file has them at one tab and two,
// then 4 columns are a tab, and a new line at 12 spaces gets three tabs.
import { depthOf, hasText, indentOf, isBlank, withPlainSpaces } from '../../text/lines';
import { newLinesOf, oldLinesOf, type Hunk, type HunkLine } from '../parse/edit-forms';
import type { FileLines } from './file-lines';

/** One line as the reply writes it, and as the file has it. */
export type LinePair = [written: string, own: string];

const TAB_WIDTH = 4;
const MAX_LINES_SAMPLED = 500;

const widthOf = (indent: string): number => indent.length + (TAB_WIDTH - 1) * (indent.split('\t').length - 1);

/** The commonest step by which these lines go deeper. One space only lines up a comment's stars. */
function stepIn(lines: string[]): number | undefined {
  const counts = new Map<number, number>();
  let previous: number | undefined;
  for (const line of lines.slice(0, MAX_LINES_SAMPLED)) {
    if (isBlank(line)) continue;
    const width = widthOf(indentOf(line));
    const step = Math.abs(width - (previous ?? width));
    if (step > 1) counts.set(step, (counts.get(step) ?? 0) + 1);
    previous = width;
  }
  return [...counts].sort(([a, timesA], [b, timesB]) => timesB - timesA || a - b)[0]?.[0];
}

/** One level of indentation: so many `columns` in the reply, and `text` in the file. */
interface Unit {
  columns: number;
  text: string;
}

/**
 * `known` leads from each indentation of the reply's matched lines to the file's. Nothing when the two indent in the
 * same steps, though perhaps not equally deep.
 */
function unitOf(file: FileLines, known: Map<string, string>, written: string[]): Unit | undefined {
  const pairs = [...known].sort(([a], [b]) => widthOf(a) - widthOf(b));
  const [shallow = '', ownShallow = ''] = pairs[0] ?? [];
  const [deep = '', ownDeep = ''] = pairs.at(-1) ?? [];
  const writesTabs = written.some((line) => line.startsWith('\t'));
  const { tabs, spaces } = file.indented;
  const hasTabsHere = ownDeep.length > 1 || ownDeep === '\t' ? ownDeep.startsWith('\t') : tabs > spaces;
  if (hasTabsHere) {
    if (writesTabs) return undefined;
    const levels = ownDeep.split('\t').length - ownShallow.split('\t').length;
    const measured = Math.floor((widthOf(deep) - widthOf(shallow)) / levels);
    return { columns: levels > 0 && measured > 1 ? measured : (stepIn(written) ?? TAB_WIDTH), text: '\t' };
  }
  const ownStep = (): string => ' '.repeat(stepIn(file.lines) ?? TAB_WIDTH);
  if (writesTabs) return tabs === 0 && spaces > 0 ? { columns: TAB_WIDTH, text: ownStep() } : undefined;
  const isScaled = Math.abs(deep.length - shallow.length - (ownDeep.length - ownShallow.length)) > 1;
  return isScaled ? { columns: stepIn(written) ?? TAB_WIDTH, text: ownStep() } : undefined;
}

/** The file's indentation for one of the reply's, counted from the nearest known one that is no deeper. */
function indentFor(indent: string, known: Map<string, string>, unit: Unit | undefined): string {
  const width = widthOf(indent);
  const byDepth = [...known.keys()].sort((a, b) => widthOf(a) - widthOf(b));
  const base = byDepth.findLast((other) => widthOf(other) <= width) ?? byDepth[0] ?? '';
  const own = known.get(base) ?? '';
  if (!unit) {
    if (own === base) return indent;
    return indent.length >= base.length
      ? own + indent.slice(base.length)
      : own.slice(0, Math.max(0, own.length + indent.length - base.length));
  }
  const columns = width - widthOf(base);
  const levels = Math.floor(columns / unit.columns);
  const whole =
    levels >= 0
      ? own + unit.text.repeat(levels)
      : own.slice(0, Math.max(0, own.length + levels * unit.text.length));
  return whole + ' '.repeat(columns - levels * unit.columns);
}

const hasNoBreakSpace = (text: string): boolean => text !== withPlainSpaces(text);

/**
 * Gives a new line the kind of spaces that the file has. A page may have put no-break spaces into the reply. Or the
 * model has lost those of `Total : 5 €`, and a line that starts alike gets them back before the same words.
 */
function respacer(pairs: LinePair[]): (line: string) => string {
  const hasGained = pairs.some(([line, own]) => hasNoBreakSpace(line) && !hasNoBreakSpace(own));
  if (hasGained) return withPlainSpaces;
  // A page needs them only for indentation and for several spaces in a row.
  if (!pairs.some(([, own]) => hasNoBreakSpace(own)))
    return (line) => line.replace(/^\s+|\u00a0\s+/g, withPlainSpaces);
  const firstWordOf = (line: string): string => /\S{1,40}/.exec(line)?.[0] ?? '';
  const lost = new Map<string, string>();
  for (const [line, own] of pairs) {
    if (hasNoBreakSpace(line) || !hasNoBreakSpace(own)) continue;
    const first = firstWordOf(own);
    for (const [word] of own.trim().matchAll(/[\u00a0\u202f]\S+/g))
      lost.set(first + withPlainSpaces(word), word);
  }
  return (line) => {
    const first = firstWordOf(line);
    return line.replace(/ \S+/g, (word) => lost.get(first + word) ?? word);
  };
}

/**
 * `pairs` are the lines that matched. Of two with the same indentation in the reply, the later counts. `written` is
 * all the lines of the edit.
 */
export function restyler(file: FileLines, pairs: LinePair[], written: string[]): (line: string) => string {
  const known = new Map<string, string>();
  const respace = respacer(pairs);
  for (const [line, own] of pairs) if (!isBlank(line)) known.set(indentOf(respace(line)), indentOf(own));
  // Where the matched lines have the file's own indentation, new lines stay as written, even a tab among spaces.
  const isAlike = known.size > Number(known.has('')) && [...known].every(([indent, own]) => indent === own);
  const unit = isAlike ? undefined : unitOf(file, known, written);
  const indents = new Map<string, string>();
  return (asWritten) => {
    const line = respace(asWritten);
    if (line === '') return line;
    const indent = indentOf(line);
    const own = indents.get(indent) ?? indentFor(indent, known, unit);
    indents.set(indent, own);
    return own + line.slice(indent.length);
  };
}

/** Code is indented by even steps, and the stars of a comment stand one further in. */
const isOdd = (line: string): boolean =>
  line.startsWith(' \t') ||
  (line.startsWith(' ') && depthOf(line) % 2 !== Number(/^ *\*(?:[ /]|$)/.test(line)));

const isOneDeeper = (line: string, other: string): boolean => indentOf(line) === ` ${indentOf(other)}`;

/** A diff has one column for its signs. Models leave it out of some lines, or put a space after `+` and `-`. */
function hasUnevenSigns(lines: HunkLine[], pairs: LinePair[]): boolean {
  const added = lines.filter(({ sign }) => sign === '+').map(({ text }) => text);
  const removes = lines.some(({ sign, text }) => sign === '-' && hasText(text));
  const first = added.find((line) => line !== '') ?? '';
  const isEachSpaced = added.every((line) => line === '' || line.startsWith(' '));
  const looksSpaced = isEachSpaced && (added.includes(' ') || isOdd(first));
  // With a space after every sign, that of the lines that stay too, one rule fits all.
  if (pairs.every(([line, own]) => isOneDeeper(line, own))) return !removes && !looksSpaced;
  if (pairs.some(([line, own]) => isOneDeeper(line, own) || isOneDeeper(own, line))) return true;
  return !removes && looksSpaced && !pairs.some(([, own]) => isOdd(own) && depthOf(own) === depthOf(first));
}

/** A model may start to quote at the first word. A new line's depth may then count from that word, or be the file's. */
function lacksFirstIndent(lines: HunkLine[], [[first, own] = ['', ''], ...rest]: LinePair[]): boolean {
  const isCut = depthOf(first) === 0 && depthOf(own) > 0;
  if (!isCut || rest.some(([line, other]) => indentOf(line) !== indentOf(other))) return false;
  const [newFirst = '', ...others] = newLinesOf(lines).filter(hasText);
  if (rest.length === 0) return others.length > 0 && others.every((line) => depthOf(line) > 0);
  const shown = new Set(rest.map(([line]) => indentOf(line)));
  return depthOf(newFirst) > 0 || others.some((line) => !shown.has(indentOf(line)));
}

/** Lines that the file has at different depths are at one depth in the hunk. */
function isFlattened(pairs: LinePair[]): boolean {
  const depths = new Map(pairs.map(([line, own]) => [indentOf(line), depthOf(own)]));
  return pairs.some(([line, own]) => depths.get(indentOf(line)) !== depthOf(own));
}

/** A copy of Markdown has two spaces after every line. */
const hasHardBreaks = (pairs: LinePair[]): boolean =>
  pairs.every(([line, own]) => line.endsWith('  ') && !own.endsWith('  '));

/** Whether the lines that a hunk matches at `start` show no rule for the white space of its new ones. */
export function isSpacingInDoubt(file: FileLines, { lines, mayBePartOfLine }: Hunk, start: number): boolean {
  const pairs = oldLinesOf(lines)
    .map((line, at): LinePair => [line, file.at(start + at)])
    .filter(([line]) => hasText(line));
  if (pairs.length === 0 || !lines.some(({ sign }) => sign === '+')) return false;
  return (
    hasHardBreaks(pairs) ||
    isFlattened(pairs) ||
    lacksFirstIndent(lines, pairs) ||
    (!mayBePartOfLine && hasUnevenSigns(lines, pairs))
  );
}
