import assert from 'node:assert/strict';
import { test } from 'node:test';
import { rangeOfLines } from '../../../../src-vscode/text/lines';

const TEXT = 'one\ntwo\nthree\n';

function selected(lines, text = TEXT) {
  const { range, endLine } = rangeOfLines(text, lines);
  return [text.slice(...range), endLine];
}

test('whole lines come with their line ends', () => {
  assert.deepEqual(selected({ startLine: 1, endLine: 2 }), ['one\ntwo\n', 2]);
  assert.deepEqual(selected({ startLine: 2, endLine: 2 }, 'one\ntwo'), ['two', 2]);
});

test('the end column is the first that is left out', () => {
  assert.deepEqual(selected({ startLine: 1, startColumn: 2, endLine: 3, endColumn: 3 }), ['ne\ntwo\nth', 3]);
});

test('lines and columns past the end stop at the end', () => {
  assert.deepEqual(selected({ startLine: 3, endLine: 99, endColumn: 2 }), ['three\n', 3]);
  assert.deepEqual(selected({ startLine: 1, endLine: 1, endColumn: 99 }), ['one', 1]);
});

test('a first line past the end gives the number of lines', () => {
  for (const line of [4, 9])
    assert.deepEqual(rangeOfLines(TEXT, { startLine: line, endLine: line }), { lineCount: 3 });
});
