// The toolbar's popup: the port, the settings of the site in the current tab, the sites that the user has enabled,
// what works on that page, and the text for a bug report.
import { messageOf } from '../../src-shared/errors';
import { count } from '../../src-shared/text';
import { sleep, within } from '../../src-shared/time';
import { el } from '../page/ui/dom';
import type { Status, TabDiagnostics } from '../port-methods';
import {
  addsReplyFormat,
  approvalKeys,
  grantFor,
  isForEveryPort,
  loadGrants,
  loadPort,
  loadSite,
  portsWithPreferences,
  saveSite,
  setAddsReplyFormat,
  widestGrantAt,
  type Grant,
  type SitePreferences,
} from '../preferences';
import { listedSite, siteAt } from '../sites';
import { byId, REFRESH_MS, showStatus, watchStatus, worker } from './status-box';

interface ActiveTabSite {
  url: URL;
  name: string;
  /** What its preferences are stored under. */
  host: string;
  tabId?: number;
}

/** A tab that takes longer to answer is stuck. */
const TAB_MS = 3000;

/** Shows the outcome of an action at the foot of the popup. */
function say(text: string): void {
  byId('feedback').textContent = text;
}

function onClick(button: HTMLElement, act: () => Promise<void>): void {
  button.addEventListener('click', () => {
    act().catch((error) => say(messageOf(error)));
  });
}

/** Saves a field's new value, unless it breaks the field's rules. Its `title` then tells the user what they are. */
function onChange(id: string, save: (field: HTMLInputElement) => Promise<void>): void {
  const field = byId(id);
  field.addEventListener('change', () => {
    if (field.checkValidity()) save(field).catch((error) => say(messageOf(error)));
    else say(`Not saved. ${field.title}`);
  });
}

