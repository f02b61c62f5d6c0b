import type { Secret } from './secret';

/** Looks for a secret where a cue starts. May return the offset before which nothing more need be tried. */
type Finder = (text: string, at: number, found: Secret[]) => number | void;

/** Kind, prefixes, and the shape of the rest. `x{9}x*` because `x{9,}` takes stack for each character. */
const PROVIDERS: [string, string, RegExp][] = [
  ['AWS access key', 'AKIA ASIA', /[A-Z\d]{16}(?![\w+/=])/],
  ['GitHub token', 'ghp_ gho_ ghu_ ghs_ ghr_', /[A-Za-z\d]{30}\w*/],
  ['GitHub token', 'github_pat_', /\w{40}\w*/],
  ['GitLab token', 'glpat- glptt- glrt- gldt-', /[\w-]{20}(?:[\w.-]*\w)?/],
  ['Slack token', 'xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp-', /\d[\w-]{16}[\w-]*/],
  ['Stripe key', 'sk_live_ sk_test_ rk_live_ rk_test_ whsec_', /[A-Za-z\d]{20}\w*/],
  ['Anthropic key', 'sk-ant-', /[\w-]{24}[\w-]*/],
  ['OpenAI key', 'sk-', /(?:(?:proj|svcacct|admin|or-v1)-[\w-]{24}|[A-Za-z\d]{32})[\w-]*/],
  ['Google API key', 'AIza', /[\w-]{35}(?![\w+/=-])/],
  ['Google OAuth secret', 'GOCSPX- ya29.', /[\w.-]{24}[\w-]*/],
  ['npm token', 'npm_', /[A-Za-z\d]{36}\b/],
  ['PyPI token', 'pypi-Ag', /[\w-]{40}[\w-]*/],
  ['Hugging Face token', 'hf_', /[A-Za-z\d]{34,40}\b/],
  ['Groq key', 'gsk_', /[A-Za-z\d]{48,56}\b/],
  ['SendGrid key', 'SG.', /[\w-]{22}\.[\w-]{43}/],
  ['Shopify token', 'shpat_ shpca_ shppa_ shpss_', /[a-f\d]{32}\b/],
  ['DigitalOcean token', 'dop_v1_ doo_v1_ dor_v1_', /[a-f\d]{64}\b/],
  ['Docker token', 'dckr_pat_', /[\w-]{24}[\w-]*/],
  ['Vault token', 'hvs.', /[A-Za-z\d]{20}[\w-]*/],
  ['JSON web token', 'eyJ', /[\w-]{10,4096}\.eyJ[\w-]{4,16384}\.[\w-]{16}[\w-]*/],
];
/** Not inside a word, though an escape may come before (`\n`, `%3D`, a terminal colour), or a diff's minus. */
const WORD_START = String.raw`(?:(?<![\w-])|(?<=\\[nrt]|%[\dA-F]{2}|\[[\d;]{1,12}m|(?:^|\W)-))`;

function providerToken(kind: string, prefix: string, rest: RegExp): Finder {
  const shape = new RegExp(WORD_START + prefix.replace('.', '\\.') + rest.source, 'y');
  return (text, start, found) => {
    const token = matchAt(shape, text, start)?.[0];
    if (token === undefined) return;
    // A name before the token may have claimed it already, with a vaguer kind.
    for (const named of found.slice(-2)) if (named.start === start) named.kind = kind;
    if (!EXAMPLE.test(token)) found.push({ start, end: start + token.length, kind });
    return start + token.length;
  };
}

/** A shell word, quoted or bare. A bare one that runs into an opening bracket is code. */
const WORD = String.raw`(?:\\?"((?:[^"\\\n]|\\[^"]|\\"(?=\w)){1,4096})\\?"|'([^'\n]{1,4096})'|([^\s"'\x60\\;&|<>()[\]{}]{1,4096})(?=[\s"'\x60\\;&|)]|$))`;
const ARGUMENTS = String.raw`(?: (?:[^\n|;]|\\\n){0,400}?)?\s`;
const USER_AND_PASSWORD = String.raw`(?:"[^\s:"]{0,128}:([^"\n]{1,256})"|'[^\s:']{0,128}:([^'\n]{1,256})'|[^\s:]{1,128}:${WORD})`;
const DATABASE = String.raw`(?:postgres(?:ql)?|mysql|mariadb|mssql|mongodb|rediss?|amqps?)(?:\+\w{1,20})?`;
const IN_COMMAND = 'credential in a command';

