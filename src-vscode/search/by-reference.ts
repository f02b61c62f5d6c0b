// Where a name is defined and where it stands, by the text alone. The word index says which files to read.
import { extname } from 'node:path';
import * as vscode from 'vscode';
import { isRefusal } from '../../src-shared/errors';
import { MAX_RESULTS, type Found, type Item } from '../../src-shared/protocol';
import { count, escapeRegExp } from '../../src-shared/text';
import { FolderFiles } from '../index/folder-files';
import type { Job } from '../pace';
import { Masker } from '../secrets/masker';
import { requireFolders } from '../workspace/access';
import { itemOf } from '../workspace/items';
import { uriBelow, type Place } from '../workspace/paths';
import { lineItem, linesOfText } from './by-text';
import { definitionAround, nameOnLine } from './find/definitions';
import { isCode, type Role } from './find/roles';
import { COUNT, DEFINED, matchesOf, termIndexOf } from './find/word-index';
import { termOfName } from './find/words';
import { wordsOf } from './folder-words';
import { askServer } from './language-server';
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
  await job.pause();
  const file = await new FolderFiles(folder.uri).read(path);
  return isRefusal(file) ? undefined : new Masker().text(file.text, { path });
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

// `@refs:total`: a definition, and the functions that use it.

/** A language server is asked about this many definitions of one name. */
const MAX_DEFINITIONS = 5;
const MAX_FILES = 500;

const BY_TEXT = 'No language server knew its uses, so these are found by text, and may be of a namesake.';

const isImportOrComment = ({ match }: Occurrence): boolean =>
  /^\s*(?:\/[/*]|\* |# |import\b|from \S+ import\b|use |using |export \{|#include)/.test(match.text);

/** By its own line, as in Go, or by the nearest above that is indented less. */
function liesIn({ lines, match }: Occurrence, owner: string): boolean {
  const depth = match.text.search(/\S/);
  const outer = lines
    .slice(0, match.line - 1)
    .findLast((line) => /\w/.test(line) && line.search(/\S/) < depth);
  return `${match.text} ${outer ?? ''}`.split(/\W+/).includes(owner);
}

/** Those of `uses` that a language server confirms. Nothing when it knows none, as when it has not seen the project. */
async function confirmed(definitions: Occurrence[], uses: Occurrence[]): Promise<Occurrence[] | undefined> {
  const asked = definitions.slice(0, MAX_DEFINITIONS).map(({ uri, match }) => {
    return askServer('Reference', { uri, position: new vscode.Position(match.line - 1, match.column) });
  });
  const known = new Set(
    (await Promise.all(asked)).flat().map(({ uri, position }) => `${uri.toString()} ${position.line + 1}`),
  );
  const isKnown = ({ uri, match }: Occurrence): boolean => known.has(`${uri.toString()} ${match.line}`);
  const isElsewhere = ({ uri }: Occurrence): boolean => !definitions.some((one) => one.uri.path === uri.path);
  // A server that has only the one file open misses every import of the name.
  const missesImports =
    uses.some((use) => isElsewhere(use) && /\bimport\b|\brequire\b/.test(use.match.text)) &&
    !uses.some((use) => isElsewhere(use) && isKnown(use));
  return uses.some(isKnown) && !missesImports ? uses.filter(isKnown) : undefined;
}

export async function searchReferences(typed: string, job: Job): Promise<Found> {
  // `Cart.total()` is looked for as `total`, defined in `Cart`.
  const [name, owner] = typed
    .trim()
    .replace(/\(.*|[?!]$/, '')
    .split(/\.|::|#/)
    .reverse();
  // After a space the user has gone on with their sentence.
  if (!name || /\s/.test(typed)) return { items: [], note: 'Type the name of a function or a class.' };
  const [files = []] = await filesNaming([name], job);
  const toRead = files.toSorted((a, b) => Number(b.mayDefine) - Number(a.mayDefine));
  const all = await occurrencesOf(name, toRead.slice(0, MAX_FILES), job);
  if (all.length === 0)
    return {
      items: [],
      note: `${name} was not found in the indexed code. Type all of the name, or try @text:${name}`,
    };

  const namesakes = all.filter(({ isDefinition }) => isDefinition);
  const owned = namesakes.filter((one) => owner && liesIn(one, owner));
  const definitions = owned.length > 0 ? owned : namesakes;
  const byText = all.filter(({ isDefinition }) => !isDefinition);
  const byServer = await confirmed(definitions, byText);
  // TypeScript's server does not look into a `.vue` file.
  const served = new Set([...definitions, ...(byServer ?? [])].map(({ uri }) => extname(uri.path)));
  const unseen = byText.filter(({ uri }) => !byServer || !served.has(extname(uri.path)));
  const uses = [...(byServer ?? []), ...unseen].filter((use) => !isImportOrComment(use));
  const items = itemsOf([...definitions, ...uses]);
  const notes = [
    definitions.length === 0 && `No definition of ${name} was found in the workspace.`,
    uses.length === 0 && 'No use of it was found.',
    !byServer && (uses.length > 0 ? BY_TEXT : 'That is by text alone.'),
    byServer &&
      uses.some((use) => !served.has(extname(use.uri.path))) &&
      'Those in files of another type are found by text.',
    items.length === MAX_RESULTS && `These are the first of ${count(uses.length, 'use')}.`,
    toRead.length > MAX_FILES && `Only ${MAX_FILES} of the files that may have it were read.`,
  ];
  return { items, note: notes.filter(Boolean).join(' ') || undefined };
}

/** One for each function, however often it has the name. */
function itemsOf(occurrences: Occurrence[]): Item[] {
  const items: Item[] = [];
  for (const { uri, lines, match } of occurrences) {
    const isCovered = ({ source }: Item): boolean =>
      source.kind === 'snippet' &&
      source.uri === uri.toString() &&
      source.startLine <= match.line &&
      match.line <= source.endLine;
    if (items.length === MAX_RESULTS) break;
    if (!items.some(isCovered)) items.push(lineItem(uri, lines, match, MAX_RESULTS - items.length));
  }
  return items;
}

/** The functions and classes that a reply names. A name that several define counts only in a file that it names too. */
export async function findNamed(names: string[], mentionedUris: string[], job: Job): Promise<Item[]> {
  const items: Item[] = [];
  for (const [at, naming] of (await filesNaming(names, job)).entries()) {
    const name = names[at] ?? '';
    const files = naming.filter(({ mayDefine }) => mayDefine);
    if (files.length > MAX_DEFINITIONS * MAX_DEFINITIONS) continue;
    const all = (await occurrencesOf(name, files, job)).filter(({ isDefinition }) => isDefinition);
    const choices = [
      all.filter(({ uri }) => mentionedUris.includes(uri.toString())),
      all.filter(({ file }) => file.role === 'source'),
      all,
    ];
    const [only, ...others] = choices.find((some) => some.length > 0) ?? [];
    const found = only && others.length === 0 ? definitionAround(only.lines, only.match.line) : undefined;
    if (!only || !found?.name.endsWith(name)) continue;
    const source = {
      kind: 'snippet',
      uri: only.uri.toString(),
      startLine: found.startLine,
      endLine: found.endLine,
    } as const;
    items.push(itemOf(source, { label: name }));
  }
  return items;
}
