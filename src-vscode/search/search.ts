import * as vscode from 'vscode';
import type { Job } from '../../src-shared/peer';
import type { Found, Item } from '../../src-shared/protocol';
import { parseQuery } from '../../src-shared/search/query';
import { rankByName } from '../../src-shared/search/rank';
import { LIVE_KINDS, SOURCE_KINDS, type LiveKind } from '../../src-shared/source-kinds';
import { requireFolders, requireTrust } from '../workspace/access';
import { itemOf } from '../workspace/items';
import { best, searchPaths } from './by-path';
import { searchOutline, searchSymbols } from './by-symbol';
import { searchContents } from './by-text';

/** `@diff` means the source even beside a folder named diff, while `@di` still leaves files ahead on merit. */
function liveItems(query: string): Item[] {
  const word = query.toLowerCase();
  const nameFor = (kind: LiveKind): string | undefined =>
    [kind, SOURCE_KINDS[kind].label.toLowerCase()].find((name) => word && name.startsWith(word));
  return rankByName(word, LIVE_KINDS.filter(nameFor), (kind) => nameFor(kind) ?? '').map(([kind, score]) =>
    itemOf({ kind }, { score: nameFor(kind) === word ? score * 2 : score }),
  );
}

export async function search(text: string, job: Job): Promise<Found> {
  requireTrust();
  const live = liveItems(text);
  if (live.length && !vscode.workspace.workspaceFolders?.length) return { items: best(live) };
  requireFolders();
  const query = parseQuery(text);
  if (query.form === 'symbol') return searchSymbols(query.name, job);
  if ('pattern' in query) return searchContents(query.form, query.pattern, job);
  const { items, note } = await searchPaths(query.path, job);
  if (query.form === 'path') return { items: best([...items, ...live]), note };

  // `#` and `:` also occur in names.
  const named = (await searchPaths(text, job)).items.filter(({ path }) =>
    path?.toLowerCase().includes(text.toLowerCase()),
  );
  const files = items.filter(({ source }) => source.kind === 'file');
  if (named.length || !files[0]) return { items: named, note };
  if (query.form === 'outline') return searchOutline(files[0], query.name);
  const { startLine, endLine } = query;
  const snippets = files.map(({ uri = '', score, matched, weak, ignored }) =>
    itemOf({ kind: 'snippet', uri, startLine, endLine }, { score, matched, weak, ignored }),
  );
  return { items: snippets, note };
}
