// What a notification in VS Code may say.
import * as vscode from 'vscode';
import { BridgeError, messageOf } from '../src-shared/errors';

export interface Button {
  title: string;
  press: () => void | Promise<void>;
}

/** A notification shows `[x](command:y)` as a link that runs the command. A reply's or a file's name may hold that. */
export const withoutLinks = (text: string): string => text.replaceAll('](', '] (');

/** A quick pick draws `$(check)` as an icon. The space that breaks it up has no width. */
export const withoutIcons = (text: string): string => text.replaceAll('$(', '$\u200B(');

/** Tells the user why what they asked for did not happen, unless they cancelled it. */
export function showFailure(error: unknown): void {
  const code = error instanceof BridgeError ? error.code : undefined;
  const message = withoutLinks(messageOf(error));
  if (code === 'NOTHING_TO_GIVE') void vscode.window.showInformationMessage(message);
  else if (code !== 'CANCELLED') void vscode.window.showErrorMessage(message);
}
