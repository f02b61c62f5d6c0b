import { DEFAULT_PORT } from '../src-shared/protocol';

export type LargeChoice = 'attach' | 'insert' | 'split' | 'copy';

export interface SitePreferences {
  enabled: boolean;
  trigger: string;
  thresholdKB: number;
  whenLarge: LargeChoice | 'ask';
}

export const SITE_DEFAULTS: SitePreferences = {
  enabled: true,
  trigger: '@',
  thresholdKB: 100,
  whenLarge: 'ask',
};

export async function loadPort(): Promise<number> {
  const { port = DEFAULT_PORT } = await chrome.storage.local.get<{ port?: number }>('port');
  return port;
}

/** Only what the user has changed is stored, so a later default reaches everyone else. */
async function changesFor(host: string): Promise<Partial<SitePreferences>> {
  const stored = await chrome.storage.local.get<Record<string, Partial<SitePreferences>>>(`site:${host}`);
  return stored[`site:${host}`] ?? {};
}

export const loadSite = async (host: string): Promise<SitePreferences> => ({
  ...SITE_DEFAULTS,
  ...(await changesFor(host)),
});

export async function saveSite(host: string, changes: Partial<SitePreferences>): Promise<void> {
  await chrome.storage.local.set({ [`site:${host}`]: { ...(await changesFor(host)), ...changes } });
}
