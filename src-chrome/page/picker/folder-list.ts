import type { Caller } from '../../../src-shared/peer';
import type { FilterType, Item } from '../../../src-shared/protocol';
import { count } from '../../../src-shared/text';
import { updateEditorTo } from '../../update-wording';
import { askWindow } from '../tab/ask-windows';
import type { Link, List } from '../ui/list';
import { allRows, CHECKLIST_HINT, itemRow, type RowActions } from './item-rows';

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

function notesOn({ items, filterType }: Listing): string[] {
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
    note: notesOn(listing).join('\n'),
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
