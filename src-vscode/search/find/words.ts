// Cuts any text into search terms. `parseHeaders(x)` gives three: the stems `pars` and `head`, and all of `parsehead`.
// A term is the hash of such a stem, so an index holds no text, and cutting makes no strings.

/** `isWhole` marks an identifier of several words, such as `parseHeader`, which also gives each word. */
type OnTerm = (term: number, start: number, end: number, isWhole: boolean) => void;

// The classes of characters.
const OTHER = 0;
const LOWER = 1;
const UPPER = 2;
const DIGIT = 3;
const JOINER = 4;
/** Chinese and Japanese have no spaces, so each two neighbours make a term. */
const UNSPACED = 5;
const UNKNOWN = 255;

/** Longer runs are hashes and encoded data. */
const MAX_IDENTIFIER_CHARS = 64;
const MIN_STEM_CHARS = 3;

// By character code, and filled in as characters are met.
const classes = new Uint8Array(0x10000).fill(UNKNOWN);
const lowered = new Uint16Array(0x10000);

function learn(code: number): number {
  const char = String.fromCharCode(code);
  lowered[code] = char.toLowerCase().charCodeAt(0);
  let found = OTHER;
  if (/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]/u.test(char)) found = UNSPACED;
  else if (/\p{Lu}/u.test(char)) found = UPPER;
  else if (/[\p{L}\p{M}]/u.test(char)) found = LOWER;
  else if (/\d/.test(char)) found = DIGIT;
  else if (char === '_') found = JOINER;
  classes[code] = found;
  return found;
}

function classAt(text: string, at: number): number {
  if (at >= text.length) return OTHER;
  const code = text.charCodeAt(at);
  const known = classes[code]!;
  return known === UNKNOWN ? learn(code) : known;
}

const UNDERSCORE = 95;

/** FNV-1a of the lower case. Underscores do not count, so `parse_header` is `parseHeader`. */
function hashOf(text: string, start: number, end: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code !== UNDERSCORE) hash = Math.imul(hash ^ lowered[code]!, 0x01000193);
  }
  return hash;
}

/** What English adds to a word, the longer before the shorter that it ends in. */
const ENDINGS = `izations ization ations ation ators ator ating ated ates ate izing ized izer izes ize
  ions ion ings ing ers er ies ied es ed ly e y s`.split(/\s+/);
const ENDINGS_BY_LAST_LETTER: string[][] = Array.from({ length: 128 }, (_, code) =>
  ENDINGS.filter((ending) => ending.charCodeAt(ending.length - 1) === code),
);

/** The last letter is not compared, since the ending was looked up by it. */
function endsIn(text: string, end: number, ending: string): boolean {
  for (let back = 2; back <= ending.length; back++) {
    if (lowered[text.charCodeAt(end - back)] !== ending.charCodeAt(ending.length - back)) return false;
  }
  return true;
}

/** `parses`, `parsed` and `parser` all end where `pars` does, and `wrapped` where `wrap` does. */
function endOfStem(text: string, start: number, wordEnd: number): number {
  let end = wordEnd;
  for (const ending of ENDINGS_BY_LAST_LETTER[lowered[text.charCodeAt(end - 1)]!] ?? []) {
    if (end - ending.length - start < MIN_STEM_CHARS || !endsIn(text, end, ending)) continue;
    // The last letter of `class` is no plural's.
    if (ending !== 's' || !endsIn(text, end, 'ss')) end -= ending.length;
    break;
  }
  const isDoubled =
    end - start > MIN_STEM_CHARS &&
    classAt(text, end - 1) !== DIGIT &&
    lowered[text.charCodeAt(end - 1)] === lowered[text.charCodeAt(end - 2)];
  return isDoubled ? end - 1 : end;
}

/** The end of the word at `start` in an identifier: `HTTP` in `HTTPServer`, `utf8` in `utf8Text`. */
function endOfWord(text: string, start: number): number {
  let at = start;
  while (classAt(text, at) === UPPER) at++;
  const isPlural = text[at] === 's' && classAt(text, at + 1) !== LOWER;
  if (at - start > 1 && classAt(text, at) === LOWER && !isPlural) return at - 1;
  while (classAt(text, at) === LOWER) at++;
  while (classAt(text, at) === DIGIT) at++;
  return at;
}

const isInIdentifier = (kind: number): boolean => kind !== OTHER && kind !== UNSPACED;

function cutIdentifier(text: string, start: number, end: number, onTerm: OnTerm): void {
  let words = 0;
  let at = start;
  while (at < end) {
    if (text.charCodeAt(at) === UNDERSCORE) {
      at++;
      continue;
    }
    const wordEnd = endOfWord(text, at);
    const isNumber = classAt(text, at) === DIGIT;
    if (wordEnd - at > (isNumber ? 2 : 1))
      onTerm(hashOf(text, at, endOfStem(text, at, wordEnd)), at, wordEnd, false);
    words++;
    at = wordEnd;
  }
  if (words > 1) onTerm(hashOf(text, start, endOfStem(text, start, end)), start, end, true);
}

export function cutIntoTerms(text: string, onTerm: OnTerm): void {
  let at = 0;
  while (at < text.length) {
    const kind = classAt(text, at);
    const start = at;
    at++;
    if (kind === OTHER) continue;
    if (kind === UNSPACED) {
      if (classAt(text, at) === UNSPACED) onTerm(hashOf(text, start, at + 1), start, at + 1, false);
      continue;
    }
    while (isInIdentifier(classAt(text, at))) at++;
    if (at - start <= MAX_IDENTIFIER_CHARS) cutIdentifier(text, start, at, onTerm);
  }
}

/** The term that stands for all of a name. */
export function termOfName(name: string): number | undefined {
  let last: number | undefined;
  cutIntoTerms(name, (term) => (last = term));
  return last;
}
