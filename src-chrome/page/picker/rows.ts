// The rows that several lists share: those of items, and the follow-ups, Recent and Save as set.
import type { Caller } from '../../../src-shared/peer';
import type { Answer, Item, Workspace } from '../../../src-shared/protocol';
import { isLive, SOURCE_KINDS, sourceId } from '../../../src-shared/source-kinds';
import { count } from '../../../src-shared/text';
import { identityKey, type EditList, type Reply, type SentList } from '../../port-methods';
import type { ReplyAsks } from '../reply/asks';
import type { Link, List, Row } from '../ui/list';

/** A reply and what it would do. They stay together, so that what is reviewed is what was listed. */
export interface ListedReply extends EditList {
  reply?: Reply;
}

/** What a reply asks for, and what VS Code would send for its requests. */
export interface Asked extends Omit<ReplyAsks, 'rest'> {
  whenAnswered: Promise<Answer[]>;
  answers?: Answer[];
}

/** What a row can make the picker do. */
export interface RowActions {
  /** Opens a folder, or the tests and imports of a file. */
  browse: (item: Item) => void;
  open: (list: List) => void;
  /** Opens a list that has to be asked for. */
  load: (busyText: string, make: (caller: Caller) => Promise<List>) => void;
  insert: (items: Item[] | Promise<Item[]>) => void;
  say: (message: string) => void;
  review: (listed: ListedReply) => void;
  saveSet: (name?: string) => void;
  /** Inserts a project's instructions, now and from now on. */
  always: (instructions: Item) => void;
  // These act on the reply's words, so only a row that the user has chosen may call them.
  proposeCommand: (command: string) => void;
  apply: (goal: 'review' | 'list') => void;
}

// The queries that the picker answers itself. Each is also the key of its row.
export const APPLY = 'apply';
export const ASKED = 'asked';
export const CHANGES = 'changes';
export const SINCE = 'since';
export const RECENT = 'recent';
const SAVE = 'save';
export const OWN_QUERIES = [APPLY, ASKED, CHANGES, SINCE, RECENT, SAVE];

export const FOLLOW_UP_LABELS = { changes: 'Changed since sent', since: SOURCE_KINDS.since.label };

export const EDITOR_STATE = 'Editor state';
export const CHECKLIST_HINT = 'Space ticks · Enter inserts';

export const checklist = (title: string, rows: Row[]): List => ({
  key: title,
  title,
  rows,
  checkboxes: true,
  hint: CHECKLIST_HINT,
});

/** For rows that the user has not asked for, such as those that a reply names. The user has to move to one. */
export const offered = (rows: Row[], group?: string): Row[] =>
  rows.map((row) => ({ ...row, group, neverPreselected: true }));

/** A row with nothing to give. It takes Enter, which would otherwise send the query to the model. */
export function emptyRow(row: Row, why: string, actions: RowActions): Row {
  const run = (): void => actions.say(`${why}. To send the message as it is, press Esc first.`);
  return { detail: why, ...row, isEmpty: true, run };
}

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

/** Moves a long detail, such as why `@find:` found a file, to a line of its own, so that the folder still fits. */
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
  if (source.kind === 'diff' || source.kind === 'commit') {
    return {
      label: 'With files',
      run: () => actions.insert([{ ...item, source: { ...source, withFiles: true } }]),
    };
  }
  if (source.kind === 'snippet' && item.isHit) {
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

/** Problems, the terminal and the like. A diff that belongs to one workspace folder stands under that folder. */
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

export function followUpRows(kind: typeof CHANGES | typeof SINCE, sent?: SentList): Row[] {
  const items = sent?.[kind] ?? [];
  const detail = items.map((item) => item.detail).join('; ');
  return items.length ? [{ key: kind, icon: kind, label: FOLLOW_UP_LABELS[kind], detail, items }] : [];
}

export function recentRows(sent?: SentList): Row[] {
  if (!sent?.recent.length) return [];
  const detail = sent.recent.map(({ label }) => label).join(', ');
  return [{ key: RECENT, icon: RECENT, label: 'Recent', detail, items: sent.recent }];
}

/** `savable` is the number of files that are marked, or else in the message. */
export function saveRows(savable: number, actions: RowActions, name?: string): Row[] {
  if (!savable) return [];
  const detail = (name ? `“${name}”, with ` : '') + count(savable, 'item');
  return [{ key: SAVE, icon: 'set', label: 'Save as set', detail, run: () => actions.saveSet(name) }];
}
