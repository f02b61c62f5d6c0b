import { existsSync, lstatSync } from 'node:fs';
import * as vscode from 'vscode';
import { BridgeError, messageOf } from '../../src-shared/errors';
import type { Job } from '../../src-shared/peer';
import { MAX_BLOCK_BYTES, type LeftOut, type LiveState } from '../../src-shared/protocol';
import type { Source } from '../../src-shared/source-kinds';
import { count, sizeOf } from '../../src-shared/text';
import type { Decoded } from '../files/decode';
import { below } from '../files/path-strings';
import { BINARY, readHunks } from '../files/read';
import { changeOfByteOrderMark, withSignAfterCr } from '../git/line-ends';
import { newFilePatch, patchesOf, tooManyChanges, type Patch, type Stage } from '../git/patches';
import { findRepositories, type Repository } from '../git/repositories';
import { canBePicked, FolderFiles, overSizeLimit, type Omission } from '../index/folder-files';
import { firstExcluded, outermostScope } from '../index/ignore-scope';
import { isDue, rest } from '../pace';
import { setting } from '../settings';
import { placeOf, relativePath, shownPath, uriBelow } from '../workspace/paths';
import type { Content, RawSection } from './common/content';

/** More untracked files than this are a folder that nobody has ignored yet. */
const MAX_NEW_FILES = 500;

export async function gather(_source: Source, job: Job): Promise<Content> {
  const changes = new Changes(job);
  const repositories = await findRepositories(job.signal, (uri, reason) => changes.addFailure(uri, reason));
  for (const repository of repositories) await changes.addAll(repository);
  changes.addUnsaved(repositories);
  const leftOut = [...changes.leftOut.values()];
  // Without a word of git's failure, the model would take the rest for all that has changed.
  const failures = leftOut.filter(({ kind }) => kind === 'git-failed').map(failureSection);
  if (changes.sections.length > 0) return { sections: [...changes.sections, ...failures], leftOut };
  throw new BridgeError('NOTHING_TO_GIVE', whyEmpty(repositories, leftOut));
}

/** Counts by git's status. One change is read too, since all may turn out to be binary or too large. */
export async function glance(job: Job): Promise<LiveState> {
  const changes = new Changes(job, 1);
  const repositories = await findRepositories(job.signal, (uri, reason) => changes.addFailure(uri, reason));
  let files = 0;
  for (const repository of repositories) {
    const filesHere = await changes.countFiles(repository);
    if (filesHere > 0) await changes.addAll(repository);
    files += filesHere;
  }
  if (changes.sections.length > 0) return { summary: count(files, 'changed file'), status: 'present' };
  return { summary: emptySummary(repositories, [...changes.leftOut.values()]), status: 'empty' };
}

function emptySummary(repositories: Repository[], leftOut: LeftOut[]): string {
  if (leftOut.some(({ kind }) => kind === 'git-failed')) return 'Git failed';
  if (leftOut.length > 0) return 'Every change is left out';
  return repositories.length > 0 ? 'No changes' : 'No git repository';
}

const failureSection = ({ path, reason }: LeftOut): RawSection => ({
  header: [`Changes in ${path} may be missing:`],
  language: 'text',
  text: reason,
});

function whyEmpty(repositories: Repository[], leftOut: LeftOut[]): string {
  const failure = leftOut.find(({ kind }) => kind === 'git-failed');
  if (failure) return `In ${failure.path}, ${failure.reason}`;
  const [first] = leftOut;
  if (first) {
    return `Every change is left out of diffs, such as ${first.path} (${first.reason}). Pick a file by name instead.`;
  }
  if (repositories.length > 0) return 'There are no uncommitted changes.';
  return 'No git repository was found in this workspace. Open a folder that is in one.';
}

