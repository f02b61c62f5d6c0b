// A small project open in VS Code, and one textarea chat that is cleared before each test.
import assert from 'node:assert/strict';
import { after, before, beforeEach } from 'node:test';
import { startBrowser } from '../../rig/browser';
import { withoutIds } from '../../rig/chat';
import { startChats } from '../../rig/chats';
import { startEditor } from '../../rig/editor';
import { project } from '../../rig/files';
import { eventually } from '../../rig/wait';

export const SHAPES = `export function area(width: number, height: number) {
  const product = width * height;
  return product;
}

export class Circle {
  grow() {
    return 'a needle in a method';
  }
}
`;
export const root = project({
  '.gitignore': 'secret-notes.txt\nsrc/gen/\n',
  '.env': 'DB_PASSWORD=hunter2-hunter2\n',
  'README.md': '# Demo\n',
  'secret-notes.txt': 'ignored words\n',
  'logo.png': Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 1]),
  'legacy.txt': 'kept from before\n',
  'my docs/a b.md': 'spaced\n',
  'src/app.ts': 'export const app = 1;\n',
  'src/shapes.ts': SHAPES,
  'src/gen/out.js': 'generated\n',
  'src/user/service.py': 'user = 1\n',
  'src/order/service.py': 'order = 2\n',
  'src/overview_of_provider_sides.txt': 'scattered letters\n',
  'numbers.txt': Array.from({ length: 60 }, (_, index) => `line ${index + 1}\n`).join(''),
});
export const fileBlock = (name, language, text) =>
  `<FileContents>\nFile: ${root}/${name}\n\`\`\`${language}\n${text}\`\`\`\n</FileContents>\n`;
export const APP = fileBlock('src/app.ts', 'typescript', 'export const app = 1;\n');

export let chats, editor, code, browser, chat;
export const holds = (expected) =>
  eventually(async () => assert.equal(withoutIds(await chat.text()), expected));
export const hasChips = (...labels) => eventually(async () => assert.deepEqual(await chat.chips(), labels));

before(async () => {
  chats = await startChats();
  editor = await startEditor();
  code = await editor.open(root);
  await code.openFile('README.md');
  await code.page.locator('.tab.active').dblclick();
  await code.openFile('src/shapes.ts');
  await code.page.locator('.tab.active').dblclick();
  browser = await startBrowser({ port: editor.port, chats });
  chat = await browser.open('https://aistudio.google.com/');
});
after(async () => {
  await browser?.stop();
  await editor?.stop();
  await chats?.close();
});
beforeEach(() => chat?.clear());
