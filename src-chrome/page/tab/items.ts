// Items are what the picker lists. These functions compare them, and make those that need no request.
import type { Item, Workspace } from '../../../src-shared/protocol';
import { SOURCE_KINDS, sourceId, type LiveKind, type Source } from '../../../src-shared/source-kinds';
import { checksumOf } from '../../../src-shared/text';
import { identityKey, type SentList } from '../../port-methods';

export function withoutRepeats<T>(things: T[], keyOf: (thing: T) => string): T[] {
  const firstByKey = new Map<string, T>();
  for (const thing of things) {
    const key = keyOf(thing);
    if (!firstByKey.has(key)) firstByKey.set(key, thing);
  }
  return [...firstByKey.values()];
}

/** What the page fills in for an item that it offers without asking VS Code. */
function itemIn({ windowId, authority }: Workspace, source: Source, label: string): Item {
  return {
    source,
    label,
    content_source_id: sourceId(source),
    windowId,
    authority,
    score: 0,
    workspaceFolderUri: null,
    workspaceFolderName: null,
  };
}

export const liveItem = (window: Workspace, kind: LiveKind): Item =>
  itemIn(window, { kind }, SOURCE_KINDS[kind].label);

/** An item for the whole of one of a window's workspace folders. */
export function workspaceFolderItem(
  window: Workspace,
  kind: 'tree' | 'codebase' | 'folder',
  { uri, name }: { uri: string; name: string },
): Item {
  return { ...itemIn(window, { kind, uri }, name), uri, workspaceFolderUri: uri, workspaceFolderName: name };
}

/** What an item's row says if this conversation has been sent it. */
export function sentBadgeOf(item: Item, sent?: SentList): string | undefined {
  const status = sent?.statuses[identityKey(item)];
  if (status) return status === 'changed' ? 'changed since sent' : status;
  if (item.source.kind !== 'request') return undefined;
  // Only whole files are compared. A model asks for lines, symbols and searches a second time too.
  if (modelHas(item, sent)) return 'sent';
  return wasSentBefore(item, sent) ? 'sent before' : undefined;
}

const wasSentBefore = (item: Item, sent?: SentList): boolean =>
  !!sent?.keys.includes(checksumOf(identityKey(item)));

/** A function or a range of lines counts as sent when its whole file does. */
const modelHas = (item: Item, sent?: SentList): boolean =>
  sent?.statuses[identityKey({ ...item, content_source_id: item.uri ?? '' })] === 'sent';

export const isNewsTo = (item: Item, sent?: SentList): boolean =>
  !modelHas(item, sent) && !(item.source.kind === 'snippet' && wasSentBefore(item, sent));

/** The follow-up already offers a file that has changed since it was sent, or that the reply has just edited. */
export const isUnsentTo = (item: Item, sent?: SentList): boolean =>
  isNewsTo(item, sent) && !sentBadgeOf(item, sent);