/** Kind, cue, and what follows it, in which the one group that matches is the value. */
const CONTEXTS: [string, string, string][] = [
  [
    'password in a URL',
    '://',
    String.raw`[^\s:/?#"'\x60<>\\]{0,128}:(?!\d{1,5},)((?:[^\s/?"'\x60<>\\,@]{0,64},){0,4}[^\s/?"'\x60<>\\,]{1,256})@(?=[\w[$\{/])`,
  ],
  // A generated password often goes in unescaped. In a web address these signs would start the path.
  [
    'password in a URL',
    '://',
    String.raw`(?<=${DATABASE}://)[\w.%-]{0,128}:(?!\d{1,5}[/?,])([^\s@"'\x60<>\\]{1,256})@(?=[\w[])`,
  ],
  ['token in a URL', '://', String.raw`([A-Za-z\d]{32,128})(?::x-oauth-basic)?@`],
  ['webhook address', '://', String.raw`hooks\.slack\.com/services/T\w{8,12}/B\w{8,12}/(\w{20,64})`],
  ['webhook address', '://', String.raw`discord(?:app)?\.com/api/webhooks/\d{10,24}/([\w-]{40,128})`],
  ['signature in a URL', 'sig=', String.raw`(?<=[?&;]sig=)([A-Za-z\d%+/]{40,128}=?)`],
  [IN_COMMAND, 'mysql', `(?:dump|admin)?${ARGUMENTS}-p${WORD}`],
  [IN_COMMAND, 'mariadb', `(?:-dump)?${ARGUMENTS}-p${WORD}`],
  [IN_COMMAND, 'mongo', `(?:sh|dump|restore)${ARGUMENTS}-p ?${WORD}`],
  [IN_COMMAND, 'sshpass', ` -p ?${WORD}`],
  [IN_COMMAND, 'login', `(?<=(?:docker|podman|az|oc|registry) login)${ARGUMENTS}-p[ =]?${WORD}`],
  [IN_COMMAND, 'twine', ` upload${ARGUMENTS}-p ?${WORD}`],
  [IN_COMMAND, 'sqlcmd', `${ARGUMENTS}-P ?${WORD}`],
  [IN_COMMAND, 'pass', `(?<= -(?:src|dest)?(?:store|key)pass) ${WORD}`],
  [IN_COMMAND, 'redis-cli', `${ARGUMENTS}-a ${WORD}`],
  [IN_COMMAND, 'curl', `${ARGUMENTS}(?:-[a-zA-Z]{0,4}u ?|--(?:proxy-)?user[ =])${USER_AND_PASSWORD}`],
];

function valueInContext(kind: string, cue: string, rest: string): Finder {
  const shape = new RegExp(cue + rest, 'dy');
  return (text, at, found) => addValue(matchAt(shape, text, at), kind, found);
}

