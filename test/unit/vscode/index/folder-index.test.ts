import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { ignoreFactsAt } from '../../../../src-vscode/git/ignore-facts';
import { FolderIndex } from '../../../../src-vscode/index/folder-index';
import { filesInTreeOrder, MAX_ENTRIES } from '../../../../src-vscode/index/listing';
import { UNWATCHED } from '../../../../src-vscode/pace';
import { localDisk, type Disk } from '../../../../src-vscode/workspace/disk';
import { git, moodyGit, project, tempFolder, writeFiles } from '../../../rig/files';

const home = tempFolder('home');
for (const name of Object.keys(process.env)) if (name.startsWith('GIT_')) delete process.env[name];
Object.assign(process.env, { HOME: home, USERPROFILE: home, XDG_CONFIG_HOME: '', GIT_CONFIG_NOSYSTEM: '1' });

const posixOnly = { skip: process.platform === 'win32' };
const empty = (...names) => Object.fromEntries(names.map((name) => [name, '']));
const gitProgram = () => 'git';
const indexOf = (root, exclude = []) => new FolderIndex(localDisk(root), exclude, gitProgram);

function repository(files) {
  const root = project(files);
  git(root, 'init', '--template=');
  return root;
}

async function filesIn(index, folder = '') {
  const files = filesInTreeOrder((await index.walk(folder, UNWATCHED)).listings);
  return files.filter((file) => !file.endsWith('.gitignore'));
}

async function reasons(index, folder = '') {
  const { listings } = await index.walk(folder, UNWATCHED);
  return Object.fromEntries(
    listings.flatMap(({ path, skipped }) => skipped.map(({ name, reason }) => [path + name, reason])),
  );
}

test('an ignored folder is one entry that names the rule and its file', async () => {
  const index = indexOf(project({ 'web/.gitignore': 'gen/', ...empty('web/gen/a.js', 'gen/b.js') }));
  assert.deepEqual(await filesIn(index), ['gen/b.js']);
  assert.deepEqual(await reasons(index), { 'web/gen/': 'ignored by "gen/" in web/.gitignore' });
});

test('the root’s rules hold in a picked subfolder', async () => {
  const files = empty('src/skip.py', 'src/a.py', 'sub/.env.local', 'sub/b.py');
  const index = indexOf(project({ '.gitignore': 'src/skip.py\n.env.local', ...files }));
  assert.deepEqual(await filesIn(index, 'src/'), ['src/a.py']);
  assert.deepEqual(await filesIn(index, 'sub/'), ['sub/b.py']);
});

test('a folder ignored from above the opened one is never read', async () => {
  const disk = localDisk(`${repository({ '.gitignore': 'obj/', ...empty('app/obj/a.o', 'app/a.cs') })}/app`);
  const listed = new Set();
  const index = new FolderIndex(
    { ...disk, list: (path) => (listed.add(path), disk.list(path)) },
    [],
    gitProgram,
  );
  assert.deepEqual(await reasons(index), { 'obj/': 'ignored by "obj/" in ../.gitignore' });
  assert.deepEqual([...listed], ['']);
});

test('build/ spares tracked files, and what is left out is served by name', async () => {
  const root = repository(empty('src/build/plan.ts', 'src/build/new.o', 'build/out.js', 'dist/a.js'));
  git(root, 'add', 'src/build/plan.ts', 'dist');
  const index = indexOf(root);
  assert.deepEqual(await filesIn(index), ['src/build/plan.ts']);
  assert.deepEqual(await filesIn(index, 'build/'), ['build/out.js']);
  assert.deepEqual(await filesIn(index, 'dist/'), ['dist/a.js']);
});

test('other rules still hold inside an ignored folder picked by name', async () => {
  const files = empty('out/a.js', 'out/deep/b.js', 'out/deep/c.tmp', 'out/d.log');
  const index = indexOf(project({ '.gitignore': 'out/\n*.tmp', ...files }));
  assert.deepEqual(await filesIn(index, 'out/'), ['out/deep/b.js', 'out/a.js']);
  assert.deepEqual(await filesIn(index, 'out/deep/'), ['out/deep/b.js']);
  assert.deepEqual(await filesIn(index), []);
});

