// Activation starts only what must not miss an event, and the socket. The rest is in `features.ts`, which is loaded
// when a browser connects or a command runs.
import * as vscode from 'vscode';
import { contributes } from '../package.json';
import { startRecording } from './activity/recorder';
import { Bridge, SHOW_STATUS } from './bridge/bridge';
import type { Features } from './features';
import { allTabs, watchSelections } from './workspace/editors';
import { REVIEW_TITLE } from './workspace/paths';

/** A tab that VS Code has restored from the last time: a review's, or one with a document of ours. */
function isOurs({ label, input }: vscode.Tab): boolean {
  const hasOurScheme = input instanceof vscode.TabInputText && input.uri.scheme.startsWith('ctxbridge');
  return hasOurScheme || label.startsWith(REVIEW_TITLE);
}

export function activate({ subscriptions, globalState }: vscode.ExtensionContext): void {
  let loading: Promise<Features> | undefined;
  function features(): Promise<Features> {
    loading ??= import('./features').then(({ startFeatures }) => startFeatures(bridge, subscriptions));
    return loading;
  }

  const bridge = new Bridge(globalState, async (...args) => (await features()).connect(...args));
  subscriptions.push(bridge, watchSelections(), startRecording());
  for (const { command } of contributes.commands) {
    if (command === SHOW_STATUS) continue;
    const run = async (...args: unknown[]): Promise<void> => (await features()).run(command, args);
    subscriptions.push(vscode.commands.registerCommand(command, run));
  }
  if (allTabs().some(isOurs)) void features();
}
