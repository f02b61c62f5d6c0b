// Goes through the workspace for the files that a `text:` or `re:` query matches.
import type * as vscode from 'vscode';
import { isRefusal } from '../../src-shared/errors';
import { parseQuery } from '../../src-shared/query';
import { count } from '../../src-shared/text';
import { FolderFiles } from '../index/folder-files';
import type { FolderNames } from '../index/packed-names';
import { checkedWalkOf, recentWalkOf } from '../index/watched-index';
import type { Job } from '../pace';
import { Masker, UNCHECKED_TEXT } from '../secrets/masker';
import { requireFolders } from '../workspace/access';
import { tabUris } from '../workspace/editors';
import type { Place } from '../workspace/paths';
import { compile, inTime, matchingLines, type MatchingLine } from './matching-lines';

const MAX_TIMEOUTS = 3;
const SLOW_NOTE =
  'The pattern was too slow for some files, which went unsearched. Avoid repeats that overlap, such as a.*b.*c or (a+)+, or use @text:.';

interface Root {
  /** Absent for an untitled editor, which is its own root. */
  folder?: vscode.WorkspaceFolder;
  root: vscode.Uri;
  listings: FolderNames[];
}

export interface MatchingFile extends Omit<Root, 'listings'> {
  path: string;
  /** Masked. */
  text: string;
  matches: MatchingLine[];
}

/** Untitled editors, then each folder's files. */
async function rootsToSearch(walkOf: typeof recentWalkOf, notes: Set<string>, job: Job): Promise<Root[]> {
  const untitled = tabUris().filter(({ scheme }) => scheme === 'untitled');
  const roots: Root[] = untitled.map((root) => ({ root, listings: [{ path: '', names: [''] }] }));
  for (const folder of requireFolders()) {
    const walk = await walkOf(folder, job);
    if (walk.note) notes.add(walk.note);
    roots.push({ folder, root: folder.uri, listings: walk.listings });
  }
  return roots;
}

interface ReadFile {
  path: string;
  text: string;
}

/** A pattern is tried on about this much text at once. */
const BATCH_CHARS = 256 * 1024;

async function* batchesIn(
  { root, listings }: Root,
  tally: { searched: number; tooLarge: number },
  job: Job,
): AsyncGenerator<ReadFile[]> {
  const files = new FolderFiles(root);
  const batch: ReadFile[] = [];
  let chars = 0;
  for (const { path: folderPath, names } of listings) {
    for (const name of names.filter((one) => !one.endsWith('/'))) {
      await job.pause();
      const path = folderPath + name;
      const file = files.readKept(path) ?? (await files.read(path));
      tally.searched++;
      if (isRefusal(file)) {
        if (file.kind === 'large') tally.tooLarge++;
        continue;
      }
      batch.push({ path, text: file.text });
      chars += file.text.length;
      if (chars < BATCH_CHARS) continue;
      yield batch.splice(0);
      chars = 0;
    }
  }
  yield batch;
}

/**
 * Every file of the workspace that matches. `notes` receives what went unsearched. Only files that match as they are get
 * masked, unless `masksFirst`: by that, `(q7|\[masked)` would tell whoever wrote it whether a secret starts with `q7`.
 */
export async function* matchingFiles(
  form: 'text' | 're',
  query: string,
  notes: Set<string>,
  job: Job,
  { walkOf = recentWalkOf, masksFirst = false } = {},
): AsyncGenerator<MatchingFile> {
  const pattern = compile(form, query);
  const attempt: typeof inTime = form === 'text' ? (match) => match() : inTime;
  const hasMatch = ({ text }: ReadFile): boolean => text.search(pattern) >= 0;
  const masker = new Masker();
  const tally = { searched: 0, tooLarge: 0 };
  let timeouts = 0;
  job.describe(() => `Searched ${count(tally.searched, 'file')}`);
  for (const root of await rootsToSearch(walkOf, notes, job)) {
    for await (const batch of batchesIn(root, tally, job)) {
      // After a batch that was too slow, each of its files gets the time to itself.
      const likely = masksFirst ? batch : (attempt(() => batch.filter(hasMatch)) ?? batch);
      for (const { path, text: unmasked } of likely) {
        await job.pause();
        // Matched again once masked: a hit inside a secret would give it away letter by letter.
        const text = masker.text(unmasked, { path });
        if (text === UNCHECKED_TEXT) {
          notes.add(`${path} could not be checked for secrets, and went unsearched.`);
          continue;
        }
        const matches = attempt(() => matchingLines(pattern, text, Infinity));
        if (matches?.length) yield { folder: root.folder, root: root.root, path, text, matches };
        if (matches) continue;
        notes.add(SLOW_NOTE);
        timeouts++;
        if (timeouts < MAX_TIMEOUTS) continue;
        notes.add(`The search stopped at ${path}.`);
        return;
      }
    }
  }
  if (tally.tooLarge > 0)
    notes.add(`${count(tally.tooLarge, 'file')} over ctxbridge.maxFileSizeKB went unsearched.`);
}

/** The files of the workspace that a search finds now. None for a query of another form. */
export async function placesFoundBy(
  query: string,
  notes: Set<string>,
  job: Job,
): Promise<Place[] | undefined> {
  const search = parseQuery(query);
  if (search.form !== 'text' && search.form !== 're') return undefined;
  const places: Place[] = [];
  const files = matchingFiles(search.form, search.pattern, notes, job, { walkOf: checkedWalkOf });
  for await (const { folder, path } of files) {
    if (folder) places.push({ folder, path });
  }
  return places;
}
