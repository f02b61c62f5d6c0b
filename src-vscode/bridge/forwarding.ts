import { PORT_COUNT } from '../../src-shared/protocol';
import { isLoopback } from './guard';

/** These forward to the user's own loopback. Tunnels and Codespaces may hand out a public address instead. */
const PRIVATE_REMOTES = ['ssh-remote', 'wsl', 'dev-container', 'attached-container'];

interface RemotePlan {
  /** Other accounts may share an SSH host, and its loopback with it. */
  needsConsent: boolean;
  /** Whether VS Code is asked to forward our port to the user's computer. */
  forwards: boolean;
}

export function remotePlan(remoteName: string | undefined, isDesktop: boolean): RemotePlan {
  return {
    needsConsent: remoteName === 'ssh-remote',
    forwards: isDesktop && PRIVATE_REMOTES.includes(remoteName ?? ''),
  };
}

/** Why the browser will not find a port that VS Code has forwarded to `authority`, if it will not. */
export function forwardingProblem(authority: string, port: number, firstPort: number): string | undefined {
  if (!isLoopback(authority)) {
    return `VS Code forwarded port ${port} to ${authority}, which is not this computer. Stop forwarding it in the Ports view.`;
  }
  const localPort = Number(/:(\d+)$/.exec(authority)?.[1] ?? 80);
  if (localPort >= firstPort && localPort < firstPort + PORT_COUNT) return undefined;
  return (
    `VS Code forwarded port ${port} to ${localPort}, where the browser does not look. In the Ports view, change its ` +
    `local port to a free one from ${firstPort} to ${firstPort + PORT_COUNT - 1}, or set the port in the browser extension’s popup to ${localPort}.`
  );
}
