import * as vscode from 'vscode';
import { roughly } from '../../src-shared/text';
import { estimateTokens } from '../../src-shared/tokens';
import { assembleBundle, markdownOf } from '../bundle/assemble';
import { maskedNote } from '../masker';
import { command } from './command';
import { deliverToEndpoint } from './endpoint';

/** Unlike an untitled file, a virtual document makes no events of its own and never asks to be saved. */
const SCHEME = 'ctxbridge';
let shownJson = '';

async function assembleContext(): Promise<void> {
  const bundle = await assembleBundle();
  const markdown = markdownOf(bundle);
  await vscode.env.clipboard.writeText(markdown);
  const summary = `${roughly(estimateTokens(markdown))} tokens, phase: ${bundle.phase.phase}`;
  void vscode.window.showInformationMessage(
    `Copied your context (${summary}).${maskedNote(bundle.maskedSecrets)}`,
  );
  await deliverToEndpoint(bundle);
}

async function showContextJson(): Promise<void> {
  const bundle = await assembleBundle();
  shownJson = JSON.stringify(bundle, null, 2);
  // VS Code caches a document by its URI, so each bundle gets its own.
  const uri = vscode.Uri.from({ scheme: SCHEME, path: '/Context Bundle.json', query: bundle.timestamp });
  await vscode.window.showTextDocument(uri, { preview: false });
  if (bundle.maskedSecrets > 0)
    void vscode.window.showInformationMessage(maskedNote(bundle.maskedSecrets).trim());
}

export const registerBundleCommands = (): vscode.Disposable =>
  vscode.Disposable.from(
    command('assembleContext', assembleContext),
    command('showContextJson', showContextJson),
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: () => shownJson,
    }),
  );
