interface NameEnding {
  word: string;
  /** A pattern for what must stand before the word. */
  before?: string;
}

const NO_LETTER = '(?<![a-z])';
const KIND_OF_KEY = '(?:api|access|secret|private|account|master|signing|encryption|subscription)[_-]?';

/** The one list of the names under which secrets are kept, for texts and for the debugger's variables alike. */
const ENDINGS: NameEnding[] = [
  { word: 'password' },
  { word: 'passwd' },
  { word: 'passphrase' },
  { word: 'pass', before: NO_LETTER }, // DB_PASS, not bypass
  { word: 'pwd', before: NO_LETTER }, // db_pwd, not OLDPWD
  { word: 'secret' },
  { word: 'token' },
  { word: 'credential' },
  { word: 'credentials' },
  { word: 'cookie' },
  { word: 'authorization' },
  { word: 'auth', before: '[_-]' }, // basic_auth, not oauth
  { word: 'key', before: KIND_OF_KEY }, // masterKey, not sortKey
  { word: 'key_base', before: KIND_OF_KEY },
];

/** As in `passwordHash` and `token_value`. */
export const NAME_SUFFIX = '_?(?:hash|value|string|str)';

export const NAME_WORDS = ENDINGS.map(({ word }) => word);

const ANY_ENDING = ENDINGS.map(({ word, before = '' }) => before + word).join('|');

/** A pattern for the end of a secret's name. It needs the flag `i`. */
export const SECRET_NAME = `(?:${ANY_ENDING})(?:${NAME_SUFFIX})?`;

const ENDS_AS_SECRET_NAME = new RegExp(`${SECRET_NAME}$`, 'i');

export const isSecretName = (name: string): boolean => ENDS_AS_SECRET_NAME.test(name);

// In a text, and so also in a debugger's line, some names say more than those and some say less.

/** `Proxy-Authorization`, `X-Api-Key`, and `nAuthorization` after a written-out `\n`. Not `preauthorization`. */
export const HEADER = /(?:^n?|[_-])authorization$|^x-.*(?:key|token)$|^private-token$/i;
/** Switches, the tokens that APIs use for paging and locking, and those of a tokenizer. */
export const PUBLIC_NAME =
  /^--no-|^--auth$|(?:page|next|starting|continuation|sequence|sync|lock|change|request|idempotency|public_?key)[_-]?token$|(?:^|[_-])(?:[be]os|eo[ft]|pad|unk|sep|cls|mask|start|end|stop|open|close)[_-]?token$/i;
/** In a text these as often hold something else: `PASS=green`, `CREDENTIALS=key.json`, `COOKIE=session`. */
export const BROAD_NAME = new RegExp(`(?:^pass|^pwd|credentials?|cookie|authorization|${NAME_SUFFIX})$`, 'i');
/** `MAILGUN_KEY`, not `CACHE_KEY`. The keys of maps are named alike, so the value must look random. */
export const SOME_KEY = /^(?!.*(?:PUB|GPG|PGP|CACHE|SITE|IDEMPOTENCY))[A-Z][A-Z\d_]*_KEY$/;
