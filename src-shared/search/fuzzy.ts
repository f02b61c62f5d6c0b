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

const bitOf = (code: number): number => 1 << (code >= 97 && code <= 122 ? code - 97 : 26 + (code % 6));

/** One bit for each letter present. A text that lacks one of the query's bits cannot match. */
export function lettersOf(folded: string): number {
  let bits = 0;
  for (let at = 0; at < folded.length; at++) bits |= bitOf(folded.charCodeAt(at));
  return bits;
}

/** How many letters of `query` have been found once `folded` is passed, with `found` of them found before it. */
export function advance(
  query: string,
  found: number,
  folded: string,
  start = 0,
  end = folded.length,
): number {
  for (let at = start; found < query.length; found++, at++) {
    const wanted = query.charCodeAt(found);
    while (at < end && folded.charCodeAt(at) !== wanted) at++;
    if (at === end) break;
  }
  return found;
}

const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const isSeparator = (code: number): boolean => code < 128 && !isDigit(code) && (code < 97 || code > 122);

export function startsWord({ text, folded }: Key, at: number): boolean {
  if (at === 0) return true;
  const before = folded.charCodeAt(at - 1);
  const here = folded.charCodeAt(at);
  if (isSeparator(before) || isSeparator(here) || isDigit(here) !== isDigit(before)) return true;
  if (text.charCodeAt(at) === here) return false;
  // A capital starts a word after a small letter, or before one: the S of both userService and HTTPServer.
  const after = folded.charCodeAt(at + 1);
  return text.charCodeAt(at - 1) === before || (text.charCodeAt(at + 1) === after && !isSeparator(after));
}

/** A place where a letter of the query can stand, and the best way to get there. */
interface Step {
  at: number;
  score: number;
  before?: Step;
}

/** For each letter of the query that has been found in the text so far, its latest place and its best. */
export interface Alignment {
  length: number;
  latest: Step[];
  best: Step[];
}

/**
 * Finds `query` in `key`, or in the line of it from `start` to `end`. The names in a folder go on `from` the
 * folder's alignment, which is made once.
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
      let before = letter ? best[letter - 1] : undefined;
      let score = startsWord(key, offset) ? WORD_START : 0;
      score += before ? before.score - GAP * (at - before.at) : at === 0 ? FIRST : 0;
      const previous = before && latest[letter - 1];
      if (previous?.at === at - 1 && previous.score + RUN >= score) {
        before = previous;
        score = previous.score + RUN;
      }
      const step = (latest[letter] = { at, score, before });
      const rival = best[letter];
      // An earlier place leaves a longer gap to the next letter.
      if (!rival || score > rival.score - (letter < last ? GAP * (at - rival.at) : 0)) best[letter] = step;
    }
  }
  return { length: passed + end - start, latest, best };
}

/** For a query that has been found whole. */
export const scoreOf = ({ best }: Alignment): number => best.at(-1)?.score ?? 0;

export function offsetsOf({ best }: Alignment): number[] {
  const offsets: number[] = [];
  for (let step = best.at(-1); step; step = step.before) offsets.unshift(step.at);
  return offsets;
}

/** No alignment of a query of this length scores more. */
export const bestAlignment = (length: number): number => FIRST + WORD_START + RUN * (length - 1);
