import assert from 'node:assert/strict';
import { test } from 'node:test';
import ignore from 'ignore';
import { FileChooser } from '../../../../src-vscode/index/file-patterns';
import { seeded } from '../../../rig/random';

const FILES = [
  '!odd.txt',
  '#note.md',
  'README.md',
  'app/[id]/page.tsx',
  'docs/README.md',
  'app/d/page.tsx',
  'src/a.py',
  'src/lib/b.py',
  'src/lib/c.ts',
  'src/tests/d.py',
  'srcs/e.py',
];

function chosen(...patterns) {
  const chooser = new FileChooser(patterns);
  return FILES.filter((file) => chooser.chooses(file));
}

test('an empty alternative or exclusion matches nothing', () => {
  assert.deepEqual(chosen('{tests,}'), ['src/tests/d.py']);
  assert.deepEqual(chosen('**', '!'), FILES);
});

test('a plain path is that file or folder, from the top', () => {
  assert.deepEqual(chosen('README.md'), ['README.md']);
  for (const folder of ['src/lib', 'src/lib/', './src/lib', '/src/lib', 'src\\lib'])
    assert.deepEqual(chosen(folder), ['src/lib/b.py', 'src/lib/c.ts'], folder);
  assert.deepEqual(chosen('app/[id]/page.tsx', './!odd.txt', '#note.md'), FILES.slice(0, 2).concat(FILES[3]));
  assert.deepEqual(chosen('./'), FILES);
});

test('wildcards work as in .gitignore, with braces', () => {
  assert.deepEqual(chosen('src/*.py'), ['src/a.py']);
  assert.deepEqual(chosen('src/**/*.py'), ['src/a.py', 'src/lib/b.py', 'src/tests/d.py']);
  assert.deepEqual(chosen('*.{ts,tsx}'), ['app/[id]/page.tsx', 'app/d/page.tsx', 'src/lib/c.ts']);
  assert.deepEqual(chosen('app/[id]/*.{py,{ts,tsx}}'), ['app/[id]/page.tsx']);
  assert.deepEqual(chosen('src/**/*.{py,ts},!tests,!*.ts'), ['src/a.py', 'src/lib/b.py']);
  assert.deepEqual(chosen('/*.md'), ['#note.md', 'README.md']);
});

test('an exclusion holds at any depth and in any order, until a file is named after it', () => {
  assert.deepEqual(chosen('*.py', '!tests', '!srcs/'), ['src/a.py', 'src/lib/b.py']);
  assert.deepEqual(chosen('!lib', '!tests', 'src'), ['src/a.py']);
  assert.deepEqual(chosen('src/lib', '!*.py', 'src/a.py'), ['src/a.py', 'src/lib/c.ts']);
  assert.deepEqual(chosen('src/a.py', '!*.py'), []);
});

test('a pattern that starts with a workspace folder’s name speaks of that folder alone', () => {
  const chooser = new FileChooser(['shop/README.md', '*.py'], ['shop', 'blog']);
  const files = [
    ['README.md', 'shop'],
    ['README.md', 'blog'],
    ['shop/README.md', 'blog'],
    ['a.py', 'blog'],
  ];
  assert.deepEqual(
    files.map(([file, root]) => chooser.chooses(file, root)),
    [true, false, false, true],
  );
});

test('the patterns that have matched nothing are told', () => {
  const chooser = new FileChooser(['src', 'gone.py', '../*', '', '!nothing', 'src/a.py']);
  FILES.forEach((file) => chooser.chooses(file));
  assert.deepEqual(
    [...chooser.unmatched].map(({ text }) => text),
    ['gone.py', '../*', ''],
  );
});

test('any text is a pattern, and one that spells out a file matches it', () => {
  const PIECES = [
    'a',
    '/',
    '*',
    '**',
    '?',
    '[',
    ']',
    '[z-a]',
    '{',
    '}',
    ',',
    '!',
    '#',
    '(',
    '+',
    '.',
    ' ',
    '$',
    'é',
  ];
  for (let seed = 0; seed < 3000; seed++) {
    const { text } = seeded(seed);
    const file = `x${text(
      PIECES.filter((piece) => piece !== ','),
      8,
    )}x`;
    assert.ok(new FileChooser([text([...PIECES, '\\'], 8), file]).chooses(file), `seed ${seed}`);
  }
});

test('a wildcard chooses what the same rule of an ignore file would hide', () => {
  const { int, pick } = seeded(1);
  const some = (pieces, separator = '') =>
    Array.from({ length: 1 + int(3) }, () => pick(pieces())).join(separator);
  const step = () => some(() => ['a', 'b', '.c', '*', '?']);
  let chosenFiles = 0;
  for (let round = 0; round < 3000; round++) {
    const glob = pick(['', '', '/']) + some(() => [step(), step(), '**'], '/') + pick(['', '', '/']);
    if (!/[*?]/.test(glob)) continue;
    const [chooser, plain] = [new FileChooser([glob]), ignore().add(glob)];
    for (let tries = 0; tries < 10; tries++) {
      const file = some(() => ['a', 'b', 'ab', 'aab', 'a.c', 'b/a'], '/');
      assert.equal(chooser.chooses(file), plain.ignores(file), `${glob} on ${file}`);
      chosenFiles += Number(plain.ignores(file));
    }
  }
  assert.ok(chosenFiles > 3000);
});

test('many wildcards in one step do not run away', { timeout: 5000 }, () => {
  assert.ok(!new FileChooser([`${'*a'.repeat(20)}*b`]).chooses('a'.repeat(250)));
});
