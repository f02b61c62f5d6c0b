import type { ConnectedWindows } from '../tab/answers';
import { findWindows } from '../tab/ask-windows';
import { childOf } from '../tab/lifetime';

const RECHECK_MS = 1000;

/** Changes when the picker could show something else, and not when a window merely gets the focus. */
function signatureOf({ windows, problem }: ConnectedWindows): string {
  const each = windows.map(({ windowId, trusted, folders }) =>
    [windowId, trusted, ...folders.map(({ uri }) => uri)].join(),
  );
  return [problem, ...each.sort()].join('\n');
}

/** The user may be about to mend this, by starting VS Code, opening a folder or trusting it. */
const isLacking = ({ windows }: ConnectedWindows): boolean =>
  !windows.length || windows.some(({ trusted, folders }) => !trusted || !folders.length);

/** Keeps an open picker's windows up to date. It asks again only while something is wrong. */
export class WindowWatcher {
  #request?: AbortController;
  #signature?: string;
  #timer?: ReturnType<typeof setTimeout>;
  readonly #pickerLife: AbortSignal;
  readonly #onChange: (connected: ConnectedWindows) => void;

  constructor(pickerLife: AbortSignal, onChange: (connected: ConnectedWindows) => void) {
    this.#pickerLife = pickerLife;
    this.#onChange = onChange;
  }

  /** Reports the answer, even if nothing has changed. */
  checkNow(): void {
    this.#signature = undefined;
    this.#check();
  }

  checkSoon(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#check(), RECHECK_MS);
  }

  #check(): void {
    clearTimeout(this.#timer);
    if (this.#pickerLife.aborted) return;
    if (document.hidden && this.#signature !== undefined) {
      const once = { once: true, signal: this.#pickerLife };
      return document.addEventListener('visibilitychange', () => this.#check(), once);
    }
    this.#request?.abort();
    this.#request = childOf(this.#pickerLife);
    const { signal } = this.#request;
    const isRecheck = this.#signature !== undefined;
    void findWindows(signal, (connected, isComplete) => {
      // A slow window would otherwise drop out of the list at every recheck.
      if (signal.aborted || (isRecheck && !isComplete)) return;
      if (isComplete && isLacking(connected)) this.checkSoon();
      const signature = signatureOf(connected);
      if (signature === this.#signature) return;
      this.#signature = signature;
      this.#onChange(connected);
    });
  }
}
