// Writes a change in the forms that quote the old lines, and makes edits whose text to find is in a real file several
// times, or not at all.
import { MASK } from '../../../src-vscode/secrets/secret';
import {
  changedSpans,
  indentOf,
  isBlank,
  newSide,
  oldSide,
  spansOf,
  type Change,
  type Line,
  type Span,
} from './change';
import { commentIn, fenced, languageOf, type Random } from './prose';

const CONTEXT = 3;

/** As git cuts them: hunks whose context touches are one. */
function hunksOf(lines: Line[]): Span[] {
  const shown = lines.map(() => false);
  for (const { start, end } of changedSpans(lines))
    shown.fill(true, Math.max(0, start - CONTEXT), end + CONTEXT);
  return spansOf(shown);
}

function signedHunks(lines: Line[], header: (hunk: Span) => string) {
  return hunksOf(lines).flatMap((hunk) => [
    header(hunk),
    ...lines.slice(hunk.start, hunk.end).map(({ sign, text }) => sign + text),
  ]);
}

function unifiedDiff({ path, lines }: Change, header: (hunk: Span) => string, { pick }: Random) {
  const names = pick([
    [`--- ${path}`, `+++ ${path}`],
    [`--- a/${path}`, `+++ b/${path}`],
    [`diff --git a/${path} b/${path}`, `--- a/${path}`, `+++ b/${path}`],
  ]);
  return fenced('diff', [...names, ...signedHunks(lines, header)]);
}

export function diffWithoutNumbers(change: Change, random: Random) {
  const header = random.pick(['@@ ... @@', '@@']);
  return unifiedDiff(change, () => header, random);
}

/** Each hunk's first line is off by 1 to 30, and its counts by up to 2. */
export function diffWithWrongNumbers(change: Change, random: Random) {
  const { int, pick } = random;
  function header({ start, end }: Span) {
    const drift = pick([-1, 1]) * (1 + int(30));
    const [from, to] = [oldSide, newSide].map((side) => {
      const first = side(change.lines.slice(0, start)).length + 1;
      const count = side(change.lines.slice(start, end)).length;
      return `${Math.max(1, first + drift)},${Math.max(1, count + int(5) - 2)}`;
    });
    return `@@ -${from} +${to} @@`;
  }
  return unifiedDiff(change, header, random);
}

/** In half of the files, `@@` is followed by the last unindented line above the hunk, as in `@@ class Config:`. */
export function beginPatch(changes: Change[], { pick }: Random) {
  const updates = changes.flatMap(({ path, lines }) => {
    const hasHeadings = pick([true, false]);
    function header({ start }: Span) {
      const heading = oldSide(lines.slice(0, start)).findLast((text) => /^[a-z_$].*[{(:]$/i.test(text));
      return hasHeadings && heading ? `@@ ${heading}` : '@@';
    }
    return [`*** Update File: ${path}`, ...signedHunks(lines, header)];
  });
  return fenced(pick(['', 'diff', 'patch']), ['*** Begin Patch', ...updates, '*** End Patch']);
}

/** One block a hunk, with the path above each fence, inside it, or above one fence for them all. */
export function searchReplace({ path, lines }: Change, { pick }: Random) {
  const language = languageOf(path);
  const blocks = hunksOf(lines).map(({ start, end }) => {
    const hunk = lines.slice(start, end);
    return ['<<<<<<< SEARCH', ...oldSide(hunk), '=======', ...newSide(hunk), '>>>>>>> REPLACE'];
  });
  return pick([
    blocks.map((block) => `${path}\n${fenced(language, block)}`).join('\n\n'),
    blocks.map((block) => fenced(language, [path, ...block])).join('\n\n'),
    `In \`${path}\`:\n\n${fenced(language, blocks.flat())}`,
  ]);
}

const NAME = /\b[a-z_]\w{3,}\b/gi;

/** Every run of `length` lines that begins and ends with code and holds no secret. */
function runsOf({ lines }: Change, length: number) {
  const texts = oldSide(lines);
  return texts
    .map((_, start) => texts.slice(start, start + length))
    .filter((run) => run.length === length && !isBlank(run[0]) && !isBlank(run.at(-1)))
    .map((run) => run.join('\n'))
    .filter((run) => !run.includes(MASK));
}

/** Puts a new line in the place of the run's middle one, in one of three forms. */
function editOf(path: string, run: string, random: Random) {
  const lines = run.split('\n').map((text): Line => ({ sign: ' ', text }));
  const middle = lines.length >> 1;
  const text = indentOf(lines[middle].text) + commentIn(path, 'The caller sees to this now.');
  lines[middle].sign = '-';
  const change = { path, lines: lines.toSpliced(middle + 1, 0, { sign: '+', text }) };
  return random.pick([
    searchReplace(change, random),
    diffWithoutNumbers(change, random),
    beginPatch([change], random),
  ]);
}

/** One to five lines that stand in the file, exactly, at least twice. Undefined when there are none. */
export function ambiguousEdit(change: Change, random: Random) {
  for (let length = 1 + random.int(5); length > 0; length--) {
    const seen = new Set<string>();
    const repeated = new Set<string>();
    for (const run of runsOf(change, length)) (seen.has(run) ? repeated : seen).add(run);
    if (repeated.size > 0) return editOf(change.path, random.pick([...repeated]), random);
  }
}

/** One to seven lines of the file with one name changed, so that they are not there however space is treated. */
export function absentEdit(change: Change, random: Random) {
  const { int, pick } = random;
  const run: string | undefined = pick(runsOf(change, 1 + int(7)).filter((run) => run.match(NAME)));
  if (!run) return;
  const { 0: name, index } = pick([...run.matchAll(NAME)]);
  const other = pick([`${name}s`, `${name}2`, `_${name}`, name[0] + name.slice(2)]);
  const altered = run.slice(0, index) + other + run.slice(index + name.length);
  const squeezed = (text: string) => text.replace(/\s/g, '');
  if (squeezed(oldSide(change.lines).join('')).includes(squeezed(altered))) return;
  return editOf(change.path, altered, random);
}
