// Git's patches as sections of a block. Every kind of diff passes through here, so that they all leave out the same.
import { existsSync, lstatSync } from 'node:fs';
import * as vscode from 'vscode';
import { BridgeError, isRefusal, messageOf } from '../../src-shared/errors';
import { MAX_BLOCK_BYTES, type LeftOut } from '../../src-shared/protocol';
import { count, sizeOf } from '../../src-shared/text';
import { PatchSecrets, type PatchText } from '../git/patch-secrets';
import {
  changeOfByteOrderMark,
  newFilePatch,
  patchesOf,
  tooManyChanges,
  withSignAfterCr,
  type Patch,
  type Stage,
} from '../git/patches';
import type { Repository } from '../git/repositories';
import { canBePicked, FolderFiles, overSizeLimit, type Omission } from '../index/folder-files';
import { firstExcluded, outermostScope } from '../index/ignore-scope';
import type { Job } from '../pace';
import { setting } from '../settings';
import { toLf } from '../text/lines';
import { isServable } from '../workspace/access';
import { BINARY, decodeHunks, type Decoded } from '../workspace/decode';
import { isBelowAny, placeOf, relativePath, shownPath, uriBelow, type Place } from '../workspace/paths';
import type { Content, RawSection } from './content';
import { sectionsOfFiles } from './file-sections';

/** More untracked files than this are a folder that nobody has ignored yet. */
const MAX_NEW_FILES = 500;

const LINK: Omission = { kind: 'link', reason: 'a link' };
const GONE: Omission = { kind: 'unreadable', reason: 'no longer exists, so only its patch is given' };

