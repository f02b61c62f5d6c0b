// A small project open in VS Code, and a textarea chat for each test.
import { project } from '../../rig/files';
import { until } from '../../rig/wait';
import { browserFor, clientFor, editorFor, shared, thisFile } from './lifetime';
import { openChat, sharedBrowser } from './shared-browser';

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

/** Leaves README.md and shapes.ts open, the latter active with nothing selected. */
async function openTwoTabs(code, client) {
  for (const name of ['README.md', 'src/shapes.ts']) {
    await code.openFile(name, '1:1');
    await code.page.locator('.tab.active').dblclick();
  }
  await until(async () => {
    const { activeFile, openFiles, selections } = await client.ask('get_workspace');
    return activeFile?.label === 'shapes.ts' && openFiles.length === 2 && selections.length === 0;
  });
}

const sharedWindow = shared(async () => {
  const editor = await editorFor(thisFile);
  const code = await editor.open(root);
  const client = await clientFor(thisFile, code);
  await openTwoTabs(code, client);
  return { editor, code, client };
});
export const cleanBrowser = sharedBrowser(sharedWindow);

/** A new chat tab. With `newInstall` it is in a browser of its own, whose practice chat is still open. */
export async function demoChat(t, { newInstall = false } = {}) {
  const { editor, code, client } = await sharedWindow();
  await until(async () => /no (chat|browser)$/.test(await code.status()));
  const browser = await (newInstall ? browserFor(t, editor.port) : cleanBrowser(t));
  const chat = await openChat(browser, 'https://aistudio.google.com/');
  await code.targets('aistudio.google.com');
  return { editor, code, port: editor.port, client, browser, chat };
}

/** The VS Code window, for a test that works in it. Afterwards its tabs are put back as they were. */
export async function demoWindow(t) {
  const { code, client } = await sharedWindow();
  t.after(async () => {
    await code.page.keyboard.press('Escape');
    await code.clearNotifications();
    await code.discardTabs();
    await openTwoTabs(code, client);
  });
  return code;
}
