import * as vscode from 'vscode';
import type { Job } from '../../src-shared/peer';
import { MAX_RESULTS, type Found, type Item } from '../../src-shared/protocol';
import { packsOf, type FolderNames } from '../../src-shared/search/packed-names';
import { explain, Ranking, type Boosts } from '../../src-shared/search/rank';
import { isInGitFolder } from '../files/path-strings';
import { everythingIn } from '../index/cache';
import { MAX_ENTRIES } from '../index/folder-index';
import { recentFiles } from '../live/recorder';
import { isDue, rest } from '../pace';
import { requireFolders, tabUris } from '../workspace/access';
import { itemOf, sourceAt } from '../workspace/items';
import { absolutePath, placeOf } from '../workspace/paths';
import { findExact } from './by-exact-path';

// Not `toLocaleString`, whose first call loads locale data and would slow activation.
export const CUT_NOTE = `Only the first ${String(MAX_ENTRIES).replace(/\B(?=(\d{3})+$)/g, ',')} entries are searched. Add rules to ctxbridge.exclude to reach the rest.`;

function split(path: string): [folder: string, name: string] {
  const cut = path.lastIndexOf('/') + 1;
  return [path.slice(0, cut), path.slice(cut)];
}

function liftsIn(folder: vscode.WorkspaceFolder, open: vscode.Uri[]): Boosts {
  const lifts: Boosts = new Map();
  const lift = (uri: vscode.Uri, weight: number): void => {
    const place = placeOf(uri);
    if (place?.folder.index !== folder.index) return;
    const [path, name] = split(place.path);
    const names = lifts.get(path) ?? new Map<string, number>();
    lifts.set(path, names.set(name, (names.get(name) ?? 0) + weight));
  };
  for (const uri of open) lift(uri, 0.5);
  recentFiles().forEach((uri, age) => lift(vscode.Uri.parse(uri), 0.25 + 0.25 / (age + 1)));
  return lifts;
}

async function rank(
  query: string,
  shelves: FolderNames[],
  job: Job,
  lifts?: Boosts,
): Promise<Ranking['hits']> {
  const ranking = new Ranking(query, MAX_RESULTS, lifts);
  for (const catalog of packsOf(shelves)) {
    ranking.add(catalog);
    if (isDue()) await rest(job, 'Searching');
  }
  return ranking.hits;
}

/** The best of `items`, each once. */
export function best(items: Item[]): Item[] {
  const seen = new Set<string>();
  const isNew = ({ content_source_id: id }: Item): boolean => !seen.has(id) && !!seen.add(id);
  return items
    .toSorted((a, b) => b.score - a.score)
    .filter(isNew)
    .slice(0, MAX_RESULTS);
}

export async function searchPaths(query: string, job: Job): Promise<Found> {
  const items = await findExact(query, job);
  const open = tabUris();
  let note: string | undefined;
  for (const folder of requireFolders()) {
    const { listings, cut } = await everythingIn(folder, job);
    if (cut) note = CUT_NOTE;
    const lifts = liftsIn(folder, open);
    // A query may start with the workspace folder's name, which the paths in it do not.
    const named = query.toLowerCase().startsWith(`${folder.name.toLowerCase()}/`);
    for (const wanted of named ? [query, query.slice(folder.name.length + 1)] : [query]) {
      for (const { folder: shelf, name, score } of await rank(wanted, listings, job, lifts)) {
        items.push(
          itemOf(sourceAt(folder, shelf.path + name), { score, ...explain(wanted, shelf.path, name) }),
        );
      }
    }
  }
  for (const uri of open.filter((tab) => !placeOf(tab) && !isInGitFolder(tab.path))) {
    const [path, name] = split(absolutePath(uri));
    for (const { score } of await rank(query, [{ path, names: [name] }], job)) {
      items.push(itemOf({ kind: 'file', uri: uri.toString() }, { score, ...explain(query, path, name) }));
    }
  }
  return { items: best(items), note };
}
