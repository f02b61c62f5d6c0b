// This window's review: opening it, and what its buttons do. Only commands call `accept`, and the socket runs none.
import * as vscode from 'vscode';
import { BridgeError } from '../../../src-shared/errors';
import type { Source } from '../../../src-shared/source-kinds';
import { count } from '../../../src-shared/text';
import { UNWATCHED } from '../../pace';
import { withoutLinks } from '../../plain-text';
import { allTabs } from '../../workspace/editors';
import { REVIEW_SCHEME } from '../../workspace/paths';
import type { Plan, PlannedFile } from '../plan/project';
import type { Asker } from '../target/locate';
import { planReply } from '../target/plan-reply';
import { keepRefusals } from '../target/refusals';
import { requireEditsAllowed } from '../target/write-rules';
import { writeAccepted, type Accepted } from './accept';
import { closeTabs } from './changes-tab';
import { inTurn, inTurnShown } from './in-turn';
import { withQuestionsAnswered } from './questions';
import { Review, TITLE_START } from './review';
import { showAccepted } from './show-accepted';
import { followEditorUndo, offerUndo, rememberForUndo } from './undo';

/** It counts only while its tab is open, so closing that discards it. */
let latest: Review | undefined;
let reviewCount = 0;
/** Only the reply that was proposed last is opened, whatever questions the earlier ones still wait on. */
let proposalCount = 0;

export function requireReview(): Review {
  if (latest?.isOpen) return latest;
  throw new BridgeError(
    'NOTHING_TO_GIVE',
    'No proposed edits are open. Type @apply in the chat, or run Apply Reply from Clipboard.',
  );
}

function updateButtons(): void {
  const review = latest?.isActive ? latest : undefined;
  const keys = {
    reviewIsActive: review !== undefined,
    reviewHasEdits: review !== undefined && review.ready.length > 0,
    reviewHasRefusals: review?.hasRefusals ?? false,
  };
  for (const [key, value] of Object.entries(keys)) {
    void vscode.commands.executeCommand('setContext', `ctxbridge.${key}`, value);
  }
}

async function mayReplace(open: Review): Promise<boolean> {
  const message = `A newer reply is waiting. The open review still shows the earlier one, with ${count(open.ready.length, 'file')} to accept or discard.`;
  return (await vscode.window.showWarningMessage(message, 'Review the Newer Reply')) !== undefined;
}

function requireSomethingToShow({ files, note = '' }: Plan): void {
  if (files.some(({ status }) => status !== 'unchanged')) return;
  const message =
    files.length > 0
      ? 'That reply is already applied.'
      : 'That reply holds no edits. Type @edits in the chat to ask for them in a form that applies.';
  throw new BridgeError('NOTHING_TO_GIVE', `${message} ${note}`.trim());
}

export async function openReview(reply: string, firstPlan: Plan, asker: Asker): Promise<void> {
  const open = await inTurn(() => (latest?.isOpen && latest.ready.length > 0 ? latest : undefined));
  if (open?.reply === reply) return inTurn(() => (open.isActive || !open.isOpen ? undefined : open.show()));
  requireSomethingToShow(firstPlan);
  proposalCount++;
  const proposal = proposalCount;
  if (open && !(await mayReplace(open))) return;
  // The earlier review may have been accepted while this one waited.
  const current = open ? await planReply(reply, asker, UNWATCHED) : firstPlan;
  const plan = await withQuestionsAnswered(reply, current, asker);
  requireSomethingToShow(plan);
  await inTurn(async () => {
    if (proposal !== proposalCount) {
      throw new BridgeError('NOTHING_TO_GIVE', 'A newer reply has been proposed since that one.');
    }
    await latest?.close();
    reviewCount++;
    latest = new Review(reply, plan, reviewCount);
    await latest.show();
    updateButtons();
  });
}

/** "Applied" is said only of what is on the disk. */
function tell({ saved, unsaved, warnings, failure }: Accepted): void {
  if (warnings.length > 0) void vscode.window.showWarningMessage(withoutLinks(warnings.join(' ')));
  if (failure) throw new Error(`${failure} What was not written is still in the review, to accept again.`);
  const sentences: string[] = [];
  if (saved.length > 0) sentences.push(`Applied the edits to ${count(saved.length, 'file')}.`);
  if (unsaved.length > 0) {
    const names = unsaved.map(({ path }) => path).join(', ');
    sentences.push(`Not saved yet: ${names}, where the edits have joined your unsaved changes.`);
  }
  if (sentences.length > 0) void offerUndo(withoutLinks(sentences.join(' ')));
}

/** With no file named, all that are ready. They are as the user saw them, whatever has been proposed since. */
export function accept(review: Review, named?: PlannedFile): Promise<void> {
  const chosen = named ? [named] : review.ready;
  return inTurnShown('Applying the edits', async () => {
    requireEditsAllowed();
    if (review.ready.length === 0 && review.isOpen) {
      throw new BridgeError(
        'NOTHING_TO_GIVE',
        'Nothing here can be applied. Use Tell the Model, or Discard.',
      );
    }
    const files = review.isOpen ? chosen.filter((planned) => review.ready.includes(planned)) : [];
    if (files.length === 0) return;
    const wasInFront = review.isActive;
    const accepted = await writeAccepted(review, files, named !== undefined);
    rememberForUndo(review.applied);
    await (review.ready.length > 0 || review.hasRefusals ? review.show() : review.close());
    updateButtons();
    if (wasInFront && !review.isOpen) await showAccepted(files);
    tell(accepted);
  });
}

export const discard = (review: Review): Promise<void> =>
  inTurn(async () => {
    await review.close();
    if (latest === review) latest = undefined;
    updateButtons();
  });

export function noteForModel(review: Review): Source {
  const note = keepRefusals({ files: review.files });
  if (!note) throw new BridgeError('NOTHING_TO_GIVE', 'No edit of this reply was refused.');
  return note;
}

export function registerReviews(): vscode.Disposable {
  // A tab that VS Code has restored outlived its review.
  void closeTabs(
    allTabs().filter(
      ({ label, input }) => label.startsWith(TITLE_START) && !(input instanceof vscode.TabInputText),
    ),
  );
  const ended = 'This review has ended. Apply the reply again.';
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(REVIEW_SCHEME, {
      provideTextDocumentContent: (uri) => latest?.shownAt(uri)?.text ?? ended,
    }),
    vscode.workspace.onDidChangeTextDocument(followEditorUndo),
    vscode.window.tabGroups.onDidChangeTabs(() => latest && updateButtons()),
    vscode.window.tabGroups.onDidChangeTabGroups(() => latest && updateButtons()),
  );
}
