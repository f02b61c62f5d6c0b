// What each key does in a list. The panels carry it out.

import type { Action } from './keys';
import type { List, Row } from './list';

const PAGE_ROWS = 8;

export const NO_ROW = -1;

export interface ListState {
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

/** Who gets a key while a question is on screen. It stays there while the answer is carried out. */
export function keyInQuestion(
  action: Action,
  { isAnswered, isRepeat }: { isAnswered: boolean; isRepeat: boolean },
): 'list' | 'site' | 'swallow' {
  // An Enter that is still down from the pick must not answer, and a second must not send without the block.
  if (action === 'accept' && (isRepeat || isAnswered)) return 'swallow';
  return isAnswered && action !== 'close' ? 'site' : 'list';
}
