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
