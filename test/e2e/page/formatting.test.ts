import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { withoutIds } from '../../rig/chat';
import { ENGINES } from '../../rig/chats';
import { block, countsAsSent, openSite, picked, pickLarge } from '../scenes/any-site';

const CHATGPT = 'https://chatgpt.com/?page=prosemirror-markdown';
const TIPTAP = 'https://grok.com/?page=tiptap-markdown';
const SMALL = block('py/__init__.txt', '````');
const LONG = block('py/views.txt', '````');
const WORDS = 'see https://a.dev/b `tax` ';

async function goTo(chat, url) {
  if (chat.page.url() === url) return;
  await chat.page.goto(url);
  await chat.page.click('[data-composer]');
}

/** Sends by Enter or the button, and gives what the page sent. No text may have become an attachment. */
async function send(chat, by = 'Enter') {
  const earlier = (await chat.sent()).length;
  await (by === 'Enter' ? chat.press('Enter') : chat.page.click(by));
  assert.deepEqual(await chat.attachments(), []);
  const sent = (await chat.sent()).slice(earlier);
  assert.equal(sent.length, 1, `Our UI shows: ${await chat.texts('.layer')}`);
  return withoutIds(sent[0]);
}

const attached = async (chat) => (await chat.attachments()).map(({ text }) => `${withoutIds(text)}\n`);

/** A code block may stand around a block, so other text may lie between the pieces. */
function assertHolds(sent, ...pieces) {
  let from = 0;
  for (const piece of pieces) {
    const at = sent.indexOf(piece, from);
    assert.ok(
      at >= 0,
      `${JSON.stringify(piece.slice(0, 60))} is not in ${JSON.stringify(sent.slice(from, from + 600))}`,
    );
    from = at + piece.length;
  }
}

describe('a composer that formats', () => {
  test('leaves a block counted as sent, whether it went as literal text or as code', async (t) => {
    const { chat } = await openSite(t, CHATGPT);
    for (const url of [CHATGPT, `${CHATGPT}&beside`, TIPTAP]) {
      await goTo(chat, url);
      await chat.pick('__init__');
      await chat.type(WORDS);
      await send(chat);
      await countsAsSent(chat, '__init__');
    }
  });

  test('with literal text sends blocks and the user’s links and backticks as they were written', async (t) => {
    const { chat } = await openSite(t, CHATGPT);
    const addWords = () => chat.page.keyboard.insertText('in app.py ');
    await chat.pick('views');
    await addWords();
    assert.equal(await send(chat), `${LONG}views.txt in app.py `);
    for (const url of [
      CHATGPT,
      `${CHATGPT}&beside&nocode`,
      `${CHATGPT}&pasteonly&nocode`,
      `${CHATGPT}&nodom`,
      'https://claude.ai/?page=prosemirror-markdown&linkafter=50',
    ]) {
      await goTo(chat, url);
      await chat.type(WORDS);
      await chat.pick('__init__');
      await chat.type('`b` ');
      await addWords();
      await chat.page.waitForSelector('[text-link-href$="app.py"]');
      assert.equal(await send(chat, '#send'), `${SMALL}${WORDS}__init__.txt \`b\` in app.py `, url);
    }
  });

  test('keeps the address of a pasted link whose words are a part of it', async (t) => {
    const { chat } = await openSite(t, CHATGPT);
    await chat.page.evaluate(() => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/html', '<span text-link-href="https://a.dev/docs">docs</span>');
      document.activeElement.dispatchEvent(new ClipboardEvent('paste', { clipboardData }));
    });
    await chat.type(' ');
    await chat.pick('one');
    assert.equal(await send(chat), `${block('one.txt')}[docs](https://a.dev/docs) one.txt `);
  });

  test('sends a block in a code block where nothing else would be exact', async (t) => {
    const { chat } = await openSite(t, TIPTAP);
    for (const [url, query, expected] of [
      [TIPTAP, 'views', LONG],
      [`${TIPTAP}&turndown`, 'views', LONG],
      [`${CHATGPT}&noliteral`, '__init__', SMALL],
      [`${CHATGPT}&linkliteral`, '__init__', SMALL],
    ]) {
      await goTo(chat, url);
      await chat.type(WORDS);
      await chat.pick(query);
      await chat.type('or https://a.dev ');
      assertHolds(await send(chat), expected, 'see ', 'https://a.dev/b', 'tax', '.txt or ', 'https://a.dev');
    }
  });

  test('keeps a block out of the user’s list, whether that comes before or after', async (t) => {
    const { chat } = await openSite(t, TIPTAP);
    for (const url of [TIPTAP, CHATGPT]) {
      await goTo(chat, url);
      await chat.type('- first ');
      await chat.pick('__init__');
      await chat.type('why?');
      assertHolds(await send(chat), SMALL, '\n- first', '.txt why?');
      await chat.pick('__init__');
      await chat.pick('one');
      await chat.press(...Array('__init__.txt one.txt '.length).fill('Backspace'));
      await chat.type('- last');
      assertHolds(await send(chat), SMALL, block('one.txt'), '\n- last');
    }
  });

  test('lets blocks be removed and undone, and leaves the user’s words outside them', async (t) => {
    const { chat } = await openSite(t, TIPTAP);
    for (const url of [TIPTAP, CHATGPT]) {
      await goTo(chat, url);
      await chat.pick('__init__');
      await chat.press('ControlOrMeta+z');
      await chat.hasChips();
      assert.ok('@__init__'.startsWith((await chat.text()).replaceAll('\\', '')), url);
      await chat.clear();
      await chat.pick('one');
      await chat.click('button', 'Remove one.txt');
      await chat.hasChips();
      await chat.pick('two');
      await chat.pick('__init__');
      await chat.type('mine');
      await chat.click('button', 'Remove __init__.txt');
      await chat.hasChips('two.txt');
      await chat.click('button', 'Remove two.txt');
      await chat.hasChips();
      await chat.type('!');
      assert.equal((await send(chat)).replaceAll('\\', ''), 'one.txt two.txt __init__.txt mine!', url);
    }
  });

  test('gives the draft back and offers to attach when every route gets formatted', async (t) => {
    const { chat } = await openSite(t, `${CHATGPT}&nocode&linkliteral`);
    await chat.type('mine ');
    await pickLarge(chat, '__init__');
    await chat.shows('header', 'The site would format __init__.txt and send it changed');
    await chat.holds('mine @__init__');
    assert.deepEqual(await chat.attachments(), []);
    await chat.press('Enter');
    await chat.closed();
    assert.deepEqual(await attached(chat), [SMALL]);
  });

  test('sends a block exactly although it has put links into it later', async (t) => {
    const { chat } = await openSite(t, `${CHATGPT}&linkliteral&linkafter=200`);
    await chat.pick('__init__');
    await chat.type('why?');
    await chat.page.waitForSelector('[text-link-href]');
    assertHolds(await send(chat), SMALL, 'why?');
  });

  test('holds a send, and no other button, while formatting would spoil a block', async (t) => {
    const { chat } = await openSite(t, `${CHATGPT}&nocode`);
    for (const options of ['nocode', 'nocode&noliteral']) {
      await goTo(chat, `${CHATGPT}&${options}`);
      await chat.pick('');
      await chat.type('- why?');
      await chat.page.evaluate(() => {
        document.querySelector('#attach').onclick = ({ target }) => target.classList.add('clicked');
      });
      await chat.page.click('#attach');
      assert.deepEqual([await chat.page.locator('.clicked').count(), await chat.isOpen()], [1, false]);
      await (options === 'nocode' ? chat.page.press('[data-composer]', 'Enter') : chat.page.click('#send'));
      await chat.shows('header', 'Not sent: with formatting in your message, the site would change one.txt');
      assert.deepEqual(await chat.sent(), []);
      await chat.press('Enter');
      await chat.closed();
      await chat.press('Enter');
      assert.deepEqual(await chat.sent(), ['- why?']);
      assert.deepEqual(await attached(chat), [block('one.txt')]);
    }
  });
});

