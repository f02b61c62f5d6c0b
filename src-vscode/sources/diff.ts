import { existsSync, lstatSync } from 'node:fs';
import * as vscode from 'vscode';
import { BridgeError, messageOf } from '../../src-shared/errors';
import type { Job } from '../../src-shared/peer';
import { MAX_BLOCK_BYTES, type LeftOut } from '../../src-shared/protocol';
import { count, sizeOf } from '../../src-shared/text';
import type { Decoded } from '../files/decode';
import { below } from '../files/path-strings';
import { decoderAt, readerAt } from '../files/read';
import { newFilePatch, patchesOf, tooManyChanges, type Patch } from '../git/patches';
import { findRepositories, type Repository } from '../git/repositories';
import { excludedPart, outermostScope } from '../index/ignore-scope';
import { isDue, rest } from '../pace';
import { setting } from '../settings';
import { credentialsBelow } from '../workspace/access';
import { placeOf, relativePath, shownPath } from '../workspace/paths';
import type { Draft, Piece } from './content';

/** More untracked files than this are a folder that nobody has ignored yet. */
const MAX_NEW_FILES = 500;
const GIT_FAILED = 'git failed: ';

/** Gathers the changes of one or more repositories. */
class Changes {
  readonly pieces: Piece[] = [];
  /** By path and reason, so that each is said once. */
  readonly leftOut = new Map<string, LeftOut>();
  private readonly limit = setting('maxFileSizeKB') * 1024;
  /** New files, which are read as the editor shows them. */
  private readonly current = new Set<string>();
  private bytes = 0;

  constructor(private readonly job: Job) {}

  async addPatches(repository: Repository, stage: 'staged' | 'unstaged'): Promise<void> {
    const admits = this.filterFor(repository.uri, true);
    const decode = decoderAt(repository.uri);
    const patches = await patchesOf(repository, stage === 'staged').catch((error: unknown): Patch[] => {
      this.job.signal.throwIfAborted();
      if (error instanceof BridgeError) throw error;
      this.addFailure(repository.uri, messageOf(error));
      return [];
    });
    for (const { path, from, isBinary, head, hunks } of patches) {
      if (isDue()) await rest(this.job, 'Reading changes');
      if (!admits(path, from)) continue;
      const uri = vscode.Uri.joinPath(repository.uri, path);
      if (hunks.length > this.limit) {
        this.leaveOut(
          uri,
          `too large a change (${sizeOf(hunks.length)}); see ctxbridge.maxFileSizeKB`,
          'file',
        );
        continue;
      }
      const decoded = await decode(hunks, uri.path);
      if (isBinary || !decoded) this.leaveOut(uri, 'binary');
      this.add(uri, stage, { ...decoded, text: head + (decoded?.text ?? '') });
    }
  }

  async addNewFiles({ uri: root, status }: Repository): Promise<void> {
    const admits = this.filterFor(root, false);
    const read = readerAt(root);
    let admitted = 0;
    for (const path of status.untracked) {
      if (isDue()) await rest(this.job, 'Reading new files');
      if (!admits(path) || ++admitted > MAX_NEW_FILES) continue;
      const uri = vscode.Uri.joinPath(root, path);
      // Git would store the link, not what it points to.
      const isLink = lstatSync(uri.fsPath, { throwIfNoEntry: false })?.isSymbolicLink();
      const file = isLink ? { reason: 'a link', problem: 'link' } : await read(path, this.limit);
      if ('reason' in file) this.leaveOut(uri, file.reason, file.problem === 'large' ? 'file' : undefined);
      else this.add(uri, 'untracked', { ...file, text: newFilePatch(path, file.text) });
      this.current.add(uri.fsPath);
    }
    if (admitted <= MAX_NEW_FILES) return;
    this.leaveOut(
      root,
      `${count(admitted - MAX_NEW_FILES, 'more new file')}, past the first ${MAX_NEW_FILES}`,
    );
  }

