import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { FolderIndex } from '../../../../src-vscode/index/folder-index';
import {
  filesInTreeOrder,
  markChanged,
  stepsBelow,
  type ReportedChange,
} from '../../../../src-vscode/index/listing';
import { UNWATCHED } from '../../../../src-vscode/pace';
import { localDisk, type Disk } from '../../../../src-vscode/workspace/disk';
import { git, project, writeFiles } from '../../../rig/files';

/** The index, already walked, of a disk whose stamps never change. */
async function frozenIndex(...names: string[]) {
  const root = project(Object.fromEntries(names.map((name) => [name, ''])));
  const local = localDisk(root);
  const listed: string[] = [];
  const disk: Disk = {
    ...local,
    stat: async (path) => ({ ...(await local.stat(path)), stamp: 'frozen' }),
    list(path) {
      listed.push(path);
      return local.list(path);
    },
  };
  const index = new FolderIndex(disk, [], () => 'git');
  const files = async () => filesInTreeOrder((await index.walk('', UNWATCHED)).listings);
  await files();
  listed.length = 0;
  return {
    root,
    index,
    disk,
    listed,
    files,
    add: (name: string) => writeFiles(root, { [name]: '' }),
    report: (path: string, change: ReportedChange = 'came-or-went') =>
      index.noteChange(stepsBelow('/', path), change),
  };
}

test('a reported file appears and goes, and only its folder is read again', async () => {
  const { root, listed, files, add, report } = await frozenIndex('src/deep/a', 'src/b');
  add('src/new');
  assert.deepEqual(await files(), ['src/deep/a', 'src/b']);
  report('/src/new');
  assert.deepEqual(await files(), ['src/deep/a', 'src/b', 'src/new']);
  assert.deepEqual(listed, ['src/']);
  fs.rmSync(`${root}/src/b`);
  report('/src/b');
  assert.deepEqual(await files(), ['src/deep/a', 'src/new']);
});

test('a file in a new folder appears though the folder itself was not reported', async () => {
  const { files, add, report } = await frozenIndex('a');
  add('new/deep/b');
  report('/new/deep/b');
  assert.deepEqual(await files(), ['new/deep/b', 'a']);
});

test('a folder that was replaced is read again to its depths', async () => {
  const { root, files, add, report } = await frozenIndex('src/deep/a');
  fs.rmSync(`${root}/src`, { recursive: true });
  add('src/deep/b');
  report('/src');
  assert.deepEqual(await files(), ['src/deep/b']);
});

test('a folder that is reported as altered is read again, the root too', async () => {
  const { files, add, report } = await frozenIndex('src/a');
  add('src/b');
  add('c');
  report('/src', 'altered');
  report('/', 'altered');
  assert.deepEqual(await files(), ['src/a', 'src/b', 'c']);
});

test('a report may spell a folder otherwise than the disk does', async () => {
  const { files, add, report } = await frozenIndex('Cafe\u0301/a');
  add('Cafe\u0301/b');
  report('/caf\u00e9/b');
  assert.equal((await files()).length, 2);
});

test('a report that comes while the folder is being read is not lost', async () => {
  const { disk, files, add, report } = await frozenIndex('a');
  const { list } = disk;
  disk.list = async (path) => {
    const entries = await list(path);
    disk.list = list;
    add('b');
    report('/b');
    return entries;
  };
  report('/', 'altered');
  assert.deepEqual(await files(), ['a']);
  assert.deepEqual(await files(), ['a', 'b']);
});

test('a save, and a change in an ignored folder, cost no reading', async () => {
  const { listed, files, report } = await frozenIndex('src/a', 'node_modules/p/i.js');
  report('/src/a', 'altered');
  report('/node_modules/p/j.js');
  await files();
  assert.deepEqual(listed, []);
});

test('many reports of new folders do not each fold the names of the known ones', (t) => {
  const subfolders = new Map(Array.from({ length: 500 }, (_, at) => [`known${at}/`, { changes: 0 }]));
  const root = { changes: 0, listing: { subfolders, skipped: [] } };
  const normalize = t.mock.method(String.prototype, 'normalize');
  for (let at = 0; at < 200; at++) markChanged(root, [`new${at}`, 'a.txt'], 'came-or-went');
  assert.equal(root.changes, 200);
  assert.ok(normalize.mock.callCount() <= 700);
});

test('a report is placed below a root by whole names, in any spelling', () => {
  assert.deepEqual(stepsBelow('/C:/Proj/', '/c:/proj/Src/a.ts'), ['Src', 'a.ts']);
  assert.deepEqual(stepsBelow('/p', '/p'), []);
  assert.equal(stepsBelow('/p', '/p2/a'), undefined);
  assert.equal(stepsBelow('/p/q', '/p'), undefined);
});

