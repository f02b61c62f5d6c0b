import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import {
  changeOfByteOrderMark,
  newFilePatch,
  patchesOf,
  withSignAfterCr,
} from '../../../../src-vscode/git/patches';
import { locate } from '../../../../src-vscode/git/run';
import { statusOf } from '../../../../src-vscode/git/status';
import { firstExcluded, outermostScope } from '../../../../src-vscode/index/ignore-scope';
import { committed, git, tempFolder, writeFiles } from '../../../rig/files';

const placeAt = (directory) => ({ program: 'git', directory, signal: new AbortController().signal });
const statusAt = (directory) => statusOf(placeAt(directory), locate(directory));

async function patchesAt(place, stage) {
  const patches = [];
  for await (const patch of patchesOf(place, stage, await statusAt(place.directory))) patches.push(patch);
  return patches;
}

test('odd names come back exactly, from the status and from the patches', async () => {
  const names = [
    'a b/c b/d.txt',
    'naïve 日本.txt',
    'quote".txt',
    'tab\t.txt',
    'line\nbreak.txt',
    '-dash',
  ].sort();
  const holding = (text) => Object.fromEntries(names.map((name) => [name, text]));
  const root = writeFiles(committed(holding('old\n')), holding('diff --git a/x b/x\n'));
  assert.deepEqual((await statusAt(root)).modified.sort(), names);
  assert.deepEqual((await patchesAt(placeAt(root), 'unstaged')).map((patch) => patch.path).sort(), names);
});

test('renames, deletions and binary files are told apart, whatever the configuration says', async () => {
  const root = committed({ '.env': 'A=1\nB=2\n', 'gone.txt': 'x\n', 'a.bin': '\0a' });
  for (const [key, value] of Object.entries({
    'color.ui': 'always',
    'diff.noprefix': 'true',
    'diff.external': 'false',
  })) {
    git(root, 'config', key, value);
  }
  git(root, 'mv', '.env', 'plain name.txt');
  git(root, 'rm', 'gone.txt');
  git(writeFiles(root, { 'a.bin': '\0b' }), 'add', '.');
  const patches = await patchesAt(placeAt(root), 'staged');
  assert.deepEqual(
    patches.map((patch) => [patch.path, patch.from, patch.isBinary]),
    [
      ['a.bin', undefined, true],
      ['gone.txt', undefined, false],
      ['plain name.txt', '.env', false],
    ],
  );
  fs.rmSync(path.join(root, 'a.bin'));
  const { staged, stagedDeleted, deleted, renamed } = await statusAt(root);
  assert.deepEqual(staged, ['a.bin', 'gone.txt', 'plain name.txt']);
  assert.deepEqual([stagedDeleted, deleted], [['gone.txt'], ['a.bin']]);
  assert.deepEqual(renamed, [{ from: '.env', to: 'plain name.txt' }]);
});

test('a folder below the root sees only its own changes, and the repositories inside it', async () => {
  const root = committed({ 'out.txt': '1\n', 'app/in.txt': '1\n' });
  writeFiles(root, {
    'out.txt': '2\n',
    'new.txt': '',
    'app/in.txt': '2\n',
    'app/d/new.txt': '',
    'app/lib/x': '',
  });
  git(path.join(root, 'app/lib'), 'init');
  const { modified, untracked, nested } = await statusAt(path.join(root, 'app'));
  assert.deepEqual([modified, untracked, nested], [['in.txt'], ['d/new.txt'], ['lib/']]);
  assert.deepEqual(
    (await patchesAt(placeAt(path.join(root, 'app')), 'unstaged')).map((patch) => patch.path),
    ['in.txt'],
  );
});

