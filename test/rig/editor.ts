import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium as playwright } from 'playwright-core';
import { connect } from './client';
import { startCodeServer } from './code-server';
import { CACHE, tempFolder } from './files';
import { privateRange } from './network/ports';
import { chromium } from './programs';
import { until } from './wait';

/** VS Code shows three notifications in 800 ms, and puts any more straight under its bell. */
export const BETWEEN_TOASTS_MS = 400;

export const IS_BEFORE_1_100 = /^4\.\d\d$/.test(process.env.CODE_SERVER_VERSION ?? '');

export const OFFLINE_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
];

/** Keeps the workbench's scripts and their compiled code for every later window, which then opens in half the time. */
const cacheFlags = (url) => [
  `--disk-cache-dir=${path.join(CACHE, 'workbench', new URL(url).port)}`,
  '--disk-cache-size=500000000',
  // Compiled code is kept from the first load on.
  '--blink-settings=v8CacheOptions=3',
  // With a debugger attached, V8 would otherwise parse every script twice.
  '--js-flags=--no-enable-lazy-source-positions',
];

/**
 * A real VS Code with the packaged extension, listening in a private range from `port`.
 * Options: `settings`, `trusted`, `env`, `password`, `port`. A window's `configure` changes user settings.
 */
export async function startEditor({ port = undefined, settings = {}, ...options } = {}) {
  port ??= await privateRange();
  const server = await startCodeServer({ ...options, settings: { 'ctxbridge.port': port, ...settings } });
  const context = await playwright.launchPersistentContext(tempFolder('profile'), {
    executablePath: chromium(),
    args: [
      ...OFFLINE_FLAGS,
      ...cacheFlags(server.url),
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
    viewport: { width: 1280, height: 800 },
    permissions: ['clipboard-read', 'clipboard-write'],
    // On loopback, compressing those scripts costs seconds and saves nothing.
    extraHTTPHeaders: { 'Accept-Encoding': 'identity' },
  });
  if (options.password)
    await context.request.post(`${server.url}/login`, { form: { password: options.password } });
  async function newWindow(target) {
    const page = await context.newPage();
    await page.goto(server.urlOf(target));
    const window = windowOf(page, target, server);
    await window.ready();
    return window;
  }
  return {
    ...server,
    port,
    /** Opens a folder, a .code-workspace file or nothing in a new window, and waits for the extension. */
    async open(target?) {
      const window = await newWindow(target);
      if (!target?.endsWith('.code-workspace') || (await window.showsFolders())) return window;
      // On a busy machine VS Code can start a workspace that is new to it with no folders. By now it has cached them.
      await window.quit();
      return newWindow(target);
    },
    async stop() {
      await context.close();
      await server.stop();
    },
  };
}

/**
 * Runs in the page. VS Code can move the focus long after an action: the box of an exception takes it when the
 * debugger has answered. That would close the palette, so the palette is not told until its next click.
 * `workbench.quickOpen.closeOnFocusLost` would do the same, but also to the extension's own questions.
 */
function keepPaletteOpen() {
  const clicked = new AbortController();
  const options = { capture: true, signal: clicked.signal };
  addEventListener('click', () => clicked.abort(), options);
  for (const type of ['blur', 'focusout']) {
    addEventListener(
      type,
      (event) => {
        const isPalette = event.target instanceof Element && event.target.closest('.quick-input-widget');
        if (isPalette) event.stopPropagation();
      },
      options,
    );
  }
}

/** Runs in the page, and in one go, so that the text cannot land in an editor that has just taken the focus. */
function typeOver(input, text) {
  input.focus();
  input.select();
  document.execCommand('insertText', false, text);
}

function windowOf(page, root, server) {
  const statusItem = page.locator('[id="context-bridge.context-bridge.status"]');
  const status = async () => (await statusItem.innerText()).trim();
  const input = page.locator('.quick-input-box input');

  async function quickPick(typed, label) {
    const row = page.locator('.quick-input-list .monaco-list-row').filter({ hasText: label }).first();
    await page.evaluate(keepPaletteOpen);
    await page.keyboard.press('F1');
    await input.waitFor();
    await input.evaluate(typeOver, typed);
    await row.click();
  }

  const window = {
    page,
    status,
    ready: () => statusItem.filter({ hasText: /\d|off/ }).waitFor({ timeout: 120_000 }),
    port: async () => Number(/\d+/.exec(await status())[0]),
    connect: async () => connect(await window.port()),
    uri: (name = '') => pathToFileURL(path.join(root, name)).href,
    /** Runs a command from the palette by its title. */
    command: (title) => quickPick(`>${title}`, title),
    /** Opens a file of any kind by its path from the folder, optionally at `line:column`. */
    async openTab(name, position = '') {
      await quickPick(path.resolve(root, name) + (position && `:${position}`), path.basename(name));
      await page
        .locator('.tab.active', { hasText: path.basename(name) })
        .first()
        .waitFor();
    },
    /** Opens a text file, and waits until it has the keyboard. */
    async openFile(name, position = '') {
      await window.openTab(name, position);
      await page.locator(`.monaco-editor.focused[data-uri$="${encodeURI(path.basename(name))}"]`).waitFor();
    },
    /** Goes through the editor, since code-server does not watch the user's settings file. */
    async configure(changes) {
      const dirty = page.locator('.tab.active.dirty', { hasText: 'settings.json' });
      await window.command('Preferences: Open User Settings (JSON)');
      await page.locator('.monaco-editor.focused[data-uri$="settings.json"]').waitFor();
      await page.evaluate((text) => navigator.clipboard.writeText(text), server.settingsWith(changes));
      await page.keyboard.press('Control+a');
      await page.keyboard.press('Control+v');
      await dirty.waitFor();
      await page.keyboard.press('Control+s');
      await dirty.waitFor({ state: 'detached' });
      await window.command('View: Close Editor');
    },
    /** Gives the keyboard to the terminal, once the mark beside its prompt shows that shell integration is ready. */
    async focusTerminal() {
      await window.command('Terminal: Focus on Terminal View');
      await page.locator('.terminal-command-decoration').first().waitFor();
      await page.locator('.terminal.xterm.focus').waitFor();
    },
    /** What Show Context JSON shows, parsed. */
    async contextJson() {
      await window.command('Show Context JSON');
      await page.locator('.monaco-editor.focused[data-uri^="ctxbridge"]', { hasText: 'eventLog' }).waitFor();
      await page.keyboard.press('Control+a');
      const text = await window.copiedByKey('Control+c');
      await window.command('View: Close Editor');
      return JSON.parse(text);
    },
    /** Right-clicks `target` and chooses from its menu, which ignores a click that comes at once. */
    async menu(target, title) {
      await target.click({ button: 'right' });
      await page.locator(`.monaco-menu .action-label[aria-label="${title}"]`).click({ delay: 200 });
    },
    showsFolders: () => page.locator('.explorer-folders-view').isVisible(),
    explorerRow: (name) =>
      page
        .locator('.explorer-folders-view .monaco-list-row')
        .filter({ has: page.getByText(name, { exact: true }) }),
    /** What `action` puts on the clipboard. */
    async copiedBy(action) {
      await page.bringToFront();
      await page.evaluate(() => navigator.clipboard.writeText(''));
      await action();
      return until(() => page.evaluate(() => navigator.clipboard.readText()));
    },
    copiedByKey: (key) => window.copiedBy(() => page.keyboard.press(key)),
    /** Waits for a notification that matches, and returns its locator. */
    async notification(hasText) {
      const toast = page.locator('.notifications-toasts .notification-list-item').filter({ hasText }).first();
      await toast.waitFor();
      return toast;
    },
    clearNotifications: () => window.command('Notifications: Clear All Notifications'),
    /** Closes every tab, dropping unsaved edits, and waits until the extension has seen that. */
    async discardTabs() {
      const tabs = page.locator('.tabs-container .tab');
      for (let count = await tabs.count(); count > 0; count--) {
        await window.command('View: Revert and Close Editor');
        await until(async () => (await tabs.count()) < count);
      }
      const client = await window.connect();
      await until(async () => (await client.ask('get_workspace')).openFiles.length === 0);
      client.close();
    },
    /** Waits until the status bar names the chat at `host` as the one that a send would reach. */
    targets: (host) => until(async () => (await status()).endsWith(host)),
    /** VS Code takes a moment to end its extension host, which a page that really unloads is not always given. */
    async quit() {
      const { socket } = await window.connect();
      await page.evaluate(() => {
        for (const type of ['beforeunload', 'pagehide']) dispatchEvent(new Event(type));
      });
      await until(() => socket.readyState === socket.CLOSED);
      await page.close();
    },
  };
  return window;
}
