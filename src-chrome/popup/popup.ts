import { messageOf } from '../../src-shared/errors';
import { count } from '../../src-shared/text';
import { loadPort, loadSite, saveSite, type SitePreferences } from '../preferences';
import { listedSite, siteAt } from '../sites';
import { byId, showStatus, watchStatus, worker } from './status';

const say = (text: string): void => void (byId('feedback').textContent = text);

function on(id: string, type: 'click' | 'change', act: (field: HTMLInputElement) => Promise<unknown>): void {
  const field = byId(id);
  field.addEventListener(type, () => {
    if (!field.checkValidity()) return say(`Not saved. ${field.title}`);
    act(field).catch((error) => say(messageOf(error)));
  });
}

async function reconnect(): Promise<void> {
  say('Looking for VS Code…');
  const status = await worker().ask('status', { reconnect: true });
  showStatus(status);
  say(
    status.windows.length
      ? `Connected to ${count(status.windows.length, 'window')}.`
      : 'No VS Code window answered.',
  );
}

/** Nothing here names a workspace, a folder or a file. */
async function copyDiagnostics(tabId: number | undefined, host: string | undefined): Promise<void> {
  const { firstPort, windows, foreign } = await worker().ask('status', {});
  const { engine = 'none found', lastError = 'none' } = tabId
    ? await worker().ask('tab_facts', { tabId })
    : {};
  const lines = [
    `Context Bridge ${chrome.runtime.getManifest().version} (${chrome.runtime.id})`,
    `Browser: ${navigator.userAgent}`,
    `First port: ${firstPort}; foreign ports: ${foreign.join(', ') || 'none'}`,
    ...windows.map(
      ({ port, version, trusted, folders }) =>
        `Window on ${port}: version ${version}, trusted ${trusted}, ${count(folders.length, 'folder')}`,
    ),
    `Site: ${host ?? 'none'}${host ? ` ${JSON.stringify(await loadSite(host))}` : ''}`,
    `Engine: ${engine}`,
    `Last error: ${lastError}`,
  ];
  await navigator.clipboard.writeText(lines.join('\n'));
  say('Copied. It holds nothing from your workspace.');
}

async function setUpSite(url: URL, name: string, host: string): Promise<void> {
  const permission = { origins: [`${url.protocol}//${url.hostname}/*`] };
  const builtIn = url.origin === location.origin || !!listedSite(url.hostname);
  const show = async (): Promise<void> => {
    const allowed = builtIn || (await chrome.permissions.contains(permission));
    byId('enable').hidden = allowed;
    byId('site-settings').hidden = !allowed;
    byId('remove').hidden = builtIn;
    const { enabled, ...others } = await loadSite(host);
    byId('enabled').checked = enabled;
    for (const [id, value] of Object.entries(others)) byId(id).value = String(value);
  };
  const save = (changes: Partial<SitePreferences>): Promise<void> =>
    saveSite(host, changes).then(() => say('Saved.'));
  // The popup may close under Chrome's prompt, so the worker does the rest when the permission arrives.
  on('enable', 'click', async () => {
    const [granted] = await Promise.all([
      chrome.permissions.request(permission),
      saveSite(host, { enabled: true }),
    ]);
    say(granted ? 'Enabled. Type the trigger in the chat box.' : 'Chrome did not grant access to this site.');
    await show();
  });
  on('remove', 'click', async () => {
    // The script in an open tab outlives the permission, so it is switched off too.
    await saveSite(host, { enabled: false });
    await chrome.permissions.remove(permission);
    await show();
  });
  on('enabled', 'change', ({ checked }) => save({ enabled: checked }));
  on('trigger', 'change', ({ value }) => save({ trigger: value }));
  on('thresholdKB', 'change', ({ valueAsNumber }) => save({ thresholdKB: valueAsNumber }));
  on('whenLarge', 'change', ({ value }) => save({ whenLarge: value as SitePreferences['whenLarge'] }));
  byId('site-name').textContent = name;
  await show();
  byId('site').hidden = false;
}

async function start(): Promise<void> {
  void watchStatus();
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  const url = tab?.url ? new URL(tab.url) : undefined;
  const site =
    url && (/^https?:$/.test(url.protocol) || url.origin === location.origin) ? siteAt(url) : undefined;
  byId('port').value = String(await loadPort());
  on('port', 'change', ({ valueAsNumber: port }) => chrome.storage.local.set({ port }).then(reconnect));
  on('reconnect', 'click', reconnect);
  on('diagnostics', 'click', () => copyDiagnostics(tab?.id, site?.hosts[0]));
  if (url && site?.hosts[0]) await setUpSite(url, site.name, site.hosts[0]);
}

void start();
