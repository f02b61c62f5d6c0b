// The menu, which the bare trigger shows. It is drawn once its rows are known, so that none moves under the highlight.
// The suggestions take longer, and come above all other rows, where they move nothing.
import type { Caller } from '../../../src-shared/peer';
import type { Item, LiveStates, Workspace } from '../../../src-shared/protocol';
import { FIND } from '../../../src-shared/query';
import { LIVE_KINDS } from '../../../src-shared/source-kinds';
import { count } from '../../../src-shared/text';
import { identityKey, type Reply, type SentList } from '../../port-methods';
import type { Mentions, NamedParts } from '../reply/mentions';
import { liveItem, withoutRepeats, workspaceFolderItem } from '../tab/items';
import type { List, Row } from '../ui/list';
import { askedRows, commandRows } from './reply-lists';
import {
  allRows,
  APPLY,
  ASKED,
  browseLink,
  CHANGES,
  checklist,
  EDITOR_STATE,
  followUpRows,
  groupedRows,
  groupOf,
  offered,
  plainRow,
  recentRows,
  saveRows,
  SINCE,
  withReasonBelow,
  type Asked,
  type RowActions,
} from './rows';

const MAX_HINTS = 3;
const NAMED_PARTS = 'Lines and functions';
const MAX_SUGGESTIONS = 3;

/** The start of a block of code or of a patch. */
const SIGN_OF_CODE = /```|~~~|<<<|@@|\*\*\* Begin|^(---|\+\+\+|diff) /m;
/** A line such as "Delete `Makefile`" or "1. Rename a.py to b.py". */
const LINE_ON_A_FILE = /^[\W\d_]{0,20}(?:Delete|Rename)\W.*[`./]/m;

/** What the menu shows beside what the windows have open. */
export interface MenuFacts extends Mentions {
  live?: LiveStates;
  awaitsLive?: boolean;
  /** Without its requests. */
  reply?: Reply;
  asked?: Asked;
  instructions?: Item[];
  suggested?: Item[];
  awaitsSuggestions?: boolean;
  /** The user has written something besides the trigger. */
  hasWords?: boolean;
  sent?: SentList;
  /** `sent` has come, or has failed to. */
  isCompared?: boolean;
  savable?: number;
}

type Folder = Workspace['folders'][number] & { window: Workspace };

/** Why the menu lacks rows that the user would expect, with the next step. */
function noteOn(windows: Workspace[]): string | undefined {
  const untrusted = windows.find(({ trusted }) => !trusted);
  if (untrusted) {
    return `${untrusted.name} is not trusted. In VS Code, run “Workspaces: Manage Workspace Trust” and trust it.`;
  }
  if (windows.some(({ folders }) => folders.length)) return undefined;
  return 'No folder is open in VS Code. Open one with File > Open Folder.';
}

/** A selection is the more deliberate of the two, so it comes first. */
function activeEditorRows({ activeFile, selections }: Workspace): Row[] {
  const rows: Row[] = [];
  if (selections.length) {
    const detail = selections.map(({ label }) => label).join(', ');
    rows.push({ key: 'selection', icon: 'snippet', label: 'Selection', detail, items: selections });
  }
  if (activeFile) {
    const { path } = activeFile;
    rows.push({ key: 'active', icon: 'file', label: 'Active File', path, items: [activeFile] });
  }
  return rows;
}

function openFilesRows(windows: Workspace[], actions: RowActions): Row[] {
  const inAllWindows = windows.flatMap(({ openFiles }) => openFiles);
  const files = withoutRepeats(inAllWindows, identityKey);
  if (!files.length) return [];
  const label = 'Open Files';
  const run = (): void => actions.open(checklist(label, groupedRows(files, windows, actions)));
  const detail = count(files.length, 'file');
  return [{ key: 'open', icon: 'files', label, detail, run, side: { label: 'Choose', run } }];
}

/** A folder that is open in two windows is served by the one that had the focus last. */
function foldersOf(windows: Workspace[]): Folder[] {
  const folders = windows.flatMap((window) => window.folders.map((folder) => ({ ...folder, window })));
  return withoutRepeats(folders, ({ window, uri }) => `${window.authority} ${uri}`);
}

function folderRows(folders: Folder[], windows: Workspace[], actions: RowActions): Row[] {
  return folders.flatMap((folder) => {
    const { window, name, filterType } = folder;
    const tree = workspaceFolderItem(window, 'tree', folder);
    const codebase = workspaceFolderItem(window, 'codebase', folder);
    const side = browseLink(workspaceFolderItem(window, 'folder', folder), actions);
    const group = folders.length > 1 ? groupOf(tree, windows) : undefined;
    const detail = filterType === 'default' ? `${name}, with default ignore rules` : name;
    return [
      { ...plainRow(tree), label: 'File Tree', namesItem: false, detail: name, group },
      { ...plainRow(codebase), label: 'Full Codebase', namesItem: false, detail, group, side },
    ];
  });
}

/** Problems, Terminal and the like, where they have something to give. A command that has failed goes up. */
function liveRows(
  windows: Workspace[],
  folders: Folder[],
  { live, awaitsLive, sent }: MenuFacts,
): { failed: Row[]; others: Row[] } {
  const rows = { failed: [] as Row[], others: [] as Row[] };
  const [lastFocused] = windows;
  if (!lastFocused || awaitsLive || (!folders.length && !lastFocused.activeFile)) return rows;
  const header = windows.length > 1 ? `${EDITOR_STATE} of ${lastFocused.name}` : EDITOR_STATE;
  const group = folders.length > 1 ? header : undefined;
  for (const kind of LIVE_KINDS) {
    const state = live?.[kind];
    if (state?.status === 'empty' || sent?.covered[lastFocused.windowId]?.includes(kind)) continue;
    const plain = plainRow(liveItem(lastFocused, kind));
    const row = { ...plain, detail: state?.summary ?? plain.detail };
    if (state?.status === 'failed') rows.failed.push(row);
    else rows.others.push({ ...row, group });
  }
  return rows;
}

