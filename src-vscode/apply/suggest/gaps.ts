// Between two ties lies a gap: some lines of the file, and some of the block. Mostly the block's replace the file's.
// A gap is open where the block leaves code out: at a placeholder, at a seam, and at the block's two ends. There the
// file's lines stay, but for those of which the block has a new version.
import { isRefusal } from '../../../src-shared/errors';
import { areOnlyDefinitions, isClassHeader } from '../../text/definitions';
import {
  bracketsLeftOpen,
  countText,
  depthOf,
  hasText,
  isBlank,
  isCloser,
  isCode,
  isComment,
  isImport,
  keyOf,
  spanOfText,
  type Span,
} from '../../text/lines';
import { range } from '../place/lists';
import { quoted, type Splice, type Unplaced } from '../place/splices';
import { placeUntied } from './additions';
import { countReplaced, likenessOf, shareIn, wordsOf } from './likeness';
import { isFunction, type Outline } from './outline';
import type { Shown } from './shown';
import type { Tie } from './ties';

interface Gap {
  outline: Outline;
  shown: Shown;
  /** The file's lines between the two ties, and the block's. */
  own: Span;
  added: Span;
  /** The block repeats none of the file's members, as in `.card { color: red }`, so it lists only those that change. */
  isSketch: boolean;
}

const MOST_LINES_COMPARED = 60;

const isSection = (line: string): boolean => /^\[.+\]$/.test(line);
const leaves = (line = ''): boolean => /^\s*(?:return|raise|yield)\b/.test(line);

/** The gap's lines of the file, from its top downwards (1) or from its bottom upwards (-1). */
function hiddenLines({ outline: { file }, own }: Gap, step: 1 | -1): string[] {
  return step === 1
    ? file.lines.slice(own.from, Math.min(own.to, own.from + MOST_LINES_COMPARED))
    : file.lines.slice(Math.max(own.from, own.to - MOST_LINES_COMPARED), own.to).reverse();
}

/** Its placeholders. In any language, a comment is one when code gives way to it and it explains no code. */
function placeholdersIn(gap: Gap): number[] {
  const { lines, roles, definitions, isCommented } = gap.shown;
  const indexes = range(gap.added.from, gap.added.to);
  const remarks = indexes.filter((at) => roles[at] === 'remark').length;
  const newCode = indexes.filter((at) => isCode(lines[at] ?? '') && roles[at] !== 'placeholder').length;
  const isLong = gap.own.to - gap.own.from > newCode + MOST_LINES_COMPARED;
  const givesWay =
    remarks > 0 && (isLong || hiddenLines(gap, 1).filter(isCode).length > newCode * (isCommented ? 2 : 1));
  const headsFunction = gap.added.from === 0 && definitions[0]?.from === 0;
  const isOnlyLine = newCode === 0 && remarks === 1 && lines.length > 1 && !headsFunction && !isCommented;

  return indexes.filter((at) => {
    if (roles[at] !== 'remark' || !givesWay) return roles[at] === 'placeholder';
    const [line = '', next = ''] = [lines[at], lines[at + 1]];
    const standsAlone = roles[at - 1] !== 'remark' && (isBlank(next) || depthOf(next) < depthOf(line));
    // `// the checks...` or `// (the checks)`
    return isOnlyLine || standsAlone || /(?:\.{3}|…)\W*$|^\W+\(.*\)\W*$/.test(line);
  });
}

/** Nothing closes a Python function. If the block ends one before its line `end`, these are the file's further lines. */
function restOfFunction({ outline, shown, own, added }: Gap, end: number): string[] {
  const { name, line = 0, to = Infinity, indent = '' } = shown.functionAt[added.from - 1] ?? {};
  if (to > end || line >= added.from) return [];
  const last = shown.lines[to - 1] ?? '';
  const isClosed = isCloser(last) && depthOf(last) === indent.length;
  if (isClosed || bracketsLeftOpen(shown.lines.slice(line, to)) !== 0) return [];
  const old = outline.definitionsAround(own.from - 1).find((other) => other.name === name);
  return outline.file.lines.slice(own.from, Math.min(old?.to ?? 0, own.to));
}

