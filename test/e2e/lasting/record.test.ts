import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { OUR_ORIGIN } from '../../../src-vscode/bridge/guard';
import { chatIn } from '../../rig/chat';
import { eventually, until } from '../../rig/wait';
import { editOf } from '../scenes/edits';
import { edit, lasting, root, sendPicks, sinceSays, SITE, trim } from '../scenes/lasting';
import { reload, send } from '../scenes/long-task';
import { headersOf } from '../scenes/model';

const DAY_MS = 24 * 60 * 60 * 1000;
const recordKeys = (stored) => Object.keys(stored).filter((key) => key.startsWith('sent'));

test('after both programs have restarted, three keys give the edited file and the failure, and nothing else', async (t) => {
  const scene = await lasting(t);
  await scene.run('echo before');
  await sendPicks(scene.chat, 'src/', 'terminal');
  await scene.review(editOf('src/cart.txt', 'cart has this on line 20', 'cart has this on line twenty'));
  await scene.accept();

  await scene.restartVsCode();
  const chat = await scene.restartBrowser();
  edit('src/tax.txt', 'line 9\n', 'line nine\n');
  await scene.run('sh check.sh');
  await chat.type('@');
  await chat.shows('.row', 'Since last message1 file, sh check.sh failed, edits accepted');
  assert.ok(!(await chat.rows()).some((row) => /Terminal|Changed since sent/.test(row)));
  await chat.press('ArrowDown', 'Enter');
  await chat.hasChips('Since last message');
  const text = await send(chat);
  assert.deepEqual(headersOf(text, root), ['src/tax.txt (changed)']);
  assert.deepEqual(text.match(/^Command: .*/gm), ['Command: sh check.sh']);
  assert.match(text, /were accepted \(src\/cart.txt\)/);
  assert.match(text, /^tax has this on line nine$[^]*^case 1\n[^]*^case 250\n[^]*^expected 42, got 41$/m);
  assert.doesNotMatch(text, /cart has this|fees has this|may be missing/);
  assert.equal(await sinceSays(chat), 'Nothing has changed since it was sent');

  // The model has that file only by its own edits, so no patch starts from it.
  edit('src/cart.txt', 'line twenty', 'line 20');
  assert.match(await sendPicks(chat, 'since'), /were undone[^]*This is all of it now/);
  const stored = JSON.stringify(await scene.stored());
  assert.match(stored, /src\/tax\.txt/);
  assert.doesNotMatch(stored, /has this on line|check\.sh|expected 42|echo/);
});

test('the record and Recent outlive a restart of the browser, for 30 days from the last use', async (t) => {
  const scene = await lasting(t);
  await sendPicks(scene.chat, 'cart');
  edit('src/cart.txt', 'line 9\n', 'line nine\n');
  const age = (days) =>
    scene.browser.inExtension(async (ms) => {
      const { sent } = await chrome.storage.local.get('sent');
      for (const one of [...sent.entries, ...sent.recent]) one.usedAt -= ms;
      await chrome.storage.local.set({ sent });
    }, days * DAY_MS);
  await eventually(async () => assert.equal((await scene.stored()).sent.version, 3));
  await age(29);
  const chat = await scene.restartBrowser();
  await chat.pick('changes');
  assert.match(await chat.text(), /^This is all that has changed[^]*^\+cart has this on line nine$/m);
  await chat.clear();
  const other = await scene.open('c/8');
  await other.search('');
  await other.shows('.row', 'Recentcart.txt');

  await age(29);
  assert.equal(await sinceSays(chat), '1 file');
  await age(31);
  assert.equal(await sinceSays(chat), 'No file has been sent in this conversation');
  const stored = await scene.stored();
  assert.deepEqual([recordKeys(stored), stored.sent], [['sent'], { version: 3, entries: [], recent: [] }]);
});

