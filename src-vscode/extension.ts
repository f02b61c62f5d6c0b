import type * as vscode from 'vscode';
import { startRecording } from './activity/recorder';
import { registerReviews } from './apply/review/current-review';
import { Bridge } from './bridge/bridge';
import { trackFocus } from './bridge/requests';
import { registerApplyCommands } from './commands/apply';
import { registerBundleCommands } from './commands/bundle-and-references';
import { registerSendCommands } from './commands/send';
import { registerTellModel } from './commands/tell-model';
import { registerTerminalCommands } from './commands/terminal';
import { registerIndexes } from './index/watched-index';
import { watchSelections } from './workspace/editors';

export function activate({ subscriptions, globalState }: vscode.ExtensionContext): void {
  const bridge = new Bridge(globalState);
  subscriptions.push(
    bridge,
    registerIndexes(),
    trackFocus(),
    watchSelections(),
    startRecording(),
    registerSendCommands(bridge),
    registerBundleCommands(),
    registerReviews(),
    registerApplyCommands(),
    registerTellModel(bridge),
    registerTerminalCommands(bridge),
  );
}
