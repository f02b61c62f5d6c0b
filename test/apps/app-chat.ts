// What a user does in one of the applications.
import { chatIn } from '../rig/chat';
import { until } from '../rig/wait';

/** Chooses Enable on this site in the popup. */
export async function enableSite(browser, app) {
  await browser.preapprove(`http://${new URL(app.url).hostname}/*`);
  const page = await browser.context.newPage();
  await page.goto(app.url);
  const popup = await browser.popup(page, app.url);
  await popup.getByRole('button', { name: 'Enable on this site' }).click();
  await popup.getByText(/^Enabled/).waitFor();
  await popup.close();
  await page.close();
}

/** Opens the application in a new tab of `context`, with the focus in its composer. The result extends `chatIn`. */
export async function openApplication(context, app, { theme = 'light', width = 1280 } = {}) {
  const page = await context.newPage();
  const composer = page.locator(app.composer);
  /** Every application follows the system's choice of light or dark. */
  const setTheme = (colorScheme) => page.emulateMedia({ colorScheme });
  await page.setViewportSize({ width, height: 800 });
  await setTheme(theme);
  await page.goto(app.url);
  await composer.click();

  const chat = {
    ...(await chatIn(page)),
    composer,
    setTheme,
    /** The draft as it shows. Only the model's server knows what the application makes of it. */
    text: () => composer.evaluate((box) => box.value ?? box.innerText),
    /** Sends the draft with `how`, which is 'Enter' or 'button', and returns the request that the server got. */
    async send(how = 'Enter') {
      const count = app.model.requests.length;
      await (how === 'button' ? page.locator(app.sendButton).click() : page.keyboard.press(how));
      return until(() => app.model.requests[count]);
    },
    /** Waits until the page shows `words` and the reply has ended, and goes back to the composer. */
    async replied(words = `This is reply ${app.model.requests.length}.`) {
      await page.getByText(words).last().waitFor();
      await page.locator(app.stopButton).waitFor({ state: 'hidden' });
      await composer.click();
    },
    /** Erases the draft with the keyboard. */
    async clear() {
      await composer.focus();
      await chat.press('Control+a', 'Backspace');
      await until(async () => (await chat.text()).trim() === '');
    },
    /** Uses the application's own control for a new conversation, and goes back to the composer. */
    async newConversation() {
      await app.newConversation(page);
      await page.locator(app.message).first().waitFor({ state: 'detached' });
      await composer.click();
    },
    /** Goes back to the one earlier conversation, in an application that keeps them. */
    async reopenConversation() {
      await app.reopenConversation(page);
      await page.locator(app.message).first().waitFor();
      await composer.click();
    },
    /** Closes the tab, and drops the conversations and the draft that the application has stored. */
    async close() {
      const { origin } = new URL(app.url);
      await page.goto('about:blank');
      await chat.session.send('Storage.clearDataForOrigin', { origin, storageTypes: 'all' });
      await page.close();
    },
  };
  return chat;
}
