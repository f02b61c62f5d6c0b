// The popup's section for the site in the current tab.
import { grantFor, isForEveryPort, loadGrants, widestGrantAt } from '../grants';
import { loadSite, saveSite, type SitePreferences } from '../preferences';
import { listedSite } from '../sites';
import { removeGrant } from './added-sites';
import { onChange, onClick, say } from './controls';
import { byId } from './elements';

export interface ActiveTabSite {
  url: URL;
  name: string;
  /** What its preferences are stored under. */
  host: string;
}

const permissionFor = ({ url }: ActiveTabSite): chrome.permissions.Permissions => ({
  origins: [grantFor(url).pattern],
});

/** The practice chat and the sites of the table need no permission, and cannot be removed. */
const isBuiltIn = ({ url }: ActiveTabSite): boolean =>
  url.origin === location.origin || listedSite(url.hostname) !== undefined;

/** Where the address has a port, says whether the host's other ports are enabled with it. */
async function showReach({ url, host }: ActiveTabSite): Promise<void> {
  const hasPort = !isForEveryPort(grantFor(url));
  const isShared = hasPort && isForEveryPort(widestGrantAt(url, await loadGrants()));
  const reach = isShared
    ? `Every port of ${url.hostname} is enabled. These settings are for ${host}.`
    : `This port only. Other ports of ${url.hostname} are enabled separately.`;
  byId('reach').textContent = hasPort ? reach : '';
  byId('remove').textContent = isShared ? `Remove every port of ${url.hostname}` : 'Remove this site';
}

async function show(site: ActiveTabSite): Promise<void> {
  const isAllowed = isBuiltIn(site) || (await chrome.permissions.contains(permissionFor(site)));
  byId('enable').hidden = isAllowed;
  byId('site-settings').hidden = !isAllowed;
  byId('remove').hidden = isBuiltIn(site);
  if (!isBuiltIn(site)) await showReach(site);
  const { enabled, trigger, thresholdKB, whenLarge } = await loadSite(site.host);
  byId('enabled').checked = enabled;
  byId('trigger').value = trigger;
  byId('thresholdKB').value = String(thresholdKB);
  byId('whenLarge').value = whenLarge;
}

async function enable(site: ActiveTabSite): Promise<void> {
  // The popup may close under Chrome's prompt, so the preference is saved without waiting for the answer. The
  // worker injects the script when the permission arrives.
  const [granted] = await Promise.all([
    chrome.permissions.request(permissionFor(site)),
    saveSite(site.host, { enabled: true }),
  ]);
  say(granted ? 'Enabled. Type the trigger in the chat box.' : 'Chrome did not grant access to this site.');
  await show(site);
}

export async function setUpSiteSettings(site: ActiveTabSite): Promise<void> {
  async function save(changes: Partial<SitePreferences>): Promise<void> {
    await saveSite(site.host, changes);
    say('Saved.');
  }
  onClick(byId('enable'), () => enable(site));
  onClick(byId('remove'), async () => removeGrant(widestGrantAt(site.url, await loadGrants())));
  // The list of added sites can remove this one too.
  chrome.permissions.onRemoved.addListener(() => void show(site));
  onChange('enabled', ({ checked }) => save({ enabled: checked }));
  onChange('trigger', ({ value }) => save({ trigger: value }));
  onChange('thresholdKB', ({ valueAsNumber }) => save({ thresholdKB: valueAsNumber }));
  onChange('whenLarge', ({ value }) => save({ whenLarge: value as SitePreferences['whenLarge'] }));
  byId('site-name').textContent = site.name;
  await show(site);
  byId('site').hidden = false;
}
