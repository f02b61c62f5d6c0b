// What accepting one reviewed file comes to now. The file may have changed since it was shown.
import fs from 'node:fs';
import type * as vscode from 'vscode';
import { isRefusal, type Refusal } from '../../../src-shared/errors';
import { isSameFile } from '../../workspace/file-identity';
import { mergeChanges } from '../place/merge';
import type { PlannedFile } from '../plan/project';
import { newFileState, readState, textOf, unsavedDocumentsOf, withText } from '../target/file-state';
import { uriOf } from '../target/plan-reply';
import { forbiddenNow } from '../target/write-rules';
import type { FileChange } from './world';

export const isTaken = (uri: vscode.Uri): boolean =>
  fs.existsSync(uri.fsPath) || unsavedDocumentsOf(uri).length > 0;

async function creation(uri: vscode.Uri, text: string): Promise<FileChange | Refusal> {
  const to = await newFileState(uri, text);
  return isRefusal(to) ? to : { to: { ...to, path: uri.fsPath } };
}

async function deletion(uri: vscode.Uri, before: string): Promise<FileChange | Refusal> {
  const from = await readState(uri);
  if (isRefusal(from)) return from;
  if (textOf(from) === before) return { from: { ...from, path: uri.fsPath } };
  return { reason: 'has changed since the review opened, so it was not deleted. Apply the reply again.' };
}

async function edit(
  oldUri: vscode.Uri,
  uri: vscode.Uri,
  before: string,
  after: string,
): Promise<FileChange | Refusal> {
  const from = await readState(oldUri);
  if (isRefusal(from)) return from;
  if (from.unsaved !== undefined && oldUri.fsPath !== uri.fsPath && isSameFile(oldUri, uri)) {
    return { reason: 'changes only in case, and has unsaved changes. Save it, and apply the reply again.' };
  }
  const now = textOf(from);
  const text = now === before || now === after ? after : mergeChanges(before, after, now);
  if (text === undefined) {
    return { reason: 'has changed, in the same lines, since the review opened. Apply the reply again.' };
  }
  const to = await withText(from, text);
  return isRefusal(to) ? to : { from: { ...from, path: oldUri.fsPath }, to: { ...to, path: uri.fsPath } };
}

export async function changeFor(planned: PlannedFile): Promise<FileChange | Refusal> {
  const { action, file, oldFile = file, takesOverName, before = '', after = before } = planned;
  if (!file || !oldFile) return { reason: 'has no place in the workspace. Apply the reply again.' };
  const [uri, oldUri] = [uriOf(file), uriOf(oldFile)];
  const forbidden = forbiddenNow(uri) ?? forbiddenNow(oldUri);
  if (forbidden) return forbidden;
  const needsFreeName = action === 'create' || file.id !== oldFile.id;
  if (needsFreeName && !takesOverName && isTaken(uri)) {
    return { reason: 'has appeared since the review opened. Apply the reply again.' };
  }
  if (action === 'create') return creation(uri, after);
  if (action === 'delete') return deletion(uri, before);
  return edit(oldUri, uri, before, after);
}
