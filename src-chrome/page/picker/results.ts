import { MAX_RESULTS, type Found, type Item, type Workspace } from '../../../src-shared/protocol';
import { searchesContents } from '../../../src-shared/query';
import type { Answers } from '../tab/answers';
import { withoutRepeats } from '../tab/items';
import type { List, Row } from '../ui/list';
import { allRows, groupedRows, plainRow, rowKey, withReasonBelow, type RowActions } from './item-rows';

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
