import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { statLocal } from '../../../src-vscode/workspace/disk';
import { git, project, writeFiles } from '../../rig/files';
import { TOKEN } from '../../rig/token';
import { eventually, until } from '../../rig/wait';
import { clientFor, editorFor, filesFor, shared, thisFile } from '../scenes/lifetime';

/** A repository whose index has been built. Each test keeps to folders of its own. */
const sharedRepository = shared(async () => {
  const root = project({ '.gitignore': '*.log\n', 'src/plan.ts': 'plan\n' });
  git(root, 'init');
  git(root, 'add', '.');
  git(root, 'commit', '-m', 'base');
  const code = await (await editorFor(thisFile)).open(root);
  const client = await clientFor(thisFile, code);
  const folder = (name) => client.block({ kind: 'folder', uri: code.uri(name) });
  const found = async (query) => (await client.search(query)).map((item) => item.path);
  await eventually(async () => assert.deepEqual(await found('plan'), ['src/plan.ts']));
  return { root, code, client, folder, found };
});

test('the index follows new, renamed and deleted folders, and a changed ignore file', async () => {
  const { root, folder, found } = await sharedRepository();
  const finds = (paths) => eventually(async () => assert.deepEqual(await found('wanderer'), paths), 5000);
  await finds([]);
  writeFiles(root, { 'first/in/wanderer.txt': '' });
  await finds(['first/in/wanderer.txt']);
  fs.renameSync(path.join(root, 'first'), path.join(root, 'second'));
  await finds(['second/in/wanderer.txt']);
  writeFiles(root, { 'second/.gitignore': 'in/' });
  assert.deepEqual((await folder('second')).text.match(/^File: .*$/gm), [`File: ${root}/second/.gitignore`]);
  await finds([]);
  writeFiles(root, { 'second/.gitignore': '' });
  await finds(['second/in/wanderer.txt']);
  fs.rmSync(path.join(root, 'second'), { recursive: true });
  await finds([]);
});

test('the index stays true when a branch switch changes 10,000 files, and gives the best 50 of all', async () => {
  const { root, folder, found } = await sharedRepository();
  git(root, 'switch', '-c', 'wide');
  writeFiles(
    root,
    Object.fromEntries(Array.from({ length: 10_000 }, (_, n) => [`wide/${n % 100}/item${n}.txt`, ''])),
  );
  writeFiles(root, { 'wide/zz/item': '' });
  git(root, 'add', 'wide');
  git(root, 'commit', '-qm', 'wide');
  await eventually(async () => assert.equal((await found('item'))[0], 'wide/zz/item'));
  assert.equal((await found('item')).length, 50);
  git(root, 'switch', '-q', 'main');
  await eventually(async () => assert.deepEqual(await found('wide/item'), []));
  git(root, 'switch', '-q', 'wide');
  assert.equal((await folder('wide')).files, 10_001);
});

test('a change that the watcher misses shows in a search soon after', async (t) => {
  const { root, code, found } = await sharedRepository();
  const many = Array.from({ length: 80 }, (_, n) => [`unwatched/${n}/a.txt`, '']);
  await code.configure({ 'files.watcherExclude': { '**/unwatched/**': true } });
  filesFor(t, root, Object.fromEntries(many));
  await eventually(async () => assert.equal((await found('unwatched/79/a'))[0], 'unwatched/79/a.txt'));
  writeFiles(root, { 'unwatched/40/deep/straggler.txt': '' });
  await eventually(async () =>
    assert.deepEqual(await found('straggler'), ['unwatched/40/deep/straggler.txt']),
  );
});