/** `undefined` where we cannot run, as on `chrome://settings` or the pages of a listed host outside its chat. */
function siteOf(tab: chrome.tabs.Tab | undefined): ActiveTabSite | undefined {
  if (!tab?.url) return undefined;
  const url = new URL(tab.url);
  const isWebPage = url.protocol === 'https:' || url.protocol === 'http:';
  if (!isWebPage && url.origin !== location.origin) return undefined;
  const site = siteAt(url);
  return site?.hosts[0] ? { url, name: site.name, host: site.hosts[0], tabId: tab.id } : undefined;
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

const isAllowed = async (site: ActiveTabSite): Promise<boolean> =>
  isBuiltIn(site) || chrome.permissions.contains(permissionFor(site));

async function showSite(site: ActiveTabSite): Promise<void> {
  const hasAccess = await isAllowed(site);
  byId('enable').hidden = hasAccess;
  byId('site-settings').hidden = !hasAccess;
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
  await showSite(site);
}

async function setUpSiteSettings(site: ActiveTabSite): Promise<void> {
  async function save(changes: Partial<SitePreferences>): Promise<void> {
    await saveSite(site.host, changes);
    say('Saved.');
  }
  onClick(byId('enable'), () => enable(site));
  onClick(byId('remove'), async () => removeGrant(widestGrantAt(site.url, await loadGrants())));
  // The list of added sites can remove this one too.
  chrome.permissions.onRemoved.addListener(() => void showSite(site));
  onChange('enabled', ({ checked }) => save({ enabled: checked }));
  onChange('trigger', ({ value }) => save({ trigger: value }));
  onChange('thresholdKB', ({ valueAsNumber }) => save({ thresholdKB: valueAsNumber }));
  onChange('whenLarge', ({ value }) => save({ whenLarge: value as SitePreferences['whenLarge'] }));
  byId('site-name').textContent = site.name;
  await showSite(site);
  byId('site').hidden = false;
}

const nameOf = (grant: Grant): string => (isForEveryPort(grant) ? `${grant.host}, every port` : grant.host);

/** With a grant for every port, Chrome also takes away those for single ports of that host. */
async function removeGrant(grant: Grant): Promise<void> {
  await chrome.permissions.remove({ origins: [grant.pattern] });
  // The script in an open tab outlives the permission, so it is switched off too.
  const hosts = [grant.host, ...(await portsWithPreferences(grant.host))];
  const kept = (await loadGrants()).map(({ host }) => host);
  for (const host of hosts) {
    if (!kept.includes(host)) await saveSite(host, { enabled: false });
  }
  say(`Removed ${nameOf(grant)}.`);
}

function rowOf(grant: Grant): HTMLElement {
  const button = el('button', 'Remove');
  button.ariaLabel = `Remove ${nameOf(grant)}`;
  onClick(button, () => removeGrant(grant));
  return el('li.line', nameOf(grant), button);
}

async function showAddedSites(): Promise<void> {
  const grants = await loadGrants();
  byId('added').hidden = grants.length === 0;
  byId('added-count').textContent = String(grants.length);
  byId('added-list').replaceChildren(...grants.map(rowOf));
}

/** The settings for what goes in by itself, which hold on every site. */
async function setUpPreamble(): Promise<void> {
  byId('replyFormat').checked = await addsReplyFormat();
  onChange('replyFormat', ({ checked }) => setAddsReplyFormat(checked).then(() => say('Saved.')));
  const keys = await approvalKeys();
  byId('approvals').hidden = keys.length === 0;
  byId('approvals-count').textContent = `Always add ${count(keys.length, 'file')} of instructions`;
  onClick(byId('forget-approvals'), async () => {
    await chrome.storage.local.remove(keys);
    byId('approvals').hidden = true;
    say('Instructions now go in only when you pick them.');
  });
}

const windowLine = ({ port, version, trusted, folders }: Status['windows'][number]): string =>
  `Window on ${port}: version ${version}, trusted ${trusted}, ${count(folders.length, 'folder')}`;

/** What the tab says of its page, or else why it says nothing. */
async function checkTab(site: ActiveTabSite): Promise<TabDiagnostics> {
  const { host, tabId } = site;
  const isOn = (await isAllowed(site)) && (await loadSite(host)).enabled;
  if (!isOn) return { checks: ['Context Bridge is off for this site, so nothing was checked.'] };
  const tab = tabId ? await within(TAB_MS, worker().ask('tab_diagnostics', { tabId })) : undefined;
  return tab?.checks ? tab : { checks: ['Context Bridge is not running in this tab. Reload the page.'] };
}

/** Only a second look shows that a reply is growing. */
async function watchTab(site: ActiveTabSite): Promise<void> {
  const list = byId('checks');
  for (;;) {
    const { checks = [] } = await checkTab(site);
    // A screen reader reads out every write.
    if (list.textContent !== checks.join('')) list.replaceChildren(...checks.map((line) => el('li', line)));
    await sleep(REFRESH_MS);
  }
}

/** The text for a bug report. Nothing in it names a workspace, a folder or a file, or comes from the page. */
async function diagnosticsText(site: ActiveTabSite | undefined): Promise<string> {
  const { firstPort, windows, foreign, silent } = await worker().ask('status', {});
  const tab = site ? await checkTab(site) : {};
  const settings = site ? `${site.host} ${JSON.stringify(await loadSite(site.host))}` : 'none';
  return [
    `Context Bridge ${chrome.runtime.getManifest().version} (${chrome.runtime.id})`,
    `Browser: ${navigator.userAgent}`,
    `First port: ${firstPort}; foreign ports: ${foreign.join(', ') || 'none'}; silent ports: ${silent.join(', ') || 'none'}`,
    ...windows.map(windowLine),
    `Site: ${settings}`,
    ...(tab.checks ?? []),
    `Engine: ${tab.engine ?? 'none found'}`,
    `Last error: ${tab.lastError ?? 'none'}`,
  ].join('\n');
}

async function reconnect(): Promise<void> {
  say('Looking for VS Code…');
  const status = await worker().ask('status', { reconnect: true });
  showStatus(status);
  const found = status.windows.length;
  say(found > 0 ? `Connected to ${count(found, 'window')}.` : 'No VS Code window answered.');
}

async function start(): Promise<void> {
  void watchStatus();
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  const site = siteOf(tab);
  await setUpPreamble();
  byId('port').value = String(await loadPort());
  onChange('port', async ({ valueAsNumber }) => {
    await chrome.storage.local.set({ port: valueAsNumber });
    await reconnect();
  });
  onClick(byId('reconnect'), reconnect);
  onClick(byId('forget'), async () => {
    await worker().ask('forget', {});
    say('Forgot what every chat was sent, and Recent. Your settings stay.');
  });
  onClick(byId('diagnostics'), async () => {
    await navigator.clipboard.writeText(await diagnosticsText(site));
    say('Copied. It holds nothing from your workspace, and none of the page’s text.');
  });
  chrome.permissions.onAdded.addListener(() => void showAddedSites());
  chrome.permissions.onRemoved.addListener(() => void showAddedSites());
  await showAddedSites();
  if (!site) return;
  await setUpSiteSettings(site);
  await watchTab(site);
}

void start();
