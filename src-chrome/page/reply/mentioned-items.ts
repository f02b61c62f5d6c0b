import type { Item, Workspace } from '../../../src-shared/protocol';
import { mentionsIn } from '../../../src-shared/reply/mentions';
import { askEveryWindow } from '../tab/ask-windows';
import { liveItem } from '../tab/items';
import { readLastReply } from './last-reply';

/** Finds what the latest reply names. Only the words that may be paths go to VS Code, which says which exist. */
export function findMentionedItems(
  windows: Workspace[],
  signal: AbortSignal,
  onItems: (items: Item[]) => void,
): void {
  const trusted = windows.filter((window) => window.trusted);
  const [lastFocused] = trusted;
  if (!lastFocused) return;
  const reply = readLastReply();
  if (!reply) return;
  const { paths, kinds } = mentionsIn(reply.text, reply.inlineCode);
  const liveItems = kinds.map((kind) => liveItem(lastFocused, kind));
  if (!paths.length) return onItems(liveItems);
  askEveryWindow(trusted, 'find_paths', { paths }, signal, ({ results }) => {
    onItems([...results.flatMap(({ items }) => items), ...liveItems]);
  });
}
