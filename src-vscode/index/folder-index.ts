import type { Job } from '../../src-shared/peer';
import type { FilterType } from '../../src-shared/protocol';
import type { FolderNames } from '../../src-shared/search/packed-names';
import { count } from '../../src-shared/text';
import { causeOf, type Disk, type Entry } from '../files/disk';
import { repositoryAt, type Repository } from '../git/ignore-facts';
import { isDue, rest } from '../pace';
import { assess, inRepository, inside, outermostScope, withIgnoreFile, type Scope } from './ignore-scope';

export const MAX_ENTRIES = 1_000_000;
const MAX_IGNORE_FILE_BYTES = 4 * 1024 * 1024;

export interface Skipped {
  name: string;
  kind: Entry['kind'];
  reason: string;
}

/** One folder as it was last read. `names` is in tree order: subfolders, then files. */
export interface Listing extends FolderNames {
  folders: Map<string, Folder>;
  skipped: Skipped[];
  scope: Scope;
  unreadable?: string;
  stamp?: string;
  ignoreFile?: { text: string; stamp?: string };
  repository?: Repository;
}

interface Folder {
  path: string;
  scope: Scope;
  listing?: Listing;
}

export const filterTypeOf = ({ scope }: Listing): FilterType =>
  scope.git.some((layer) => layer.origin.endsWith('.gitignore')) ? 'gitignore' : 'default';

const SORTED_AT_ONCE = 4096;

type Keyed = Entry & { key: string };

const byKey = (a: Keyed, b: Keyed): number =>
  a.key < b.key || (a.key === b.key && a.name < b.name) ? -1 : 1;

/** A long list is sorted in halves and merged, so that there are moments to rest. */
async function treeOrder(entries: Entry[], job: Job): Promise<Keyed[]> {
  if (entries.length <= SORTED_AT_ONCE) {
    return entries
      .map(({ name, kind }) => ({ name, kind, key: `${kind === 'folder' ? 0 : 1}${name.toLowerCase()}` }))
      .sort(byKey);
  }
  const left = await treeOrder(entries.slice(0, entries.length >> 1), job);
  const right = await treeOrder(entries.slice(entries.length >> 1), job);
  if (isDue()) await rest(job, 'Sorting');
  // V8's sort finds the two runs, and only merges them.
  return left.concat(right).sort(byKey);
}

const UNSERVED: Partial<Record<Entry['kind'], string>> = { link: 'a link', special: 'not a regular file' };

/**
 * The names under one workspace folder, with ignore rules applied. A listing is reused only while its
 * stamps hold, so an answer is true whether or not a watcher has reported.
 */
export class FolderIndex {
  private readonly root: Folder;

  constructor(
    readonly disk: Disk,
    exclude: string[],
  ) {
    this.root = { path: '', scope: outermostScope(exclude) };
  }

