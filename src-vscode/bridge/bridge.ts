// This window's end of the bridge: when it listens, the browsers that are connected, and the status bar that says so.
import os from 'node:os';
import * as vscode from 'vscode';
import type { WebSocket } from 'ws';
import { messageOf } from '../../src-shared/errors';
import { Peer } from '../../src-shared/peer';
import {
  MAX_FRAME_BYTES,
  PORT_COUNT,
  type BrowserMethods,
  type EditorMethods,
  type Target,
} from '../../src-shared/protocol';
import { sizeOf } from '../../src-shared/text';
import { storedBlockOf } from '../changes/for-browser';
import { onReplyNoted } from '../changes/replies';
import { applySetting, setting } from '../settings';
import type { ChunkedText } from '../text/chunked-text';
import { admitsOrigin, canTellAccounts, isTrustedPeer } from './guard';
import {
  exposureProblem,
  listen,
  listenAndForward,
  needsConsent,
  needsForward,
  portsToTry,
  type Host,
  type Listener,
  type Outcome,
} from './listen';
import { Outbox } from './outbox';
import { handlersFor } from './requests';

/** The id of a frame that is too large to parse, if the frame starts with it: `{"id": 7, …`. */
function leadingId(frame: Buffer): string | number | null {
  const start = frame.toString('utf8', 0, 200);
  const [, number, string] = /^\s*\{\s*"id"\s*:\s*(?:(\d+)|"([\w-]*)")/.exec(start) ?? [];
  if (number) return Number(number);
  return string ?? null;
}

/** One browser. */
class Connection {
  readonly peer: Peer<BrowserMethods<ChunkedText>, EditorMethods<ChunkedText>>;
  /** The chat that was used last in this browser. */
  target?: Target;
  /** The conversations whose edits or commands this browser has proposed. */
  readonly conversations = new Set<string | undefined>();

  constructor(
    readonly socket: WebSocket,
    readonly origin: string,
    onTargetChange: () => void,
  ) {
    const outbox = new Outbox(socket);
    const handlers = handlersFor(
      outbox,
      (target) => {
        this.target = target;
        onTargetChange();
      },
      (conversation) => this.conversations.add(conversation),
    );
    this.peer = new Peer((message) => outbox.send(message), handlers);
    socket.on('message', (frame: Buffer, isBinary) => this.receive(frame, isBinary));
    socket.on('close', () => this.peer.close('The browser disconnected.'));
    // `ws` answers a broken frame by closing with the right code; unheard, the error would be thrown.
    socket.on('error', () => undefined);
  }

  private receive(frame: Buffer, isBinary: boolean): void {
    if (isBinary) {
      this.peer.refuse(null, 'INVALID_REQUEST', 'The frame is binary. Send JSON as text.');
    } else if (frame.length > MAX_FRAME_BYTES) {
      const message = `The frame is over the limit of ${sizeOf(MAX_FRAME_BYTES)}. Send a smaller request.`;
      this.peer.refuse(leadingId(frame), 'TOO_LARGE', message);
    } else {
      this.peer.receiveText(frame.toString());
    }
  }
}

const HIDE_PORT_MESSAGE_KEY = 'hidePortMessage';
const SHOW_STATUS = 'ctxbridge.showStatus';

const HOST: Host = {
  remoteName: vscode.env.remoteName,
  isDesktop: vscode.env.uiKind === vscode.UIKind.Desktop,
  platform: process.platform,
  wslDistribution: process.env.WSL_DISTRO_NAME,
};

export class Bridge implements vscode.Disposable {
  private readonly connections = new Set<Connection>();
  private readonly statusItem = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Right);
  private readonly subscriptions: vscode.Disposable;
  private port?: number;
  /** Why no browser can reach us, when that is so. */
  private problem?: string;
  /** Ends the latest start, and closes whatever it has opened. */
  private running?: AbortController;
  private wasExposed = false;

  constructor(private readonly memory: vscode.Memento) {
    this.statusItem.name = 'Context Bridge';
    this.statusItem.command = SHOW_STATUS;
    this.updateStatus();
    this.statusItem.show();
    this.subscriptions = vscode.Disposable.from(
      this.statusItem,
      vscode.commands.registerCommand(SHOW_STATUS, () => void this.showStatus()),
      onReplyNoted(({ record, ...names }) => {
        const params = { ...names, holds: storedBlockOf(record) };
        // Without the record, the browser can say no more of the reply than that it is not known.
        this.browserFor(names.conversation)
          ?.peer.ask('note_reply', params)
          .catch(() => undefined);
      }),
      applySetting('port', () => void this.start()),
      applySetting('allowedOrigins', () => this.dropRefusedBrowsers()),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (HOST.remoteName && event.affectsConfiguration('remote.localPortHost')) void this.start();
      }),
    );
  }

  /** The browser that holds the chat used last. */
  get lastUsed(): Connection | undefined {
    const usedAt = ({ target }: Connection): number => target?.usedAt ?? 0;
    const withChat = [...this.connections].filter(({ target }) => target);
    return withChat.sort((a, b) => usedAt(b) - usedAt(a))[0];
  }

  /** A browser that has reconnected is not known by its conversation, and is most likely the one used last. */
  browserFor(conversation?: string): Connection | undefined {
    const hasIt = ({ conversations }: Connection): boolean =>
      !!conversation && conversations.has(conversation);
    return [...this.connections].find(hasIt) ?? this.lastUsed;
  }

  dispose(): void {
    this.running?.abort();
    this.subscriptions.dispose();
  }

  private async start(): Promise<void> {
    const isFirstStart = this.running === undefined;
    this.running?.abort();
    this.running = new AbortController();
    const { signal } = this.running;
    this.port = undefined;
    this.problem = undefined;
    const localPortHost = vscode.workspace.getConfiguration('remote').get('localPortHost');
    const exposure = exposureProblem(HOST, localPortHost, this.wasExposed);
    if (exposure) {
      this.wasExposed = true;
      return this.fail(exposure);
    }
    const checksAccounts = await canTellAccounts();
    if (!(await this.mayListen(checksAccounts, isFirstStart))) return;
    if (signal.aborted) return;
    const { listener, problem } = await this.open(checksAccounts, signal);
    if (signal.aborted) return;
    this.port = listener?.port;
    if (problem) return this.fail(problem);
    this.problem = undefined;
    this.updateStatus();
    void this.showPortMessage();
  }

  private async open(checksAccounts: boolean, signal: AbortSignal): Promise<Outcome> {
    const firstPort = setting('port');
    const ports = portsToTry(firstPort, HOST);
    const listenOn = (candidates: number[]): Promise<Listener> =>
      listen(
        candidates,
        signal,
        () => setting('allowedOrigins'),
        async (peer) => !checksAccounts || isTrustedPeer(peer),
        (socket, origin) => this.accept(socket, origin),
      );
    try {
      return needsForward(HOST)
        ? await listenAndForward(ports, listenOn, forward)
        : { listener: await listenOn(ports) };
    } catch (error) {
      return { problem: listeningProblem(error, firstPort) };
    }
  }

  private accept(socket: WebSocket, origin: string): void {
    const connection = new Connection(socket, origin, () => this.updateStatus());
    this.connections.add(connection);
    this.problem = undefined;
    socket.on('close', () => {
      this.connections.delete(connection);
      this.updateStatus();
    });
    this.updateStatus();
  }

  private dropRefusedBrowsers(): void {
    for (const { origin, socket } of this.connections) {
      if (!admitsOrigin(origin, setting('allowedOrigins'))) socket.terminate();
    }
  }

  private fail(problem: string): void {
    this.problem = problem;
    this.updateStatus();
    void vscode.window.showErrorMessage(problem, 'Try Again').then(async (choice) => {
      if (choice) await this.start();
    });
  }

  private async showPortMessage(): Promise<void> {
    if (this.memory.get(HIDE_PORT_MESSAGE_KEY)) return;
    const message = `Context Bridge is listening on port ${this.port}.`;
    const choice = await vscode.window.showInformationMessage(message, "Don't show again");
    if (choice) await this.memory.update(HIDE_PORT_MESSAGE_KEY, true);
  }

  private async mayListen(checksAccounts: boolean, isFirstStart: boolean): Promise<boolean> {
    const host = os.hostname();
    const key = `listenOn:${host}`;
    const remembered = this.memory.get<boolean>(key);
    if (!needsConsent(HOST, checksAccounts, remembered)) return true;
    const risk = checksAccounts ? '' : ` Any other account on ${host} could read it too.`;
    this.problem = `Context Bridge is off until you let your browser read this workspace on ${host}.${risk}`;
    this.updateStatus();
    // A refusal is remembered at start-up. Try Again, from the status bar, asks anew.
    if (remembered === false && isFirstStart) return false;
    const question = `Let your browser read this workspace through a port on ${host}?${risk}`;
    const choice = await vscode.window.showWarningMessage(question, 'Allow on This Host', 'Keep Off');
    if (choice) await this.memory.update(key, choice === 'Allow on This Host');
    return this.memory.get(key, false);
  }

  /** The status bar's short text, and the sentence that explains it. */
  private status(): { text: string; sentence: string } {
    const { port, problem } = this;
    if (problem) return { text: '$(warning) Bridge off', sentence: problem };
    if (!port) return { text: '$(plug) Bridge starting', sentence: 'Context Bridge is starting.' };
    const listening = `Context Bridge is listening on port ${port}.`;
    const host = this.lastUsed?.target?.host;
    if (host) {
      return { text: `$(plug) ${port} → ${host}`, sentence: `${listening} What you send goes to ${host}.` };
    }
    if (this.connections.size > 0) {
      const sentence = `${listening} A browser is connected, with no chat open.`;
      return { text: `$(plug) ${port} no chat`, sentence };
    }
    const sentence = `${listening} No browser is connected. Install the Context Bridge extension in Chrome, then open a chat.`;
    return { text: `$(debug-disconnect) ${port} no browser`, sentence };
  }

  private updateStatus(): void {
    const { text, sentence } = this.status();
    this.statusItem.text = text;
    this.statusItem.tooltip = sentence;
  }

  private async showStatus(): Promise<void> {
    const actions = this.problem ? ['Try Again', 'Settings'] : ['Settings'];
    const choice = await vscode.window.showInformationMessage(this.status().sentence, ...actions);
    if (choice === 'Try Again') await this.start();
    if (choice === 'Settings')
      await vscode.commands.executeCommand('workbench.action.openSettings', 'ctxbridge');
  }
}

/** Gives the port's address on the user's own computer. */
async function forward(port: number): Promise<string> {
  const { authority } = await vscode.env.asExternalUri(vscode.Uri.parse(`http://127.0.0.1:${port}`));
  return authority;
}

function listeningProblem(error: unknown, firstPort: number): string {
  const cause = (error as NodeJS.ErrnoException).code === 'EADDRINUSE' ? 'all are taken' : messageOf(error);
  const range = `${firstPort} to ${firstPort + PORT_COUNT - 1}`;
  const advice = 'Free one, or change ctxbridge.port here and in the browser extension’s popup.';
  return `Context Bridge cannot listen on ports ${range}: ${cause}. ${advice}`;
}
