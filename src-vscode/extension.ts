import type * as vscode from 'vscode';
import { startRecording } from './activity/recorder';
import { gitProgram } from './activity/repositories';
import { Bridge } from './bridge/bridge';
import { registerStatus } from './bridge/status';
import { registerBundleCommands } from './commands/bundle';
import { registerCopyCommands } from './commands/copy';
import { registerReferenceCommands } from './commands/reference';
import { registerSendCommands } from './commands/send';
import { trackFocus } from './workspace/describe';
import { findGitWith } from './workspace/git';
import { registerIndexes } from './workspace/indexes';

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
