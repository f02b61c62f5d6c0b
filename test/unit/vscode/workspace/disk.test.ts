import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { FolderIndex } from '../../../../src-vscode/index/folder-index';
import { filesInTreeOrder } from '../../../../src-vscode/index/listing';
import { UNWATCHED } from '../../../../src-vscode/pace';
import { causeOf, localDisk, mayBeOnlineOnly, stampOf } from '../../../../src-vscode/workspace/disk';
import { project } from '../../../rig/files';

describe('under OneDrive', () => {
  /** Makes every listing say of every entry what Windows says of a reparse point. */
  function listAllAsLinks(t) {
    t.mock.method(fs.Dirent.prototype, 'isFile', () => false);
    t.mock.method(fs.Dirent.prototype, 'isDirectory', () => false);
    t.mock.method(fs.Dirent.prototype, 'isSymbolicLink', () => true);
  }

  /** Makes every file look as if it took no room. */
  function keepAllOnline(t) {
    const { fstatSync } = fs;
    t.mock.method(fs, 'fstatSync', (file) => Object.assign(fstatSync(file), { blocks: 0 }));
  }

  test('files, folders and .gitignore are not taken for links', async (t) => {
    const root = project({ '.gitignore': '*.tmp', 'src/a.ts': '', 'src/b.tmp': '' });
    listAllAsLinks(t);
    const { listings } = await new FolderIndex(localDisk(root), [], () => 'git').walk('', UNWATCHED);
    assert.deepEqual(filesInTreeOrder(listings), ['src/a.ts', '.gitignore']);
  });

  test('nor are they in a folder that is listed in batches', async (t) => {
    const disk = localDisk(project({ 'a.ts': '' }));
    listAllAsLinks(t);
    assert.deepEqual(await disk.list('', Infinity), [{ name: 'a.ts', kind: 'file' }]);
  });

  test('a file may be online only when it has a size and takes no room', () => {
    for (const platform of ['win32', 'darwin'] as const) {
      assert.ok(mayBeOnlineOnly({ size: 9000, blocks: 0 }, platform));
      assert.ok(!mayBeOnlineOnly({ size: 9000, blocks: 24 }, platform));
      assert.ok(!mayBeOnlineOnly({ size: 0, blocks: 0 }, platform));
    }
    assert.ok(!mayBeOnlineOnly({ size: 9000, blocks: 0 }, 'linux'));
  });

  test('such a file is read off the main thread, and not at all when it is too large', async (t) => {
    const disk = localDisk(project({ 'a.ts': 'text' }), 'win32');
    keepAllOnline(t);
    const blockingRead = t.mock.method(fs, 'readSync');
    assert.equal(String((await disk.read('a.ts', 100)).bytes), 'text');
    assert.deepEqual(await disk.read('a.ts', 3), { size: 4 });
    assert.equal(blockingRead.mock.callCount(), 0);
  });

  test('a download that does not end is given up, with the reason', async (t) => {
    const disk = localDisk(project({ 'a.ts': 'text' }), 'win32');
    keepAllOnline(t);
    t.mock.method(fs.promises, 'readFile', () => new Promise(() => undefined));
    t.mock.timers.enable({ apis: ['setTimeout'] });
    const reading = Promise.resolve(disk.read('a.ts', 100));
    t.mock.timers.tick(20_000);
    assert.match(await reading.then(String, causeOf), /did not download in time/);
  });
});

describe('a stamp', () => {
  const NOW = 1_800_000_000_000;
  const stampAt = (ctimeMs, isFolder) => stampOf({ ino: 1, mtimeMs: ctimeMs, ctimeMs }, isFolder, NOW);

  test('is not given to a folder on exFAT, FAT or a share that counts in seconds', () => {
    const NO_TIME_ON_WINDOWS = -11_644_473_600_000;
    for (const time of [NOW - 60_160, NOW - 60_000, 0, NO_TIME_ON_WINDOWS]) {
      assert.equal(stampAt(time, true), undefined, String(time));
      assert.ok(stampAt(time, false), String(time));
    }
    assert.ok(stampAt(NOW - 60_160.4273, true));
  });

  test('is not given within a tick of the last change', () => {
    assert.equal(stampAt(NOW - 5.25, false), undefined);
    assert.equal(stampAt(NOW - 1000, false), undefined);
  });
});
