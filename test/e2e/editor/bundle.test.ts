import assert from 'node:assert/strict';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { estimateTokens } from '../../../src-shared/tokens';
import { startBrowser } from '../../rig/browser';
import { startChats } from '../../rig/chats';
import { startEditor } from '../../rig/editor';
import { git, project, writeFiles } from '../../rig/files';
import { FLOOD } from '../../rig/flood';
import { TOKEN } from '../../rig/token';
import { eventually } from '../../rig/wait';

const PASSWORD = 'tulip-lantern';
const MAIN = `function total(prices) {
  const password = ['tulip', 'lantern'].join('-');
  const order = { id: 7, password };
  const sum = prices.reduce((a, b) => a + b, 0);
  return sum + order.id;
}
total([20, 22]);
`;
const CART = `export class Cart {
  clear() {
    return [];
  }
  add(price: number) {
    const label: string = price;
    return label;
  }
}
`;
const FAIL = `console.log('\\x1b[31mloading 10%\\r\\x1b[Kloaded\\x1b[0m with ${TOKEN}');
setTimeout(() => { console.error('expected 42, got 41'); process.exit(3); }, 300);
`;

let editor, window, client, page, root, chats, browser, chat;

before(async () => {
  const launch = { name: 'Run main', type: 'node', request: 'launch', program: '${workspaceFolder}/main.js' };
  const repository = project({
    'app/main.js': MAIN,
    'app/cart.ts': CART,
    'app/fail.js': FAIL,
    'app/my notes.md': 'first\nsecond\nthird\n',
    'app/.vscode/launch.json': JSON.stringify({ configurations: [launch] }),
  });
  git(repository, 'init');
  git(repository, 'add', '.');
  git(repository, 'commit', '-m', 'Start');
  root = path.join(repository, 'app');
  const settings = {
    'ctxbridge.eventWindowSeconds': 300,
    'terminal.integrated.defaultProfile.linux': 'bash',
  };
  editor = await startEditor({ settings });
  window = await editor.open(root);
  page = window.page;
  client = await window.connect();
  chats = await startChats();
  browser = await startBrowser({ port: editor.port, chats });
  chat = await browser.open('https://chatgpt.com/');
});

after(async () => {
  client?.close();
  await browser?.stop();
  await chats?.close();
  await editor?.stop();
});

const textOf = async (kind) => (await client.block({ kind })).text;
const shows = (kind, pattern, timeoutMs?) =>
  eventually(async () => assert.match(await textOf(kind), pattern), timeoutMs);
const press = async (...keys) => {
  for (const key of keys) await page.keyboard.press(key);
};

async function run(line) {
  await window.focusTerminal();
  await page.keyboard.type(line);
  await press('Enter');
}

test('with nothing open or done, each source says why and the bundle still comes', async () => {
  const reasons = {
    problems: /no errors or warnings/,
    diff: /no uncommitted changes/,
    terminal: /No terminal command/,
    debug: /No debug session/,
  };
  for (const [kind, message] of Object.entries(reasons)) {
    await assert.rejects(client.block({ kind }), { code: 'NOTHING_TO_GIVE', message });
  }
  const markdown = await window.copiedBy(() => window.command('Assemble Developer Context'));
  assert.match(markdown, /Phase: unknown \(0% confidence\).*\nNo file is active/);
  await window.command('Send to Claude Code');
  await window.notification('No file is active');
});

test('a burst of typing is one event, and a visit to the Output panel is none', async () => {
  await window.openFile('my notes.md', '1:1');
  await shows('activity', /File: my notes\.md/);
  const since = Date.now();
  await page.keyboard.type('12345');
  await window.command('Output: Focus on Output View');
  await page.locator('.monaco-editor.focused[data-uri^="output"]').waitFor();
  await window.openFile('my notes.md');
  const events = (await window.contextJson()).eventLog.filter(({ timestamp }) => timestamp >= since);
  assert.deepEqual(
    events.map(({ kind, changeCount }) => [kind, changeCount]),
    [['text_change', 5]],
  );
  await window.command('View: Revert and Close Editor');
});