test('the status counts commits ahead and behind, and a conflict is a patch of its own', async () => {
  const root = committed({ 'a.txt': 'base\n' });
  git(root, 'checkout', '-b', 'topic', '--track');
  git(writeFiles(root, { 'a.txt': 'ours\n' }), 'commit', '-am', 'Ours');
  git(root, 'checkout', 'main');
  git(writeFiles(root, { 'a.txt': 'theirs\n' }), 'commit', '-am', 'Theirs');
  git(root, 'checkout', 'topic');
  assert.throws(() => git(root, 'merge', 'main'));
  const { branch, ahead, behind, conflicts } = await statusAt(root);
  assert.deepEqual([branch, ahead, behind, conflicts.length], ['topic', 1, 1, 1]);
  assert.deepEqual(await patchesAt(placeAt(root), 'staged'), []);
  assert.deepEqual(await patchesAt(placeAt(root), 'unstaged'), []);
  const [patch] = await patchesAt(placeAt(root), 'in conflict');
  assert.match(String(patch.hunks), /^@@.*\n\+<{7} HEAD\n ours\n\+={7}\n\+theirs\n\+>{7} main\n$/);
});

test('a conflict is given against HEAD at each stage, with what each side did', async () => {
  const holding = (text, ...names) => Object.fromEntries(names.map((name) => [name, `${text} ${name}\n`]));
  const root = committed(holding('base', '[both].txt', 'b.txt', 'kept.txt', 'they.txt', 'we.txt'));
  const commitOn = (branch, gone, changed) => {
    git(root, 'checkout', branch);
    git(root, 'rm', gone);
    git(writeFiles(root, holding(branch, '[both].txt', 'kept.txt', 'new.txt', changed)), 'add', '.');
    git(root, 'commit', '-m', branch);
  };
  git(root, 'branch', 'topic');
  commitOn('topic', 'they.txt', 'we.txt');
  commitOn('main', 'we.txt', 'they.txt');
  assert.throws(() => git(root, 'merge', 'topic'));
  writeFiles(root, { ...holding('topic', '[both].txt', 'b.txt'), ...holding('main', 'kept.txt') });
  fs.rmSync(path.join(root, 'new.txt'));

  const told = async (stage) =>
    (await patchesAt(placeAt(root), stage)).map(({ path, note, hunks }) => [
      path,
      note,
      String(hunks).replace(/@@.*\n/, ''),
    ]);
  const who = 'In this merge, "them" is the branch being merged.';
  const against = who + ' This is the file now, against HEAD (us).';
  const same = who + ' The file is now as in HEAD (us).';
  assert.deepEqual(await told('in conflict'), [
    ['[both].txt', `Conflict: modified by both sides. ${against}`, '-main [both].txt\n+topic [both].txt\n'],
    ['kept.txt', `Conflict: modified by both sides. ${same}`, ''],
    ['new.txt', `Conflict: added by both sides. ${against}`, '-main new.txt\n'],
    ['they.txt', `Conflict: modified by us, deleted by them. ${same}`, ''],
    ['we.txt', `Conflict: deleted by us, modified by them. ${against}`, '+topic we.txt\n'],
  ]);
  assert.deepEqual(await told('staged'), []);
  assert.deepEqual(await told('unstaged'), [['b.txt', undefined, '-base b.txt\n+topic b.txt\n']]);
});

test('a change of line ends is said in words, and hides no other change', async () => {
  const root = committed({ 'a.txt': 'a\nb\n', 'b.txt': 'a\r\nb\r\n', 'c.txt': 'a\r\nb\r\n' });
  writeFiles(root, { 'a.txt': 'a\r\nb\r\n', 'b.txt': 'a\nc\n', 'c.txt': 'a\r\nc\r\n' });
  for (const stage of ['unstaged', 'staged']) {
    const patches = await patchesAt(placeAt(root), stage);
    assert.deepEqual(
      patches.map(({ note, hunks }) => [note, String(hunks).replace(/@@.*\n|\r/g, '')]),
      [
        ['Only line ends changed, from LF to CRLF.', ''],
        ['Line ends changed from CRLF to LF, which is not shown below.', ' a\n-b\n+c\n'],
        [undefined, ' a\n-b\n+c\n'],
      ],
    );
    git(root, 'add', '.');
  }
});

