import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { asksOfReply } from '../../../src-chrome/page/reply/asks';
import { parseQuery } from '../../../src-shared/query';
import { asksIn } from '../../../src-shared/requests';
import { searchOfGrep } from '../../../src-shared/shell-commands';
import { faultOfCommand } from '../../../src-vscode/run/command-line';
import { compile } from '../../../src-vscode/search/matching-lines';
import { pointerIn } from '../../../src-vscode/search/pointers';
import { seeded } from '../../rig/random';
import { CART, fence, planOf, searchReplace } from '../vscode/apply/samples';

const queriesIn = (text, language = '') =>
  asksIn(text.split('\n'), language).requests.map(({ query }) => query);
const commandsIn = (text, language = 'bash') => asksIn(text.split('\n'), language).commands;

test('each form of request is read, whatever language the page has guessed for its block', () => {
  const queries = [
    ...[
      'src/tax.py',
      'tax.py:40-80',
      'tax.py#total',
      'src/',
      'app/(shop)/[id]/page.tsx',
      '#Cart.total',
      '#größe',
    ],
    ...['text:a # b', 're:^def (a|b)', 'refs:total', 'find:why is it wrong', 'tree:', 'tree:src'],
    ...['diff', 'problems', 'terminal'],
  ];
  for (const language of ['', 'text', 'less', 'ruby', 'bash']) {
    assert.deepEqual(queriesIn(queries.map((query) => `@${query}`).join('\n'), language), queries, language);
  }
});

test('a plain block may name any path, with remarks and with words above', () => {
  assert.deepEqual(
    queriesIn(
      'I need:\n# the build\n@Makefile\n  @bin/run  # to see it\n@my docs/a b.md (all of it)\n\n@text: a b\n@refs: f',
    ),
    ['Makefile', 'bin/run', 'my docs/a b.md', 'text:a b', 'refs:f'],
  );
});

test('beside a clear request, one that cannot be answered is taken too, so that the model is told', () => {
  const queries = ['src/a.py', 'b.py:1-2,5-6', 'diff:main', 'Dockerfile', '.gitignore'];
  const block = [...queries, 'Override'].map((query) => `@${query}`).join('\n');
  assert.deepEqual(queriesIn(block, 'python'), queries);
});

test('a quoted block loses its quote marks, and no command its redirection', () => {
  assert.deepEqual(asksOfReply(fence('sh', 'sort a \\\n  > b\n')).commands, ['sort a > b']);
  assert.deepEqual(asksOfReply('> ```sh\n> sort a \\\n> > b\n> ```').commands, ['sort a > b']);
});

test('decorators and other code that starts with @ are no requests', () => {
  for (const [language, code] of [
    ['python', '@functools.cache\n@app.task\n@pytest.mark.slow'],
    ['java', '@org.junit.Test'],
    ['python', '@diff\ndef compare(): ...'],
    ['', '@pytest.fixture\ndef cart(): ...'],
    ['', '@app.route("/a.html")'],
    ['', '@Override\n@Deprecated\n@dataclass'],
    ['java', '@POST\n@Profile'],
    ['less', '@text: #333;\n@re:1px;'],
    ['css', "@import 'a.css';\n@tailwind base;"],
    ['', '@echo off'],
    ['', '@@ -1,2 +1,2 @@ a.py'],
    ['ruby', '@total = a.b'],
    ['bash', '@types/node'],
    ['markdown', '# Agents\n\nRead this:\n\n@AGENTS.md'],
    ['text', 'CLAUDE.md\n<<<<<<< SEARCH\n=======\n@AGENTS.md\n\n@run:rm x\n>>>>>>> REPLACE'],
  ]) {
    assert.deepEqual(
      asksIn(code.split('\n'), language),
      { requests: [], commands: [], isOnlyRequests: false },
      code,
    );
  }
});

test('a shell block gives each command as one line', () => {
  for (const [block, commands] of [
    ['npm ci\n\n# then\nnpm test # all of them', ['npm ci', 'npm test']],
    ['$ npm test\n> jest\nit’s "failing', ['npm test']],
    ['pytest -q \\\n  tests/a.py &&\n  echo "a # b"', ['pytest -q tests/a.py && echo "a # b"']],
    [
      'cd api\nexport CI=1\nnpm ci\nnpm test',
      ['cd api && export CI=1 && npm ci', 'cd api && export CI=1 && npm test'],
    ],
    ['(venv) PS C:\\shop> pytest\n1 passed', ['pytest']],
    ['cd build && make\nrm -rf *', ['cd build && make', 'cd build && rm -rf *']],
    [
      'pushd a\nA="b c"\necho "d; cd e"\nls',
      ['pushd a && A="b c" && echo "d; cd e"', 'pushd a && A="b c" && ls'],
    ],
    ['@run:make check', ['make check']],
    ['#!/bin/sh\nrm -rf build', []],
    ['cat > a <<EOF\nrm -rf build\nEOF', []],
    ['for f in *; do\n  rm "$f"\ndone', []],
    ['git commit -m "one\nreboot\nthree"', []],
  ] as const) {
    assert.deepEqual(commandsIn(block), commands, block);
  }
  assert.deepEqual(commandsIn('npm test', 'python'), []);
});

