import { findValues } from './secret-files';
import { findPrivateKeys } from './secret-keys';

export { isCredentialFile } from './secret-files';

export interface Secret {
  start: number;
  end: number;
  /** A short phrase for people, such as 'GitHub token'. */
  kind: string;
}

const MASK = '[masked]';

/**
 * The secret values in `text`, in order and apart. Given the path of a credential file, every value is one.
 * Time is linear: each pattern starts at a literal, and a repeat that can fail has a bound.
 */
export function findSecrets(text: string, credentialFile?: string): Secret[] {
  const found: Secret[] = [];
  findPrivateKeys(text, found);
  findProviderTokens(text, found);
  findByRules(text, found);
  findByName(text, found);
  if (credentialFile !== undefined) findValues(text, credentialFile, found);

  // The sort is stable, so the finder that ran first, and knows most, names the kind.
  const merged: Secret[] = [];
  for (const secret of found.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && secret.start <= last.end) last.end = Math.max(last.end, secret.end);
    else merged.push(secret);
  }
  return merged;
}

/** `text.slice(from, to)` with its secrets masked, on as many lines as before. */
export function maskSecrets(text: string, secrets: Secret[], from = 0, to = text.length): string {
  let masked = '';
  let at = from;
  for (const secret of secrets) {
    if (secret.start >= to) break;
    const start = Math.max(secret.start, at);
    const end = Math.min(secret.end, to);
    if (start >= end) continue;
    masked += text.slice(at, start) + text.slice(start, end).replace(/[^\n]+/g, MASK);
    at = end;
  }
  return masked + text.slice(at, to);
}

