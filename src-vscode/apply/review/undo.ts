// Undoing and redoing the last ten replies, and Ctrl+Z in a file of the last. An undo is itself a set of changes that
// is kept, so redoing is undoing that.
import * as vscode from 'vscode';
import { BridgeError } from '../../../src-shared/errors';
import { count, someOf } from '../../../src-shared/text';
import { noteReview, type ReplyFrom } from '../../changes/replies';
import { showFailure, withoutIcons, withoutLinks, type Button } from '../../notifications';
import { requireEditsAllowed } from '../../workspace/access';
import { textIn, textOf } from '../target/file-state';
import { AppliedReply, type Undoing } from '../write/applied-reply';
import { catchUp, putIfStill, realWorld, shownNameOf } from '../write/real-world';
import { confirm } from './questions';
import { inTurn, inTurnShown } from './turns';

type Way = 'Undo' | 'Redo';

/** What one reply has written, by the way that would take it back. */
export type Written = Record<Way, AppliedReply> & ReplyFrom;

const MAX_REPLIES = 10;
const MAX_NAMES = 5;
const WORDS = {
  Undo: { opposite: 'Redo', doing: 'Undoing', did: 'Undid', done: 'undone', since: 'applied' },
  Redo: { opposite: 'Undo', doing: 'Redoing', did: 'Redid', done: 'redone', since: 'undone' },
} as const;

/** The latest first. A reply that is partly undone is in both. */
const history: Record<Way, Written[]> = { Undo: [], Redo: [] };

export const newWritten = (from: ReplyFrom): Written => ({
  ...from,
  Undo: new AppliedReply(realWorld()),
  Redo: new AppliedReply(realWorld()),
});

const possible = (way: Way): Written[] => history[way].filter((written) => written[way].changes.length > 0);

export function remember(way: Way, written: Written): void {
  if (written[way].changes.length === 0) return;
  history[way] = [written, ...possible(way).filter((other) => other !== written)].slice(0, MAX_REPLIES);
}

/** The files, by the names that the reply gave them. */
function namesIn(way: Way, written: Written): string[] {
  const files = written[way].changes.map(({ from, to }) => (way === 'Undo' ? (to ?? from) : (from ?? to)));
  return [...new Set(files.map((file) => shownNameOf(file?.path ?? '')))];
}

/** The button stays with its own reply, however many have been applied by the time it is clicked. */
export function offer(way: Way, written: Written, message: string, others: Button[] = []): void {
  const buttons = [...others, { title: way, press: () => takeBack(way, written) }];
  const choice = Promise.resolve(vscode.window.showInformationMessage(withoutLinks(message), ...buttons));
  choice.then((clicked) => clicked?.press()).catch(showFailure);
}

/** Those that the user still wants taken back, having been told of the later changes. */
async function confirmed(way: Way, applied: AppliedReply, undoings: Undoing[]): Promise<Undoing[]> {
  const edited = undoings.flatMap(({ editedPaths }) => editedPaths);
  if (edited.length === 0) return undoings;
  const { since, opposite } = WORDS[way];
  const others = applied.possibleAmong(undoings.filter(({ editedPaths }) => editedPaths.length === 0));
  const [all, onlyOthers] = [`${way} and Lose Later Changes`, `${way} Only the Other Files`];
  const detail = [...edited.map(shownNameOf), '', `${opposite} would bring those changes back.`];
  const message = `You or another reply changed ${count(edited.length, 'file')} after this one was ${since}. ${way} it anyway?`;
  const choice = await confirm(message, detail, others.length > 0 ? [all, onlyOthers] : [all]);
  return choice === all ? undoings : others;
}

/** With no reply `chosen`, it takes the one that is the latest when its turn comes. */
function takeBack(way: Way, chosen?: Written): Promise<void> {
  const words = WORDS[way];
  return inTurnShown(`${words.doing} the reply`, async () => {
    requireEditsAllowed();
    const written = chosen ?? possible(way)[0];
    if (!written)
      throw new BridgeError('NOTHING_TO_GIVE', 'There is no applied reply to undo in this window.');
    const names = namesIn(way, written);
    if (names.length === 0) throw new BridgeError('NOTHING_TO_GIVE', `That reply is already ${words.done}.`);
    const applied = written[way];
    const { undoings, stuck } = await applied.planUndo();
    const outcome = await applied.undo(await confirmed(way, applied, applied.possibleAmong(undoings)));
    written[words.opposite].record(outcome);
    if (outcome.done.length > 0) remember(words.opposite, written);
    noteReview(written, { isUndone: written.Undo.changes.length === 0 });
    await catchUp(outcome.done);
    if (outcome.failure)
      throw new Error(`${outcome.failure} What was not ${words.done} can be ${words.done} later.`);

    const left = namesIn(way, written);
    const did = `${words.did} the reply’s edits to ${count(names.length - left.length, 'file')}.`;
    const message = left.length > 0 ? `${did} Not ${words.done}: ${left.join(', ')}.` : did;
    if (left.length < names.length) offer(words.opposite, written, message);
    const warnings = [...stuck.map(({ reason }) => `Not ${words.done}: ${reason}`), ...outcome.notes];
    if (warnings.length > 0) void vscode.window.showWarningMessage(withoutLinks(warnings.join(' ')));
  });
}

export const undoLastReply = (): Promise<void> => takeBack('Undo');

export async function undoOrRedo(): Promise<void> {
  const rows = (['Undo', 'Redo'] as const).flatMap((way) =>
    possible(way).map((written, at) => {
      const label = withoutIcons(`${way}: ${someOf(namesIn(way, written), MAX_NAMES)}`);
      return { label, description: at === 0 ? `${WORDS[way].since} last` : `${at + 1} back`, way, written };
    }),
  );
  if (rows.length === 0)
    throw new BridgeError('NOTHING_TO_GIVE', 'No reply has been applied in this window.');
  const row = await vscode.window.showQuickPick(rows, { title: 'Undo or redo which reply?' });
  if (row) await takeBack(row.way, row.written);
}

/**
 * A reply is one edit for Ctrl+Z. VS Code knows only that each file was reloaded, so when the user takes the reply
 * back in one editor, or redoes it, the other edited files follow. That writes nothing.
 */
export function followEditorUndo({ document, reason }: vscode.TextDocumentChangeEvent): void {
  const last = reason === undefined ? undefined : possible('Undo')[0];
  if (!last) return;
  const isUndo = reason === vscode.TextDocumentChangeReason.Undo;
  const edits = last.Undo.changes.flatMap(({ from, to }) => {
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
