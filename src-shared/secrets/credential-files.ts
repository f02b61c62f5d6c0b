import type { Secret } from './secret';

// `.npmrc` is absent on purpose: a project's own is mostly settings, and its tokens are masked by name.
const CREDENTIAL_FILE = new RegExp(
  String.raw`^(?:\.env(?:rc)?(?:[._-].*)?|.*\.env(?:\.(?:local|dev|development|prod|production|staging|test|bak))?` +
    String.raw`|\.flaskenv|\.dev\.vars|\.secrets|id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]*)?(?:\.bak|\.old)?` +
    String.raw`|ssh_host_\w+_key|.*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfstate|tfstate\.backup)` +
    String.raw`|[._]netrc|\.pgpass|pgpass\.conf|\.git-credentials|\.pypirc|\.htpasswd|\.my\.cnf|\.s3cfg` +
    String.raw`|\.vault-token|\.dockercfg|kubeconfig|\.?credentials\.(?:json|toml|tfrc\.json)` +
    String.raw`|application_default_credentials\.json|client_secret[\w.-]*\.json)$`,
  'i',
);
const ORDINARY =
  /[._-](?:example|sample|template|tmpl|tpl|dist|schema)(?:\.|$)|^(?:example|sample|template)\.env$|\.(?:[cm]?[jt]sx?|py|rb|go|rs|md)$/i;
const IN_TOOL_FOLDER =
  /(?:^|[\\/])\.(?:(?:aws|gem|cargo)[\\/]credentials|kube[\\/]config|docker[\\/]config\.json)$/i;

/** Whether a file exists to hold credentials, so that none of its values is safe to show. */
export function isCredentialFile(path: string): boolean {
  const name = path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
  return CREDENTIAL_FILE.test(name) ? !ORDINARY.test(name) : IN_TOOL_FOLDER.test(path.slice(-24));
}

type Add = (start: number, end: number) => void;

/** Every value of a credential file. What is not plainly a name, a comment or structure is a value. */
export function findValues(text: string, path: string, found: Secret[]): void {
  const add: Add = (start, end) => {
    if (end > start) found.push({ start, end, kind: 'credential' });
  };
  if (/netrc$/i.test(path)) netrcValues(text, add);
  else if (/pgpass(?:\.conf)?$/i.test(path)) lastFields(text, /^(?:[^:]*:){4}|^#.*/, add);
  else if (/htpasswd$/i.test(path)) lastFields(text, /^[^:]*:|^#.*/, add);
  else if (/^\s*(?:\[\s*)?\{\s*"/.test(text.slice(0, 200))) jsonValues(text, add);
  else lineValues(text, add);
}

function netrcValues(text: string, add: Add): void {
  let previous = '';
  for (const { 0: word, index } of text.matchAll(/"[^"\n]*"|\S+/g)) {
    const isValue = /^(?:login|password|account)$/.test(previous);
    const isName =
      previous === 'machine' || /^(?:machine|default|login|password|account|macdef|#)$/.test(word);
    if (isValue || !isName) add(index, index + word.length);
    previous = isValue ? '' : word;
  }
}

function lastFields(text: string, names: RegExp, add: Add): void {
  for (const { 0: line, index } of text.matchAll(/[^\n]+/g)) {
    add(index + (names.exec(line)?.[0].length ?? 0), index + line.length);
  }
}

function jsonValues(text: string, add: Add): void {
  const value = /"|[^\s"{}[\],:]+/g;
  const colon = /\s*:/y;
  for (let match; (match = value.exec(text));) {
    if (match[0] !== '"') {
      add(match.index, value.lastIndex);
      continue;
    }
    const end = closingQuote(text, match.index);
    value.lastIndex = colon.lastIndex = end + 1;
    if (!colon.test(text)) add(match.index + 1, end);
  }
}

const ASSIGNMENT =
  /^[ \t]*(?:(?:#+|;|\/\/(?= )|-(?= ))[ \t]*)?(?:(?:export|set|declare -x) +)?(["']?[\w.$@/-]{1,100}["']?)[ \t]*(?:=>(?= )|=|:(?!\S))[ \t]*/;
const STRUCTURE = /^\s*(?:\[[\w .:"/-]{1,100}\]|-{3,5}(?:(?:BEGIN|END) [A-Z\d ]{1,40}-{5})?|[{}[\]],?|fi)$/;

function lineValues(text: string, add: Add): void {
  let blockIndent = Infinity;
  for (let start = 0, end; start < text.length; start = end + 1) {
    end = lineEnd(text, start);
    const line = text.slice(start, end).trimEnd();
    const indent = line.search(/\S/);
    if (indent < 0 || STRUCTURE.test(line)) continue;
    if (indent <= blockIndent) blockIndent = Infinity;
    const inBlock = indent > blockIndent;
    const isComment = !inBlock && /[#;]/.test(line.charAt(indent));
    const name = inBlock || isPadded(line) ? undefined : ASSIGNMENT.exec(line)?.[0];
    if (name === undefined) {
      if (!isComment) add(start + indent, start + line.length);
      else commentValues(line, start, add);
      continue;
    }
    const value = line.slice(name.length);
    const at = start + name.length;
    if (/^[|>][+-]?$/.test(value)) blockIndent = indent;
    else if (!/^["'`]/.test(value)) add(at, at + value.length);
    else {
      // A quote left open in a comment must not turn the next value's quotes inside out.
      const close = isComment ? at + closingQuote(value, 0) : closingQuote(text, at);
      end = lineEnd(text, close);
      const rest = text.slice(close + 1, end);
      const isWhole = /^(?:[,;]?\s*$|\s+#)/.test(rest);
      add(at + 1, isWhole ? close : end);
      if (isWhole) commentValues(rest, close + 1, add);
    }
  }
}

/** Prose stays, but not what follows a sign in it, nor a long word with digits: an old key, kept just in case. */
function commentValues(comment: string, offset: number, add: Add): void {
  for (const { 0: word, index } of comment.matchAll(/(?<=\w[=:] ?)[^\s/].*|[^\s#=:]+/g)) {
    const isValue = /\w[=:] ?$/.test(comment.slice(Math.max(0, index - 3), index)) && word[0] !== '/';
    if (isValue || (word.length >= 12 && /\d/.test(word))) add(offset + index, offset + index + word.length);
  }
}

/** Base64 that ends in `=` would pass for a name with no value. */
function isPadded(line: string): boolean {
  return /^\s*[A-Za-z\d+/]+==?$/.test(line) && /[a-z]|==/.test(line);
}

function closingQuote(text: string, open: number): number {
  let at = open + 1;
  while (at < text.length && text[at] !== text[open]) at += text[at] === '\\' ? 2 : 1;
  return Math.min(at, text.length);
}

function lineEnd(text: string, from: number): number {
  const end = text.indexOf('\n', from);
  return end < 0 ? text.length : end;
}
