// Finds the names of secrets in a text, and takes the values that are given to them. `findNamedValue`, at the end,
// starts it. Commands, headers and addresses come first, since they have the same syntax in any file.
import { candidatesFor, textBefore, type NameInText } from './assignments';
import {
  BROAD_NAME,
  HEADER,
  isSecretName,
  NAME_SUFFIX,
  NAME_WORDS,
  nameKindOf,
  PUBLIC_NAME,
  SOME_KEY,
  type NameKind,
} from './names';
import type { Secret } from './secret';
import { IN_COMMAND } from './shapes';
import { matchAt, SHELL_WORD, spanAt, type Cue, type FileKind } from './syntax';
import { isCode, isPlaceholder, isProse, isRandom, isRandomWord, isSecretValue, secretIn } from './values';

const has = ({ text, end }: NameInText, pattern: RegExp): boolean => matchAt(pattern, text, end) !== null;

function take(place: NameInText, pattern: RegExp, kind: string, accepts?: (value: string) => boolean): void {
  const secret = secretIn(matchAt(pattern, place.text, place.end), kind, accepts);
  if (secret) place.found.push(secret);
}

/** `: `, ` = "`, `"] => '` or, between two arguments, `', '`. */
const SIGN = String.raw`\\?["']?\]? {0,8}(?:[:=]|=>|:=|,(?= ?["'\x60])) {0,8}\[?\\?["'\x60]?`;
const VALUE_END = String.raw`(?=[\s"'\x60\\,;&]|$)`;
const AFTER_SIGN = new RegExp(String.raw`${SIGN}([\w.~+/-]{8,4096}={0,2})${VALUE_END}`, 'dy');
const AFTER_EQUALS = new RegExp(`=${SHELL_WORD}`, 'dy');
const AFTER_SPACE = new RegExp(` ${SHELL_WORD}`, 'dy');

const SCHEMES = 'Bearer|Basic|Token|Bot|(?:Api-?|Shared)?Key|Negotiate|NTLM|OAuth|JWT|DPoP|SSWS|Splunk';
const AFTER_SCHEME = new RegExp(
  String.raw`${SIGN}(?:${SCHEMES}) ([\w.~+/=:|-]{6,8192})(?:${VALUE_END}|(?=[)\]}]))`,
  'diy',
);

