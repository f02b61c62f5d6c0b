import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { chatIn, withoutIds } from '../../rig/chat';
import { eventually, until } from '../../rig/wait';
import { block, openSite, picked } from '../scenes/any-site';

const HOSTS = { textarea: 'chat.deepseek.com', ProseMirror: 'chatgpt.com', contenteditable: 'claude.ai' };

/** The picker, and then the chips, start at the left edge of the box that the user sees, just above it. */
async function assertAligned(chat, selector, frame) {
  const box = await frame.boundingBox();
  const { left, bottom } = await chat.box(selector);
  assert.ok(
    Math.abs(left - box.x) <= 1 && bottom <= box.y && bottom > box.y - 12,
    `${selector} ends at ${left}, ${bottom}`,
  );
}

describe('a composer', () => {
  for (const place of ['shadow', 'frame']) {
    for (const [engine, host] of Object.entries(HOSTS)) {
      test(`of ${engine} works in a ${place === 'frame' ? 'frame' : 'shadow root'}`, async (t) => {
        const { browser } = await openSite(t, `https://${host}/`);
        const page = await browser.context.newPage();
        await page.goto(`https://${host}/?${place}`);
        const inner = place === 'frame' ? page.frameLocator('iframe') : page;
        await inner.locator('[data-composer]').click();
        const chat = await chatIn(page);
        await chat.type('see ');
        await chat.search('awkward');
        await assertAligned(chat, '.panel', inner.locator('#frame'));
        await chat.press('Enter');
        await chat.closed();
        await chat.pick('one.txt');
        await chat.hasChips('awkward.txt', 'one.txt');
        await assertAligned(chat, '.chips', inner.locator('#frame'));
        await chat.click('.chip .close', 'one.txt');
        await chat.hasChips('awkward.txt');
        await chat.search('two.txt');
        await chat.press('Alt+Enter');
        await chat.hasChips('awkward.txt', 'two.txt');
        await chat.closed();
        await chat.type('thanks');
        await chat.press('Enter');
        await chat.hasChips();
        const sent = (await chat.sent()).map(withoutIds);
        assert.deepEqual(sent, [`${block('awkward.txt', '````')}see awkward.txt one.txt two.txt thanks`]);
      });
    }
  }

  test('in a wider wrapper that nobody sees has the picker and the chips at its own edge', async (t) => {
    const { chat } = await openSite(t, 'https://chatgpt.com/?wide');
    await chat.search('one.txt');
    await assertAligned(chat, '.panel', chat.page.locator('#frame'));
    await chat.press('Enter');
    await chat.hasChips('one.txt');
    await chat.closed();
    await assertAligned(chat, '.chips', chat.page.locator('#frame'));
  });

  test('keeps its chips under a conversation that is full of buttons', async (t) => {
    const { chat } = await openSite(t, 'https://chatgpt.com/');
    await chat.page.locator('#conversation').evaluate((conversation) => {
      conversation.innerHTML = '<button style="display: block; height: 30px">Copy</button>'.repeat(40);
    });
    await chat.pick('one.txt');
    await chat.hasChips('one.txt');
    await assertAligned(chat, '.chips', chat.page.locator('#frame'));
  });

  test('that has outgrown the window has its chips at the top of the window', async (t) => {
    const { chat } = await openSite(t, 'https://chatgpt.com/');
    await chat.page.addStyleTag({ content: '#app [data-composer] { min-height: 1500px; max-height: none }' });
    await chat.pick('one.txt');
    await chat.hasChips('one.txt');
    await chat.page.evaluate(() => scrollTo(0, 300));
    const { x } = await chat.page.locator('#frame').boundingBox();
    await eventually(async () => {
      const { left, top } = await chat.box('.chips');
      assert.deepEqual([Math.round(left - x), top], [0, 8]);
    });
  });
});

describe('a site’s own menu', () => {
  const menuKeys = (chat) => chat.page.evaluate(() => window.chat.menuKeys);
  const isPanelSeen = (chat) => chat.inUi((ui) => ui.querySelector('.panel').checkVisibility());

  test('shows and gets the keys when we have no results, until we have some again', async (t) => {
    const { chat } = await openSite(t, 'https://gemini.google.com/?menu');
    await chat.search('twoq');
    await until(async () => !(await isPanelSeen(chat)));
    await chat.press('ArrowDown');
    assert.equal(await menuKeys(chat), 1);
    await chat.press('Backspace');
    await until(() => isPanelSeen(chat));
    await chat.press('Enter');
    await chat.holds(picked('two.txt'));
  });

  test('is not seen in messages that are placed by their coordinates', async (t) => {
    const { chat } = await openSite(t, 'https://chat.deepseek.com/');
    await chat.page.locator('#conversation').evaluate((conversation) => {
      const style = 'position: absolute; width: 100%; height: 150px; border-radius: 12px; background: #eee';
      conversation.style.cssText = 'position: relative; height: 1200px';
      for (let row = 0; row < 8; row++)
        conversation.innerHTML += `<div style="${style}; top: ${row * 150}px"></div>`;
    });
    await chat.search('wkw');
    await chat.press('Enter');
    await until(async () => (await chat.sent())[0] === '@wkw');
  });

  test('gets no Enter while our weak matches hide it', async (t) => {
    const { chat } = await openSite(t, 'https://gemini.google.com/?menu');
    await chat.search('wkw');
    assert.deepEqual([await chat.rows(), await chat.active()], [['awkward.txt'], undefined]);
    await chat.press('Enter');
    await chat.closed();
    assert.deepEqual([await menuKeys(chat), await chat.sent()], [0, []]);
  });
});