/** Kind, prefix, and the shape of the rest. */
const PROVIDERS: [string, RegExp, RegExp][] = [
  ['AWS access key', /A[KS]IA/, /[A-Z\d]{16}(?![\w+/=])/],
  ['GitHub token', /gh[pousr]_/, /[A-Za-z\d]{30}\w*/],
  ['GitHub token', /github_pat_/, /\w{40}\w*/],
  ['GitLab token', /gl(?:pat|ptt|rt|dt)-/, /[\w-]{20}(?:[\w.-]*\w)?/],
  ['Slack token', /xox[abeprs]-|xapp-/, /\d[\w-]{16}[\w-]*/],
  ['Stripe key', /[sr]k_(?:live|test)_|whsec_/, /[A-Za-z\d]{20}\w*/],
  ['Anthropic key', /sk-ant-/, /[\w-]{24}[\w-]*/],
  ['OpenAI key', /sk-/, /(?:(?:proj|svcacct|admin|or-v1)-[\w-]{24}|[A-Za-z\d]{32})[\w-]*/],
  ['Google API key', /AIza/, /[\w-]{35}(?![\w+/=-])/],
  ['Google OAuth secret', /GOCSPX-|ya29\./, /[\w.-]{24}[\w-]*/],
  ['npm token', /npm_/, /[A-Za-z\d]{36}\b/],
  ['PyPI token', /pypi-Ag/, /[\w-]{40}[\w-]*/],
  ['Hugging Face token', /hf_/, /[A-Za-z\d]{34,40}\b/],
  ['Groq key', /gsk_/, /[A-Za-z\d]{48,56}\b/],
  ['SendGrid key', /SG\./, /[\w-]{22}\.[\w-]{43}/],
  ['Shopify token', /shp(?:at|ca|pa|ss)_/, /[a-f\d]{32}\b/],
  ['DigitalOcean token', /do[opr]_v1_/, /[a-f\d]{64}\b/],
  ['Docker token', /dckr_pat_/, /[\w-]{24}[\w-]*/],
  ['Vault token', /hvs\./, /[A-Za-z\d]{20}[\w-]*/],
  ['JSON web token', /eyJ/, /[\w-]{10,4096}\.eyJ[\w-]{4,16384}\.[\w-]{16}[\w-]*/],
];
const PREFIX = new RegExp(PROVIDERS.map(([, prefix]) => prefix.source).join('|'), 'g');
const SHAPES = PROVIDERS.map(([kind, prefix, rest]) => ({
  kind,
  shape: new RegExp(`(?:${prefix.source})${rest.source}`, 'y'),
}));
/** Not the middle of a word, unless that is the letter of an escape: `\n`, `%3D`, or a terminal colour. */
const WORD_START = /(?<![\w-])|(?<=\\[nrt]|%[\dA-F]{2}|\[[\d;]{1,12}m|(?:^|\W)-)/y;

function findProviderTokens(text: string, found: Secret[]): void {
  PREFIX.lastIndex = 0;
  for (let prefix; (prefix = PREFIX.exec(text));) {
    const start = prefix.index;
    if (!matchAt(WORD_START, text, start)) continue;
    for (const { kind, shape } of SHAPES) {
      const token = matchAt(shape, text, start)?.[0];
      if (token === undefined) continue;
      if (!EXAMPLE.test(token)) found.push({ start, end: start + token.length, kind });
      PREFIX.lastIndex = start + token.length;
      break;
    }
  }
}

/** A shell word, quoted or bare. A bare one that runs into a bracket is code. */
const WORD = String.raw`(?:\\?"([^"\n]{1,4096}?)\\?"|'([^'\n]{1,4096})'|([^\s"'\x60\\;&|<>()[\]{}]{1,4096})(?=[\s"'\x60\\;&|)]|$))`;
const ARGUMENTS = String.raw`(?: (?:[^\n|;]|\\\n){0,400}?)?\s`;
const ON_COMMAND_LINE = 'password on a command line';

/** Kind, and a pattern whose one matching group is the value. */
const RULES: [string, string][] = [
  ['password in a URL', String.raw`://[^\s:/?#"'\x60<>\\]{0,128}:([^\s/?#"'\x60<>\\]{1,256})@(?=[\w[$\{])`],
  ['token in a URL', String.raw`://([A-Za-z\d]{32,128})(?::x-oauth-basic)?@`],
  ['webhook address', String.raw`://hooks\.slack\.com/services/T\w{8,12}/B\w{8,12}/(\w{20,64})`],
  ['webhook address', String.raw`://discord(?:app)?\.com/api/webhooks/\d{10,24}/([\w-]{40,128})`],
  [ON_COMMAND_LINE, String.raw`(?:mysql(?:dump|admin)?|mariadb)${ARGUMENTS}-p${WORD}`],
  [
    ON_COMMAND_LINE,
    String.raw`(?:sshpass|(?:docker|podman|az|registry) login|mongo(?:sh|dump|restore))${ARGUMENTS}-p ?${WORD}`,
  ],
  [ON_COMMAND_LINE, String.raw`redis-cli${ARGUMENTS}-a ${WORD}`],
  [
    ON_COMMAND_LINE,
    String.raw`curl${ARGUMENTS}(?:-[a-zA-Z]{0,4}u ?|--(?:proxy-)?user[ =])(?:"[^\s:"]{0,128}:([^"\n]{1,256})"|'[^\s:']{0,128}:([^'\n]{1,256})'|[^\s:]{1,128}:${WORD})`,
  ],
];
const RULE_START = /:\/\/|mysql|mariadb|sshpass|(?:docker|podman|az|registry) login|mongo|redis-cli|curl /g;
const RULE_SHAPES = RULES.map(([kind, source]) => ({ kind, shape: new RegExp(source, 'dy') }));

function findByRules(text: string, found: Secret[]): void {
  RULE_START.lastIndex = 0;
  for (let start; (start = RULE_START.exec(text));) {
    for (const { kind, shape } of RULE_SHAPES) addValue(matchAt(shape, text, start.index), kind, found);
  }
}

const NAME_END =
  /(?:pass(?:word|wd|phrase)?|pwd|secret|token|key(?:_base)?|auth(?:orization)?)(?=\\?["']?\]? {0,8}[=:, ])/gi;
const SECRET_NAME =
  /(?:pass(?:word|wd|phrase)|[_-](?:pass|pwd)|secret|token|(?:api|access|secret|private|account|master|signing|encryption|license|subscription)[_-]?key(?:_base)?|_auth)$/i;
const AUTHORIZATION =
  /\\?["']?\]? {0,8}(?:[:=,]|=>) {0,8}\\?["'`]?(?:(?:Bearer|Basic|Token|Bot|ApiKey|Negotiate|NTLM) ([\w.~+/=:|-]{6,8192})|([\w.~+/=-]{20,8192}))(?=[\s"'`\\,;]|$)/diy;
const AFTER_SIGN = new RegExp(`=${WORD}`, 'dy');
const AFTER_FLAG = new RegExp(`[= ]${WORD}`, 'dy');
const LITERAL =
  /\\?["']?\]? {0,8}(?:[:=,]|=>|:=)? {0,8}\\?["'`]?([\w.~+/-]{16,4096}={0,2})(?=[\s"'`\\,;&]|$)/dy;

/** Values that only the name before them gives away. The search is for the end of the name. */
function findByName(text: string, found: Secret[]): void {
  NAME_END.lastIndex = 0;
  while (NAME_END.test(text)) {
    const end = NAME_END.lastIndex;
    let start = end;
    while (start > end - 80 && /[\w-]/.test(text.charAt(start - 1))) start--;
    const name = text.slice(start, end);
    if (/authorization$/i.test(name)) {
      addValue(matchAt(AUTHORIZATION, text, end), 'authorization header', found, isEncoded);
    } else if (SECRET_NAME.test(name)) {
      if (/^--(?!no-)/.test(name))
        addValue(
          matchAt(AFTER_FLAG, text, end),
          ON_COMMAND_LINE,
          found,
          text[end] === '=' ? undefined : isEncoded,
        );
      else if (/^(?:[-+]?[A-Z_][A-Z\d_]*|_auth|_authToken|_password)$/.test(name) && text[start - 1] !== '.')
        addValue(matchAt(AFTER_SIGN, text, end), 'secret variable', found);
      addValue(matchAt(LITERAL, text, end), 'secret value', found, isRandom);
    }
  }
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
  if (!isPlaceholder(value) && (accepts?.(value) ?? true)) found.push({ start: span[0], end: span[1], kind });
}

const EXAMPLE = /example|placeholder|redacted|change_?me|your[_-]|x{6}|0{12}/i;
const TEMPLATE = /^[$%{<[(*~#-]|^\.{0,2}\/|[$#][{(]|\{\{|<.*>|\.\.\.|…|\*\*\*|^[A-Z]+(?:_[A-Z\d]+)+$/;
const STAND_IN =
  /^(?:my|your|the|some|a|new|old|db|user|name|pass|word|passwd|phrase|pwd?|secret|token|api|access|auth|key|value|string|here|test|foo|bar|baz|true|false|null|none|x+|)$/i;

function isPlaceholder(value: string): boolean {
  if (value.length < 4 || EXAMPLE.test(value) || TEMPLATE.test(value)) return true;
  return value
    .replace(/password/gi, '')
    .split(/[ _.-]|(?<=[a-z])(?=[A-Z])/)
    .every((word) => STAND_IN.test(word));
}

function isEncoded(value: string): boolean {
  return /[\d=!@#]|[a-z][A-Z]{2}/.test(value);
}

function isRandom(value: string): boolean {
  return (value.match(/[A-Za-z]\d|\d[A-Za-z]/g)?.length ?? 0) >= 3;
}

function matchAt(sticky: RegExp, text: string, at: number): RegExpExecArray | null {
  sticky.lastIndex = at;
  return sticky.exec(text);
}
