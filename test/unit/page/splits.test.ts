import assert from 'node:assert/strict';
import { test } from 'node:test';
import { partFits, planSplit, Splits } from '../../../src-chrome/page/message/splits';
import { block } from './samples';

const here = { address: 'c/1' };
const elsewhere = { address: 'c/2' };
const composer = { element: { isConnected: true, ownerDocument: {} } };

/** Its parts hold the blocks `a-1`, `a-2` and so on, for the title `a`. */
function splitOf(title, length, changes = {}) {
  const parts = Array.from({ length }, (_, index) => [block(`${title}-${index + 1}`)]);
  return { conversation: here, composer, title, parts, next: 0, fillingIds: [], ...changes };
}

function tabWith(...added) {
  const splits = new Splits();
  for (const split of added) splits.add(split);
  return splits;
}

function offered(splits, blockIds = [], where = here) {
  const split = splits.offeredIn(composer, where, blockIds);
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
  const splits = tabWith(splitOf('a', 3));
  splits.noteSent(here, ['a-1']);
  assert.equal(offered(splits, ['unrelated']), 'a 2');
  assert.equal(offered(splits, ['a-2']), undefined);
  splits.noteSent(here, ['unrelated', 'a-2']);
  assert.equal(offered(splits), 'a 3');
  splits.noteSent(here, ['a-3']);
  assert.equal(offered(splits), undefined);
  splits.noteSent(here, ['unrelated']);
  splits.noteDraft(composer, ['a-3']);
  assert.equal(offered(splits), undefined);
});

test('a part that leaves the draft with no send is offered again', () => {
  const splits = tabWith(splitOf('a', 2));
  assert.equal(offered(splits, ['a-1']), undefined);
  splits.noteSent(here, ['unrelated']);
  assert.equal(offered(splits), 'a 1');
});

test('nothing is offered beside a sent part that the site has put back in the draft', () => {
  const splits = tabWith(splitOf('a', 2));
  splits.noteSent(here, ['a-1']);
  assert.equal(offered(splits, ['a-1']), undefined);
});

test('a part that a failed send has put back is owed again', () => {
  const splits = tabWith(splitOf('a', 2));
  splits.noteSent(here, ['a-1']);
  splits.noteDraft(composer, ['unrelated']);
  assert.equal(offered(splits), 'a 2');
  splits.noteDraft(composer, ['a-1']);
  assert.equal(offered(splits), 'a 1');
  splits.noteSent(here, ['a-1']);
  splits.noteSent(here, ['a-2']);
  splits.noteDraft(composer, ['a-2']);
  assert.equal(offered(splits), 'a 2');
});

test('parts move to a new composer only when their own has left the page', () => {
  for (const isConnected of [true, false]) {
    const splits = tabWith(splitOf('a', 2, { composer: { element: { ...composer.element, isConnected } } }));
    splits.noteDraft(composer, []);
    assert.equal(offered(splits), isConnected ? undefined : 'a 1');
  }
});

test('of a part with two blocks, the one that was not sent is still owed', () => {
  const split = splitOf('a', 0, { parts: [[block('x'), block('y')]] });
  tabWith(split).noteSent(here, ['x']);
  assert.deepEqual([split.next, split.parts], [0, [[block('y')]]]);
});

test('a split that starts with the next message waits for the blocks of this one to leave', () => {
  const splits = tabWith(splitOf('a', 2, { fillingIds: ['earlier'] }));
  assert.equal(offered(splits, ['earlier']), undefined);
  assert.equal(offered(splits), 'a 1');
});

test('a second split waits until the first has finished', () => {
  const splits = tabWith(splitOf('a', 2, { next: 1 }), splitOf('b', 1));
  assert.equal(offered(splits), 'a 2');
  splits.noteSent(here, ['a-2']);
  assert.equal(offered(splits), 'b 1');
});

test('splitting a Source again replaces a split of it that was never begun, and no other', () => {
  function outlastsAnother(earlier) {
    const splits = tabWith(earlier, splitOf('a', 2));
    return splits.offeredIn(composer, earlier.conversation, []) === earlier;
  }
  assert.ok(!outlastsAnother(splitOf('a', 2)));
  assert.ok(outlastsAnother(splitOf('a', 2, { next: 1 })));
  assert.ok(outlastsAnother(splitOf('a', 2, { conversation: elsewhere })));
});

test('parts are offered only in their own conversation', () => {
  const splits = tabWith(splitOf('a', 2, { next: 1 }));
  assert.equal(offered(splits, [], elsewhere), undefined);
  splits.add(splitOf('b', 2, { conversation: elsewhere }));
  splits.noteSent(elsewhere, ['b-1']);
  assert.deepEqual([offered(splits), offered(splits, [], elsewhere)], ['a 2', 'b 2']);
});

test('a first part that is carried to another conversation starts there, and a later one is still owed', () => {
  const splits = tabWith(splitOf('a', 2), splitOf('b', 3, { next: 1 }));
  splits.noteSent(elsewhere, ['a-1', 'b-2']);
  assert.deepEqual([offered(splits, [], elsewhere), offered(splits)], ['a 2', 'b 2']);
});
