// A block that passes for plain code, while its lines or its sentence say what goes and what comes.
import { nameDefinedBy } from '../../text/definitions';
import {
  bracketsLeftOpen,
  indentOf,
  isBlank,
  isTrivial,
  keyOf,
  quoted,
  withoutBlankEnds,
  type Unplaced,
} from '../../text/lines';
import type { Code, Hunk } from '../parse/edit';
import { readHunks } from '../parse/hunk-lines';
import { hunkLinesOf } from '../parse/search-replace';
import { asksToDelete, lastSentenceOf } from '../parse/wording';
import type { FileLines } from '../place/file-lines';
import { findLines } from '../place/find-lines';

const commentSaying = (words: string): RegExp =>
  new RegExp(
    `^\\s*(?://|#|--|/\\*|<!--|\\{/\\*)\\W*(?:${words})(?: code| version| line| this)?(?: \\(.*\\))?\\W*$`,
    'i',
  );
const HEADS_OLD = commentSaying('before|old|original|current|wrong|bad|replace|change|instead of|from');
const HEADS_NEW = commentSaying('after|new|updated|fixed|correct|good|with|to|use');

/** A diff in a fence of the file's own language. No line of the file starts with such a sign. */
function diffIn(file: FileLines, lines: string[]): Hunk[] | undefined {
  const removed = lines.filter((line) => /^-(?!-)/.test(line));
  const added = lines.filter((line) => /^\+(?!\+)/.test(line));
  const areHeld = (signed: string[]): boolean => signed.every((line) => file.holds(line.slice(1)));
  if (removed.length + added.length === 0 || !(areHeld(removed) || (added.length > 0 && areHeld(added))))
    return undefined;
  const others = lines.filter((line) => !/^[-+@]/.test(line) && !isTrivial(line));
  const isDiff = others.every((line) => file.holds(line)) && !file.lines.some((line) => /^[-+]/.test(line));
  return isDiff ? readHunks(lines) : undefined;
}

/** `// Before`, some of the file's lines, `// After`, and their new version. */
function versionsIn(file: FileLines, lines: string[]): Hunk[] | Unplaced | undefined {
  const placesOf = (pattern: RegExp): number[] =>
    lines.flatMap((line, at) => (line.length < 80 && pattern.test(line) && !file.holds(line) ? [at] : []));
  const [olds, news] = [placesOf(HEADS_OLD), placesOf(HEADS_NEW)];
  const [firstOld = Infinity] = olds;
  if (!news.some((at) => at > firstOld)) return undefined;
  const isInPairs =
    lines.slice(0, firstOld).every(isBlank) &&
    olds.length === news.length &&
    news.every((at, nth) => at > (olds[nth] ?? 0) && at < (olds[nth + 1] ?? Infinity));
  if (!isInPairs) {
    if (!file.holds(lines[firstOld + 1] ?? '')) return undefined;
    return {
      reason: `it shows the old code too, under ${quoted(lines.slice(firstOld, firstOld + 1))}. It has to give only the new.`,
    };
  }
  return news.map((at, nth) => {
    const old = withoutBlankEnds(lines.slice((olds[nth] ?? 0) + 1, at));
    return { lines: hunkLinesOf(old, withoutBlankEnds(lines.slice(at + 1, olds[nth + 1]))) };
  });
}

/** A paragraph goes with the empty lines above it. */
function deletionOf(file: FileLines, lines: string[]): Hunk {
  const old = withoutBlankEnds(lines);
  const [start, another] = findLines(file, old).starts;
  if (start === undefined || another !== undefined || !isBlank(file.at(start + old.length)))
    return { lines: hunkLinesOf(old, []) };
  let from = start;
  while (from > 0 && isBlank(file.at(from - 1))) from--;
  return { lines: hunkLinesOf(file.lines.slice(from, start + old.length), []) };
}

/** "Replace `app.listen(3000);` with:", where that is a whole statement of the file. */
function replacementNamedIn(file: FileLines, sentence: string, lines: string[]): Hunk[] | undefined {
  const [, old] =
    /\b(?:replace|change) (?:the line )?`([^`]+)` (?:with|to)(?: this)?\W*$/i.exec(sentence) ?? [];
  if (!old || !file.holds(old) || bracketsLeftOpen([old]) !== 0 || old.endsWith(':')) return undefined;
  const text = withoutBlankEnds(lines);
  const hunk = { lines: hunkLinesOf([indentOf(text[0] ?? '') + old], text) };
  return showsMoreThanItReplaces(file, hunk) ? undefined : [hunk];
}

/** Its first or last new line is one that the file has elsewhere, as when `After:` gives the whole function. */
export function showsMoreThanItReplaces(file: FileLines, { lines }: Hunk): boolean {
  const old = lines.filter(({ sign }) => sign !== '+').map(({ text }) => text);
  const oldKeys = new Set(old.map(keyOf));
  const oldNames = new Set(old.map((line, at) => nameDefinedBy(line, old[at + 1])));
  const shown = lines.filter(({ sign, text }) => sign !== '-' && !isTrivial(text)).map(({ text }) => text);
  return [shown[0] ?? '', shown.at(-1) ?? ''].some((line) => {
    if (isTrivial(line) || oldKeys.has(keyOf(line))) return false;
    const name = nameDefinedBy(line);
    const isDefinedElsewhere =
      name !== undefined && !oldNames.has(name) && file.definitionsOf(name).length > 0;
    return isDefinedElsewhere || file.placesOf(line).length === 1;
  });
}

/** Nothing for code that is only code. */
export function unmarkedHunksIn(
  file: FileLines,
  code: Code,
  isProse: boolean,
): Hunk[] | Unplaced | undefined {
  const { lines, intro } = code;
  const sentence = lastSentenceOf(intro);
  if (asksToDelete(sentence)) return [deletionOf(file, lines)];
  const inLines = isProse ? undefined : (diffIn(file, lines) ?? versionsIn(file, lines));
  return inLines ?? replacementNamedIn(file, sentence, lines);
}
