import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { chatIn, withoutIds } from '../../rig/chat';
import { eventually, until } from '../../rig/wait';
import { APP, demoChat, demoWindow, fileBlock, root, SHAPES } from '../scenes/demo';

describe('from VS Code', () => {
  const snippet = (lines, text) =>
    `<CodeSnippet>\nFile: ${root}/numbers.txt\nlines: ${lines}\n\`\`\`plaintext\n${text}\n\`\`\`\n</CodeSnippet>\n`;

  test('the menu sends the current line to the chat used last, and it is acknowledged', async (t) => {
    const { chat, browser, port } = await demoChat(t, { newInstall: true });
    const code = await demoWindow(t);
    await until(async () => (await code.status()) === `${port} → aistudio.google.com`);
    await code.openFile('numbers.txt', '3');
    await code.menu(code.page.locator('.view-line', { hasText: /^line.3$/ }), 'Send Snippet to Chat');
    await chat.holds(snippet('3-3', 'line 3'));
    await code.page
      .locator('.statusbar', { hasText: 'Sent numbers.txt (3-3) to aistudio.google.com' })
      .waitFor();
    assert.equal(await browser.practice.locator('textarea').inputValue(), '');
  });

  test('the key sends a block for each selection, and a line that is only touched does not count', async (t) => {
    const { chat } = await demoChat(t);
    const code = await demoWindow(t);
    await code.openFile('numbers.txt', '5:1');
    for (const key of ['Control+Shift+ArrowDown', 'Shift+End', 'Control+k', 'Control+Shift+e'])
      await code.page.keyboard.press(key);
    await chat.holds(snippet('5-5', 'line 5') + snippet('6-6', 'line 6'));
    await chat.clear();
    await code.openFile('numbers.txt', '8:1');
    for (const key of ['Shift+ArrowDown', 'Shift+ArrowDown']) await code.page.keyboard.press(key);
    await code.command('Send Snippet to Chat');
    await chat.holds(snippet('8-9', 'line 8\nline 9'));
    await code.command('Send Snippet to Chat');
    await chat.holds(snippet('8-9', 'line 8\nline 9').repeat(2));
  });

  test('explorer selections and tabs can be sent and copied', async (t) => {
    const { chat } = await demoChat(t);
    const code = await demoWindow(t);
    await code.explorerRow('README.md').click();
    await code.explorerRow('my docs').click({ modifiers: ['Control'] });
    await code.menu(code.explorerRow('README.md'), 'Send to Chat');
    await eventually(async () => assert.deepEqual((await chat.chips()).sort(), ['README.md', 'my docs/']));
    const copied = await code.copiedBy(() =>
      code.menu(code.page.locator('.tab', { hasText: 'shapes.ts' }), 'Copy as Context'),
    );
    assert.equal(`${withoutIds(copied)}\n`, fileBlock('src/shapes.ts', 'typescript', SHAPES));
    await code.copiedBy(() => code.menu(code.explorerRow('src'), 'Copy as Context'));
    await (
      await code.notification(/Copied src\/ to the clipboard: 5 files, ~\d+ tokens, 1 left out/)
    )
      .getByText('Details')
      .click();
    await code.page.locator('.quick-input-list', { hasText: 'ignored by "src/gen/"' }).waitFor();
    await code.page.keyboard.press('Escape');
  });

  test('one that is already there is named, and the others still arrive', async (t) => {
    const { chat } = await demoChat(t);
    const code = await demoWindow(t);
    await chat.pick('legacy');
    await code.explorerRow('legacy.txt').click();
    await code.explorerRow('README.md').click({ modifiers: ['Control'] });
    await code.menu(code.explorerRow('legacy.txt'), 'Send to Chat');
    await code.notification('In aistudio.google.com: Content from legacy.txt is already added.');
    await chat.hasChips('legacy.txt', 'README.md');
  });

  test('a file and then its folder reach the message once', async (t) => {
    const { chat } = await demoChat(t);
    const code = await demoWindow(t);
    await code.menu(code.page.locator('.tab', { hasText: 'shapes.ts' }), 'Send to Chat');
    await chat.hasChips('shapes.ts');
    await code.menu(code.explorerRow('src'), 'Send to Chat');
    await chat.hasChips('src/');
    assert.equal((await chat.text()).match(/^File: .*shapes\.ts$/gm).length, 1);
  });
});

describe('the extension’s own pages', () => {
  test('the practice chat opens on install, shows the set-up, and takes @', async (t) => {
    const { browser, port } = await demoChat(t, { newInstall: true });
    await browser.practice.getByText(`project, port ${port}`).waitFor();
    await browser.practice.locator('textarea').click();
    const practice = await chatIn(browser.practice);
    await practice.pick('app.ts');
    await practice.press('Enter');
    assert.equal(withoutIds(await browser.practice.locator('.chat-user pre').textContent()), `${APP}app.ts `);
    await eventually(async () => assert.deepEqual(await practice.chips(), []));
  });

  test('the popup reconnects with feedback, checks the port, and copies diagnostics without workspace content', async (t) => {
    const { chat, browser, port } = await demoChat(t, { newInstall: true });
    await chat.type('@logo.png\n');
    await chat.toast('binary');
    const popup = await browser.popup(chat.page);
    await popup.getByRole('button', { name: 'Reconnect' }).click();
    await popup.getByText('Connected to 1 window.').waitFor();
    await popup.locator('#port').fill('80');
    await popup.keyboard.press('Enter');
    await popup.getByText(/Not saved. Give a whole number/).waitFor();
    await popup.getByRole('button', { name: 'Copy diagnostics' }).click();
    await popup.getByText(/^Copied/).waitFor();
    await popup.close();
    const text = await chat.clipboard();
    assert.match(
      text,
      new RegExp(
        `Window on ${port}: version \\d[^]*Engine: textarea\\nLast error: FILE_BINARY_OR_READ_ERROR$`,
      ),
    );
    assert.doesNotMatch(text, /project|logo/);
  });
});
