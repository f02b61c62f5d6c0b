import * as vscode from 'vscode';

/** Only recent desktop versions have the command, and the system may still decline. */
export function bringWindowForward(): void {
  vscode.commands.executeCommand('workbench.action.focusWindow').then(undefined, () => undefined);
}
