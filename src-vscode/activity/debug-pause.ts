// Asks the debugger for the stack and the variables of a paused program.
import * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import { within } from '../../src-shared/time';
import type { Masker } from '../secrets/masker';
import { MASK } from '../secrets/secret';
import type { Pause, Variable } from './bundle-schema';
import { currentStop, type Stop } from './debug-log';
import {
  exceptionText,
  isSelf,
  scopesToRead,
  withEscapes,
  type ExceptionInfo,
  type WatchResult,
} from './debug-values';
import { cutShort, shorten } from './wording';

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
  /** How long to wait for each answer of the debugger. */
  waitMs: number;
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
  stackTrace: { stackFrames: Frame[] };
  scopes: { scopes: (Container & { expensive?: boolean })[] };
  variables: { variables: DebuggerVariable[] };
}

interface Members {
  variables: Variable[];
  omitted: number;
}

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

/** Null when nothing is paused. */
export async function readPause(depth: Depth, masker: Masker): Promise<Pause | null> {
  const stop = currentStop();
  return stop ? new PauseReader(stop, depth, masker).read() : null;
}

/** Asks for no variables. Empty when the debugger gives no call stack, and null when nothing is paused. */
export async function readFrames(depth: Depth, masker: Masker): Promise<Pause['frames'] | null> {
  const stop = currentStop();
  return stop ? new PauseReader(stop, depth, masker).readFrames() : null;
}

function uriOfFrame(path: string | undefined): string | undefined {
  if (!path) return undefined;
  if (FULL_PATH.test(path)) return vscode.Uri.file(path).toString();
  // In a remote window a reply passes through the client, which names our own files as remote ones.
  if (path.startsWith('vscode-remote://')) return vscode.Uri.file(vscode.Uri.parse(path).path).toString();
  return path.includes('://') ? path : undefined;
}

function isWorthExpanding({
  value,
  type = '',
  variablesReference,
  indexedVariables = 0,
}: DebuggerVariable): boolean {
  if (!variablesReference || indexedVariables > MAX_EXPANDED_LENGTH) return false;
  return type.toLowerCase() !== 'function' && !GLOBAL_OBJECT.test(value);
}

class PauseReader {
  constructor(
    private readonly stop: Stop,
    private readonly depth: Depth,
    private readonly masker: Masker,
  ) {}

  async read(): Promise<Pause> {
    const { stop, depth } = this;
    // One frame more than is shown tells whether there are more.
    const levels = depth.frames + 1;
    const trace = await this.ask('stackTrace', { threadId: stop.threadId, startFrame: 0, levels });
    if (!trace?.stackFrames?.length) {
      throw new BridgeError('NOTHING_TO_GIVE', 'The debugger gave no call stack. Pause it and try again.');
    }
    const focusedId = stop.frameId ?? trace.stackFrames[0]?.id;
    const [exception, { scopes, unreadScopes }] = await Promise.all([
      this.exception(),
      this.scopesOf(focusedId),
    ]);
    return {
      session: stop.session.name,
      reason: stop.reason,
      exception,
      frames: await this.framesOf(trace.stackFrames.slice(0, depth.frames), focusedId),
      moreFrames: trace.stackFrames.length > depth.frames,
      scopes,
      unreadScopes,
      watches: (stop.watches?.valuesIn(focusedId) ?? []).map(([expression, result]) =>
        this.watchOf(expression, result),
      ),
    };
  }

  async readFrames(): Promise<Pause['frames']> {
    const { threadId, frameId } = this.stop;
    const trace = await this.ask('stackTrace', { threadId, startFrame: 0, levels: this.depth.frames });
    const frames = trace?.stackFrames ?? [];
    return frames.length > 0 ? this.framesOf(frames, frameId ?? frames[0]?.id) : [];
  }

  private async exception(): Promise<string | undefined> {
    const { hasExceptionInfo, threadId } = this.stop;
    const info = hasExceptionInfo ? await this.ask('exceptionInfo', { threadId }) : undefined;
    if (!info) return undefined;
    const lines = this.masker.variable('', exceptionText(info)).trim().split(/\r?\n/);
    return cutShort(lines.map(withEscapes).join('\n'), MAX_EXCEPTION_CHARS) || undefined;
  }

