import type * as vscode from 'vscode';
import { startRecording } from './activity/recorder';
import { registerReviews } from './apply/review/reviews';
import { Bridge } from './bridge/bridge';
import { trackFocus } from './bridge/describe';
import { registerStatusBar } from './bridge/status-bar';
import { registerApplyCommands } from './commands/apply';
import { registerBundleCommands } from './commands/bundle';
import { registerCopyCommands } from './commands/copy';
import { registerReferenceCommands } from './commands/reference';
import { registerSendCommands } from './commands/send';
import { registerSetCommands } from './commands/sets';
import { registerIndexes } from './index/cache';
import { watchSelections } from './workspace/editors';

export function activate({ subscriptions, globalState }: vscode.ExtensionContext): void {
  const bridge = new Bridge(globalState);
  subscriptions.push(
    bridge,
    registerStatusBar(bridge),
    registerIndexes(),
    trackFocus(),
    watchSelections(),
    startRecording(),
    registerSendCommands(bridge),
    registerCopyCommands(),
    registerSetCommands(),
    registerBundleCommands(),
    registerReferenceCommands(),
    registerReviews(),
    registerApplyCommands(bridge),
  );
}
