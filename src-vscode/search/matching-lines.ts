import vm from 'node:vm';
import { BridgeError, messageOf } from '../../src-shared/errors';
import { escapeRegExp } from '../../src-shared/text';

/** The longest that one file may hold up the editor. */
const TIMEOUT_MS = 50;

export interface MatchingLine {
  line: number;
  text: string;
  /** Where in `text` the match begins. */
  column: number;
}

/** A capital letter in the query makes the search mind case. */
export function compile(form: 'text' | 're', pattern: string): RegExp {
  const source = form === 'text' ? escapeRegExp(pattern) : pattern;
  try {
    return new RegExp(source, /\p{Lu}/u.test(source.replace(/\\./g, '')) ? 'gm' : 'gim');
  } catch (error) {
    const fault = messageOf(error).split(': ').at(-1);
    throw new BridgeError(
      'INVALID_REQUEST',
      `That is not a valid pattern: ${fault}. Fix it, or use @text: for plain words.`,
    );
  }
}

export function matchingLines(pattern: RegExp, text: string, most: number): MatchingLine[] {
  const found: MatchingLine[] = [];
  let line = 1;
  let start = 0;
  pattern.lastIndex = 0;
  for (let match; found.length < most && (match = pattern.exec(text)) && match.index < text.length;) {
    let end = text.indexOf('\n', start);
    for (; end >= 0 && end < match.index; end = text.indexOf('\n', start))
      [start, line] = [end + 1, line + 1];
    if (end < 0) end = text.length;
    found.push({ line, text: text.slice(start, end), column: match.index - start });
    pattern.lastIndex = end + 1;
  }
  return found;
}

let sandbox: { context: vm.Context; script: vm.Script } | undefined;

/** As `matchingLines`, or `undefined` when the pattern runs away. Only `vm` can interrupt a regular expression. */
export function matchingLinesInTime(pattern: RegExp, text: string, most: number): MatchingLine[] | undefined {
  sandbox ??= { context: vm.createContext(), script: new vm.Script('run()') };
  sandbox.context.run = (): MatchingLine[] => matchingLines(pattern, text, most);
  try {
    return sandbox.script.runInContext(sandbox.context, { timeout: TIMEOUT_MS }) as MatchingLine[];
  } catch {
    return undefined;
  } finally {
    sandbox.context.run = undefined;
  }
}
