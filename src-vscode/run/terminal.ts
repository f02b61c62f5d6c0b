// Runs a command that the user has confirmed, in a terminal of our own, and says when it has ended.
import * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import { within } from '../../src-shared/time';
import { lastRunIn, readFromStart, type Run } from '../activity/terminal-log';
import { setting } from '../settings';
import { requireFolders } from '../workspace/access';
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
const CANNOT_READ =
  'The command is running, but its output cannot be read, since that terminal has no shell integration. ' +
  'Select the output, right-click it and choose Send to Chat.';

const ended = new vscode.EventEmitter<{ run: Run; conversation?: string }>();
export const onCommandEnded = ended.event;

/** Our terminal while no command of ours is in it, and the last that was. */
let resting: { terminal: vscode.Terminal; run: Run } | undefined;

export function whereToRun({ folder, cwd }: ProposedCommand): { uri: vscode.Uri; name: string } {
  if (cwd) return { uri: cwd, name: relativePath(cwd) };
  const named = folder === undefined ? undefined : placeOf(vscode.Uri.parse(folder))?.folder;
  return named ?? requireFolders()[0]!;
}

export function requireRunnable(proposed: ProposedCommand): void {
  requireFolders();
  if (!setting('allowEdits')) {
    const advice = 'To use it, turn on ctxbridge.allowEdits in VS Code’s user settings.';
    throw new BridgeError('EDITS_TURNED_OFF', `Running a reply’s commands is turned off. ${advice}`);
  }
  const fault = faultOfCommand(proposed.command);
  if (fault) throw new BridgeError('INVALID_REQUEST', fault);
  if (whereToRun(proposed).uri.scheme !== 'file') {
    throw new BridgeError('INVALID_REQUEST', 'This workspace is on no disk, so no command can run in it.');
  }
}

/** Ours is used again while it is at `cwd`. One in which the user has run something has become theirs. */
function terminalAt(cwd: vscode.Uri): vscode.Terminal {
  const { terminal, run } = resting ?? {};
  resting = undefined;
  if (terminal && !terminal.exitStatus && lastRunIn(terminal) === run) {
    if (terminal.shellIntegration?.cwd?.path === cwd.path) return terminal;
    terminal.dispose();
  }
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

async function integrationOf(
  terminal: vscode.Terminal,
): Promise<vscode.TerminalShellIntegration | undefined> {
  const isOn = vscode.workspace.getConfiguration('terminal.integrated.shellIntegration').get('enabled');
  if (isOn && !terminal.shellIntegration) {
    await within(STARTING_MS, untilEvent(terminal, vscode.window.onDidChangeTerminalShellIntegration));
  }
  return terminal.shellIntegration;
}

export async function run(proposed: ProposedCommand): Promise<void> {
  requireRunnable(proposed);
  const command = proposed.command.trim();
  const cwd = whereToRun(proposed).uri;
  const terminal = terminalAt(cwd);
  terminal.show();
  const integration = await integrationOf(terminal);
  if (terminal.exitStatus)
    throw new Error('The terminal closed before the command could run. Choose it again.');
  if (!integration) {
    terminal.sendText(command);
    void vscode.window.showWarningMessage(CANNOT_READ);
    return;
  }

  const before = lastRunIn(terminal);
  const ours = integration.executeCommand(command);
  readFromStart(ours);
  // Other extensions run commands in a new terminal too. VS Code may not know ours, once the shell has reworded it.
  const [program = ''] = command.split(' ');
  await untilEvent(
    terminal,
    vscode.window.onDidEndTerminalShellExecution,
    ({ execution }) => execution === ours || execution.commandLine.value.includes(program),
  );
  const run = lastRunIn(terminal);
  if (!run || run === before) throw new Error('VS Code did not see the command run. Look in its terminal.');
  // A shell that has only just started has yet to say where it is.
  run.cwd ??= cwd;
  await within(OUTPUT_MS, Promise.resolve(run.captured));
  resting = { terminal, run };
  ended.fire({ run, conversation: proposed.conversation });
}
