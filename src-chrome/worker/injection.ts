// Gets the content script into the tabs that the manifest misses: sites that the user added, and open pages.
import { loadGrants } from '../preferences';
import { MATCHES, siteAt } from '../sites';

const SCRIPT = 'content.js';
const ADDED_SITES = 'added-sites';

const addedOrigins = async (): Promise<string[]> => (await loadGrants()).map(({ pattern }) => pattern);

async function registerForAddedSites(): Promise<void> {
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

/** Chrome injects a registered script only into pages that load later, so the open ones get it from us. */
export async function injectIntoOpenTabs(): Promise<void> {
  // Two registrations at once would both claim the script's id, and one would fail.
  await navigator.locks.request(ADDED_SITES, registerForAddedSites);
  const tabs = await chrome.tabs.query({ url: [...MATCHES, ...(await addedOrigins())] });
  for (const { id, discarded } of tabs) {
    if (id !== undefined && !discarded) inject(id);
  }
}

/**
 * Open tabs lack the script after an install, an update or a switch back on. Each of those empties session
 * storage, which tells them from the many times that Chrome merely wakes the worker.
 */
export async function injectOnFirstStart(): Promise<void> {
  const { started } = await chrome.storage.session.get('started');
  if (started) return;
  await injectIntoOpenTabs();
  await chrome.storage.session.set({ started: true });
}

/** A site can move into its chat without loading a page, as from `github.com/` to `github.com/copilot`. */
export function injectAfterMove(tabId: number, { url }: { url?: string }): void {
  if (url && siteAt(new URL(url))?.path) inject(tabId);
}

/** A tab that listened to the storage itself would be handed the whole record of what was sent, at every change. */
export async function tellTabsOfPreferences(): Promise<void> {
  for (const { id } of await chrome.tabs.query({})) {
    if (id !== undefined) chrome.tabs.sendMessage(id, 'preferences').catch(() => undefined);
  }
}
