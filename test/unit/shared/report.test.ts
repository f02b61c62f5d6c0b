import assert from 'node:assert/strict';
import { test } from 'node:test';
import { encodingWarning, reportGroups, summarize } from '../../../src-shared/block/report';
import { grouped, roughly, sizeOf } from '../../../src-shared/text';

const plain = {
  tokens: 1234,
  files: 1,
  largest: [{ path: 'a.ts', tokens: 1234 }],
  leftOut: [],
  masked: [],
  guessed: [],
};
const source = { kind: 'folder', uri: 'file:///p/dist' };
const eventful = {
  ...plain,
  files: 1200,
  leftOut: [{ path: 'dist/', reason: 'ignored', source }],
  moreLeftOut: 1500,
  masked: [
    { path: 'a.ts', kind: 'npm token', count: 2 },
    { path: 'b.ts', kind: 'private key', count: 1 },
  ],
  guessed: [
    { path: 'A.java', encoding: 'shift_jis' },
    { path: 'B.java', encoding: 'gbk' },
  ],
};

test('a plain file reports its estimate and nothing else', () => {
  assert.equal(summarize(plain), '~1.2k tokens');
  assert.deepEqual(reportGroups(plain), []);
  assert.equal(encodingWarning(plain), undefined);
});

test('what was cut short is said apart from what was left out whole', () => {
  const cut = { path: 'Terminal', kind: 'cut', reason: 'without 3 lines' };
  assert.equal(summarize({ ...plain, leftOut: [cut, cut] }), '~1.2k tokens, cut short');
  const both = { ...plain, leftOut: [cut, { path: 'a.png', kind: 'binary', reason: 'binary' }] };
  assert.equal(summarize(both), '~1.2k tokens, 1 left out, cut short');
  assert.deepEqual(
    reportGroups(both).map(({ title, rows }) => [title, rows.map(({ path }) => path)]),
    [
      ['Left out', ['a.png']],
      ['Cut short', ['Terminal']],
    ],
  );
});

test('the summary counts all that was left out, masked or in doubt', () => {
  assert.equal(
    summarize(eventful),
    '1,200 files, ~1.2k tokens, 1,501 left out, 3 secrets masked, 2 encodings in doubt',
  );
});

test('the full report gives each reason, and the source with which to add a file after all', () => {
  const groups = reportGroups(eventful);
  assert.deepEqual(groups[0], {
    title: 'Left out (and 1,500 more)',
    rows: [{ path: 'dist/', source, detail: 'ignored' }],
  });
  assert.deepEqual(
    groups.slice(1).map(({ rows }) => rows[0].detail),
    ['2 × npm token', 'shift_jis', '~1.2k tokens'],
  );
});

test('an encoding in doubt names the file and how to settle it', () => {
  assert.match(
    encodingWarning(eventful),
    /A\.java may be wrong \(shift_jis\), like that of 1 other file\. .*files\.encoding/,
  );
});

test('whole numbers are grouped as in English', () => {
  for (const n of [0, 7, 999, 1000, 12_345, 100_000, 1_000_000, 2 ** 40]) {
    assert.equal(grouped(n), n.toLocaleString('en-US'));
  }
});

test('estimates have two digits, and sizes a fitting unit', () => {
  assert.deepEqual([0, 7, 123, 999, 45_678, 999_999, 8_250_001].map(roughly), [
    '~0',
    '~7',
    '~120',
    '~1k',
    '~46k',
    '~1M',
    '~8.3M',
  ]);
  assert.deepEqual([1, 1023, 1024, 1.5 * 2 ** 20, 2 ** 25].map(sizeOf), [
    '1 byte',
    '1,023 bytes',
    '1 KB',
    '1.5 MB',
    '32 MB',
  ]);
});
