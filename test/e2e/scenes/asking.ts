// A project with one bug and a test for it, and a chat in which the reply format is on, as it is when installed.
import { committed, git, writeFiles } from '../../rig/files';
import { until } from '../../rig/wait';
import { fence } from './edits';
import { clientFor, editorFor, shared, thisFile } from './lifetime';
import { sharedBrowser } from './shared-browser';

export const TAX = `const RATE = 0.2;

function roundUp(amount) {
  return Math.floor(amount * 100) / 100;
}

function taxOn(amount) {
  return roundUp(amount * RATE);
}

module.exports = { roundUp, taxOn };
`;

export const root = committed(
  {
    '.gitignore': 'private/\nlocal.js\n',
    '.env': 'DB_PASSWORD=hunter2-hunter2\n',
    'config.yml': 'host: db\npassword: tulip-bulb-42\n',
    'src/tax.js': TAX,
    'src/cart.js':
      "const { taxOn } = require('./tax');\n\nfunction total(price) {\n  return price + taxOn(price);\n}\n\nmodule.exports = { total };\n",
    'src/user/index.js': 'const user = 1;\n',
    'src/order/index.js': 'const order = 2;\n',
    'many.txt': Array.from({ length: 230 }, (_, at) => `pebble ${at + 1}\n`).join(''),
    'test/tax.test.js': `const { taxOn } = require('../src/tax');
console.log(taxOn(0.99) === 0.2 ? 'the tax is right' : 'the tax is wrong');
process.exitCode = taxOn(0.99) === 0.2 ? 0 : 1;
`,
  },
  'shop',
);

writeFiles(root, { 'private/plan.md': 'a private plan for roundUp\n' });

export const asks = (...lines) => `I need more:\n\n${fence('text', lines.join('\n'))}`;

const sharedWindow = shared(async () => {
  const editor = await editorFor(thisFile, { settings: { 'git.enabled': false } });
  const code = await editor.open(root);
  return { editor, code, client: await clientFor(thisFile, code) };
});
const cleanBrowser = sharedBrowser(sharedWindow);

export async function asking(t, url = 'https://chatgpt.com/?address') {
  const { code, client } = await sharedWindow();
  t.after(async () => {
    await code.page.keyboard.press('Escape');
    await code.clearNotifications();
    git(root, 'checkout', '--force', 'main');
    git(root, 'clean', '-fd');
  });
  const browser = await cleanBrowser(t);
  await browser.inExtension(() => chrome.storage.local.remove('replyFormat'));
  const chat = await browser.open(url);
  const box = code.page.locator('.quick-input-widget:visible');
  return {
    code,
    client,
    browser,
    chat,
    /** VS Code's question about a command. */
    box,
    asksAbout: (command) =>
      until(async () => (await box.locator('input[type=text]').inputValue()) === command),
    /** The text of the block for one request. */
    answer: async (query) => (await client.block({ kind: 'request', query })).text,
  };
}
