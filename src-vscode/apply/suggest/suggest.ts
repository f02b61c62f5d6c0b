// Says what a block of plain code would do to one file, or why only the user can tell. README.md has an example.
import { isRefusal } from '../../../src-shared/errors';
import type { Job } from '../../pace';
import { areOnlyDefinitions, isClassHeader, isMethodHeader, outermost } from '../../text/definitions';
import {
  hasText,
  hasWords,
  isCloser,
  isCode,
  isComment,
  isImport,
  withoutBlankEnds,
  type Span,
} from '../../text/lines';
import type { Code } from '../parse/edit-forms';
import { findLines, type FileLines } from '../place/file-lines';
import { theOnly } from '../place/lists';
import { likenessToPlaceholder } from '../place/placeholders';
import { restyler, type LinePair } from '../place/restyle';
import {
  inOrder,
  insertion,
  quoted,
  shiftedBy,
  spliced,
  splicesBetween,
  type Splice,
  type Unplaced,
} from '../place/splices';
import { asDeepAs, besideNamed, withComma } from './additions';
import { doubtAbout, mayBeQuote } from './doubts';
import { splicesFor } from './gaps';
import { Outline } from './outline';
import { oldAndNewIn, replacesJust } from './quotes';
import { membersOf, shownOf, type Shown } from './shown';
import { RARE, tiesOf, type Tie } from './ties';

export interface FileKind {
  /** A document, whose lines are sentences. */
  isProse: boolean;
  /** It has an entry a line, in any order, as `.gitignore` does. */
  isList: boolean;
  job: Job;
}

interface Suggestion {
  /** None when the file has the code already. */
  splices: Splice[];
  isWhole?: boolean;
  hasPlaceholders?: boolean;
  /** It is the new form of the block before it, which quotes the file. */
  replacesQuote?: boolean;
  /** No line of the file ties it to its place. */
  isUntied?: boolean;
}

interface Doubt extends Unplaced {
  /** The readings among which the user may choose. */
  readings?: Splice[][];
  isUntied?: boolean;
}

export type Outcome = Suggestion | Doubt;

const ONLY_QUOTES = 'it may only quote the file, or show its use.';

/** Joins splices that touch, and narrows them to the lines that differ. Models drop trailing spaces unawares. */
function changesIn(file: FileLines, splices: Splice[]): Splice[] | undefined {
  const joined: Splice[] = [];
  for (const { from, to, lines } of inOrder(splices)) {
    const last = joined.at(-1);
    if (last && from < last.to) return undefined;
    if (last?.to !== from) joined.push({ from, to: from, lines: [] });
    const open = joined.at(-1) as Splice;
    open.to = to;
    for (const line of lines) open.lines.push(line);
  }
  return joined.flatMap(({ from, to, lines }) => {
    const written = new Set(lines);
    const own = file.lines.slice(from, to).map((line) => (written.has(line) ? line : line.trimEnd()));
    return shiftedBy(from, splicesBetween(own, lines)).map((splice) => withComma(file, splice));
  });
}

/** A few common lines, such as an import and a `}`, tie any code to any file. */
function areTelling(ties: Tie[], lines: string[]): boolean {
  const code = lines.filter((line) => isCode(line) && !isImport(line));
  const telling = ties.filter(({ at }) => hasWords(lines[at] ?? '') && !isImport(lines[at] ?? ''));
  const gain = telling.reduce((sum, tie) => sum + tie.gain, 0);
  const startsAtRareLine = telling[0]?.at === 0 && telling[0].gain >= RARE;
  return code.length === 0 || startsAtRareLine || gain >= Math.min(code.length / 2, 2 * RARE);
}

/** What has to be placed apart from the rest: new imports, and functions that the file has in another order or depth. */
function straysIn(outline: Outline, shown: Shown, ties: Tie[]): Span[] {
  const { lines, definitions, hasPlaceholders } = shown;
  const tied = new Set(ties.map(({ at }) => at));
  const [first = 0, last = 0] = [ties[0]?.own, ties.at(-1)?.own];
  const classes = definitions.filter(({ header }) => isClassHeader(header)).map(({ name }) => name);
  const strays = membersOf(definitions).filter((member) => {
    const own = theOnly(outline.definitionsOf(member.name));
    if (!own || shown.roles[member.line] === 'new' || member.to - member.from === lines.length) return false;
    if (tied.has(member.line)) return member.indent === '' && own.indent !== '';
    const isInClass = outline.definitionsAround(own.line).some(({ name }) => classes.includes(name));
    const isOfOtherClass = classes.length > 0 && own.indent !== '' && !isInClass;
    return !isOfOtherClass && !(hasPlaceholders && own.line > first && own.line < last);
  });
  const imports = { from: 0, to: lines.findIndex((line) => hasText(line) && !isImport(line.trim())) };
  const areTied = (ties[0]?.at ?? Infinity) < imports.to || isImport(outline.file.at(first));
  return [...(imports.to > 0 && !areTied ? [imports] : []), ...outermost(strays)];
}

async function placeApart(
  outline: Outline,
  lines: string[],
  strays: Span[],
  kind: FileKind,
): Promise<Outcome> {
  const removals = strays.map(({ from, to }) => ({ from, to, lines: [] }));
  const parts = strays.map(({ from, to }) => asDeepAs(outline.file, '', lines.slice(from, to)));
  const placed: Suggestion[] = [];
  for (const part of [spliced(lines, removals), ...parts].filter((some) => some.some(hasText))) {
    const one = await placeLines(outline, withoutBlankEnds(part), kind);
    if (isRefusal(one)) return { ...one, readings: undefined };
    placed.push(one);
  }
  const all = placed.flatMap((one) => one.splices);
  const splices = changesIn(outline.file, all);
  return splices ? { splices, isUntied: placed.every(({ isUntied }) => isUntied) } : inSeveralWays(lines);
}

