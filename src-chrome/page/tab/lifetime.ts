const controller = new AbortController();

/** Ends when the extension is updated or removed. Every lasting listener carries it. */
export const lifetime: AbortSignal = controller.signal;

/** A script that has outlived its extension has no id. Asking this then takes the script off the page. */
export function isAlive(): boolean {
  if (!chrome.runtime?.id) controller.abort();
  return !lifetime.aborted;
}

/** Listens in the capture phase on `window`, ahead of the page's own handlers. */
export function listen<Type extends keyof WindowEventMap>(
  type: Type,
  listener: (event: WindowEventMap[Type]) => void,
  signal = lifetime,
): void {
  addEventListener(type, listener, { capture: true, signal });
}

/** A controller that also ends with `parent`. */
export function childOf(parent: AbortSignal): AbortController {
  const child = new AbortController();
  if (parent.aborted) child.abort();
  parent.addEventListener('abort', () => child.abort(), { signal: child.signal });
  return child;
}

export function onAbort(signal: AbortSignal, cleanUp: () => void): void {
  signal.addEventListener('abort', cleanUp);
}
