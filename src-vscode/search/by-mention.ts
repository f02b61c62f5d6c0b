// What a reply names: files, some of their lines, and functions.
import path from 'node:path';
import type { Item } from '../../src-shared/protocol';
import { parseQuery } from '../../src-shared/query';
import { checkedWalks, type WalkOf } from '../index/cache';
import type { Job } from '../pace';
import { credentialPathOf, parseUri, requireFolders } from '../workspace/access';
import { excerptOfLines } from '../workspace/excerpt';
import { itemOf, sourceAt } from '../workspace/items';
import { findByExactPath } from './by-path';
import { findNamed } from './by-reference';

/** The only file whose path ends in `ending`. A reply often leaves off the leading folders. */
async function findByEnding(ending: string, walkOf: WalkOf): Promise<Item[]> {
  const name = path.posix.basename(ending);
  const items: Item[] = [];
  for (const folder of requireFolders()) {
    const { listings } = await walkOf(folder);
    for (const listing of listings) {
      const file = listing.path + name;
      if (listing.names.includes(name) && file.endsWith(`/${ending}`)) {
        items.push(itemOf(sourceAt(folder, file)));
      }
      if (items.length > 1) return [];
    }
  }
  return items;
}

/** A model cannot ask for an ignored or a credential file. */
async function filesAt(typed: string, walkOf: WalkOf, job: Job): Promise<Item[]> {
  const exact = await findByExactPath(typed, job);
  const found = exact.length > 0 ? exact : await findByEnding(typed, walkOf);
  // A bare word such as `test` is more often a word than a request for the folder.
  const isWord = ({ source }: Item): boolean => source.kind === 'folder' && !/[/\\]/.test(typed);
  return found
    .filter((item) => !isWord(item) && !item.ignored && !credentialPathOf(parseUri(item.uri ?? '')))
    .map((item) => ({ ...item, matched: undefined }));
}

/** Lines that the file does not have give the file, since the model has counted in some other version. */
async function linesAt(typed: string, walkOf: WalkOf, job: Job): Promise<Item[]> {
  const query = parseQuery(typed);
  if (query.form !== 'lines') return [];
  const items: Item[] = [];
  for (const file of await filesAt(query.path, walkOf, job)) {
    const source = {
      kind: 'snippet',
      uri: file.uri ?? '',
      startLine: query.startLine,
      endLine: query.endLine,
    } as const;
    const found = await excerptOfLines(source).catch(() => undefined);
    items.push(found ? itemOf({ ...source, endLine: found.endLine }) : file);
  }
  return items;
}

export async function findMentioned(paths: string[], names: string[], job: Job): Promise<Item[]> {
  const items: Item[] = [];
  const walkOf = checkedWalks(job);
  for (const typed of paths) {
    await job.pause('Searching');
    const files = await filesAt(typed, walkOf, job);
    items.push(...(files.length > 0 ? files : await linesAt(typed, walkOf, job)));
  }
  if (names.length > 0)
    items.push(
      ...(await findNamed(
        names,
        items.map(({ uri = '' }) => uri),
        job,
      )),
    );
  return [...new Map(items.map((item) => [item.content_source_id, item])).values()];
}
