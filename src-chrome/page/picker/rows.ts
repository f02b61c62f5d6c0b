import type { Item, Workspace } from '../../../src-shared/protocol';
import { namedFormOf } from '../../../src-shared/query';
import { isLive, SOURCE_KINDS, sourceId } from '../../../src-shared/source-kinds';
import { count } from '../../../src-shared/text';
import type { EditList, SentList } from '../../port-methods';
import { updateEditorTo } from '../../update-wording';
import { identityKey } from '../tab/items';
import type { Link, List, Row } from '../ui/list';

/** A reply and what it would do. They stay together, so that what is reviewed is what was listed. */
export interface ListedReply extends EditList {
  markdown: string;
}

/** What a row can make the picker do. */
export interface RowActions {
  /** Opens a folder, or the neighbours of a file. */
  browse: (item: Item) => void;
  open: (list: List) => void;
  insert: (items: Item[]) => void;
  say: (message: string) => void;
  review: (listed: ListedReply) => void;
  saveSet: (name?: string) => void;
}

export const EDITOR_STATE = 'Editor state';
export const CHECKLIST_HINT = 'Space ticks · Enter inserts';

/** Two matching lines can give the same snippet, so the label counts as well. */
export const rowKey = (item: Item): string => `${identityKey(item)} ${item.label}`;

export function plainRow(item: Item): Row {
  const { kind } = item.source;
  return {
    key: rowKey(item),
    icon: kind,
    label: item.label,
    namesItem: true,
    detail: item.set?.summary ?? item.detail ?? (isLive(kind) ? SOURCE_KINDS[kind].detail : undefined),
    reason: item.set?.instructions,
    mustBeSeen: !!item.set?.instructions && item.set.isFromProject,
    items: [item],
    neverPreselected: item.weak,
  };
}

/** Why a file was found is a long detail, which would push its folder off the line. */
export const withReasonBelow = (row: Row): Row => ({ ...row, detail: undefined, reason: row.detail });

export const browseLink = (folder: Item, actions: RowActions): Link => ({
  label: 'Browse',
  run: () => actions.browse(folder),
});

function wholeFileOf(snippet: Item, uri: string): Item {
  const source = { kind: 'file', uri } as const;
  const label = snippet.path?.split('/').at(-1) ?? '';
  return { ...snippet, source, content_source_id: sourceId(source), label };
}

function sideActionOf(item: Item, actions: RowActions): Link | undefined {
  const { source } = item;
  if (source.kind === 'folder') return browseLink(item, actions);
  if (source.kind === 'file' && item.workspaceFolderUri) {
    return { label: 'Related', run: () => actions.browse(item), isQuiet: true };
  }
  // Version 0.1.0 of the VS Code extension, which cannot add the files, gives a diff no detail.
  if ((source.kind === 'diff' || source.kind === 'commit') && item.detail) {
    return {
      label: 'With files',
      run: () => actions.insert([{ ...item, source: { ...source, withFiles: true } }]),
    };
  }
  // A snippet with a detail is a symbol or a matching line. One without is a range that the user typed.
  if (source.kind === 'snippet' && item.detail) {
    return { label: 'Whole file', run: () => actions.insert([wholeFileOf(item, source.uri)]) };
  }
  return undefined;
}

export const itemRow = (item: Item, actions: RowActions): Row => ({
  ...plainRow(item),
  side: sideActionOf(item, actions),
});

/** One row for several items. None for a single one. */
export function allRows(
  items: Item[],
  label = items.length === 2 ? 'Add both' : `Add all ${items.length}`,
): Row[] {
  return items.length > 1 ? [{ key: 'all', icon: 'files', label, items }] : [];
}

/** The diff of one project's branch stands under that project. */
const isEditorState = ({ source, workspaceFolderUri }: Item): boolean =>
  isLive(source.kind) && !workspaceFolderUri;

/** The header that an item stands under. Two workspace folders of one name are told apart by where they are. */
export function groupOf(item: Item, windows: Workspace[]): string {
  const { authority, workspaceFolderUri: uri, workspaceFolderName: name } = item;
  if (isEditorState(item)) return EDITOR_STATE;
  if (!uri || !name) return 'Outside the workspace';
  const namesakes = windows.flatMap((window) =>
    window.folders
      .filter((folder) => folder.name === name)
      .map((folder) => ({ uri: folder.uri, authority: window.authority })),
  );
  if (namesakes.some((other) => other.authority !== authority)) return `${name} (${authority})`;
  if (namesakes.every((other) => other.uri === uri)) return name;
  const withoutScheme = uri.replace(/^\w+:\/\//, '');
  return `${name} (${decodeURIComponent(withoutScheme)})`;
}

/** The `path` of a diff or a commit is that of its repository, when one workspace folder holds several. */
function projectOf(item: Item, windows: Workspace[]): string {
  const isInRepository = item.path && ['diff', 'commit'].includes(item.source.kind);
  return groupOf(item, windows) + (isInRepository ? `/${item.path}` : '');
}

/** Headers appear only when the items come from more than one folder. Groups keep the order of their first items. */
export function groupedRows(items: Item[], windows: Workspace[], actions: RowActions): Row[] {
  const rows = items.map((item) => ({ ...itemRow(item, actions), group: projectOf(item, windows) }));
  const groups = [...new Set(rows.map(({ group }) => group))];
  const inFolders = rows.filter((row) => !row.items?.some(isEditorState));
  const folderCount = new Set(inFolders.map(({ group }) => group)).size;
  if (folderCount < 2) return rows.map((row) => ({ ...row, group: undefined }));
  return groups.flatMap((group) => rows.filter((row) => row.group === group));
}

// The rows that come from earlier messages and from this one: Changes, Recent and Save as Set.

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
