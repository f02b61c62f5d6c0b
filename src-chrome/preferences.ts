// What the user has chosen: the first port, what goes in by itself, each site's preferences, and the sites that they
// have enabled.
import { DEFAULT_PORT, type Identity } from '../src-shared/protocol';
import { identityKey } from './port-methods';
import { addedHost, listedSite, withoutPort } from './sites';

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

async function load<Value>(key: string): Promise<Value | undefined> {
  return (await chrome.storage.local.get<Record<string, Value>>(key))[key];
}

const keysStartingWith = async (start: string): Promise<string[]> =>
  Object.keys(await chrome.storage.local.get()).filter((key) => key.startsWith(start));

export const loadPort = async (): Promise<number> => (await load<number>('port')) ?? DEFAULT_PORT;

export const addsReplyFormat = async (): Promise<boolean> => (await load<boolean>('replyFormat')) ?? true;

export const setAddsReplyFormat = (replyFormat: boolean): Promise<void> =>
  chrome.storage.local.set({ replyFormat });

const APPROVAL = 'instructions:';

const approvalKey = (file: Identity): string => APPROVAL + identityKey(file);

/** One for each file of instructions for which the user has chosen Always. */
export const approvalKeys = (): Promise<string[]> => keysStartingWith(APPROVAL);

/** That of the file's block when the user chose Always. */
export const approvedDigest = (file: Identity): Promise<string | undefined> => load(approvalKey(file));

/** With no `digest`, it takes the approval back. */
export function approveInstructions(file: Identity, digest: string | undefined): Promise<void> {
  const { local } = chrome.storage;
  return digest ? local.set({ [approvalKey(file)]: digest }) : local.remove(approvalKey(file));
}

export const SITE_KEY = 'site:';

/** Only what the user has changed is stored, so a later default reaches everyone else. */
const changesFor = (host: string): Promise<Partial<SitePreferences> | undefined> => load(SITE_KEY + host);

/**
 * The hosts whose preferences apply to a site, the later over the earlier. Version 0.1.0 stored those of
 * `localhost:3000` under `localhost`, and those of a host that has since joined the table under its own name.
 */
export function preferenceHosts(host: string): string[] {
  return listedSite(host)?.hosts.toReversed() ?? [...new Set([withoutPort(host), host])];
}

export async function loadSite(host: string): Promise<SitePreferences> {
  const layers = await Promise.all(preferenceHosts(host).map(changesFor));
  return layers.reduce<SitePreferences>((below, changes) => ({ ...below, ...changes }), SITE_DEFAULTS);
}

/** For `localhost`, those of `localhost:3000` and its like that have preferences of their own. */
export async function portsWithPreferences(hostname: string): Promise<string[]> {
  return (await keysStartingWith(`${SITE_KEY}${hostname}:`)).map((key) => key.slice(SITE_KEY.length));
}

export async function saveSite(host: string, changes: Partial<SitePreferences>): Promise<void> {
  const earlier = await changesFor(host);
  await chrome.storage.local.set({ [SITE_KEY + host]: { ...earlier, ...changes } });
}

/** A site that the user has enabled. Chrome's permissions are the only list of these, so none can drift from it. */
export interface Grant {
  /** Chrome's match pattern, such as `http://localhost:3000/*`. */
  pattern: string;
  /** `localhost:3000`. With no port it takes in every port, as all grants of version 0.1.0 do. */
  host: string;
}

export const isForEveryPort = ({ host }: Grant): boolean => host === withoutPort(host);

/** What Enable on this site asks Chrome for. */
export function grantFor(url: URL): Grant {
  const host = addedHost(url);
  return { pattern: `${url.protocol}//${host}/*`, host };
}

/** Leaves out the sites of the table, and patterns of many hosts, such as `https://*.example.com/*`. */
export function grantsAmong(patterns: string[]): Grant[] {
  return patterns.flatMap((pattern) => {
    const host = /^https?:\/\/([^/*]+?)(?::\*)?\//.exec(pattern)?.[1];
    return host && !listedSite(withoutPort(host)) ? { pattern, host } : [];
  });
}

/** The grant that lets us run at `url`: that for every port of its host if there is one, or else its own. */
export function widestGrantAt(url: URL, grants: Grant[]): Grant {
  const isWide = ({ pattern, host }: Grant): boolean =>
    host === url.hostname && pattern.startsWith(url.protocol);
  return grants.find(isWide) ?? grantFor(url);
}

export async function loadGrants(): Promise<Grant[]> {
  const { origins = [] } = await chrome.permissions.getAll();
  return grantsAmong(origins);
}
