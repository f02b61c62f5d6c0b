import { loadSite, SITE_DEFAULTS, type SitePreferences } from '../../preferences';
import { siteAt, type Site } from '../../sites';
import { lifetime } from './lifetime';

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

/** The visible elements that a selector finds. A site's row in the table may have no selector, which finds none. */
export function visibleMatches(selector: string | undefined): HTMLElement[] {
  if (!selector) return [];
  return [...document.querySelectorAll<HTMLElement>(selector)].filter((element) => element.checkVisibility());
}
