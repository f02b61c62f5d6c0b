import type { Composer } from '../../composers/composer';
import { composerAt } from '../../composers/detect';
import { listen } from './lifetime';
import { currentSite, visibleMatches } from './site';

const ANY_TEXT_BOX = 'textarea, [contenteditable="true"]';

let lastFocused: Composer | undefined;

export function trackFocus(): void {
  listen('focusin', ({ target }) => {
    lastFocused = composerAt(target) ?? lastFocused;
  });
}

function lastComposerMatching(selector: string | undefined): Composer | undefined {
  return visibleMatches(selector)
    .flatMap((element) => composerAt(element) ?? [])
    .at(-1);
}

/** The composer that the site's row in the table points to. */
export const siteComposer = (): Composer | undefined => lastComposerMatching(currentSite()?.composer);

/**
 * Where a block from VS Code goes. The box that had the focus last may be a system prompt's, so the site's own
 * composer comes before it.
 */
export function currentComposer(): Composer | undefined {
  if (!currentSite()) return undefined;
  const candidates = [composerAt(document.activeElement), siteComposer(), lastFocused];
  const visible = candidates.find((composer) => composer?.element.checkVisibility());
  return visible ?? lastComposerMatching(ANY_TEXT_BOX);
}
