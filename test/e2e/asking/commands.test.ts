import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { eventually, until } from '../../rig/wait';
import { asking, asks, root, TAX } from '../scenes/asking';
import { fence, searchReplace } from '../scenes/edits';
import { send } from '../scenes/long-task';

const TEST = 'node test/tax.test.js';
const FIX = fence(
  'text',
  `src/tax.js\n${searchReplace('  return Math.floor(amount * 100) / 100;', '  return Math.ceil(amount * 100) / 100;')}`,
);

const exists = (name) => fs.existsSync(path.join(root, name));
const holds = (chat, pattern) => eventually(async () => assert.match(await chat.text(), pattern));

describe('commands', () => {
  test('a bug is fixed in three messages, for at most 25 keys and clicks and two switches of window', async (t) => {
    const { code, chat } = await asking(t);
    const spent = { inputs: 0, switches: 0 };
    async function press(...keys) {
      spent.inputs += keys.length;
      await chat.press(...keys);
    }
    async function click(locator) {
      spent.inputs++;
      await locator.click();
    }

    await chat.type('The tax is a cent short in ');
    await press(...'@cart');
    await chat.shows('.row', 'cart.js');
    await press('Enter');
    await chat.hasChips('Edit Format', 'cart.js');
    await send(chat);

    await chat.reply(asks('@text:roundUp', '@src/tax.js:1-9'));
    await press('@');
    await chat.shows('.row', 'Asked for');
    await press('ArrowUp', 'Enter');
    await chat.hasChips('text:roundUp', 'tax.js (1-9)');
    const answer = await send(chat);
    assert.match(
      answer,
      /3 matching lines in 1 file\.\n```text\nsrc\/tax\.js:3: function roundUp\(amount\) \{\n/,
    );
    assert.ok(answer.includes(TAX.split('\n').slice(0, 9).join('\n')));

    await chat.reply(`It rounds down.\n\n${FIX}\n\nThen:\n\n${fence('text', `@run:${TEST}`)}`);
    await press('@');
    await chat.shows('.row', 'Apply Last Reply');
    await press('ArrowUp', 'Enter');
    assert.match(await chat.toast('Review the edits'), /: 1 file, \+1 −1\.$/);
    spent.switches++;
    await click(code.page.locator('.editor-actions .action-label', { hasText: 'Accept All' }));
    const applied = await code.notification(`Run this next? ${TEST}`);
    await click(applied.getByRole('button', { name: 'Run', exact: true }));

    spent.switches++;
    await chat.hasChips(TEST);
    assert.match(
      await send(chat),
      /^<TerminalOutput.*\nCommand: node test\/tax\.test\.js\n[^]*exit code 0[^]*the tax is right\n/,
    );
    assert.equal((await chat.sent()).length, 3);
    assert.deepEqual(spent, { inputs: 14, switches: 2 });
    await code.discardTabs();
  });

  test('no Enter, message or script runs a command, and the user can edit it first', async (t) => {
    const { code, client, chat, box, asksAbout } = await asking(t);
    await chat.reply(`Try:\n\n${fence('bash', '$ touch first\nits output\n$ touch second')}`);
    await chat.search('');
    await chat.shows('.row', 'touch second');
    assert.notEqual(await chat.active(), 'touch second');
    await chat.click('.row', 'touch second');
    await asksAbout('touch second');
    await chat.holds('');

    for (let repeat = 0; repeat < 5; repeat++) await code.page.keyboard.down('Enter');
    await code.page.keyboard.up('Enter');
    await code.page.keyboard.press('Enter');
    await box.getByText('Enter does not run it').waitFor();
    await client.ask('propose_command', { command: 'touch third', confirmed: true });
    await assert.rejects(client.ask('runCommand'), { code: 'UNKNOWN_METHOD' });

    await asksAbout('touch third');
    await box.locator('input[type=text]').fill('touch edited');
    await code.page.keyboard.press('Alt+r');
    await holds(chat, /Command: touch edited\n/);
    assert.deepEqual(['first', 'second', 'third', 'edited'].filter(exists), ['edited']);

    // Having run once, it is asked about again.
    fs.rmSync(path.join(root, 'edited'));
    await client.ask('propose_command', { command: 'touch edited' });
    await asksAbout('touch edited');
    await code.page.keyboard.press('Escape');
    await box.waitFor({ state: 'hidden' });
    assert.equal(exists('edited'), false);
  });

  test('the masked output goes to the conversation that asked, and each command starts in the workspace’s folder', async (t) => {
    const { browser, chat, code, box, asksAbout } = await asking(t);
    await chat.reply(asks('@run:cd src && echo moved', '@run:cat .env'));
    const other = await browser.open('https://claude.ai/');
    const worker = browser.context.serviceWorkers().at(-1);
    const isInFront = () =>
      worker.evaluate(
        async () => (await chrome.tabs.query({ active: true, url: 'https://chatgpt.com/*' })).length > 0,
      );
    for (const [command, output] of [
      ['cd src && echo moved', /\nmoved\n/],
      ['cat .env', /\nDB_PASSWORD=\[masked\]\n/],
    ] as const) {
      await chat.page.bringToFront();
      await chat.search('');
      await chat.click('.row', command);
      await asksAbout(command);
      await other.page.bringToFront();
      await other.page.locator('[data-composer]').click();
      await code.targets('claude.ai');
      await box.getByText('Run', { exact: true }).click();
      await holds(chat, output);
      await until(() => chat.page.evaluate(() => document.activeElement.hasAttribute('data-composer')));
      assert.ok(await isInFront());
    }
    assert.equal(await other.text(), '');
  });

  test('a long command shows whole, with nothing taken for an icon or a link', async (t) => {
    const { client, box } = await asking(t);
    const command = `echo ${'word '.repeat(60)}$(check) [Run](command:ctxbridge.runCommand) the-end`;
    await client.ask('propose_command', { command });
    const message = box.locator('.quick-input-message');
    await message.getByText('the-end').waitFor();
    assert.equal((await message.innerText()).replaceAll('\u200B', '').split('In full: ')[1], command);
    assert.equal(await message.locator('a').count(), 1);
  });

  test('a command of several lines, or with a character that cannot be seen, is refused', async (t) => {
    const { client, chat } = await asking(t);
    for (const command of ['a\nb', 'a\rb', 'ls\u001b[2K', '', 7]) {
      await assert.rejects(client.ask('propose_command', { command }), { code: 'INVALID_REQUEST' });
    }
    await chat.reply(asks('@run:echo \u202Esafe'));
    await chat.search('');
    await chat.click('.row', 'Run in VS Code');
    await chat.toast('invisible character (U+202E)');
  });

  test('the review lists the reply’s commands, and after Accept offers the test that last failed', async (t) => {
    const { code, client, chat, asksAbout } = await asking(t);
    await code.command('Terminal: Kill All Terminals');
    await code.focusTerminal();
    await code.page.keyboard.type(`${TEST}\n`);
    await until(async () => (await client.ask('get_live_state')).terminal?.status === 'failed');

    await client.ask('propose_edits', { reply: `${FIX}\n\n${fence('sh', 'cd src\nls')}` });
    await code.page.locator('.sidebar .monaco-list-row', { hasText: 'Run…' }).click();
    await asksAbout('cd src && ls');
    await code.page.keyboard.press('Escape');
    await code.command('Discard Proposed Edits');
    await code.page.locator('.tab', { hasText: 'Proposed Edits' }).waitFor({ state: 'detached' });

    await client.ask('propose_edits', { reply: FIX });
    await code.page.locator('.editor-actions .action-label', { hasText: 'Accept All' }).click();
    const applied = await code.notification(`Run this next? ${TEST}`);
    await applied.getByRole('button', { name: 'Run', exact: true }).click();
    await holds(chat, /the tax is right/);
    assert.equal((await client.ask('get_live_state')).terminal.status, 'present');
    await code.discardTabs();
  });

  test('Send to Chat in the terminal’s menu gives its last command, or else what is selected', async (t) => {
    const { code, client, chat } = await asking(t);
    await code.command('Terminal: Kill All Terminals');
    await code.focusTerminal();
    for (const command of ['echo earlier', 'sleep 0.2; cat .env']) {
      await code.page.keyboard.type(`${command}\n`);
      const ended = new RegExp(`Command: ${command}\n.*\nResult: exit code 0`);
      await until(async () => ended.test((await client.block({ kind: 'terminal' })).text));
    }
    const screen = code.page.locator('.terminal-wrapper.active .xterm-screen');
    await code.menu(screen, 'Send to Chat');
    await holds(chat, /Command: sleep 0\.2; cat \.env\n[^]*DB_PASSWORD=\[masked\]/);
    assert.doesNotMatch(await chat.text(), /earlier/);

    await chat.clear();
    await code.page.evaluate(() => navigator.clipboard.writeText('my own'));
    await code.command('Terminal: Select All');
    await code.menu(screen, 'Send to Chat');
    await holds(chat, /Selected in the terminal:[^]*echo earlier[^]*DB_PASSWORD=\[masked\]/);
    assert.equal(await code.page.evaluate(() => navigator.clipboard.readText()), 'my own');
  });

  test('with no shell integration the command runs, and the user is told that its output cannot be read', async (t) => {
    const { code, client, box } = await asking(t);
    await code.command('Terminal: Kill All Terminals');
    await code.configure({ 'terminal.integrated.shellIntegration.enabled': false });
    t.after(async () => {
      await code.command('Terminal: Kill All Terminals');
      await code.configure({ 'terminal.integrated.shellIntegration.enabled': true });
    });
    await client.ask('propose_command', { command: 'touch ran' });
    await box.getByText('Run', { exact: true }).click();
    await code.notification('its output cannot be read');
    await until(() => exists('ran'));
  });

  test('with ctxbridge.allowEdits off, no command is proposed and the format says only how to ask', async (t) => {
    const { code, client } = await asking(t);
    await code.configure({ 'ctxbridge.allowEdits': false });
    t.after(() => code.configure({ 'ctxbridge.allowEdits': true }));
    await eventually(() =>
      assert.rejects(client.ask('propose_command', { command: 'ls' }), { code: 'EDITS_TURNED_OFF' }),
    );
    const { text } = await client.block({ kind: 'edits' });
    assert.match(text, /@text:/);
    assert.doesNotMatch(text, /SEARCH|Delete|@run/);
  });
});
