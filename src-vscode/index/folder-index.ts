import type { Job } from '../../src-shared/peer';
import type { LeftOutKind } from '../../src-shared/protocol';
import type { FolderNames } from '../../src-shared/search/packed-names';
import { count } from '../../src-shared/text';
import { causeOf, type Disk, type Entry } from '../files/disk';
import { stepsOf } from '../files/path-strings';
import { ignoreFactsAt, type IgnoreFacts } from '../git/ignore-facts';
import { isDue, rest } from '../pace';
import {
  ignoredBy,
  matchRule,
  outermostScope,
  scopeInside,
  scopeOfRepository,
  withIgnoreFile,
  type Scope,
} from './ignore-scope';
import { markChanged, type Change } from './reported-changes';
import { entriesInTreeOrder } from './tree-order';

export const MAX_ENTRIES = 1_000_000;
const MAX_IGNORE_FILE_BYTES = 4 * 1024 * 1024;
/** Reading the clock for every entry would cost more than the entry does. */
const ENTRIES_BETWEEN_RESTS = 512;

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
  /** The folder's `changes` when this was begun. */
  changes?: number;
  ignoreFile?: { text: string; stamp?: string };
  /** Set at the root of a repository, and for the workspace folder when that lies inside one. */
  ignoreFacts?: IgnoreFacts;
}

/** A folder that may not have been read yet. `scope` holds the rules from the folders above it. */
interface Folder {
  path: string;
  scope: Scope;
  listing?: Listing;
  /** How many the watcher has reported. */
  changes: number;
}

export interface Walk {
  /** Each folder comes before its subfolders. */
  listings: Listing[];
  /** There were more than `MAX_ENTRIES`. */
  isCut: boolean;
}

/** Why files that git tracks may be missing from a walk. */
function gitFailureIn({ listings }: Walk): string | undefined {
  const lacksFiles = ({ scope, skipped }: Listing): boolean =>
    scope.gitFailure !== undefined && skipped.some(({ kind }) => kind === 'git-failed');
  return listings.find(lacksFiles)?.scope.gitFailure;
}

/** Why a search of this walk may miss files. */
export function noteOn(walk: Walk): string | undefined {
  if (walk.isCut) {
    return `Only the first ${MAX_ENTRIES.toLocaleString('en-US')} entries are searched. Add rules to ctxbridge.exclude to reach the rest.`;
  }
  const failure = gitFailureIn(walk);
  return failure && `Some tracked files may be missing, since git failed: ${failure}`;
}

/**
 * The names under one workspace folder, with ignore rules applied. A listing is reused only while its
 * stamps hold, so an answer is true whether or not a watcher has reported.
 * The path of a folder ends in a slash, and that of the workspace folder is `''`.
 */
export class FolderIndex {
  private readonly root: Folder;

  constructor(
    readonly disk: Disk,
    exclude: string[],
    private readonly gitProgram: () => string,
  ) {
    this.root = { path: '', scope: outermostScope(exclude), changes: 0 };
  }

  /** Takes the watcher's word, whatever the stamps say. `steps` are the names down to what has changed. */
  noteChange(steps: string[], change: Change): void {
    markChanged(this.root, steps, change);
  }

  /** A folder that is asked for by name is entered although it is ignored. */
  async list(path: string, job: Job): Promise<Listing> {
    let listing = await this.refresh(this.root, job);
    for (const name of stepsOf(path)) {
      let folder = listing.subfolders.get(name);
      if (!folder || folder.scope.hiddenBy) {
        const subpath = listing.path + name;
        folder = { path: subpath, scope: scopeInside(listing.scope, subpath), changes: 0 };
      }
      listing = await this.refresh(folder, job);
    }
    return listing;
  }

  /** Every listing at and below `path`. */
  async walk(path: string, job: Job): Promise<Walk> {
    const listings: Listing[] = [];
    const pending: Folder[] = [];
    let entries = 0;
    let listing = await this.list(path, job);
    while (entries + listing.names.length <= MAX_ENTRIES) {
      entries += listing.names.length;
      listings.push(listing);
      for (const subfolder of [...listing.subfolders.values()].reverse()) pending.push(subfolder);
      const next = pending.pop();
      if (!next) return { listings, isCut: false };
      if (isDue()) await rest(job, `Listed ${count(entries, 'file')}`);
      listing = await this.refresh(next, job);
    }
    listings.push({ ...listing, names: listing.names.slice(0, MAX_ENTRIES - entries) });
    return { listings, isCut: true };
  }

