// What goes from a terminal to the chat: the output of a command that a reply asked for, and Send to Chat in its menu.
import * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import type { Source } from '../../src-shared/source-kinds';
import { lastRunIn } from '../activity/terminal-log';
import type { Bridge } from '../bridge/bridge';
import { showFailure } from '../notifications';
import { runAsked } from '../run/ask';
import { onCommandEnded } from '../run/terminal';
import { sourceOfOutput } from '../sources/output';
import { registerCommand } from './command';
import { send } from './send';

function selectionIn(terminal: vscode.Terminal): string | undefined {
  // VS Code hands this out but does not yet declare it. The only other way to a selection is by the clipboard.
  const { selection = '' } = terminal as { selection?: string };
  // On macOS the right-click itself selects a word.
  const clickSelects =
    vscode.workspace.getConfiguration('terminal.integrated').get('rightClickBehavior') === 'selectWord';
  const isByClick = clickSelects && !/\s/.test(selection.trim());
  return selection.trim() && !isByClick ? selection : undefined;
}

function chosenOutput(): Source {
  const terminal = vscode.window.activeTerminal;
  const output = terminal && (selectionIn(terminal) ?? lastRunIn(terminal));
  if (output) return sourceOfOutput(output);
  throw new BridgeError(
    'NOTHING_TO_GIVE',
    'No command has been seen in this terminal, which takes shell integration. Select the text to send.',
  );
}

export function registerTerminalCommands(bridge: Bridge): vscode.Disposable {
  return vscode.Disposable.from(
    registerCommand('runCommand', runAsked),
    registerCommand('sendTerminal', () => send(bridge, [chosenOutput()])),
    onCommandEnded(({ run, conversation }) =>
      send(bridge, [sourceOfOutput(run)], conversation).catch(showFailure),
    ),
  );
}
