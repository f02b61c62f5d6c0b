// Asks the windows how the files that a conversation was sent stand now, and words the answer for the picker.
import { messageOf } from '../../src-shared/errors';
import type { Caller } from '../../src-shared/peer';
import type { SentState, Workspace } from '../../src-shared/protocol';
import { count } from '../../src-shared/text';
import type { ConversationKey, SentList } from '../port-methods';
import { blocksSentIn, readSent, recentIn, type LoggedBlock } from './sent-log';
import { holdingsOf } from './session-store';
import type { Windows } from './windows';

/** So many fit in one frame, whatever their paths. */
const FILES_PER_REQUEST = 500;

const isWithin = (root: string, uri: string): boolean => `${root}/`.startsWith(uri.replace(/\/?$/, '/'));

/** The window that made it, or else one that has its project now. */
function windowsFor({ origin }: LoggedBlock, windows: Workspace[]): Workspace[] {
  if (!origin) return windows;
  const { windowId, authority, root = '' } = origin;
  const hasProject = ({ folders, openFiles }: Workspace): boolean =>
    folders.some(({ uri }) => isWithin(root, uri)) || openFiles.some(({ uri }) => uri === root);
  const owner =
    windows.find((window) => window.windowId === windowId) ??
    windows.find((window) => window.authority === authority && hasProject(window));
  return owner ? [owner] : [];
}

/** False when the browser has forgotten it too. */
async function restore(
  windows: Windows,
  windowId: string,
  blockId: string,
  caller: Caller,
): Promise<boolean> {
  const whole = await holdingsOf(blockId);
  if (!whole) return false;
  await windows.ask(windowId, 'restore_block', { blockId, holds: { ...whole, roots: [] } }, caller);
  for (const root of whole.roots) {
    for (let at = 0; at < root.files.length; at += FILES_PER_REQUEST) {
      const roots = [{ ...root, files: root.files.slice(at, at + FILES_PER_REQUEST) }];
      await windows.ask(windowId, 'restore_block', { blockId, holds: { ...whole, roots } }, caller);
    }
  }
  return true;
}

/** A window does not know the parts of a split block, and after a reload it knows no block at all. */
async function stateIn(
  windows: Windows,
  windowId: string,
  blockIds: string[],
  caller: Caller,
): Promise<SentState> {
  const state = await windows.ask(windowId, 'compare_sent', { blockIds }, caller);
  let hasNews = false;
  for (const id of state.unknownIds) hasNews = (await restore(windows, windowId, id, caller)) || hasNews;
  return hasNews ? windows.ask(windowId, 'compare_sent', { blockIds }, caller) : state;
}

export async function compareSent(
  windows: Windows,
  site: string,
  conversation: ConversationKey,
  caller: Caller,
): Promise<SentList> {
  const { log, recent } = await readSent();
  const blocks = blocksSentIn(log, site, conversation);
  const trusted = (await windows.status()).windows.filter((window) => window.trusted);
  trusted.sort((a, b) => b.focusedAt - a.focusedAt);
  const list: SentList = {
    statuses: {},
    changes: [],
    summary: '',
    note: '',
    recent: recentIn(recent, trusted),
  };
  const notes: string[] = [];
  let uncompared = blocks.filter((block) => block.origin && windowsFor(block, trusted).length === 0).length;

  async function ask(window: Workspace): Promise<void> {
    const own = blocks.filter((block) => windowsFor(block, trusted).includes(window));
    if (own.length === 0) return;
    try {
      const state = await stateIn(
        windows,
        window.windowId,
        own.map(({ id }) => id),
        caller,
      );
      for (const [id, status] of Object.entries(state.statuses))
        list.statuses[`${window.authority} ${id}`] = status;
      if (state.changes) list.changes.push(state.changes);
      if (state.note) notes.push(state.note);
      uncompared += own.filter(({ id, origin }) => origin && state.unknownIds.includes(id)).length;
    } catch (error) {
      notes.push(`${window.name}: ${messageOf(error)}`);
    }
  }

  await Promise.all(trusted.map(ask));
  if (uncompared > 0) {
    notes.push(
      `${count(uncompared, 'block')} could not be compared. Open that project in VS Code, or send the files again.`,
    );
  }
  list.note = notes.join('\n');
  list.summary = list.changes.map(({ detail }) => detail).join('; ') || whyNone(blocks, notes);
  return list;
}

function whyNone(blocks: LoggedBlock[], notes: string[]): string {
  if (notes.length > 0) return 'Nothing has changed that can be given';
  return blocks.length > 0
    ? 'Nothing has changed since it was sent'
    : 'No file has been sent in this conversation';
}
