// The names under which secrets are kept, such as `DB_PASSWORD`, and the masking of a debugger's values by name alone.
import { MASK } from './secret';
import { wordsOf } from './syntax';

interface NameEnding {
  word: string;
  /** A pattern for what must stand before the word. */
  before?: string;
}

const NO_LETTER = '(?<![a-z])';
const KIND_OF_KEY =
  '(?:api|access|secret|private|account|master|signing|encryption|subscription|auth|app|client|jwt|hmac|license|shared|fernet|crypto?|cipher|aes)[_.-]?';
/** What runs into a short word, as in `dbPass`, `requirepass` and `rootpw`. */
const OWNER =
  '(?:db|smtp|mail|ftp|ssh|ldap|redis|mqtt|wifi|proxy|admin|root|user|auth|bind|store|key|require|master|control|sql|login|app|api|web|repl|pg|mongo|rabbit|my)';

/** The one list of the names under which secrets are kept, for texts and for the debugger's variables alike. */
const ENDINGS: NameEnding[] = [
  { word: 'password' },
  { word: 'passwd' },
  { word: 'passphrase' },
  { word: 'pass', before: `(?:${NO_LETTER}|${OWNER})` }, // DB_PASS, not bypass
  { word: 'passcode' },
  { word: 'pwd', before: '(?<!old)' }, // db_pwd, not OLDPWD
  { word: 'pw', before: `(?:[_.]|${OWNER})` },
  { word: 'psk' },
  { word: 'salt', before: '_' },
  { word: 'authtok' },
  { word: 'secret' },
  { word: 'token' },
  { word: 'credential' },
  { word: 'credentials' },
  { word: 'cookie' },
  { word: 'authorization' },
  { word: 'auth', before: '(?:[_-]|master)' }, // basic_auth, not oauth
  { word: 'key', before: KIND_OF_KEY }, // masterKey, not sortKey
  { word: 'key_base', before: KIND_OF_KEY },
];

/** What may follow the word, as in `passwordHash` and `token_value`. */
const FORM = '_?(?:hash|value|string|str)';
/** As in `password2` and `API_KEY_PROD`. */
const VARIANT = String.raw`[_-]?(?:\d{1,2}|prod(?:uction)?|dev|staging|live|local|test|qa|old|new|db|admin|root|jwt|confirmation|b(?:ase)?64)`;
export const NAME_SUFFIX = `${FORM}|${VARIANT}`;

export const NAME_WORDS = ENDINGS.map(({ word }) => word);

const ANY_ENDING = ENDINGS.map(({ word, before = '' }) => before + word).join('|');

/** A pattern for the end of a secret's name. It needs the flag `i`. */
const SECRET_NAME = `(?:${ANY_ENDING})(?:${NAME_SUFFIX})?`;

const ENDS_AS_SECRET_NAME = new RegExp(`${SECRET_NAME}$`, 'i');

export const isSecretName = (name: string): boolean => ENDS_AS_SECRET_NAME.test(name);

/**
 * A header: `Proxy-Authorization`, `X-Api-Key`, and `nAuthorization` after a written-out `\n`. Not
 * `preauthorization`.
 */
export const HEADER = /(?:^n?|[_-])authorization$|^x-.*(?:key|token)$|^private-token$/i;
/**
 * Names that only look like a secret's: `--no-password`, `render_pass`, `nextPageToken` and a tokenizer's
 * `eos_token`.
 */
export const PUBLIC_NAME =
  /^--no-|(?:render|shadow|low|high|band|first|second|last|single|multi|must|should)[_-]pass$|^--auth$|(?:page|next|starting|continuation|sequence|sync|lock|change|request|client|forward|backward|idempotency|public_?key)[_-]?token$|(?:^|[_-])(?:[be]os|eo[ft]|pad|unk|sep|cls|mask|start|end|stop|open|close)[_-]?token$/i;
/** In a text these as often hold something else: `PASS=green`, `CREDENTIALS=key.json`, `COOKIE=session`. */
export const BROAD_NAME = new RegExp(`(?:^pass|^pwd|credentials?|cookie|authorization|${FORM})$`, 'i');
/** `MAILGUN_KEY`, not `CACHE_KEY`. The keys of maps are named alike, so the value must look random. */
export const SOME_KEY = /^(?!.*(?:PUB|GPG|PGP|CACHE|SITE|IDEMPOTENCY))[A-Z][A-Z\d_]*_KEY$/;

