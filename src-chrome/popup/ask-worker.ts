import type { Params, Peer, Result } from '../../src-shared/peer';
import { peerOver, type NoMethods, type WorkerMethods } from '../port-methods';

let worker: Peer<WorkerMethods, NoMethods> | undefined;

function connect(): Peer<WorkerMethods, NoMethods> {
  const port = chrome.runtime.connect();
  port.onDisconnect.addListener(() => {
    worker = undefined;
  });
  return peerOver<WorkerMethods, NoMethods>(port, {}, 'The extension restarted. Try again.');
}

/** Connects on first use, and again after Chrome has stopped the worker. */
export function askWorker<K extends keyof WorkerMethods>(
  method: K,
  params: Params<WorkerMethods, K>,
): Promise<Result<WorkerMethods, K>> {
  worker ??= connect();
  return worker.ask(method, params);
}
