// Items are what the picker lists. These functions compare them, and make those that need no request.
import type { Identity, Item, Workspace } from '../../../src-shared/protocol';
import { SOURCE_KINDS, sourceId, type LiveKind, type Source } from '../../../src-shared/source-kinds';
import type { SentList } from '../../port-methods';

/** Equal for two items or blocks that are the same thing, whichever windows they came from. */
export const identityKey = ({ authority, content_source_id }: Identity): string =>
  `${authority} ${content_source_id}`;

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
  return status === 'changed' ? 'changed since sent' : status;
}
