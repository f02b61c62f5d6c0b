// What takes time to show: an idle browser, and timeouts. This file mostly waits, so it runs beside the others.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import path from 'node:path';
import { pipeline } from 'node:stream';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { OUR_ORIGIN } from '../../../src-vscode/bridge/guard';
import { startBareBrowser } from '../../rig/bare-browser';
import { EXTENSION } from '../../rig/browser';
import { withoutIds } from '../../rig/chat';
import { project, tempFolder } from '../../rig/files';
import { occupy, privateRange, release } from '../../rig/network/ports';
import { until } from '../../rig/wait';
import { attachShowing } from '../scenes/attaching';
import { chatFor, editorFor, shared, sharedChats, thisFile } from '../scenes/lifetime';
import { describedWindow, menuWhen } from '../scenes/two-projects';

/** Twice the time after which Chrome stops an idle worker. Here the time itself is what is tested. */
const IDLE_MS = 65_000;

const CHAT_URL = 'https://chatgpt.com/';

const sharedWindow = shared(async () => {
  const editor = await editorFor(thisFile);
  const code = await editor.open(project({ 'one.txt': 'one\n', 'two.txt': 'two\n', 'three.txt': 'three\n' }));
  await code.openFile('one.txt');
  return { port: editor.port, code };
});

const blocksIn = async (chat) =>
  (await chat.evaluate('chat.text()')).match(/(?<=^File: .*\/)\w+(?=\.txt$)/gm) ?? [];

async function pick(chat, name) {
  await chat.activate();
  await chat.evaluate('document.querySelector("[data-composer]").focus()');
  await chat.type(`@${name}\r`);
  await until(async () => (await blocksIn(chat)).includes(name));
}

/** Opens a chat and then installs a copy of the extension. `inside` is a tab with the extension's own APIs. */
async function installUnderChat(t) {
  const { port, code } = await sharedWindow();
  await until(async () => (await code.status()).endsWith('no browser'));
  const extension = tempFolder('extension');
  fs.cpSync(EXTENSION, extension, { recursive: true });
  const browser = await startBareBrowser(await sharedChats());
  t.after(() => browser.stop());

  const chat = await browser.open(CHAT_URL);
  await until(() => chat.evaluate('!!document.querySelector("[data-composer]")'));
  await browser.install(extension);
  await (await until(() => browser.find('practice.html'))).close();
  const inside = await browser.open(`${OUR_ORIGIN}/manifest.json`);
  await until(() => inside.evaluate('!!chrome.storage'));
  await inside.evaluate(`chrome.storage.local.set({ port: ${port} })`);
  await code.targets('chatgpt.com');
  return { port, code, extension, browser, chat, inside };
}

test('a tab that was open at install works without a reload', async (t) => {
  const { chat } = await installUnderChat(t);
  await pick(chat, 'two');
  assert.deepEqual(await blocksIn(chat), ['two']);
});

test('after an idle minute a snippet reaches the hidden tab, and brings it forward', async (t) => {
  const { code, chat, inside } = await installUnderChat(t);
  await pick(chat, 'two');
  await inside.activate();
  await until(() => chat.evaluate('document.hidden'));
  await setTimeout(IDLE_MS);
  await code.command('Send Snippet to Chat');
  await code.page.locator('.statusbar', { hasText: 'Sent one.txt (1-1) to chatgpt.com' }).waitFor();
  assert.deepEqual(await blocksIn(chat), ['two', 'one']);
  assert.equal(await chat.evaluate('document.hidden'), false);
});

test('an update under an open tab keeps the draft, and leaves one copy of our UI', async (t) => {
  const { code, extension, browser, chat } = await installUnderChat(t);
  await pick(chat, 'two');
  await pick(chat, 'one');
  const file = path.join(extension, 'manifest.json');
  fs.writeFileSync(file, JSON.stringify({ ...JSON.parse(fs.readFileSync(file, 'utf8')), version: '99.0.0' }));
  await chat.evaluate('document.querySelector("context-bridge").id = "old"');
  await browser.install(extension);
  await until(() =>
    chat.evaluate('!document.querySelector("#old") && !!document.querySelector("context-bridge")'),
  );
  await code.targets('chatgpt.com');
  await pick(chat, 'three');
  assert.deepEqual(await blocksIn(chat), ['two', 'one', 'three']);
  assert.equal(await chat.evaluate('document.querySelectorAll("context-bridge").length'), 1);
});

