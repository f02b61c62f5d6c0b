// This window's review: a reply arrives from the chat or the clipboard, the user says which file any doubtful code is
// for, and the review opens. Its list and buttons are kept true to it here.
import * as vscode from 'vscode';
import { BridgeError } from '../../../src-shared/errors';
import { MAX_FRAME_BYTES, type Proposal } from '../../../src-shared/protocol';
import { count, sizeOf } from '../../../src-shared/text';
import { fileAt } from '../../changes/current-files';
import { claimReply, idOfReply, noteProposed } from '../../changes/replies';
import { showFailure } from '../../notifications';
import { UNWATCHED, type Job } from '../../pace';
import { bringWindowForward } from '../../workspace/editors';
import type { Plan } from '../plan/project';
import { clipboardOrigin, type Origin } from '../target/origin';
import { planReply, proposalOf, uriOf } from '../target/plan-reply';
import { Contents } from './contents';
import { registerDocuments } from './documents';
import { ReviewList } from './list';
import { withQuestionsAnswered } from './questions';
import { Review, reviewTabs } from './review';
import type { Row } from './rows';
import { inTurn, inTurnShown } from './turns';
import { followEditorUndo, newWritten } from './undo';

const TYPING_MS = 150;
const ALREADY_OPEN =
  'That reply is already in the review, with your changes. To start again, discard it first.';

/** The last review that was opened. It may have ended. */
let latest: Review | undefined;
let list: ReviewList | undefined;
let typingTimer: NodeJS.Timeout | undefined;
/** Only the reply that was proposed last is opened, whatever questions the earlier ones still wait on. */
let proposalCount = 0;

const current = (): Review | undefined => (latest?.isOpen ? latest : undefined);

export function requireReview(): Review {
  if (latest?.isOpen) return latest;
  throw new BridgeError(
    'NOTHING_TO_GIVE',
    'No proposed edits are open. Type @apply in the chat, or run Apply Reply from Clipboard.',
  );
}

async function updateButtons(): Promise<void> {
  const review = current();
  const { offered = [], loose = [], hasDoubts = false } = review?.contents ?? {};
  const keys = {
    reviewIsOpen: review !== undefined,
    reviewIsActive: review?.isActive === true,
    reviewShowsOne: review?.alone !== undefined,
    reviewHasEdits: offered.length > 0,
    reviewHasLooseCode: loose.length > 0,
    reviewHasRefusals: hasDoubts,
  };
  await Promise.all(
    Object.entries(keys).map(([key, value]) =>
      vscode.commands.executeCommand('setContext', `ctxbridge.${key}`, value),
    ),
  );
}

export const selectedRow = async (): Promise<Row | undefined> => list?.selectedRow();

const drawList = (): void => list?.draw(current()?.contents);

function drawListAfterTyping(): void {
  clearTimeout(typingTimer);
  typingTimer = setTimeout(drawList, TYPING_MS);
}

/** Runs `work` in its turn, unless the review has ended by then, and shows the outcome in the list and the buttons. */
export function change(review: Review, title: string, work: () => Promise<void>): Promise<void> {
  return inTurnShown(title, async () => {
    if (!review.isOpen) return;
    try {
      await work();
    } finally {
      drawList();
      await updateButtons();
      // The list has the count of lines that a suggested file removes.
      if (review.alone) await list?.reveal(review.alone, false);
    }
  });
}

async function followTabs(): Promise<void> {
  const review = current();
  if (!review) return;
  await updateButtons();
  await inTurn(async () => {
    await review.followTab();
    if (!latest?.isOpen) drawList();
    await updateButtons();
  });
}

/** With no diff to show, the list takes the keyboard. */
async function bringIntoView(review: Review): Promise<void> {
  if (!review.isOpen) return;
  drawList();
  await updateButtons();
  await list?.reveal(undefined, review.contents.offered.length === 0);
  const [entry] = [...review.shown, ...review.contents.ready, ...review.contents.offered];
  if (entry) await review.show(entry);
  await updateButtons();
}

async function mayReplace(open: Review): Promise<boolean> {
  const message = `A newer reply is waiting. The open review still shows the earlier one, with ${count(open.contents.offered.length, 'file')} to accept or discard.`;
  return (await vscode.window.showWarningMessage(message, 'Review the Newer Reply')) !== undefined;
}