/** A repository with too many folders to check on every key, and the paths at which its disk is asked. */
async function largeIndex() {
  const many = Array.from({ length: 60 }, (_, at) => [`many/${at}/a`, '']);
  const root = project({
    '.gitignore': 'out/',
    'src/.gitignore': '',
    'src/a.tmp': '',
    'src/out/a': '',
    ...Object.fromEntries(many),
  });
  git(root, 'init', '--template=');
  const local = localDisk(root);
  const touched: string[] = [];
  const disk: Disk = { ...local, stat: (path) => (touched.push(path), local.stat(path)) };
  const index = new FolderIndex(disk, [], () => 'git');
  await index.quickWalk(UNWATCHED);
  return {
    root,
    index,
    report: (path: string, change: ReportedChange) => index.noteChange(path.split('/'), change),
    /** The files in `src`, and the folders below the root that were looked at to know. */
    async search() {
      touched.length = 0;
      const files = filesInTreeOrder((await index.quickWalk(UNWATCHED)).listings);
      return {
        files: files.filter((file) => /^src.(?!.gitignore)/.test(file)),
        looked: touched.filter((path) => path.endsWith('/')),
      };
    },
  };
}

test('a search looks only at the folders that were reported', async () => {
  const { root, report, search } = await largeIndex();
  report('src/a.tmp', 'altered');
  assert.deepEqual(await search(), { files: ['src/a.tmp'], looked: [] });
  writeFiles(root, { 'src/b': '' });
  report('src/b', 'came-or-went');
  assert.deepEqual(await search(), { files: ['src/a.tmp', 'src/b'], looked: ['src/'] });
  writeFiles(root, { 'src/.gitignore': '*.tmp' });
  report('src/.gitignore', 'altered');
  assert.deepEqual(await search(), { files: ['src/b'], looked: ['src/'] });
});

test('what the watcher misses is found by the check of every folder', async () => {
  const { root, index, search } = await largeIndex();
  writeFiles(root, { 'src/new/deep/b': '', 'src/.gitignore': '*.tmp' });
  assert.deepEqual((await search()).files, ['src/a.tmp']);
  await index.checkEveryFolder(UNWATCHED);
  assert.deepEqual((await search()).files, ['src/new/deep/b']);
});

test('a git add needs no report, and costs a look at the folders on its way alone', async () => {
  const { root, search } = await largeIndex();
  git(root, 'add', '-f', 'src/out/a');
  assert.deepEqual(await search(), { files: ['src/out/a', 'src/a.tmp'], looked: ['src/', 'src/out/'] });
  git(root, 'rm', '--cached', 'src/out/a');
  assert.deepEqual(await search(), { files: ['src/a.tmp'], looked: ['src/'] });
});

test('a nested repository follows its own index once that is reported', async () => {
  const { root, report, search } = await largeIndex();
  writeFiles(root, { 'src/.gitignore': '*.tmp' });
  git(`${root}/src`, 'init', '--template=');
  report('src/.git', 'came-or-went');
  assert.deepEqual((await search()).files, ['src/out/a']);
  git(`${root}/src`, 'add', '-f', 'a.tmp');
  report('src/.git/index', 'came-or-went');
  assert.deepEqual((await search()).files, ['src/out/a', 'src/a.tmp']);
});

/** A disk with no stamps and no check after a search, on which one folder fails to be listed until `mend`. */
function virtualIndex(failing: string) {
  const root = project({ 'src/a': '', 'web/b': '' });
  const local = localDisk(root);
  let isBroken = true;
  const disk: Disk = {
    read: local.read,
    stat: async (path) => ({ ...(await local.stat(path)), stamp: undefined }),
    list: (path) => (isBroken && path === failing ? Promise.reject(new Error('offline')) : local.list(path)),
  };
  const index = new FolderIndex(disk, [], () => 'git');
  return { index, mend: () => (isBroken = false) };
}

test('a folder of a virtual disk that could not be read is tried again once anything changes', async () => {
  for (const failing of ['', 'src/']) {
    const { index, mend } = virtualIndex(failing);
    const files = async () => filesInTreeOrder((await index.quickWalk(UNWATCHED)).listings);
    assert.ok(!(await files()).includes('src/a'));
    assert.ok(!(await files()).includes('src/a'));
    mend();
    index.noteChange(['web', 'b'], 'came-or-went');
    assert.deepEqual(await files(), ['src/a', 'web/b']);
  }
});

test('a folder that stays unreadable keeps its listing, so search has nothing to pack again', async () => {
  const { index } = virtualIndex('src/');
  const first = await index.quickWalk(UNWATCHED);
  await index.checkEveryFolder(UNWATCHED);
  const unreadableIn = ({ listings }) => listings.find(({ unreadable }) => unreadable);
  assert.equal(unreadableIn(await index.quickWalk(UNWATCHED)), unreadableIn(first));
});

test('a change that neither the stamps nor a watcher show is found after a minute', async (t) => {
  t.mock.timers.enable({ apis: ['Date'], now: Date.now() });
  const { root, index, files, listed } = await frozenIndex('a/old.txt', 'b/kept.txt', 'node_modules/x.js');
  const { listings } = await index.walk('', UNWATCHED);
  fs.renameSync(`${root}/a/old.txt`, `${root}/a/new.txt`);
  t.mock.timers.tick(61_000);
  assert.deepEqual(await files(), ['a/new.txt', 'b/kept.txt']);

  listed.length = 0;
  const later = (await index.walk('', UNWATCHED)).listings;
  assert.deepEqual(
    later.map((listing) => listings.includes(listing)),
    [true, false, true],
  );
  assert.deepEqual(listed, []);
});
