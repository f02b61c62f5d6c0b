import assert from 'node:assert/strict';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { OUR_ORIGIN } from '../../../src-vscode/bridge/guard';
import { startBareBrowser } from '../../rig/bare-browser';
import { EXTENSION } from '../../rig/browser';
import { project, tempFolder } from '../../rig/files';
import { occupy, release } from '../../rig/network/ports';
import { until } from '../../rig/wait';
import { editorFor, shared, sharedChats, thisFile } from '../scenes/lifetime';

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
