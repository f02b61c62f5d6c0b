// Wires up everything that can wait for its first use.
import * as vscode from 'vscode';
import { registerReviews } from './apply/review/current-review';
import type { Bridge, Connect } from './bridge/bridge';
import { Connection } from './bridge/connection';
import { storedBlockOf } from './changes/for-browser';
import { onReplyNoted } from './changes/replies';
import { APPLY_COMMANDS } from './commands/apply';
import { BUNDLE_COMMANDS, registerBundleDocuments } from './commands/bundle-and-references';
import type { Commands } from './commands/command';
import { send, sendCommands } from './commands/send';
import { registerIndexes } from './index/watched-index';
import { showFailure } from './notifications';
import { onCommandEnded } from './run/terminal';
import { sourceOfOutput } from './sources/output';
import { requireTrust } from './workspace/access';

export interface Features {
  connect: (...args: Parameters<Connect>) => Connection;
  run: (command: string, args: unknown[]) => Promise<void>;
}

const PREFIX = 'ctxbridge.';
/** Only a review's row or a question's link runs these, so the manifest does not list them. */
const UNLISTED_COMMANDS = ['ctxbridge.openRow', 'ctxbridge.runCommand'];

export function startFeatures(bridge: Bridge, subscriptions: vscode.Disposable[]): Features {
  const commands: Commands = { ...sendCommands(bridge), ...BUNDLE_COMMANDS, ...APPLY_COMMANDS };

  async function run(command: string, args: unknown[]): Promise<void> {
    try {
      requireTrust();
      await commands[command.slice(PREFIX.length)]!(...args);
    } catch (error) {
      showFailure(error);
    }
  }

  subscriptions.push(
    registerIndexes(),
    registerReviews(),
    registerBundleDocuments(),
    ...UNLISTED_COMMANDS.map((command) =>
      vscode.commands.registerCommand(command, (...args: unknown[]) => run(command, args)),
    ),
    onCommandEnded(({ run: ended, conversation }) =>
      send(bridge, [sourceOfOutput(ended)], conversation).catch(showFailure),
    ),
    onReplyNoted(({ record, ...names }) => {
      const params = { ...names, holds: storedBlockOf(record) };
      // Without the record, the browser can say no more of the reply than that it is not known.
      bridge
        .browserFor(names.conversation)
        ?.peer.ask('note_reply', params)
        .catch(() => undefined);
    }),
  );
  return { connect: (...args) => new Connection(...args), run };
}
