import type { LeftOut } from '../../src-shared/protocol';
import type { SetName } from '../../src-shared/source-kinds';
import { filesMatching } from '../index/folder-contents';
import { findSet, folderUriOf, type NamedSet } from '../index/sets';
import type { Job } from '../pace';
import { digestOf } from '../text/digest';
import type { Place } from '../workspace/paths';
import { nothingToGive, type Content, type RawSection } from './content';
import { causesIn, sectionsOfFiles } from './file-sections';

export async function gather(wanted: SetName, job: Job): Promise<Content> {
  const { name } = wanted;
  const set = findSet(wanted);
  if (!set) throw nothingToGive(`There is no set named "${name}". Type @set: to choose one.`);
  if (set.fault) throw nothingToGive(set.fault);
  const digest = digestOf(set.instructions);
  if (wanted.digest !== undefined && wanted.digest !== digest) {
    throw nothingToGive(
      `The instructions of the set "${name}" have changed. Type @set:${name} to read them first.`,
    );
  }
  const { places, leftOut } = await filesMatching(set.files, set.level.folders, job);
  const source = { kind: 'set', name, folder: folderUriOf(set), digest } as const;
  return {
    sections: sectionsOf(set, places, leftOut, job),
    leftOut,
    source,
    sent: { group: source, patterns: set.files },
  };
}

async function* sectionsOf(
  set: NamedSet,
  places: Place[],
  leftOut: LeftOut[],
  job: Job,
): AsyncGenerator<RawSection> {
  // In a fence, no line of theirs can pass for the block's end.
  if (set.instructions) yield { header: ['Instructions:'], language: 'markdown', text: set.instructions };
  const given = yield* sectionsOfFiles(places, leftOut, job);
  if (given > 0 || set.instructions) return;
  throw nothingToGive(
    `The set "${set.name}" gives no file.${causesIn(leftOut)} Change it in ctxbridge.sets.`,
  );
}
