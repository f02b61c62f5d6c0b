import type { Item, LiveStates, Workspace } from '../../../src-shared/protocol';
import type { Reply } from '../../port-methods';
import { readLastReply } from '../reply/last-reply';
import { findMentionedItems, type Mentions } from '../reply/mentioned-items';
import { askEveryWindow, askWindow } from '../tab/ask-windows';
import type { QueryWatcher } from './query-watcher';
import { questionIn } from './suggestions';

/** What the menu adds once it is known. It never waits for these. */
export interface MenuFacts {
  mentions?: Mentions;
  live?: LiveStates;
  reply?: Reply;
  suggested?: Item[];
}

/**
 * Calls `onFacts` with each as it arrives, until `signal` ends. A page writes the reply and may make out the menu,
 * so nothing here tries the reply against what the files hold.
 */
export function findMenuFacts(
  watcher: QueryWatcher,
  windows: Workspace[],
  sentIsKnown: Promise<void>,
  signal: AbortSignal,
  onFacts: (facts: MenuFacts) => void,
): void {
  const report = (facts: MenuFacts): void => {
    if (!signal.aborted) onFacts(facts);
  };
  const lastFocused = windows.find(({ trusted }) => trusted);
  if (!lastFocused) return;
  void sentIsKnown.then(() => report({}));
  // An older VS Code extension does not know the method, and the rows then say what they are for.
  askWindow(lastFocused.windowId, 'get_live_state', {}, { signal }).then(
    (live) => report({ live }),
    () => undefined,
  );
  const text = questionIn(watcher.range());
  const able = windows.filter(({ trusted, kinds }) => text && trusted && kinds?.includes('matching'));
  askEveryWindow(able, 'suggest_files', { text }, { signal }, ({ results }) =>
    report({ suggested: results.flatMap(({ items }) => items) }),
  );
  const reply = readLastReply(watcher.composer.element);
  if (!reply) return;
  report({ reply });
  findMentionedItems(reply, windows, signal, (mentions) => report({ mentions })).catch(() => undefined);
}
