// The menu, which the bare trigger shows.
import type { Item, LiveStates, Workspace } from '../../../src-shared/protocol';
import { FIND } from '../../../src-shared/query';
import { LIVE_KINDS } from '../../../src-shared/source-kinds';
import { count } from '../../../src-shared/text';
import { identityKey, type Reply, type SentList } from '../../port-methods';
import type { Mentions, NamedParts } from '../reply/mentions';
import {
  liveItem,
  modelHas,
  sentBadgeOf,
  wasSentBefore,
  withoutRepeats,
  workspaceFolderItem,
} from '../tab/items';
import type { List, Row } from '../ui/list';
import { askedRows, commandRows } from './asked-list';
import {
  allRows,
  APPLY,
  ASKED,
  browseLink,
  CHANGES,
  CHECKLIST_HINT,
  EDITOR_STATE,
  followUpRows,
  groupedRows,
  groupOf,
  plainRow,
  recentRows,
  saveRows,
  SINCE,
  withReasonBelow,
  type Asked,
  type OwnFacts,
  type RowActions,
} from './rows';

const MAX_HINTS = 3;

const NAMED_PARTS = 'Lines and functions';
const MAX_SUGGESTIONS = 3;

/** The start of a block of code or of a patch. */
const SIGN_OF_CODE = /```|~~~|<<<|@@|\*\*\* Begin|^(---|\+\+\+|diff) /m;
/** A line such as "Delete `Makefile`" or "1. Rename a.py to b.py". */
const LINE_ON_A_FILE = /^[\W\d_]{0,20}(?:Delete|Rename)\W.*[`./]/m;

/** What the menu adds once it is known. It never waits for these. */
export interface MenuFacts {
  mentions?: Mentions;
  live?: LiveStates;
  /** Without its requests. */
  reply?: Reply;
  asked?: Asked;
  instructions?: Item[];
  suggested?: Item[];
  /** The user has written something besides the trigger. */
  hasWords?: boolean;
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
    rows.push({
      key: 'active',
      icon: 'file',
      label: 'Active File',
      path: activeFile.path,
      items: [activeFile],
    });
  }
  return rows;
}

function openFilesRows(windows: Workspace[], actions: RowActions): Row[] {
  const inAllWindows = windows.flatMap(({ openFiles }) => openFiles);
  const files = withoutRepeats(inAllWindows, identityKey);
  if (!files.length) return [];
  const label = 'Open Files';
  const run = (): void => {
    const rows = groupedRows(files, windows, actions);
    actions.open({ key: 'open files', title: label, rows, checkboxes: true, hint: CHECKLIST_HINT });
  };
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

/**
 * Problems, Terminal and the like, where they have something to give. They wait for `states`, and Terminal for
 * `sent`, so that no row vanishes under the highlight. The user probably asks about a command that has failed, so its
 * row goes up.
 */
function liveRows(
  windows: Workspace[],
  folders: Folder[],
  states: LiveStates | undefined,
  sent: SentList | undefined,
): { failed: Row[]; others: Row[] } {
  const rows = { failed: [] as Row[], others: [] as Row[] };
  const [lastFocused] = windows;
  if (!states || !lastFocused || (!folders.length && !lastFocused.activeFile)) return rows;
  const header = windows.length > 1 ? `${EDITOR_STATE} of ${lastFocused.name}` : EDITOR_STATE;
  const group = folders.length > 1 ? header : undefined;
  for (const kind of LIVE_KINDS) {
    const state = states[kind];
    const isCovered = sent ? sent.covered[lastFocused.windowId]?.includes(kind) : kind === 'terminal';
    if (state?.status === 'empty' || isCovered) continue;
    const plain = plainRow(liveItem(lastFocused, kind));
    const row = { ...plain, detail: state?.summary ?? plain.detail };
    if (state?.status === 'failed') rows.failed.push(row);
    else rows.others.push({ ...row, group });
  }
  return rows;
}

/** The model wrote these names, so none is preselected: the user has to choose to send it. */
function rowsNamedByModel(named: Item[]): Row[] {
  const items = withoutRepeats(named, identityKey);
  return [...items.map(plainRow), ...allRows(items)].map((row) => ({ ...row, neverPreselected: true }));
}

function partsRows(parts: NamedParts | undefined, actions: RowActions): Row[] {
  if (!parts) return [];
  const run = (): void => actions.findParts(parts);
  const row: Row = { key: 'parts', icon: 'snippet', label: NAMED_PARTS, detail: parts.words.join(', ') };
  return [{ ...row, run, side: { label: 'Find', run }, neverPreselected: true }];
}

function mentionedRows({ items, parts }: Mentions, actions: RowActions): Row[] {
  return [...partsRows(parts, actions), ...rowsNamedByModel(items)].map((row) => ({
    ...row,
    key: `mentioned ${row.key}`,
    group: 'Mentioned in the last reply',
  }));
}

export const partsList = (items: Item[]): List => ({
  key: 'parts',
  title: `${NAMED_PARTS} in the last reply`,
  rows: rowsNamedByModel(items),
  note: items.length ? undefined : 'None was found that the model lacks.',
  checkboxes: true,
  hint: CHECKLIST_HINT,
});

const holdsCode = (reply: Reply): boolean =>
  reply.hasUnreadPanel === true || SIGN_OF_CODE.test(reply.markdown);

const mayHoldEdits = (reply?: Reply): reply is Reply =>
  !!reply && !reply.isStreaming && (holdsCode(reply) || LINE_ON_A_FILE.test(reply.markdown));

/** Only the page decides whether the row shows. The model wrote the edits, so the row is never preselected. */
function applyRows(reply: Reply | undefined, { apply }: RowActions): Row[] {
  if (!mayHoldEdits(reply)) return [];
  return [
    {
      key: APPLY,
      icon: 'apply',
      label: 'Apply Last Reply',
      detail: holdsCode(reply) ? 'It holds code' : 'It may delete or rename a file',
      run: () => apply('review'),
      side: { label: 'Files', run: () => apply('list') },
      neverPreselected: true,
    },
  ];
}

/** The files that suit what the user has written. The user has not asked for them, so none is preselected. */
function suggestedRows(suggested: Item[] = []): Row[] {
  return withoutRepeats(suggested, identityKey)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_SUGGESTIONS)
    .map((item) => ({
      ...withReasonBelow(plainRow(item)),
      group: 'Suggested for your message',
      neverPreselected: true,
    }));
}

