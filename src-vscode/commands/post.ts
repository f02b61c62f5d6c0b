import { request } from 'node:https';

const POST_TIMEOUT_MS = 10_000;

/** Why a status is a failure, if it is one. */
function problemWith(status: number): string | undefined {
  if (status >= 200 && status < 300) return undefined;
  if (status >= 300 && status < 400) return `it answered ${status}, a redirect, which is never followed`;
  return `it answered ${status}`;
}

/** Rejects with a reason for the user. It never names the address, whose path or query may hold a key. */
export async function postJson(address: string, payload: object, timeoutMs = POST_TIMEOUT_MS): Promise<void> {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol !== 'https:') throw new Error('it is not an https:// address');
  const body = Buffer.from(JSON.stringify(payload));
  const headers = { 'Content-Type': 'application/json', 'Content-Length': body.length };
  const signal = AbortSignal.timeout(timeoutMs);
  const status = await new Promise<number>((resolve, reject) => {
    const post = request(url, { method: 'POST', headers, signal }, (response) => {
      resolve(response.statusCode ?? 0);
      response.destroy();
    });
    post.on('error', ({ message, code }: NodeJS.ErrnoException) => {
      const late = `no answer came in ${timeoutMs / 1000} seconds`;
      // When every address of a host refuses, Node's error has a code and no message.
      reject(new Error(signal.aborted ? late : message || code));
    });
    post.end(body);
  });
  const problem = problemWith(status);
  if (problem) throw new Error(problem);
}
