// Asks the user whether to run a command. Enter never confirms: the one that chose the command's row may still be
// down, or be pressed again, as this window comes forward. Nor can Ctrl+Enter, which older versions take for Enter.
import * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import { showFailure, withoutIcons, withoutLinks, type Button } from '../notifications';
import { bringWindowForward } from '../workspace/editors';
import { faultOfCommand } from './command-line';
import { requireRunnable, run, whereToRun, type ProposedCommand } from './terminal';

/** The box shows this many characters without scrolling. A longer command is repeated below it, where it wraps. */
const CHARS_IN_VIEW = 50;
/** A notification is cut short and cannot be edited, so it has a Run button only for a command up to this length. */
const MAX_NOTIFIED_CHARS = 200;
const RUN_LINK = '[Run](command:ctxbridge.runCommand)';

interface Question {
  box: vscode.InputBox;
  proposed: ProposedCommand;
}

let asking: Question | undefined;

/** `[x](y)` would be a link, and `$(x)` an icon. The spaces that break them up have no width. */
const asText = (command: string): string => withoutIcons(command.replaceAll('](', ']\u200B('));

function explain(box: vscode.InputBox, afterEnter = false): void {
  const { Info, Warning, Error } = vscode.InputBoxValidationSeverity;
  const fault = faultOfCommand(box.value);
  const how = `${afterEnter ? 'Enter does not run it. ' : ''}Click ${RUN_LINK} or press Alt+R.`;
  const whole = box.value.length > CHARS_IN_VIEW ? ` In full: ${asText(box.value)}` : '';
  box.validationMessage = fault
    ? { message: fault, severity: Error }
    : { message: how + whole, severity: afterEnter ? Warning : Info };
}

function setAsking(question: Question | undefined): void {
  asking = question;
  void vscode.commands.executeCommand('setContext', 'ctxbridge.asksToRun', question !== undefined);
}

/** Shows the command in a box where it can be edited. It takes the place of any earlier one. */
export function askToRun(proposed: ProposedCommand): void {
  requireRunnable(proposed);
  const { command } = proposed;
  const box = vscode.window.createInputBox();
  box.title = withoutIcons(`Run in ${whereToRun(proposed).name}, and add the output to your message?`);
  box.value = command;
  box.valueSelection = [command.length, command.length];
  box.ignoreFocusOut = true;
  box.buttons = [{ iconPath: new vscode.ThemeIcon('play'), tooltip: 'Run' }];
  box.onDidChangeValue(() => explain(box));
  box.onDidAccept(() => explain(box, true));
  box.onDidTriggerButton(() => void runAsked().catch(showFailure));
  box.onDidHide(() => {
    box.dispose();
    if (asking?.box === box) setAsking(undefined);
  });
  explain(box);
  setAsking({ box, proposed });
  bringWindowForward();
  box.show();
}

/** The user has confirmed the command in the box. Only its button, link and key call this, and the socket cannot. */
export async function runAsked(): Promise<void> {
  if (!asking) throw new BridgeError('CANCELLED', 'The question has been answered.');
  const { box, proposed } = asking;
  if (faultOfCommand(box.value)) return;
  setAsking(undefined);
  box.hide();
  await run({ ...proposed, command: box.value });
}

/** For a notification. Its Run needs no second question, since the sentence has all of the command. */
export function offerToRun(proposed: ProposedCommand): { sentence: string; buttons: Button[] } {
  const { command } = proposed;
  const ask = (): void => askToRun(proposed);
  if (command.length > MAX_NOTIFIED_CHARS || withoutLinks(command) !== command) {
    return { sentence: 'There is a command to run next.', buttons: [{ title: 'Run…', press: ask }] };
  }
  const buttons = [
    { title: 'Run', press: () => run(proposed) },
    { title: 'Edit Command', press: ask },
  ];
  return { sentence: `Run this next? ${command}`, buttons };
}
