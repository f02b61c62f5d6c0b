// Folders and language servers that another extension provides.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { project } from '../../rig/files';
import { packExtension } from '../../rig/helper-extension';
import { until } from '../../rig/wait';
import { chatFor, clientFor, editorFor, shared, thisFile, windowFor } from '../scenes/lifetime';
import { CHAT_URL, menuLists, twoProjects } from '../scenes/two-projects';

/**
 * Serves real folders under the scheme `mirror`, and 1,001 folders of 1,000 files under `vast`.
 * It is also a language server that never answers for Python.
 */
function otherExtension({ workspace, languages, EventEmitter, FileType }) {
  const provider = { onDidChangeFile: new EventEmitter().event, watch: () => ({ dispose: Boolean }) };
  for (const name of [
    'stat',
    'readDirectory',
    'readFile',
    'writeFile',
    'createDirectory',
    'delete',
    'rename',
  ]) {
    provider[name] = (uri) => workspace.fs[name](uri.with({ scheme: 'file', authority: '' }));
  }
  workspace.registerFileSystemProvider('mirror', provider, { isReadonly: true, isCaseSensitive: true });
  workspace.registerFileSystemProvider('vast', {
    ...provider,
    stat: () => ({ type: FileType.Directory, ctime: 0, mtime: 0, size: 0 }),
    readDirectory: ({ path }) =>
      path === '/all'
        ? Array.from({ length: 1001 }, (_, n) => [`d${n}`, FileType.Directory])
        : Array.from({ length: 1000 }, (_, n) => [`f${n}`, FileType.File]),
  });
  languages.registerDocumentSymbolProvider('python', { provideDocumentSymbols: () => new Promise(Boolean) });
}

const sharedEditor = shared(() =>
  editorFor(thisFile, {
    prepare: () =>
      packExtension(
        'other',
        ['onFileSystem:mirror', 'onFileSystem:vast', 'onLanguage:python'],
        otherExtension,
      ),
  }),
);

async function openBesideChat(t, target) {
  const editor = await sharedEditor();
  const window = await windowFor(t, editor, target);
  const { chat } = await chatFor(t, editor.port, CHAT_URL);
  await window.targets('chat.deepseek.com');
  return { window, chat };
}

test('a stuck language server costs the bundle only its own part', async (t) => {
  const { window, chat } = await openBesideChat(t, twoProjects().api);
  await window.openFile('main.py');
  const client = await clientFor(t, window);
  await until(async () => (await client.ask('get_workspace')).activeFile);
  await chat.pick('activity');
  assert.match(await chat.text(), /^<Activity [^]*main\.py[^]*Could not be read: symbols\n/);
});

test('a folder that is added while connected appears, and a virtual one works', async (t) => {
  const cloud = project(
    { '.gitignore': 'hidden.txt\n', 'hidden.txt': '', 'lib/remote.txt': 'virtual text\n' },
    'cloud',
  );
  const { folders, both } = twoProjects();
  const { window, chat } = await openBesideChat(t, both);
  await menuLists(chat, ['web', 'api']);
  const uri = pathToFileURL(cloud).href.replace('file://', 'mirror://host');
  fs.writeFileSync(both, JSON.stringify({ folders: [...folders, { uri }] }));
  await menuLists(chat, ['web', 'api', 'cloud']);
  await chat.clear();
  await chat.pick('remote');
  assert.match(await chat.text(), /lib\/remote.txt\n```plaintext\nvirtual text/);
  const client = await clientFor(t, window);
  const { files, leftOut } = await client.block({ kind: 'codebase', uri });
  assert.deepEqual([files, leftOut.map((entry) => entry.path)], [2, ['hidden.txt']]);
  await assert.rejects(client.block({ kind: 'file', uri: `${uri}/../x` }), { code: 'OUTSIDE_WORKSPACE' });
});

test('past a million entries search says that it is cut, and a block is refused', async (t) => {
  const { folders, both } = twoProjects();
  const { window, chat } = await openBesideChat(t, both);
  const uri = 'vast://host/all';
  fs.writeFileSync(both, JSON.stringify({ folders: [...folders, { uri }] }));
  const client = await clientFor(t, window);
  await until(async () => (await client.ask('get_workspace')).folders.some((folder) => folder.uri === uri));
  await assert.rejects(client.block({ kind: 'tree', uri }), {
    code: 'TOO_LARGE',
    message: /1,000,000 files/,
  });
  // The first search lists every folder, which can take longer than the page is waited for.
  await client.search('d7/f123');
  await chat.search('d7/f123');
  await chat.note('Only the first 1,000,000 entries are searched');
  assert.equal((await chat.rows())[0], 'f123');
});
