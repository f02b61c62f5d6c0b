import * as vscode from 'vscode';
import type { Job } from '../../src-shared/peer';
import { diskAt } from '../files/virtual-disk';
import { setting } from '../settings';
import { FolderIndex } from './folder-index';

/** Watchers miss changes (`files.watcherExclude`, the system's limits), so a quiet one is believed only this long. */
const TRUST_WATCHER_MS = 10_000;

type Walk = Awaited<ReturnType<FolderIndex['walk']>>;

interface Kept {
  index: FolderIndex;
  watcher: vscode.Disposable;
  /** The last whole walk, until the watcher reports a change. */
  walk?: Walk & { at: number; rules: unknown };
  changes: number;
}

const kept = new Map<string, Kept>();

function keep(folder: vscode.WorkspaceFolder): Kept {
  const existing = kept.get(folder.uri.toString());
  if (existing) return existing;
  const watcher = vscode.workspace.createFileSystemWatcher(`**`);
  const entry: Kept = {
    index: new FolderIndex(diskAt(folder.uri), setting('exclude', folder.uri)),
    watcher,
    changes: 0,
  };
  for (const event of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete]) {
    event(() => {
      entry.walk = undefined;
      entry.changes++;
    });
  }
  kept.set(folder.uri.toString(), entry);
  return entry;
}

export const indexOf = (folder: vscode.WorkspaceFolder): FolderIndex => keep(folder).index;

/** All of a folder's listings, for search, which runs on every key and cannot afford to check each stamp. */
export async function everythingIn(folder: vscode.WorkspaceFolder, job: Job): Promise<Walk> {
  const entry = keep(folder);
  const { index, changes } = entry;
  // No watcher covers the rules above the folder or the global ones; the root's listing checks those.
  const rules = index.disk.localRoot && (await index.list('', job)).scope;
  const { walk: last } = entry;
  if (last && last.rules === rules && (!rules || Date.now() - last.at < TRUST_WATCHER_MS)) return last;
  const walk = await index.walk('', job);
  if (changes === entry.changes) entry.walk = { ...walk, at: Date.now(), rules };
  return walk;
}

export function registerIndexes(): vscode.Disposable {
  const dropAll = (): void => {
    for (const { watcher } of kept.values()) watcher.dispose();
    kept.clear();
  };
  return vscode.Disposable.from(
    { dispose: dropAll },
    vscode.workspace.onDidChangeWorkspaceFolders(dropAll),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('ctxbridge.exclude')) dropAll();
    }),
  );
}
