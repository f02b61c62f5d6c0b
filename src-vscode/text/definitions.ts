// The functions and classes of a text, told by their first lines and their indentation. No language is parsed.
import { depthOf, indentOf, isBlank, isCloser, isComment, type Span } from './lines';

/** Its span starts with its preamble: the comments and decorators right above it. */
export interface Definition extends Span {
  name: string;
  /** The index of the line that names it. */
  line: number;
  /** That line, without its indentation. */
  header: string;
  indent: string;
}

const MAX_LINE_CHARS = 400;
const MAX_INDENT = 40;
const MAX_PREAMBLE_LINES = 300;
const MAX_STATEMENT_LINES = 20_000;
const MODIFIERS =
  '(?:(?:export|default|declare|public|private|protected|internal|static|final|abstract|async|unsafe|const|override|open|data|sealed|partial|suspend|local|typedef|pub(?:\\(\\w+\\))?) )*';

/** The first pattern that matches a line gives the name. Several groups are joined, as in `Cart.Total`. */
const DEFINITIONS = [
  // func (c *Cart) Total(
  /^func \((?:\w+ )?\*?(\w+)[^()]*\) (\w+)/,
  // def total(, export class Cart, pub fn total(; not "type = 3" or "class of things"
  new RegExp(
    `^${MODIFIERS}(?:defp?|defmodule|class|function\\*?|fn|fun|func|interface|struct|enum|trait|type|module|mod|namespace|object|record|sub) \\*?([\\w$.]+[?!]?)(?:$|\\s*[(<[{:=]| (?:extends|implements|struct|interface|do)\\b)`,
  ),
  // impl Display for Cart {
  /^(impl[ <].*?)\s*\{$/,
  // const total = (items) => {
  /^(?:export )?(?:const|let|var) ([\w$]+)(?:: [^=]+)? = (?:.*=>\s*\(?[{(]|(?:async )?function\b.*)$/,
  // export const routes = [
  /^export const ([\w$]+)(?:: [^=]+)? = .*(?:[{([]$|=>)/,
  // it('adds tax', () => {
  /^(?:describe|it|test)\((['"`].*?['"`]),.*\{$/,
  // router.get('/cart', (request) => {
  /^(\w+\.(?:get|post|put|patch|delete)\(['"`].*?['"`]),.*\{$/,
  // TEST(Cart, AddsTax) {
  /^([A-Z_]+\([^()]*\))\s*\{$/,
  // .cart-total {
  /^([.#][\w-][^;(){}]*?)\s*\{$/,
];
const CLASS = new RegExp(`^${MODIFIERS}(?:class|impl|object|trait|module|defmodule)[ <]|^describe\\(`);
/** `total(items) {` and `public int total(`, whose words before the name are its modifiers and its type. */
const METHOD = /^((?:[\w$<>[\],.*&:?]+ )*)[*&]*([\w$#~:]+)(?:<[^()]*>)? ?\((.*)$/;
const STATEMENT =
  /^(?:if|else|for|foreach|while|do|switch|case|catch|try|with|using|lock|synchronized|return|new|await|throw|yield|go|defer|assert|raise|match|elif|not|and|or|in|func|function|lambda|print)\b|: $/;

function methodNamedBy(text: string, next: string): string | undefined {
  const [, before = '', name = '', rest = ''] = METHOD.exec(text) ?? [];
  if (!name || STATEMENT.test(before) || STATEMENT.test(name)) return undefined;
  const opensBody = text.endsWith('{') || next.trim() === '{';
  // A call that takes a function, as in `run(() => {`, has yet to close its parentheses.
  if (opensBody) return rest.split('(').length < rest.split(')').length ? name : undefined;
  return before && /[(,]$/.test(text) ? name : undefined;
}

/** `next` is the line below, where some styles put the opening brace. */
export function nameDefinedBy(line: string, next = ''): string | undefined {
  const text = line.trim();
  // Most lines are settled here: a statement that ends in `;` defines nothing but a type.
  const isStatement = text.length < 5 || (text.endsWith(';') && !text.includes('type '));
  if (isStatement || line.length > MAX_LINE_CHARS || isComment(text)) return undefined;
  for (const pattern of DEFINITIONS) {
    const match = pattern.exec(text);
    if (match) return match.slice(1).join('.');
  }
  return text.includes('(') ? methodNamedBy(text, next) : undefined;
}

export const isClassHeader = (line: string): boolean =>
  line.length <= MAX_LINE_CHARS && CLASS.test(line.trim());

/** By a definition's name. That of `it('adds tax', …)` starts with its quotation mark. */
export const isTest = (name: string): boolean => /test|^['"`]/i.test(name);

/** Whether the line starts something that only a class can hold, as `def total(self)` does. It has no indentation. */
export const isMethodHeader = (line: string): boolean =>
  /^(?:async )?def \w+\((?:self|cls)\b|^(?:async |static |get |set )*\w+\(.*\{$|^(?:public|private|protected) (?!.*\b(?:class|interface|enum|record)\b)/.test(
    line,
  );

/** A header with a type and no keyword, as in `int total(`. Such a language has overloads. */
export const isTyped = (header = ''): boolean =>
  header.length <= MAX_LINE_CHARS &&
  /^(?!.*\b(?:def|function|fn|fun|func|class|const)\b)\S+ .*\w\(/.test(header);

/**
 * What a line sets, of the things that a file sets once: the key of `timeout: 30`, `"name": "shop"` or `int limit = 3`,
 * the package of `flask==3`, or the module of `from x import y`.
 */
export function keySetBy(line: string): string | undefined {
  if (line.length > MAX_LINE_CHARS) return undefined;
  const key =
    /^\s*("[^"]+":|[\w.-]+\??:(?= ))/.exec(line) ??
    /^((?:export )?(?:const |let |var )?[\w$.-]+)(?:: [^=]+)? ?=[^=]/.exec(line) ??
    /^\s*((?:[\w<>]+ )+(?:[\w$]+|[([][\w, ]+[)\]]))(?:: [^=]+)? =(?: |$)/.exec(line) ??
    /^\s*(\w[\w, ]* :=) /.exec(line) ??
    /^([\w.-]+)(?:\[[\w,]+\])?[=>~]=\d/.exec(line) ??
    /^(from \S+) import /.exec(line) ??
    /^import .* (from ['"].+['"])/.exec(line);
  return key?.[1];
}

const isDecorator = (line: string): boolean => /^\s*(?:@\w|#\[|\[[A-Z]\w+.*\]$|template ?<)/.test(line);

/** Whether the line starts or ends a string of several lines, whose indentation means nothing. */
const togglesString = (line: string): boolean =>
  /`|"""|'''/.test(line) &&
  !isComment(line) &&
  (line.replace(/\\.|'`+'|"`+"/g, '').match(/"""|'''|`/g)?.length ?? 0) % 2 === 1;

/** A comment, an `#ifdef` or a label may stand at the margin in the middle of a function. */
const mayInterruptBody = (line: string): boolean => isComment(line) || /^(?:#\w|\w+:$)/.test(line);

/** The index after the last line of what starts at `start`: the lines indented under it, and what closes them. */
export function endOfStatement(lines: string[], start: number): number {
  const depth = depthOf(lines[start] ?? '');
  let end = start + 1;
  let isInString = togglesString(lines[start] ?? '');
  for (let at = start + 1; at < Math.min(lines.length, start + MAX_STATEMENT_LINES); at++) {
    const line = lines[at] ?? '';
    if (isBlank(line)) continue;
    const ownDepth = depthOf(line);
    // ` * ` goes on with a comment that starts at the margin.
    if (isInString || (ownDepth > depth && !(ownDepth === depth + 1 && isComment(line)))) {
      if (togglesString(line)) isInString = !isInString;
      end = at + 1;
    } else if (ownDepth === depth && (isCloser(line) || /^\s*(?:\{$|where\b|\/?>)/.test(line))) {
      end = at + 1;
      // `) {` and `):` only end a long signature.
      if (isCloser(line) && !/[{([:]\s*$/.test(line) && lines[at + 1]?.trim() !== '{') break;
    } else if (at > end + MAX_PREAMBLE_LINES || !mayInterruptBody(line)) {
      break;
    }
  }
  return end;
}

/** The first of the comments and decorators right above a line, or that line when it has none. */
export function startOfPreamble(lines: string[], line: number): number {
  const depth = depthOf(lines[line] ?? '');
  let from = line;
  for (let at = line - 1; at >= Math.max(line - MAX_PREAMBLE_LINES, 0); at--) {
    const text = lines[at] ?? '';
    // A decorator's arguments may take several lines, down to a `)` of its own.
    const isAmongArguments = at < from - 1 && depthOf(text) > depth;
    if (isAmongArguments || (at === from - 1 && text.trim() === ')')) continue;
    if (!isComment(text) && !isDecorator(text)) break;
    from = at;
  }
  return from;
}

export function definitionAt(lines: string[], line: number): Definition | undefined {
  const text = lines[line] ?? '';
  const name = nameDefinedBy(text, lines[line + 1]);
  if (name === undefined || depthOf(text) > MAX_INDENT) return undefined;
  const [from, to] = [startOfPreamble(lines, line), endOfStatement(lines, line)];
  return { from, to, name, line, header: text.trim(), indent: indentOf(text) };
}

/** In the order of their lines, with those inside others. */
export const definitionsIn = (lines: string[]): Definition[] =>
  lines.flatMap((_, line) => definitionAt(lines, line) ?? []);

/** Those that lie in no other. */
export function outermost(definitions: Definition[]): Definition[] {
  let end = 0;
  return definitions.filter(({ line, to }) => {
    if (line < end) return false;
    end = to;
    return true;
  });
}

export function areOnlyDefinitions(lines: string[], definitions = definitionsIn(lines)): boolean {
  let at = 0;
  for (const { from, to } of outermost(definitions)) {
    if (!lines.slice(at, from).every(isBlank)) return false;
    at = to;
  }
  return at > 0 && lines.slice(at).every(isBlank);
}
