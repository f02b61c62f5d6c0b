// Asks the debugger for the stack and the variables of a paused program.
import * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import { cutShort } from '../../src-shared/text';
import { within } from '../../src-shared/time';
import type { Masker } from '../secrets/masker';
import { MASK } from '../secrets/secret';
import type { Pause, Variable } from './bundle-schema';
import type { Stop } from './debug-log';
import {
  exceptionText,
  isSelf,
  scopesToRead,
  withEscapes,
  type ExceptionInfo,
  type WatchResult,
} from './debug-values';
import { shorten } from './wording';

/** The most to read of each thing. */
export interface Depth {
  frames: number;
  /** Scopes around the function, such as closures. Its own, those of its blocks included, are always read. */
  outerScopes: number;
  variables: number;
  /** Members of each object in the function's own scopes. */
  children: number;
  /** Members of `this` or `self`. */
  fields: number;
  valueChars: number;
}

/** A scope or a value. Its members are asked for by `variablesReference`, which is 0 when it has none. */
interface Container {
  name: string;
  variablesReference: number;
}

interface DebuggerVariable extends Container {
  value: string;
  type?: string;
  indexedVariables?: number;
}

interface Frame {
  id: number;
  name: string;
  line: number;
  source?: { path?: string };
}

/** What is read here of the Debug Adapter Protocol's replies. */
interface Replies {
  exceptionInfo: ExceptionInfo;
  stackTrace: { stackFrames?: Frame[] };
  scopes: { scopes?: (Container & { expensive?: boolean })[] };
  variables: { variables?: DebuggerVariable[] };
}

/** A reply with none of its fields. */
const REFUSED_OR_LATE = {};

type Members = Pause['scopes'][number];

/** Members that debuggers add of their own accord: `[[Prototype]]`, `special variables`. */
const INTERNAL_MEMBER = /^(?:\[\[.*\]\]|__proto__|(?:special|function|class) variables)$/;
/** `/a`, `\\server\a` or `C:\a`. */
const FULL_PATH = /^(?:\/|\\\\|[a-z]:[\\/])/i;
/** What `this` is in a plain JavaScript function. */
const GLOBAL_OBJECT = /^(?:global|globalThis|Window)\b/;
/** `login?.password`, with no call or index. */
const PLAIN_PATH = /^[\w$.?]+$/;
const MAX_EXCEPTION_CHARS = 2000;
const MAX_EXPANDED_LENGTH = 1000;
const MAX_SEARCHED_FRAMES = 500;
const REPLY_MS = 3000;

function uriOfFrame(path: string | undefined): string | undefined {
  if (!path) return undefined;
  if (FULL_PATH.test(path)) return vscode.Uri.file(path).toString();
  // In a remote window a reply passes through the client, which names our own files as remote ones.
  if (path.startsWith('vscode-remote://')) return vscode.Uri.file(vscode.Uri.parse(path).path).toString();
  return path.includes('://') ? path : undefined;
}

function isWorthExpanding(variable: DebuggerVariable): boolean {
  const { value, type = '', variablesReference, indexedVariables = 0 } = variable;
  if (!variablesReference || indexedVariables > MAX_EXPANDED_LENGTH) return false;
  return type.toLowerCase() !== 'function' && !GLOBAL_OBJECT.test(value);
}

export class PauseReader {
  constructor(
    private readonly stop: Stop,
    private readonly depth: Depth,
    private readonly masker: Masker,
  ) {}

  async read(): Promise<Pause> {
    const { session, reason, watches } = this.stop;
    const { frames, moreFrames, focusedId } = await this.readStack();
    if (frames.length === 0) {
      throw new BridgeError('NOTHING_TO_GIVE', 'The debugger gave no call stack. Pause it and try again.');
    }
    const [exception, scopes] = await Promise.all([this.exception(), this.scopesOf(focusedId)]);
    const watched = (watches?.valuesIn(focusedId) ?? []).map((watch) => this.watchOf(...watch));
    return { session: session.name, reason, exception, frames, moreFrames, ...scopes, watches: watched };
  }

