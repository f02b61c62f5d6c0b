// Records debug sessions and breakpoints, and follows where each session has stopped.
import * as vscode from 'vscode';
import { Watches, type Evaluation } from './debug-values';
import { record } from './event-log';

const RESUMING_COMMANDS = ['continue', 'next', 'stepIn', 'stepOut', 'stepBack', 'reverseContinue', 'restart'];

export interface Stop {
  session: vscode.DebugSession;
  threadId?: number;
  /** The frame that the user has chosen in the Call Stack view. */
  frameId?: number;
  reason: string;
  /** It has stopped on an exception, and the debugger can be asked about that. */
  hasExceptionInfo?: boolean;
  watches?: Watches;
}

/** What is read here of the Debug Adapter Protocol's messages. */
interface Message extends Evaluation {
  seq: number;
  command?: string;
  event?: string;
  arguments?: { context?: string; expression?: string; frameId?: number };
  body?: Evaluation['body'] & {
    threadId?: number;
    reason?: string;
    text?: string;
    supportsExceptionInfoRequest?: boolean;
    allThreadsContinued?: boolean;
  };
}

const sessions = new Map<string, vscode.DebugSession>();
/** By session id, the latest last. */
const stops = new Map<string, Stop>();

/** The names of the running sessions. One launch can make child sessions, which are not counted. */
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
  return { reason: 'pause', ...stops.get(session.id), session, threadId, frameId };
}

function onStopped(session: vscode.DebugSession, { body }: Message, tellsExceptions: boolean): void {
  const reason = [body?.reason ?? 'pause', body?.text].filter(Boolean).join(': ');
  const hasExceptionInfo = tellsExceptions && body?.reason === 'exception';
  // Deleted first, so that it moves to the end.
  stops.delete(session.id);
  stops.set(session.id, {
    session,
    threadId: body?.threadId,
    reason,
    hasExceptionInfo,
    watches: new Watches(),
  });
}

function onContinued(session: vscode.DebugSession, { body }: Message): void {
  const isOtherThread =
    body?.allThreadsContinued === false && body.threadId !== stops.get(session.id)?.threadId;
  if (!isOtherThread) stops.delete(session.id);
}

/** Overhears what VS Code and the debugger say to each other. */
function track(session: vscode.DebugSession): vscode.DebugAdapterTracker {
  const watches = (): Watches | undefined => stops.get(session.id)?.watches;
  let tellsExceptions = false;
  return {
    onWillReceiveMessage({ seq, command = '', arguments: args }: Message): void {
      if (RESUMING_COMMANDS.includes(command)) stops.delete(session.id);
      if (command === 'evaluate' && args?.context === 'watch') {
        watches()?.onRequest(seq, args.expression ?? '', args.frameId, Date.now());
      }
    },
    onDidSendMessage(message: Message): void {
      if (message.body?.supportsExceptionInfoRequest) tellsExceptions = true;
      if (message.event === 'stopped') onStopped(session, message, tellsExceptions);
      if (message.event === 'continued') onContinued(session, message);
      if (message.command === 'evaluate') watches()?.onResponse(message);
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
