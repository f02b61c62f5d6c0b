import { BridgeError, messageOf } from '../../src-shared/errors';
import type { AtCommit } from '../../src-shared/source-kinds';
import { commitAt, hasCommits, lacksParent, NO_COMMITS, type Commit } from '../git/history';
import { patchesOfCommit } from '../git/patches';
import { findCheckouts, NO_REPOSITORY, type Checkout } from '../git/repositories';
import type { Job } from '../pace';
import { isBelowAny } from '../workspace/paths';
import { nothingToGive, type Content, type RawSection } from './content';
import { GitChanges } from './git-changes';

export async function gather({ hash, folder, withFiles }: AtCommit, job: Job): Promise<Content> {
  const { commit, checkouts } = await findCommit(hash, folder, job).catch((error: unknown) => {
    throw error instanceof BridgeError ? error : nothingToGive(`git failed: ${messageOf(error)}`);
  });
  const changes = new GitChanges(job);
  for (const { uri, git } of checkouts) {
    const patches = patchesOfCommit(git, commit.hash, commit.parents[0]);
    await changes.addPatches(uri, patches, () => `in ${commit.hash.slice(0, 7)}`);
  }
  if (withFiles) await changes.addWholeFiles();
  const source = { kind: 'commit', hash: commit.hash, folder, withFiles } as const;
  return { ...changes.content([messageSection(commit)]), source };
}

/** Several workspace folders may lie in its repository. */
async function findCommit(
  hash: string,
  folder: string | undefined,
  job: Job,
): Promise<{ commit: Commit; checkouts: Checkout[] }> {
  const all = await findCheckouts(job.signal, folder);
  const [first] = all;
  if (!first) throw nothingToGive(NO_REPOSITORY);
  let commit: Commit | undefined;
  const holders: Checkout[] = [];
  for (const checkout of all) {
    const found = await commitAt(checkout.git, commit?.hash ?? hash);
    if (!found) continue;
    if (await lacksParent(checkout.git, found)) {
      throw nothingToGive(
        'This shallow clone lacks the parent of that commit. Run "git fetch --deepen=1" first.',
      );
    }
    commit = found;
    holders.push(checkout);
  }
  if (!commit) {
    const unknown = `There is no commit "${hash}". Type @commit: to choose one.`;
    throw nothingToGive((await hasCommits(first.git)) ? unknown : NO_COMMITS);
  }
  return { commit, checkouts: holders.filter(({ uri }) => !isBelowAny(holders, uri)) };
}

function messageSection({ hash, author, date, parents, message }: Commit): RawSection {
  const header = [`Commit: ${hash}`, `Author: ${author}`, `Date: ${date}`];
  if (parents.length > 1) header.push('It is a merge. The patches are against its first parent.');
  return { header, language: 'text', text: message };
}
