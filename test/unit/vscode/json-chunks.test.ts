import assert from 'node:assert/strict';
import { test } from 'node:test';
import { withJoinedText } from '../../../src-vscode/chunked-text';
import { jsonPieces, PIECE_CHARS } from '../../../src-vscode/bridge/json-chunks';

const overTheWire = (value) =>
  JSON.parse(Buffer.concat(Array.from(jsonPieces(value), (piece) => Buffer.from(piece))).toString());

test('the pieces of a small message are its JSON', () => {
  const message = { id: 1, result: { gone: undefined, 'a"b': null, empty: {}, items: [{ x: '\n' }, 2] } };
  assert.equal([...jsonPieces(message)].join(''), JSON.stringify(message));
});

test('a long text survives a cut at any character, and comes in short pieces', () => {
  for (let shift = 0; shift < 8; shift++) {
    const message = { result: { text: 'x'.repeat(shift) + '🙂"\\\n字\ud800a'.repeat(PIECE_CHARS) } };
    assert.deepEqual(overTheWire(message), message);
    assert.ok([...jsonPieces(message)].every((piece) => piece.length < 3 * PIECE_CHARS));
  }
});

test('a long list keeps its items and their order', () => {
  for (const length of [200, 201, 400, 1001]) {
    const message = { items: Array.from({ length }, (_, index) => ({ index })) };
    assert.deepEqual(overTheWire(message), message);
  }
});

test('a text in parts is written as the joined text', () => {
  const parts = ['a "b"\n', '', '字'.repeat(PIECE_CHARS + 1), '\ud83d', '\ude00'];
  const block = withJoinedText({ files: 2 }, parts);
  const expected = { files: 2, text: parts.join('') };
  assert.deepEqual(JSON.parse([...jsonPieces({ block })].join('')), { block: expected });
  assert.deepEqual({ ...block }, expected);
});
