// What the browser extension sends, inserts and stores. VS Code's side is played from the fixtures, so this also
// shows that the extension works with version 0.2.0 of the other.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { after, afterEach, before, describe, test } from 'node:test';
import { WebSocketServer } from 'ws';
import { startBrowser } from '../rig/browser';
import { startChats } from '../rig/chats';
import { privateRange } from '../rig/network/ports';
import { eventually, until } from '../rig/wait';
import { assertPinned, pinnedJson, pinnedText } from './pinned';

const v1 = { ...pinnedJson('v1/released-window.json'), storage: pinnedJson('v1/storage.json') };
const v2 = { ...pinnedJson('v2/released-window.json'), storage: pinnedJson('v2/storage.json') };
const { results } = v2;
const { replies } = v1;
const requests = { ...v1.requests, ...v2.requests };
const ORIGIN = `chrome-extension://${pinnedJson('v1/ids.json').chrome}`;
const BLOCK = results.get_block;
/** Its block never comes, so that the browser has something to cancel. */
const SLOW_KIND = 'activity';

/** What the browser has sent during this test. */
let messages = [];
let server, port, origin, chats, browser, extensionPage, keepAlive;
let lastId = 0;

const send = (message) => server.clients.forEach((socket) => socket.send(JSON.stringify(message)));

function answer({ id, method, params }) {
  if (id === undefined || !method) return;
  // As after a reload, the window knows no block until the browser restores it.
  const isRestored = messages.some((message) => message.method === 'restore_block');
  if (params.source?.kind === SLOW_KIND)
    send({ method: 'progress', params: { id, message: 'Still working' } });
  else if (method === 'compare_sent' && !isRestored) send({ id, result: v2.compareSentAfterReload });
  else if (method in results) send({ id, result: results[method] });
  else send({ id, error: { code: 'UNKNOWN_METHOD', message: `There is no method "${method}".` } });
}

before(async () => {
  port = await privateRange();
  server = new WebSocketServer({ host: '127.0.0.1', port });
  server.on('connection', (socket, request) => {
    origin = request.headers.origin;
    socket.on('message', (data) => {
      const message = JSON.parse(data.toString());
      if (message.method === 'keep_alive') keepAlive = message;
      messages.push(message);
      answer(message);
    });
  });
  await once(server, 'listening');
  chats = await startChats();
  browser = await startBrowser({ port, chats });
  extensionPage = await browser.context.newPage();
  await extensionPage.goto(`${ORIGIN}/manifest.json`);
  await until(() => origin);
});

afterEach(async () => {
  await inExtension(async () => {
    for (const area of [chrome.storage.local, chrome.storage.session]) {
      const keys = Object.keys(await area.get());
      await area.remove(keys.filter((key) => !['port', 'started', 'replyFormat'].includes(key)));
    }
  });
  messages = [];
});

after(async () => {
  await browser?.stop();
  await chats?.close();
  server?.close();
});

const inExtension = (action, argument?) => extensionPage.evaluate(action, argument);
const store = (area, values) =>
  inExtension(([name, given]) => chrome.storage[name].set(given), [area, values]);
const stored = (area) => inExtension((name) => chrome.storage[name].get(), area);
const isStored = (area, values) => eventually(async () => assertPinned(await stored(area), values));

