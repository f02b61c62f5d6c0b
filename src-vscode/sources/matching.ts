// All the files that a query chooses: by patterns, or by what they hold.
import type { LeftOut } from '../../src-shared/protocol';
import { parseQuery } from '../../src-shared/query';
import type { WithQuery } from '../../src-shared/source-kinds';
import { splitPatterns } from '../index/file-patterns';
import { filesMatching } from '../index/folder-contents';
import { checkedWalkOf } from '../index/watched-index';
import type { Job } from '../pace';
import { matchingFiles } from '../search/by-text';
import { requireFolders } from '../workspace/access';
import type { Place } from '../workspace/paths';
import { nothingToGive, type Content, type RawSection } from './content';
import { causesIn, sectionsOfFiles } from './file-sections';

export async function gather(source: WithQuery, job: Job): Promise<Content> {
  const query = parseQuery(source.query);
  if (query.form !== 'text' && query.form !== 're') {
    const patterns = splitPatterns(source.query);
    const { places, leftOut } = await filesMatching(patterns, requireFolders(), job);
    const group = { kind: 'matching', ...source } as const;
    return { sections: sectionsOf(places, leftOut, job), leftOut, sent: { group, patterns } };
  }
  const notes = new Set<string>();
  const places: Place[] = [];
  for await (const { folder, path } of matchingFiles(query.form, query.pattern, notes, job, {
    walkOf: checkedWalkOf,
  })) {
    if (folder) places.push({ folder, path });
  }
  const leftOut = [...notes].map((reason): LeftOut => ({ path: source.query, kind: 'too-many', reason }));
  return { sections: sectionsOf(places, leftOut, job), leftOut };
}

async function* sectionsOf(places: Place[], leftOut: LeftOut[], job: Job): AsyncGenerator<RawSection> {
  const given = yield* sectionsOfFiles(places, leftOut, job);
  if (given === 0) throw nothingToGive(`No matching file can be given.${causesIn(leftOut)}`);
}
