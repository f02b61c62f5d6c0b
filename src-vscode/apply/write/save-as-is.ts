// `TextDocument.save` lets formatters, `files.trimTrailingWhitespace` and their kin rewrite the whole file.
// Only the command Save without Formatting skips them, and it saves the active editor. So the files are put into
// one diff editor for a moment, and that is saved.
import * as vscode from 'vscode';
import { documentOf } from '../plan/file-state';
import { closeTabs, isActive, openChanges, tabsTitled } from './changes-tab';

const TITLE = 'Saving Edits';

/**
 * Runs `edit`, and saves `files` straight after it, before auto save can. Their documents stay loaded meanwhile,
 * whereas VS Code drops those that an extension has opened once there are fifty.
 */
export async function editAndSave(files: vscode.Uri[], edit: () => Promise<void>): Promise<void> {
  if (files.length === 0) return edit();
  const uris = files.map((uri) => documentOf(uri)?.uri ?? uri);
  const names = new Set(uris.map(String));
  const unsaved = (): vscode.TextDocument[] =>
    vscode.workspace.textDocuments.filter(({ uri, isDirty }) => isDirty && names.has(uri.toString()));
  await openChanges(
    TITLE,
    uris.map((uri) => [uri, uri, uri]),
  );
  try {
    await edit();
    if (isActive(TITLE)) await vscode.commands.executeCommand('workbench.action.files.saveWithoutFormatting');
    // These are left if the user has gone to another editor. The caller puts right what this save rewrites.
    for (const document of unsaved()) await document.save();
  } finally {
    // Closing the last editor of an unsaved file would ask whether to save it.
    for (const document of unsaved()) await vscode.window.showTextDocument(document, { preview: false });
    await closeTabs(tabsTitled(TITLE));
  }
}
