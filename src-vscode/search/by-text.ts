import type * as vscode from 'vscode';
import type { Job } from '../../src-shared/peer';
import { MAX_RESULTS, type Found, type Item } from '../../src-shared/protocol';
import { count } from '../../src-shared/text';
import { nameOf } from '../files/path-strings';
import { readerAt, type FileText, type Unread } from '../files/read';
import { everythingIn } from '../index/cache';
import { isDue, rest } from '../pace';
import { setting } from '../settings';
import { mask } from '../sources/mask';
import { credentialPathOf, credentialsBelow, requireFolders, tabUris } from '../workspace/access';
import { itemOf } from '../workspace/items';
import { uriIn } from '../workspace/paths';
import { CUT_NOTE } from './by-path';
import { compile, matchingLines, matchingLinesInTime, type MatchingLine } from './matching-lines';

const SURROUNDING_LINES = 10;
const PREVIEW_CHARS = 160;
const MAX_TIMEOUTS = 3;

function hitItem(uri: vscode.Uri, lineCount: number, { line, text, column }: MatchingLine): Item {
  const startLine = Math.max(1, line - SURROUNDING_LINES);
  const endLine = Math.min(lineCount, line + SURROUNDING_LINES);
  const from = Math.max(0, Math.min(column - PREVIEW_CHARS / 5, text.trimEnd().length - PREVIEW_CHARS / 3));
  const detail = (text.slice(0, from).trim() ? '…' : '') + text.slice(from, from + PREVIEW_CHARS).trim();
  return itemOf(
    { kind: 'snippet', uri: uri.toString(), startLine, endLine },
    { label: `${nameOf(uri.path)}:${line}`, detail, line, score: 1 },
  );
}

interface Searchable {
  read: (limit: number) => Promise<FileText | Unread>;
  uri: () => vscode.Uri;
}

/** Untitled editors, then each folder's files but those that hold credentials. */
async function* searchable(
  folders: readonly vscode.WorkspaceFolder[],
  notes: Set<string>,
  job: Job,
): AsyncGenerator<Searchable> {
  for (const uri of tabUris()) {
    if (uri.scheme === 'untitled' && !credentialPathOf(uri))
      yield { read: (limit) => readerAt(uri)('', limit), uri: () => uri };
  }
  for (const folder of folders) {
    const { listings, cut } = await everythingIn(folder, job);
    if (cut) notes.add(CUT_NOTE);
    const read = readerAt(folder.uri);
    const holdsCredentials = credentialsBelow(folder.uri);
    for (const listing of listings) {
      for (const name of listing.names) {
        const path = listing.path + name;
        if (!name.endsWith('/') && !holdsCredentials(path))
          yield { read: (limit) => read(path, limit), uri: () => uriIn(folder, path) };
      }
    }
  }
}

export async function searchContents(form: 'text' | 're', query: string, job: Job): Promise<Found> {
  const folders = requireFolders();
  if (!query)
    return {
      items: [],
      note: form === 'text' ? 'Type the words to look for.' : 'Type a regular expression.',
    };
  const pattern = compile(form, query);
  const match = form === 'text' ? matchingLines : matchingLinesInTime;
  const limit = setting('maxFileSizeKB') * 1024;
  const items: Item[] = [];
  const notes = new Set<string>();
  let [searched, large, timeouts] = [0, 0, 0];
  for await (const { read, uri } of searchable(folders, notes, job)) {
    if (isDue()) await rest(job, `Searched ${count(searched, 'file')}`);
    const file = await read(limit);
    searched++;
    if ('problem' in file) {
      if (file.problem === 'large') large++;
      continue;
    }
    // Matched again once masked: a hit inside a secret would give it away letter by letter.
    let lines = match(pattern, file.text, 1);
    if (lines?.length) lines = match(pattern, mask(file.text), MAX_RESULTS - items.length);
    if (!lines)
      notes.add(
        'The pattern was too slow for some files, which went unsearched. Avoid nested repeats such as (a+)+.',
      );
    if (!lines && ++timeouts === MAX_TIMEOUTS) break;
    if (!lines?.length) continue;
    const lineCount = file.text.replace(/\n$/, '').split('\n').length;
    items.push(...lines.map((line) => hitItem(uri(), lineCount, line)));
    if (items.length < MAX_RESULTS) continue;
    notes.add(`These are the first ${MAX_RESULTS} matches.`);
    break;
  }
  if (large) notes.add(`${count(large, 'file')} over ctxbridge.maxFileSizeKB went unsearched.`);
  return { items, note: [...notes].join(' ') || undefined };
}
