import type { TabFacts } from '../../messages';
import { SITE_DEFAULTS } from '../../preferences';
import { siteAt, type Site } from '../../sites';

/** Ends when the extension is updated or removed. Every lasting listener carries it. */
export const lifetime = new AbortController();

/** Kept current by `main.ts`. */
export const preferences = { ...SITE_DEFAULTS };

export const facts: TabFacts = {};

/** Asked each time, since a site can move out of its chat without loading a page. */
export const currentSite = (): Site | undefined =>
  preferences.enabled && !lifetime.signal.aborted ? siteAt(location) : undefined;

/** Listens in the capture phase on `window`, ahead of the page's own handlers. */
export function listen<K extends keyof WindowEventMap>(
  type: K,
  listener: (event: WindowEventMap[K]) => void,
  signal = lifetime.signal,
): void {
  addEventListener(type, listener, { capture: true, signal });
}

/** A controller that also ends with `parent`. */
export function childOf(parent: AbortSignal): AbortController {
  const controller = new AbortController();
  if (parent.aborted) controller.abort();
  parent.addEventListener('abort', () => controller.abort(), { signal: controller.signal });
  return controller;
}

export const onAbort = (signal: AbortSignal, act: () => void): void => signal.addEventListener('abort', act);

export const hinted = (selector?: string): HTMLElement[] =>
  selector
    ? [...document.querySelectorAll<HTMLElement>(selector)].filter((element) => element.checkVisibility())
    : [];
