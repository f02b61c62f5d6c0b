// What a request of a reply names. A page writes the reply, so names resolve exactly, and an ignored or a credential
// file is answered as one that does not exist.
import type * as vscode from 'vscode';
import { isRefusal, type Refusal } from '../../src-shared/errors';
import type { Item } from '../../src-shared/protocol';
import { parseQuery } from '../../src-shared/query';
import { MAX_REQUESTS } from '../../src-shared/requests';
import type { Source, SourceOf } from '../../src-shared/source-kinds';
import { count } from '../../src-shared/text';
import { FilesByEnding } from '../index/watched-index';
import type { Job } from '../pace';
import { endOfStatement } from '../text/definitions';
import { parseUri, requireFolders } from '../workspace/access';
import { withoutSlash } from '../workspace/path-strings';
import { absolutePath, relativePath, uriBelow } from '../workspace/paths';
import { filesNamed } from './by-mention';
import {
  definitionsAmong,
  filesWithName,
  nameAndOwner,
  occurrencesOf,
  searchReferences,
} from './by-reference';
import { searchBySymbol, searchOutline } from './by-symbol';
import { definitionAround } from './find/defined-names';

type Request = SourceOf<'request'>;

const NOT_THERE: Refusal = { reason: 'It does not exist, or may not be shared.' };
const MAX_CANDIDATES_NAMED = 10;
const MAX_DEFINING_FILES = 100;

async function itemAt(path: string, byEnding: FilesByEnding, job: Job): Promise<Item | Refusal> {
  const { items } = await filesNamed(path, byEnding, job);
  if (items.length < 2) return items[0] ?? NOT_THERE;
  const paths = items.slice(0, MAX_CANDIDATES_NAMED).map(({ uri = '' }) => relativePath(parseUri(uri)));
  return {
    reason: `${count(items.length, 'file')} fit that, such as ${paths.join(', ')}. Ask by the whole path.`,
  };
}

/** The workspace folder that `.`, or its own name or path, stands for. `own` is the URI of the conversation's. */
function rootNamed(name: string, own: string | undefined): vscode.WorkspaceFolder | undefined {
  const folders = requireFolders();
  if (name === '' || name === '.') return folders.find(({ uri }) => uri.toString() === own) ?? folders[0];
  return folders.find((folder) => folder.name === name || absolutePath(folder.uri) === name);
}

async function treeAt(
  path: string,
  { folder }: Request,
  byEnding: FilesByEnding,
  job: Job,
): Promise<Source | Refusal> {
  const name = withoutSlash(path);
  const { items } = await filesNamed(name, byEnding, job);
  const inner = items.find(({ source }) => source.kind === 'folder');
  const uri = inner?.uri ?? rootNamed(name, folder)?.uri.toString();
  return uri ? { kind: 'tree', uri } : NOT_THERE;
}

/** A search in a place that is not there would find nothing, which the model would take for an answer. */
async function searchFor(
  { query, folder, within }: Request,
  byEnding: FilesByEnding,
  job: Job,
): Promise<Source | Refusal> {
  const paths: string[] = [];
  for (const written of within ?? []) {
    const item = await itemAt(written, byEnding, job);
    if (isRefusal(item)) return item;
    paths.push(item.path ?? written);
  }
  return { kind: 'lines', query, folder, within: within && paths };
}

/** The Source that a request stands for. One for a symbol, `refs:` or `find:` stands for itself. No file is read. */
export async function sourceFor(
  request: Request,
  job: Job,
  byEnding = new FilesByEnding(job),
): Promise<Source | Refusal> {
  const { query: typed, untaken } = request;
  if (untaken) {
    const these = count(untaken, 'request');
    return {
      reason: `Only the first ${MAX_REQUESTS} are taken, so ask again for the ${these} from this one on.`,
    };
  }
  if (typed === 'diff' || typed === 'problems' || typed === 'terminal') return { kind: typed };
  const query = parseQuery(typed);
  if (query.form === 'text' || query.form === 're') return searchFor(request, byEnding, job);
  if (query.form === 'symbol' || query.form === 'refs' || query.form === 'find') return request;
  if (query.form === 'tree') return treeAt(query.words, request, byEnding, job);
  if (!('path' in query)) return { reason: 'That is not one of the requests that can be answered.' };

  const item = await itemAt(query.path, byEnding, job);
  if (isRefusal(item)) return item;
  if (query.form === 'path') return item.source;
  if (item.source.kind !== 'file') return NOT_THERE;
  if (query.form === 'outline') return request;
  return { kind: 'snippet', uri: item.source.uri, startLine: query.startLine, endLine: query.endLine };
}

/** Each definition of exactly this name, in one file or in all. */
async function definitionsOf(
  typed: string,
  inUri: string | undefined,
  job: Job,
): Promise<SourceOf<'snippet'>[]> {
  const { name, owner } = nameAndOwner(typed);
  const files = (await filesWithName(name, job)).filter(({ folder, path, mayDefine }) =>
    inUri ? uriBelow(folder.uri, path).toString() === inUri : mayDefine,
  );
  const occurrences = await occurrencesOf(name, files.slice(0, MAX_DEFINING_FILES), job);
  return definitionsAmong(occurrences, owner).map(({ uri, lines, match: { line } }) => {
    const around = definitionAround(lines, line);
    // A constant is no function, and lies in none.
    const { startLine, endLine } = around?.name.endsWith(name)
      ? around
      : { startLine: line, endLine: endOfStatement(lines, line - 1) };
    return { kind: 'snippet', uri: uri.toString(), startLine, endLine };
  });
}

const snippetsAmong = (items: Item[]): SourceOf<'snippet'>[] =>
  items.flatMap(({ source }) => (source.kind === 'snippet' ? source : []));

/** The code that `#total`, `cart.py#total` or `refs:total` asks for, and what the model should know of the search. */
export async function snippetsFor(
  { query: typed }: Request,
  job: Job,
): Promise<{ snippets: SourceOf<'snippet'>[]; note?: string }> {
  const query = parseQuery(typed);
  if (query.form === 'refs') {
    const { items, note } = await searchReferences(query.words, job);
    return { snippets: snippetsAmong(items), note };
  }
  if (!('name' in query)) return { snippets: [] };
  const file = 'path' in query ? await itemAt(query.path, new FilesByEnding(job), job) : undefined;
  if (file && isRefusal(file)) return { snippets: [] };
  const byText = await definitionsOf(query.name, file?.uri, job);
  if (byText.length > 0) return { snippets: byText };
  // A language server also knows fields, and the members of an enum.
  const { name } = nameAndOwner(query.name);
  const { items } = await (file ? searchOutline(file, name) : searchBySymbol(name, job));
  return { snippets: snippetsAmong(items.filter(({ label }) => label === name)) };
}
