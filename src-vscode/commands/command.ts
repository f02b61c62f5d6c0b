import * as vscode from 'vscode';
import { showFailure } from '../show-failure';
import { requireTrust } from '../workspace/access';

/** Registers `ctxbridge.<name>`. It runs only in a trusted workspace, and its failure is shown to the user. */
export function registerCommand(name: string, run: (...args: unknown[]) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(`ctxbridge.${name}`, async (...args: unknown[]) => {
    try {
      requireTrust();
      await run(...args);
    } catch (error) {
      showFailure(error);
    }
  });
}
