// `@text:words` and `@re:pattern`: definitions first, then uses in source, then tests and docs.
import type * as vscode from 'vscode';
import { MAX_RESULTS, type Found, type Item } from '../../src-shared/protocol';
import { count } from '../../src-shared/text';
import type { Job } from '../pace';
import { requireFolders } from '../workspace/access';
import { itemOf } from '../workspace/item-of';
import { nameOf } from '../workspace/path-strings';
import { uriBelow } from '../workspace/paths';
import { matchingItem, nothingFound } from './by-path';
import { definitionAround, nameOnLine, namesDefinedIn } from './find/defined-names';
import { isCode, roleOf, type Role } from './find/roles';
import { matchingFiles, type MatchingFile } from './matching-files';
import type { MatchingLine } from './matching-lines';

const LINES_PER_FILE = 3;
/** One row is for all the lines, and one for all the files. */
const MAX_LINES = MAX_RESULTS - 2;
/** The most that a block of matching lines holds. */
export const MAX_LISTED_LINES = 200;
/** Only this many of a file's matching lines are ranked. */
const MAX_LINES_JUDGED = 2000;

// A line's score is the sum of these. Each outweighs all below it.
export const BY_ROLE: Record<Role, number> = {
  source: 500,
  other: 400,
  example: 300,
  test: 200,
  docs: 100,
  generated: 0,
};
const DEFINES_IT = 60;
const DEFINES_A_LONGER_NAME = 30;
const NOT_A_COMMENT_OR_IMPORT = 10;

export async function searchByText(form: 'text' | 're', query: string, job: Job): Promise<Found> {
  if (!query)
    return nothingFound(form === 'text' ? 'Type the words to look for.' : 'Type a regular expression.');
  const notes = new Set<string>();
  const total = { files: 0, lines: 0, filesInFolders: 0, linesInFolders: 0, bytes: 0 };
  let hits: Hit[] = [];
  // When only one file matches, all of its lines are listed.
  let ofLastFile: Hit[] = [];
  for await (const file of matchingFiles(form, query, notes, job)) {
    total.files++;
    total.lines += file.matches.length;
    if (file.folder) {
      total.filesInFolders++;
      total.linesInFolders += file.matches.length;
      total.bytes += file.text.length;
    }
    ofLastFile = hitsIn(file);
    hits = best([...hits, ...ofLastFile.slice(0, LINES_PER_FILE)]);
  }
  const items: Item[] = [];
  for (const { file, lines, match, score } of total.files === 1 ? ofLastFile : hits) {
    await job.pause();
    items.push(lineItem(uriBelow(file.root, file.path), lines, match, score));
  }
  const sum = `${count(total.lines, 'matching line')} in ${count(total.files, 'file')}`;
  const summary = items.length < total.lines ? [`These are the best ${items.length} of ${sum}.`] : [];
  if (total.linesInFolders > 1) items.push(linesItem(`${form}:${query}`, total.linesInFolders));
  if (total.filesInFolders > 1) {
    const all = matchingItem(`${form}:${query}`, total.filesInFolders, total.bytes);
    items.push({ ...all, label: 'All matching files' });
  }
  return { items, note: [...summary, ...notes].join(' ') || undefined };
}

function linesItem(query: string, lines: number): Item {
  const source = { kind: 'lines', query, folder: requireFolders()[0]?.uri.toString() } as const;
  const some = lines > MAX_LISTED_LINES ? `${MAX_LISTED_LINES} of` : 'All';
  return itemOf(source, { label: `${some} ${count(lines, 'matching line')}`, detail: 'As a list' });
}

interface Hit {
  file: MatchingFile;
  /** All the lines of the file. */
  lines: string[];
  match: MatchingLine;
  score: number;
}

export const isImportOrComment = (line: string): boolean =>
  /^\s*(?:\/[/*]|\*(?: |$)|#(?: |include)|import\b|from \S+ import\b|use |using |export \{)/.test(line);

function scoreOfLine({ text, column, length }: MatchingLine, nextLine: string): number {
  const name = nameOnLine(text, nextLine);
  const matchedText = text.slice(column, column + length);
  const nameAt = name ? text.indexOf(name) : -1;
  if (name && nameAt < column + matchedText.length && column < nameAt + name.length) {
    return matchedText.toLowerCase().includes(name.toLowerCase()) ? DEFINES_IT : DEFINES_A_LONGER_NAME;
  }
  return isImportOrComment(text) ? 0 : NOT_A_COMMENT_OR_IMPORT;
}

/** The best first. Among equals, a file with more matches leads. */
function hitsIn(file: MatchingFile): Hit[] {
  const forFile = BY_ROLE[roleOf(file.path, file.text)] + 1 - 1 / file.matches.length;
  const lines = linesOfText(file.text);
  const isOfCode = isCode(file.path);
  const hits = file.matches.slice(0, MAX_LINES_JUDGED).map((match) => {
    const forLine = isOfCode ? scoreOfLine(match, lines[match.line] ?? '') : 0;
    return { file, lines, match, score: forFile + forLine };
  });
  return best(hits);
}

const best = (hits: Hit[]): Hit[] => hits.sort((a, b) => b.score - a.score).slice(0, MAX_LINES);

const SURROUNDING_LINES = 10;
const PREVIEW_CHARS = 160;
/** A preview starts this far before the match. */
const PREVIEW_LEAD_CHARS = 32;
/** For a match near the end of its line it starts sooner, so as to be this long. */
const PREVIEW_LEAST_CHARS = 54;

function previewOf({ text, column }: MatchingLine): string {
  const latestStart = text.trimEnd().length - PREVIEW_LEAST_CHARS;
  const start = Math.max(0, Math.min(column - PREVIEW_LEAD_CHARS, latestStart));
  const ellipsis = text.slice(0, start).trim() ? '…' : '';
  return ellipsis + text.slice(start, start + PREVIEW_CHARS).trim();
}

export const linesOfText = (text: string): string[] => text.replace(/\n$/, '').split('\n');

/** The function around a line, or else the lines on each side. A short file of one function goes whole. */
function rangeAround(uri: vscode.Uri, lines: string[], line: number): { startLine: number; endLine: number } {
  const startLine = Math.max(1, line - SURROUNDING_LINES);
  const endLine = Math.min(lines.length, line + SURROUNDING_LINES);
  const isWholeFile = startLine === 1 && endLine === lines.length;
  if (!isCode(uri.path) || (isWholeFile && namesDefinedIn(lines.join('\n')).length < 2))
    return { startLine, endLine };
  return definitionAround(lines, line) ?? { startLine, endLine };
}

/** A matching line as a row, which inserts the function around it. `lines` are all the file's, masked. */
export function lineItem(uri: vscode.Uri, lines: string[], match: MatchingLine, score: number): Item {
  const { line } = match;
  const { startLine, endLine } = rangeAround(uri, lines, line);
  return itemOf(
    { kind: 'snippet', uri: uri.toString(), startLine, endLine },
    { label: `${nameOf(uri.path)}:${line}`, detail: previewOf(match), line, score, isHit: true },
  );
}
