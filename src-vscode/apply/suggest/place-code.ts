// Writes out what a block takes for granted, so that its lines can be matched with the file's.
import { isRefusal } from '../../../src-shared/errors';
import { Job } from '../../pace';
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
import { asksToAdd, asksToOverwrite, lastSentenceOf, saysRemoval, saysWholeFile } from '../parse/wording';
import { findLines, type FileLines } from '../place/file-lines';
import { holdsPlaceholder, isPlaceholder, likenessToPlaceholder, PLACEHOLDER } from '../place/placeholders';
import { restyler, type LinePair } from '../place/restyle';
import { quoted, splicesBetween, type Splice, type Unplaced } from '../place/splices';
import { placeAsTold } from './as-told';
import { damageBy, type Effect } from './damage';
import { placeExcerpt, type Setting } from './place-excerpt';
import { namesakeOf, shownIn } from './segments';

const MAX_LINE_CHARS = 200;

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
  const [start, another] = file.placesOf(first);
  if (start === undefined || another !== undefined || isTrivial(first) || !isCloser(last)) return lines;
  const isOneStatement = endOfStatement(lines, 0) === lines.length;
  const ownLast = file.keys[endOfStatement(file.lines, start) - 1];
  return isOneStatement && ownLast === `${keyOf(last)},` ? lines.with(-1, `${last},`) : lines;
}

/** A class that shows only new methods keeps its old ones. */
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

function writtenOut(file: FileLines, lines: string[]): string[] {
  const opened = withBodiesOpened(file, withoutPhpTag(lines));
  return withOldMembersKept(file, withLastComma(file, opened));
}

const FEW_LINES = 3;

const isAlike = ([written, own]: LinePair): boolean => indentOf(written) === indentOf(own);

/** The block's lines that stand once in the file, or define what it defines once. */
export function landmarksOf(file: FileLines, lines: string[]): LinePair[] {
  return lines.flatMap((line, at): LinePair[] => {
    if (isTrivial(line)) return [];
    const name = file.holds(line) ? undefined : nameDefinedBy(line, lines[at + 1]);
    let places = name === undefined ? file.placesOf(line) : file.definitionsOf(name).map((own) => own.line);
    if (places.length === 0 && file.indented.spaces > 0 && lines.length <= FEW_LINES)
      places = file.settingsOf(line);
    return places.length === 1 ? [[line, file.at(places[0] ?? 0)]] : [];
  });
}

function hasLostTabs(lines: string[], pairs: LinePair[]): boolean {
  const keepsIndentation = pairs.some((pair) => isAlike(pair) && indentOf(pair[0]) !== '');
  const writesTabs = lines.some((line) => line.includes('\t'));
  return !keepsIndentation && !writesTabs && pairs.some(([, own]) => own.includes('\t'));
}

/** The pairs that say how to indent. Old lines that the block wraps in a new `if` say nothing. */
function guidesAmong(pairs: LinePair[], lines: string[]): LinePair[] {
  const shallowest = pairs.toSorted(([a], [b]) => indentOf(a).length - indentOf(b).length).slice(0, 1);
  const everyDepth = [...shallowest, ...pairs.toReversed()];
  if (hasLostTabs(lines, pairs)) return everyDepth;
  const [first = '', ownFirst = ''] = pairs[0] ?? [];
  const startsKnown = first === lines.find((line) => !isTrivial(line));
  const isShifted = !pairs.some(isAlike) && (pairs.length > 1 || startsKnown);
  if (isShifted) return shallowest;
  // A method that is written from the margin, in larger steps than the file's.
  const isRescaled = first === lines[0] && isMethodHeader(first) && indentOf(ownFirst) !== '';
  return isRescaled ? everyDepth : pairs.filter(isAlike);
}

function inStyleOf(file: FileLines, lines: string[]): string[] {
  const restyle = restyler(file, guidesAmong(landmarksOf(file, lines), lines), lines);
  // A line that differs only in tabs within it is the file's own.
  return lines.map(restyle).map((line) => {
    const own = file.at(file.placesOf(line)[0] ?? -1);
    return own.trim().includes('\t') && !line.trim().includes('\t') ? indentOf(line) + own.trimStart() : line;
  });
}

const LONG_FILE_LINES = 500;