  /** The variables are those of the focused frame, so it is listed however far out it lies. */
  async readStack(): Promise<Pick<Pause, 'frames' | 'moreFrames'> & { focusedId?: number }> {
    // One frame more than is shown tells whether there are more.
    const innermost = await this.framesFrom(0, this.depth.frames + 1);
    const focusedId = this.stop.frameId ?? innermost[0]?.id;
    const describe = ({ id, name, line, source }: Frame): Pause['frames'][number] => ({
      name,
      uri: uriOfFrame(source?.path),
      line,
      focused: id === focusedId,
    });
    const frames = innermost.slice(0, this.depth.frames).map(describe);
    if (frames.length > 0 && !frames.some(({ focused }) => focused)) {
      const outer = await this.framesFrom(frames.length, MAX_SEARCHED_FRAMES);
      const skippedBefore = outer.findIndex(({ id }) => id === focusedId);
      const focused = outer[skippedBefore];
      if (focused) frames.push({ ...describe(focused), skippedBefore });
    }
    return { frames, moreFrames: innermost.length > this.depth.frames, focusedId };
  }

  private async framesFrom(startFrame: number, levels: number): Promise<Frame[]> {
    const { stackFrames = [] } = await this.ask('stackTrace', {
      threadId: this.stop.threadId,
      startFrame,
      levels,
    });
    return stackFrames;
  }

  private async exception(): Promise<string | undefined> {
    const { hasExceptionInfo, threadId } = this.stop;
    if (!hasExceptionInfo) return undefined;
    const info = await this.ask('exceptionInfo', { threadId });
    const lines = this.masker.variable('', exceptionText(info)).trim().split(/\r?\n/);
    return cutShort(lines.map(withEscapes).join('\n'), MAX_EXCEPTION_CHARS) || undefined;
  }

  private watchOf(expression: string, { text, hasFailed }: WatchResult): Variable {
    if (!hasFailed) return this.masked(expression, text);
    // The failure of `JSON.parse(password)` quotes the password. That of `login.password` has no value to quote.
    const failure = this.masked(PLAIN_PATH.test(expression) ? '' : expression, text);
    return { ...failure, name: withEscapes(expression), value: `(failed: ${failure.value})` };
  }

  private async scopesOf(frameId: number | undefined): Promise<Pick<Pause, 'scopes' | 'unreadScopes'>> {
    const { depth } = this;
    const { scopes: all = [] } = await this.ask('scopes', { frameId });
    const { own, outer } = scopesToRead(all, depth.outerScopes);
    const asked = all.map(async (scope): Promise<Members | 'unread'> => {
      if (!own.includes(scope) && !outer.includes(scope)) return 'unread';
      return this.membersOf(scope, depth.variables, own.includes(scope));
    });
    const members = await Promise.all(asked);
    return {
      scopes: members.filter((scope) => scope !== 'unread'),
      unreadScopes: all.filter((_, at) => members[at] === 'unread').map(({ name }) => name),
    };
  }

  private async membersOf(container: Container, max: number, expands: boolean): Promise<Members | 'unread'> {
    const reply = await this.ask('variables', { variablesReference: container.variablesReference });
    if (!reply.variables) return 'unread';
    const own = reply.variables.filter(({ name }) => !INTERNAL_MEMBER.test(name));
    // Debuggers sort by name, so `this` may lie past `max`. It is shown all the same.
    const shown = own.filter(({ name }, index) => index < max || (expands && isSelf(name)));
    const variables = await Promise.all(shown.map((member) => this.variableOf(member, expands)));
    return { name: container.name, variables, omitted: own.length - variables.length };
  }

  private async variableOf(member: DebuggerVariable, expands: boolean): Promise<Variable> {
    const variable = this.masked(member.name, member.value);
    const max = isSelf(member.name) ? this.depth.fields : this.depth.children;
    // The members of a masked object would give it away.
    if (!expands || max === 0 || variable.value === MASK || !isWorthExpanding(member)) return variable;
    const inner = await this.membersOf(member, max, false);
    return inner === 'unread' ? variable : { ...variable, children: inner.variables, omitted: inner.omitted };
  }

  /** Masked before it is cut short, since half a secret would not be recognised. */
  private masked(name: string, value: string): Variable {
    const masked = withEscapes(this.masker.variable(name, value));
    const isCut = masked.length > this.depth.valueChars || undefined;
    return { name: withEscapes(name), value: shorten(masked, this.depth.valueChars), isCut };
  }

  private async ask<Request extends keyof Replies>(
    request: Request,
    args: object,
  ): Promise<Replies[Request]> {
    const reply = this.stop.session.customRequest(request, args) as Thenable<Replies[Request]>;
    return (await within(REPLY_MS, reply)) ?? REFUSED_OR_LATE;
  }
}
