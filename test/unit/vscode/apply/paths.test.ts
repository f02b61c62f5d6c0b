import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import {
  faultOfName,
  meaningsOf,
  realTargetOf,
  tidyPath,
} from '../../../../src-vscode/apply/target/path-meanings';
import { project } from '../../../rig/files';

const POSIX = [
  { name: 'api', paths: ['/p/api', '/real/api'] },
  { name: 'web', paths: ['/p/web'] },
];
const WINDOWS = [
  { name: 'api', paths: ['C:/P/api'] },
  { name: 'web', paths: ['//host/share/web'] },
];

const meanings = (written, roots = POSIX) =>
  meaningsOf(tidyPath(written), roots, roots === WINDOWS).map(
    ({ form, root, path }) => `${form} ${roots[root].name}:${path}`,
  );

test('a relative path may lie in any root, and one that is led by a root’s name in that root too', () => {
  assert.deepEqual(meanings('.\\src\\x\\..\\a.ts'), ['relative api:src/a.ts', 'relative web:src/a.ts']);
  assert.deepEqual(meanings('web/a.ts'), [
    'relative api:web/a.ts',
    'relative web:web/a.ts',
    'named web:a.ts',
  ]);
  assert.deepEqual(meanings('webs/a.ts'), ['relative api:webs/a.ts', 'relative web:webs/a.ts']);
});

test('a full path lies in its root, as that was opened or as it really is', () => {
  for (const written of [
    '/p/api/a b.ts',
    '/real/api/a b.ts',
    '/p/web/../api/a b.ts',
    'file:///p/api/a%20b.ts',
  ]) {
    assert.deepEqual(meanings(written), ['full api:a b.ts']);
  }
});

test('Windows’ forms of a full path are read whatever their case', () => {
  for (const written of ['c:\\p\\API\\A.ts', 'C:/P/api/A.ts', '/c:/P/api/A.ts', 'file:///c%3A/P/api/A.ts']) {
    assert.deepEqual(meanings(written, WINDOWS), ['full api:A.ts']);
  }
  assert.deepEqual(meanings('\\\\host\\share\\web\\a.ts', WINDOWS), ['full web:a.ts']);
});

test('a full path beside a root is not taken for one in it', () => {
  assert.deepEqual(meanings('/p/api2/a.ts'), ['slashed api:p/api2/a.ts', 'slashed web:p/api2/a.ts']);
  assert.deepEqual(meanings('/P/API/a.ts'), ['slashed api:P/API/a.ts', 'slashed web:P/API/a.ts']);
});

test('a path that leaves the roots has no meaning', () => {
  const outside = [
    '../api/a.ts',
    'a/../../b.ts',
    '~/.bashrc',
    'D:\\a.ts',
    'C:a.ts',
    '\\\\other\\a.ts',
    'https://x.test/a.ts',
  ];
  for (const written of outside)
    assert.deepEqual([...meanings(written), ...meanings(written, WINDOWS)], [], written);
});

test('names that hide something are faults, and on Windows also those that open another file', () => {
  for (const name of ['a\nb.ts', 'a\0.ts', 'a\u202etxt.sh', 'x'.repeat(256)])
    assert.ok(faultOfName(name, 'linux'), name);
  for (const name of ['a.ts.', 'src /a.ts', 'a.ts:hidden', 'src/NUL.txt', 'what?.md']) {
    assert.ok(faultOfName(name, 'win32'), name);
    assert.equal(faultOfName(name, 'linux'), undefined);
  }
  assert.equal(faultOfName('Monthly Reports/console.données.sql', 'win32'), undefined);
});

test('a new file really lies where its nearest ancestor does, and a link to nowhere lies nowhere', () => {
  const root = project({ 'real/a.txt': '' });
  const at = (name) => path.join(root, name);
  fs.symlinkSync('real', at('link'));
  fs.symlinkSync('nowhere', at('dangling'));
  fs.symlinkSync('circle', at('circle'));
  const missing = { realPath: at('real/x/y.txt'), kind: 'missing', isLink: false, missingNames: 2 };
  assert.deepEqual(realTargetOf(at('link/x/y.txt')), missing);
  assert.deepEqual(realTargetOf(at('link')), {
    realPath: at('real'),
    kind: 'folder',
    isLink: true,
    missingNames: 0,
  });
  assert.equal(realTargetOf(at('link/a.txt')).kind, 'file');
  assert.equal(realTargetOf(at('link/a.txt/b.txt')).kind, 'blocked');
  for (const name of ['dangling', 'dangling/a.txt', 'circle/a.txt'])
    assert.equal(realTargetOf(at(name)), undefined, name);
});
