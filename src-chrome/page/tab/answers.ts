import { PORT_COUNT, type Workspace } from '../../../src-shared/protocol';
import { silenceAt, type Status } from '../../port-methods';

export type Answer<T> = { result: T } | { error: string };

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