const inSeveralWays = (lines: string[]): Doubt => ({
  reason: `the code at ${quoted(lines)} fits the file in more than one way.`,
});

async function placeLines(outline: Outline, lines: string[], kind: FileKind): Promise<Outcome> {
  const { file } = outline;
  const shown = shownOf(outline, lines, kind.isProse);
  const { isWhole, hasPlaceholders } = shown;
  const found = await tiesOf(outline, shown, -1, kind.job);
  const strays = isWhole ? [] : straysIn(outline, shown, found);
  if (strays.length > 0) return placeApart(outline, shown.lines, strays, kind);
  const ties = isWhole || hasPlaceholders || areTelling(found, lines) ? found : [];
  const isUntied = ties.length === 0 && !isWhole;

  function changesBy(some: Tie[]): Splice[] | Unplaced {
    const splices = splicesFor(outline, shown, some);
    return isRefusal(splices) ? splices : (changesIn(file, splices) ?? inSeveralWays(lines));
  }
  const splices = changesBy(ties);
  if (isRefusal(splices)) return { ...splices, isUntied };
  const reading = { outline, shown, ties, splices };
  if (mayBeQuote(reading)) return { reason: ONLY_QUOTES, readings: [splices], isUntied: true };
  const reason = kind.isProse ? undefined : doubtAbout(reading);
  if (reason) return { reason, readings: [splices], near: splices.slice(0, 5), isUntied };

  // Where the file repeats the lines around a change, the last of the copies may be meant as well as the first.
  const mayHaveRival = !isWhole && ties.some(({ hasEqual }) => hasEqual);
  const rival = mayHaveRival ? changesBy(await tiesOf(outline, shown, 1, kind.job)) : splices;
  const textOf = (some: Splice[]): string => spliced(file.lines, some).join('\n');
  if (rival === splices || isRefusal(rival) || textOf(rival) === textOf(splices))
    return { splices, isWhole, hasPlaceholders, isUntied };
  return { ...inSeveralWays(lines), readings: [splices, rival], near: [...splices, ...rival].slice(0, 5) };
}

/** Each new entry goes last, unless it is a new version of one, as `flask==3.1` is of `flask==3.0`. */
function asEntries(outline: Outline, lines: string[]): Suggestion {
  const { file } = outline;
  const splices = lines.flatMap((line) => {
    if (!hasText(line) || file.holds(line)) return [];
    const own = theOnly(outline.assignmentsOf(line));
    return own === undefined
      ? insertion(file.lines.length, [line])
      : { from: own, to: own + 1, lines: [line] };
  });
  return { splices: changesIn(file, splices) ?? [], isUntied: true };
}

/** Methods that the prose says are of one class, as in "Update `Cat.speak`", inside that class's own first line. */
function inClassNamed(outline: Outline, lines: string[], names: string[]): string[] {
  const { file } = outline;
  const owner = theOnly(outline.definitionsAmong(names).filter(({ header }) => isClassHeader(header)));
  const [member] = owner ? outline.definitionsWithin({ from: owner.line + 1, to: owner.to }) : [];
  const isMethod = lines.some((line) => isMethodHeader(line.trim())) && !lines.some(isClassHeader);
  if (!owner || !member || !isMethod || !areOnlyDefinitions(lines)) return lines;
  const gap = `${member.indent}// ...`;
  const closer = file.lines.slice(owner.to - 1, owner.to).filter(isCloser);
  return [file.at(owner.line), gap, '', ...asDeepAs(file, member.indent, lines), ...closer];
}

export async function suggest(file: FileLines, code: Code, kind: FileKind): Promise<Outcome> {
  // A comment that names the file is code only where the file has it too.
  const { lines: all, names = [], pathComment: { text = '', at = -1 } = {} } = code;
  const lines = withoutBlankEnds(file.placesOf(text).includes(at) ? all.toSpliced(at, 0, text) : all);
  if (lines.length === 0) return { reason: 'its block is empty.', isUntied: true };
  const outline = await Outline.of(file, kind.job);
  const hasMostEntries = lines.filter((line) => file.holds(line)).length * 2 > file.lines.length;
  const areEntries = lines.every(
    (line) => !likenessToPlaceholder(line) && (!/\w \w/.test(line) || isComment(line)),
  );
  if (kind.isList && !hasMostEntries && areEntries) return asEntries(outline, lines);

  const halves = oldAndNewIn(file, lines);
  if (halves) return suggest(file, { ...code, ...halves }, kind);
  const quoteLines = withoutBlankEnds(code.follows ?? []);
  const start = quoteLines.some(hasWords) ? theOnly(findLines(file, quoteLines).starts) : undefined;
  const quote = start === undefined ? undefined : { from: start, to: start + quoteLines.length };
  if (quote && replacesJust(file, lines, quote)) {
    const pairs = quoteLines.map((line, nth): LinePair => [line, file.at(quote.from + nth)]);
    const splices = changesIn(file, [{ ...quote, lines: lines.map(restyler(file, pairs, lines)) }]);
    return { splices: splices ?? [], replacesQuote: true };
  }
  const beside = besideNamed(outline, lines, names);
  if (beside) return { splices: [beside], isUntied: true };
  const placed = await placeLines(outline, inClassNamed(outline, lines, names), kind);
  if (!quote || isRefusal(placed)) return placed;
  const replacesQuote = placed.splices.some(({ from, to }) => to > quote.from && from < quote.to);
  return { ...placed, replacesQuote };
}
