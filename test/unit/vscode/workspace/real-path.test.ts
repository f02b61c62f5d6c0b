import assert from 'node:assert/strict';
import fs from 'node:fs';
import path, { win32 } from 'node:path';
import { describe, test } from 'node:test';
import { resolveRealPath } from '../../../../src-vscode/workspace/file-identity';
import { below } from '../../../../src-vscode/workspace/path-strings';
import { project } from '../../../rig/files';
import { onSystem } from '../../../rig/other-system';

function fail(code: string): never {
  throw Object.assign(new Error(code), { code });
}

/** Windows, with a RAM disk at R:, a share at Y: and a folder of one at Z:. Each `out` is a link to elsewhere. */
function onWindows(given, { ramDiskError = 'EISDIR', platform = 'win32' } = {}) {
  const links = { 'R:\\p\\out': 'R:\\private', 'Z:\\p\\out': '\\\\nas\\home\\ann2', 'C:\\p\\out': 'R:\\p' };
  const drives = { 'Y:\\': '\\\\nas\\code\\', 'Z:\\': '\\\\nas\\home\\ann\\' };
  const replaceStart = (file, table) => {
    const start = Object.keys(table).find((key) => file.toLowerCase().startsWith(key.toLowerCase()));
    return start ? table[start] + file.slice(start.length) : file;
  };
  const byLinks = (file) => (file.includes('gone') ? fail('ENOENT') : replaceStart(file, links));
  const native = (file) =>
    /^r:/i.test(byLinks(file)) ? fail(ramDiskError) : replaceStart(byLinks(file), drives);
  const calls = [
    [fs.realpathSync, 'native', native],
    [fs, 'realpathSync', byLinks],
    [fs, 'readdirSync', () => ['.env', 'Notes~1.txt']],
  ];
  return onSystem(platform, calls, () => resolveRealPath(given));
}

const inside = (root, file) => below(onWindows(root), onWindows(file), win32);

describe('on a RAM disk', () => {
  test('a file has a real path, whatever error the system gives', () => {
    for (const code of ['EISDIR', 'UNKNOWN', 'EPERM']) {
      assert.equal(onWindows('R:\\p\\a.ts', { ramDiskError: code }), 'R:\\p\\a.ts');
    }
    assert.equal(inside('r:\\p', 'R:\\P\\src\\a.ts'), 'src/a.ts');
  });

  test('a link is still followed, from it or to it', () => {
    assert.equal(inside('R:\\p', 'R:\\p\\out\\key'), undefined);
    assert.equal(inside('C:\\p', 'C:\\p\\out\\a.ts'), undefined);
  });

  test('a missing file has none', () => {
    assert.throws(() => onWindows('R:\\p\\gone'), { code: 'ENOENT' });
  });

  test('a name that may stand for another has none, unless the folder lists it', () => {
    for (const name of ['ENV~1', 'GIT~2\\config', '.env::$DATA', '.env.', '.env ']) {
      assert.throws(() => onWindows(`R:\\p\\${name}`), /another name/, name);
    }
    assert.equal(onWindows('R:\\p\\notes~1.txt'), 'R:\\p\\notes~1.txt');
  });
});

describe('on a mapped drive', () => {
  test('a file keeps the drive’s letter', () => {
    assert.equal(onWindows('z:\\p\\a.ts'), 'Z:\\p\\a.ts');
    assert.equal(onWindows('y:\\a.ts'), 'Y:\\a.ts');
    assert.equal(onWindows('y:\\'), 'Y:\\');
    assert.equal(inside('z:\\', 'z:\\p\\a.ts'), 'p/a.ts');
  });

  test('a link that leaves the drive lies elsewhere', () => {
    assert.equal(onWindows('Z:\\p\\out\\key'), '\\\\nas\\home\\ann2\\key');
    assert.equal(inside('Z:\\', 'Z:\\p\\out\\key'), undefined);
  });

  test('a share that was opened by its own name keeps that', () => {
    assert.equal(onWindows('\\\\nas\\code\\a.ts'), '\\\\nas\\code\\a.ts');
  });
});

test('on other systems a failure is final', () => {
  assert.throws(() => onWindows('R:\\p', { platform: 'linux' }), { code: 'EISDIR' });
});

test('on this machine a file lies below its folder, and a missing one has no real path', () => {
  const root = project({ 'src/a.ts': '' });
  assert.equal(below(resolveRealPath(`${root}/`), resolveRealPath(`${root}/src/../src/a.ts`)), 'src/a.ts');
  assert.throws(() => resolveRealPath(path.join(root, 'gone')), { code: 'ENOENT' });
});

if (process.platform === 'win32') {
  test('Windows’ Node finds a file that the system cannot name', (t) => {
    const root = project({ 'src/a.ts': '' });
    t.mock.method(fs.realpathSync, 'native', () => fail('EISDIR'));
    assert.equal(below(resolveRealPath(`${root}/`), resolveRealPath(`${root}/src/a.ts`)), 'src/a.ts');
    assert.throws(() => resolveRealPath(`${root}/src/a.ts.`));
  });
}
