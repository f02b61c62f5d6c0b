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

/** One bit for each letter present. A text that lacks one of the query's bits cannot match. */
export function lettersOf(folded: string): number {
  let bits = 0;
  for (let at = 0; at < folded.length; at++) {
    const code = folded.charCodeAt(at);
    bits |= 1 << (code >= 97 && code <= 122 ? code - 97 : 26 + (code % 6));
  }
  return bits;
}

/** How many letters of `query` have been found once `folded` is passed, with `found` of them found before it. */
export function advance(query: string, found: number, folded: string): number {
  let wanted = query.charCodeAt(found);
  for (let at = 0; at < folded.length && found < query.length; at++) {
    if (folded.charCodeAt(at) === wanted) wanted = query.charCodeAt(++found);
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

// One cell for each place where a letter of the query can stand. Kept between calls to spare the collector.
const places: number[] = [];
const scores: number[] = [];
const parents: number[] = [];

/** The score of the best way to find `query` in `key`, or -Infinity. `matched` receives that way's offsets. */
export function align(query: string, key: Key, matched?: number[]): number {
  let rowStart = 0;
  let cells = 0;
  for (let letter = 0; letter < query.length; letter++) {
    const rowEnd = cells;
    const wanted = query.charCodeAt(letter);
    let previous = rowStart;
    let reach = -Infinity;
    let reachCell = -1;
    for (let at = letter ? places[rowStart]! + 1 : 0; at < key.folded.length; at++) {
      if (key.folded.charCodeAt(at) !== wanted) continue;
      for (; previous < rowEnd && places[previous]! < at; previous++) {
        const score = scores[previous]! + GAP * places[previous]!;
        if (score > reach) [reach, reachCell] = [score, previous];
      }
      const start = startsWord(key, at) ? WORD_START : 0;
      const fresh = letter ? reach - GAP * at + start : start + (at === 0 ? FIRST : 0);
      const run = letter && places[previous - 1] === at - 1 ? scores[previous - 1]! + RUN : -Infinity;
      places[cells] = at;
      scores[cells] = Math.max(fresh, run);
      parents[cells++] = run >= fresh ? previous - 1 : reachCell;
    }
    if (cells === rowEnd) return -Infinity;
    rowStart = rowEnd;
  }
  let best = rowStart;
  for (let cell = rowStart; cell < cells; cell++) if (scores[cell]! > scores[best]!) best = cell;
  for (let cell = best; matched && cell >= 0 && cells; cell = parents[cell]!) matched.unshift(places[cell]!);
  return cells ? scores[best]! : 0;
}

/** No alignment of a query of this length scores more. */
export const bestAlignment = (length: number): number => FIRST + WORD_START + RUN * (length - 1);
