import type { Caller } from '../../../src-shared/peer';
import type { Item, Workspace } from '../../../src-shared/protocol';
import { parseQuery } from '../../../src-shared/query';
import { sleep } from '../../../src-shared/time';
import type { Reply } from '../../port-methods';
import { askEveryWindow, askWindow } from '../tab/ask-windows';
import { liveItem } from '../tab/items';
import { mentionsIn } from './mentions';

/** Lines and functions that a reply names. Finding them reads files, so that waits until the user asks. */
export interface NamedParts {
  /** `cart.py:10-20`, `total`: the reply's own words. */
  words: string[];
  find: (caller: Caller) => Promise<Item[]>;
}

export interface Mentions {
  items: Item[];
  parts?: NamedParts;
  /** A sentence for the menu, when the reply is still being written or cannot be read. */
  note?: string;
}

function noteOn({ markdown, isStreaming, lacksLines }: Reply): string | undefined {
  if (isStreaming) return 'The last reply is still being written.';
  if (!markdown) return 'No reply to your last message could be read on this page.';
  return lacksLines ? 'This page shows only part of the last reply’s code.' : undefined;
}

const namesLines = (path: string): boolean => parseQuery(path).form === 'lines';

function namedParts(places: string[], names: string[], windows: Workspace[]): NamedParts | undefined {
  const able = windows.filter(({ folders }) => folders.length);
  const words = [...places.filter(namesLines), ...names];
  if (!words.length || !able.length) return undefined;
  async function find(caller: Caller): Promise<Item[]> {
    const asked = able.map(({ windowId }) =>
      askWindow(windowId, 'find_paths', { paths: places, names }, caller),
    );
    const items = (await Promise.all(asked)).flatMap(({ items }) => items);
    return items.filter(({ source }) => source.kind === 'snippet');
  }
  return { words, find };
}

/** Finds the files that the latest reply names. VS Code gets only what may be a path, and opens no file for it. */
export async function findMentionedItems(
  reply: Reply,
  windows: Workspace[],
  signal: AbortSignal,
  onMentions: (mentions: Mentions) => void,
): Promise<void> {
  const trusted = windows.filter((window) => window.trusted);
  const [lastFocused] = trusted;
  if (!lastFocused) return;
  // Reading a long reply takes some milliseconds, which the menu's first rows should not wait for.
  await sleep(0);
  if (signal.aborted) return;
  const { paths, places, names, kinds } = mentionsIn(reply.markdown);
  const note = noteOn(reply);
  const liveItems = kinds.map((kind) => liveItem(lastFocused, kind));
  const parts = namedParts(places, names, trusted);
  const files = paths.filter((path) => !namesLines(path));
  if (!files.length) return onMentions({ items: liveItems, parts, note });
  askEveryWindow(trusted, 'find_paths', { paths: files }, { signal }, ({ results }) =>
    onMentions({ items: [...results.flatMap(({ items }) => items), ...liveItems], parts, note }),
  );
}
