import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readHunks } from '../../../../src-vscode/apply/parse/diffs';
import { FileLines } from '../../../../src-vscode/apply/place/file-lines';
import { placeHunks } from '../../../../src-vscode/apply/plan/hunks';
import { UNWATCHED } from '../../../../src-vscode/pace';
import { fence, gives, marked, outcomeOf, refuses, searchReplace, text, turnsOnce } from './samples';

const edit = (search, replacement) => searchReplace('a.py', search, replacement);
const diff = (...lines) => fence('diff', text('--- a/a.py', '+++ b/a.py', ...lines));
const patch = (...lines) => fence('', text('*** Begin Patch', ...lines, '*** End Patch'));
const turns = (before, reply, after) => turnsOnce(reply, 'a.py', before, after);
const creates = (reply, after) => gives(reply, {}, { 'a.py': after });

const RUN = text('def run():', '    start()', '    stop()');
const WAITS = text('def run():', '    start()', '    wait()', '    stop()');

/** The lines, and the numbers of the edits that failed. Each edit is the lines of one hunk. */
async function placed(lines, ...edits) {
  const hunks = edits.map((body) => readHunks(body)[0]);
  const kind = { isProse: false, isList: false, job: UNWATCHED };
  const result = await placeHunks(await FileLines.of(lines, UNWATCHED), hunks, kind);
  return [result.lines, [...result.failures.keys()].map((hunk) => hunks.indexOf(hunk) + 1)];
}

test('line numbers are refused, and hints at them are taken off', async () => {
  for (const mark of [' | ', ': ', '\t']) {
    await refuses(edit(`2${mark}    start()\n`, `2${mark}    go()\n`), { 'a.py': RUN }, /no line/);
    await refuses(edit('    start()\n', `2${mark}    begin()\n`), { 'a.py': RUN }, /line numbers/);
    await refuses(diff('@@', '     start()', `+3${mark}    wait()`), { 'a.py': RUN }, /line numbers/);
    await refuses(edit('', text(`1${mark}a = 1`, `2${mark}b = 2`)), {}, /line numbers/);
  }
  const hint = ':start_line:2\n:end_line:2\n-------\n';
  await turns(RUN, edit(`${hint}    start()\n`, `${hint}    start()\n    wait()\n`), WAITS);
});

test('numbers and dashes that are the file’s own stay', async () => {
  await turns('{\n  1: a,\n}\n', edit('  1: a,\n', '  1: a,\n  2: b,\n'), '{\n  1: a,\n  2: b,\n}\n');
  await turns('x = {404: a}\n', edit('404: a\n', '410: a\n'), 'x = {410: a}\n');
  await turns('Preface\nold\n', edit('old\n', '-------\nnew\n'), 'Preface\n-------\nnew\n');
});