/** How much a name promises. A `vague` one, such as `token`, is as often used for something else. */
export type NameKind = 'password' | 'key' | 'vague';

const PASSWORD_NAME = new RegExp(
  `(?:pass(?:word|wd|phrase|code)?|pwd?|psk|masterauth|authtok)(?:${VARIANT})?$`,
  'i',
);
/** `jwt_secret`, `apiKey` and `bot.token`, not `token` or `lastToken`. */
const KEY_NAME = new RegExp(
  `(?:secret|key|key_base|(?:api|access|auth|admin|bot|bearer|refresh|private|secret)[_.-]?token)(?:${VARIANT})?$`,
  'i',
);

export function nameKindOf(name: string): NameKind {
  if (PASSWORD_NAME.test(name)) return 'password';
  // A cache has a shared key too, and a registry an app key.
  return KEY_NAME.test(name) && !/(?:shared|client|app|license)[_.-]?key$/i.test(name) ? 'key' : 'vague';
}

const ACTS_ON_SECRET = wordsOf(
  `forgot reset change confirm enter show hide invalid wrong incorrect missing no use has is ask update rotate
  gen generate hash weak expired same create get check min max existing pull`,
);
const NAMES_WORDING = wordsOf(
  'labels? title hint errors? err msg messages validation field column param prop attr pref header route icon type',
);
/** `reset_password`, `label_password` and `error_login_password`. */
const ABOUT_SECRET = new RegExp(
  `(?:^|_)(?:(?:${ACTS_ON_SECRET}|${NAMES_WORDING})_${SECRET_NAME}|(?:tls|password|credentials)_secret)$|^(?:${NAMES_WORDING})_`,
  'i',
);

/** `forgotPassword` holds a label, and `existingSecret` the name of a secret that is kept elsewhere. */
export function isAboutSecret(name: string): boolean {
  return ABOUT_SECRET.test(name.replace(/(?<=[a-z])(?=[A-Z])|[.-]/g, '_'));
}

/** What closes the name of an entry in a debugger, as in `['token']`. */
const CLOSING_SIGNS = /['"\])]+$/;

/** `password: `, `'token' => ` or `secret=b` before Python's bytes. */
const NAME_AND_SIGN = String.raw`${SECRET_NAME}['"]? ?(?:=>|[:=]) ?(?:b(?=['"]))?`;

// A value may be megabytes long, so each runs lazily up to its end. A repeated group, as in `(?:[^']|\\.)+`, would
// keep a place to go back to for every character, and overflow the stack.

/** Up to a quote that no backslash escapes. The debugger may have cut that off. */
const between = (quote: string): string =>
  String.raw`${quote}(?!${quote}|$)[^]*?(?:(?<!\\)(?:\\\\)*${quote}|$)`;
const QUOTED = `${between("'")}|${between('"')}`;
/** `hunter2` in `{password=hunter2, id=1}`, or in `password=hunter2 id=1`, but no nested object or list. */
const BARE = String.raw`(?!b['"])[^\s'"[{(:=>,)}\]][^]*?(?= [\w.]{1,80}=|['",)}\]\n]|$)`;
const FIELD_IN_PREVIEW = new RegExp(`(${NAME_AND_SIGN})(${QUOTED}|${BARE})`, 'gi');

/** That a secret is missing is often the bug, and gives nothing away. */
const EMPTY = /^(?:undefined|null|nil|none|true|false|''|""|)$/i;

/**
 * Masks a debugger's value that has a secret's name, or such fields in its preview.
 * At run time a name is evidence enough: unlike in source code, the value beside it is the real one.
 */
export function maskByName(name: string, value: string, onMask: (secret: string) => void): string {
  if (isSecretName(name.replace(CLOSING_SIGNS, '')) && !EMPTY.test(value)) {
    onMask(value);
    return MASK;
  }
  return value.replace(FIELD_IN_PREVIEW, (field, nameAndSign: string, fieldValue: string) => {
    if (EMPTY.test(fieldValue.trim())) return field;
    onMask(fieldValue);
    return nameAndSign + MASK;
  });
}
