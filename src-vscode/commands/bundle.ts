// Ctrl+Shift+A, and Show Context JSON.
import * as vscode from 'vscode';
import { roughly } from '../../src-shared/text';
import { estimateTokens } from '../../src-shared/tokens';
import { assembleBundle, markdownOf } from '../activity/assemble';
import { Masker } from '../secrets/masker';
import { registerCommand } from './command';
import { deliverToEndpoint } from './endpoint';
import { maskedNote, withMaskedNote } from './masked-note';

/** Unlike an untitled file, a virtual document makes no events of its own and never asks to be saved. */
const SCHEME = 'ctxbridge';
let shownJson = '';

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

export function registerBundleCommands(): vscode.Disposable {
  return vscode.Disposable.from(
    registerCommand('assembleContext', assembleContext),
    registerCommand('showContextJson', showContextJson),
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: () => shownJson,
    }),
  );
}
