// Undo Last Applied Reply, and Ctrl+Z in one of its files.
import * as vscode from 'vscode';
import { BridgeError } from '../../../src-shared/errors';
import { count } from '../../../src-shared/text';
import { showFailure, withoutLinks } from '../../notifications';
import { textOf } from '../target/file-state';
import { requireEditsAllowed } from '../target/write-rules';
import type { AppliedReply, Undoing } from '../write/applied-reply';
import { catchUp, putIfStill, shownNameOf, textIn } from '../write/real-world';
import { inTurn, inTurnShown } from './review';

const UNDO_ALL = 'Undo and Lose My Changes';
const UNDO_OTHERS = 'Undo Only the Other Files';

let lastApplied: AppliedReply | undefined;

export function rememberForUndo(applied: AppliedReply): void {
  if (applied.changes.length > 0) lastApplied = applied;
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
async function confirmed(applied: AppliedReply, undoings: Undoing[]): Promise<Undoing[]> {
  const edited = undoings.flatMap(({ editedPaths }) => editedPaths);
  if (edited.length === 0) return undoings;
  const others = applied.possibleAmong(undoings.filter(({ editedPaths }) => editedPaths.length === 0));
  const choice = await vscode.window.showWarningMessage(
    `You have changed ${count(edited.length, 'file')} since the reply was applied. Undo it anyway?`,
    { modal: true, detail: withoutLinks(edited.map(shownNameOf).join('\n')) },
    ...(others.length > 0 ? [UNDO_ALL, UNDO_OTHERS] : [UNDO_ALL]),
  );
  if (!choice) throw new BridgeError('CANCELLED', 'Cancelled.');
  return choice === UNDO_ALL ? undoings : others;
}

export function undoLastReply(): Promise<void> {
  return inTurnShown('Undoing the reply', async () => {
    requireEditsAllowed();
    const applied = lastApplied;
    const total = applied?.changes.length;
    if (!applied || !total) {
      throw new BridgeError('NOTHING_TO_GIVE', 'There is no applied reply to undo in this window.');
    }
    const { undoings, stuck } = await applied.planUndo();
    const { done, notes, failure } = await applied.undo(
      await confirmed(applied, applied.possibleAmong(undoings)),
    );
    await catchUp(done);
    if (failure) throw new Error(`${failure} What was not undone can be undone later.`);

    const left = applied.changes.map(({ from, to }) => shownNameOf((to ?? from)?.path ?? ''));
    const undone = `Undid the reply’s edits to ${count(total - left.length, 'file')}.`;
    const message = left.length > 0 ? `${undone} Not undone: ${left.join(', ')}.` : undone;
    if (left.length < total) void vscode.window.showInformationMessage(withoutLinks(message));
    const warnings = [
      ...stuck.map(({ path, reason }) => `Not undone: ${shownNameOf(path)} ${reason}`),
      ...notes,
    ];
    if (warnings.length > 0) void vscode.window.showWarningMessage(withoutLinks(warnings.join(' ')));
  });
}

/**
 * A reply is one edit for Ctrl+Z. VS Code knows only that each file was reloaded, so when the user takes the reply
 * back in one editor, or redoes it, the other edited files follow. That writes nothing.
 */
export function followEditorUndo({ document, reason }: vscode.TextDocumentChangeEvent): void {
  if (reason === undefined || !lastApplied) return;
  const isUndo = reason === vscode.TextDocumentChangeReason.Undo;
  const edits = lastApplied.changes.flatMap(({ from, to }) => {
    if (!from || from.path !== to?.path) return [];
    const [was, wanted] = isUndo ? [to, from] : [from, to];
    return { path: to.path, was: textOf(was), wanted: textOf(wanted) };
  });
  const own = edits.find(({ path }) => path === document.uri.fsPath);
  if (!own || document.uri.scheme !== 'file' || textIn(document) !== own.wanted) return;
  inTurn(async () => {
    for (const { path, was, wanted } of edits.filter((edit) => edit !== own))
      await putIfStill(path, was, wanted);
  }).catch(showFailure);
}
