// Places a block with no marks of an edit: a whole file, a file with placeholders, or some functions.
import { splicesBetween } from '../place/merge';
import { isBlank, type Code } from '../read/edit';
import { asksToAdd, saysRemoval, saysWholeFile } from '../read/wording';
import { placeExcerpt, type Setting } from '../excerpt/excerpt';
import type { FileLines } from '../place/file-lines';
import {
  indentOf,
  isFailure,
  isTrivial,
  quoted,
  withoutBlankEnds,
  type Failure,
  type Splice,
} from '../place/lines';
import { isMethodHeader, nameDefinedBy } from '../place/outline';
import { holdsPlaceholder, isPlaceholder, PLACEHOLDER } from '../place/placeholders';
import { restyler, type LinePair } from '../place/restyle';
import { placeAsTold } from './as-told';
import { damageBy, type Effect } from './damage';
import { writtenOut } from './shorthand';
import { judgeWholeness } from './whole-file';

const FEW_LINES = 3;

export interface PlacedCode {
  splices: Splice[];
  isWhole: boolean;
}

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

/** The block as deep as the file has its first known line, with the file's tabs. Code that it wraps in an `if` stays deeper. */
function inStyleOf(file: FileLines, lines: string[]): string[] {
  const pairs = landmarksOf(file, lines);
  const isAlike = ([written, own]: LinePair): boolean => indentOf(written) === indentOf(own);
  const keepsIndentation = pairs.some((pair) => isAlike(pair) && indentOf(pair[0]) !== '');
  const lostTabs =
    !keepsIndentation &&
    !lines.some((line) => line.includes('\t')) &&
    pairs.some(([, own]) => own.includes('\t'));
  const isOff =
    pairs.length > 0 &&
    !pairs.some(isAlike) &&
    (pairs.length > 1 || pairs[0]?.[0] === lines.find((line) => !isTrivial(line)));
  const shallowest = pairs.toSorted(([a], [b]) => indentOf(a).length - indentOf(b).length).slice(0, 1);
  // A method that is written from the margin, in steps of its own.
  const [header = '', ownHeader = ''] = pairs[0] ?? [];
  const isRescaled =
    header === lines[0] &&
    indentOf(header) === '' &&
    indentOf(ownHeader) !== '' &&
    !isOff &&
    isMethodHeader(header);
  const restyled = lines.map(
    restyler(
      file,
      lostTabs || isRescaled
        ? [...shallowest, ...pairs.toReversed()]
        : isOff
          ? shallowest
          : pairs.filter(isAlike),
      lines,
    ),
  );
  // A line that differs only in tabs within it is the file's own.
  return restyled.map((line) => {
    const own = file.at(file.placesOf(line)[0] ?? -1);
    return own.trim().includes('\t') && !line.trim().includes('\t') ? indentOf(line) + own.trimStart() : line;
  });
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

async function spansOf(file: FileLines, lines: string[], setting: Setting): Promise<Spans | Failure> {
  const hasPlaceholders = lines.some((_, at) => isPlaceholder(file, lines, at));
  let excerpt = lines;
  if (!hasPlaceholders) {
    await setting.rest();
    const isLast = goesLast(file, lines, setting);
    const verdict = isLast && setting.isList ? 'part' : await judgeWholeness(file, lines, setting);
    if (verdict === 'whole') return { spans: [wholeFile(file, lines)], isWhole: true, hasPlaceholders };
    if (verdict !== 'part') return verdict;
    const told = setting.isProse ? undefined : placeAsTold(file, withoutBlankEnds(lines), setting.intro);
    if (told) return isFailure(told) ? told : { spans: [told], isWhole: false, hasPlaceholders };
    if (isLast) excerpt = [PLACEHOLDER, ...lines];
  }
  await setting.rest();
  const spans = await placeExcerpt(file, excerpt, setting);
  return isFailure(spans) ? spans : { spans, isWhole: false, hasPlaceholders };
}

export async function placeCode(
  file: FileLines,
  { lines: written, pathComment }: Code,
  setting: Setting,
): Promise<PlacedCode | Failure> {
  if (written.every(isBlank)) return { reason: 'its block is empty.' };
  const hasComment = pathComment !== undefined && file.placesOf(pathComment).includes(0);
  await file.makeOutline(setting.rest);
  const full = writtenOut(file, hasComment ? [pathComment, ...written] : written);
  await setting.rest();
  const lines = inStyleOf(file, full);
  await setting.rest();
  const hidden = lines.find((line) => holdsPlaceholder(line) && !file.holds(line));
  if (hidden !== undefined)
    return { reason: `${quoted([hidden])} holds a placeholder, and what that stands for is not certain.` };
  await setting.rest();
  const placed = await spansOf(file, lines, setting);
  if (isFailure(placed)) return placed;
  await setting.rest();
  const keepsSpaces = lines.some((line) => line !== line.trimEnd());
  const changes = placed.spans.flatMap((span) => changesIn(file, span, keepsSpaces));
  await setting.rest();
  const damage = damageBy(file, { ...placed, changes }, setting.intro, setting.isProse);
  return damage ?? { splices: changes, isWhole: placed.isWhole };
}
