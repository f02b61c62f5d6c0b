// Whether a hunk's change is in the file already.
import { isTrivial } from '../../text/lines';
import { newLinesOf, oldLinesOf, type Hunk, type HunkLine } from '../parse/edit';
import type { FileLines } from './file-lines';
import { findLines, findPart, type Matches } from './find-lines';
import { underHeadings } from './settle';

/**
 * `surely` when the file has what the hunk leaves, in place of what it looks for. `perhaps` when the file would
 * look the same had the model misquoted it, or had the change yet to be made in another place.
 */
export type Applied = 'surely' | 'perhaps' | 'no';

/** Finding what it leaves shows a change: it adds words, or joins lines that what it removes kept apart. */
function leavesATrace(lines: HunkLine[]): boolean {
  if (lines.some(({ sign, text }) => sign === '+' && !isTrivial(text))) return true;
  const hasWords = lines.some(({ sign, text }) => sign === ' ' && !isTrivial(text));
  return hasWords && lines[0]?.sign !== '-' && lines.at(-1)?.sign !== '-';
}

function partApplied(file: FileLines, old: string, replacement: string[]): Applied {
  const [text = '', more] = replacement.map((line) => line.trim());
  if (more !== undefined || isTrivial(text) || findPart(file, text).length !== 1) return 'no';
  const timesInReplacement = text.split(old.trim()).length - 1;
  return findPart(file, old.trim()).length <= timesInReplacement ? 'surely' : 'no';
}

/** `old` is where the text to find stands, and `copies` is how often the reply gives this same hunk. */
export function appliedIn(file: FileLines, hunk: Hunk, old: Matches, copies: number): Applied {
  const oldLines = oldLinesOf(hunk.lines);
  const newLines = newLinesOf(hunk.lines);
  const now = findLines(file, newLines);
  if (old.starts.length === 0) {
    if (now.starts.length > 0)
      return leavesATrace(hunk.lines) && now.starts.length <= copies ? 'surely' : 'perhaps';
    if (newLines.length === 0) return 'perhaps';
    return hunk.mayBePartOfLine && oldLines.length === 1
      ? partApplied(file, oldLines[0] ?? '', newLines)
      : 'no';
  }
  if (
    now.starts.length === 0 ||
    now.distance > old.distance ||
    now.starts.length * old.starts.length > 10_000
  )
    return 'no';
  // An insertion leaves the text that it looked for, and so does a change of indentation.
  const isNew = newLines.length > oldLines.length || now.distance < old.distance;
  const covers = (start: number): boolean =>
    now.starts.some((own) => own <= start && start + oldLines.length <= own + newLines.length);
  const addsWords = hunk.lines.some(({ sign, text }) => sign === '+' && !isTrivial(text));
  if (isNew && old.starts.every(covers))
    return addsWords || now.distance < old.distance ? 'surely' : 'perhaps';
  if (!leavesATrace(hunk.lines)) return 'no';
  // One of two equal places has been changed, and the reply points at that one.
  const pointsAt = (starts: number[]): boolean =>
    starts.includes((hunk.lineNumber ?? 0) - 1) || underHeadings(file, hunk, starts).length > 0;
  return pointsAt(now.starts) && !pointsAt(old.starts) ? 'surely' : 'perhaps';
}
