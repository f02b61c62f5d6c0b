// `@refs:total`: a definition, and the functions that use it.
// The word index says which files to read, their text gives the places, and a language server drops the namesakes.
import { extname } from 'node:path';
import * as vscode from 'vscode';
import { isRefusal } from '../../src-shared/errors';
import { MAX_RESULTS, type Found, type Item } from '../../src-shared/protocol';
import { count, escapeRegExp } from '../../src-shared/text';
import { FolderFiles } from '../index/folder-files';
import type { Job } from '../pace';
import { Masker } from '../secrets/masker';
import { requireFolders } from '../workspace/access';
import { uriBelow, type Place } from '../workspace/paths';
import { nothingFound } from './by-path';
import { askServer } from './by-symbol';
import { isImportOrComment, lineItem, linesOfText } from './by-text';
import { nameOnLine } from './find/defined-names';
import { isCode, type Role } from './find/roles';
import { COUNT, DEFINED, termIndexOf } from './find/word-index';
import { termOfName } from './find/words';
import { wordsOf } from './folder-words';
import { matchingLines, type MatchingLine } from './matching-lines';

const MAX_LINES_PER_FILE = 1000;
/** A language server is asked about this many definitions of one name. */
const MAX_DEFINITIONS = 5;
const MAX_FILES = 500;

const BY_TEXT = 'No language server knew its uses, so these are found by text, and may be of a namesake.';

interface CodeFile extends Place {
  role: Role;
  /** It defines the name, or one that differs only in its case or its underscores. */
  mayDefine: boolean;
}

interface Occurrence {
  file: CodeFile;
  uri: vscode.Uri;
  /** All the lines of the file, masked. */
  lines: string[];
  match: MatchingLine;
  isDefinition: boolean;
}

/** `Cart.total()` is looked for as `total`, defined in `Cart`. */
export function nameAndOwner(typed: string): { name: string; owner?: string } {
  const [name = '', owner] = typed
    .trim()
    .replace(/\(.*|[?!]$/, '')
    .split(/\.|::|#/)
    .reverse();
  return { name, owner };
}

/** Those in `owner`, or all of them where it has none, as when it is a module or a base class has the method. */
export function definitionsAmong(occurrences: Occurrence[], owner?: string): Occurrence[] {
  const namesakes = occurrences.filter(({ isDefinition }) => isDefinition);
  const owned = namesakes.filter((one) => owner && liesIn(one, owner));
  return owned.length > 0 ? owned : namesakes;
}

/** The files of code that may have a name, those that may define it first. */
export async function filesWithName(name: string, job: Job): Promise<CodeFile[]> {
  const [files = []] = await filesNaming([name], job);
  return files.toSorted((a, b) => Number(b.mayDefine) - Number(a.mayDefine));
}

export async function searchReferences(typed: string, job: Job): Promise<Found> {
  const { name, owner } = nameAndOwner(typed);
  // After a space the user has gone on with their sentence.
  if (!name || /\s/.test(typed)) return nothingFound('Type the name of a function or a class.');
  const toRead = await filesWithName(name, job);
  const all = await occurrencesOf(name, toRead.slice(0, MAX_FILES), job);
  if (all.length === 0)
    return nothingFound(
      `${name} was not found in the indexed code. Type all of the name, or try @text:${name}`,
    );

  const definitions = definitionsAmong(all, owner);
  const byText = all.filter(({ isDefinition }) => !isDefinition);
  const byServer = await confirmed(definitions, byText);
  const isServed = byServer.length > 0;
  // TypeScript's server does not look into a `.vue` file, so uses in other types of file are kept by text.
  const servedTypes = new Set([...definitions, ...byServer].map(({ uri }) => extname(uri.path)));
  const isOfOtherType = ({ uri }: Occurrence): boolean => !servedTypes.has(extname(uri.path));
  const found = isServed ? [...byServer, ...byText.filter(isOfOtherType)] : byText;
  const uses = found.filter((use) => !isImportOrComment(use.match.text));
  const items = itemsOf([...definitions, ...uses]);
  const notes = [
    definitions.length === 0 && `No definition of ${name} was found in the workspace.`,
    uses.length === 0 && 'No use of it was found.',
    !isServed && (uses.length > 0 ? BY_TEXT : 'That is by text alone.'),
    isServed && uses.some(isOfOtherType) && 'Those in files of another type are found by text.',
    items.length === MAX_RESULTS && `These are the first of ${count(uses.length, 'use')}.`,
    toRead.length > MAX_FILES && `Only ${MAX_FILES} of the files that may have it were read.`,
  ];
  return { items, note: notes.filter(Boolean).join(' ') || undefined };
}

/** Whether a definition is in `Cart`: its own line says so, as in Go, or the nearest line above that is indented less. */
function liesIn({ lines, match }: Occurrence, owner: string): boolean {
  const depth = match.text.search(/\S/);
  const outer = lines
    .slice(0, match.line - 1)
    .findLast((line) => /\w/.test(line) && line.search(/\S/) < depth);
  return `${match.text} ${outer ?? ''}`.split(/\W+/).includes(owner);
}

/** Those of `uses` that a language server confirms. None when it has not seen the whole project. */
async function confirmed(definitions: Occurrence[], uses: Occurrence[]): Promise<Occurrence[]> {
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
  return missesImports ? [] : uses.filter(isKnown);
}

/** One item for each function, however often it has the name. */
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

/** For each name, the files of code that may have it, source first. */
export async function filesNaming(names: string[], job: Job): Promise<CodeFile[][]> {
  const terms = names.map(termOfName);
  const distinct = [...new Set(terms)];
  const files = distinct.map((): CodeFile[] => []);
  for (const folder of requireFolders()) {
    const index = await wordsOf(folder).update(job);
    for (const { entry, matches } of await job.run(index.filesWith(distinct.map((term) => [term])))) {
      const { path, role } = entry;
      if (!isCode(path)) continue;
      for (const match of matches.filter((one) => one & COUNT)) {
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
  const found: Occurrence[] = [];
  for (const file of files) {
    await job.pause('Reading files');
    const text = (await searchableText(file, job)) ?? '';
    const matches = matchingLines(pattern, text, MAX_LINES_PER_FILE);
    const lines = matches.length > 0 ? linesOfText(text) : [];
    const uri = uriBelow(file.folder.uri, file.path);
    for (const match of matches) {
      const isDefinition = nameOnLine(match.text, lines[match.line]) === name;
      found.push({ file, uri, lines, match, isDefinition });
    }
  }
  return found;
}
