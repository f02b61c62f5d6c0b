// `@src/**/*.py,!tests`, and `@tree:folder`.
import { splitPatterns } from '../../src-shared/pattern-list';
import type { Found, Item } from '../../src-shared/protocol';
import { count, roughTokens } from '../../src-shared/text';
import { tokensForBytes } from '../../src-shared/tokens';
import { MAX_SIZED_FILES } from '../index/estimates';
import { FolderFiles } from '../index/folder-files';
import { filesMatching } from '../index/matching-files';
import { WHOLE_NAME } from '../index/rank';
import type { Job } from '../pace';
import { requireFolders } from '../workspace/access';
import { itemOf } from '../workspace/items';
import { withSlash } from '../workspace/path-strings';
import { searchByPath } from './by-path';
import { bestOf } from './results';

/** The row for all the files that `query` chooses. */
export function matchingItem(query: string, files: number, bytes?: number): Item {
  const size = bytes === undefined ? [] : [roughTokens(tokensForBytes(bytes))];
  const source = { kind: 'matching', query, folder: requireFolders()[0]?.uri.toString() } as const;
  return itemOf(source, { detail: [count(files, 'file'), ...size].join(', ') });
}

export async function searchByPatterns(query: string, job: Job): Promise<Found> {
  const folders = requireFolders();
  const { places, leftOut } = await filesMatching(splitPatterns(query), folders, job);
  const causes = leftOut.map(({ path, reason }) => `${path}: ${reason}.`).join(' ');
  // `@*.py, and then` is the user's own sentence.
  if (places.length === 0 || /,\s|\s$/.test(query) || (leftOut.length > 0 && query.includes(' '))) {
    return { items: [], note: `${causes || 'No file matches.'} Patterns look like src/**/*.py,!tests` };
  }
  const files = folders.map(({ uri }) => new FolderFiles(uri));
  const counted = places.filter(({ folder, path }) => files[folder.index]?.mayCount(path));
  const isSized = counted.length <= MAX_SIZED_FILES && folders.every(({ uri }) => uri.scheme === 'file');
  let bytes = 0;
  for (const { folder, path } of isSized ? counted : []) {
    await job.pause('Estimating');
    bytes += (await files[folder.index]?.likelyBytes(path)) ?? 0;
  }
  const item = matchingItem(query, counted.length, isSized ? bytes : undefined);
  // `@bob?` is more likely a question.
  const weak = /^\w+\?+$/.test(query) || undefined;
  return { items: [{ ...item, score: WHOLE_NAME, weak }], note: causes || undefined };
}

export async function searchTrees(typed: string, job: Job): Promise<Found> {
  const treeAt = (uri: string, extra: Partial<Item>): Item =>
    itemOf({ kind: 'tree', uri }, { ...extra, detail: 'File tree' });
  const roots = requireFolders()
    .filter(({ name }) => typed === '.' || name.toLowerCase().startsWith(typed.toLowerCase()))
    .map(({ uri }) => treeAt(uri.toString(), { score: 1 }));
  if (typed === '' || typed === '.') return { items: roots };
  // The slash keeps files from filling the list.
  const found = [
    ...(await searchByPath(typed, job)).items,
    ...(await searchByPath(withSlash(typed), job)).items,
  ];
  const folders = found.filter(({ source }) => source.kind === 'folder');
  const items = bestOf([
    ...folders.map(({ uri = '', score, matched, ignored }) => treeAt(uri, { score, matched, ignored })),
    ...roots,
  ]);
  return { items, note: items.length > 0 ? undefined : 'No folder has that name.' };
}
