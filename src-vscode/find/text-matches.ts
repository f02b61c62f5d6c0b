// Finds a pattern in every file of the workspace.
import type * as vscode from 'vscode';
import type { Job } from '../../src-shared/peer';
import { count } from '../../src-shared/text';
import { recentWalkOf } from '../index/cache';
import { FolderFiles } from '../index/folder-files';
import { noteOn } from '../index/listing';
import { Masker } from '../masker';
import { isDue, rest } from '../pace';
import { requireFolders } from '../workspace/access';
import { tabUris } from '../workspace/editors';
import { compile, matchingLines, matchingLinesInTime, type MatchingLine } from './matching-lines';

const MAX_TIMEOUTS = 3;
const SLOW_NOTE =
  'The pattern was too slow for some files, which went unsearched. Avoid .* and nested repeats such as (a+)+, or use @text:.';

interface Candidate {
  /** Absent for an untitled editor, which is its own root. */
  folder?: vscode.WorkspaceFolder;
  root: vscode.Uri;
  path: string;
}

export interface MatchingFile extends Candidate {
  /** Masked. */
  text: string;
  lines: MatchingLine[];
}

/** Untitled editors, then each folder's files. */
async function* candidates(notes: Set<string>, job: Job): AsyncGenerator<Candidate & { files: FolderFiles }> {
  for (const root of tabUris()) {
    if (root.scheme === 'untitled') yield { root, files: new FolderFiles(root), path: '' };
  }
  for (const folder of requireFolders()) {
    const walk = await recentWalkOf(folder, job);
    const note = noteOn(walk);
    if (note) notes.add(note);
    const files = new FolderFiles(folder.uri);
    for (const listing of walk.listings) {
      for (const name of listing.names) {
        if (!name.endsWith('/')) yield { folder, root: folder.uri, files, path: listing.path + name };
      }
    }
  }
}

/** `notes` receives what went unsearched. */
export async function* matchingFiles(
  form: 'text' | 're',
  query: string,
  notes: Set<string>,
  job: Job,
): AsyncGenerator<MatchingFile> {
  const pattern = compile(form, query);
  const match = form === 'text' ? matchingLines : matchingLinesInTime;
  const masker = new Masker();
  let searched = 0;
  let tooLarge = 0;
  let timeouts = 0;
  for await (const { files, ...candidate } of candidates(notes, job)) {
    if (isDue()) await rest(job, `Searched ${count(searched, 'file')}`);
    const file = await files.read(candidate.path);
    searched++;
    if ('reason' in file) {
      if (file.kind === 'large') tooLarge++;
      continue;
    }
    let lines = match(pattern, file.text, 1);
    if (lines?.length === 0) continue;
    // Matched again once masked: a hit inside a secret would give it away letter by letter.
    const text = lines ? await masker.longExcerpt({ text: file.text, path: candidate.path }, job) : '';
    lines &&= match(pattern, text, Infinity);
    if (lines?.length) yield { ...candidate, text, lines };
    if (lines) continue;
    notes.add(SLOW_NOTE);
    timeouts++;
    if (timeouts < MAX_TIMEOUTS) continue;
    notes.add(`The search stopped at ${candidate.path}.`);
    break;
  }
  if (tooLarge > 0) notes.add(`${count(tooLarge, 'file')} over ctxbridge.maxFileSizeKB went unsearched.`);
}
