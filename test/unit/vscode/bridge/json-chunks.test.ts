import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CHUNK_CHARS, jsonChunks } from '../../../../src-vscode/bridge/outbox';
import { ChunkedText } from '../../../../src-vscode/text/chunked-text';

const overTheWire = (value) =>
  JSON.parse(Buffer.concat(Array.from(jsonChunks(value), (chunk) => Buffer.from(chunk))).toString());

test('the chunks of a small message are its JSON', () => {
  const message = { id: 1, result: { gone: undefined, 'a"b': null, empty: {}, items: [{ x: '\n' }, 2] } };
  assert.equal([...jsonChunks(message)].join(''), JSON.stringify(message));
});

test('a long text survives a cut at any character, and comes in short chunks', () => {
  for (let shift = 0; shift < 8; shift++) {
    const message = { result: { text: 'x'.repeat(shift) + '🙂"\\\n字\ud800a'.repeat(CHUNK_CHARS) } };
    assert.deepEqual(overTheWire(message), message);
    assert.ok([...jsonChunks(message)].every((chunk) => chunk.length < 3 * CHUNK_CHARS));
  }
});

test('a long list keeps its items and their order', () => {
  for (const length of [200, 201, 400, 1001]) {
    const message = { items: Array.from({ length }, (_, index) => ({ index })) };
    assert.deepEqual(overTheWire(message), message);
  }
});

test('a text in chunks is written as the joined text', () => {
  const chunks = ['a "b"\n', '', '字'.repeat(CHUNK_CHARS + 1), '\ud83d', '\ude00'];
  const block = { files: 2, text: new ChunkedText(chunks) };
  const expected = { files: 2, text: chunks.join('') };
  assert.deepEqual(JSON.parse([...jsonChunks({ block })].join('')), { block: expected });
  assert.equal(String(block.text), expected.text);
});
