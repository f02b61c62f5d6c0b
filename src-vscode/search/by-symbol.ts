// What language servers know: `@#login` in the whole workspace, `@auth.ts#login` in one file, and where a name leads.
import * as vscode from 'vscode';
import { MAX_RESULTS, type Found, type Item } from '../../src-shared/protocol';
import { within } from '../../src-shared/time';
import { explain, holdsAsTyped, rankByName } from '../index/rank';
import type { Job } from '../pace';
import { Masker } from '../secrets/masker';
import { credentialPathOf } from '../workspace/access';
import { kindName, lastLineBefore, outlineOf, type OutlineEntry } from '../workspace/editors';
import { itemOf } from '../workspace/item-of';
import { absolutePath } from '../workspace/paths';
import { findByExactPath, nothingFound } from './by-path';

const SYMBOLS_MS = 5000;
const LOCATIONS_MS = 4000;
const CUT_NOTE = `These are the first ${MAX_RESULTS} symbols. Type more of a name to reach the others.`;
const SERVER_ADVICE =
  'Symbols come from a language server: open a file of that language in VS Code, or install its extension.';
const VALUE_KINDS = ['variable', 'constant', 'property'];

/** A server that fails or is late, as one that is still starting is, counts as having found nothing. */
const orNone = async <One>(asking: PromiseLike<One[]>, ms = SYMBOLS_MS): Promise<One[]> =>
  (await within(ms, asking)) ?? [];

interface SymbolHit {
  uri: vscode.Uri;
  entry: OutlineEntry;
  score: number;
}

function itemsOf(hits: SymbolHit[], query: string): Item[] {
  const masker = new Masker();
  return hits.map(({ uri, entry: { name, kind, container, range }, score }) => {
    const startLine = range.start.line + 1;
    const lastLine = lastLineBefore(range.end);
    const detail = masker.text(container ? `${kind} in ${container}` : kind);
    const weak = explain(query, '', name).weak && !holdsAsTyped(query, name);
    return itemOf(
      { kind: 'snippet', uri: uri.toString(), startLine, endLine: Math.max(startLine, lastLine) },
      { label: masker.text(name), detail, score, weak, isHit: true },
    );
  });
}

export async function searchOutline(file: Item, query: string): Promise<Found> {
  const uri = vscode.Uri.parse(file.uri ?? '');
  if (credentialPathOf(uri)) {
    return nothingFound(`${file.label} holds credentials, so its symbols are not listed.`);
  }
  const outline = await orNone(outlineOf(uri));
  if (outline.length === 0) {
    return nothingFound(`VS Code gave no symbols for ${file.label}. ${SERVER_ADVICE}`);
  }
  // Until a name is typed, local variables would bury the functions.
  const isLocal = ({ kind, container }: OutlineEntry): boolean => !!container && VALUE_KINDS.includes(kind);
  const listed = query ? outline : outline.filter((entry) => !isLocal(entry));
  const ranked = rankByName(query, listed, (entry) => entry.name);
  const hits = ranked.slice(0, MAX_RESULTS).map(([entry, score]) => ({ uri, entry, score }));
  return { items: itemsOf(hits, query), note: ranked.length > MAX_RESULTS ? CUT_NOTE : undefined };
}

/** TypeScript names a function `login()`. */
const bareName = (symbol: vscode.SymbolInformation): string => symbol.name.replace(/\(.*/, '');

/** Outlines by path, so that each file is asked about once. */
type Outlines = Map<string, Promise<OutlineEntry[]>>;

/** A workspace symbol may point at its name alone, and the file's outline knows the body. */
async function withBody(symbol: vscode.SymbolInformation, outlines: Outlines): Promise<OutlineEntry> {
  const { uri, range } = symbol.location;
  const entry = {
    name: bareName(symbol),
    kind: kindName(symbol.kind),
    container: symbol.containerName,
    range,
  };
  if (!range.isSingleLine) return entry;
  if (!outlines.has(uri.path)) outlines.set(uri.path, orNone(outlineOf(uri)));
  const outline = await outlines.get(uri.path);
  const innermost = outline?.findLast(
    (other) => other.name.includes(entry.name) && other.range.intersection(range),
  );
  return { ...entry, range: innermost?.range ?? range };
}

export async function searchBySymbol(query: string, job: Job): Promise<Found> {
  if (!query) return nothingFound('Type the name of a function or a class.');
  const command = 'vscode.executeWorkspaceSymbolProvider';
  const asking = vscode.commands.executeCommand<vscode.SymbolInformation[]>(command, query);
  const symbols = (await within(SYMBOLS_MS, asking)) ?? 'no answer';
  if (symbols === 'no answer')
    return nothingFound('The language server did not answer. Try again when it has started.');
  const outlines: Outlines = new Map();
  const hits: Promise<SymbolHit>[] = [];
  for (const [symbol, score] of rankByName(query, symbols, bareName)) {
    job.signal.throwIfAborted();
    const { uri } = symbol.location;
    const [file] = await findByExactPath(absolutePath(uri), job);
    if (!file || file.ignored || credentialPathOf(uri)) continue;
    hits.push(withBody(symbol, outlines).then((entry) => ({ uri, entry, score })));
    if (hits.length === MAX_RESULTS) break;
  }
  if (hits.length === 0) return nothingFound(`No symbol matches. ${SERVER_ADVICE}`);
  const items = itemsOf(await Promise.all(hits), query);
  return { items, note: items.length === MAX_RESULTS ? CUT_NOTE : undefined };
}

interface Spot {
  uri: vscode.Uri;
  position: vscode.Position;
}

type Location = vscode.Location | vscode.LocationLink;

const spotOf = (found: Location): Spot =>
  'uri' in found
    ? { uri: found.uri, position: found.range.start }
    : { uri: found.targetUri, position: (found.targetSelectionRange ?? found.targetRange).start };

/** Where the name at a spot is defined, or where it is used. */
export async function askServer(what: 'Definition' | 'Reference', { uri, position }: Spot): Promise<Spot[]> {
  const asking = vscode.commands.executeCommand<Location[]>(`vscode.execute${what}Provider`, uri, position);
  return (await orNone(asking, LOCATIONS_MS)).map(spotOf);
}
