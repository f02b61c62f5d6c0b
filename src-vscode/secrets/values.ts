// What a value looks like, and so whether it can be a secret.
import { anyOf, wordsOf } from './patterns';
import type { Secret } from './secret';

const DOUBLE_QUOTED = String.raw`\\?"((?:[^"\\\n]|\\[^"]|\\"(?=\w)){1,4096})\\?"`;
const SINGLE_QUOTED = String.raw`'([^'\n]{1,4096})'`;
/** `hunter2`, not `read(file)`: a word that runs into an opening bracket is code. */
const BARE = String.raw`([^\s"'\x60\\;&|<>()[\]{}]{1,4096})(?=[\s"'\x60\\;&|)]|$)`;
/** A pattern for one word of a shell command. The group that matches is the word without its quotes. */
export const SHELL_WORD = `(?:${DOUBLE_QUOTED}|${SINGLE_QUOTED}|${BARE})`;

const EXAMPLE =
  /example|placeholder|redacted|change[_ -]?me|^change[_ -]?(?:it|this)(?:[ _-][a-z]|$)|replace[_ -]?(?:me|this|with)|your[ _-]|x{6}|0{12}|^(.)\1+$/i;

const TEMPLATE = anyOf(
  /^\$\$?(?:[A-Z_][A-Z\d_]*|[a-z\d]+(?:_[a-z\d]+)+|env:\w+|[a-zA-Z][a-z]*(?:[A-Z][a-z]+)*[12]?|\d)(?:$|[\s"'\\[.,/:]|->|[_-]?\$\w+$)/, // $TOKEN, not $ecr3t
  /\$[A-Z]{2,}_[A-Z]{2}/, // db-$DB_NAME
  /^\$\(.*\)$/, // $(cat token)
  /^%[\w.]+%$|^%(?:env)?\([\w:.-]+\)/, // %TOKEN% and %(token)s
  /^[{<[(][\w\s.,:$%#"'/|=-]*(?:[}>\])]|$)/, // {token}
  /[$#]\{[\w\s{!?]|\$\([a-z]{2,}\d*[ )]|\$\([A-Za-z_.]+\)|\{\{|<[a-zA-Z][\w -]*>/, // a${token}, a$(cat b) and a<token>
  /\.\.\.|…|\*\*\*/, // abc...
  /^--?[a-z][a-z-]*(?:=|$)/, // --verbose, the next flag
  /^fileb?:|^[.~a-z]{0,12}\/[a-z._-]+(?:\/|$)/, // file://key and ~/keys/a, not aB3/xY9
  /^[A-Z]+(?:_[A-Z][A-Z\d]*)+(?:_\d)?$/, // API_TOKEN, a constant's name
  /^ ?[+.,] |^\+.*\+$/, // what lies between the quotes in '--token=' + token + ' now'
);

/** `my-password` and `test_token`, not `test4token`. */
const STAND_IN_WORDS = wordsOf(
  `my your the a some new old db database user name client pass(?:word|wd|phrase)? pwd secret token api access auth
  [cx]srf key value string random thing goes here insert enter todo tbd fixme test fake dummy sample mock wrong bad
  (?:in)?valid foo bar baz true false null none undefined x`,
);
const STAND_IN = new RegExp(`^(?:${STAND_IN_WORDS}|[ _.-]){1,12}$`, 'i');

/** A switch, a state, a type or an algorithm. */
const SETTINGS = wordsOf(
  String.raw`(?:en|dis)abled? yes auto default always never on_create required optional empty unset (?:not.?)?set
  missing expired incorrect hidden masked hashed encrypted (?:auto.?)?generated? random prompt ask include omit
  same-origin allow deny read write inherit files(?:\s.*)? compat plain(?:text)? basic bearer digest oauth2? oidc ldap
  saml trust (?:secure)?string text (?:var)?char(?:\(\d+\).*)? binary buffer latest header query bytes bool(?:ean)? u?int(?:eger|\d+)? number float
  object [sb]crypt argon2\w* pbkdf2\S* (?:scram-)?sha-?\d+ [hre]s\d{3} base64 utf-?8 seconds minutes hours days`,
);
const SETTING = new RegExp(`^(?:${SETTINGS})[!?]?$`, 'i');
/** `0.5`, `128k`, `15m`, `1_000`. Only its name tells whether a run of digits is a password. */
const QUANTITY = /^-?\d[\d_]*[._]\d+$|^\d+ ?(?:[kmg]i?b?|m?s|h|d|min|(?:second|minute|hour|day)s?)$/i;

export const isExample = (value: string): boolean => EXAMPLE.test(value);

export const isTemplate = (value: string): boolean =>
  /^[$<%{].*[>%})A-Z]$|\{\{/.test(value) && TEMPLATE.test(value);

export function isPlaceholder(value: string): boolean {
  if (value.length < 4 || isExample(value)) return true;
  return [TEMPLATE, STAND_IN, SETTING, QUANTITY].some((pattern) => pattern.test(value));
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

const RUN_OF_ONE_CLASS = /[a-z]+|[A-Z]+|\d+|[^a-zA-Z\d]/g;

/** What a generator makes of every sign on the keyboard. By chance it may hold `$(` or look like a pattern. */
export function isJumble(value: string): boolean {
  if (value.length < 16 || /\$\{\w|\{\{ ?[\w.]{3}|\[\w-\w|\(\?[=:]|:\/\//.test(value)) return false;
  const signs = new Set(value.match(/[^\w\s.,:'"/-]/g));
  const runs = value.match(RUN_OF_ONE_CLASS)?.length ?? 0;
  const mixes = value.match(LETTER_BESIDE_DIGIT)?.length ?? 0;
  return signs.size >= 3 && mixes >= 2 && runs >= 0.45 * value.length;
}

const SAMPLE_WORDS = `(?:${STAND_IN_WORDS}|abc|def|asd|xyz|[_.-]){0,6}`;
const NUMBERED_SAMPLE = new RegExp(String.raw`^(?=\D)${SAMPLE_WORDS}\d{1,9}${SAMPLE_WORDS}$|^1234\d*$`);

/** `abc123`, `new_password1` and `test-token-2`, which programs and their tests use as samples. Not `monkey12`. */
export const isNumberedSample = (value: string): boolean => NUMBERED_SAMPLE.test(value);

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
