import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sectionsOf } from '../../../src-chrome/page/message/block-text';
import { splitIntoParts } from '../../../src-chrome/page/message/parts';
import { formatBlock, formatSection } from '../../../src-shared/block/format';
import { seeded } from '../../rig/random';
import { CODE, file, files, found, tree } from '../shared/block-samples';

const sliceBlocks = (texts, maxBytes) =>
  splitIntoParts(
    texts.map((text) => ({ text, metadata: {} })),
    maxBytes,
  );

/** Joins the files again as a reader would, by the notes in their headers. */
function rejoin(slices) {
  const texts = [];
  for (const { header, text } of slices.flatMap((slice) => sectionsOf(slice.text))) {
    const note = header.at(-1);
    if (note === '(continued)') texts.push(texts.pop() + text);
    else if (note.startsWith('(continued,')) texts.push(texts.pop().slice(0, -1) + text);
    else texts.push(text);
  }
  return texts;
}

test('parts keep to the limit, are numbered and well formed, and lose nothing', () => {
  for (let number = 1; number <= 200; number++) {
    const [random, seed] = [seeded(number), `seed ${number}`];
    const limit = 400 + random.int(1500);
    const text = () => `${random.text([...CODE, '😀'.repeat(150), 'x'.repeat(300)], random.pick([3, 40]))}\n`;
    const texts = [[text(), text(), text()], [text()]];
    const blocks = texts.map((own) => files(crypto.randomUUID(), ...own.map((text, n) => file(n, text))));
    const parts = sliceBlocks(blocks, limit);
    parts.forEach((slices, index) => {
      const message = slices.map((slice) => slice.text).join('\n\n');
      assert.ok(Buffer.byteLength(message) <= limit, seed);
      assert.ok(message.isWellFormed(), seed);
      assert.deepEqual(
        found(message),
        slices.map((slice) => slice.text),
        seed,
      );
      for (const {
        metadata: { unique_block_id: id },
        text,
      } of slices) {
        assert.ok(text.startsWith(`<FileContents id="${id}" part="${index + 1}/${parts.length}">\n`), seed);
      }
    });
    const slices = parts.flat();
    assert.equal(new Set(slices.map(({ metadata }) => metadata.unique_block_id)).size, slices.length, seed);
    texts.forEach((own, from) =>
      assert.deepEqual(rejoin(slices.filter((slice) => blocks[from].includes(slice.cutFromId))), own, seed),
    );
  }
});

test('a file that fits in a part is not cut to fill the one before', () => {
  const sections = ['a', 'b', 'c'].map((name) => file(name, `${name}\n`.repeat(300)));
  const parts = sliceBlocks([files('x', ...sections)], 1000);
  assert.deepEqual(
    parts.map(([slice]) => sectionsOf(slice.text).map(formatSection)),
    sections.map((section) => [section]),
  );
});

test('an empty file is kept, however long its path', () => {
  const section = file('p'.repeat(500), '');
  assert.ok(sliceBlocks([files('x', section)], 400)[0]?.[0].text.includes(section));
});

test('a tree is cut between its lines, and each part names the root', () => {
  const lines = Array.from({ length: 200 }, (_, n) => `├── file${n}.ts`);
  const slices = sliceBlocks([tree('t', lines.join('\n'))], 600).flat();
  for (const { text } of slices) {
    assert.ok(Buffer.byteLength(text) <= 600);
    assert.match(text, /^<FileTree id="t-\d+" part="\d+\/\d+">\n\/project\n[^]*\.ts\n<\/FileTree>$/);
  }
  assert.deepEqual(
    slices.flatMap(({ text }) => text.match(/^├.*/gm)),
    lines,
  );
});

test('words after a block’s last fence are kept, as are those of a block with no fence', () => {
  const refusals = Array.from(
    { length: 40 },
    (_, n) => `Not applied: file${n}.ts. It is not in the project.`,
  );
  const words = refusals.map((line) => formatSection({ header: [line], text: '' }));
  for (const sections of [[file('a.ts', 'let a;\n'), ...words], words]) {
    const whole = files('x', ...sections);
    const [[uncut]] = sliceBlocks([whole], 9000);
    assert.equal(uncut.text, whole.replace('"x"', '"x-1" part="1/1"'));
    const texts = sliceBlocks([whole], 600)
      .flat()
      .map(({ text }) => text);
    assert.ok(texts.every((text) => Buffer.byteLength(text) <= 600));
    assert.deepEqual(found(texts.join('\n')), texts);
    assert.deepEqual(texts.join('\n').match(/^Not applied.*/gm), refusals);
  }
});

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
