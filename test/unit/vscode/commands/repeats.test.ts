import assert from 'node:assert/strict';
import { test } from 'node:test';
import { withoutRepeats } from '../../../../src-vscode/commands/repeats';

/** A folder's path ends in a slash. */
const block = (path, ...leftOut) => ({
  source: { kind: path.endsWith('/') ? 'folder' : 'file', uri: `file:///p/${path.replace(/\/$/, '')}` },
  metadata: { path: path.replace(/\/$/, '') },
  leftOut: leftOut.map((path) => ({ path })),
});
const kept = (...blocks) => withoutRepeats(blocks).map(({ metadata }) => metadata.path);

test('what a chosen folder holds is not repeated, wherever it stands in the selection', () => {
  assert.deepEqual(kept(block('src/a.js'), block('src/'), block('src/lib/'), block('src2/a.js')), [
    'src',
    'src2/a.js',
  ]);
});

test('what the folder left out still arrives', () => {
  const folder = block('src/', 'src/.env', 'src/gen/');
  const files = ['src/.env', 'src/.env.example', 'src/gen/a.js'].map((path) => block(path));
  assert.deepEqual(kept(folder, ...files), ['src', 'src/.env', 'src/gen/a.js']);
});
