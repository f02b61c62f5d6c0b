import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { withoutIds } from '../../rig/chat';
import { eventually, until } from '../../rig/wait';
import { picked, openSite, sharedWindow } from '../scenes/any-site';
import { browserFor } from '../scenes/lifetime';

describe('pages that change', () => {
  const url = 'https://chatgpt.com/';
  const overlap = (a, b) =>
    a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

  test('a late composer works, and chips return with a restored draft', async (t) => {
    const { chat } = await openSite(t, `${url}?late=500&draft`);
    await chat.pick('two');
    await chat.page.reload();
    await chat.hasChips('two.txt');
  });

  test('a twin for editing gets its own block and chip', async (t) => {
    const { chat } = await openSite(t, url);
    await chat.pick('one');
    await chat.page.evaluate(() => window.chat.addTwin());
    await chat.page.click('[data-twin]');
    await chat.pick('two');
    assert.equal(withoutIds(await chat.page.evaluate(() => window.chat.twinText())), picked('two.txt'));
    await chat.holds(picked('one.txt'));
    await eventually(async () => assert.deepEqual((await chat.chips()).sort(), ['one.txt', 'two.txt']));
  });

  test('stale selectors cost nothing', async (t) => {
    const { chat } = await openSite(t, 'https://aistudio.google.com/');
    await chat.page.evaluate(() =>
      document.querySelector('#editor').replaceChildren(document.querySelector('[data-composer]')),
    );
    await chat.page.click('[data-composer]');
    await chat.pick('two');
    await chat.holds(picked('two.txt'));
  });

  test('chips follow the composer and keep off the site’s controls', async (t) => {
    const { chat } = await openSite(t, url);
    await chat.pick('two');
    await chat.page.setViewportSize({ width: 640, height: 560 });
    await eventually(async () => {
      const [strip, frame] = [await chat.box('.chips'), await chat.page.locator('#frame').boundingBox()];
      assert.ok(strip.bottom <= frame.y && strip.bottom > frame.y - 12 && Math.abs(strip.x - frame.x) < 2);
    });
    const { x, y } = await chat.box('.chips');
    await chat.page.evaluate(
      ([left, top]) => {
        const button = document.body.appendChild(
          Object.assign(document.createElement('button'), { id: 'stop', textContent: 'Stop' }),
        );
        Object.assign(button.style, { position: 'fixed', left: `${left + 30}px`, top: `${top}px` });
      },
      [x, y],
    );
    await chat.page.click('[data-composer]');
    await eventually(async () =>
      assert.ok(!overlap(await chat.box('.chips'), await chat.page.locator('#stop').boundingBox())),
    );
  });

  test('chips move with a page that scrolls', async (t) => {
    const { chat } = await openSite(t, url);
    await chat.pick('two');
    const { top } = await until(() => chat.box('.chips'));
    await chat.page.evaluate(() => {
      document.body.style.paddingBottom = '300px';
      scrollTo(0, 120);
    });
    await eventually(async () => assert.equal((await chat.box('.chips')).top, top - 120));
  });

  test('a focused chip shows it, and reduced motion stills a toast', async (t) => {
    const { chat } = await openSite(t, url);
    const styleOf = (selector, name) =>
      chat.inUi((ui, [wanted, key]) => getComputedStyle(ui.querySelector(wanted))[key], [selector, name]);
    await chat.pick('two');
    await chat.search('two');
    await chat.press('Enter');
    await chat.toast('already added');
    assert.notEqual(await styleOf('.toast', 'animationName'), 'none');
    await chat.page.emulateMedia({ reducedMotion: 'reduce' });
    assert.equal(await styleOf('.toast', 'animationName'), 'none');
    await chat.press('Escape');
    await until(async () => {
      await chat.press('Tab');
      return chat.box('.chip .open:focus');
    });
    assert.equal(await styleOf('.chip .open', 'outlineStyle'), 'solid');
  });

  test('chips step back for a dialog, and return when the page has dropped our host', async (t) => {
    const { chat } = await openSite(t, url);
    await chat.pick('two');
    await chat.page.evaluate(() => {
      const cover = document.body.appendChild(document.createElement('div'));
      Object.assign(cover.style, { position: 'fixed', inset: '0', zIndex: '9' });
      cover.ondblclick = () =>
        [cover, document.querySelector('context-bridge')].forEach((element) => element.remove());
    });
    await chat.page.mouse.click(5, 100);
    await until(async () => (await chat.box('.chips')).width === 0);
    await chat.page.mouse.dblclick(5, 100);
    await until(async () => (await chat.box('.chips')).width > 0);
  });

  test('the picker fits a small window, and page CSS does not reach it', async (t) => {
    const { chat } = await openSite(t, `${url}?hostile`);
    await chat.page.setViewportSize({ width: 320, height: 280 });
    await chat.search('');
    const { left, top, right, bottom, height } = await chat.box('.panel');
    assert.ok(left >= 0 && top >= 0 && right <= 320 && bottom <= 280 && height > 100);
    const style = await chat.inUi((ui) => [
      getComputedStyle(ui.querySelector('.label')).fontSize,
      getComputedStyle(ui.querySelector('.label')).color,
    ]);
    assert.deepEqual(style, ['13px', 'rgb(28, 29, 33)']);
    assert.equal(await chat.page.evaluate(() => document.querySelector('context-bridge').shadowRoot), null);
  });

  test('over a site’s own menu we have the keys, and Escape hands them back', async (t) => {
    const { chat } = await openSite(t, 'https://gemini.google.com/?menu');
    await chat.search('');
    const { x, y } = await chat.page.locator('#own-menu').boundingBox();
    const { bottom } = await chat.box('.panel');
    assert.equal(
      await chat.page.evaluate(
        (at) => document.elementFromPoint(...at).localName,
        [x + 30, Math.min(y + 20, bottom - 10)],
      ),
      'context-bridge',
    );
    await chat.press('ArrowDown', 'Escape');
    assert.equal(await chat.page.evaluate(() => window.chat.menuKeys), 0);
    await chat.press('ArrowDown');
    assert.equal(await chat.page.evaluate(() => window.chat.menuKeys), 1);
  });
});

