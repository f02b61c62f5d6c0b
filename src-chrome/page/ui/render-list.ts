import { button, el, pathLabel } from './dom';
import { icon } from './icons';
import { onlyItemOf, type Link, type List, type Row } from './list';

/** Marks the matched letters. `matched` holds offsets in a path, in which `text` starts at `offset`. */
function highlighted(text: string, offset: number, matched: number[]): (Node | string)[] {
  const runs: { text: string; isMatch: boolean }[] = [];
  for (let at = 0; at < text.length; at++) {
    const isMatch = matched.includes(offset + at);
    const run = runs.at(-1);
    if (run?.isMatch === isMatch) run.text += text.charAt(at);
    else runs.push({ text: text.charAt(at), isMatch });
  }
  return runs.map((run) => (run.isMatch ? el('mark', run.text) : run.text));
}

function sideButton({ label, run, isQuiet }: Link): HTMLElement {
  const element = isQuiet ? button('.side.quiet', label, run, '') : button('.side', label, run, `${label} →`);
  element.tabIndex = -1;
  return element;
}

export function renderRow(
  row: Row,
  shows: { checkbox: boolean; added: boolean; badge?: string },
): HTMLElement {
  const item = row.namesItem ? onlyItemOf(row) : undefined;
  const path = item?.path ?? '';
  const matched = item?.matched ?? [];
  const label = row.label.normalize();
  const nameAt = path.lastIndexOf('/') + 1;
  const folder = path.slice(0, Math.max(nameAt - 1, 0));
  // A symbol's label is not its file's name, so its row shows the whole path.
  const parent = label.startsWith(path.slice(nameAt)) ? folder : path;
  const element = el(
    'div.row',
    shows.checkbox && el('span.checkbox'),
    icon(row.icon),
    el('span.label', ...highlighted(label, nameAt, matched)),
    parent && !row.hidesParent && pathLabel('span.parent', ...highlighted(parent, 0, matched)),
    row.path && pathLabel('span.detail', row.path),
    row.detail && el(item?.line ? 'code.detail' : 'span.detail', row.detail),
    el('span.space'),
    item?.ignored && el('span.badge', 'ignored'),
    (shows.added || shows.badge) && el('span.badge', shows.added ? 'added' : shows.badge),
    row.side && sideButton(row.side),
    el(row.outcome ? 'span.size.outcome' : 'span.size', row.outcome),
    row.reason && el('span.reason', row.reason),
  );
  element.classList.toggle('empty', !!row.isEmpty);
  element.role = 'option';
  element.title = [item?.path, item?.ignored].filter(Boolean).join('\n');
  return element;
}

export interface RenderedRow {
  row: Row;
  element: HTMLElement;
}

/** The scrolling box, with each row under the header of its group. */
export function renderListBox({ title }: List, rows: RenderedRow[]): HTMLElement {
  const box = el('div.rows');
  box.role = 'listbox';
  box.ariaLabel = title ?? 'Context from VS Code';
  let parent = box;
  let previousGroup: string | undefined;
  for (const { row, element } of rows) {
    if (!row.group) {
      parent = box;
    } else if (row.group !== previousGroup) {
      parent = el('div', el('div.group', row.group));
      parent.role = 'group';
      parent.ariaLabel = row.group;
      box.append(parent);
    }
    parent.append(element);
    previousGroup = row.group;
  }
  return box;
}

export function renderHeader({ title, crumbs, back }: List): HTMLElement | undefined {
  if (!title) return undefined;
  const names = crumbs ? crumbs.map(({ label, run }) => button('.crumb', label, run)) : [el('span', title)];
  return el('header', back && button('', 'Back', back, '← Back'), ...names);
}

export function renderFooter(
  { hint, checkboxes }: List,
  markedCount: number,
  insertMarked: () => void,
  saveMarked: () => void,
): HTMLElement | undefined {
  const isSelecting = checkboxes || markedCount > 0;
  if (!hint && !isSelecting) return undefined;
  const label = 'Insert selected items';
  const insert = button('.primary', label, insertMarked, `${label} (${markedCount})`);
  insert.toggleAttribute('disabled', markedCount === 0);
  const save = markedCount > 0 && button('', 'Save as set', saveMarked);
  return el('footer', el('span.hint', hint), save, isSelecting && insert);
}