test('other rules still hold when the opened folder is itself ignored', async () => {
  const root = repository({ '.gitignore': 'vendor/\n*.tmp', ...empty('vendor/x/a.js', 'vendor/x/b.tmp') });
  assert.deepEqual(await filesIn(indexOf(`${root}/vendor`)), ['x/a.js']);
  assert.deepEqual(await filesIn(indexOf(`${root}/vendor/x`)), ['a.js']);
});

test('a home folder’s repository that ignores everything does not empty a project', async () => {
  const root = repository({ '.gitignore': '*\n!.bashrc', ...empty('code/app/src/a.js') });
  assert.deepEqual(await filesIn(indexOf(`${root}/code/app`)), ['src/a.js']);
});

test('a nested repository answers to its own rules alone', async () => {
  const root = repository({ '.gitignore': '*.a', 'lib/.gitignore': '*.b', ...empty('lib/x.a', 'lib/x.b') });
  git(`${root}/lib`, 'init', '--template=');
  assert.deepEqual(await filesIn(indexOf(root)), ['lib/x.a']);
});

test('the rule for macOS’s icon files hides them, and not a file named Icon', posixOnly, async () => {
  const root = project({ '.gitignore': 'Icon\r\r\n*n.png\r', ...empty('Icon\r', 'Icon', 'an.png') });
  assert.deepEqual(await filesIn(indexOf(root)), ['Icon']);
});

test('the defaults leave out dependencies, lockfiles, minified files and source maps', async () => {
  const noise = empty(
    ...['node_modules/a/i.js', 'p/.venv/a.py', 'p/__pycache__/a.pyc', 'a.log', '.DS_Store', 'go.sum'],
    ...['package-lock.json', 'yarn.lock', 'p/Cargo.lock', 'a.min.js', 'a.min.css', 'a.js.map'],
  );
  const kept = ['admin.js', 'build', 'distance.ts', 'lock.ts', 'world.map'];
  assert.deepEqual(await filesIn(indexOf(project({ ...noise, ...empty(...kept) }))), kept);
});

test('ctxbridge.exclude adds rules, and lifts a default but not a rule of git’s', async () => {
  const root = project({ '.gitignore': 'a.tmp', ...empty('dist/a.js', 'yarn.lock', 'a.snap', 'a.tmp') });
  const index = indexOf(root, ['*.snap', '!dist/', '!yarn.lock', '!a.tmp']);
  assert.deepEqual(await filesIn(index), ['dist/a.js', 'yarn.lock']);
  assert.equal((await reasons(index))['a.snap'], 'ignored by "*.snap" in ctxbridge.exclude');
});

describe('a changed ignore file takes effect on the next walk', () => {
  const places = {
    root: 'app/.gitignore',
    nested: 'app/src/.gitignore',
    above: '.gitignore',
    exclude: '.git/info/exclude',
    global: path.join(home, '.config/git/ignore'),
  };
  for (const [name, place] of Object.entries(places)) {
    test(name, async () => {
      const root = repository(empty('app/src/a.x', 'app/src/b.x', 'app/src/tracked.x'));
      git(root, 'add', 'app/src/tracked.x');
      const file = path.resolve(root, place);
      const write = (text) => writeFiles(path.dirname(file), { [path.basename(file)]: text });
      const index = indexOf(`${root}/app`);
      const after = async (change) => {
        // Only files that have stood still for a tick of the clock are cached, and the cache is under test.
        await setTimeout(25);
        await filesIn(index);
        await filesIn(index);
        change();
        return (await filesIn(index)).map((file) => path.basename(file, '.x'));
      };
      assert.deepEqual(await after(() => write('a.x')), ['b', 'tracked']);
      assert.deepEqual(await after(() => write('*.x')), ['tracked']);
      assert.deepEqual(await after(() => fs.rmSync(file)), ['a', 'b', 'tracked']);
    });
  }
});

test('the global ignore file is in git’s home, which on Windows may not be Node’s', posixOnly, async () => {
  const gitHome = project({ '.config/git/ignore': 'a.x', 'my ignores': 'b.x' });
  const { program, before } = moodyGit();
  before(`export HOME="${gitHome}"`);
  const index = new FolderIndex(localDisk(repository(empty('a.x', 'b.x'))), [], () => program);
  assert.deepEqual(await filesIn(index), ['b.x']);
  writeFiles(gitHome, { '.gitconfig': '[core]\nexcludesFile = ~/my ignores\n' });
  assert.deepEqual(await filesIn(index), ['a.x']);

  before('unset HOME');
  const facts = await ignoreFactsAt(repository({}), () => program);
  assert.equal(facts.failure, undefined);
});

