import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  afterReturn,
  afterSend,
  partFits,
  planSplit,
  splitToOffer,
  withSplit,
} from '../../../src-chrome/page/message/splits';
import { block } from './samples';

const here = { address: 'c/1' };
const elsewhere = { address: 'c/2' };

/** Its parts hold the blocks `a-1`, `a-2` and so on, for the title `a`. */
function splitOf(title, length, changes = {}) {
  const parts = Array.from({ length }, (_, index) => [block(`${title}-${index + 1}`)]);
  return {
    id: Symbol(),
    conversation: here,
    title,
    maxBytes: 10_000,
    parts,
    next: 0,
    fillingIds: [],
    ...changes,
  };
}

function offered(splits, blockIds = [], where = here) {
  const split = splitToOffer(splits, where, blockIds);
  return split && `${split.title} ${split.next + 1}`;
}

test('parts leave room for the draft and for a few more words', () => {
  assert.deepEqual(planSplit('', 10_000), { partBytes: 9500, startsNow: true });
  assert.deepEqual(planSplit('w'.repeat(5000), 10_000), { partBytes: 4500, startsNow: true });
});

test('parts start with the next message when the draft takes more than half of this one', () => {
  assert.deepEqual(planSplit('w'.repeat(5001), 10_000), { partBytes: 9500, startsNow: false });
  assert.equal(planSplit('日'.repeat(2000), 10_000).startsNow, false);
});

test('parts are never tiny, however little the site has taken', () => {
  assert.equal(planSplit('', 40).partBytes, 1024);
});

test('a part goes in beside a few words, and beside more only within the site’s limit', () => {
  assert.ok(partFits(500, 9900, 10_000));
  assert.ok(partFits(501, 9499, 10_000));
  assert.ok(!partFits(501, 9500, 10_000));
  assert.ok(partFits(50_000, 9500, Infinity));
});

test('each part is offered once the one before has been sent, until none is left', () => {
  let splits = afterSend([splitOf('a', 3)], here, ['a-1']);
  assert.equal(offered(splits, ['unrelated']), 'a 2');
  assert.equal(offered(splits, ['a-2']), undefined);
  splits = afterSend(splits, here, ['unrelated', 'a-2']);
  assert.equal(offered(splits), 'a 3');
  splits = afterSend(splits, here, ['a-3']);
  assert.equal(offered(splits), undefined);
  assert.deepEqual(afterSend(splits, here, ['unrelated']), []);
});

test('a part that leaves the draft with no send is offered again', () => {
  const splits = [splitOf('a', 2)];
  assert.equal(offered(splits, ['a-1']), undefined);
  assert.equal(offered(afterSend(splits, here, ['unrelated'])), 'a 1');
});

test('nothing is offered beside a sent part that the site has put back in the draft', () => {
  assert.equal(offered(afterSend([splitOf('a', 2)], here, ['a-1']), ['a-1']), undefined);
});

test('a part that a failed send has put back is owed again', () => {
  const [sent] = afterSend([splitOf('a', 2)], here, ['a-1']);
  assert.equal(offered([afterReturn(sent, ['a-1'])]), 'a 1');
  assert.equal(offered([afterReturn(sent, ['unrelated'])]), 'a 2');
  const [finished] = afterSend([sent], here, ['a-2']);
  assert.equal(offered([afterReturn(finished, ['a-2'])]), 'a 2');
});

test('of a part with two blocks, the one that was not sent is still owed', () => {
  const [split] = afterSend([splitOf('a', 0, { parts: [[block('x'), block('y')]] })], here, ['x']);
  assert.deepEqual([split.next, split.parts], [0, [[block('y')]]]);
});

test('a split that starts with the next message waits for the blocks of this one to leave', () => {
  const splits = [splitOf('a', 2, { fillingIds: ['earlier'] })];
  assert.equal(offered(splits, ['earlier']), undefined);
  assert.equal(offered(splits), 'a 1');
});

test('a second split waits until the first has finished', () => {
  const splits = withSplit(afterSend([splitOf('a', 2)], here, ['a-1']), splitOf('b', 1));
  assert.equal(offered(splits), 'a 2');
  assert.equal(offered(afterSend(splits, here, ['a-2'])), 'b 1');
});

test('splitting a Source again replaces a split of it that was never begun, and no other', () => {
  assert.equal(withSplit([splitOf('a', 2)], splitOf('a', 2)).length, 1);
  assert.equal(withSplit([splitOf('a', 2, { next: 1 })], splitOf('a', 2)).length, 2);
  assert.equal(withSplit([splitOf('a', 2, { conversation: elsewhere })], splitOf('a', 2)).length, 2);
});

test('parts are offered only in their own conversation', () => {
  const first = afterSend([splitOf('a', 2)], here, ['a-1']);
  assert.equal(offered(first, [], elsewhere), undefined);
  const both = afterSend(withSplit(first, splitOf('b', 2, { conversation: elsewhere })), elsewhere, ['b-1']);
  assert.deepEqual([offered(both), offered(both, [], elsewhere)], ['a 2', 'b 2']);
});

test('a first part that is carried to another conversation starts there, and a later one is still owed', () => {
  assert.equal(offered(afterSend([splitOf('a', 2)], elsewhere, ['a-1']), [], elsewhere), 'a 2');
  assert.equal(offered(afterSend([splitOf('a', 3, { next: 1 })], elsewhere, ['a-2'])), 'a 2');
});
