// Finds the VS Code windows, and owns the socket to each. Every port of the range is tried in two steps: a probe by
// HTTP, and if that is answered, a handshake, which opens a socket and asks `get_workspace`. A port where that fails
// gets a setback, which says how long it is left alone.
import { BridgeError } from '../../src-shared/errors';
import { Peer, type Caller, type Handlers, type Params, type Result } from '../../src-shared/peer';
import {
  PORT_COUNT,
  type BrowserMethods,
  type EditorMethods,
  type Target,
  type Workspace,
} from '../../src-shared/protocol';
import { within } from '../../src-shared/time';
import { UPDATE_EDITOR, type Status } from '../port-methods';
import { loadPort } from '../preferences';

const SCAN_EVERY_MS = 2000;
/** Chrome stops a worker after 30 s without a message; a protocol ping does not count. */
const KEEP_ALIVE_EVERY_MS = 20_000;
/** How long a port gets to answer a probe, and then to open a socket. */
const CONNECT_MS = 10_000;
/** A try that has taken this long has met a silent port. Windows can take two seconds to say that one is closed. */
const OVERDUE_MS = 3000;
const MINUTE = 60_000;
const LOST = 'The connection to VS Code was lost, so this did not finish. Try again once its window is back.';
const GONE = 'That VS Code window has closed or reloaded. Type the trigger again.';

/** For each kind of open port that gives no window, the pause after so many tries in a row have found it so. */
const PAUSE_MS = {
  /** Says nothing at all, like a frozen window. A probe waits on the port, so the thaw is noticed at once. */
  frozen: (tries: number): number => (tries <= 12 ? 0 : MINUTE / 3),
  /** Answers the probe and not the handshake. The first time, that may be a window that thawed in between. */
  mute: (tries: number): number => [0, MINUTE][tries - 1] ?? 10 * MINUTE,
  /** Refuses, hangs up or answers something else: another program, or a window that does not admit this build. */
  foreign: (): number => 10 * MINUTE,
};

interface Setback {
  kind: keyof typeof PAUSE_MS;
  tries: number;
  /** A time, as from `Date.now()`. */
  retryAt: number;
}

/** What one try has found at a port. */
type Finding = 'window' | 'closed' | Setback['kind'];
type Probe = 'answered' | 'closed' | 'frozen';
type Handshake = 'window' | 'mute' | 'foreign';

/** A handshake also fails when a window closes or freezes in the middle of it, which a second probe shows. */
export async function examine(
  probe: () => Promise<Probe>,
  shakeHands: () => Promise<Handshake>,
): Promise<Finding> {
  const before = await probe();
  if (before !== 'answered') return before;
  const handshake = await shakeHands();
  if (handshake === 'window') return handshake;
  const after = await probe();
  return after === 'answered' ? handshake : after;
}

/** A closed port gets none, since it may be the next window's. */
export function setbackAfter(kind: Finding, earlier: Setback | undefined, now: number): Setback | undefined {
  if (kind === 'window' || kind === 'closed') return undefined;
  const tries = earlier?.kind === kind ? earlier.tries + 1 : 1;
  return { kind, tries, retryAt: now + PAUSE_MS[kind](tries) };
}

/**
 * A window's answer, with `focusedAt` on this computer's clock. Windows are ordered by it, and a remote's own
 * clock can be minutes out. One that never had the focus sends no age.
 */
export function onOurClock(workspace: Workspace, receivedAt: number): Workspace {
  const { focusedAgoMs } = workspace;
  return typeof focusedAgoMs === 'number'
    ? { ...workspace, focusedAt: receivedAt - focusedAgoMs }
    : workspace;
}

interface EditorWindow {
  socket: WebSocket;
  peer: Peer<EditorMethods, BrowserMethods>;
  /** As the window last described itself. */
  workspace: Workspace;
}

interface Attempt {
  startedAt: number;
  ended: Promise<void>;
}

const isOverdue = ({ startedAt }: Attempt): boolean => Date.now() - startedAt >= OVERDUE_MS;

/** Probes by fetch, since a few dozen failed WebSocket connects make Chrome delay all further ones by seconds. */
async function probeAt(port: number): Promise<Probe> {
  try {
    await fetch(`http://127.0.0.1:${port}/`, {
      method: 'HEAD',
      mode: 'no-cors',
      credentials: 'omit',
      cache: 'no-store',
      signal: AbortSignal.timeout(CONNECT_MS),
    });
    return 'answered';
  } catch (error) {
    // A closed port refuses at once. Silence means that something is listening, and is busy.
    return (error as Error).name === 'TimeoutError' ? 'frozen' : 'closed';
  }
}

/** What the other end of a new socket says of itself, or how it failed to. */
async function introduction(
  socket: WebSocket,
  peer: EditorWindow['peer'],
): Promise<Workspace | 'mute' | 'foreign'> {
  const opensOrCloses = new Promise<Event>((resolve) => {
    socket.addEventListener('open', resolve);
    socket.addEventListener('close', resolve);
  });
  if (!(await within(CONNECT_MS, opensOrCloses))) return 'mute';
  try {
    // Another program may answer anything.
    const workspace = (await peer.ask('get_workspace', {})) as Workspace | null;
    return workspace?.protocol === 1 ? workspace : 'foreign';
  } catch (error) {
    return (error as BridgeError).code === 'TIMED_OUT' ? 'mute' : 'foreign';
  }
}

async function loadRange(): Promise<number[]> {
  const first = await loadPort();
  return Array.from({ length: PORT_COUNT }, (_, offset) => first + offset);
}

