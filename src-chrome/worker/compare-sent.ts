// Asks the windows how the files that a conversation was sent stand now, and words the answer for the picker.
import { FILE_TAGS } from '../../src-shared/block/format';
import { messageOf } from '../../src-shared/errors';
import type { Caller } from '../../src-shared/peer';
import type { Item, SentBlock, SentState, Workspace } from '../../src-shared/protocol';
import { SOURCE_KINDS, type SentIds } from '../../src-shared/source-kinds';
import { count, someOf } from '../../src-shared/text';
import type { Project, SentList, ShownConversation } from '../port-methods';
import type { Sent } from './note-sent';
import { goneAmong, recentIn, type LoggedBlock } from './sent-log';
import type { Windows } from './windows';

/** This many files fit in one frame, however long their paths are. */
const FILES_PER_REQUEST = 500;

const MAX_IDS_NAMED = 10;

type Missing = NonNullable<SentIds['missing']>;

const isWithin = (root: string, uri: string): boolean => `${root}/`.startsWith(uri.replace(/\/?$/, '/'));

/** The window that made a block, or else one that has its project now. Any window may know a pasted block. */
export function windowsFor({ origin }: LoggedBlock, windows: Workspace[]): Workspace[] {
  if (!origin) return windows;
  const { windowId, authority, root = '' } = origin;
  const hasProject = ({ folders, openFiles }: Workspace): boolean =>
    folders.some(({ uri }) => isWithin(root, uri)) || openFiles.some(({ uri }) => uri === root);
  const owner =
    windows.find((window) => window.windowId === windowId) ??
    windows.find((window) => window.authority === authority && hasProject(window));
  return owner ? [owner] : [];
}

/** The frames that tell a window of a block. The first has no files, so that a block with none is restored too. */
function framesOf(whole: SentBlock): SentBlock[] {
  const frames: SentBlock[] = [{ ...whole, roots: [] }];
  for (const root of whole.roots) {
    for (let at = 0; at < root.files.length; at += FILES_PER_REQUEST) {
      frames.push({ ...whole, roots: [{ ...root, files: root.files.slice(at, at + FILES_PER_REQUEST) }] });
    }
  }
  return frames;
}

function idsOf(blocks: LoggedBlock[], gone: Set<LoggedBlock>): SentIds {
  const idsWhere = (is: (block: LoggedBlock) => boolean | undefined): string[] =>
    blocks.filter(is).map(({ id }) => id);
  return {
    blockIds: idsWhere(() => true),
    editedIds: idsWhere(({ isEdited }) => isEdited),
    goneIds: idsWhere((block) => gone.has(block)),
  };
}

/** Restores the blocks that the window does not know, and asks again. Those are parts, or all after a reload. */
async function stateIn(
  windows: Windows,
  { windowId }: Workspace,
  blocks: LoggedBlock[],
  ids: SentIds,
  caller: Caller,
): Promise<SentState> {
  const state = await windows.ask(windowId, 'compare_sent', ids, caller);
  const unknownIds = new Set(state.unknownIds);
  let hasRestored = false;
  for (const { id: blockId, holds: json } of blocks) {
    if (!json || !unknownIds.has(blockId)) continue;
    // The first frame makes the block known, so they all leave at once, and none can be cancelled.
    const frames = framesOf(JSON.parse(json) as SentBlock);
    const uncancelled = { ...caller, signal: new AbortController().signal };
    await Promise.all(
      frames.map((holds) => windows.ask(windowId, 'restore_block', { blockId, holds }, uncancelled)),
    );
    hasRestored = true;
  }
  return hasRestored ? windows.ask(windowId, 'compare_sent', ids, caller) : state;
}

function projectsOf(all: LoggedBlock[], windows: Workspace[]): Project[] | undefined {
  const blocks = all.filter(
    ({ origin, gaveFiles, tag = '' }) => origin && (gaveFiles ?? FILE_TAGS.includes(tag)),
  );
  if (blocks.length === 0) return undefined;
  const byWindow = new Map<Workspace, Project>();
  for (const block of blocks.toReversed()) {
    const [window] = windowsFor(block, windows);
    if (!window || byWindow.has(window)) continue;
    const { windowId, name, folders } = window;
    const folder = folders.find(({ uri }) => uri === block.origin?.root) ?? folders[0];
    byWindow.set(window, { windowId, name, folder: folder?.uri });
  }
  return [...byWindow.values()].filter(({ folder }) => folder);
}

