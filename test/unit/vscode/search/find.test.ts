import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { mentionsIn } from '../../../../src-chrome/page/reply/mentions';
import { finished } from '../../../../src-vscode/pace';
import { definitionAround, namesDefinedIn } from '../../../../src-vscode/search/find/defined-names';
import { ImportResolver, importsIn } from '../../../../src-vscode/search/find/imports';
import { readQuestion } from '../../../../src-vscode/search/find/question';
import { rankFiles } from '../../../../src-vscode/search/find/rank-files';
import { roleOf } from '../../../../src-vscode/search/find/roles';
import { entryOf, WordIndex } from '../../../../src-vscode/search/find/word-index';
import {
  cutIntoTerms,
  formsOf,
  linesWith,
  patternOf,
  termOfName,
} from '../../../../src-vscode/search/find/words';
import { seeded } from '../../../rig/random';

test('a first question finds a word whose lower case is longer', () => {
  const pattern = patternOf(readQuestion('İstanbul').terms.map(({ stem }) => stem));
  assert.equal(linesWith(pattern, 'Ankara\ncity = "İstanbul"\n'), 'city = "İstanbul"\n');
});

function wordsOf(text) {
  const words = [];
  cutIntoTerms(text, (_, start, end) => words.push(text.slice(start, end)));
  return words;
}

function indexOf(files) {
  const index = new WordIndex();
  for (const [path, text] of Object.entries<string>(files)) index.set(entryOf(path, text));
  return index;
}

const ranked = (index, text, more = {}) =>
  finished(rankFiles(readQuestion(text), { index, inUse: new Map(), ...more }, 50));
const best = (files, text, more?) => ranked(indexOf(files), text, more)[0]?.path;

describe('terms', () => {
  test('an identifier gives its words and itself, in any script', () => {
    assert.deepEqual(wordsOf('parseHTTPHeader(x, 42, 404)'), [
      'parse',
      'HTTP',
      'Header',
      'parseHTTPHeader',
      '404',
    ]);
    assert.deepEqual(wordsOf('allURLs größeÄndern'), [
      'all',
      'URLs',
      'allURLs',
      'größe',
      'Ändern',
      'größeÄndern',
    ]);
    assert.deepEqual(wordsOf(`${'a'.repeat(8000)} total`), ['total']);
    assert.deepEqual(wordsOf('购物车total'), ['购物', '物车', 'total']);
  });

  test('forms of one word, and spellings of one name, find each other', () => {
    const finds = (asked, written) => formsOf(asked).includes(termOfName(written));
    for (const forms of [
      'parse parses parsed Parser parsing',
      'wrap wrapped',
      'class classes',
      'retry retries',
      'rate_limit rateLimits',
    ])
      for (const asked of forms.split(' '))
        for (const written of forms.split(' ')) assert.ok(finds(asked, written), `${asked} finds ${written}`);
    assert.ok(finds('rate limit', 'rateLimiter') && !finds('rate limit', 'limit'));
    assert.ok(!finds('car', 'cart'));
    assert.ok(!finds('error40', 'error400'));
  });
});

