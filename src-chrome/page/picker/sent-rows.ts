// The rows that come from earlier messages and from this one: Changes, Recent and Save as Set.
import type { Workspace } from '../../../src-shared/protocol';
import { namedFormOf } from '../../../src-shared/query';
import { count } from '../../../src-shared/text';
import type { SentList } from '../../port-methods';
import { updateEditorTo } from '../../update-wording';
import type { List, Row } from '../ui/list';
import type { RowActions } from './item-rows';

export const CHANGES = 'changes';
export const RECENT = 'recent';
/** Fewer letters of a row's name are more likely the start of a file's. */
const LEAST_LETTERS = 3;

export interface OwnFacts {
  sent?: SentList;
  /** The number of files that are marked, or else in the message. */
  savable: number;
}

export function changesRows(sent?: SentList): Row[] {
  if (!sent?.changes.length) return [];
  return [{ key: CHANGES, icon: CHANGES, label: 'Changes', detail: sent.summary, items: sent.changes }];
}

export function recentRows(sent?: SentList): Row[] {
  if (!sent?.recent.length) return [];
  const detail = sent.recent.map(({ label }) => label).join(', ');
  return [{ key: RECENT, icon: RECENT, label: 'Recent', detail, items: sent.recent }];
}

export function saveRows(savable: number, actions: RowActions, name?: string): Row[] {
  if (!savable) return [];
  const detail = (name ? `“${name}”, with ` : '') + count(savable, 'item');
  return [{ key: 'save', icon: 'set', label: 'Save as set', detail, run: () => actions.saveSet(name) }];
}

/** It takes Enter, which would otherwise send the word to the model. */
function noChangesRow({ summary }: SentList, actions: RowActions): Row {
  const run = (): void => actions.say(`${summary}. To send the message as it is, press Esc first.`);
  return { key: CHANGES, icon: CHANGES, label: 'Changes', detail: summary, isEmpty: true, run };
}

/** Adds the rows that `query` names to what the windows have found for it. */
export function withOwnRows(
  list: List,
  query: string,
  { sent, savable }: OwnFacts,
  windows: Workspace[],
  actions: RowActions,
): List {
  const word = query.toLowerCase();
  const form = namedFormOf(query);
  if (word === CHANGES && sent) {
    const [row = noChangesRow(sent, actions)] = changesRows(sent);
    return { ...list, rows: [row, ...list.rows], note: sent.note };
  }
  if ((form ?? query.includes('*')) && windows.some(({ kinds }) => !kinds))
    return { ...list, note: updateEditorTo('use this kind of query') };
  const own = [...changesRows(sent), ...recentRows(sent), ...saveRows(savable, actions)];
  const named =
    form === 'set'
      ? saveRows(savable, actions, query.slice('set:'.length))
      : own.filter(({ key }) => word.length >= LEAST_LETTERS && key.startsWith(word));
  // With a row of ours to show, a sentence after `@set:` would never end the query.
  if (!named.length || (word.includes(' ') && !list.rows.length)) return list;
  // The start of a row's name is a better match than scattered letters, and its whole name is the best.
  const better = word === RECENT ? [] : list.rows.filter((row) => !row.neverPreselected);
  const rows = [...better, ...named, ...list.rows.filter((row) => !better.includes(row))];
  return { ...list, rows, note: list.rows.length || list.isBlocked ? list.note : undefined };
}
