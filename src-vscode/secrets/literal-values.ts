// Whether a literal that is assigned to a secret's name is that secret. Much else is assigned to such names:
// a label to `password`, a lexer's class to `token`, the name of a vault's entry to `secret`.
import type { FileKind } from './file-kinds';
import { isAboutSecret, type NameKind } from './names';
import { anyOf, wordsOf } from './patterns';
import { isJumble, isNumberedSample, isPlaceholder, isRandom } from './values';

export interface Assigned {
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

/** `open-sesame`, where nothing but the name says that it is a secret. */
function arePlainWordsSecret({ name, nameKind, value, file }: Assigned): boolean {
  if (nameKind === 'vague' || file.holdsSampleWords || isAboutSecret(name)) return false;
  if (!/^[\p{L}\d][\p{L}\p{M}\d\s_.'!&#-]*$|\d.* | .*\d/u.test(value) || NAMES_A_SECRET.test(value))
    return false;
  if (file.syntax === 'config' || file.syntax === 'shell') return true;
  // `ENCRYPTION_KEY = 'cache.encryption'` and `SigningKey = 'signing'` say under which key something is stored.
  if (file.syntax === 'source' && /^\w+(?:\.\w+)+$|^[A-Z]+$/.test(value)) return false;
  return value.length >= 6 && !lettersOf(name).includes(lettersOf(value) || value);
}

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
