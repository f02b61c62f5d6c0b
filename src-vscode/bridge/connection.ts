// One browser's connection: its frames in, and what is known of its chats.
import type { WebSocket } from 'ws';
import { Peer } from '../../src-shared/peer';
import {
  MAX_FRAME_BYTES,
  type BrowserMethods,
  type EditorMethods,
  type Target,
} from '../../src-shared/protocol';
import { sizeOf } from '../../src-shared/text';
import type { ChunkedText } from '../text/chunked-text';
import { Outbox } from './outbox';
import { handlersFor } from './requests';

/** The id of a frame that is too large to parse, if the frame starts with it: `{"id": 7, …`. */
function leadingId(frame: Buffer): string | number | null {
  const start = frame.toString('utf8', 0, 200);
  const [, number, string] = /^\s*\{\s*"id"\s*:\s*(?:(\d+)|"([\w-]*)")/.exec(start) ?? [];
  if (number) return Number(number);
  return string ?? null;
}

export class Connection {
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