test('a plain grep is a search, and any other stays a command', () => {
  for (const [command, search] of [
    ['grep -rn round_up .', { query: 'text:round_up' }],
    ['grep -rni "Total(" ./src/ test', { query: 'text:total(', within: ['src', 'test'] }],
    ["grep -r 'a\\|b' src", { query: 're:a|b', within: ['src'] }],
    ["rg -nw 'a|b'", { query: 're:\\b(?:a|b)\\b' }],
    ['rg -F a.b', { query: 'text:a.b' }],
  ] as const) {
    assert.deepEqual(searchOfGrep(command), search, command);
  }
  for (const command of [
    'grep -v a b',
    'grep -A3 a',
    'grep a | wc',
    'grep a /etc',
    'grep a *.py',
    'grep "$(id)"',
    'rg -r b a',
  ]) {
    assert.deepEqual(commandsIn(command), [command]);
  }
});

test('the search for a grep matches the lines that grep does', { skip: process.platform === 'win32' }, () => {
  const { pick, text } = seeded(5);
  const lines = ['a(b)', 'ab', 'a|b', 'a+b', 'aab', 'b', 'a.b', 'a b', 'ba?', 'a{2}'];
  for (let round = 0; round < 150; round++) {
    const pattern =
      pick(['a', 'b', '^a', '\\(a\\)']) +
      text(['a', 'b', '.', '+b', '\\+b', '|b', '\\|b', '(b)', '[+(]', 'b?'], 2);
    const options = pick(['-n', '-nE', '-nF', '-nw']);
    const { stdout } = spawnSync('grep', [options, pattern], { input: lines.join('\n'), encoding: 'utf8' });
    const search = parseQuery(searchOfGrep(`grep ${options} '${pattern}'`).query);
    const ours = lines.flatMap((line, at) =>
      compile(search.form, search.pattern).test(line) ? `${at + 1}:${line}\n` : [],
    );
    // `\b` and grep's `-w` agree only about a match that starts and ends with a letter.
    if (options !== '-nw' || /^\w+$/.test(pattern))
      assert.equal(ours.join(''), stdout, `${options} ${pattern}`);
  }
});

test('a reply gives each request once, twenty at most, and is left without its blocks of requests', () => {
  const many = Array.from({ length: 25 }, (_, at) => `@a${at}.py\n`).join('');
  const code = fence('js', 'a();\n');
  const { requests, commands, rest } = asksOfReply(
    `${fence('', '@a0.py\n@run:ls\n')}\n${code}\n${fence('text', many)}`,
  );
  assert.equal(requests.length, 21);
  assert.deepEqual(requests.at(-1), { query: 'a20.py', untaken: 5 });
  assert.deepEqual(commands, ['ls']);
  assert.equal(rest.trim(), code.trim());
});

test('no block throws, and what is taken from one is a single line of it', () => {
  const { pick, text } = seeded(9);
  const pieces = [
    '@',
    '\n@',
    '\n',
    'run:',
    'text:',
    'a.py',
    '#',
    ' ',
    '\\',
    '"',
    "'",
    'grep ',
    '-r ',
    '(',
    ':1-2',
    '$ ',
    '&&',
  ];
  for (let round = 0; round < 3000; round++) {
    const { requests, commands } = asksIn(text(pieces, 12).split('\n'), pick(['', 'sh', 'python']));
    for (const line of [...requests.map(({ query }) => query), ...commands]) assert.match(line, /^[^\n]+$/);
  }
});

test('a block of requests is never an edit, and a review has the commands of the blocks that are none', async () => {
  const reply = [
    `**cart.py**\n${fence('', '@cart.py:1-3\n')}`,
    searchReplace('cart.py', 'import math\n', ''),
    `**run.sh**\n${fence('sh', 'make all\n')}`,
    `## Then\n${fence('sh', 'pip install x\n')}`,
    fence('', '@run:pytest\n'),
  ].join('\n');
  const { files, unused, commands } = await planOf(reply, { 'cart.py': CART });
  assert.deepEqual(
    files.map(({ path, status }) => `${path} ${status}`),
    ['cart.py ready', 'run.sh suggested'],
  );
  assert.deepEqual(
    unused.map(({ isRequest }) => isRequest),
    [true, undefined, true],
  );
  assert.deepEqual(commands, ['pytest', 'pip install x']);
});

test('a command may have any character that can be seen, and no other', () => {
  assert.equal(faultOfCommand('echo "héllo 日本 👍" | wc -c && a=$(b)'), undefined);
  for (const unseen of '\t\0\x1b\x7f\x85\u00a0\u00ad\u200b\u2028\u202e\u2066\u2800\u3164\ufe0f\ufeff\u{e0041}') {
    assert.match(faultOfCommand(`ls${unseen}-a`), /invisible character \(U\+[\dA-F]+\)/);
  }
  assert.match(faultOfCommand('a\nb'), /one line/);
  assert.match(faultOfCommand('a'.repeat(1001)), /too long/);
});

test('a file of instructions may point at one other, and say more or less beside', () => {
  for (const [text, pointer] of [
    ['@AGENTS.md\n', { path: 'AGENTS.md', says: 'path' }],
    ['# CLAUDE.md\n\n<!-- A stub. -->\nSee [ai.md](docs/ai.md).\n', { path: 'docs/ai.md', says: 'sentence' }],
    ['Use tabs. CLAUDE.md has less than STYLE.md.', { path: 'STYLE.md', says: 'more' }],
    ['Read a.md and b.md.', undefined],
    ['Install requirements.txt first.', undefined],
    [`${'Use tabs. '.repeat(80)}See a.md.`, undefined],
  ] as const) {
    assert.deepEqual(pointerIn(text, 'CLAUDE.md'), pointer, text);
  }
});
