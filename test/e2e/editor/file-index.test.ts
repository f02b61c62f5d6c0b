import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { git, project, writeFiles } from '../../rig/files';
import { eventually } from '../../rig/wait';
import { clientFor, editorFor, shared, thisFile } from '../scenes/lifetime';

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
  return { root, folder, found };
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
