import path from 'node:path';
import type * as vscode from 'vscode';
import type { Job } from '../../src-shared/peer';
import type { Item } from '../../src-shared/protocol';
import { WHOLE_NAME } from '../../src-shared/search/rank';
import { everythingIn, indexOf } from '../index/cache';
import { ignoredBy } from '../index/ignore-scope';
import { isDue, rest } from '../pace';
import { credentialPathOf, isServable, parseUri, requireFolders } from '../workspace/access';
import { itemOf, sourceAt } from '../workspace/items';
import { absolutePath, uriIn } from '../workspace/paths';

/** What a typed path may mean in `folder`: it can be full, or start with the folder's name, or with neither. */
function readings(folder: vscode.WorkspaceFolder, typed: string): string[] {
  const tidy = path.posix.normalize(typed.replaceAll('\\', '/'));
  return ['', `${folder.name}/`, `${absolutePath(folder.uri)}/`, '/']
    .filter((prefix) => tidy.toLowerCase().startsWith(prefix.toLowerCase()))
    .map((prefix) => tidy.slice(prefix.length).replace(/\/$/, ''))
    .filter((inFolder) => inFolder && !/^(\/|\.\.?(\/|$))/.test(inFolder));
}

/** Follows `inFolder` through the listings, ignored ones too, noting the first reason to pass it over. */
async function lookUp(folder: vscode.WorkspaceFolder, inFolder: string, job: Job): Promise<Item | undefined> {
  const index = indexOf(folder);
  let found = '';
  let ignored: string | undefined;
  try {
    // One call settles the usual case, in which nothing is there.
    const { kind } = await index.disk.stat(inFolder);
    if (kind === 'special' || !(await isServable(uriIn(folder, inFolder)))) return undefined;
    for (const step of (kind === 'folder' ? `${inFolder}/` : inFolder).match(/[^/]+\/?/g) ?? []) {
      const { names, skipped, folders, scope } = await index.list(found, job);
      const skip = skipped.find(({ name }) => name === step || `${name}/` === step);
      // A case-blind disk finds a file under a spelling that is not its own; fuzzy search has that one.
      if (!skip && !names.includes(step)) return undefined;
      const hiddenBy = folders.get(step)?.scope.hiddenBy ?? scope.hiddenBy;
      ignored ??=
        skip?.reason ?? (hiddenBy && !scope.tracked.has(inFolder) ? ignoredBy(hiddenBy) : undefined);
      found += step;
    }
  } catch {
    job.signal.throwIfAborted();
    return undefined;
  }
  // The whole of a name that is ignored still ranks below the whole of one that is not.
  return itemOf(sourceAt(folder, found), {
    ignored,
    score: WHOLE_NAME + (ignored ? -1000 : 1000),
    matched: Array.from(found, (_, at) => at),
  });
}

/** The files and folders at exactly this path, ignored or not. */
export async function findExact(typed: string, job: Job): Promise<Item[]> {
  const items: Item[] = [];
  for (const folder of requireFolders()) {
    for (const inFolder of readings(folder, typed))
      items.push(...[await lookUp(folder, inFolder, job)].flatMap((item) => item ?? []));
  }
  return items;
}

/** The only file whose path ends in `tail`. A reply often leaves off the leading folders. */
async function findByTail(tail: string, job: Job): Promise<Item[]> {
  const name = path.posix.basename(tail);
  const items: Item[] = [];
  for (const folder of requireFolders()) {
    for (const listing of (await everythingIn(folder, job)).listings) {
      const file = listing.path + name;
      if (listing.names.includes(name) && file.endsWith(`/${tail}`))
        items.push(itemOf(sourceAt(folder, file)));
      if (items.length > 1) return [];
    }
  }
  return items;
}

/** What a reply's paths may be granted as. A model cannot ask for an ignored or a credential file. */
export async function findMentioned(paths: string[], job: Job): Promise<Item[]> {
  const items = new Map<string, Item>();
  for (const typed of paths) {
    if (isDue()) await rest(job, 'Searching');
    const exact = await findExact(typed, job);
    for (const item of exact.length ? exact : await findByTail(typed, job)) {
      // A bare word such as `test` is more often a word than a request for the folder.
      if (item.source.kind === 'folder' && !/[/\\]/.test(typed)) continue;
      if (!item.ignored && !credentialPathOf(parseUri(item.uri ?? '')))
        items.set(item.content_source_id, { ...item, matched: undefined });
    }
  }
  return [...items.values()];
}
