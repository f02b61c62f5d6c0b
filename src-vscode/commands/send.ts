// The commands that take what the user chose to the chat, the clipboard or a set. What cannot be sent is copied.
import * as vscode from 'vscode';
import {
  combineReports,
  encodingWarning,
  reportGroups,
  summarize,
  titleOf,
  type Report,
} from '../../src-shared/block/report';
import { BridgeError, messageOf } from '../../src-shared/errors';
import type { Block, Delivery } from '../../src-shared/protocol';
import { LIVE_KINDS, type Source } from '../../src-shared/source-kinds';
import { lastRunIn } from '../activity/terminal-log';
import { requireReview } from '../apply/review/current-review';
import { idOfPlan, keepPlan, recentPlan } from '../apply/target/recent-plans';
import type { Bridge } from '../bridge/bridge';
import { withoutLinks } from '../notifications';
import { addToSet } from '../search/save-set';
import { sourceOfOutput } from '../sources/output';
import type { ChunkedText } from '../text/chunked-text';
import { activeEditor, activeFile, snippetsOf } from '../workspace/editors';
import { blocksOf, chooseTabs, chosenSources, type Commands } from './command';

async function showWithDetails(message: string, report: Report): Promise<void> {
  const groups = reportGroups(report);
  const actions = groups.length > 0 ? ['Details'] : [];
  const choice = await vscode.window.showInformationMessage(withoutLinks(message), ...actions);
  if (!choice) return;
  const rows = groups.flatMap((group) => [
    { label: group.title, kind: vscode.QuickPickItemKind.Separator },
    ...group.rows.map(({ path, detail }) => ({ label: path, description: detail })),
  ]);
  await vscode.window.showQuickPick(rows, { title: summarize(report), matchOnDescription: true });
}

/** `why` says what went wrong when the clipboard is the fallback. */
async function copyBlocks(blocks: Block<ChunkedText>[], why?: string): Promise<void> {
  await vscode.env.clipboard.writeText(blocks.map((block) => block.text.toString()).join('\n'));
  const report = combineReports(blocks);
  const copied = `Copied ${titleOf(blocks)} to the clipboard: ${summarize(report)}.`;
  void showWithDetails([why, copied, encodingWarning(report)].filter(Boolean).join(' '), report);
}

const copy = async (sources: Source[]): Promise<void> => copyBlocks(await blocksOf(sources));

const DELIVERY_MS = 5000;
/** The browser starts nothing after `DELIVERY_MS`. This lets an insertion that it has started finish. */
const FINISHING_MS = 5000;
const STATUS_MS = 8000;

/** With no `conversation`, the blocks go to the chat that was used last. */
async function deliver(bridge: Bridge, blocks: Block<ChunkedText>[], conversation?: string): Promise<void> {
  const browser = bridge.browserFor(conversation);
  if (!browser) return copyBlocks(blocks, 'No chat is open in a connected browser.');
  const host = conversation ? 'the chat that replied' : browser.target?.host;
  const sent: Block<ChunkedText>[] = [];
  const duplicateMessages: string[] = [];
  let lastDelivery: Delivery | undefined;
  for (const [index, block] of blocks.entries()) {
    try {
      const params = { block, timeoutMs: DELIVERY_MS, conversation };
      const reply = await browser.peer.ask('insert_block', params, { silenceMs: DELIVERY_MS + FINISHING_MS });
      lastDelivery = reply.delivery;
      sent.push(block);
    } catch (error) {
      const isDuplicate = error instanceof BridgeError && error.code === 'ALREADY_ADDED';
      if (!isDuplicate)
        return copyBlocks(blocks.slice(index), `Not delivered to ${host}. ${messageOf(error)}`);
      duplicateMessages.push(error.message);
    }
  }
  if (duplicateMessages.length > 0) {
    void vscode.window.showInformationMessage(withoutLinks(`In ${host}: ${duplicateMessages.join(' ')}`));
  }
  if (sent.length === 0) return;
  const title = titleOf(sent);
  const outcome =
    lastDelivery === 'asking' ? `Choose in ${host} how to add ${title}` : `Sent ${title} to ${host}`;
  vscode.window.setStatusBarMessage(`$(check) ${outcome}: ${summarize(combineReports(sent))}`, STATUS_MS);
}

