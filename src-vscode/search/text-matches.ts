// Finds a pattern in every file of the workspace.
import type * as vscode from 'vscode';
import { isRefusal } from '../../src-shared/errors';
import { count } from '../../src-shared/text';
import { recentWalkOf } from '../index/cache';
import { FolderFiles } from '../index/folder-files';
import { noteOn } from '../index/listing';
import type { FolderNames } from '../index/packed-names';
import type { Job } from '../pace';
import { Masker, UNCHECKED_TEXT } from '../secrets/masker';
import { requireFolders } from '../workspace/access';
import { tabUris } from '../workspace/editors';
import { compile, matchingLines, matchingLinesInTime, type MatchingLine } from './matching-lines';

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
  lines: MatchingLine[];
}

/** Untitled editors, then each folder's files. */
async function candidates(walkOf: typeof recentWalkOf, notes: Set<string>, job: Job): Promise<Root[]> {
  const untitled = tabUris().filter(({ scheme }) => scheme === 'untitled');
  const roots: Root[] = untitled.map((root) => ({ root, listings: [{ path: '', names: [''] }] }));
  for (const folder of requireFolders()) {
    const walk = await walkOf(folder, job);
    const note = noteOn(walk);
    if (note) notes.add(note);
    roots.push({ folder, root: folder.uri, listings: walk.listings });
  }
  return roots;
}

function* pathsIn(listings: FolderNames[]): Generator<string> {
  for (const { path, names } of listings) {
    for (const name of names) {
      if (!name.endsWith('/')) yield path + name;
    }
  }
}

/** `notes` receives what went unsearched. */
export async function* matchingFiles(
  form: 'text' | 're',
  query: string,
  notes: Set<string>,
  job: Job,
  walkOf = recentWalkOf,
): AsyncGenerator<MatchingFile> {
  const pattern = compile(form, query);
  const match = form === 'text' ? matchingLines : matchingLinesInTime;
  const masker = new Masker();
  let searched = 0;
  let tooLarge = 0;
  let timeouts = 0;
  for (const { folder, root, listings } of await candidates(walkOf, notes, job)) {
    const files = new FolderFiles(root);
    for (const path of pathsIn(listings)) {
      if (timeouts === MAX_TIMEOUTS) break;
      await job.pause(`Searched ${count(searched, 'file')}`);
      const file = files.readKept(path) ?? (await files.read(path));
      searched++;
      if (isRefusal(file)) {
        if (file.kind === 'large') tooLarge++;
        continue;
      }
      let lines = match(pattern, file.text, 1);
      if (lines?.length === 0) continue;
      // Matched again once masked: a hit inside a secret would give it away letter by letter.
      const text = lines ? await masker.longExcerpt({ text: file.text, path }, job) : '';
      if (text === UNCHECKED_TEXT) {
        notes.add(`${path} could not be checked for secrets, and went unsearched.`);
        continue;
      }
      lines &&= match(pattern, text, Infinity);
      if (lines?.length) yield { folder, root, path, text, lines };
      if (lines) continue;
      notes.add(SLOW_NOTE);
      timeouts++;
      if (timeouts === MAX_TIMEOUTS) notes.add(`The search stopped at ${path}.`);
    }
  }
  if (tooLarge > 0) notes.add(`${count(tooLarge, 'file')} over ctxbridge.maxFileSizeKB went unsearched.`);
}
