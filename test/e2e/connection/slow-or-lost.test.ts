import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { withoutIds } from '../../rig/chat';
import { delayLine, fakeWindow } from '../../rig/network/fake-window';
import { eventually, until } from '../../rig/wait';
import { blockOf, CHAT_URL, delayedChat, pickAndHold, worksAgain } from '../scenes/delayed';
import { filesFor } from '../scenes/lifetime';
import { describedWindow, menuWhen } from '../scenes/two-projects';

describe('while VS Code is slow', () => {
  test('the picker says that it waits, and prose after an @ still sends', async (t) => {
    const { chat, line } = await delayedChat(t);
    line.hold();
    await chat.type('thanks @bob see you');
    await chat.note('Waiting for VS Code');
    await chat.press('Enter');
    assert.equal((await chat.sent()).at(-1), 'thanks @bob see you');
  });

  test('an Enter that waited for nothing says so', async (t) => {
    const { chat, line } = await delayedChat(t);
    line.hold();
    await chat.type('@Override\n');
    line.flush();
    await chat.toast('Press Enter again to send');
    await chat.holds('@Override');
  });

  test('another window is not held up, and the next key cancels the slow one’s search', async (t) => {
    const { chat, root, linePort } = await delayedChat(t);
    const slow = await fakeWindow(linePort + 9);
    t.after(() => slow.stop());
    await until(() => slow.received('get_workspace').length);
    await chat.search('text:tw');
    await chat.shows('.row', 'two.txt');
    const { id } = await until(() =>
      slow.received('search').find(({ params }) => params.query === 'text:tw'),
    );
    await chat.type('o');
    await until(() => slow.received('cancel').some(({ params }) => params.id === id));
    await chat.shows('header', 'text:two');
    await chat.press('Enter');
    await until(async () => (await chat.text()).includes(`File: ${root}/two.txt`));

    await chat.clear();
    await chat.type('thanks @bob');
    await until(() => slow.received('search').some(({ params }) => params.query === 'bob'));
    await chat.press('Enter');
    await chat.toast('Press Enter again to send');
    await chat.note('A window has yet to answer');
    await chat.press('Enter');
    assert.equal((await chat.sent()).at(-1), 'thanks @bob');
  });

  test('↑ waits for the suggestions, and ↓ takes that back', async (t) => {
    const { chat, linePort } = await delayedChat(t);
    const slow = await describedWindow(t, linePort + 9, 'slow');
    await until(() => slow.received('get_workspace').length);
    await chat.type('why is it slow ');
    await chat.search('');
    await until(() => slow.received('suggest_files').length);
    await chat.press('ArrowUp');
    await chat.shows('.busy', 'Looking for files');
    await chat.press('ArrowDown', 'Enter');
    await until(async () => (await chat.chips()).length === 1);
  });

  test('the menu shows what one window has, and gains what a slow one finds later', async (t) => {
    const { chat, linePort } = await delayedChat(t);
    const slow = await describedWindow(t, linePort + 9, 'slow');
    await until(() => slow.received('get_workspace').length);
    await chat.type('Where is it?\n');
    await chat.reply('Look at `one.txt` and `late.txt`.');
    await menuWhen(chat, async () => {
      assert.ok((await chat.texts('.label')).includes('one.txt'));
      assert.ok((await chat.texts('.group')).includes('slow'));
    });
    const source = { kind: 'file', uri: 'file:///slow/late.txt' };
    const late = {
      source,
      content_source_id: source.uri,
      label: 'late.txt',
      windowId: 'slow',
      authority: 'slow',
    };
    await until(async () => {
      slow.send({ id: slow.received('find_paths').at(-1).id, result: { items: [late] } });
      return (await chat.texts('.label')).includes('late.txt');
    });
    await chat.shows('.row', 'Add both');
  });
});

