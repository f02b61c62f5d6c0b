// Compiles a `text:` or `re:` query, and finds the lines of one text that it matches.
import vm from 'node:vm';
import { BridgeError, messageOf } from '../../src-shared/errors';
import { endOfLine, escapeRegExp } from '../../src-shared/text';

/** The longest that a pattern may hold up the editor. */
const TIMEOUT_MS = 50;

export interface MatchingLine {
  line: number;
  text: string;
  /** Where in `text` the match begins. */
  column: number;
  length: number;
}

/** A capital letter in the query makes the search mind case. That of an escape such as `\W` does not. */
export function compile(form: 'text' | 're', pattern: string): RegExp {
  const source = form === 'text' ? escapeRegExp(pattern) : withoutLeadingRepeats(pattern);
  const hasCapital = /\p{Lu}/u.test(source.replace(/\\./g, ''));
  try {
    return new RegExp(source, hasCapital ? 'gm' : 'gim');
  } catch (error) {
    // The engine's message repeats the pattern before it names the fault.
    const fault = messageOf(error).split(': ').at(-1);
    throw new BridgeError(
      'INVALID_REQUEST',
      `That is not a valid pattern: ${fault}. Fix it, or use @text: for plain words.`,
    );
  }
}

/** An escape, a class in brackets, or one character. */
const TOKEN = /\\.|\[(?:\\.|[^\]\\])*\]|./gs;

/** `a|b(c|d)` gives `a` and `b(c|d)`. */
function alternativesOf(pattern: string): string[] {
  const alternatives = [''];
  let depth = 0;
  for (const [token] of pattern.matchAll(TOKEN)) {
    if (token === '(') depth++;
    if (token === ')') depth--;
    if (token === '|' && depth === 0) alternatives.push('');
    else alternatives[alternatives.length - 1] += token;
  }
  return alternatives;
}

/** `.*`, `.+?` or `(.*)`, with more to follow that is no repeat of it. */
const LEADING_REPEAT = /^(?:\.([*+])\??|\((?:\?:)?\.([*+])\??\))(?=[^*+?{])/;

function withoutLeadingRepeat(alternative: string): string {
  const [repeat, bare, grouped] = LEADING_REPEAT.exec(alternative) ?? [];
  if (!repeat) return alternative;
  const rest = withoutLeadingRepeat(alternative.slice(repeat.length));
  return (bare ?? grouped) === '+' ? `.${rest}` : rest;
}

/**
 * `.*TODO` matches the same lines as `TODO`, but takes the square of a line's length to fail, so it becomes `TODO`.
 * A pattern that refers back to a group stays as it is.
 */
export const withoutLeadingRepeats = (pattern: string): string =>
  /\\[1-9]/.test(pattern) ? pattern : alternativesOf(pattern).map(withoutLeadingRepeat).join('|');

/** The first `most` lines on which a match begins. */
export function matchingLines(pattern: RegExp, text: string, most: number): MatchingLine[] {
  const found: MatchingLine[] = [];
  let line = 1;
  let lineStart = 0;
  pattern.lastIndex = 0;
  while (found.length < most) {
    const match = pattern.exec(text);
    if (!match || match.index >= text.length) break;
    let lineEnd = endOfLine(text, lineStart);
    while (lineEnd < match.index) {
      line++;
      lineStart = lineEnd + 1;
      lineEnd = endOfLine(text, lineStart);
    }
    found.push({
      line,
      text: text.slice(lineStart, lineEnd),
      column: match.index - lineStart,
      length: match[0].length,
    });
    pattern.lastIndex = lineEnd + 1;
  }
  return found;
}

let sandbox: { context: vm.Context; script: vm.Script } | undefined;

/**
 * Gives nothing if `match` runs away. Only `vm` can interrupt a regular expression, and it starts a thread each time,
 * which takes far longer than searching a file.
 */
export function inTime<Result>(match: () => Result): Result | undefined {
  sandbox ??= { context: vm.createContext(), script: new vm.Script('run()') };
  sandbox.context.run = match;
  try {
    return sandbox.script.runInContext(sandbox.context, { timeout: TIMEOUT_MS }) as Result;
  } catch {
    return undefined;
  } finally {
    sandbox.context.run = undefined;
  }
}
