// What a set has to list to give the same as some Sources, and what of them it cannot keep.
import { BridgeError, isRefusal } from '../../src-shared/errors';
import { hasWildcard } from '../../src-shared/query';
import { holdsFiles, type Source } from '../../src-shared/source-kinds';
import { splitPatterns } from '../index/file-patterns';
import { filesMatching, skippedOnTheWay } from '../index/folder-contents';
import { FolderFiles } from '../index/folder-files';
import { findSet, type Level } from '../index/sets';
import { UNWATCHED } from '../pace';
import { parseUri, requireFolders } from '../workspace/access';
import { identityOf } from '../workspace/item-of';
import { isVersionControlData } from '../workspace/path-strings';
import { originOf, placeOf, type Place } from '../workspace/paths';
import { placesFoundBy } from './by-text';

/** A place whose `path` may be a pattern, or end in lines. */
interface Member extends Place {
  /** It comes from a set of all the workspace folders, and needs no folder's name before it. */
  isFromTop?: boolean;
  /** As `*.py` and `!tests` do, it holds at any depth. */
  isAnywhere?: boolean;
}

export interface Chosen {
  /** A list for each Source, since one's exclusions do not hold for another. */
  members: Member[][];
  /** Those of the sets among the Sources. */
  instructions: string;
  /** Names what the set will not give as it was. */
  unkept: string[];
}

function patternsIn(folders: Level['folders'], patterns: string[]): Member[] {
  return patterns.flatMap((path) => {
    const isAnywhere = (path.startsWith('!') || hasWildcard(path)) && !/[/\\]./.test(path);
    return folders.map((folder) => ({ folder, path, isAnywhere, isFromTop: folders.length > 1 }));
  });
}

/** A pattern that starts with `!` would exclude the file. */
const memberAt = ({ folder, path }: Place, ending = ''): Member => ({
  folder,
  path: path === '' ? './' : path.replace(/^!/, './!') + ending,
});

function placeOfSource(source: Source): Place | undefined {
  const place =
    'uri' in source && holdsFiles(source) ? placeOf(originOf(parseUri(source.uri)).file) : undefined;
  return place && !isVersionControlData(place.path) ? place : undefined;
}

async function membersOf(source: Source): Promise<Member[]> {
  if (source.kind === 'matching') {
    // A search is kept as the files that it finds now.
    const found = await placesFoundBy(source.query, new Set(), UNWATCHED);
    return (
      found?.map((place) => memberAt(place)) ?? patternsIn(requireFolders(), splitPatterns(source.query))
    );
  }
  if (source.kind === 'set') {
    const set = findSet(source);
    return set ? patternsIn(set.level.folders, set.files) : [];
  }
  const place = placeOfSource(source);
  if (!place) return [];
  if (source.kind === 'file') return [memberAt(place)];
  if (source.kind !== 'snippet') return [memberAt(place, '/')];
  const { revision, cell } = originOf(parseUri(source.uri));
  return [memberAt(place, revision || cell ? '' : `:${source.startLine}-${source.endLine}`)];
}

/** What the user picks by name is served in spite of rules that hold for a set. */
async function whyNotAsItWas(source: Source): Promise<string | undefined> {
  const place = placeOfSource(source);
  if (!place || !('uri' in source)) return undefined;
  const skipped = await skippedOnTheWay(place.folder, place.path, UNWATCHED);
  if (skipped || source.kind === 'folder' || source.kind === 'codebase') return skipped?.reason;
  const file = await new FolderFiles(place.folder.uri).read(place.path);
  if (isRefusal(file)) return file.reason;
  const { revision, cell } = originOf(parseUri(source.uri));
  if (revision || cell) return 'kept as the whole file of today';
  const hasColumns = source.kind === 'snippet' && ((source.startColumn ?? 1) > 1 || source.endColumn);
  return hasColumns ? 'kept as whole lines' : undefined;
}

/** Call it before `chosenFrom`, which may take a while. */
export function requireSavable(sources: Source[]): void {
  requireFolders();
  if (sources.some((source) => placeOfSource(source) ?? ['set', 'matching'].includes(source.kind))) return;
  throw new BridgeError(
    'NOTHING_TO_GIVE',
    'A set holds files and folders of the workspace. Choose some first.',
  );
}

export async function chosenFrom(sources: Source[]): Promise<Chosen> {
  const members: Member[][] = [];
  const instructions = new Set<string>();
  const unkept = new Set<string>();
  for (const source of sources) {
    const own = await membersOf(source);
    const set = source.kind === 'set' ? findSet(source) : undefined;
    const { label } = identityOf(source);
    const why = await whyNotAsItWas(source);
    members.push(own);
    if (set?.instructions) instructions.add(set.instructions);
    else if (own.length === 0) unkept.add(label);
    if (why) unkept.add(`${label} (${why})`);
  }
  return { members, instructions: [...instructions].join('\n\n'), unkept: [...unkept] };
}

export const covers = ({ folders }: Level, { members }: Chosen): boolean =>
  members.flat().every(({ folder }) => folders.some(({ index }) => index === folder.index));

function patternAt({ folders }: Level, { folder, path, isFromTop, isAnywhere }: Member): string {
  if (folders.length < 2 || isFromTop) return path;
  return path.replace(
    /^(!?)(\.\/)?/,
    (_, sign: string) => `${sign}${folder.name}/${isAnywhere ? '**/' : ''}`,
  );
}

/**
 * The patterns for the chosen Sources, to follow the `earlier` ones of a set. Beside `!tests`, the folder `qa/tests/`
 * would give nothing, so its files are then named last, where a full name wins over an exclusion.
 */
export async function patternsFor(
  level: Level,
  { members }: Chosen,
  earlier: string[] = [],
): Promise<string[]> {
  const lists = members.map((own) => own.map((member) => patternAt(level, member)));
  const patterns = [...new Set(lists.flat())];
  const all = [...earlier, ...patterns];
  if (!all.some((pattern) => pattern.startsWith('!'))) return patterns;
  async function namesChosenBy(some: string[]): Promise<string[]> {
    const { places } = await filesMatching(some, level.folders, UNWATCHED);
    return places.map((place) => patternAt(level, memberAt(place)));
  }
  const given = new Set(await namesChosenBy(all));
  const lost = new Set<string>();
  for (const list of [earlier, ...lists]) {
    for (const name of await namesChosenBy(list)) if (!given.has(name)) lost.add(name);
  }
  return [...patterns.filter((pattern) => !lost.has(pattern)), ...lost];
}
