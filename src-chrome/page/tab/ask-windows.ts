// Asks one VS Code window, or all of them, through the worker. A slow window never holds up the others' answers.
import { messageOf, type BridgeError } from '../../../src-shared/errors';
import type { Caller, Params, Result } from '../../../src-shared/peer';
import { PORT_COUNT, type EditorMethods, type Item, type Workspace } from '../../../src-shared/protocol';
import { sleep } from '../../../src-shared/time';
import { silenceAt, type RelayedMethod, type Status } from '../../port-methods';
import { askWorker, noteError } from './worker-port';

/** How long a quick window's answer waits for the others, so that the list usually appears once. */
const TOGETHER_MS = 150;

type Answer<T> = { result: T } | { error: string };

/** What several VS Code windows have said to one request. */
export interface Answers<T> {
  results: T[];
  errors: string[];
  /** False while some window has yet to answer. */
  complete: boolean;
}

/** Takes one entry for each window, `undefined` while it is silent. Results keep that order, whoever was quickest. */
export function mergeAnswers<T>(byWindow: (Answer<T> | undefined)[]): Answers<T> {
  const answers = byWindow.filter((answer) => answer !== undefined);
  const errors = answers.flatMap((answer) => ('error' in answer ? [answer.error] : []));
  return {
    results: answers.flatMap((answer) => ('result' in answer ? [answer.result] : [])),
    errors: [...new Set(errors)],
    complete: answers.length === byWindow.length,
  };
}

export interface ConnectedWindows {
  /** The one that had the focus last comes first. */
  windows: Workspace[];
  /** Why there are none. */
  problem?: string;
}

/** `undefined` while there is nothing to tell: an error matters only once no window is left to answer. */
export function connectedWindows(answers: Answers<Workspace>): ConnectedWindows | undefined {
  const { results, errors, complete } = answers;
  if (results.length) return { windows: results.toSorted((a, b) => b.focusedAt - a.focusedAt) };
  return complete ? { windows: [], problem: errors[0] } : undefined;
}

export function whyNotConnected({ firstPort, foreign, silent }: Status): string {
  if (silent.length) return `VS Code is not connected. ${silenceAt(silent)}`;
  const ports = `${firstPort} to ${firstPort + PORT_COUNT - 1}`;
  const advice = foreign.length ? ' If it is running, press Reconnect in our popup.' : '';
  return `VS Code is not connected. Start it with the Context Bridge extension enabled; this browser looks on ports ${ports}.${advice}`;
}

export function askWindow<Method extends RelayedMethod>(
  windowId: string,
  method: Method,
  params: Params<EditorMethods, Method>,
  caller?: Partial<Caller>,
): Promise<Result<EditorMethods, Method>> {
  return askWorker('relay', { windowId, method, params }, caller) as Promise<Result<EditorMethods, Method>>;
}

/** Calls `onAnswers` with all the answers so far, each time that there are more, until `signal` ends. */
export function gatherAnswers<T>(
  requests: Promise<T>[],
  signal: AbortSignal,
  onAnswers: (answers: Answers<T>) => void,
): void {
  const byWindow: (Answer<T> | undefined)[] = requests.map(() => undefined);
  let hasNews = false;
  let timeForOthers: Promise<void> | undefined;

  async function gather(request: Promise<T>, index: number): Promise<void> {
    try {
      byWindow[index] = { result: await request };
    } catch (error) {
      if (!signal.aborted) noteError((error as BridgeError).code);
      byWindow[index] = { error: messageOf(error) };
    }
    hasNews = true;
    if (byWindow.includes(undefined)) {
      timeForOthers ??= sleep(TOGETHER_MS);
      await timeForOthers;
    }
    // During the wait, another window's answer may have taken this one along.
    if (!hasNews || signal.aborted) return;
    hasNews = false;
    onAnswers(mergeAnswers(byWindow));
  }

  requests.forEach((request, index) => void gather(request, index));
}

export function askEveryWindow<Method extends RelayedMethod>(
  windows: Workspace[],
  method: Method,
  params: Params<EditorMethods, Method>,
  caller: Pick<Caller, 'signal'> & Partial<Caller>,
  onAnswers: (answers: Answers<Result<EditorMethods, Method>>) => void,
): void {
  const requests = windows.map(({ windowId }) => askWindow(windowId, method, params, caller));
  gatherAnswers(requests, caller.signal, onAnswers);
}

/** Calls `onItems` with the windows' items so far, and settles once every window has answered. */
export function followItems<Method extends 'find_paths' | 'find_instructions' | 'suggest_files'>(
  windows: Workspace[],
  method: Method,
  params: Params<EditorMethods, Method>,
  signal: AbortSignal,
  onItems: (items: Item[]) => void,
): Promise<void> {
  return new Promise((resolve) => {
    askEveryWindow(windows, method, params, { signal }, ({ results, complete }) => {
      const items = results.flatMap((found) => found.items);
      if (items.length || complete) onItems(items);
      if (complete) resolve();
    });
  });
}

/** Finds the connected windows as they are now, or why there are none. A slow window follows in a later call. */
export async function findWindows(
  signal: AbortSignal,
  onFound: (found: ConnectedWindows, isComplete: boolean) => void,
): Promise<void> {
  try {
    const status = await askWorker('status', {}, { signal });
    if (!status.windows.length) {
      noteError('NOT_CONNECTED');
      onFound({ windows: [], problem: whyNotConnected(status) }, true);
      return;
    }
    askEveryWindow(status.windows, 'get_workspace', {}, { signal }, (answers) => {
      const found = connectedWindows(answers);
      if (found) onFound(found, answers.complete);
    });
  } catch (error) {
    if (!signal.aborted) onFound({ windows: [], problem: messageOf(error) }, true);
  }
}
