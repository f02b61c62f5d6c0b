import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Job } from '../../../src-vscode/pace';

let now = 0;

/** A job that has begun, whose `pauseAfter` moves the clock on and pauses. */
async function begunJob(t) {
  t.mock.method(performance, 'now', () => now);
  const heard = [];
  const job = new Job({ signal: new AbortController().signal, progress: (message) => heard.push(message) });
  function pauseAfter(ms, doing?) {
    now += ms;
    return job.pause(doing);
  }
  await pauseAfter(1000);
  return { job, heard, pauseAfter };
}

test('only work that lasts reports its progress, and not at every pause', async (t) => {
  const { heard, pauseAfter } = await begunJob(t);
  await pauseAfter(10, 'early');
  await pauseAfter(1000, 'late');
  await pauseAfter(10, 'just after');
  assert.deepEqual(heard, ['late']);
});

test('a pause with nothing to say reports how far the work around it is', async (t) => {
  const { job, heard, pauseAfter } = await begunJob(t);
  await pauseAfter(1000);
  let done = 1;
  job.describe(() => `Read ${done}`);
  await pauseAfter(1000);
  done++;
  await pauseAfter(1000);
  await pauseAfter(1000, 'Measuring');
  assert.deepEqual(heard, ['Read 1', 'Read 2', 'Measuring']);
});
