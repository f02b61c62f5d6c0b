// A reply arrives, from the chat or from the clipboard.
import * as vscode from 'vscode';
import { BridgeError } from '../../../src-shared/errors';
import { MAX_FRAME_BYTES, type Proposal } from '../../../src-shared/protocol';
import { sizeOf } from '../../../src-shared/text';
import { claimReply, idOfReply } from '../../changes/accepted';
import { UNWATCHED, type Job } from '../../pace';
import { showFailure } from '../../show-failure';
import { bringWindowForward } from '../../workspace/editors';
import { planReply } from '../target/plan-reply';
import { proposalOf } from '../target/proposal';
import { openReview } from './reviews';

/** It answers without waiting for the review, which may have questions for the user. */
export async function proposeEdits(
  reply: string,
  { dryRun, claim }: { dryRun: boolean; claim: boolean },
  job: Job,
): Promise<Proposal> {
  const plan = await planReply(reply, 'chat', job);
  job.signal.throwIfAborted();
  const id = claim ? idOfReply(reply) : undefined;
  if (!dryRun) {
    if (id) claimReply(id);
    bringWindowForward();
    openReview(reply, plan, 'chat').catch(showFailure);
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
  await openReview(reply, await planReply(reply, 'user', UNWATCHED), 'user');
}