  addUnsaved(repositories: Repository[]): void {
    for (const { uri, isDirty } of [
      ...vscode.workspace.textDocuments,
      ...vscode.workspace.notebookDocuments,
    ]) {
      if (!isDirty || uri.scheme !== 'file' || this.current.has(uri.fsPath)) continue;
      if (repositories.some(({ directory }) => below(directory, uri.fsPath)))
        this.leaveOut(uri, 'unsaved edits, which git does not see', 'file');
    }
  }

  addFailure(uri: vscode.Uri, reason: string): void {
    this.leaveOut(uri, GIT_FAILED + reason);
  }

  /** Whether a path from `root` may be shown. One that may not is listed, an excluded folder as one line. */
  private filterFor(root: vscode.Uri, isTracked: boolean): (path: string, oldPath?: string) => boolean {
    const place = placeOf(root);
    const top = place?.folder.uri ?? root;
    const prefix = place?.path ? `${place.path}/` : '';
    const scope = outermostScope(setting('exclude', top));
    const holdsCredentials = credentialsBelow(root);
    let lastExcluded: string | undefined;
    return (path, oldPath = path) => {
      const excluded = excludedPart(scope, prefix + path, isTracked);
      if (excluded) {
        if (excluded.path !== lastExcluded) {
          const uri = vscode.Uri.joinPath(top, excluded.path.replace(/\/$/, ''));
          this.leaveOut(uri, excluded.reason, excluded.path.endsWith('/') ? 'folder' : 'file');
        }
        lastExcluded = excluded.path;
        return false;
      }
      if (![path, oldPath].some(holdsCredentials)) return true;
      // Under a harmless new name it would arrive unmasked.
      this.leaveOut(
        vscode.Uri.joinPath(root, path),
        'credentials',
        holdsCredentials(path) ? 'file' : undefined,
      );
      return false;
    };
  }

  private add(uri: vscode.Uri, stage: string, { text, guessedEncoding }: Decoded): void {
    this.bytes += Buffer.byteLength(text);
    if (this.bytes > MAX_BLOCK_BYTES) throw tooManyChanges();
    const header = [`File: ${shownPath(uri)} (${stage})`];
    this.pieces.push({ header, language: 'diff', text, path: relativePath(uri), guessedEncoding });
  }

  /** With a `kind` it can be added after all, as it stands now and not as a patch. */
  private leaveOut(uri: vscode.Uri, reason: string, kind?: 'file' | 'folder'): void {
    const path = relativePath(uri) + (kind === 'folder' ? '/' : '');
    const source = kind && existsSync(uri.fsPath) ? { kind, uri: uri.toString() } : undefined;
    this.leftOut.set(`${path}\0${reason}`, { path, reason, source });
  }
}

function whyEmpty(repositories: number, [first]: LeftOut[]): string {
  if (first?.reason.startsWith(GIT_FAILED)) return `In ${first.path}, ${first.reason}`;
  if (first)
    return `Every change is left out of diffs, such as ${first.path} (${first.reason}). Pick a file by name instead.`;
  return repositories > 0
    ? 'There are no uncommitted changes.'
    : 'No git repository was found in this workspace. Open a folder that is in one, and check that git is installed.';
}

export async function diffDraft(job: Job): Promise<Draft> {
  const changes = new Changes(job);
  const repositories = await findRepositories(job.signal, (uri, reason) => changes.addFailure(uri, reason));
  for (const repository of repositories) {
    await changes.addPatches(repository, 'staged');
    await changes.addPatches(repository, 'unstaged');
    await changes.addNewFiles(repository);
  }
  changes.addUnsaved(repositories);
  const leftOut = [...changes.leftOut.values()];
  if (changes.pieces.length > 0) return { pieces: changes.pieces, leftOut };
  throw new BridgeError('NOTHING_TO_GIVE', whyEmpty(repositories.length, leftOut));
}
