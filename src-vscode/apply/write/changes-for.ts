// What accepting one reviewed file comes to now. The file may have changed since it was shown.
import fs from 'node:fs';
import type * as vscode from 'vscode';
import { mergeChanges } from '../../../src-shared/reply/place/merge';
import type { PlannedFile } from '../../../src-shared/reply/project';
import { newFileState, readState, textOf, unsavedDocumentsOf, withText } from '../plan/file-state';
import { uriOf } from '../plan/plan-reply';
import { forbiddenNow, type Forbidden } from '../plan/write-rules';
import { stateForEditing } from './current-state';
import type { FileChange } from './write-changes';

const APPEARED: Forbidden = { why: 'has appeared since the review opened. Apply the reply again.' };

const isTaken = (uri: vscode.Uri): boolean => fs.existsSync(uri.fsPath) || unsavedDocumentsOf(uri).length > 0;

async function creation(uri: vscode.Uri, text: string): Promise<FileChange[] | Forbidden> {
  const to = isTaken(uri) ? APPEARED : await newFileState(uri, text);
  return 'why' in to ? to : [{ uri, to }];
}

async function deletion(uri: vscode.Uri, before: string): Promise<FileChange[] | Forbidden> {
  const from = await readState(uri);
  if ('why' in from) return from;
  if (textOf(from) === before) return [{ uri, from }];
  return { why: 'has changed since the review opened, so it was not deleted. Apply the reply again.' };
}

async function edit(
  oldUri: vscode.Uri,
  uri: vscode.Uri,
  before: string,
  after: string,
): Promise<FileChange[] | Forbidden> {
  const isRename = oldUri.toString() !== uri.toString();
  if (isRename && isTaken(uri)) return APPEARED;
  const from = isRename ? await readState(oldUri) : await stateForEditing(uri);
  if ('why' in from) return from;
  const now = textOf(from);
  const text = now === before || now === after ? after : mergeChanges(before, after, now);
  if (text === undefined) {
    return { why: 'has changed, in the same lines, since the review opened. Apply the reply again.' };
  }
  const to = await withText(from, text);
  if ('why' in to) return to;
  if (!isRename) return [{ uri, from, to }];
  return [
    { uri, to },
    { uri: oldUri, from },
  ];
}

export async function changesFor(planned: PlannedFile): Promise<FileChange[] | Forbidden> {
  const { action, file, oldFile = file, before = '', after = before } = planned;
  if (!file || !oldFile) return { why: 'has no place in the workspace. Apply the reply again.' };
  const forbidden = forbiddenNow(uriOf(file)) ?? forbiddenNow(uriOf(oldFile));
  if (forbidden) return forbidden;
  if (action === 'create') return creation(uriOf(file), after);
  if (action === 'delete') return deletion(uriOf(file), before);
  return edit(uriOf(oldFile), uriOf(file), before, after);
}
