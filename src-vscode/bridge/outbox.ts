import type { WebSocket } from 'ws';
import { MAX_BLOCK_BYTES } from '../../src-shared/protocol';
import { UNWATCHED } from '../pace';
import { CHUNK_CHARS, jsonChunks } from './json-chunks';

/** Two, so that one slow block does not hold up a quick one. */
const LARGE_REPLIES_AT_ONCE = 2;
/** A client that leaves this much unread has stopped reading. */
const MAX_UNREAD_BYTES = 4 * MAX_BLOCK_BYTES;

/** Sends one socket's messages in order, without stalling the editor or piling up blocks in memory. */
export class Outbox {
  /** Settles when the latest message has been handed to the socket. */
  private handedOver: Promise<void> = Promise.resolve();
  /** Settles when the latest message has left the socket. */
  private drained: Promise<unknown> = Promise.resolve();
  /** Large replies that are being made or are waiting to be. */
  private largeReplies = 0;
  private readonly waitingForTurn: (() => void)[] = [];

  constructor(private readonly socket: WebSocket) {}

  send(message: object): void {
    this.drained = new Promise((onDrained) => {
      this.handedOver = this.handedOver.then(() => this.write(message, onDrained));
    });
  }

  /** Runs work whose reply may be large, once the browser has read the earlier replies. */
  async inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    this.largeReplies++;
    if (this.largeReplies > LARGE_REPLIES_AT_ONCE) {
      await new Promise<void>((takeTurn) => this.waitingForTurn.push(takeTurn));
    }
    try {
      await this.drained;
      return await work();
    } finally {
      this.largeReplies--;
      // The reply is sent after this returns, and the next turn has to see it in `drained`.
      const next = this.waitingForTurn.shift();
      if (next) setImmediate(next);
    }
  }

  /** A long message goes in fragments, between which no other message may come. */
  private async write(message: object, onDrained: (error?: Error) => void): Promise<void> {
    if (this.socket.bufferedAmount > MAX_UNREAD_BYTES) this.socket.terminate();
    let fragment = '';
    for (const chunk of jsonChunks(message)) {
      if (fragment.length >= CHUNK_CHARS) {
        this.socket.send(Buffer.from(fragment), { binary: false, fin: false });
        fragment = '';
        await UNWATCHED.pause();
      }
      fragment += chunk;
    }
    this.socket.send(fragment, onDrained);
  }
}
