import * as vscode from 'vscode';
import { fenced } from '../../src-shared/block/format';
import { BridgeError } from '../../src-shared/errors';
import { count } from '../../src-shared/text';
import type { Selection } from '../bundle/schema';
import { referenceLine, span } from '../live/wording';
import { maskedNote, Masker } from '../masker';
import { currentEditor } from '../workspace/editors';
import { readSelection } from '../workspace/excerpt';
import { relativePath } from '../workspace/paths';
import { snippetsOf } from '../workspace/selection';
import { command } from './command';
import { deliverToEndpoint } from './endpoint';

interface Picked {
  path: string;
  isCursor: boolean;
  selections: Selection[];
  maskedSecrets: number;
}

async function pick(): Promise<Picked> {
  const editor = currentEditor() ?? vscode.window.activeTextEditor;
  if (!editor) throw new BridgeError('NOTHING_TO_GIVE', 'No file is active. Open one and select some code.');
  const { document } = editor;
  const masker = new Masker();
  const selections = await Promise.all(
    snippetsOf(editor).map((source) => readSelection(document, source, masker)),
  );
  const path = masker.text(relativePath(document.uri));
  const isCursor = editor.selections.every(({ isEmpty }) => isEmpty);
  return { path, isCursor, selections, maskedSecrets: masker.kinds.length };
}

function announce(verb: string, { path, selections, maskedSecrets }: Picked): void {
  const [only, second] = selections;
  const what =
    only && !second ? `${path}:${span(only)}` : `${count(selections.length, 'selection')} in ${path}`;
  const message = `${verb} a reference to ${what}.${maskedNote(maskedSecrets)}`;
  if (maskedSecrets > 0) void vscode.window.showInformationMessage(message);
  else vscode.window.setStatusBarMessage(message, 5000);
}

async function sendToClaudeCode(): Promise<void> {
  const picked = await pick();
  const references = picked.selections.map(
    (selection) =>
      `${referenceLine(picked.path, selection)}\n${fenced(selection.snippet, selection.languageId)}`,
  );
  await vscode.env.clipboard.writeText(references.join('\n\n'));
  announce('Copied', picked);
}

async function sendCodeRef(channel: vscode.OutputChannel): Promise<void> {
  const picked = await pick();
  const [primary, ...otherSelections] = picked.selections;
  const extent = primary?.startLine === primary?.endLine ? 'line' : 'range';
  const reference = {
    ...primary,
    path: picked.path,
    selectionKind: picked.isCursor ? 'cursor' : extent,
    timestamp: new Date().toISOString(),
    otherSelections,
    maskedSecrets: picked.maskedSecrets,
  };
  channel.appendLine(JSON.stringify(reference, null, 2));
  channel.show(true);
  announce('Logged', picked);
  await deliverToEndpoint(reference);
}

export function registerReferenceCommands(): vscode.Disposable {
  // VS Code keeps a log file for each channel, so it is made on first use.
  let channel: vscode.OutputChannel | undefined;
  return vscode.Disposable.from(
    command('sendToClaudeCode', sendToClaudeCode),
    command('sendCodeRef', () =>
      sendCodeRef((channel ??= vscode.window.createOutputChannel('Context Bridge'))),
    ),
    { dispose: () => channel?.dispose() },
  );
}
