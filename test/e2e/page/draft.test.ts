import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { chatIn, withoutIds } from '../../rig/chat';
import { ENGINES } from '../../rig/chats';
import { eventually } from '../../rig/wait';
import { block, openSite } from '../scenes/any-site';
import { askAboutThreeFiles, CORRECTED_QUESTION, isCaretInView } from '../scenes/three-files';

const [CART, TAX, FEES] = ['cart', 'tax', 'fees'].map((name) => block(`shop/${name}.py`));
const LITERAL = 'https://chatgpt.com/?page=prosemirror-markdown';
const MARKDOWN = 'https://grok.com/?page=tiptap-markdown';
const EXACT = [
  ...ENGINES,
  { name: 'ProseMirror with literal text', url: LITERAL },
  { name: 'a shadow root', url: 'https://claude.ai/?shadow' },
];

async function goTo(chat, url) {
  await chat.page.goto(url);
  await chat.page.click('[data-composer]');
}

describe('a question about three files, with its first word corrected and one chip removed', () => {
  for (const { name, url } of EXACT) {
    test(`arrives whole below two exact files, in ${name}`, async (t) => {
      const { chat } = await openSite(t, url);
      await askAboutThreeFiles(chat, chat.page.locator('[data-composer]'));
      await chat.press('Enter');
      assert.deepEqual((await chat.sent()).map(withoutIds), [CART + FEES + CORRECTED_QUESTION]);
    });
  }

  test('arrives so from a frame', async (t) => {
    const { browser } = await openSite(t, ENGINES[1].url);
    const page = await browser.context.newPage();
    await page.goto(`${ENGINES[1].url}?frame`);
    const composer = page.frameLocator('iframe').locator('[data-composer]');
    await composer.click();
    const chat = await chatIn(page);
    await askAboutThreeFiles(chat, composer);
    await chat.press('Enter');
    assert.deepEqual((await chat.sent()).map(withoutIds), [CART + FEES + CORRECTED_QUESTION]);
  });

  test('has no link in its names where the editor links addresses and sends Markdown', async (t) => {
    const { chat } = await openSite(t, MARKDOWN);
    await askAboutThreeFiles(chat, chat.page.locator('[data-composer]'));
    await chat.press('Enter');
    const [sent] = (await chat.sent()).map(withoutIds);
    assert.ok(sent.includes(CART) && sent.includes(FEES) && !sent.includes('__region__'));
    assert.equal(
      sent.slice(sent.lastIndexOf('```')).replace(/ *\n+/g, '\n'),
      `\`\`\`\n${CORRECTED_QUESTION}`,
    );
  });
});

test('a name that the user’s Shift+Enter has made a link is sent as plain text, and their own link as a link', async (t) => {
  const { chat } = await openSite(t, MARKDOWN);
  await chat.type('As at a.dev see ');
  await chat.pick('tax');
  await chat.press('Shift+Enter');
  await chat.type('why?');
  await chat.page.waitForSelector('a[href$="tax.py"]');
  await chat.press('Enter');
  assert.match((await chat.sent())[0], /\nAs at \[a\.dev\]\(http:\/\/a\.dev\) see tax\.py\s+why\?$/);
});