  private watchOf(expression: string, { text, hasFailed }: WatchResult): Variable {
    if (!hasFailed) return this.masked(expression, text);
    // The failure of `JSON.parse(password)` quotes the password. That of `login.password` has no value to quote.
    const failure = this.masked(PLAIN_PATH.test(expression) ? '' : expression, text);
    return { ...failure, name: withEscapes(expression), value: `(failed: ${failure.value})` };
  }

  /** The variables are those of the focused frame, so it is listed however far out it lies. */
  private async framesOf(innermost: Frame[], focusedId: number | undefined): Promise<Pause['frames']> {
    const describe = ({ id, name, line, source }: Frame): Pause['frames'][number] => ({
      name,
      uri: uriOfFrame(source?.path),
      line,
      focused: id === focusedId,
    });
    const frames = innermost.map(describe);
    if (frames.some(({ focused }) => focused)) return frames;
    const request = { threadId: this.stop.threadId, startFrame: frames.length, levels: MAX_SEARCHED_FRAMES };
    const outer = (await this.ask('stackTrace', request))?.stackFrames ?? [];
    const skippedBefore = outer.findIndex(({ id }) => id === focusedId);
    const focused = outer[skippedBefore];
    return focused ? [...frames, { ...describe(focused), skippedBefore }] : frames;
  }

  private async scopesOf(frameId: number | undefined): Promise<Pick<Pause, 'scopes' | 'unreadScopes'>> {
    const { depth } = this;
    const all = (await this.ask('scopes', { frameId }))?.scopes ?? [];
    const { own, outer } = scopesToRead(all, depth.outerScopes);
    const asked = all.map(async (scope) => {
      if (!own.includes(scope) && !outer.includes(scope)) return { name: scope.name };
      return { name: scope.name, members: await this.membersOf(scope, depth.variables, own.includes(scope)) };
    });
    const scopes: Pause['scopes'] = [];
    const unreadScopes: string[] = [];
    for (const { name, members } of await Promise.all(asked)) {
      if (members) scopes.push({ name, ...members });
      else unreadScopes.push(name);
    }
    return { scopes, unreadScopes };
  }

  private async membersOf(container: Container, max: number, expands: boolean): Promise<Members | undefined> {
    const reply = await this.ask('variables', { variablesReference: container.variablesReference });
    if (!reply) return undefined;
    const own = reply.variables.filter(({ name }) => !INTERNAL_MEMBER.test(name));
    // Debuggers sort by name, so `this` may lie past `max`. It is shown all the same.
    const shown = own.filter(({ name }, index) => index < max || (expands && isSelf(name)));
    const variables = await Promise.all(shown.map((member) => this.variableOf(member, expands)));
    return { variables, omitted: own.length - variables.length };
  }

  private async variableOf(member: DebuggerVariable, expands: boolean): Promise<Variable> {
    const variable = this.masked(member.name, member.value);
    const max = isSelf(member.name) ? this.depth.fields : this.depth.children;
    // The members of a masked object would give it away.
    if (!expands || max === 0 || variable.value === MASK || !isWorthExpanding(member)) return variable;
    const inner = await this.membersOf(member, max, false);
    return { ...variable, children: inner?.variables, omitted: inner?.omitted };
  }

  /** Masked before it is cut short, since half a secret would not be recognised. */
  private masked(name: string, value: string): Variable {
    const masked = withEscapes(this.masker.variable(name, value));
    const isCut = masked.length > this.depth.valueChars || undefined;
    return { name: withEscapes(name), value: shorten(masked, this.depth.valueChars), isCut };
  }

  /** Nothing when the debugger refuses or is late. */
  private ask<Request extends keyof Replies>(
    request: Request,
    args: object,
  ): Promise<Replies[Request] | undefined> {
    const reply = this.stop.session.customRequest(request, args) as Thenable<Replies[Request]>;
    return within(this.depth.waitMs, reply);
  }
}
