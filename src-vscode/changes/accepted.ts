// A reply may create files, and edit some that the model knows only from a diff. From then on they count as seen.
import type * as vscode from 'vscode';
import { digestOf } from '../text/digest';
import { fileAt, givenBlock, GONE, keepBlock, keepText, type GivenFile } from './given';

export const idOfReply = (reply: string): string => `reply-${digestOf(reply)}`;

/** For a reply whose conversation will name it by its id, so that no other takes it for its own. */
export function claimReply(id: string): void {
  keepBlock(id, { files: [], madeAt: Date.now(), ...givenBlock(id), reply: 'claimed' });
}

/** `before` is absent for a file that the reply has created. */
export function noteAccepted(reply: string, accepted: { uri: vscode.Uri; before?: string }[]): void {
  const files = accepted.map(({ uri, before }): GivenFile => {
    if (before === undefined) return { ...fileAt(uri), digest: GONE };
    const digest = digestOf(before);
    keepText(digest, before, false);
    return { ...fileAt(uri), digest };
  });
  const id = idOfReply(reply);
  const { files: earlier = [], reply: state = 'unclaimed' } = givenBlock(id) ?? {};
  keepBlock(id, { files: [...earlier, ...files], madeAt: Date.now(), reply: state });
}

/** A reply of which nothing was accepted has no record, and none is missed. */
export const isReplyId = (id: string): boolean => id.startsWith('reply-');
