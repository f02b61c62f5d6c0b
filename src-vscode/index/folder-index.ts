import { setTimeout } from 'node:timers/promises';
import { count } from '../../src-shared/text';
import { ignoreFactsAt } from '../git/ignore-facts';
import type { Job } from '../pace';
import { causeOf, type Disk } from '../workspace/disk';
import { resolveRealPath } from '../workspace/file-identity';
import { isVersionControlData, stepsOf, VERSION_CONTROL_DATA, withoutSlash } from '../workspace/path-strings';
import {
  outermostScope,
  RepositoryRules,
  scopeInside,
  scopeOfRepository,
  withIgnoreFile,
  type Scope,
} from './ignore-scope';
import {
  addEntry,
  entriesInTreeOrder,
  finishedWalk,
  markChanged,
  markRetracked,
  MAX_ENTRIES,
  type ReportedChange,
  type Folder,
  type Listing,
  type Walk,
} from './listing';

const MAX_IGNORE_FILE_BYTES = 4 * 1024 * 1024;
/** Reading the clock for every entry would cost more than the entry does. */
const ENTRIES_BETWEEN_PAUSES = 512;
/** About half a millisecond of work, which a search that comes meanwhile does not feel. */
const FOLDERS_BETWEEN_PAUSES = 50;
/** With up to this many folders, each search checks every stamp, which is quicker than a watcher's report. */
const FEW_FOLDERS = 50;
/** Some shares leave a folder's times alone when it gains a file, so a stamp vouches for its names only this long. */
const BELIEVE_STAMP_MS = 60_000;

/**
 * The names under one workspace folder, with ignore rules applied. The path of a folder ends in a slash, and that of
 * the workspace folder is `''`.
 *
 * A listing goes out of date in two ways: the watcher reports a change, which marks it, or the stamp of its folder or
 * of its `.gitignore` changes. Neither is enough alone, since watchers miss changes and some disks' stamps do too.
 * `list` and `walk` check both. `quickWalk` runs on every key of a search, so it goes by the marks.
 */
export class FolderIndex {
  private readonly root: Folder;
  /** Grows with every listing that is marked or replaced. */
  private version = 0;
  /** `version` is the one that the walk is good for. */
  private lastQuickWalk?: { walk: Walk; version?: number };

  constructor(
    readonly disk: Disk,
    exclude: string[],
    private readonly gitProgram: () => string,
  ) {
    this.root = { path: '', scope: outermostScope(exclude), changes: 0 };
  }

  /**
   * Takes the watcher's word, whatever the stamps say, and tells whether a listing is now out of date.
   * `steps` are the names down to what has changed.
   */
  noteChange(steps: string[], change: ReportedChange): boolean {
    const hasMarked = markChanged(this.root, steps, change);
    if (hasMarked) this.version++;
    return hasMarked;
  }

  /** A folder that is asked for by name is entered although it is ignored. */
  async list(path: string, job: Job): Promise<Listing> {
    let listing = await this.refresh(this.root, job);
    for (const name of stepsOf(path)) {
      let folder = listing.subfolders.get(name);
      if (!folder || folder.scope.hiddenBy) {
        folder = { path: listing.path + name, scope: scopeInside(listing.scope), changes: 0 };
      }
      listing = await this.refresh(folder, job);
    }
    return listing;
  }

  /** Every listing at and below `path`. */
  async walk(path: string, job: Job): Promise<Walk> {
    return this.walkFrom(await this.list(path, job), job, () => false);
  }

  /**
   * Every listing, with only the marked ones read again. It is the same object while none has changed.
   * No watcher covers git's global rules or those above the folder, so on a local disk the root is always checked.
   */
  async quickWalk(job: Job): Promise<Walk> {
    const believedRoot = !this.disk.localRoot && isUnmarked(this.root) ? this.root.listing : undefined;
    const top = believedRoot ?? (await this.refresh(this.root, job));
    const { version, lastQuickWalk: last } = this;
    const believesMarks = this.mayHaveMissedChanges || !this.disk.localRoot;
    if (believesMarks && last?.version === version && last.walk.listings[0] === top) return last.walk;
    const walk = await this.walkFrom(top, job, (folder) => believesMarks && isUnmarked(folder));
    const isSame =
      last?.walk.listings.length === walk.listings.length &&
      last.walk.listings.every((listing, at) => listing === walk.listings[at]);
    // A repository whose git failed is asked again by the next walk.
    const hasFailure = walk.listings.some(({ repository }) => repository?.facts.failure);
    this.lastQuickWalk = { walk: isSame ? last.walk : walk, version: hasFailure ? undefined : version };
    return this.lastQuickWalk.walk;
  }