test('Forget erases the record and keeps the settings, and a later block names what the page still shows', async (t) => {
  const { chat, browser, stored } = await lasting(t);
  const [, id] = /id="(.*?)"/.exec(await sendPicks(chat, 'cart'));
  const popup = await browser.popup(chat.page);
  await popup.getByRole('button', { name: 'Forget' }).click();
  await popup.getByText('Forgot what every chat was sent').waitFor();
  assert.deepEqual(Object.keys(await stored()).sort(), ['port', 'replyFormat']);
  assert.deepEqual(await stored('session'), { started: true });

  await chat.clear();
  assert.equal(await sinceSays(chat), 'Nothing has changed that can be given');
  await sendPicks(chat, 'tax');
  edit('src/tax.txt', 'line 9\n', 'line nine\n');
  const text = await sendPicks(chat, 'changes');
  assert.doesNotMatch(text, /This is all that has changed/);
  assert.ok(text.includes(`1 block (${id}): no longer on record`), text);
});

test('a block that was pasted is on record too, unless it was trimmed', async (t) => {
  const scene = await lasting(t);
  for (const [name, cut] of [
    ['src/cart.txt', ''],
    ['src/tax.txt', 'tax has this on line 3\n'],
  ]) {
    await scene.code.openFile(name);
    const text = await scene.code.copiedBy(() => scene.code.command('Context Bridge: Copy as Context'));
    await scene.chat.page.keyboard.insertText(text.replace(cut, ''));
    await send(scene.chat);
    edit(name, 'line 9\n', 'line nine\n');
  }
  await sinceSays(scene.chat);
  await scene.restartVsCode();
  const text = await sendPicks(scene.chat, 'changes');
  assert.deepEqual(headersOf(text, root), ['src/cart.txt (changed)']);
  assert.match(text, /^src\/tax.txt: its block was edited by hand/m);
});

test('a draft that has lost its chip’s record is still known to be trimmed', async (t) => {
  const { browser, open } = await lasting(t);
  const chat = await open('c/8?draft');
  await chat.pick('cart');
  await browser.inExtension(() => chrome.storage.session.clear());
  await reload(chat);
  await trim(chat, /cart has this on line 3\n/);
  await send(chat);
  edit('src/cart.txt', 'line 4\n', 'line four\n');
  assert.equal(await sinceSays(chat), 'Nothing has changed that can be given');
});

test('1,000 sends in one conversation take under 2 MB, and the second half no more than the first', async (t) => {
  const { browser, chat, code } = await lasting(t);
  await sendPicks(chat, 'cart');
  const client = await code.connect();
  const { windowId } = await client.ask('get_workspace');
  client.close();
  // A page of the extension's own asks the worker what a chat tab would, which takes seconds and not an hour.
  const page = await browser.context.newPage();
  await page.goto(`${OUR_ORIGIN}/manifest.json`);
  await page.exposeFunction('editFile', (n) => edit('src/cart.txt', /line 9.*/, `line 9 of round ${n}`));
  await page.evaluate(`{
    const port = chrome.runtime.connect();
    const waiting = new Map();
    port.onMessage.addListener(({ id, result, error }) => waiting.get(id)?.(result ?? error));
    window.ask = (method, params) => new Promise((answer) => {
      waiting.set(waiting.size + 1, answer);
      port.postMessage({ id: waiting.size, method, params });
    });
  }`);
  const blockIds = [];
  async function sendMany(first, last) {
    const sent = await page.evaluate(
      async ([from, to, window, uri, ids]) => {
        for (let n = from; n < to; n++) {
          await editFile(n);
          const source = n === 0 ? { kind: 'file', uri } : { kind: 'changes', blockIds: ids };
          const { metadata, digest } = await ask('relay', {
            windowId: window,
            method: 'get_block',
            params: { source },
          });
          await ask('remember', { record: { metadata, digest, source: { kind: source.kind, uri } } });
          const blocks = [{ id: metadata.unique_block_id, tag: 'Changes' }];
          await ask('note_sent', { conversation: { id: 'long', address: 'c/9' }, blocks });
          ids.push(metadata.unique_block_id);
        }
        return { ids, bytes: await chrome.storage.local.getBytesInUse() };
      },
      [first, last, windowId, code.uri('src/cart.txt'), blockIds],
    );
    blockIds.push(...sent.ids.slice(first));
    return sent.bytes;
  }
  const [half, whole] = [await sendMany(0, 500), await sendMany(500, 1000)];
  t.diagnostic(`500 sends: ${half} bytes; 1,000 sends: ${whole} bytes`);
  assert.ok(half > 100_000 && whole < 2_000_000 && whole < 2.05 * half, `${half}, ${whole}`);
  const shown = { conversation: { id: 'long' }, marks: [], earlierMarks: [], fileBlockIds: [] };
  const { whyNothing, blockIds: kept } = await page.evaluate((given) => ask('compare_sent', given), shown);
  assert.deepEqual([whyNothing, kept], ['Nothing has changed since it was sent', blockIds]);
});

