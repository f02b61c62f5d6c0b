import * as vscode from 'vscode';
import { BridgeError, messageOf } from '../../src-shared/errors';
import { requireTrust } from '../workspace/access';

/** Registers `ctxbridge.<name>`. It runs only in a trusted workspace, and its failure is shown to the user. */
export function registerCommand(name: string, run: (...args: unknown[]) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(`ctxbridge.${name}`, async (...args: unknown[]) => {
    try {
      requireTrust();
      await run(...args);
    } catch (error) {
      const code = error instanceof BridgeError ? error.code : undefined;
      if (code === 'NOTHING_TO_GIVE') void vscode.window.showInformationMessage(messageOf(error));
      else if (code !== 'CANCELLED') void vscode.window.showErrorMessage(messageOf(error));
    }
  });
}
