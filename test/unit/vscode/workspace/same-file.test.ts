import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { folded, isSameFile, OpenDocuments } from '../../../../src-vscode/workspace/file-identity';
import { project } from '../../../rig/files';
import { onSystem } from '../../../rig/other-system';

const uriOf = (file, scheme = 'file') => ({
  scheme,
  path: file,
  fsPath: file,
  toString: () => `${scheme}://${file}`,
  with: (change) => uriOf(change.path, scheme),
});

const caseBlind = (platform) => ({ platform, idOf: folded });
const caseSensitive = (platform) => ({ platform, idOf: (file) => file });
const unnumbered = (platform) => ({ platform, idOf: () => undefined });

const on = ({ platform, idOf }, act) =>
  onSystem(platform, [[fs, 'lstatSync', (file) => ({ dev: 1n, ino: idOf(file) ?? 0n })]], act);

const same = (a, b, disk) => on(disk, () => isSameFile(uriOf(a), uriOf(b)));

test('the disk says whether two spellings are one file, whatever the platform', () => {
  for (const platform of ['win32', 'darwin', 'linux']) {
    assert.ok(same('/p/SRC/App.ts', '/p/src/app.ts', caseBlind(platform)), platform);
    assert.ok(same('/p/caf\u00e9', '/p/cafe\u0301', caseBlind(platform)), platform);
    assert.ok(!same('/p/SRC/App.ts', '/p/src/app.ts', caseSensitive(platform)), platform);
  }
});

test('where the disk cannot say, the platform’s habit holds', () => {
  const answers = ['win32', 'darwin', 'linux'].map((platform) => same('/A', '/a', unnumbered(platform)));
  assert.deepEqual(answers, [true, true, false]);
  assert.ok(!same('/a', '/b', unnumbered('win32')));
});

test('a file that exists is not one that does not', () => {
  assert.ok(!same('/A', '/a', { platform: 'darwin', idOf: (file) => (file === '/a' ? '1' : undefined) }));
});

test('other schemes keep their case', () => {
  assert.ok(!on(caseBlind('win32'), () => isSameFile(uriOf('/A', 'git'), uriOf('/a', 'git'))));
  assert.ok(!on(caseBlind('win32'), () => isSameFile(uriOf('/a', 'git'), uriOf('/a'))));
});

test('a document is found under the spelling of the disk, in the root’s part of its path too', () => {
  const documents = [{ uri: uriOf('/c:/PROJ/Src/App.ts', 'git') }, { uri: uriOf('/c:/PROJ/Src/App.ts') }];
  const find = (root, file, disk) => on(disk, () => new OpenDocuments(uriOf(root), documents).get(file));
  assert.equal(find('/C:/proj', 'src/app.ts', caseBlind('win32')), documents[1]);
  assert.equal(find('/C:/proj/src/app.ts', '', caseBlind('win32')), documents[1]);
  assert.equal(find('/C:/proj', 'src/other.ts', caseBlind('win32')), undefined);
  assert.equal(find('/c:/PROJ', 'src/app.ts', caseSensitive('darwin')), undefined);
});

test('of two documents of one file, the one that is spelled as asked is found', () => {
  const documents = [{ uri: uriOf('/p/A.ts') }, { uri: uriOf('/p/a.ts') }];
  assert.equal(
    on(caseBlind('linux'), () => new OpenDocuments(uriOf('/p'), documents).get('a.ts')),
    documents[1],
  );
});

test('on this machine’s disk, two spellings are one file just when they hold one text', () => {
  const root = project({ 'a.txt': 'first', 'A.TXT': 'second' });
  const [lower, upper] = [path.join(root, 'a.txt'), path.join(root, 'A.TXT')];
  assert.equal(isSameFile(uriOf(lower), uriOf(upper)), fs.readFileSync(lower, 'utf8') === 'second');
});
