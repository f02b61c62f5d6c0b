// Requests and replies, over the socket and over Chrome's ports. `{id, method, params}` is answered by `{id, result}`
// or `{id, error}`. With no id it is a notice, such as `cancel` or `progress`, and gets no reply.
import { BridgeError, messageOf, type ErrorCode } from './errors';

/** A map from each method's name to its signature, such as `EditorMethods`. */
type Methods = Record<string, (params: never) => unknown>;
type Id = string | number;
export type Params<M extends Methods, K extends keyof M> = Parameters<M[K]>[0];
export type Result<M extends Methods, K extends keyof M> = ReturnType<M[K]>;

/** Whoever waits for some work: `signal` says that they cancelled it, and `progress` tells them how far it is. */
export interface Caller {
  signal: AbortSignal;
  progress: (message: string) => void;
}

export type Handlers<M extends Methods> = {
  [K in keyof M]: (params: Params<M, K>, caller: Caller) => Result<M, K> | Promise<Result<M, K>>;
};

interface AskOptions extends Partial<Caller> {
  /** How long the other side may be silent; each progress notice starts it again. */
  silenceMs?: number;
}

/** A request of ours that has no reply yet. */
interface Waiting {
  resolve: (result: unknown) => void;
  reject: (error: BridgeError) => void;
  progress: (message: string) => void;
}

const MAX_RUNNING = 2000;
const DEFAULT_SILENCE_MS = 30_000;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const isId = (value: unknown): value is Id => typeof value === 'string' || typeof value === 'number';
const cancelled = (): BridgeError => new BridgeError('CANCELLED', 'The request was cancelled.');

function timedOut(silenceMs: number): BridgeError {
  return new BridgeError(
    'TIMED_OUT',
    `No answer came in ${Math.round(silenceMs / 1000)} seconds. Try again.`,
  );
}

/** The error of a reply, which the other side may have left incomplete. */
function errorFrom({ code, message }: Record<string, unknown>): BridgeError {
  const reason = typeof message === 'string' ? message : 'The other side gave no reason.';
  return new BridgeError((code ?? 'INTERNAL_ERROR') as ErrorCode, reason);
}

/**
 * One end of a connection on which either side may ask. `Theirs` are the methods that we may ask for, and `Ours`
 * those that we answer. Every request ends, in a result or a coded error.
 */
export class Peer<Theirs extends Methods, Ours extends Methods> {
  private lastId = 0;
  private closedBy?: BridgeError;
  private readonly waiting = new Map<Id, Waiting>();
  /** Their requests that we are working on. The id is not the key, since they may use one twice. */
  private readonly running = new Map<AbortController, Id>();

  constructor(
    private readonly send: (message: object) => void,
    private readonly handlers: Handlers<Ours>,
  ) {}

  ask<K extends keyof Theirs>(
    method: K,
    params: Params<Theirs, K>,
    { signal, progress, silenceMs = DEFAULT_SILENCE_MS }: AskOptions = {},
  ): Promise<Result<Theirs, K>> {
    if (this.closedBy) return Promise.reject(this.closedBy);
    if (signal?.aborted) return Promise.reject(cancelled());
    this.lastId++;
    const id = this.lastId;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const giveUp = (error: BridgeError): void => {
      this.waiting.get(id)?.reject(error);
      this.notify('cancel', { id });
    };
    const onAbort = (): void => giveUp(cancelled());
    const restartTimer = (): void => {
      clearTimeout(timer);
      timer = setTimeout(() => giveUp(timedOut(silenceMs)), silenceMs);
    };
    return new Promise((resolve, reject) => {
      const onProgress = (message: string): void => {
        restartTimer();
        progress?.(message);
      };
      this.waiting.set(id, { resolve, reject, progress: onProgress });
      signal?.addEventListener('abort', onAbort);
      restartTimer();
      try {
        this.send({ id, method, params });
      } catch (error) {
        reject(new BridgeError('DISCONNECTED', messageOf(error)));
      }
    }).finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', onAbort);
      this.waiting.delete(id);
    }) as Promise<Result<Theirs, K>>;
  }

  /** Sends a notice, which gets no reply. */
  notify(method: 'cancel' | 'progress' | 'keep_alive', params: object): void {
    this.sendIfOpen({ method, params });
  }

  /** Replies with an error. The id is null when the frame had none that could be read. */
  refuse(id: Id | null, code: ErrorCode, message: string): void {
    this.sendIfOpen({ id, error: { code, message } });
  }

  receiveText(text: string): void {
    let message: unknown;
    try {
      message = JSON.parse(text);
    } catch {
      return this.refuse(null, 'INVALID_REQUEST', 'The frame is not JSON. Send {id, method, params}.');
    }
    this.receive(message);
  }

  receive(message: unknown): void {
    if (this.closedBy) return;
    const fields = isRecord(message) ? message : {};
    const { id, method, params = {}, result, error } = fields;
    const isReply = method === undefined && ('result' in fields || isRecord(error));
    if (isReply) {
      const waiting = this.waiting.get(id as Id);
      if (isRecord(error)) waiting?.reject(errorFrom(error));
      else waiting?.resolve(result);
    } else if (typeof method === 'string' && id === undefined) {
      this.onNotice(method, params);
    } else if (typeof method === 'string' && isId(id)) {
      void this.answer(id, method, params);
    } else {
      const advice = 'Send {id, method, params}, with a string or a number as id.';
      this.refuse(isId(id) ? id : null, 'INVALID_REQUEST', `The frame is not a request. ${advice}`);
    }
  }

  /** Fails what we wait for and stops what we were asked to do. */
  close(message: string): void {
    this.closedBy = new BridgeError('DISCONNECTED', message);
    for (const waiting of this.waiting.values()) waiting.reject(this.closedBy);
    for (const controller of this.running.keys()) controller.abort(this.closedBy);
  }

  private sendIfOpen(message: object): void {
    try {
      if (!this.closedBy) this.send(message);
    } catch {
      // The transport has just gone, and its close event will end what is pending.
    }
  }

  private onNotice(method: string, params: unknown): void {
    if (!isRecord(params)) return;
    if (method === 'progress' && typeof params.message === 'string') {
      this.waiting.get(params.id as Id)?.progress(params.message);
    } else if (method === 'cancel') {
      for (const [controller, id] of this.running) {
        if (id === params.id) controller.abort(cancelled());
      }
    }
  }

  private async answer(id: Id, method: string, params: unknown): Promise<void> {
    if (!Object.hasOwn(this.handlers, method)) {
      const known = Object.keys(this.handlers).join(', ');
      return this.refuse(id, 'UNKNOWN_METHOD', `There is no method "${method.slice(0, 80)}". Use ${known}.`);
    }
    if (!isRecord(params)) return this.refuse(id, 'INVALID_REQUEST', '"params" must be an object.');
    if (this.running.size >= MAX_RUNNING) {
      return this.refuse(id, 'BUSY', `${MAX_RUNNING} requests are still running. Wait for their replies.`);
    }
    const controller = new AbortController();
    this.running.set(controller, id);
    try {
      const result = await this.handlers[method as keyof Ours](params as never, {
        signal: controller.signal,
        progress: (message) => this.notify('progress', { id, message }),
      });
      // JSON would drop an undefined result, and the reply would no longer be one.
      if (!this.closedBy) this.send({ id, result: result ?? null });
    } catch (error) {
      this.refuse(id, error instanceof BridgeError ? error.code : 'INTERNAL_ERROR', messageOf(error));
    } finally {
      this.running.delete(controller);
    }
  }
}
