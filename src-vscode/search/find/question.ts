// Reads what the user asks: a few words, a bug report or a stack trace. Its title is its first line.
import { MASK } from '../../secrets/secret';
import type { Role } from './roles';
import { cutIntoTerms, stemOf } from './words';

export interface AskedTerm {
  stem: string;
  /** As it was written, for a row to quote. */
  word: string;
  count: number;
  isInTitle: boolean;
  /** It is among the first `OPENING_CHARS` characters. */
  isInOpening: boolean;
  /** Its share of the `parser` in `parser: …` or `fix(parser): …`. */
  inScope: number;
  /** It stands by itself somewhere, and not only inside a longer identifier. */
  isName: boolean;
  /** It is written as code is: `parse_header`, `parse()`, or in backticks. */
  isCode: boolean;
}

interface QuotedPath {
  /** Its folders and its name, in lower case. */
  steps: string[];
  /** Only for a frame of a stack trace. */
  line?: number;
}

export interface Question {
  terms: AskedTerm[];
  /** Frames come first, from the innermost. */
  paths: QuotedPath[];
  /** It has more than one line. */
  hasBody: boolean;
  /** It is little more than a stack trace. */
  isTrace: boolean;
  /** The kinds of file that it asks for beside source. */
  wantedRoles: Role[];
}

const UNSEEN = { count: 0, isInTitle: false, isInOpening: false, inScope: 0, isName: false, isCode: false };

const COMMON_WORDS = `a about after again all also always am an and any anyone are as at be because been before being both
  but by can cannot could did do does doesn don each even every for from get gets got had has have hello help here hi how
  however if in instead into is isn it its just know like ll make makes may me might more most much must my need needs no
  not now of on once one only or other our out please quite rather re really same see seems should since so some something
  still such than thank thanks that the their them then there these they think this those though through to too try us use
  used using ve very want was way we well were what when where whether which while who why will with without won work works
  would wrong yet you your add added bug chore feat fix fixed fixes issue problem refactor explain code file files adds adding uses fixing working`;
const COMMON = new Set(COMMON_WORDS.split(/\s+/));
/** By the word and not by its stem, since `worker` is no common word. */
const isCommon = (word: string): boolean => COMMON.has(word.toLowerCase());

const OPENING_CHARS = 600;
/** A frame may come with its line of code and a marker, and the trace with a line or two of words. */
const LINES_PER_FRAME = 4;
const SCOPE = /^(?:\w+\((.*?)\)|([\w/.-]+)):/;

