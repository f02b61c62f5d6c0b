import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { BridgeError } from '../../../src-shared/errors';
import { Peer } from '../../../src-shared/peer';
import { seeded } from '../../rig/random';

/** Two peers joined by JSON text. `hang` ends only when its job is stopped. */
function joined() {
  const frames = [];
  const jobs = [];
  const handlers = {
    echo: ({ value }) => value,
    refuse: () => Promise.reject(new BridgeError('TOO_LARGE', 'Pick less.')),
    crash: () => assert.fail('broken'),
    hang: (_, job) => {
      jobs.push(job);
      return new Promise((_, reject) =>
        job.signal.addEventListener('abort', () => reject(job.signal.reason)),
      );
    },
  };
  const to = (other) => (message) => {
    const text = JSON.stringify(message);
    // The cap turns an endless exchange into a failed assertion.
    if (frames.push(JSON.parse(text)) < 5000) queueMicrotask(() => other().receiveText(text));
  };
  const client = new Peer(
    to(() => server),
    handlers,
  );
  const server = new Peer(
    to(() => client),
    handlers,
  );
  return { client, server, frames, jobs };
}

test('either side may ask, and equal ids do not cross', async () => {
  const { client, server } = joined();
  const asked = [
    client.ask('echo', { value: 'a' }),
    server.ask('echo', { value: 'b' }),
    client.ask('echo', { value: 0 }),
  ];
  assert.deepEqual(await Promise.all(asked), ['a', 'b', 0]);
});

test('a handler that returns nothing still answers', async () => {
  assert.equal(await joined().client.ask('echo', {}, { silenceMs: 1000 }), null);
});

test('every failure has a code', async () => {
  const { client } = joined();
  await assert.rejects(client.ask('refuse', {}), { code: 'TOO_LARGE', message: 'Pick less.' });
  await assert.rejects(client.ask('crash', {}), { code: 'INTERNAL_ERROR', message: 'broken' });
  await assert.rejects(client.ask('echo', []), { code: 'INVALID_REQUEST' });
  for (const method of ['nope', 'constructor', '__proto__']) {
    await assert.rejects(client.ask(method, {}), { code: 'UNKNOWN_METHOD' });
  }
  const waiting = client.ask('hang', {});
  client.receive({ id: 7, error: {} });
  await assert.rejects(waiting, { code: 'INTERNAL_ERROR', message: /no reason/ });
  await assert.rejects(new Peer(() => assert.fail('gone'), {}).ask('echo', {}), { code: 'DISCONNECTED' });
});

test('cancelling stops that work on the other side, and no other', async () => {
  const { client, jobs } = joined();
  const controller = new AbortController();
  const [first, second] = [client.ask('hang', {}, { signal: controller.signal }), client.ask('hang', {})];
  controller.abort();
  await assert.rejects(first, { code: 'CANCELLED' });
  await assert.rejects(client.ask('hang', {}, { signal: controller.signal }), { code: 'CANCELLED' });
  assert.deepEqual(
    jobs.map(({ signal }) => signal.aborted),
    [true, false],
  );
  client.close('Done.');
  await assert.rejects(second);
});

test('progress reaches the asker and puts off the timeout, and silence ends the request', async (t) => {
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const { client, jobs } = joined();
  const heard = [];
  const asked = client.ask('hang', {}, { silenceMs: 1000, progress: (message) => heard.push(message) });
  await setImmediate();
  for (const message of ['one', 'two', 'three']) {
    t.mock.timers.tick(900);
    jobs[0].progress(message);
    await setImmediate();
  }
  assert.deepEqual(heard, ['one', 'two', 'three']);
  t.mock.timers.tick(1000);
  await assert.rejects(asked, { code: 'TIMED_OUT' });
  assert.ok(jobs[0].signal.aborted);
});

test('closing fails what waits, stops what runs, and starts nothing more', async () => {
  const { client, server, frames, jobs } = joined();
  const [ours, theirs] = [client.ask('hang', {}), server.ask('hang', {})];
  await setImmediate();
  client.close('VS Code has closed.');
  server.close('The browser has closed.');
  await assert.rejects(ours, { code: 'DISCONNECTED', message: 'VS Code has closed.' });
  await assert.rejects(theirs, { code: 'DISCONNECTED' });
  await assert.rejects(client.ask('echo', {}), { code: 'DISCONNECTED' });
  server.receive({ id: 9, method: 'hang' });
  assert.deepEqual(
    jobs.map(({ signal }) => signal.aborted),
    [true, true],
  );
  assert.equal(frames.length, 2);
});

test('too many running requests are refused until some end', async () => {
  const { client, server } = joined();
  for (let id = 0; id < 2000; id++) server.receive({ id: `r${id}`, method: 'hang' });
  await assert.rejects(client.ask('echo', {}), { code: 'BUSY' });
  server.receive({ method: 'cancel', params: { id: 'r0' } });
  await setImmediate();
  assert.equal(await client.ask('echo', { value: 1 }), 1);
});

test('a frame that is no request is refused, by its id when it has one', () => {
  const { server, frames } = joined();
  for (const text of ['{', 'null', '[]', '{"id":{},"method":"echo"}', '{"id":"a","method":5}'])
    server.receiveText(text);
  assert.deepEqual(
    frames.map(({ id }) => id),
    [null, null, null, null, 'a'],
  );
  assert.ok(frames.every(({ error }) => error.code === 'INVALID_REQUEST'));
});

test('any frame draws one reply at most, which draws none', async () => {
  const { client, server, frames } = joined();
  const values = [
    undefined,
    undefined,
    null,
    1,
    'echo',
    'cancel',
    'progress',
    [],
    {},
    { id: 1, message: 5 },
    true,
  ];
  for (let seed = 1; seed <= 3000; seed++) {
    const random = seeded(seed);
    const fields = ['id', 'method', 'params', 'result', 'error'].map((key) => [key, random.pick(values)]);
    const text = JSON.stringify(Object.fromEntries(fields));
    server.receiveText(random.next() < 0.1 ? text.slice(0, random.int(text.length)) : text);
    await setImmediate();
    assert.ok(frames.splice(0).length <= 1, text);
  }
  assert.equal(await client.ask('echo', { value: 'alive' }), 'alive');
});
