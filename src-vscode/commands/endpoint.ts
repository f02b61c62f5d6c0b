import * as vscode from 'vscode';
import { messageOf } from '../../src-shared/errors';
import { setting } from '../settings';
import { postJson } from './post';

/** Posts when an endpoint is set, and reports the outcome itself. */
export async function deliverToEndpoint(payload: object): Promise<void> {
  const address = setting('endpoint').trim();
  if (!address) return;
  try {
    await postJson(address, payload);
    vscode.window.setStatusBarMessage(`$(check) Posted to ${new URL(address).host}`, 5000);
  } catch (error) {
    const message = `The POST to ctxbridge.endpoint failed: ${messageOf(error)}.`;
    void vscode.window.showWarningMessage(message, 'Open Setting').then((choice) => {
      if (choice) void vscode.commands.executeCommand('workbench.action.openSettings', 'ctxbridge.endpoint');
    });
  }
}
