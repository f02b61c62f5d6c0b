// Keeps the word index of each workspace folder. It is built when first asked for, and then follows file by file.
import fs from 'node:fs';
import * as vscode from 'vscode';
import { isRefusal } from '../../src-shared/errors';
import { count, grouped } from '../../src-shared/text';
import { within } from '../../src-shared/time';
import { uncommittedFiles } from '../git/history';
import { gitProgram } from '../git/repositories';
import { isInRepository, locate, type Git } from '../git/run';
import { FolderFiles, isUsuallyBinary } from '../index/folder-files';
import type { FolderIndex } from '../index/folder-index';
import { filesInTreeOrder, type Walk } from '../index/listing';
import { indexOf, recentWalkOf } from '../index/watched-index';
import { UNWATCHED, type Job } from '../pace';
import { Masker } from '../secrets/masker';
import { setting } from '../settings';
import type { Disk } from '../workspace/disk';
import { tabUris } from '../workspace/editors';
import { placeOf } from '../workspace/paths';
import { roleOf } from './find/roles';
import { entryOf, WordIndex } from './find/word-index';

const MAX_INDEX_BYTES = 64 * 1000 * 1000;
/** With this many files or fewer, each search checks every stamp, which is quicker than the watcher's report. */
const FEW_FILES = 300;
/** A watcher may miss an edit, as under `files.watcherExclude`. So a sweep follows an answer, at most this often. */
const SWEEP_MS = 5000;
const SWEEP_DELAY_MS = 200;

class FolderWords {
  readonly index = new WordIndex();
  readonly recentWork: RecentWork;
  /** By path, for every listed file: what `stat` said when it was read. None if it is unread, or unsaved text was read. */
  private readonly stamps = new Map<string, string | undefined>();
  private readonly unread = new Set<string>();
  private unsavedVersions = new Map<string, number>();
  private readonly disk: Disk;
  private walk?: Walk;
  private sweptAt = 0;
  /** Sweep before the next answer, as after a checkout. A field, so that a cancelled search passes it on to the next. */
  private needsChecking = false;
  private lastUpdate: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly folder: vscode.WorkspaceFolder,
    readonly settings: string,
  ) {
    this.recentWork = new RecentWork(folder);
    this.disk = indexOf(folder).disk;
  }

  /** Brings the index up to date, one caller at a time. What was read before a cancellation stays read. */
  update(job: Job): Promise<Walk> {
    const done = this.lastUpdate.then(() => this.catchUp(job));
    this.lastUpdate = done.catch(() => undefined);
    return done;
  }

  /** Which part is searched, when that is not all. */
  get note(): string | undefined {
    const [first] = this.unread;
    if (first === undefined || this.index.bytes < MAX_INDEX_BYTES) return undefined;
    const searched = grouped(this.stamps.size - this.unread.size);
    return `The index is full, so ${searched} of ${count(this.stamps.size, 'file')} were searched: source first, up to ${first}. Add rules to ctxbridge.exclude to reach the rest.`;
  }

  private async catchUp(job: Job): Promise<Walk> {
    const gitHasMoved = await this.recentWork.refresh();
    const isSmall = this.stamps.size <= FEW_FILES && this.disk.localRoot !== undefined;
    this.needsChecking ||= this.walk !== undefined && (isSmall || gitHasMoved);
    const walk = await (this.needsChecking
      ? indexOf(this.folder).walk('', job)
      : recentWalkOf(this.folder, job));
    if (walk !== this.walk) await this.relist(walk, job);
    for (const path of indexOf(this.folder).takeChangedFiles()) this.markUnread(path);
    if (this.needsChecking) await this.sweep(job);
    this.needsChecking = false;
    this.walk = walk;
    this.markUnsaved();
    await this.readUnread(job);
    if (Date.now() - this.sweptAt > SWEEP_MS) {
      this.sweptAt = Date.now();
      setTimeout(() => void this.sweep(UNWATCHED), SWEEP_DELAY_MS);
    }
    return walk;
  }

  private markUnread(path: string): void {
    if (this.stamps.has(path)) this.unread.add(path);
  }

  /** Follows the files that came and went. Source is read first, in case the index fills up. */
  private async relist({ listings }: Walk, job: Job): Promise<void> {
    const listed = new Set<string>();
    const added: Record<'source' | 'others', string[]> = { source: [], others: [] };
    for (const path of filesInTreeOrder(listings)) {
      await job.pause('Listing files');
      listed.add(path);
      if (this.stamps.has(path) || isUsuallyBinary(path)) continue;
      added[roleOf(path) === 'source' ? 'source' : 'others'].push(path);
    }
    for (const path of this.stamps.keys()) {
      if (listed.has(path)) continue;
      this.stamps.delete(path);
      this.unread.delete(path);
      this.index.delete(path);
    }
    for (const path of [...added.source, ...added.others]) {
      this.stamps.set(path, undefined);
      this.unread.add(path);
    }
  }

  /** Marks the files whose stamps have changed. A virtual file system has none, so its watcher is believed. */
  private async sweep(job: Job): Promise<void> {
    for (const [path, stamp] of this.disk.localRoot ? this.stamps : []) {
      await job.pause('Looking for changes');
      if (this.unread.has(path)) continue;
      if (stamp === undefined || stamp !== (await this.stampOf(path))) this.markUnread(path);
    }
    this.sweptAt = Date.now();
  }

  private async stampOf(path: string): Promise<string | undefined> {
    try {
      return (await this.disk.stat(path)).stamp;
    } catch {
      return undefined;
    }
  }

  private markUnsaved(): void {
    const versions = new Map<string, number>();
    for (const { uri, isDirty, version } of [
      ...vscode.workspace.textDocuments,
      ...vscode.workspace.notebookDocuments,
    ]) {
      const place = isDirty && uri.scheme === this.folder.uri.scheme ? placeOf(uri) : undefined;
      if (place?.folder.index === this.folder.index) versions.set(place.path, version);
    }
    for (const path of [...versions.keys(), ...this.unsavedVersions.keys()]) {
      if (versions.get(path) !== this.unsavedVersions.get(path)) this.markUnread(path);
    }
    this.unsavedVersions = versions;
  }

  private async readUnread(job: Job): Promise<void> {
    if (this.unread.size === 0) return;
    const files = new FolderFiles(this.folder.uri);
    const masker = new Masker();
    const total = this.unread.size;
    job.describe(() => `Indexed ${grouped(total - this.unread.size)} of ${count(total, 'file')}`);
    for (const path of this.unread) {
      await job.pause();
      if (this.index.bytes >= MAX_INDEX_BYTES && !this.index.has(path)) continue;
      const file = await files.read(path);
      if (isRefusal(file)) {
        this.index.delete(path);
      } else {
        const text = masker.text(file.text, { path });
        this.index.set(await job.run(entryOf(path, text)));
      }
      // Without a stamp, a binary file would be read again after every sweep.
      const stamp = isRefusal(file) ? await this.stampOf(path) : file.stamp;
      this.stamps.set(path, stamp);
      this.unread.delete(path);
    }
  }
}

