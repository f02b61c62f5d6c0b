import fs from 'node:fs';
import path from 'node:path';
import { chromium as playwright } from 'playwright-core';
import { DEFAULT_PORT, PORT_COUNT } from '../../src-shared/protocol';
import { OUR_ORIGIN } from '../../src-vscode/bridge/guard';
import { chatIn } from './chat';
import { OFFLINE_FLAGS } from './editor';
import { ROOT, tempFolder } from './files';
import { chromium } from './programs';
import { until } from './wait';

export const EXTENSION = process.env.CHROME_EXTENSION ?? path.join(ROOT, 'dist/chrome');

/** A page with the extension's own APIs and no script. */
const BARE_PAGE = `${OUR_ORIGIN}/manifest.json`;

/**
 * The default ports are made unreachable, so the extension cannot meet the user's own editor before it is
 * given its private range. `chats` serves the sites' addresses; all else is out of reach unless `online`.
 */
export function browserFlags({ chats = undefined, extension = EXTENSION, online = false }) {
  const rules = [
    ...Array.from({ length: PORT_COUNT }, (_, offset) => `MAP 127.0.0.1:${DEFAULT_PORT + offset} ~NOTFOUND`),
    ...(chats?.hosts.map((host) => `MAP ${host} 127.0.0.1:${chats.port}`) ?? []),
    ...(online ? [] : ['MAP 127.0.0.1 127.0.0.1', 'MAP * ~NOTFOUND']),
  ];
  return [
    ...OFFLINE_FLAGS,
    `--host-resolver-rules=${rules.join(', ')}`,
    ...(chats ? ['--ignore-certificate-errors'] : []),
    ...(extension ? [`--load-extension=${extension}`] : []),
  ];
}

/** Branded Chrome ignores --load-extension. It takes this call, but only over the pipe that Playwright uses. */
async function loadOverPipe(context) {
  const session = await context.browser().newBrowserCDPSession();
  await session.send('Extensions.loadUnpacked', { path: EXTENSION });
}

/**
 * A real Chromium with the built extension, looking for VS Code in the range from `port`. With `overPipe` it may
 * be Chrome or Edge, and has the extension until it is closed. `launchOptions` are Playwright's.
 * The reply format is switched off unless `replyFormat` leaves it as installed, so a draft holds only what a test picks.
 */
export async function startBrowser({
  port,
  profile = tempFolder('profile'),
  headless = true,
  scale = 1,
  overPipe = false,
  replyFormat = false,
  launchOptions = {},
  ...options
}) {
  const isNew = !fs.existsSync(path.join(profile, 'Default'));
  const context = await playwright.launchPersistentContext(profile, {
    executablePath: chromium(),
    headless,
    ...(headless
      ? { viewport: { width: 1000, height: 720 }, deviceScaleFactor: scale }
      : { viewport: null, colorScheme: null }),
    ignoreDefaultArgs: ['--disable-extensions'],
    args: overPipe
      ? [...browserFlags({ ...options, extension: null }), '--enable-unsafe-extension-debugging']
      : browserFlags(options),
    ...launchOptions,
  });
  if (overPipe) await loadOverPipe(context);
  const isPractice = (page) => page.url() === `${OUR_ORIGIN}/practice.html`;
  const practice = isNew ? await until(() => context.pages().find(isPractice)) : undefined;

  /** Runs `action` with the extension's own APIs, in a page that makes no connection of its own. */
  async function inExtension(action, argument?) {
    const page = await context.newPage();
    await page.goto(BARE_PAGE);
    return page.evaluate(action, argument).finally(() => page.close());
  }
  const store = (values) => inExtension((given) => chrome.storage.local.set(given), values);
  const ownSettings = replyFormat ? {} : { replyFormat };
  await store({ port, ...ownSettings });

  return {
    context,
    profile,
    /** The tab that the extension opens on install. */
    practice,
    inExtension,
    store,
    /** Chrome's prompt cannot be clicked from here. After this, a request within `pattern` is granted without one. */
    async preapprove(pattern) {
      const page = await context.newPage();
      await page.goto('chrome://extensions');
      const id = new URL(OUR_ORIGIN).host;
      await page.evaluate((given) => chrome.developerPrivate.addHostPermission(...given), [id, pattern]);
      await page.close();
    },
    /** Opens a chat page and puts the focus in its composer. */
    async open(url) {
      const page = await context.newPage();
      await page.goto(url);
      await page.locator('[data-composer], #chat-input').first().click();
      return chatIn(page);
    },
    /**
     * The popup, as it is when opened over `page`. A click on the toolbar would also reveal the address of
     * a site that we have no permission for; `url` stands in for that.
     */
    async popup(page, url?) {
      const popup = await context.newPage();
      if (url) await popup.addInitScript(`chrome.tabs.query = async () => [{ url: ${JSON.stringify(url)} }]`);
      await popup.goto(BARE_PAGE);
      await page.bringToFront();
      await popup.goto(`${OUR_ORIGIN}/popup.html`);
      await until(() => popup.locator('#port').inputValue());
      return popup;
    },
    /**
     * Closes every tab but the first, forgets blocks, site preferences and permissions, and looks for VS Code from
     * `nextPort`. The first tab lends the extension's APIs, which is quicker than a new one each time.
     */
    async reset(nextPort = port) {
      const [first, ...others] = context.pages();
      for (const page of others) await page.close();
      await context.clearPermissions();
      if (first.url() !== BARE_PAGE) await first.goto(BARE_PAGE);
      await first.evaluate(
        async (given) => {
          for (const area of [chrome.storage.local, chrome.storage.session]) {
            const keys = Object.keys(await area.get());
            await area.remove(keys.filter((key) => !(key in given) && key !== 'started'));
          }
          await chrome.storage.local.set(given);
        },
        { port: nextPort, ...ownSettings },
      );
    },
    stop: () => context.close(),
  };
}
