import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findSecretsIn } from '../../../../../src-vscode/secrets/find-secrets';
import { maskSecrets } from '../../../../../src-vscode/secrets/secret';
import { endExcerpt, failureExcerpt, type Show } from '../../../../../src-vscode/text/terminal/excerpt';
import { TOKEN } from '../../../../rig/token';
import { linesOf, many, recording } from './terminals';

const SMALL = { lines: 20, chars: 1600, lineChars: 300 };
const LARGE = { lines: 300, chars: 24_000, lineChars: 2000 };
const show: Show = (text, [start, end]) => maskSecrets(text, findSecretsIn(text, start, end), start, end);
const failure = (raw: string) => failureExcerpt(linesOf(raw), SMALL, show);
const end = (raw: string, hasFailed = false) => endExcerpt(linesOf(raw), LARGE, hasFailed, show);
const rows = (length: number): string => many(length, (at) => `row ${at}\r\n`).join('');

const FAILURES = {
  'node-test': /✖ adds tax[^]*AssertionError[^]*\+ +total: 41\n +- +total: 42[^]*cart\.test\.js:8[^]*fail 1/,
  'node-tap': /not ok 7 - adds tax[^]*deep-equal[^]*total: 41[^]*total: 42/,
  pytest: /_ test_adds_tax _[^]*> +assert total \+ 1 == 42\nE +assert \(40 \+ 1\) == 42[^]*1 failed/,
  cargo: /tests::adds_tax[^]*src\/lib\.rs:21[^]*left: 41\n right: 42[^]*1 failed/,
  jest: /● adds tax[^]*toEqual[^]*"total": 42[^]*"total": 41[^]*cart\.jest\.test\.js:8/,
  vitest: /> adds tax to the total\nAssertionError: expected \{ total: 41 \}/,
  mocha: /1\) adds tax to the total:[^]*AssertionError[^]*total: 41/,
  go: /cart_test\.go:3: total = 41, want 42\n--- FAIL: TestAddsTax/,
  tsc: /^cart\.ts:1:14 - error TS2322[^]*Found 8 errors/,
};
for (const [tool, facts] of Object.entries(FAILURES)) {
  test(`a failure under ${tool} shows what failed and why, and no internal frames`, () => {
    const { text, missing } = failure(recording(tool));
    assert.match(text, facts);
    assert.doesNotMatch(text, /node:internal|node:async_hooks|\/rustc\//);
    assert.match(missing.join(), /\d+ lines/);
  });
}

test('a failing test is found amid a flood, and an error that a passing test logged does not displace it', () => {
  const raw = `Error: expected by the test\r\n${rows(30_000)}${recording('pytest')}${rows(30_000)}`;
  assert.match(failure(raw).text, /test_adds_tax[^]*E +assert/);
  assert.match(
    end(`${recording('node-test')}${rows(5000)}`, true).text,
    /✖ adds tax[^]*total: 41[^]*row 4999$/,
  );
});

test('a crash shows its error and the project’s own frame', () => {
  const frames = many(40, (at) => `  File "/usr/lib/python3/site-packages/a.py", line ${at}\r\n`).join('');
  const { text } = failure(
    `Traceback:\r\n  File "app.py", line 3\r\n    pay()\r\n${frames}KeyError: 'price'\r\n`,
  );
  assert.match(text, /app\.py", line 3\n +pay\(\)\n\[40 lines left out\]\nKeyError: 'price'$/);
});

const repeated = (line: string): string => many(30, (at) => line.replaceAll('#', `${at}`)).join('\n');
const WARNINGS = repeated('  #:1  warning  Unexpected console statement  no-console');
const REPORTS: Record<string, [output: string, facts: RegExp]> = {
  'an uncaught Java exception': [
    `Exception in thread "main" java.lang.IllegalStateException: no cart\n${repeated('\tat a.B.m#(B.java:#)')}`,
    /no cart\n\tat a\.B\.m0/,
  ],
  'an uncaught Ruby exception': [
    `app.rb:3:in 'total': no price (NoMethodError)\n${repeated("\tfrom x.rb:#:in 'call'")}`,
    /no price/,
  ],
  'an uncaught .NET exception': [
    `Unhandled exception. System.InvalidOperationException: no cart\n${repeated('   at Shop.M#()')}`,
    /no cart/,
  ],
  'a Python exception of any name': [
    `Traceback (most recent call last):\n${repeated('  File "a.py", line #')}\nUser.DoesNotExist: no user\n${repeated('closing #')}`,
    /line 29\nUser\.DoesNotExist: no user/,
  ],
  'a failure under GoogleTest': [
    `[ RUN      ] Cart.AddsTax\ncart_test.cc:12: Failure\nExpected equality of these values:\n  total()\n    Which is: 41\n  42\n[  FAILED  ] Cart.AddsTax (0 ms)\n${repeated('[ RUN      ] Cart.T#\n[       OK ] Cart.T# (0 ms)')}`,
    /cart_test\.cc:12[^]*Which is: 41\n +42\n.*Cart\.AddsTax/,
  ],
  'the file of an ESLint error': [
    `/p/a.js\n${WARNINGS}\n  40:7  error  'x' is unused  no-unused-vars\n\n/p/b.js\n${WARNINGS}`,
    /^\/p\/a\.js\n[^]*'x' is unused/,
  ],
  'the start of npm’s own report': [
    `npm error code ERESOLVE\nnpm error unable to resolve\n${repeated('npm error   peer react from x#')}`,
    /ERESOLVE\nnpm error unable to resolve/,
  ],
  'pytest’s assertion after source that looks like an error': [
    `__ test_user __\n        error: str = call()\n${repeated('        step#()')}\n>       assert total == 42\nE       assert 41 == 42\n${repeated('log #')}`,
    /assert total == 42\nE +assert 41 == 42/,
  ],
};
for (const [name, [output, facts]] of Object.entries(REPORTS)) {
  test(`the excerpt shows ${name}`, () => {
    assert.match(failure(output.replaceAll('\n', '\r\n')).text, facts);
  });
}

test('output in which nothing is recognised gives its end, and short output is whole', () => {
  assert.match(failure(rows(100)).text, /^\[80 lines left out\]\nrow 80\n[^]*row 99$/);
  assert.deepEqual(failure('a\r\n\r\nb'), { text: 'a\n\nb', missing: [], lacksLines: false });
});

test('a very long line is shortened, and costs no other', () => {
  const raw = `could not parse\r\n${'x'.repeat(80_000)}\r\nexit\r\n`;
  assert.equal(
    failure(raw).text,
    `could not parse\n${'x'.repeat(300)} [79,700 more characters left out]\nexit`,
  );
  assert.match(end(raw).text, /^could not parse\nx{2000} \[78,000 more characters left out\]\nexit$/);
  assert.deepEqual(end(raw).missing, ['the end of 1 long line']);
});

test('the end of long output comes with its start and its warnings', () => {
  const { text } = end(`${rows(500)}warning: old lockfile\r\n${rows(5000)}`);
  assert.match(text, /^row 0\n[^]*\[497 lines left out\]\nwarning: old lockfile\n\[[^]*row 4999$/);
});

test('a full-screen program counts as something missing', () => {
  assert.deepEqual(end(recording('watch')).missing, ['the display of a full-screen program']);
});

test('no cut leaves a part of a secret', () => {
  for (let before = 255; before < 301; before++) {
    assert.doesNotMatch(failure(`${'x'.repeat(before)} ${TOKEN} and more`).text, /ghp|a1B2/);
  }
  const edge = (word: string): string => `-----${word} RSA PRIVATE KEY-----\r\n`;
  const key = edge('BEGIN') + `${'MIIEow9BAAKC7QEA'.repeat(4)}\r\n`.repeat(50) + edge('END');
  assert.doesNotMatch(failure(key).text, /MIIE/);
  // Long lines after a key bring the place where old output was dropped into the excerpt.
  const long = `${'y '.repeat(8000)}\r\n`.repeat(8);
  for (let before = 5000; before < 6200; before += 100) {
    assert.doesNotMatch(end(rows(before) + key + long + '\r\n'.repeat(130)).text, /MIIE/);
  }
});
