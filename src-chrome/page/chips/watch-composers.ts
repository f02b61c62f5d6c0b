import type { Composer } from '../../composers/composer';
import { composerAt } from '../../composers/detect';
import { chipsOf, refreshAllChips } from '../message/blocks';
import { currentSite, facts, hinted, lifetime, listen } from '../tab/lifetime';
import { syncLink } from '../tab/worker-port';

/**
 * A site clears, restores, moves or replaces its composer with no event that we could hear, but it does so
 * soon after a load, a navigation, a click, Enter or Escape. Looking a few times then leaves no timer and no
 * page-wide observer running while the page is idle.
 */
const LOOKS_MS = [50, 300, 1000, 3000, 8000];

let lastFocused: Composer | undefined;
let timers: ReturnType<typeof setTimeout>[] = [];

const lastOf = (selector?: string): Composer | undefined =>
  hinted(selector)
    .flatMap((element) => composerAt(element) ?? [])
    .at(-1);

/** Where a block from VS Code goes. A box that was merely touched, such as a system prompt's, comes after the site's own. */
export function currentComposer(): Composer | undefined {
  const site = currentSite();
  const candidates = site ? [composerAt(document.activeElement), lastOf(site.composer), lastFocused] : [];
  return (
    candidates.find((composer) => composer?.element.checkVisibility()) ??
    (site && lastOf('textarea, [contenteditable="true"]'))
  );
}

function look(): void {
  syncLink();
  for (const composer of [currentComposer(), lastOf(currentSite()?.composer)])
    if (composer) chipsOf(composer);
  facts.engine = currentComposer()?.engine;
  refreshAllChips();
}

export function lookSoon(): void {
  timers.forEach(clearTimeout);
  timers = LOOKS_MS.map((ms) => setTimeout(look, ms));
}

export function trackComposers(): void {
  const { signal } = lifetime;
  listen('focusin', ({ target }) => {
    lastFocused = composerAt(target) ?? lastFocused;
    lookSoon();
  });
  for (const type of ['load', 'click', 'submit'] as const)
    addEventListener(type, lookSoon, { capture: type !== 'load', signal });
  listen(
    'keydown',
    ({ key, shiftKey }) => (key === 'Escape' || (key === 'Enter' && !shiftKey)) && lookSoon(),
  );
  navigation.addEventListener('currententrychange', lookSoon, { signal });
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', lookSoon, { signal });
  lookSoon();
}
