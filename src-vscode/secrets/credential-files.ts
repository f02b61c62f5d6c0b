// Files such as `.env` and `.netrc`, which exist to hold credentials: how they are known, and where their values stand.
import { endOfLine } from '../../src-shared/text';
import type { Secret } from './secret';
import { namesBehind } from './syntax';

// `.npmrc` is absent on purpose: a project's own is mostly settings, and its tokens are masked by name.
const CREDENTIAL_NAMES = [
  // .env, .envrc, .env.local and prod.env, not .environment
  /\.env(?:rc)?(?:[._-].*)?/,
  /.*\.env/,
  /\.flaskenv|\.dev\.vars|\.secrets/,
  // id_rsa and id_ed25519_work, not id_rsa.pub
  /id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]*)?|ssh_host_\w+_key/,
  /.*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfstate)/,
  // Where tools keep their logins
  /[._]netrc|\.pgpass|pgpass\.conf|\.git-credentials|\.pypirc|\.htpasswd|\.my\.cnf|\.s3cfg/,
  /\.vault-token|\.dockercfg|kubeconfig|\.?credentials\.(?:json|toml|tfrc\.json)/,
  /application_default_credentials\.json|client_secret[\w.-]*\.json/,
];
const CREDENTIAL_NAME = new RegExp(`^(?:${CREDENTIAL_NAMES.map(({ source }) => source).join('|')})$`, 'i');

/** `.env.example` and `sample.env` hold no real values. */
const EXAMPLE_NAME =
  /[._-](?:example|sample|template|tmpl|tpl|dist|schema)(?![\w-])|^(?:example|sample|template)\.env\b/i;
/** `.env.d.ts` is a program. */
const SOURCE_NAME = /\.(?:[cm]?[jt]sx?|py|rb|go|rs|md)$/i;

/** `.aws/credentials`, not `src/credentials`. */
const IN_TOOL_FOLDER =
  /(?:^|[\\/])\.(?:(?:aws|gem|cargo)[\\/]credentials|kube[\\/]config|docker[\\/]config\.json)$/i;
/** `IN_TOOL_FOLDER` is slow to fail on a long path, so it sees only this many characters before the name. */
const FOLDER_END = 12;

/** Whether a file exists to hold credentials, or is a backup of one, so that none of its values is safe to show. */
export function isCredentialFile(path: string): boolean {
  const nameStart = Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1;
  const folder = path.slice(Math.max(0, nameStart - FOLDER_END), nameStart);
  const name = path.slice(nameStart);
  const isCredentialName = (one: string): boolean =>
    CREDENTIAL_NAME.test(one) ? !SOURCE_NAME.test(one) : IN_TOOL_FOLDER.test(folder + one);
  return namesBehind(name).some(isCredentialName) && !EXAMPLE_NAME.test(name);
}

type AddValue = (start: number, end: number) => void;

