// Places a block that shows only some of a file, with placeholders or as bare functions. It is cut into segments, and
// each gets its candidates. The best are chosen in order, and become splices unless there is a doubt.
import { isRefusal } from '../../../src-shared/errors';
import type { Job } from '../../pace';
import {
  areOnlyDefinitions,
  definitionsIn,
  endOfStatement,
  isMethodHeader,
  nameDefinedBy,
  outermost,
  type Definition,
} from '../../text/definitions';
import {
  bracketsLeftOpen,
  depthOf,
  indentOf,
  isBlank,
  isCloser,
  isComment,
  isImport,
  isTrivial,
  keyOf,
  type Span,
} from '../../text/lines';
import { newLinesOf, oldLinesOf, type Hunk } from '../parse/edit-forms';
import { FileLines } from '../place/file-lines';
import { holdsPlaceholder, likenessToPlaceholder } from '../place/placeholders';
import { inOrder, quoted, shiftedBy, type Splice, type Unplaced } from '../place/splices';
import {
  choose,
  findCandidates,
  MARGIN_OVER_HARMLESS,
  type Candidate,
  type Candidates,
  type Choice,
} from './candidates';
import { leavesLinesInDoubt, mayBeRenamed, mayFitAnotherCopy, mayReplaceHidden } from './doubts';
import { cutAtPlaceholders, inFileOrder, windowsOf, withBodies, type Segment } from './segments';
import { cutAtSilentGaps } from './silent-gaps';

/** A segment while it is being placed. */
interface Part extends Candidates {
  segment: Segment;
  /** The lines of the file that it has to lie in. */
  window: Span;
  choice?: Choice;
}

/** A search's reach is how much more than a segment's best a candidate may cost. The narrow one finds all rivals. */
const NARROW = MARGIN_OVER_HARMLESS;
/** The wide one also finds the places that a segment takes if its neighbours leave it no better one. */
const WIDE = 7;
const MOST_SEGMENTS = 500;
const TOO_MANY: Unplaced = { reason: `it leaves out code in more than ${MOST_SEGMENTS} places.` };

/** New comments or decorators above a function replace the file's own of that kind. This is where those start. */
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
  // The function's body matches and its first line does not, so it is renamed.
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
  if (added && depthOf(file.textFrom(to) ?? '') > added.indent.length) return undefined;
  if (!mayReplaceHidden(file, tail, to, 1, window)) return to;
  // A placeholder that is less deep than the new lines stands for what follows their function. So they are its new end.
  const { below, indentsPlaceholders } = segment;
  if (below === undefined || indentsPlaceholders === false || bracketsLeftOpen(tail) !== 0) return undefined;
  const following = file.lines.slice(to, Math.min(to + tail.length + 3, window.to + 1));
  const deeper = following.findIndex((line) => isBlank(line) || depthOf(line) <= depthOf(below));
  const next = file.textFrom(to + deeper) ?? '';
  const isRestOfBlock = deeper > 0 && !isCloser(next) && depthOf(next) <= depthOf(below);
  const isTailDeeper = tail.every((line) => isBlank(line) || depthOf(line) > depthOf(below));
  return isRestOfBlock && isTailDeeper ? to + deeper : undefined;
}

