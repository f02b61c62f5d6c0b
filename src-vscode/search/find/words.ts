// Cuts any text into search terms. `parseHeaders(x)` gives three: `parse`, `headers`, and all of `parseheaders`.
// A term is the hash of such a word, so an index holds no text, and cutting makes no strings.
// Only a question's words are stemmed: `parser` is looked for as `parse`, `parsed`, `parsing` and its other forms.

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

// `hashOf` is given English endings that no text may have shown yet.
for (const letter of 'abcdefghijklmnopqrstuvwxyz') learn(letter.charCodeAt(0));

const EMPTY_HASH = 0x811c9dc5 | 0;

/** FNV-1a of the lower case. It can go on from an earlier hash, so `parse_header` is `parseHeader`. */
function hashOf(text: string, start: number, end: number, earlier = EMPTY_HASH): number {
  let hash = earlier;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ lowered[text.charCodeAt(at)]!, 0x01000193);
  return hash;
}

/** The end of the word at `start` in an identifier: `HTTP` in `HTTPServer`, `utf8` in `utf8Text`. */
function endOfWord(text: string, start: number): number {
  let at = start;
  while (classAt(text, at) === UPPER) at++;
  if (at - start > 1 && classAt(text, at) === LOWER) {
    const isPlural = text[at] === 's' && classAt(text, at + 1) !== LOWER;
    if (!isPlural) return at - 1;
  }
  while (classAt(text, at) === LOWER) at++;
  while (classAt(text, at) === DIGIT) at++;
  return at;
}

/** Gives the identifier's end. */
function cutIdentifier(text: string, start: number, onTerm: OnTerm): number {
  let words = 0;
  let whole = EMPTY_HASH;
  let at = start;
  for (let kind = classAt(text, at); kind !== OTHER && kind !== UNSPACED; kind = classAt(text, at)) {
    if (kind === JOINER) {
      at++;
      continue;
    }
    const end = endOfWord(text, at);
    const term = hashOf(text, at, end);
    const isTooShort = end - at <= (kind === DIGIT ? 2 : 1);
    if (!isTooShort && end - start <= MAX_IDENTIFIER_CHARS) onTerm(term, at, end, false);
    whole = words === 0 ? term : hashOf(text, at, end, whole);
    words++;
    at = end;
  }
  if (words > 1 && at - start <= MAX_IDENTIFIER_CHARS) onTerm(whole, start, at, true);
  return at;
}

export function cutIntoTerms(text: string, onTerm: OnTerm): void {
  let at = 0;
  while (at < text.length) {
    const kind = classAt(text, at);
    if (kind === UNSPACED && classAt(text, at + 1) === UNSPACED)
      onTerm(hashOf(text, at, at + 2), at, at + 2, false);
    at = kind === OTHER || kind === UNSPACED ? at + 1 : cutIdentifier(text, at, onTerm);
  }
}

/** The term that stands for all of a name. */
export function termOfName(name: string): number {
  let last = EMPTY_HASH;
  cutIntoTerms(name, (term) => (last = term));
  return last;
}

/** What English adds to a word. */
const ENDINGS = `izations ization ations ation ators ator ating ated ates ate izing ized izer izes ize
  ions ion ings ing ers er ies ied es ed ly e y s`.split(/\s+/);
/** The last letter of `class` is no plural's. */
const STEM = new RegExp(`^(.{${MIN_STEM_CHARS},}?)(?:${ENDINGS.join('|')})(?<!ss)$`);

/** `parses`, `parsed` and `Parser` give `pars`, and `wrapped` gives `wrap`. */
export function stemOf(word: string): string {
  const plain = word.replace(/[_ -]/g, '').toLowerCase();
  const stem = STEM.exec(plain)?.[1] ?? plain;
  return stem.length > MIN_STEM_CHARS ? stem.replace(/(\D)\1$/, '$1') : stem;
}

/** The terms of a word and of the others with its stem. */
export function formsOf(word: string): number[] {
  const stem = stemOf(word);
  const forms = [termOfName(word.replace(/[ -]/, '_'))];
  if (stem.length < MIN_STEM_CHARS) return forms;
  for (const start of /\d$/.test(stem) ? [stem] : [stem, stem + stem.at(-1)]) {
    const hash = termOfName(start);
    forms.push(hash, ...ENDINGS.map((ending) => hashOf(ending, 0, ending.length, hash)));
  }
  return forms;
}

/**
 * Matches wherever one of the stems may stand, even as `rate_limit`. It goes on to the end of the line, and takes a
 * brace on the next, by which a definition is told.
 */
export function patternOf(stems: string[]): RegExp {
  // In lower case, `İ` becomes two characters, which do not match it.
  const spellings = stems.map((stem) => [...stem].join('_*').replaceAll('i_*\u0307', '(?:İ|i\u0307)'));
  return new RegExp(`(?:${spellings.join('|')})[^\\n]*(?:\\n[ \\t]*\\{$)?`, 'gim');
}

/** The lines that `pattern` matches. They give a question's terms the same facts as the whole text does. */
export function linesWith(pattern: RegExp, text: string): string {
  let lines = '';
  for (let match = pattern.exec(text); match?.[0]; match = pattern.exec(text)) {
    lines += `${text.slice(text.lastIndexOf('\n', match.index) + 1, pattern.lastIndex)}\n`;
  }
  return lines;
}
