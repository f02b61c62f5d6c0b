// Opens a folder that the user has named, and lists it for the picker.
import type * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import type { FilterType, Item } from '../../src-shared/protocol';
import type { Job } from '../pace';
import { parseUri, realPathOf, requireFolders, requireServable } from '../workspace/access';
import { itemOf, sourceAt } from '../workspace/items';
import { below } from '../workspace/path-strings';
import { placeOf, type Place } from '../workspace/paths';
import { indexOf } from './cache';
import { filterTypeOf } from './ignore-scope';
import type { Listing } from './listing';

/** Where a linked folder really is, since the ignore rules are anchored there. */
function realPlaceOf(uri: vscode.Uri): Place | undefined {
  const place = placeOf(uri);
  const realPath = realPathOf(uri);
  if (!place || !realPath) return place;
  for (const folder of [place.folder, ...requireFolders()]) {
    const path = below(realPathOf(folder.uri) ?? folder.uri.fsPath, realPath);
    if (path !== undefined) return { folder, path };
  }
  return place;
}

const notListed = (uri: vscode.Uri, cause: string): BridgeError =>
  new BridgeError(
    'FILE_BINARY_OR_READ_ERROR',
    `${uri.path} could not be listed: ${cause}. Search for it again.`,
  );

/** The listing at `uri`, and the workspace folder that holds it. */
export async function openFolder(
  uri: vscode.Uri,
  job: Job,
): Promise<{ folder: vscode.WorkspaceFolder; listing: Listing }> {
  requireFolders();
  await requireServable(uri);
  const place = realPlaceOf(uri);
  if (!place) throw notListed(uri, 'it is not a folder');
  const listing = await indexOf(place.folder).list(place.path ? `${place.path}/` : '', job);
  if (listing.unreadable) throw notListed(uri, listing.unreadable);
  return { folder: place.folder, listing };
}

export async function listFolder(uri: string, job: Job): Promise<{ items: Item[]; filterType: FilterType }> {
  const { folder, listing } = await openFolder(parseUri(uri), job);
  const items: Item[] = [];
  for (const name of listing.names) {
    await job.pause('Listing');
    items.push(itemOf(sourceAt(folder, listing.path + name)));
  }
  return { items, filterType: filterTypeOf(listing.scope) };
}
