// References to the selected code: as Markdown on the clipboard, or as JSON for the endpoint.
import * as vscode from 'vscode';
import { fenced } from '../../src-shared/block/format';
import { BridgeError } from '../../src-shared/errors';
import { count } from '../../src-shared/text';
import type { Selection } from '../activity/bundle-schema';
import { readSelections } from '../activity/editor-state';
import { span } from '../activity/wording';
import { Masker } from '../secrets/masker';
import { activeEditor, hasSelection, showsUserFile } from '../workspace/editors';
import { relativePath } from '../workspace/paths';
import { withVersion } from '../workspace/version-words';
import { registerCommand } from './command';
import { deliverToEndpoint } from './endpoint';
import { withMaskedNote } from './masked-note';
import { referenceLine } from './reference-line';

const STATUS_MS = 5000;

interface Reference {
  path: string;
  /** Nothing is selected, so `selections` holds the cursor's line. */
  isCursor: boolean;
  selections: Selection[];
  maskedSecrets: number;
}

async function readReference(): Promise<Reference> {
  // With no file of the user's at hand, another editor will do, such as a library's generated source.
  const editor = activeEditor(showsUserFile) ?? activeEditor();
  if (!editor) throw new BridgeError('NOTHING_TO_GIVE', 'No file is active. Open one and select some code.');
  const masker = new Masker();
  const selections = await readSelections(editor, masker);
  const path = masker.text(relativePath(editor.document.uri));
  return { path, isCursor: !hasSelection(editor), selections, maskedSecrets: masker.total };
}

/** The status bar is enough, unless something was masked. */
function confirm(verb: 'Copied' | 'Logged', { path, selections, maskedSecrets }: Reference): void {
  const [only] = selections;
  const what =
    only && selections.length === 1
      ? withVersion(`${path}:${span(only)}`, only)
      : `${count(selections.length, 'selection')} in ${path}`;
  const message = withMaskedNote(`${verb} a reference to ${what}.`, maskedSecrets);
  if (maskedSecrets > 0) void vscode.window.showInformationMessage(message);
  else vscode.window.setStatusBarMessage(message, STATUS_MS);
}

async function sendToClaudeCode(): Promise<void> {
  const reference = await readReference();
  const texts = reference.selections.map(
    (selection) =>
      `${referenceLine(reference.path, selection)}\n${fenced(selection.snippet, selection.languageId)}`,
  );
  await vscode.env.clipboard.writeText(texts.join('\n\n'));
  confirm('Copied', reference);
}

function selectionKindOf({ isCursor, selections: [primary] }: Reference): 'cursor' | 'line' | 'range' {
  if (isCursor) return 'cursor';
  return primary?.startLine === primary?.endLine ? 'line' : 'range';
}

async function sendCodeRef(channel: vscode.OutputChannel): Promise<void> {
  const reference = await readReference();
  const [primary, ...otherSelections] = reference.selections;
  const payload = {
    ...primary,
    path: reference.path,
    selectionKind: selectionKindOf(reference),
    timestamp: new Date().toISOString(),
    otherSelections,
    maskedSecrets: reference.maskedSecrets,
  };
  channel.appendLine(JSON.stringify(payload, null, 2));
  channel.show(true);
  confirm('Logged', reference);
  await deliverToEndpoint(payload);
}

export function registerReferenceCommands(): vscode.Disposable {
  // VS Code keeps a log file for each channel, so it is made on first use.
  let channel: vscode.OutputChannel | undefined;
  return vscode.Disposable.from(
    registerCommand('sendToClaudeCode', sendToClaudeCode),
    registerCommand('sendCodeRef', () => {
      channel ??= vscode.window.createOutputChannel('Context Bridge');
      return sendCodeRef(channel);
    }),
    { dispose: () => channel?.dispose() },
  );
}