function rowsWithAll(named: Item[]): Row[] {
  const items = withoutRepeats(named, identityKey);
  return [...items.map(plainRow), ...allRows(items)];
}

function partsRow({ words, find }: NamedParts, actions: RowActions): Row {
  async function listParts(caller: Caller): Promise<List> {
    const rows = offered(rowsWithAll(await find(caller)));
    const note = rows.length ? undefined : 'None was found that the model lacks.';
    return { ...checklist(`${NAMED_PARTS} in the last reply`, rows), note };
  }
  const run = (): void => actions.load('Searching…', listParts);
  const detail = words.join(', ');
  return { key: 'parts', icon: 'snippet', label: NAMED_PARTS, detail, run, side: { label: 'Find', run } };
}

function mentionedRows({ mentioned = [], parts }: Mentions, actions: RowActions): Row[] {
  const rows = [...(parts ? [partsRow(parts, actions)] : []), ...rowsWithAll(mentioned)];
  return rows.map((row) => ({ ...row, key: `mentioned ${row.key}`, isSized: true }));
}

const holdsCode = (reply: Reply): boolean =>
  reply.hasUnreadPanel === true || SIGN_OF_CODE.test(reply.markdown);

const mayHoldEdits = (reply?: Reply): reply is Reply =>
  !!reply && !reply.isStreaming && (holdsCode(reply) || LINE_ON_A_FILE.test(reply.markdown));

/** Only the page decides whether the row shows. */
function applyRows(reply: Reply | undefined, { apply }: RowActions): Row[] {
  if (!mayHoldEdits(reply)) return [];
  const detail = holdsCode(reply) ? 'It holds code' : 'It may delete or rename a file';
  const side = { label: 'Files', run: () => apply('list') };
  return [{ key: APPLY, icon: 'apply', label: 'Apply Last Reply', detail, run: () => apply('review'), side }];
}

/** The files that suit what the user has written. The best comes last, nearest to the highlight. */
function suggestedRows(suggested: Item[] = []): Row[] {
  return withoutRepeats(suggested, identityKey)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_SUGGESTIONS)
    .map((item) => withReasonBelow(plainRow(item)))
    .reverse();
}

function instructionRows(items: Item[], folders: Folder[], actions: RowActions): Row[] {
  return withoutRepeats(items, identityKey).map((item) => ({
    ...plainRow(item),
    detail:
      folders.length > 1 ? `Instructions of ${item.workspaceFolderName}` : 'This project’s instructions',
    side: { label: 'Always, in this project', run: () => actions.always(item) },
  }));
}

/** The queries that suit the moment, best first. */
function hintsFor({ reply, asked, hasWords, sent }: MenuFacts): string[] {
  const hints: string[] = [];
  if (asked?.requests.length) hints.push(`${ASKED} to answer the reply`);
  if (mayHoldEdits(reply)) hints.push(`${APPLY} for the reply’s edits`);
  if (sent?.since.length) hints.push(`${SINCE} to follow up`);
  hints.push(hasWords ? `${FIND} for files that fit your words` : `${FIND}question`);
  return [...hints, 'filename', '#function'].slice(0, MAX_HINTS);
}

/** What the bare trigger shows. The first of `allWindows` is the one that had the focus last. */
export function menuList(
  allWindows: Workspace[],
  facts: MenuFacts,
  trigger: string,
  actions: RowActions,
): List {
  const { noteOnReply, reply, asked, instructions = [], suggested, sent, savable = 0 } = facts;
  const note = noteOn(allWindows);
  const windows = allWindows.filter(({ trusted }) => trusted);
  const [lastFocused] = windows;
  if (!lastFocused) return { rows: [], note, isBlocked: true };
  const folders = foldersOf(windows);
  const { failed, others } = liveRows(windows, folders, facts);
  const editorRows = [...activeEditorRows(lastFocused), ...failed];
  const ownRows = [
    ...editorRows,
    ...openFilesRows(windows, actions),
    ...folderRows(folders, windows, actions),
    ...others,
  ];
  // A window that has no `since` still has its changes.
  const followUp = [...followUpRows(SINCE, sent), ...followUpRows(CHANGES, sent)].slice(0, 1);
  const leadingCount = editorRows.length || 1;
  return {
    // The likeliest next steps lie beside the highlight: ↑ reaches what is offered, and ↓ what is new to the model.
    rows: [
      ...offered(suggestedRows(suggested), 'Suggested for your message'),
      ...offered(mentionedRows(facts, actions), 'Mentioned in the last reply'),
      ...offered([
        ...commandRows(asked, actions),
        ...applyRows(reply, actions),
        ...askedRows(asked, sent, actions),
      ]),
      ...ownRows.slice(0, 1),
      ...followUp,
      ...ownRows.slice(1, leadingCount),
      ...offered(instructionRows(instructions, folders, actions)),
      ...(sent?.isRecentFromHere ? [] : recentRows(sent)),
      ...ownRows.slice(leadingCount),
      ...saveRows(savable, actions),
    ],
    preselected: ownRows[0]?.key,
    isBlocked: ownRows.length === 0,
    note: [note, noteOnReply].filter(Boolean).join('\n') || undefined,
    hint: `Try ${trigger}${hintsFor(facts).join(` · ${trigger}`)}`,
  };
}
