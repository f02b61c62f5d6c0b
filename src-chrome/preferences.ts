import { DEFAULT_PORT } from '../src-shared/protocol';

/** The ways to deliver a block that would make the message too large. */
export type LargeChoice = 'attach' | 'insert' | 'split' | 'copy';

export interface SitePreferences {
  enabled: boolean;
  /** What the user types to open the picker. */
  trigger: string;
  /** A message that would pass this size is too large, and `whenLarge` says what happens then. */
  thresholdKB: number;
  whenLarge: LargeChoice | 'ask';
}

export const SITE_DEFAULTS: Readonly<SitePreferences> = {
  enabled: true,
  trigger: '@',
  thresholdKB: 100,
  whenLarge: 'ask',
};

export async function loadPort(): Promise<number> {
  const { port = DEFAULT_PORT } = await chrome.storage.local.get<{ port?: number }>('port');
  return port;
}

const storageKey = (host: string): string => `site:${host}`;

/** Only what the user has changed is stored, so a later default reaches everyone else. */
async function changesFor(host: string): Promise<Partial<SitePreferences>> {
  const stored = await chrome.storage.local.get<Record<string, Partial<SitePreferences>>>(storageKey(host));
  return stored[storageKey(host)] ?? {};
}

export async function loadSite(host: string): Promise<SitePreferences> {
  return { ...SITE_DEFAULTS, ...(await changesFor(host)) };
}

export async function saveSite(host: string, changes: Partial<SitePreferences>): Promise<void> {
  const earlier = await changesFor(host);
  await chrome.storage.local.set({ [storageKey(host)]: { ...earlier, ...changes } });
}