function requireSomethingToShow({ files, unused, commands = [], note = '' }: Plan): void {
  const hasCode = unused.some(({ isRequest }) => !isRequest);
  if (hasCode || commands.length > 0 || files.some(({ status }) => status !== 'unchanged')) return;
  const message =
    files.length > 0
      ? 'That reply is already applied.'
      : 'That reply holds no edits. Type @edits in the chat to ask for them in a form that applies.';
  throw new BridgeError('NOTHING_TO_GIVE', `${message} ${note}`.trim());
}

async function openReview(reply: string, firstPlan: Plan, origin: Origin): Promise<void> {
  const open = await inTurn(current);
  const isSame = open?.reply === reply;
  // What is in doubt is tried anew, since the user may have mended its cause, such as a read-only file.
  if (isSame && (open.contents.isEdited || !open.contents.hasDoubts)) {
    if (open.contents.isEdited) void vscode.window.showInformationMessage(ALREADY_OPEN);
    return inTurn(() => bringIntoView(open));
  }
  requireSomethingToShow(firstPlan);
  proposalCount++;
  const proposal = proposalCount;
  if (open && !isSame && open.contents.offered.length > 0 && !(await mayReplace(open))) return;
  // The earlier review may have been accepted while this one waited.
  const fresh = open ? await planReply(reply, origin, UNWATCHED) : firstPlan;
  const plan = await withQuestionsAnswered(reply, fresh, origin);
  requireSomethingToShow(plan);
  await inTurn(async () => {
    if (proposal !== proposalCount) {
      throw new BridgeError('NOTHING_TO_GIVE', 'A newer reply has been proposed since that one.');
    }
    await latest?.end();
    const written = isSame ? open.written : newWritten({ reply, origin });
    latest = new Review(reply, origin, new Contents(plan), written);
    const edited = plan.files.flatMap(({ file, status }) =>
      file && status !== 'unchanged' ? { ...fileAt(uriOf(file)), status } : [],
    );
    noteProposed(latest, edited);
    await bringIntoView(latest);
  });
}

/** It answers without waiting for the review, which may have questions for the user. */
export async function proposeEdits(
  reply: string,
  origin: Origin,
  { dryRun, claim }: { dryRun: boolean; claim: boolean },
  job: Job,
): Promise<Proposal> {
  const plan = await planReply(reply, origin, job);
  job.signal.throwIfAborted();
  const id = claim ? idOfReply(reply) : undefined;
  if (!dryRun) {
    if (id) claimReply(id);
    bringWindowForward();
    openReview(reply, plan, origin).catch(showFailure);
  }
  return { ...proposalOf(plan), id };
}

export async function proposeFromClipboard(): Promise<void> {
  const reply = await vscode.env.clipboard.readText();
  if (reply.trim() === '') {
    throw new BridgeError(
      'NOTHING_TO_GIVE',
      'The clipboard holds no text. Copy the reply in the chat first.',
    );
  }
  if (Buffer.byteLength(reply) > MAX_FRAME_BYTES) {
    throw new BridgeError(
      'TOO_LARGE',
      `The clipboard holds more than ${sizeOf(MAX_FRAME_BYTES)}. Copy one reply.`,
    );
  }
  const origin = clipboardOrigin();
  await openReview(reply, await planReply(reply, origin, UNWATCHED), origin);
}

/** What of `reply` still waits for the user, while its review is open. The note for the model goes by this. */
export const waitingOf = (reply: string): Plan | undefined =>
  latest?.isOpen && latest.reply === reply ? latest.contents.plan : undefined;

export function registerReviews(): vscode.Disposable {
  // A tab that VS Code has restored outlived its review.
  void vscode.window.tabGroups.close(reviewTabs());
  list = new ReviewList();
  return vscode.Disposable.from(
    list,
    registerDocuments(drawListAfterTyping),
    vscode.workspace.onDidChangeTextDocument(followEditorUndo),
    vscode.window.tabGroups.onDidChangeTabs(() => followTabs().catch(showFailure)),
    vscode.window.tabGroups.onDidChangeTabGroups(() => followTabs().catch(showFailure)),
  );
}
