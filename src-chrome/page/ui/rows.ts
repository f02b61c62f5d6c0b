import type { Identity, Item } from '../../../src-shared/protocol';
import { isLive, SOURCE_KINDS } from '../../../src-shared/source-kinds';
import { button, el, icon, type IconName } from './dom';

export interface Row {
  key: string;
  icon: IconName;
  label: string;
  detail?: string;
  group?: string;
  /** What accepting the row inserts. */
  items?: Item[];
  /** What accepting the row does instead. */
  run?: () => void;
  /** The second action, on → and on a button of its own. */
  side?: { label: string; run: () => void };
  /** Never preselected. */
  manual?: boolean;
  /** The breadcrumbs already say where it is. */
  inPlace?: boolean;
}

export interface List {
  title?: string;
  crumbs?: { label: string; run: () => void }[];
  rows: Row[];
  /** A state or an empty result, shown in place of rows or below them. */
  note?: string;
  hint?: string;
  checkboxes?: boolean;
  back?: () => void;
}

export const keyOf = ({ authority, content_source_id }: Identity): string =>
  `${authority} ${content_source_id}`;

export function rowOf(item: Item): Row {
  const { kind } = item.source;
  const detail = isLive(kind) ? SOURCE_KINDS[kind].detail : item.detail;
  return {
    key: `${keyOf(item)} ${item.label}`,
    icon: kind,
    label: item.label,
    detail,
    items: [item],
    manual: item.weak,
  };
}

function highlighted(text: string, offset: number, matched: number[]): (Node | string)[] {
  const pieces: (Node | string)[] = [];
  for (let start = 0, end = 1; start < text.length; end++) {
    const marked = matched.includes(offset + start);
    if (end < text.length && matched.includes(offset + end) === marked) continue;
    pieces.push(marked ? el('mark', text.slice(start, end)) : text.slice(start, end));
    start = end;
  }
  return pieces;
}

export function renderRow(row: Row, { checkbox, added }: { checkbox: boolean; added: boolean }): HTMLElement {
  const [item] = row.items?.length === 1 ? row.items : [];
  const own = item?.label === row.label ? item : undefined;
  const { path = '', matched = [] } = own ?? {};
  const nameAt = path.lastIndexOf('/') + 1;
  // A symbol's label is not its file's name, so its row shows the whole path.
  const named = row.label.normalize().startsWith(path.slice(nameAt));
  const parent = named ? path.slice(0, Math.max(nameAt - 1, 0)) : path;
  const side = row.side && button('.side', row.side.label, row.side.run, `${row.side.label} →`);
  if (side) side.tabIndex = -1;
  const element = el(
    'div.row',
    checkbox && el('span.checkbox'),
    icon(row.icon),
    el('span.label', ...highlighted(row.label.normalize(), nameAt, matched)),
    parent && !row.inPlace && el('span.parent', el('bdi', ...highlighted(parent, 0, matched))),
    row.detail && el(own?.line ? 'code.detail' : 'span.detail', row.detail),
    el('span.space'),
    own?.ignored && el('span.badge', 'ignored'),
    added && el('span.badge', 'added'),
    side,
    el('span.size'),
  );
  element.role = 'option';
  element.title = [own?.path, own?.ignored].filter(Boolean).join('\n');
  return element;
}
