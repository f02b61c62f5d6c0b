import { count } from '../../src-shared/text';
import type { Status, TabDiagnostics } from '../port-methods';
import { loadSite } from '../preferences';
import { askWorker } from './ask-worker';

const windowLine = ({ port, version, trusted, folders }: Status['windows'][number]): string =>
  `Window on ${port}: version ${version}, trusted ${trusted}, ${count(folders.length, 'folder')}`;

/** The text for a bug report. Nothing in it names a workspace, a folder or a file. */
export async function diagnosticsText(tabId: number | undefined, host: string | undefined): Promise<string> {
  const { firstPort, windows, foreign, silent } = await askWorker('status', {});
  const tab: TabDiagnostics = tabId ? await askWorker('tab_diagnostics', { tabId }) : {};
  const site = host ? `${host} ${JSON.stringify(await loadSite(host))}` : 'none';
  return [
    `Context Bridge ${chrome.runtime.getManifest().version} (${chrome.runtime.id})`,
    `Browser: ${navigator.userAgent}`,
    `First port: ${firstPort}; foreign ports: ${foreign.join(', ') || 'none'}; silent ports: ${silent.join(', ') || 'none'}`,
    ...windows.map(windowLine),
    `Site: ${site}`,
    `Engine: ${tab.engine ?? 'none found'}`,
    `Last error: ${tab.lastError ?? 'none'}`,
  ].join('\n');
}
