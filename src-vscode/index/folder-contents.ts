import type * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import type { LeftOut } from '../../src-shared/protocol';
import { count } from '../../src-shared/text';
import type { Job } from '../pace';
import { isInWorkspace, parseUri, realPathOf } from '../workspace/access';
import { statLocal } from '../workspace/disk';
import { sourceAt } from '../workspace/items';
import { isVersionControlData, stepsOf, withoutSlash } from '../workspace/path-strings';
import { uriBelow } from '../workspace/paths';
import { openFolder } from './browse';
import { indexOf } from './cache';
import { MAX_ENTRIES, type Listing, type Skipped } from './listing';

/** What a folder block or a tree covers, and what the index leaves out of it. */
export interface FolderContents {
  folder: vscode.WorkspaceFolder;
  /** The path of the folder that was asked for, from the workspace folder. */
  path: string;
  listings: Listing[];
  leftOut: LeftOut[];
}

/** Links are never followed, which rules out cycles and twins. One that stays inside can be added by name. */
function leftOutLink(folder: vscode.WorkspaceFolder, path: string): LeftOut {
  const realPath = realPathOf(uriBelow(folder.uri, path));
  if (!realPath) return { path, kind: 'link', reason: 'a link that cannot be followed' };
  if (!isInWorkspace(realPath) || isVersionControlData(realPath)) {
    return { path, kind: 'link', reason: 'a link that leaves the workspace' };
  }
  const source = sourceAt(folder, statLocal(realPath).kind === 'folder' ? `${path}/` : path);
  return { path, kind: 'link', reason: 'a link to another place in the workspace', source };
}

function leftOutEntry(folder: vscode.WorkspaceFolder, path: string, skipped: Skipped): LeftOut {
  const { entryKind, kind, reason } = skipped;
  if (entryKind === 'link') return leftOutLink(folder, path);
  const isServed = entryKind !== 'special' && kind !== 'git-data';
  return { path, kind, reason, source: isServed ? sourceAt(folder, path) : undefined };
}

/** The entry on the way to `path` that the index leaves out, if any. */
export async function skippedOnTheWay(
  folder: vscode.WorkspaceFolder,
  path: string,
  job: Job,
): Promise<LeftOut | undefined> {
  let reached = '';
  for (const step of stepsOf(path)) {
    const { skipped, names } = await indexOf(folder).list(reached, job);
    const entry = skipped.find(({ name }) => withoutSlash(name) === withoutSlash(step));
    if (entry) return leftOutEntry(folder, reached + entry.name, entry);
    if (!names.includes(step)) break;
    reached += step;
  }
  return undefined;
}

export async function contentsOf(uri: string, job: Job): Promise<FolderContents> {
  const { folder, listing } = await openFolder(parseUri(uri), job);
  const { listings, isCut } = await indexOf(folder).walk(listing.path, job);
  if (isCut) {
    const advice = 'Pick a smaller folder, or add rules to ctxbridge.exclude.';
    throw new BridgeError(
      'TOO_LARGE',
      `This folder holds more than ${count(MAX_ENTRIES, 'file')}. ${advice}`,
    );
  }
  const leftOut: LeftOut[] = [];
  for (const { path, skipped, unreadable } of listings) {
    if (unreadable) leftOut.push({ path, kind: 'unreadable', reason: `could not be read: ${unreadable}` });
    for (const entry of skipped) {
      await job.pause('Listing what is left out');
      leftOut.push(leftOutEntry(folder, path + entry.name, entry));
    }
  }
  return { folder, path: listing.path, listings, leftOut };
}
