import assert from 'node:assert/strict';
import { test } from 'node:test';
import { describeWork, rest } from '../../../src-vscode/pace';

/** A job that has begun, whose `restAfter` moves the clock on and rests. */
async function begunJob(t) {
  let now = 0;
  t.mock.method(performance, 'now', () => now);
  const heard = [];
  const job = { signal: new AbortController().signal, progress: (message) => heard.push(message) };
  function restAfter(ms, doing?) {
    now += ms;
    return rest(job, doing);
  }
  await restAfter(0);
  return { job, heard, restAfter };
}

test('only work that lasts reports its progress, and not at every rest', async (t) => {
  const { heard, restAfter } = await begunJob(t);
  await restAfter(10, 'early');
  await restAfter(1000, 'late');
  await restAfter(10, 'just after');
  assert.deepEqual(heard, ['late']);
});

test('a rest with nothing to say reports how far the work around it is', async (t) => {
  const { job, heard, restAfter } = await begunJob(t);
  await restAfter(1000);
  let done = 1;
  describeWork(job, () => `Read ${done}`);
  await restAfter(1000);
  done++;
  await restAfter(1000);
  await restAfter(1000, 'Measuring');
  assert.deepEqual(heard, ['Read 1', 'Read 2', 'Measuring']);
});
