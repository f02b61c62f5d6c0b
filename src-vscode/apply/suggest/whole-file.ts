// Whether a block with no placeholder is the whole file. Taking a part for the whole is how code gets lost.
import { Job } from '../../pace';
import {
  areOnlyDefinitions,
  definitionsIn,
  isClassHeader,
  keySetBy,
  outermost,
  type Definition,
} from '../../text/definitions';
import { diffLines } from '../../text/line-diff';
import { countText, isBlank, isComment, isImport, isTrivial, keyOf, type Unplaced } from '../../text/lines';
import { asksToAdd, asksToOverwrite, lastSentenceOf, saysRemoval, saysWholeFile } from '../parse/wording';
import type { FileLines } from '../place/file-lines';
import { findLines } from '../place/find-lines';
import type { Setting } from './excerpt';
import { shownIn } from './segments';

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

export async function judgeWholeness(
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
