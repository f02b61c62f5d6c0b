import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { test } from 'node:test';
import {
  claimReply,
  earlierText,
  GONE,
  idOfReply,
  keepBlock,
  keyOf,
  noteAccepted,
  noteFile,
  restoreBlock,
  sentIn,
} from '../../../../src-vscode/changes/sent-blocks';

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
  function accept(beforeByPath) {
    const reply = randomUUID();
    noteAccepted(
      reply,
      Object.entries(beforeByPath).map(([path, before]) => ({ file: { root, path }, before })),
    );
    return idOfReply(reply);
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
  const { groups, namedKeys, since, lastChangesAt } = sentIn([
    block([named], { isNamed: true, madeAt: 10 }),
    block([file('a', 'a'), file('b', 'b')], { group, madeAt: 20 }),
    block([], { isChanges: true, madeAt: 30 }),
    block([], { group, madeAt: 40 }),
  ]);
  assert.deepEqual(
    groups.map(({ source, block }) => [source, block.madeAt]),
    [[group, 40]],
  );
  assert.deepEqual([[...namedKeys], since, lastChangesAt], [[keyOf(named)], 10, 30]);
});

test('an unknown block is named until it is restored, in any number of parts and repeats', () => {
  const { root } = workspace();
  const [id, unaccepted] = [randomUUID(), idOfReply('nothing of it was accepted')];
  assert.deepEqual(sentIn([id, unaccepted]).unknownIds, [id]);
  for (const path of ['a', 'b', 'a']) {
    restoreBlock(id, { roots: [{ root, prefix: '', files: [{ path, digest: 'lost' }] }], madeAt: 1 });
  }
  assert.deepEqual(sentIn([id, unaccepted]).knownIds, [id, unaccepted]);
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
  claimReply(accept({ a: 'a', 'of another conversation': undefined }));
  assert.deepEqual(Object.keys(textsSentIn([withA])), ['a', 'made']);
  assert.deepEqual(Object.keys(textsSentIn([withB])), ['b']);
  const afterwards = block([file('a', 'a')], { madeAt: Date.now() + 1000 });
  assert.deepEqual(Object.keys(textsSentIn([afterwards])), ['a']);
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
