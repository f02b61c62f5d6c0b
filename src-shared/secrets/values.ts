// What a value looks like, and so whether it can be a secret.
import type { Secret } from './secret';

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'));

const DOUBLE_QUOTED = String.raw`\\?"((?:[^"\\\n]|\\[^"]|\\"(?=\w)){1,4096})\\?"`;
const SINGLE_QUOTED = String.raw`'([^'\n]{1,4096})'`;
/** `hunter2`, not `read(file)`: a word that runs into an opening bracket is code. */
const BARE = String.raw`([^\s"'\x60\\;&|<>()[\]{}]{1,4096})(?=[\s"'\x60\\;&|)]|$)`;
/** A pattern for one word of a shell command. The group that matches is the word without its quotes. */
export const SHELL_WORD = `(?:${DOUBLE_QUOTED}|${SINGLE_QUOTED}|${BARE})`;

const EXAMPLE = /example|placeholder|redacted|change_?me|your[_-]|x{6}|0{12}/i;

const TEMPLATE = anyOf(
  /^\$(?:[A-Z_][A-Z\d_]*|[a-zA-Z_:]+|\d)(?![\w$])/, // $TOKEN, not $ecr3t
  /^%\(?\w+[%)]/, // %TOKEN% and %(token)s
  /^[{<[(]|[$#][{(]|\{\{|<\w[^<>]*>/, // {token}, a${token}, a{{ token }} and a<token>
  /\.\.\.|…|\*\*\*/, // abc...
  /^--?[a-z]/, // --verbose, the next flag
  /^fileb?:|^[.~a-z]{0,12}\/[a-z._-]+(?:\/|$)/, // file://key and ~/keys/a, not aB3/xY9
  /^[A-Z]+(?:_[A-Z\d]+)+$/, // API_TOKEN, a constant's name
  /^ ?[+.,] |^\+.*\+$/, // what lies between the quotes in '--token=' + token + ' now'
);

/** `my-password` and `test_token`, not `test4token`. */
const STAND_IN =
  /^(?:my|your|the|some|new|old|db|user|name|client|pass(?:word|wd|phrase)?|pwd|secret|token|api|access|auth|[cx]srf|key|value|string|here|test|fake|dummy|foo|bar|baz|true|false|null|none|undefined|x|[ _.-]){1,12}$/i;

export const isExample = (value: string): boolean => EXAMPLE.test(value);

function isPlaceholder(value: string): boolean {
  return value.length < 4 || isExample(value) || TEMPLATE.test(value) || STAND_IN.test(value);
}

/** What a program assigns to a constant: `443`, `0xff`, `settings.key`, or `first,` in a list. */
export function isCode(value: string): boolean {
  return /^(?:\d{1,5}|0x[\da-f]+|[a-z_]+(?:\.[a-z_]+)+)$/i.test(value) || value.endsWith(',');
}

/** `Basic authentication.` and `PASSWORD`, not `hunter2`. */
export function isProse(value: string): boolean {
  return /^(?:[A-Z]?[a-z]+(?:[ ,.:/_-]{1,2}[A-Za-z][a-z]*){0,20}|[A-Z_-]+)[.,:]?$/.test(value);
}

/** `ed25519.Ed25519PrivateKey`. */
const QUALIFIED_CLASS = /^\w+\.[A-Z]\w*[a-z]{3}[A-Z][a-z]+$/;
const LETTER_BESIDE_DIGIT = /[A-Za-z]\d|\d[A-Za-z]/g;
/** The `aQ` of `aQ7`, not the `yN` of `myName`. */
const CAPITAL_THAT_STARTS_NO_WORD = /[a-z\d][A-Z](?![a-z]{2})/g;

/** Names change between letters and digits too, or between letter cases, but not this often. */
export function isRandom(value: string): boolean {
  if (value.length < 20 || QUALIFIED_CLASS.test(value)) return false;
  const count = (pattern: RegExp): number => value.match(pattern)?.length ?? 0;
  return count(LETTER_BESIDE_DIGIT) >= 4 || count(CAPITAL_THAT_STARTS_NO_WORD) >= 5;
}

export function isRandomWord(value: string): boolean {
  return /^[\w+/=:-]+$/.test(value) && isRandom(value);
}

/** The last group of a match made with the flag `d`, unless it is a placeholder or `accepts` turns it down. */
export function secretIn(
  match: RegExpExecArray | null,
  kind: string,
  accepts: (value: string) => boolean = () => true,
): Secret | undefined {
  const span = match?.indices?.findLast(Boolean);
  if (!match || !span) return undefined;
  const [start, end] = span;
  const value = match.input.slice(start, end);
  return accepts(value) && !isPlaceholder(value) ? { start, end, kind } : undefined;
}