describe('in each engine', () => {
  test('Undo takes a pick back whole, Redo brings it whole, and neither mistakes a removed chip for it', async (t) => {
    const { chat } = await openSite(t, ENGINES[0].url);
    for (const { name, url } of EXACT) {
      await goTo(chat, url);
      const draft = async () => withoutIds(await chat.text()).replaceAll('\u00a0', ' ');
      await chat.type('Why is ');
      await chat.pick('tax');
      await chat.holds(`${TAX}Why is tax.py `);
      await chat.press('ControlOrMeta+z');
      // An engine may join the pick with the typing before it.
      await eventually(async () =>
        assert.ok('Why is @tax'.startsWith(await draft()), `${name}: ${await draft()}`),
      );
      await chat.hasChips();
      await chat.press('ControlOrMeta+Shift+z');
      await eventually(async () => assert.equal(await draft(), `${TAX}Why is tax.py `, name));
      await chat.click('button', 'Remove tax.py');
      await chat.hasChips();
      await chat.press('ControlOrMeta+z');
      await chat.hasChips('tax.py');
      // The engine has selected the block that it brought back, which this must not replace.
      await chat.type('slow?');
      assert.equal(await draft(), `${TAX}Why is tax.py slow?`, name);
    }
  });

  test('a question that is typed with no pause gets every pick', async (t) => {
    const { chat } = await openSite(t, ENGINES[0].url);
    for (const { url } of ENGINES) {
      await goTo(chat, url);
      await chat.type('Does @cart\ncall @tax\n@fees\ntwice?');
      await chat.holds(`${CART}${TAX}${FEES}Does cart.py call tax.py fees.py twice?`);
    }
  });

  test('a pick in the middle of a sentence keeps the caret there, and adds no second space', async (t) => {
    const { chat } = await openSite(t, ENGINES[0].url);
    for (const { name, url } of EXACT) {
      await goTo(chat, url);
      await chat.type('Is slow?');
      await chat.press(...Array(' slow?'.length).fill('ArrowLeft'));
      await chat.type(' ');
      await chat.pick('cart');
      assert.ok(await isCaretInView(chat.page.locator('[data-composer]')), name);
      await chat.type('so ');
      assert.equal(withoutIds(await chat.text()), `${CART}Is cart.py so slow?`, name);
    }
  });

  test('a report that is pasted after @find: stays as it was, however long', async (t) => {
    const report = `The __region__ is lost\r\n\r\n\tin rate() of tax.py\r\n${'  and so on, *ever* more\n'.repeat(60)}`;
    const { chat } = await openSite(t, ENGINES[0].url);
    await chat.page.evaluate((text) => navigator.clipboard.writeText(text), report);
    for (const { name, url } of EXACT) {
      await goTo(chat, url);
      await chat.search('find:');
      await chat.press('Control+v');
      await chat.type('Wy?');
      await chat.press('ArrowLeft', 'ArrowLeft', 'h', 'End', 'Shift+Enter', 'k');
      await chat.shows('.row[aria-selected="true"]', 'tax.py');
      await chat.press('Enter');
      await chat.closed();
      await chat.type('!');
      assert.equal(withoutIds(await chat.text()), `${TAX}${report.replaceAll('\r', '')}Why?\nk!`, name);
      assert.deepEqual(await chat.attachments(), []);
    }
  });

  test('an input method’s words stay around the name', async (t) => {
    const { chat } = await openSite(t, ENGINES[0].url);
    async function compose(reading, word) {
      const end = reading.length;
      await chat.session.send('Input.imeSetComposition', {
        text: reading,
        selectionStart: end,
        selectionEnd: end,
      });
      await chat.session.send('Input.insertText', { text: word });
    }
    for (const { name, url } of ENGINES) {
      await goTo(chat, url);
      await compose('qingkan', '请看');
      await compose('＠', '＠');
      await compose('ｔａｘ', 'ｔａｘ');
      await chat.shows('.row[aria-selected="true"]', 'tax.py');
      await chat.press('Enter');
      await chat.closed();
      await compose('weishenme', '为什么');
      await eventually(async () =>
        assert.equal(withoutIds(await chat.text()), `${TAX}请看tax.py 为什么`, name),
      );
    }
  });

  test('a block goes above a heading or a mention that starts the draft, and leaves it as it is', async (t) => {
    const { chat } = await openSite(t, 'https://claude.ai/');
    await chat.page.evaluate(() => document.execCommand('insertHTML', false, '<h2>Bug</h2><div>in</div>'));
    await chat.type(' ');
    await chat.pick('tax');
    assert.ok(withoutIds(await chat.text()).startsWith(`${TAX}Bug`));
    assert.deepEqual(await chat.page.locator('[data-composer] h2').allTextContents(), ['Bug']);
    for (const { name, url } of ENGINES.filter((engine) => !/textarea|Tiptap/.test(engine.name))) {
      await goTo(chat, url);
      await chat.page.evaluate(() => window.chat.mention('Ann'));
      await chat.page.click('[data-composer]');
      await chat.press('End');
      await chat.type(' see ');
      await chat.pick('tax');
      assert.equal(withoutIds(await chat.text()).replaceAll('\u00a0', ' '), `${TAX}[Ann] see tax.py `, name);
    }
  });
});