test('an edit, a save and a failing command reach the clipboard, the JSON and the sources', async (t) => {
  await window.openFile('cart.ts', '7:18');
  await page.keyboard.type(' // quokka');
  await press('Escape', 'Control+s');
  await shows(
    'problems',
    /cart\.ts\n```text\n6:11 error: Type 'number' is not assignable.* \(ts 2322\)/,
    60_000,
  );
  await run(`API_TOKEN=${TOKEN} node fail.js`);
  await shows('terminal', /exit code 3.*\n```text\nloaded with \[masked\]\nexpected 42, got 41\n```/);
  const terminal = await client.block({ kind: 'terminal' });
  assert.match(terminal.text, /Command: API_TOKEN=\[masked\] node fail\.js/);
  assert.equal(terminal.masked.length, 2);

  await window.openFile('cart.ts', '2:3');
  await press('Control+Shift+BracketLeft');
  await window.openFile('cart.ts', '6:5');
  await press('Shift+End');
  await shows('activity', /in Cart > add\n.*\nFolded lines: 3\n/);
  const markdown = await window.copiedByKey('Control+Shift+A');
  t.diagnostic(`${estimateTokens(markdown)} tokens`);
  assert.ok(estimateTokens(markdown) < 900);
  for (const fact of [
    /File: cart\.ts \(typescript, 10 lines\)/,
    /cart\.ts:6\n```typescript\nconst label: string = price;\n```/,
    /\ds ago: edited cart\.ts.*\n(.*\n)*.*saved cart\.ts/,
    /## Errors \(1\)\n- cart\.ts:6 Type 'number'/,
    /node fail\.js` exited with 3.*\n```text\nloaded with \[masked\]\nexpected 42, got 41\n/,
    /Branch main\n- Modified: cart\.ts\n/,
    /Recently closed: .*my notes\.md/,
    /@problems, @diff, @terminal or @debug.*$/,
  ]) {
    assert.match(markdown, fact);
  }
  await window.notification(/Copied your context.*Masked \d secrets/);

  const json = await window.contextJson();
  assert.equal(json.version, 1);
  assert.equal(json.selection.snippet, 'const label: string = price;');
  assert.deepEqual(json.state.gitStatus.modified, [window.uri('cart.ts')]);
  assert.deepEqual([json.state.diagnostics[0].line, json.state.failedCommand.exitCode], [6, 3]);
  const kinds = new Set(json.eventLog.map((event) => event.kind));
  for (const kind of [
    'file_switch',
    'text_change',
    'file_save',
    'diagnostic_change',
    'terminal_command',
    'terminal_exit',
  ]) {
    assert.ok(kinds.has(kind), kind);
  }
  assert.doesNotMatch(markdown + JSON.stringify(json), /ghp_|quokka/);
});

test('a breakpoint gives the stack, variables and watches, without the password', async (t) => {
  await window.openFile('main.js', '5:1');
  await press('F9');
  await window.command('Debug: Start Debugging');
  await shows('debug', /Paused on: breakpoint/, 60_000);
  await window.command('Focus on Watch View');
  await page.locator('.pane-header', { hasText: 'Watch' }).hover();
  await page.locator('.action-label[aria-label="Add Expression"]').click();
  await page.locator('.debug-watch input').fill('sum * 2');
  await press('Enter');
  await shows('debug', /Watch:\n {2}sum \* 2 = 84/);

  const block = await client.block({ kind: 'debug' });
  assert.match(block.text, /> .*total \(.*main\.js:5\)\n/);
  assert.match(block.text, /order = \{id: 7, password: \[masked\]\}\n {4}id = 7\n/);
  assert.match(block.text, /\n {2}password = \[masked\]\n[^]* {2}sum = 42\n/);
  assert.equal(block.masked[0].kind, 'secret variable');
  const markdown = await window.copiedByKey('Control+Shift+A');
  t.diagnostic(`${estimateTokens(markdown)} tokens`);
  assert.match(
    markdown,
    /Phase: debugging[^]*started debugging Run main[^]*total \(main\.js:5\)[^]*sum = 42[^]*## Breakpoints\n- main\.js:5\n/,
  );
  const json = await window.contextJson();
  assert.deepEqual(json.state.breakpoints, [{ uri: window.uri('main.js'), line: 5, enabled: true }]);
  assert.equal(json.state.pause.frames[0].line, 5);
  assert.equal(json.eventLog.filter((event) => event.kind === 'debug_start').length, 1);
  assert.ok(!(block.text + markdown + JSON.stringify(json)).includes(PASSWORD));
});

test('each live source reaches the chat through @, with a chip', async () => {
  const facts = {
    problems: /<Problems [^]*6:11 error: Type 'number'/,
    diff: /<GitDiff [^]*\+.*quokka/,
    terminal: /<TerminalOutput [^]*expected 42, got 41/,
    debug: /<DebugState [^]*sum = 42/,
    activity: /<Activity [^]*Phase: debugging/,
  };
  for (const [kind, fact] of Object.entries(facts)) {
    await chat.pick(kind);
    await eventually(async () => assert.match(await chat.text(), fact));
  }
  await eventually(async () =>
    assert.deepEqual(await chat.chips(), ['Problems', 'Git Diff', 'Terminal', 'Debugger', 'Activity']),
  );
  assert.doesNotMatch(await chat.text(), new RegExp(`ghp_|${PASSWORD}`));
});

test('each live source can be copied from the palette', async () => {
  const tags = {
    'Copy Problems': 'Problems',
    'Copy Git Diff': 'GitDiff',
    'Copy Terminal Output': 'TerminalOutput',
    'Copy Debugger State': 'DebugState',
    'Copy Activity': 'Activity',
  };
  for (const [title, tag] of Object.entries(tags))
    assert.ok(
      (await window.copiedBy(() => window.command(`Context Bridge: ${title}`))).startsWith(`<${tag} `),
    );
  await window.clearNotifications();
});

test('picking a live source again replaces its block', async () => {
  await run('node -e "process.exit(7)"');
  await shows('terminal', /exit code 7/);
  await chat.pick('terminal');
  await eventually(async () => assert.match(await chat.text(), /exit code 7/));
  assert.equal((await chat.text()).match(/<TerminalOutput /g).length, 1);
});

test('once the program runs on, the picker says why the debugger has nothing to give', async () => {
  await window.command('Debug: Continue');
  await shows('activity', /stopped debugging Run main/);
  await eventually(() => assert.rejects(client.block({ kind: 'debug' }), /No debug session/));
  await chat.clear();
  await chat.search('debug');
  await chat.press('Enter');
  await chat.shows('.toast, .note', /No debug session is running/);
});

test('settings apply without a reload, within their ranges', async () => {
  await window.configure({ 'ctxbridge.eventWindowSeconds': 9000, 'ctxbridge.maskSecrets': false });
  await shows('terminal', new RegExp(TOKEN));
  await shows('activity', /## Last 300 seconds/);
  await window.configure({ 'ctxbridge.eventWindowSeconds': 200, 'ctxbridge.maskSecrets': true });
  await shows('activity', /## Last 200 seconds/);

  await window.openFile('main.js', '2:1');
  await press(...Array(60).fill('F9'));
  await eventually(async () => assert.ok((await window.contextJson()).eventLog.length > 60));
  await window.configure({ 'ctxbridge.eventBufferSize': 1 });
  await eventually(async () => assert.equal((await window.contextJson()).eventLog.length, 50));
});

test('a command that prints 100 MB leaves its end, and the bridge keeps answering', async (t) => {
  writeFiles(root, { 'flood.js': FLOOD });
  await run('node flood.js');
  let slowest = 0;
  await eventually(async () => {
    const asked = Date.now();
    const text = await textOf('terminal');
    slowest = Math.max(slowest, Date.now() - asked);
    assert.match(text, /exit code 0.*\nEarlier output is left out.*\n```text\n[^`]*row 10000\n```/);
    assert.ok(text.length < 30_000);
  }, 60_000);
  t.diagnostic(`slowest answer: ${slowest} ms`);
});
