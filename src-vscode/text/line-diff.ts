// Finds which lines of one text became which lines of another, and writes that in the form that `git apply` reads.
import { finished, type InSteps } from '../pace';
import type { Span } from './lines';

/** The lines `from` up to `to` became the lines `newFrom` up to `newTo`. They count from 0. */
export interface Change extends Span {
  newFrom: number;
  newTo: number;
}

/** Lines that stayed: `length` of them, from `x` in the one text and `y` in the other. The runs before it are linked. */
interface Run {
  x: number;
  y: number;
  length: number;
  previous?: Run;
}

const endOf = (run: Run | undefined): number => (run ? run.x + run.length : -Infinity);

/** The shortest diff costs the square of its length, so a longer one than this is found piece by piece. */
const MAX_STEPS = 400;
const LINES_BETWEEN_PAUSES = 4096;

/**
 * Myers' algorithm. A step removes a line of `a` or adds one of `b`, and equal lines after it are free. From `A B C` to
 * `A C D`, no step passes A, removing B passes C, and adding D reaches both ends. So A and C stayed.
 * Gives the last run, or nothing when the texts are more than `MAX_STEPS` lines apart.
 */
function* longestCommon(a: string[], b: string[]): InSteps<Run | undefined> {
  // round[i] is the run that gets furthest with the steps so far, of which i remove a line and the others add one.
  let round: Run[] = [];
  for (let steps = 0; steps <= MAX_STEPS; steps++) {
    const earlier = round;
    round = [];
    for (let removals = 0; removals <= steps; removals++) {
      const removes = removals > 0 && endOf(earlier[removals - 1]) >= endOf(earlier[removals]);
      const previous = earlier[removes ? removals - 1 : removals];
      const x = previous ? endOf(previous) + Number(removes) : 0;
      const y = x + steps - 2 * removals;
      let length = 0;
      while (x + length < a.length && a[x + length] === b[y + length]) length++;
      round.push({ x, y, length, previous });
      if (removals === steps || length > LINES_BETWEEN_PAUSES) yield;
      if (x + length >= a.length && y + length >= b.length) return round.at(-1);
    }
  }
  return undefined;
}

/** Where each line stands, or -1 for one that occurs more than once. */
function* onlyPlaces(lines: string[]): InSteps<Map<string, number>> {
  const places = new Map<string, number>();
  for (const [at, line] of lines.entries()) {
    if (at % LINES_BETWEEN_PAUSES === 0) yield;
    places.set(line, places.has(line) ? -1 : at);
  }
  return places;
}

/** The most lines that occur once in each text and keep their order. */
function* uniqueCommon(a: string[], b: string[]): InSteps<Run | undefined> {
  const inB = yield* onlyPlaces(b);
  // ends[n] is the chain of n + 1 lines that ends earliest in `b`.
  const ends: Run[] = [];
  for (const [line, x] of yield* onlyPlaces(a)) {
    if (x % LINES_BETWEEN_PAUSES === 0) yield;
    const y = inB.get(line) ?? -1;
    if (x < 0 || y < 0) continue;
    let low = 0;
    let high = ends.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle]?.y ?? 0) < y) low = middle + 1;
      else high = middle;
    }
    ends[low] = { x, y, length: 1, previous: ends[low - 1] };
  }
  return ends.at(-1);
}

/** What lies between the runs, whose lines count from the start of `whole`. */
function changesBetween(last: Run | undefined, whole: Change): Change[] {
  const changes: Change[] = [];
  let { to, newTo } = whole;
  for (let run = last; run; run = run.previous) {
    if (run.length === 0) continue;
    changes.push({ from: whole.from + endOf(run), to, newFrom: whole.newFrom + run.y + run.length, newTo });
    to = whole.from + run.x;
    newTo = whole.newFrom + run.y;
  }
  changes.push({ ...whole, to, newTo });
  return changes.filter((change) => change.to > change.from || change.newTo > change.newFrom).reverse();
}

function withoutEqualEnds(before: string[], after: string[], change: Change): Change {
  let { from, to, newFrom, newTo } = change;
  while (from < to && newFrom < newTo && before[from] === after[newFrom]) {
    from++;
    newFrom++;
  }
  while (from < to && newFrom < newTo && before[to - 1] === after[newTo - 1]) {
    to--;
    newTo--;
  }
  return { from, to, newFrom, newTo };
}

/** Narrows a change. One that is too long for Myers is split once, at the lines that are unique in both texts. */
function* refine(before: string[], after: string[], rough: Change, maySplit: boolean): InSteps<Change[]> {
  const change = withoutEqualEnds(before, after, rough);
  const a = before.slice(change.from, change.to);
  const b = after.slice(change.newFrom, change.newTo);
  if (a.length === 0 || b.length === 0) return changesBetween(undefined, change);
  const common = yield* longestCommon(a, b);
  if (common || !maySplit) return changesBetween(common, change);
  const refined: Change[][] = [];
  for (const piece of changesBetween(yield* uniqueCommon(a, b), change)) {
    refined.push(yield* refine(before, after, piece, false));
  }
  return refined.flat();
}

