import assert from 'node:assert/strict';
import { test } from 'node:test';
import { RingBuffer } from '../../../src-shared/ring-buffer';
import { seeded } from '../../rig/random';

test('an empty buffer has no items and no newest', () => {
  const buffer = new RingBuffer(3);
  assert.deepEqual([buffer.toArray(), buffer.size, buffer.newest], [[], 0, undefined]);
});

test('a capacity that holds nothing is refused', () => {
  for (const capacity of [0, -1, 1.5, NaN]) assert.throws(() => new RingBuffer(capacity), RangeError);
});

test('through pushes and resizes it holds what the end of a plain array would', () => {
  const random = seeded(1);
  let capacity = 4;
  let buffer = new RingBuffer(capacity);
  let plain = [];
  for (let step = 0; step < 2000; step++) {
    if (random.int(20) === 0) buffer = buffer.resized((capacity = 1 + random.int(9)));
    buffer.push(step);
    plain = [...plain, step].slice(-capacity);
    assert.deepEqual([buffer.toArray(), buffer.size, buffer.newest], [plain, plain.length, step]);
  }
});