describe('the better file', () => {
  const USES = 'total(cart)\n'.repeat(5);

  test('defines the name, is named by the word, or is source', () => {
    assert.equal(best({ 'a.py': USES, 'b.py': 'def total(cart):\n    pass\n' }, 'total() is wrong'), 'b.py');
    assert.equal(best({ 'a.go': 'cart := 1', 'cart.go': 'x := 1' }, 'empty cart'), 'cart.go');
    assert.equal(best({ 'a.go': 'x', 'b.go': 'worker()' }, 'why does the worker not work'), 'b.go');
    assert.equal(best({ 'a.go': 'x', 'b.go': 'x' }, 'panic at b.go:3'), 'b.go');
    assert.equal(best({ 'README.md': USES, 'a_test.go': USES, 'z.go': 'total\n' }, 'total'), 'z.go');
  });

  test('is the innermost frame that the project has, whichever way a language prints them', () => {
    const files = {
      'src/outer.js': '',
      'src/inner.js': '',
      'lib/Outer.java': '',
      'lib/Inner.java': '',
      'p/outer.py': '',
      'p/inner.py': '',
      'cart.py': '',
      'shop/Method.java': '',
      'app/[id]/größe.tsx': '',
    };
    for (const [trace, file] of [
      [
        'Error\nb@http://localhost:5173/src/inner.js?t=171:3:9\nc@http://localhost:5173/src/outer.js:8:1',
        'src/inner.js',
      ],
      ['Error\n at b (/srv/app/[id]/größe.tsx:3:9)\n at c (/srv/src/outer.js:8:1)', 'app/[id]/größe.tsx'],
      [
        'Error\n\tat java.lang.reflect.Method.invoke(Method.java:568)\n\tat lib.Outer.run(Outer.java:9)',
        'lib/Outer.java',
      ],
      [
        'Error\n File "/x/p/outer.py", line 1\n File "/usr/lib/site-packages/other/cart.py", line 900',
        'p/outer.py',
      ],
      [
        'TypeError: x\n at a (node:internal/x.js:3:1)\n at b (C:\\app\\src\\inner.js:3:9)\n at c (C:\\app\\src\\outer.js:8:1)',
        'src/inner.js',
      ],
      [
        'java.lang.Error\n\tat lib.Inner.run(Inner.java:3)\n\tat lib.Outer.run(Outer.java:9)',
        'lib/Inner.java',
      ],
      [
        'Traceback (most recent call last):\n File "/x/p/outer.py", line 1\n File "/x/p/inner.py", line 2\n File "/lib/json/outer.py", line 3\nError',
        'p/inner.py',
      ],
    ])
      assert.equal(best(files, trace), file);
  });

  test('of two alike, is the one in use', () => {
    const twins = { 'a.js': 'total', 'b.js': 'total' };
    assert.equal(best(twins, 'total'), 'a.js');
    assert.equal(best(twins, 'total', { inUse: new Map([['b.js', 'open']]) }), 'b.js');
  });
});

test('an index that has followed any changes ranks as a new one does, and so do the lines with the words, for any text', () => {
  const PIECES = [
    'cart',
    'Total',
    'cart_total',
    'carttotal',
    '\n{\n',
    ')',
    '_',
    ' ',
    '\n',
    'def tax(',
    '):',
    'import ./f1',
    'f2.py:3',
    '/',
    '(',
    '字',
    '\ud800',
    '__proto__',
    "from '",
  ];
  for (let seed = 0; seed < 80; seed++) {
    const { int, text } = seeded(seed);
    const files = {};
    const index = new WordIndex();
    for (let step = 0; step < 12; step++) {
      const path = `f${int(5)}.py`;
      files[path] = text(PIECES, 20);
      index.set(entryOf(path, files[path]));
      if (int(3) === 0 && delete files[path]) index.delete(path);
      const question = text(PIECES, 8);
      const scores = (one) =>
        Object.fromEntries(ranked(one, question).map(({ path, score }) => [path, score.toFixed(6)]));
      assert.deepEqual(scores(index), scores(indexOf(files)), `seed ${seed}`);
      const pattern = patternOf(readQuestion(question).terms.map(({ stem }) => stem));
      const skimmed = new WordIndex();
      for (const [path, text] of Object.entries<string>(files))
        skimmed.set(entryOf(path, text, linesWith(pattern, text)));
      assert.deepEqual(scores(skimmed), scores(index), `seed ${seed}`);
      assert.ok(!Object.values(scores(index)).includes('NaN'), `seed ${seed}`);
      assert.equal(index.bytes, indexOf(files).bytes);
    }
  }
});

test('a file’s role follows the usual names', () => {
  const ROLES = {
    source: 'src/contest.py lib/latest.go src/Document.java',
    test: 'test_a.py a_test.go src/a.spec.ts CartTest.java spec/a.rb',
    docs: 'README docs/conf.py a.rst',
    generated: 'vendor/a.go api.pb.go',
    other: 'a.json a.css',
  };
  for (const [role, paths] of Object.entries(ROLES))
    for (const path of paths.split(' ')) assert.equal(roleOf(path), role, path);
  assert.equal(roleOf('a.go', '// Code generated by stringer. DO NOT EDIT.'), 'generated');
});

