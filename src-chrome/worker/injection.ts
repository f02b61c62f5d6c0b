import { listedSite, MATCHES } from '../sites';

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

/** Chrome injects only into pages that load later. The script itself ignores a second injection. */
export async function coverOpenTabs(): Promise<void> {
  await (registering = registering.then(register, register));
  for (const { id, discarded } of await chrome.tabs.query({ url: [...MATCHES, ...(await addedOrigins())] })) {
    if (id === undefined || discarded) continue;
    // An error page refuses, and gets the script when it is reloaded.
    chrome.scripting.executeScript({ target: { tabId: id }, files: [SCRIPT] }).catch(() => undefined);
  }
}
