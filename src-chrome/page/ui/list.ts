// A list as plain data, and what each key does in it. list-panel.ts draws the list and carries the keys out.
import type { Item } from '../../../src-shared/protocol';
import type { IconName } from './dom';

/** What a panel shows, as plain data. */
export interface List {
  /** Tells a list that is shown again, with more results, from another list. The menu has none. */
  key?: string;
  title?: string;
  /** Shown in place of the title: the folders on the way to this one. */
  crumbs?: Link[];
  rows: Row[];
  /** A state or an empty result, shown in place of rows or below them. */
  note?: string;
  hint?: string;
  /** It is empty because VS Code could not answer, and not because nothing matches. */
  isBlocked?: boolean;
  /** The key of the row to highlight at first, where that is not the first row. */
  preselected?: string;
  checkboxes?: boolean;
  back?: () => void;
}

export interface Link {
  label: string;
  run: () => void;
  /** It shows only on the highlighted row. For a link that nearly every row has, such as Related. */
  isQuiet?: boolean;
}

export interface Row {
  key: string;
  icon: IconName;
  label: string;
  detail?: string;
  /** Shown in place of a detail. */
  path?: string;
  /** A few words at the row's end. */
  outcome?: string;
  /** Shown in full, on lines of its own. */
  reason?: string;
  /** It has nothing to give now. Picking it says why. */
  isEmpty?: boolean;
  /** The header that the row stands under. */
  group?: string;
  /** What accepting the row inserts. */
  items?: Item[];
  /** What accepting the row does instead. */
  run?: () => void;
  /** The second action, on → and on a button of its own. */
  side?: Link;
  /** The user has to move to the row, so that an Enter meant for the site does not pick it. */
  neverPreselected?: boolean;
  /** Picking it also sends its `reason`, so an Enter that was pressed before the row showed does not pick it. */
  mustBeSeen?: boolean;
  /** The label is the item's own name, so the item's folder is shown after it. "Active File" is no such label. */
  namesItem?: boolean;
  /** Set when the crumbs already name the row's folder. */
  hidesParent?: boolean;
}

/** `undefined` for a row that stands for no item, or for several. */
export const onlyItemOf = ({ items }: Row): Item | undefined => (items?.length === 1 ? items[0] : undefined);

export type Action =
  | 'next'
  | 'previous'
  | 'pageDown'
  | 'pageUp'
  | 'accept'
  | 'attach'
  | 'mark'
  | 'markAndNext'
  /** Marks a row too, but only in a list with checkboxes. Elsewhere a space belongs to the query. */
  | 'tick'
  /** The row's second action, such as Browse. */
  | 'side'
  | 'back'
  | 'close';

const ACTIONS: Record<string, Action> = {
  ArrowDown: 'next',
  ArrowUp: 'previous',
  PageDown: 'pageDown',
  PageUp: 'pageUp',
  Enter: 'accept',
  Tab: 'accept',
  'Alt+Enter': 'attach',
  'Ctrl+Space': 'mark',
  'Shift+ArrowDown': 'markAndNext',
  Space: 'tick',
  ArrowRight: 'side',
  ArrowLeft: 'back',
  Escape: 'close',
};

export type KeyPress = Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>;

/** Command on a Mac counts as Ctrl. */
export function actionOf({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyPress): Action | undefined {
  const names: string[] = [];
  if (ctrlKey || metaKey) names.push('Ctrl');
  if (altKey) names.push('Alt');
  if (shiftKey) names.push('Shift');
  names.push(key === ' ' ? 'Space' : key);
  return ACTIONS[names.join('+')];
}

const PAGE_ROWS = 8;

export const NO_ROW = -1;

interface ListState {
  list: List;
  /** The index of the highlighted row, or `NO_ROW`. */
  active: number;
  canMark: boolean;
  hasMarks: boolean;
}

export type ListCommand =
  | { name: 'close' }
  | { name: 'move'; to: number }
  | { name: 'accept'; row: Row; attach: boolean }
  | { name: 'insertMarked'; attach: boolean }
  | { name: 'toggleMark'; row: Row; thenMoveTo?: number }
  | { name: 'run'; run: () => void }
  /** Nothing happens, and the site does not get the key either. */
  | { name: 'swallow' };

/** `undefined` when the key means nothing here, and so is the site's. */
export function commandFor(action: Action, state: ListState): ListCommand | undefined {
  const { list, active } = state;
  const last = list.rows.length - 1;
  switch (action) {
    case 'close':
      return { name: 'close' };
    case 'next':
      return move(list, nextIndex(state));
    case 'previous':
      return move(list, active > 0 ? active - 1 : last);
    case 'pageDown':
      return move(list, Math.min(active + PAGE_ROWS, last));
    case 'pageUp':
      return move(list, Math.max(active - PAGE_ROWS, 0));
    case 'accept':
    case 'attach':
      return accept(state, action === 'attach');
    case 'tick':
      return list.checkboxes ? mark(state) : undefined;
    case 'mark':
      return mark(state);
    case 'markAndNext':
      return mark(state, nextIndex(state));
    case 'side':
      return run(list.rows[active]?.side?.run);
    case 'back':
      return run(list.back);
  }
}

const nextIndex = ({ list, active }: ListState): number => (active < list.rows.length - 1 ? active + 1 : 0);

const move = ({ rows }: List, to: number): ListCommand | undefined =>
  rows.length ? { name: 'move', to } : undefined;

const run = (act: (() => void) | undefined): ListCommand | undefined => act && { name: 'run', run: act };

function accept({ list, active, hasMarks }: ListState, attach: boolean): ListCommand | undefined {
  const row = list.rows[active];
  // A row that leads to another list still leads there, so that more can be marked.
  if (hasMarks && !row?.run) return { name: 'insertMarked', attach };
  if (row) return { name: 'accept', row, attach };
  // The user opened this list on purpose, so their Enter is not meant to send the message.
  return list.checkboxes ? { name: 'swallow' } : undefined;
}

function mark({ list, active, canMark }: ListState, thenMoveTo?: number): ListCommand | undefined {
  if (!canMark || !list.rows.length) return undefined;
  const row = list.rows[active];
  if (row) return { name: 'toggleMark', row, thenMoveTo };
  return thenMoveTo === undefined ? { name: 'swallow' } : { name: 'move', to: thenMoveTo };
}

/** The row that is highlighted when a list appears. `chosenKey` names a row that the user had moved to. */
export function firstActive(
  rows: Row[],
  chosenKey: string | undefined,
  isDisabled: (row: Row) => boolean,
): number {
  const chosen = rows.findIndex(({ key }) => key === chosenKey);
  if (chosen !== NO_ROW) return chosen;
  const first = rows.findIndex((row) => !isDisabled(row));
  return rows[first]?.neverPreselected ? NO_ROW : first;
}

/** Who gets a key while a question is on screen, where it stays until its answer has been carried out. */
export function keyInQuestion(
  action: Action,
  { isAnswered, isRepeat }: { isAnswered: boolean; isRepeat: boolean },
): 'list' | 'site' | 'swallow' {
  // The Enter that picked the file may still be down, and must not answer. After the answer, one must not send early.
  if (action === 'accept' && (isRepeat || isAnswered)) return 'swallow';
  return isAnswered && action !== 'close' ? 'site' : 'list';
}
