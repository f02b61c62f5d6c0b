import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { diffLines, formatHunks, patchHead, withinLines } from '../../../../src-vscode/text/line-diff';
import { linesWithEnds } from '../../../../src-vscode/text/lines';
import { git, project } from '../../../rig/files';
import { seeded } from '../../../rig/random';

/** `lines` are the first and the last of a snippet. */
function hunksBetween(oldText, newText, lines?) {
  const [before, after] = [oldText, newText].map(linesWithEnds);
  const all = diffLines(before, after);
  const { changes, bounds } = lines
    ? withinLines(all, lines[0] - 1, lines[1])
    : { changes: all, bounds: { from: 0, to: before.length, newFrom: 0, newTo: after.length } };
  return { text: formatHunks(changes, bounds, before, after), bounds, after };
}

const AWKWARD = [
  '',
  '}',
  '}',
  '-- a/x',
  '++ b/x',
  '@@ -1 +1 @@',
  '\\ No newline',
  ' ',
  '\tπ 🙂',
  'diff --git a b',
];

function randomEdit(seed) {
  const { int, pick } = seeded(seed);
  const line = () => (int(2) ? pick(AWKWARD) : `line ${int(1e6)}`);
  // One in twenty is too far from its original for the shortest diff.
  const size = seed % 20 === 0 ? 3000 : 40;
  const before = Array.from({ length: int(size) }, line);
  const after = [...before];
  for (let edits = 1 + int(size / 6); edits > 0; edits--) {
    const moved = after.splice(int(after.length + 1), int(4), ...Array.from({ length: int(4) }, line));
    if (int(4) === 0) after.splice(int(after.length + 1), 0, ...moved);
  }
  return [before, after].map((lines) => lines.join('\n') + (int(4) ? '\n' : ''));
}

test('git applies the patch of a random edit, at the lines that it names, and gets the new text', () => {
  const NAMES = ['plain', 'with space', 'quo"te', 'tab\t', 'données'];
  const cases = Array.from({ length: 600 }, (_, seed) => {
    const [before, after] = randomEdit(seed);
    const oldPath = `${NAMES[seed % NAMES.length]}${seed}.txt`;
    return { before, after, oldPath, newPath: seed % 7 ? oldPath : `moved/${oldPath}` };
  }).filter(({ before, after }) => before !== after);
  const patches = cases.map(
    ({ before, after, oldPath, newPath }) =>
      patchHead(oldPath, newPath, true) + hunksBetween(before, after).text,
  );
  const root = project({
    ...Object.fromEntries(cases.map(({ oldPath, before }) => [oldPath, before])),
    'all.patch': patches.join(''),
  });
  git(root, 'init');
  git(root, 'apply', '--whitespace=nowarn', 'all.patch');
  assert.ok(cases.length > 500);
  for (const { newPath, after } of cases)
    assert.equal(fs.readFileSync(path.join(root, newPath), 'utf8'), after, newPath);
});

test('a hunk has three lines of context, and the numbers of both sides', () => {
  const numbered = (length) => Array.from({ length }, (_, at) => `${at + 1}\n`).join('');
  const edited = `top\n${numbered(20).replace('12\n', 'twelve\n')}`;
  assert.equal(
    hunksBetween(numbered(20), edited).text,
    '@@ -1,3 +1,4 @@\n+top\n 1\n 2\n 3\n@@ -9,7 +10,7 @@\n 9\n 10\n 11\n-12\n+twelve\n 13\n 14\n 15\n',
  );
  assert.equal(hunksBetween('', 'a').text, '@@ -0,0 +1,1 @@\n+a\n\\ No newline at end of file\n');
});

test('a snippet’s patch turns its lines into those that it says they have become, and shows no others', () => {
  for (let seed = 1; seed < 1500; seed++) {
    if (seed % 20 === 0) continue;
    const [oldText, newText] = randomEdit(seed).map((text) => `${text}\n`);
    const before = linesWithEnds(oldText);
    const { int } = seeded(seed + 1);
    const first = 1 + int(before.length);
    const last = first + int(before.length - first + 1);
    const { text, bounds, after } = hunksBetween(oldText, newText, [first, last]);
    const lines = before.slice(first - 1, last);
    for (const hunk of text
      .split(/^(?=@@ -\d+,)/m)
      .filter(Boolean)
      .reverse()) {
      const [title, ...body] = linesWithEnds(hunk);
      const side = (sign) => body.filter((line) => line[0] !== sign).map((line) => line.slice(1));
      const at = Number(/\d+/.exec(title)[0]) - first;
      assert.deepEqual(lines.splice(at, side('+').length, ...side('-')), side('+'), `seed ${seed}`);
    }
    assert.deepEqual(lines, after.slice(bounds.newFrom, bounds.newTo), `seed ${seed}`);
  }
});

test('a file that is rewritten gives only as many lines as its snippet had', () => {
  const { text } = hunksBetween('a\nb\nc\nd\n', 'A\nB\nC\nD\nE\n', [2, 3]);
  assert.equal(text, '@@ -2,2 +2,2 @@\n-b\n-c\n+B\n+C\n');
});
