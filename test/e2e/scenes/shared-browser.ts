// One browser for a file's tests, each of which finds it with no tab open and nothing remembered.
import { until } from '../../rig/wait';
import { browserFor, shared, thisFile } from './lifetime';

/** `sharedWindow` gives the `editor`, and the window (`code`) that the browser connects to. */
export function sharedBrowser(sharedWindow) {
  const started = shared(async () => {
    const { editor, code } = await sharedWindow();
    const browser = await browserFor(thisFile, editor.port);
    await until(async () => !(await code.status()).endsWith('no browser'));
    await browser.practice.close();
    return browser;
  });
  return async (t) => {
    const browser = await started();
    t.after(() => browser.reset());
    return browser;
  };
}

/** The clipboard is emptied, since an earlier test's copy could pass for this one's. */
export async function openChat(browser, url) {
  const chat = await browser.open(url);
  await chat.page.evaluate(() => navigator.clipboard.writeText(''));
  return chat;
}