test('imports lead to the project’s files, and a library’s to none', () => {
  const resolver = new ImportResolver();
  const FILES = `web/a.ts web/lib/index.ts web/react.ts src/ui/b.tsx p/__init__.py p/a.py p/q/b.py pkg/cart/a.go pkg/cart/b.go pkg/cart/a_test.go
    src/main/java/x/Cart.java inc/a.h src/net.rs src/net/tcp.rs lib/a.rb`;
  for (const file of FILES.split(/\s+/)) resolver.add(file);
  for (const [importer, text, expected] of [
    [
      'web/z.ts',
      "import a from './a.js';\nimport r from 'react';\nrequire('./lib');\nimport('@/ui/b');",
      'web/a.ts web/lib/index.ts src/ui/b.tsx',
    ],
    [
      'p/q/z.py',
      'import os\nfrom ..a import x\nfrom . import (\n  b,\n)\nimport p',
      'p/a.py p/q/b.py p/__init__.py',
    ],
    ['main.go', 'import (\n\t"fmt"\n\t"example.test/shop/pkg/cart"\n)', 'pkg/cart/a.go pkg/cart/b.go'],
    ['src/main/java/y/Z.java', 'import java.util.List;\nimport x.Cart;', 'src/main/java/x/Cart.java'],
    ['p/z.py', 'import b\nimport os, p  # both', 'p/__init__.py'],
    ['web/z.ts', "// import a from './a';", ''],
    ['main.go', 'import (\n\t"shop/pkg/cart"\n)', 'pkg/cart/a.go pkg/cart/b.go'],
    ['src/z.c', '#include <stdio.h>\n#include "a.h"', 'inc/a.h'],
    ['src/net.rs', 'use std::io;\nmod tcp;', 'src/net/tcp.rs'],
    ['src/z.rs', 'use crate::net::Socket;', 'src/net.rs'],
    ['lib/z.rb', "require_relative 'a'", 'lib/a.rb'],
  ])
    assert.equal(
      importsIn(text)
        .flatMap(({ path }) => resolver.resolve(importer, path))
        .join(' '),
      expected,
      importer,
    );
});

test('a line belongs to its innermost function, and a class’s other lines to none', () => {
  const text =
    'LIMIT = 3\nclass Cart:\n    size = 0\n\n    @cached\n    def total(self):\n        return 1\n';
  assert.deepEqual(namesDefinedIn(text), ['LIMIT', 'Cart', 'total']);
  const around = (line) => definitionAround(text.split('\n'), line);
  assert.deepEqual([1, 3, 7].map(around), [
    undefined,
    undefined,
    { name: 'total', startLine: 5, endLine: 7 },
  ]);
});

test('a definition is known with a comment after it, and as an arrow or an expression', () => {
  const text =
    'func Run() { // entry\n}\nfun total(a: Int) = a + 1\n  load = async () => {\n  };\nexport const use = async ({\n  a,\n}) => {\n  return a;\n};\n';
  assert.deepEqual(namesDefinedIn(text), ['Run', 'total', 'load', 'use']);
  assert.deepEqual(definitionAround(text.split('\n'), 9), { name: 'use', startLine: 6, endLine: 10 });
});

test('a reply’s ranges of lines and its names are kept beside its paths', () => {
  const { places, names } = mentionsIn(
    'See app.py:100–120, `b.ts#L3-L9` and c.go:7. `Cart.total(items)` calls `apply_tax`, not `true` or `a.py`.',
  );
  assert.deepEqual(places.filter((place) => /\.(py|ts|go)/.test(place)).sort(), [
    'a.py',
    'app.py:100-120',
    'b.ts:3-9',
    'c.go',
  ]);
  assert.deepEqual(names, ['total', 'apply_tax']);
});
