// Answers what the user has typed after the `@`, by the form of the query. Sources and sets are found by name here.
import type { Found, Item } from '../../src-shared/protocol';
import { parseQuery, type Query } from '../../src-shared/query';
import { LIVE_KINDS, SOURCE_KINDS } from '../../src-shared/source-kinds';
import { splitPatterns } from '../index/file-patterns';
import { holdsAsTyped, rankByName } from '../index/rank';
import { allSets, folderUriOf, isFromProject, type NamedSet } from '../index/sets';
import type { Job } from '../pace';
import { Masker } from '../secrets/masker';
import { digestOf } from '../text/digest';
import { requireFolders, requireTrust } from '../workspace/access';
import { itemOf } from '../workspace/item-of';
import { workspaceFolders } from '../workspace/paths';
import { searchCommits, searchDiffs } from './by-history';
import { searchImports } from './by-import';
import { bestOf, findByExactPath, searchByPath, searchByPatterns, searchTrees } from './by-path';
import { searchReferences } from './by-reference';
import { searchBySymbol, searchOutline } from './by-symbol';
import { searchByText } from './by-text';
import { searchByWords } from './by-words';

export async function search(typed: string, job: Job): Promise<Found> {
  requireTrust();
  const query = parseQuery(typed);
  if (query.form === 'set') return searchSets(query.words);
  const named = [...namedItems(typed), ...setsNamedLike(typed)];
  // The terminal and the debugger are there without a folder.
  if (named.length > 0 && workspaceFolders().length === 0) return { items: bestOf(named) };
  requireFolders();
  switch (query.form) {
    case 'path': {
      const { items, note } = await searchByPath(query.path, job);
      const listed = await listOfPaths(typed, job);
      return { items: bestOf([...items, ...named, ...listed]), note };
    }
    case 'lines':
    case 'outline':
      return searchWithinFiles(query, typed, job);
    case 'patterns': {
      const found = await searchByPatterns(query.patterns, job);
      // A name may hold a wildcard.
      const exact = await findByExactPath(typed, job);
      return exact.length > 0 ? { items: bestOf([...exact, ...found.items]) } : found;
    }
    case 'find':
      return searchByWords(query.words, job);
    case 'tree':
      return searchTrees(query.words, job);
    case 'refs':
      return searchReferences(query.words, job);
    case 'imports':
    case 'related':
      return searchImports(query.words, query.form === 'related', job);
    case 'diff':
      return searchDiffs(query.words, job);
    case 'commit':
      return searchCommits(query.words, job);
    case 'symbol':
      return searchBySymbol(query.name, job);
    case 'text':
    case 're':
      return searchByText(query.form, query.pattern, job);
  }
}

/** `auth.ts:10-20` and `auth.ts#login`. */
async function searchWithinFiles(
  query: Extract<Query, { form: 'lines' | 'outline' }>,
  typed: string,
  job: Job,
): Promise<Found> {
  const { items, note } = await searchByPath(query.path, job);
  // `#` and `:` also occur in names, and a file that has such a name wins.
  const { items: asOnePath } = await searchByPath(typed, job);
  const named = asOnePath.filter(({ path }) => path?.toLowerCase().includes(typed.toLowerCase()));
  const files = items.filter(({ source }) => source.kind === 'file');
  const [bestFile] = files;
  if (named.length > 0 || !bestFile) return { items: named, note };
  if (query.form === 'outline') return searchOutline(bestFile, query.name);
  const { startLine, endLine } = query;
  const snippets = files.map(({ uri = '', path = '', score, matched, weak, ignored }) =>
    itemOf(
      { kind: 'snippet', uri, startLine, endLine },
      { score, matched, weak: weak && !holdsAsTyped(query.path, path), ignored },
    ),
  );
  return { items: snippets, note };
}

/** `a.py,b.py` has no sign of a pattern, so it is a list only if each of its paths exists. */
async function listOfPaths(typed: string, job: Job): Promise<Item[]> {
  if (splitPatterns(typed).length < 2) return [];
  const { items, note } = await searchByPatterns(typed, job);
  return note ? [] : items;
}

/** The Sources that are found by their names. */
const NAMED_KINDS = [...LIVE_KINDS, 'edits'] as const;

/** `@diff` puts the Source first, even beside a folder named diff. For `@di` it is ranked as any file is. */
function namedItems(typed: string): Item[] {
  if (!typed) return [];
  const word = typed.toLowerCase();
  const matching = NAMED_KINDS.flatMap((kind) => {
    const names = [kind, SOURCE_KINDS[kind].label.toLowerCase()];
    const name = names.find((candidate) => candidate.startsWith(word));
    return name ? { kind, name } : [];
  });
  const ranked = rankByName(word, matching, ({ name }) => name);
  return ranked.map(([{ kind, name }, score]) => {
    const detail =
      kind === 'edits' ? 'Tells the model how to write edits and ask for more' : SOURCE_KINDS[kind].detail;
    return itemOf({ kind }, { score: name === word ? score * 2 : score, detail });
  });
}

const NO_SETS = 'There are no sets yet. In VS Code’s Explorer, right-click files and choose Add to Set.';
/** The picker shows about this many lines of a set's instructions. Of more, the summary says how many there are. */
const LINES_IN_VIEW = 5;

function itemOfSet(set: NamedSet, score: number): Item {
  const { name, files, fault } = set;
  // Blank lines could push the rest out of sight.
  const lines = new Masker()
    .text(set.instructions)
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const instructions = lines.join('\n');
  const length = lines.length > LINES_IN_VIEW ? `${lines.length} lines of instructions. ` : '';
  const source = { kind: 'set', name, folder: folderUriOf(set), digest: digestOf(set.instructions) } as const;
  const summary = fault ?? length + (files.length > 0 ? `Set of ${files.join(', ')}` : 'Saved prompt');
  const detail = instructions ? `“${instructions}” ${summary}` : summary;
  return itemOf(source, { score, detail, set: { summary, instructions, isFromProject: isFromProject(set) } });
}

/** `@auth` puts a set of that very name above a file `auth`. A Source's name, such as `diff`, counts double. */
const WHOLE_NAME_FACTOR = 1.5;

function rankSets(typed: string, sets: NamedSet[]): Item[] {
  return rankByName(typed, sets, ({ name }) => name).map(([set, score]) => {
    const isWhole = set.name.toLowerCase() === typed.toLowerCase();
    return itemOfSet(set, isWhole ? score * WHOLE_NAME_FACTOR : score);
  });
}

function searchSets(typed: string): Found {
  const sets = allSets();
  return { items: bestOf(rankSets(typed, sets)), note: sets.length === 0 ? NO_SETS : undefined };
}

/** Without `set:`, a set is found only by the start of its name. */
function setsNamedLike(typed: string): Item[] {
  const starting = allSets().filter(({ name }) => name.toLowerCase().startsWith(typed.toLowerCase()));
  return typed ? rankSets(typed, starting) : [];
}
