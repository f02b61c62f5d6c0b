// Keeps one index for each workspace folder, and its last whole walk for search.
import * as vscode from 'vscode';
import type { Job } from '../../src-shared/peer';
import { diskAt } from '../files/virtual-disk';
import { gitProgram } from '../git/git-extension';
import { setting } from '../settings';
import { FolderIndex, type Walk } from './folder-index';
import type { Scope } from './ignore-scope';
import { stepsBelow, type Change } from './reported-changes';

/** Watchers miss changes (`files.watcherExclude`, the system's limits), so a quiet one is believed only this long. */
const TRUST_WATCHER_MS = 10_000;

/** A build may write without end. What is dropped is found by the next check of stamps. */
const MAX_CHANGED_FILES = 20_000;

class WatchedIndex implements vscode.Disposable {
  readonly index: FolderIndex;
  private readonly watcher = vscode.workspace.createFileSystemWatcher('**');
  /** Dropped when the watcher reports a change. */
  private last?: { walk: Walk; at: number; rootScope?: Scope };
  private changes = 0;
  /** Kept only once somebody has asked for them. */
  private changedFiles?: Set<string>;

  constructor(folder: vscode.WorkspaceFolder) {
    this.index = new FolderIndex(diskAt(folder.uri), setting('exclude', folder.uri), gitProgram);
    const onChange = (uri: vscode.Uri, change: Change): void => {
      this.last = undefined;
      this.changes++;
      const steps = stepsBelow(folder.uri.path, uri.path);
      if (!steps) return;
      this.index.noteChange(steps, change);
      if (this.changedFiles && this.changedFiles.size < MAX_CHANGED_FILES)
        this.changedFiles.add(steps.join('/'));
    };
    this.watcher.onDidCreate((uri) => onChange(uri, 'came-or-went'));
    this.watcher.onDidChange((uri) => onChange(uri, 'altered'));
    this.watcher.onDidDelete((uri) => onChange(uri, 'came-or-went'));
  }

  async recentWalk(job: Job): Promise<Walk> {
    const changesBefore = this.changes;
    // A virtual file system is too slow to walk again on suspicion, so its watcher is always believed.
    const isLocal = this.index.disk.localRoot !== undefined;
    // No watcher covers the rules above the folder or the global ones; listing the root checks those.
    const rootScope = isLocal ? (await this.index.list('', job)).scope : undefined;
    const { last } = this;
    if (last && last.rootScope === rootScope) {
      if (!isLocal || Date.now() - last.at < TRUST_WATCHER_MS) return last.walk;
    }
    const walk = await this.index.walk('', job);
    // The walk's repositories below the root are asked again only by a new walk.
    const isSettled = !walk.listings.some(({ path, ignoreFacts }) => path !== '' && ignoreFacts?.failure);
    if (isSettled && this.changes === changesBefore) this.last = { walk, at: Date.now(), rootScope };
    return walk;
  }

  takeChangedFiles(): Iterable<string> {
    const taken = this.changedFiles ?? [];
    this.changedFiles = new Set();
    return taken;
  }

  dispose(): void {
    this.watcher.dispose();
  }
}

const indexes = new Map<string, WatchedIndex>();

function watchedIndexOf(folder: vscode.WorkspaceFolder): WatchedIndex {
  const key = folder.uri.toString();
  const watched = indexes.get(key) ?? new WatchedIndex(folder);
  indexes.set(key, watched);
  return watched;
}

export const indexOf = (folder: vscode.WorkspaceFolder): FolderIndex => watchedIndexOf(folder).index;

/** All of a folder's listings, for search, which runs on every key and cannot afford to check each stamp. */
export const recentWalkOf = (folder: vscode.WorkspaceFolder, job: Job): Promise<Walk> =>
  watchedIndexOf(folder).recentWalk(job);

/** The paths that the watcher has reported since the last call. */
export const takeChangedFiles = (folder: vscode.WorkspaceFolder): Iterable<string> =>
  watchedIndexOf(folder).takeChangedFiles();

function dropIndexes(): void {
  for (const watched of indexes.values()) watched.dispose();
  indexes.clear();
}

export function registerIndexes(): vscode.Disposable {
  return vscode.Disposable.from(
    { dispose: dropIndexes },
    vscode.workspace.onDidChangeWorkspaceFolders(dropIndexes),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('ctxbridge.exclude')) dropIndexes();
    }),
  );
}
