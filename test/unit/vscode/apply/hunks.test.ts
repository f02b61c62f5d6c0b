import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  CART,
  fence,
  gives,
  marked,
  NEW_TOTAL,
  planOf,
  refuses,
  searchReplace,
  text,
  TOTAL,
} from './samples';

const edit = (search, replacement) => searchReplace('a.txt', search, replacement);
const diff = (...lines) => fence('diff', text('--- a/a.txt', '+++ b/a.txt', ...lines));
const turns = (before, reply, after) => gives(reply, { 'a.txt': before }, { 'a.txt': after });
const APPLIED = 'unchanged: Already applied.';

const twin = (name, call = 'run()') =>
  text(`def ${name}():`, '    start()', `    ${call}`, ...Array(25).fill('    wait()'), '');
const TWINS = twin('first') + twin('second');
const SECOND_CHANGED = twin('first') + twin('second', 'walk()');
const RUN_TO_WALK = ['     start()', '-    run()', '+    walk()'];

test('text that is in several places is refused, with their lines', async () => {
  await refuses(
    edit('}\n', '};\n'),
    { 'a.txt': 'f {\n}\n'.repeat(6) },
    /in 6 places \(lines 2, 4, 6, 8, 10…\)/,
  );
  for (const header of ['@@', '@@ -15,2 +15,2 @@', '@@ -1,2 +1,2 @@', '@@ def third():']) {
    await refuses(diff(header, ...RUN_TO_WALK), { 'a.txt': TWINS }, /in 2 places/);
  }
});

test('line numbers, a heading or the order of the edits settle a place, and a second time change nothing', async () => {
  const run = edit('    run()\n', '    walk()\n');
  for (const header of [
    '@@ -31,2 +31,2 @@',
    '@@ -33,2 +33,2 @@',
    '@@ def second():',
    '@@ -9 +9 @@ def second(',
  ]) {
    await turns(TWINS, diff(header, ...RUN_TO_WALK), SECOND_CHANGED);
  }
  await turns(SECOND_CHANGED, diff('@@ -31,2 +31,2 @@', ...RUN_TO_WALK), APPLIED);
  await turns(SECOND_CHANGED, diff('@@ def second():', ...RUN_TO_WALK), APPLIED);

  const inOrder = edit('def second():\n', 'def last():\n') + run;
  await turns(TWINS, inOrder, twin('first') + twin('last', 'walk()'));
  // The first function's `run()` may as well be the one that was meant.
  await refuses(inOrder, { 'a.txt': twin('first') + twin('last', 'walk()') }, /Edit 2 .* changed already/);

  const both = twin('first', 'walk()') + twin('second', 'walk()');
  await turns(TWINS, run + run, both);
  await turns(both, run + run, APPLIED);
  await turns(
    TWINS,
    run + edit('    run()\n', '    fly()\n'),
    twin('first', 'walk()') + twin('second', 'fly()'),
  );
  await refuses(run + run, { 'a.txt': TWINS + twin('third') }, /Edit 1 of 2: .* 3 places/);
});

test('the heading of a class tells apart two methods of one name', async () => {
  const withRun = (name, value) => text(`class ${name}:`, '    def run(self):', `        return ${value}`);
  const patch = text(
    '*** Begin Patch',
    '*** Update File: a.py',
    '@@ class B:',
    '@@     def run(self):',
    '-        return 1',
    '+        return 2',
    '*** End Patch',
  );
  const files = { 'a.py': withRun('A', 1) + withRun('B', 1) };
  await gives(fence('', patch), files, { 'a.py': withRun('A', 1) + withRun('B', 2) });
});

test('numbers that another hunk shows to be wrong settle nothing', async () => {
  const reply = diff('@@ -31,2 +31,2 @@', ...RUN_TO_WALK, '@@ -99 +99 @@', '-end', '+fin');
  await refuses(reply, { 'a.txt': `${TWINS}end\n` }, /in 2 places/);
});

test('text that is only like the file’s is refused, and the file’s other edits are kept', async () => {
  const reply = edit('import math\n', 'import cmath\n') + edit(TOTAL.replace('price', 'prize'), NEW_TOTAL);
  const [file] = (await planOf(reply, { 'a.txt': '\n'.repeat(40) + CART })).files;
  assert.deepEqual(
    [file.status, file.after, file.linesToShow],
    ['refused', '\n'.repeat(40) + CART.replace('math', 'cmath'), [[38, 53]]],
  );
  assert.equal(file.reason, 'Edit 2 of 2: the file has no line “return sum(item.prize for item in items)”.');
  await refuses(edit('a = "x y"\n', 'b\n'), { 'a.txt': 'a = "x  y"\n' }, /do not follow|no line/);
  await refuses(edit(TOTAL, NEW_TOTAL), {}, /no such file/);
});

test('a unique part of one line is replaced, but never a part of a word', async () => {
  await turns(
    'call(timeout=30, tries=2)\n',
    edit('timeout=30\n', 'timeout=30 * 2\n'),
    'call(timeout=30 * 2, tries=2)\n',
  );
  await turns('call(timeout=30 * 2, tries=2)\n', edit('timeout=30\n', 'timeout=30 * 2\n'), APPLIED);
  await refuses(edit('x = 1\n', 'x = 2\n'), { 'a.txt': 'max = 10\n' }, /no line/);
  await refuses(edit('old\n', 'new\n'), { 'a.txt': 'f(old, old)\n' }, /2 places/);
});

