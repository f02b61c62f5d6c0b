import type * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import type { Job } from '../../src-shared/peer';
import type { LeftOut } from '../../src-shared/protocol';
import { count } from '../../src-shared/text';
import { statLocal } from '../files/disk';
import { isInGitFolder } from '../files/path-strings';
import { isDue, rest } from '../pace';
import { isInWorkspace, parseUri, realPathOf } from '../workspace/access';
import { sourceAt } from '../workspace/items';
import { uriIn } from '../workspace/paths';
import { openFolder } from './browse';
import { indexOf } from './cache';
import { MAX_ENTRIES, type Listing, type Skipped } from './folder-index';

/** Links are never followed, which rules out cycles and twins. One that stays inside can be added by name. */
function describeLink(folder: vscode.WorkspaceFolder, path: string): LeftOut {
  const uri = uriIn(folder, path);
  const real = realPathOf(uri);
  if (!real) return { path, reason: 'a link that cannot be followed' };
  if (!isInWorkspace(real) || isInGitFolder(real))
    return { path, reason: 'a link that leaves the workspace' };
  const source = sourceAt(folder, statLocal(real).kind === 'folder' ? `${path}/` : path);
  return { path, reason: 'a link to another place in the workspace', source };
}

function describe(folder: vscode.WorkspaceFolder, path: string, { kind, reason }: Skipped): LeftOut {
  if (kind === 'link') return describeLink(folder, path);
  return {
    path,
    reason,
    source: kind === 'special' || isInGitFolder(path) ? undefined : sourceAt(folder, path),
  };
}

/** What a folder block or a tree covers, and what its ignore rules leave out. */
export interface Contents {
  folder: vscode.WorkspaceFolder;
  listings: Listing[];
  leftOut: LeftOut[];
}

export async function contentsOf(uri: string, job: Job): Promise<Contents> {
  const { folder, listing } = await openFolder(parseUri(uri), job);
  const { listings, cut } = await indexOf(folder).walk(listing.path, job);
  if (cut) {
    const advice = 'Pick a smaller folder, or add rules to ctxbridge.exclude.';
    throw new BridgeError(
      'TOO_LARGE',
      `This folder holds more than ${count(MAX_ENTRIES, 'file')}. ${advice}`,
    );
  }
  const leftOut: LeftOut[] = [];
  for (const { path, skipped, unreadable } of listings) {
    if (unreadable) leftOut.push({ path, reason: `could not be read: ${unreadable}` });
    for (const entry of skipped) {
      if (isDue()) await rest(job, 'Listing what is left out');
      leftOut.push(describe(folder, path + entry.name, entry));
    }
  }
  return { folder, listings, leftOut };
}
