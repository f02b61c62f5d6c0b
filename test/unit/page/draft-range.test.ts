import assert from 'node:assert/strict';
import { test } from 'node:test';
import { locate } from '../../../src-chrome/page/message/draft-range';

const spot = { draft: 'fix @auth now', start: 4, end: 9 };

test('a spot is followed through typing after it, before it, or both', () => {
  assert.equal(locate(spot, 'fix @auth now, please'), 4);
  assert.equal(locate(spot, 'please fix @auth now'), 11);
  assert.equal(locate(spot, 'do fix @auth soon'), 7);
});

test('a space that the browser made no-break is still a space', () => {
  assert.equal(locate({ draft: 'a @b c', start: 2, end: 6 }, 'a\u00a0@b\u00a0c d'), 2);
});

test('a spot that was edited, sent, or can no longer be told from its twin is gone', () => {
  assert.equal(locate(spot, 'fix @au now'), undefined);
  assert.equal(locate(spot, ''), undefined);
  assert.equal(locate(spot, 'do @auth or @auth?'), undefined);
  assert.equal(locate({ draft: 'a @x b @x c', start: 2, end: 4 }, 'b @x'), undefined);
});

test('a bare caret is followed while one side of it is unchanged', () => {
  const caret = { draft: 'ab cd', start: 2, end: 2 };
  assert.equal(locate(caret, 'xab cd'), 3);
  assert.equal(locate(caret, 'xab cdx'), undefined);
});