/** The new lines that follow the tie above the gap. They end at the block's line `end`. */
function belowTie(gap: Gap, end: number): Splice[] | Unplaced {
  const { outline, shown, own, added } = gap;
  const all = shown.lines.slice(added.from, end);
  const lines = all.slice(0, spanOfText(all).to);
  const rest = restOfFunction(gap, end);
  const endsFunction = leaves(shown.lines[added.from + lines.length - 1]);
  const inPlaceOfRest = [{ from: own.from, to: own.from + rest.length, lines }];
  if (lines.length === 0) {
    if (rest.length === 0) return [];
    const keysAbove = shown.lines.slice(Math.max(end - MOST_LINES_COMPARED, 0), end).map(keyOf);
    const isRestMoved = rest.every((line) => keysAbove.includes(keyOf(line)));
    return (endsFunction && !shown.hasPlaceholders) || isRestMoved ? inPlaceOfRest : [];
  }
  const reason = `the function stops at ${quoted(lines.slice(-1))}, and whether its other lines go is not certain.`;
  if (rest.length > 0) {
    const mayBeAll = (!leaves(rest.at(-1)) || lines.some(leaves)) && 2 * countText(lines) >= countText(rest);
    return endsFunction || mayBeAll ? inPlaceOfRest : { reason };
  }
  const hidden = hiddenLines(gap, 1);
  const count = countReplaced(lines, hidden);
  if (typeof count !== 'number') return count;
  const isFollowed = depthOf(hidden.slice(count).find(isCode) ?? '') >= depthOf(lines.at(-1) ?? '');
  if (endsFunction && isFollowed && count === 0) return { reason };
  const next = outline.file.at(own.from + count);
  const needsBlank = count === 0 && hasText(next) && !isCloser(next);
  return [{ from: own.from, to: own.from + count, lines: needsBlank ? all : lines }];
}