/** The VS Code windows in the port range, and the search for more. */
export class Windows {
  private readonly byPort = new Map<number, EditorWindow>();
  /** The attempts to connect that are under way, by port. */
  private readonly attempts = new Map<number, Attempt>();
  /** The open ports at which the last attempt found no window. */
  private readonly setbacks = new Map<number, Setback>();
  private range = loadRange();
  private timers: ReturnType<typeof setInterval>[] = [];

  constructor(
    private readonly handlers: Handlers<BrowserMethods>,
    private readonly onChange: () => void,
  ) {}

  get connected(): Status['windows'] {
    return [...this.byPort].map(([port, { workspace }]) => ({ ...workspace, port }));
  }

  private get isLooking(): boolean {
    return this.timers.length > 0;
  }

  /** Scans the range over and over, and keeps the worker awake. */
  startLooking(): void {
    if (this.isLooking) return;
    void this.scan();
    this.timers = [
      setInterval(() => void this.scan(), SCAN_EVERY_MS),
      setInterval(() => this.keepAlive(), KEEP_ALIVE_EVERY_MS),
    ];
  }

  /** Ends our own traffic. The sockets stay open until Chrome stops the idle worker. */
  stopLooking(): void {
    for (const timer of this.timers) clearInterval(timer);
    this.timers = [];
  }

  /** Tries each port that has no window, and waits for the tries that are not overdue. */
  async scan(): Promise<void> {
    for (const port of await this.range) {
      const isLeftAlone = Date.now() < (this.setbacks.get(port)?.retryAt ?? 0);
      if (isLeftAlone || this.byPort.has(port) || this.attempts.has(port)) continue;
      const ended = this.tryPort(port).finally(() => this.attempts.delete(port));
      this.attempts.set(port, { startedAt: Date.now(), ended });
    }
    const awaited = [...this.attempts.values()].filter((attempt) => !isOverdue(attempt));
    await Promise.all(awaited.map(({ ended }) => ended));
  }

  /** Reads the port setting again, and gives every port another chance. */
  async reset(): Promise<void> {
    this.range = loadRange();
    this.setbacks.clear();
    for (const [port, { socket }] of this.byPort) {
      if ((await this.range).includes(port)) continue;
      this.byPort.delete(port);
      socket.close();
    }
    if (this.isLooking) await this.scan();
  }

  async status(): Promise<Status> {
    const range = await this.range;
    const others = range.filter((port) => !this.byPort.has(port));
    const foreign = others.filter((port) => this.setbacks.get(port)?.kind === 'foreign');
    const silent = others.filter((port) => this.isSilent(port));
    return { firstPort: range[0]!, windows: this.connected, foreign, silent };
  }

  async ask<Method extends keyof EditorMethods>(
    windowId: string,
    method: Method,
    params: Params<EditorMethods, Method>,
    caller: Caller,
  ): Promise<Result<EditorMethods, Method>> {
    try {
      return await this.windowWith(windowId).peer.ask(method, params, caller);
    } catch (error) {
      const isOlder = (error as BridgeError).code === 'UNKNOWN_METHOD';
      throw isOlder ? new BridgeError('UNKNOWN_METHOD', UPDATE_EDITOR) : error;
    }
  }

  /** Asks a window what it has open now, and keeps the answer for `status`. */
  async describe(windowId: string, caller: Caller): Promise<Workspace> {
    const window = this.windowWith(windowId);
    window.workspace = onOurClock(await window.peer.ask('get_workspace', {}, caller), Date.now());
    return window.workspace;
  }

  registerTarget(target: Target): void {
    for (const { peer } of this.byPort.values()) {
      peer.ask('register_active_target', target).catch(() => undefined);
    }
  }

  private windowWith(windowId: string): EditorWindow {
    const window = [...this.byPort.values()].find(({ workspace }) => workspace.windowId === windowId);
    if (!window) throw new BridgeError('DISCONNECTED', GONE);
    return window;
  }

  private isSilent(port: number): boolean {
    const setback = this.setbacks.get(port);
    if (setback) return setback.kind !== 'foreign';
    const attempt = this.attempts.get(port);
    return attempt !== undefined && isOverdue(attempt);
  }

  private keepAlive(): void {
    for (const { peer } of this.byPort.values()) peer.notify('keep_alive', {});
    // With no window yet there is no message to keep the worker awake, but a call to any extension API does.
    void chrome.runtime.getPlatformInfo();
  }

  private async tryPort(port: number): Promise<void> {
    const finding = await examine(
      () => probeAt(port),
      () => this.shakeHands(port),
    );
    const setback = setbackAfter(finding, this.setbacks.get(port), Date.now());
    if (setback) this.setbacks.set(port, setback);
    else this.setbacks.delete(port);
  }

  /** Keeps a window that answers. */
  private async shakeHands(port: number): Promise<Handshake> {
    const socket = new WebSocket(`ws://127.0.0.1:${port}/`);
    const peer = new Peer<EditorMethods, BrowserMethods>(
      (message) => socket.send(JSON.stringify(message)),
      this.handlers,
    );
    socket.onmessage = ({ data }: MessageEvent<string>) => peer.receiveText(data);
    socket.onclose = () => {
      peer.close(LOST);
      if (this.byPort.get(port)?.socket !== socket) return;
      this.byPort.delete(port);
      this.onChange();
    };
    const answer = await introduction(socket, peer);
    if (typeof answer === 'string') {
      socket.close();
      return answer;
    }
    // The user may have changed the port setting in the meantime.
    if ((await this.range).includes(port)) {
      this.byPort.set(port, { socket, peer, workspace: onOurClock(answer, Date.now()) });
      this.onChange();
    } else {
      socket.close();
    }
    return 'window';
  }
}
