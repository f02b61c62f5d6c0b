import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { test } from 'node:test';
import {
  earlierText,
  GONE,
  keepBlock,
  keyOf,
  noteFile,
  restoreBlock,
} from '../../../../src-vscode/changes/sent-blocks';
import { sentIn as sentInIds } from '../../../../src-vscode/changes/sent-so-far';

const sentIn = (blockIds, more = {}) => sentInIds({ blockIds, ...more });

/** A workspace of its own, since the record of blocks lasts from test to test. */
function workspace() {
  const root = `file:///${randomUUID()}`;
  const file = (path, text, more = {}) =>
    noteFile({ root, path, ...more }, { text }, { text, isMasked: true });
  function block(files, more = {}) {
    const id = randomUUID();
    keepBlock(id, { files, madeAt: Date.now(), ...more });
    return id;
  }
  function accept(beforeByPath, more = {}) {
    const files = Object.entries(beforeByPath).map(([path, before]) => ({
      ...(before === undefined ? { root, path, digest: GONE } : { ...file(path, before), basis: 'parts' }),
      proposed: 'of the new text',
    }));
    return block(files, { review: { isOpen: false, isUndone: false }, ...more });
  }
  return { root, file, block, accept };
}

const textsSentIn = (ids) =>
  Object.fromEntries(sentIn(ids).files.map((file) => [file.path, earlierText(file)?.text]));
const snippet = (first, last) => ({ lines: [first, last], pickedLines: `${first}-${last}` });

test('of each file the last version counts, and only from the blocks that were sent', () => {
  const { file, block } = workspace();
  const first = block([file('a', 'a1'), file('b', 'b1')]);
  const second = block([file('a', 'a2')]);
  block([file('b', 'never sent')]);
  assert.deepEqual(textsSentIn([first, second]), { a: 'a2', b: 'b1' });
  assert.deepEqual(textsSentIn([second, first]), { a: 'a1', b: 'b1' });
});

test('each snippet is followed by itself, until its file is sent whole', () => {
  const { file, block } = workspace();
  const moved = { lines: [3, 4], pickedLines: '1-2' };
  const ids = [snippet(1, 2), snippet(5, 6), moved].map((lines) => block([file('a', 'text', lines)]));
  assert.deepEqual(
    sentIn(ids).files.map(({ lines }) => lines),
    [
      [3, 4],
      [5, 6],
    ],
  );
  assert.equal(sentIn(ids).wholeKeys.size, 0);
  const whole = file('a', 'text');
  assert.deepEqual(sentIn([block([whole]), ...ids]).files, [whole]);
});

test('a whole file is kept as it was sent, and a snippet with the raw text around it', () => {
  const { root } = workspace();
  const raw = { text: 'key = secret\nlimit = 1\n' };
  const masked = { text: 'key = [masked]\nlimit = 1\n', isMasked: true };
  assert.deepEqual(earlierText(noteFile({ root, path: 'a' }, raw, masked)), masked);
  const lines = noteFile({ root, path: 'a', ...snippet(2, 2) }, raw, { text: 'limit = 1\n', isMasked: true });
  assert.deepEqual(earlierText(lines), { ...raw, isMasked: false });
});

test('a folder counts by its last block, and a file that was ever picked by name stays so', () => {
  const { root, file, block } = workspace();
  const group = { kind: 'folder', uri: root };
  const named = file('a', 'a');
  const { groups, namedKeys, since } = sentIn([
    block([named], { isNamed: true, madeAt: 10 }),
    block([file('a', 'a'), file('b', 'b')], { group, madeAt: 20 }),
    block([], { group, madeAt: 40 }),
  ]);
  assert.deepEqual(
    groups.map(({ source, block }) => [source, block.madeAt]),
    [[group, 40]],
  );
  assert.deepEqual([[...namedKeys], since], [[keyOf(named)], 10]);
});

test('an unknown block is named until it is restored, in any number of parts and repeats', () => {
  const { root } = workspace();
  const id = randomUUID();
  assert.deepEqual(sentIn([id]).unknownIds, [id]);
  for (const path of ['a', 'b', 'a']) {
    restoreBlock(id, { roots: [{ root, prefix: '', files: [{ path, digest: 'lost' }] }], madeAt: 1 });
  }
  assert.deepEqual(sentIn([id]).knownIds, [id]);
  assert.deepEqual(textsSentIn([id]), { a: undefined, b: undefined });
});

test('the files of an accepted reply are followed from before it, unless they were sent', () => {
  const { file, block, accept } = workspace();
  const ids = [
    block([file('sent', 'as sent')]),
    accept({ sent: 'later', edited: 'before', made: undefined }),
  ];
  assert.deepEqual(textsSentIn(ids), { sent: 'as sent', edited: 'before', made: undefined });
  assert.equal(sentIn(ids).files.at(-1).digest, GONE);
});

test('a reply from the clipboard adds its new files only where it edited a sent one', () => {
  const { file, block, accept } = workspace();
  const [withA, withB] = [block([file('a', 'a')]), block([file('b', 'b')])];
  accept({ a: 'a', private: 'not for the chat', made: undefined });
  accept({ a: 'a', 'of another conversation': undefined }, { isClaimed: true });
  assert.deepEqual(Object.keys(textsSentIn([withA])), ['a', 'made']);
  assert.deepEqual(Object.keys(textsSentIn([withB])), ['b']);
  const afterwards = block([file('a', 'a')], { madeAt: Date.now() + 1000 });
  assert.deepEqual(Object.keys(textsSentIn([afterwards])), ['a']);
});

test('a reply’s edits to a file that was sent in part are followed in the whole of it, once', () => {
  const { file, block, accept } = workspace();
  const lines = block([file('a', 'text', snippet(1, 2))]);
  const followed = (before) => sentIn([lines, accept({ a: before }, { isClaimed: true })]);
  assert.deepEqual(
    followed('text').files.map(({ basis }) => basis),
    ['parts'],
  );
  assert.deepEqual(
    followed('other').files.map(({ lines }) => lines),
    [undefined, [1, 2]],
  );
  assert.equal(followed('text').wholeKeys.size, 0);
});

test('a block that was edited gives no version and no folder, and one that is gone spoils its patches', () => {
  const { root, file, block } = workspace();
  const whole = block([file('a', 'a1')]);
  const trimmed = block([file('a', 'a2'), file('b', 'b1')], { group: { kind: 'folder', uri: root } });
  const sent = sentIn([whole, trimmed], { editedIds: [trimmed] });
  assert.deepEqual([sent.files.map(({ blockId }) => blockId), sent.groups], [[whole], []]);
  assert.deepEqual(
    sent.unfollowed.map(({ path }) => path),
    ['b'],
  );

  const patch = block([{ ...file('a', 'a2'), basis: 'patch' }]);
  const lacks = (...ids) => sentIn(ids, { goneIds: [whole] }).lacking.has(sentIn(ids).files[0]);
  assert.deepEqual([lacks(whole, patch), lacks(whole, patch, block([file('a', 'a3')]))], [true, false]);
});

test('past the memory limit the text that was sent longest ago is dropped', () => {
  const { file } = workspace();
  const [oldest, sentAgain] = [file('oldest', 'oldest'), file('again', 'again')];
  for (let n = 0; n < 54; n++) {
    file(`bulk${n}`, String(n).padEnd(1_000_000));
    if (n === 27) file('again', 'again');
  }
  assert.deepEqual([earlierText(oldest), earlierText(sentAgain)?.text], [undefined, 'again']);
});
