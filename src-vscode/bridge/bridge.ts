// This window's end of the bridge: when it listens, the browsers that are connected, and the status bar that says so.
import os from 'node:os';
import * as vscode from 'vscode';
import type { WebSocket } from 'ws';
import { messageOf } from '../../src-shared/errors';
import { PORT_COUNT } from '../../src-shared/protocol';
import { applySetting, setting } from '../settings';
import type { Connection } from './connection';
import { noteWindowState } from './focus';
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

export type Connect = (socket: WebSocket, origin: string, onTargetChange: () => void) => Promise<Connection>;

const HIDE_PORT_MESSAGE_KEY = 'hidePortMessage';
export const SHOW_STATUS = 'ctxbridge.showStatus';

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

  constructor(
    private readonly memory: vscode.Memento,
    private readonly connect: Connect,
  ) {
    this.statusItem.name = 'Context Bridge';
    this.statusItem.command = SHOW_STATUS;
    this.updateStatus();
    this.statusItem.show();
    noteWindowState(vscode.window.state);
    this.subscriptions = vscode.Disposable.from(
      this.statusItem,
      vscode.commands.registerCommand(SHOW_STATUS, () => void this.showStatus()),
      vscode.window.onDidChangeWindowState(noteWindowState),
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
        (socket, origin) => void this.accept(socket, origin),
      );
    try {
      return needsForward(HOST)
        ? await listenAndForward(ports, listenOn, forward)
        : { listener: await listenOn(ports) };
    } catch (error) {
      return { problem: listeningProblem(error, firstPort) };
    }
  }

  private async accept(socket: WebSocket, origin: string): Promise<void> {
    // The first browser's messages wait while the code that answers them is loaded.
    socket.pause();
    const connection = await this.connect(socket, origin, () => this.updateStatus());
    socket.resume();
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