describe('a pick leaves its name', () => {
  test('for lines, a folder, namesakes, an attachment and a second mention', async (t) => {
    const { chat } = await openSite(t, LITERAL);
    await chat.pick('cart.py:3-4');
    await chat.pick('user/service');
    await chat.pick('shop/order/');
    await chat.search('tax');
    await chat.press('Alt+Enter');
    await chat.closed();
    for (const again of ['cart.py:3-4', 'tax']) await chat.pick(again);
    await chat.toast('Content from cart.py (3-4) is already added.');
    await chat.toast('Content from tax.py is already added.');
    await chat.hasChips('cart.py (3-4)', 'service.py', 'order/', 'tax.py');
    const lines = (await chat.text()).split('\n');
    assert.equal(lines.at(-1), 'cart.py:3-4 user/service.py shop/order/ tax.py cart.py:3-4 tax.py ');
  });

  test('but for a bare @ alone on its line, and a block from VS Code joins the others', async (t) => {
    const { chat, code } = await openSite(t, ENGINES[1].url);
    await chat.type('Why ');
    await chat.pick('tax');
    await chat.press('Shift+Enter');
    await chat.search('');
    await chat.press('Enter');
    await chat.holds(`${TAX}${block('one.txt')}Why tax.py \n`);
    await chat.click('button', 'Remove one.txt');
    await chat.hasChips('tax.py');
    await code.targets('chatgpt.com');
    await code.command('Send to Chat');
    await chat.hasChips('tax.py', 'one.txt');
    await chat.type('then?');
    await chat.holds(`${TAX}${block('one.txt')}Why tax.py \nthen?`);
  });
});

test('a draft with blocks among its words has its chips, and a new block goes to its top', async (t) => {
  const { chat } = await openSite(t, ENGINES[0].url);
  await chat.pick('one');
  await chat.pick('two');
  const [one, two] = (await chat.text()).match(/<FileContents[^]*?<\/FileContents>\n/g);
  await chat.clear();
  await chat.page.keyboard.insertText(`Does \n${one} call \n${two} or `);
  await chat.hasChips('one.txt', 'two.txt');
  await chat.pick('tax');
  await chat.click('button', 'Remove one.txt');
  await chat.holds(`${TAX}Does \n call \n${block('two.txt')} or tax.py `);
});

test('Undo gives back all the files that gave way to their folder', async (t) => {
  const { chat } = await openSite(t, ENGINES[0].url);
  for (const name of ['cart', 'tax', 'fees', 'user/service', 'order/service']) await chat.pick(name);
  const draft = withoutIds(await chat.text());
  await chat.pick('shop/');
  await chat.hasChips('shop/');
  await chat.press('ControlOrMeta+z');
  await chat.holds(`${draft}@shop/`);
});

test('a file that gave way to its folder comes back when the site cuts the folder, at once or later', async (t) => {
  const { chat } = await openSite(t, ENGINES[0].url);
  for (const after of [0, 400]) {
    await goTo(chat, `${ENGINES[0].url}?cut=600&cutafter=${after}`);
    await chat.pick('tax');
    await chat.search('shop/');
    await chat.press('Enter');
    await chat.shows('header', 'The site cut or refused shop/');
    await chat.holds(`${TAX}tax.py @shop/`);
  }
});

test('a file gives way to its folder, in one step of Undo, unless the user has edited its block', async (t) => {
  const { chat } = await openSite(t, ENGINES[0].url);
  await chat.pick('user/service');
  await chat.pick('shop/user/');
  await chat.toast('user/ takes the place of service.py');
  await chat.hasChips('user/');
  await chat.holds(`${block('shop/user/service.py')}user/service.py shop/user/ `);
  await chat.press('ControlOrMeta+z');
  await chat.holds(`${block('shop/user/service.py')}user/service.py @shop/user/`);
  await chat.hasChips('service.py');

  const edited = (await chat.text()).replace('USER = 1', 'USER = 1  # here').replace('@shop/user/', '');
  await chat.clear();
  await chat.page.keyboard.insertText(edited);
  await chat.pick('shop/user/');
  await chat.toast('user/ also holds service.py');
  await chat.hasChips('service.py', 'user/');
});
