import assert from 'node:assert/strict';
import fs from 'node:fs';
import path, { win32 } from 'node:path';
import { describe, test } from 'node:test';
import { resolveRealPath, type Resolver } from '../../../../src-vscode/workspace/file-identity';
import { below } from '../../../../src-vscode/workspace/path-strings';
import { project } from '../../../rig/files';

function fail(code: string): never {
  throw Object.assign(new Error(code), { code });
}

/** Windows, with a RAM disk at R:, a share at Y: and a folder of one at Z:. Each `out` is a link to elsewhere. */
function windows(ramDiskError = 'EISDIR'): Resolver {
  const links = { 'R:\\p\\out': 'R:\\private', 'Z:\\p\\out': '\\\\nas\\home\\ann2', 'C:\\p\\out': 'R:\\p' };
  const drives = { 'Y:\\': '\\\\nas\\code\\', 'Z:\\': '\\\\nas\\home\\ann\\' };
  const replaceStart = (file, table) => {
    const start = Object.keys(table).find((key) => file.toLowerCase().startsWith(key.toLowerCase()));
    return start ? table[start] + file.slice(start.length) : file;
  };
  const byLinks = (file) => (file.includes('gone') ? fail('ENOENT') : replaceStart(file, links));
  return {
    platform: 'win32',
    byLinks,
    bySystem: (file) =>
      /^r:/i.test(byLinks(file)) ? fail(ramDiskError) : replaceStart(byLinks(file), drives),
    namesIn: () => ['.env', 'Notes~1.txt'],
  };
}

const inside = (root, file) =>
  below(resolveRealPath(root, windows()), resolveRealPath(file, windows()), win32);

describe('on a RAM disk', () => {
  test('a file has a real path, whatever error the system gives', () => {
    for (const code of ['EISDIR', 'UNKNOWN', 'EPERM']) {
      assert.equal(resolveRealPath('R:\\p\\a.ts', windows(code)), 'R:\\p\\a.ts');
    }
    assert.equal(inside('r:\\p', 'R:\\P\\src\\a.ts'), 'src/a.ts');
  });

  test('a link is still followed, from it or to it', () => {
    assert.equal(inside('R:\\p', 'R:\\p\\out\\key'), undefined);
    assert.equal(inside('C:\\p', 'C:\\p\\out\\a.ts'), undefined);
  });

  test('a missing file has none', () => {
    assert.throws(() => resolveRealPath('R:\\p\\gone', windows()), { code: 'ENOENT' });
  });

  test('a name that may stand for another has none, unless the folder lists it', () => {
    for (const name of ['ENV~1', 'GIT~2\\config', '.env::$DATA', '.env.', '.env ']) {
      assert.throws(() => resolveRealPath(`R:\\p\\${name}`, windows()), /another name/, name);
    }
    assert.equal(resolveRealPath('R:\\p\\notes~1.txt', windows()), 'R:\\p\\notes~1.txt');
  });
});

describe('on a mapped drive', () => {
  test('a file keeps the drive’s letter', () => {
    assert.equal(resolveRealPath('z:\\p\\a.ts', windows()), 'Z:\\p\\a.ts');
    assert.equal(resolveRealPath('y:\\a.ts', windows()), 'Y:\\a.ts');
    assert.equal(resolveRealPath('y:\\', windows()), 'Y:\\');
    assert.equal(inside('z:\\', 'z:\\p\\a.ts'), 'p/a.ts');
  });

  test('a link that leaves the drive lies elsewhere', () => {
    assert.equal(resolveRealPath('Z:\\p\\out\\key', windows()), '\\\\nas\\home\\ann2\\key');
    assert.equal(inside('Z:\\', 'Z:\\p\\out\\key'), undefined);
  });

  test('a share that was opened by its own name keeps that', () => {
    assert.equal(resolveRealPath('\\\\nas\\code\\a.ts', windows()), '\\\\nas\\code\\a.ts');
  });
});

test('on other systems a failure is final', () => {
  assert.throws(() => resolveRealPath('R:\\p', { ...windows(), platform: 'linux' }), { code: 'EISDIR' });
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
