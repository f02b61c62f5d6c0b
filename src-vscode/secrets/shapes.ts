// Secrets that need no name beside them. A provider's token is known by its prefix, and a password by its place in
// an address, a command or a call.
import { escapeRegExp } from '../../src-shared/text';
import { matchAt, SHELL_WORD, type Cue } from './syntax';
import { isExample, isPlaceholder, secretIn } from './values';

/**
 * Each provider's prefixes, and the shape of what follows: `ghp_` and thirty letters or digits is a token,
 * `ghp_config` is not. `x{9}x*` stands for `x{9,}`, which would take stack for each character.
 */
const PROVIDERS: [kind: string, prefixes: string, rest: RegExp][] = [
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

/** What may stand right before a token: `\n` written out, `%3D`, a terminal colour, or a diff's minus. */
const ESCAPE_OR_MINUS = String.raw`\\[nrt]|%[\dA-F]{2}|\[[\d;]{1,12}m|(?:^|\W)-`;
/** The `sk-` of `"sk-`, not of `task-`. */
const WORD_START = String.raw`(?:(?<![\w-])|(?<=${ESCAPE_OR_MINUS}))`;

function tokenCue(kind: string, prefix: string, rest: RegExp): Cue {
  const shape = new RegExp(WORD_START + escapeRegExp(prefix) + rest.source, 'y');
  return {
    text: prefix,
    find(text, start, found) {
      const token = matchAt(shape, text, start)?.[0];
      if (token === undefined) return;
      // In `API_KEY=ghp_…` the name has claimed the token already, with a vaguer kind.
      for (const named of found.slice(-4)) {
        if (named.start === start) named.kind = kind;
      }
      const end = start + token.length;
      if (!isExample(token)) found.push({ start, end, kind });
      return end;
    },
  };
}

const PROVIDER_CUES: Cue[] = PROVIDERS.flatMap(([kind, prefixes, rest]) =>
  prefixes.split(' ').map((prefix) => tokenCue(kind, prefix, rest)),
);

export const IN_COMMAND = 'credential in a command';

/** `rest` is the pattern that follows `cue`. Its one group that matches is the value. */
function valueAfter(cue: string, rest: string, kind: string): Cue {
  const shape = new RegExp(cue + rest, 'dy');
  return {
    text: cue,
    find(text, at, found) {
      const secret = secretIn(matchAt(shape, text, at), kind);
      if (secret) found.push(secret);
    },
  };
}

const URL_USER = String.raw`[^\s:/?#"'\x60<>\\]{0,128}`;
/** It may hold an `@`, and up to four commas, but is not the port of `a:27017,b@c`. */
const URL_PASSWORD = String.raw`(?!\d{1,5},|\d{1,5}#[a-z.]*@)((?:[^\s/?"'\x60<>\\,@]{0,64},){0,4}[^\s/?"'\x60<>\\,]{1,256})`;

/**
 * The start of `db.test` or `${HOST}`. In `k9@Xq/7Lm2@db`, a capital and a further at sign show that `Xq` is no
 * host.
 */
const HOST = String.raw`(?![\w+]{0,64}[A-Z][\w+/?#]{0,128}@)[\w[$\{]`;
/** A generated password often goes in unescaped, with a `/`, `?` or `#`. The groups are the user and the rest. */
const UP_TO_HOST = new RegExp(String.raw`://(?!\[)(${URL_USER}):([^\s"'\x60<>\\]{1,256}?)@(?=${HOST})`, 'dy');
/** A port, or what stands for one: `8080/`, `port?`, `${PORT}` and `%d`. */
const PORT = /^(?:\d{1,5}|\w*port)\b|^[$%{#*(:]/i;
/** The `/users/` or `?to=` of a path. */
const WORD_IN_PATH = /[/?#&][a-z][a-z\d._-]{2,}[/=]/;

/** `12/7Lm2+Vt4Rz8`, not `8080/users/aB3` or `443/`. */
const looksGenerated = (value: string): boolean =>
  /[a-z]/.test(value) &&
  (value.match(/[a-z\d][A-Z]|[A-Z]\d/g)?.length ?? 0) >= 2 &&
  !WORD_IN_PATH.test(value);

/**
 * In `https://ann:k9Xq/7Lm2@host` no port follows the colon, so `ann` is no host. Where the address can also be
 * read as an ordinary one, as `https://host:8080/a@b` and `file://C:/a@b` can, the password must look generated.
 */
const UNESCAPED_PASSWORD: Cue = {
  text: '://',
  find(text, at, found) {
    const match = matchAt(UP_TO_HOST, text, at);
    if (!match) return;
    const { 1: user = '', 2: value = '' } = match;
    const [start = 0, end = 0] = match.indices?.[2] ?? [];
    const mayBePath = PORT.test(value) || /^\/|\/$/.test(value) || /^git@/.test(user);
    if (!/[/?#]/.test(value) || (mayBePath && !looksGenerated(value))) return;
    // With its slashes, `open/sesame` would pass for a file's path.
    if (!isPlaceholder(value.replaceAll('/', ''))) found.push({ start, end, kind: 'password in a URL' });
  },
};

const URL_CUES: Cue[] = [
  // https://ann:hunter2@host, not http://localhost:3000/@scope
  valueAfter('://', String.raw`${URL_USER}:${URL_PASSWORD}@(?=[\w[$\{/])`, 'password in a URL'),
  UNESCAPED_PASSWORD,
  // 32 letters or digits in place of the user, not ssh://git@host
  valueAfter('://', String.raw`([A-Za-z\d]{32,128})(?::x-oauth-basic)?@`, 'token in a URL'),
  // The last step of a webhook's path, not the ids before it
  valueAfter(
    '://',
    String.raw`hooks\.slack\.com/services/T\w{8,12}/B\w{8,12}/(\w{20,64})`,
    'webhook address',
  ),
  valueAfter(
    '://',
    String.raw`discord(?:app)?\.com/api/webhooks/\d{10,24}/([\w-]{40,128})`,
    'webhook address',
  ),
  // ?sig= and 40 characters of base64, not ?sig=v2
  valueAfter('sig=', String.raw`(?<=[?&;]sig=)([A-Za-z\d%+/]{40,128}=?)`, 'signature in a URL'),
];

/** Other arguments of the same command, which a backslash may continue on the next line. */
const ARGUMENTS = String.raw`(?: (?:[^\n|;]|\\\n){0,400}?)?\s`;
/** `ann:hunter2`, bare or in either kind of quotes. */
const USER_AND_PASSWORD = String.raw`(?:"[^\s:"]{0,128}:([^"\n]{1,256})"|'[^\s:']{0,128}:([^'\n]{1,256})'|[^\s:]{1,128}:${SHELL_WORD})`;

const COMMANDS: [cue: string, rest: string][] = [
  // mysql -phunter2, not mysql -p shop, where shop is the database
  ['mysql', `(?:dump|admin)?${ARGUMENTS}-p${SHELL_WORD}`],
  ['mariadb', `(?:-dump)?${ARGUMENTS}-p${SHELL_WORD}`],
  // mongosh -p hunter2, not mongo -p 8080:80 after docker run
  ['mongo', `(?:sh|dump|restore)${ARGUMENTS}-p ?${SHELL_WORD}`],
  // sshpass -p hunter2, not the -p 2222 of the ssh that follows
  ['sshpass', ` -p ?${SHELL_WORD}`],
  // docker login -p hunter2, not docker run -p 8080:80
  ['login', `(?<=(?:docker|podman|az|oc|registry) login)${ARGUMENTS}-p[ =]?${SHELL_WORD}`],
  // twine upload -p hunter2, not twine check
  ['twine', ` upload${ARGUMENTS}-p ?${SHELL_WORD}`],
  // sqlcmd -P hunter2, not sqlcmd -p
  ['sqlcmd', `${ARGUMENTS}-P ?${SHELL_WORD}`],
  // keytool -storepass hunter2, not bypass hunter2
  ['pass', `(?<= -(?:src|dest)?(?:store|key)pass) ${SHELL_WORD}`],
  // redis-cli -a hunter2, not ls -a after a semicolon
  ['redis-cli', `${ARGUMENTS}-a ${SHELL_WORD}`],
  // IDENTIFIED BY 'hunter2', not IDENTIFIED BY RANDOM PASSWORD
  ['IDENTIFIED', String.raw`(?: WITH \w{1,40})? BY (?=["'])${SHELL_WORD}`],
  [
    'identified',
    String.raw`(?<=(?:user|to|exists) \S{1,80} identified)(?: with \w{1,40})? by (?=["'])${SHELL_WORD}`,
  ],
  // ConvertTo-SecureString 'hunter2', not ConvertTo-SecureString $plain
  ['ConvertTo-SecureString', `(?: -String)? (?=["'])${SHELL_WORD}`],
  // echo ann:hunter2 | chpasswd
  ['echo', String.raw` ["']?\w{1,40}:([^\s"'|]{1,256})["']? ?\| ?(?:sudo )?chpasswd`],
  // jdbc:oracle:thin:ann/hunter2@db
  [':thin:', String.raw`\w{1,40}/([^\s@"']{1,256})@`],
  // curl -su ann:hunter2, not curl -u ann
  ['curl', `${ARGUMENTS}(?:-[a-zA-Z]{0,4}u ?|--(?:proxy-)?user[ =])${USER_AND_PASSWORD}`],
];

const AN_ARGUMENT = String.raw`\s{0,40}[^,()\n]{1,200},`;
/** Calls that take a password by position, and how many arguments come before it. */
const CALLS: [call: string, position: number][] = [
  ['getConnection', 2],
  ['mysqli', 2],
  ['mysqli_connect', 2],
  ['PDO', 2],
  ['NetworkCredential', 1],
  ['HTTPBasicAuth', 1],
  ['auth=', 1],
];

/** `getConnection(url, "ann", "hunter2")`, not `getConnection(url, user, password)`. */
const CALL_CUES = CALLS.map(([call, position]) =>
  valueAfter(
    call,
    String.raw`\((?:${AN_ARGUMENT}){${position}}\s{0,40}(?=["'])${SHELL_WORD}\s{0,40}[,)]`,
    'password',
  ),
);

/** Go's `ann:hunter2@tcp(db:3306)`. The cue comes after the value. */
const MYSQL_ADDRESS = valueAfter(
  '@tcp',
  String.raw`(?<=\w:([^\s:"'\x60]{1,256})@tcp)\(`,
  'password in a URL',
);

export const SHAPE_CUES: Cue[] = [
  ...PROVIDER_CUES,
  MYSQL_ADDRESS,
  ...CALL_CUES,
  ...URL_CUES,
  ...COMMANDS.map(([cue, rest]) => valueAfter(cue, rest, IN_COMMAND)),
];
