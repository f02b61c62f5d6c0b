import assert from 'node:assert/strict';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { after, before, beforeEach, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { startBrowser } from '../../rig/browser';
import { startChats } from '../../rig/chats';
import { startEditor } from '../../rig/editor';
import { fakeWindow } from '../../rig/network/fake-window';
import { project } from '../../rig/files';
import { packExtension } from '../../rig/helper-extension';
import { occupy, privateRange, release } from '../../rig/network/ports';
import { eventually, until } from '../../rig/wait';

const api = project({ 'main.py': 'api main\n', 'only-api.txt': 'api\n' }, 'api');
const web = project({ 'main.ts': 'web main\n', '.gitignore': 'x\n' }, 'web');
const cloud = project(
  { '.gitignore': 'hidden.txt\n', 'hidden.txt': '', 'lib/remote.txt': 'virtual text\n' },
  'cloud',
);
const folders = [{ path: web }, { path: api }];
const both = path.join(
  project({ 'both.code-workspace': JSON.stringify({ folders }) }),
  'both.code-workspace',
);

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

let port, chats, editor, browser, chat, first, second, foreign;
const visits = [];
const groups = () => chat.texts('.group');
const menuWhen = (check) =>
  eventually(async () => {
    await chat.clear();
    await chat.search('');
    await eventually(check, 1000).catch(async (error) => {
      throw new Error(`${error.message}\nThe menu: ${await chat.texts('.panel')}`);
    });
  });

before(async () => {
  port = await privateRange();
  const server = http.createServer((_, response) => response.end(String(visits.push('probe'))));
  foreign = await occupy(
    port,
    server.on('upgrade', (_, socket) => socket.end(String(visits.push('handshake')))),
  );
  chats = await startChats();
  browser = await startBrowser({ port, chats });
  await browser.practice.close();
  chat = await browser.open('https://chat.deepseek.com/');
  editor = await startEditor({
    port,
    prepare: () => packExtension('other', ['onFileSystem:mirror', 'onLanguage:python'], otherExtension),
  });
});
after(async () => {
  await browser?.stop();
  await editor?.stop();
  await chats?.close();
  await release(foreign);
});
beforeEach(() => chat.clear());

test('with no VS Code the picker says so, and Enter is the site’s', async () => {
  await chat.search('');
  await chat.note(
    `VS Code is not connected. Start it with the Context Bridge extension enabled; this browser looks on ports ${port}`,
  );
  await chat.press('Enter');
  assert.deepEqual(await chat.sent(), ['@']);
});

test('a window that starts later takes the next free port, is found unasked, and says that it has no folder', async () => {
  const empty = await editor.open();
  await until(async () => (await empty.status()) === `${port + 1} → chat.deepseek.com`);
  await chat.search('');
  await chat.note('No folder is open in VS Code');
  await chat.type('x');
  await chat.shows('header', "'@x'");
  await chat.note('No folder is open in VS Code');
  await chat.clear();
  await chat.search('activity');
  assert.equal(await chat.active(), 'Activity');
  assert.match(await empty.copiedBy(() => empty.command('Assemble Developer Context')), /\w/);
  await empty.quit();
});

test('default ignore rules are pointed out', async () => {
  first = await editor.open(api);
  await first.openFile('main.py');
  await menuWhen(async () =>
    assert.ok((await chat.texts('.detail')).includes('api, with default ignore rules')),
  );
  await chat.click('.side', 'Browse');
  await chat.note('(Using default ignore rules for this listing)');
});

test('a stuck language server costs the bundle only its own part', async () => {
  await chat.pick('activity');
  assert.match(await chat.text(), /^<Activity [^]*main\.py[^]*Could not be read: symbols\n/);
});

test('two windows are grouped, the one focused last first, and a folder open in both shows once', async () => {
  second = await editor.open(both);
  await second.explorerRow('main.ts').waitFor();
  await second.openFile(path.join(web, 'main.ts'));
  await menuWhen(async () => assert.deepEqual((await groups()).slice(0, -1), ['web', 'api']));
  await chat.press('Enter');
  await until(async () => (await chat.text()).includes('web main'));
  await chat.search('main');
  await eventually(async () => assert.deepEqual(await chat.rows(), ['main.ts', 'main.py']));
  assert.deepEqual(await groups(), ['web', 'api']);

  // Playwright shows every page as focused, so the window's own events are raised.
  await first.page.evaluate(async () => {
    for (const focused of [false, true]) {
      Object.defineProperty(document, 'hasFocus', { configurable: true, value: Boolean.bind(null, focused) });
      window.dispatchEvent(new Event(focused ? 'focus' : 'blur'));
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  });
  await menuWhen(async () => assert.deepEqual((await groups()).slice(0, -1), ['api', 'web']));
  await chat.press('Enter');
  await until(async () => (await chat.text()).includes('api main'));
});

test('a slow window holds up nothing, and the next key cancels its search', async () => {
  const slow = await fakeWindow(port + 9);
  await until(() => slow.received('get_workspace').length);
  await chat.search('text:api');
  await chat.shows('.row', 'only-api.txt');
  const { id } = await until(() => slow.received('search').find(({ params }) => params.query === 'text:api'));
  await chat.type(' m');
  await until(() => slow.received('cancel').some(({ params }) => params.id === id));
  await chat.shows('header', 'api m');
  await chat.press('Enter');
  await until(async () => (await chat.text()).includes('api main'));

  await chat.clear();
  await chat.type('thanks @bob');
  await until(() => slow.received('search').some(({ params }) => params.query === 'bob'));
  await chat.press('Enter');
  await chat.toast('Press Enter again to send');
  await chat.note('A window has yet to answer');
  await chat.press('Enter');
  assert.equal((await chat.sent()).at(-1), 'thanks @bob');
  await slow.stop();
});

test('a send whose time has passed is dropped', async () => {
  const client = await first.connect();
  const block = await client.block({ kind: 'file', uri: first.uri('main.py') });
  client.close();
  const sender = await fakeWindow(port + 8);
  await until(() => sender.received('register_active_target').length);
  sender.send({ id: 'late', method: 'insert_block', params: { block, timeoutMs: -1 } });
  assert.equal((await until(() => sender.replyTo('late'))).error?.code, 'TIMED_OUT');
  assert.equal(await chat.text(), '');
  sender.send({ id: 'prompt', method: 'insert_block', params: { block, timeoutMs: 5000 } });
  assert.deepEqual((await until(() => sender.replyTo('prompt'))).result, { delivery: 'inserted' });
  await sender.stop();
});

test('when the first window closes the second keeps working', async () => {
  await chat.search('only');
  await first.quit();
  await chat.press('Enter');
  await chat.toast('That VS Code window has closed');
  assert.equal(await chat.text(), '@only');
  await chat.clear();
  await chat.pick('only');
  assert.match(await chat.text(), /only-api.txt\n```plaintext\napi/);
});

test('a folder that is added while connected appears, and a virtual one works', async () => {
  const uri = pathToFileURL(cloud).href.replace('file://', 'mirror://host');
  fs.writeFileSync(both, JSON.stringify({ folders: [...folders, { uri }] }));
  await menuWhen(async () => assert.deepEqual((await groups()).slice(0, -1), ['web', 'api', 'cloud']));
  await chat.clear();
  await chat.pick('remote');
  assert.match(await chat.text(), /lib\/remote.txt\n```plaintext\nvirtual text/);
  const client = await second.connect();
  const { files, leftOut } = await client.block({ kind: 'codebase', uri });
  assert.deepEqual([files, leftOut.map((entry) => entry.path)], [2, ['hidden.txt']]);
  await assert.rejects(client.block({ kind: 'file', uri: `${uri}/../x` }), { code: 'OUTSIDE_WORKSPACE' });
  client.close();
});

test('past a million entries search says that it is cut, and a block is refused', async () => {
  const uri = 'vast://host/all';
  fs.writeFileSync(both, JSON.stringify({ folders: [...folders, { uri }] }));
  const client = await second.connect();
  await until(async () => (await client.ask('get_workspace')).folders.some((folder) => folder.uri === uri));
  await assert.rejects(client.block({ kind: 'tree', uri }), {
    code: 'TOO_LARGE',
    message: /1,000,000 files/,
  });
  client.close();
  await chat.search('d7/f123');
  await chat.note('Only the first 1,000,000 entries are searched');
  assert.equal((await chat.rows())[0], 'f123');
});

test('another program in the range has cost one handshake, and is left alone', () => {
  assert.deepEqual(visits, ['probe', 'handshake', 'probe']);
});
