import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { eventually, until } from './wait';

/** What a user sees and does in one chat tab. Our shadow root is closed, so it is read through the debugger. */
export async function chatIn(page) {
  const session = await page.context().newCDPSession(page);
  const composer = page.locator('[data-composer], #chat-input').first();

  /** Runs `read(shadowRoot, argument)` in the page. Undefined while our UI does not exist. */
  async function inUi(read, argument?) {
    const { result: host } = await session.send('Runtime.evaluate', {
      expression: 'document.querySelector("context-bridge")',
    });
    if (!host.objectId) return undefined;
    const { node } = await session.send('DOM.describeNode', { objectId: host.objectId, pierce: true });
    const { object } = await session.send('DOM.resolveNode', {
      backendNodeId: node.shadowRoots[0].backendNodeId,
    });
    const { result, exceptionDetails } = await session.send('Runtime.callFunctionOn', {
      objectId: object.objectId,
      functionDeclaration: `function (argument) { return (${read})(this, argument); }`,
      arguments: [{ value: argument }],
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  }

  const texts = async (selector) =>
    (await inUi(
      (root, wanted) => [...root.querySelectorAll(wanted)].map((element) => element.textContent),
      selector,
    )) ?? [];
  const box = (selector, text = '') =>
    inUi(
      (root, [wanted, part]) => {
        const element = [...root.querySelectorAll(wanted)].find((found) =>
          (found.ariaLabel ?? found.textContent).includes(part),
        );
        element?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
        return element?.getBoundingClientRect().toJSON();
      },
      [selector, text],
    );
  /** Our UI follows the composer when the next frame is drawn, so a box that is read sooner may be out of date. */
  async function steadyBox(selector, text) {
    const before = await box(selector, text);
    if (!before) return undefined;
    await page.evaluate('new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))');
    return isDeepStrictEqual(await box(selector, text), before) && before;
  }
  async function fail(selector, text) {
    throw new Error(`No ${selector} shows ${text}. Our UI shows: ${await texts('.layer')}`);
  }
  /** Waits for an element of ours whose text matches, and returns that text. */
  const shows = (selector, pattern) =>
    until(async () =>
      (await texts(selector)).find((text) => (pattern.test ? pattern.test(text) : text.includes(pattern))),
    ).catch(() => fail(selector, pattern));

  const chat = {
    page,
    session,
    inUi,
    texts,
    box,
    shows,
    type: (text) => page.keyboard.type(text),
    async press(...keys) {
      for (const key of keys) await page.keyboard.press(key);
    },
    /** What the page would submit. */
    text: () => page.evaluate(() => window.chat?.text() ?? document.querySelector('textarea').value),
    sent: () => page.evaluate(() => window.chat.sent),
    attachments: () => page.evaluate(() => window.chat.attachments),
    /** Shows a reply from the model. */
    reply: (markdown) => page.evaluate((text) => window.chat.reply(text), markdown),
    rows: () => texts('.row .label'),
    active: async () => (await texts('.row[aria-selected="true"] .label'))[0],
    chips: () => texts('.chip .label'),
    /** Waits until the draft is `expected`, but for the ids of its blocks. */
    holds: (expected) => eventually(async () => assert.equal(withoutIds(await chat.text()), expected)),
    /** Waits until the chips are exactly these. */
    hasChips: (...labels) => eventually(async () => assert.deepEqual(await chat.chips(), labels)),
    isOpen: async () => (await texts('.panel')).length > 0,
    closed: () => until(async () => !(await chat.isOpen())),
    toast: (pattern) => shows('.toast', pattern),
    note: (pattern) => shows('.note', pattern),
    /** A real click on an element of ours. */
    async click(selector, text = '') {
      const { x, y, width, height } = await until(() => steadyBox(selector, text)).catch(() =>
        fail(selector, text),
      );
      await page.mouse.click(x + Math.min(width / 2, 40), y + height / 2);
    },
    /** Types `@query` and waits for its results. */
    async search(query) {
      await chat.type(`@${query}`);
      await (query ? shows('.panel header', `@${query}'`) : shows('.panel', /^(?!Waiting for VS Code)./));
    },
    /** Types `@query`, presses Enter, and waits for the picker to close. */
    async pick(query) {
      await chat.search(query);
      await chat.press('Enter');
      await chat.closed();
    },
    /** Empties the draft. Toasts go too, since an old one would satisfy the next wait for its like. */
    async clear() {
      await inUi((root) => root.querySelectorAll('.toast').forEach((toast) => toast.remove()));
      await composer.click();
      if (await chat.isOpen()) await chat.press('Escape');
      await page.evaluate(() => window.chat.setText(''));
      await composer.click();
      await until(async () => (await chat.text()) === '' && (await chat.chips()).length === 0);
    },
    async clipboard() {
      await page.context().grantPermissions(['clipboard-read']);
      return page.evaluate(() => navigator.clipboard.readText());
    },
  };
  return chat;
}

/** A block's text with its random id taken out. */
export const withoutIds = (text) => text.replace(/ id="[\w-]+"/g, '');
