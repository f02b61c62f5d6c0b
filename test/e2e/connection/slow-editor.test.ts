import assert from 'node:assert/strict';
import { after, before, beforeEach, describe, test } from 'node:test';
import { startBrowser } from '../../rig/browser';
import { withoutIds } from '../../rig/chat';
import { startChats } from '../../rig/chats';
import { startEditor } from '../../rig/editor';
import { delayLine } from '../../rig/network/fake-window';
import { project, writeFiles } from '../../rig/files';
import { occupy, privateRange, release } from '../../rig/network/ports';
import { eventually, until } from '../../rig/wait';

const root = project({ 'one.txt': 'one\n', 'two.txt': 'two\n' });
const block = (name) =>
  `<FileContents>\nFile: ${root}/${name}.txt\n\`\`\`plaintext\n${name}\n\`\`\`\n</FileContents>\n`;

let chats, editor, code, browser, chat, line, squatters;
const holds = (expected) => eventually(async () => assert.equal(withoutIds(await chat.text()), expected));
const connected = () => until(async () => (await code.status()).endsWith('chatgpt.com'));

async function worksAgain() {
  await connected();
  await chat.clear();
  await chat.pick('two');
  await holds(block('two'));
}

/** Picks one.txt, and leaves its block on the way. */
async function pickAndHold() {
  await chat.type('hello ');
  await chat.search('one');
  line.hold();
  await chat.press('Enter');
  await until(() => line.heldText().includes('FileContents'));
}

before(async () => {
  const port = await privateRange();
  squatters = await Promise.all(Array.from({ length: 10 }, (_, offset) => occupy(port + offset)));
  chats = await startChats();
  editor = await startEditor({
    port,
    trusted: false,
    settings: { 'security.workspace.trust.startupPrompt': 'never' },
  });
  code = await editor.open(root);
  browser = await startBrowser({ port, chats });
  await browser.practice.close();
  chat = await browser.open('https://chatgpt.com/');
});
after(async () => {
  await browser?.stop();
  await editor?.stop();
  await chats?.close();
  await line?.stop();
  await Promise.all(squatters.map(release));
});
beforeEach(() => {
  line?.flush();
  return chat.clear();
});

describe('starting up', () => {
  test('with all ten ports taken it says so, and tries again on request', async () => {
    const toast = await code.notification(
      `cannot listen on ports ${editor.port} to ${editor.port + 9}: all are taken`,
    );
    assert.equal(await code.status(), 'Bridge off');
    await Promise.all(squatters.map(release));
    await toast.getByText('Try Again').click();
    await (await code.notification('listening on port')).getByText("Don't show again").click();
    await connected();
  });

  test('an untrusted workspace gives nothing, until trust is granted', async () => {
    const client = await code.connect();
    const { trusted, activeFile } = await client.ask('get_workspace');
    assert.deepEqual([trusted, activeFile], [false, null]);
    const uri = code.uri('one.txt');
    const sources = [
      'file',
      'folder',
      'tree',
      'codebase',
      'snippet',
      'problems',
      'diff',
      'terminal',
      'debug',
      'activity',
    ];
    const requests = [
      ...sources.map((kind) => ['get_block', { source: { kind, uri, startLine: 1, endLine: 1 } }]),
      ...['search', 'list_folder_contents', 'estimate_tokens', 'find_paths'].map((method) => [
        method,
        { query: 'one', uri, uris: [uri], paths: ['one.txt'] },
      ]),
    ];
    for (const [method, params] of requests)
      await assert.rejects(client.ask(method, params), { code: 'WORKSPACE_NOT_TRUSTED' });
    client.close();
    await chat.search('');
    await chat.note('project is not trusted');
    await code.command('Assemble Developer Context');
    await code.notification('This workspace is not trusted');

    await code.command('Workspaces: Manage Workspace Trust');
    await code.page
      .locator('.workspace-trust-editor .monaco-button', { hasText: /^Trust/ })
      .first()
      .click();
    await eventually(async () => {
      await chat.clear();
      await chat.search('');
      assert.ok((await chat.rows()).includes('File Tree'));
    });
    await worksAgain();
  });

  test('an untrusted window beside a trusted one gives nothing, and holds up nothing', async () => {
    const other = await editor.open(project({ 'two-untrusted.txt': '' }, 'stranger'));
    await until(async () => (await other.status()).endsWith('chatgpt.com'));
    await chat.search('two');
    await eventually(async () => assert.deepEqual(await chat.rows(), ['two.txt']));
    await chat.note('not trusted');
    await chat.press('Enter');
    await holds(block('two'));
    await other.quit();
  });

  test('the port can change on both sides while they run', async () => {
    const [inEditor, inBrowser] = [await privateRange(), await privateRange()];
    await code.configure({ 'ctxbridge.port': inEditor });
    await until(async () => (await code.status()) === `${inEditor} no browser`);
    await chat.search('');
    await chat.note('VS Code is not connected');
    assert.equal(
      await code.page.locator('.notifications-toasts', { hasText: 'listening on port' }).count(),
      0,
      'The user asked not to be told again.',
    );
    line = await delayLine(inBrowser, inEditor);
    const popup = await browser.popup(chat.page);
    await popup.locator('#port').fill(String(inBrowser));
    await popup.keyboard.press('Enter');
    await popup.getByText('Connected to 1 window.').waitFor();
    await popup.close();
    await worksAgain();
  });
});

