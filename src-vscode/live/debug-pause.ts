import * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import { MASK } from '../../src-shared/secrets/find';
import { within } from '../../src-shared/time';
import type { Pause, Variable } from '../bundle/schema';
import type { Masker } from '../masker';
import { currentStop } from './debug-log';
import { shorten } from './wording';

export interface Depth {
  frames: number;
  scopes: number;
  variables: number;
  /** Of each object in the innermost scope. */
  children: number;
  valueChars: number;
  /** For each request to the debugger. */
  waitMs: number;
}

interface Reference {
  name: string;
  variablesReference: number;
}

/** The parts of the Debug Adapter Protocol's replies that are read here. */
interface Replies {
  stackTrace: { stackFrames: { id: number; name: string; line: number; source?: { path?: string } }[] };
  scopes: { scopes: (Reference & { expensive?: boolean })[] };
  variables: { variables: (Reference & { value: string; type?: string; indexedVariables?: number })[] };
}

/** Members that debuggers add of their own accord. */
const INTERNAL = /^(?:\[\[.*\]\]|__proto__|(?:special|function|class) variables)$/;
const MAX_EXPANDED_LENGTH = 1000;

function uriOf(path: string | undefined): string | undefined {
  if (!path) return undefined;
  if (/^(?:\/|\\\\|[a-z]:[\\/])/i.test(path)) return vscode.Uri.file(path).toString();
  // In a remote window a reply passes through the client, which names our own files as remote ones.
  if (path.startsWith('vscode-remote://')) return vscode.Uri.file(vscode.Uri.parse(path).path).toString();
  return path.includes('://') ? path : undefined;
}

/** Null when nothing is paused. */
export async function readPause(depth: Depth, masker: Masker): Promise<Pause | null> {
  const stop = currentStop();
  if (!stop) return null;
  const ask = <K extends keyof Replies>(request: K, args: object): Promise<Replies[K] | undefined> =>
    within(depth.waitMs, stop.session.customRequest(request, args) as Thenable<Replies[K]>);
  const shown = (name: string, value: string): Variable => ({
    name,
    value: shorten(masker.variable(name, value), depth.valueChars),
  });

  async function read(
    { variablesReference }: Reference,
    max: number,
    expand: boolean,
  ): Promise<{ variables: Variable[]; omitted: number } | undefined> {
    const all = (await ask('variables', { variablesReference }))?.variables.filter(
      ({ name }) => !INTERNAL.test(name),
    );
    if (!all) return undefined;
    const variables = all.slice(0, max).map(async (raw): Promise<Variable> => {
      const variable = shown(raw.name, raw.value);
      const closed = variable.value === MASK || raw.name === 'this' || /^function$/i.test(raw.type ?? '');
      if (!expand || closed || !raw.variablesReference || (raw.indexedVariables ?? 0) > MAX_EXPANDED_LENGTH) {
        return variable;
      }
      const inner = await read(raw, depth.children, false);
      return { ...variable, children: inner?.variables, omitted: inner?.omitted };
    });
    return { variables: await Promise.all(variables), omitted: Math.max(0, all.length - max) };
  }

  const stack = (
    await ask('stackTrace', { threadId: stop.threadId, startFrame: 0, levels: depth.frames + 1 })
  )?.stackFrames;
  if (!stack)
    throw new BridgeError('NOTHING_TO_GIVE', 'The debugger gave no call stack. Pause it and try again.');
  const frameId = stop.frameId ?? stack[0]?.id;
  const all = (await ask('scopes', { frameId }))?.scopes ?? [];
  const wanted = all
    .filter((scope) => !scope.expensive && !/^globals?$/i.test(scope.name))
    .slice(0, depth.scopes);
  const contents = await Promise.all(
    wanted.map((scope, at) => read(scope, depth.variables, at === 0 && depth.children > 0)),
  );
  return {
    session: stop.session.name,
    reason: stop.reason,
    frames: stack.slice(0, depth.frames).map(({ id, name, line, source }) => ({
      name,
      uri: uriOf(source?.path),
      line,
      focused: id === frameId,
    })),
    moreFrames: stack.length > depth.frames,
    scopes: wanted.flatMap(({ name }, at) => (contents[at] ? [{ name, ...contents[at] }] : [])),
    unreadScopes: all.filter((scope) => !contents[wanted.indexOf(scope)]).map((scope) => scope.name),
    watches: [...stop.watches].map(([expression, value]) => shown(expression, value)),
  };
}
