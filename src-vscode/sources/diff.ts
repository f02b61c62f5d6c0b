import { lstatSync } from 'node:fs';
import * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import type { Job } from '../../src-shared/peer';
import { MAX_BLOCK_BYTES } from '../../src-shared/protocol';
import { isCredentialFile } from '../../src-shared/secrets';
import { count } from '../../src-shared/words';
import { newFilePatch, patchesOf, tooManyChanges, type Patch } from '../activity/git';
import { findRepositories, type Repository } from '../activity/repositories';
import { setting } from '../settings';
import { isDue, rest } from '../workspace/pace';
import { relativePath, shownPath } from '../workspace/paths';
import { readerAt } from '../workspace/read';
import type { Draft } from './draft';

/** More untracked files than this are a folder that nobody has ignored yet. */
const MAX_NEW_FILES = 500;

/** Gathers the changes of one or more repositories. */
class Changes {
  readonly draft: Draft & Required<Pick<Draft, 'leftOut'>> = { pieces: [], leftOut: [] };
  private chars = 0;

  async gather(repository: Repository, job: Job): Promise<void> {
    const [staged, unstaged] = await Promise.all([patchesOf(repository, true), patchesOf(repository, false)]);
    for (const patch of staged) this.addPatch(repository, patch, 'staged');
    for (const patch of unstaged) this.addPatch(repository, patch, 'unstaged');
    const { untracked } = repository.status;
    const read = readerAt(repository.uri);
    for (const path of untracked.slice(0, MAX_NEW_FILES)) {
      if (isDue()) await rest(job, 'Reading new files');
      await this.addNew(vscode.Uri.joinPath(repository.uri, path), path, read);
    }
    if (untracked.length <= MAX_NEW_FILES) return;
    const reason = `${count(untracked.length - MAX_NEW_FILES, 'more new file')}, past the first ${MAX_NEW_FILES}`;
    this.draft.leftOut.push({ path: relativePath(repository.uri), reason });
  }

  private addPatch(repository: Repository, { path, from, isBinary, text }: Patch, stage: string): void {
    const uri = vscode.Uri.joinPath(repository.uri, path);
    if (isCredentialFile(uri.path) || (from && isCredentialFile(from)))
      return this.leaveOut(uri, 'credentials');
    if (isBinary) this.leaveOut(uri, 'binary');
    const unsaved = vscode.workspace.textDocuments.some(
      (open) => open.isDirty && open.uri.fsPath === uri.fsPath,
    );
    if (unsaved) this.leaveOut(uri, 'unsaved edits, which git does not see');
    this.add(uri, stage, text, text.includes('\ufffd') ? 'utf8' : undefined);
  }

  private async addNew(uri: vscode.Uri, path: string, read: ReturnType<typeof readerAt>): Promise<void> {
    if (isCredentialFile(uri.path)) return this.leaveOut(uri, 'credentials');
    // Git would store the link, not what it points to.
    if (lstatSync(uri.fsPath, { throwIfNoEntry: false })?.isSymbolicLink())
      return this.leaveOut(uri, 'a link');
    const file = await read(path, setting('maxFileSizeKB') * 1024);
    if ('problem' in file) return this.leaveOut(uri, file.reason);
    this.add(uri, 'untracked', newFilePatch(path, file.text), file.guessedEncoding);
  }

  private add(uri: vscode.Uri, stage: string, text: string, guessedEncoding?: string): void {
    this.chars += text.length;
    if (this.chars > MAX_BLOCK_BYTES) throw tooManyChanges();
    const header = [`File: ${shownPath(uri)} (${stage})`];
    this.draft.pieces.push({ header, language: 'diff', text, path: relativePath(uri), guessedEncoding });
  }

  private leaveOut(uri: vscode.Uri, reason: string): void {
    const path = relativePath(uri);
    if (this.draft.leftOut.some((entry) => entry.path === path && entry.reason === reason)) return;
    this.draft.leftOut.push({ path, reason });
  }
}

export async function diffDraft(job: Job): Promise<Draft> {
  const repositories = await findRepositories(job.signal);
  if (repositories.length === 0) {
    const advice = 'Open a folder that is in one, and check that git is installed.';
    throw new BridgeError('NOTHING_TO_GIVE', `No git repository was found in this workspace. ${advice}`);
  }
  const changes = new Changes();
  for (const repository of repositories) await changes.gather(repository, job);
  const { pieces, leftOut } = changes.draft;
  if (pieces.length > 0) return changes.draft;
  const [first] = leftOut;
  throw new BridgeError(
    'NOTHING_TO_GIVE',
    first
      ? `Every change is left out of diffs, such as ${first.path} (${first.reason}). Pick a file by name instead.`
      : 'There are no uncommitted changes. Save your edits, then try again.',
  );
}