function instructionRows(items: Item[], folders: Folder[], actions: RowActions): Row[] {
  return withoutRepeats(items, identityKey).map((item) => ({
    ...plainRow(item),
    detail:
      folders.length > 1 ? `Instructions of ${item.workspaceFolderName}` : 'This project’s instructions',
    side: { label: 'Always, in this project', run: () => actions.always(item) },
    neverPreselected: true,
  }));
}

/**
 * True for an item that is neither in the message nor already sent. It is false for all until we know what was sent: a
 * row that showed and then vanished under the highlight would leave the user's Enter to the site.
 */
export const isNews = (item: Item, isInMessage: (item: Item) => boolean, sent?: SentList): boolean =>
  !!sent &&
  !isInMessage(item) &&
  !modelHas(item, sent) &&
  !(item.source.kind === 'snippet' && wasSentBefore(item, sent));

/** Drops the instructions and the mentioned and suggested items that the model has, or is about to get. */
export function withoutKnown(
  facts: MenuFacts = {},
  isInMessage: (item: Item) => boolean,
  sent?: SentList,
): MenuFacts {
  const { mentions, instructions, suggested } = facts;
  const isOffered = (item: Item): boolean => isNews(item, isInMessage, sent);
  // The follow-up already offers a file that has changed since it was sent, or that the reply has just edited.
  const isUnsent = (item: Item): boolean => isOffered(item) && !sentBadgeOf(item, sent);
  return {
    ...facts,
    mentions: mentions && { ...mentions, items: mentions.items.filter(isUnsent) },
    instructions: instructions?.filter(isOffered),
    suggested: suggested?.filter(isUnsent),
  };
}

/** The queries that suit the moment, best first. */
function hintsFor({ reply, asked, hasWords, sent }: MenuFacts & Partial<OwnFacts>): string[] {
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
  facts: MenuFacts & Partial<OwnFacts>,
  trigger: string,
  actions: RowActions,
): List {
  const {
    mentions = { items: [] },
    live,
    reply,
    asked,
    instructions = [],
    suggested,
    sent,
    savable = 0,
  } = facts;
  const note = noteOn(allWindows);
  const windows = allWindows.filter(({ trusted }) => trusted);
  const [lastFocused] = windows;
  if (!lastFocused) return { rows: [], note, isBlocked: true };
  const folders = foldersOf(windows);
  const { failed, others } = liveRows(windows, folders, live, sent);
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
    // The likeliest next steps lie beside the highlight: ↑ reaches what the reply offers, and ↓ what the model lacks.
    rows: [
      ...mentionedRows(mentions, actions),
      ...commandRows(asked, actions),
      ...applyRows(reply, actions),
      ...askedRows(asked, sent, actions),
      ...ownRows.slice(0, 1),
      ...followUp,
      ...ownRows.slice(1, leadingCount),
      ...suggestedRows(suggested),
      ...instructionRows(instructions, folders, actions),
      ...(sent?.isRecentFromHere ? [] : recentRows(sent)),
      ...ownRows.slice(leadingCount),
      ...saveRows(savable, actions),
    ],
    // The other rows arrive late, and must not move the highlight.
    preselected: ownRows[0]?.key,
    isBlocked: ownRows.length === 0,
    note: [note, mentions.note].filter(Boolean).join('\n') || undefined,
    hint: `Try ${hintsFor(facts)
      .map((hint) => trigger + hint)
      .join(' · ')}`,
  };
}
