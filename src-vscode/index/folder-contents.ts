// What a folder or a list of patterns holds, from the index: rows to browse, files, what is left out, and estimates.
import type * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import type { FilterType, Item, LeftOut } from '../../src-shared/protocol';
import { isPatternList } from '../../src-shared/query';
import { count } from '../../src-shared/text';
import { tokensForBytes } from '../../src-shared/tokens';
import type { Job } from '../pace';
import {
  parseUri,
  placeOfRealPath,
  realPathOf,
  requireFolders,
  requireServable,
  requireTrust,
} from '../workspace/access';
import { statLocal } from '../workspace/disk';
import { itemOf, sourceAt } from '../workspace/item-of';
import { isVersionControlData, stepsOf, withoutSlash } from '../workspace/path-strings';
import { diskAt, placeOf, uriBelow, type Place } from '../workspace/paths';
import { FileChooser, type Pattern } from './file-patterns';
import { FolderFiles, isUsuallyBinary } from './folder-files';
import { filterTypeOf } from './ignore-scope';
import { filesInTreeOrder, MAX_ENTRIES, type Listing, type Skipped } from './listing';
import { indexOf } from './watched-index';

/** Where a linked folder really is, since the ignore rules are anchored there. */
function realPlaceOf(uri: vscode.Uri): Place | undefined {
  const place = placeOf(uri);
  const realPath = realPathOf(uri);
  if (!place || !realPath) return place;
  return placeOfRealPath(realPath, [place.folder, ...requireFolders()]) ?? place;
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

/** What a folder block or a tree covers, and what the index leaves out of it. */
export interface FolderContents {
  folder: vscode.WorkspaceFolder;
  /** The path of the folder that was asked for, from the workspace folder. */
  path: string;
  listings: Listing[];
  leftOut: LeftOut[];
}

/** Links are never followed, so no file comes twice. The user can add one that stays inside the workspace by name. */
function leftOutLink(folder: vscode.WorkspaceFolder, path: string): LeftOut {
  const realPath = realPathOf(uriBelow(folder.uri, path));
  if (!realPath) return { path, kind: 'link', reason: 'a link that cannot be followed' };
  if (!placeOfRealPath(realPath) || isVersionControlData(realPath)) {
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

type Folders = readonly vscode.WorkspaceFolder[];

/** The files that patterns choose. They come from the index, so no pattern reaches what is ignored, linked or outside. */
export async function filesMatching(
  patterns: string[],
  folders: Folders,
  job: Job,
): Promise<{ places: Place[]; leftOut: LeftOut[] }> {
  const names: string[] = [];
  for (const pattern of patterns.filter(isPatternList)) {
    const stats = placesSpelled(folders, pattern).map(async ({ folder, path }) =>
      diskAt(folder.uri).stat(path),
    );
    if (await Promise.any(stats).catch(() => undefined)) names.push(pattern);
  }
  const chooser = new FileChooser(patterns, folders.length > 1 ? folders.map(({ name }) => name) : [], names);
  const places: Place[] = [];
  for (const folder of patterns.length > 0 ? folders : []) {
    const { listings, isCut } = await indexOf(folder).walk('', job);
    if (isCut) {
      const message = `${folder.name} holds more than ${count(MAX_ENTRIES, 'file')}. Add rules to ctxbridge.exclude.`;
      throw new BridgeError('TOO_LARGE', message);
    }
    for (const path of filesInTreeOrder(listings)) {
      await job.pause('Matching the patterns');
      if (chooser.chooses(path, folder.name)) places.push({ folder, path });
    }
  }
  const leftOut: LeftOut[] = [];
  const [first] = chooser.patterns;
  if (first && chooser.patterns.every(({ excludes }) => excludes)) {
    leftOut.push({
      path: first.text,
      kind: 'no-match',
      reason: 'only excludes, so add a pattern such as **',
    });
  }
  for (const pattern of chooser.unmatched) leftOut.push(await whyUnmatched(folders, pattern, job));
  return { places, leftOut };
}

/** What a pattern means if it is a plain path. With several workspace folders, it may start with the name of one. */
function placesSpelled(folders: Folders, path: string): Place[] {
  return folders.flatMap((folder) => {
    const prefixes = folders.length > 1 ? ['', `${folder.name}/`] : [''];
    return prefixes
      .filter((one) => path.startsWith(one))
      .map(({ length }) => ({ folder, path: path.slice(length) }));
  });
}

async function whyUnmatched(folders: Folders, { text, path }: Pattern, job: Job): Promise<LeftOut> {
  for (const place of placesSpelled(folders, path)) {
    const skipped = await skippedOnTheWay(place.folder, place.path, job);
    if (skipped) return skipped;
  }
  return { path: text, kind: 'no-match', reason: 'matches no file in the workspace' };
}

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

/** Tokens for the picker's rows, from sizes alone, so nothing is read. `null` where there is no quick answer. */
export async function estimateSizes(uris: string[], job: Job): Promise<(number | null)[]> {
  requireTrust();
  const tokens: (number | null)[] = [];
  for (const uri of uris) {
    await job.pause('Estimating');
    tokens.push(await estimate(parseUri(uri), job).catch(() => null));
  }
  return tokens;
}
