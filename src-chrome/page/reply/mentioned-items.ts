import type { Item, Workspace } from '../../../src-shared/protocol';
import type { Reply } from '../../port-methods';
import { askEveryWindow } from '../tab/ask-windows';
import { liveItem } from '../tab/items';
import { askWorker } from '../tab/worker-port';

export interface Mentions {
  items: Item[];
  /** A sentence for the menu, when the reply is still being written or cannot be read. */
  note?: string;
}

function noteOn({ markdown, isStreaming, lacksLines }: Reply): string | undefined {
  if (isStreaming) return 'The last reply is still being written.';
  if (!markdown) return 'No reply to your last message could be read on this page.';
  return lacksLines ? 'This page shows only part of the last reply’s code.' : undefined;
}

/** Finds what the latest reply names. Only the words that may be paths go to VS Code, which says which exist. */
export async function findMentionedItems(
  reply: Reply,
  windows: Workspace[],
  signal: AbortSignal,
  onMentions: (mentions: Mentions) => void,
): Promise<void> {
  const trusted = windows.filter((window) => window.trusted);
  const [lastFocused] = trusted;
  if (!lastFocused) return;
  const { paths, places, names, kinds } = await askWorker(
    'find_mentions',
    { reply: reply.markdown },
    { signal },
  );
  const note = noteOn(reply);
  const liveItems = kinds.map((kind) => liveItem(lastFocused, kind));
  // Version 0.1.0 of the VS Code extension takes lines for a part of the path.
  const wanted = trusted.every((window) => window.kinds) ? places : paths;
  let hasNames = false;
  function ask(params: { paths: string[]; names?: string[] }): void {
    askEveryWindow(trusted, 'find_paths', params, { signal }, ({ results }) => {
      if (hasNames && !params.names) return;
      hasNames = !!params.names;
      onMentions({ items: [...results.flatMap(({ items }) => items), ...liveItems], note });
    });
  }
  if (wanted.length) ask({ paths: wanted });
  else onMentions({ items: liveItems, note });
  // Names need the word index, which may have yet to be built, so the files do not wait for them.
  if (names.length) ask({ paths: wanted, names });
}
