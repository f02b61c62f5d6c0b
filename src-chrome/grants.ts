// The sites that the user has enabled. Chrome's permissions are the only list, so it cannot drift from what is allowed.
import { addedHost, listedSite, withoutPort } from './sites';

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

/** Leaves out the sites of the table, and patterns of many hosts. */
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
