// What the browser extension sends, inserts and stores. VS Code's side is played from the fixtures, so this also
// shows that the extension works with the released one.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { after, before, describe, test } from 'node:test';
import { WebSocketServer } from 'ws';
import { startBrowser } from '../rig/browser';
import { startChats } from '../rig/chats';
import { privateRange } from '../rig/network/ports';
import { eventually, until } from '../rig/wait';
import { assertPinned, pinnedJson, pinnedText } from './pinned';

const { results, requests, replies } = pinnedJson('released-window.json');
const storage = pinnedJson('storage.json');
const BLOCK = results.get_block;
/** Its block never comes, so that the browser has something to cancel. */
const SLOW_KIND = 'diff';

const messages = [];
let server, port, origin, chats, browser;
let lastId = 0;

const send = (message) => server.clients.forEach((socket) => socket.send(JSON.stringify(message)));

function answer({ id, method, params }) {
  if (id === undefined || !method) return;
  if (params.source?.kind === SLOW_KIND) send({ method: 'progress', params: { id, message: 'Asking git' } });
  else if (method in results) send({ id, result: results[method] });
  else send({ id, error: { code: 'UNKNOWN_METHOD', message: `There is no method "${method}".` } });
}

before(async () => {
  port = await privateRange();
  server = new WebSocketServer({ host: '127.0.0.1', port });
  server.on('connection', (socket, request) => {
    origin = request.headers.origin;
    socket.on('message', (data) => {
      messages.push(JSON.parse(data.toString()));
      answer(messages.at(-1));
    });
  });
  await once(server, 'listening');
  chats = await startChats();
  browser = await startBrowser({ port, chats });
  await until(() => origin);
});

after(async () => {
  await browser?.stop();
  await chats?.close();
  server?.close();
});

const stored = (area) => browser.inExtension((name) => chrome.storage[name].get(), area);

/** Stores values for the length of one test. */
async function store(t, area, values) {
  await browser.inExtension(([name, given]) => chrome.storage[name].set(given), [area, values]);
  const keys = Object.keys(values);
  t.after(() => browser.inExtension(([name, given]) => chrome.storage[name].remove(given), [area, keys]));
}

/** Opens a chat for the length of one test, and waits until it is the active target. */
async function openChat(t, host = 'aistudio.google.com') {
  const openedAt = Date.now();
  const chat = await browser.open(`https://${host}/`);
  t.after(() => chat.page.close());
  await until(() => messages.some(({ params }) => params?.host === host && params.usedAt >= openedAt));
  return chat;
}

function ask(method, params) {
  const id = `request-${++lastId}`;
  send({ id, method, params });
  return until(() => messages.find((message) => message.id === id));
}

const insert = (block, timeoutMs = 20_000) => ask('insert_block', { block, timeoutMs });

const hasSent = (names, timeoutMs?) =>
  eventually(() => assertPinned(messages, { $including: names.map((name) => requests[name]) }), timeoutMs);

test('the extension keeps its id', () => {
  assert.equal(origin, `chrome-extension://${pinnedJson('ids.json').chrome}`);
});

describe('the browser asks', () => {
  test('for the workspace, a search, estimates and a block, and inserts the block', async (t) => {
    const chat = await openChat(t);
    await chat.search('src');
    await hasSent(['get_workspace', 'register_active_target', 'search', 'estimate_tokens']);
    await chat.press('Enter');
    await hasSent(['get_block']);
    await eventually(async () => assert.equal(await chat.text(), `${BLOCK.text}\n`));
  });

  test('for a folder’s contents', async (t) => {
    const chat = await openChat(t);
    await chat.search('src');
    await chat.press('ArrowRight');
    await hasSent(['list_folder_contents']);
    await chat.shows('.row', 'cart.py');
  });

  test('for the paths that a reply mentions', async (t) => {
    const chat = await openChat(t);
    await chat.page.evaluate(() => window.chat.reply('Show me src/cart.py first.'));
    await chat.search('');
    await hasSent(['find_paths']);
  });

  test('for a slow block, shows its progress, and cancels', async (t) => {
    const chat = await openChat(t);
    await chat.search('');
    await chat.click('.row', 'Git Diff');
    await chat.shows('.panel', 'Asking git');
    const { id } = messages.findLast(({ params }) => params?.source?.kind === SLOW_KIND);
    await chat.press('Escape');
    await eventually(() => assertPinned(messages, { $including: [{ method: 'cancel', params: { id } }] }));
  });
});

