// Estimates tokens without a vocabulary. A tokenizer first cuts text into runs of letters, digits, marks and
// spaces. We follow those runs, and add a weight for each feature that tends to cost a token. So ` userName(42)` costs
// `word` for its u, `hump` for its N, `marks` for each bracket and `digits` once, which makes about 5.

/**
 * Tokens of o200k for each feature of a text, as `test/bench/tokens.ts --fit` printed them for 1,655 files.
 * `emojiHalf` and `syllabic` were set, not fitted.
 */
export const WEIGHTS = {
  word: 0.89, // the t of " total"
  wordAfterMark: 0.18, // the t of "cart.total", which often joins the dot
  hump: 0.79, // the N of "userName"
  earlyHump: 1.58, // the B of "aB", a sign of random letters
  capital: 0.11, // each T and the P of "HTTP"
  lateLetter: 0.13, // each small letter past the seventh
  thirdConsonant: 0.33, // the r of "str"
  digits: 1.2, // each group of up to three
  digitsAfterSpace: 2.28,
  marks: 1.04, // the start of a run of punctuation
  secondMark: 0.01,
  lateMark: 0.61,
  rule: 0.03, // each further character of "-----"
  lineEnd: 1.1,
  lineEndAfterMark: 0.19,
  indent: 0.91, // the second space in a row
  accent: 1.41,
  alphabetic: 0.26, // Greek, Cyrillic, Hebrew, Arabic
  syllabic: 0.4, // Indic scripts, Thai
  ideograph: 0.71, // Chinese, Japanese, Korean
  symbol: 1.54,
  emojiHalf: 0.9,
};
const BYTES_PER_TOKEN = 4.1;

type Feature = keyof typeof WEIGHTS;

/** The UTF-16 units of each kind, written as in a character class. The first kind that holds a unit wins. */
const UNITS = {
  vowel: 'aeiouy',
  consonant: 'a-z',
  capital: 'A-Z',
  digit: '0-9',
  space: ' \t',
  newline: '\r\n',
  rule: '-=*#_/~─═',
  mark: '\0-\x7f',
  accent: '\xc0-\u036f\u1e00-\u1eff',
  alphabetic: '\u0370-\u06ff',
  syllabic: '\u0900-\u0e7f',
  ideograph: '\u3000-\ud7ff\uff00-\uffef',
  emojiHalf: '\ud800-\udfff',
  symbol: '\0-\uffff',
};
type Kind = keyof typeof UNITS;
const KINDS = Object.keys(UNITS) as Kind[];

type Run = 'lower' | 'upper' | 'digits' | 'marks' | 'spaces' | 'lines' | 'foreign';

/** What came before a character. Counts stop where more would change nothing, so that there are few states. */
interface State {
  run: Run;
  length: number;
  /** How many consonants end a run of small letters. */
  consonants: number;
}

/** What one character does: the state after it, and the feature that it adds to the cost, if any. */
interface Step {
  next: State;
  feature?: Feature;
}

const LONG_WORD = 7;
const LONG_CLUSTER = 3;
const DIGITS_IN_GROUP = 3;

const stateOf = (run: Run, length = 1, consonants = 0): State => ({ run, length, consonants });

const wordFeature = ({ run, length }: State): Feature =>
  run === 'marks' && length === 1 ? 'wordAfterMark' : 'word';

function smallLetter(before: State, isVowel: boolean): Step {
  const consonants = isVowel ? 0 : Math.min(before.consonants + 1, LONG_CLUSTER);
  if (before.run !== 'lower') {
    const next = stateOf('lower', 1, consonants);
    // The word has begun already in "Total" and in "été".
    const continuesWord = before.run === 'foreign' || (before.run === 'upper' && before.length === 1);
    return continuesWord ? { next } : { next, feature: wordFeature(before) };
  }
  const next = stateOf('lower', Math.min(before.length + 1, LONG_WORD), consonants);
  if (consonants === LONG_CLUSTER) return { next, feature: 'thirdConsonant' };
  if (before.length === LONG_WORD) return { next, feature: 'lateLetter' };
  return { next };
}

function capital(before: State): Step {
  if (before.run === 'upper') return { next: stateOf('upper', 2), feature: 'capital' };
  const next = stateOf('upper');
  if (before.run === 'lower') return { next, feature: before.length < 3 ? 'earlyHump' : 'hump' };
  return { next, feature: wordFeature(before) };
}

function digit({ run, length }: State): Step {
  if (run === 'digits' && length < DIGITS_IN_GROUP) return { next: stateOf('digits', length + 1) };
  return { next: stateOf('digits'), feature: run === 'spaces' ? 'digitsAfterSpace' : 'digits' };
}

