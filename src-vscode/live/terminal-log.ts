// Records the commands of VS Code's terminals, and keeps the end of their output.
import * as vscode from 'vscode';
import { RingBuffer } from '../../src-shared/ring-buffer';
import { record } from './event-log';
import { tailStart } from './terminal-screen';

const MAX_RUNS = 10;
/** Of raw output, for each command. Up to twice as much is held between two trims. */
const KEPT_CHARS = 128 * 1024;

export interface Run {
  commandLine: string;
  cwd?: vscode.Uri;
  startedAt: number;
  endedAt?: number;
  exitCode?: number;
  /** The output with its escape codes. */
  raw: string;
  /** The start of the output is missing. */
  isCut: boolean;
}

const runs = new RingBuffer<Run>(MAX_RUNS);
/** Also holds a server or watcher that later commands have pushed out of `runs`. */
const running = new Map<vscode.Terminal, Run>();

/** Oldest first. */
export function recentRuns(): Run[] {
  const all = new Set([...runs.toArray(), ...running.values()]);
  return [...all].sort((a, b) => a.startedAt - b.startedAt);
}

async function capture(run: Run, output: AsyncIterable<string>): Promise<void> {
  try {
    for await (const chunk of output) {
      run.raw += chunk;
      if (run.raw.length <= 2 * KEPT_CHARS) continue;
      run.raw = run.raw.slice(tailStart(run.raw, KEPT_CHARS));
      run.isCut = true;
    }
  } catch {
    run.isCut = true;
  }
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
  const run: Run = { commandLine, cwd: execution.cwd, startedAt: Date.now(), raw: '', isCut: false };
  runs.push(run);
  running.set(terminal, run);
  record({ kind: 'terminal_command', commandLine });
  void capture(run, execution.read());
}

function onEnd({ terminal, execution, exitCode }: vscode.TerminalShellExecutionEndEvent): void {
  const run = finish(terminal);
  if (!run) return;
  // Some shells report the exact command line only at the end.
  run.commandLine = execution.commandLine.value.trim() || run.commandLine;
  run.exitCode = exitCode;
  record({ kind: 'terminal_exit', commandLine: run.commandLine, exitCode: exitCode ?? null });
}

export const watchTerminals = (): vscode.Disposable =>
  vscode.Disposable.from(
    vscode.window.onDidStartTerminalShellExecution(onStart),
    vscode.window.onDidEndTerminalShellExecution(onEnd),
    vscode.window.onDidCloseTerminal(finish),
  );