describe('sites', () => {
  const isSilent = async (chat, typed) => {
    await chat.type(`${typed}\n`);
    assert.equal((await chat.sent()).at(-1), typed);
  };

  test('only the chat of a host with other pages is served', async (t) => {
    const { chat, code } = await openSite(t, 'https://github.com/');
    await isSilent(chat, '@two');
    await chat.page.evaluate(() => history.pushState(null, '', '/copilot'));
    await code.targets('github.com');
    await chat.pick('two');
    await chat.clear();
    await chat.page.evaluate(() => history.pushState(null, '', '/someone/issues/new'));
    await isSilent(chat, '@two');
  });

  test('a site can change its trigger or be switched off, at once', async (t) => {
    const { chat, browser } = await openSite(t, 'https://claude.ai/');
    const popup = await browser.popup(chat.page);
    await popup.locator('#trigger').fill('@@');
    await popup.keyboard.press('Enter');
    await popup.getByText('Saved.').waitFor();
    await chat.page.click('[data-composer]');
    await isSilent(chat, '@two');
    await chat.type('@');
    await chat.pick('two');
    await chat.holds(picked('two.txt'));
    await popup.locator('#enabled').uncheck();
    await chat.hasChips();
    await chat.clear();
    await isSilent(chat, '@@two');
    await popup.close();
  });

  test('enabling an address with a port enables that port only, until it is removed from the list', async (t) => {
    const [url, otherUrl] = ['https://chat.example.test:3000/', 'https://chat.example.test:3001/'];
    const { chat: other, browser, code } = await openSite(t, 'https://claude.ai/');
    await other.page.goto(otherUrl);
    const chat = await browser.open(url);
    await browser.preapprove('https://chat.example.test/*');
    t.after(() =>
      browser.inExtension(() => chrome.permissions.remove({ origins: ['https://chat.example.test/*'] })),
    );
    const popup = await browser.popup(chat.page, url);
    await popup.getByRole('heading', { name: 'chat.example.test:3000' }).waitFor();
    await popup.getByText('This port only').waitFor();
    await popup.getByRole('button', { name: 'Enable on this site' }).click();
    await code.targets('chat.example.test:3000');
    await chat.page.click('[data-composer]');
    await chat.pick('two');

    // Both a tab that was open and one that loads later are left alone, though they were used last.
    await other.page.click('[data-composer]');
    await isSilent(other, '@two');
    await isSilent(await browser.open(otherUrl), '@two');
    await code.targets('chat.example.test:3000');
    const otherPopup = await browser.popup(other.page, otherUrl);
    await otherPopup.getByRole('button', { name: 'Enable on this site' }).waitFor();

    await otherPopup.getByText('Sites that you enabled (1)').click();
    await otherPopup.getByRole('button', { name: 'Remove chat.example.test:3000' }).click();
    await popup.getByRole('button', { name: 'Enable on this site' }).waitFor();
    await chat.hasChips();
    await until(async () => !(await code.status()).includes('chat.example.test'));
  });

  test('Enable on this site works at once, and after a restart', async (t) => {
    const { editor, code } = await sharedWindow();
    const browser = await browserFor(t, editor.port);
    const chat = await browser.open('https://chat.example.test/');
    await isSilent(chat, '@two');
    await browser.preapprove('https://chat.example.test/*');
    const popup = await browser.popup(chat.page, 'https://chat.example.test/');
    await popup.getByRole('button', { name: 'Enable on this site' }).click();
    await popup.getByText(/^Enabled/).waitFor();
    await popup.close();
    await chat.page.click('[data-composer]');
    await code.targets('chat.example.test');
    await chat.pick('two');
    await chat.holds(picked('two.txt'));

    await browser.stop();
    const restarted = await browserFor(t, editor.port, { profile: browser.profile });
    await until(async () => !(await code.status()).endsWith('chat.example.test'));
    const chatAfterRestart = await restarted.open('https://chat.example.test/');
    await code.targets('chat.example.test');
    await chatAfterRestart.pick('one');
    await chatAfterRestart.holds(picked('one.txt'));
  });
});