/** The new lines that precede the tie below the gap. They start at the block's line `start`. */
function aboveTie(gap: Gap, start: number): Splice[] | Unplaced {
  const { outline, shown, own, added } = gap;
  const { file } = outline;
  const all = shown.lines.slice(start, added.to);
  if (all.every(isBlank)) return [];
  const [blanks, lines] = [all.slice(0, spanOfText(all).from), all.slice(spanOfText(all).from)];
  const count = countReplaced(lines, hiddenLines(gap, -1));
  if (typeof count !== 'number') return count;
  const needsBlank = count === 0 && /[^\s{:]$/.test(file.at(own.to - 1));
  if (blanks.length === 0 && areOnlyDefinitions(lines)) blanks.push('');
  return [{ from: own.to - count, to: own.to, lines: needsBlank ? [...blanks, ...lines] : lines }];
}

/** New lines below a placeholder end the Python function or the `[section]` that it stands in. */
function withinItsBlock(gap: Gap, start: number): Gap {
  const { outline, shown, own, added } = gap;
  const lines = shown.lines.slice(start, added.to);
  const depth = depthOf(lines.find(hasText) ?? '');
  const next = outline.file.at(own.to);
  const opener = shown.lines.slice(Math.max(start - MOST_LINES_COMPARED, 0), start).findLast(isCode) ?? '';
  if (own.from === 0 || (!isSection(opener) && (depthOf(next) >= depth || isCloser(next)))) return gap;
  // A class's fields stand above its methods.
  const isField = isClassHeader(opener) && !areOnlyDefinitions(lines);
  const method = isField ? outline.definitions[outline.countAbove(own.from)] : undefined;
  const isOutside = (line: string): boolean => (hasText(line) && depthOf(line) < depth) || isSection(line);
  let end = own.from;
  while (end < Math.min(own.to, method?.from ?? Infinity) && !isOutside(outline.file.at(end))) end++;
  const to = own.from + spanOfText(outline.file.lines.slice(own.from, end)).to;
  return { ...gap, own: { ...own, to }, added: { ...added, to: start + spanOfText(lines).to } };
}

/** At an end of the block, the file's lines stay unless the block has their like: models leave out imports unasked. */
function isReplacedAtEnd({ outline: { file }, shown, own, added }: Gap): boolean {
  if (!shown.isWhole && own.to - own.from > MOST_LINES_COMPARED) return false;
  const old = file.lines.slice(own.from, own.to).filter(hasText);
  const lines = shown.lines.slice(added.from, added.to).filter(isCode);
  const share = shareIn(wordsOf(old.filter(isCode)), wordsOf(lines));
  if (!shown.isWhole) return shown.hasPlaceholders && share >= 0.6 && !isComment(old[0] ?? '');
  if (old.some(isImport) && old.every((line) => isImport(line) || isComment(line)))
    return shown.lines.some(isImport);
  const keys = new Set(shown.lines.map(keyOf));
  if (old.every((line) => keys.has(keyOf(line)))) return true;
  if (old.some(isCode)) return share >= 0.25;
  return lines.length > 0 || likenessOf(old, shown.lines.slice(added.from, added.to)) >= 0.5;
}

function splicesIn(gap: Gap): (Splice[] | Unplaced)[] {
  const { outline, shown, own, added } = gap;
  const { lines } = shown;
  const [isFirst, isLast] = [added.from === 0 && own.from === 0, added.to === lines.length];
  const untied = (from: number, to: number): Splice[] | Unplaced =>
    placeUntied(outline, lines.slice(from, to), own);
  const [first, ...later] = placeholdersIn(gap);
  if (first !== undefined) {
    const between = later.map((cut, nth) => untied((later[nth - 1] ?? first) + 1, cut));
    // Lines above a placeholder start the file only if the block has some tie to it.
    const head = isFirst && isLast ? untied(0, first) : belowTie(gap, first);
    const start = (later.at(-1) ?? first) + 1;
    return [head, ...between, aboveTie(withinItsBlock(gap, start), start)];
  }
  const replaced = [[{ ...own, lines: lines.slice(added.from, added.to) }]];
  if (isFirst || isLast) {
    if (isReplacedAtEnd(gap)) return replaced;
    return [isFirst && isLast ? untied(0, added.to) : isFirst ? aboveTie(gap, 0) : belowTie(gap, added.to)];
  }
  let seam = added.from;
  while (seam <= added.to && !shown.seams.has(seam)) seam++;
  const isAmongMembers = gap.isSketch && !outline.definitionsAround(own.from - 1).some(isFunction);
  const isOpen = (seam <= added.to || isAmongMembers) && outline.textLines.between(own.from, own.to) > 0;
  const cut = seam <= added.to ? seam : added.from;
  if (isOpen) return [belowTie(gap, cut), aboveTie(gap, cut)];
  // A comment and code that have no word of the lines which they would replace: the comment may stand for those.
  const [remark = '', ...code] = lines.slice(added.from, added.to).filter(hasText);
  const old =
    isComment(remark) && !shown.isCommented && !isComment(code[0] ?? '#')
      ? hiddenLines(gap, 1).filter(isCode)
      : [];
  const mayStandIn = old.length > 0 && shareIn(wordsOf(old), wordsOf(code)) === 0;
  return mayStandIn
    ? [{ reason: `${quoted([remark])} stands where code was, and may mean that the code stays.` }]
    : replaced;
}

/** What the block does to the file, given its ties. The splices may hold lines that stay as they are. */
export function splicesFor(outline: Outline, shown: Shown, ties: Tie[]): Splice[] | Unplaced {
  const { file } = outline;
  const { lines } = shown;
  const isKeptMember = ({ at, own }: Tie): boolean =>
    isCode(lines[at] ?? '') &&
    lines[at]?.trim() === file.at(own).trim() &&
    depthOf(lines[at + 1] ?? '') <= depthOf(lines[at] ?? '') &&
    !isCloser(lines[at] ?? '');
  const isSketch = !shown.isWhole && !shown.hasPlaceholders && !ties.some(isKeptMember);
  const splices: Splice[] = [];
  let above = { at: -1, own: -1 };
  for (const tie of [...ties, { at: lines.length, own: file.lines.length }]) {
    const own = { from: above.own + 1, to: tie.own };
    const added = { from: above.at + 1, to: tie.at };
    const [old, next] = [outline.textLines.between(own.from, own.to), lines.slice(added.from, added.to)];
    const isOnlyBlank = old === 0 && next.every(isBlank) && above.at >= 0 && tie.at < lines.length;
    const gap = { outline, shown, own, added, isSketch };
    for (const part of isOnlyBlank ? [[{ ...own, lines: next }]] : splicesIn(gap)) {
      if (isRefusal(part)) return { ...part, near: old > MOST_LINES_COMPARED ? undefined : [own] };
      splices.push(...part);
    }
    const [line, ownLine] = [lines[tie.at], file.at(tie.own)];
    // A page turns the tabs inside a line into spaces.
    const hasLostTabs = ownLine.trim().includes('\t') && keyOf(ownLine) === keyOf(line ?? '');
    const endsList = isCloser(file.at(tie.own + 1)) || (shown.isWhole && isCloser(lines[tie.at + 1] ?? ''));
    const hasLostComma = ownLine === `${line},` && isCloser(ownLine) && !endsList;
    if (line !== undefined && line !== ownLine && !hasLostTabs && !hasLostComma)
      splices.push({ from: tie.own, to: tie.own + 1, lines: [line] });
    above = tie;
  }
  return splices;
}
