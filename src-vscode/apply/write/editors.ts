// VS Code's editors, for the files that are written.
import fs from 'node:fs';
import * as vscode from 'vscode';
import { toLf } from '../../../src-shared/text';
import { allTabs, userFileOfTab } from '../../workspace/editors';
import { documentOf, unsavedDocumentsOf } from '../target/file-state';
import { replacements } from './replacements';
import { waitUntil } from './wait';
import type { Editors, FileChange } from './world';

/** The watcher usually reports within a fifth of this. */
const WATCHER_MS = 1000;
const EDITOR_MS = 3000;

export const textIn = (document: vscode.TextDocument): string => toLf(document.getText());

const documentAt = (path: string): vscode.TextDocument | undefined => documentOf(vscode.Uri.file(path));

const openDocument = async (path: string): Promise<vscode.TextDocument> =>
  documentAt(path) ?? vscode.workspace.openTextDocument(vscode.Uri.file(path));

function unsavedText(path: string): string | undefined {
  const [document] = unsavedDocumentsOf(vscode.Uri.file(path));
  return document && textIn(document);
}

/** VS Code refuses the edit if the document changes while it is on its way. */
async function put(path: string, text: string): Promise<void> {
  const document = await openDocument(path);
  const edit = new vscode.WorkspaceEdit();
  for (const { start, end, text: inserted } of replacements(textIn(document), text)) {
    edit.replace(
      document.uri,
      new vscode.Range(start.line, start.character, end.line, end.character),
      inserted,
    );
  }
  if (edit.size > 0 && !(await vscode.workspace.applyEdit(edit)))
    throw new Error('its editor refused the edit');
}

/** It leaves a file that has another text than `was`, or is gone. */
export async function putIfStill(path: string, was: string, text: string): Promise<void> {
  const document = await openDocument(path).catch(() => undefined);
  if (document && textIn(document) === was) await put(path, text);
}

/** Only the command Revert File reloads a document, and it takes the active editor. */
async function reload(path: string): Promise<void> {
  const document = documentAt(path);
  if (!document) return;
  const unsaved = unsavedText(path);
  const viewColumn = vscode.window.visibleTextEditors.find(
    (editor) => editor.document === document,
  )?.viewColumn;
  await vscode.window.showTextDocument(document, { viewColumn });
  const isActive = await waitUntil(() => vscode.window.activeTextEditor?.document === document, EDITOR_MS);
  if (!isActive || unsavedText(path) !== unsaved) throw new Error('its editor was in use');
  await vscode.commands.executeCommand('workbench.action.files.revert');
  if (!(await waitUntil(() => !document.isDirty, EDITOR_MS))) throw new Error('its editor did not reload');
}

export const EDITORS: Editors = { unsavedText, put, reload };

/** A document that is loaded when its file is written can take the change back with Ctrl+Z. */
export async function loadDocuments(changes: FileChange[]): Promise<void> {
  const edited = changes.flatMap(({ from, to }) => (from && from.path === to?.path ? from.path : []));
  await Promise.allSettled(edited.map(openDocument));
}

/** Waits until the editors show what was written, and closes the tabs of files that are gone. */
export async function catchUp(changes: FileChange[]): Promise<void> {
  const written = changes.flatMap(({ to }) => to ?? []);
  const stale = (): vscode.TextDocument[] =>
    written.flatMap(({ path, saved }) => {
      const document = documentAt(path);
      return document && !document.isDirty && textIn(document) !== saved ? document : [];
    });
  await waitUntil(() => stale().length === 0, WATCHER_MS);
  // No watcher covers these. VS Code looks at the disk by itself when it shows one of the others, but it goes by size
  // and time, which a renamed file may share with the one whose name it took.
  const visible = vscode.window.visibleTextEditors.map(({ document }) => document);
  const renamed = changes.flatMap(({ from, to }) => (from && to && from.path !== to.path ? to.path : []));
  for (const { uri } of stale().filter((one) => visible.includes(one) || renamed.includes(one.uri.fsPath))) {
    await reload(uri.fsPath).catch(() => undefined);
  }

  const gone = changes.flatMap(({ from }) => (from && !fs.existsSync(from.path) ? from.path : []));
  const tabs = allTabs().filter((tab) => !tab.isDirty && gone.includes(userFileOfTab(tab)?.fsPath ?? ''));
  if (tabs.length > 0) await vscode.window.tabGroups.close(tabs);
}
