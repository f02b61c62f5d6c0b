import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile, inTime, matchingLines } from '../../../../src-vscode/search/matching-lines';
import { seeded } from '../../../rig/random';

const linesOf = (form, pattern, text) =>
  matchingLines(compile(form, pattern), text, 50).map(({ line }) => line);

test('words are literal, and mind case only with a capital', () => {
  assert.deepEqual(linesOf('text', 'a.b(', 'axb(\nA.B(\n'), [2]);
  assert.deepEqual(linesOf('text', 'É', 'é\nÉ'), [2]);
  assert.deepEqual(linesOf('re', 'a\\S', 'AB\na b'), [1]);
});

test('a pattern that matches nothing at all still ends', () => {
  assert.deepEqual(linesOf('re', 'x*', 'a\n\nb\n'), [1, 2, 3]);
  assert.deepEqual(linesOf('re', '^$', 'a\n\nb\n'), [2]);
});

test('the matches are those of a search line by line', () => {
  for (let seed = 1; seed <= 2000; seed++) {
    const random = seeded(seed);
    const text = random.text(['a', 'b', 'ab', ' ', '\n'], 20);
    const pattern = compile('re', random.pick(['a', 'ab', '^b', 'a$', 'b+ a', '\\ba\\b']));
    const most = 1 + random.int(4);
    const expected = text
      .split('\n')
      .map((line, index) => ({
        line: index + 1,
        text: line,
        column: line.search(pattern),
        length: line.match(pattern)?.[0].length,
      }))
      .filter(({ column }) => column >= 0);
    assert.deepEqual(matchingLines(pattern, text, most), expected.slice(0, most), `seed ${seed}`);
  }
});

test('a bad pattern is refused with its fault', () => {
  assert.throws(() => compile('re', 'a: ('), {
    code: 'INVALID_REQUEST',
    message: /pattern: Unterminated group\./,
  });
});

test('a pattern that runs away is stopped, and can be used on the next file', () => {
  const pattern = compile('re', '(a+)+$');
  const firstIn = (text) => inTime(() => matchingLines(pattern, text, 1));
  assert.equal(firstIn(`${'a'.repeat(60)}!`), undefined);
  assert.deepEqual(firstIn('baa'), [{ line: 1, text: 'baa', column: 1, length: 2 }]);
});
