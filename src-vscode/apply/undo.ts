// Undo Last Applied Reply.
import * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import { count } from '../../src-shared/text';
import { withoutLinks } from '../plain-text';
import { relativePath } from '../workspace/paths';
import { inTurnShown } from './in-turn';
import { requireEditsAllowed } from './plan/write-rules';
import type { AppliedReply, Undoing } from './write/applied-reply';

const UNDO_ALL = 'Undo and Lose My Changes';
const UNDO_OTHERS = 'Undo Only the Other Files';

let lastApplied: AppliedReply | undefined;

export function rememberForUndo(applied: AppliedReply): void {
  if (!applied.isEmpty) lastApplied = applied;
}

/** The notification may be clicked long after, when another reply is the last. */
export async function offerUndo(message: string): Promise<void> {
  const applied = lastApplied;
  if (!(await vscode.window.showInformationMessage(message, 'Undo'))) return;
  if (applied === lastApplied) await vscode.commands.executeCommand('ctxbridge.revertEdits');
  else
    void vscode.window.showInformationMessage(
      'Another reply has been applied since. Only the last can be undone.',
    );
}

/** Those that the user still wants undone, having been told of their own later changes. */
async function confirmed(undoings: Undoing[]): Promise<Undoing[]> {
  const edited = undoings.filter(({ isEdited }) => isEdited);
  if (edited.length === 0) return undoings;
  const others = undoings.filter(({ isEdited }) => !isEdited);
  const choice = await vscode.window.showWarningMessage(
    `You have changed ${count(edited.length, 'file')} since the reply was applied. Undo it anyway?`,
    { modal: true, detail: withoutLinks(edited.map(({ change }) => relativePath(change.uri)).join('\n')) },
    ...(others.length > 0 ? [UNDO_ALL, UNDO_OTHERS] : [UNDO_ALL]),
  );
  if (!choice) throw new BridgeError('CANCELLED', 'Cancelled.');
  return choice === UNDO_ALL ? undoings : others;
}

export function undoLastReply(): Promise<void> {
  return inTurnShown('Undoing the reply', async () => {
    requireEditsAllowed();
    if (!lastApplied || lastApplied.isEmpty) {
      throw new BridgeError('NOTHING_TO_GIVE', 'There is no applied reply to undo in this window.');
    }
    const { undoings, stuck } = await lastApplied.planUndo();
    const wanted = await confirmed(undoings);
    if (wanted.length > 0) {
      await lastApplied.undo(wanted);
      void vscode.window.showInformationMessage(
        `Undid the reply’s edits to ${count(wanted.length, 'file')}.`,
      );
    }
    if (stuck.length > 0) {
      const reasons = stuck.map(({ uri, why }) => `${relativePath(uri)} ${why}`);
      throw new Error(`Not undone: ${reasons.join(' ')}`);
    }
  });
}
