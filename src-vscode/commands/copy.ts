// Copy as Context, and a copy command for each live Source.
import * as vscode from 'vscode';
import {
  combineReports,
  encodingWarning,
  reportGroups,
  summarize,
  titleOf,
  type Report,
} from '../../src-shared/block/report';
import type { Block } from '../../src-shared/protocol';
import { LIVE_KINDS, type LiveKind, type Source } from '../../src-shared/source-kinds';
import type { ChunkedText } from '../text/chunked-text';
import { blocksOf } from './chosen-blocks';
import { chooseTabs, chosenSources } from './chosen-sources';
import { registerCommand } from './command';

async function showWithDetails(message: string, report: Report): Promise<void> {
  const groups = reportGroups(report);
  const actions = groups.length > 0 ? ['Details'] : [];
  const choice = await vscode.window.showInformationMessage(message, ...actions);
  if (!choice) return;
  const rows = groups.flatMap((group) => [
    { label: group.title, kind: vscode.QuickPickItemKind.Separator },
    ...group.rows.map(({ path, detail }) => ({ label: path, description: detail })),
  ]);
  await vscode.window.showQuickPick(rows, { title: summarize(report), matchOnDescription: true });
}

/** `why` says what went wrong when the clipboard is the fallback. */
export async function copyBlocks(blocks: Block<ChunkedText>[], why?: string): Promise<void> {
  await vscode.env.clipboard.writeText(blocks.map((block) => block.text.toString()).join('\n'));
  const report = combineReports(blocks);
  const copied = `Copied ${titleOf(blocks)} to the clipboard: ${summarize(report)}.`;
  void showWithDetails([why, copied, encodingWarning(report)].filter(Boolean).join(' '), report);
}

const copy = async (sources: Source[]): Promise<void> => copyBlocks(await blocksOf(sources));

/** `copyDiff` for `diff`. */
const commandNameOf = (kind: LiveKind): string => `copy${kind.charAt(0).toUpperCase()}${kind.slice(1)}`;

export function registerCopyCommands(): vscode.Disposable {
  return vscode.Disposable.from(
    registerCommand('copyAsContext', async (clicked, selected) =>
      copy(await chosenSources(clicked, selected)),
    ),
    registerCommand('copyTabs', async (clicked) => copy(await chooseTabs('Copy as Context', clicked))),
    ...LIVE_KINDS.map((kind) => registerCommand(commandNameOf(kind), () => copy([{ kind }]))),
  );
}
