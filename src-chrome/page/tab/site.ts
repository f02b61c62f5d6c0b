// Which chat this tab is, what the user has chosen for it, and which of its text boxes is the composer.
import type { Composer } from '../../composers/composer';
import { composerAt } from '../../composers/engines';
import { ancestorsOf, focusedElement, isVisible, queryAll, targetOf } from '../../composers/page-tree';
import { loadSite, SITE_DEFAULTS, type SitePreferences } from '../../preferences';
import { siteAt, type Site } from '../../sites';
import { lifetime, listen, listenInFrame } from './lifetime';

let preferences: Readonly<SitePreferences> = SITE_DEFAULTS;

/** What the user has chosen for this site, as last loaded. */
export const sitePreferences = (): Readonly<SitePreferences> => preferences;

export async function loadPreferences(): Promise<void> {
  preferences = await loadSite(siteAt(location)?.hosts[0] ?? location.hostname);
}

/** `undefined` while this tab is no chat. Do not keep the result: a site can leave its chat without loading a page. */
export function currentSite(): Site | undefined {
  return preferences.enabled && !lifetime.aborted ? siteAt(location) : undefined;
}

const ANY_TEXT_BOX = 'textarea, [contenteditable="true"], [contenteditable="plaintext-only"]';

let lastFocused: Composer | undefined;

/** When the focus moves into a frame, all that we hear is this window's `blur`. So we look where it went. */
function followFocus(): void {
  const focused = focusedElement();
  if (!focused || !currentSite()) return;
  for (const view of new Set(ancestorsOf(focused).map(({ ownerDocument }) => ownerDocument.defaultView))) {
    if (view && view !== window) listenInFrame(view);
  }
  lastFocused = composerAt(focused) ?? lastFocused;
}

export function trackFocus(): void {
  const followSoon = (): void => void setTimeout(followFocus);
  listen('focusin', (event) => {
    lastFocused = composerAt(targetOf(event)) ?? lastFocused;
  });
  listen('blur', followSoon);
  // A frame that has the focus can load another page.
  listen('pagehide', followSoon);
  followFocus();
}

/** Listens in each frame as it loads. `trackFocus` needs a timer, which a busy page runs only after the first keys. */
export function trackFrames(): void {
  const onLoad = ({ target }: Event): void => {
    const view = (target as HTMLIFrameElement).contentDocument?.defaultView;
    if (!view || !currentSite()) return;
    listenInFrame(view);
    setTimeout(followFocus);
  };
  document.addEventListener('load', onLoad, { capture: true, signal: lifetime });
}

const lastVisibleOf = (elements: Element[]): Composer | undefined =>
  elements.flatMap((element) => (isVisible(element) && composerAt(element)) || []).at(-1);

/** The composer that the site's row in the table points to. */
export function siteComposer(): Composer | undefined {
  const hint = currentSite()?.composer;
  return hint ? lastVisibleOf([...document.querySelectorAll(hint)]) : undefined;
}

/**
 * Where a block from VS Code goes. The box that had the focus last may be a system prompt's, so the site's own
 * composer comes before it.
 */
export function currentComposer(): Composer | undefined {
  if (!currentSite()) return undefined;
  followFocus();
  const candidates = [composerAt(focusedElement()), siteComposer(), lastFocused];
  const visible = candidates.find((composer) => composer && isVisible(composer.element));
  return visible ?? lastVisibleOf(queryAll(ANY_TEXT_BOX));
}
