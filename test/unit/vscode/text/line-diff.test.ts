import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mergeChanges } from '../../../../src-vscode/apply/place/splices';
import { diffLines } from '../../../../src-vscode/text/line-diff';
import { seeded } from '../../../rig/random';

const applied = (before, after, changes) =>
  changes.reduceRight(
    (lines, { from, to, newFrom, newTo }) => lines.toSpliced(from, to - from, ...after.slice(newFrom, newTo)),
    before,
  );
const removedBy = (changes) => changes.reduce((sum, { from, to }) => sum + to - from, 0);

function longestCommon(a, b) {
  let row = Array(b.length + 1).fill(0);
  for (const line of a) {
    const next = [0];
    b.forEach((other, at) => next.push(line === other ? row[at] + 1 : Math.max(row[at + 1], next[at])));
    row = next;
  }
  return row.at(-1);
}

test('a diff turns one text into the other, and keeps as many lines as can be kept', () => {
  for (let seed = 0; seed < 2000; seed++) {
    const random = seeded(seed);
    const [before, after] = [0, 1].map(() => [...random.text(['a', 'b', 'c', 'd'], 14)]);
    const changes = diffLines(before, after);
    assert.deepEqual(applied(before, after, changes), after, `seed ${seed}`);
    assert.equal(before.length - removedBy(changes), longestCommon(before, after), `seed ${seed}`);
  }
});

test('texts that are thousands of lines apart still keep the lines that they share', () => {
  const before = Array.from({ length: 9000 }, (_, at) => (at % 3 === 2 ? '}' : `line ${at}`));
  const after = before.map((line, at) => (at % 3 === 1 ? `new ${at}` : line));
  const changes = diffLines(before, after);
  assert.deepEqual(applied(before, after, changes), after);
  assert.equal(removedBy(changes), 3000);
});

test('a change is carried over to a text that was edited elsewhere, and not to one edited in the same lines', () => {
  const [base, proposed] = ['a\nb\nc\nd\n', 'a\nB\nc\nd\n'];
  assert.equal(mergeChanges(base, proposed, 'top\na\nb\nc\nD\n'), 'top\na\nB\nc\nD\n');
  assert.equal(mergeChanges(base, proposed, proposed), proposed);
  for (const now of ['a\nmine\nc\nd\n', 'a\nc\nd\n', 'a\nb\nmine\nc\nd\n'])
    assert.equal(mergeChanges(base, proposed, now), undefined);
});