  /** The folder's last listing if that still holds, and otherwise a new one. */
  private async refresh(folder: Folder, job: Job): Promise<Listing> {
    try {
      const { stamp, size } = await this.disk.stat(folder.path);
      const { listing: last, changes } = folder;
      const isUnchanged = last && stamp && stamp === last.stamp && changes === last.changes;
      if (isUnchanged && (await this.rulesHold(last))) return last;
      folder.listing = { ...(await this.read(folder, size, job)), stamp, changes };
      return folder.listing;
    } catch (error) {
      job.signal.throwIfAborted();
      const { path, scope } = folder;
      return { path, scope, names: [], subfolders: new Map(), skipped: [], unreadable: causeOf(error) };
    }
  }

  /** Rules can change while the folder's own stamp does not. */
  private async rulesHold({ path, ignoreFile, ignoreFacts }: Listing): Promise<boolean> {
    const mayHaveFacts = ignoreFacts !== undefined || path === '';
    if (mayHaveFacts && ignoreFacts !== (await this.ignoreFactsAt(path))) return false;
    if (!ignoreFile) return true;
    if (!ignoreFile.stamp) return false;
    const { stamp } = await this.disk.stat(`${path}.gitignore`);
    return stamp === ignoreFile.stamp;
  }

  private async ignoreFactsAt(path: string): Promise<IgnoreFacts | undefined> {
    const { localRoot } = this.disk;
    return localRoot ? ignoreFactsAt(`${localRoot}/${path}`, this.gitProgram) : undefined;
  }

  private async readIgnoreFile(path: string): Promise<Listing['ignoreFile']> {
    try {
      const { stamp } = await this.disk.stat(path);
      const bytes = await this.disk.read(path, MAX_IGNORE_FILE_BYTES);
      return { stamp, text: typeof bytes === 'number' ? '' : new TextDecoder().decode(bytes) };
    } catch {
      return { text: '' };
    }
  }

  private async read(folder: Folder, size: number, job: Job): Promise<Listing> {
    const { path, listing: last } = folder;
    const entries = await this.disk.list(path, size);
    const hasIgnoreFile = entries.some(({ name, kind }) => name === '.gitignore' && kind === 'file');
    const ignoreFile = hasIgnoreFile ? await this.readIgnoreFile(`${path}.gitignore`) : undefined;
    const mayHaveFacts = path === '' || entries.some(({ name }) => name === '.git');
    const ignoreFacts = mayHaveFacts ? await this.ignoreFactsAt(path) : undefined;

    // Under the same rules, what is known of the subfolders still holds.
    const hasSameRules = last?.ignoreFacts === ignoreFacts && last?.ignoreFile?.text === ignoreFile?.text;
    const reusable = hasSameRules ? last : undefined;
    const scope = reusable?.scope ?? scopeOf(folder, ignoreFacts, ignoreFile?.text);
    const listing: Listing = {
      path,
      scope,
      names: [],
      subfolders: new Map(),
      skipped: [],
      ignoreFile,
      ignoreFacts,
    };
    let added = 0;
    for (const entry of await entriesInTreeOrder(entries, job)) {
      added++;
      if (added % ENTRIES_BETWEEN_RESTS === 0 && isDue()) await rest(job, `Listing ${path}`);
      addEntry(listing, entry, reusable?.subfolders);
    }
    return listing;
  }
}

function scopeOf({ path, scope: outer }: Folder, facts?: IgnoreFacts, ignoreFileText?: string): Scope {
  const scope = facts ? scopeOfRepository(outer, path, facts) : outer;
  return ignoreFileText === undefined ? scope : withIgnoreFile(scope, path, ignoreFileText);
}

function addEntry(listing: Listing, entry: Entry, knownSubfolders?: Map<string, Folder>): void {
  const { path, scope, skipped } = listing;
  const entryKind = entry.kind;
  const name = entryKind === 'folder' ? `${entry.name}/` : entry.name;
  const match = matchRule(scope, path, name);
  if (entry.name === '.git') {
    skipped.push({ name, entryKind, kind: 'git-data', reason: 'git’s own data' });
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
      scope: scopeInside(scope, path + name, match?.verdict),
      changes: 0,
    };
    listing.subfolders.set(name, subfolder);
  }
}
