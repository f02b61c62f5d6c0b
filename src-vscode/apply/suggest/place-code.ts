// Places a block with no marks of an edit: a whole file, a file with placeholders, or some functions. Its shorthand is
// written out, and it is indented as the file is. It is then the whole file, or goes where its sentence says, or is
// placed as an excerpt. Last, the result is checked for damage.
import { isRefusal } from '../../../src-shared/errors';
import type { Job } from '../../pace';
import {
  areOnlyDefinitions,
  definitionsIn,
  endOfStatement,
  isClassHeader,
  isMethodHeader,
  keySetBy,
  nameDefinedBy,
  outermost,
  type Definition,
} from '../../text/definitions';
import { diffLines } from '../../text/line-diff';
import {
  countText,
  depthOf,
  hasText,
  hasWords,
  indentOf,
  isBlank,
  isCloser,
  isComment,
  isImport,
  isTrivial,
  keyOf,
  withoutBlankEnds,
} from '../../text/lines';
import type { Code } from '../parse/edit-forms';
import { asksToAdd, asksToOverwrite, lastSentenceOf, saysRemoval, saysWholeFile } from '../parse/sentences';
import type { FileLines } from '../place/file-lines';
import { theOnly } from '../place/lists';
import { holdsPlaceholder, isPlaceholder, likenessToPlaceholder, PLACEHOLDER } from '../place/placeholders';
import { restyler, type LinePair } from '../place/restyle';
import { quoted, shiftedBy, splicesBetween, type Splice, type Unplaced } from '../place/splices';
import { placeAsTold } from './as-told';
import { damageBy, type Effect } from './damage';
import { placeExcerpt } from './place-excerpt';
import { namesakeOf, shownIn } from './segments';

/** What placing a block needs besides the file's lines and its own. */
export interface BlockContext {
  /** The prose that leads up to the block. */
  intro: string;
  /** The file is a document, whose lines are sentences. */
  isProse: boolean;
  /** The file has an entry a line, in any order, as `.gitignore` does. */
  isList: boolean;
  job: Job;
}

interface PlacedCode {
  splices: Splice[];
  isWhole: boolean;
}

const MAX_LINE_CHARS = 200;
const FEW_LINES = 3;
const LONG_FILE_LINES = 500;

