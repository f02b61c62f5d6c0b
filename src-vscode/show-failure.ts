import * as vscode from 'vscode';
import { BridgeError, messageOf } from '../src-shared/errors';
import { withoutLinks } from './plain-text';

/** Tells the user why what they asked for did not happen, unless they cancelled it. */
export function showFailure(error: unknown): void {
  const code = error instanceof BridgeError ? error.code : undefined;
  const message = withoutLinks(messageOf(error));
  if (code === 'NOTHING_TO_GIVE') void vscode.window.showInformationMessage(message);
  else if (code !== 'CANCELLED') void vscode.window.showErrorMessage(message);
}
