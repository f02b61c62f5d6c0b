// Two projects that a test opens in the windows it needs, and a look at the menu that lists them.
import assert from 'node:assert/strict';
import path from 'node:path';
import { project } from '../../rig/files';
import { fakeWindow } from '../../rig/network/fake-window';
import { eventually } from '../../rig/wait';

export const CHAT_URL = 'https://chat.deepseek.com/';

/** `both` is a workspace file with the two `folders`. All are new, so that VS Code restores no tab in them. */
export function twoProjects() {
  const api = project({ 'main.py': 'api main\n', 'only-api.txt': 'api\n' }, 'api');
  const web = project({ 'main.ts': 'web main\n', '.gitignore': 'x\n' }, 'web');
  const folders = [{ path: web }, { path: api }];
  const both = path.join(
    project({ 'both.code-workspace': JSON.stringify({ folders }) }),
    'both.code-workspace',
  );

  return { api, web, folders, both };
}

/** A window that the test plays. It has one folder, and `more` adds to what it says of itself. */
export async function describedWindow(t, port, name, more = {}) {
  const window = await fakeWindow(port);
  t.after(() => window.stop());
  const folders = [{ uri: `file:///${name}`, name, filterType: 'gitignore' }];
  Object.assign(window.workspace, { windowId: name, authority: name, name, folders, ...more });
  return window;
}

/** Opens the menu afresh until `check` holds, and leaves it open. */
export const menuWhen = (chat, check) =>
  eventually(async () => {
    await chat.clear();
    await chat.search('');
    await eventually(check, 1000).catch(async (error) => {
      throw new Error(`${error.message}\nThe menu: ${await chat.texts('.panel')}`);
    });
  });

/** Waits for a menu whose groups are these folders, apart from the group of the live sources. */
export const menuLists = (chat, names) =>
  menuWhen(chat, async () =>
    assert.deepEqual(
      (await chat.texts('.group')).filter((group) => !group.startsWith('Editor state')),
      names,
    ),
  );

/** Playwright shows every page as focused, so the window's own events are raised. */
export async function setFocus({ page }, isFocused) {
  await page.evaluate((focused) => {
    Object.defineProperty(document, 'hasFocus', { configurable: true, value: Boolean.bind(null, focused) });
    window.dispatchEvent(new Event(focused ? 'focus' : 'blur'));
  }, isFocused);
  await page.locator('.part.titlebar.inactive').waitFor({ state: isFocused ? 'detached' : 'attached' });
}
