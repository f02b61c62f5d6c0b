import type { Peer } from '../../src-shared/peer';
import { PORT_COUNT } from '../../src-shared/protocol';
import { peerOver, type NoMethods, type Status, type WorkerMethods } from '../messages';

const REFRESH_MS = 1000;

let peer: Peer<WorkerMethods, NoMethods> | undefined;

export function worker(): Peer<WorkerMethods, NoMethods> {
  if (peer) return peer;
  const port = chrome.runtime.connect();
  port.onDisconnect.addListener(() => (peer = undefined));
  return (peer = peerOver<WorkerMethods, NoMethods>(port, {}, 'The extension restarted. Try again.'));
}

export const byId = <T extends HTMLElement = HTMLInputElement>(id: string): T =>
  document.getElementById(id) as T;

function describe({ windows, firstPort, foreign }: Status): [headline: string, ...lines: string[]] {
  if (windows.length) {
    const lines = windows.map(({ name, port, trusted, folders }) => {
      const problem = !trusted
        ? ': trust it in VS Code to use it'
        : folders.length
          ? ''
          : ': open a folder there';
      return `${name}, port ${port}${problem}`;
    });
    return ['Connected to VS Code', ...lines];
  }
  const refused = `Port ${foreign.join(', ')} answered but refused us. If that is VS Code, add ${location.origin} to ctxbridge.allowedOrigins, then reconnect.`;
  return [
    'VS Code is not connected',
    `Install the Context Bridge extension in VS Code and open a folder. Looking on ports ${firstPort} to ${firstPort + PORT_COUNT - 1}.`,
    ...(foreign.length ? [refused] : []),
  ];
}

export function showStatus(status: Status): void {
  const [headline, ...lines] = describe(status);
  byId('status').classList.toggle('connected', status.windows.length > 0);
  for (const [id, text] of Object.entries({ headline, windows: lines.join('\n') })) {
    // A live region reads out every write, changed or not.
    if (byId(id).textContent !== text) byId(id).textContent = text;
  }
}

/** Keeps `#status` current while the page is open. */
export async function watchStatus(): Promise<void> {
  try {
    const status = await worker().ask('status', {});
    showStatus(status);
    // Trust and folders can change. The worker keeps each answer, for the next round.
    for (const { windowId, trusted, folders } of status.windows) {
      if (!trusted || !folders.length)
        await worker().ask('relay', { windowId, method: 'get_workspace', params: {} });
    }
  } catch {
    // The next round finds a new worker, or the window gone.
  }
  setTimeout(() => void watchStatus(), REFRESH_MS);
}
