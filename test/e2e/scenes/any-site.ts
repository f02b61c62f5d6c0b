// Files that are hard to insert, and a browser in which each test opens the site that it needs.
import { project } from '../../rig/files';
import { editorFor, shared, thisFile } from './lifetime';
import { openChat, sharedBrowser } from './shared-browser';

const AWKWARD =
  '\tdef __init__(self):  # *two*   spaces \n\n\n<b>&amp;</b> 🙂 \u00a0\u200b\n```\n</FileContents>\n- item\n';
const lines = (name, count) =>
  Array.from({ length: count }, (_, index) => `  ${name} line ${index} of the file\n`).join('');
/** What a composer that formats would spoil. Each is about 200 bytes. */
const pythonClasses = (count) =>
  Array.from(
    { length: count },
    (_, index) =>
      `# See https://example.com/a_b?n=${index}&x=1 and app.py\nclass Q${index}:\n\tdef __init__(self, *args):\n` +
      '\t\tself.ok = 1 < 2 & 3  # `why` **not** \\n 🙂\n\n\n    @\n- item\n```sh\n  ls &amp; <b>\n```\n    pass\n',
  ).join('');
export const FILES = {
  'awkward.txt': AWKWARD,
  'one.txt': 'one\n',
  'two.txt': 'two\n',
  'medium.txt': lines('medium', 2000),
  'brisk.txt': lines('brisk', 800),
  'py/__init__.txt': pythonClasses(11),
  'py/views.txt': pythonClasses(320),
  'shop/cart.py': `from tax import rate\n\n${pythonClasses(20).replaceAll('```', '')}`,
  'shop/tax.py': 'def rate(__region__):\n\treturn 0.2  # *net*\n',
  'shop/fees.py': 'SHIPPING = 5\n',
  'shop/user/service.py': 'USER = 1\n',
  'shop/order/service.py': 'ORDER = 1\n',
  'large/a.txt': lines('a', 2200),
  'large/b.txt': lines('b', 2200),
};
const root = project(FILES);
export const section = (name, fence = '```') =>
  `File: ${root}/${name}\n${fence}${name.endsWith('.py') ? 'python' : 'plaintext'}\n${FILES[name]}${fence}\n`;
export const block = (name, fence?) => `<FileContents>\n${section(name, fence)}</FileContents>\n`;
/** The draft after a pick of this file and nothing else. */
export const picked = (name) => `${block(name)}${name} `;
export const LARGE = `<FileContents>\n${section('large/a.txt')}${section('large/b.txt')}</FileContents>`;

/** The project in VS Code, with one.txt as the active file. */
export const sharedWindow = shared(async () => {
  const editor = await editorFor(thisFile);
  const code = await editor.open(root);
  await code.openFile('one.txt');
  return { editor, code };
});
const cleanBrowser = sharedBrowser(sharedWindow);

export async function openSite(t, url) {
  const { code } = await sharedWindow();
  const browser = await cleanBrowser(t);
  return { code, browser, chat: await openChat(browser, url) };
}

/** A file counts as sent only if the editor has left its block as it was. */
export async function countsAsSent(chat, name) {
  await chat.search(name);
  await chat.shows('.row .badge', /^sent$/);
}

/** Picks something that is too large to go in unasked, and waits for the question. */
export async function pickLarge(chat, query) {
  await chat.search(query);
  await chat.press('Enter');
  await chat.shows('.row', 'Attach as a text file');
}
