import assert from 'node:assert/strict';
import { posix, win32 } from 'node:path';
import { test } from 'node:test';
import { below, fullPath, isVersionControlData } from '../../../../src-vscode/workspace/path-strings';

test('a path is below a root by whole names', () => {
  assert.equal(below('/p', '/p', posix), '');
  assert.equal(below('/p/', '/p/..a/b\\c', posix), '..a/b\\c');
  assert.equal(below('/', '/a', posix), 'a');
  for (const other of ['/', '/p2/a', '/P/a', '/p/../q'])
    assert.equal(below('/p', other, posix), undefined, other);
});

test('on Windows, letter case and the kind of slash do not matter', () => {
  assert.equal(below('d:\\p', 'D:\\P\\Src\\a.ts', win32), 'Src/a.ts');
  assert.equal(below('D:\\', 'd:/src/a.ts', win32), 'src/a.ts');
  assert.equal(below('\\\\server\\share\\p', '\\\\SERVER\\share\\p\\a.ts', win32), 'a.ts');
});

test('another drive, share or server lies elsewhere', () => {
  for (const root of ['D:\\p', '\\\\server\\share\\p', '\\\\server\\share']) {
    for (const other of [
      'C:\\x.txt',
      'C:\\p\\a',
      'D:\\p2',
      '\\\\server\\share2\\p\\a',
      '\\\\other\\share\\p\\a',
    ]) {
      assert.equal(below(root, other, win32), undefined, `${other} in ${root}`);
    }
  }
});

test('a full path has forward slashes and a capital drive letter', () => {
  assert.equal(fullPath('c:\\p\\a.ts', win32), 'C:/p/a.ts');
  assert.equal(fullPath('\\\\server\\share\\a.ts', win32), '//server/share/a.ts');
  assert.equal(fullPath('/p/a\\b', posix), '/p/a\\b');
});

test('git’s folder is known under each name that opens it', () => {
  for (const path of [
    '.git',
    'a/.git/config',
    'a\\.GIT\\HEAD',
    '.git. /HEAD',
    'GIT~1/HEAD',
    '.git::$INDEX_ALLOCATION/HEAD',
  ]) {
    assert.ok(isVersionControlData(path), path);
  }
  for (const path of ['.gitignore', '.github/a.yml', 'a.git/b', 'git/a'])
    assert.ok(!isVersionControlData(path), path);
});

test('so is the data of other version control systems, and source of a like name is not', () => {
  const folders = ['.svn', '.hg', '.jj', '.bzr', '_darcs', '.pijul', '.sl', '_MTN', '$tf', '.SVN.', 'HG~1'];
  const files = ['.fslckout', '_FOSSIL_', 'CVS/Root', 'CVS\\Base\\.env', 'RCS/.env,v', 'SCCS/s.main.c'];
  for (const path of [...folders.map((folder) => `${folder}/a`), ...files]) {
    assert.ok(isVersionControlData(path) && isVersionControlData(`/srv/shop/${path}`), path);
  }
  const settings = ['.hgignore', '.hgtags', '.svnignore', '.fossil-settings/ignore-glob', '.slack/a', 'a.sl'];
  const source = [
    'svn/a.c',
    'hg/a',
    'cvs/repository/A.java',
    'CVS/shop/a.c',
    'CVS/Entries.php',
    'RCS/send.c',
  ];
  for (const path of [...settings, ...source]) assert.ok(!isVersionControlData(path), path);
});
