// The one place that writes to the workspace. It takes files from one state to another, for accepting and undoing.
import fs from 'node:fs';
import * as vscode from 'vscode';
import { relativePath } from '../../workspace/paths';
import { documentOf, textOf, unsavedDocumentsOf, type FileState } from '../plan/file-state';
import { forbiddenNow, requireEditsAllowed } from '../plan/write-rules';
import { catchUp, openDocument, textIn } from './current-state';
import { replacements } from './replacements';
import { editAndSave } from './save-as-is';

/** A missing state is a missing file. A rename is two changes, since VS Code's own lets other extensions add edits. */
export interface FileChange {
  uri: vscode.Uri;
  from?: FileState;
  to?: FileState;
}

type TextChange = Required<FileChange>;

const isTextChange = (change: FileChange): change is TextChange =>
  change.from !== undefined && change.to !== undefined;

const isUnsaved = (uri: vscode.Uri): boolean => unsavedDocumentsOf(uri).length > 0;

function diskHolds(uri: vscode.Uri, state?: FileState): boolean {
  const stats = fs.lstatSync(uri.fsPath, { throwIfNoEntry: false });
  if (!stats || !state) return !stats && !state;
  return (
    stats.isFile() && stats.size === state.bytes.length && fs.readFileSync(uri.fsPath).equals(state.bytes)
  );
}

/** Whether the disk and the editor both have the file in that state. */
export function isInState(uri: vscode.Uri, state?: FileState): boolean {
  const [document] = unsavedDocumentsOf(uri);
  return diskHolds(uri, state) && (document && textIn(document)) === state?.unsaved;
}

const mustSave = ({ from, to }: TextChange): boolean =>
  to.unsaved === undefined || !from.bytes.equals(to.bytes);

function replaceText(edit: vscode.WorkspaceEdit, document: vscode.TextDocument, text: string): void {
  for (const { start, end, text: inserted } of replacements(textIn(document), text)) {
    edit.replace(
      document.uri,
      new vscode.Range(start.line, start.character, end.line, end.character),
      inserted,
    );
  }
}

/** VS Code calls an empty edit a failure, and an edit's `size` counts only its text. */
async function apply(edit: vscode.WorkspaceEdit, makesOrDeletes = false): Promise<void> {
  if (edit.size === 0 && !makesOrDeletes) return;
  if (await vscode.workspace.applyEdit(edit)) return;
  throw new Error(
    'VS Code did not make all of the edits. Check that the files and their folders can be written, and try again.',
  );
}

function changedJustNow(uri: vscode.Uri): Error {
  return new Error(`${relativePath(uri)} changed just now, so nothing was written. Try again.`);
}

/** It takes a last look at each file. VS Code in turn refuses an edit whose document changes on its way. */
function asOneEdit(changes: FileChange[]): vscode.WorkspaceEdit {
  requireEditsAllowed();
  for (const { uri, from } of changes) {
    if (forbiddenNow(uri) || !isInState(uri, from)) throw changedJustNow(uri);
  }
  const edit = new vscode.WorkspaceEdit();
  for (const change of changes.filter(isTextChange)) {
    const { uri, from, to } = change;
    const document = documentOf(uri);
    if (!document || textIn(document) !== textOf(from)) throw changedJustNow(uri);
    replaceText(edit, document, mustSave(change) ? to.saved : textOf(to));
  }
  // VS Code stops at the first failure, so a renamed file is deleted only once its copy is there.
  for (const { uri, from, to } of changes) {
    if (to && !from) edit.createFile(uri, { contents: to.bytes });
  }
  for (const { uri, from, to } of changes) {
    if (from && !to) edit.deleteFile(uri);
  }
  return edit;
}

/** Auto save can be quicker than we are, and then its formatters have had their turn. */
function correctBytes({ uri, to }: TextChange): void {
  if (!isUnsaved(uri) && !diskHolds(uri, to)) fs.writeFileSync(uri.fsPath, to.bytes);
}

async function restoreUnsavedText({ uri, to }: FileChange): Promise<void> {
  if (to?.unsaved === undefined || isInState(uri, to)) return;
  const document = await openDocument(uri);
  await catchUp(document, to.saved);
  const edit = new vscode.WorkspaceEdit();
  replaceText(edit, document, to.unsaved);
  await apply(edit);
}

/** It throws, with nothing written, unless each file is still as its `from` says. Then it calls `onBegin`. */
export async function writeChanges(changes: FileChange[], onBegin?: () => void): Promise<void> {
  const textChanges = changes.filter(isTextChange);
  const toSave = textChanges.filter(mustSave);
  const makesOrDeletes = changes.some(({ from, to }) => (from === undefined) !== (to === undefined));
  async function edit(): Promise<void> {
    for (const { uri } of textChanges) await openDocument(uri);
    const oneEdit = asOneEdit(changes);
    onBegin?.();
    await apply(oneEdit, makesOrDeletes);
  }
  await editAndSave(
    toSave.map(({ uri }) => uri),
    edit,
  );
  for (const change of toSave) correctBytes(change);
  const created = changes.filter(({ from, to }) => to && !from);
  for (const { uri, to } of created) {
    if (to?.mode !== undefined) fs.chmodSync(uri.fsPath, to.mode);
  }
  const unsaved = toSave.find(({ uri }) => isUnsaved(uri));
  for (const change of [...toSave, ...created]) await restoreUnsavedText(change);
  if (unsaved) {
    const message = `${relativePath(unsaved.uri)} was edited, but VS Code could not save it. Save it by hand.`;
    throw new Error(message);
  }
}
