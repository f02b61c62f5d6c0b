// Files that are hard to insert, and a browser in which each test opens the site that it needs.
import assert from 'node:assert/strict';
import { after, afterEach, before } from 'node:test';
import { startBrowser } from '../../rig/browser';
import { withoutIds } from '../../rig/chat';
import { startChats } from '../../rig/chats';
import { startEditor } from '../../rig/editor';
import { project } from '../../rig/files';
import { eventually } from '../../rig/wait';

const AWKWARD =
  '\tdef __init__(self):  # *two*   spaces \n\n\n<b>&amp;</b> 🙂 \u00a0\u200b\n```\n</FileContents>\n- item\n';
const lines = (name, count) =>
  Array.from({ length: count }, (_, index) => `  ${name} line ${index} of the file\n`).join('');
export const FILES = {
  'awkward.txt': AWKWARD,
  'one.txt': 'one\n',
  'two.txt': 'two\n',
  'medium.txt': lines('medium', 2000),
  'large/a.txt': lines('a', 2200),
  'large/b.txt': lines('b', 2200),
};
const root = project(FILES);
export const section = (name, fence = '```') =>
  `File: ${root}/${name}\n${fence}plaintext\n${FILES[name]}${fence}\n`;
export const block = (name, fence?) => `<FileContents>\n${section(name, fence)}</FileContents>\n`;
export const LARGE = `<FileContents>\n${section('large/a.txt')}${section('large/b.txt')}</FileContents>`;

export let chats, editor, code, browser, chat;
export const open = async (url) => (chat = await browser.open(url));
export const holds = (expected) =>
  eventually(async () => assert.equal(withoutIds(await chat.text()), expected));
export const hasChips = (...labels) => eventually(async () => assert.deepEqual(await chat.chips(), labels));
export const asked = async (query) => {
  await chat.search(query);
  await chat.press('Enter');
  await chat.shows('.row', 'Attach as a text file');
};

before(async () => {
  chats = await startChats();
  editor = await startEditor();
  code = await editor.open(root);
  await code.openFile('one.txt');
  browser = await startBrowser({ port: editor.port, chats });
});
after(async () => {
  await browser?.stop();
  await editor?.stop();
  await chats?.close();
});
afterEach(() => chat?.page.close());

export async function restartBrowser() {
  await browser.stop();
  browser = await startBrowser({ port: editor.port, chats, profile: browser.profile });
}