describe('a cut that comes later', () => {
  test('is noticed in each engine, and what was typed meanwhile stays', async (t) => {
    const urls = ENGINES.map(({ url }) => `${url}?cut=40&cutafter=400`);
    const { chat } = await openSite(t, urls[0]);
    for (const url of urls) {
      await goTo(chat, url);
      await chat.type('mine ');
      await chat.pick('one');
      await chat.type('and why');
      await chat.shows('header', 'The site cut or refused one.txt');
      await chat.type('?');
      assert.equal((await chat.text()).replaceAll('\u00a0', ' '), 'mine @one and why?', url);
    }
    await chat.press('Enter');
    await chat.closed();
    assert.deepEqual(await attached(chat), [block('one.txt')]);
  });

  test('does not lose a block from VS Code, after two seconds', async (t) => {
    const { chat, code } = await openSite(t, 'https://gemini.google.com/?cut=40&cutafter=2000');
    await chat.type('mine');
    await code.targets('gemini.google.com');
    await code.command('Send to Chat');
    await chat.shows('header', 'The site cut or refused one.txt');
    await chat.holds('mine');
    await chat.page.mouse.click(5, 100);
    await chat.toast('one.txt is on the clipboard');
  });

  test('is not the user’s own edit, deletion or send, nor a send that the site makes by itself', async (t) => {
    const { chat } = await openSite(t, ENGINES[0].url);
    for (const { name, url } of ENGINES.slice(0, 2)) {
      await goTo(chat, url);
      await chat.pick('');
      await chat.press('Backspace', 'Backspace');
      await chat.holds(block('one.txt').slice(0, -2));
      await chat.clear();
      await chat.pick('one');
      await chat.press('ControlOrMeta+a', 'x');
      await chat.holds('x');
      await chat.clear();
      await chat.pick('one');
      await chat.type('ab');
      await chat.press('Backspace');
      assert.equal(await send(chat), `${picked('one.txt')}a`, name);
      await chat.type('next');
      assert.deepEqual([await chat.text(), await chat.isOpen()], ['next', false], name);
      await chat.type(' ');
      await chat.pick('two');
      await chat.page.$eval('#send', (button) => button.click());
      await chat.type('last');
      assert.deepEqual([await chat.text(), await chat.isOpen()], ['last', false], name);
    }
  });

  test('is forestalled by Gemini’s known limit', async (t) => {
    const { chat } = await openSite(t, 'https://gemini.google.com/');
    await pickLarge(chat, 'medium');
    await chat.shows('header', /would make this message larger than 3\d KB/);
  });
});

test('no paste is long enough to become an attachment', async (t) => {
  const { chat } = await openSite(t, `${CHATGPT}&nodom&noliteral`);
  await chat.pick('brisk');
  assert.equal(await send(chat), picked('brisk.txt'));
});
