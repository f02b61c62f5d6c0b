// Fits output into a size, and marks each place where something is left out.
import { count } from '../../../src-shared/text';
import { indexesFrom, isNotable, tellingLines } from './failure';
import type { OutputLine } from './scrollback';

export interface Size {
  lines: number;
  chars: number;
  /** A longer line is shortened to this. */
  lineChars: number;
}

/** Gives a range of `text` with its secrets masked. It sees the whole, since half a secret is not recognised. */
export type Show = (text: string, range: [start: number, end: number]) => string;

export interface OutputExcerpt {
  text: string;
  /** What is missing, such as `120 lines` and `the end of 1 long line`. */
  missing: string[];
  lacksLines: boolean;
}

const MARK_CHARS = '[2 lines left out]'.length;
const FIRST_LINES = 3;
const MAX_NOTABLE_LINES = 20;

/** Takes lines in the order of `wanted` until the size is reached. All of them, if they fit. */
function choose(lines: OutputLine[], size: Size, wanted: () => number[]): Set<number> {
  const costOf = ({ text }: OutputLine): number => Math.min(text.length, size.lineChars) + 1;
  const fits = lines.length <= size.lines && lines.reduce((sum, line) => sum + costOf(line), 0) <= size.chars;
  const chosen = new Set<number>();
  let chars = 0;
  for (const index of fits ? lines.keys() : wanted()) {
    const line = lines[index];
    if (!line || line.isUnsafe || chosen.has(index)) continue;
    chars += costOf(line);
    if (chosen.size === size.lines || chars > size.chars) break;
    chosen.add(index);
  }
  return chosen;
}

/** Adds lines such as a lone `}`, where they take less room than the mark that would stand for them. */
function fillSmallGaps(lines: OutputLine[], chosen: Set<number>): void {
  for (const index of [...chosen]) {
    const length = [1, 2].find((size) => chosen.has(index + size + 1) || index + size + 1 === lines.length);
    const gap = lines.slice(index + 1, index + 1 + (length ?? 0));
    const chars = gap.reduce((sum, { text }) => sum + text.length, 0);
    if (chars > MARK_CHARS || gap.some((line) => line.isUnsafe)) continue;
    for (const offset of gap.keys()) chosen.add(index + 1 + offset);
  }
}

/** Not between the two halves of an emoji. */
const shownLength = (text: string, max: number): number =>
  text.length <= max ? text.length : max - Number(/[\ud800-\udbff]/.test(text.charAt(max - 1)));

export function excerptOf(
  lines: OutputLine[],
  size: Size,
  wanted: () => number[],
  show: Show,
): OutputExcerpt {
  const chosen = choose(lines, size, wanted);
  fillSmallGaps(lines, chosen);
  const whole = lines.map(({ text }) => text).join('\n');
  const shown: string[] = [];
  const notes = new Set<string>();
  let range: [start: number, end: number] | undefined;
  let offset = 0;
  let gap = 0;
  let missingLines = 0;
  let longLines = 0;

  function closeRange(mark = ''): void {
    if (range) shown.push(show(whole, range) + mark);
    range = undefined;
  }
  function closeGap(): void {
    if (gap === 0) return;
    closeRange();
    shown.push(`[${count(gap, 'line')} left out]`);
    missingLines += gap;
    gap = 0;
  }

  for (const [index, line] of lines.entries()) {
    gap += line.gap;
    if (line.missing) notes.add(line.missing);
    if (chosen.has(index)) {
      closeGap();
      const length = shownLength(line.text, size.lineChars);
      range = [range?.[0] ?? offset, offset + length];
      const rest = line.text.length + line.overflow - length;
      if (rest > 0) {
        closeRange(` [${count(rest, 'more character')} left out]`);
        longLines++;
      }
    } else {
      gap++;
    }
    offset += line.text.length + 1;
  }
  closeGap();
  closeRange();

  const missing = [...notes];
  if (missingLines > 0) missing.push(count(missingLines, 'line'));
  if (longLines > 0) missing.push(`the end of ${count(longLines, 'long line')}`);
  return { text: shown.join('\n'), missing, lacksLines: missingLines > 0 };
}

const textsOf = (lines: OutputLine[]): string[] => lines.map(({ text }) => text);

/** Why a command failed. */
export function failureExcerpt(lines: OutputLine[], size: Size, show: Show): OutputExcerpt {
  const wanted = (): number[] => {
    const telling = tellingLines(textsOf(lines));
    return telling.length > 0 ? telling : indexesFrom(0, lines.length).reverse();
  };
  return excerptOf(lines, size, wanted, show);
}

/** The end of a command's output, with any trouble that came before it. */
export function endExcerpt(lines: OutputLine[], size: Size, hasFailed: boolean, show: Show): OutputExcerpt {
  const wanted = (): number[] => {
    const texts = textsOf(lines);
    const all = indexesFrom(0, lines.length);
    const fromEnd = all.toReversed();
    const share = Math.floor(size.lines / 6);
    const notable = all.filter((index) => lines[index]?.missing ?? isNotable(texts[index] ?? ''));
    return [
      ...fromEnd.slice(0, 1),
      ...(hasFailed ? tellingLines(texts).slice(0, share) : []),
      ...fromEnd.slice(0, FIRST_LINES),
      ...notable.slice(0, Math.min(share, MAX_NOTABLE_LINES)),
      ...all.slice(0, FIRST_LINES),
      ...fromEnd,
    ];
  };
  return excerptOf(lines, size, wanted, show);
}
