import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { writeFiles } from '../../rig/files';
import { eventually } from '../../rig/wait';
import { demoChat, fileBlock, root } from '../scenes/demo';
import { filesFor } from '../scenes/lifetime';

describe('chips and toasts', () => {
  test('a second mention adds no block, and a changed one can be updated in place', async (t) => {
    const { chat } = await demoChat(t);
    filesFor(t, root, { 'notes.txt': 'first\n' });
    await chat.pick('notes.txt');
    await chat.pick('notes.txt');
    await chat.toast(/^Content from notes.txt is already added.$/);
    writeFiles(root, { 'notes.txt': 'second\n' });
    await chat.pick('notes.txt');
    await chat.toast('It has changed since.');
    await chat.press('Alt+o');
    await chat.holds(fileBlock('notes.txt', 'plaintext', 'second\n') + 'notes.txt '.repeat(3));
  });

  test('a double click on × removes one chip', async (t) => {
    const { chat } = await demoChat(t);
    // Long enough that the composer keeps its height, and the next × comes under the pointer.
    filesFor(t, root, { 'a1.txt': '1\n'.repeat(30), 'a2.txt': '2\n'.repeat(30) });
    for (const name of ['a1.txt', 'a2.txt']) await chat.pick(name);
    await chat.click('button', 'Remove a1.txt');
    await chat.hasChips('a2.txt');
    await chat.page.mouse.down({ clickCount: 2 });
    await chat.page.mouse.up({ clickCount: 2 });
    await chat.pick('app.ts');
    await chat.hasChips('a2.txt', 'app.ts');
  });

  test('figures give way before a name is cut, and then chips fold', async (t) => {
    const { chat } = await demoChat(t);
    const names = ['config.py', 'test_config.py', 'config.rst'];
    const text = 'password = "k9Xq7Lm2Vt4Rz8"\n';
    filesFor(t, root, Object.fromEntries(names.map((name) => [name, text])));
    for (const name of names) await chat.pick(name);
    const shown = () =>
      chat.inUi((ui) =>
        ['.chip .label', '.chip .size', '.chip .caveat'].map(
          (part) =>
            [...ui.querySelectorAll(part)].filter((one) => one.clientWidth >= Math.max(one.scrollWidth, 1))
              .length,
        ),
      );
    for (const [width, expected] of [
      [600, [3, 0, 3]],
      [380, [1, 0, 1]],
      [1280, [3, 0, 3]],
    ]) {
      await chat.page.setViewportSize({ width, height: 700 });
      await eventually(async () => assert.deepEqual(await shown(), expected, `at ${width}`));
    }
    await chat.click('button', 'Remove config.py');
    await eventually(async () => assert.deepEqual(await shown(), [2, 2, 2]));
  });

  test('a binary or vanished file gets a toast, and the draft stays', async (t) => {
    const { chat } = await demoChat(t);
    await chat.search('logo.png');
    await chat.press('Enter');
    await chat.toast('logo.png is a binary file');
    await chat.holds('@logo.png');
    await chat.clear();
    filesFor(t, root, { 'brief.txt': 'x' });
    await chat.search('brief.txt');
    fs.rmSync(path.join(root, 'brief.txt'));
    await chat.press('Enter');
    await chat.toast('brief.txt could not be read: it no longer exists');
  });

  test('masking is said, beside the total of tokens', async (t) => {
    const { chat } = await demoChat(t);
    await chat.pick('.env');
    assert.match(await chat.text(), /DB_PASSWORD=\[masked\]/);
    await chat.shows('.caveat', '1 secret masked');
    await chat.shows('.total', /^~\d+ tokens$/);
  });

  test('hundreds of ignored files do not crowd a missing source file out of the report', async (t) => {
    const { chat } = await demoChat(t);
    const objects = Array.from({ length: 250 }, (_, n) => [`crowd/a${n}.o`, '']);
    const own = { 'crowd/.gitignore': '*.o\n', 'crowd/z.c': 'x'.repeat(2e6) };
    filesFor(t, root, { ...Object.fromEntries(objects), ...own });
    await chat.pick('crowd/');
    await chat.click('.chip .open');
    await chat.shows('.group', 'Left out (and 51 more)');
    assert.match((await chat.texts('.fact'))[0], /^crowd\/z\.ctoo large.*Add$/);
  });

  test('× removes nothing from a block whose end is gone, and says so', async (t) => {
    const { chat } = await demoChat(t);
    await chat.pick('app.ts');
    await chat.press('Home', 'Backspace', 'Backspace');
    await chat.type(' my words');
    const draft = await chat.text();
    await chat.click('.chip .close');
    await chat.toast('cannot be found, so nothing was removed');
    assert.equal(await chat.text(), draft);
  });

  test('an unknown id gets a plain chip, and no content is stored', async (t) => {
    const { chat, browser } = await demoChat(t);
    await chat.page.keyboard.insertText('<GitDiff id="x1">\n</GitDiff>\n');
    await chat.pick('app.ts');
    await chat.hasChips('GitDiff', 'app.ts');
    const stored = await browser.inExtension(async () =>
      JSON.stringify([await chrome.storage.session.get(), await chrome.storage.local.get()]),
    );
    assert.match(stored, /app\.ts/);
    assert.doesNotMatch(stored, /export const/);
  });

  test('many chips fold into a count on a backing, which opens the rest and can remove all', async (t) => {
    const { chat } = await demoChat(t);
    await chat.type('before ');
    await chat.pick('.env');
    const blocks = Array.from({ length: 6 }, (_, id) => `<GitDiff id="x${id}">\n</GitDiff>\n`).join('');
    await chat.page.keyboard.insertText(`${blocks}between `);
    await chat.pick('app.ts');
    await chat.hasChips('GitDiff', 'GitDiff', 'GitDiff');
    await chat.shows('.count', /^8 blocks · ~\d+ tokens1 secret masked$/);
    assert.equal(
      await chat.inUi((ui) => getComputedStyle(ui.querySelector('.chips')).backgroundColor),
      'rgb(255, 255, 255)',
    );
    await chat.click('.count');
    await chat.hasChips('.env', 'app.ts', ...Array(6).fill('GitDiff'));
    await chat.click('button', 'Remove all');
    await chat.holds('before .env between app.ts ');
    await chat.hasChips();
  });

  test('a file inside an added folder shows as added, and goes in again only when the user insists', async (t) => {
    const { chat } = await demoChat(t);
    await chat.pick('src/');
    const draft = await chat.text();
    await chat.search('src/gen/out.js');
    assert.deepEqual(await chat.texts('.badge'), ['ignored']);
    await chat.press(...Array('gen/out.js'.length).fill('Backspace'));
    await chat.type('app.ts');
    await chat.shows('header', '@src/app.ts');
    await chat.shows('.row', /^app\.ts.*added/);
    await chat.press('Enter');
    await chat.toast('Content from app.ts is already added, inside src/.');
    await chat.closed();
    assert.equal(await chat.text(), `${draft}app.ts `);
    await chat.press('Alt+o');
    await chat.hasChips('src/', 'app.ts');
  });

  test('a file inside a ticked folder shows as added, and goes in once', async (t) => {
    const { chat } = await demoChat(t);
    await chat.search('src/user/service.py');
    await chat.press('Control+Space', ...Array('service.py'.length).fill('Backspace'));
    await chat.shows('header', "@src/user/'");
    assert.equal(await chat.active(), 'user/');
    await chat.press('Control+Space');
    await chat.shows('.row', /^service\.py.*added/);
    await chat.press('Enter');
    await chat.hasChips('user/');
    assert.equal((await chat.text()).match(/^File: /gm).length, 1);
  });

  test('light and dark follow the page', async (t) => {
    const { chat } = await demoChat(t);
    const surface = () => chat.inUi((ui) => getComputedStyle(ui.querySelector('.chips')).backgroundColor);
    await chat.pick('app.ts');
    assert.equal(await surface(), 'rgb(255, 255, 255)');
    await chat.page.emulateMedia({ colorScheme: 'dark' });
    await eventually(async () => assert.equal(await surface(), 'rgb(42, 43, 47)'));
  });
});