test('a script that learns of its end in the middle of its work stays off the page', async (t) => {
  const { chat, inside } = await installUnderChat(t);
  await pick(chat, 'two');
  // In the script's own world. Counting the tokens of the changed draft is its next call to Chrome.
  const endAndEdit = `() => {
    chrome.runtime = undefined;
    document.execCommand('insertText', false, 'x'.repeat(500));
  }`;
  await inside.evaluate(
    `chrome.tabs.query({ url: "https://chatgpt.com/*" })
      .then(([tab]) => chrome.scripting.executeScript({ target: { tabId: tab.id }, func: ${endAndEdit} }))`,
  );
  await until(() => chat.evaluate('!document.querySelector("context-bridge")'));
  assert.deepEqual(await blocksIn(chat), ['two']);
});

test('once the only chat is discarded, a send goes to the clipboard and the browser falls silent', async (t) => {
  const { port, code, browser, chat, inside } = await installUnderChat(t);
  await pick(chat, 'two');
  await inside.activate();
  await inside.evaluate(
    'chrome.tabs.query({ url: "https://chatgpt.com/*" }).then(([tab]) => chrome.tabs.discard(tab.id))',
  );
  assert.match(await code.copiedBy(() => code.command('Send Snippet to Chat')), /^<CodeSnippet/);

  let visits = 0;
  const watcher = await occupy(
    port + 5,
    http.createServer((_, response) => response.end(String(visits++))),
  );
  try {
    await until(async () => (await code.status()).endsWith('no browser'), 60_000);
    assert.equal(visits, 0);
    const newChat = await browser.open(CHAT_URL);
    await code.targets('chatgpt.com');
    await until(() => visits > 0);
    await pick(newChat, 'two');
  } finally {
    watcher.closeAllConnections();
    await release(watcher);
  }
});

/** Takes connections and reads none of them until `thaw`, as the system does for a program that is frozen. */
async function frozenWindow(t, port, name) {
  const realPort = await privateRange();
  await describedWindow(t, realPort, name);
  const waiting = [];
  const passOn = (socket) => pipeline(socket, net.connect(realPort, '127.0.0.1'), socket, () => undefined);
  let onSocket = (socket) => waiting.push(socket.on('error', () => undefined));
  const server = await occupy(
    port,
    net.createServer((socket) => onSocket(socket)),
  );
  t.after(() => {
    for (const socket of waiting) socket.destroy();
    return release(server);
  });
  function thaw() {
    onSocket = passOn;
    waiting.forEach(passOn);
  }
  return { waiting, thaw };
}

test('a window that is silent from the start is said to be, and is tried until it answers', async (t) => {
  const port = await privateRange();
  const { chat } = await chatFor(t, port, CHAT_URL);
  const window = await frozenWindow(t, port + 3, 'thawed');
  // A second connection shows that the first was given up.
  await until(() => window.waiting.length >= 2);
  await chat.search('');
  await chat.note(`Port ${port + 3} is open but has not answered`);
  window.thaw();
  await menuWhen(chat, async () => assert.ok((await chat.texts('.detail')).includes('thawed')));
});

async function chatBesideWindow(t, url) {
  const { port, code } = await sharedWindow();
  const { chat } = await chatFor(t, port, url);
  await code.targets('chatgpt.com');
  return chat;
}

test('an attachment that the page never shows is said to be unconfirmed, and is copied only on request', async (t) => {
  const chat = await chatBesideWindow(t, `${CHAT_URL}?pill=unseen`);
  await chat.page.evaluate(() => navigator.clipboard.writeText(''));
  await chat.search('two');
  await chat.press('Alt+Enter');
  await chat.toast('We could not confirm that two.txt was attached');
  assert.deepEqual([await chat.chips(), await chat.clipboard()], [[], '']);
  assert.equal((await chat.attachments()).length, 1);
  await chat.click('.toast button', 'Copy');
  await chat.toast('Copied two.txt');
  assert.match(withoutIds(await chat.clipboard()), /^<FileContents>\nFile: .*two\.txt\n```plaintext\ntwo\n/);
});

test('an attachment gets no chip where the page shows its name in a sentence that we cannot read', async (t) => {
  const chat = await chatBesideWindow(t, CHAT_URL);
  await attachShowing(chat, '<p>不支持的文件类型：NAME</p>');
  await chat.toast('could not confirm');
  assert.deepEqual(await chat.chips(), []);
});