test('a rebase says who is who, and a renamed file in conflict keeps its old name', async () => {
  const lines = (last) => `${'same\n'.repeat(20)}${last}\n`;
  const root = committed({ '.env': lines('base') });
  git(root, 'checkout', '-b', 'topic');
  git(root, 'mv', '.env', 'plain.txt');
  git(writeFiles(root, { 'plain.txt': lines('mine') }), 'commit', '-am', 'Mine');
  git(root, 'checkout', 'main');
  git(writeFiles(root, { '.env': lines('upstream') }), 'commit', '-am', 'Upstream');
  assert.throws(() => git(root, 'rebase', 'main', 'topic'));
  const [{ from, path, note }] = await patchesAt(placeAt(root), 'in conflict');
  assert.deepEqual([from, path], ['.env', 'plain.txt']);
  assert.match(note, /In this rebase, "them" is the commit being replayed/);
});

test('adding to a last line changes no line ends, and a change that git undoes is still mentioned', async () => {
  const root = writeFiles(committed({ 'a.txt': 'a\r\nb', 'b.txt': 'a\n' }), {
    'a.txt': 'a\r\nb\r\nc\r\n',
    'b.txt': 'a\r\n',
  });
  writeFiles(root, { '.git/info/attributes': 'b.txt text\n' });
  const [added, undone] = await patchesAt(placeAt(root), 'unstaged');
  assert.equal(added.note, undefined);
  assert.match(undone.note, /would commit no change/);
});

test('a lone CR keeps the sign of its line, and a byte order mark is said', () => {
  assert.equal(withSignAfterCr('@@ -1 +1 @@\n-a\rb\r\n+c\r\n'), '@@ -1 +1 @@\n-a\n-b\r\n+c\r\n');
  assert.equal(changeOfByteOrderMark('@@ -1 +1 @@\n-a\n+\uFEFFa\n'), 'A byte order mark was added.');
  assert.equal(changeOfByteOrderMark('@@ -0,0 +1 @@\n+\uFEFFa\n'), undefined);
});

test('the user’s index is never written, though its times are out of date', async () => {
  const root = writeFiles(committed({ 'a.txt': 'a\n', 'b.txt': 'b\n' }), { 'b.txt': 'c\n' });
  fs.utimesSync(path.join(root, 'a.txt'), 1e9, 1e9);
  const index = () => fs.readFileSync(path.join(root, '.git/index'));
  const before = index();
  const patches = [
    ...(await patchesAt(placeAt(root), 'staged')),
    ...(await patchesAt(placeAt(root), 'unstaged')),
  ];
  assert.deepEqual(
    patches.map((patch) => patch.path),
    ['b.txt'],
  );
  assert.deepEqual(index(), before);
});

test('a hunk does not quote a line from far above it', async () => {
  const holding = (last) => ({ 'a.txt': `KeyMaterial\n${' x\n'.repeat(9)}${last}\n` });
  const [patch] = await patchesAt(placeAt(writeFiles(committed(holding('1')), holding('2'))), 'unstaged');
  assert.match(String(patch.hunks), /^@@ -8,4 \+8,4 @@\n/);
});

test('git can apply the patch that is written for a new file', () => {
  for (const text of ['a\nb\n', 'no end', '\n', '']) {
    const root = tempFolder();
    git(writeFiles(root, { patch: newFilePatch('new "file".txt', text) }), 'apply', 'patch');
    assert.equal(fs.readFileSync(path.join(root, 'new "file".txt'), 'utf8'), text);
  }
});

test('a changed path is judged by the excludes, where build/ hides only what is untracked', () => {
  const scope = outermostScope(['private/', '!dist/']);
  const part = (name, tracked) => firstExcluded(scope, name, tracked)?.path;
  assert.equal(part('a/private/b/c.csv', true), 'a/private/');
  assert.equal(part('build/out.js', false), 'build/');
  assert.equal(part('build/yarn.lock', true), 'build/yarn.lock');
  assert.deepEqual([part('src/build/plan.ts', true), part('dist/a.js', false)], [undefined, undefined]);
});
