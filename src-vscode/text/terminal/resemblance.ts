// Tells a redraw of a line from a different line.
import type { Line } from './line';

const COMPARED_CELLS = 120;
const SPINNER = /^\s*[⠀-⣿◐-◓◴-◷] |^[|/\\] /;
const ANY_SPINNER = '⠿';
/** `[==>  ]`, `███░░` and `45%`, but not the rule `=====`. */
const GAUGE = /\[[#=>. -]{5}|[█▓▒░━■]{3}|\d%/;

interface Look {
  words: string[];
  /** Its letters alone: `copied 3 of 40` and `copied 12 of 40` have one shape. */
  shape: string;
  hasGauge: boolean;
}

/** A table that is edited in place has each of its lines compared at every edit. */
const looks = new WeakMap<Line, Look>();

function lookOf(line: Line): Look {
  const known = looks.get(line);
  if (known) return known;
  const start = line.cells.slice(0, COMPARED_CELLS).trimEnd().replace(SPINNER, `${ANY_SPINNER} `);
  const look = {
    words: start.trimStart().split(/\s+/),
    shape: start.replace(/\P{L}+/gu, ' ').trim(),
    hasGauge: GAUGE.test(start),
  };
  looks.set(line, look);
  return look;
}

export const hasSameShape = (a: Line, b: Line): boolean => lookOf(a).shape === lookOf(b).shape;

export const showsProgress = (line: Line): boolean =>
  lookOf(line).hasGauge || lookOf(line).words[0] === ANY_SPINNER;

/** Whether `next` is plainly a later state of `old`. Its shape alone does not tell, since `ok 2` follows `ok 1`. */
export function isRedrawOf(old: Line, next: Line): boolean {
  const before = lookOf(old);
  const after = lookOf(next);
  if (before.words[0] === ANY_SPINNER && after.words[0] === ANY_SPINNER) return true;
  return before.shape === after.shape && (old.cells === next.cells || (before.hasGauge && after.hasGauge));
}

/** How many words both start with. `task 2 9%` has two in common with `task 2 10%`, and one with `task 1 10%`. */
export function commonWords(a: Line, b: Line): number {
  const others = lookOf(b).words;
  const { words } = lookOf(a);
  const different = words.findIndex((word, index) => word !== others[index]);
  return different < 0 ? words.length : different;
}
