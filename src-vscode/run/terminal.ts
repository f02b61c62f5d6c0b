// Runs a command that the user has confirmed, in a terminal of our own, and says when it has ended.
import * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import { within } from '../../src-shared/time';
import { lastRunIn, readFromStart, type Run } from '../activity/terminal-log';
import { requireEditsAllowed, requireFolders } from '../workspace/access';
import { placeOf, relativePath } from '../workspace/paths';
import { faultOfCommand } from './command-line';

export interface ProposedCommand {
  command: string;
  /** The URI of the workspace folder to run it in, or of anything inside that. Without it, the first folder. */
  folder?: string;
  /** Only for a command that the user ran before, and that runs where it did then. */
  cwd?: vscode.Uri;
  /** Where the output goes. Without it, to the chat that was used last. */
  conversation?: string;
}

/** How long a new shell gets to read the user's profile. */
const STARTING_MS = 8000;
/** How long the last of the output gets to arrive. */
const OUTPUT_MS = 2000;
/** The `&` of `npm start &`, whose server would end with its terminal. */
const LEAVES_A_JOB = /(?<![&>])&(?![&>])/;
const CANNOT_READ =
  'The command is running, but its output cannot be read, since that terminal has no shell integration. ' +
  'Select the output, right-click it and choose Send to Chat.';

const ended = new vscode.EventEmitter<{ run: Run; conversation?: string }>();
export const onCommandEnded = ended.event;

/** Our last command that has ended, and its terminal. */
let finished: { terminal: vscode.Terminal; run: Run } | undefined;

export function whereToRun({ folder, cwd }: ProposedCommand): { uri: vscode.Uri; name: string } {
  if (cwd) return { uri: cwd, name: relativePath(cwd) };
  const named = folder === undefined ? undefined : placeOf(vscode.Uri.parse(folder))?.folder;
  return named ?? requireFolders()[0]!;
}

export function requireRunnable(proposed: ProposedCommand): void {
  requireEditsAllowed('Running a reply’s commands');
  const fault = faultOfCommand(proposed.command);
  if (fault) throw new BridgeError('INVALID_REQUEST', fault);
  if (whereToRun(proposed).uri.scheme !== 'file') {
    throw new BridgeError('INVALID_REQUEST', 'This workspace is on no disk, so no command can run in it.');
  }
}

/**
 * Each command gets a new shell, since one key left in an old one, such as Escape, would change what runs. The last one
 * is closed, unless the user has run something in it.
 */
function newTerminalAt(cwd: vscode.Uri): vscode.Terminal {
  if (finished && lastRunIn(finished.terminal) === finished.run) finished.terminal.dispose();
  finished = undefined;
  return vscode.window.createTerminal({ name: 'Context Bridge', cwd, isTransient: true });
}

/** Settles at the first event of `terminal` that passes, or when the terminal closes. */
function untilEvent<Event extends { terminal: vscode.Terminal }>(
  terminal: vscode.Terminal,
  event: vscode.Event<Event>,
  passes: (fired: Event) => boolean = () => true,
): Promise<void> {
  return new Promise((resolve) => {
    const listeners = vscode.Disposable.from(
      event((fired) => fired.terminal === terminal && passes(fired) && settle()),
      vscode.window.onDidCloseTerminal((closed) => closed === terminal && settle()),
    );
    function settle(): void {
      listeners.dispose();
      resolve();
    }
  });
}

export async function run(proposed: ProposedCommand): Promise<void> {
  requireRunnable(proposed);
  const command = proposed.command.trim();
  const cwd = whereToRun(proposed).uri;
  const terminal = newTerminalAt(cwd);
  // It does not take the keyboard, or a stray key would become part of the command.
  terminal.show(true);
  if (vscode.workspace.getConfiguration('terminal.integrated.shellIntegration').get('enabled')) {
    await within(STARTING_MS, untilEvent(terminal, vscode.window.onDidChangeTerminalShellIntegration));
  }
  const integration = terminal.shellIntegration;
  if (terminal.exitStatus)
    throw new Error('The terminal closed before the command could run. Choose it again.');
  if (!integration) {
    terminal.sendText(command);
    void vscode.window.showWarningMessage(CANNOT_READ);
    return;
  }

  const ours = integration.executeCommand(command);
  readFromStart(ours);
  // Other extensions run commands in a new terminal too. VS Code may not know ours, since bash can report only
  // its first step, with aliases expanded.
  const [firstStep = ''] = command.split(/[;&|<>]/, 1);
  const firstWords = firstStep.trim().split(/ +/, 2);
  const isLikeOurs = (line: string): boolean => firstWords.every((word) => line.split(/\s/).includes(word));
  await untilEvent(
    terminal,
    vscode.window.onDidEndTerminalShellExecution,
    ({ execution }) => execution === ours || isLikeOurs(execution.commandLine.value),
  );
  const run = lastRunIn(terminal);
  if (!run) throw new Error('VS Code did not see the command run. Look in its terminal.');
  // We know these better than a shell that has only just started.
  Object.assign(run, { commandLine: command, cwd });
  await within(OUTPUT_MS, Promise.resolve(run.captured));
  if (!LEAVES_A_JOB.test(command)) finished = { terminal, run };
  ended.fire({ run, conversation: proposed.conversation });
}
