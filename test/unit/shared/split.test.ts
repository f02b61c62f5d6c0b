import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatBlock, formatSection } from '../../../src-shared/block/format';
import { splitIntoParts } from '../../../src-shared/block/split';

function blockOf(label, tag = 'FileContents') {
  const section = formatSection({ header: ['File: a.ts'], language: 'ts', text: 'let a;\n'.repeat(400) });
  return { metadata: { label, unique_block_id: 'id' }, text: formatBlock(tag, 'id', [section]) };
}

const labelsOf = (parts) => parts.flat().map(({ metadata }) => metadata.label);

test('each part is labelled with its number', () => {
  assert.deepEqual(labelsOf(splitIntoParts([blockOf('a.ts')], 2000)), [
    'a.ts (part 1 of 2)',
    'a.ts (part 2 of 2)',
  ]);
});

test('a part that is split again is numbered anew', () => {
  const [first] = splitIntoParts([blockOf('a.ts')], 2000);
  assert.deepEqual(labelsOf(splitIntoParts(first, 1500)), ['a.ts (part 1 of 2)', 'a.ts (part 2 of 2)']);
});

test('a file whose own name ends like a part’s keeps its name', () => {
  const parts = splitIntoParts([blockOf('notes (part 1 of 9)')], 9000);
  assert.deepEqual(labelsOf(parts), ['notes (part 1 of 9) (part 1 of 1)']);
});

test('a block with a tag from a newer version keeps that tag in its parts', () => {
  const [[first]] = splitIntoParts([blockOf('a.ts', 'Hologram')], 2000);
  assert.match(first.text, /^<Hologram id="id-1" part="1\/2">\n[^]*\n<\/Hologram>$/);
});
