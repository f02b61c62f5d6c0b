import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import {
  connectedWindows,
  gatherAnswers,
  mergeAnswers,
  whyNotConnected,
} from '../../../src-chrome/page/tab/ask-windows';
import { workspace } from './samples';

test('results keep the order of the windows, and are incomplete while one is silent', () => {
  const merged = mergeAnswers([{ result: 'a' }, undefined, { result: 'c' }]);
  assert.deepEqual(merged, { results: ['a', 'c'], errors: [], complete: false });
});

test('an error is an answer too, and the same error is said once', () => {
  const merged = mergeAnswers([{ error: 'Busy.' }, { result: 'b' }, { error: 'Busy.' }]);
  assert.deepEqual(merged, { results: ['b'], errors: ['Busy.'], complete: true });
});

test('the window that had the focus last comes first, and another’s error is not shown', () => {
  const older = workspace({ focusedAt: 1 });
  const newer = workspace({ focusedAt: 2 });
  const answers = mergeAnswers([{ result: older }, { error: 'Gone.' }, { result: newer }]);
  assert.deepEqual(connectedWindows(answers), { windows: [newer, older] });
});

test('an error is the problem only once no window is left to answer', () => {
  assert.equal(connectedWindows(mergeAnswers([{ error: 'Gone.' }, undefined])), undefined);
  assert.deepEqual(connectedWindows(mergeAnswers([{ error: 'Gone.' }])), { windows: [], problem: 'Gone.' });
});

test('with no window the ports are named, and Reconnect when one of them refused us', () => {
  assert.match(whyNotConnected({ firstPort: 30001, foreign: [], silent: [] }), /ports 30001 to 30010\.$/);
  assert.match(whyNotConnected({ firstPort: 30001, foreign: [30001], silent: [] }), /press Reconnect/);
});

test('a silent port is said to be silent, and the user is not told to start what may be running', () => {
  const why = whyNotConnected({ firstPort: 30001, foreign: [], silent: [30002] });
  assert.match(why, /Port 30002 is open but has not answered/);
  assert.doesNotMatch(why, /Start it|Reconnect/);
});

describe('answers are passed on', () => {
  /** Three windows that answer when told to, and a clock that moves when told to. */
  function threeWindows(t) {
    t.mock.timers.enable({ apis: ['setTimeout'] });
    const settlers = [];
    const requests = [0, 1, 2].map(
      () => new Promise((resolve, reject) => settlers.push({ resolve, reject })),
    );
    const asking = new AbortController();
    const updates = [];
    gatherAnswers(requests, asking.signal, ({ results, errors }) =>
      updates.push([...results, ...errors].join()),
    );
    const settled = () => new Promise(setImmediate);
    return {
      updates,
      asking,
      answer(index, answer) {
        if (answer instanceof Error) settlers[index].reject(answer);
        else settlers[index].resolve(answer);
        return settled();
      },
      wait(ms) {
        t.mock.timers.tick(ms);
        return settled();
      },
    };
  }

  test('once, with no wait, when every window is quick', async (t) => {
    const { updates, answer, wait } = threeWindows(t);
    await answer(2, 'c');
    await answer(1, new Error('Busy.'));
    await answer(0, 'a');
    assert.deepEqual(updates, ['a,c,Busy.']);
    await wait(1000);
    assert.equal(updates.length, 1);
  });

  test('without a slow window after a moment, and again as each later one answers', async (t) => {
    const { updates, answer, wait } = threeWindows(t);
    await answer(1, 'b');
    assert.deepEqual(updates, []);
    await wait(150);
    await answer(0, 'a');
    await answer(2, 'c');
    assert.deepEqual(updates, ['b', 'a,b', 'a,b,c']);
  });

  test('never after the request has been dropped', async (t) => {
    const { updates, asking, answer, wait } = threeWindows(t);
    await answer(0, 'a');
    asking.abort();
    await wait(1000);
    await answer(1, 'b');
    await answer(2, 'c');
    assert.deepEqual(updates, []);
  });
});
