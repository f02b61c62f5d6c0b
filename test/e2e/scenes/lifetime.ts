// Programs and files that last as long as their owner: one test (its `t`), or `thisFile` for what tests share.
import fs from 'node:fs';
import path from 'node:path';
import { after } from 'node:test';
import { startBrowser } from '../../rig/browser';
import { startChats } from '../../rig/chats';
import { startEditor } from '../../rig/editor';
import { writeFiles } from '../../rig/files';
import { privateRange } from '../../rig/network/ports';

const cleanUps = [];
after(async () => {
  for (const cleanUp of cleanUps.toReversed()) await cleanUp();
});

/** The owner of what stays until the file's last test has ended. Files that are loaded together count as one. */
export const thisFile = { after: (cleanUp) => cleanUps.push(cleanUp) };

/** The first test to call the result runs `start`, and later ones are given the same. */
export function shared(start) {
  let started;
  return () => {
    started ??= start();
    return started;
  };
}

export const sharedChats = shared(async () => {
  const chats = await startChats();
  thisFile.after(() => chats.close());
  return chats;
});

export async function editorFor(owner, options?) {
  const editor = await startEditor(options);
  owner.after(() => editor.stop());
  return editor;
}

export async function windowFor(owner, editor, target?) {
  const window = await editor.open(target);
  owner.after(async () => {
    if (!window.page.isClosed()) await window.quit();
  });
  return window;
}

export async function clientFor(owner, window) {
  const client = await window.connect();
  owner.after(() => client.close());
  return client;
}

/** A Chromium that looks for VS Code from `port`, and reaches the local chat pages. */
export async function browserFor(owner, port, options?) {
  const browser = await startBrowser({ port, chats: await sharedChats(), ...options });
  owner.after(() => browser.stop());
  return browser;
}

const lentBrowser = shared(async () => {
  const nowhere = await privateRange();
  const browser = await browserFor(thisFile, nowhere);
  await browser.practice.close();
  return { browser, nowhere };
});

/** A browser that remembers nothing, and whose only chat is the one at `url`. Afterwards it leaves `port`'s range. */
export async function chatFor(owner, port, url) {
  const { browser, nowhere } = await lentBrowser();
  owner.after(() => browser.reset(nowhere));
  await browser.reset(port);
  return { browser, chat: await browser.open(url) };
}

/** Adds files and folders at the top of `root`, and takes them away again. */
export function filesFor(owner, root, files) {
  const topNames = new Set(Object.keys(files).map((name) => name.split('/')[0]));
  owner.after(() => {
    for (const name of topNames) fs.rmSync(path.join(root, name), { recursive: true, force: true });
  });
  writeFiles(root, files);
}
