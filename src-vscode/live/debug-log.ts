import * as vscode from 'vscode';
import { record } from './event-log';

const RESUMING = ['continue', 'next', 'stepIn', 'stepOut', 'stepBack', 'reverseContinue', 'restart'];
const MAX_WATCHES = 50;

export interface Stop {
  session: vscode.DebugSession;
  threadId?: number;
  reason: string;
  /** As the Watch view last evaluated them. Evaluating one again could have side effects. */
  watches: Map<string, string>;
}

/** The parts of the Debug Adapter Protocol's messages that are read here. */
interface Message {
  seq: number;
  request_seq?: number;
  command?: string;
  event?: string;
  message?: string;
  arguments?: { context?: string; expression?: string };
  body?: {
    threadId?: number;
    reason?: string;
    text?: string;
    result?: string;
    allThreadsContinued?: boolean;
  };
}

const sessions = new Map<string, vscode.DebugSession>();
const stops = new Map<string, Stop>();

/** Names. One launch can make child sessions, which are not counted. */
export const debugSessions = (): string[] =>
  [...sessions.values()].filter((session) => !session.parentSession).map((session) => session.name);

/** The stop that the user is looking at, or else the latest. */
export function currentStop(): (Stop & { frameId?: number }) | undefined {
  const item = vscode.debug.activeStackItem;
  // The active frame can outlive its session.
  if (!(item instanceof vscode.DebugStackFrame) || !sessions.has(item.session.id))
    return [...stops.values()].at(-1);
  const { session, threadId, frameId } = item;
  return { reason: 'pause', watches: new Map(), ...stops.get(session.id), session, threadId, frameId };
}

function track(session: vscode.DebugSession): vscode.DebugAdapterTracker {
  const asked = new Map<number | undefined, string>();
  return {
    onWillReceiveMessage({ seq, command = '', arguments: args }: Message): void {
      if (RESUMING.includes(command)) stops.delete(session.id);
      if (command === 'evaluate' && args?.context === 'watch') asked.set(seq, args.expression ?? '');
    },
    onDidSendMessage({ event, body, request_seq, message }: Message): void {
      const stop = stops.get(session.id);
      if (event === 'stopped') {
        const reason = [body?.reason ?? 'pause', body?.text].filter(Boolean).join(': ');
        stops.delete(session.id);
        stops.set(session.id, { session, threadId: body?.threadId, reason, watches: new Map() });
      }
      if (
        event === 'continued' &&
        (body?.allThreadsContinued !== false || body.threadId === stop?.threadId)
      ) {
        stops.delete(session.id);
      }
      const expression = asked.get(request_seq);
      asked.delete(request_seq);
      if (expression && stop && (stop.watches.size < MAX_WATCHES || stop.watches.has(expression))) {
        stop.watches.set(expression, body?.result ?? `(${message ?? 'not available'})`);
      }
    },
  };
}

function onStart(session: vscode.DebugSession): void {
  const { id, name, type, parentSession } = session;
  sessions.set(id, session);
  if (!parentSession) record({ kind: 'debug_start', name, type });
}

function onEnd({ id, name, type, parentSession }: vscode.DebugSession): void {
  stops.delete(id);
  sessions.delete(id);
  if (!parentSession) record({ kind: 'debug_end', name, type });
}

export const watchDebugging = (): vscode.Disposable =>
  vscode.Disposable.from(
    vscode.debug.registerDebugAdapterTrackerFactory('*', { createDebugAdapterTracker: track }),
    vscode.debug.onDidStartDebugSession(onStart),
    vscode.debug.onDidTerminateDebugSession(onEnd),
  );
