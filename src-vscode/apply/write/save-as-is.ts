// `TextDocument.save` lets formatters, `files.trimTrailingWhitespace` and their kin rewrite the whole file.
// Only the command Save without Formatting skips them, and it saves the active editor. So the files are put into
// one diff editor for a moment, and that is saved.
import * as vscode from 'vscode';
import { closeTabs, isActive, openChanges, tabsTitled } from './changes-tab';

const TITLE = 'Saving Edits';

/** Runs `edit`, and saves `documents` straight after it, before auto save can. */
export async function editAndSave(
  documents: vscode.TextDocument[],
  edit: () => Promise<void>,
): Promise<void> {
  if (documents.length === 0) return edit();
  await openChanges(
    TITLE,
    documents.map(({ uri }) => [uri, uri, uri]),
  );
  try {
    await edit();
    if (isActive(TITLE)) await vscode.commands.executeCommand('workbench.action.files.saveWithoutFormatting');
    // The user has gone to another editor. What this save rewrites is put right by the caller.
    for (const document of documents) {
      if (document.isDirty) await document.save();
    }
  } finally {
    // Closing the last editor of an unsaved file would ask whether to save it.
    const unsaved = documents.filter(({ isDirty }) => isDirty);
    for (const document of unsaved) await vscode.window.showTextDocument(document, { preview: false });
    await closeTabs(tabsTitled(TITLE));
  }
}
