import type * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import type { Job } from '../../src-shared/peer';
import type { FilterType, Item } from '../../src-shared/protocol';
import { tokensForBytes } from '../../src-shared/tokens';
import { below } from '../files/path-strings';
import { diskAt } from '../files/virtual-disk';
import { isDue, rest } from '../pace';
import { setting } from '../settings';
import {
  credentialsBelow,
  parseUri,
  realPathOf,
  requireFolders,
  requireServable,
  requireTrust,
} from '../workspace/access';
import { itemOf, sourceAt } from '../workspace/items';
import { placeOf } from '../workspace/paths';
import { indexOf } from './cache';
import { filesInTreeOrder, filterTypeOf, type Listing } from './folder-index';

/** Blocks tell text by content. An estimate reads nothing, so it goes by name, lest images swell a folder. */
export const USUALLY_BINARY =
  /\.(png|jpe?g|gif|webp|avif|ico|pdf|zip|gz|jar|woff2?|[ot]tf|mp[34]|wasm|so|dll|exe|class|pyc)$/i;
const MAX_SIZED_FILES = 20_000;

/** Where a linked folder really is, since the ignore rules are anchored there. */
function realPlaceOf(uri: vscode.Uri): ReturnType<typeof placeOf> {
  const place = placeOf(uri);
  const real = realPathOf(uri);
  if (!place || !real) return place;
  for (const folder of [place.folder, ...requireFolders()]) {
    const path = below(realPathOf(folder.uri) ?? folder.uri.fsPath, real);
    if (path !== undefined) return { folder, path };
  }
  return place;
}

export async function openFolder(
  uri: vscode.Uri,
  job: Job,
): Promise<{ folder: vscode.WorkspaceFolder; listing: Listing }> {
  requireFolders();
  await requireServable(uri);
  const place = realPlaceOf(uri);
  const listing = place && (await indexOf(place.folder).list(place.path && `${place.path}/`, job));
  if (place && listing && !listing.unreadable) return { folder: place.folder, listing };
  const cause = listing?.unreadable ?? 'it is not a folder';
  throw new BridgeError(
    'FILE_BINARY_OR_READ_ERROR',
    `${uri.path} could not be listed: ${cause}. Search for it again.`,
  );
}

export async function listFolder(uri: string, job: Job): Promise<{ items: Item[]; filterType: FilterType }> {
  const { folder, listing } = await openFolder(parseUri(uri), job);
  const items: Item[] = [];
  for (const name of listing.names) {
    if (isDue()) await rest(job, 'Listing');
    items.push(itemOf(sourceAt(folder, listing.path + name)));
  }
  return { items, filterType: filterTypeOf(listing) };
}

async function estimate(uri: vscode.Uri, job: Job): Promise<number | null> {
  await requireServable(uri);
  const { kind, size } = await diskAt(uri).stat('');
  if (kind !== 'folder')
    return USUALLY_BINARY.test(uri.path) || uri.path.endsWith('.ipynb') ? null : tokensForBytes(size);
  const { folder, listing } = await openFolder(uri, job);
  const index = indexOf(folder);
  const files = filesInTreeOrder((await index.walk(listing.path, job)).listings);
  if (files.length > MAX_SIZED_FILES || !index.disk.localRoot) return null;
  const limit = setting('maxFileSizeKB') * 1024;
  const holdsCredentials = credentialsBelow(folder.uri);
  let bytes = 0;
  for (const path of files) {
    if (isDue()) await rest(job, 'Estimating');
    const { size } = await index.disk.stat(path);
    if (size <= limit && !holdsCredentials(path) && !USUALLY_BINARY.test(path)) bytes += size;
  }
  return tokensForBytes(bytes);
}

/** Estimates from sizes alone, for the rows in view. `null` where there is no quick answer. */
export async function estimateSizes(uris: string[], job: Job): Promise<(number | null)[]> {
  requireTrust();
  const tokens: (number | null)[] = [];
  for (const uri of uris) {
    if (isDue()) await rest(job, 'Estimating');
    tokens.push(await estimate(parseUri(uri), job).catch(() => null));
  }
  return tokens;
}
