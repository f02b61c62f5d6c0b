// Keeps one index for each workspace folder, and tells it what the watcher reports.
import * as vscode from 'vscode';
import { gitProgram } from '../git/repositories';
import { UNWATCHED, type Job } from '../pace';
import { setting } from '../settings';
import { nameOf } from '../workspace/path-strings';
import { diskAt, workspaceFolders, type Place } from '../workspace/paths';
import { FolderIndex } from './folder-index';
import { forgetKeptTexts } from './kept-texts';
import { stepsBelow, type ReportedChange, type Walk } from './listing';
import { packsOf } from './packed-names';

/** Watchers miss changes (`files.watcherExclude`, the system's limits), so a search is followed by a check. */
const BETWEEN_CHECKS_MS = 1000;
/** Lets the search's answer leave before the check starts. */
const CHECK_DELAY_MS = 20;

/**
 * Once the watcher has been quiet for this long, the folders that it reported are listed again. The next search
 * would otherwise wait for that, which in a folder of thousands of files takes longer than the search itself.
 */
const QUIET_MS = 150;
/** A program may make and delete a file all day. After this many times, the next search lists for itself. */
const CATCH_UPS_PER_SEARCH = 50;

/** A build may write without end. Changes past this many are left for the next check of stamps to find. */
const MAX_CHANGED_FILES = 20_000;

class WatchedIndex extends FolderIndex {
  private readonly watcher = vscode.workspace.createFileSystemWatcher('**');
  private readonly disposed = new AbortController();
  /** For work that no request waits for. It fails only once the index has been dropped. */
  private readonly background = UNWATCHED.until(this.disposed.signal);
  private catchUpTimer?: NodeJS.Timeout;
  private catchUpsLeft = 0;
  private isCheckComing = false;
  private checkedAt = 0;
  /** For `takeChangedFiles`. None are collected before its first call. */
  private changedFiles?: Set<string>;

  constructor(folder: vscode.WorkspaceFolder) {
    super(diskAt(folder.uri), setting('exclude', folder.uri), gitProgram);
    const onChange = (uri: vscode.Uri, change: ReportedChange): void => {
      const steps = stepsBelow(folder.uri.path, uri.path);
      if (!steps) return;
      if (this.noteChange(steps, change)) this.catchUpWhenQuiet();
      const { changedFiles } = this;
      if (changedFiles && changedFiles.size < MAX_CHANGED_FILES) changedFiles.add(steps.join('/'));
    };
    this.watcher.onDidCreate((uri) => onChange(uri, 'came-or-went'));
    this.watcher.onDidChange((uri) => onChange(uri, 'altered'));
    this.watcher.onDidDelete((uri) => onChange(uri, 'came-or-went'));
  }

  async recentWalk(job: Job): Promise<Walk> {
    const walk = await this.quickWalk(job);
    // A small project is checked whole by each search, and a virtual one is too slow to read unasked.
    this.catchUpsLeft = this.mayHaveMissedChanges ? CATCH_UPS_PER_SEARCH : 0;
    this.checkSoon();
    return walk;
  }

  private catchUpWhenQuiet(): void {
    if (this.catchUpsLeft === 0) return;
    clearTimeout(this.catchUpTimer);
    this.catchUpTimer = setTimeout(() => void this.catchUp().catch(() => undefined), QUIET_MS);
  }

  private async catchUp(): Promise<void> {
    this.catchUpsLeft = Math.max(0, this.catchUpsLeft - 1);
    const { listings } = await this.quickWalk(this.background);
    // Each pack is kept once it has been made.
    const packs = packsOf(listings);
    while (!packs.next().done) await this.background.pause();
  }

  checkSoon(): void {
    if (this.isCheckComing || !this.mayHaveMissedChanges) return;
    this.isCheckComing = true;
    const untilDue = this.checkedAt + BETWEEN_CHECKS_MS - performance.now();
    setTimeout(() => void this.check(), Math.max(CHECK_DELAY_MS, untilDue));
  }

  private async check(): Promise<void> {
    await this.checkEveryFolder(this.background).catch(() => undefined);
    this.checkedAt = performance.now();
    this.isCheckComing = false;
  }

  /** The paths that the watcher has reported since the last call. */
  takeChangedFiles(): Iterable<string> {
    const taken = this.changedFiles ?? [];
    this.changedFiles = new Set();
    return taken;
  }

  dispose(): void {
    this.watcher.dispose();
    clearTimeout(this.catchUpTimer);
    this.disposed.abort();
  }
}

const indexes = new Map<string, WatchedIndex>();

export function indexOf(folder: vscode.WorkspaceFolder): WatchedIndex {
  const key = folder.uri.toString();
  const index = indexes.get(key) ?? new WatchedIndex(folder);
  indexes.set(key, index);
  return index;
}

/** All of a folder's listings as the watcher has them, for search, which runs on every key. */
export const recentWalkOf = (folder: vscode.WorkspaceFolder, job: Job): Promise<Walk> =>
  indexOf(folder).recentWalk(job);

/** The same, with every stamp checked first. A virtual file system has no stamps, so there the watcher is believed. */
export function checkedWalkOf(folder: vscode.WorkspaceFolder, job: Job): Promise<Walk> {
  const index = indexOf(folder);
  return index.disk.localRoot ? index.walk('', job) : index.quickWalk(job);
}

/**
 * Finds `shop/src/cart.py` for `src/cart.py`, since a reply often leaves off the leading folders. Make one for
 * each reply: it checks a workspace folder's stamps once, however many paths it is asked for.
 */
export class FilesByEnding {
  private readonly walks = new Map<vscode.WorkspaceFolder, Walk>();

  constructor(
    private readonly job: Job,
    private readonly walkOf = checkedWalkOf,
  ) {}

  async *find(ending: string): AsyncGenerator<Place> {
    const name = nameOf(ending);
    for (const folder of workspaceFolders()) {
      const walk = this.walks.get(folder) ?? (await this.walkOf(folder, this.job));
      this.walks.set(folder, walk);
      await this.job.pause('Searching');
      for (const listing of walk.listings) {
        const path = listing.names.includes(name) ? listing.path + name : '';
        if (path.endsWith(`/${ending}`)) yield { folder, path };
      }
    }
  }
}

/** For the moment when a search is about to be typed. */
export function checkIndexesSoon(): void {
  for (const index of indexes.values()) index.checkSoon();
}

function dropIndexes(): void {
  for (const index of indexes.values()) index.dispose();
  indexes.clear();
}

export function registerIndexes(): vscode.Disposable {
  return vscode.Disposable.from(
    { dispose: dropIndexes },
    // A file's encoding and language depend on settings and extensions, which no stamp shows.
    vscode.workspace.onDidChangeConfiguration(forgetKeptTexts),
    vscode.workspace.onDidChangeWorkspaceFolders(forgetKeptTexts),
    vscode.extensions.onDidChange(forgetKeptTexts),
    vscode.workspace.onDidChangeWorkspaceFolders(dropIndexes),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('ctxbridge.exclude')) dropIndexes();
    }),
  );
}
