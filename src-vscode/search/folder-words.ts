// Keeps the word index of each workspace folder. It is built when first asked for, and then follows file by file.
import fs from 'node:fs';
import * as vscode from 'vscode';
import { isRefusal } from '../../src-shared/errors';
import { count, grouped } from '../../src-shared/text';
import { within } from '../../src-shared/time';
import { recentCommits, uncommittedFiles } from '../git/history';
import { gitProgram } from '../git/repositories';
import { isInRepository, type Git } from '../git/run';
import { locate } from '../git/status';
import { FolderFiles, isUsuallyBinary } from '../index/folder-files';
import type { FolderIndex } from '../index/folder-index';
import { filesInTreeOrder, type Walk } from '../index/listing';
import { indexOf, recentWalkOf, takeChangedFiles } from '../index/watched-index';
import { UNWATCHED, type Job } from '../pace';
import { Masker } from '../secrets/masker';
import { setting } from '../settings';
import type { Disk } from '../workspace/disk';
import { tabUris } from '../workspace/editors';
import { placeOf } from '../workspace/paths';
import { historyOf, type Project } from './find/rank-files';
import { roleOf } from './find/roles';
import { entryOf, WordIndex } from './find/word-index';

const MAX_INDEX_BYTES = 64 * 1000 * 1000;
/** So few are quicker to check than a watcher is to report. */
const FEW_FILES = 300;
/** A watcher may miss a change, so after an answer every stamp is checked, at most this often. */
const SWEEP_MS = 5000;
const SWEEP_DELAY_MS = 200;

class FolderWords {
  readonly index = new WordIndex();
  readonly recentWork: RecentWork;
  /** Of every file that is listed. None where it is unread, or no stamp vouches for what was read. */
  private readonly stamps = new Map<string, string | undefined>();
  private readonly unread = new Set<string>();
  private unsavedVersions = new Map<string, number>();
  private readonly disk: Disk;
  private walk?: Walk;
  private sweptAt = 0;
  /** The next answer cannot wait for the watcher. It stays set through a cancellation. */
  private needsChecking = false;
  private lastUpdate: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly folder: vscode.WorkspaceFolder,
    readonly settings: string,
  ) {
    this.recentWork = new RecentWork(folder);
    this.disk = indexOf(folder).disk;
  }

  /** What was read before a cancellation stays read. */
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
    for (const path of takeChangedFiles(this.folder)) this.markUnread(path);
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

  /** A virtual file system has no stamps, so its watcher is believed. */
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
      // Without one, a binary file would be read again after every sweep.
      const stamp = isRefusal(file) ? await this.stampOf(path) : file.stamp;
      this.stamps.set(path, stamp);
      this.unread.delete(path);
    }
  }
}

/** They go when the index of names does. */
const wordsByIndex = new WeakMap<FolderIndex, FolderWords>();

export function wordsOf(folder: vscode.WorkspaceFolder): FolderWords {
  const settings = `${setting('maskSecrets')} ${setting('maxFileSizeKB')}`;
  const known = wordsByIndex.get(indexOf(folder));
  const words = known?.settings === settings ? known : new FolderWords(folder, settings);
  wordsByIndex.set(indexOf(folder), words);
  return words;
}

// What has been worked on in a folder: its last commits, its uncommitted changes and its open files.

/** An answer from git is used again for this long, and after that while the next is on its way. */
const FRESH_MS = 5000;
/** A ranking does without what git has not told by then. */
const WAIT_MS = 300;
const LOCATE_MS = 2000;

interface FromGit {
  history: Project['history'];
  changed: string[];
}

const NOTHING: FromGit = { history: new Map(), changed: [] };

async function askGit(git: Git): Promise<FromGit> {
  const masker = new Masker();
  const [commits, changed] = await Promise.all([recentCommits(git), uncommittedFiles(git)]);
  return {
    history: historyOf(commits.map((one) => ({ ...one, subject: masker.text(one.subject) }))),
    changed,
  };
}

/** Git writes one of these at each commit, checkout and reset. */
const SIGNS_OF_A_MOVE = ['HEAD', 'index', 'logs/HEAD'];

function stampIn(gitFolder: string): string {
  const stats = SIGNS_OF_A_MOVE.map((name) => fs.statSync(`${gitFolder}/${name}`, { throwIfNoEntry: false }));
  return stats.map((one) => `${one?.ino} ${one?.mtimeMs}`).join();
}

export class RecentWork {
  private known = NOTHING;
  private gitFolder?: string;
  private asked?: { at: number; stamp: string; answer: Promise<void>; isAwaited: boolean };

  constructor(private readonly folder: vscode.WorkspaceFolder) {}

  /** True when git has moved since the last call. What it said before is then dropped. */
  async refresh(): Promise<boolean> {
    const { scheme, fsPath } = this.folder.uri;
    if (scheme !== 'file' || !isInRepository(fsPath)) return false;
    const git = { program: gitProgram(), directory: fsPath };
    if (this.gitFolder === undefined) {
      // A git that fails is not waited for again.
      this.gitFolder = (await within(LOCATE_MS, locate(git)))?.gitFolder ?? '';
    }
    const stamp = this.gitFolder && stampIn(this.gitFolder);
    const hasMoved = this.asked?.stamp !== stamp;
    if (!hasMoved && Date.now() - (this.asked?.at ?? 0) < FRESH_MS) return false;
    if (hasMoved) this.known = NOTHING;
    const answer = askGit(git)
      .catch(() => NOTHING)
      .then((found) => {
        if (this.asked?.answer === answer) this.known = found;
      });
    this.asked = { at: Date.now(), stamp, answer, isAwaited: hasMoved };
    return hasMoved;
  }

  async facts(): Promise<Omit<Project, 'index'>> {
    const { asked } = this;
    if (asked?.isAwaited) {
      await within(WAIT_MS, asked.answer);
      asked.isAwaited = false;
    }
    const inUse = new Map(this.known.changed.map((path) => [path, 'changed']));
    for (const place of tabUris().map(placeOf)) {
      if (place?.folder.index === this.folder.index && !inUse.has(place.path)) inUse.set(place.path, 'open');
    }
    return { history: this.known.history, inUse };
  }
}