/** Keyed by the index of names, so that the words are dropped with it, as when `ctxbridge.exclude` changes. */
const wordsByIndex = new WeakMap<FolderIndex, FolderWords>();

export function wordsOf(folder: vscode.WorkspaceFolder): FolderWords {
  const settings = `${setting('maskSecrets')} ${setting('maxFileSizeKB')}`;
  const known = wordsByIndex.get(indexOf(folder));
  const words = known?.settings === settings ? known : new FolderWords(folder, settings);
  wordsByIndex.set(indexOf(folder), words);
  return words;
}

/** Git's list of changed files is used again for this long, and after that while the next is on its way. */
const FRESH_MS = 5000;
/** A ranking does without the list if git has not given it by then. */
const WAIT_MS = 300;
/** Git writes one of these at each commit, checkout and reset. */
const SIGNS_OF_A_MOVE = ['HEAD', 'index', 'logs/HEAD'];

function stampOfFiles(paths: string[]): string {
  const stats = paths.map((path) => fs.statSync(path, { throwIfNoEntry: false }));
  return stats.map((one) => `${one?.ino} ${one?.mtimeMs}`).join();
}

function signsOfAMove(git: Git): string[] {
  const location = locate(git.directory);
  return location ? SIGNS_OF_A_MOVE.map((name) => `${location.gitFolder}/${name}`) : [];
}

/** What is being worked on in a folder: its open files, and those with uncommitted changes. */
class RecentWork {
  private changed: string[] = [];
  private signs?: string[];
  private stamp?: string;
  private askedAt = 0;
  /** Settles once git has given its first list since it moved, or has been waited for long enough. */
  private firstList?: Promise<void>;

  constructor(private readonly folder: vscode.WorkspaceFolder) {}

  /** Asks git anew if that is due. True when there was a commit, a checkout or a reset since the last call. */
  async refresh(): Promise<boolean> {
    const { scheme, fsPath } = this.folder.uri;
    if (scheme !== 'file' || !isInRepository(fsPath)) return false;
    const git = { program: gitProgram(), directory: fsPath };
    this.signs ??= signsOfAMove(git);
    const stamp = stampOfFiles(this.signs);
    const hasMoved = stamp !== this.stamp;
    if (!hasMoved && Date.now() - this.askedAt < FRESH_MS) return false;
    this.stamp = stamp;
    this.askedAt = Date.now();
    const listing = this.list(git, stamp);
    if (hasMoved) {
      this.changed = [];
      this.firstList = within(WAIT_MS, listing);
    }
    return hasMoved;
  }

  private async list(git: Git, stamp: string): Promise<void> {
    const changed = await uncommittedFiles(git).catch(() => []);
    if (stamp === this.stamp) this.changed = changed;
  }

  /** By path: `changed`, or `open`. */
  async filesInUse(): Promise<Map<string, string>> {
    await this.firstList;
    const inUse = new Map(this.changed.map((path) => [path, 'changed']));
    for (const place of tabUris().map(placeOf)) {
      if (place?.folder.index === this.folder.index && !inUse.has(place.path)) inUse.set(place.path, 'open');
    }
    return inUse;
  }
}