  /** True of a large local folder: `quickWalk` takes the watcher's word there, and `checkEveryFolder` can correct it. */
  get mayHaveMissedChanges(): boolean {
    const folders = this.lastQuickWalk?.walk.listings.length ?? 0;
    return this.disk.localRoot !== undefined && folders > FEW_FOLDERS;
  }

  /** Finds what the watcher has missed, and leaves the host free for most of that time. */
  async checkEveryFolder(job: Job): Promise<void> {
    const pending = [this.root];
    for (let checked = 1; pending.length > 0; checked++) {
      if (checked % FOLDERS_BETWEEN_PAUSES === 0) await setTimeout();
      await job.pause();
      const folder = pending.pop()!;
      // What lies past the cut of a full index has never been read.
      if (!folder.listing) continue;
      for (const subfolder of (await this.refresh(folder, job)).subfolders.values()) pending.push(subfolder);
    }
  }

  private async walkFrom(top: Listing, job: Job, isBelieved: (folder: Folder) => boolean): Promise<Walk> {
    const listings: Listing[] = [];
    const pending: Folder[] = [];
    let entries = 0;
    let listing = top;
    while (entries + listing.names.length <= MAX_ENTRIES) {
      entries += listing.names.length;
      listings.push(listing);
      if (listing.subfolders.size > 0) {
        for (const subfolder of [...listing.subfolders.values()].reverse()) pending.push(subfolder);
      }
      const next = pending.pop();
      if (!next) return finishedWalk(listings, false);
      if (next.listing && isBelieved(next)) {
        listing = next.listing;
      } else {
        await job.pause(`Listed ${count(entries, 'file')}`);
        listing = await this.refresh(next, job);
      }
    }
    listings.push({ ...listing, names: listing.names.slice(0, MAX_ENTRIES - entries) });
    return finishedWalk(listings, true);
  }

  /** The folder's last listing if that still holds, and otherwise a new one. */
  private async refresh(folder: Folder, job: Job): Promise<Listing> {
    const { path, scope, listing: last } = folder;
    try {
      const { stamp, size } = await this.disk.stat(path);
      const repository = last?.repository || path === '' ? await this.repositoryAt(folder) : undefined;
      const { changes } = folder;
      const isUnchanged = last && stamp && stamp === last.stamp && changes === last.changes;
      const stampsHold = isUnchanged && repository === last.repository && (await this.ignoreFileHolds(last));
      if (stampsHold && (await this.namesHold(last, size))) return last;
      // A spread would give each listing a hidden class of its own in V8, and make a walk five times as slow.
      folder.listing = Object.assign(await this.read(folder, size, repository, job), { stamp, changes });
    } catch (error) {
      job.signal.throwIfAborted();
      const unreadable = causeOf(error);
      if (folder.listing?.unreadable === unreadable) return folder.listing;
      folder.listing = { path, scope, names: [], subfolders: new Map(), skipped: [], unreadable };
    }
    this.version++;
    return folder.listing;
  }

  /** For a listing whose stamps hold. Once it is old, its names are compared with the disk's all the same. */
  private async namesHold(listing: Listing, size: number): Promise<boolean> {
    const { path, names, skipped, listedAt = 0 } = listing;
    if (Date.now() - listedAt < BELIEVE_STAMP_MS) return true;
    const entries = await this.disk.list(path, size);
    const known = new Set([...names, ...skipped.map(({ name }) => name)].map(withoutSlash));
    const areSame = entries.length === known.size && entries.every(({ name }) => known.has(name));
    if (areSame) listing.listedAt = Date.now();
    return areSame;
  }

