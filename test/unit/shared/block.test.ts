import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  fenceFor,
  formatBlock,
  formatSection,
  openingTags,
  scanBlocks,
  sectionsOf,
} from '../../../src-shared/block/format';
import { sliceBlocks } from '../../../src-shared/block/split';
import { SOURCE_KINDS } from '../../../src-shared/source-kinds';
import { toLf, utf8Length } from '../../../src-shared/text';
import { seeded } from '../../rig/random';

const file = (path, text, language = 'ts') => formatSection({ header: [`File: ${path}`], language, text });
const files = (id, ...sections) => formatBlock('FileContents', id, sections);
const tree = (id, text) => formatBlock('FileTree', id, [formatSection({ header: ['/project'], text })]);
const found = (draft) => scanBlocks(draft).map(({ start, end }) => end && draft.slice(start, end));

const CODE = [
  ...['let a = 1;', '\n', '\n', '\n', '`', '```', '\n```\n', '\n````js\n', ' ', 'é日😀', '\u2028'],
  ...[
    '\n</FileContents>\n',
    '</FileTree>',
    '<FileContents id="inner">',
    `\n${files('inner', file('x', 'y'))}\n`,
  ],
];
const PATHS = ['a', '/', ' ', '\n', '\r', '\0', '\u2028', '```', '</FileContents>', '<FileTree id="name">'];
const WORDS = ['§', '§ why?', '\n', '\n§\n', '\n```\n§\n```\n', '\n```js\n§\n```\n', '`§`'];

function anyBlock(random, id) {
  if (random.next() < 0.25) return tree(id, `├── a${random.text(['\n├── b', '\n│   └── ```'], 5)}`);
  const section = () => file(random.text(PATHS, 3), random.text(CODE, 10));
  return files(id, ...Array.from({ length: 1 + random.int(3) }, section));
}

function forSeeds(count, check) {
  for (let seed = 1; seed <= count; seed++) check(seeded(seed), `seed ${seed}`);
}

test('a block is its tags around a header and a fence', () => {
  const block = formatBlock(SOURCE_KINDS.folder.tag, 'a1', [file('/p/a.ts', 'a'), file('/p/b.ts', '')]);
  const lines = ['File: /p/a.ts', '```ts', 'a', '```', 'File: /p/b.ts', '```ts', '```'];
  assert.equal(block, ['<FileContents id="a1">', ...lines, '</FileContents>'].join('\n'));
});

test('line ends become LF, and nothing else changes', () => {
  assert.equal(toLf('a\r\nb\rc\r\r\n\td\u2028 \n'), 'a\nb\nc\n\n\td\u2028 \n');
});

test('a fence is one longer than the longest run of backticks, and three at least', () => {
  forSeeds(500, (random, seed) => {
    const text = random.text(['`', '``', '```', 'a', '\n'], 20);
    const longest = Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length));
    assert.equal(fenceFor(text), '`'.repeat(longest + 1), seed);
  });
});

test('a path or a language cannot break out of its line', () => {
  assert.equal(file('a\n</b>\x1b', '', 'c `\n'), 'File: a\\u000a</b>\\u001b\n```c\n```');
});

test('any text comes back from its block', () => {
  forSeeds(500, (random, seed) => {
    const texts = [1, 2, 3].map(() => `${random.text(CODE, 10)}\n`);
    const block = files('a', ...texts.map((text) => file(random.text(PATHS, 3), text)));
    assert.deepEqual(
      sectionsOf(block).map(({ text }) => text),
      texts,
      seed,
    );
  });
});

test('blocks are found whole among the user’s words, whatever they hold', () => {
  forSeeds(1000, (random, seed) => {
    const blocks = ['a', 'b', 'c'].map((id) => anyBlock(random, id));
    const draft = blocks.map((block) => random.text(WORDS, 3) + block).join('') + random.text(WORDS, 3);
    assert.deepEqual(found(draft), blocks, seed);
  });
});

test('a block that lost its closing tag has no end, wherever the next one starts', () => {
  const [first, second] = [files('a', file('a', 'a')), files('b', file('b', 'b'))];
  for (const words of ['\nwhy?\n', '\nand also ', 'and ', '\n```']) {
    assert.deepEqual(found(first.replace('</FileContents>', '') + words + second), [undefined, second]);
  }
});

