import assert from 'node:assert/strict';
import { test } from 'node:test';
import { distinctLabel } from '../../../src-chrome/page/message/names';
import { seeded } from '../../rig/random';
import { block } from './samples';

function labelsOf(...paths) {
  const blocks = paths.map((path) => ({ record: block(path) }));
  return blocks.map((placed) => distinctLabel(placed, blocks));
}

test('a chip shows only as many folders as tell it from its namesakes', () => {
  assert.deepEqual(labelsOf('src/a.ts', 'src/b.ts'), ['a.ts', 'b.ts']);
  assert.deepEqual(labelsOf('src/user/a.ts', 'src/order/a.ts'), ['user/a.ts', 'order/a.ts']);
  assert.deepEqual(labelsOf('x/src/a.ts', 'y/src/a.ts', 'a.ts'), ['x/src/a.ts', 'y/src/a.ts', 'a.ts']);
});

test('two blocks of one file need no folder', () => {
  assert.deepEqual(labelsOf('src/a.ts', 'src/a.ts'), ['a.ts', 'a.ts']);
});

test('a block with no record goes by its tag', () => {
  const unknown = { tag: 'FileContents' };
  assert.equal(distinctLabel(unknown, [unknown, unknown]), 'FileContents');
});

test('different files never share a label', () => {
  for (let seed = 0; seed < 300; seed++) {
    const random = seeded(seed);
    const paths = new Set(Array.from({ length: 6 }, () => `${random.text(['a/', 'b/', 'app/'], 3)}x.ts`));
    assert.equal(new Set(labelsOf(...paths)).size, paths.size, `seed ${seed}`);
  }
});
