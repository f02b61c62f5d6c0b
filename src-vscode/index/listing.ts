// What the index knows of one folder, the order of its names, and which reported changes put it out of date.
import type { LeftOutKind } from '../../src-shared/protocol';
import { grouped } from '../../src-shared/text';
import type { Job } from '../pace';
import type { Entry } from '../workspace/disk';
import { folded } from '../workspace/file-identity';
import { isVersionControlData, VERSION_CONTROL_DATA } from '../workspace/path-strings';
import { ignoredBy, matchRule, scopeInside, type RepositoryRules, type Scope } from './ignore-scope';
import type { FolderNames } from './packed-names';

export const MAX_ENTRIES = 1_000_000;

/** An entry of a folder that is not among its `names`. A subfolder's name ends in a slash. */
export interface Skipped {
  name: string;
  /** What is on the disk. An ignored link is a `link` here, and `ignored` as its `kind`. */
  entryKind: Entry['kind'];
  kind: LeftOutKind;
  reason: string;
}

/** One folder as it was last read. `names` is in tree order. */
export interface Listing extends FolderNames {
  subfolders: Map<string, Folder>;
  skipped: Skipped[];
  /** The rules for its entries, its own `.gitignore` included. */
  scope: Scope;
  /** Why it could not be read. */
  unreadable?: string;
  stamp?: string;
  /** When its names were last seen on the disk. */
  listedAt?: number;
  /** The folder's `changes` when the reading of this listing began. */
  changes?: number;
  ignoreFile?: { text: string; stamp?: string };
  /** Set at the root of a repository, and for the workspace folder when that lies inside one. */
  repository?: RepositoryRules;
}

/** A folder that may not have been read yet. `scope` holds the rules from the folders above it. */
export interface Folder {
  path: string;
  scope: Scope;
  listing?: Listing;
  /** Counts the reported changes. Raising it marks the folder: a listing with a lower count is out of date. */
  changes: number;
}

export interface Walk {
  /** Each folder comes before its subfolders. */
  listings: Listing[];
  /** There were more than `MAX_ENTRIES`. */
  isCut: boolean;
  /** Why a search of this walk may miss files. */
  note?: string;
}

export function finishedWalk(listings: Listing[], isCut: boolean): Walk {
  if (isCut) {
    const note = `Only the first ${grouped(MAX_ENTRIES)} entries are searched. Add rules to ctxbridge.exclude to reach the rest.`;
    return { listings, isCut, note };
  }
  const lacksFiles = ({ scope, skipped }: Listing): boolean =>
    scope.gitFailure !== undefined && skipped.some(({ kind }) => kind === 'git-failed');
  const failure = listings.find(lacksFiles)?.scope.gitFailure;
  const note = failure && `Some tracked files may be missing, since git failed: ${failure}`;
  return { listings, isCut, note };
}

/** Puts an entry among the listing's `names`, or else among its `skipped`, with the reason. */
export function addEntry(
  listing: Listing,
  entry: Entry,
  isCvsData: boolean,
  knownSubfolders?: Map<string, Folder>,
): void {
  const { path, scope, skipped } = listing;
  const entryKind = entry.kind;
  const name = entryKind === 'folder' ? `${entry.name}/` : entry.name;
  const match = matchRule(scope, path, name);
  if (isCvsData || isVersionControlData(path + entry.name)) {
    skipped.push({ name, entryKind, kind: 'git-data', reason: VERSION_CONTROL_DATA });
  } else if (match?.gitFailure) {
    const reason = `git failed, so whether it is tracked is not known: ${match.gitFailure}`;
    skipped.push({ name, entryKind, kind: 'git-failed', reason });
  } else if (match && !match.kept) {
    skipped.push({ name, entryKind, kind: 'ignored', reason: ignoredBy(match.verdict) });
  } else if (entryKind === 'link') {
    skipped.push({ name, entryKind, kind: 'link', reason: 'a link' });
  } else if (entryKind === 'special') {
    skipped.push({ name, entryKind, kind: 'special', reason: 'not a regular file' });
  } else if (entryKind === 'file') {
    listing.names.push(name);
  } else {
    listing.names.push(name);
    const subfolder = knownSubfolders?.get(name) ?? {
      path: path + name,
      scope: scopeInside(scope, match?.verdict),
      changes: 0,
    };
    listing.subfolders.set(name, subfolder);
  }
}

const SORTED_AT_ONCE = 4096;

type KeyedEntry = Entry & { key: string };

