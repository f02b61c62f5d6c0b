import { count } from '../../src-shared/text';
import { loadPort } from '../preferences';
import { siteAt } from '../sites';
import { setUpAddedSites } from './added-sites';
import { askWorker } from './ask-worker';
import { onChange, onClick, say } from './controls';
import { diagnosticsText } from './diagnostics';
import { byId } from './elements';
import { setUpSiteSettings, type ActiveTabSite } from './site-settings';
import { showStatus, watchStatus } from './status';

async function reconnect(): Promise<void> {
  say('Looking for VS Code…');
  const status = await askWorker('status', { reconnect: true });
  showStatus(status);
  const found = status.windows.length;
  say(found > 0 ? `Connected to ${count(found, 'window')}.` : 'No VS Code window answered.');
}

/** `undefined` where we cannot run, as on `chrome://settings` or the pages of a listed host outside its chat. */
function siteOf(tab: chrome.tabs.Tab | undefined): ActiveTabSite | undefined {
  if (!tab?.url) return undefined;
  const url = new URL(tab.url);
  const isWebPage = url.protocol === 'https:' || url.protocol === 'http:';
  if (!isWebPage && url.origin !== location.origin) return undefined;
  const site = siteAt(url);
  return site?.hosts[0] ? { url, name: site.name, host: site.hosts[0] } : undefined;
}

async function start(): Promise<void> {
  void watchStatus();
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  const site = siteOf(tab);
  byId('port').value = String(await loadPort());
  onChange('port', async ({ valueAsNumber }) => {
    await chrome.storage.local.set({ port: valueAsNumber });
    await reconnect();
  });
  onClick(byId('reconnect'), reconnect);
  onClick(byId('diagnostics'), async () => {
    await navigator.clipboard.writeText(await diagnosticsText(tab?.id, site?.host));
    say('Copied. It holds nothing from your workspace.');
  });
  await setUpAddedSites();
  if (site) await setUpSiteSettings(site);
}

void start();
