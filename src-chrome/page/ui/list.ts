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
  /** A live source's size takes making its block, so it is asked for only on such a row. */
  isSized?: boolean;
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

/** What the keys need of a list's panel. */
interface Panel {
  list: List;
  /** The index of the highlighted row, or `NO_ROW`. */
  active: number;
  canMark: boolean;
  hasMarks: boolean;
  close: () => void;
  moveTo: (index: number) => void;
  accept: (row: Row, attach: boolean) => void;
  insertMarked: (attach: boolean) => void;
  toggleMark: (row: Row) => void;
}

type Command = () => void;

/** Nothing happens, and the site does not get the key either. */
const swallow: Command = () => undefined;

/** `undefined` when the key means nothing here, and so is the site's. */
export function commandFor(action: Action, panel: Panel): Command | undefined {
  const { list, active } = panel;
  const last = list.rows.length - 1;
  const next = active < last ? active + 1 : 0;
  const moveTo = (index: number): Command | undefined => (last < 0 ? undefined : () => panel.moveTo(index));
  switch (action) {
    case 'close':
      return () => panel.close();
    case 'next':
      return moveTo(next);
    case 'previous':
      return moveTo(active > 0 ? active - 1 : last);
    case 'pageDown':
      return moveTo(Math.min(active + PAGE_ROWS, last));
    case 'pageUp':
      return moveTo(Math.max(active - PAGE_ROWS, 0));
    case 'accept':
    case 'attach':
      return accept(panel, action === 'attach');
    case 'tick':
      return list.checkboxes ? mark(panel) : undefined;
    case 'mark':
      return mark(panel);
    case 'markAndNext':
      return mark(panel, next);
    case 'side':
      return list.rows[active]?.side?.run;
    case 'back':
      return list.back;
  }
}

function accept(panel: Panel, attach: boolean): Command | undefined {
  const row = panel.list.rows[panel.active];
  // A row that leads to another list still leads there, so that more can be marked.
  if (panel.hasMarks && !row?.run) return () => panel.insertMarked(attach);
  if (row) return () => panel.accept(row, attach);
  // The user opened this list on purpose, so their Enter is not meant to send the message.
  return panel.list.checkboxes ? swallow : undefined;
}

function mark(panel: Panel, thenMoveTo?: number): Command | undefined {
  if (!panel.canMark || !panel.list.rows.length) return undefined;
  const row = panel.list.rows[panel.active];
  return () => {
    if (row) panel.toggleMark(row);
    if (thenMoveTo !== undefined) panel.moveTo(thenMoveTo);
  };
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
