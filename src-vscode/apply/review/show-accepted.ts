// Where the user goes on once a review has closed.
import * as vscode from 'vscode';
import { activeFile } from '../../workspace/editors';
import { isSameFile } from '../../workspace/file-identity';
import type { PlannedFile } from '../plan/project';
import { uriOf } from '../target/plan-reply';

/** Counted from 0. */
function firstChangedLine({ before = '', after = '' }: PlannedFile): number {
  const oldLines = before.split('\n');
  const line = after.split('\n').findIndex((text, index) => text !== oldLines[index]);
  return Math.max(line, 0);
}

/** Opens the first of `accepted` that has new text, at its first change. A user who is in one of them stays there. */
export async function showAccepted(accepted: PlannedFile[]): Promise<void> {
  const active = activeFile();
  if (active && accepted.some(({ file }) => file && isSameFile(uriOf(file), active))) return;
  const first = accepted.find(({ action }) => action === 'edit' || action === 'create');
  if (!first?.file) return;
  const line = firstChangedLine(first);
  // Unlike showTextDocument, the command does not fail for a file that has just gone, which would hide Undo.
  await vscode.commands.executeCommand('vscode.open', uriOf(first.file), {
    selection: new vscode.Range(line, 0, line, 0),
  });
}