describe('the browser answers', () => {
  test('that it inserted a block, and then that it has it already', async (t) => {
    const chat = await openChat(t);
    assertPinned(await insert(BLOCK), replies.inserted);
    assert.equal(await chat.text(), `${BLOCK.text}\n`);
    assertPinned(await insert(BLOCK), replies.duplicate);
  });

  test('that a block came too late', async (t) => {
    await openChat(t);
    assertPinned(await insert(BLOCK, -1), replies.late);
  });

  test('that the page has no place for a block', async (t) => {
    const chat = await openChat(t);
    await chat.page.locator('[data-composer]').evaluate((composer) => composer.remove());
    assertPinned(await insert(BLOCK), replies.undelivered);
  });

  test('that it knows no such method', async () => {
    assertPinned(await ask('no_such_method', {}), replies.unknown);
  });
});

describe('a large block', () => {
  const block = { ...BLOCK, text: pinnedText('parts/whole.txt') };

  async function openChatThatWill(t, whenLarge) {
    await store(t, 'local', { 'site:aistudio.google.com': { thresholdKB: 2, whenLarge } });
    return openChat(t);
  }

  test('raises a question', async (t) => {
    await openChatThatWill(t, 'ask');
    assertPinned(await insert(block), replies.asking);
  });

  test('is attached', async (t) => {
    const chat = await openChatThatWill(t, 'attach');
    assertPinned(await insert(block), replies.attached);
    assertPinned(await chat.attachments(), [{ text: block.text }]);
  });

  test('is split into parts', async (t) => {
    const parts = ['1', '2', '3', '4'].map((number) => `${pinnedText(`parts/${number}.txt`)}\n`);
    const chat = await openChatThatWill(t, 'split');
    await insert(block);
    for (const [index, part] of parts.entries()) {
      if (index > 0) await chat.click('button', `Insert part ${index + 1} of`);
      await chat.shows('.chip', `(part ${index + 1} of`);
      assert.equal(await chat.text(), part);
      await chat.page.locator('#send').click();
    }
  });
});

