import * as vscode from 'vscode';
import { summarize } from '../../src-shared/block/report';
import { BridgeError, messageOf } from '../../src-shared/errors';
import type { Block, Delivery } from '../../src-shared/protocol';
import type { Source } from '../../src-shared/source-kinds';
import type { Bridge } from '../bridge/bridge';
import { snippetsOf } from '../workspace/selection';
import { command } from './command';
import { chosenSources, copyBlocks, gather, reportOf, titleOf } from './copy';

const DELIVERY_MS = 5000;
/** The browser starts nothing after `DELIVERY_MS`. This lets an insertion that it has started finish. */
const FINISHING_MS = 5000;

async function send(bridge: Bridge, sources: Source[]): Promise<void> {
  const blocks = await gather(sources);
  const browser = bridge.lastUsed;
  const host = browser?.target?.host;
  if (!browser) return copyBlocks(blocks, 'No chat is open in a connected browser.');
  let delivery: Delivery = 'inserted';
  const sent: Block[] = [];
  const duplicates: string[] = [];
  for (const [index, block] of blocks.entries()) {
    try {
      const silenceMs = DELIVERY_MS + FINISHING_MS;
      ({ delivery } = await browser.peer.ask(
        'insert_block',
        { block, timeoutMs: DELIVERY_MS },
        { silenceMs },
      ));
      sent.push(block);
    } catch (error) {
      if (error instanceof BridgeError && error.code === 'ALREADY_ADDED') duplicates.push(error.message);
      else return copyBlocks(blocks.slice(index), `Not delivered to ${host}. ${messageOf(error)}`);
    }
  }
  if (duplicates.length) void vscode.window.showInformationMessage(`In ${host}: ${duplicates.join(' ')}`);
  if (!sent.length) return;
  const outcome =
    delivery === 'asking'
      ? `Choose in ${host} how to add ${titleOf(sent)}`
      : `Sent ${titleOf(sent)} to ${host}`;
  vscode.window.setStatusBarMessage(`$(check) ${outcome}: ${summarize(reportOf(sent))}`, 8000);
}

export function registerSendCommands(bridge: Bridge): vscode.Disposable {
  return vscode.Disposable.from(
    command('sendToChat', async (clicked, selected) => send(bridge, await chosenSources(clicked, selected))),
    command('sendSnippet', () => {
      const editor = vscode.window.activeTextEditor;
      if (!editor) throw new BridgeError('NOTHING_TO_GIVE', 'Open a file and select the code to send.');
      return send(bridge, snippetsOf(editor));
    }),
  );
}