const isLink = (uri: vscode.Uri): boolean =>
  lstatSync(uri.fsPath, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;

/** Whether a change may be shown. `oldPath` is the file's name before a rename. */
type Admits = (path: string, oldPath?: string) => boolean;

/** The words after a file's name, such as `staged` or `since main`. */
type StageOf = (path: string) => string;

/** The changes of one or more repositories. */
export class GitChanges {
  readonly sections: RawSection[] = [];
  /** By path and reason, so that each is said once. */
  private readonly omissions = new Map<string, LeftOut>();
  /** These are read as the editor shows them, so their unsaved edits are not missing. */
  private readonly newFiles = new Set<string>();
  /** Those with a patch, by URI. A new file is not among them, since its patch holds all of it. */
  private readonly patched = new Map<string, vscode.Uri>();
  /** By URI. A rename that is staged also holds for the edits that are not. */
  private readonly oldPaths = new Map<string, string | undefined>();
  private readonly secrets: PatchSecrets;
  private bytes = 0;

  /** Nothing more is read once there are `maxSections`. */
  constructor(
    private readonly job: Job,
    private readonly maxSections = Infinity,
  ) {
    this.secrets = new PatchSecrets(job);
  }

  get leftOut(): LeftOut[] {
    return [...this.omissions.values()];
  }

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
        await this.job.pause();
        if (admits(path, oldPaths.get(path))) admitted++;
      }
    }
    return admitted;
  }

  async addStages({ uri, git, status }: Repository, stages: Stage[]): Promise<void> {
    for (const stage of stages) {
      if (!this.isFull) await this.addPatches(uri, patchesOf(git, stage, status), () => stage);
    }
  }

  addPatches(root: vscode.Uri, patches: AsyncIterable<Patch>, stageOf: StageOf): Promise<void> {
    return this.askGit(root, () => this.readPatches(root, patches, stageOf));
  }

  private async readPatches(
    root: vscode.Uri,
    patches: AsyncIterable<Patch>,
    stageOf: StageOf,
  ): Promise<void> {
    const files = new FolderFiles(root);
    const admits = this.filterAt(root, files, 'tracked');
    for await (const patch of patches) {
      const { path, isBinary, head, hunks, note, oldBlob } = patch;
      if (this.isFull) return;
      await this.job.pause('Reading changes');
      const uri = uriBelow(root, path);
      const from = patch.from ?? this.oldPaths.get(uri.toString());
      this.oldPaths.set(uri.toString(), from);
      const isDeleted = head.includes('\ndeleted file mode ');
      // A deleted `.env` is not shown, but a new file may be a copy of it, and must hide its values.
      if (isDeleted && files.holdsCredentials(path))
        this.secrets.add({ text: toLf(head + String(hunks)), path, credentialFile: path });
      if (!admits(path, from)) continue;
      const stage = stageOf(path);
      if (files.isTooLarge(hunks.length)) {
        this.leaveOut(uri, overSizeLimit(`too large a change (${sizeOf(hunks.length)})`), 'file');
        continue;
      }
      const decoded = await decodeHunks(hunks, uri);
      if (isBinary) this.leaveOut(uri, BINARY);
      if (isRefusal(decoded)) {
        this.leaveOut(uri, decoded);
        this.add(uri, stage, { text: head }, [note]);
      } else {
        const text = toLf(head + withSignAfterCr(decoded.text));
        const change = { ...decoded, text, from: from && relativePath(uriBelow(root, from)), oldBlob };
        if (!isBinary && !isDeleted) this.patched.set(uri.toString(), uri);
        this.add(uri, stage, change, [note, changeOfByteOrderMark(decoded.text)]);
      }
    }
  }

  async addNewFiles({ uri: root, status }: Repository): Promise<void> {
    if (status.untracked.length === 0) return;
    const files = new FolderFiles(root);
    const admits = this.filterAt(root, files, 'untracked');
    let admitted = 0;
    for (const path of status.untracked) {
      if (this.isFull) return;
      await this.job.pause('Reading new files');
      if (!admits(path)) continue;
      admitted++;
      if (admitted > MAX_NEW_FILES) continue;
      const uri = uriBelow(root, path);
      this.newFiles.add(uri.fsPath);
      // Git would store the link, not what it points to.
      const file = isLink(uri) ? LINK : await files.read(path);
      if (isRefusal(file)) this.leaveOut(uri, file, canBePicked(file) ? 'file' : undefined);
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
      if (isBelowAny(repositories, uri)) {
        this.leaveOut(uri, { kind: 'unsaved', reason: 'unsaved edits, which git does not see' }, 'file');
      }
    }
  }

  addFailure(uri: vscode.Uri, reason: string): void {
    this.leaveOut(uri, { kind: 'git-failed', reason: `git failed: ${reason}` });
  }

  /** The files that the patches touch, as the editor shows them now. */
  async addWholeFiles(): Promise<void> {
    const places: Place[] = [];
    for (const uri of this.patched.values()) {
      await this.job.pause('Reading files');
      const place = placeOf(uri);
      if (!place || !existsSync(uri.fsPath)) this.leaveOut(uri, GONE);
      else if (isLink(uri) || !(await isServable(uri))) this.leaveOut(uri, LINK);
      else places.push(place);
    }
    const leftOut: LeftOut[] = [];
    for await (const section of sectionsOfFiles(places, leftOut, this.job)) {
      this.countBytes(section.text);
      this.sections.push({ ...section, hiddenElsewhere: this.secrets.hiddenAt(section.path) });
    }
    for (const entry of leftOut) this.omissions.set(`${entry.path}\0${entry.reason}`, entry);
  }

  /** If git fails during `work`, that is noted for this repository, and the others go on. */
  async askGit(root: vscode.Uri, work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.job.signal.throwIfAborted();
      if (error instanceof BridgeError) throw error;
      this.addFailure(root, messageOf(error));
    }
  }

  /** `opening`, the changes, and git's failures. Without those, the model would take the rest for all that has changed. */
  content(opening: RawSection[]): Content {
    const { sections, leftOut } = this;
    const failures = leftOut
      .filter(({ kind }) => kind === 'git-failed')
      .map(({ path, reason }) => ({
        header: [`Changes in ${path} may be missing:`],
        language: 'text',
        text: reason,
      }));
    return { sections: [...opening, ...sections, ...failures], leftOut };
  }

  /** A filter for paths from `root`. What it refuses goes into `leftOut`, an excluded folder only once. */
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
    stage: string,
    { text, doubtfulEncoding, from, oldBlob }: Decoded & Omit<PatchText, 'path'>,
    notes: (string | undefined)[] = [],
  ): void {
    this.countBytes(text);
    const header = [`File: ${shownPath(uri)} (${stage})`, ...notes.filter((note) => note !== undefined)];
    const path = relativePath(uri);
    const findSecrets = this.secrets.add({ text, path, from, oldBlob });
    this.sections.push({ header, language: 'diff', text, path, doubtfulEncoding, findSecrets });
  }

  private countBytes(text: string): void {
    this.bytes += Buffer.byteLength(text);
    if (this.bytes > MAX_BLOCK_BYTES) throw tooManyChanges();
  }

  /** With `pickAs` the user can add it after all, as it stands now and not as a patch. */
  leaveOut(uri: vscode.Uri, { kind, reason }: Omission, pickAs?: 'file' | 'folder'): void {
    const path = relativePath(uri) + (pickAs === 'folder' ? '/' : '');
    const source = pickAs && existsSync(uri.fsPath) ? { kind: pickAs, uri: uri.toString() } : undefined;
    this.omissions.set(`${path}\0${reason}`, { path, kind, reason, source });
  }
}
