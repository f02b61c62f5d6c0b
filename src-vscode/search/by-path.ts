// Finds files and folders by their paths: `@auth` loosely, `@src/auth.ts` exactly, `@src/*.py,!tests` and `@tree:src`.
import path from 'node:path';
import * as vscode from 'vscode';
import { MAX_RESULTS, type Found, type Item } from '../../src-shared/protocol';
import { count, roughTokens } from '../../src-shared/text';
import { tokensForBytes } from '../../src-shared/tokens';
import { recentFiles } from '../activity/recorder';
import { splitPatterns } from '../index/file-patterns';
import { filesMatching, MAX_SIZED_FILES } from '../index/folder-contents';
import { FolderFiles } from '../index/folder-files';
import { ignoredBy } from '../index/ignore-scope';
import { packsOf, type FolderNames } from '../index/packed-names';
import { explain, Ranking, WHOLE_NAME, type Boosts, type Hit } from '../index/rank';
import { indexOf, recentWalkOf } from '../index/watched-index';
import type { Job } from '../pace';
import { isServable, requireFolders } from '../workspace/access';
import { tabUris } from '../workspace/editors';
import { itemOf, sourceAt } from '../workspace/item-of';
import {
  folderAndName,
  isVersionControlData,
  stepsOf,
  withoutSlash,
  withSlash,
} from '../workspace/path-strings';
import { absolutePath, placeOf, uriBelow } from '../workspace/paths';

/** The best of `items`, each once. */
export function bestOf(items: Item[]): Item[] {
  const byId = new Map<string, Item>();
  for (const item of items.toSorted((a, b) => b.score - a.score)) {
    if (!byId.has(item.content_source_id)) byId.set(item.content_source_id, item);
  }
  return [...byId.values()].slice(0, MAX_RESULTS);
}

/** No rows, and why. */
export const nothingFound = (note: string): Found => ({ items: [], note });

export async function searchByPath(query: string, job: Job): Promise<Found> {
  const items: Item[] = await findByExactPath(query, job);
  const open = tabUris();
  let note: string | undefined;
  for (const folder of requireFolders()) {
    const walk = await recentWalkOf(folder, job);
    note ??= walk.note;
    const boosts = boostsIn(folder, open);
    for (const inFolder of queriesIn(query, folder)) {
      for (const hit of await rank(inFolder, walk.listings, job, boosts)) {
        const source = sourceAt(folder, hit.folder.path + hit.name);
        items.push(itemOf(source, { score: hit.score, ...explain(inFolder, hit.folder.path, hit.name) }));
      }
    }
  }
  const openOutside = open.filter((uri) => !placeOf(uri) && !isVersionControlData(uri.path));
  for (const uri of openOutside) {
    const [folderPath, name] = folderAndName(absolutePath(uri));
    const [hit] = await rank(query, [{ path: folderPath, names: [name] }], job);
    if (!hit) continue;
    const source = { kind: 'file', uri: uri.toString() } as const;
    items.push(itemOf(source, { score: hit.score, ...explain(query, folderPath, name) }));
  }
  return { items: bestOf(items), note };
}

// Open and lately used files rank higher. The two boosts add up to 1 for a file that is open and was used last.
const OPEN_BOOST = 0.5;
const recencyBoost = (filesUsedSince: number): number => 0.25 + 0.25 / (filesUsedSince + 1);

function boostsIn(folder: vscode.WorkspaceFolder, open: vscode.Uri[]): Boosts {
  const boosts: Boosts = new Map();
  function boost(uri: vscode.Uri, weight: number): void {
    const place = placeOf(uri);
    if (place?.folder.index !== folder.index) return;
    const [folderPath, name] = folderAndName(place.path);
    const byName = boosts.get(folderPath) ?? new Map<string, number>();
    byName.set(name, (byName.get(name) ?? 0) + weight);
    boosts.set(folderPath, byName);
  }
  for (const uri of open) boost(uri, OPEN_BOOST);
  for (const [index, uri] of recentFiles().entries()) boost(vscode.Uri.parse(uri), recencyBoost(index));
  return boosts;
}

async function rank(query: string, folders: FolderNames[], job: Job, boosts?: Boosts): Promise<Hit[]> {
  const ranking = new Ranking(query, MAX_RESULTS, boosts);
  for (const pack of packsOf(folders)) {
    ranking.add(pack);
    await job.pause('Searching');
  }
  return ranking.hits;
}

/** A query may start with the workspace folder's name, which the paths in it do not. */
function queriesIn(query: string, folder: vscode.WorkspaceFolder): string[] {
  const prefix = `${folder.name}/`;
  return query.toLowerCase().startsWith(prefix.toLowerCase()) ? [query, query.slice(prefix.length)] : [query];
}

/** An exact path ranks above a fuzzy match of a whole name, unless it is ignored. */
const EXACT_SCORE = WHOLE_NAME + 1000;
const EXACT_BUT_IGNORED_SCORE = WHOLE_NAME - 1000;

/** `/etc`, `.` and `../a` name nothing inside a folder. */
const leavesFolder = (inFolder: string): boolean => /^(\/|\.\.?(\/|$))/.test(inFolder);

