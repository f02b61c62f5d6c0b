import { messageOf } from '../../src-shared/errors';
import type { LeftOut } from '../../src-shared/protocol';
import { lineRange } from '../../src-shared/query';
import type { SetName } from '../../src-shared/source-kinds';
import { uriOf } from '../changes/current-files';
import { filesMatching } from '../index/folder-contents';
import { findSet, folderUriOf, type NamedSet } from '../index/sets';
import type { Job } from '../pace';
import { digestOf } from '../text/digest';
import type { Place } from '../workspace/paths';
import { nothingToGive, type Content, type RawSection } from './content';
import { causesIn, sectionsOfFiles } from './file-sections';
import { sectionOfLines } from './snippet';

const RANGE = /^([^!].*):(\d{1,9})(?:-(\d{1,9}))?$/s;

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
  const { places, leftOut: unmatched } = await filesMatching(set.files, set.level.folders, job);
  // `a.py:10-20` is a range only if no file has that name.
  const isRange = ({ kind, path }: LeftOut): boolean => kind === 'no-match' && RANGE.test(path);
  const ranges = unmatched.filter(isRange).map(({ path }) => path);
  const leftOut = unmatched.filter((entry) => !isRange(entry));
  const source = { kind: 'set', name, folder: folderUriOf(set), digest } as const;
  return {
    sections: sectionsOf(set, places, ranges, leftOut, job),
    leftOut,
    source,
    sent: { group: source, patterns: set.files },
  };
}

/** Lines of a file are held to the rules for the whole of it. `whole` are the files that the set gives anyway. */
async function sectionsOfRange(
  range: string,
  { level }: NamedSet,
  whole: Place[],
  leftOut: LeftOut[],
  job: Job,
): Promise<RawSection[]> {
  const [, name = '', first = '', last = first] = RANGE.exec(range) ?? [];
  const found = await filesMatching([name], level.folders, job);
  leftOut.push(...found.leftOut);
  const isGiven = ({ folder, path }: Place): boolean =>
    whole.some((one) => one.folder === folder && one.path === path);
  const sections: RawSection[] = [];
  for await (const { gives } of sectionsOfFiles(
    found.places.filter((place) => !isGiven(place)),
    leftOut,
    job,
  )) {
    if (!gives) continue;
    const lines = { uri: uriOf(gives).toString(), ...lineRange(first, last) };
    try {
      sections.push((await sectionOfLines({ kind: 'snippet', ...lines })).section);
    } catch (error) {
      leftOut.push({ path: range, kind: 'no-match', reason: messageOf(error) });
    }
  }
  return sections;
}

async function* sectionsOf(
  set: NamedSet,
  places: Place[],
  ranges: string[],
  leftOut: LeftOut[],
  job: Job,
): AsyncGenerator<RawSection> {
  // In a fence, no line of theirs can pass for the block's end.
  if (set.instructions) yield { header: ['Instructions:'], language: 'markdown', text: set.instructions };
  let given = yield* sectionsOfFiles(places, leftOut, job);
  for (const range of ranges) {
    const sections = await sectionsOfRange(range, set, places, leftOut, job);
    given += sections.length;
    yield* sections;
  }
  if (given > 0 || set.instructions) return;
  throw nothingToGive(
    `The set "${set.name}" gives no file.${causesIn(leftOut)} Change it in ctxbridge.sets.`,
  );
}