/** `total() { ... }` and `"scripts": { ... },` as three lines, and `def total(): ...` as two. */
function withBodiesOpened(file: FileLines, lines: string[]): string[] {
  return lines.flatMap((line) => {
    if (line.length > MAX_LINE_CHARS || !/\.{3}|…|\/\*|#/.test(line) || isComment(line) || file.holds(line))
      return [line];
    const indent = indentOf(line);
    const [, head, body = '', tail] =
      /^(.*[{[(])\s*((?:\.{3}|…|\/\*).*?)\s*([}\])][,;)]*)$/.exec(line) ??
      /^(\s*(?:async )?(?:def|class) .*?:)\s+((?:\.{3}|#).*)$/.exec(line) ??
      [];
    const likeness = likenessToPlaceholder(body.replace(/^\.{3}\s+#/, '#'));
    if (!head || !likeness || ((likeness === 'dots' || head.endsWith('(')) && !file.holds(head)))
      return [line];
    return [head, `${indent}    ${PLACEHOLDER}`, ...(tail ? [indent + tail] : [])];
  });
}

/** Models start a PHP block with `<?php` even when it holds one method. */
function withoutPhpTag(lines: string[]): string[] {
  const start = lines.findIndex((line, at) => at > 0 && !isBlank(line));
  const code = lines.slice(start).find((line) => !isComment(line)) ?? '';
  return lines[0] === '<?php' && isMethodHeader(code.trim()) ? lines.slice(start) : lines;
}

/** `"scripts": { … }` on its own lacks the comma that follows it in the file. */
function withLastComma(file: FileLines, lines: string[]): string[] {
  const [first = '', last = ''] = [lines[0], lines.at(-1)];
  const start = theOnly(file.placesOf(first));
  if (start === undefined || isTrivial(first) || !isCloser(last)) return lines;
  const isOneStatement = endOfStatement(lines, 0) === lines.length;
  const ownLast = file.keys[endOfStatement(file.lines, start) - 1];
  return isOneStatement && ownLast === `${keyOf(last)},` ? lines.with(-1, `${last},`) : lines;
}

/** Adds a placeholder to a class that shows only new methods, so that its old ones stay. */
function withOldMembersKept(file: FileLines, lines: string[]): string[] {
  const definitions = definitionsIn(lines);
  const [shown, member] = definitions;
  if (!shown || !member || outermost(definitions).length > 1 || !isClassHeader(lines[shown.line] ?? ''))
    return lines;
  const own = namesakeOf(file, shown);
  const members = own ? file.definitionsWithin({ from: own.line + 1, to: own.to }) : [];
  const head = lines.slice(shown.line + 1, member.from);
  const isOnlyNew = members.length > 0 && !members.some(shownIn(file, lines, definitions));
  if (!isOnlyNew || !head.every(isTrivial) || lines.some(likenessToPlaceholder)) return lines;
  return lines.toSpliced(member.from, 0, member.indent + PLACEHOLDER, '');
}

/** Writes out what a block takes for granted, so that its lines can be matched with the file's. */
function writtenOut(file: FileLines, lines: string[]): string[] {
  const opened = withBodiesOpened(file, withoutPhpTag(lines));
  return withOldMembersKept(file, withLastComma(file, opened));
}

const isAlike = ([written, own]: LinePair): boolean => indentOf(written) === indentOf(own);

/** The block's lines that have one counterpart in the file: the same line, or the one that defines the same name. */
export function landmarksOf(file: FileLines, lines: string[]): LinePair[] {
  return lines.flatMap((line, at): LinePair[] => {
    if (isTrivial(line)) return [];
    const name = file.holds(line) ? undefined : nameDefinedBy(line, lines[at + 1]);
    let places = name === undefined ? file.placesOf(line) : file.definitionsOf(name).map((own) => own.line);
    if (places.length === 0 && file.indented.spaces > 0 && lines.length <= FEW_LINES)
      places = file.assignmentsOf(line);
    return places.length === 1 ? [[line, file.at(places[0] ?? 0)]] : [];
  });
}

function hasLostTabs(lines: string[], pairs: LinePair[]): boolean {
  const keepsIndentation = pairs.some((pair) => isAlike(pair) && indentOf(pair[0]) !== '');
  const writesTabs = lines.some((line) => line.includes('\t'));
  return !keepsIndentation && !writesTabs && pairs.some(([, own]) => own.includes('\t'));
}

/** Those of the landmarks that show how to indent. Old lines that the block has moved into a new `if` do not. */
function guidesAmong(pairs: LinePair[], lines: string[]): LinePair[] {
  const shallowest = pairs.toSorted(([a], [b]) => depthOf(a) - depthOf(b)).slice(0, 1);
  const everyDepth = [...shallowest, ...pairs.toReversed()];
  if (hasLostTabs(lines, pairs)) return everyDepth;
  const [first = '', ownFirst = ''] = pairs[0] ?? [];
  const startsKnown = first === lines.find(hasWords);
  const isShifted = !pairs.some(isAlike) && (pairs.length > 1 || startsKnown);
  if (isShifted) return shallowest;
  // A method that is written from the margin, in larger steps than the file's.
  const isRescaled = first === lines[0] && isMethodHeader(first) && indentOf(ownFirst) !== '';
  return isRescaled ? everyDepth : pairs.filter(isAlike);
}

/** Indents a block as the file would have it, going by the lines that both have. */
function inStyleOf(file: FileLines, lines: string[]): string[] {
  const restyle = restyler(file, guidesAmong(landmarksOf(file, lines), lines), lines);
  // Where the file has a line with tabs inside it, and the block has it with spaces, the tabs come back.
  return lines.map(restyle).map((line) => {
    const own = file.at(file.placesOf(line)[0] ?? -1);
    return own.trim().includes('\t') && !line.trim().includes('\t') ? indentOf(line) + own.trimStart() : line;
  });
}

/** What would become of the file's lines if the block were the whole file. Counts leave out blank ones. */
interface Comparison {
  total: number;
  kept: number;
  /** Lines that go with nothing in their place. */
  lost: number;
  lostAtStart: string[];
  lostAtEnd: string[];
  /** Functions that the block has neither by name nor by their lines. */
  lostDefinitions: Definition[];
  /** It shows a function that it does not change, which only a whole file has a reason to. */
  repeatsDefinition: boolean;
}

async function compare(file: FileLines, lines: string[], job: Job): Promise<Comparison> {
  const keys = lines.map(keyOf);
  const shown = new Set(keys);
  await job.pause();
  const definitions = definitionsIn(lines);
  await job.pause();
  const isShown = shownIn(file, lines, definitions);
  const total = countText(file.lines);
  const comparison: Comparison = {
    total,
    kept: total,
    lost: 0,
    lostAtStart: [],
    lostAtEnd: [],
    lostDefinitions: outermost(file.definitions.filter((own) => !isShown(own))),
    repeatsDefinition: definitions.some(({ line, to }) => file.holdsAll(lines.slice(line, to))),
  };
  await job.pause();
  const lastText = file.lines.findLastIndex(hasText);
  for (const { from, to, newFrom, newTo } of diffLines(file.keys, keys)) {
    const removed = file.lines.slice(from, to).filter(hasText);
    const gone = removed.filter((line) => isTrivial(line) || !shown.has(keyOf(line)));
    const lost = Math.max(0, gone.length - countText(keys.slice(newFrom, newTo)));
    comparison.kept -= gone.length;
    comparison.lost += lost;
    if (lost > 0 && newFrom === 0) comparison.lostAtStart = gone;
    if (lost > 0 && to > lastText) comparison.lostAtEnd = gone;
  }
  return comparison;
}

function isWhole(file: FileLines, lines: string[], intro: string, comparison: Comparison): boolean {
  const { total, kept, lost, lostAtStart, lostAtEnd, lostDefinitions, repeatsDefinition } = comparison;
  const lostInDefinitions = lostDefinitions.reduce(
    (sum, { line, to }) => sum + countText(file.lines.slice(line, to)),
    0,
  );
  if (asksToOverwrite(lastSentenceOf(intro))) return true;
  if (saysWholeFile(intro)) return countText(lines) * 2 >= total && lost * 2 <= total;
  const keepsStart =
    lostAtStart.every((line) => isImport(line) || isComment(line)) &&
    (lostAtStart.length === 0 || isImport(lines[0] ?? ''));
  const keepsEnd = lostAtEnd.length === 0 && (lostDefinitions.at(-1)?.to ?? 0) < file.lines.length;
  if (saysRemoval(intro) && repeatsDefinition && keepsStart)
    return Math.max(lost, lostInDefinitions) * 2 <= total;
  if (!keepsStart || !keepsEnd || Math.max(lost, lostInDefinitions) * 3 > total) return false;
  // A block of just the first and last function, applied a second time, must not delete those between them.
  if (lostDefinitions.length > 0)
    return repeatsDefinition && !(areOnlyDefinitions(lines) && lines.every((line) => file.holds(line)));
  if (kept * 3 >= total || file.definitions.length > 0) return true;
  // Little of it stays: a few lines that are all replaced, or settings that all have new values.
  const keys = new Set(lines.map(keySetBy));
  const hasAllSettings = file.lines.every(
    (line) => isTrivial(line) || (keySetBy(line) !== undefined && keys.has(keySetBy(line))),
  );
  return (
    hasAllSettings ||
    (total <= 3 && !asksToAdd(intro) && definitionsIn(lines).length === 0 && !file.lines.some(keySetBy))
  );
}

/** Whether a block with no placeholder is the whole file. Taking a part for the whole is how code gets lost. */
async function judgeWholeness(
  file: FileLines,
  lines: string[],
  { intro, job }: BlockContext,
): Promise<'whole' | 'part' | Unplaced> {
  const isFarShorter = file.lines.length > Math.max(10 * lines.length, LONG_FILE_LINES);
  if (isFarShorter && !saysWholeFile(intro) && !asksToOverwrite(lastSentenceOf(intro))) return 'part';
  const comparison = await compare(file, lines, job);
  const { total, kept, lost, lostAtStart, lostAtEnd, repeatsDefinition } = comparison;
  if (isWhole(file, lines, intro, comparison)) return 'whole';
  const isOneFunction =
    areOnlyDefinitions(lines) && outermost(definitionsIn(lines)).length === 1 && !lines.some(isClassHeader);
  if (isOneFunction && !saysWholeFile(intro)) return 'part';
  // It reads as the file from its first line on, or as most of it, and yet stops short.
  const isNearlyWhole = repeatsDefinition
    ? kept * 3 >= total * 2
    : file.definitions.length === 0 && kept * 4 >= total * 3;
  const isStartOfFile =
    repeatsDefinition && lostAtStart.length === 0 && lostAtEnd.length * 3 < total * 2 && lostAtEnd.length > 0;
  if (!isNearlyWhole && !isStartOfFile && !saysWholeFile(intro)) return 'part';
  return {
    reason: `it reads as the whole file, but lacks ${lost || total - kept} of the file’s ${total} lines and does not say whether they go. It may be cut off.`,
  };
}

/**
 * Narrows a splice to the lines that differ. Models drop the spaces at a line's end unawares, so that is no change,
 * unless it is the only one or the block shows with `keepsSpaces` that it kept some.
 */
function changesIn(file: FileLines, { from, to, lines }: Splice, keepsSpaces: boolean): Splice[] {
  const own = file.lines.slice(from, to);
  const trimmed = (texts: string[]): string[] => texts.map((text) => text.trimEnd());
  const changes = keepsSpaces ? [] : splicesBetween(trimmed(own), lines);
  return shiftedBy(from, changes.length > 0 ? changes : splicesBetween(own, lines));
}

/** A page, or a model, puts empty lines around a block. Those at the ends of the file stay as they are. */
function wholeFile(file: FileLines, lines: string[]): Splice {
  return {
    from: file.lines.findIndex(hasText),
    to: file.lines.findLastIndex(hasText) + 1,
    lines: withoutBlankEnds(lines),
  };
}

type Spans = Omit<Effect, 'changes'>;

/** Whether the block is all new lines to append: to a list, to a file with no nesting, or where the prose says so. */
function goesLast(file: FileLines, lines: string[], { intro, isProse, isList }: BlockContext): boolean {
  if (!lines.every((line) => isTrivial(line) || !file.holds(line)) || saysWholeFile(intro)) return false;
  if (isList) return !saysRemoval(intro) && lines.every((line) => file.assignmentLike(line) === undefined);
  const isFlat = !isProse && file.lines.every((line) => !/^\s+\S|[{(]$/.test(line));
  return asksToAdd(intro) && (isFlat || /\b(?:end|bottom|append)\b/i.test(intro.slice(-200)));
}

async function spansOf(file: FileLines, lines: string[], context: BlockContext): Promise<Spans | Unplaced> {
  const hasPlaceholders = lines.some((_, at) => isPlaceholder(file, lines, at));
  let excerpt = lines;
  if (!hasPlaceholders) {
    await context.job.pause();
    const isLast = goesLast(file, lines, context);
    const verdict = isLast && context.isList ? 'part' : await judgeWholeness(file, lines, context);
    if (verdict === 'whole') return { spans: [wholeFile(file, lines)], isWhole: true, hasPlaceholders };
    if (verdict !== 'part') return verdict;
    const told = context.isProse ? undefined : placeAsTold(file, withoutBlankEnds(lines), context.intro);
    if (told) return isRefusal(told) ? told : { spans: [told], isWhole: false, hasPlaceholders };
    if (isLast) excerpt = [PLACEHOLDER, ...lines];
  }
  await context.job.pause();
  const spans = await placeExcerpt(file, excerpt, context.intro, context.job);
  return isRefusal(spans) ? spans : { spans, isWhole: false, hasPlaceholders };
}

export async function placeCode(
  file: FileLines,
  { lines: written, pathComment }: Code,
  context: BlockContext,
): Promise<PlacedCode | Unplaced> {
  if (written.every(isBlank)) return { reason: 'its block is empty.' };
  const hasComment = pathComment !== undefined && file.placesOf(pathComment).includes(0);
  await file.makeOutline(context.job);
  const full = writtenOut(file, hasComment ? [pathComment, ...written] : written);
  await context.job.pause();
  const lines = inStyleOf(file, full);
  await context.job.pause();
  const hidden = lines.find((line) => holdsPlaceholder(line) && !file.holds(line));
  if (hidden !== undefined)
    return { reason: `${quoted([hidden])} holds a placeholder, and what that stands for is not certain.` };
  await context.job.pause();
  const placed = await spansOf(file, lines, context);
  if (isRefusal(placed)) return placed;
  await context.job.pause();
  const keepsSpaces = lines.some((line) => line !== line.trimEnd());
  const changes = placed.spans.flatMap((span) => changesIn(file, span, keepsSpaces));
  await context.job.pause();
  const damage = damageBy(file, { ...placed, changes }, context.intro, context.isProse);
  return damage ?? { splices: changes, isWhole: placed.isWhole };
}
