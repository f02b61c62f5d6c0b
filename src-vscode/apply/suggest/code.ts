// Places a block with no marks of an edit: a whole file, a file with placeholders, or some functions.
import { isRefusal } from '../../../src-shared/errors';
import { isBlank, isTrivial, quoted, withoutBlankEnds, type Splice, type Unplaced } from '../../text/lines';
import type { Code } from '../parse/edit';
import { asksToAdd, saysRemoval, saysWholeFile } from '../parse/wording';
import type { FileLines } from '../place/file-lines';
import { splicesBetween } from '../place/merge';
import { holdsPlaceholder, isPlaceholder, PLACEHOLDER } from '../place/placeholders';
import { placeAsTold } from './as-told';
import { damageBy } from './damage';
import type { Effect } from './effect';
import { placeExcerpt, type Setting } from './excerpt';
import { inStyleOf } from './in-style';
import { writtenOut } from './shorthand';
import { judgeWholeness } from './whole-file';

export interface PlacedCode {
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
