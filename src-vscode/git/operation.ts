// What git is in the middle of, which says who "us" and "them" are in a conflict.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { GitOperation } from '../activity/bundle-schema';

/** What each leaves in git's folder while it is under way. A rebase may be stopped at a merge, so it comes first. */
const SIGNS: [file: string, operation: GitOperation][] = [
  ['rebase-merge', 'rebase'],
  ['rebase-apply/rebasing', 'rebase'],
  ['MERGE_HEAD', 'merge'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
];

export function operationIn(gitFolder: string): GitOperation | undefined {
  return SIGNS.find(([file]) => existsSync(join(gitFolder, file)))?.[1];
}

const THEM: Record<GitOperation, string> = {
  merge: 'the branch being merged',
  rebase: 'the commit being replayed, and "us" the branch it is replayed onto',
  'cherry-pick': 'the commit being picked',
  revert: 'the undoing of the commit being reverted',
};

/** A conflict with no operation comes from applying a stash or a patch. */
export function whoIsWho(operation: GitOperation | undefined): string {
  return operation
    ? `In this ${operation}, "them" is ${THEM[operation]}.`
    : '"Them" is the change being applied.';
}