test('a text that is kept in memory is never given once its file has changed', async (t) => {
  const { root, code, client, folder } = await sharedRepository();
  const file = path.join(root, 'kept/a.txt');
  filesFor(t, root, { 'kept/a.txt': 'state 000\n' });
  const holds = async (words) => {
    const { text } = await folder('kept');
    assert.ok(text.includes(`\n${words}\n`), `${words} is not in ${text}`);
    assert.deepEqual(
      (await client.search(`text:${words}`)).map((item) => item.path),
      ['kept/a.txt'],
    );
  };
  /** A file is kept only once it has stood still for a tick of the disk's clock. */
  const whenKept = async (words) => {
    await until(() => statLocal(file).stamp);
    await holds(words);
    await holds(words);
  };
  await eventually(() => holds('state 000'));
  await whenKept('state 000');

  // The same size and the same time of writing, as after `cp -p` or `rsync`.
  const { atime, mtime } = fs.statSync(file);
  fs.writeFileSync(file, 'state 001\n');
  fs.utimesSync(file, atime, mtime);
  await holds('state 001');
  await whenKept('state 001');

  fs.writeFileSync(file, Buffer.from('caf\x82 002\n', 'latin1'));
  await whenKept('caf\uFFFD 002');
  if (!/^4\.\d\d$/.test(process.env.CODE_SERVER_VERSION ?? '')) {
    await code.configure({ 'files.encoding': 'cp850' });
    await eventually(() => holds('café 002'));
    await code.configure({ 'files.encoding': 'utf8' });
  }

  fs.writeFileSync(file, 'state 003\n');
  await whenKept('state 003');
  await code.openFile('kept/a.txt');
  // Before 1.100, VS Code opened the file to decode it, and shows that text until it has reloaded it.
  await code.page.locator('.monaco-editor.focused', { hasText: /state\s003/ }).waitFor();
  await code.page.keyboard.press('Control+Home');
  await code.page.keyboard.type('unsaved ');
  await eventually(() => holds('unsaved state 003'));
  await code.discardTabs();
  await eventually(() => holds('state 003'));
});

test('a second block of the same files is the first one again, under the settings of its own time', async (t) => {
  const { root, code, folder } = await sharedRepository();
  filesFor(t, root, { 'twice/a.md': '```\nplain\n```\n', 'twice/b.py': `token = "${TOKEN}"\n` });
  await until(() => statLocal(path.join(root, 'twice/b.py')).stamp);
  const given = async () => {
    const { text, digest, masked, largest, metadata } = await folder('twice');
    return { text: text.replace(metadata.unique_block_id, ''), digest, masked, largest };
  };
  const first = await given();
  assert.equal(first.masked.length, 1);
  assert.deepEqual(await given(), first);
  await code.configure({ 'ctxbridge.maskSecrets': false });
  await eventually(async () => assert.ok((await given()).text.includes(TOKEN)));
  await code.configure({ 'ctxbridge.maskSecrets': true });
  await eventually(async () => assert.deepEqual(await given(), first));
});

test('no version control system’s own data is listed, found, sent or written', async (t) => {
  const { root, code, client, folder, found } = await sharedRepository();
  const places = ['.svn/pristine/4f', '.hg/store', '.jj/repo', '.bzr/checkout', '_darcs/patches', 'CVS/Base'];
  const copies = places.map((place) => `vendored/${place}/heirloom.txt`);
  await found('heirloom');
  filesFor(t, root, {
    ...Object.fromEntries(copies.map((name) => [name, 'COLOUR=aubergine\n'])),
    'vendored/CVS/Entries': '',
    'vendored/heirloom.txt': 'COLOUR=\n',
  });
  t.after(() => git(root, 'reset'));
  t.after(() => code.discardTabs());
  git(root, 'add', copies[0]);
  await code.openFile(copies[1]);

  await eventually(async () => assert.deepEqual(await found('heirloom'), ['vendored/heirloom.txt']));
  for (const query of [...copies, 'text:aubergine', 'find:aubergine'])
    assert.deepEqual(await found(query), [], query);
  const { activeFile, openFiles } = await client.ask('get_workspace');
  assert.deepEqual([activeFile, openFiles], [null, []]);
  const blocks = [
    await folder('vendored'),
    await client.block({ kind: 'tree', uri: code.uri('vendored') }),
    await client.block({ kind: 'matching', query: 'vendored/**' }),
    await client.block({ kind: 'diff' }),
  ];
  for (const { text } of blocks) {
    assert.match(text, /heirloom/);
    assert.doesNotMatch(text, /aubergine|\.svn|\.hg|\.jj|\.bzr|_darcs|CVS/);
  }
  for (const name of copies) {
    await assert.rejects(client.block({ kind: 'file', uri: code.uri(name) }), { code: 'OUTSIDE_WORKSPACE' });
    const reply = `${name}\n<<<<<<< SEARCH\nCOLOUR=aubergine\n=======\nCOLOUR=red\n>>>>>>> REPLACE\n`;
    const { files } = await client.ask('propose_edits', { reply, dryRun: true });
    assert.deepEqual(
      files.map(({ status }) => status),
      ['refused'],
      name,
    );
  }
});
