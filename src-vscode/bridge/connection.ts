import type { WebSocket } from 'ws';
import { Peer } from '../../src-shared/peer';
import {
  MAX_BLOCK_BYTES,
  MAX_FRAME_BYTES,
  type BrowserMethods,
  type EditorMethods,
  type Target,
} from '../../src-shared/protocol';
import { sizeOf } from '../../src-shared/text';
import { isDue, rest, UNWATCHED } from '../pace';
import { jsonPieces, PIECE_CHARS } from './json-chunks';
import { handlersFor } from './requests';

/** Two, so that one slow block does not hold up a quick one. */
const LARGE_REPLIES_AT_ONCE = 2;
/** A client that leaves this much unread has stopped reading. */
const MAX_UNREAD_BYTES = 4 * MAX_BLOCK_BYTES;

/** One browser. */
export class Connection {
  target?: Target;
  readonly peer: Peer<BrowserMethods, EditorMethods>;
  /** Settle when the latest message has been handed to the socket, and when it has left. */
  private queued: Promise<void> = Promise.resolve();
  private written: Promise<unknown> = Promise.resolve();
  private freeTurns = LARGE_REPLIES_AT_ONCE;
  private readonly queue: (() => void)[] = [];

  constructor(
    readonly socket: WebSocket,
    readonly origin: string,
    onTarget: () => void,
  ) {
    const handlers = handlersFor({
      inTurn: (work) => this.inTurn(work),
      setTarget: (target) => {
        this.target = target;
        onTarget();
      },
    });
    this.peer = new Peer((message) => this.send(message), handlers);
    socket.on('message', (data: Buffer, isBinary) => this.receive(data, isBinary));
    socket.on('close', () => this.peer.close('The browser disconnected.'));
    // `ws` answers a broken frame by closing with the right code; unheard, the error would be thrown.
    socket.on('error', () => undefined);
  }

  private receive(data: Buffer, isBinary: boolean): void {
    if (isBinary) return this.peer.refuse(null, 'INVALID_REQUEST', 'The frame is binary. Send JSON as text.');
    if (data.length <= MAX_FRAME_BYTES) return this.peer.receiveText(data.toString());
    const [, number, string] =
      /^\s*\{\s*"id"\s*:\s*(?:(\d+)|"([\w-]*)")/.exec(data.toString('utf8', 0, 200)) ?? [];
    const message = `The frame is over the limit of ${sizeOf(MAX_FRAME_BYTES)}. Send a smaller request.`;
    this.peer.refuse(number ? Number(number) : (string ?? null), 'TOO_LARGE', message);
  }

  private send(message: object): void {
    this.written = new Promise((resolve) => {
      this.queued = this.queued.then(() => this.write(message, resolve));
    });
  }

  /** A long message goes in fragments, between which no other message may come. */
  private async write(message: object, onWritten: (error?: Error) => void): Promise<void> {
    if (this.socket.bufferedAmount > MAX_UNREAD_BYTES) this.socket.terminate();
    let fragment = '';
    for (const piece of jsonPieces(message)) {
      if (fragment.length >= PIECE_CHARS) {
        this.socket.send(Buffer.from(fragment), { binary: false, fin: false });
        fragment = '';
        if (isDue()) await rest(UNWATCHED, 'Sending');
      }
      fragment += piece;
    }
    this.socket.send(fragment, onWritten);
  }

  private async inTurn<T>(work: () => Promise<T>): Promise<T> {
    if (this.freeTurns-- <= 0) await new Promise<void>((resolve) => this.queue.push(resolve));
    try {
      await this.written;
      return await work();
    } finally {
      this.freeTurns++;
      // The reply is sent after this returns, and the next turn has to see it in `written`.
      const next = this.queue.shift();
      if (next) setImmediate(next);
    }
  }
}