  /** An ignore file can change while its folder's stamp does not. */
  private async ignoreFileHolds({ path, ignoreFile }: Listing): Promise<boolean> {
    if (!ignoreFile) return true;
    if (!ignoreFile.stamp) return false;
    const { stamp } = await this.disk.stat(`${path}.gitignore`);
    return stamp === ignoreFile.stamp;
  }

  /**
   * The repository at `folder`. A new object has every folder in it read again, so it stays the same one while only
   * its tracked files change, and just the listings on the way to those are marked.
   */
  private async repositoryAt(folder: Folder): Promise<RepositoryRules | undefined> {
    const { localRoot } = this.disk;
    const facts = localRoot && (await ignoreFactsAt(`${localRoot}/${folder.path}`, this.gitProgram));
    if (!facts) return undefined;
    const known = folder.listing?.repository;
    const retracked = known?.follow(facts) ?? 'too-much';
    if (retracked === 'too-much') return new RepositoryRules(facts);
    for (const path of retracked) markRetracked(folder, path.split('/'));
    if (retracked.length > 0) this.version++;
    return known;
  }

  private async readIgnoreFile(path: string): Promise<Listing['ignoreFile']> {
    try {
      const { stamp, bytes } = await this.disk.read(path, MAX_IGNORE_FILE_BYTES);
      return { stamp, text: bytes?.toString('utf8') ?? '' };
    } catch {
      return { text: '' };
    }
  }

  private async read(
    folder: Folder,
    size: number,
    known: RepositoryRules | undefined,
    job: Job,
  ): Promise<Listing> {
    const { path, listing: last } = folder;
    const { localRoot } = this.disk;
    // The user may have opened `.hg` itself as a workspace folder.
    if (path === '' && localRoot && isVersionControlData(resolveRealPath(localRoot))) {
      throw new Error(`it is ${VERSION_CONTROL_DATA}`);
    }
    const entries = await this.disk.list(path, size);
    const hasIgnoreFile = entries.some(({ name, kind }) => name === '.gitignore' && kind === 'file');
    const ignoreFile = hasIgnoreFile ? await this.readIgnoreFile(`${path}.gitignore`) : undefined;
    // The workspace folder may lie anywhere in a repository. Any other folder has one only if it holds `.git`.
    let repository = known;
    if (path !== '') {
      const isTop = entries.some(({ name }) => name === '.git');
      repository = isTop ? (known ?? (await this.repositoryAt(folder))) : undefined;
    }

    // Under the same rules, what is known of the subfolders still holds.
    const hasSameRules = last?.repository === repository && last?.ignoreFile?.text === ignoreFile?.text;
    const reusable = hasSameRules && !last?.unreadable ? last : undefined;
    const scope = reusable?.scope ?? scopeOf(folder, repository, ignoreFile?.text);
    const listing: Listing = {
      path,
      scope,
      names: [],
      subfolders: new Map(),
      skipped: [],
      ignoreFile,
      repository,
      listedAt: Date.now(),
    };
    let added = 0;
    for (const entry of await entriesInTreeOrder(entries, job)) {
      added++;
      if (added % ENTRIES_BETWEEN_PAUSES === 0) await job.pause(`Listing ${path}`);
      // A folder of source may be named `CVS` too, so the name alone does not tell.
      const isCvsData =
        entry.name === 'CVS' && (await statOrNone(this.disk, `${path}CVS/Entries`)) !== undefined;
      addEntry(listing, entry, isCvsData, reusable?.subfolders);
    }
    return listing;
  }
}

export async function statOrNone(
  disk: Disk,
  path: string,
): Promise<{ size: number; stamp?: string } | undefined> {
  try {
    return await disk.stat(path);
  } catch {
    return undefined;
  }
}

function scopeOf(
  { path, scope: outer }: Folder,
  repository?: RepositoryRules,
  ignoreFileText?: string,
): Scope {
  const scope = repository ? scopeOfRepository(outer, path, repository) : outer;
  return ignoreFileText === undefined ? scope : withIgnoreFile(scope, path, ignoreFileText);
}

/** An unreadable folder's listing has no `changes`, so each new walk tries it again. */
const isUnmarked = ({ listing, changes }: Folder): boolean =>
  listing?.changes === changes && listing.repository?.facts.failure === undefined;
