import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertPinned } from './pinned';

const PINNED = {
  size: '{{number}}',
  tag: '<a id="{{id}}">.',
  words: '<a>\n{{lines}}\n</a>',
  note: null,
  order: [{ n: 1 }, { n: 2 }],
  kinds: { $including: ['file'] },
};
const LATER = {
  size: 7,
  tag: '<a id="x-1">.',
  words: '<a>\none\ntwo\n</a>',
  note: null,
  order: [{ n: 1, added: true }, { n: 2 }],
  kinds: ['added', 'file'],
  added: true,
};

test('a fixture admits additions, and no loss or change', () => {
  assertPinned(LATER, PINNED);
  const changes = [
    { size: '7' },
    { tag: '<a id="x-1">!' },
    { tag: '<a id="x-1">.\n' },
    { words: '<a>\none\ntwo\n</b>' },
    { note: undefined },
    { order: [{ n: 2 }, { n: 1 }] },
    { order: [{ n: 1 }] },
    { order: [{ n: 1 }, { n: 2 }, { n: 3 }] },
    { kinds: ['added'] },
  ];
  for (const change of changes) {
    assert.throws(() => assertPinned({ ...LATER, ...change }, PINNED), assert.AssertionError);
  }
});
