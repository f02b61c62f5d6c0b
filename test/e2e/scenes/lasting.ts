// A project, a window and a browser that a test may restart, and a chat that has an address of its own.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { startBrowser } from '../../rig/browser';
import { BETWEEN_TOASTS_MS } from '../../rig/editor';
import { committed, git } from '../../rig/files';
import { until } from '../../rig/wait';
import { editorFor, shared, sharedChats, thisFile } from './lifetime';
import { send } from './long-task';
import { numbered } from './model';

export const SITE = 'https://chat.deepseek.com';

export const root = committed(
  {
    ...Object.fromEntries(['cart', 'tax', 'fees'].map((name) => [`src/${name}.txt`, numbered(name)])),
    'notes.txt': numbered('notes'),
    'sums.js': 'function total(a, b) {\n  return a + b;\n}\n\nfunction half(a) {\n  return a / 2;\n}\n',
    'data.json': '{\n  "old": 1,,\n  "rate": 2\n}\n',
    'check.sh': 'seq 1 500 | sed "s/^/case /"\necho "expected 42, got 41"\nexit 1\n',
  },
  'shop',
);

export const textOf = (name) => fs.readFileSync(path.join(root, name), 'utf8');
export const edit = (name, old, text) =>
  fs.writeFileSync(path.join(root, name), textOf(name).replace(old, text));

const sharedEditor = shared(() => editorFor(thisFile, { settings: { 'git.enabled': false } }));

export async function lasting(t) {
  const editor = await sharedEditor();
  const options = { port: editor.port, chats: await sharedChats() };
  const isConnected = () => until(async () => !/no (chat|browser)$/.test(await scene.code.status()));
  let toldAt = 0;
  async function untilTold(command, words) {
    await scene.code.clearNotifications();
    await until(() => Date.now() - toldAt > BETWEEN_TOASTS_MS);
    await scene.code.command(command);
    await scene.code.notification(words);
    toldAt = Date.now();
  }
  const scene = {
    code: await editor.open(root),
    browser: await startBrowser(options),
    chat: undefined,
    async open(address = 'c/7') {
      scene.chat = await scene.browser.open(`${SITE}/${address}`);
      await isConnected();
      return scene.chat;
    },
    async restartBrowser() {
      await scene.browser.stop();
      scene.browser = await startBrowser({ ...options, profile: scene.browser.profile });
      return scene.open();
    },
    async restartVsCode() {
      await scene.code.discardTabs();
      await scene.code.quit();
      scene.code = await editor.open(root);
      await isConnected();
    },
    async review(reply) {
      await scene.chat.reply(reply);
      await scene.chat.type('@apply');
      await scene.chat.shows('.row', 'Review in VS Code');
      await scene.chat.press('Enter');
      await scene.chat.closed();
      await scene.code.page.locator('.editor-actions .action-label', { hasText: 'Accept All' }).waitFor();
    },
    accept: () => untilTold('Accept All Proposed Edits', 'Applied the edits'),
    undo: () => untilTold('Undo Last Applied Reply', 'Undid'),
    async discard() {
      await scene.code.command('Discard Proposed Edits');
      await scene.code.page.locator('.tab', { hasText: 'Proposed Edits' }).waitFor({ state: 'detached' });
    },
    /** Runs a command in the terminal, and waits until the extension has seen it end. */
    async run(command) {
      await scene.code.focusTerminal();
      await scene.code.page.keyboard.type(`${command}\n`);
      const client = await scene.code.connect();
      const ended = new RegExp(`^Command: ${command}\n.*\nResult: exit code`, 'm');
      const blockText = async () => (await client.block({ kind: 'terminal' }).catch(() => ({}))).text ?? '';
      await until(async () => ended.test(await blockText()));
      client.close();
    },
    stored: (area = 'local') => scene.browser.inExtension((name) => chrome.storage[name].get(), area),
    /** Fills the browser's storage, but for what the record has already and about this many bytes. */
    fillStore: (free) =>
      scene.browser.inExtension(async (bytes) => {
        const { local } = chrome.storage;
        const room = local.QUOTA_BYTES - (await local.getBytesInUse()) - 32 * 1024;
        await local.set({ filler: 'x'.repeat(room - bytes) });
      }, free),
  };
  t.after(async () => {
    await scene.browser.stop();
    await scene.code.discardTabs();
    await scene.code.quit();
    git(root, 'checkout', '--force', 'main');
    git(root, 'clean', '-fd');
  });
  await scene.open();
  return scene;
}

export async function sendPicks(chat, ...queries) {
  for (const query of queries) await chat.pick(query);
  return send(chat);
}

/** What the row of `@since` says. */
export async function sinceSays(chat) {
  await chat.search('since');
  const row = await chat.shows('.row', 'Since last message');
  await chat.clear();
  return row.replace('Since last message', '');
}

/** Changes the draft as a user would who trims a block by hand. */
export async function trim(chat, old) {
  await chat.closed();
  const draft = await chat.text();
  const { index, 0: cut } = old.exec(draft);
  const composer = chat.page.locator('[data-composer]');
  await composer.evaluate((box, range) => box.setSelectionRange(...range), [index, index + cut.length]);
  await chat.press('Backspace', 'Control+End');
  assert.equal(await chat.text(), draft.replace(old, ''));
}
