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
const MAX_WATCHES = 50;

/** `own` are the function's scopes and those of its blocks, innermost first. `outer` are the closures around it. */
export function scopesToRead<One extends Scope>(
  all: One[],
  outerScopes: number,
): { own: One[]; outer: One[] } {
  const cheap = all.filter((scope) => !scope.expensive && !GLOBAL_SCOPE.test(scope.name));
  const ownCount = Math.max(1, cheap.findLastIndex((scope) => FUNCTION_SCOPE.test(scope.name)) + 1);
  // Of too many scopes, those in the middle are dropped, since the last holds the arguments.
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

/** What was not read of a paused program, in words: `the outer frames`, `some variables`. */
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

/** The Watch view asks for all of its expressions at once, and a person takes longer than this to change one. */
const ROUND_MS = 250;

export interface WatchResult {
  /** The value, or the message of the failure. */
  text: string;
  hasFailed: boolean;
}

/** What is read here of the Debug Adapter Protocol's answer to `evaluate`. */
export interface Evaluation {
  request_seq?: number;
  success?: boolean;
  message?: string;
  body?: { result?: string; error?: { format: string; variables?: Record<string, string> } };
}

/** As VS Code words it. An error's format may be `Cannot read {name}`, with the name among its variables. */
function resultOf({ success, message, body }: Evaluation): WatchResult {
  if (success) return { text: body?.result ?? '', hasFailed: false };
  const variables = new Map(Object.entries(body?.error?.variables ?? {}));
  const error = body?.error?.format.replace(/\{(\w+)\}/g, (gap, name: string) => variables.get(name) ?? gap);
  return { text: error || message || body?.result || 'no reason was given', hasFailed: true };
}

/**
 * The values that the Watch view last asked for, overheard. Evaluating one again could have side effects.
 * No API lists the expressions, but the view asks for all that are left whenever one is changed or removed.
 */
export class Watches {
  private values = new Map<string, WatchResult>();
  /** Expressions whose values are awaited, by the number of their request. */
  private awaited = new Map<number | undefined, string>();
  private frameId?: number;
  private askedAt = -Infinity;

  onRequest(seq: number, expression: string, frameId: number | undefined, now: number): void {
    const isRepeat = this.values.has(expression);
    if (now - this.askedAt > ROUND_MS || frameId !== this.frameId || isRepeat) {
      this.values = new Map();
      this.awaited = new Map();
    }
    this.askedAt = now;
    this.frameId = frameId;
    if (this.awaited.size < MAX_WATCHES) this.awaited.set(seq, expression);
  }

  onResponse(response: Evaluation): void {
    const expression = this.awaited.get(response.request_seq);
    if (expression) this.values.set(expression, resultOf(response));
  }

  /** None when they were evaluated in another frame, where the same names may mean something else. */
  valuesIn(frameId: number | undefined): [expression: string, result: WatchResult][] {
    return this.frameId === undefined || this.frameId === frameId ? [...this.values] : [];
  }
}
