/** Tokens of o200k for each feature of a text, as printed by `test/bench/tokens.ts --fit`. */
export const WEIGHTS = {
  word: 0.89,
  wordAfterMark: 0.18,
  hump: 0.79,
  earlyHump: 1.58,
  capital: 0.11,
  lateLetter: 0.13,
  thirdConsonant: 0.33,
  digits: 1.2,
  digitsAfterSpace: 2.28,
  marks: 1.04,
  secondMark: 0.01,
  lateMark: 0.61,
  rule: 0.03,
  lineEnd: 1.1,
  lineEndAfterMark: 0.19,
  indent: 0.91,
  accent: 1.41,
  alphabetic: 0.26,
  syllabic: 0.4,
  ideograph: 0.71,
  symbol: 1.54,
  emojiHalf: 0.9,
};
const BYTES_PER_TOKEN = 4.1;

type Feature = keyof typeof WEIGHTS;

/** Written as in a character class. The first that holds a UTF-16 unit gives it its kind. */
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

/** What came before a character: the sort of run, its length, and the consonants at its end. */
type State = [
  run: 'lower' | 'upper' | 'digits' | 'marks' | 'spaces' | 'lines' | 'foreign',
  length: number,
  consonants?: number,
];

/** Follows how the tokenizer cuts text before it looks anything up. Lengths are capped to keep states few. */
function step([run, length, consonants = 0]: State, kind: Kind): [State, Feature?] {
  const longer = (of: State[0], cap: number): number => (run === of ? Math.min(length + 1, cap) : 1);
  const word = run === 'marks' && length === 1 ? 'wordAfterMark' : 'word';
  switch (kind) {
    case 'vowel':
    case 'consonant': {
      const cluster = kind === 'vowel' ? 0 : Math.min(consonants + 1, 3);
      const next: State = ['lower', longer('lower', 7), cluster];
      if (run === 'foreign' || (run === 'upper' && length === 1)) return [next];
      if (run !== 'lower') return [next, word];
      return cluster === 3 ? [next, 'thirdConsonant'] : length === 7 ? [next, 'lateLetter'] : [next];
    }
    case 'capital':
      if (run === 'lower') return [['upper', 1], length < 3 ? 'earlyHump' : 'hump'];
      return [['upper', longer('upper', 2)], run === 'upper' ? 'capital' : word];
    case 'digit':
      if (run === 'digits' && length < 3) return [['digits', length + 1]];
      return [['digits', 1], run === 'spaces' ? 'digitsAfterSpace' : 'digits'];
    case 'rule':
    case 'mark': {
      // A mark takes the space before it, and then no longer joins the word after it.
      if (run !== 'marks') return [['marks', run === 'spaces' ? 2 : 1], 'marks'];
      return [
        ['marks', longer('marks', 3)],
        kind === 'rule' ? 'rule' : length < 3 ? 'secondMark' : 'lateMark',
      ];
    }
    case 'space':
      return run === 'spaces' && length === 1 ? [['spaces', 2], 'indent'] : [['spaces', longer('spaces', 2)]];
    case 'newline':
      return run === 'lines'
        ? [['lines', 1]]
        : [['lines', 1], run === 'marks' ? 'lineEndAfterMark' : 'lineEnd'];
    default:
      return [['foreign', 1], kind];
  }
}

/** `step` as tables, which are several times faster. A state is the offset of its row. */
function tabulate(): { next: Uint16Array; features: (Feature | undefined)[] } {
  const states: State[] = [['lines', 1]];
  const rows = new Map([[states.join(), 0]]);
  const next: number[] = [];
  const features: (Feature | undefined)[] = [];
  for (const state of states) {
    for (const kind of KINDS) {
      const [after, feature] = step(state, kind);
      const key = after.join();
      if (!rows.has(key)) rows.set(key, states.push(after) - 1);
      next.push(rows.get(key)! * KINDS.length);
      features.push(feature);
    }
  }
  return { next: Uint16Array.from(next), features };
}

/** Each UTF-16 unit's place in `KINDS`. */
function kindsOfUnits(): Uint8Array {
  const kinds = new Uint8Array(0x10000);
  for (const kind of KINDS.toReversed()) {
    for (const [, first = '', last = first] of UNITS[kind].matchAll(/(.)(?:-(.))?/gs))
      kinds.fill(KINDS.indexOf(kind), first.charCodeAt(0), last.charCodeAt(0) + 1);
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

let count: ((text: string) => number) | undefined;

/** About how many tokens a model will count in `text`. */
export function estimateTokens(text: string): number {
  count ??= tokenCounter(WEIGHTS);
  return text === '' ? 0 : Math.max(1, Math.round(count(text)));
}

/** A rougher estimate, for a file of which only the size is known. */
export function tokensForBytes(bytes: number): number {
  return Math.ceil(bytes / BYTES_PER_TOKEN);
}