test('a full store drops the oldest conversation, whose next block says so', async (t) => {
  const scene = await lasting(t);
  await sendPicks(scene.chat, 'src/', 'notes', 'sums');
  const second = await scene.open('c/8');
  await sendPicks(second, 'tax');
  await sinceSays(second);
  await scene.fillStore(100);
  const third = await scene.open('c/9');
  await sendPicks(third, 'tax');
  edit('src/tax.txt', 'line 9\n', 'line nine\n');
  for (const kept of [third, second]) assert.equal(await sinceSays(kept), '1 file');

  await scene.browser.inExtension(() => chrome.storage.local.remove('filler'));
  const oldest = await scene.open('c/7');
  assert.equal(await sinceSays(oldest), 'Nothing has changed that can be given');
  await sendPicks(oldest, 'cart');
  edit('src/cart.txt', 'line 9\n', 'line nine\n');
  const text = await sendPicks(oldest, 'since');
  assert.match(text, /^The earliest blocks: no longer on record$/m);
  assert.doesNotMatch(text, /This is all that has changed/);
});

test('an update keeps the record, and an incognito window writes nothing of its own to the disk', async (t) => {
  const { browser, chat, stored } = await lasting(t);
  await sendPicks(chat, 'cart');
  await sinceSays(chat);
  // Allowing incognito loads the extension anew, as an update does.
  const settings = await browser.context.newPage();
  await settings.goto('chrome://extensions');
  await settings.evaluate(async (extensionId) => {
    await chrome.developerPrivate.updateProfileConfiguration({ inDeveloperMode: true });
    await chrome.developerPrivate.updateExtensionConfiguration({ extensionId, incognitoAccess: true });
  }, new URL(OUR_ORIGIN).host);
  await until(() =>
    browser.inExtension(() => chrome.extension.isAllowedIncognitoAccess()).catch(() => false),
  );
  edit('src/cart.txt', 'line 9\n', 'line nine\n');
  assert.equal(await sinceSays(await browser.open(`${SITE}/c/7`)), '1 file');

  const before = await stored();
  const url = `${SITE}/c/private-42`;
  await browser.inExtension((given) => chrome.windows.create({ url: given, incognito: true }), url);
  const page = await until(() => browser.context.pages().find((one) => one.url() === url));
  await page.locator('[data-composer]').click();
  const hidden = await chatIn(page);
  await sendPicks(hidden, 'fees');
  edit('src/fees.txt', 'line 9\n', 'line nine\n');
  assert.equal(await sinceSays(hidden), '1 file');
  assert.deepEqual(await stored(), before);
  const folder = path.join(browser.profile, 'Default/Local Extension Settings', new URL(OUR_ORIGIN).host);
  const onDisk = fs.readdirSync(folder).map((name) => fs.readFileSync(path.join(folder, name), 'latin1'));
  assert.match(onDisk.join(), /cart\.txt/);
  assert.doesNotMatch(onDisk.join(), /fees|private-42/);
});