/** Words that ask for a kind of file: "tests for the cart", "discount docs". */
const ROLE_WORDS: [Role, RegExp][] = [
  [
    'test',
    /^\W*(?:unit )?(?:tests?|specs?)\b|\b(?:tests?|specs?) (?:for|of|that|cover)|\b(?:tests?|tested|specs?)\W*$/i,
  ],
  [
    'docs',
    /^\W*(?:docs?|documentation)\b(?![:(])|\b(?:in the docs|docs|documentation|documented)(?:\W*$| (?:for|on|about|say))|\b(?:readme|changelog|tutorial)\b/i,
  ],
  ['example', /^\W*examples?\b|\b(?:examples?|samples?|demos?|benchmarks?)(?:\W*$| (?:of|for)\b)/i],
  ['generated', /\b(?:generated|vendored) (?:code|files?)\b/i],
  [
    'other',
    /\b(?:s?css|stylesheets?|workflows?|docker\w*|makefile|(?:ya?ml|json|toml|html|config\w*) files?)\b/i,
  ],
];

export function readQuestion(masked: string): Question {
  const text = withErrorFirst(masked.replaceAll(MASK, ' ').trim());
  const lines = text.split('\n');
  const [title = ''] = lines;
  const terms = termsIn(text, title);
  addJoinedWords(terms, title);
  const scope = termsIn(SCOPE.exec(title)?.slice(1).join(' ') ?? '', '');
  for (const asked of terms.values()) asked.inScope = scope.has(asked.stem) ? 1 / scope.size : 0;
  const paths = pathsIn(text);
  const frames = paths.filter(({ line }) => line !== undefined).length;
  const hasBody = lines.length > 1;
  // In a report, "the test fails" tells how the fault showed, and not where it is.
  const wanted = hasBody ? [] : ROLE_WORDS.filter(([, words]) => words.test(title));
  return {
    terms: [...terms.values()],
    paths,
    hasBody,
    isTrace: hasBody && frames * LINES_PER_FRAME >= lines.length,
    wantedRoles: wanted.map(([role]) => role),
  };
}

/** `src/cart.py` or `cart.py`, and then a frame's line: `:12`, `", line 12` or `(12,`. */
const PATH =
  /(?<![\p{L}\d_@+./\\-])((?:[\p{L}\d_@+./\\-]|\[[\w.]{1,40}\](?=\/)){3,300})(?:(?::|", line |\((?=\d+[,)])| on line |:line )(\d{1,7}))?/gu;
/** What a browser puts around a path: `http://localhost:5173` before it, and `?t=171` after. */
const AROUND_A_URL = /\bhttps?:\/\/[\w.-]{1,100}(?::\d+)?|\?[\w=&.-]{1,100}(?=:\d)/g;
/** `com.shop.Cart.total(Cart.java:2)`, whose package is the file's folder. */
const JVM_FRAME = /(?<![\w.])((?:[a-z]\w*\.){1,20})[\w$]+\.[\w$<>]+\((\w+\.(?:java|scala):\d+)/g;

const withPlainPaths = (text: string): string =>
  text
    .replace(AROUND_A_URL, '')
    .replace(JVM_FRAME, (_, pack: string, file: string) => pack.replaceAll('.', '/') + file);

function pathsIn(text: string): QuotedPath[] {
  const paths: QuotedPath[] = [];
  const frames: QuotedPath[] = [];
  for (const [, written = '', line] of withPlainPaths(text).matchAll(PATH)) {
    const path = written.toLowerCase().replace(/\.+$/, '');
    if (!/[\p{L}\d_][./\\]+[\p{L}_]/u.test(path)) continue;
    const steps = path.split(/[/\\]+/).filter(Boolean);
    if (line) frames.push({ steps, line: Number(line) });
    else paths.push({ steps });
  }
  // Python and pytest print the innermost frame last.
  const inOrder = frames.some(({ steps }) => steps.at(-1)?.endsWith('.py')) ? frames.reverse() : frames;
  return [...inOrder, ...paths];
}

/** A Python traceback's first line is always the same, so its last, which names the error, is made the title. */
function withErrorFirst(text: string): string {
  const [first = '', ...others] = text.split('\n');
  return first.startsWith('Traceback (') ? [...others.slice(-1), ...others.slice(0, -1)].join('\n') : text;
}

/** Each term of the text once, but for common words. */
function termsIn(text: string, title: string): Map<string, AskedTerm> {
  const terms = new Map<string, AskedTerm>();
  const isWordChar = (at: number): boolean => /\w/.test(text[at] ?? '');
  cutIntoTerms(text, (_, start, end, isWhole) => {
    const word = text.slice(start, end);
    const isName = !isWordChar(start - 1) && !isWordChar(end);
    const isMember = text[start - 1] === '.' && isWordChar(start - 2);
    const isCode = isName && (isWhole || isMember || text[end] === '(' || text[end] === '`');
    if (isCommon(word) && !isCode && isName) return;
    const stem = stemOf(word);
    const asked = terms.get(stem) ?? { ...UNSEEN, stem, word };
    asked.count++;
    asked.isInTitle ||= start < title.length;
    asked.isInOpening ||= start < OPENING_CHARS;
    asked.isName ||= isName;
    asked.isCode ||= isCode;
    terms.set(stem, asked);
  });
  return terms;
}

/** Each word, and the one after it. */
const WORD_PAIR = /\b([a-z]{2,})(?=[ -]([a-z]{2,})\b)/gi;

/** "rate limit" and `rate-limit` may be written `rateLimit` in the code. */
function addJoinedWords(terms: Map<string, AskedTerm>, title: string): void {
  const seenOnce = { count: 1, isInTitle: true, isName: true };
  for (const { 1: first = '', 2: second = '', index } of title.matchAll(WORD_PAIR)) {
    const word = title.slice(index, index + first.length + 1 + second.length);
    const stem = stemOf(word);
    if (terms.has(stem) || [first, second].every(isCommon)) continue;
    terms.set(stem, { ...UNSEEN, ...seenOnce, stem, word });
  }
}