function mark({ run, length }: State, isRule: boolean): Step {
  // A mark takes the space before it, and then no longer joins the word after it: " (" and "x", but "(x".
  if (run === 'spaces') return { next: stateOf('marks', 2), feature: 'marks' };
  if (run !== 'marks') return { next: stateOf('marks'), feature: 'marks' };
  const next = stateOf('marks', Math.min(length + 1, 3));
  if (isRule) return { next, feature: 'rule' };
  return { next, feature: length < 3 ? 'secondMark' : 'lateMark' };
}

function space({ run, length }: State): Step {
  if (run !== 'spaces') return { next: stateOf('spaces') };
  const next = stateOf('spaces', 2);
  return length === 1 ? { next, feature: 'indent' } : { next };
}

function newline({ run }: State): Step {
  const next = stateOf('lines');
  if (run === 'lines') return { next };
  return { next, feature: run === 'marks' ? 'lineEndAfterMark' : 'lineEnd' };
}

function step(before: State, kind: Kind): Step {
  switch (kind) {
    case 'vowel':
    case 'consonant':
      return smallLetter(before, kind === 'vowel');
    case 'capital':
      return capital(before);
    case 'digit':
      return digit(before);
    case 'rule':
    case 'mark':
      return mark(before, kind === 'rule');
    case 'space':
      return space(before);
    case 'newline':
      return newline(before);
    default:
      return { next: stateOf('foreign'), feature: kind };
  }
}

/**
 * `step` as two tables, which are several times faster. Each has a row for every state and a cell in it for every
 * kind. `next` names a state by the offset of its row, and a text starts in the first.
 */
function tabulate(): { next: Uint16Array; features: (Feature | undefined)[] } {
  const states: State[] = [];
  const rowOffsets = new Map<string, number>();
  function rowOffsetOf(state: State): number {
    const key = `${state.run} ${state.length} ${state.consonants}`;
    if (!rowOffsets.has(key)) {
      rowOffsets.set(key, states.length * KINDS.length);
      states.push(state);
    }
    return rowOffsets.get(key)!;
  }

  rowOffsetOf(stateOf('lines'));
  const nextRows: number[] = [];
  const features: (Feature | undefined)[] = [];
  // The list grows as steps lead to new states, and the loop goes on to those.
  for (const state of states) {
    for (const kind of KINDS) {
      const { next, feature } = step(state, kind);
      nextRows.push(rowOffsetOf(next));
      features.push(feature);
    }
  }
  return { next: Uint16Array.from(nextRows), features };
}

/** A range such as `a-z`, or one unit. */
const RANGE = /(.)(?:-(.))?/gs;

/** Each UTF-16 unit's place in `KINDS`. */
function kindsOfUnits(): Uint8Array {
  const kinds = new Uint8Array(0x10000);
  // Backwards, so that an earlier kind overwrites a later one.
  for (const kind of KINDS.toReversed()) {
    for (const [, first = '', last = first] of UNITS[kind].matchAll(RANGE)) {
      kinds.fill(KINDS.indexOf(kind), first.charCodeAt(0), last.charCodeAt(0) + 1);
    }
  }
  return kinds;
}

/** Builds a counter with weights of the caller's choice, so that fitting measures the code that ships. */
export function tokenCounter(weights: Partial<typeof WEIGHTS>): (text: string) => number {
  const { next, features } = tabulate();
  const costs = Float64Array.from(features, (feature) => (feature && weights[feature]) ?? 0);
  const kinds = kindsOfUnits();
  return (text) => {
    let tokens = 0;
    let state = 0;
    for (let i = 0; i < text.length; i++) {
      const cell = state + kinds[text.charCodeAt(i)]!;
      tokens += costs[cell]!;
      state = next[cell]!;
    }
    return tokens;
  };
}

/** Built on first use, so that loading a chat page does not pay for the tables. */
let counter: ((text: string) => number) | undefined;

/** About how many tokens a model will count in a text, which may come in pieces that end at line ends. */
export function estimateTokens(...pieces: string[]): number {
  counter ??= tokenCounter(WEIGHTS);
  let tokens = 0;
  for (const piece of pieces) tokens += counter(piece);
  return pieces.some(Boolean) ? Math.max(1, Math.round(tokens)) : 0;
}

/** A rougher estimate, for a file of which only the size is known. */
export function tokensForBytes(bytes: number): number {
  return Math.ceil(bytes / BYTES_PER_TOKEN);
}
