// The order of a file tree: in each folder its subfolders, then its files, by name and whatever the case.
import type { Job } from '../pace';
import type { Entry } from '../workspace/disk';
import type { FolderNames } from './packed-names';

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

/** A long list is sorted in halves and merged, so that there are moments to rest. */
export async function entriesInTreeOrder(entries: Entry[], job: Job): Promise<KeyedEntry[]> {
  if (entries.length <= SORTED_AT_ONCE) return entries.map(withKey).sort(byKey);
  const middle = Math.floor(entries.length / 2);
  const left = await entriesInTreeOrder(entries.slice(0, middle), job);
  const right = await entriesInTreeOrder(entries.slice(middle), job);
  await job.pause('Sorting');
  // V8's sort finds the two runs, and only merges them.
  return left.concat(right).sort(byKey);
}

/** The paths of all files. `folders` lists each folder before its subfolders, yet its files come after theirs. */
export function filesInTreeOrder(folders: FolderNames[]): string[] {
  const files: string[] = [];
  const addFilesOf = ({ path, names }: FolderNames): void => {
    for (const name of names) {
      if (!name.endsWith('/')) files.push(path + name);
    }
  };
  // The folders on the way down to the current one, whose files are still to come.
  const waiting: FolderNames[] = [];
  for (const folder of folders) {
    let innermost = waiting.at(-1);
    while (innermost && !folder.path.startsWith(innermost.path)) {
      addFilesOf(innermost);
      waiting.pop();
      innermost = waiting.at(-1);
    }
    waiting.push(folder);
  }
  waiting.reverse().forEach(addFilesOf);
  return files;
}
