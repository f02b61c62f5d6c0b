import { request } from 'node:https';

const POST_TIMEOUT_MS = 10_000;

/** Rejects with a reason for the user. It never names the address, whose path or query may hold a key. */
export function postJson(address: string, payload: object, timeoutMs = POST_TIMEOUT_MS): Promise<void> {
  return new Promise((resolve, reject) => {
    if (!URL.canParse(address) || new URL(address).protocol !== 'https:') {
      throw new Error('it is not an https:// address');
    }
    const body = Buffer.from(JSON.stringify(payload));
    const headers = { 'Content-Type': 'application/json', 'Content-Length': body.length };
    const signal = AbortSignal.timeout(timeoutMs);
    const post = request(new URL(address), { method: 'POST', headers, signal }, (response) => {
      const { statusCode = 0 } = response;
      response.destroy();
      if (statusCode >= 200 && statusCode < 300) return resolve();
      const redirect = statusCode >= 300 && statusCode < 400 ? ', a redirect, which is never followed' : '';
      reject(new Error(`it answered ${statusCode}${redirect}`));
    });
    post.on('error', (error: NodeJS.ErrnoException) => {
      const reason = signal.aborted
        ? `no answer came in ${timeoutMs / 1000} seconds`
        : error.message || error.code;
      reject(new Error(reason));
    });
    post.end(body);
  });
}