/** Any other scheme. The group is its token, or its parameters: `Digest username="ann", response="6629f…"`. */
const AFTER_ANY_SCHEME = new RegExp(
  String.raw`${SIGN}[A-Za-z][\w-]{1,40} ((?:[\w-]{1,40}=(?:\\?"[^"\n]{0,1024}"|[^\s,"']{1,1024}),? ?){1,20}|[\w.~+/=:-]{1,1024})`,
  'dy',
);
/** A token or a parameter's value, with the `=` that pads base64. */
const WORD_IN_HEADER = /[\w.~+/:%-]{12,}(?:=+(?=$|[\s,]|\\?"(?:$|[\s,])))?/g;

/** A scheme that is not known may be the first word of a sentence, so only what mixes letters and digits is taken. */
function takeAfterAnyScheme({ text, end, found }: NameInText): void {
  const [from = 0, to = 0] = spanAt(AFTER_ANY_SCHEME, text, end) ?? [];
  for (const { 0: word, index } of text.slice(from, to).matchAll(WORD_IN_HEADER)) {
    if (!/\d[a-z]+\d|[a-z]\d+[a-z]/i.test(word) || isPlaceholder(word)) continue;
    found.push({ start: from + index, end: from + index + word.length, kind: 'authorization header' });
  }
}

/** `Authorization: Bearer abc123`, not `Authorization: Basic authentication` or `X-Api-Key: config.key2`. */
function takeHeaderValue(place: NameInText): void {
  const hasDigitsAndNoDots = (value: string): boolean => /\d/.test(value) && !value.includes('.');
  const needsScheme = place.name.toLowerCase() === 'authorization';
  take(place, AFTER_SCHEME, 'authorization header', (value) => !isProse(value) && !/^[a-z_]+=$/.test(value));
  if (/authorization$/i.test(place.name)) takeAfterAnyScheme(place);
  take(place, AFTER_SIGN, 'authorization header', needsScheme ? isRandom : hasDigitsAndNoDots);
}

/** `MAX_TOKEN=128000`, not `DB_PASSWORD=128000`. */
const isLimit = ({ name }: NameInText, value: string): boolean =>
  /^\d{1,9}$/.test(value) && nameKindOf(name) !== 'password';

/** Messages also put a plain word after a flag. In a command it is quoted, or last, or before another flag. */
const PLAIN_ARGUMENT =
  / (?:["'][a-z]|(?!instead|option|flag|argument|parameter|required|with|that|when)[a-z]{4,64}(?= -| \\|\n|$))/y;

/** `--token=abc123` and `--password opensesame -v`, not `--token=VALUE` or `Pass --token instead`. */
function takeFlagValue(place: NameInText): void {
  take(place, AFTER_EQUALS, IN_COMMAND, (value) => !/^[A-Z]+[.,]?$/.test(value) && !isLimit(place, value));
  take(place, AFTER_SPACE, IN_COMMAND, (value) => !isProse(value) || has(place, PLAIN_ARGUMENT));
}

/** `API_TOKEN`, `-eAPI_TOKEN` and npm's `_authToken`, not `apiToken`. */
const VARIABLE = /^(?:-e?)?[A-Z_][A-Z\d_]*$|^_(?:auth|authToken|password)$/;
/** `login(PASSWORD=user_input)`: a keyword argument that passes a variable. */
const LAST_ARGUMENT = /=[a-z_]{1,80}\s{0,80}\)/iy;
/** `const MAX_TOKEN=limit`: with no quote, a constant is given another name's value. */
const DECLARED = /(?<=(?:^|[\n;{])[ \t]{0,40}(?:export )?(?:const|let|var|val) \w{1,80})=[a-zA-Z_]/y;

/** `API_TOKEN=abc123`, not `settings.API_TOKEN=limit`. */
function isVariable({ text, name, end }: NameInText): boolean {
  return VARIABLE.test(name) && text[end - name.length - 1] !== '.';
}

function takeVariableValue(place: NameInText): void {
  if (has(place, LAST_ARGUMENT) || has(place, DECLARED)) return;
  take(place, AFTER_EQUALS, 'secret variable', (value) => !isCode(value) && !isLimit(place, value));
}

/** `host=db password=`, as libpq writes it, and Redis's `cache:6379,password=`. */
const AMONG_KEYWORDS =
  /(?<=\b(?:host|port|dbname|user|sslmode)=[^\s,]{1,128} password|\w:\d{2,5},(?:\w{1,40}=[\w.]{1,40},){0,8}password)/y;

/** ODBC's `{a;b}`, or a word up to the next field. */
const IN_CONNECTION_STRING = new RegExp(
  String.raw`=(?:\{([^{}\n]{0,128}[;!@#][^{}\n]{0,128})\}|([^\s"'\x60;&,]{1,256}?)(?=,\w{1,40}=|&amp;|<\/)|${SHELL_WORD})`,
  'dy',
);

/** `Server=db;Pwd=`, `Server=db; Password=` and `?password=`, not `connect(password=`. */
function isInConnectionString(place: NameInText): boolean {
  const { text, name, end } = place;
  if (!/^(?:password|pwd)$/i.test(name)) return false;
  const start = end - name.length;
  return (
    /[;?&]/.test(text.charAt(start - 1)) || text.startsWith('; P', start - 2) || has(place, AMONG_KEYWORDS)
  );
}

/** `$env:DB_PASSWORD = "hunter2"`. PowerShell allows the spaces, but then wants the quotes. */
const POWERSHELL_VALUE = new RegExp(String.raw`(?<=\$env:\w{1,80}) ?= ?(?=["'])${SHELL_WORD}`, 'diy');
/** `-Ddb.password=`, `--set db.password=` and `export db_password=`, not `db.password=` alone. */
const SET_BY_COMMAND =
  /(?<=(?: -[DP]| (?:--set(?:-string)?|--from-literal|--build-arg|--env|-var|-e)[ =](?:\S{1,200},)?|\bexport )["']?[\w.-]{1,120})/y;

/** Where the syntax says that the value is a literal, any value will do that is no placeholder. */
function takeAnyValue(place: NameInText): void {
  if (place.name.startsWith('--')) {
    takeFlagValue(place);
  } else if (has(place, POWERSHELL_VALUE)) {
    take(place, POWERSHELL_VALUE, 'secret variable');
  } else if (isVariable(place)) {
    takeVariableValue(place);
  } else if (place.text[place.end] === '=' && has(place, SET_BY_COMMAND)) {
    take(place, AFTER_EQUALS, IN_COMMAND, (value) => !isCode(value) && !isLimit(place, value));
  } else if (isInConnectionString(place)) {
    take(
      place,
      IN_CONNECTION_STRING,
      'password in a connection string',
      (value) => !/^[A-Z_]+$/.test(value) && !isCode(value),
    );
  }
}

/** As in `aws configure set NAME VALUE`. */
const AFTER_SET = /(?<= set \S{1,120})/y;

/** In any syntax, a value will do that looks random. */
function takeRandomValue(place: NameInText): void {
  if (place.text[place.end] === ' ' && has(place, AFTER_SET))
    take(place, AFTER_SPACE, IN_COMMAND, isRandomWord);
  const isAws = /^aws|secret_?access_?key/i.test(place.name);
  take(place, AFTER_SIGN, isAws ? 'AWS secret key' : 'secret value', isRandom);
}

function takeValueInCommand(place: NameInText): void {
  const { name } = place;
  if (HEADER.test(name)) {
    takeHeaderValue(place);
    takeRandomValue(place);
  } else if (isInConnectionString(place)) {
    takeAnyValue(place);
    takeRandomValue(place);
  } else if (isSecretName(name)) {
    // The shell's PWD is the working folder.
    if (PUBLIC_NAME.test(name) || name === 'PWD') return;
    if (!BROAD_NAME.test(name)) takeAnyValue(place);
    takeRandomValue(place);
  } else if (SOME_KEY.test(name)) {
    take(place, AFTER_EQUALS, 'secret variable', isRandomWord);
    take(place, AFTER_SIGN, 'secret variable', isRandomWord);
  }
}

/** A lone `pass` is as often the opposite of `fail`, unless a user is named just before it. */
function kindOf(place: NameInText): NameKind {
  const isLonePass = /^\$?pass$/i.test(place.name);
  return isLonePass && !/user|login/i.test(textBefore(place)) ? 'vague' : nameKindOf(place.name);
}

function takeAssignedValue(place: NameInText): void {
  const { text, name, found } = place;
  for (const { span, isDoubtful } of candidatesFor(place)) {
    if (!span) continue;
    const nameKind = kindOf(place);
    if (isDoubtful && nameKind === 'vague') continue;
    const file = isDoubtful ? { ...place.file, holdsSampleWords: true } : place.file;
    const [start, end] = span;
    if (isSecretValue({ name, nameKind, value: text.slice(start, end), file })) {
      found.push({ start, end, kind: nameKind === 'password' ? 'password' : 'secret value' });
    }
  }
}

/** The last word of a name that a value may follow: the `token` of `api_token =`, not of `tokenize(`. */
const LAST_WORD = new RegExp(
  String.raw`(?:${NAME_WORDS.join('|')})(?:${NAME_SUFFIX})?(?=[\s\\"'\x60\]:=<>([?,|])`,
  'iy',
);
const NAME_BEFORE = /(?<=([\w-]{1,80}))/y;

const DOTTED_NAME_BEFORE = /(?<=([\w.-]{1,120}))/y;

/** The start of a value of 1,000 characters or more. Other patterns give up on one, which keeps the search linear. */
const LONG_VALUE = /[\s\\"'`\]:=>|]{1,80}(?:[A-Za-z]{2,20} )?([\w.~+/=:%|\\!@#$^&*-]{1000})/dy;
const REST_OF_WORD = /[^\s"'`<,;]*/y;

/** Gives the offset at which the value ends, since nothing in it need be searched again. */
function takeLongValue(text: string, nameEnd: number, found: Secret[]): number | undefined {
  const span = spanAt(LONG_VALUE, text, nameEnd);
  if (!span || !isRandom(text.slice(...span))) return undefined;
  const end = span[1] + (matchAt(REST_OF_WORD, text, span[1])?.[0].length ?? 0);
  found.push({ start: span[0], end, kind: 'secret value' });
  return end;
}

function findNamedValue(text: string, at: number, found: Secret[], fileKind: () => FileKind): number | void {
  const lastWord = matchAt(LAST_WORD, text, at)?.[0];
  if (lastWord === undefined) return;
  const file = fileKind();
  const end = at + lastWord.length;
  const name = matchAt(NAME_BEFORE, text, end)?.[1] ?? '';
  takeValueInCommand({ text, file, name, end, found });

  const dottedName = matchAt(DOTTED_NAME_BEFORE, text, end)?.[1] ?? '';
  if (!isSecretName(dottedName) || PUBLIC_NAME.test(name)) return;
  // A header and a cookie have syntax of their own.
  if (!/(?:cookie|authorization)\d*$/i.test(name))
    takeAssignedValue({ text, file, name: dottedName, end, found });
  return takeLongValue(text, end, found);
}

/** A cue has three characters, so `pw` is found with what follows it. */
const startsOf = (word: string): string[] =>
  word.length > 2 ? [word.slice(0, 3)] : [...' \t=:"\'>'].map((next) => word + next);
const WORD_STARTS = new Set(NAME_WORDS.flatMap(startsOf));

export const NAME_CUES: Cue[] = [...WORD_STARTS].map((text) => ({
  text,
  ignoresCase: true,
  find: findNamedValue,
}));