  /** A folder asked for by name is entered although it is ignored. `path` is empty or ends in a slash. */
  async list(path: string, job: Job): Promise<Listing> {
    let listing = await this.refresh(this.root, job);
    for (const step of path.match(/[^/]+\//g) ?? []) {
      const known = listing.folders.get(step);
      const next = listing.path + step;
      const folder =
        known && !known.scope.hiddenBy ? known : { path: next, scope: inside(listing.scope, next) };
      listing = await this.refresh(folder, job);
    }
    return listing;
  }

  /** Every listing at and below `path`, each before its subfolders. */
  async walk(path: string, job: Job): Promise<{ listings: Listing[]; cut: boolean }> {
    const listings: Listing[] = [];
    const pending: Folder[] = [];
    let entries = 0;
    for (let listing = await this.list(path, job); ;) {
      entries += listing.names.length;
      if (entries > MAX_ENTRIES) {
        listings.push({ ...listing, names: listing.names.slice(0, MAX_ENTRIES - entries) });
        return { listings, cut: true };
      }
      listings.push(listing);
      for (const folder of [...listing.folders.values()].reverse()) pending.push(folder);
      const next = pending.pop();
      if (!next) return { listings, cut: false };
      if (isDue()) await rest(job, `Listed ${count(entries, 'file')}`);
      listing = await this.refresh(next, job);
    }
  }

  private async refresh(folder: Folder, job: Job): Promise<Listing> {
    try {
      const { stamp, size } = await this.disk.stat(folder.path);
      const last = folder.listing;
      if (last && stamp && stamp === last.stamp && (await this.rulesHold(last))) return last;
      return (folder.listing = { ...(await this.read(folder, size, job)), stamp });
    } catch (error) {
      job.signal.throwIfAborted();
      const { path, scope } = folder;
      return { path, scope, names: [], folders: new Map(), skipped: [], unreadable: causeOf(error) };
    }
  }

  private async rulesHold({ path, ignoreFile, repository }: Listing): Promise<boolean> {
    if ((repository || !path) && repository !== (await this.repository(path))) return false;
    if (!ignoreFile) return true;
    return !!ignoreFile.stamp && ignoreFile.stamp === (await this.disk.stat(`${path}.gitignore`)).stamp;
  }

  private async repository(path: string): Promise<Repository | undefined> {
    const { localRoot } = this.disk;
    return localRoot ? repositoryAt(`${localRoot}/${path}`) : undefined;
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

  private async read(
    { path, scope: outer, listing: last }: Folder,
    size: number,
    job: Job,
  ): Promise<Listing> {
    const entries = await this.disk.list(path, size);
    const hasIgnoreFile = entries.some(({ name, kind }) => name === '.gitignore' && kind === 'file');
    const ignoreFile = hasIgnoreFile ? await this.readIgnoreFile(`${path}.gitignore`) : undefined;
    const repository =
      !path || entries.some(({ name }) => name === '.git') ? await this.repository(path) : undefined;
    const reusable =
      last?.repository === repository && last?.ignoreFile?.text === ignoreFile?.text ? last : undefined;
    const base = repository && !reusable ? inRepository(outer, path, repository) : outer;
    const scope = reusable?.scope ?? (ignoreFile ? withIgnoreFile(base, path, ignoreFile.text) : base);

    const listing: Listing = {
      path,
      scope,
      names: [],
      folders: new Map(),
      skipped: [],
      ignoreFile,
      repository,
    };
    let seen = 0;
    for (const { name: bare, kind } of await treeOrder(entries, job)) {
      if (++seen % 512 === 0 && isDue()) await rest(job, `Listing ${path}`);
      const name = kind === 'folder' ? `${bare}/` : bare;
      const match = assess(scope, path, name);
      const ignored =
        match && !match.kept ? `ignored by "${match.by.rule}" in ${match.by.origin}` : undefined;
      const reason = bare === '.git' ? 'git’s own data' : (ignored ?? UNSERVED[kind]);
      if (reason) {
        listing.skipped.push({ name, kind, reason });
        continue;
      }
      listing.names.push(name);
      if (kind !== 'folder') continue;
      const folder = reusable?.folders.get(name) ?? {
        path: path + name,
        scope: inside(scope, path + name, match?.by),
      };
      listing.folders.set(name, folder);
    }
    return listing;
  }
}

/** The paths of the files in `listings`, in the order of their tree: a folder's subfolders come first. */
export function filesInTreeOrder(listings: Listing[]): string[] {
  const files: string[] = [];
  const open: Listing[] = [];
  const closeUpTo = (path?: string): void => {
    for (let top = open.at(-1); top && !path?.startsWith(top.path); top = open.at(-1)) {
      for (const name of top.names) if (!name.endsWith('/')) files.push(top.path + name);
      open.pop();
    }
  };
  for (const listing of listings) {
    closeUpTo(listing.path);
    open.push(listing);
  }
  closeUpTo();
  return files;
}
