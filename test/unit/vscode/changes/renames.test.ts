import assert from 'node:assert/strict';
import { test } from 'node:test';
import { renamesAmong } from '../../../../src-vscode/changes/renames';
import { noteFile } from '../../../../src-vscode/changes/sent-blocks';
import { UNWATCHED } from '../../../../src-vscode/pace';
import { digestOf } from '../../../../src-vscode/text/digest';

/** Ten lines of one length, of which the first `edited` are other ones. */
const tenLines = (name, edited = 0) =>
  Array.from({ length: 10 }, (_, at) => `${at < edited ? '+' : '='} ${name} ${at}\n`).join('');

async function renames(gone, added) {
  const sent = Object.entries(gone).map(([path, text]) =>
    noteFile({ root: 'file:///p', path }, { text }, { text, isMasked: true }),
  );
  const now = Object.entries(added).map(([path, text]) => ({ path, text, digest: digestOf(text) }));
  const found = await renamesAmong(sent, now, UNWATCHED);
  return Object.fromEntries(found.map(({ was, now }) => [was.path, now.path]));
}

test('of equal texts, the one that has kept its name is the renamed file', async () => {
  const found = await renames({ 'a/x': 'same', 'a/y': 'same' }, { 'b/z': 'same', 'b/x': 'same' });
  assert.deepEqual(found, { 'a/x': 'b/x', 'a/y': 'b/z' });
});

test('an empty file is never taken for another', async () => {
  assert.deepEqual(await renames({ 'a/__init__.py': '' }, { 'b/__init__.py': '' }), {});
});

test('half of a file has to stay, and the most alike wins', async () => {
  const gone = { old: tenLines('a') };
  assert.deepEqual(await renames(gone, { far: tenLines('a', 6) }), {});
  assert.deepEqual(await renames(gone, { near: tenLines('a', 4), nearer: tenLines('a', 1) }), {
    old: 'nearer',
  });
});

test('a new file is the rename of one file only', async () => {
  const found = await renames({ like: tenLines('a', 3), liker: tenLines('a', 2) }, { new: tenLines('a') });
  assert.deepEqual(found, { liker: 'new' });
});

test('among too many files to compare, equal texts are still paired', async () => {
  const files = (folder, edited) =>
    Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`${folder}/${n}`, tenLines(n, n && edited)]));
  assert.deepEqual(await renames(files('a', 0), files('b', 1)), { 'a/0': 'b/0' });
});
