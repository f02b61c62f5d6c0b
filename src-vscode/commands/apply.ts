// The commands that apply a reply, which are also the review's buttons. A row of its list passes itself, a right-click
// in a diff passes the document, and the palette passes nothing.
import * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import { acceptAll, acceptOne, discard, dropChange, place, show, skip } from '../apply/review/actions';
import { asShown, type Entry } from '../apply/review/contents';
import { proposeFromClipboard, requireReview, selectedRow } from '../apply/review/current-review';
import type { Review } from '../apply/review/review';
import { stateOf, type Row } from '../apply/review/rows';
import { undoLastReply, undoOrRedo } from '../apply/review/undo';
import { withoutIcons } from '../notifications';
import { askToRun, runAsked } from '../run/ask';
import type { Commands } from './command';

const rowOf = (clicked: unknown): Partial<Row> => clicked ?? {};

/** With one row there is nothing to ask. */
async function chooseAmong<Choice extends vscode.QuickPickItem>(
  rows: Choice[],
  title: string,
  ifNone: string,
): Promise<Choice | undefined> {
  if (rows.length === 0) throw new BridgeError('NOTHING_TO_GIVE', ifNone);
  return rows.length === 1 ? rows[0] : vscode.window.showQuickPick(rows, { title });
}

/** It is one of the files in front of the user, if any are. The one with the cursor is offered first. */
async function chooseFile(review: Review): Promise<Entry | undefined> {
  const cursorIn = vscode.window.activeTextEditor?.document.uri;
  const likeliest = cursorIn && review.entryAt(cursorIn);
  const rows = (review.isActive ? review.shown : review.contents.offered)
    .toSorted((a, b) => Number(b === likeliest) - Number(a === likeliest))
    .map((entry) => ({
      label: withoutIcons(entry.planned.path),
      description: withoutIcons(stateOf(asShown(entry))),
      entry,
    }));
  return (await chooseAmong(rows, 'Accept the edits to which file?', 'No file here can be accepted.'))?.entry;
}

async function acceptFile(clicked: unknown): Promise<void> {
  const review = requireReview();
  const named = clicked instanceof vscode.Uri ? review.entryAt(clicked) : rowOf(clicked).entry;
  const entry = named ?? (await chooseFile(review));
  if (entry) await acceptOne(review, entry);
}

async function placeCode(clicked: unknown): Promise<void> {
  const review = requireReview();
  const rows = review.contents.loose.map((code) => ({
    label: withoutIcons(code.start),
    description: withoutIcons(review.contents.ownerOf(code)?.planned.path ?? 'unused block'),
    code,
  }));
  const inList = rowOf(clicked).code;
  const code = inList ?? (await chooseAmong(rows, 'Place which code?', 'No code is left to place.'))?.code;
  const isPlaced = code && (await place(review, code));
  // Closing the preview has taken the keyboard from the list.
  if (inList && !isPlaced) await vscode.commands.executeCommand('ctxbridge.review.focus');
}

async function openRow(): Promise<void> {
  const row = await selectedRow();
  if (row?.code) await placeCode(row);
  else if (row?.command) askToRun(requireReview().proposal(row.command));
  else if (row?.entry) await show(requireReview(), row.entry);
}

export const APPLY_COMMANDS: Commands = {
  applyReply: proposeFromClipboard,
  acceptEdits: () => acceptAll(requireReview()),
  acceptFile,
  // The same with an icon, for a row. On `acceptFile` the icon would take the place of the words above the diff.
  acceptRow: acceptFile,
  skipFile: () => skip(requireReview()),
  openRow,
  runCommand: runAsked,
  dropChange: () => dropChange(requireReview()),
  placeCode,
  discardEdits: () => discard(requireReview()),
  revertEdits: undoLastReply,
  undoOrRedo,
};
