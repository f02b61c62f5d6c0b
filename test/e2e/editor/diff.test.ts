import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { startEditor } from '../../rig/editor';
import { git, moodyGit, project, writeFiles } from '../../rig/files';
import { seeded } from '../../rig/random';
import { TOKEN } from '../../rig/token';
import { eventually } from '../../rig/wait';

const random = seeded(3);
const keyLine = () => Buffer.from(Array.from({ length: 48 }, () => random.int(256))).toString('base64');
const KEY = Array.from({ length: 20 }, keyLine);
const pem = (lines) =>
  ['-----BEGIN PRIVATE' + ' KEY-----', ...lines, '-----END PRIVATE' + ' KEY-----\n'].join('\n');
const many = (length, entry) => Object.fromEntries(Array.from({ length }, (_, n) => entry(n)));

function commit(folder) {
  git(folder, 'init');
  git(folder, 'add', '.');
  git(folder, 'commit', '-qm', 'Start');
  return folder;
}

const repository = commit(
  project({
    'above.txt': 'one\n',
    'app/.env': 'COLOUR=aubergine\n',
    'app/cart.ts': 'export {};\n',
    'app/my notes.md': 'first\n',
    'app/k.py': pem(KEY),
    'app/private/c.csv': '1\n',
    'app/package-lock.json': '{}\n',
    'app/src/build/plan.ts': 'export {};\n',
    'app/plot.ipynb': '{}\n',
  }),
);
const app = path.join(repository, 'app');
const docker = commit(project({ 'config.json': '{"auth": "aubergine"}\n', 'a.txt': 'a\n' }, '.docker'));
const workspace = project({
  'both.code-workspace': JSON.stringify({ folders: [{ path: app }, { path: docker }] }),
});

const moody = moodyGit();
let editor, window, client;
const diff = () => client.block({ kind: 'diff' });
const reasonsOf = ({ leftOut }) => Object.fromEntries(leftOut.map((entry) => [entry.path, entry.reason]));

before(async () => {
  const settings = {
    'ctxbridge.exclude': ['private/'],
    'git.enabled': false,
    'git.path': moody.program,
  };
  editor = await startEditor({ settings });
  window = await editor.open(path.join(workspace, 'both.code-workspace'));
  client = await window.connect();
});
afterEach(() => {
  moody.before('');
  for (const folder of [repository, docker]) {
    git(folder, 'reset', '-q', '--hard');
    git(folder, 'clean', '-qffd');
  }
});
after(async () => {
  client?.close();
  await editor?.stop();
});

test('the diff covers staged, unstaged and new files in every repository, and nothing outside or secret', async () => {
  writeFiles(app, {
    '../above.txt': 'outside the folder\n',
    '.env': 'COLOUR=vermilion\n',
    'cart.ts': '// quokka\n',
    'my notes.md': 'first\nstaged line\n',
    'new.txt': `fresh ${TOKEN}\n`,
    'logo.bin': new Uint8Array([0, 1, 2, 0, 255, 0, 0, 3]),
    'lib/unborn.txt': 'before any commit\n',
  });
  writeFiles(docker, { 'a.txt': 'second root\n', 'config.json': '{"auth": "vermilion"}\n' });
  fs.symlinkSync('../above.txt', path.join(app, 'link.txt'));
  git(app, 'add', 'my notes.md');
  git(path.join(app, 'lib'), 'init');
  git(path.join(app, 'lib'), 'add', '.');
  const block = await diff();
  const { text, masked } = block;
  assert.match(text, /my notes\.md \(staged\)\n```diff\n[^`]*\+staged line/);
  assert.match(text, /cart\.ts \(unstaged\)\n```diff\n[^`]*\+.*quokka/);
  assert.match(text, /new\.txt \(untracked\)\n```diff\n[^`]*\+fresh \[masked\]/);
  assert.match(text, /lib\/unborn\.txt \(staged\)\n```diff\n[^`]*\+before any commit/);
  assert.match(text, /\.docker\/a\.txt \(unstaged\)\n```diff\n[^`]*\+second root/);
  assert.doesNotMatch(text, /outside the folder|vermilion|aubergine/);
  assert.deepEqual(reasonsOf(block), {
    'app/.env': 'credentials',
    'app/link.txt': 'a link',
    'app/logo.bin': 'binary',
    '.docker/config.json': 'credentials',
  });
  assert.deepEqual(masked, [{ path: 'app/new.txt', kind: 'GitHub token', count: 1 }]);
  assert.match(
    (await client.block({ kind: 'activity' })).text,
    /Branch main in app\n[^]*Branch main in app\/lib\n- Staged: app\/lib\/unborn\.txt/,
  );
});

