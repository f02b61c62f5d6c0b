import type * as vscode from 'vscode';
import { Bridge } from './bridge/bridge';
import { trackFocus } from './bridge/describe';
import { registerStatus } from './bridge/status';
import { registerBundleCommands } from './commands/bundle';
import { registerCopyCommands } from './commands/copy';
import { registerReferenceCommands } from './commands/reference';
import { registerSendCommands } from './commands/send';
import { gitProgram } from './git/repositories';
import { findGitWith } from './git/run';
import { registerIndexes } from './index/cache';
import { startRecording } from './live/recorder';

export function activate({ subscriptions, globalState }: vscode.ExtensionContext): void {
  findGitWith(gitProgram);
  const bridge = new Bridge(globalState);
  subscriptions.push(
    bridge,
    registerStatus(bridge),
    registerIndexes(),
    trackFocus(),
    startRecording(),
    registerSendCommands(bridge),
    registerCopyCommands(),
    registerBundleCommands(),
    registerReferenceCommands(),
  );
}
