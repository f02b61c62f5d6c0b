// Records debug sessions and breakpoints, and follows where each session has stopped.
import * as vscode from 'vscode';
import { record } from './event-log';

const RESUMING_COMMANDS = ['continue', 'next', 'stepIn', 'stepOut', 'stepBack', 'reverseContinue', 'restart'];
const MAX_WATCHES = 50;

export interface Stop {
  session: vscode.DebugSession;
  threadId?: number;
  /** The frame that the user has chosen in the Call Stack view. */
  frameId?: number;
  reason: string;
  /** As the Watch view last evaluated them. Evaluating one again could have side effects. */
  watches: Map<string, string>;
}

/** What is read here of the Debug Adapter Protocol's messages. */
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
/** By session id, the latest last. */
const stops = new Map<string, Stop>();

/** Names. One launch can make child sessions, which are not counted. */
export const debugSessions = (): string[] =>
  [...sessions.values()].filter((session) => !session.parentSession).map((session) => session.name);

/** The stop that the user is looking at, or else the latest. */
export function currentStop(): Stop | undefined {
  const item = vscode.debug.activeStackItem;
  // The active frame can outlive its session.
  if (!(item instanceof vscode.DebugStackFrame) || !sessions.has(item.session.id)) {
    return [...stops.values()].at(-1);
  }
  const { session, threadId, frameId } = item;
  return { reason: 'pause', watches: new Map(), ...stops.get(session.id), session, threadId, frameId };
}

function onStopped(session: vscode.DebugSession, { body }: Message): void {
  const reason = [body?.reason ?? 'pause', body?.text].filter(Boolean).join(': ');
  // Deleted first, so that it moves to the end.
  stops.delete(session.id);
  stops.set(session.id, { session, threadId: body?.threadId, reason, watches: new Map() });
}

function onContinued(session: vscode.DebugSession, { body }: Message): void {
  const isOtherThread =
    body?.allThreadsContinued === false && body.threadId !== stops.get(session.id)?.threadId;
  if (!isOtherThread) stops.delete(session.id);
}

function onWatchValue(session: vscode.DebugSession, expression: string, { body, message }: Message): void {
  const watches = stops.get(session.id)?.watches;
  if (!watches || (watches.size >= MAX_WATCHES && !watches.has(expression))) return;
  watches.set(expression, body?.result ?? `(${message ?? 'not available'})`);
}

/** Overhears what VS Code and the debugger say to each other. */
function track(session: vscode.DebugSession): vscode.DebugAdapterTracker {
  /** Watch expressions whose values are awaited, by the number of their request. */
  const awaited = new Map<number | undefined, string>();
  return {
    onWillReceiveMessage({ seq, command = '', arguments: args }: Message): void {
      if (RESUMING_COMMANDS.includes(command)) stops.delete(session.id);
      if (command === 'evaluate' && args?.context === 'watch') awaited.set(seq, args.expression ?? '');
    },
    onDidSendMessage(message: Message): void {
      if (message.event === 'stopped') onStopped(session, message);
      if (message.event === 'continued') onContinued(session, message);
      const expression = awaited.get(message.request_seq);
      awaited.delete(message.request_seq);
      if (expression) onWatchValue(session, expression, message);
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

function onBreakpoints({ added, removed, changed }: vscode.BreakpointsChangeEvent): void {
  if (added.length + removed.length + changed.length === 0) return;
  record({
    kind: 'breakpoint_change',
    added: added.length,
    removed: removed.length,
    changed: changed.length,
  });
}

export const watchDebugging = (): vscode.Disposable =>
  vscode.Disposable.from(
    vscode.debug.registerDebugAdapterTrackerFactory('*', { createDebugAdapterTracker: track }),
    vscode.debug.onDidStartDebugSession(onStart),
    vscode.debug.onDidTerminateDebugSession(onEnd),
    vscode.debug.onDidChangeBreakpoints(onBreakpoints),
  );
