import assert from 'node:assert/strict';
import { test } from 'node:test';
import v8 from 'node:v8';
import vm from 'node:vm';
import ignore from 'ignore';
import { RuleList } from '../../../src-shared/ignore';
import { seeded } from '../../rig/random';

const LETTERS = ['a', 'B', 'b', '.', '_', '@', '`', ' ', 'é', 'É', 'Σ', 'ς', '!', '#', ']', 'abab', '.log'];
const BRACKETS = ['[ab]', '[!a]', '[a/b]', '[]a]', '[!]a]', '[a-c]', '[._a]', '[a-]', '['];
const SYNTAX = ['*', '*', '**', '?', '/', '/', '\\', '\\a', ...BRACKETS];

test('the cheap tests turn away no path that a rule matches', () => {
  const { int, pick } = seeded(1);
  const some = (most, pieces) => Array.from({ length: 1 + int(most) }, () => pick(pieces)).join('');
  let matches = 0;
  for (let round = 0; round < 6000; round++) {
    const glob = some(4, [...LETTERS, ...SYNTAX]);
    const ignoreCase = round % 2 === 0;
    const rules = new RuleList(`!${glob}${pick(['', '\n', '\r\n'])}`, ignoreCase);
    const plain = ignore({ ignoreCase }).add([`!${glob}`]);
    for (let tries = 0; tries < 5; tries++) {
      const filled = glob.replace(/\[.+?\]|[*?\\]/g, () => pick(['a', 'b', '']));
      const steps = pick([filled, filled.toUpperCase(), `a/${filled}`, some(3, LETTERS)]).split('/');
      const path = steps.filter((step) => !/^\.{0,2}$/.test(step));
      if (path.length === 0) continue;
      const name = path.pop() + pick(['', '/']);
      const folder = path.map((step) => `${step}/`).join('');
      const expected = plain.test(folder + name).unignored;
      assert.equal(
        !!rules.lastMatch(folder, name),
        expected,
        JSON.stringify({ glob, folder, name, ignoreCase }),
      );
      matches += Number(expected);
    }
  }
  assert.ok(matches > 5000, `Only ${matches} paths matched.`);
});

test('the last rule that matches decides, and comments, blank lines and binary files hold none', () => {
  const rules = new RuleList('\uFEFF*.log\r\n# *.txt\n  \n!keep.log', false);
  assert.equal(rules.lastMatch('a/', 'x.log').line, '*.log');
  assert.equal(rules.lastMatch('a/', 'keep.log').isException, true);
  assert.equal(rules.lastMatch('x.log/', 'a.txt'), undefined);
  for (const text of ['', '# a\r\n \r\n', 'a\0']) assert.ok(new RuleList(text, false).isEmpty);
});

test('a rule does not keep the paths that it has judged', () => {
  v8.setFlagsFromString('--expose-gc');
  const collect = vm.runInNewContext('gc');
  const heapBytes = () => (collect(), process.memoryUsage().heapUsed);
  const rules = new RuleList('*.py?*', false);
  const before = heapBytes();
  for (let file = 0; file < 100_000; file++) rules.lastMatch('', `module_${file}.py`);
  assert.ok(heapBytes() - before < 2e6);
  assert.ok(rules.lastMatch('', 'a.pyc'));
});