export const send = async (bridge: Bridge, sources: Source[], conversation?: string): Promise<void> =>
  deliver(bridge, await blocksOf(sources), conversation);

/** The way out where a mask is wrong. It takes one file, and asks every time. */
async function sendUnmasked(bridge: Bridge): Promise<void> {
  const uri = activeFile();
  if (!uri) throw new BridgeError('NOTHING_TO_GIVE', 'Open the file that you want to send unmasked.');
  const sources: Source[] = [{ kind: 'file', uri: uri.toString() }];
  const blocks = await blocksOf(sources);
  const { masked } = combineReports(blocks);
  if (masked.length === 0) return deliver(bridge, blocks);
  const kinds = masked.map(({ kind, count }) => `${count} × ${kind}`).join(', ');
  const choice = await vscode.window.showWarningMessage(
    `Send ${titleOf(blocks)} unmasked?`,
    { modal: true, detail: `The chat will get what would have been masked: ${kinds}.` },
    'Send Unmasked',
  );
  if (choice) await deliver(bridge, await blocksOf(sources, 'unmasked'));
}

function selectedSnippets(): Source[] {
  const editor = activeEditor();
  if (!editor) throw new BridgeError('NOTHING_TO_GIVE', 'Open a file and select the code to send.');
  return snippetsOf(editor);
}

function selectionIn(terminal: vscode.Terminal): string | undefined {
  // VS Code hands this out but does not yet declare it. The only other way to a selection is by the clipboard.
  const { selection = '' } = terminal as { selection?: string };
  // On macOS the right-click itself selects a word.
  const clickSelects =
    vscode.workspace.getConfiguration('terminal.integrated').get('rightClickBehavior') === 'selectWord';
  const isByClick = clickSelects && !/\s/.test(selection.trim());
  return selection.trim() && !isByClick ? selection : undefined;
}

function chosenOutput(): Source {
  const terminal = vscode.window.activeTerminal;
  const output = terminal && (selectionIn(terminal) ?? lastRunIn(terminal));
  if (output) return sourceOfOutput(output);
  throw new BridgeError(
    'NOTHING_TO_GIVE',
    'No command has been seen in this terminal, which takes shell integration. Select the text to send.',
  );
}

/** The note on what the review could not place goes to the conversation that wrote the reply. */
async function tellModel(bridge: Bridge): Promise<void> {
  const { reply, origin, contents } = requireReview();
  if (!contents.hasDoubts)
    throw new BridgeError('NOTHING_TO_GIVE', 'Every edit in the review has its place.');
  const reviewed = { ...contents.plan, reply, origin };
  const id = idOfPlan(reviewed);
  // Other replies may have been tried since the review opened, and have pushed its plan out.
  if (!recentPlan(id)) keepPlan(reviewed);
  await send(bridge, [{ kind: 'refusals', id }], origin.conversation);
}

export function sendCommands(bridge: Bridge): Commands {
  const commands: Commands = {
    sendToChat: async (clicked, selected) => send(bridge, await chosenSources(clicked, selected)),
    sendTabs: async (clicked) => send(bridge, await chooseTabs('Send to Chat', clicked)),
    sendUnmasked: () => sendUnmasked(bridge),
    sendSnippet: () => send(bridge, selectedSnippets()),
    sendTerminal: () => send(bridge, [chosenOutput()]),
    sendRefusals: () => tellModel(bridge),
    copyAsContext: async (clicked, selected) => copy(await chosenSources(clicked, selected)),
    copyTabs: async (clicked) => copy(await chooseTabs('Copy as Context', clicked)),
    addToSet: async (clicked, selected) => addToSet(await chosenSources(clicked, selected)),
  };
  // `copyDiff` for `diff`.
  for (const kind of LIVE_KINDS) {
    commands[`copy${kind.charAt(0).toUpperCase()}${kind.slice(1)}`] = () => copy([{ kind }]);
  }
  return commands;
}
