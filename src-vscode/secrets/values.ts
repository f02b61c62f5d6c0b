// Judges a value. Is it a placeholder, prose or code, or does it look random? `isSecretValue`, at the end, weighs
// all that for a literal that is assigned to a secret's name.
import { isAboutSecret, type NameKind } from './names';
import type { Secret } from './secret';
import { anyOf, wordsOf, type FileKind } from './syntax';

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

/** `k9Xq7Lm2…` changes between letters and digits, or between letter cases, more often than a name like `sha256Sum`. */
export function isRandom(value: string): boolean {
  if (value.length < 20 || QUALIFIED_CLASS.test(value)) return false;
  const count = (pattern: RegExp): number => value.match(pattern)?.length ?? 0;
  return count(LETTER_BESIDE_DIGIT) >= 4 || count(CAPITAL_THAT_STARTS_NO_WORD) >= 5;
}

const RUN_OF_ONE_CLASS = /[a-z]+|[A-Z]+|\d+|[^a-zA-Z\d]/g;

/** A generated password such as `k9$(Xq]7*Lm2^z!R`. By chance it may look like a template or a regular expression. */
function isJumble(value: string): boolean {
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

interface Assigned {
  name: string;
  nameKind: NameKind;
  value: string;
  file: FileKind;
}

/** Where a secret is kept, or what it must look like. */
const NO_SECRET = anyOf(
  /^[a-z][\w+.-]*:\/\/|^(?:arn|urn|vault|op|env|file|classpath|ref\+\w+|secret):/, // an address
  /^(?:[a-zA-Z]:\\|\.{0,2}\/$)|^[\w.~-]*(?:[/\\][a-z\d_.:*@-]+){2}/, // C:\keys and projects/7/secrets
  /^[\w./-]+\.(?:txt|json|ya?ml|pem|key|crt|jks|p12|html?|php|[jt]sx?|py|xml|conf|env|svg|png|gpg|enc)$/,
  /^[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,6}$/, // an e-mail address
  /\{\$?\w*\}|(?:^|\W)%[sdvr]\b|%[sdv]$|%\{|<%|^@[\w.-]+@$|^@[a-zA-Z.]{3,}\(|^@[a-z]+\/|^__[\w-]+__$|^ENC[([]|^[?:][a-z_]+$/, // a template's slot
  /^\^.*\$$|\\[dsw][+*{]|\[\w-\w|\(\?[=:]|^\.[*+]|\.[*+]$/, // a regular expression
  /^(?:npm|workspace|github|link|catalog):|^[~^<>=v]{0,2}\d+\.(?:\d+|x)\b/, // a version of `basic-auth`
  /^[#.][a-z][a-z_-]*$|^#[\da-f]{3,8}$|^[\w.]*\[-?\w+(?:\](?:\.|$)|=)/, // a selector or a colour
  /\|(?:required|string|min:|max:|confirmed)|^(?:required|nullable|sometimes)\|/, // rules of validation
  /^(?:\\x[\dA-Fa-f]{2})+$|\\(?:033|e|x1b)\[/, // bytes, or a terminal's colour
  /^[\s"',;]|\s$/, // a piece of a longer text
);

/** In `log("password: "+user.password+"!")` the quote after the name closes a string, and code follows it. */
const BETWEEN_STRINGS = /^[)\]][\s.,;)]|^[+.][$\w.]*[+.]$|^\+[a-z_$][\w.$]{0,30}[),;]/;

/** `password` in the languages that interfaces are most often translated into. */
const WORD_FOR_PASSWORD = new RegExp(
  wordsOf(
    `pass\\s?(?:word|wort|phrase|code) kennwort wachtwoord contraseña contrasenya senha palavra.passe mot.de.passe
    lösenord passord adgangskode kodeord salasana lykilorð has[łl][oa] heslo geslo jelszó lozinka parol şifre
    slaptažodis sandi laluan mật.khẩu парол лозинка κωδικ סיסמ كلمة رمز गुप्त पासवर्ड`,
  ),
  'iu',
);
/** Scripts that put no space between words, so that a sentence in them looks like one word. */
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;
const SMALL_WORD = new RegExp(
  `(?:^| )(?:${wordsOf(
    `a an the is are was be to of for with from not no or your this that must should has cannot can if at by
    token secret key der die das ist le la les est el es de du`,
  )})(?: |$)`,
  'i',
);

/** `Must not be empty` and `Passwort`, not `correct horse battery staple` or `Blue Horse 42`. */
function isWording(value: string): boolean {
  if (UNSPACED_SCRIPT.test(value)) return !/[a-z]\d{2}|\d{3}/i.test(value);
  const hasDigit = /\d/.test(value);
  if (!value.includes(' ')) {
    return WORD_FOR_PASSWORD.test(value) && /^\p{L}[\p{L}\p{M}-]*[.:?!*]?$/u.test(value);
  }
  if (WORD_FOR_PASSWORD.test(value) || /[.:?]$|[,:] /.test(value)) return true;
  const startsAsSentence = /^\p{Lu}\P{Lu}/u.test(value);
  return startsAsSentence ? !hasDigit || SMALL_WORD.test(value) : isMostlySmallWords(value);
}

/** `is too short`, not `under the old bridge`. */
function isMostlySmallWords(value: string): boolean {
  const words = value.split(' ');
  return (
    SMALL_WORD.test(words[0] ?? '') ||
    2 * words.filter((word) => SMALL_WORD.test(word)).length >= words.length
  );
}

/** `hunter2` and `open!sesame`, not `open-sesame` or `Oops!`. */
const isMixed = (value: string): boolean =>
  /^(?=.*\p{L})(?=.*(?:[\d@#$%^&*+=~;]|[!?][^!?]))\S+$/u.test(value);

/** `db-password`, `apiKey` and `X-Auth-Token` name a secret, a field or a header. */
const NAMES_A_SECRET =
  /(?:^|[\s_.:/-]|[a-z](?=[A-Z]))(?:[Pp]ass(?:word|wd|phrase)?|[Ss]ecrets?|[Tt]oken|[Kk]ey|[Cc]red(?:ential)?s?|[Aa]uth|tls|cert|PASSWORD|SECRET|TOKEN|KEY)(?:[\s_.:/-]|[A-Z]|$)/;

const lettersOf = (text: string): string => text.toLowerCase().replace(/\P{L}/gu, '');

/** Whether plain words such as `open-sesame` are a secret, when only the name beside them says so. */
function arePlainWordsSecret({ name, nameKind, value, file }: Assigned): boolean {
  if (nameKind === 'vague' || file.holdsSampleWords || isAboutSecret(name)) return false;
  if (!/^[\p{L}\d][\p{L}\p{M}\d\s_.'!&#-]*$|\d.* | .*\d/u.test(value) || NAMES_A_SECRET.test(value))
    return false;
  if (file.syntax === 'config' || file.syntax === 'shell') return true;
  // `ENCRYPTION_KEY = 'cache.encryption'` and `SigningKey = 'signing'` say under which key something is stored.
  if (file.syntax === 'source' && /^\w+(?:\.\w+)+$|^[A-Z]+$/.test(value)) return false;
  return value.length >= 6 && !lettersOf(name).includes(lettersOf(value) || value);
}

/**
 * Whether a literal that is assigned to a secret's name is that secret. Much else is assigned to such names:
 * a label to `password`, a lexer's class to `token`, the name of a vault's entry to `secret`.
 */
export function isSecretValue(assigned: Assigned): boolean {
  const { name, nameKind, value, file } = assigned;
  // A limit or an error's code is a number too, but is not called a password.
  if (/^\d+$/.test(value)) {
    return (
      value.length >= (nameKind === 'password' ? 6 : 10) &&
      !isPlaceholder(value) &&
      arePlainWordsSecret(assigned)
    );
  }
  if (BETWEEN_STRINGS.test(value)) return false;
  // The shell's PWD is the working folder.
  if (name === 'PWD' && value.startsWith('/')) return false;
  if (isJumble(value)) return true;
  if (isPlaceholder(value) || NO_SECRET.test(value)) return false;
  // `DB_PASSWORD: rootpassword` is a program's setting, and neither a label nor the name of a secret.
  const isSetting = file.syntax === 'config' && !file.holdsSampleWords && /^[A-Z\d_]+_PASSWORD$/.test(name);
  if (isSetting && /^[\w-]+$/.test(value) && !isAboutSecret(name)) return true;
  if (isWording(value)) return false;
  if (isRandom(value) && !value.includes(' ')) return true;
  if (!isMixed(value)) return arePlainWordsSecret(assigned);
  if ((file.syntax === 'source' || file.holdsSampleWords) && isNumberedSample(value)) return false;
  if (file.syntax === 'source' && /^[a-z\d]+(?:_[a-z\d]+)+$/.test(value) && NAMES_A_SECRET.test(value))
    return false;
  if (isAboutSecret(name) && /^\w{0,7}$|^[a-z\d]+(?:[.-][a-z\d]+)+$/.test(value)) return false;
  // A lexer's token may be `h1.title` or `a+=b`.
  return (
    nameKind !== 'vague' ||
    (value.length >= 8 && /\d/.test(value) && !/^[a-z]+[.-](?:[a-z]+[.-]|[a-z]\d+$)/.test(value))
  );
}