describe('while VS Code is slow', () => {
  test('the picker says that it waits, and prose after an @ still sends', async () => {
    line.hold();
    await chat.type('thanks @bob see you');
    await chat.note('Waiting for VS Code');
    await chat.press('Enter');
    assert.equal((await chat.sent()).at(-1), 'thanks @bob see you');
  });

  test('an Enter that waited for nothing says so', async () => {
    line.hold();
    await chat.type('@Override\n');
    line.flush();
    await chat.toast('Press Enter again to send');
    await holds('@Override');
  });
});

describe('while a block is on its way', () => {
  test('a spinner shows, and the user can type on', async () => {
    await pickAndHold();
    await chat.shows('.busy', 'Getting one.txt');
    await chat.type(' and more');
    line.flush();
    await holds(`hello \n${block('one')} and more`);
    await chat.closed();
    await chat.type('!');
    await holds(`hello \n${block('one')} and more!`);
  });

  test('the user can move the caret and edit before it', async () => {
    await pickAndHold();
    await chat.press('Home');
    await chat.type('oh ');
    line.flush();
    await chat.closed();
    await chat.type('well ');
    await holds(`oh well hello \n${block('one')}`);
  });

  test('the user can go on in another field, and keeps the focus there', async () => {
    await pickAndHold();
    await chat.page.evaluate(() =>
      document.querySelector('header').appendChild(document.createElement('input')).focus(),
    );
    await chat.type('find ');
    line.flush();
    await chat.closed();
    await chat.type('this\n');
    assert.equal(await chat.page.inputValue('header input'), 'find this');
    await holds(`hello \n${block('one')}`);
  });

  test('a word of an input method is finished first', async () => {
    const [worker] = browser.context.serviceWorkers();
    const records = () => worker.evaluate(async () => Object.keys(await chrome.storage.session.get()).length);
    const before = await records();
    await pickAndHold();
    await chat.session.send('Input.imeSetComposition', { text: 'ni', selectionStart: 2, selectionEnd: 2 });
    line.flush();
    // The block's record is kept just before it is written.
    await until(async () => (await records()) > before);
    await chat.session.send('Input.insertText', { text: '你好' });
    await holds(`hello \n${block('one')}你好`);
  });

  test('a second Enter neither sends nor inserts twice', async () => {
    await pickAndHold();
    await chat.press('Enter');
    line.flush();
    await chat.closed();
    await holds(`hello \n${block('one')}`);
  });

  test('if the message is sent, the block goes to the clipboard', async () => {
    await pickAndHold();
    await chat.page.click('#send');
    line.flush();
    await chat.toast('The message was sent or changed before the block arrived. one.txt is on the clipboard');
    assert.equal(`${withoutIds(await chat.clipboard())}\n`, block('one'));
    await holds('');
    await worksAgain();
  });

  test('Escape cancels a large block, in VS Code too', async () => {
    writeFiles(
      root,
      Object.fromEntries(
        Array.from({ length: 20_000 }, (_, n) => [`bulk/${n % 50}/${n}.js`, 'x();\n'.repeat(250)]),
      ),
    );
    await chat.search('bulk/');
    await chat.shows('.row', 'bulk/');
    line.hold();
    await chat.press('Enter', 'Escape');
    await until(() => line.heldText().includes('CANCELLED'));
    assert.doesNotMatch(line.heldText(), /FileContents/);
    line.flush();
    await chat.closed();
    await holds('@bulk/');
    await worksAgain();
  });

  test('VS Code closes, and opens again', async () => {
    await pickAndHold();
    await code.quit();
    await chat.toast('The connection to VS Code was lost');
    line.flush();
    await holds('hello @one');
    await chat.click('.toast .close', 'Dismiss');
    await eventually(async () => assert.deepEqual(await chat.texts('.toast'), []));
    code = await editor.open(root);
    await worksAgain();
  });

  test('VS Code reloads', async () => {
    await pickAndHold();
    await code.command('Developer: Reload Window');
    await chat.toast('The connection to VS Code was lost');
    line.flush();
    await holds('hello @one');
    await code.ready();
    // A window that reloads before the last one has let go takes the next port, which is not behind our line.
    await browser.store({ port: await until(async () => (await code.port()) - ((await code.port()) % 10)) });
    await worksAgain();
  });
});

describe('in the browser', () => {
  test('the service worker is stopped', async () => {
    await chat.type('my draft');
    await chat.session.send('ServiceWorker.enable');
    const states = [];
    chat.session.on('ServiceWorker.workerVersionUpdated', ({ versions }) =>
      states.push(...versions.map(({ runningStatus }) => runningStatus)),
    );
    await chat.session.send('ServiceWorker.stopAllWorkers');
    await until(() => states.includes('stopped') && states.at(-1) === 'running');
    await holds('my draft');
    await worksAgain();
  });

  for (const [what, leave] of Object.entries({
    closed: (page) => page.close(),
    navigated: (page) => page.goto('https://chat.example.test/'),
  })) {
    test(`the target tab is ${what} just before a send`, async () => {
      await code.openFile('one.txt');
      await leave(chat.page);
      assert.equal(`${withoutIds(await code.copiedBy(() => code.command('Send to Chat')))}\n`, block('one'));
      await code.notification(/Copied one.txt to the clipboard/);
      await code.clearNotifications();
      chat = await browser.open('https://chatgpt.com/');
      await worksAgain();
    });
  }
});