describe('while a block is on its way', () => {
  test('a spinner shows, and the user can type on', async (t) => {
    const { chat, line, root } = await delayedChat(t);
    await pickAndHold(chat, line);
    await chat.shows('.busy', 'Getting one.txt');
    await chat.type(' and more');
    line.flush();
    await chat.holds(`${blockOf(root, 'one')}hello one.txt and more`);
    await chat.closed();
    await chat.type('!');
    await chat.holds(`${blockOf(root, 'one')}hello one.txt and more!`);
  });

  test('the next query can be typed and picked, and the blocks keep their order', async (t) => {
    const { chat, line, root } = await delayedChat(t);
    for (const [before, after] of [
      ['and @t', 'wo\n'],
      ['and @two\n', ''],
      ['@tw', 'o\n'],
    ]) {
      await chat.clear();
      await pickAndHold(chat, line);
      await chat.type(before);
      line.flush();
      await chat.shows('.chip', 'one.txt');
      await chat.type(after);
      await chat.holds(
        `${blockOf(root, 'one')}${blockOf(root, 'two')}hello one.txt ${before.split('@')[0]}two.txt `,
      );
    }
    assert.deepEqual(await chat.sent(), []);
  });

  test('the user can move the caret and edit before it', async (t) => {
    const { chat, line, root } = await delayedChat(t);
    await pickAndHold(chat, line);
    // Not Home: ProseMirror undoes a move to the very start within 200 ms of getting the focus.
    await chat.press(...Array(' @one'.length).fill('ArrowLeft'));
    await chat.type(' to');
    line.flush();
    await chat.closed();
    await chat.type(' you');
    await chat.holds(`${blockOf(root, 'one')}hello to you one.txt `);
  });

  test('the user can go on in another field, and keeps the focus there', async (t) => {
    const { chat, line, root } = await delayedChat(t);
    await pickAndHold(chat, line);
    await chat.page.evaluate(() =>
      document.querySelector('header').appendChild(document.createElement('input')).focus(),
    );
    await chat.type('find ');
    line.flush();
    await chat.closed();
    await chat.type('this\n');
    assert.equal(await chat.page.inputValue('header input'), 'find this');
    await chat.holds(`${blockOf(root, 'one')}hello one.txt `);
  });

  test('a word of an input method is finished first', async (t) => {
    const { chat, line, root, browser } = await delayedChat(t);
    const [inside] = browser.context.pages();
    const records = () => inside.evaluate(async () => Object.keys(await chrome.storage.session.get()).length);
    const before = await records();
    await pickAndHold(chat, line);
    await chat.session.send('Input.imeSetComposition', { text: 'ni', selectionStart: 2, selectionEnd: 2 });
    line.flush();
    // The block's record is kept just before it is written.
    await until(async () => (await records()) > before);
    await chat.session.send('Input.insertText', { text: '你好' });
    await chat.holds(`${blockOf(root, 'one')}hello one.txt 你好`);
  });

  test('a second Enter neither sends nor inserts twice', async (t) => {
    const { chat, line, root } = await delayedChat(t);
    await pickAndHold(chat, line);
    await chat.press('Enter');
    await chat.type(' @ ok\n');
    line.flush();
    await chat.closed();
    await chat.holds(`${blockOf(root, 'one')}hello one.txt @ ok`);
  });

  test('if the message is sent, the block goes to the clipboard', async (t) => {
    const { chat, line, root, code } = await delayedChat(t);
    await pickAndHold(chat, line);
    await chat.page.click('#send');
    line.flush();
    await chat.toast('The message was sent or changed before the block arrived. one.txt is on the clipboard');
    assert.equal(`${withoutIds(await chat.clipboard())}\n`, blockOf(root, 'one'));
    await chat.holds('');
    await worksAgain(chat, code, root);
  });

  test('Escape cancels a large block, in VS Code too', async (t) => {
    const { chat, line, root, code } = await delayedChat(t);
    filesFor(
      t,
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
    await chat.holds('@bulk/');
    await worksAgain(chat, code, root);
  });
});

describe('the connection is lost while a block is on its way', () => {
  test('VS Code reloads', async (t) => {
    const { chat, line, root, code, browser } = await delayedChat(t);
    await pickAndHold(chat, line);
    await code.command('Developer: Reload Window');
    await chat.toast('The connection to VS Code was lost');
    line.flush();
    await chat.holds('hello @one');
    await chat.click('.toast .close', 'Dismiss');
    await eventually(async () => assert.deepEqual(await chat.texts('.toast'), []));
    await code.ready();
    // A window that reloads before the last one has let go takes the next port, which is not behind our line.
    await browser.store({ port: await until(async () => (await code.port()) - ((await code.port()) % 10)) });
    await worksAgain(chat, code, root);
  });
});

test('an open picker gets fresh rows when its window gives way to another, and its marks still work', async (t) => {
  const { chat, line, linePort, root, code } = await delayedChat(t);
  await line.stop();
  const client = await code.connect();
  t.after(() => client.close());
  const old = await fakeWindow(linePort + 1);
  t.after(() => old.stop());
  old.workspace.folders = (await client.ask('get_workspace')).folders;
  const [one] = await client.search('one.txt');
  old.answers.search = { result: { items: [{ ...one, windowId: old.workspace.windowId }] } };
  await until(() => old.received('register_active_target').length);
  await chat.search('txt');
  await chat.shows('.row', 'one.txt');
  await chat.press('Control+Space');

  await old.stop();
  await chat.note('VS Code is not connected');
  const newLine = await delayLine(linePort, await code.port());
  t.after(() => newLine.stop());
  await chat.shows('.row', 'two.txt');
  await chat.press('Enter');
  await chat.holds(`${blockOf(root, 'one')}one.txt `);
});

describe('in the browser', () => {
  test('the service worker is stopped', async (t) => {
    const { chat, root, code } = await delayedChat(t);
    await chat.type('my draft');
    await chat.session.send('ServiceWorker.enable');
    const states = [];
    chat.session.on('ServiceWorker.workerVersionUpdated', ({ versions }) =>
      states.push(...versions.map(({ runningStatus }) => runningStatus)),
    );
    await chat.session.send('ServiceWorker.stopAllWorkers');
    await until(() => states.includes('stopped') && states.at(-1) === 'running');
    await chat.holds('my draft');
    await worksAgain(chat, code, root);
  });

  for (const [what, leave] of Object.entries({
    closed: (page) => page.close(),
    navigated: (page) => page.goto('https://chat.example.test/'),
  })) {
    test(`the target tab is ${what} just before a send`, async (t) => {
      const { chat, root, code, browser } = await delayedChat(t);
      await code.openFile('one.txt');
      await code.clearNotifications();
      await leave(chat.page);
      assert.equal(
        `${withoutIds(await code.copiedBy(() => code.command('Send to Chat')))}\n`,
        blockOf(root, 'one'),
      );
      await code.notification(/Copied one.txt to the clipboard/);
      await worksAgain(await browser.open(CHAT_URL), code, root);
    });
  }
});
