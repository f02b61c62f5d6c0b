import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { withoutIds } from '../../rig/chat';
import { writeFiles } from '../../rig/files';
import { until } from '../../rig/wait';
import { blockOf, delayedChat, pickAndHold, worksAgain } from '../scenes/delayed';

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
});

describe('while a block is on its way', () => {
  test('a spinner shows, and the user can type on', async (t) => {
    const { chat, line, root } = await delayedChat(t);
    await pickAndHold(chat, line);
    await chat.shows('.busy', 'Getting one.txt');
    await chat.type(' and more');
    line.flush();
    await chat.holds(`hello \n${blockOf(root, 'one')} and more`);
    await chat.closed();
    await chat.type('!');
    await chat.holds(`hello \n${blockOf(root, 'one')} and more!`);
  });

  test('the user can move the caret and edit before it', async (t) => {
    const { chat, line, root } = await delayedChat(t);
    await pickAndHold(chat, line);
    await chat.press('Home');
    await chat.type('oh ');
    line.flush();
    await chat.closed();
    await chat.type('well ');
    await chat.holds(`oh well hello \n${blockOf(root, 'one')}`);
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
    await chat.holds(`hello \n${blockOf(root, 'one')}`);
  });

  test('a word of an input method is finished first', async (t) => {
    const { chat, line, root, browser } = await delayedChat(t);
    const [worker] = browser.context.serviceWorkers();
    const records = () => worker.evaluate(async () => Object.keys(await chrome.storage.session.get()).length);
    const before = await records();
    await pickAndHold(chat, line);
    await chat.session.send('Input.imeSetComposition', { text: 'ni', selectionStart: 2, selectionEnd: 2 });
    line.flush();
    // The block's record is kept just before it is written.
    await until(async () => (await records()) > before);
    await chat.session.send('Input.insertText', { text: '你好' });
    await chat.holds(`hello \n${blockOf(root, 'one')}你好`);
  });

  test('a second Enter neither sends nor inserts twice', async (t) => {
    const { chat, line, root } = await delayedChat(t);
    await pickAndHold(chat, line);
    await chat.press('Enter');
    line.flush();
    await chat.closed();
    await chat.holds(`hello \n${blockOf(root, 'one')}`);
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
    const { chat, line, root, code } = await delayedChat(t, { ownEditor: true });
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
    await chat.holds('@bulk/');
    await worksAgain(chat, code, root);
  });
});
