import { MAX_RESULTS, type Found, type Item, type Workspace } from '../../../src-shared/protocol';
import { isLive, LIVE_KINDS, SOURCE_KINDS, sourceId, type Source } from '../../../src-shared/source-kinds';
import { count } from '../../../src-shared/text';
import type { Answers } from '../tab/ask-windows';
import { preferences } from '../tab/lifetime';
import { keyOf, rowOf, type List, type Row } from '../ui/rows';

/** Where a row can lead. */
export interface Ways {
  browse: (folder: Item) => void;
  open: (list: List) => void;
  insert: (items: Item[]) => void;
}

const MAX_BROWSE_ROWS = 500;
const CHECKLIST_HINT = 'Space ticks · Enter inserts';
const STATE = 'Editor state';

export function itemIn({ windowId, authority }: Workspace, source: Source, label: string): Item {
  const uri = 'uri' in source ? source.uri : undefined;
  const folder = { workspaceFolderUri: uri ?? null, workspaceFolderName: uri ? label : null };
  return {
    source,
    uri,
    label,
    content_source_id: sourceId(source),
    windowId,
    authority,
    score: 0,
    ...folder,
  };
}

function firstOfEach<T>(things: T[], key: (thing: T) => string): T[] {
  const seen = new Set<string>();
  return things.filter((thing) => !seen.has(key(thing)) && seen.add(key(thing)));
}

/** Two folders of one name are told apart by where they are. */
function folderNames(windows: Workspace[]): (item: Item) => string {
  const folders = windows.flatMap(({ authority, folders }) =>
    folders.map((folder) => ({ ...folder, authority })),
  );
  return ({ source, authority, workspaceFolderUri: uri, workspaceFolderName: name }) => {
    if (isLive(source.kind)) return STATE;
    if (!uri || !name) return 'Outside the workspace';
    const twins = folders.filter((other) => other.name === name);
    if (twins.some((other) => other.authority !== authority)) return `${name} (${authority})`;
    return twins.some((other) => other.uri !== uri)
      ? `${name} (${decodeURIComponent(uri.replace(/^\w+:\/\//, ''))})`
      : name;
  };
}

function itemRow(item: Item, ways: Ways): Row {
  const row = rowOf(item);
  if (item.source.kind === 'folder') row.side = { label: 'Browse', run: () => ways.browse(item) };
  if (item.source.kind === 'snippet' && item.detail) {
    const source = { kind: 'file', uri: item.source.uri } as const;
    const file = {
      ...item,
      source,
      content_source_id: sourceId(source),
      label: item.path?.split('/').at(-1) ?? '',
    };
    row.side = { label: 'Whole file', run: () => ways.insert([file]) };
  }
  return row;
}

/** Headers appear only when the items come from more than one folder. Groups keep the order of their first items. */
function grouped(items: Item[], windows: Workspace[], ways: Ways): Row[] {
  const nameOf = folderNames(windows);
  const groups = [...new Set(items.map(nameOf))];
  if (groups.filter((group) => group !== STATE).length < 2) return items.map((item) => itemRow(item, ways));
  return groups.flatMap((group) =>
    items.filter((item) => nameOf(item) === group).map((item) => ({ ...itemRow(item, ways), group })),
  );
}

function stateNote(windows: Workspace[]): string | undefined {
  const untrusted = windows.find(({ trusted }) => !trusted);
  if (untrusted)
    return `${untrusted.name} is not trusted. In VS Code, run “Workspaces: Manage Workspace Trust” and trust it.`;
  if (windows.some(({ folders }) => folders.length)) return undefined;
  return 'No folder is open in VS Code. Open one with File > Open Folder.';
}

function editorRows(windows: Workspace[], { activeFile, selections }: Workspace, ways: Ways): Row[] {
  const openFiles = firstOfEach(
    windows.flatMap((window) => window.openFiles),
    keyOf,
  );
  const showOpen = (): void =>
    ways.open({
      title: 'Open Files',
      rows: grouped(openFiles, windows, ways),
      checkboxes: true,
      hint: CHECKLIST_HINT,
    });
  const rows: (Row | false | null)[] = [
    activeFile && {
      key: 'active',
      icon: 'file',
      label: 'Active File',
      detail: activeFile.path,
      items: [activeFile],
    },
    selections.length > 0 && {
      key: 'selection',
      icon: 'snippet',
      label: 'Selection',
      detail: selections.map(({ label }) => label).join(', '),
      items: selections,
    },
    openFiles.length > 0 && {
      key: 'open',
      icon: 'files',
      label: 'Open Files',
      detail: count(openFiles.length, 'file'),
      run: showOpen,
      side: { label: 'Choose', run: showOpen },
    },
  ];
  return rows.filter((row) => !!row);
}