test('a change in the middle of a private key shows none of it', async () => {
  writeFiles(app, { 'k.py': pem(KEY.with(10, keyLine())) });
  assert.match((await diff()).text, /@@\n([ +-]\[masked\]\n){8}```/);
});

const manifest = (third) =>
  `env:\n  - name: DB_PASSWORD\n    value: tulip-lantern\n  - name: MODE\n    value: live\n  - name: ${third}\n`;

/** Commits the files, until the test ends. Gives the commit's hash. */
function commitFor(t, files) {
  const start = git(app, 'rev-parse', 'HEAD').trim();
  t.after(() => git(app, 'reset', '-q', '--hard', start));
  git(writeFiles(app, files), 'add', '.');
  git(app, 'commit', '-qm', 'Configure');
  return git(app, 'rev-parse', 'HEAD').trim();
}

test('a patch hides a value whose name is out of view, in the working tree, a branch and a commit', async (t) => {
  const base = commitFor(t, { 'deploy.yaml': manifest('REGION') });
  const assertHidden = async (source) => {
    const { text, masked } = await client.block(source);
    assert.match(text, /@@\n {5}value: \[masked\]\n[^`]*\n\+ {2}- name: ZONE\n/);
    assert.deepEqual(
      masked.map(({ path, count }) => [path, count]),
      [['app/deploy.yaml', 1]],
    );
  };
  writeFiles(app, { 'deploy.yaml': manifest('ZONE') });
  await assertHidden({ kind: 'diff' });
  git(app, 'add', '.');
  await assertHidden({ kind: 'diff', staged: true });
  git(app, 'commit', '-qm', 'Rename a variable');
  await assertHidden({ kind: 'diff', base });
  await assertHidden({ kind: 'diff', base: `${base}..HEAD` });
  await assertHidden({ kind: 'commit', hash: git(app, 'rev-parse', 'HEAD').trim() });
});

test('a value whose name was changed stays hidden in the next patch and in the whole file', async (t) => {
  commitFor(t, { 'deploy.yaml': manifest('REGION') });
  git(writeFiles(app, { 'deploy.yaml': manifest('REGION').replace('PASSWORD', 'X') }), 'add', '.');
  writeFiles(app, { 'deploy.yaml': manifest('ZONE').replace('PASSWORD', 'X') });
  const { text } = await client.block({ kind: 'diff', withFiles: true });
  assert.equal(text.match(/value: \[masked\]/g).length, 3, text);
});

