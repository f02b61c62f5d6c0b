// The popup's list of the sites that the user has enabled, each with a way to remove it.
import { isForEveryPort, loadGrants, type Grant } from '../grants';
import { portsWithPreferences, saveSite } from '../preferences';
import { onClick, say } from './controls';
import { byId } from './elements';

const nameOf = (grant: Grant): string => (isForEveryPort(grant) ? `${grant.host}, every port` : grant.host);

/** With a grant for every port, Chrome also takes away those for single ports of that host. */
export async function removeGrant(grant: Grant): Promise<void> {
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
  const row = document.createElement('li');
  const button = document.createElement('button');
  button.textContent = 'Remove';
  button.ariaLabel = `Remove ${nameOf(grant)}`;
  onClick(button, () => removeGrant(grant));
  row.className = 'line';
  row.append(nameOf(grant), button);
  return row;
}

async function show(): Promise<void> {
  const grants = await loadGrants();
  byId('added').hidden = grants.length === 0;
  byId('added-count').textContent = String(grants.length);
  byId('added-list').replaceChildren(...grants.map(rowOf));
}

export async function setUpAddedSites(): Promise<void> {
  chrome.permissions.onAdded.addListener(() => void show());
  chrome.permissions.onRemoved.addListener(() => void show());
  await show();
}
