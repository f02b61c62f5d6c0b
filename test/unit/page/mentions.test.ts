import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mentionsIn } from '../../../src-chrome/page/reply/mentions';
import { seeded } from '../../rig/random';

const pathsIn = (reply) => mentionsIn(reply).paths;

test('paths are found in prose, once each and without what surrounds them', () => {
  const reply = 'Show me src/a.ts, “b.py” (lib\\c.cs:10-20) and @d.go#Run. Is it src/a.ts:3:1?';
  assert.deepEqual(pathsIn(reply), ['src/a.ts', 'b.py', 'lib\\c.cs', 'd.go']);
  assert.deepEqual(pathsIn('请看（src/a.ts），还有：b.py？'), ['src/a.ts', 'b.py']);
});

test('brackets and # may be part of a path', () => {
  assert.deepEqual(pathsIn('app/[id]/page.tsx and C#/Program.cs'), ['app/[id]/page.tsx', 'C#/Program.cs']);
  assert.deepEqual(pathsIn('the page (app/(auth)/page.tsx)'), ['app/(auth)/page.tsx']);
});

test('inline code may name a path with spaces or with no dot', () => {
  assert.deepEqual(pathsIn('`Makefile`, `my docs/a b.md`').slice(0, 2), ['Makefile', 'my docs/a b.md']);
});

test('a folder counts in a sentence, and not in code or a command', () => {
  const reply = 'Show me lib/ and `docs/`, or try `grep -rn fee src/ a.py`.\n```sh\nls test/ b.py\n```';
  assert.deepEqual(
    pathsIn(reply).filter((path) => !path.includes(' ')),
    ['docs/', 'lib/', 'a.py', 'b.py'],
  );
});

test('a file counts in code, whatever stands before its dot', () => {
  for (const path of ['pages/blog/[slug].tsx', 'src/café.py', 'src/配置.py', '.gitignore'])
    assert.deepEqual(pathsIn(`\`\`\`sh\ncat ${path}\n\`\`\``), [path]);
});

test('addresses, numbers, sentences and passages of code are no paths', () => {
  assert.deepEqual(
    pathsIn(
      `See https://example.test/a.js. It is 1.5 times as fast: \`run()\`, \`a = b\`, \`${'a'.repeat(400)}\``,
    ),
    [],
  );
});

test('a long reply gives its first two hundred paths', () => {
  const paths = Array.from({ length: 500 }, (_, n) => `f${n}.ts`);
  assert.deepEqual(pathsIn(paths.join(' ')), paths.slice(0, 200));
});

test('a live source counts only as a word of its own', () => {
  assert.deepEqual(mentionsIn('Send @problems and (@diff).').kinds, ['problems', 'diff']);
  assert.deepEqual(mentionsIn('me@debug.test @terminal/core @activity-log @diff.ts @debugger').kinds, []);
});

test('a path is found after any number of other code spans', () => {
  for (const count of [60, 500]) {
    for (const spanOf of [(n) => `name${n}`, (n) => `user.field${n}`]) {
      const spans = Array.from({ length: count }, (_, n) => `\`${spanOf(n)}\``).join(', ');
      const paths = pathsIn(`${spans}, then src/cart.ts and \`prices.py\`.`);
      assert.ok(paths.includes('src/cart.ts') && paths.includes('prices.py'));
      assert.ok(paths.length <= 200);
    }
  }
});

test('what prose names is kept before what a long block of code holds', () => {
  const code = Array.from({ length: 500 }, (_, n) => `item${n}.id = \`text${n}\`;\n`).join('');
  const paths = pathsIn(`\`\`\`ts cart.ts\n${code}\`\`\`\n\nNow show me prices.py.`);
  assert.deepEqual(paths.slice(0, 3), ['cart.ts', 'prices.py', 'item0.id']);
});

test('underscores are part of a path, and the stars of bold text are not', () => {
  assert.deepEqual(pathsIn('pkg/__init__.py, **a.py** and src/**b.py**'), [
    'pkg/__init__.py',
    'a.py',
    'src/b.py',
  ]);
});

test('a path in a diff is also tried without its a/ or b/', () => {
  const paths = pathsIn('```diff\n--- a/one.txt\n+++ b/two.txt\n@@ -1 +1 @@\n```');
  assert.deepEqual(paths, ['a/one.txt', 'one.txt', 'b/two.txt', 'two.txt']);
});

test('lines that a sentence gives in words belong to their file', () => {
  const cases = {
    'Show me `app.py` lines 100-120.': ['app.py:100-120'],
    'See src/app.py, lines 100–120, please.': ['src/app.py:100-120'],
    '`my docs/a b.md` (lines 3 to 9)': ['my docs/a b.md:3-9', 'b.md:3-9'],
    'Lines 3 through 9 of `a.py` and lines 1-2 in b.py.': ['a.py:3-9', 'b.py:1-2'],
    '`a.py` around lines 1-5 and `b.py` lines 7-9': ['a.py:1-5', 'b.py:7-9'],
    'Send `a.py`, lines 10-20 of `b.py`': ['a.py', 'b.py:10-20'],
    'Send `a.py`, lines 10-20 of the other one': ['a.py'],
    '`a.py` lines 10-20 and 40-50': ['a.py'],
    '`a.py` line 10': ['a.py'],
    'I read `a.py`. Lines 10-20 are missing.': ['a.py'],
  };
  for (const [reply, places] of Object.entries(cases)) {
    assert.deepEqual(mentionsIn(reply).places, places, reply);
  }
});

test('a path is found wherever it stands in a random reply', () => {
  const noise = [
    'word ',
    '`span` ',
    '`a.b` ',
    '**bold** ',
    '\n\n',
    '\n```js\nx.y(`z`)\n```\n',
    '\n- ',
    '` ',
    '1.5 ',
  ];
  const places = [
    '%',
    '`%`',
    '**%**',
    '(%)',
    '%:12.',
    '\n## %\n',
    '\n```ts %\nx\n```\n',
    '\n```\n+++ b/%\n```\n',
    '| % |',
  ];
  for (let seed = 0; seed < 200; seed++) {
    const { pick, text } = seeded(seed);
    const path = `${text(['src/', '__tests__/', '[id]/', 'é/', 'a/'], 3)}${pick(['__init__.py', 'x-1.test.ts'])}`;
    const reply = `${text(noise, 300)} ${pick(places).replace('%', path)} ${text(noise, 30)}`;
    assert.ok(pathsIn(reply).includes(path), `seed ${seed}`);
  }
});

test('inline code that is far longer than any name is not read as one', () => {
  assert.deepEqual(mentionsIn(`\`${'aB'.repeat(1000)}\` and \`aB\``).names, ['aB']);
});
