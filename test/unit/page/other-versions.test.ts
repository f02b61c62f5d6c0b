import assert from 'node:assert/strict';
import { test } from 'node:test';
import { alreadyAdded, secondPickOf } from '../../../src-chrome/page/message/choose-delivery';
import { resultsList } from '../../../src-chrome/page/picker/result-lists';
import { withLeftOutKinds } from '../../../src-chrome/page/tab/older-editor';
import { drawingOf } from '../../../src-chrome/page/ui/dom';
import { block, item, workspace } from './samples';

const kindsOf = (leftOut) => withLeftOutKinds(block('src', { leftOut })).leftOut.map(({ kind }) => kind);

test('an older VS Code’s ignored and binary files are known by their wording', () => {
  const reasons = ['ignored by "dist/" in .gitignore', 'binary', 'could not be read: binary is ignored'];
  assert.deepEqual(kindsOf(reasons.map((reason) => ({ reason }))), ['ignored', 'binary', undefined]);
});

test('a kind that VS Code sends wins over its wording', () => {
  assert.deepEqual(kindsOf([{ kind: 'large', reason: 'binary, and too large' }]), ['large']);
});

test('a newer VS Code’s kind of Source gets a row, and looks and acts like a file', () => {
  const source = { kind: 'hologram', depth: 3 };
  const unknown = item('Hologram', { source, content_source_id: '::hologram', detail: 'In depth' });
  const answers = { results: [{ items: [unknown] }], errors: [], complete: true };
  const [row] = resultsList('@holo', answers, [workspace()], {}).rows;
  assert.deepEqual([row.label, row.detail, row.items], ['Hologram', 'In depth', [unknown]]);
  assert.equal(drawingOf(row.icon), drawingOf('file'));
  assert.equal(secondPickOf(source), 'refuse');
  assert.equal(alreadyAdded(source, unknown), 'Content from Hologram is already added.');
});
