// Writes messages to a socket. A block may be tens of megabytes, so its JSON is made and sent a chunk at a time.
import type { WebSocket } from 'ws';
import { isRecord } from '../../src-shared/peer';
import { MAX_BLOCK_BYTES } from '../../src-shared/protocol';
import { UNWATCHED } from '../pace';
import { ChunkedText } from '../text/chunked-text';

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
      // This work's reply is sent only after we return. The next work starts later still, so that it waits for it.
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

/** Small enough that a chunk stays among V8's young objects, which are the cheapest to make and to drop. */
export const CHUNK_CHARS = 32 * 1024;
const CHUNK_ITEMS = 200;

/** The JSON of a string without its quotes, or of a list without its brackets. */
const innerJson = (value: string | unknown[]): string => JSON.stringify(value).slice(1, -1);

function* stringChunks(strings: string[]): Generator<string> {
  yield '"';
  for (const string of strings) {
    // A surrogate pair that is cut in two becomes two escapes, which parse as the pair.
    for (let at = 0; at < string.length; at += CHUNK_CHARS)
      yield innerJson(string.slice(at, at + CHUNK_CHARS));
  }
  yield '"';
}

function* listChunks(list: unknown[]): Generator<string> {
  yield '[';
  for (let at = 0; at < list.length; at += CHUNK_ITEMS) {
    if (at > 0) yield ',';
    yield innerJson(list.slice(at, at + CHUNK_ITEMS));
  }
  yield ']';
}

function* objectChunks(object: Record<string, unknown>): Generator<string> {
  let separator = '';
  yield '{';
  for (const [key, value] of Object.entries(object)) {
    if (value === undefined) continue;
    yield `${separator}${JSON.stringify(key)}:`;
    yield* jsonChunks(value);
    separator = ',';
  }
  yield '}';
}

/** `JSON.stringify` of plain data, a chunk at a time. In one call a large block stalls the extension host. */
export function* jsonChunks(value: unknown): Generator<string> {
  if (value instanceof ChunkedText) yield* stringChunks(value.chunks);
  else if (typeof value === 'string' && value.length > CHUNK_CHARS) yield* stringChunks([value]);
  else if (Array.isArray(value)) yield* listChunks(value);
  else if (isRecord(value)) yield* objectChunks(value);
  else yield JSON.stringify(value);
}
