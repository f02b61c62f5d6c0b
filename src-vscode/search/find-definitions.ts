// Where a name is defined and where it stands, by the text alone. The word index says which files to read.
import type * as vscode from 'vscode';
import { isRefusal } from '../../src-shared/errors';
import { escapeRegExp } from '../../src-shared/text';
import { FolderFiles } from '../index/folder-files';
import type { Job } from '../pace';
import { Masker } from '../secrets/masker';
import { requireFolders } from '../workspace/access';
import { uriBelow, type Place } from '../workspace/paths';
import { nameOnLine } from './find/definitions';
import { COUNT, DEFINED } from './find/entry';
import { matchesOf, termIndexOf } from './find/matches';
import { isCode, type Role } from './find/roles';
import { termOfName } from './find/words';
import { wordsOf } from './folder-words';
import { linesOfText } from './line-items';
import { matchingLines, type MatchingLine } from './matching-lines';

const MAX_LINES_PER_FILE = 1000;

export interface CodeFile extends Place {
  role: Role;
  /** It defines the name, or one that differs only in its ending or its case. */
  mayDefine: boolean;
}

export interface Occurrence {
  file: CodeFile;
  uri: vscode.Uri;
  /** All of the file's, masked. */
  lines: string[];
  match: MatchingLine;
  isDefinition: boolean;
}

/** For each name, the files of code that may have it, source first. */
export async function filesNaming(names: string[], job: Job): Promise<CodeFile[][]> {
  const terms = names.map((name) => termOfName(name) ?? 0);
  const distinct = [...new Set(terms)];
  const files = distinct.map((): CodeFile[] => []);
  for (const folder of requireFolders()) {
    const words = wordsOf(folder);
    await words.update(job);
    const { entries } = words.index;
    const { found, starts } = await job.run(matchesOf(distinct, entries));
    for (const [at, { path, role }] of entries.entries()) {
      if (starts[at] === starts[at + 1] || !isCode(path)) continue;
      for (const match of found.subarray(starts[at], starts[at + 1])) {
        if (match & COUNT)
          files[termIndexOf(match)]?.push({ folder, path, role, mayDefine: (match & DEFINED) > 0 });
      }
    }
  }
  const sourceFirst = (a: CodeFile, b: CodeFile): number =>
    Number(b.role === 'source') - Number(a.role === 'source');
  return terms.map((term) => (files[distinct.indexOf(term)] ?? []).sort(sourceFirst));
}

/** As the editor shows it, and masked. Nothing for a file that a folder's block would leave out. */
export async function searchableText({ folder, path }: Place, job: Job): Promise<string | undefined> {
  const file = await new FolderFiles(folder.uri).read(path);
  return isRefusal(file) ? undefined : new Masker().longExcerpt({ text: file.text, path }, job);
}

export async function occurrencesOf(name: string, files: CodeFile[], job: Job): Promise<Occurrence[]> {
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}_$])${escapeRegExp(name)}(?![\\p{L}\\p{N}_$])`, 'gu');
  const found: Occurrence[][] = [];
  for (const file of files) {
    await job.pause('Reading files');
    const text = (await searchableText(file, job)) ?? '';
    const matches = matchingLines(pattern, text, MAX_LINES_PER_FILE);
    const lines = matches.length > 0 ? linesOfText(text) : [];
    const uri = uriBelow(file.folder.uri, file.path);
    found.push(
      matches.map((match) => ({
        file,
        uri,
        lines,
        match,
        isDefinition: nameOnLine(match.text, lines[match.line]) === name,
      })),
    );
  }
  return found.flat();
}