export function menuList(all: Workspace[], mentioned: Item[], ways: Ways): List {
  const windows = all.filter(({ trusted }) => trusted);
  const [latest] = windows;
  const note = stateNote(all);
  if (!latest) return { rows: [], note };
  const nameOf = folderNames(windows);
  const folders = firstOfEach(
    windows.flatMap((window) => window.folders.map((folder) => ({ ...folder, window }))),
    ({ window, uri }) => `${window.authority} ${uri}`,
  );
  const several = folders.length > 1;
  const folderRows = folders.flatMap(({ window, uri, name, filterType }): Row[] => {
    const whole = (kind: 'tree' | 'codebase' | 'folder'): Item => itemIn(window, { kind, uri }, name);
    const group = several ? nameOf(whole('tree')) : undefined;
    const detail = filterType === 'default' ? `${name}, with default ignore rules` : name;
    const side = { label: 'Browse', run: () => ways.browse(whole('folder')) };
    return [
      { ...rowOf(whole('tree')), label: 'File Tree', detail: name, group },
      { ...rowOf(whole('codebase')), label: 'Full Codebase', detail, group, side },
    ];
  });
  const stateGroup = windows.length > 1 ? `${STATE} of ${latest.name}` : STATE;
  const liveRows = (folders.length || latest.activeFile ? LIVE_KINDS : []).map((kind): Row => ({
    ...rowOf(itemIn(latest, { kind }, SOURCE_KINDS[kind].label)),
    group: several ? stateGroup : undefined,
  }));
  const items = firstOfEach(mentioned, keyOf);
  const offers = items.map(rowOf);
  if (items.length > 1) offers.push({ key: 'all', icon: 'files', label: `Add all ${items.length}`, items });
  const offerRows = offers.map((row) => ({
    ...row,
    key: `mentioned ${row.key}`,
    group: 'Mentioned in the last reply',
    manual: true,
  }));
  const { trigger: at } = preferences;
  const hint = `Try ${at}name · ${at}path:10-20 · ${at}#symbol · ${at}text:words · ${at}re:pattern`;
  return {
    rows: [...editorRows(windows, latest, ways), ...folderRows, ...liveRows, ...offerRows],
    note,
    hint,
  };
}

export function searchList(
  query: string,
  { results, errors, complete }: Answers<Found>,
  windows: Workspace[],
  ways: Ways,
): List {
  const found = firstOfEach(
    results.flatMap(({ items }) => items),
    (item) => `${keyOf(item)} ${item.label}`,
  );
  const items = found.sort((a, b) => b.score - a.score).slice(0, MAX_RESULTS);
  const typed = `'${preferences.trigger}${query}'`;
  const notes = [...new Set([...results.flatMap(({ note }) => note ?? []), ...errors])];
  if (!items.length && results.length && !results.some(({ note }) => note))
    notes.unshift(complete ? `No results found for ${typed}` : 'Nothing so far. A window has yet to answer.');
  const hint = items.length
    ? 'Enter inserts · Alt+Enter attaches as a file · Shift+↓ marks several'
    : undefined;
  return { title: `Results for ${typed}`, rows: grouped(items, windows, ways), note: notes.join('\n'), hint };
}

export function browseList(
  folder: Item,
  { items, filterType }: { items: Item[]; filterType: string },
  ways: Ways,
): List {
  const steps = folder.path?.split('/').filter(Boolean) ?? [];
  const segments = (folder.uri ?? '').split('/');
  const crumbs = [folder.workspaceFolderName ?? '', ...steps].map((label, depth) => {
    const uri = segments.slice(0, segments.length - steps.length + depth).join('/');
    return { label, run: () => ways.browse({ ...folder, uri, path: steps.slice(0, depth).join('/') }) };
  });
  const notes = [
    items.length === 0 && 'This folder is empty, or all of it is ignored.',
    items.length > MAX_BROWSE_ROWS &&
      `These are the first ${MAX_BROWSE_ROWS} of ${count(items.length, 'item')}. Search to reach the rest.`,
    filterType === 'default' && '(Using default ignore rules for this listing)',
  ];
  return {
    title: crumbs.map(({ label }) => label).join('/'),
    crumbs,
    rows: items.slice(0, MAX_BROWSE_ROWS).map((item) => ({ ...itemRow(item, ways), inPlace: true })),
    note: notes.filter(Boolean).join('\n'),
    checkboxes: true,
    hint: `${CHECKLIST_HINT} · → opens a folder`,
  };
}
