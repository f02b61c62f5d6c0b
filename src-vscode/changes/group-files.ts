import type { Source } from '../../src-shared/source-kinds';
import { filesMatching, openFolder } from '../index/folder-contents';
import { filesInTreeOrder } from '../index/listing';
import { findSet } from '../index/sets';
import { indexOf } from '../index/watched-index';
import type { Job } from '../pace';
import { parseUri } from '../workspace/access';
import { workspaceFolders, type Place } from '../workspace/paths';

/** The files that a folder or a set has now. One that is gone has none. */
export async function filesOfGroup(group: Source, patterns: string[], job: Job): Promise<Place[]> {
  if (group.kind === 'set') {
    const set = findSet(group);
    return set ? (await filesMatching(patterns, set.level.folders, job)).places : [];
  }
  if (group.kind === 'matching') return (await filesMatching(patterns, workspaceFolders(), job)).places;
  const opened =
    'uri' in group ? await openFolder(parseUri(group.uri), job).catch(() => undefined) : undefined;
  job.signal.throwIfAborted();
  if (!opened) return [];
  const { folder, listing } = opened;
  const { listings } = await indexOf(folder).walk(listing.path, job);
  return filesInTreeOrder(listings).map((path) => ({ folder, path }));
}
