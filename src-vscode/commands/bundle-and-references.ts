// The commands that give the activity bundle, or a reference to the selected code, as Markdown or as JSON.
import * as vscode from 'vscode';
import { fenced } from '../../src-shared/block/format';
import { BridgeError, messageOf } from '../../src-shared/errors';
import { count, roughly } from '../../src-shared/text';
import { estimateTokens } from '../../src-shared/tokens';
import { assembleBundle, markdownOf, readSelections } from '../activity/assemble';
import type { Selection } from '../activity/bundle-schema';
import { referenceLine, span } from '../activity/wording';
import { withoutLinks } from '../notifications';
import { Masker } from '../secrets/masker';
import { setting } from '../settings';
import { activeEditor, hasSelection, showsUserFile } from '../workspace/editors';
import { withVersion } from '../workspace/path-strings';
import { relativePath } from '../workspace/paths';
import type { Commands } from './command';
import { postJson } from './post';

const STATUS_MS = 5000;

/** Unlike an untitled file, a virtual document makes no events of its own and never asks to be saved. */
const SCHEME = 'ctxbridge';
let shownJson = '';

/** Posts when an endpoint is set, and reports the outcome itself. */
async function deliverToEndpoint(payload: object): Promise<void> {
  const address = setting('endpoint').trim();
  if (!address) return;
  try {
    await postJson(address, payload);
    vscode.window.setStatusBarMessage(`$(check) Posted to ${new URL(address).host}`, STATUS_MS);
  } catch (error) {
    const message = `The POST to ctxbridge.endpoint failed: ${messageOf(error)}.`;
    void vscode.window.showWarningMessage(message, 'Open Setting').then((choice) => {
      if (choice) void vscode.commands.executeCommand('workbench.action.openSettings', 'ctxbridge.endpoint');
    });
  }
}

const maskedNote = (secrets: number): string => `Masked ${count(secrets, 'secret')}.`;

const withMaskedNote = (message: string, secrets: number): string =>
  secrets > 0 ? `${message} ${maskedNote(secrets)}` : message;

async function assembleContext(): Promise<void> {
  const bundle = await assembleBundle(new Masker());
  const markdown = markdownOf(bundle);
  await vscode.env.clipboard.writeText(markdown);
  const summary = `${roughly(estimateTokens(markdown))} tokens, phase: ${bundle.phase.phase}`;
  const message = withMaskedNote(`Copied your context (${summary}).`, bundle.maskedSecrets);
  void vscode.window.showInformationMessage(message);
  await deliverToEndpoint(bundle);
}

async function showContextJson(): Promise<void> {
  const bundle = await assembleBundle(new Masker());
  shownJson = JSON.stringify(bundle, null, 2);
  // VS Code caches a document by its URI, so each bundle gets its own.
  const uri = vscode.Uri.from({ scheme: SCHEME, path: '/Context Bundle.json', query: bundle.timestamp });
  await vscode.window.showTextDocument(uri, { preview: false });
  if (bundle.maskedSecrets > 0) void vscode.window.showInformationMessage(maskedNote(bundle.maskedSecrets));
}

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
  if (maskedSecrets > 0) void vscode.window.showInformationMessage(withoutLinks(message));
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

/** VS Code keeps a log file for each channel, so it is made on first use. */
let channel: vscode.OutputChannel | undefined;

async function sendCodeRef(): Promise<void> {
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
  channel ??= vscode.window.createOutputChannel('Context Bridge');
  channel.appendLine(JSON.stringify(payload, null, 2));
  channel.show(true);
  confirm('Logged', reference);
  await deliverToEndpoint(payload);
}

export const BUNDLE_COMMANDS: Commands = { assembleContext, showContextJson, sendToClaudeCode, sendCodeRef };

export function registerBundleDocuments(): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: () => shownJson,
    }),
    { dispose: () => channel?.dispose() },
  );
}
