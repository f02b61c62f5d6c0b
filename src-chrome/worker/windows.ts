import { Peer, type Handlers } from '../../src-shared/peer';
import {
  PORT_COUNT,
  type BrowserMethods,
  type EditorMethods,
  type Workspace,
} from '../../src-shared/protocol';
import type { Status } from '../messages';
import { loadPort } from '../preferences';

const SCAN_MS = 2000;
/** Chrome stops a worker after 30 s without a message; a protocol ping does not count. */
const KEEP_ALIVE_MS = 20_000;
const PROBE_MS = 10_000;
const FOREIGN_MS = 10 * 60_000;
const LOST = 'The connection to VS Code was lost, so this did not finish. Try again once its window is back.';

export interface EditorWindow {
  socket: WebSocket;
  peer: Peer<EditorMethods, BrowserMethods>;
  workspace: Workspace;
}

/** By fetch, since a few dozen failed WebSocket connects make Chrome delay all further ones by seconds. */
const isOpen = (port: number): Promise<boolean> =>
  fetch(`http://127.0.0.1:${port}/`, {
    method: 'HEAD',
    mode: 'no-cors',
    credentials: 'omit',
    cache: 'no-store',
    signal: AbortSignal.timeout(PROBE_MS),
  }).then(
    () => true,
    (error: Error) => error.name === 'TimeoutError',
  );

/** The VS Code windows in the port range. It makes traffic only while it is wanted. */
export class Windows {
  readonly byPort = new Map<number, EditorWindow>();
  private readonly trying = new Map<number, Promise<void>>();
  private readonly foreignUntil = new Map<number, number>();
  private firstPort = loadPort();
  private timers: ReturnType<typeof setInterval>[] = [];

  constructor(
    private readonly handlers: Handlers<BrowserMethods>,
    private readonly onConnect: () => void,
  ) {}

  setWanted(wanted: boolean): void {
    if (wanted === this.timers.length > 0) return;
    for (const timer of this.timers.splice(0)) clearInterval(timer);
    if (!wanted) return;
    void this.scan();
    this.timers = [
      setInterval(() => void this.scan(), SCAN_MS),
      setInterval(() => this.keepAlive(), KEEP_ALIVE_MS),
    ];
  }

  async scan(): Promise<void> {
    const first = await this.firstPort;
    for (let port = first; port < first + PORT_COUNT; port++) {
      if (this.byPort.has(port) || this.trying.has(port) || Date.now() < (this.foreignUntil.get(port) ?? 0))
        continue;
      this.trying.set(
        port,
        this.tryPort(port).finally(() => this.trying.delete(port)),
      );
    }
    await Promise.all(this.trying.values());
  }

  /** Reads the port setting again, and gives foreign ports another chance. */
  async reset(): Promise<void> {
    this.firstPort = loadPort();
    this.foreignUntil.clear();
    for (const [port, { socket }] of this.byPort) {
      if (await this.inRange(port)) continue;
      this.byPort.delete(port);
      socket.close();
    }
    if (this.timers.length) await this.scan();
  }

  async status(): Promise<Status> {
    const windows = [...this.byPort].map(([port, { workspace }]) => ({ ...workspace, port }));
    return { firstPort: await this.firstPort, windows, foreign: [...this.foreignUntil.keys()] };
  }

  private async inRange(port: number): Promise<boolean> {
    const first = await this.firstPort;
    return port >= first && port < first + PORT_COUNT;
  }

  private keepAlive(): void {
    for (const { peer } of this.byPort.values()) peer.notify('keep_alive', {});
    // With no window yet, a call to any extension API is what keeps the search going.
    void chrome.runtime.getPlatformInfo();
  }

  private async tryPort(port: number): Promise<void> {
    this.foreignUntil.delete(port);
    if (!(await isOpen(port)) || (await this.shakeHands(port))) return;
    // A window that closed in mid-handshake is not foreign, and its port may be the next window's.
    if (await isOpen(port)) this.foreignUntil.set(port, Date.now() + FOREIGN_MS);
  }

  private async shakeHands(port: number): Promise<boolean> {
    const socket = new WebSocket(`ws://127.0.0.1:${port}/`);
    const peer = new Peer<EditorMethods, BrowserMethods>(
      (message) => socket.send(JSON.stringify(message)),
      this.handlers,
    );
    socket.onmessage = ({ data }: MessageEvent<string>) => peer.receiveText(data);
    const timer = setTimeout(() => socket.close(), PROBE_MS);
    await new Promise((resolve) => {
      socket.onopen = resolve;
      socket.onclose = () => {
        peer.close(LOST);
        if (this.byPort.get(port)?.socket === socket) this.byPort.delete(port);
        resolve(undefined);
      };
    });
    clearTimeout(timer);
    const workspace = await peer.ask('get_workspace', {}).catch(() => undefined);
    if (workspace?.protocol !== 1 || !(await this.inRange(port))) {
      socket.close();
      return false;
    }
    this.byPort.set(port, { socket, peer, workspace });
    this.onConnect();
    return true;
  }
}
