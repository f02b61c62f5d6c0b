import { listedSite, MATCHES, siteAt } from '../sites';

const SCRIPT = 'content.js';
const ADDED_SITES = 'added-sites';

/** The granted permissions are the list of added sites, so it cannot drift from what Chrome allows. */
async function addedOrigins(): Promise<string[]> {
  const { origins = [] } = await chrome.permissions.getAll();
  return origins.filter((origin) => {
    const [, host = '*'] = /^https?:\/\/([^/:]+)/.exec(origin) ?? [];
    return !host.includes('*') && !listedSite(host);
  });
}

let registering = Promise.resolve();

async function register(): Promise<void> {
  const matches = await addedOrigins();
  await chrome.scripting.unregisterContentScripts();
  if (!matches.length) return;
  await chrome.scripting.registerContentScripts([
    { id: ADDED_SITES, matches, js: [SCRIPT], runAt: 'document_start' },
  ]);
}

/** The script ignores a second injection. An error page refuses, and gets it when it is reloaded. */
function inject(tabId: number): void {
  chrome.scripting.executeScript({ target: { tabId }, files: [SCRIPT] }).catch(() => undefined);
}

/** Chrome injects only into pages that load later. */
export async function coverOpenTabs(): Promise<void> {
  await (registering = registering.then(register, register));
  for (const { id, discarded } of await chrome.tabs.query({ url: [...MATCHES, ...(await addedOrigins())] })) {
    if (id !== undefined && !discarded) inject(id);
  }
}

/** Where only one path of a host is a chat, the site can move there without loading a page. */
export function coverMovedTab(tabId: number, { url }: { url?: string }): void {
  if (url && siteAt(new URL(url))?.path) inject(tabId);
}
