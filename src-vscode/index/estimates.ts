// Token estimates for the picker's rows. They come from sizes alone, so nothing is read.
import type * as vscode from 'vscode';
import { tokensForBytes } from '../../src-shared/tokens';
import type { Job } from '../pace';
import { parseUri, requireServable, requireTrust } from '../workspace/access';
import { diskAt } from '../workspace/virtual-disk';
import { openFolder } from './browse';
import { indexOf } from './cache';
import { FolderFiles, isUsuallyBinary } from './folder-files';
import { filesInTreeOrder } from './tree-order';

export const MAX_SIZED_FILES = 20_000;

async function estimateFolder(uri: vscode.Uri, job: Job): Promise<number | null> {
  const { folder, listing } = await openFolder(uri, job);
  const index = indexOf(folder);
  const { listings } = await index.walk(listing.path, job);
  const paths = filesInTreeOrder(listings);
  if (paths.length > MAX_SIZED_FILES || !index.disk.localRoot) return null;
  const files = new FolderFiles(folder.uri);
  let bytes = 0;
  for (const path of paths) {
    await job.pause('Estimating');
    bytes += await files.likelyBytes(path);
  }
  return tokensForBytes(bytes);
}

async function estimate(uri: vscode.Uri, job: Job): Promise<number | null> {
  await requireServable(uri);
  const { kind, size } = await diskAt(uri).stat('');
  if (kind === 'folder') return estimateFolder(uri, job);
  // A notebook's size says little of its cells.
  if (isUsuallyBinary(uri.path) || uri.path.endsWith('.ipynb')) return null;
  return tokensForBytes(size);
}

/** `null` where there is no quick answer. */
export async function estimateSizes(uris: string[], job: Job): Promise<(number | null)[]> {
  requireTrust();
  const tokens: (number | null)[] = [];
  for (const uri of uris) {
    await job.pause('Estimating');
    tokens.push(await estimate(parseUri(uri), job).catch(() => null));
  }
  return tokens;
}