/** The changes in order. They have as few lines as can be, unless the texts are hundreds of lines apart. */
export const diffInSteps = (before: string[], after: string[]): InSteps<Change[]> =>
  refine(before, after, { from: 0, to: before.length, newFrom: 0, newTo: after.length }, true);

export const diffLines = (before: string[], after: string[]): Change[] =>
  finished(diffInSteps(before, after));

const CONTEXT_LINES = 3;

/** A path as a patch names it: `"tab\t.txt"` if it has a control character, a quote or a backslash. */
export const quotedPath = (path: string): string => (/[\p{Cc}"\\]/u.test(path) ? JSON.stringify(path) : path);

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };

/** Reads a path that git may have written as a C string: `"\303\251.txt"` is `é.txt`. */
export function unquotedPath(path: string): string {
  if (!/^".*"$/s.test(path)) return path;
  return path.slice(1, -1).replace(/(?:\\[0-3][0-7]{2})+|\\(.)/g, (escapes, char?: string) => {
    if (char) return ESCAPES[char] ?? char;
    const octals = escapes.split('\\').slice(1);
    return Buffer.from(octals.map((octal) => parseInt(octal, 8))).toString();
  });
}

/** The lines before the first hunk. */
export function patchHead(oldPath: string, path: string, hasHunks: boolean): string {
  const oldName = quotedPath(`a/${oldPath}`);
  const newName = quotedPath(`b/${path}`);
  const names = hasHunks ? `--- ${oldName}\n+++ ${newName}\n` : '';
  if (oldPath === path) return names;
  return `diff --git ${oldName} ${newName}\nrename from ${quotedPath(oldPath)}\nrename to ${quotedPath(path)}\n${names}`;
}

/** Changes that are close enough to share their context, and all the lines that they show. */
interface Hunk extends Change {
  changes: Change[];
}

function hunksOf(changes: Change[], bounds: Change): Hunk[] {
  const hunks: Hunk[] = [];
  for (const change of changes) {
    const above = Math.min(CONTEXT_LINES, change.from - bounds.from);
    const below = Math.min(CONTEXT_LINES, bounds.to - change.to);
    const end = { to: change.to + below, newTo: change.newTo + below };
    const last = hunks.at(-1);
    if (last && change.from - above <= last.to) Object.assign(last, end).changes.push(change);
    else
      hunks.push({ from: change.from - above, newFrom: change.newFrom - above, ...end, changes: [change] });
  }
  return hunks;
}

/** `5,2` for lines 5 and 6. An empty range is named by the line before it. */
const rangeOf = (from: number, to: number): string => `${to > from ? from + 1 : from},${to - from}`;

function withSign(sign: string, lines: string[]): string {
  if (lines.length === 0) return '';
  const text = sign + lines.join(sign);
  return text.endsWith('\n') ? text : `${text}\n\\ No newline at end of file\n`;
}

/** The lines have their line ends. No line is shown from outside `bounds`, which holds all of `changes`. */
export function formatHunks(changes: Change[], bounds: Change, before: string[], after: string[]): string {
  let text = '';
  for (const hunk of hunksOf(changes, bounds)) {
    text += `@@ -${rangeOf(hunk.from, hunk.to)} +${rangeOf(hunk.newFrom, hunk.newTo)} @@\n`;
    let shownTo = hunk.from;
    for (const { from, to, newFrom, newTo } of hunk.changes) {
      text += withSign(' ', before.slice(shownTo, from));
      text += withSign('-', before.slice(from, to));
      text += withSign('+', after.slice(newFrom, newTo));
      shownTo = to;
    }
    text += withSign(' ', before.slice(shownTo, hunk.to));
  }
  return text;
}

/**
 * The changes to the lines `from` up to `to`, and where those lines are now. Of a change that runs over an edge,
 * as many new lines fall outside as old ones did, so no more of the file is shown than took the place of these.
 */
export function withinLines(all: Change[], from: number, to: number): { changes: Change[]; bounds: Change } {
  const changes: Change[] = [];
  let newFrom = from;
  for (const change of all) {
    // Lines that were all deleted may come back where they were.
    const refills = from === to && change.from === from && change.to === to;
    if (change.to <= from && !refills) {
      newFrom = from + change.newTo - change.to;
    } else if (change.from < to || refills) {
      const linesAbove = Math.max(from - change.from, 0);
      const start = Math.min(change.newFrom + linesAbove, change.newTo);
      const inside = { from: change.from + linesAbove, to: Math.min(change.to, to) };
      const end = change.to > to ? Math.min(start + inside.to - inside.from, change.newTo) : change.newTo;
      if (linesAbove > 0) newFrom = start;
      changes.push({ ...inside, newFrom: start, newTo: end });
    }
  }
  const growth = changes.reduce((sum, one) => sum + one.newTo - one.newFrom - (one.to - one.from), 0);
  return { changes, bounds: { from, to, newFrom, newTo: newFrom + to - from + growth } };
}