test('a file that is moved to a harmless name keeps its values hidden, staged or not', async (t) => {
  const options = 'db_user = odoo\ndb_password = odoo\nadmin_passwd = tulip\n';
  commitFor(t, { 'odoo.conf': `[options]\n${options}` });
  fs.rmSync(path.join(app, 'odoo.conf'));
  fs.renameSync(path.join(app, '.env'), path.join(app, 'colours.txt'));
  writeFiles(app, { 'notes.txt': `[options]\n${options}port = 1\n` });
  const unstaged = (await diff()).text;
  assert.match(unstaged, /\+db_user = odoo\n\+db_password = \[masked\]\n\+admin_passwd = \[masked\]\n/);
  assert.match(unstaged, /\+COLOUR=\[masked\]\n/);
  git(app, 'add', '-A');
  assert.match(
    (await diff()).text,
    /rename to notes\.txt[^`]* db_password = \[masked\]\n admin_passwd = \[masked\]\n/,
  );
});

test('an edit after a staged rename is masked as under the old name', async (t) => {
  commitFor(t, { 'odoo.conf': 'admin_passwd = tulip\n' });
  git(app, 'mv', 'odoo.conf', 'notes.txt');
  git(app, 'mv', '.env', 'colours.txt');
  for (const name of ['notes.txt', 'colours.txt']) fs.appendFileSync(path.join(app, name), 'PORT=1\n');
  const { text } = await diff();
  assert.match(text, /\n admin_passwd = \[masked\]\n\+PORT=1\n/);
  assert.doesNotMatch(text, /aubergine/);
});

test('a file that cannot be checked for secrets is left out, and said to be', async () => {
  writeFiles(app, { 'cart.ts': '// quokka\n' });
  moody.before('case "$*" in *cat-file*) echo "fatal: out of luck" >&2; exit 128;; esac');
  const reason = 'could not be checked for secrets (git failed: out of luck)';
  await assert.rejects(diff(), ({ message }) => message.startsWith(`app/cart.ts ${reason}.`));
  writeFiles(app, { 'new.txt': 'fresh\n' });
  const block = await diff();
  assert.deepEqual(reasonsOf(block), { 'app/cart.ts': reason });
  assert.match(block.text, /\+fresh/);
  assert.doesNotMatch(block.text, /quokka/);
});

test('excluded files are listed, and do not use up the room for new ones', async () => {
  writeFiles(app, {
    ...many(520, (n) => [`node_modules/p/${n}.js`, '']),
    'private/c.csv': '2\n',
    'package-lock.json': '[]\n',
    'src/build/plan.ts': '// changed\n',
    'src/new.py': 'new\n',
  });
  const block = await diff();
  assert.deepEqual(block.largest.map((file) => file.path).sort(), [
    'app/src/build/plan.ts',
    'app/src/new.py',
  ]);
  assert.deepEqual(reasonsOf(block), {
    'app/node_modules/': 'ignored by "node_modules/" in the default excludes',
    'app/package-lock.json': 'ignored by "package-lock.json" in the default excludes',
    'app/private/': 'ignored by "private/" in ctxbridge.exclude',
  });
  const { source } = block.leftOut.find((entry) => entry.path === 'app/package-lock.json');
  assert.match((await client.block(source)).text, /\n\[\]\n/);
});

test('a renamed credential file and a deleted lockfile are listed, and cannot be added', async () => {
  git(app, 'mv', '.env', 'settings.txt');
  git(app, 'rm', '-q', 'package-lock.json');
  writeFiles(app, { 'new.txt': 'new\n' });
  assert.deepEqual(
    (await diff()).leftOut.map((entry) => [entry.path, entry.source]),
    [
      ['app/package-lock.json', undefined],
      ['app/settings.txt', undefined],
    ],
  );
});

test('fences in a changed file stay inside the patch’s own', async () => {
  writeFiles(app, { 'my notes.md': 'first\n```sh\nmake\n```\n' });
  assert.match((await diff()).text, /\n````diff\n.*\+```sh\n\+make\n\+```\n````\n<\/GitDiff>$/s);
});

test('a patch is limited as its file would be', async () => {
  writeFiles(app, { 'plot.ipynb': `"${'QUJD'.repeat(300_000)}"\n`, 'cart.ts': '// quokka\n' });
  const block = await diff();
  assert.match(reasonsOf(block)['app/plot.ipynb'], /too large.*maxFileSizeKB/);
});

test('a broken repository costs only itself, with git’s reason', async () => {
  commit(path.join(writeFiles(app, { 'broken/a.txt': 'a\n' }), 'broken'));
  writeFiles(app, { 'broken/.git/index': 'not an index' });
  await assert.rejects(diff(), /In app\/broken, git failed: .*index/);
  writeFiles(app, { 'cart.ts': '// quokka\n' });
  const block = await diff();
  assert.match(block.text, /quokka/);
  assert.match(reasonsOf(block)['app/broken'], /^git failed: .*index/);
});

test('a failure of git is said to be git’s, and is over as soon as git answers', async () => {
  const uri = pathToFileURL(app).href;
  const codebase = () => client.block({ kind: 'codebase', uri });
  await codebase();
  git(writeFiles(app, { 'lib/build/new.ts': 'export {};\n' }), 'add', '.');
  moody.before('echo "fatal: out of luck" >&2; exit 128');
  const failed = await codebase();
  assert.match(reasonsOf(failed)['lib/build/'], /^git failed.*out of luck/);
  assert.match(failed.text, /src\/build\/plan\.ts/);
  assert.match((await client.ask('search', { query: 'new.ts' })).note, /git failed: out of luck/);
  await assert.rejects(diff(), /git failed: out of luck/);
  moody.before('');
  assert.match((await codebase()).text, /lib\/build\/new\.ts/);
  const { items, note } = await client.ask('search', { query: 'new.ts' });
  assert.deepEqual([items[0].path, note], ['lib/build/new.ts', undefined]);
});

test('the live state counts the changed files, and is empty exactly when there is no block', async () => {
  const says = (summary, status) =>
    eventually(async () => assert.deepEqual((await client.ask('get_live_state')).diff, { summary, status }));
  const leftOut = [
    { '.env': 'COLOUR=vermilion\n', 'package-lock.json': '[]\n', 'node_modules/p/a.js': '' },
    { 'logo.bin': new Uint8Array([0, 1, 2, 0, 255, 0, 0, 3]) },
    { 'plot.ipynb': `"${'QUJD'.repeat(300_000)}"\n` },
  ];
  for (const files of leftOut) {
    writeFiles(app, files);
    await says('Every change is left out', 'empty');
    await assert.rejects(diff(), { code: 'NOTHING_TO_GIVE' });
  }
  fs.rmSync(path.join(app, 'logo.bin'));
  git(app, 'checkout', 'plot.ipynb');
  git(writeFiles(app, { 'cart.ts': '// staged\n' }), 'add', 'cart.ts');
  writeFiles(app, { 'cart.ts': '// and changed again\n', 'new.txt': 'new\n' });
  writeFiles(docker, { 'a.txt': 'second root\n' });
  await says('3 changed files', 'present');
  moody.before('echo "fatal: out of luck" >&2; exit 128');
  await says('Git failed', 'empty');
});

test('the live state leaves out a git that does not answer', async () => {
  moody.before('exec sleep 60');
  const states = await client.ask('get_live_state');
  assert.deepEqual(Object.keys(states), ['problems', 'terminal', 'debug', 'activity']);
});

test('conflicts, line ends and deletions are said in words', async (t) => {
  const start = git(app, 'rev-parse', 'HEAD').trim();
  t.after(() => git(app, 'reset', '--hard', start));
  git(writeFiles(app, { 'cart.ts': '// theirs\n' }), 'rm', '-q', 'my notes.md');
  git(app, 'commit', '-qam', 'Theirs');
  const theirs = git(app, 'rev-parse', 'HEAD').trim();
  git(app, 'reset', '--hard', start);
  git(writeFiles(app, { 'cart.ts': '// ours\n', 'my notes.md': 'ours\n' }), 'commit', '-qam', 'Ours');
  assert.throws(() => git(app, 'merge', theirs));
  writeFiles(app, { 'cart.ts': '// theirs\n', 'src/build/plan.ts': 'export {};\r\n' });
  fs.rmSync(path.join(app, 'plot.ipynb'));
  const { text } = await diff();
  assert.match(
    text,
    /cart\.ts \(in conflict\)\nConflict: modified by both sides[^]*\n-\/\/ ours\n\+\/\/ theirs\n/,
  );
  assert.match(text, /my notes\.md \(in conflict\)\nConflict: modified by us, deleted by them/);
  assert.match(text, /plan\.ts \(unstaged\)\nOnly line ends changed, from LF to CRLF\.\n/);
  assert.doesNotMatch(text, /Unmerged|[-+]export/);
  await eventually(async () =>
    assert.match((await client.block({ kind: 'activity' })).text, /\n- Deleted: app\/plot\.ipynb\n/),
  );
});

test('changes past 32 MiB are refused', async () => {
  writeFiles(
    app,
    many(36, (n) => [`dumps/${n}.txt`, `${'日本語'.repeat(111)}\n`.repeat(1000)]),
  );
  await assert.rejects(diff(), { code: 'TOO_LARGE', message: /changes are over 32 MB/ });
});

test('the bridge keeps answering while it gathers 10,000 changes', async (t) => {
  git(
    writeFiles(
      app,
      many(10_000, (n) => [`wide/${n % 100}/${n}.txt`, `${n}\n`]),
    ),
    'add',
    '.',
  );
  let block;
  let slowest = 0;
  const gathering = diff().then(
    (result) => (block = result),
    (error) => (block = error),
  );
  while (!block) {
    const asked = Date.now();
    await client.ask('get_workspace');
    slowest = Math.max(slowest, Date.now() - asked);
  }
  t.diagnostic(`slowest answer: ${slowest} ms`);
  assert.equal((await gathering).files, 10_000);
});

test('a credential file is known by its full path on every route', async () => {
  const uri = pathToFileURL(docker).href;
  assert.deepEqual(
    reasonsOf(await client.block({ kind: 'codebase', uri }))['config.json'],
    'holds credentials',
  );
  assert.deepEqual(await client.search('text:aubergine'), []);
  assert.match((await client.ask('search', { query: 'config.json#' })).note, /holds credentials/);
});

test('unsaved edits are named, though the file is unchanged on disk', async (t) => {
  await window.openFile(path.join(app, 'my notes.md'));
  t.after(() => window.discardTabs());
  await window.page.keyboard.insertText('unsaved ');
  await eventually(() => assert.rejects(diff(), /app\/my notes\.md \(unsaved edits/));
  writeFiles(app, { 'cart.ts': '// quokka\n' });
  assert.deepEqual(reasonsOf(await diff()), { 'app/my notes.md': 'unsaved edits, which git does not see' });
});
