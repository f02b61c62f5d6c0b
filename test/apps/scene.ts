// One VS Code window and one browser for a whole run, and each application started once.
import { editorFor, shared, thisFile } from '../e2e/scenes/lifetime';
import { startBrowser } from '../rig/browser';
import { project } from '../rig/files';
import { enableSite, openApplication } from './app-chat';
import { APPLICATIONS, startApplication } from './applications';

export const NAMES = Object.keys(APPLICATIONS);

const AWKWARD = [
  '\tdef __init__(self):  # *two*   spaces ',
  '\t\treturn `a` + "请看这个"\t',
  '',
  '',
  '    <b>&amp;</b> 🙂 \u00a0\u200b  ',
  '```',
  '</FileContents>',
  '- item',
  '',
].join('\n');
/** About 60 KB, so two of them pass the size at which the picker asks, and each is one part. */
const longLines = (name) =>
  Array.from({ length: 300 }, (_, index) => `${name} ${index} ${'of the file '.repeat(16)}\n`).join('');
export const FILES = {
  'awkward.txt': AWKWARD,
  'src/cart.ts': 'export const cart = [];\n',
  'src/prices.ts': 'export const prices = {};\n',
  'pkg/__init__.py': 'VERSION = 1\n',
  'shop/cart.py': AWKWARD.replace('```', '') + longLines('cart').slice(0, 9000),
  'shop/tax.py': 'RATE = 0.2\n',
  'shop/fees.py': 'SHIPPING = 5\n',
  'large/a.txt': longLines('a'),
  'large/b.txt': longLines('b'),
};
export const root = project(FILES);

export const sharedWindow = shared(async () => {
  const editor = await editorFor(thisFile);
  const code = await editor.open(root);
  const client = await code.connect();
  thisFile.after(() => client.close());
  return { editor, code, client };
});

const sharedBrowser = shared(async () => {
  const { editor } = await sharedWindow();
  const browser = await startBrowser({ port: editor.port });
  thisFile.after(() => browser.stop());
  await browser.context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await browser.practice.close();
  return browser;
});

const sharedApplication = (name) =>
  shared(async () => {
    const [app, browser] = await Promise.all([startApplication(name), sharedBrowser()]);
    thisFile.after(() => app.stop());
    await enableSite(browser, app);
    return app;
  });
const applications = Object.fromEntries(NAMES.map((name) => [name, sharedApplication(name)]));

/** A new tab of the application, which has no conversation yet. */
export async function openApp(t, name) {
  const app = await applications[name]();
  const browser = await sharedBrowser();
  const chat = await openApplication(browser.context, app);
  t.after(() => chat.close());
  return { app, chat, browser, ...(await sharedWindow()) };
}
