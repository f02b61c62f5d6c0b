import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  cutsIn,
  exceptionText,
  scopesToRead,
  Watches,
  withEscapes,
} from '../../../../src-vscode/activity/debug-values';

function read(names, outerScopes = 1) {
  const { own, outer } = scopesToRead(
    names.map((name) => ({ name })),
    outerScopes,
  );
  return [own, outer].map((scopes) => scopes.map(({ name }) => name));
}

test('the function’s scopes are read however many blocks lie within, and then the nearest outer ones', () => {
  assert.deepEqual(read(['Block', 'Block', 'Local: f', 'Closure', 'Module', 'Global']), [
    ['Block', 'Block', 'Local: f'],
    ['Closure'],
  ]);
  assert.deepEqual(read(['Arguments', 'Locals', 'Globals']), [['Arguments', 'Locals'], []]);
  assert.deepEqual(read(['Module', 'Global'], 0), [['Module'], []]);
  const [own] = read([...Array(30).fill('Block'), 'Local']);
  assert.deepEqual([own.length, own.at(-1)], [12, 'Local']);
});

test('characters that cannot be seen are written as escapes', () => {
  assert.equal(withEscapes("'a\r\n\tb\0\u00a0é '"), String.raw`'a\r\n\tb\u0000\u00a0é '`);
  assert.equal(withEscapes("'C:\\\\new\n'"), String.raw`'C:\\new\n'`);
});

test('an exception has its type and message once, wherever the debugger puts them', () => {
  for (const info of [
    { exceptionId: 'KeyError: price' },
    { exceptionId: 'KeyError', description: 'price' },
    { exceptionId: 'KeyError', description: 'KeyError: price' },
    { exceptionId: 'KeyError', details: { message: 'price' } },
  ]) {
    assert.equal(exceptionText(info), 'KeyError: price');
  }
});

test('a watch that fails has its message, wherever the debugger puts it', () => {
  for (const failure of [
    { message: 'No x in {y}' },
    { body: { result: 'No x in {y}' } },
    { message: 'evaluate', body: { error: { format: 'No {name} in {y}', variables: { name: 'x' } } } },
  ]) {
    const watches = new Watches();
    watches.onRequest(1, 'x', 1, 0);
    watches.onResponse({ request_seq: 1, success: false, ...failure });
    assert.deepEqual(watches.valuesIn(1), [['x', { text: 'No x in {y}', hasFailed: true }]]);
  }
});

test('whatever a cap took from a pause is named', () => {
  const pause = (variable, omitted = 0) => ({
    scopes: [{ variables: [variable], omitted }],
    unreadScopes: ['Global'],
    watches: [],
  });
  assert.deepEqual(cutsIn(pause({ children: [{}], omitted: 0 })), []);
  assert.deepEqual(cutsIn(pause({ children: [{ isCut: true }] })), ['parts of long values']);
  assert.deepEqual(cutsIn({ ...pause({}, 3), moreFrames: true }), ['the outer frames', 'some variables']);
});

test('the watches are those of the last round, in the frame that it was for', () => {
  const watches = new Watches();
  let seq = 0;
  function round(time, frameId, ...expressions) {
    for (const expression of expressions) {
      watches.onRequest(++seq, expression, frameId, time);
      watches.onResponse({ request_seq: seq, success: true, body: { result: 'value' } });
    }
    return watches.valuesIn(1).map(([expression]) => expression);
  }
  assert.deepEqual(round(0, 1, 'a', 'b', 'c'), ['a', 'b', 'c']);
  assert.deepEqual(round(10, 1, 'b', 'c'), ['b', 'c']);
  assert.deepEqual(round(5000, 1, 'renamed', 'c'), ['renamed', 'c']);
  assert.deepEqual(round(5010, 2, 'other'), []);
});
