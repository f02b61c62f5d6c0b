import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { openSite, pickLarge } from '../scenes/any-site';

const PART_1 = 'large/ (part 1 of 2)';
const offerOf = (part) => `Insert part ${part} of 2: large/`;

async function split(chat) {
  await pickLarge(chat, 'large/');
  await chat.click('.row', 'Split into parts');
  await chat.hasChips(PART_1);
  await chat.closed();
}

async function insertPart(chat, part) {
  await chat.hasChips(offerOf(part));
  await chat.click('button', offerOf(part));
  await chat.hasChips(`large/ (part ${part} of 2)`);
}

async function goTo(chat, name) {
  await chat.page.evaluate((to) => window.chat.addLinkTo(to), name);
  await chat.page.locator(`[data-to="${name}"]`).last().click();
  await chat.page.locator('[data-composer]').click();
}

describe('a send and a deletion', () => {
  test('a part that is undone, erased or removed is offered again, and dropping the rest is said', async (t) => {
    const { chat } = await openSite(t, 'https://chat.deepseek.com/');
    await split(chat);
    await chat.press('Control+z');
    await chat.holds('@large/');
    await insertPart(chat, 1);
    await chat.press('Shift+Enter', 'Control+a', 'Backspace');
    await insertPart(chat, 1);
    await chat.page.locator('#send').click();
    await insertPart(chat, 2);
    await chat.click('.chip .close');
    await chat.toast('Part 2 of large/ has not been sent');
    await chat.hasChips(offerOf(2));
    await chat.click('.chip .close');
    await chat.toast('Dropped part 2 of large/');
    await chat.hasChips();
  });

  test('of two buttons with no name, only the one after which the conversation shows the block has sent it', async (t) => {
    for (const options of ['icons', 'icons&tagless']) {
      const { chat } = await openSite(t, `https://aistudio.google.com/?${options}`);
      await split(chat);
      await chat.page.locator('[data-icon=bin]').click();
      await insertPart(chat, 1);
      await chat.page.locator('[data-icon=arrow]').click();
      await chat.hasChips(offerOf(2));
    }
  });

  test('a Clear button is no Send button, whatever its class holds', async (t) => {
    const { chat } = await openSite(t, 'https://aistudio.google.com/?icons');
    const bin = chat.page.locator('[data-icon=bin]');
    await bin.evaluate((button) => (button.className = 'sender-actions'));
    await split(chat);
    await bin.click();
    await chat.hasChips(offerOf(1));
  });

  test('a site may send when Enter comes up, and hide our tags', async (t) => {
    const { chat } = await openSite(t, 'https://aistudio.google.com/?tagless');
    await split(chat);
    await chat.page.evaluate(() => {
      document.addEventListener('keydown', (event) => event.stopPropagation(), true);
      document.addEventListener('keyup', () => document.querySelector<HTMLElement>('#send').click());
    });
    await chat.press('Enter');
    await chat.hasChips(offerOf(2));
  });

  test('a part that the site puts back after a failed send is still owed, the last one too', async (t) => {
    const { chat } = await openSite(t, 'https://aistudio.google.com/');
    async function failToSend(part, ...chipsMeanwhile) {
      const draft = await chat.text();
      await chat.press('Enter');
      await chat.hasChips(...chipsMeanwhile);
      await chat.page.evaluate((text) => window.chat.setText(text), draft);
      await chat.page.locator('[data-composer]').click();
      await chat.hasChips(`large/ (part ${part} of 2)`);
      await chat.click('.chip .close');
      await insertPart(chat, part);
    }
    await split(chat);
    await failToSend(1, offerOf(2));
    await chat.press('Enter');
    await insertPart(chat, 2);
    await failToSend(2);
    await chat.press('Enter');
    await chat.hasChips();
  });
});

describe('parts belong to their conversation', () => {
  for (const [kind, start, afterSend] of [
    ['that gets its address after the first message', '/?address', '/c/given-1'],
    ['that has no address', '/', '/'],
    ['whose one address holds an id', '/chat/Xk3p9QaZ', '/chat/Xk3p9QaZ'],
  ]) {
    test(`in a chat ${kind}`, async (t) => {
      const { chat } = await openSite(t, `https://chat.deepseek.com${start}`);
      await split(chat);
      await chat.press('Enter');
      await chat.hasChips(offerOf(2));
      assert.equal(new URL(chat.page.url()).pathname, afterSend);
      await goTo(chat, 'other');
      await chat.hasChips();
      await split(chat);
      await chat.press('Enter');
      await insertPart(chat, 2);
      await goTo(chat, '');
      await insertPart(chat, 2);
      await chat.press('Enter');
      await chat.hasChips();
      await goTo(chat, 'other');
      await chat.hasChips(offerOf(2));
    });
  }
});
