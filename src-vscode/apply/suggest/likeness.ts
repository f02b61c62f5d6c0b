// How alike two pieces of code are, by the words that they share. Likeness only ever makes a suggestion.
import { areOnlyDefinitions, keySetBy } from '../../text/definitions';
import {
  bracketsLeftOpen,
  countText,
  depthOf,
  hasText,
  hasWords,
  isCloser,
  isCode,
  isComment,
  isImport,
  wordsIn,
  type Span,
} from '../../text/lines';
import type { FileLines } from '../place/file-lines';
import { quoted, type Unplaced } from '../place/splices';

interface LikeSpan extends Span {
  likeness: number;
}

const MOST_LINES_COMPARED = 12;

export const wordsOf = (lines: string[]): Set<string> => new Set(lines.flatMap(wordsIn));

/** The share of `words` that `others` has too. */
export function shareIn(words: Set<string>, others: Set<string>): number {
  let shared = 0;
  for (const word of words) if (others.has(word)) shared++;
  return shared / Math.max(words.size, 1);
}

/** From 0 to 1. `count += 1` and `count -= step` share one word of two each, which gives 0.5. */
export function likenessOf(lines: string[], others: string[]): number {
  const [words, otherWords] = [wordsOf(lines), wordsOf(others)];
  return (2 * shareIn(words, otherWords) * words.size) / Math.max(words.size + otherWords.size, 1);
}

/** `from a import X` is no new version of `from a import Y`: a model shows only the names that it adds. */
export const keepsImports = (line: string, old: string): boolean =>
  !isImport(line) || shareIn(wordsOf([old]), wordsOf([line])) === 1;

/** The runs within `window` that have as many lines as `lines` and are most like them, best first. None overlap. */
export function likestSpans(file: FileLines, lines: string[], window: Span, most: number): LikeSpan[] {
  const wanted = wordsOf(lines);
  const length = countText(lines);
  const run: { at: number; words: string[] }[] = [];
  const times = new Map<string, number>();
  let shared = 0;
  function count(word: string, step: 1 | -1): void {
    const [before, after] = [times.get(word) ?? 0, (times.get(word) ?? 0) + step];
    if (after === 0) times.delete(word);
    else times.set(word, after);
    if (wanted.has(word) && (before === 0 || after === 0)) shared += step;
  }

  let spans: LikeSpan[] = [];
  for (let at = window.from; at < window.to; at++) {
    if (!hasText(file.at(at))) continue;
    const words = wordsIn(file.at(at));
    run.push({ at, words });
    for (const word of words) count(word, 1);
    for (const word of run[run.length - length - 1]?.words ?? []) count(word, -1);
    const from = run[run.length - length]?.at;
    const likeness = (2 * shared) / (wanted.size + times.size);
    if (from !== undefined && shared > 0) spans.push({ from, to: at + 1, likeness });
  }

  const likest: LikeSpan[] = [];
  while (spans.length > 0 && likest.length < most) {
    const best = spans.reduce((one, other) => (other.likeness > one.likeness ? other : one));
    likest.push(best);
    spans = spans.filter(({ from, to }) => to <= best.from || from >= best.to);
  }
  return likest;
}

const namesIn = (line: string): Set<string> => wordsOf([line.replace(/\b\d+\b/g, '')]);

/**
 * `load(path, mode)` is a new version of `load(path)`, and `get('/b')` is one more beside `get('/a')`. `neighbour` is
 * the file's line beyond `old`.
 */
export function isVersionOf(line: string, old: string, neighbour = ''): 'yes' | 'no' | 'perhaps' {
  const areOfOneKind =
    depthOf(line) === depthOf(old) && isComment(line) === isComment(old) && isCloser(line) === isCloser(old);
  if (!areOfOneKind || !hasWords(line) || !hasWords(old)) return 'no';
  const [key, oldKey] = [keySetBy(line.trim()), keySetBy(old.trim())];
  if (key && oldKey) return key === oldKey && keepsImports(line, old) ? 'yes' : 'no';
  const likeness = likenessOf([line], [old]);
  // Lines that are all alike are a list, to which the new one is added.
  if (likeness < 0.5 || likeness <= likenessOf([old], [neighbour])) return 'no';
  // One word in place of another may as well be a sibling, as `use(json())` is of `use(cors())`.
  const [words, oldWords] = [namesIn(line), namesIn(old)];
  const holdsOther = shareIn(oldWords, words) === 1 || shareIn(words, oldWords) === 1;
  return holdsOther || likeness >= 0.85 ? 'yes' : 'perhaps';
}

const mayBeNew = (line: string): Unplaced => ({
  reason: `${quoted([line])} may be new, or may replace a line that the reply does not show.`,
});

/** How many of the `hidden` lines, nearest first, give way to the new `lines` beside them. */
export function countReplaced(lines: string[], hidden: string[]): number | Unplaced {
  if (areOnlyDefinitions(lines)) return 0;
  const words = lines.filter(hasWords);
  const depth = words.reduce((least, line) => Math.min(least, depthOf(line)), Infinity);
  const shown = words.filter((line) => depthOf(line) === depth).slice(0, MOST_LINES_COMPARED);
  let count = 0;
  let doubted: string | undefined;
  for (const [at, old] of hidden.slice(0, lines.length + 1).entries()) {
    const verdicts = shown.map((line) => isVersionOf(line, old, hidden[at + 1]));
    if (verdicts.includes('yes')) count = at + 1;
    else doubted ??= shown[verdicts.indexOf('perhaps')];
  }
  const brackets = bracketsLeftOpen(lines);
  const opener = lines.find(isCode) ?? lines.find(hasText) ?? '';
  const replacesOpener = hidden.slice(0, count).some((old) => isVersionOf(opener, old) === 'yes');
  if (brackets > 0 && !replacesOpener) return mayBeNew(opener);
  // New lines that close a bracket, as `}, [id]);` does, replace the lines up to the one that closed it before.
  for (let end = count; end <= hidden.length && (brackets < 0 || count > 0); end++) {
    if (bracketsLeftOpen(hidden.slice(0, end)) === brackets) return end;
  }
  return count > 0 || doubted === undefined ? count : mayBeNew(doubted);
}

/** `x = max(0, x - n)` is a new form of `x -= n`, and `import os` none of `import math`. */
export const isNewForm = (lines: string[], old: string[]): boolean =>
  old.length === 1 && lines.length === 1
    ? isVersionOf(lines[0]?.trim() ?? '', old[0]?.trim() ?? '') === 'yes'
    : shareIn(wordsOf(old), wordsOf(lines)) >= 0.7 || likenessOf(lines, old) >= 0.5;
