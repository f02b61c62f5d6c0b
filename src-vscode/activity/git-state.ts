// The repositories' statuses, as the bundle's JSON gives them.
import type * as vscode from 'vscode';
import { findRepositories, type Repository } from '../git/repositories';
import type { Job } from '../pace';
import { uriBelow } from '../workspace/paths';
import type { GitStatus } from './bundle-schema';

const MAX_FILES = 200;

function describeRepository({ uri, status }: Repository): GitStatus {
  const { branch, ahead, behind, staged, stagedDeleted, modified, deleted, renamed, untracked } = status;
  const uriOf = (path: string): string => uriBelow(uri, path).toString();
  const urisOf = (paths: string[]): string[] => paths.slice(0, MAX_FILES).map(uriOf);
  const conflicts = status.conflicts
    .slice(0, MAX_FILES)
    .map(({ path, sides }) => ({ uri: uriOf(path), sides }));
  return {
    folder: uri.toString(),
    branch,
    operation: status.operation,
    ahead,
    behind,
    staged: urisOf(staged),
    stagedDeleted: urisOf(stagedDeleted),
    modified: urisOf(modified),
    deleted: urisOf(deleted),
    renamed: renamed.slice(0, MAX_FILES).map(({ from, to }) => ({ from: uriOf(from), to: uriOf(to) })),
    untracked: urisOf(untracked),
    conflicted: conflicts.map((conflict) => conflict.uri),
    conflicts,
    totals: {
      staged: staged.length,
      modified: modified.length,
      deleted: deleted.length,
      untracked: untracked.length,
      conflicted: status.conflicts.length,
    },
  };
}

/** The innermost repository of the active file comes first. */
export async function gitStatuses(
  editor: vscode.TextEditor | undefined,
  job: Job,
  onFailure: () => void,
): Promise<GitStatus[]> {
  const statuses: GitStatus[] = [];
  for (const repository of await findRepositories(job, onFailure)) {
    await job.pause('Listing changes');
    statuses.push(describeRepository(repository));
  }
  const activeUri = editor?.document.uri.toString() ?? '';
  const nearness = ({ folder }: GitStatus): number =>
    activeUri.startsWith(`${folder}/`) ? folder.length : 0;
  return statuses.sort((a, b) => nearness(b) - nearness(a));
}
