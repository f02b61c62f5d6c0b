import * as vscode from 'vscode';
import type { Job } from '../../src-shared/peer';
import { MAX_RESULTS, type Found, type Item } from '../../src-shared/protocol';
import { explain, rankByName } from '../../src-shared/search/rank';
import { within } from '../../src-shared/time';
import { mask } from '../sources/mask';
import { credentialPathOf } from '../workspace/access';
import { itemOf } from '../workspace/items';
import { kindName, outlineOf, type OutlineEntry } from '../workspace/outline';
import { absolutePath } from '../workspace/paths';
import { findExact } from './by-exact-path';

const LANGUAGE_SERVER_MS = 5000;
const CUT_NOTE = `These are the first ${MAX_RESULTS} symbols. Type more of a name to reach the others.`;
const NO_SERVER =
  'Symbols come from a language server: open a file of that language in VS Code, or install its extension.';

function symbolItem(
  uri: vscode.Uri,
  { name, kind, container, range }: OutlineEntry,
  query: string,
  score: number,
): Item {
  const startLine = range.start.line + 1;
  const endLine = Math.max(startLine, range.end.line + (range.end.character ? 1 : 0));
  const detail = mask(container ? `${kind} in ${container}` : kind);
  const { weak } = explain(query, '', name);
  return itemOf(
    { kind: 'snippet', uri: uri.toString(), startLine, endLine },
    { label: mask(name), detail, score, weak },
  );
}

export async function searchOutline(file: Item, name: string): Promise<Found> {
  const uri = vscode.Uri.parse(file.uri ?? '');
  if (credentialPathOf(uri))
    return { items: [], note: `${file.label} holds credentials, so its symbols are not listed.` };
  const outline = await within(LANGUAGE_SERVER_MS, outlineOf(uri));
  if (!outline?.length) return { items: [], note: `VS Code gave no symbols for ${file.label}. ${NO_SERVER}` };
  // A function's local variables would bury the functions.
  const listed = outline.filter(
    ({ kind, container }) => name || !container || !/^(variable|constant|property)$/.test(kind),
  );
  const ranked = rankByName(name, listed, (entry) => entry.name);
  const items = ranked.slice(0, MAX_RESULTS).map(([entry, score]) => symbolItem(uri, entry, name, score));
  return { items, note: ranked.length > MAX_RESULTS ? CUT_NOTE : undefined };
}

/** A workspace symbol may point at its name alone, and the file's outline knows the body. */
async function withBody(
  { name, kind, containerName, location }: vscode.SymbolInformation,
  outline: Promise<OutlineEntry[] | undefined>,
): Promise<OutlineEntry> {
  const bare = name.replace(/\(.*/, '');
  const own = (await outline)?.findLast(
    (entry) => entry.name.includes(bare) && entry.range.intersection(location.range),
  );
  return { name: bare, kind: kindName(kind), container: containerName, range: own?.range ?? location.range };
}

export async function searchSymbols(name: string, job: Job): Promise<Found> {
  if (!name) return { items: [], note: 'Type the name of a function or a class.' };
  const symbols = await within(
    LANGUAGE_SERVER_MS,
    vscode.commands.executeCommand<vscode.SymbolInformation[]>('vscode.executeWorkspaceSymbolProvider', name),
  );
  if (!symbols)
    return { items: [], note: 'The language server did not answer. Try again when it has started.' };
  const outlines = new Map<string, Promise<OutlineEntry[] | undefined>>();
  const items: Promise<Item>[] = [];
  for (const [symbol, score] of rankByName(name, symbols, (entry) => entry.name.replace(/\(.*/, ''))) {
    job.signal.throwIfAborted();
    const { uri, range } = symbol.location;
    const [file] = await findExact(absolutePath(uri), job);
    if (!file || file.ignored || credentialPathOf(uri)) continue;
    if (range.isSingleLine && !outlines.has(uri.path))
      outlines.set(uri.path, within(LANGUAGE_SERVER_MS, outlineOf(uri)));
    const outline = (range.isSingleLine && outlines.get(uri.path)) || Promise.resolve(undefined);
    if (
      items.push(withBody(symbol, outline).then((entry) => symbolItem(uri, entry, name, score))) ===
      MAX_RESULTS
    )
      break;
  }
  if (!items.length) return { items: [], note: `No symbol matches. ${NO_SERVER}` };
  return { items: await Promise.all(items), note: items.length === MAX_RESULTS ? CUT_NOTE : undefined };
}
