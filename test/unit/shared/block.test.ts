import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openingTags, sectionsOf } from '../../../src-chrome/page/message/block-text';
import { utf8Length } from '../../../src-chrome/page/message/parts';
import { fenceFor, formatBlock } from '../../../src-shared/block/format';
import { SOURCE_KINDS } from '../../../src-shared/source-kinds';
import { toLf } from '../../../src-vscode/text/lines';
import { CODE, file, files, forSeeds, found, tree } from './block-samples';

const PATHS = ['a', '/', ' ', '\n', '\r', '\0', '\u2028', '```', '</FileContents>', '<FileTree id="name">'];
const WORDS = ['§', '§ why?', '\n', '\n§\n', '\n```\n§\n```\n', '\n```js\n§\n```\n', '`§`'];

function anyBlock(random, id) {
  if (random.next() < 0.25) return tree(id, `├── a${random.text(['\n├── b', '\n│   └── ```'], 5)}`);
  const section = () => file(random.text(PATHS, 3), random.text(CODE, 10));
  return files(id, ...Array.from({ length: 1 + random.int(3) }, section));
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