/** Opens a chat for the length of one test, and waits until it is the active target. */
async function openChat(t, host = 'aistudio.google.com', path = '/') {
  const openedAt = Date.now();
  const chat = await browser.open(`https://${host}${path}`);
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

const hasSent = (names) =>
  eventually(() => assertPinned(messages, { $including: names.map((name) => requests[name]) }));

async function sendMessage(chat) {
  await chat.hasChips('src/');
  await chat.page.locator('#send').click();
  await chat.hasChips();
  await chat.page.locator('[data-composer]').click();
}

async function applyReply(chat) {
  await chat.reply(v2.reply);
  await chat.type('@apply');
  await chat.shows('.row', 'tax.py');
  await chat.press('Enter');
  await hasSent(['propose_edits to list', 'propose_edits to review']);
}

test('the extension keeps its id', () => assert.equal(origin, ORIGIN));

describe('the browser asks', () => {
  test('for the workspace, a search, estimates and a block, and inserts the block', async (t) => {
    const chat = await openChat(t);
    await chat.search('src');
    await hasSent(['get_workspace', 'register_active_target', 'search', 'estimate_tokens']);
    await chat.press('Enter');
    await hasSent(['get_block']);
    await eventually(async () => assert.equal(await chat.text(), `${BLOCK.text}\nsrc/ `));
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

  test('for the live state, and for the files that a draft is about', async (t) => {
    const chat = await openChat(t);
    await chat.type(`${requests.suggest_files.params.text.trim()} `);
    await chat.search('');
    await hasSent(['get_live_state', 'suggest_files']);
    await chat.shows('.row', results.get_live_state.activity.summary);
  });

  test('to save a set', async (t) => {
    const chat = await openChat(t);
    await insert(BLOCK);
    await chat.search('');
    await chat.click('.row', 'Save as set');
    await hasSent(['save_set']);
  });

  test('for a slow block, shows its progress, and cancels', async (t) => {
    const chat = await openChat(t);
    await chat.search('');
    await chat.click('.row', 'Activity');
    await chat.shows('.panel', 'Still working');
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
  const block = { ...BLOCK, text: pinnedText('v1/parts/whole.txt') };

  async function openChatThatWill(t, whenLarge) {
    await store('local', { 'site:aistudio.google.com': { thresholdKB: 2, whenLarge } });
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
    const parts = ['1', '2', '3', '4'].map((number) => `${pinnedText(`v1/parts/${number}.txt`)}\n`);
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
  const { preferences, keyOfSite } = v1.storage.local;

  async function popupAt(t, url) {
    const popup = await browser.popup(browser.practice, url);
    t.after(() => popup.close());
    await popup.locator('#site').waitFor();
    return popup;
  }

  /** Grants `origins` for the length of one test, when `request` asks for them. */
  async function grant(t, origins, request) {
    await browser.preapprove(origins[0]);
    await request();
    t.after(() => inExtension((given) => chrome.permissions.remove(given), { origins }));
    const scripts = () => inExtension(() => chrome.scripting.getRegisteredContentScripts());
    await eventually(async () => assertPinned(await scripts(), [{ matches: origins }]));
  }

  for (const [release, { storage }] of Object.entries({ v1, v2 })) {
    test(`${release}: each site shows the preferences under its key`, async (t) => {
      const sites = Object.entries<string>(storage.local.keyOfSite);
      // The size tells one key's preferences from another's.
      const byKey = Object.fromEntries(
        sites.map(([, key], index) => [key, { ...preferences, thresholdKB: 10 + index }]),
      );
      await store('local', byKey);
      const popup = await browser.context.newPage();
      t.after(() => popup.close());
      await popup.addInitScript(
        'chrome.tabs.query = async () => [{ url: new URLSearchParams(location.search).get("url") }]',
      );
      for (const [url, key] of sites) {
        await popup.goto(`${ORIGIN}/popup.html?${new URLSearchParams({ url })}`);
        await popup.locator('#site').waitFor();
        const shown = await popup.evaluate(() => ({
          enabled: document.querySelector('#enabled').checked,
          trigger: document.querySelector('#trigger').value,
          thresholdKB: document.querySelector('#thresholdKB').valueAsNumber,
          whenLarge: document.querySelector('#whenLarge').value,
        }));
        assert.deepEqual({ url, ...shown }, { url, ...byKey[key] });
      }
    });
  }

  test('a site’s stored trigger opens the picker', async (t) => {
    await store('local', { 'site:aistudio.google.com': { trigger: preferences.trigger } });
    const chat = await openChat(t);
    await chat.type(`${preferences.trigger}src`);
    await chat.shows('.row', 'src/');
  });

  test('a host that 0.1 enabled stays so on every port, with its preferences, until that is removed', async (t) => {
    const host = 'chat.example.test';
    const origins = [`https://${host}/*`];
    await store('local', { [keyOfSite[`https://${host}/`]]: { ...preferences, enabled: true } });
    await store('local', { [`site:${host}:3001`]: { enabled: true } });
    await grant(t, origins, () => inExtension((given) => chrome.permissions.request(given), { origins }));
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

  test('one port of a host is enabled as 0.2 enabled it, and the other ports are not', async (t) => {
    const { host, otherHost, origins, stores } = v2.storage.enabledPort;
    const popup = await popupAt(t, `https://${host}/`);
    await grant(t, origins, () => popup.getByRole('button', { name: 'Enable on this site' }).click());
    await isStored('local', stores);
    const chat = await openChat(t, host);
    await chat.pick('src');
    await chat.hasChips('src/');

    const other = await popupAt(t, `https://${otherHost}/`);
    await other.getByRole('button', { name: 'Enable on this site' }).waitFor();
    assert.deepEqual(await other.locator('#added li').allTextContents(), [`${host}Remove`]);
  });

  test('Copilot, switched off in 0.1, is off at its new address until it is switched on', async (t) => {
    const url = 'https://www.copilot.com/';
    await store('local', { 'site:copilot.microsoft.com': preferences });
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
    const popup = await popupAt(t, 'https://claude.ai/');
    const siteHas = (values) => isStored('local', { 'site:claude.ai': values });
    async function enter(id, value) {
      await popup.locator(`#${id}`).fill(String(value));
      await popup.keyboard.press('Enter');
    }
    for (const id of ['trigger', 'thresholdKB']) {
      await enter(id, preferences[id]);
      await siteHas({ [id]: preferences[id] });
    }
    for (const whenLarge of [...v1.storage.local.whenLargeChoices, preferences.whenLarge]) {
      await popup.locator('#whenLarge').selectOption(whenLarge);
      await siteHas({ whenLarge });
    }
    await popup.locator('#enabled').uncheck();
    await siteHas(preferences);

    // The range that starts one port lower still holds our window.
    assert.equal(await popup.locator('#port').inputValue(), String(port));
    t.after(() => store('local', { port }));
    await enter('port', port - 1);
    await isStored('local', { port: port - 1 });
  });
});

describe('session storage', () => {
  const id = BLOCK.metadata.unique_block_id;

  for (const [release, { storage }] of Object.entries({ v1, v2 })) {
    test(`${release}: a block’s record gives a restored draft its chip, with every detail`, async (t) => {
      const record = storage.session[id];
      await store('session', { [id]: { ...record, moreLeftOut: 40 } });
      const chat = await openChat(t);
      await chat.page.keyboard.insertText(BLOCK.text);
      const counts = `${record.leftOut.length + 40} left out, ${record.masked[0].count} secret`;
      await chat.shows('.chip', new RegExp(`^src/.*${counts}`));
      await chat.click('.chip .open');
      const details = await chat.shows('.details', '2 files');
      const { leftOut, masked, guessed, largest } = record;
      const words = [
        ...[leftOut, masked, guessed, largest].flat().map(({ path }) => path),
        ...leftOut.map(({ reason }) => reason),
        ...masked.map(({ kind }) => kind),
        ...guessed.map(({ encoding }) => encoding),
      ];
      for (const word of words) assert.ok(details.includes(word), word);
      await chat.shows('.details button', 'Add');
      assertPinned(await insert(BLOCK), replies.duplicate);
    });
  }
});

// Chrome empties session storage at an update, so no later version ever meets the log that 0.2 kept there.
describe('what was sent', () => {
  test('is compared by the window, which is handed back the files that it has lost', async (t) => {
    const chat = await openChat(t, 'aistudio.google.com', '/c/7');
    await chat.pick('src');
    await sendMessage(chat);
    await applyReply(chat);
    await chat.closed();
    await chat.search('');
    await chat.shows('.row', `Changed since sent${results.compare_sent.changes.detail}`);
    await hasSent(['compare_sent', 'restore_block']);
    await chat.type('src');
    await chat.shows('.row', /^src\/.*changed since sent/);
  });

  test('is offered in a new chat', async (t) => {
    const first = await openChat(t, 'aistudio.google.com', '/c/7');
    await insert(BLOCK);
    await sendMessage(first);
    const chat = await openChat(t);
    await chat.search('');
    await chat.click('.row', 'Recentsrc/');
    await hasSent(['get_block']);
    await chat.hasChips('src/');
  });
});

test('the browser keeps the connection alive', async (t) => {
  await openChat(t);
  assertPinned(await until(() => keepAlive, 45_000), requests.keep_alive);
});