describe('local storage', () => {
  const { preferences, keyOfSite } = storage.local;

  async function popupAt(t, url) {
    const popup = await browser.popup(browser.practice, url);
    t.after(() => popup.close());
    await popup.locator('#site').waitFor();
    return popup;
  }

  for (const [url, key] of Object.entries<string>(keyOfSite)) {
    test(`the release’s preferences under ${key} are shown`, async (t) => {
      await store(t, 'local', { [key]: preferences });
      const popup = await popupAt(t, url);
      const shown = {
        enabled: await popup.locator('#enabled').isChecked(),
        trigger: await popup.locator('#trigger').inputValue(),
        thresholdKB: Number(await popup.locator('#thresholdKB').inputValue()),
        whenLarge: await popup.locator('#whenLarge').inputValue(),
      };
      assert.deepEqual(shown, preferences);
    });
  }

  test('a site’s stored trigger opens the picker', async (t) => {
    await store(t, 'local', { 'site:aistudio.google.com': { trigger: preferences.trigger } });
    const chat = await openChat(t);
    await chat.type(`${preferences.trigger}src`);
    await chat.shows('.row', 'src/');
  });

  test('a host that the release enabled stays so on every port, with its preferences, until that is removed', async (t) => {
    const host = 'chat.example.test';
    const origins = [`https://${host}/*`];
    await store(t, 'local', { [keyOfSite[`https://${host}/`]]: { ...preferences, enabled: true } });
    await store(t, 'local', { [`site:${host}:3001`]: { enabled: true } });
    await browser.preapprove(origins[0]);
    await browser.inExtension((given) => chrome.permissions.request(given), { origins });
    t.after(() => browser.inExtension((given) => chrome.permissions.remove(given), { origins }));
    await until(() =>
      browser.inExtension(async () => (await chrome.scripting.getRegisteredContentScripts()).length),
    );
    const openChats = [];
    for (const portOfChat of [3000, 3001]) {
      const chat = await openChat(t, `${host}:${portOfChat}`);
      await chat.type(`${preferences.trigger}src\n`);
      await chat.hasChips('src/');
      openChats.push(chat);
    }

    const popup = await popupAt(t, `https://${host}:3000/`);
    await popup.getByText(`Every port of ${host} is enabled`).waitFor();
    assert.deepEqual(await popup.locator('#added li').allTextContents(), [`${host}, every portRemove`]);
    assert.equal(await popup.locator('#trigger').inputValue(), preferences.trigger);
    await popup.getByRole('button', { name: `Remove every port of ${host}` }).click();
    await popup.getByRole('button', { name: 'Enable on this site' }).waitFor();
    for (const chat of openChats) await chat.hasChips();
  });

  test('Copilot, switched off in the release, is off at its new address until it is switched on', async (t) => {
    const url = 'https://www.copilot.com/';
    await store(t, 'local', { 'site:copilot.microsoft.com': preferences });
    const page = await browser.context.newPage();
    t.after(() => page.close());
    await page.route(url, (route) =>
      route.fulfill({ contentType: 'text/html', body: '<textarea></textarea>' }),
    );
    await page.goto(url);
    const popup = await popupAt(t, url);
    const isTarget = () => messages.some(({ params }) => params?.host === 'copilot.microsoft.com');
    assert.equal(await popup.locator('#enabled').isChecked(), false);
    assert.ok(!isTarget());
    await popup.locator('#enabled').check();
    await until(isTarget);
  });

  test('preferences and the port are written as the release wrote them', async (t) => {
    await store(t, 'local', { 'site:claude.ai': {} });
    const popup = await popupAt(t, 'https://claude.ai/');
    const isStored = (values) =>
      eventually(async () => assertPinned(await popup.evaluate(() => chrome.storage.local.get()), values));
    const siteHas = (values) => isStored({ 'site:claude.ai': values });
    async function enter(id, value) {
      await popup.locator(`#${id}`).fill(String(value));
      await popup.keyboard.press('Enter');
    }
    for (const id of ['trigger', 'thresholdKB']) {
      await enter(id, preferences[id]);
      await siteHas({ [id]: preferences[id] });
    }
    for (const whenLarge of [...storage.local.whenLargeChoices, preferences.whenLarge]) {
      await popup.locator('#whenLarge').selectOption(whenLarge);
      await siteHas({ whenLarge });
    }
    await popup.locator('#enabled').uncheck();
    await siteHas(preferences);

    // The range that starts one port lower still holds our window.
    assert.equal(await popup.locator('#port').inputValue(), String(port));
    t.after(() => browser.store({ port }));
    await enter('port', port - 1);
    await isStored({ port: port - 1 });
  });
});

describe('session storage', () => {
  const id = BLOCK.metadata.unique_block_id;
  const record = storage.session[id];

  test('a block’s record is written as the release wrote it', async (t) => {
    await browser.inExtension((key) => chrome.storage.session.remove(key), id);
    await openChat(t);
    await insert(BLOCK);
    const pinned = { ...storage.session, [id]: { ...record, at: '{{number}}' } };
    await eventually(async () => assertPinned(await stored('session'), pinned));
  });

  test('the release’s record gives a restored draft its chip, with every detail', async (t) => {
    await store(t, 'session', { [id]: { ...record, moreLeftOut: 40 } });
    const chat = await openChat(t);
    await chat.page.keyboard.insertText(BLOCK.text);
    await chat.shows('.chip', /^src\/.*42 left out, 3 secrets masked/);
    await chat.click('.chip .open');
    const details = await chat.shows('.details', '2 files');
    const facts = [record.leftOut, record.masked, record.guessed, record.largest].flat();
    for (const { path, reason, kind, encoding } of facts) {
      for (const words of [path, reason, kind, encoding].filter(Boolean))
        assert.ok(details.includes(words), words);
    }
    await chat.shows('.details button', 'Add');
    assertPinned(await insert(BLOCK), replies.duplicate);
  });
});

test('the browser keeps the connection alive', async (t) => {
  await openChat(t);
  await hasSent(['keep_alive'], 45_000);
});
