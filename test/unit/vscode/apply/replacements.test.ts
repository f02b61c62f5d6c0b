import assert from 'node:assert/strict';
import { test } from 'node:test';
import { replacements } from '../../../../src-vscode/apply/place/splices';
import { seeded } from '../../../rig/random';

function offsetOf(text, { line, character }) {
  const lines = text.split('\n');
  assert.ok(character <= lines[line].length);
  return lines.slice(0, line).reduce((sum, { length }) => sum + length + 1, character);
}

test('only what differs is replaced', () => {
  assert.deepEqual(replacements('a\ntimeout: 5 s\nb\n', 'a\ntimeout: 30 s\nb\n'), [
    { start: { line: 1, character: 9 }, end: { line: 1, character: 10 }, text: '30' },
  ]);
  assert.deepEqual(replacements('same\n', 'same\n'), []);
});

test('the replacements turn any text into any other, and cut no character in two', () => {
  const random = seeded(1);
  const pieces = ['a', 'b', '\n', '\n', '😀', '😁', '🈀'];
  for (let round = 0; round < 5000; round++) {
    const before = random.text(pieces, 12);
    const after = random.text(pieces, 12);
    let text = before;
    for (const { start, end, text: inserted } of replacements(before, after).toReversed()) {
      const parts = [text.slice(0, offsetOf(before, start)), inserted, text.slice(offsetOf(before, end))];
      assert.ok(parts.every((part) => part.isWellFormed()));
      text = parts.join('');
    }
    assert.equal(text, after);
  }
});
