// Finds a query's letters in a name, in order but with gaps, and scores how well they stand: "usv" in userService.

/** Text as it is shown, and the same with case folded away. The two have the same length. */
export interface Key {
  text: string;
  folded: string;
}

// For "us": user.ts beats status.ts.
const WORD_START = 8;
// For "foo": foobar beats f_o_o, so a letter that continues a run is worth more than a fresh word start.
const RUN = WORD_START + 1;
// For "ab": a_b beats a_x_x_b, yet a word start ten letters on still beats a stray letter close by.
const GAP = WORD_START / 16;
// For "test": test_api.py beats api_test.py.
const FIRST = WORD_START / 4;

const NON_ASCII = /[^\0-\x7f]/;

export function keyOf(raw: string): Key {
  if (!NON_ASCII.test(raw)) return { text: raw, folded: raw.toLowerCase() };
  const text = raw.normalize('NFC');
  // Letter by letter, since İ grows when lowered, and Σ lowers by its place in the word.
  const folded = Array.from(text, (char) => char.toLowerCase().slice(0, char.length)).join('');
  return { text, folded: folded.replaceAll('ς', 'σ') };
}

// The character codes of a, z, 0 and 9.
const isSmallLetter = (code: number): boolean => code >= 97 && code <= 122;
const isDigit = (code: number): boolean => code >= 48 && code <= 57;
/** For folded text, which holds no capitals. */
const isSeparator = (code: number): boolean => code < 128 && !isDigit(code) && !isSmallLetter(code);

/** The letters a to z have a bit each. All other characters share the six bits that are left. */
const bitOf = (code: number): number => 1 << (isSmallLetter(code) ? code - 97 : 26 + (code % 6));

/** One bit for each letter present. A text that lacks one of the query's bits cannot match. */
export function lettersOf(folded: string): number {
  let bits = 0;
  for (let at = 0; at < folded.length; at++) bits |= bitOf(folded.charCodeAt(at));
  return bits;
}

/**
 * How many letters of `query` have been found once `folded` is passed, with `found` of them found before it.
 * For "scart", the folder "src/" takes 0 to 2, and the name "cart.py" then takes 2 to all 5.
 */
export function advance(
  query: string,
  found: number,
  folded: string,
  start = 0,
  end = folded.length,
): number {
  let at = start;
  while (found < query.length) {
    const wanted = query.charCodeAt(found);
    while (at < end && folded.charCodeAt(at) !== wanted) at++;
    if (at === end) break;
    found++;
    at++;
  }
  return found;
}

export function startsWord({ text, folded }: Key, at: number): boolean {
  if (at === 0) return true;
  const before = folded.charCodeAt(at - 1);
  const here = folded.charCodeAt(at);
  if (isSeparator(before) || isSeparator(here) || isDigit(here) !== isDigit(before)) return true;
  // A capital is a letter that folding has changed.
  const isCapital = text.charCodeAt(at) !== here;
  if (!isCapital) return false;
  // A capital starts a word after a small letter, or before one: the S of both userService and HTTPServer.
  const followsSmallLetter = text.charCodeAt(at - 1) === before;
  if (followsSmallLetter) return true;
  const after = folded.charCodeAt(at + 1);
  return text.charCodeAt(at + 1) === after && !isSeparator(after);
}

/** A place where a letter of the query can stand, and the best way to get there. */
interface Step {
  at: number;
  score: number;
  /** Where the query's previous letter then stands. */
  before?: Step;
}

/** For each letter of the query that has been found in the text so far, its latest place and its best. */
export interface Alignment {
  /** How much text has been passed. */
  length: number;
  latest: Step[];
  best: Step[];
}

/**
 * Finds the best places for the letters of `query` in `key`, or in its range from `start` to `end`. With `from`,
 * it continues an earlier alignment: that of "src/" is made once, and each name in the folder goes on from it.
 */
export function align(
  query: string,
  key: Key,
  from?: Alignment,
  start = 0,
  end = key.folded.length,
): Alignment {
  const { folded } = key;
  const passed = from?.length ?? 0;
  const latest = from?.latest.slice() ?? [];
  const best = from?.best.slice() ?? [];
  const last = query.length - 1;
  const wanted = lettersOf(query);
  for (let offset = start; offset < end; offset++) {
    const code = folded.charCodeAt(offset);
    if (!(wanted & bitOf(code))) continue;
    const at = passed + offset - start;
    // Backwards, so that one place does not serve two letters.
    for (let letter = Math.min(best.length, last); letter >= 0; letter--) {
      if (query.charCodeAt(letter) !== code) continue;
      // The letter either comes after a gap, from the best place of the letter before it…
      let before = letter > 0 ? best[letter - 1] : undefined;
      let score = startsWord(key, offset) ? WORD_START : 0;
      if (before) score += before.score - GAP * (at - before.at);
      else if (at === 0) score += FIRST;
      // …or continues a run, when that letter can stand right before this one.
      const previous = before && latest[letter - 1];
      if (previous?.at === at - 1 && previous.score + RUN >= score) {
        before = previous;
        score = previous.score + RUN;
      }
      const step = { at, score, before };
      latest[letter] = step;
      const rival = best[letter];
      // The rival stands earlier, so it leaves a longer gap to the query's next letter, if there is one.
      const rivalsGap = rival && letter < last ? GAP * (at - rival.at) : 0;
      if (!rival || score > rival.score - rivalsGap) best[letter] = step;
    }
  }
  return { length: passed + end - start, latest, best };
}

/** For a query that has been found whole. */
export const scoreOf = ({ best }: Alignment): number => best.at(-1)?.score ?? 0;

/** Where each letter of the query stands. */
export function offsetsOf({ best }: Alignment): number[] {
  const offsets: number[] = [];
  for (let step = best.at(-1); step; step = step.before) offsets.unshift(step.at);
  return offsets;
}

/** No alignment of a query of this length scores more. */
export const bestAlignment = (length: number): number => FIRST + WORD_START + RUN * (length - 1);

/**
 * How many letters of `query` the folder must supply, once the name in the range has taken as much of the query's
 * end as it can. For "scart", the name "cart.py" leaves 1.
 */
export function leftBefore(query: string, folded: string, start: number, end: number): number {
  let left = query.length;
  let wanted = query.charCodeAt(left - 1);
  for (let at = end - 1; at >= start && left > 0; at--) {
    if (folded.charCodeAt(at) !== wanted) continue;
    left--;
    if (left > 0) wanted = query.charCodeAt(left - 1);
  }
  return left;
}

/**
 * Lets a search skip names without aligning them. Given a folder's alignment, `ceilings[n]` is the most that a path
 * in it can score when the folder supplies at least `n` letters: as if the rest stood in a row at the name's start.
 */
export function ceilingsAfter(query: string, { best, length }: Alignment): number[] {
  const ceilings = new Array<number>(query.length + 2).fill(-Infinity);
  for (let held = best.length; held > 0; held--) {
    const { score, at } = best[held - 1]!;
    // The name's first letter continues a run only from the folder's slash.
    const first = query[held - 1] === '/' ? RUN + GAP : WORD_START;
    const fromName =
      held === query.length ? 0 : first - GAP * (length - at) + RUN * (query.length - held - 1);
    ceilings[held] = Math.max(score + fromName, ceilings[held + 1]!);
  }
  return ceilings;
}
