const MAX_WATCHES = 50;
/** The Watch view asks for all of its expressions at once, and a person takes longer than this to change one. */
const ROUND_MS = 250;

export interface WatchResult {
  /** The value, or the message of the failure. */
  text: string;
  hasFailed: boolean;
}

/** What is read here of the Debug Adapter Protocol's answer to `evaluate`. */
export interface Evaluation {
  request_seq?: number;
  success?: boolean;
  message?: string;
  body?: { result?: string; error?: { format: string; variables?: Record<string, string> } };
}

/** As VS Code words it. An error's format may be `Cannot read {name}`, with the name among its variables. */
function resultOf({ success, message, body }: Evaluation): WatchResult {
  if (success) return { text: body?.result ?? '', hasFailed: false };
  const variables = new Map(Object.entries(body?.error?.variables ?? {}));
  const error = body?.error?.format.replace(/\{(\w+)\}/g, (gap, name: string) => variables.get(name) ?? gap);
  return { text: error || message || body?.result || 'no reason was given', hasFailed: true };
}

/**
 * The values that the Watch view last asked for, overheard. Evaluating one again could have side effects.
 * No API lists the expressions, but the view asks for all that are left whenever one is changed or removed.
 */
export class Watches {
  private values = new Map<string, WatchResult>();
  /** Expressions whose values are awaited, by the number of their request. */
  private awaited = new Map<number | undefined, string>();
  private frameId?: number;
  private askedAt = -Infinity;

  onRequest(seq: number, expression: string, frameId: number | undefined, now: number): void {
    const isRepeat = this.values.has(expression);
    if (now - this.askedAt > ROUND_MS || frameId !== this.frameId || isRepeat) {
      this.values = new Map();
      this.awaited = new Map();
    }
    this.askedAt = now;
    this.frameId = frameId;
    if (this.awaited.size < MAX_WATCHES) this.awaited.set(seq, expression);
  }

  onResponse(response: Evaluation): void {
    const expression = this.awaited.get(response.request_seq);
    if (expression) this.values.set(expression, resultOf(response));
  }

  /** None when they were evaluated in another frame, where the same names may mean something else. */
  valuesIn(frameId: number | undefined): [expression: string, result: WatchResult][] {
    return this.frameId === undefined || this.frameId === frameId ? [...this.values] : [];
  }
}
