import assert from 'node:assert/strict';
import { test } from 'node:test';
import { project, writeFiles } from '../../rig/files';
import { eventually } from '../../rig/wait';
import { chatFor, clientFor, editorFor, shared, thisFile } from '../scenes/lifetime';

const lines = (length, line) => Array.from({ length }, (_, n) => `${line(n)}\n`).join('');

const SHOP = `function open(rate) {
  class Till {
    owner = 'ada';
    total(prices, role) {
      const note = 'long '.repeat(200);
      for (const price of prices) {
        debugger;
        return [price * rate, role, note];
      }
    }
  }
  return new Till();
}
open(3).total([20], 'admin\\n');
`;
const LINK_NAME = '[odd](command:none).txt';
const LAUNCH = { name: 'Shop', type: 'node', request: 'launch', program: '${workspaceFolder}/shop.cjs' };

const sharedWindow = shared(async () => {
  const app = project({
    'notes.txt': 'notes\n',
    'plan.txt': 'plan\n',
    [LINK_NAME]: 'odd\n',
    'shop.cjs': SHOP,
    '.vscode/launch.json': JSON.stringify({ configurations: [LAUNCH] }),
    'many.ts': lines(80, (n) => `export function f${n}() {}`),
    'wrong.ts': lines(30, (n) => `export const c${n}: string = ${n};`),
  });
  const window = await (await editorFor(thisFile)).open(app);
  return { app, window, client: await clientFor(thisFile, window) };
});

async function openApp(t) {
  const opened = await sharedWindow();
  t.after(() => opened.window.discardTabs());
  return opened;
}

const listsThirtyErrors = (client) =>
  eventually(
    async () => assert.match((await client.block({ kind: 'problems' })).text, /\n30:\d+ error/),
    60_000,
  );

test('an outline that is cut says so', async (t) => {
  const { window, client } = await openApp(t);
  await window.openFile('many.ts');
  await eventually(
    async () => assert.match((await client.ask('search', { query: 'many.ts#' })).note, /first 50 symbols/),
    60_000,
  );
});

test('the cap on diagnostics applies without a reload', async (t) => {
  const { window, client } = await openApp(t);
  await window.openFile('wrong.ts');
  await listsThirtyErrors(client);
  await window.configure({ 'ctxbridge.maxDiagnosticsInContext': 12 });
  t.after(() => window.configure({ 'ctxbridge.maxDiagnosticsInContext': undefined }));
  await eventually(async () => assert.equal((await window.contextJson()).state.diagnostics.length, 12));
});

