import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { withoutIds } from '../../rig/chat';
import { ENGINES } from '../../rig/chats';
import { writeFiles } from '../../rig/files';
import { eventually, until } from '../../rig/wait';
import { asking, root } from '../scenes/asking';
import { reload, send } from '../scenes/long-task';

const FORMAT = 'Edit Format';

describe('the reply format', () => {
  test('comes once in a conversation, with its first code, and holds nothing of the workspace', async (t) => {
    const { browser, chat, client } = await asking(t);
    const { tokens, text } = await client.block({ kind: 'edits' });
    assert.ok(tokens <= 250, `${tokens} tokens`);
    assert.doesNotMatch(text, /shop|tax/);

    await chat.pick('tax.js');
    await chat.hasChips(FORMAT, 'tax.js');
    await chat.press('Control+z');
    await chat.hasChips();
    assert.match(await chat.text(), /^(@tax\.js)?$/);
    await chat.clear();
    await chat.pick('tax.js');
    await chat.pick('cart.js');
    await chat.hasChips(FORMAT, 'tax.js', 'cart.js');
    await send(chat);
    await reload(chat);
    await chat.pick('config.yml');
    await chat.hasChips('config.yml');

    await send(chat);

    const next = await browser.open('https://chatgpt.com/?address');
    await next.search('');
    await next.shows('.row', /^Recentconfig\.yml~\d+ tokens/);
    await next.clear();
    await next.search('config.yml');
    await next.press('Alt+Enter');
    await next.hasChips(FORMAT, 'config.yml');
    assert.doesNotMatch((await next.attachments())[0].text, /EditFormat/);
  });

  test('arrives exactly in every kind of text box', async (t) => {
    const { browser, client } = await asking(t);
    const format = withoutIds((await client.block({ kind: 'edits' })).text);
    const formatting = ['prosemirror-markdown', 'tiptap-markdown'].map(
      (page) => `https://chatgpt.com/?page=${page}`,
    );
    for (const url of [...ENGINES.map((engine) => engine.url), ...formatting]) {
      const chat = await browser.open(url);
      await chat.pick('tax.js');
      await chat.hasChips(FORMAT, 'tax.js');
      await send(chat);
      assert.ok(withoutIds((await chat.sent())[0]).includes(format), url);
      await chat.page.close();
    }
  });

  test('goes with the first part of a split, which stays within the limit', async (t) => {
    const { browser, chat } = await asking(t);
    await browser.store({ 'site:chatgpt.com': { thresholdKB: 3, whenLarge: 'split' } });
    await reload(chat);
    await chat.pick('many.txt');
    assert.equal((await chat.chips())[0], FORMAT);
    assert.ok(Buffer.byteLength(await chat.text()) <= 3 * 1024);
    await chat.press('Enter');
    await chat.click('.chip.next .open');
    await eventually(async () => assert.match(await chat.text(), /^<FileContents [^>]*part="2\//));
  });

  test('comes with code from VS Code, and never with a copy', async (t) => {
    const { code, chat } = await asking(t);
    await code.targets('chatgpt.com');
    const file = code.explorerRow('config.yml');
    assert.match(
      await code.copiedBy(() => code.menu(file, 'Copy as Context')),
      /^<FileContents[^<]*<\/FileContents>$/,
    );
    await code.menu(file, 'Send to Chat');
    await chat.hasChips(FORMAT, 'config.yml');
  });

  test('× keeps it out of that conversation, and Never add this or the popup out of all', async (t) => {
    const { browser, chat } = await asking(t);
    await chat.pick('tax.js');
    await chat.click('.chip .close', FORMAT);
    await chat.hasChips('tax.js');
    await chat.toast('stays out of this conversation');
    await send(chat);
    await chat.pick('cart.js');
    await chat.hasChips('cart.js');

    const second = await browser.open('https://claude.ai/');
    await second.pick('tax.js');
    await second.click('.chip .close', FORMAT);
    await second.click('.toast .primary', 'Never add this');
    const third = await browser.open('https://grok.com/');
    await third.pick('tax.js');
    await third.hasChips('tax.js');

    const popup = await browser.popup(third.page);
    assert.equal(await popup.locator('#replyFormat').isChecked(), false);
    await popup.locator('#replyFormat').check();
    await popup.getByText('Saved.').waitFor();
    await popup.close();
    await third.pick('cart.js');
    await third.hasChips('tax.js', FORMAT, 'cart.js');
  });
});

describe('the project’s instructions', () => {
  test('are the first of the usual files, or what that points at', async (t) => {
    const { client } = await asking(t);
    const found = async (...paths) =>
      eventually(async () =>
        assert.deepEqual(
          (await client.ask('find_instructions')).items.map((item) => item.path),
          paths,
        ),
      );
    await found();
    writeFiles(root, {
      '.github/copilot-instructions.md': 'See [the guide](../docs/guide.md).\n',
      'docs/guide.md': 'Use tabs.\n',
    });
    await found('docs/guide.md', '.github/copilot-instructions.md');
    writeFiles(root, {
      'GEMINI.md': 'Write tests first. The rest is in docs/guide.md.\n',
      'CLAUDE.md': '\n',
    });
    await found('GEMINI.md', 'docs/guide.md');
    writeFiles(root, { 'CLAUDE.md': '@private/plan.md\n' });
    await found('CLAUDE.md');
    writeFiles(root, { 'CLAUDE.md': '@AGENTS.md\n', 'AGENTS.md': '# Agents\n\nRead CLAUDE.md\n' });
    await found('CLAUDE.md');
    for (const [target, expected] of [
      ['GEMINI.md', ['GEMINI.md', 'docs/guide.md']],
      ['.env', ['CLAUDE.md']],
    ]) {
      fs.rmSync(path.join(root, 'AGENTS.md'));
      fs.symlinkSync(target, path.join(root, 'AGENTS.md'));
      await found(...expected);
    }
  });

  test('are offered where they lack, come by themselves after Always, and are shown again once changed', async (t) => {
    const { browser, chat } = await asking(t);
    writeFiles(root, { 'AGENTS.md': 'Use tabs.\n' });
    await chat.pick('tax.js');
    await chat.hasChips(FORMAT, 'tax.js');
    await chat.search('');
    await chat.shows('.row', 'This project’s instructions');
    assert.notEqual(await chat.active(), 'AGENTS.md');
    await until(async () => (await chat.active()) === 'AGENTS.md' || chat.press('ArrowDown'));
    await chat.press('ArrowRight');
    await chat.toast('now comes with the first code');
    await chat.hasChips(FORMAT, 'tax.js', 'AGENTS.md');
    await send(chat);
    await chat.search('');
    await chat.shows('.row', 'Activity');
    assert.ok(!(await chat.rows()).includes('AGENTS.md'));

    const second = await browser.open('https://claude.ai/');
    await second.pick('cart.js');
    await second.hasChips(FORMAT, 'AGENTS.md', 'cart.js');

    writeFiles(root, { 'AGENTS.md': 'Use spaces.\n' });
    const third = await browser.open('https://grok.com/');
    await third.pick('cart.js');
    await third.hasChips(FORMAT, 'cart.js');
    await third.click('.toast .primary', 'Read it');
    await third.shows('.details pre', 'Use spaces.');
    await third.click('.details .primary');
    await third.hasChips(FORMAT, 'cart.js', 'AGENTS.md');

    const fourth = await browser.open('https://gemini.google.com/');
    await fourth.pick('cart.js');
    await fourth.hasChips(FORMAT, 'AGENTS.md', 'cart.js');
    const popup = await browser.popup(fourth.page);
    await popup.locator('#forget-approvals').click();
    await popup.getByText('only when you pick them').waitFor();
    await popup.close();
    await fourth.clear();
    await fourth.pick('cart.js');
    await fourth.hasChips(FORMAT, 'cart.js');
  });
});