const isLink = (uri: vscode.Uri): boolean =>
  lstatSync(uri.fsPath, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;

/** Whether a change may be shown. `oldPath` is the file's name before a rename. */
type Admits = (path: string, oldPath?: string) => boolean;

/** The changes of one or more repositories. */
class Changes {
  readonly sections: RawSection[] = [];
  /** By path and reason, so that each is said once. */
  readonly leftOut = new Map<string, LeftOut>();
  /** These are read as the editor shows them, so their unsaved edits are not missing. */
  private readonly newFiles = new Set<string>();
  private bytes = 0;

  /** Nothing more is read once there are `maxSections`. */
  constructor(
    private readonly job: Job,
    private readonly maxSections = Infinity,
  ) {}

  private get isFull(): boolean {
    return this.sections.length >= this.maxSections;
  }

  /** The changed files whose names do not keep them out. */
  async countFiles({ uri, status }: Repository): Promise<number> {
    const files = new FolderFiles(uri);
    const oldPaths = new Map(status.renamed.map(({ from, to }) => [to, from]));
    const tracked = new Set([
      ...status.conflicts.map(({ path }) => path),
      ...status.staged,
      ...status.modified,
    ]);
    const paths = { tracked, untracked: status.untracked };
    let admitted = 0;
    for (const state of ['tracked', 'untracked'] as const) {
      const admits = this.filterAt(uri, files, state);
      for (const path of paths[state]) {
        if (isDue()) await rest(this.job);
        if (admits(path, oldPaths.get(path))) admitted++;
      }
    }
    return admitted;
  }

  async addAll(repository: Repository): Promise<void> {
    for (const stage of ['in conflict', 'staged', 'unstaged'] as const) {
      if (!this.isFull) await this.addPatches(repository, stage);
    }
    await this.addNewFiles(repository);
  }

  private async addPatches(repository: Repository, stage: Stage): Promise<void> {
    const files = new FolderFiles(repository.uri);
    const admits = this.filterAt(repository.uri, files, 'tracked');
    for await (const { path, from, isBinary, head, hunks, note } of this.patchesOf(repository, stage)) {
      if (this.isFull) return;
      if (isDue()) await rest(this.job, 'Reading changes');
      if (!admits(path, from)) continue;
      const uri = uriBelow(repository.uri, path);
      if (files.isTooLarge(hunks.length)) {
        this.leaveOut(uri, overSizeLimit(`too large a change (${sizeOf(hunks.length)})`), 'file');
        continue;
      }
      const decoded = await readHunks(hunks, uri);
      if (isBinary) this.leaveOut(uri, BINARY);
      if ('reason' in decoded) {
        this.leaveOut(uri, decoded);
        this.add(uri, stage, { text: head }, [note]);
      } else {
        const text = head + withSignAfterCr(decoded.text);
        this.add(uri, stage, { ...decoded, text }, [note, changeOfByteOrderMark(decoded.text)]);
      }
    }
  }

  private async addNewFiles({ uri: root, status }: Repository): Promise<void> {
    const files = new FolderFiles(root);
    const admits = this.filterAt(root, files, 'untracked');
    let admitted = 0;
    for (const path of status.untracked) {
      if (this.isFull) return;
      if (isDue()) await rest(this.job, 'Reading new files');
      if (!admits(path)) continue;
      admitted++;
      if (admitted > MAX_NEW_FILES) continue;
      const uri = uriBelow(root, path);
      this.newFiles.add(uri.fsPath);
      // Git would store the link, not what it points to.
      const file = isLink(uri) ? ({ kind: 'link', reason: 'a link' } as const) : await files.read(path);
      if ('reason' in file) this.leaveOut(uri, file, canBePicked(file) ? 'file' : undefined);
      else this.add(uri, 'untracked', { ...file, text: newFilePatch(path, file.text) });
    }
    if (admitted > MAX_NEW_FILES) {
      const reason = `${count(admitted - MAX_NEW_FILES, 'more new file')}, past the first ${MAX_NEW_FILES}`;
      this.leaveOut(root, { kind: 'too-many', reason });
    }
  }

  addUnsaved(repositories: Repository[]): void {
    const { textDocuments, notebookDocuments } = vscode.workspace;
    for (const { uri, isDirty } of [...textDocuments, ...notebookDocuments]) {
      if (!isDirty || uri.scheme !== 'file' || this.newFiles.has(uri.fsPath)) continue;
      if (repositories.some((repository) => below(repository.uri.fsPath, uri.fsPath))) {
        this.leaveOut(uri, { kind: 'unsaved', reason: 'unsaved edits, which git does not see' }, 'file');
      }
    }
  }

  addFailure(uri: vscode.Uri, reason: string): void {
    this.leaveOut(uri, { kind: 'git-failed', reason: `git failed: ${reason}` });
  }

  private async *patchesOf({ uri, git, status }: Repository, stage: Stage): AsyncGenerator<Patch> {
    try {
      yield* patchesOf(git, stage, status);
    } catch (error) {
      this.job.signal.throwIfAborted();
      if (error instanceof BridgeError) throw error;
      this.addFailure(uri, messageOf(error));
    }
  }

  /** For paths from `root`. The filter lists what it refuses, and an excluded folder as one line. */
  private filterAt(root: vscode.Uri, files: FolderFiles, state: 'tracked' | 'untracked'): Admits {
    // Excludes are anchored at the workspace folder, and the repository may lie deeper.
    const place = placeOf(root);
    const top = place?.folder.uri ?? root;
    const prefix = place?.path ? `${place.path}/` : '';
    const scope = outermostScope(setting('exclude', top));
    let lastExcludedPath: string | undefined;
    return (path, oldPath = path) => {
      const excluded = firstExcluded(scope, prefix + path, state === 'tracked');
      if (excluded) {
        if (excluded.path !== lastExcludedPath) {
          const pickAs = excluded.path.endsWith('/') ? 'folder' : 'file';
          this.leaveOut(uriBelow(top, excluded.path), { kind: 'ignored', reason: excluded.reason }, pickAs);
        }
        lastExcludedPath = excluded.path;
        return false;
      }
      const holdsCredentials = files.holdsCredentials(path);
      if (!holdsCredentials && !files.holdsCredentials(oldPath)) return true;
      // A credential file that was renamed cannot be picked: under its harmless name it would arrive unmasked.
      const pickAs = holdsCredentials ? 'file' : undefined;
      this.leaveOut(uriBelow(root, path), { kind: 'credentials', reason: 'credentials' }, pickAs);
      return false;
    };
  }

  private add(
    uri: vscode.Uri,
    stage: Stage | 'untracked',
    { text, doubtfulEncoding }: Decoded,
    notes: (string | undefined)[] = [],
  ): void {
    this.bytes += Buffer.byteLength(text);
    if (this.bytes > MAX_BLOCK_BYTES) throw tooManyChanges();
    const header = [`File: ${shownPath(uri)} (${stage})`, ...notes.filter((note) => note !== undefined)];
    this.sections.push({ header, language: 'diff', text, path: relativePath(uri), doubtfulEncoding });
  }

  /** With `pickAs` the user can add it after all, as it stands now and not as a patch. */
  private leaveOut(uri: vscode.Uri, { kind, reason }: Omission, pickAs?: 'file' | 'folder'): void {
    const path = relativePath(uri) + (pickAs === 'folder' ? '/' : '');
    const source = pickAs && existsSync(uri.fsPath) ? { kind: pickAs, uri: uri.toString() } : undefined;
    this.leftOut.set(`${path}\0${reason}`, { path, kind, reason, source });
  }
}