/** Whether new items go after a list's last one, which has no comma yet. */
function lacksCommaBefore(file: FileLines, [item = '']: string[], from: number): boolean {
  const last = file.at(from - 1);
  if (!/^\s*[}\]]/.test(file.at(from)) || indentOf(last) !== indentOf(item) || item.endsWith(';'))
    return false;
  const isList = /^\s*["']/.test(item) || item.endsWith(',') || file.at(from - 2).endsWith(',');
  return isList && /[\w"'}\])]$/.test(last) && !/\/\/ |# /.test(last);
}

/** From a segment's best candidate to the lines that it replaces, with the new lines at its ends counted in. */
function spliceOf(
  file: FileLines,
  segment: Segment,
  candidate: Candidate,
  window: Span,
  intro: string,
): Splice | Unplaced {
  const { lines } = segment;
  const near = [candidate];
  const [head, tail] = [lines.slice(0, candidate.head), lines.slice(lines.length - candidate.tail)];
  const from = startWith(file, head, candidate.from, window);
  const to = endWith(file, segment, tail, candidate.to, window);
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
  if (leavesLinesInDoubt(file, segment, { ...candidate, ...span }, intro))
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

const blanks = (count: number): string[] => Array<string>(count).fill('');
const insertion = (at: number, lines: string[]): Splice => ({ from: at, to: at, lines });

function blanksAbove(file: FileLines, line: number): number {
  let at = line;
  while (at > 0 && isBlank(file.at(at - 1))) at--;
  return line - at;
}

/** Puts new imports after those that head the file. */
export function placeImports(file: FileLines, lines: string[]): Splice | undefined {
  const end = file.definitions[0]?.line ?? file.lines.length;
  const last = file.lines.slice(0, end).findLastIndex(isImport);
  // The same names from another module may be meant in place of the old ones.
  const boundBy = (line: string): string | undefined =>
    /^(?:import|const) (.+) (?:from|=) /.exec(line.slice(0, 400))?.[1];
  const head = file.lines.slice(0, last + 1);
  const bound = new Set(head.map(boundBy).filter(Boolean));
  if (lines.some((line) => bound.has(boundBy(line)))) return undefined;
  if (last >= 0) return insertion(endOfStatement(file.lines, last), lines);
  // A `#!` line, a licence or a docstring has to stay first.
  return isComment(file.at(0)) || /^(?:#!|['"<]|package\b)/.test(file.at(0))
    ? undefined
    : insertion(0, [...lines, '']);
}

/** The definitions of the window that a new one at this depth would stand among. None when they are in several classes. */
function siblingsIn(file: FileLines, window: Span, indent: string): Definition[] {
  const within = file.definitionsWithin(window);
  const siblings = outermost(within.filter((other) => other.indent === indent));
  const [first, last] = [siblings[0]?.line ?? 0, siblings.at(-1)?.line ?? 0];
  const dividesThem = (other: Definition): boolean =>
    other.indent.length < indent.length && other.line > first && other.line < last;
  return within.some(dividesThem) ? [] : siblings;
}

/** New functions go last among their like, or first if the only placeholder is below them. */
function placeDefinitions(file: FileLines, segment: Segment, window: Span): Splice | undefined {
  const { lines, above, below } = segment;
  // A method that the reply shows without its class's indentation is no function of the file.
  if (lines.some(isMethodHeader)) return undefined;
  const indent = indentOf(lines[0] ?? '');
  const siblings = siblingsIn(file, window, indent);
  const [first, last] = [siblings[0], siblings.at(-1)];
  if (!first || !last) {
    const endsFile = indent === '' && below === undefined && above !== undefined;
    return endsFile ? insertion(window.to, [...blanks(segment.blanksBefore || 1), ...lines]) : undefined;
  }
  if (above !== undefined && below !== undefined) return undefined;
  const gap = blanks(Math.max(blanksAbove(file, last.from), 1));
  const splice =
    below === undefined ? insertion(last.to, [...gap, ...lines]) : insertion(first.from, [...lines, ...gap]);
  return mayBeRenamed(file, segment, splice) ? undefined : splice;
}

/** For a segment with no line of the file. Only what it is, or its being first or last in the block, can place it. */
function placeUnanchored(file: FileLines, segment: Segment, window: Span): Splice | undefined {
  const { lines, above, below } = segment;
  if (above === undefined && lines.every((line) => isBlank(line) || isImport(line)))
    return placeImports(file, lines);
  if (segment.isOnlyDefinitions) return placeDefinitions(file, segment, window);
  if ((above === undefined) === (below === undefined) || indentOf(lines[0] ?? '') !== '') return undefined;
  const at = below === undefined ? file.lines.length : 0;
  if (mayReplaceHidden(file, lines, at, at === 0 ? 1 : -1, window)) return undefined;
  if (at === 0) return insertion(at, [...lines, ...blanks(segment.blanksAfter)]);
  return insertion(at, [...blanks(segment.blanksBefore), ...lines]);
}

export const nowhereFor = (lines: string[]): Unplaced => ({
  reason: `nothing shows where ${quoted(lines)} goes. It needs lines of the file around it.`,
});

/** Shrinks each part's window to the lines between the nearest parts that have one clear place. */
function narrow(parts: Part[]): void {
  const clear = ({ choice, isCrowded }: Part): Span | undefined =>
    choice?.rivals.length === 0 && !isCrowded && !choice.best.changesNothing ? choice.best : undefined;
  let from = 0;
  for (const part of parts) {
    part.window = { ...part.window, from: Math.max(part.window.from, from) };
    from = clear(part)?.to ?? from;
  }
  let to = Infinity;
  for (const part of parts.toReversed()) {
    part.window = { ...part.window, to: Math.min(part.window.to, to) };
    to = clear(part)?.from ?? to;
  }
}

/** False when the parts cannot be in order. */
function chooseFor(file: FileLines, parts: Part[]): boolean {
  const anchored = parts.filter(({ all, isCrowded }) => all.length > 0 && !isCrowded);
  const choices = choose(
    file,
    anchored.map(({ segment, all }) => ({ lines: segment.lines, candidates: all })),
  );
  anchored.forEach((part, at) => (part.choice = choices?.[at]));
  narrow(parts);
  return choices !== undefined;
}

function outcomeOf(
  file: FileLines,
  { segment, window, choice, all }: Part,
  intro: string,
): Splice[] | Unplaced {
  const { lines } = segment;
  if (choice?.rivals.length === 0 && !mayFitAnotherCopy(file, segment, choice.best, window)) {
    const splice = spliceOf(file, segment, choice.best, window, intro);
    return isRefusal(splice) ? splice : [splice];
  }
  if (all.length === 0) {
    const splice = placeUnanchored(file, segment, window);
    return splice ? [splice] : nowhereFor(lines);
  }
  if (lines.every(isCloser) && file.holdsAll(lines)) return [];
  const near = (choice ? [choice.best, ...choice.rivals] : all).slice(0, 5);
  return {
    reason: `the code at ${quoted(lines)} fits the file in more than one way. It needs more of the file’s lines around it.`,
    near,
  };
}

async function segmentsOf(
  file: FileLines,
  lines: string[],
  intro: string,
  job: Job,
): Promise<Segment[] | Unplaced> {
  const written = cutAtPlaceholders(file, lines);
  if (written.length > MOST_SEGMENTS) return TOO_MANY;
  const keys = new Set(lines.map(keyOf));
  let segments: Segment[] = [];
  for (const segment of withBodies(file, written)) {
    await job.pause();
    const pieces = cutAtSilentGaps(file, segment, keys, intro);
    if (isRefusal(pieces)) return pieces;
    segments = segments.concat(pieces);
  }
  return segments.length > MOST_SEGMENTS ? TOO_MANY : inFileOrder(file, segments);
}

export async function placeExcerpt(
  file: FileLines,
  lines: string[],
  intro: string,
  job: Job,
): Promise<Splice[] | Unplaced> {
  const segments = await segmentsOf(file, lines, intro, job);
  if (isRefusal(segments)) return segments;
  const windows = windowsOf(file, segments, intro);
  const parts = segments.map((segment, at): Part => ({
    segment,
    window: windows[at] as Span,
    all: [],
    isCrowded: false,
  }));
  async function search(some: Part[], reach: number): Promise<boolean> {
    for (const part of some) {
      await job.pause();
      Object.assign(part, findCandidates(file, part.segment, part.window, reach), { choice: undefined });
    }
    return chooseFor(file, parts);
  }

  // Most often each segment's best candidates are in order, and the narrow search is enough.
  let isInOrder = await search(parts, NARROW);
  if (!isInOrder) isInOrder = await search(parts, WIDE);
  // A segment of common lines may have just one place between its neighbours, now that those are placed.
  const unclear = parts.filter(({ all, choice }) => all.length > 0 && choice?.rivals.length !== 0);
  if (isInOrder && unclear.length > 0) isInOrder = await search(unclear, WIDE);
  if (!isInOrder)
    return { reason: 'its parts are not in the order of the file, or one of them is there twice.' };

  const outcomes = parts.map((part) => outcomeOf(file, part, intro));
  const refusal = outcomes.find(isRefusal);
  if (refusal) return refusal;
  const splices = inOrder((outcomes as Splice[][]).flat());
  const twice = splices.find(({ from }, at) => from < (splices[at - 1]?.to ?? 0));
  return twice ? { reason: `it gives the code at line ${twice.from + 1} twice.`, near: [twice] } : splices;
}

/**
 * For a hunk whose new lines hold a placeholder, which stands for some of its old ones. The new lines are placed as
 * an excerpt of those. Nothing for a hunk with no placeholder.
 */
export async function fillPlaceholders(
  file: FileLines,
  { lines }: Hunk,
  start: number,
  job: Job,
): Promise<Splice[] | Unplaced | undefined> {
  const added = lines.filter(({ sign, text }) => sign === '+' && !file.holds(text)).map(({ text }) => text);
  const removes = lines.some(({ sign, text }) => sign === '-' && !isTrivial(text));
  const placeholder = added.find((text) => {
    const likeness = likenessToPlaceholder(text);
    return likeness === 'worded' || (likeness === 'dots' && removes) || holdsPlaceholder(text);
  });
  if (placeholder === undefined) return undefined;
  const own = file.lines.slice(start, start + oldLinesOf(lines).length);
  const mayFill = removes && likenessToPlaceholder(placeholder) && placeholder.trim() !== '...';
  const splices = mayFill && (await placeExcerpt(await FileLines.of(own, job), newLinesOf(lines), '', job));
  if (splices && !isRefusal(splices)) return shiftedBy(start, splices);
  const near = [{ from: start, to: start + own.length }];
  return {
    reason: `its new text holds the placeholder ${quoted([placeholder])}, and what that stands for is not certain.`,
    near,
  };
}
