import assert from 'node:assert/strict';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { OUR_ORIGIN } from '../../../src-vscode/bridge/guard';
import { startBareBrowser } from '../../rig/bare-browser';
import { EXTENSION } from '../../rig/browser';
import { startChats } from '../../rig/chats';
import { startEditor } from '../../rig/editor';
import { project, tempFolder } from '../../rig/files';
import { occupy, release } from '../../rig/network/ports';
import { until } from '../../rig/wait';

/** Twice the time after which Chrome stops an idle worker. Here the time itself is what is tested. */
const IDLE_MS = 65_000;

const root = project({ 'one.txt': 'one\n', 'two.txt': 'two\n', 'three.txt': 'three\n' });
const extension = tempFolder('extension');
let chats, editor, code, browser, chat, inside;

const connected = () => until(async () => (await code.status()).endsWith('chatgpt.com'));
const blocks = async () =>
  (await chat.evaluate('chat.text()')).match(/(?<=^File: .*\/)\w+(?=\.txt$)/gm) ?? [];
async function pick(name) {
  await chat.activate();
  await chat.evaluate('document.querySelector("[data-composer]").focus()');
  await chat.type(`@${name}\r`);
  await until(async () => (await blocks()).includes(name));
}
async function openInside() {
  inside = await browser.open(`${OUR_ORIGIN}/manifest.json`);
  await until(() => inside.evaluate('!!chrome.storage'));
}

before(async () => {
  fs.cpSync(EXTENSION, extension, { recursive: true });
  chats = await startChats();
  editor = await startEditor();
  code = await editor.open(root);
  await code.openFile('one.txt');
  browser = await startBareBrowser(chats);
});
after(async () => {
  await browser?.stop();
  await editor?.stop();
  await chats?.close();
});

test('a tab that was open at install works without a reload', async () => {
  chat = await browser.open('https://chatgpt.com/');
  await until(() => chat.evaluate('!!document.querySelector("[data-composer]")'));
  await browser.install(extension);
  await (await until(() => browser.find('practice.html'))).close();
  await openInside();
  await inside.evaluate(`chrome.storage.local.set({ port: ${editor.port} })`);
  await connected();
  await pick('two');
});

test('after an idle minute a snippet reaches the hidden tab, and brings it forward', async () => {
  await inside.activate();
  await until(() => chat.evaluate('document.hidden'));
  await setTimeout(IDLE_MS);
  await code.command('Send Snippet to Chat');
  await code.page.locator('.statusbar', { hasText: 'Sent one.txt (1-1) to chatgpt.com' }).waitFor();
  assert.deepEqual(await blocks(), ['two', 'one']);
  assert.equal(await chat.evaluate('document.hidden'), false);
});

test('an update under an open tab keeps the draft, and leaves one copy of our UI', async () => {
  const file = path.join(extension, 'manifest.json');
  fs.writeFileSync(file, JSON.stringify({ ...JSON.parse(fs.readFileSync(file, 'utf8')), version: '99.0.0' }));
  await chat.evaluate('document.querySelector("context-bridge").id = "old"');
  await browser.install(extension);
  await until(() =>
    chat.evaluate('!document.querySelector("#old") && !!document.querySelector("context-bridge")'),
  );
  await connected();
  await pick('three');
  assert.deepEqual(await blocks(), ['two', 'one', 'three']);
  assert.equal(await chat.evaluate('document.querySelectorAll("context-bridge").length'), 1);
});

test('once the only chat is discarded, a send goes to the clipboard and the browser falls silent', async () => {
  await (await browser.find('practice.html'))?.close();
  await openInside();
  await inside.evaluate(
    'chrome.tabs.query({ url: "https://chatgpt.com/*" }).then(([tab]) => chrome.tabs.discard(tab.id))',
  );
  assert.match(await code.copiedBy(() => code.command('Send Snippet to Chat')), /^<CodeSnippet/);

  let visits = 0;
  const watcher = await occupy(
    editor.port + 5,
    http.createServer((_, response) => response.end(String(visits++))),
  );
  try {
    await until(async () => (await code.status()).endsWith('no browser'), 60_000);
    assert.equal(visits, 0);
    chat = await browser.open('https://chatgpt.com/');
    await connected();
    await until(() => visits > 0);
    await pick('two');
  } finally {
    watcher.closeAllConnections();
    await release(watcher);
  }
});
