// A file as it is at the moment of writing, with the editor and the disk in step.
import * as vscode from 'vscode';
import { toLf } from '../../../src-shared/text';
import { documentOf, readState, type FileState } from '../plan/file-state';
import type { Forbidden } from '../plan/write-rules';
import { waitUntil } from './wait';

/** The watcher usually reports within a third of this. */
const WATCHER_MS = 500;
const RELOAD_MS = 3000;

export const textIn = (document: vscode.TextDocument): string => toLf(document.getText());

export const openDocument = async (uri: vscode.Uri): Promise<vscode.TextDocument> =>
  documentOf(uri) ?? vscode.workspace.openTextDocument(uri);

/** Waits for a document to be reloaded with what is on the disk. One with unsaved changes never is. */
export async function catchUp(document: vscode.TextDocument, saved: string): Promise<boolean> {
  const isInStep = (): boolean => document.isDirty || textIn(document) === saved;
  if (await waitUntil(isInStep, WATCHER_MS)) return true;
  // No watcher covers the file, but VS Code looks at the disk whenever it shows one.
  await vscode.window.showTextDocument(document, { preserveFocus: true });
  return waitUntil(isInStep, RELOAD_MS);
}

/** The state of a file that is about to be edited through its document. */
export async function stateForEditing(uri: vscode.Uri): Promise<FileState | Forbidden> {
  const onDisk = await readState(uri);
  if ('why' in onDisk) return onDisk;
  const document = await openDocument(uri).catch(() => undefined);
  if (!document) return { why: 'could not be opened as text. Check it in VS Code, and try again.' };
  if (!(await catchUp(document, onDisk.saved))) {
    return {
      why: 'is not the same in the editor as on the disk. Run File: Revert File on it, and try again.',
    };
  }
  // The document may have brought an encoding of its own, and the user may have typed meanwhile.
  return readState(uri);
}
