// What to read of a paused program, and how to show it, whatever the debugger.
import type { Pause, Variable } from './bundle-schema';

interface Scope {
  name: string;
  expensive?: boolean;
}

const GLOBAL_SCOPE = /^globals?$/i;
/** `Local: total` in JavaScript, `Locals` in Python, `Arguments` in Go. The scopes of loops and blocks come before. */
const FUNCTION_SCOPE = /^(?:local|argument|parameter)/i;
const MAX_OWN_SCOPES = 12;

/** `own` are the function's scopes and those of its blocks, innermost first. */
export function scopesToRead<One extends Scope>(
  all: One[],
  outerScopes: number,
): { own: One[]; outer: One[] } {
  const cheap = all.filter((scope) => !scope.expensive && !GLOBAL_SCOPE.test(scope.name));
  const ownCount = Math.max(1, cheap.findLastIndex((scope) => FUNCTION_SCOPE.test(scope.name)) + 1);
  // Past the cap the middle goes, since the last of them holds the arguments.
  const own = cheap
    .slice(0, ownCount)
    .filter((_, index) => index < MAX_OWN_SCOPES - 1 || index === ownCount - 1);
  return { own, outer: cheap.slice(ownCount, ownCount + outerScopes) };
}

export const isSelf = (name: string): boolean => /^(?:\$?this|self|%self)$/.test(name);

const ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/**
 * That a string ends in a line break is often the bug, so what cannot be seen is written as an escape.
 * Backslashes stay as they are: a debugger gives a string as a literal, in which it has doubled them already.
 */
export function withEscapes(value: string): string {
  const escape = (char: string): string =>
    ESCAPES[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return value.replace(/[\p{Cc}\u00a0\u200b\u2028\u2029\ufeff]/gu, escape);
}

/** The Debug Adapter Protocol's answer to `exceptionInfo`. */
export interface ExceptionInfo {
  exceptionId?: string;
  description?: string;
  details?: { message?: string };
}

/** `KeyError: 'price'`. Node's debugger has all of that in the id, Java's in the description, and Python's half in each. */
export function exceptionText({ exceptionId = '', description, details }: ExceptionInfo): string {
  const message = description || details?.message || '';
  if (message.startsWith(exceptionId)) return message;
  return message ? `${exceptionId}: ${message}` : exceptionId;
}

const lacksSomething = ({ isCut, omitted, children = [] }: Variable): boolean =>
  Boolean(isCut || omitted) || children.some(lacksSomething);

/** What the caps took from a pause, in words. */
export function cutsIn({ exception, moreFrames, scopes, unreadScopes, watches }: Pause): string[] {
  const cuts: string[] = [];
  if (exception?.endsWith('…')) cuts.push('the end of the exception');
  if (moreFrames) cuts.push('the outer frames');
  const lacksScope = unreadScopes.some((name) => !GLOBAL_SCOPE.test(name));
  if (lacksScope || scopes.some(({ omitted }) => omitted > 0)) cuts.push('some variables');
  const variables = [...scopes.flatMap((scope) => scope.variables), ...watches];
  if (variables.some(lacksSomething)) cuts.push('parts of long values');
  return cuts;
}
