// What the review's buttons do. Only commands call these, and the socket runs none.
import * as vscode from 'vscode';
import { BridgeError } from '../../../src-shared/errors';
import { count } from '../../../src-shared/text';
import { isTestOrBuild, standingFailure } from '../../activity/command-kinds';
import { recentRuns } from '../../activity/terminal-log';
import { withoutLinks } from '../../notifications';
import { offerToRun } from '../../run/ask';
import { faultOfCommand } from '../../run/command-line';
import type { ProposedCommand } from '../../run/terminal';
import { linesWithEnds } from '../../text/lines';
import { originOf } from '../../workspace/paths';
import { splicesBetween } from '../place/splices';
import type { LooseCode } from '../plan/project';
import { requireEditsAllowed } from '../target/write-rules';
import { textIn } from '../write/real-world';
import { showAccepted, writeAccepted, type Accepted } from './accept';
import type { Entry } from './contents';
import { change } from './current-review';
import { Placing } from './place';
import type { Review } from './review';
import { offer, remember } from './undo';

const APPLYING = 'Applying the edits';

/** "Applied" is said only of what is on the disk. */
function tell(review: Review, { saved, unsaved, warnings, failure }: Accepted): void {
  if (warnings.length > 0) void vscode.window.showWarningMessage(withoutLinks(warnings.join(' ')));
  if (failure) throw new Error(`${failure} What was not written is still in the review, to accept again.`);
  const sentences: string[] = [];
  if (saved.length > 0) sentences.push(`Applied the edits to ${count(saved.length, 'file')}.`);
  if (unsaved.length > 0) {
    const names = unsaved.map(({ path }) => path).join(', ');
    sentences.push(`Not saved yet: ${names}, where the edits have joined your unsaved changes.`);
  }
  if (sentences.length === 0) return;
  // A test of half the reply, or of files that lack it on the disk, would mislead the model.
  const isWritten = unsaved.length === 0 && review.contents.offered.length === 0;
  const check = isWritten ? commandAfter(review) : undefined;
  const { sentence, buttons } = check ? offerToRun(check) : { sentence: whatIsNext(review), buttons: [] };
  offer('Undo', review.written, [...sentences, sentence].join(' ').trim(), buttons);
}

/** The reply's command, or else the test command that last failed. Of several, a test comes before an installation. */
function commandAfter(review: Review): ProposedCommand | undefined {
  const commands = review.contents.commands.filter((command) => !faultOfCommand(command));
  const own = commands.find(isTestOrBuild) ?? commands[0];
  if (own) return review.proposal(own);
  const tests = recentRuns().filter(({ commandLine }) => isTestOrBuild(commandLine));
  const failed = standingFailure(tests, 0);
  if (!failed || faultOfCommand(failed.commandLine)) return undefined;
  // Older remote windows give a terminal's folder under the scheme `vscode-local`.
  return { ...review.proposal(failed.commandLine), cwd: failed.cwd?.with({ scheme: 'file' }) };
}

function whatIsNext({ alone }: Review): string {
  if (!alone) return '';
  const { path, status } = alone.planned;
  const state = status === 'suggested' ? 'is a suggestion' : 'lacks its refused edits';
  return `${path} ${state}: read it, and choose Accept One File or Skip.`;
}

async function write(review: Review, entries: Entry[], isByName: boolean): Promise<void> {
  const wasInFront = review.isActive;
  const isAmongReady = isByName && entries[0]?.planned.status === 'ready';
  const accepted = await writeAccepted(review, entries, isByName);
  const written = [...accepted.saved, ...accepted.unsaved];
  if (written.length > 0) remember('Undo', review.written);
  const failed = accepted.failure && entries.find((entry) => review.contents.offered.includes(entry));
  await review.closeTab();
  await (failed ? review.show(failed) : review.showNext(isAmongReady));
  if (wasInFront && review.shown.length === 0) await showAccepted(written);
  tell(review, accepted);
}

/** Writes the files that were ready at the click, whatever is proposed meanwhile, and shows each other one in turn. */
export function acceptAll(review: Review): Promise<void> {
  const { contents } = review;
  const chosen = contents.ready;
  return change(review, APPLYING, async () => {
    requireEditsAllowed();
    const [first] = contents.offered;
    if (!first) {
      throw new BridgeError(
        'NOTHING_TO_GIVE',
        'Nothing here can be applied. Use Place, Tell the Model, or Discard.',
      );
    }
    for (const entry of contents.entries) entry.isSkipped = false;
    const ready = chosen.filter((entry) => contents.ready.includes(entry));
    if (ready.length > 0) return write(review, ready, false);
    await review.show(review.alone ?? first);
    if (review.alone) void vscode.window.showInformationMessage(withoutLinks(whatIsNext(review)));
  });
}

/** A file that is not ready is only shown, unless its diff was on screen at the click and still is. */
export function acceptOne(review: Review, entry: Entry): Promise<void> {
  const mayWrite = (): boolean => entry.planned.status === 'ready' || review.isOnScreen(entry);
  const wasSeen = mayWrite();
  return change(review, APPLYING, async () => {
    requireEditsAllowed();
    if (!review.contents.offered.includes(entry)) return;
    if (wasSeen && mayWrite()) return write(review, [entry], true);
    await review.show(entry);
    void vscode.window.showInformationMessage(withoutLinks(whatIsNext(review)));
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
  const nothing = new BridgeError(
    'NOTHING_TO_GIVE',
    'Put the cursor in a change, on the right side of the review.',
  );
  if (!entry || originOf(editor.document.uri).revision !== 'proposed') throw nothing;
  const { start, end } = editor.selection;
  const splices = splicesBetween(
    linesWithEnds(textIn(editor.document)),
    linesWithEnds(entry.planned.before ?? ''),
  );
  // Lines that are only removed are reached from the line above or below them.
  const chosen = splices.filter(({ from, to }) =>
    from === to ? from <= end.line + 1 && start.line <= to : from <= end.line && start.line < to,
  );
  if (chosen.length === 0) throw nothing;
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
