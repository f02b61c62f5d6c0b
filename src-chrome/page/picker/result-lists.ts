// The lists that a query or a row opens: the results of a search, and the inside of a folder.
import type { Caller, Result } from '../../../src-shared/peer';
import {
  MAX_RESULTS,
  type EditorMethods,
  type Found,
  type Item,
  type Workspace,
} from '../../../src-shared/protocol';
import { FIND, MAX_FOUND_FILES, namedFormOf, searchesContents } from '../../../src-shared/query';
import { count, firstLineOf } from '../../../src-shared/text';
import { UPDATE_EDITOR, type SentList } from '../../port-methods';
import { askWindow, type Answers } from '../tab/ask-windows';
import { withoutRepeats } from '../tab/items';
import type { Link, List, Row } from '../ui/list';
import {
  allRows,
  CHANGES,
  CHECKLIST_HINT,
  emptyRow,
  FOLLOW_UP_LABELS,
  followUpRows,
  groupedRows,
  itemRow,
  plainRow,
  RECENT,
  recentRows,
  rowKey,
  saveRows,
  SINCE,
  withReasonBelow,
  type RowActions,
} from './rows';

const HINT = 'Enter inserts · Alt+Enter attaches as a file · Shift+↓ marks several';
/** How many files the row over the results of `@find:` adds. */
const FIRST_FEW = 5;
const TITLE_CHARS = 100;
const MAX_FOLDER_ROWS = 500;
/** `@cha` finds Changed since sent, while `@ch` is more likely the start of a file's name. */
const LEAST_LETTERS = 3;

const NO_RECENT = 'No earlier message held files of this project.';

const isNamedBy = ({ key, label }: Row, word: string): boolean =>
  word.length >= LEAST_LETTERS && [key, label.toLowerCase()].some((name) => name.startsWith(word));

function notesOn({ results, errors, complete }: Answers<Found>, typed: string): string[] {
  // A window that finds no symbol says why. That note is dropped when another window has found some.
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

/** The row that adds several results at once, for the queries where that is usual. */
function severalRows(query: string, items: Item[]): Row[] {
  if (/^(refs|imports|related):/.test(query)) return allRows(items);
  const first = items.slice(0, FIRST_FEW);
  return query.startsWith(FIND) ? allRows(first, `Add the first ${first.length}`) : [];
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
    .slice(0, query.startsWith(FIND) ? MAX_FOUND_FILES : MAX_RESULTS);
  // Such an item stands for every line or file that matches, and goes above the results.
  const isForAll = ({ source }: Item): boolean => source.kind === 'lines' || source.kind === 'matching';
  const rows = groupedRows(
    best.filter((item) => !isForAll(item)),
    windows,
    actions,
  );
  const several = [...found.filter(isForAll).map(plainRow), ...severalRows(query, best)];
  return {
    key: `results ${typed}`,
    title: `Results for '${firstLineOf(typed).slice(0, TITLE_CHARS)}'`,
    rows: [...several, ...(query.startsWith(FIND) ? rows.map(withReasonBelow) : rows)],
    // After a search, Enter takes the best result and ↑ reaches the row for several.
    preselected: searchesContents(query) ? rows[0]?.key : undefined,
    note: notesOn(answers, typed).join('\n'),
    isBlocked: best.length === 0 && answers.errors.length > 0,
    hint: best.length ? HINT : undefined,
  };
}

/** Adds a follow-up, Recent or Save as set to what the windows have found, where `query` names one of them. */
export function withOwnRows(
  list: List,
  query: string,
  { sent, savable }: { sent?: SentList; savable: number },
  windows: Workspace[],
  actions: RowActions,
): List {
  const word = query.toLowerCase();
  const form = namedFormOf(query);
  if (word === CHANGES || word === SINCE) {
    const why = sent?.whyNothing ?? 'What was sent could not be read';
    const nothing = emptyRow({ key: word, icon: word, label: FOLLOW_UP_LABELS[word] }, why, actions);
    const [row = nothing] = followUpRows(word, sent);
    const isServed = windows.every(({ kinds }) => kinds?.includes(word));
    return { ...list, rows: [row, ...list.rows], note: isServed ? sent?.note : UPDATE_EDITOR };
  }
  const needsNewEditor = form !== undefined || query.includes('*');
  if (needsNewEditor && windows.some(({ kinds }) => !kinds)) return { ...list, note: UPDATE_EDITOR };
  const followUps = [...followUpRows(SINCE, sent), ...followUpRows(CHANGES, sent)];
  const own = [...followUps, ...recentRows(sent), ...saveRows(savable, actions)];
  const named =
    form === 'set'
      ? saveRows(savable, actions, query.slice('set:'.length))
      : own.filter((row) => isNamedBy(row, word));
  if (word === RECENT && !named.length && !list.isBlocked) return { ...list, note: NO_RECENT };
  // `@set:a is wrong` must end as prose, which it does only when no row is left.
  if (!named.length || (word.includes(' ') && !list.rows.length)) return list;
  // For `@cha`, our row goes below CHANGELOG.md and above a weak match. For `@recent`, Recent goes first.
  const better = word === RECENT ? [] : list.rows.filter((row) => !row.neverPreselected);
  const rows = [...better, ...named, ...list.rows.filter((row) => !better.includes(row))];
  return { ...list, rows, note: list.rows.length || list.isBlocked ? list.note : undefined };
}

type Listing = Result<EditorMethods, 'list_folder_contents'>;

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
  if (items.length > MAX_FOLDER_ROWS) {
    notes.push(
      `These are the first ${MAX_FOLDER_ROWS} of ${count(items.length, 'item')}. Search to reach the rest.`,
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
    rows: listing.items
      .slice(0, MAX_FOLDER_ROWS)
      .map((item) => ({ ...itemRow(item, actions), hidesParent: true })),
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
    note,
    hint: 'Enter inserts · Shift+↓ marks several',
  };
}
