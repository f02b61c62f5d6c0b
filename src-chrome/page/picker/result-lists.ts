import type { Caller } from '../../../src-shared/peer';
import {
  MAX_RESULTS,
  type FilterType,
  type Found,
  type Item,
  type Workspace,
} from '../../../src-shared/protocol';
import { searchesContents } from '../../../src-shared/query';
import { count } from '../../../src-shared/text';
import { updateEditorTo } from '../../update-wording';
import type { Answers } from '../tab/answers';
import { askWindow } from '../tab/ask-windows';
import { withoutRepeats } from '../tab/items';
import type { Link, List, Row } from '../ui/list';
import {
  allRows,
  CHECKLIST_HINT,
  groupedRows,
  itemRow,
  plainRow,
  rowKey,
  withReasonBelow,
  type RowActions,
} from './rows';

const HINT = 'Enter inserts · Alt+Enter attaches as a file · Shift+↓ marks several';

function notesOn({ results, errors, complete }: Answers<Found>, typed: string): string[] {
  // A window with no symbols explains why, which is no news under the symbols of another.
  const hasSymbols = typed.includes('#') && results.some(({ items }) => items.length > 0);
  const notesFromWindows = results.flatMap(({ items, note }) =>
    note && (items.length || !hasSymbols) ? note : [],
  );
  const notes = [...new Set([...notesFromWindows, ...errors])];
  // A window's own note already says why it found nothing.
  const isSimplyEmpty = results.length > 0 && results.every(({ items, note }) => !items.length && !note);
  if (!isSimplyEmpty) return notes;
  const summary = complete
    ? `No results found for '${typed}'`
    : 'Nothing so far. A window has yet to answer.';
  return [summary, ...notes];
}

const FIRST_FEW = 5;
const TITLE_CHARS = 100;

function severalRows(query: string, items: Item[]): Row[] {
  if (/^(refs|imports|related):/.test(query)) return allRows(items);
  const first = items.slice(0, FIRST_FEW);
  return query.startsWith('find:') ? allRows(first, `Add the first ${first.length}`) : [];
}

/** Merges what the windows found, best first. `typed` is the trigger and the query. */
export function resultsList(
  typed: string,
  answers: Answers<Found>,
  windows: Workspace[],
  actions: RowActions,
  query = '',
): List {
  const found = answers.results.flatMap(({ items }) => items);
  const best = withoutRepeats(found, rowKey)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_RESULTS);
  const isForAll = ({ source }: Item): boolean => source.kind === 'matching';
  const rows = groupedRows(
    best.filter((item) => !isForAll(item)),
    windows,
    actions,
  );
  const several = [...found.filter(isForAll).map(plainRow), ...severalRows(query, best)];
  return {
    key: `results ${typed}`,
    title: `Results for '${typed.slice(0, TITLE_CHARS)}'`,
    rows: [...several, ...(query.startsWith('find:') ? rows.map(withReasonBelow) : rows)],
    // After a search, Enter takes the best result and ↑ reaches the row for several.
    preselected: searchesContents(query) ? rows[0]?.key : undefined,
    note: notesOn(answers, typed).join('\n'),
    isBlocked: best.length === 0 && answers.errors.length > 0,
    hint: best.length ? HINT : undefined,
  };
}

const MAX_ROWS = 500;

interface Listing {
  items: Item[];
  filterType: FilterType;
}

/** A link to each folder from the workspace folder down to this one. */
function crumbsTo(folder: Item, actions: RowActions): Link[] {
  const steps = folder.path?.split('/').filter(Boolean) ?? [];
  const uriSteps = (folder.uri ?? '').split('/');
  const workspaceFolderDepth = uriSteps.length - steps.length;
  return [folder.workspaceFolderName ?? '', ...steps].map((label, depth) => {
    const uri = uriSteps.slice(0, workspaceFolderDepth + depth).join('/');
    const path = steps.slice(0, depth).join('/');
    return { label, run: () => actions.browse({ ...folder, uri, path }) };
  });
}

function notesOnFolder({ items, filterType }: Listing): string[] {
  const notes: string[] = [];
  if (items.length === 0) notes.push('This folder is empty, or all of it is ignored.');
  if (items.length > MAX_ROWS) {
    notes.push(
      `These are the first ${MAX_ROWS} of ${count(items.length, 'item')}. Search to reach the rest.`,
    );
  }
  if (filterType === 'default') notes.push('(Using default ignore rules for this listing)');
  return notes;
}

/** What Browse shows. */
export function folderList(folder: Item, listing: Listing, actions: RowActions): List {
  const crumbs = crumbsTo(folder, actions);
  return {
    key: `folder ${folder.workspaceFolderUri} ${folder.path ?? ''}`,
    title: crumbs.map(({ label }) => label).join('/'),
    crumbs,
    rows: listing.items.slice(0, MAX_ROWS).map((item) => ({ ...itemRow(item, actions), hidesParent: true })),
    note: notesOnFolder(listing).join('\n'),
    checkboxes: true,
    hint: `${CHECKLIST_HINT} · → opens a folder`,
  };
}

/** What → opens: the contents of a folder, or the tests and imports of a file. */
export async function listInside(item: Item, actions: RowActions, caller: Caller): Promise<List> {
  const { windowId, uri = '', label } = item;
  if (item.source.kind !== 'file') {
    return folderList(item, await askWindow(windowId, 'list_folder_contents', { uri }, caller), actions);
  }
  const { items, note } = await askWindow(windowId, 'search', { query: `related:${uri}` }, caller);
  const rows = [item, ...items].map((one) => itemRow(one, actions));
  return {
    key: `related ${uri}`,
    title: `With ${label}`,
    rows: [...allRows([item, ...items]), ...rows],
    note: note ?? updateEditorTo('reach a file’s imports and tests'),
    hint: 'Enter inserts · Shift+↓ marks several',
  };
}
