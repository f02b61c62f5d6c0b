// A small program in a new window, and the steps that give it an error, a failed command or a pause.
import assert from 'node:assert/strict';
import path from 'node:path';
import { git, project } from '../../rig/files';
import { TOKEN } from '../../rig/token';
import { eventually } from '../../rig/wait';
import { clientFor, editorFor, shared, thisFile, windowFor } from './lifetime';

export const PASSWORD = 'tulip-lantern';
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

/** Redraws a line that is wider than the terminal, as programs that know the width do. */
export const NOISY = String.raw`const out = (text) => process.stdout.write(text);
const bar = '#'.repeat(process.stdout.columns);
out('old lockfile\n');
for (let n = 0; n <= 3000; n++) out((n ? '\x1b[2K\x1b[A\x1b[2K\r' : '') + 'copying ' + Math.floor(n / 30) + '% ' + bar);
out('\n\x1b[?1049h3/5\x1b[1;60H128\x1b[?1049l' + 'x'.repeat(80000) + '\nexit\n');
setTimeout(() => {}, 300);
`;
export const FAILING_TEST = `require('node:test').test('adds tax', () => require('node:assert').strictEqual(41, 42));\n`;

export const THROWING = String.raw`function load() {
  const folder = 'C:\\Users';
  const lines = 'a\nb';
  const quotes = 'it\'s "a" \x60b\x60';
  const row = { field: 'a\nb', share: '\\\\host' };
  const login = { password: 'tulip\\lantern\n', note: 'key:\n${TOKEN}' };
  const password = 'tulip\\lantern';
  debugger;
  throw new RangeError('No row in C:\\Users\nfor ${TOKEN}');
}
load();
`;

const STEPS = Array.from({ length: 300 }, (_, step) => step);
export const FAILED_NOTEBOOK = JSON.stringify({
  nbformat: 4,
  nbformat_minor: 2,
  metadata: {},
  cells: [
    {
      cell_type: 'code',
      source: 'fit()',
      metadata: {},
      outputs: [
        {
          output_type: 'stream',
          name: 'stderr',
          text: STEPS.map((step) => `\r${Math.ceil(step / 3)}% of epochs`),
        },
        {
          output_type: 'error',
          ename: 'KeyError',
          evalue: "'price'",
          traceback: [
            ...STEPS.map((step) => `File fit.py, in step_${step}`),
            "\x1b[31mKeyError\x1b[0m: 'price'",
          ],
        },
      ],
    },
  ],
});

const sharedEditor = shared(() => {
  const settings = {
    'ctxbridge.eventWindowSeconds': 300,
    'terminal.integrated.defaultProfile.linux': 'bash',
  };
  return editorFor(thisFile, { settings });
});

function committedApp() {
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
  return path.join(repository, 'app');
}

export async function openCart(owner) {
  const root = committedApp();
  const editor = await sharedEditor();
  editor.resetSettings();
  const window = await windowFor(owner, editor, root);
  const client = await clientFor(owner, window);
  const { page } = window;

  const textOf = async (kind) => (await client.block({ kind })).text;
  const shows = (kind, pattern, timeoutMs?) =>
    eventually(async () => assert.match(await textOf(kind), pattern), timeoutMs);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };

  let isTerminalReady = false;
  async function run(line) {
    // The mark that tells of a ready terminal scrolls out of sight.
    if (isTerminalReady) await window.command('Terminal: Focus on Terminal View');
    else await window.focusTerminal();
    isTerminalReady = true;
    await page.locator('.terminal.xterm.focus').waitFor();
    await page.keyboard.type(line);
    await press('Enter');
  }

  /** Edits and saves cart.ts, and waits for the error that it has had all along. */
  async function editCart() {
    await window.openFile('cart.ts', '7:18');
    await page.keyboard.type(' // quokka');
    await press('Escape', 'Control+s');
    await shows(
      'problems',
      /cart\.ts\n```text\n6:11 error: Type 'number' is not assignable.* \(ts 2322\)/,
      60_000,
    );
  }

  async function runFailingCommand() {
    await run(`API_TOKEN=${TOKEN} node fail.js`);
    await shows('terminal', /exit code 3.*\n```text\nloaded with \[masked\]\nexpected 42, got 41\n```/);
  }

  async function pauseAtBreakpoint() {
    await window.openFile('main.js', '5:1');
    await press('F9');
    await window.command('Debug: Start Debugging');
    await shows('debug', /Paused on: breakpoint/, 60_000);
  }

  async function addWatch(expression) {
    await window.command('Focus on Watch View');
    await page.locator('.pane-header', { hasText: 'Watch' }).hover();
    await page.locator('.pane-header .action-label[aria-label="Add Expression"]').click();
    await page.locator('.debug-watch input').fill(expression);
    await press('Enter');
  }

  const steps = { editCart, runFailingCommand, pauseAtBreakpoint, addWatch };
  return { root, port: editor.port, window, page, client, textOf, shows, press, run, ...steps };
}
