// What the review's buttons do. Only commands call these, and the socket runs none.
import * as vscode from 'vscode';
import { BridgeError } from '../../../src-shared/errors';
import { withoutLinks } from '../../notifications';
import { linesWithEnds } from '../../text/lines';
import { requireEditsAllowed } from '../../workspace/access';
import { originOf } from '../../workspace/paths';
import { splicesBetween } from '../place/splices';
import type { LooseCode } from '../plan/project';
import { textIn } from '../target/file-state';
import { accept } from './accept';
import type { Entry } from './contents';
import { change } from './current-review';
import { restartPause } from './documents';
import { Placing } from './place';
import type { Review } from './review';

const APPLYING = 'Applying the edits';
const NONE_OFFERED = 'Nothing here can be applied. Use Place, Tell the Model, or Discard.';
const NO_CHANGE = 'Put the cursor in a change, on the right side of the review.';

async function showInstead(review: Review, entry: Entry): Promise<void> {
  await review.show(entry);
  if (review.alone) void vscode.window.showInformationMessage(withoutLinks(review.nextStep));
}

/** Writes the files that were ready at the click, whatever is proposed meanwhile, and shows each other one in turn. */
export function acceptAll(review: Review): Promise<void> {
  const { contents } = review;
  const chosen = contents.ready;
  return change(review, APPLYING, async () => {
    requireEditsAllowed();
    const [first] = contents.offered;
    if (!first) throw new BridgeError('NOTHING_TO_GIVE', NONE_OFFERED);
    for (const entry of contents.entries) entry.isSkipped = false;
    const ready = chosen.filter((entry) => contents.ready.includes(entry));
    await (ready.length > 0 ? accept(review, ready, false) : showInstead(review, review.alone ?? first));
  });
}

/** A file that is not ready is only shown, unless its diff was on screen at the click and still is. */
export function acceptOne(review: Review, entry: Entry): Promise<void> {
  const mayWrite = (): boolean => entry.planned.status === 'ready' || review.isOnScreen(entry);
  const wasSeen = mayWrite();
  return change(review, APPLYING, async () => {
    requireEditsAllowed();
    if (!review.contents.offered.includes(entry)) return;
    await (wasSeen && mayWrite() ? accept(review, [entry], true) : showInstead(review, entry));
  });
}

export const show = (review: Review, entry: Entry): Promise<void> =>
  change(review, 'Showing the edits', async () => {
    if (review.contents.offered.includes(entry)) await review.show(entry);
  });

/** The file stays in the list. */
export function skip(review: Review): Promise<void> {
  const { alone } = review;
  return change(review, 'Showing the edits', async () => {
    if (!alone || alone !== review.alone) return;
    alone.isSkipped = true;
    await review.showNext(false);
  });
}

/** For the keyboard, what Revert Block does for the mouse. VS Code offers no command for it in this editor. */
export async function dropChange(review: Review): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const entry = editor && review.entryAt(editor.document.uri);
  const nothing = new BridgeError('NOTHING_TO_GIVE', NO_CHANGE);
  if (!entry || originOf(editor.document.uri).revision !== 'proposed') throw nothing;
  const { start, end } = editor.selection;
  const shown = linesWithEnds(textIn(editor.document));
  const splices = splicesBetween(shown, linesWithEnds(entry.planned.before ?? ''));
  // Lines that are only removed are reached from the line above or below them.
  const chosen = splices.filter(({ from, to }) =>
    from === to ? from <= end.line + 1 && start.line <= to : from <= end.line && start.line < to,
  );
  if (chosen.length === 0) throw nothing;
  restartPause();
  await editor.edit((edit) => {
    for (const { from, to, lines } of chosen) edit.replace(new vscode.Range(from, 0, to, 0), lines.join(''));
  });
}

/** False if the user gives up. */
export async function place(review: Review, code: LooseCode): Promise<boolean> {
  requireEditsAllowed();
  const placing = new Placing(review, code);
  const placed = await placing.choose();
  if (!placed) return false;
  if (!review.isOpen) throw new Error('The code was not placed, since its review has ended.');
  await change(review, 'Placing the code', async () => {
    if (!review.contents.loose.includes(code)) return;
    const entry = review.contents.place(code, await placing.vetted(placed));
    await review.closeTab();
    await review.show(entry);
  });
  return true;
}

export const discard = (review: Review): Promise<void> =>
  change(review, 'Discarding the edits', () => review.end());