test('new text is written literally', async () => {
  const line = 'kill $$; echo "$& $1 $\' \\1 &lt;"\n';
  await turns('one\ntwo\n', edit('two\n', line), `one\n${line}`);
  await turns('say two;\n', edit('two\n', line), `say ${line.trim()};\n`);
});

test('white space may differ, and new lines take the file’s own', async () => {
  const go = text('func run() {', '\tif ready {', '\t\tstart()  ', '\t}', '}');
  const deeper = text(
    'func run() {',
    '\tif ready {',
    '\t\tstart()  ',
    '\t\tfor {',
    '\t\t\twait()',
    '\t\t}',
    '\t}',
    '}',
  );
  for (const width of [2, 4, 8]) {
    const shown = (lines) => lines.replaceAll('\t', ' '.repeat(width)).replace(/ +$/gm, '');
    await turns(go, edit(shown(go), shown(deeper)), deeper);
  }
  await turns(go, edit('func run() {\n', 'func run() {\n    check()\n'), go.replace('\n', '\n\tcheck()\n'));
  await turns(
    'class A:\n    def f():\n        a\n',
    edit('def f():\n    a\n', 'def f():\n    if b:\n        a\n'),
    'class A:\n    def f():\n        if b:\n            a\n',
  );
  await turns(
    'f {\n  a\n}\n',
    edit('f {\n    a\n', 'f {\n    g {\n        a\n    }\n'),
    'f {\n  g {\n    a\n  }\n}\n',
  );
  await refuses(edit('1   ann\n', '1   ann\n200 bob\n'), { 'a.txt': '1\tann\n' }, /do not follow/);
  await turns('  a\na\n', edit('a\n', 'b\n'), '  a\nb\n');
});

test('the final line break stays as it is, unless a diff changes it', async () => {
  await turns('a\nb', edit('b\n', 'b\nc\n'), 'a\nb\nc');
  await turns('a\nb', diff('@@', ' a', '-b', '\\ No newline at end of file', '+b'), 'a\nb\n');
  await turns('a\nb\n', diff('@@', ' a', '-b', '+c', '\\ No newline at end of file'), 'a\nc');
});

test('merge conflict markers in the text to find are matched exactly, or refused', async () => {
  const conflict = text('<<<<<<< HEAD', 'ours', '=======', 'theirs', '>>>>>>> topic');
  await turns(`a\n${conflict}b\n`, edit(conflict, 'both\n'), 'a\nboth\nb\n');
  await turns(
    `a\n${conflict}b\n`,
    edit('ours\n=======\ntheirs\n', 'both\n'),
    'a\n<<<<<<< HEAD\nboth\n>>>>>>> topic\nb\n',
  );
  await refuses(
    edit(conflict.replace('theirs', 'others'), 'both\n'),
    { 'a.txt': conflict },
    /no line “others”/,
  );
  await refuses(edit('ours\n=======\nothers\n', 'both\n'), { 'a.txt': conflict }, /no line/);
  await turns('Intro\n', edit('Intro\n', 'Preface\n=======\n'), 'Preface\n=======\n');
});

test('an edit may build on the one before it, and moved code is not found twice', async () => {
  await turns('one\n', edit('one\n', 'two\n') + edit('two\n', 'two\nthree\n'), 'two\nthree\n');
  await turns('a\nb\nc\n', edit('a\n', 'c\na\n') + edit('c\n', ''), 'c\na\nb\n');
  await turns('a\nb\n', fence('', `a.txt\n${marked('a\n', 'c\n')}\n${marked('b\n', 'd\n')}`), 'c\nd\n');
});

test('the same reply a second time is already applied', async () => {
  for (const reply of [
    edit(TOTAL, NEW_TOTAL),
    edit('import math\n', 'import math\nimport os\n'),
    diff('@@', ' def add(items, item):', '-    items.append(item)', ' ', ' ', ' def total(items):'),
    edit('', 'print(1)\n'),
  ]) {
    const [{ after }] = (await planOf(reply, { 'a.txt': CART })).files;
    assert.notEqual(after ?? CART, CART);
    await turns(after, reply, APPLIED);
  }
  // Nothing tells a deletion that is done from one that misquotes the file.
  await refuses(edit('gone\n', ''), { 'a.txt': CART }, /may be already applied/);
});

test('a placeholder in an edit stands for the lines between its anchors, and is never written', async () => {
  const before = text('def f():', '    a = 1', '    b = 2', '    c = 3', '    return a');
  await refuses(edit('def f():\n    ...\n', 'def f(x):\n    ...\n'), { 'a.txt': before }, /no line/);
  await turns(
    before,
    edit(before, 'def f():\n    a = 0\n    b = 2\n    # ... rest of the function\n'),
    before.replace('a = 1', 'a = 0'),
  );
  await refuses(
    edit('def f():\n', 'def f():\n    # ... existing code ...\n'),
    { 'a.txt': before },
    /placeholder/,
  );
  await refuses(diff('@@', ' def f():', '-    a = 1', '+    ...'), { 'a.txt': before }, /placeholder/);
});
