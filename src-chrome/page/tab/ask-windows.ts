import { messageOf } from '../../../src-shared/errors';
import { PORT_COUNT, type Workspace } from '../../../src-shared/protocol';
import { sleep } from '../../../src-shared/time';
import { facts } from './lifetime';
import { askWindow, askWorker } from './worker-port';

/** How long a quick window's answer waits for the others, so that the list usually appears once. */
const TOGETHER_MS = 150;

export interface Answers<T> {
  results: T[];
  errors: string[];
  /** False while some window has yet to answer. */
  complete: boolean;
}

/** Asks every window, and reports the answers so far each time that there are more. */
export function askAll<T>(
  windows: Workspace[],
  ask: (windowId: string) => Promise<T>,
  signal: AbortSignal,
  update: (answers: Answers<T>) => void,
): void {
  const settled = new Map<Workspace, { result?: T; error?: string }>();
  const publish = (): void => {
    if (signal.aborted) return;
    const inOrder = windows.flatMap((window) => settled.get(window) ?? []);
    const errors = [...new Set(inOrder.flatMap(({ error }) => error ?? []))];
    update({
      results: inOrder.flatMap(({ result }) => result ?? []),
      errors,
      complete: settled.size === windows.length,
    });
  };
  let patience: Promise<void> | undefined;
  for (const window of windows) {
    void ask(window.windowId)
      .then(
        (result) => settled.set(window, { result }),
        (error: { code?: string }) => {
          if (!signal.aborted) facts.lastError = error.code;
          return settled.set(window, { error: messageOf(error) });
        },
      )
      .then(async ({ size }) => {
        if (size < windows.length) await (patience ??= sleep(TOGETHER_MS));
        if (size === settled.size) publish();
      });
  }
}

const lastFocusedFirst = <T extends Workspace>(windows: T[]): T[] =>
  windows.toSorted((a, b) => b.focusedAt - a.focusedAt);

/** The connected windows as they are now, or why there are none. A slow window follows in a later update. */
export async function watchWindows(
  signal: AbortSignal,
  update: (windows: Workspace[], problem?: string) => void,
): Promise<void> {
  try {
    const { windows, firstPort, foreign } = await askWorker('status', {}, { signal });
    if (!windows.length) {
      facts.lastError = 'NOT_CONNECTED';
      const ports = `${firstPort} to ${firstPort + PORT_COUNT - 1}`;
      return update(
        [],
        `VS Code is not connected. Start it with the Context Bridge extension enabled; this browser looks on ports ${ports}.${foreign.length ? ' If it is running, press Reconnect in our popup.' : ''}`,
      );
    }
    askAll(
      windows,
      (id) => askWindow(id, 'get_workspace', {}, { signal }),
      signal,
      ({ results, errors, complete }) => {
        if (results.length || complete)
          update(lastFocusedFirst(results), results.length ? undefined : errors[0]);
      },
    );
  } catch (error) {
    if (!signal.aborted) update([], messageOf(error));
  }
}