/** What would become of the file's lines. Counts leave out blank ones. */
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
    repeatsDefinition: definitions.some(
      ({ line, to }) => findLines(file, lines.slice(line, to)).starts.length > 0,
    ),
  };
  await job.pause();
  const lastText = file.lines.findLastIndex((line) => !isBlank(line));
  for (const { from, to, newFrom, newTo } of diffLines(file.keys, keys)) {
    const removed = file.lines.slice(from, to).filter((line) => !isBlank(line));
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
  // The first and the last function, once they are applied, would pass for the file without those between them.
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

async function judgeWholeness(
  file: FileLines,
  lines: string[],
  { intro, job }: Setting,
): Promise<'whole' | 'part' | Unplaced> {
  const isFarShorter = file.lines.length > Math.max(10 * lines.length, LONG_FILE_LINES);
  if (isFarShorter && !saysWholeFile(intro) && !asksToOverwrite(lastSentenceOf(intro))) return 'part';
  const comparison = await compare(file, lines, job);
  const { total, kept, lost, lostAtStart, repeatsDefinition } = comparison;
  if (isWhole(file, lines, intro, comparison)) return 'whole';
  const isOneFunction =
    areOnlyDefinitions(lines) && outermost(definitionsIn(lines)).length === 1 && !lines.some(isClassHeader);
  if (isOneFunction && !saysWholeFile(intro)) return 'part';
  // It reads as the file from its first line on, or as most of it, and yet stops short.
  const isNearlyWhole = repeatsDefinition
    ? kept * 3 >= total * 2
    : file.definitions.length === 0 && kept * 4 >= total * 3;
  const isStartOfFile =
    repeatsDefinition &&
    lostAtStart.length === 0 &&
    comparison.lostAtEnd.length * 3 < total * 2 &&
    comparison.lostAtEnd.length > 0;
  if (!isNearlyWhole && !isStartOfFile && !saysWholeFile(intro)) return 'part';
  return {
    reason: `it reads as the whole file, but lacks ${lost || total - kept} of the file’s ${total} lines and does not say whether they go. It may be cut off.`,
  };
}

interface PlacedCode {
  splices: Splice[];
  isWhole: boolean;
}

/** Only the lines that differ. Models drop the spaces at a line's end unawares, so those stay unless nothing else differs. */
function changesIn(file: FileLines, { from, to, lines }: Splice, keepsSpaces: boolean): Splice[] {
  const own = file.lines.slice(from, to);
  const trimmed = (texts: string[]): string[] => texts.map((text) => text.trimEnd());
  const changes = keepsSpaces ? [] : splicesBetween(trimmed(own), lines);
  return (changes.length > 0 ? changes : splicesBetween(own, lines)).map((change) => ({
    ...change,
    from: from + change.from,
    to: from + change.to,
  }));
}

/** A page, or a model, puts empty lines around a block. Those at the ends of the file stay as they are. */
function wholeFile(file: FileLines, lines: string[]): Splice {
  const hasText = (line: string): boolean => !isBlank(line);
  return {
    from: file.lines.findIndex(hasText),
    to: file.lines.findLastIndex(hasText) + 1,
    lines: withoutBlankEnds(lines),
  };
}

type Spans = Omit<Effect, 'changes'>;

/** Lines that are all new, for a flat file or for the end of any. */
function goesLast(file: FileLines, lines: string[], { intro, isProse, isList }: Setting): boolean {
  if (!lines.every((line) => isTrivial(line) || !file.holds(line)) || saysWholeFile(intro)) return false;
  if (isList) return !saysRemoval(intro) && lines.every((line) => file.settingLike(line) === undefined);
  const isFlat = !isProse && file.lines.every((line) => !/^\s+\S|[{(]$/.test(line));
  return asksToAdd(intro) && (isFlat || /\b(?:end|bottom|append)\b/i.test(intro.slice(-200)));
}

async function spansOf(file: FileLines, lines: string[], setting: Setting): Promise<Spans | Unplaced> {
  const hasPlaceholders = lines.some((_, at) => isPlaceholder(file, lines, at));
  let excerpt = lines;
  if (!hasPlaceholders) {
    await setting.job.pause();
    const isLast = goesLast(file, lines, setting);
    const verdict = isLast && setting.isList ? 'part' : await judgeWholeness(file, lines, setting);
    if (verdict === 'whole') return { spans: [wholeFile(file, lines)], isWhole: true, hasPlaceholders };
    if (verdict !== 'part') return verdict;
    const told = setting.isProse ? undefined : placeAsTold(file, withoutBlankEnds(lines), setting.intro);
    if (told) return isRefusal(told) ? told : { spans: [told], isWhole: false, hasPlaceholders };
    if (isLast) excerpt = [PLACEHOLDER, ...lines];
  }
  await setting.job.pause();
  const spans = await placeExcerpt(file, excerpt, setting);
  return isRefusal(spans) ? spans : { spans, isWhole: false, hasPlaceholders };
}

export async function placeCode(
  file: FileLines,
  { lines: written, pathComment }: Code,
  setting: Setting,
): Promise<PlacedCode | Unplaced> {
  if (written.every(isBlank)) return { reason: 'its block is empty.' };
  const hasComment = pathComment !== undefined && file.placesOf(pathComment).includes(0);
  await file.makeOutline(setting.job);
  const full = writtenOut(file, hasComment ? [pathComment, ...written] : written);
  await setting.job.pause();
  const lines = inStyleOf(file, full);
  await setting.job.pause();
  const hidden = lines.find((line) => holdsPlaceholder(line) && !file.holds(line));
  if (hidden !== undefined)
    return { reason: `${quoted([hidden])} holds a placeholder, and what that stands for is not certain.` };
  await setting.job.pause();
  const placed = await spansOf(file, lines, setting);
  if (isRefusal(placed)) return placed;
  await setting.job.pause();
  const keepsSpaces = lines.some((line) => line !== line.trimEnd());
  const changes = placed.spans.flatMap((span) => changesIn(file, span, keepsSpaces));
  await setting.job.pause();
  const damage = damageBy(file, { ...placed, changes }, setting.intro, setting.isProse);
  return damage ?? { splices: changes, isWhole: placed.isWhole };
}