const NAME_CUES = ['pass', 'pwd', 'secret', 'token', 'key', 'auth'];
const NAME_END =
  /(?:pass(?:word|wd|phrase)?|pwd|secret|token|key(?:_base)?|auth(?:orization)?)(?=\\?["']?\]?[=:, ])/iy;
const NAME = /(?<=([\w-]{1,80}))/y;
const SECRET_NAME =
  /(?:pass(?:word|wd|phrase)|[_-](?:pass|pwd|auth)|secret|token|(?:api|access|secret|private|account|master|signing|encryption|subscription)[_-]?key(?:_base)?)$/i;
/** Switches, the tokens that APIs use for paging and locking, and those of a tokenizer. */
const PUBLIC_NAME =
  /^--no-|^--auth$|(?:page|next|starting|continuation|sequence|sync|lock|change|request|idempotency|public_?key)[_-]?token$|(?:^|[_-])(?:[be]os|eo[ft]|pad|unk|sep|cls|mask|start|end|stop|open|close)[_-]?token$/i;
/** A variable such as `MAILGUN_KEY`. Keys of caches and maps are named alike, so the value must look random. */
const SOME_KEY = /^(?!.*(?:PUB|GPG|PGP|CACHE|SITE|IDEMPOTENCY))[A-Z][A-Z\d_]*_KEY$/;
const VARIABLE = /^(?:-e?)?[A-Z_][A-Z\d_]*$|^_(?:auth|authToken|password)$/;

const SIGN = String.raw`\\?["']?\]? {0,8}(?:[:=]|=>|:=|,(?= ?["'\x60])) {0,8}\[?\\?["'\x60]?`;
const VALUE_END = String.raw`(?=[\s"'\x60\\,;&]|$)`;
const SCHEMES = 'Bearer|Basic|Token|Bot|(?:Api-?|Shared)?Key|Negotiate|NTLM|OAuth|JWT|DPoP|SSWS|Splunk';
const AFTER_HEADER = new RegExp(
  String.raw`${SIGN}(?:${SCHEMES}) ([\w.~+/=:|-]{6,8192})(?:${VALUE_END}|(?=[)\]}]))`,
  'diy',
);
const AFTER_NAME = new RegExp(String.raw`${SIGN}([\w.~+/-]{8,4096}={0,2})${VALUE_END}`, 'dy');
const AFTER_EQUALS = new RegExp(`=${WORD}`, 'dy');
const AFTER_SPACE = new RegExp(` ${WORD}`, 'dy');
/** A keyword argument that passes a variable and ends its call. */
const LAST_ARGUMENT = /=[a-z_]{1,80}\s{0,80}\)/iy;
/** A name in any letter case that a command sets, as in `-Ddb.password` and `export db_password`. */
const SET_BY_COMMAND =
  /(?<=(?: -[DP]| (?:--set(?:-string)?|--from-literal|--build-arg|--env|-var|-e)[ =](?:\S{1,200},)?|\bexport )["']?[\w.-]{1,120})/y;
/** PowerShell allows spaces, but then wants quotes. */
const POWERSHELL_VALUE = new RegExp(String.raw`(?<=\$env:\w{1,80}) ?= ?(?=["'])${WORD}`, 'diy');
/** What comes before the password among libpq's keywords. */
const AFTER_KEYWORD = /(?<=\b(?:host|port|dbname|user|sslmode)=[^\s,]{1,128} password)/y;
/** With no quote after it, a declared constant is given another name's value. */
const DECLARED = /(?<=(?:^|[\n;{])[ \t]{0,40}(?:export )?(?:const|let|var|val) \w{1,80})=[a-zA-Z_]/y;
/** As in `aws configure set NAME VALUE`. */
const AFTER_SET = /(?<= set \S{1,120})/y;
/** Messages also put a plain word after a flag. In a command it is quoted, or last, or before another flag. */
const ARGUMENT =
  / (?:["'][a-z]|(?!instead|option|flag|argument|parameter|required|with|that|when)[a-z]{4,64}(?= -| \\|\n|$))/y;

/** A value that only its name gives away. The less the syntax says, the more random the value must look. */
function namedValue(text: string, at: number, found: Secret[]): void {
  if (!matchAt(NAME_END, text, at)) return;
  const end = NAME_END.lastIndex;
  const name = matchAt(NAME, text, end)?.[1] ?? '';
  const isHeader = /(?:^n?|[_-])authorization$|^x-.*(?:key|token)$|^private-token$/i.test(name);
  const add = (shape: RegExp, kind: string, accepts?: (value: string) => boolean): void =>
    addValue(matchAt(shape, text, end), kind, found, accepts);
  const follows = (shape: RegExp): boolean => matchAt(shape, text, end) !== null;
  const start = end - name.length;
  const before = text[start - 1];
  const inConnectionString =
    /^(?:password|pwd)$/i.test(name) &&
    (/[;?&]/.test(before ?? '') || text.startsWith('; P', start - 2) || follows(AFTER_KEYWORD));
  if (!isHeader && !inConnectionString && !SECRET_NAME.test(name)) {
    if (SOME_KEY.test(name)) add(AFTER_EQUALS, 'secret variable', isRandomWord);
    return;
  }
  if (!isHeader && PUBLIC_NAME.test(name)) return;

  if (isHeader) {
    add(AFTER_HEADER, 'authorization header', (value) => !isProse(value));
    add(AFTER_NAME, 'authorization header', /^authorization$/i.test(name) ? isRandom : hasDigitsAndNoDots);
  } else if (name.startsWith('--')) {
    add(AFTER_EQUALS, IN_COMMAND, (value) => !/^[A-Z]+[.,]?$/.test(value));
    add(AFTER_SPACE, IN_COMMAND, (value) => !isProse(value) || follows(ARGUMENT));
  } else if (follows(POWERSHELL_VALUE)) {
    add(POWERSHELL_VALUE, 'secret variable');
  } else if (VARIABLE.test(name) && before !== '.') {
    add(
      AFTER_EQUALS,
      'secret variable',
      (value) => !CODE.test(value) && !follows(LAST_ARGUMENT) && !follows(DECLARED),
    );
  } else if (text[end] === '=' && follows(SET_BY_COMMAND)) {
    add(AFTER_EQUALS, IN_COMMAND, (value) => !CODE.test(value));
  } else if (inConnectionString) {
    add(AFTER_EQUALS, 'password in a connection string', (value) => !isProse(value) && !CODE.test(value));
  }
  if (text[end] === ' ' && follows(AFTER_SET)) add(AFTER_SPACE, IN_COMMAND, isRandomWord);
  add(AFTER_NAME, /^aws|secret_?access_?key/i.test(name) ? 'AWS secret key' : 'secret value', isRandom);
}

function addValue(
  match: RegExpExecArray | null,
  kind: string,
  found: Secret[],
  accepts?: (value: string) => boolean,
): void {
  const span = match?.indices?.findLast(Boolean);
  if (!match || !span) return;
  const value = match.input.slice(...span);
  if ((accepts?.(value) ?? true) && !isPlaceholder(value)) found.push({ start: span[0], end: span[1], kind });
}

const EXAMPLE = /example|placeholder|redacted|change_?me|your[_-]|x{6}|0{12}/i;
/** A variable, a template, an elision, a flag, a path, a constant's name, or the quotes of a concatenation. */
const TEMPLATE =
  /^\$(?:[A-Z_][A-Z\d_]*|[a-zA-Z_:]+|\d)(?![\w$])|^%\(?\w+[%)]|^[{<[(]|[$#][{(]|\{\{|<\w[^<>]*>|\.\.\.|…|\*\*\*|^--?[a-z]|^fileb?:|^[.~a-z]{0,12}\/[a-z._-]+(?:\/|$)|^[A-Z]+(?:_[A-Z\d]+)+$|^ ?[+.,] |^\+.*\+$/;
/** What a program assigns to a constant: a number, a member, one of a list. */
const CODE = /^(?:\d{1,5}|0x[\da-f]+|[a-z_]+(?:\.[a-z_]+)+)$|,$/i;
const STAND_INS =
  /^(?:my|your|the|some|new|old|db|user|name|client|pass(?:word|wd|phrase)?|pwd|secret|token|api|access|auth|[cx]srf|key|value|string|here|test|fake|dummy|foo|bar|baz|true|false|null|none|undefined|x|[ _.-]){1,12}$/i;

function isPlaceholder(value: string): boolean {
  return value.length < 4 || EXAMPLE.test(value) || TEMPLATE.test(value) || STAND_INS.test(value);
}

function isProse(value: string): boolean {
  return /^(?:[A-Z]?[a-z]+(?:[ ,.:/_-]{1,2}[A-Za-z][a-z]*){0,20}|[A-Z_-]+)[.,:]?$/.test(value);
}

function hasDigitsAndNoDots(value: string): boolean {
  return /\d/.test(value) && !value.includes('.');
}

/** Names such as `Ed25519PrivateKey` change between letters and digits too, but not this often. */
function isRandom(value: string): boolean {
  const changes = (pattern: RegExp): number => value.match(pattern)?.length ?? 0;
  if (value.length < 20 || /^\w+\.[A-Z]\w*[a-z]{3}[A-Z][a-z]+$/.test(value)) return false;
  return changes(/[A-Za-z]\d|\d[A-Za-z]/g) >= 4 || changes(/[a-z\d][A-Z](?![a-z]{2})/g) >= 5;
}

function isRandomWord(value: string): boolean {
  return /^[\w+/=:-]+$/.test(value) && isRandom(value);
}

function matchAt(sticky: RegExp, text: string, at: number): RegExpExecArray | null {
  sticky.lastIndex = at;
  return sticky.exec(text);
}

/** The last three characters, five bits of each, which folds letter case. Finders sort out collisions. */
function roll(hash: number, unit: number): number {
  return ((hash << 5) | (unit & 31)) & 0x7fff;
}

const IS_CUE = new Uint8Array(0x8000);
const FINDERS = new Map<number, Finder[]>();

function register(cue: string, finder: Finder): void {
  const hash = [0, 1, 2].map((i) => cue.charCodeAt(i)).reduce(roll, 0);
  IS_CUE[hash] = 1;
  FINDERS.set(hash, [...(FINDERS.get(hash) ?? []), finder]);
}

for (const [kind, prefixes, rest] of PROVIDERS) {
  for (const prefix of prefixes.split(' ')) register(prefix, providerToken(kind, prefix, rest));
}
for (const [kind, cue, rest] of CONTEXTS) register(cue, valueInContext(kind, cue, rest));
for (const cue of NAME_CUES) register(cue, namedValue);

/**
 * One pass that tries patterns only at their cues: three times as fast as searching with them.
 * It is linear because a repeat either has a bound or ends a token, which is then skipped.
 */
export function findShapes(text: string, found: Secret[]): void {
  let done = 0;
  let hash = 0;
  for (let i = 0; i < text.length; i++) {
    hash = roll(hash, text.charCodeAt(i));
    if (IS_CUE[hash] === 0 || i - 2 < done) continue;
    for (const find of FINDERS.get(hash) ?? []) done = find(text, i - 2, found) ?? done;
  }
}