test(
  'a global ignore file on a share that only git can reach applies, and so does an edit to it',
  { skip: process.platform !== 'linux' },
  async (t) => {
    const root = writeFiles(repository(empty('a.x', 'b.x')), { '.git/home/.config/git/ignore': 'a.x' });
    const { program, before } = moodyGit();
    // This starts as a share's path does, and leads there only for a program that works in the repository.
    before('export HOME=//proc/self/cwd/.git/home');
    // From a later time, every file has settled, so nothing else makes git's answer doubtful.
    t.mock.timers.enable({ apis: ['Date'], now: Date.now() + 60_000 });
    const index = new FolderIndex(localDisk(root), [], () => program);
    assert.deepEqual(await filesIn(index), ['b.x']);
    writeFiles(root, { '.git/home/.config/git/ignore': 'b.x' });
    t.mock.timers.tick(6000);
    assert.deepEqual(await filesIn(index), ['a.x']);
  },
);

test('the global ignore file applies in a repository that git refuses', posixOnly, async () => {
  const gitHome = project({ '.gitconfig': '[core]\nexcludesFile = ~/ignores\n', ignores: 'a.x' });
  const root = repository(empty('a.x', 'b.x'));
  const { program, before } = moodyGit();
  // As with a repository of another account's, which is common in a container.
  before(`export HOME="${gitHome}" GIT_TEST_ASSUME_DIFFERENT_OWNER=1`);
  assert.deepEqual(await filesIn(new FolderIndex(localDisk(root), [], () => program)), ['b.x']);
  assert.ok((await ignoreFactsAt(root, () => program)).failure);
});

test('version control data is not listed, even when it is the folder that was opened', async () => {
  const root = project(empty('.hg/store/a', 'CVS/Entries', 'CVS/Notify', 'src/.svn/b', 'src/CVS/client.ts'));
  assert.deepEqual(await filesIn(indexOf(root, ['!.hg/'])), ['src/CVS/client.ts']);
  assert.deepEqual(Object.keys(await reasons(indexOf(root))), ['.hg/', 'CVS/', 'src/.svn/']);
  assert.deepEqual(await filesIn(indexOf(`${root}/.hg`)), []);
});

test('files come in tree order: folders first, and names whatever their case', async () => {
  const order = ['a/z/1', 'a/b', 'a-b/c', 'B/a', 'a.txt', 'B.txt', 'c.txt'];
  assert.deepEqual(await filesIn(indexOf(project(empty(...order.toReversed())))), order);
});

test('links and FIFOs are named but not followed', posixOnly, async () => {
  const root = project(empty('src/a.ts', '../elsewhere/b.ts'));
  const links = { loop: '.', inner: 'src', out: '../elsewhere', broken: 'gone' };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, `${root}/${name}`);
  execFileSync('mkfifo', [`${root}/pipe`, `${root}/.gitignore`]);
  const index = indexOf(root);
  assert.deepEqual(await filesIn(index), ['src/a.ts']);
  assert.deepEqual(await reasons(index), {
    ...Object.fromEntries(Object.keys(links).map((name) => [name, 'a link'])),
    pipe: 'not a regular file',
    '.gitignore': 'not a regular file',
  });
});

test('a folder that has vanished says so', async () => {
  const listing = await indexOf(project({})).list('gone/', UNWATCHED);
  assert.equal(listing.unreadable, 'it no longer exists');
});

test('the index is cut at a million entries, and says so', async () => {
  const entries = (kind) => Array.from({ length: 1000 }, (_, n) => ({ name: String(1000 + n), kind }));
  const [folders, files] = [entries('folder'), entries('file')];
  const disk: Disk = {
    list: (path) => (path ? files : folders),
    stat: () => ({ kind: 'folder', size: 0 }),
    read: () => 0,
  };
  const { listings, isCut } = await new FolderIndex(disk, [], gitProgram).walk('', UNWATCHED);
  const total = listings.reduce((sum, { names }) => sum + names.length, 0);
  assert.deepEqual([isCut, total, MAX_ENTRIES], [true, 1_000_000, 1_000_000]);
});
