// All the files that a query chooses: by patterns, or by what they hold.
import type { LeftOut } from '../../src-shared/protocol';
import type { WithQuery } from '../../src-shared/source-kinds';
import { splitPatterns } from '../index/file-patterns';
import { filesMatching } from '../index/folder-contents';
import type { Job } from '../pace';
import { placesFoundBy } from '../search/matching-files';
import { requireFolders } from '../workspace/access';
import type { Place } from '../workspace/paths';
import { nothingToGive, type Content, type RawSection } from './content';
import { causesIn, sectionsOfFiles } from './file-sections';

export async function gather(source: WithQuery, job: Job): Promise<Content> {
  const notes = new Set<string>();
  const found = await placesFoundBy(source.query, notes, job);
  if (!found) {
    const patterns = splitPatterns(source.query);
    const { places, leftOut } = await filesMatching(patterns, requireFolders(), job);
    const group = { kind: 'matching', ...source } as const;
    return { sections: sectionsOf(places, leftOut, job), leftOut, sent: { group, patterns } };
  }
  const leftOut = [...notes].map((reason): LeftOut => ({ path: source.query, kind: 'too-many', reason }));
  return { sections: sectionsOf(found, leftOut, job), leftOut };
}

async function* sectionsOf(places: Place[], leftOut: LeftOut[], job: Job): AsyncGenerator<RawSection> {
  const given = yield* sectionsOfFiles(places, leftOut, job);
  if (given === 0) throw nothingToGive(`No matching file can be given.${causesIn(leftOut)}`);
}
