import os from 'node:os';
import * as vscode from 'vscode';
import type { WebSocket } from 'ws';
import { messageOf } from '../../src-shared/errors';
import { PORT_COUNT } from '../../src-shared/protocol';
import { applySetting, setting } from '../settings';
import { Connection } from './connection';
import { forwardingProblem, remotePlan } from './forwarding';
import { admits, isLoopback } from './guard';
import { listen, type Listener } from './listen';

const QUIET_KEY = 'hidePortMessage';

/** This window's socket, and the browsers that are connected to it. */
export class Bridge implements vscode.Disposable {
  readonly connections = new Set<Connection>();
  listener?: Listener;
  /** Why no browser can reach us, when that is so. */
  problem?: string;
  private attempts = 0;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly settings: vscode.Disposable;

  constructor(private readonly memory: vscode.Memento) {
    this.settings = vscode.Disposable.from(
      applySetting('port', () => void this.start()),
      applySetting('allowedOrigins', () => {
        for (const { origin, socket } of this.connections) {
          if (!admits({ host: 'localhost', origin }, setting('allowedOrigins'))) socket.terminate();
        }
      }),
    );
  }

  /** The browser that holds the chat used last. */
  get lastUsed(): Connection | undefined {
    const withChat = [...this.connections].filter(({ target }) => target);
    return withChat.sort((a, b) => (b.target?.usedAt ?? 0) - (a.target?.usedAt ?? 0))[0];
  }

  async start(): Promise<void> {
    this.stop();
    const attempt = this.attempts;
    const firstPort = setting('port');
    const { ask, forward } = remotePlan(vscode.env.remoteName, vscode.env.uiKind === vscode.UIKind.Desktop);
    if (ask && !(await this.mayListenOnSharedHost())) return;
    let listener: Listener;
    try {
      listener = await listen(
        firstPort,
        () => setting('allowedOrigins'),
        (socket, origin) => this.accept(socket, origin),
      );
    } catch (error) {
      const cause =
        (error as NodeJS.ErrnoException).code === 'EADDRINUSE' ? 'all are taken' : messageOf(error);
      const range = `${firstPort} to ${firstPort + PORT_COUNT - 1}`;
      const advice = 'Free one, or change ctxbridge.port here and in the browser extension’s popup.';
      return attempt === this.attempts
        ? this.fail(`Context Bridge cannot listen on ports ${range}: ${cause}. ${advice}`)
        : undefined;
    }
    if (attempt !== this.attempts) return listener.close();
    this.listener = listener;
    this.changed.fire();
    void this.announce(listener.port);
    if (forward) await this.forward(listener.port, firstPort);
  }

  dispose(): void {
    this.stop();
    this.settings.dispose();
  }

  private stop(): void {
    this.attempts++;
    this.listener?.close();
    this.listener = this.problem = undefined;
  }

  private accept(socket: WebSocket, origin: string): void {
    const connection = new Connection(socket, origin, () => this.changed.fire());
    this.connections.add(connection);
    this.problem = undefined;
    socket.on('close', () => {
      this.connections.delete(connection);
      this.changed.fire();
    });
    this.changed.fire();
  }

  private fail(problem: string): void {
    this.problem = problem;
    this.changed.fire();
    void vscode.window
      .showErrorMessage(problem, 'Try Again')
      .then((again) => (again ? this.start() : undefined));
  }

  private async announce(port: number): Promise<void> {
    if (this.memory.get(QUIET_KEY)) return;
    const message = `Context Bridge is listening on port ${port}.`;
    if (await vscode.window.showInformationMessage(message, "Don't show again"))
      await this.memory.update(QUIET_KEY, true);
  }

  private async mayListenOnSharedHost(): Promise<boolean> {
    const host = os.hostname();
    const key = `listenOn:${host}`;
    if (this.memory.get(key)) return true;
    this.problem = `Context Bridge is off on ${host}, where other accounts could reach it.`;
    this.changed.fire();
    // A refusal is remembered at start-up. Try Again, from the status bar, asks anew.
    if (this.memory.get(key) === false && this.attempts === 1) return false;
    const question = `Let your browser read this workspace through a port on ${host}? Any other account on ${host} could read it too.`;
    const answer = await vscode.window.showWarningMessage(question, 'Allow on This Host', 'Keep Off');
    if (answer) await this.memory.update(key, answer !== 'Keep Off');
    if (this.memory.get(key)) this.problem = undefined;
    return !this.problem;
  }

  private async forward(port: number, firstPort: number): Promise<void> {
    try {
      const { authority } = await vscode.env.asExternalUri(vscode.Uri.parse(`http://127.0.0.1:${port}`));
      const problem = forwardingProblem(authority, port, firstPort);
      if (!isLoopback(authority)) this.stop();
      if (problem) this.fail(problem);
    } catch (error) {
      this.fail(`Port ${port} could not be forwarded: ${messageOf(error)}. Forward it in the Ports view.`);
    }
  }
}
