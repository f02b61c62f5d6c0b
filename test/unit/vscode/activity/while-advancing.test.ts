import assert from 'node:assert/strict';
import { test } from 'node:test';
import { whileAdvancing } from '../../../../src-vscode/activity/while-advancing';

/** Work that ends when the test says so, on a clock that the test moves. */
function begin(t) {
  t.mock.timers.enable({ apis: ['setTimeout', 'Date'] });
  const work = { job: undefined, finish: undefined };
  const result = whileAdvancing(1000, 5000, (job) => {
    work.job = job;
    return new Promise((resolve) => (work.finish = resolve));
  });
  function advanceFor(ms) {
    for (let passed = 0; passed < ms; passed += 500) {
      t.mock.timers.tick(500);
      work.job.progress('Working');
    }
  }
  return { ...work, result, advanceFor };
}

test('work that reports progress is waited for', async (t) => {
  const { advanceFor, finish, result } = begin(t);
  advanceFor(4500);
  finish('answer');
  assert.equal(await result, 'answer');
});

test('work that falls silent is given up and stopped', async (t) => {
  const { advanceFor, job, result } = begin(t);
  advanceFor(2000);
  t.mock.timers.tick(1000);
  await assert.rejects(result, /No answer in time/);
  assert.ok(job.signal.aborted);
});

test('work that never ends is given up, whatever it reports', async (t) => {
  const { advanceFor, job, result } = begin(t);
  advanceFor(5000);
  await assert.rejects(result, /No answer in time/);
  assert.ok(job.signal.aborted);
});

test('work that fails gives its own error', async () => {
  await assert.rejects(
    whileAdvancing(1000, 5000, () => Promise.reject(new Error('Broken.'))),
    /Broken/,
  );
});