test('after damage to one block, no end takes in the user’s words or another block', () => {
  forSeeds(5000, (random, seed) => {
    const blocks = ['a', 'b', 'c'].map((id) => anyBlock(random, id));
    const hurt = random.int(3);
    for (let edits = 1 + random.int(3); edits > 0; edits--) {
      const block = blocks[hurt];
      const from = random.int(block.length);
      const to = from + random.pick([0, 1, random.int(30), block.length]);
      blocks[hurt] = block.slice(0, from) + random.text(['x', '\n', '`', '```'], 2) + block.slice(to);
    }
    const draft = blocks
      .map((block) => `${block}${random.pick(['', '\n'])}§${random.text(WORDS, 3)}`)
      .join('');
    const taken = found(draft).filter(Boolean);
    assert.ok(!taken.some((text) => text.includes('§')), seed);
    for (const block of blocks.toSpliced(hurt, 1)) assert.ok(taken.includes(block), seed);
  });
});

test('the list of opening tags changes with the blocks, and not with typing', () => {
  const [a, b] = [tree('a', 'x'), tree('b', 'x')];
  assert.equal(openingTags(`hello ${a} there`), openingTags(a));
  assert.notEqual(openingTags(a + b), openingTags(a));
});

test('bytes are counted as UTF-8 counts them', () => {
  for (const text of ['', 'a', 'é', '\u07ff\u0800', '日', '😀', '\uffff']) {
    assert.equal(utf8Length(text), Buffer.byteLength(text));
  }
});

/** Joins the pieces again as a reader would, by the notes in their headers. */
function rejoin(parts) {
  const texts = [];
  for (const { header, text } of parts.flatMap((part) => sectionsOf(part.text))) {
    const note = header.at(-1);
    if (note === '(continued)') texts.push(texts.pop() + text);
    else if (note.startsWith('(continued,')) texts.push(texts.pop().slice(0, -1) + text);
    else texts.push(text);
  }
  return texts;
}

test('messages keep to the limit, are numbered and well formed, and lose nothing', () => {
  forSeeds(200, (random, seed) => {
    const limit = 400 + random.int(1500);
    const text = () => `${random.text([...CODE, '😀'.repeat(150), 'x'.repeat(300)], random.pick([3, 40]))}\n`;
    const texts = [[text(), text(), text()], [text()]];
    const blocks = texts.map((own) => files(crypto.randomUUID(), ...own.map((text, n) => file(n, text))));
    const messages = sliceBlocks(blocks, limit);
    messages.forEach((parts, index) => {
      const message = parts.map((part) => part.text).join('\n\n');
      assert.ok(Buffer.byteLength(message) <= limit, seed);
      assert.ok(message.isWellFormed(), seed);
      assert.deepEqual(
        found(message),
        parts.map((part) => part.text),
        seed,
      );
      for (const { id, text } of parts) {
        assert.ok(
          text.startsWith(`<FileContents id="${id}" part="${index + 1}/${messages.length}">\n`),
          seed,
        );
      }
    });
    const parts = messages.flat();
    assert.equal(new Set(parts.map(({ id }) => id)).size, parts.length, seed);
    texts.forEach((own, from) =>
      assert.deepEqual(rejoin(parts.filter((part) => part.from === from)), own, seed),
    );
  });
});

test('a file that fits in a message is not cut to fill the one before', () => {
  const sections = ['a', 'b', 'c'].map((name) => file(name, `${name}\n`.repeat(300)));
  const messages = sliceBlocks([files('x', ...sections)], 1000);
  assert.deepEqual(
    messages.map(([part]) => sectionsOf(part.text).map(formatSection)),
    sections.map((section) => [section]),
  );
});

test('an empty file is kept, however long its path', () => {
  const section = file('p'.repeat(500), '');
  assert.ok(sliceBlocks([files('x', section)], 400)[0]?.[0].text.includes(section));
});

test('a tree is cut between its lines, and each part names the root', () => {
  const lines = Array.from({ length: 200 }, (_, n) => `├── file${n}.ts`);
  const parts = sliceBlocks([tree('t', lines.join('\n'))], 600).flat();
  for (const { text } of parts) {
    assert.ok(Buffer.byteLength(text) <= 600);
    assert.match(text, /^<FileTree id="t-\d+" part="\d+\/\d+">\n\/project\n[^]*\.ts\n<\/FileTree>$/);
  }
  assert.deepEqual(
    parts.flatMap(({ text }) => text.match(/^├.*/gm)),
    lines,
  );
});