/** Every value of a credential file. What is not plainly a name, a comment or structure is a value. */
export function findCredentialValues(text: string, path: string, found: Secret[]): void {
  const add: AddValue = (start, end) => {
    if (end > start) found.push({ start, end, kind: 'credential' });
  };
  const looksLikeJson = /^\s*(?:\[\s*)?\{\s*"/.test(text.slice(0, 200));
  if (/netrc\b[^/\\]*$/i.test(path)) netrcValues(text, add);
  else if (/pgpass\b[^/\\]*$/i.test(path)) restOfLines(text, PGPASS_NAMES, add);
  else if (/htpasswd\b[^/\\]*$/i.test(path)) restOfLines(text, HTPASSWD_NAMES, add);
  else if (looksLikeJson) jsonValues(text, add);
  else lineValues(text, add);
}

function netrcValues(text: string, add: AddValue): void {
  let previous = '';
  for (const { 0: word, index } of text.matchAll(/"[^"\n]*"|\S+/g)) {
    const isValue = /^(?:login|password|account)$/.test(previous);
    const isName =
      previous === 'machine' || /^(?:machine|default|login|password|account|macdef|#)$/.test(word);
    if (isValue || !isName) add(index, index + word.length);
    previous = isValue ? '' : word;
  }
}

/** `host:5432:shop:ann:`, or a comment. */
const PGPASS_NAMES = /^(?:[^:]*:){4}|^#.*/;
/** `ann:`, or a comment. */
const HTPASSWD_NAMES = /^[^:]*:|^#.*/;

/** Whatever follows `names` on each line. */
function restOfLines(text: string, names: RegExp, add: AddValue): void {
  for (const { 0: line, index } of text.matchAll(/[^\n]+/g)) {
    const kept = names.exec(line)?.[0] ?? '';
    add(index + kept.length, index + line.length);
  }
}

function jsonValues(text: string, add: AddValue): void {
  const quoteOrBareValue = /"|[^\s"{}[\],:]+/g;
  const colon = /\s*:/y;
  for (let match = quoteOrBareValue.exec(text); match; match = quoteOrBareValue.exec(text)) {
    if (match[0] !== '"') {
      add(match.index, match.index + match[0].length);
      continue;
    }
    const close = closingQuote(text, match.index);
    colon.lastIndex = close + 1;
    const isName = colon.test(text);
    if (!isName) add(match.index + 1, close);
    quoteOrBareValue.lastIndex = close + 1;
  }
}

/** A comment's sign, or the dash of a YAML list. */
const LINE_MARK = String.raw`(?:#+|;|//(?= )|-(?= ))[ \t]*`;
/** `export A=`, `# a = `, `- name: ` and `'A' => `, not the `https:` of an address. */
const NAME_AND_SIGN = new RegExp(
  String.raw`^[ \t]*(?:${LINE_MARK})?(?:(?:export|set|declare -x) +)?["']?[\w.$@/-]{1,100}["']?[ \t]*(?:=>(?= )|=|:(?!\S))[ \t]*`,
);
/** `[default]`, `---`, a key's BEGIN or END line, a lone bracket, and the shell's `fi`. */
const STRUCTURE = /^\s*(?:\[[\w .:"/-]{1,100}\]|-{3,5}(?:(?:BEGIN|END) [A-Z\d ]{1,40}-{5})?|[{}[\]],?|fi)$/;
/** The `|` or `>-` after which YAML's value is the indented lines below. */
const STARTS_LONG_VALUE = /^[|>][+-]?$/;

/** For `.env`, INI, YAML and whatever else has a name and a value on a line. */
function lineValues(text: string, add: AddValue): void {
  let longValueIndent = Infinity;
  let nextLine = 0;
  while (nextLine < text.length) {
    const start = nextLine;
    const end = endOfLine(text, start);
    nextLine = end + 1;
    const line = text.slice(start, end).trimEnd();
    const indent = line.search(/\S/);
    if (indent < 0 || STRUCTURE.test(line)) continue;

    if (indent > longValueIndent) {
      add(start + indent, start + line.length);
      continue;
    }
    longValueIndent = Infinity;

    const isComment = /[#;]/.test(line.charAt(indent));
    const name = isPaddedBase64(line) ? undefined : NAME_AND_SIGN.exec(line)?.[0];
    if (name === undefined) {
      if (isComment) commentValues(line, start, add);
      else add(start + indent, start + line.length);
      continue;
    }

    const value = line.slice(name.length);
    const valueStart = start + name.length;
    if (STARTS_LONG_VALUE.test(value)) {
      longValueIndent = indent;
    } else if (/^["'`]/.test(value)) {
      // A quote left open in a comment must not turn the next value's quotes inside out.
      const close = isComment ? valueStart + closingQuote(value, 0) : closingQuote(text, valueStart);
      quotedValue(text, valueStart, close, add);
      nextLine = endOfLine(text, close) + 1;
    } else {
      add(valueStart, valueStart + value.length);
    }
  }
}

/** In `A="a"b` the quote does not end the value, so the rest of its line goes too. */
function quotedValue(text: string, open: number, close: number, add: AddValue): void {
  const end = endOfLine(text, close);
  const rest = text.slice(close + 1, end);
  const endsAtQuote = /^(?:[,;]?\s*$|\s+#)/.test(rest);
  add(open + 1, endsAtQuote ? close : end);
  if (endsAtQuote) commentValues(rest, close + 1, add);
}

/**
 * A comment's prose stays. What follows `=` or `:` in it goes, and so does a long word with digits: it may be
 * an old key.
 */
function commentValues(comment: string, offset: number, add: AddValue): void {
  const restAfterSignOrWord = /(?<=\w[=:] ?)[^\s/].*|[^\s#=:]+/g;
  for (const { 0: word, index } of comment.matchAll(restAfterSignOrWord)) {
    const before = comment.slice(Math.max(0, index - 3), index);
    const followsSign = /\w[=:] ?$/.test(before) && !word.startsWith('/');
    const mayBeKey = word.length >= 12 && /\d/.test(word);
    if (followsSign || mayBeKey) add(offset + index, offset + index + word.length);
  }
}

/** Base64 that ends in `=` would pass for a name with no value. */
function isPaddedBase64(line: string): boolean {
  return /^\s*[A-Za-z\d+/]+==?$/.test(line) && /[a-z]|==/.test(line);
}

function closingQuote(text: string, open: number): number {
  let at = open + 1;
  while (at < text.length && text[at] !== text[open]) at += text[at] === '\\' ? 2 : 1;
  return Math.min(at, text.length);
}
