// Asks the windows how the files that a conversation was sent stand now, and words the answer for the picker.
import { messageOf } from '../../src-shared/errors';
import type { Caller } from '../../src-shared/peer';
import type { Item, SentBlock, SentState, Workspace } from '../../src-shared/protocol';
import { count } from '../../src-shared/text';
import type { ConversationKey, Project, SentList } from '../port-methods';
import { blocksSentIn, keysSentIn, readSent, recentIn, type LoggedBlock } from './sent-log';
import { storedFilesOf } from './session-store';
import type { Windows } from './windows';

/** This many files fit in one frame, however long their paths are. */
const FILES_PER_REQUEST = 500;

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

/** Restores the blocks that the window does not know, and asks again. Those are parts, or all after a reload. */
async function stateIn(
  windows: Windows,
  windowId: string,
  blockIds: string[],
  caller: Caller,
): Promise<SentState> {
  const state = await windows.ask(windowId, 'compare_sent', { blockIds }, caller);
  let hasRestored = false;
  for (const blockId of state.unknownIds) {
    const json = (await storedFilesOf(blockId))?.json;
    if (!json) continue;
    for (const holds of framesOf(JSON.parse(json) as SentBlock)) {
      await windows.ask(windowId, 'restore_block', { blockId, holds }, caller);
    }
    hasRestored = true;
  }
  return hasRestored ? windows.ask(windowId, 'compare_sent', { blockIds }, caller) : state;
}

function projectsOf(blocks: LoggedBlock[], windows: Workspace[]): Project[] | undefined {
  if (!blocks.some(({ origin }) => origin)) return undefined;
  const byWindow = new Map<Workspace, Project>();
  for (const block of blocks.toReversed()) {
    const [window] = block.origin ? windowsFor(block, windows) : [];
    if (!window || byWindow.has(window)) continue;
    const { windowId, name, folders } = window;
    const folder = folders.find(({ uri }) => uri === block.origin?.root) ?? folders[0];
    byWindow.set(window, { windowId, name, folder: folder?.uri });
  }
  return [...byWindow.values()].filter(({ folder }) => folder);
}

function whyNoChanges(blocks: LoggedBlock[], notes: string[]): string {
  if (notes.length > 0) return 'Nothing has changed that can be given';
  if (blocks.length > 0) return 'Nothing has changed since it was sent';
  return 'No file has been sent in this conversation';
}

export async function compareSent(
  windows: Windows,
  site: string,
  conversation: ConversationKey,
  caller: Caller,
): Promise<SentList> {
  const { log, recent } = await readSent();
  const blocks = blocksSentIn(log, site, conversation);
  const trusted = windows.connected.filter((window) => window.trusted);
  trusted.sort((a, b) => b.focusedAt - a.focusedAt);
  const statuses: SentList['statuses'] = {};
  const changes: Item[] = [];
  const notes: string[] = [];
  let uncompared = blocks.filter((block) => block.origin && windowsFor(block, trusted).length === 0).length;

  async function compareIn(window: Workspace): Promise<void> {
    const own = blocks.filter((block) => windowsFor(block, trusted).includes(window));
    if (own.length === 0) return;
    const blockIds = own.map(({ id }) => id);
    try {
      const state = await stateIn(windows, window.windowId, blockIds, caller);
      for (const [id, status] of Object.entries(state.statuses))
        statuses[`${window.authority} ${id}`] = status;
      if (state.changes) changes.push(state.changes);
      if (state.note) notes.push(state.note);
      uncompared += own.filter(({ id, origin }) => origin && state.unknownIds.includes(id)).length;
    } catch (error) {
      notes.push(`${window.name}: ${messageOf(error)}`);
    }
  }

  await Promise.all(trusted.map(compareIn));
  if (uncompared > 0) {
    notes.push(
      `${count(uncompared, 'block')} could not be compared. Open that project in VS Code, or send the files again.`,
    );
  }
  const summary = changes.map(({ detail }) => detail).join('; ') || whyNoChanges(blocks, notes);
  const recentItems = recentIn(recent, trusted);
  const isRecentFromHere = recentItems.some((item) => blocks.some(({ id }) => id === item.unique_block_id));
  const [keys, projects] = [keysSentIn(log, site, conversation), projectsOf(blocks, trusted)];
  return {
    statuses,
    keys,
    projects,
    changes,
    summary,
    note: notes.join('\n'),
    recent: recentItems,
    isRecentFromHere,
  };
}
