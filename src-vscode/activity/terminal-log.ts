// Records the commands of VS Code's terminals, and keeps what their output left on the screen.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { RingBuffer } from '../../src-shared/ring-buffer';
import type { TerminalOutput } from '../text/terminal/output';
import { record } from './event-log';
import { hidesExitCodes } from './shell-line';

const MAX_RUNS = 10;

export interface Run {
  id: string;
  commandLine: string;
  cwd?: vscode.Uri;
  startedAt: number;
  endedAt?: number;
  exitCode?: number;
  /** It failed in a shell that gives 1 for every failure. */
  exitCodeIsUnknown?: true;
  /** Absent until it has printed something. */
  output?: TerminalOutput;
  /** VS Code stopped giving the output before it ended. */
  isInterrupted?: true;
  /** Settles once all of the output is in, which may be after the command has ended. */
  captured?: Promise<void>;
}

const runs = new RingBuffer<Run>(MAX_RUNS);
/** Also holds a server or watcher that later commands have pushed out of `runs`. */
const running = new Map<vscode.Terminal, Run>();

const lastRuns = new WeakMap<vscode.Terminal, Run>();

export const lastRunIn = (terminal: vscode.Terminal): Run | undefined => lastRuns.get(terminal);

const earlyReads = new WeakMap<vscode.TerminalShellExecution, AsyncIterable<string>>();

/** For a command that we start. A quick one's output comes with the news that it has started, too soon to be read then. */
export function readFromStart(execution: vscode.TerminalShellExecution): void {
  earlyReads.set(execution, execution.read());
}

/** Oldest first. */
export function recentRuns(): Run[] {
  const all = new Set([...runs.toArray(), ...running.values()]);
  return [...all].sort((a, b) => a.startedAt - b.startedAt);
}

async function capture(run: Run, output: AsyncIterable<string>): Promise<void> {
  try {
    for await (const chunk of output) {
      // Loaded here, so that activation does without it.
      run.output ??= new (await import('../text/terminal/output')).TerminalOutput();
      run.output.write(chunk);
    }
  } catch {
    run.isInterrupted = true;
  }
}

function shellNamesOf({ state, creationOptions, name }: vscode.Terminal): (string | undefined)[] {
  // `state.shell` is newer than the oldest VS Code that we support.
  const { shell } = state as { shell?: string };
  const path = 'shellPath' in creationOptions ? creationOptions.shellPath : undefined;
  return [shell, path, name, vscode.env.shell];
}

function finish(terminal: vscode.Terminal): Run | undefined {
  const run = running.get(terminal);
  running.delete(terminal);
  if (run) run.endedAt = Date.now();
  return run;
}

function onStart({ terminal, execution }: vscode.TerminalShellExecutionStartEvent): void {
  finish(terminal);
  const commandLine = execution.commandLine.value.trim();
  if (!commandLine) return;
  const run: Run = { id: randomUUID(), commandLine, cwd: execution.cwd, startedAt: Date.now() };
  runs.push(run);
  running.set(terminal, run);
  lastRuns.set(terminal, run);
  record({ kind: 'terminal_command', commandLine });
  run.captured = capture(run, earlyReads.get(execution) ?? execution.read());
}

function onEnd({ terminal, execution, exitCode }: vscode.TerminalShellExecutionEndEvent): void {
  const run = finish(terminal);
  if (!run) return;
  // Some shells report the exact command line only at the end.
  run.commandLine = execution.commandLine.value.trim() || run.commandLine;
  run.exitCode = exitCode;
  if (exitCode === 1 && hidesExitCodes(shellNamesOf(terminal))) run.exitCodeIsUnknown = true;
  const { commandLine, exitCodeIsUnknown } = run;
  record({ kind: 'terminal_exit', commandLine, exitCode: exitCode ?? null, exitCodeIsUnknown });
}

export const watchTerminals = (): vscode.Disposable =>
  vscode.Disposable.from(
    vscode.window.onDidStartTerminalShellExecution(onStart),
    vscode.window.onDidEndTerminalShellExecution(onEnd),
    vscode.window.onDidCloseTerminal(finish),
  );
