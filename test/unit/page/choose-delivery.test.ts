import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  alreadyAdded,
  chooseDelivery,
  joinBlocks,
  secondPickOf,
  withoutNested,
} from '../../../src-chrome/page/message/choose-delivery';
import { block } from './samples';

const deliveryOf = (textToFit, changes = {}) =>
  chooseDelivery({ textToFit, siteMaxChars: Infinity, thresholdKB: 1, whenLarge: 'ask', ...changes });

test('a message is inserted up to the threshold, and one byte more raises the question', () => {
  assert.equal(deliveryOf('a'.repeat(1024)), 'insert');
  assert.equal(deliveryOf('a'.repeat(1025)), 'question');
});

test('the threshold counts bytes, and the site’s limit counts characters', () => {
  assert.equal(deliveryOf('日'.repeat(342)), 'question');
  assert.equal(deliveryOf('日'.repeat(100), { siteMaxChars: 100 }), 'insert');
  assert.equal(deliveryOf('a'.repeat(101), { siteMaxChars: 100 }), 'question');
});

test('the choice that is set for a site applies to a large message only', () => {
  for (const whenLarge of ['attach', 'insert', 'split', 'copy']) {
    assert.equal(deliveryOf('a'.repeat(2000), { whenLarge }), whenLarge);
    assert.equal(deliveryOf('a', { whenLarge }), 'insert');
  }
});

test('even a small block joins a question that is open', () => {
  assert.equal(deliveryOf('a', { isQuestionOpen: true, whenLarge: 'copy' }), 'question');
});

test('Alt+Enter attaches, whatever the size', () => {
  assert.equal(deliveryOf('a', { wantsAttachment: true }), 'attach');
  assert.equal(deliveryOf('a'.repeat(2000), { wantsAttachment: true, isQuestionOpen: true }), 'attach');
});

test('a Source that is sent twice before the answer goes in once, as it was last', () => {
  const newer = block('a.ts', { digest: 'newer' });
  assert.deepEqual(joinBlocks([block('a.ts'), block('b.ts')], [newer]), [block('b.ts'), newer]);
});

test('a second pick is refused for a file, repeats a snippet, and replaces a live source', () => {
  const outcomes = ['file', 'snippet', 'problems'].map((kind) => secondPickOf({ kind }));
  assert.deepEqual(outcomes, ['refuse', 'repeat', 'replace']);
});

test('a refusal tells a tree, a codebase and their folder apart', () => {
  const refusals = ['tree', 'codebase', 'folder'].map((kind) => alreadyAdded({ kind }, { label: 'app' }));
  assert.deepEqual(refusals, [
    'The file tree of app is already added.',
    'The codebase of app is already added.',
    'Content from app is already added.',
  ]);
});

function folderHolding(uri, ...paths) {
  const text = paths.map((path) => `File: ${path}\n`).join('');
  return block('folder', { source: { kind: 'folder', uri }, text });
}
const fileAt = (uri) => block('file', { source: { kind: 'file', uri } });
const isDropped = (inner, folder) => withoutNested([inner, folder]).length === 1;

test('a file or folder that is picked with a folder which holds it goes in once', () => {
  const src = folderHolding('file:///projects/src', '/projects/src/a b.ts', '/projects/src/lib/lib/c.ts');
  assert.deepEqual(withoutNested([fileAt('file:///projects/src/a%20b.ts'), src]), [src]);
  assert.ok(isDropped(folderHolding('file:///projects/src/lib'), src));
  assert.ok(isDropped(folderHolding('file:///projects/src/lib/lib'), src));
  assert.ok(isDropped(fileAt('file:///c%3A/src/a.ts'), folderHolding('file:///c%3A/src', 'C:/src/a.ts')));
  assert.ok(isDropped(fileAt('file://nas/src/a.ts'), folderHolding('file://nas/src', '//nas/src/a.ts')));
});

test('with relative paths, a file is held only where the folder names that very path', () => {
  for (const prefix of ['', 'app/']) {
    const root = folderHolding('file:///projects/app', `${prefix}a.ts`, `${prefix}src/b.ts`);
    assert.ok(isDropped(block('a.ts'), root) && isDropped(block('src/b.ts'), root));
    assert.ok(!isDropped(block('gen/a.ts'), root) && !isDropped(block('gen/src/b.ts'), root));
    assert.ok(!isDropped(block('b.ts'), root));
  }
});

test('a file stays when the folder left it out, holds only its namesake, or is on another machine', () => {
  const src = folderHolding('file:///projects/src', '/projects/src/lib/a.ts');
  assert.ok(!isDropped(fileAt('file:///projects/src/a.ts'), src));
  assert.ok(!isDropped(fileAt('file:///projects/src2/lib/a.ts'), src));
  assert.ok(!isDropped(folderHolding('file:///projects/src/gen/lib'), src));
  const remote = fileAt('file:///projects/src/lib/a.ts');
  remote.metadata.authority = 'ssh';
  assert.ok(!isDropped(remote, src));
});
