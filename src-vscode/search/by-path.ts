// `@auth`: fuzzy search of names and paths.
import * as vscode from 'vscode';
import { MAX_RESULTS, type Found, type Item } from '../../src-shared/protocol';
import { recentFiles } from '../activity/recent-files';
import { recentWalkOf } from '../index/cache';
import { noteOn } from '../index/listing';
import { packsOf, type FolderNames } from '../index/packed-names';
import { explain, Ranking, type Boosts, type Hit } from '../index/rank';
import type { Job } from '../pace';
import { requireFolders } from '../workspace/access';
import { tabUris } from '../workspace/editors';
import { itemOf, sourceAt } from '../workspace/items';
import { isVersionControlData } from '../workspace/path-strings';
import { absolutePath, placeOf } from '../workspace/paths';
import { findByExactPath } from './by-exact-path';
import { bestOf } from './results';

// A file's boosts add up to 1 at most, for the one that is open and was used last.
const OPEN_BOOST = 0.5;
const recencyBoost = (filesUsedSince: number): number => 0.25 + 0.25 / (filesUsedSince + 1);

function folderAndName(path: string): { folderPath: string; name: string } {
  const nameStart = path.lastIndexOf('/') + 1;
  return { folderPath: path.slice(0, nameStart), name: path.slice(nameStart) };
}

function boostsIn(folder: vscode.WorkspaceFolder, open: vscode.Uri[]): Boosts {
  const boosts: Boosts = new Map();
  function boost(uri: vscode.Uri, weight: number): void {
    const place = placeOf(uri);
    if (place?.folder.index !== folder.index) return;
    const { folderPath, name } = folderAndName(place.path);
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
function readingsOf(query: string, folder: vscode.WorkspaceFolder): string[] {
  const prefix = `${folder.name}/`;
  return query.toLowerCase().startsWith(prefix.toLowerCase()) ? [query, query.slice(prefix.length)] : [query];
}

export async function searchByPath(query: string, job: Job): Promise<Found> {
  const items: Item[] = await findByExactPath(query, job);
  const open = tabUris();
  let note: string | undefined;
  for (const folder of requireFolders()) {
    const walk = await recentWalkOf(folder, job);
    note ??= noteOn(walk);
    const boosts = boostsIn(folder, open);
    for (const reading of readingsOf(query, folder)) {
      for (const hit of await rank(reading, walk.listings, job, boosts)) {
        const source = sourceAt(folder, hit.folder.path + hit.name);
        items.push(itemOf(source, { score: hit.score, ...explain(reading, hit.folder.path, hit.name) }));
      }
    }
  }
  const openOutside = open.filter((uri) => !placeOf(uri) && !isVersionControlData(uri.path));
  for (const uri of openOutside) {
    const { folderPath, name } = folderAndName(absolutePath(uri));
    const [hit] = await rank(query, [{ path: folderPath, names: [name] }], job);
    if (!hit) continue;
    const source = { kind: 'file', uri: uri.toString() } as const;
    items.push(itemOf(source, { score: hit.score, ...explain(query, folderPath, name) }));
  }
  return { items: bestOf(items), note };
}
