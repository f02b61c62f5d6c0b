// A disk may spell a name otherwise than an ignore rule or git's index does: in case, or with its accents apart.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { isTracked, TrackedSpellings } from '../../../../src-vscode/git/tracked-paths';
import { FolderIndex } from '../../../../src-vscode/index/folder-index';
import { firstExcluded, outermostScope, withIgnoreFile } from '../../../../src-vscode/index/ignore-scope';
import { filesInTreeOrder } from '../../../../src-vscode/index/listing';
import { UNWATCHED } from '../../../../src-vscode/pace';
import { localDisk } from '../../../../src-vscode/workspace/disk';
import { git, project } from '../../../rig/files';
import { seeded } from '../../../rig/random';

const apart = (name: string): string => name.normalize('NFD');

function repository(files, options) {
  const root = project(files);
  git(root, 'init', '--template=');
  for (const [name, value] of Object.entries(options)) git(root, 'config', `core.${name}`, String(value));
  return root;
}

async function filesIn(root: string, folder = ''): Promise<string[]> {
  const { listings } = await new FolderIndex(localDisk(root), [], () => 'git').walk(folder, UNWATCHED);
  return filesInTreeOrder(listings).filter((file) => !file.endsWith('.gitignore'));
}

test('outside a repository, a rule matches the spellings that the platform takes for one', () => {
  const platformsHiding = (rule, path) =>
    (['linux', 'win32', 'darwin'] as const).filter((platform) =>
      firstExcluded(withIgnoreFile(outermostScope([], platform), '', rule), path, false),
    );
  for (const name of ['données', '한글', 'がぎ', 'Йод']) {
    assert.deepEqual(platformsHiding(`${name}/`, apart(`${name}/a.csv`)), ['darwin'], name);
  }
  assert.deepEqual(platformsHiding('été/*.csv', apart('été/a.csv')), ['darwin']);
  assert.deepEqual(platformsHiding('data/', 'Data/a.csv'), ['win32', 'darwin']);
});

test('ctxbridge.exclude matches accents however either side writes them', () => {
  for (const rule of ['données/', apart('données/')]) {
    for (const path of ['données/a', apart('données/a')]) {
      assert.ok(firstExcluded(outermostScope([rule], 'linux'), path, false));
    }
  }
});

test('in a repository, names are composed when git’s option says so, and keep the disk’s spelling', async () => {
  const files = {
    '.gitignore': 'données/\n*.tmp\n!gardé.tmp',
    [apart('données/a.csv')]: '',
    [apart('été/.gitignore')]: '/août.txt',
    [apart('été/août.txt')]: '',
    [apart('été/gardé.tmp')]: '',
  };
  const composing = repository(files, { precomposeUnicode: true });
  assert.deepEqual(await filesIn(composing), [apart('été/gardé.tmp')]);
  assert.deepEqual(await filesIn(composing, apart('données/')), [apart('données/a.csv')]);
  const plain = repository(files, { precomposeUnicode: false });
  assert.deepEqual(await filesIn(plain), ['données/a.csv', 'été/août.txt'].map(apart));
});

test('a rule from above the opened folder matches through a decomposed name', async () => {
  const files = { '.gitignore': '/été/a.txt', [apart('été/a.txt')]: '', [apart('été/b.txt')]: '' };
  const root = repository(files, { precomposeUnicode: true });
  assert.deepEqual(await filesIn(`${root}/${apart('été')}`), ['b.txt']);
});

for (const [option, onDisk] of Object.entries({ precomposeUnicode: apart('été'), ignoreCase: 'ÉTÉ' })) {
  test(`with core.${option}, a tracked file is kept though the disk spells its folder otherwise`, async () => {
    const root = repository({ 'été/build/plan.ts': '', 'été/build/out.js': '' }, { [option]: true });
    git(root, 'add', 'été/build/plan.ts');
    fs.renameSync(`${root}/été`, `${root}/moving`);
    fs.renameSync(`${root}/moving`, `${root}/${onDisk}`);
    assert.deepEqual(await filesIn(root), [`${onDisk}/build/plan.ts`]);
  });
}

test('the searches of git’s index agree with a plain one, on generated paths', () => {
  const names = ['a', 'A', 'a.b', 'a0', 'a-', 'b', 'é', 'É', '日'];
  for (let seed = 1; seed <= 200; seed++) {
    const random = seeded(seed);
    const somePath = () => Array.from({ length: 1 + random.int(3) }, () => random.pick(names)).join('/');
    const tracked = Array.from({ length: random.int(30) }, somePath);
    const paths = Buffer.concat(tracked.map((path) => Buffer.from(`${path}\0`)).sort(Buffer.compare));
    const lower = (text) => text.toLowerCase();
    const spellings = new TrackedSpellings(paths, lower);
    const holds = (list, entry) =>
      list.some((path) => (entry.endsWith('/') ? `${path}/`.startsWith(entry) : path === entry));
    for (let asked = 0; asked < 30; asked++) {
      const entry = somePath() + random.pick(['', '/']);
      assert.equal(isTracked(paths, entry), holds(tracked, entry), `seed ${seed}: ${entry}`);
      assert.equal(spellings.has(entry), holds(tracked.map(lower), lower(entry)), `seed ${seed}: ${entry}`);
    }
  }
});
