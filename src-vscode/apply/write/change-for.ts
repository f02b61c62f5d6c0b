// What accepting one reviewed file comes to now. The file may have changed since it was shown.
import fs from 'node:fs';
import type * as vscode from 'vscode';
import { mergeChanges } from '../../../src-shared/reply/place/merge';
import type { PlannedFile } from '../../../src-shared/reply/project';
import { isSameFile } from '../../files/same-file';
import { newFileState, readState, textOf, unsavedDocumentsOf, withText } from '../plan/file-state';
import { uriOf } from '../plan/plan-reply';
import { forbiddenNow, type Forbidden } from '../plan/write-rules';
import type { FileChange } from './world';

export const isTaken = (uri: vscode.Uri): boolean =>
  fs.existsSync(uri.fsPath) || unsavedDocumentsOf(uri).length > 0;

async function creation(uri: vscode.Uri, text: string): Promise<FileChange | Forbidden> {
  const to = await newFileState(uri, text);
  return 'why' in to ? to : { to: { ...to, path: uri.fsPath } };
}

async function deletion(uri: vscode.Uri, before: string): Promise<FileChange | Forbidden> {
  const from = await readState(uri);
  if ('why' in from) return from;
  if (textOf(from) === before) return { from: { ...from, path: uri.fsPath } };
  return { why: 'has changed since the review opened, so it was not deleted. Apply the reply again.' };
}

async function edit(
  oldUri: vscode.Uri,
  uri: vscode.Uri,
  before: string,
  after: string,
): Promise<FileChange | Forbidden> {
  const from = await readState(oldUri);
  if ('why' in from) return from;
  if (from.unsaved !== undefined && oldUri.fsPath !== uri.fsPath && isSameFile(oldUri, uri)) {
    return { why: 'changes only in case, and has unsaved changes. Save it, and apply the reply again.' };
  }
  const now = textOf(from);
  const text = now === before || now === after ? after : mergeChanges(before, after, now);
  if (text === undefined) {
    return { why: 'has changed, in the same lines, since the review opened. Apply the reply again.' };
  }
  const to = await withText(from, text);
  return 'why' in to ? to : { from: { ...from, path: oldUri.fsPath }, to: { ...to, path: uri.fsPath } };
}

export async function changeFor(planned: PlannedFile): Promise<FileChange | Forbidden> {
  const { action, file, oldFile = file, takesOverName, before = '', after = before } = planned;
  if (!file || !oldFile) return { why: 'has no place in the workspace. Apply the reply again.' };
  const [uri, oldUri] = [uriOf(file), uriOf(oldFile)];
  const forbidden = forbiddenNow(uri) ?? forbiddenNow(oldUri);
  if (forbidden) return forbidden;
  const needsFreeName = action === 'create' || file.id !== oldFile.id;
  if (needsFreeName && !takesOverName && isTaken(uri)) {
    return { why: 'has appeared since the review opened. Apply the reply again.' };
  }
  if (action === 'create') return creation(uri, after);
  if (action === 'delete') return deletion(uri, before);
  return edit(oldUri, uri, before, after);
}
