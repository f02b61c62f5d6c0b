import assert from 'node:assert/strict';
import { test } from 'node:test';
import { toRecord } from '../../../src-chrome/page/message/blocks';
import { block } from './samples';

test('a record holds none of its block’s text', () => {
  assert.doesNotMatch(JSON.stringify(toRecord(block('a.ts'))), /let a/);
});

test('hundreds of ignored and binary files do not crowd out a source file that is missing', () => {
  const routine = Array.from({ length: 300 }, (_, index) => ({
    path: `${index}`,
    kind: index % 2 ? 'ignored' : 'binary',
    reason: 'in any words',
  }));
  const large = { path: 'big.ts', kind: 'large', reason: 'too large' };
  const { leftOut, moreLeftOut } = toRecord(block('src', { leftOut: [...routine, large] }));
  assert.deepEqual(
    leftOut.slice(0, 3).map(({ path }) => path),
    ['big.ts', '0', '1'],
  );
  assert.deepEqual([leftOut.length, moreLeftOut], [200, 101]);
});

test('the record of a follow-up does not grow with the blocks that came before it', () => {
  const sizeAfter = (length) => {
    const source = { kind: 'since', blockIds: Array.from({ length }, (_, at) => `block-${at}`) };
    return JSON.stringify(toRecord(block('a.ts', { source }))).length;
  };
  assert.equal(sizeAfter(400), sizeAfter(1));
});