/** What the conversation was sent and no window has compared. The model is told, and can find each block by its id. */
function missingOf(
  { blocks, hasLostBlocks }: Sent,
  compared: Set<string>,
  shown: ShownConversation,
): Missing {
  const loggedIds = new Set(blocks.map(({ id }) => id));
  const uncompared = blocks.filter(({ id, gaveFiles }) => gaveFiles && !compared.has(id));
  const closed = uncompared.filter(({ holds }) => holds).map(({ id }) => id);
  const forgotten = [
    ...shown.fileBlockIds.filter((id) => !loggedIds.has(id)),
    ...uncompared.filter(({ holds }) => !holds).map(({ id }) => id),
  ];
  const lineOn = (ids: string[], reason: string): Missing =>
    ids.length > 0 ? [{ path: `${count(ids.length, 'block')} (${someOf(ids, MAX_IDS_NAMED)})`, reason }] : [];
  return [
    ...lineOn(closed, 'of a project that is not open in VS Code, or did not answer'),
    ...lineOn(forgotten, 'no longer on record'),
    ...(hasLostBlocks ? [{ path: 'The earliest blocks', reason: 'no longer on record' }] : []),
  ];
}

function whyNoChanges(blocks: LoggedBlock[], notes: string[]): string {
  if (notes.length > 0) return 'Nothing has changed that can be given';
  if (blocks.some(({ gaveFiles }) => gaveFiles)) return 'Nothing has changed since it was sent';
  return 'No file has been sent in this conversation';
}

export async function compareSent(
  windows: Windows,
  sent: Sent,
  shown: ShownConversation,
  caller: Caller,
): Promise<SentList> {
  const blocks = sent.blocks.filter(({ tag }) => tag !== SOURCE_KINDS.edits.tag);
  const gone = new Set(goneAmong(sent.blocks, shown));
  const trusted = windows.connected.filter((window) => window.trusted);
  trusted.sort((a, b) => b.focusedAt - a.focusedAt);
  const statuses: SentList['statuses'] = {};
  const covered: SentList['covered'] = {};
  const states: SentState[] = [];
  const notes: string[] = [];
  const compared = new Set<string>();

  async function compareIn(window: Workspace): Promise<void> {
    const own = blocks.filter((block) => windowsFor(block, trusted).includes(window));
    if (own.length === 0) return;
    try {
      const state = await stateIn(windows, window, own, idsOf(own, gone), caller);
      states.push(state);
      for (const [id, status] of Object.entries(state.statuses))
        statuses[`${window.authority} ${id}`] = status;
      covered[window.windowId] = state.covered;
      if (state.note) notes.push(state.note);
      const unknownIds = new Set(state.unknownIds);
      for (const { id } of own) if (!unknownIds.has(id)) compared.add(id);
    } catch (error) {
      notes.push(`${window.name}: ${messageOf(error)}`);
    }
  }

  await Promise.all(trusted.map(compareIn));
  const missing = missingOf(sent, compared, shown);
  if (missing.length > 0) {
    notes.push('Some of what was sent could not be compared. Open its project in VS Code, or send it again.');
  }
  function itemsOf(kind: 'changes' | 'since'): Item[] {
    // A window that gives no block cannot say itself what it has left out.
    const unsaid = states.flatMap(({ note, [kind]: item }) =>
      note && !item ? { path: 'Another project', reason: note } : [],
    );
    return states.flatMap(({ [kind]: item }) =>
      item?.source.kind === kind
        ? { ...item, source: { ...item.source, missing: [...missing, ...unsaid] } }
        : [],
    );
  }
  const recent = recentIn(sent.recent, trusted);
  const held = blocks.filter((block) => !block.isEdited && !gone.has(block));
  return {
    statuses,
    keys: [...new Set(held.flatMap(({ key }) => key ?? []))],
    blockIds: held.map(({ id }) => id),
    projects: projectsOf(blocks, trusted),
    changes: itemsOf('changes'),
    since: itemsOf('since'),
    covered,
    whyNothing: whyNoChanges(blocks, notes),
    note: notes.join('\n'),
    recent,
    isRecentFromHere: recent.some((item) => blocks.some(({ id }) => id === item.unique_block_id)),
  };
}
