// How long the content script and its listeners live. Each listener carries a signal, so none is removed by hand.

const controller = new AbortController();

/** Ends when the extension is updated or removed. Every lasting listener carries it. */
export const lifetime: AbortSignal = controller.signal;

/** A script that has outlived its extension has no id. Asking this then takes the script off the page. */
export function isAlive(): boolean {
  if (!chrome.runtime?.id) controller.abort();
  return !lifetime.aborted;
}

/** The windows of the frames that the user has been in. */
const frameViews = new Set<Window>();
/** One for each listener that is still wanted. It adds that listener to a frame's window. */
const subscriptions = new Set<(view: Window) => void>();

/** Listens in the capture phase on `window`, ahead of the page's own handlers, and likewise in its frames. */
export function listen<Type extends keyof WindowEventMap>(
  type: Type,
  listener: (event: WindowEventMap[Type]) => void,
  signal = lifetime,
): void {
  if (signal.aborted) return;
  const subscribe = (view: Window): void => view.addEventListener(type, listener, { capture: true, signal });
  subscribe(window);
  for (const view of frameViews) {
    if (isOpenToUs(view)) subscribe(view);
    else frameViews.delete(view);
  }
  subscriptions.add(subscribe);
  onAbort(signal, () => subscriptions.delete(subscribe));
}

/** A frame may have been removed, or have gone to another origin, whose window shows no prototype. */
const isOpenToUs = (view: Window): boolean => !view.closed && Object.getPrototypeOf(view) !== null;

/** Events do not leave a frame. A frame that loads a page loses its listeners, and adding one twice does nothing. */
export function listenInFrame(view: Window): void {
  frameViews.add(view);
  for (const subscribe of subscriptions) subscribe(view);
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
