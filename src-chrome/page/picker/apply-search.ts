import type { Workspace } from '../../../src-shared/protocol';
import { sleep } from '../../../src-shared/time';
import { readLastReply } from '../reply/last-reply';
import { listEdits, type ListedReply } from '../reply/review';
import { askEveryWindow } from '../tab/ask-windows';
import type { List, Row } from '../ui/list';
import { APPLY, applyList } from './apply-list';
import type { RowActions } from './item-rows';
import { resultsList } from './results';

const STILL_WRITING_MS = 1000;

/** Calls `onList` once the reply's edits are known, and again with each piece of news, until `signal` ends. */
export async function searchApply(
  composer: HTMLElement,
  windows: Workspace[],
  actions: RowActions,
  signal: AbortSignal,
  onList: (list: List) => void,
): Promise<void> {
  let listed: ListedReply | undefined;
  let matches: Row[] = [];
  function show(): void {
    if (listed && !signal.aborted) onList(applyList(listed, matches, actions));
  }

  askEveryWindow(windows, 'search', { query: APPLY }, { signal }, (answers) => {
    matches = resultsList(APPLY, answers, windows, actions).rows;
    show();
  });

  let reply = readLastReply(composer);
  listed = await listEdits({ reply }, signal);
  show();
  if (!reply?.isStreaming) return;
  while (reply?.isStreaming) {
    await sleep(STILL_WRITING_MS);
    if (signal.aborted) return;
    reply = readLastReply(composer);
  }
  listed = await listEdits({ reply }, signal);
  show();
}