/** What a typed path may mean in `folder`: it can be full, or start with the folder's name, or with neither. */
function pathsMeantBy(typed: string, folder: vscode.WorkspaceFolder): string[] {
  const tidy = path.posix.normalize(typed.replaceAll('\\', '/'));
  return ['', `${folder.name}/`, `${absolutePath(folder.uri)}/`, '/']
    .filter((prefix) => tidy.toLowerCase().startsWith(prefix.toLowerCase()))
    .map((prefix) => withoutSlash(tidy.slice(prefix.length)))
    .filter((inFolder) => inFolder !== '' && !leavesFolder(inFolder));
}

/** Follows a path folder by folder, ignored ones too. The item's `ignored` is the first rule on the way that hides it. */
async function lookUp(folder: vscode.WorkspaceFolder, inFolder: string, job: Job): Promise<Item | undefined> {
  const index = indexOf(folder);
  let reached = '';
  let ignored: string | undefined;
  try {
    // One call settles the usual case, in which nothing is there.
    const { kind } = await index.disk.stat(inFolder);
    if (kind === 'special' || !(await isServable(uriBelow(folder.uri, inFolder)))) return undefined;
    for (const step of stepsOf(kind === 'folder' ? `${inFolder}/` : inFolder)) {
      const { names, skipped, subfolders, scope } = await index.list(reached, job);
      // A link to a folder is listed without a slash.
      const skip = skipped.find(({ name }) => name === step || `${name}/` === step);
      // A case-blind disk finds a file under a spelling that is not its own; fuzzy search has that one.
      if (!skip && !names.includes(step)) return undefined;
      const hiddenBy = subfolders.get(step)?.scope.hiddenBy ?? scope.hiddenBy;
      if (skip) ignored ??= skip.reason;
      else if (hiddenBy && !scope.isTracked(inFolder)) ignored ??= ignoredBy(hiddenBy);
      reached += step;
    }
  } catch {
    job.signal.throwIfAborted();
    return undefined;
  }
  const score = ignored ? EXACT_BUT_IGNORED_SCORE : EXACT_SCORE;
  const everyOffset = Array.from(reached, (_, offset) => offset);
  return itemOf(sourceAt(folder, reached), { ignored, score, matched: everyOffset });
}

/** The files and folders at exactly this path, ignored or not. */
export async function findByExactPath(typed: string, job: Job): Promise<Item[]> {
  const items: Item[] = [];
  for (const folder of requireFolders()) {
    for (const inFolder of pathsMeantBy(typed, folder)) {
      const item = await lookUp(folder, inFolder, job);
      if (item) items.push(item);
    }
  }
  return items;
}

/** The row for all the files that `query` chooses. */
export function matchingItem(query: string, files: number, bytes?: number): Item {
  const size = bytes === undefined ? [] : [roughTokens(tokensForBytes(bytes))];
  const source = { kind: 'matching', query, folder: requireFolders()[0]?.uri.toString() } as const;
  return itemOf(source, { detail: [count(files, 'file'), ...size].join(', ') });
}

export async function searchByPatterns(query: string, job: Job): Promise<Found> {
  const folders = requireFolders();
  const { places, leftOut } = await filesMatching(splitPatterns(query), folders, job);
  const causes = leftOut.map(({ path, reason }) => `${path}: ${reason}.`).join(' ');
  // `@*.py, and then` is the user's own sentence.
  if (places.length === 0 || /,\s|\s$/.test(query) || (leftOut.length > 0 && query.includes(' '))) {
    return nothingFound(`${causes || 'No file matches.'} Patterns look like src/**/*.py,!tests`);
  }
  const files = folders.map(({ uri }) => new FolderFiles(uri));
  const counted = places.filter(({ folder, path }) => files[folder.index]?.mayCount(path));
  const isSized = counted.length <= MAX_SIZED_FILES && folders.every(({ uri }) => uri.scheme === 'file');
  let bytes = 0;
  for (const { folder, path } of isSized ? counted : []) {
    await job.pause('Estimating');
    bytes += (await files[folder.index]?.likelyBytes(path)) ?? 0;
  }
  const item = matchingItem(query, counted.length, isSized ? bytes : undefined);
  // `@bob?` is more likely a question.
  const weak = /^\w+\?+$/.test(query) || undefined;
  return { items: [{ ...item, score: WHOLE_NAME, weak }], note: causes || undefined };
}

export async function searchTrees(typed: string, job: Job): Promise<Found> {
  const treeAt = (uri: string, extra: Partial<Item>): Item =>
    itemOf({ kind: 'tree', uri }, { ...extra, detail: 'File tree' });
  const roots = requireFolders()
    .filter(({ name }) => typed === '.' || name.toLowerCase().startsWith(typed.toLowerCase()))
    .map(({ uri }) => treeAt(uri.toString(), { score: 1 }));
  if (typed === '' || typed === '.') return { items: roots };
  // Files may fill the first list, while a query that ends in a slash puts folders ahead.
  const found = [
    ...(await searchByPath(typed, job)).items,
    ...(await searchByPath(withSlash(typed), job)).items,
  ];
  const folders = found.filter(({ source }) => source.kind === 'folder');
  const items = bestOf([
    ...folders.map(({ uri = '', score, matched, ignored }) => treeAt(uri, { score, matched, ignored })),
    ...roots,
  ]);
  return { items, note: items.length > 0 ? undefined : 'No folder has that name.' };
}
