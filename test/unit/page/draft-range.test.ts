import assert from 'node:assert/strict';
import { test } from 'node:test';
import { offsetAfterEdit } from '../../../src-chrome/composers/composer';
import {
  endWithOneSpace,
  locate,
  onOwnLines,
  rangeOfBlock,
  startOfWords,
  wordsAround,
} from '../../../src-chrome/page/message/draft-ranges';
import { seeded } from '../../rig/random';
import { block } from './samples';

const range = { draft: 'fix @auth now', start: 4, end: 9 };

test('a range is followed through typing after it, before it, or both', () => {
  assert.equal(locate(range, 'fix @auth now, please'), 4);
  assert.equal(locate(range, 'please fix @auth now'), 11);
  assert.equal(locate(range, 'do fix @auth soon'), 7);
});

test('a space that the browser made no-break is still a space', () => {
  assert.equal(locate({ draft: 'a @b c', start: 2, end: 6 }, 'a\u00a0@b\u00a0c d'), 2);
});

test('a range that was edited, sent, or can no longer be told from its twin is gone', () => {
  assert.equal(locate(range, 'fix @au now'), undefined);
  assert.equal(locate(range, ''), undefined);
  assert.equal(locate(range, 'do @auth or @auth?'), undefined);
  assert.equal(locate({ draft: 'a @x b @x c', start: 2, end: 4 }, 'b @x'), undefined);
});

test('a bare caret is followed while one side of it is unchanged', () => {
  const caret = { draft: 'ab cd', start: 2, end: 2 };
  assert.equal(locate(caret, 'xab cd'), 3);
  assert.equal(locate(caret, 'xab cdx'), undefined);
});

test('wherever a range is found after any edit, its text is there', () => {
  const WORDS = ['a', 'b', ' ', '@x', '\n'];
  for (let seed = 0; seed < 1000; seed++) {
    const random = seeded(seed);
    const before = random.text(WORDS, 4);
    const draft = `${before}@x${random.text(WORDS, 4)}`;
    const cut = random.int(draft.length + 1);
    const edited = draft.slice(0, cut) + random.text(WORDS, 2) + draft.slice(cut + random.int(3));
    const start = locate({ draft, start: before.length, end: before.length + 2 }, edited);
    if (start !== undefined) assert.equal(edited.slice(start, start + 2), '@x', `seed ${seed}`);
  }
});

test('a block’s range takes its line end along, and a block with a broken end has none', () => {
  const draft = `see\n${block('a').text}\nthanks`;
  const { start, end } = rangeOfBlock(draft, 'a');
  assert.equal(draft.slice(0, start) + draft.slice(end), 'see\nthanks');
  assert.equal(rangeOfBlock(draft.replace('</FileContents>', ''), 'a'), undefined);
  assert.equal(rangeOfBlock(draft, 'other'), undefined);
});

test('a new block goes below those at the top, and above any words', () => {
  const [a, b] = [block('a').text, block('b').text];
  for (const [top, rest] of [
    ['', ''],
    ['', '\nwhy?'],
    [`${a}\n${b}\n`, 'why?'],
    [`\n${a}\n\n${b}\n`, '\nwhy?'],
    [a, 'why?'],
    [`${a}\n`, `see\n${b}\nthanks`],
    ['', `${a.replace('</FileContents>', '')}\nwhy?`],
  ]) {
    assert.equal(startOfWords(top + rest), top.length, top + rest);
  }
});

test('a query is followed among the words, whatever blocks arrive above it and hold', () => {
  const top = `${block('@').text}\n`.replace('let a;', 'see @');
  assert.equal(locate({ draft: 'see @', start: 4, end: 5 }, `${top}see @ and more`), top.length + 4);
  assert.equal(locate({ draft: `${top}@`, start: top.length, end: top.length + 1 }, '@!'), 0);
  assert.equal(locate({ draft: '@', start: 0, end: 1 }, top), undefined);
});

test('the user’s words are the draft without its blocks and the query', () => {
  const draft = `${block('a').text}\nsee\n${block('b').text}\nthis @`;
  assert.equal(wordsAround({ draft, start: draft.length - 1, end: draft.length }), 'see\n\nthis');
});

test('one space parts a name, or a query that is put back, from the next word', () => {
  assert.deepEqual(
    ['@a b', '@a\u00a0b', '@ab', '@a'].map((draft) => endWithOneSpace(draft, 2, 'a.py ')),
    [3, 3, 2, 2],
  );
  assert.deepEqual(
    ['a b', 'a ', 'a  b'].map((draft) => endWithOneSpace(draft, 2, '@a')),
    [1, 2, 2],
  );
  assert.equal(endWithOneSpace('@find: why', 7, ''), 7);
});

test('a block stands on lines of its own, and a removal adds none', () => {
  assert.equal(onOwnLines('x', '', 0), 'x\n');
  assert.equal(onOwnLines('x', 'see\n', 4), 'x\n');
  assert.equal(onOwnLines('x', 'see ', 4), '\nx\n');
  assert.equal(onOwnLines('', 'see ', 4), '');
});

test('a caret keeps its place in the text around an edit, and one inside it goes to its end', () => {
  const offsets = [2, 4, 6, 9, 12].map((offset) => offsetAfterEdit(offset, range, 100));
  assert.deepEqual(offsets, [2, 4, 104, 104, 107]);
});
