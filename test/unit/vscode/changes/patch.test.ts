import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findSnippet, patchOf } from '../../../../src-vscode/changes/patch';
import { UNWATCHED } from '../../../../src-vscode/pace';
import { digestOf } from '../../../../src-vscode/text/digest';
import { seeded } from '../../../rig/random';

const textOf = (lines) => lines.map((line) => `${line}\n`).join('');
const LINES = Array.from({ length: 20 }, (_, at) => `line ${at + 1}`);
const patch = (before, after, lines?) => UNWATCHED.run(patchOf(textOf(before), textOf(after), lines));

test('a whole file gives its hunks, or none when it is the same', async () => {
  assert.deepEqual(await patch(LINES, LINES), { hunks: '', lines: undefined });
  const { hunks } = await patch(LINES, LINES.with(0, 'first'));
  assert.equal(hunks, textOf(['@@ -1,4 +1,4 @@', '-line 1', '+first', ' line 2', ' line 3', ' line 4']));
});

test('a snippet moves with what is added above it, and that is no change', async () => {
  const after = ['above', ...LINES.with(12, 'below')];
  assert.deepEqual(await patch(LINES, after, [10, 12]), { hunks: '', lines: [11, 13] });
});

test('a snippet that was deleted is still followed, and its lines can come back', async () => {
  const without = LINES.toSpliced(9, 3);
  const deleted = await patch(LINES, without, [10, 12]);
  assert.match(deleted.hunks, /^@@ -10,3 \+9,0 @@$/m);
  const back = await patch(without, LINES, deleted.lines);
  assert.equal(back.hunks, textOf(['@@ -9,0 +10,3 @@', '+line 10', '+line 11', '+line 12']));
});

test('after any edits, the patch of a snippet shows no old line from outside it', async () => {
  const { int } = seeded(27);
  let changed = 0;
  for (let round = 0; round < 300; round++) {
    let after = LINES;
    for (let edit = int(4); edit > 0; edit--)
      after = after.toSpliced(int(after.length), int(3), `new ${edit}`);
    const first = 1 + int(15);
    const last = first + int(5);
    const { hunks } = await patch(LINES, after, [first, last]);
    for (const [, number] of hunks.matchAll(/line (\d+)/g)) {
      assert.ok(number >= first && number <= last, `${first}-${last}\n${hunks}`);
    }
    const isIntact = textOf(after).includes(textOf(LINES.slice(first - 1, last)));
    if (!isIntact) assert.notEqual(hunks, '', `${first}-${last}\n${textOf(after)}`);
    if (hunks) changed++;
  }
  assert.ok(changed > 50);
});

test('a snippet is found by its digest: where it was if it is still there, and not once it is edited', async () => {
  const text = textOf(['line 10', 'line 11']);
  const find = (lines) => UNWATCHED.run(findSnippet(textOf(lines), [10, 11], digestOf(text)));
  assert.deepEqual(await find(['above', ...LINES]), { lines: [11, 12], text });
  assert.deepEqual((await find(LINES.toSpliced(0, 2, 'line 10', 'line 11'))).lines, [10, 11]);
  assert.equal(await find(LINES.with(10, 'edited')), undefined);
});