test('two spaces after every line of a copy are taken off, and those of the file stay', async () => {
  const copied = (reply) => reply.replace(/^(?!```|a\.py).+/gm, '$&  ');
  await turns(RUN, copied(diff('@@', '     start()', '+    wait()')), WAITS);
  await turns(RUN, copied(edit('    start()\n', '    start()\n    wait()\n')), WAITS);
  await creates(copied(patch('*** Add File: a.py', '+a = 1')), 'a = 1\n');
  await refuses(diff('@@', '     start()  ', '+    wait()  '), { 'a.py': RUN }, /not spaced/);
  await turns('one  \n', diff('@@', ' one  ', '+two  '), 'one  \ntwo  \n');
});

test('an escaped fence is refused, unless the file has one there', async () => {
  const escaped = text('\\`\\`\\`sh', 'make', '\\`\\`\\`');
  await refuses(edit('Build\n', `Build\n${escaped}`), { 'a.py': 'Build\n' }, /backslashes/);
  await refuses(edit('', escaped), {}, /backslashes/);
  await turns(escaped, edit(escaped, escaped.replace('sh', 'bash')), escaped.replace('sh', 'bash'));
});

test('a marker too many is passed over, and one in the middle is refused', async () => {
  const block = marked('    start()\n', '    start()\n    wait()\n');
  for (const slip of [
    block.replace('>>>>>>>', '=======\n>>>>>>>'),
    block.replace('=======\n', '$&$&'),
    block.replace('<<<<<<< SEARCH\n', '$&$&'),
    block.replace('>>>>>>> REPLACE\n', '$&$&'),
    block.replace('=======\n', '$&<<<<<<< REPLACE\n'),
  ]) {
    await turns(RUN, `a.py\n${fence('', slip)}`, WAITS);
  }
  await creates(edit('', 'a = 1\n=======\n'), 'a = 1\n');
  await refuses(edit('    start()\n', '    a()\n=======\n    b()\n'), { 'a.py': RUN }, /more than one/);
  await refuses(edit('    start()\n', '-    start()\n+    go()\n'), { 'a.py': RUN }, /signs of a diff/);
});

test('blank lines that a hunk leaves out stay, where it is plain on which side of the change', async () => {
  const before = text('import os', '', 'def run():', '    start()', '', '    stop()');
  const [above, below] = [' import os', ' def run():'];
  await turns(
    before,
    diff('@@', above, below, '-    start()', '+    go()', '     stop()'),
    before.replace('start', 'go'),
  );
  for (const added of [
    ['+', '+X = 1'],
    ['+X = 1', '+'],
  ])
    await turns(before, diff('@@', above, ...added, below), before.replace('def', 'X = 1\n\ndef'));
  await refuses(diff('@@', above, '+X = 1', below), { 'a.py': before }, /do not follow/);
  await refuses(diff('@@', '-    start()', '-    stop()', '+    go()'), { 'a.py': before }, /do not follow/);
  await refuses(diff('@@', ' a', '-b'), { 'a.py': 'a\n\nb\na\n\n\nb\n' }, /do not follow/);
});

test('new lines under a heading alone go below it, unless they would part it from its body', async () => {
  const update = (...lines) => patch('*** Update File: a.py', ...lines);
  await turns(RUN, update('@@ def run():', '+    check()'), RUN.replace(':\n', ':\n    check()\n'));
  for (const reply of [
    update('@@ def run():', '+def walk():', '+    step()'),
    update('@@ def walk():', '+    check()'),
    diff('@@ -2,0 +3 @@ def run():', '+    wait()'),
  ]) {
    await refuses(reply, { 'a.py': RUN }, /No line of the file is given/);
  }
});

test('a no-break space matches a plain one, and the file keeps its own kind', async () => {
  await turns('Prix\u00a0: 5\n', edit('Prix : 5\n', 'Prix : 6\n'), 'Prix\u00a0: 6\n');
  const shown = (lines) => lines.replaceAll(' ', '\u00a0');
  await turns(RUN, edit(shown(RUN), shown(WAITS)), WAITS);
  await turns(RUN, diff('@@', shown('     start()'), shown('+    wait()')), WAITS);
  await turns('a = 1\n', edit('a = 1\n', 'a = 2\u00a0 # b\n'), 'a = 2  # b\n');
  await turns('a = "x"\n', edit('a = "x"\n', 'a = "x\u00a0y"\n'), 'a = "x\u00a0y"\n');
});

test('lines that are all off alike are indented to fit, and those that are off unevenly are refused', async () => {
  await turns(RUN, edit('start()\n', 'start()\nwait()\n'), WAITS);
  await turns(RUN, diff('@@', '      start()', '+ ', '+     wait()'), WAITS.replace('    wait', '\n$&'));
  for (const reply of [
    edit('start()\n', 'start()\n    wait()\n'),
    edit('start()\n    stop()\n', 'if ready:\n        go()\n    stop()\n'),
    edit('def run():\nstart()\n', 'def go():\nstart()\n'),
    diff('@@', 'def run():', '    start()', '+    wait()', '    stop()'),
    diff('@@', '     start()', '+     wait()'),
    diff('@@', ' def run():', '-     start()', '+     go()'),
    diff('@@', '+ import os', ' def run():'),
  ]) {
    await refuses(reply, { 'a.py': RUN }, /not spaced/);
  }
});

test('a diff that lacks its signs is refused, and a new file’s are not written', async () => {
  await refuses(diff('@@', ' def run():', '     wait()'), { 'a.py': RUN }, /no line that starts with/);
  await refuses(patch('*** Update File: a.py', 'def go():'), { 'a.py': RUN }, /no line that starts with/);
  const wait = ['@@', '     start()', '+    wait()'];
  await refuses(diff(...wait, '@@', '     halt()'), { 'a.py': RUN }, /no line “halt\(\)”/);
  await turns(RUN, diff('@@', ' def run():', ...wait), WAITS);
  await creates(fence('diff', `--- /dev/null\n+++ b/a.py\n@@\n${RUN}`), RUN);
  await refuses(patch('*** Add File: a.py', '+a = 1', 'b = 2'), {}, /only some of its lines/);
});

test('a misquoted line is not taken for a part of another', async () => {
  for (const [before, search, replacement] of [
    ['background-color: red;', 'color: red;', 'color: blue;'],
    ['rate = 1.5', 'rate = 1', 'rate = 2'],
    ['    self.count = 0', '    count = 0', '    count = 1'],
    ['def run(fast):', 'def run(', 'def run(slow, fast):'],
  ]) {
    await refuses(edit(text(search), text(replacement)), { 'a.py': text(before) }, /no line/);
  }
  const chain = edit('a = 1\n', 'a = 1\nload()\n') + edit('load()\n', 'load(a)\n');
  await gives(chain, { 'a.py': 'a = 1\nb = load()\n' }, { 'a.py': 'a = 1\nload(a)\nb = load()\n' });
});

test('edits within one line are all made, and two to the same part are not', async () => {
  const reply = edit('b=2\n', 'b=20\n') + edit('a=1\n', 'a=10\n');
  await turns('f(a=1, b=2)\n', reply, 'f(a=10, b=20)\n');
  await refuses(reply + edit('1, b\n', '1, c\n'), { 'a.py': 'f(a=1, b=2)\n' }, /Edit 3 of 3/);
});

test('the good edits are made beside one that fails', async () => {
  const [a, c] = [
    ['-a', '+A'],
    ['-c', '+C'],
  ];
  // The second does not move to another line that is only like its own.
  assert.deepEqual(await placed(['a', '  a'], a, ['-a', '+B']), [['A', '  a'], [2]]);
  assert.deepEqual(await placed(['a'], a, a), [['A'], []]);
  // The first does not take what a later edit writes.
  assert.deepEqual(await placed(['b'], a, ['-b', '+a']), [['a'], [1]]);
  // One line that the file has anyway does not show that an edit was made.
  assert.deepEqual(await placed(['A', 'c'], a, c), [['A', 'C'], [1]]);
  assert.deepEqual(await placed(['b', 'A', 'c'], [' b', ...a], c), [['b', 'A', 'C'], []]);
});

test('“Already applied” is not said while one edit may not be', async () => {
  const reply = edit(RUN, WAITS) + edit('gone()\n', '');
  await refuses(reply, { 'a.py': WAITS }, /Edit 2 of 2: .* may be already applied/);
});

test('a number does not outweigh a hunk that looks like the end of the file', async () => {
  const before = text('one', 'a', 'b', 'c', ...Array(30).fill('x'), 'a', 'b', 'c');
  const at = (line) => diff(`@@ -${line} +${line} @@`, ' a', ' b', ' c', '+d');
  await refuses(at(2), { 'a.py': before }, /2 places/);
  await gives(at(35), { 'a.py': before }, { 'a.py': `${before}d\n` });
});

test('a search that would take too long is refused, and is not taken for a miss', async () => {
  const reply = edit('a\n'.repeat(3000), 'b\nc\n');
  const outcome = await outcomeOf(reply, { 'a.py': `${'a\n'.repeat(9000)}b\nc\n` });
  assert.match(outcome['a.py'], /^refused: Finding its place would take too long/);
});
