// What the index knows of a folder, and of a walk through many.
import type { LeftOutKind } from '../../src-shared/protocol';
import { grouped } from '../../src-shared/text';
import type { Entry } from '../workspace/disk';
import { isVersionControlData, VERSION_CONTROL_DATA } from '../workspace/path-strings';
import { ignoredBy, matchRule, scopeInside, type Scope } from './ignore-scope';
import type { FolderNames } from './packed-names';
import type { Repository } from './repository';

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
  /** The folder's `changes` when this was begun. */
  changes?: number;
  ignoreFile?: { text: string; stamp?: string };
  /** Set at the root of a repository, and for the workspace folder when that lies inside one. */
  repository?: Repository;
}

/** A folder that may not have been read yet. `scope` holds the rules from the folders above it. */
export interface Folder {
  path: string;
  scope: Scope;
  listing?: Listing;
  /** How many have been reported. */
  changes: number;
}

export interface Walk {
  /** Each folder comes before its subfolders. */
  listings: Listing[];
  /** There were more than `MAX_ENTRIES`. */
  isCut: boolean;
  /** Why files that git tracks may be missing. */
  gitFailure?: string;
}

export function finishedWalk(listings: Listing[], isCut: boolean): Walk {
  const lacksFiles = ({ scope, skipped }: Listing): boolean =>
    scope.gitFailure !== undefined && skipped.some(({ kind }) => kind === 'git-failed');
  return { listings, isCut, gitFailure: listings.find(lacksFiles)?.scope.gitFailure };
}

/** Why a search of this walk may miss files. */
export function noteOn(walk: Walk): string | undefined {
  if (walk.isCut) {
    return `Only the first ${grouped(MAX_ENTRIES)} entries are searched. Add rules to ctxbridge.exclude to reach the rest.`;
  }
  return walk.gitFailure && `Some tracked files may be missing, since git failed: ${walk.gitFailure}`;
}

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
