import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  afterBlockRemoved,
  afterPartInserted,
  NO_PENDING_PARTS,
  partFits,
  planSplit,
  splitToOffer,
  withOrphansMovedTo,
  withoutSplit,
  withSplit,
} from '../../../src-chrome/page/message/splits';
import { block } from './samples';

const newComposer = () => ({ element: { isConnected: true } });
const composer = newComposer();

/** Its parts hold the blocks `a-1`, `a-2` and so on, for the title `a`. */
function splitOf(title, length, where = composer) {
  const parts = Array.from({ length }, (_, index) => [block(`${title}-${index + 1}`)]);
  return { id: Symbol(), composer: where, title, maxBytes: 10_000, parts, next: 0 };
}

const started = (split) => afterPartInserted(NO_PENDING_PARTS, split);
const insertNext = (state) => afterPartInserted(state, splitToOffer(state, composer, []));

function offered(state, blockIds = [], where = composer) {
  const split = splitToOffer(state, where, blockIds);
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

test('each part is offered once the one before has left the composer, until none is left', () => {
  let state = started(splitOf('a', 3));
  assert.equal(offered(state, ['a-1']), undefined);
  assert.equal(offered(state, ['unrelated']), 'a 2');
  state = insertNext(state);
  assert.equal(offered(state, ['a-2']), undefined);
  assert.equal(offered(state), 'a 3');
  assert.equal(offered(insertNext(state)), undefined);
});

test('a split that starts with the next message waits for the blocks of this one to be sent', () => {
  const state = withSplit(NO_PENDING_PARTS, splitOf('a', 2), ['earlier']);
  assert.equal(offered(state, ['earlier']), undefined);
  assert.equal(offered(state), 'a 1');
});

test('a second split waits until the first has finished, and its last part has been sent', () => {
  let state = withSplit(started(splitOf('a', 3)), splitOf('b', 1), []);
  assert.equal(offered(state), 'a 2');
  state = insertNext(state);
  assert.equal(offered(state), 'a 3');
  state = insertNext(state);
  assert.equal(offered(state, ['a-3']), undefined);
  assert.equal(offered(state), 'b 1');
});

test('removing a part ends its split, and removing another block does not', () => {
  const state = withSplit(started(splitOf('a', 3)), splitOf('b', 1), []);
  assert.equal(offered(afterBlockRemoved(state, 'a-1')), 'b 1');
  assert.equal(offered(afterBlockRemoved(state, 'unrelated')), 'a 2');
});

test('dropping the remaining parts of one split leaves the others', () => {
  const first = splitOf('a', 3);
  const state = withSplit(started(first), splitOf('b', 1), []);
  assert.equal(offered(withoutSplit(state, first.id)), 'b 1');
});

test('parts stay with their composer while it is on the page, and then move to the next', () => {
  const old = newComposer();
  const state = started(splitOf('a', 2, old));
  assert.equal(offered(withOrphansMovedTo(state, composer)), undefined);
  old.element.isConnected = false;
  assert.equal(offered(withOrphansMovedTo(state, composer)), 'a 2');
});
