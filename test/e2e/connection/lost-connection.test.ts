import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { withoutIds } from '../../rig/chat';
import { eventually, until } from '../../rig/wait';
import { blockOf, CHAT_URL, delayedChat, pickAndHold, worksAgain } from '../scenes/delayed';

describe('while a block is on its way', () => {
  test('VS Code closes, and opens again', async (t) => {
    const { chat, line, root, editor, code } = await delayedChat(t, { ownEditor: true });
    await pickAndHold(chat, line);
    await code.quit();
    await chat.toast('The connection to VS Code was lost');
    line.flush();
    await chat.holds('hello @one');
    await chat.click('.toast .close', 'Dismiss');
    await eventually(async () => assert.deepEqual(await chat.texts('.toast'), []));
    await worksAgain(chat, await editor.open(root), root);
  });

  test('VS Code reloads', async (t) => {
    const { chat, line, root, code, browser } = await delayedChat(t, { ownEditor: true });
    await pickAndHold(chat, line);
    await code.command('Developer: Reload Window');
    await chat.toast('The connection to VS Code was lost');
    line.flush();
    await chat.holds('hello @one');
    await code.ready();
    // A window that reloads before the last one has let go takes the next port, which is not behind our line.
    await browser.store({ port: await until(async () => (await code.port()) - ((await code.port()) % 10)) });
    await worksAgain(chat, code, root);
  });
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