test('the active file’s errors come first', async (t) => {
  const { app, window, client } = await openApp(t);
  await window.openFile('wrong.ts');
  await window.page.locator('.tab.active').dblclick();
  await listsThirtyErrors(client);
  for (const name of ['words.ts', 'wrong.ts', 'zebra.ts']) {
    if (name !== 'wrong.ts') writeFiles(app, { [name]: 'export const a: string = 1;\n' });
    await window.openFile(name);
    await window.page.locator('.tab.active').dblclick();
    await eventually(async () => {
      const { text } = await client.block({ kind: 'activity' });
      assert.ok(/## Errors \(3[12]\)\n- (\S+):/.exec(text)?.[1] === name, text);
    });
  }
});

test('the Output panel offers no Send Snippet, and the command says why', async (t) => {
  const { window } = await openApp(t);
  await window.openFile('notes.txt');
  await window.command('Send Code Reference');
  t.after(() => window.command('View: Toggle Panel Visibility'));
  const line = window.page.locator('.output-view .view-line', { hasText: /maskedSecrets/ });
  await line.click({ button: 'right' });
  const menu = window.page.locator('.monaco-menu');
  await menu.getByText('Assemble Developer Context').waitFor();
  assert.equal(await menu.getByText('Send Snippet to Chat').count(), 0);
  await window.page.keyboard.press('Escape');
  await line.click();
  await window.command('Send Snippet to Chat');
  await window.notification('The Output panel cannot be sent');
});

test('a file’s name does not become a link in the message that it was copied', async (t) => {
  const { window } = await openApp(t);
  await window.menu(window.explorerRow(LINK_NAME), 'Copy as Context');
  const toast = await window.notification('Copied [odd] (command:none).txt');
  assert.equal(await toast.locator('.notification-list-item-message a').count(), 0);
  await window.clearNotifications();
});

test('several tabs are chosen from a checklist, and an image on the clipboard stays', async (t) => {
  const { window } = await openApp(t);
  const { page } = window;
  const { chat } = await chatFor(t, await window.port(), 'https://chatgpt.com/');
  await window.targets('chatgpt.com');
  for (const name of ['notes.txt', 'plan.txt', 'shop.cjs']) {
    await window.openFile(name);
    await page.locator('.tab.active').dblclick();
  }
  const image = [...(await page.screenshot())];
  await page.evaluate((bytes) => {
    const png = new Blob([new Uint8Array(bytes)], { type: 'image/png' });
    return navigator.clipboard.write([new ClipboardItem({ 'image/png': png })]);
  }, image);
  const clipboardTypes = () => page.evaluate(async () => (await navigator.clipboard.read())[0].types);
  const checklist = page.locator('.quick-input-widget', { hasText: '1 Selected' });
  const tab = page.locator('.tab', { hasText: 'notes.txt' });
  async function choose(title, other) {
    await window.menu(tab, title);
    await checklist.locator('.monaco-list-row', { hasText: other }).click();
    await page.locator('.quick-input-widget .monaco-button', { hasText: 'OK' }).click();
  }
  await tab.click({ modifiers: ['Control'] });

  await window.menu(tab, 'Copy as Context');
  await checklist.waitFor();
  await page.keyboard.press('Escape');
  await choose('Send to Chat', 'plan.txt');
  await chat.hasChips('notes.txt', 'plan.txt');
  assert.deepEqual(await clipboardTypes(), ['image/png']);

  const copied = await window.copiedBy(() => choose('Copy as Context', 'shop.cjs'));
  assert.deepEqual(copied.match(/(?<=^File: .*\/)[^/\n]+$/gm), ['notes.txt', 'shop.cjs']);
});

test('a pause in a loop shows the arguments with their escapes, the outer scopes, this, and no deleted watch', async (t) => {
  const { window, client } = await openApp(t);
  const { page } = window;
  const shows = (kind, pattern) =>
    eventually(async () => assert.match((await client.block({ kind })).text, pattern));
  await window.openFile('shop.cjs');
  await window.command('Debug: Start Debugging');
  t.after(async () => {
    await page.locator('.debug-toolbar .codicon-debug-stop').click();
    await eventually(() => assert.rejects(client.block({ kind: 'debug' }), /No debug session/));
    await window.command('View: Toggle Panel Visibility');
  });
  await shows('debug', /price = 20/);
  for (const kind of ['debug', 'activity']) {
    const { text, leftOut } = await client.block({ kind });
    assert.match(
      text,
      /price = 20\n {2}this = Till\n {4}owner = 'ada'\n[^]*role = 'admin\\n'\n[^]*rate = 3\n/,
    );
    assert.match(leftOut.find((entry) => entry.kind === 'cut').reason, /parts of long values/);
  }

  await window.command('Focus on Watch View');
  for (const expression of ['price + 1', 'price + 2']) {
    await page.locator('.pane:has(.debug-watch) .pane-header').hover();
    await page.locator('.pane-header .action-label[aria-label="Add Expression"]').click();
    await page.locator('.debug-watch input').fill(expression);
    await page.keyboard.press('Enter');
  }
  await shows('debug', /Watch:\n {2}price \+ 1 = 21\n {2}price \+ 2 = 22\n/);
  await page.locator('.debug-watch .monaco-list-row').first().click();
  await page.keyboard.press('Delete');
  await shows('debug', /Watch:\n {2}price \+ 2 = 22\n/);
});