function withKey({ name, kind }: Entry): KeyedEntry {
  const group = kind === 'folder' ? '0' : '1';
  return { name, kind, key: group + name.toLowerCase() };
}

function byKey(a: KeyedEntry, b: KeyedEntry): number {
  if (a.key === b.key) return a.name < b.name ? -1 : 1;
  return a.key < b.key ? -1 : 1;
}

/**
 * Tree order: subfolders, then files, each by name and whatever the case. A long list is sorted in halves and merged,
 * so that the work can pause.
 */
export async function entriesInTreeOrder(entries: Entry[], job: Job): Promise<KeyedEntry[]> {
  if (entries.length <= SORTED_AT_ONCE) return entries.map(withKey).sort(byKey);
  const middle = Math.floor(entries.length / 2);
  const left = await entriesInTreeOrder(entries.slice(0, middle), job);
  const right = await entriesInTreeOrder(entries.slice(middle), job);
  await job.pause('Sorting');
  // V8's sort finds the two runs, and only merges them.
  return left.concat(right).sort(byKey);
}

/** The paths of all the files in a walk's folders. Those of a folder come after those of its subfolders. */
export function filesInTreeOrder(folders: FolderNames[]): string[] {
  const namesByPath = new Map(folders.map(({ path, names }) => [path, names]));
  const files: string[] = [];
  function addFilesOf(path: string): void {
    for (const name of namesByPath.get(path) ?? []) {
      if (name.endsWith('/')) addFilesOf(path + name);
      else files.push(path + name);
    }
  }
  addFilesOf(folders[0]?.path ?? '');
  return files;
}

/** What the watcher reports. A file that is `altered` leaves its folder's names as they were. */
export type ReportedChange = 'altered' | 'came-or-went';

/** The names from `root` down to `path`, if it may lie there. macOS's watcher composes names that the disk does not. */
export function stepsBelow(root: string, path: string): string[] | undefined {
  const rootSteps = root.split('/').filter(Boolean);
  const steps = path.split('/').filter(Boolean);
  const start = steps.slice(0, rootSteps.length).join('/');
  return folded(start) === folded(rootSteps.join('/')) ? steps.slice(rootSteps.length) : undefined;
}

/** The subfolder named `step`, `skipped` if the index leaves it out, or nothing if the index does not know it. */
function subfolderOf({ listing }: Folder, step: string): Folder | 'skipped' | undefined {
  if (!listing) return undefined;
  const name = `${step}/`;
  const exact = listing.subfolders.get(name);
  if (exact) return exact;
  if (listing.skipped.some((entry) => entry.name === name)) return 'skipped';
  // Only a name with accents has a second spelling. One checkout reports thousands of others.
  if (!/[^\0-\x7f]/.test(name)) return undefined;
  return [...listing.subfolders].find(([known]) => folded(known) === folded(name))?.[1];
}

/**
 * Marks the listings that a change at `steps` below `root` has put out of date, and says whether there are any.
 * A new `src/a.ts` marks `src/`. An edit to it marks nothing, nor does a new file in an ignored folder.
 */
export function markChanged(root: Folder, steps: string[], change: ReportedChange): boolean {
  const name = steps.at(-1);
  let folder = root;
  for (const [depth, step] of steps.slice(0, -1).entries()) {
    const subfolder = subfolderOf(folder, step);
    if (subfolder === 'skipped' && !(step === '.git' && bearsOnRules(steps.slice(depth + 1)))) return false;
    if (subfolder === 'skipped' || !subfolder) {
      folder.changes++;
      return true;
    }
    folder = subfolder;
  }
  const itself = name === undefined ? root : folder.listing?.subfolders.get(`${name}/`);
  if (itself) itself.changes++;
  if (change === 'altered' && name !== '.gitignore') return itself !== undefined;
  folder.changes++;
  // A folder that was replaced is reported without its children.
  if (itself) itself.listing = undefined;
  return true;
}

/** The files in `.git` that say what is tracked or ignored. */
const bearsOnRules = (stepsInGit: string[]): boolean =>
  /^(index|config|info\/exclude)$/.test(stepsInGit.join('/'));

/** Marks the listings that may change because git has begun or ceased to track the file at `steps`. */
export function markRetracked(top: Folder, steps: string[]): void {
  let folder = top;
  for (const step of steps.slice(0, -1)) {
    const subfolder = subfolderOf(folder, step);
    if (subfolder === 'skipped' || !subfolder) break;
    // An ignored folder is listed only while it holds a tracked file.
    if (subfolder.scope.hiddenBy) folder.changes++;
    folder = subfolder;
  }
  folder.changes++;
}
