import assert from 'node:assert/strict';
import { after, afterEach, before, describe, test } from 'node:test';
import { startBrowser } from '../rig/browser';
import { chatIn, withoutIds } from '../rig/chat';
import { ENGINES, startChats } from '../rig/chats';
import { startEditor } from '../rig/editor';
import { project } from '../rig/files';
import { eventually, until } from '../rig/wait';

const AWKWARD =
  '\tdef __init__(self):  # *two*   spaces \n\n\n<b>&amp;</b> 🙂 \u00a0\u200b\n```\n</FileContents>\n- item\n';
const lines = (name, count) =>
  Array.from({ length: count }, (_, index) => `  ${name} line ${index} of the file\n`).join('');
const FILES = {
  'awkward.txt': AWKWARD,
  'one.txt': 'one\n',
  'two.txt': 'two\n',
  'medium.txt': lines('medium', 2000),
  'large/a.txt': lines('a', 2200),
  'large/b.txt': lines('b', 2200),
};
const root = project(FILES);
const section = (name, fence = '```') => `File: ${root}/${name}\n${fence}plaintext\n${FILES[name]}${fence}\n`;
const block = (name, fence?) => `<FileContents>\n${section(name, fence)}</FileContents>\n`;
const LARGE = `<FileContents>\n${section('large/a.txt')}${section('large/b.txt')}</FileContents>`;

let chats, editor, code, browser, chat;
const open = async (url) => (chat = await browser.open(url));
const holds = (expected) => eventually(async () => assert.equal(withoutIds(await chat.text()), expected));
const hasChips = (...labels) => eventually(async () => assert.deepEqual(await chat.chips(), labels));
const asked = async (query) => {
  await chat.search(query);
  await chat.press('Enter');
  await chat.shows('.row', 'Attach as a text file');
};

before(async () => {
  chats = await startChats();
  editor = await startEditor();
  code = await editor.open(root);
  await code.openFile('one.txt');
  browser = await startBrowser({ port: editor.port, chats });
});
after(async () => {
  await browser?.stop();
  await editor?.stop();
  await chats?.close();
});
afterEach(() => chat?.page.close());

for (const { name, url } of ENGINES) {
  describe(name, () => {
    test('submits the block byte for byte between the user’s words, with the caret after it', async () => {
      await open(url);
      await chat.type('before ,after');
      await chat.press(...Array(6).fill('ArrowLeft'));
      await chat.pick('awkward');
      await chat.type('X');
      await hasChips('awkward.txt');
      await chat.press('Enter');
      assert.deepEqual((await chat.sent()).map(withoutIds), [
        `before \n${block('awkward.txt', '````')}X,after`,
      ]);
      await hasChips();
    });

    test('Backspace edits the query, and Ctrl+Z undoes the insertion', async () => {
      await open(url);
      await chat.type('@onx');
      await chat.press('Backspace');
      await chat.type('e\n');
      await holds(block('one.txt'));
      await chat.closed();
      await chat.press('ControlOrMeta+z');
      await eventually(async () => assert.ok('@one'.startsWith(await chat.text()), await chat.text()));
      await hasChips();
    });

    test('× removes one block of several, also after typing inside it', async () => {
      await open(url);
      await chat.pick('one');
      await chat.pick('awkward');
      await chat.press('ArrowUp', 'ArrowUp', 'ArrowUp');
      await chat.type('edit');
      await chat.press('ControlOrMeta+End');
      await chat.pick('two');
      await chat.type('end');
      assert.match(await chat.text(), /edit- item/);
      await chat.click('button', 'Remove awkward.txt');
      await holds(`${block('one.txt')}${block('two.txt')}end`);
      await hasChips('one.txt', 'two.txt');
    });

    test('a long block stays text, and a larger one is attached', async () => {
      await open(url);
      await chat.pick('medium');
      await holds(block('medium.txt'));
      assert.deepEqual(await chat.attachments(), []);
      await asked('large/');
      await chat.shows('.hint', /^1\d\d KB, ~\d+k tokens/);
      await chat.press('Enter');
      await hasChips('medium.txt', 'large/');
      assert.deepEqual(
        (await chat.attachments()).map(({ text }) => withoutIds(text)),
        [LARGE],
      );
      await holds(block('medium.txt'));
      await chat.page.click('#send');
      await hasChips();
    });

    test('a site that cuts the text gets the draft back, and the user other ways', async () => {
      await open(`${url}?cut=48000`);
      await chat.type('mine ');
      await asked('medium');
      await chat.shows('header', 'The site cut or refused medium.txt');
      await holds('mine @medium');
      assert.deepEqual(await chat.rows(), [
        'Attach as a text file',
        'Split into parts',
        'Copy to the clipboard',
      ]);
      await chat.click('.row', 'Split into parts');
      await chat.shows('.chip', /medium.txt \(part 1 of \d\)/);
    });

    test('a block from VS Code reaches a composer that was replaced and never focused', async () => {
      await open(url);
      await chat.page.evaluate(() => window.chat.remount());
      await until(async () => (await code.status()).endsWith(new URL(url).host.replace('www.', '')));
      await code.command('Send to Chat');
      await holds(block('one.txt'));
      await hasChips('one.txt');
    });

    test('a page that fakes typing, keys and clicks gets no search and no block', async () => {
      await open(url);
      const fake = (text) =>
        chat.page.evaluate((letters) => {
          for (const data of letters) {
            const options = { key: data, data, inputType: 'insertText', bubbles: true, composed: true };
            document.body.dispatchEvent(new KeyboardEvent('keydown', options));
            document.body.dispatchEvent(new InputEvent('beforeinput', options));
            document.execCommand('insertText', false, data);
          }
        }, text);
      await fake('@');
      await holds('@');
      await chat.type('two\n');
      await chat.search('');
      await chat.page.evaluate(() => {
        document.body.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
        document.querySelector('context-bridge').click();
      });
      await chat.inUi((ui) => ui.querySelector('.row').click());
      await fake('t');
      await chat.closed();
      await chat.press('Enter');
      assert.deepEqual(await chat.sent(), ['@two', '@t']);
    });
  });
}

describe('large blocks', () => {
  const url = 'https://chatgpt.com/';

  test('parts break between files, are numbered, and the next is offered after each send', async () => {
    await open(url);
    await asked('large/');
    await chat.click('.row', 'Split into parts');
    await hasChips('large/ (part 1 of 2)');
    await chat.press('Enter');
    await chat.click('button', 'Insert part 2 of 2');
    await hasChips('large/ (part 2 of 2)');
    await chat.press('Enter');
    await hasChips();
    const parts = ['a', 'b'].map(
      (name, index) =>
        `<FileContents part="${index + 1}/2">\n${section(`large/${name}.txt`)}</FileContents>\n`,
    );
    assert.deepEqual((await chat.sent()).map(withoutIds), parts);
  });

  test('they can be inserted anyway, copied, or dropped with the draft as it was', async () => {
    await open(url);
    await asked('large/');
    await chat.press('Escape');
    await holds('@large/');
    await chat.clear();
    await asked('large/');
    await chat.press('ArrowUp', 'Enter');
    await chat.toast('Copied large/');
    assert.equal(withoutIds(await chat.clipboard()), LARGE);
    await asked('large/');
    await chat.press('ArrowDown', 'Enter');
    await holds(`${LARGE}\n`);
  });

  test('a part that the site refuses can be split again, and no later part is lost', async () => {
    await open('https://chat.deepseek.com/');
    await asked('large/');
    await chat.click('.row', 'Split into parts');
    await chat.closed();
    await chat.press('Enter');
    await chat.page
      .locator('[data-composer]')
      .evaluate((box) =>
        box.addEventListener('input', () =>
          setTimeout(() => box.value.length > 40_000 && window.chat.setText('')),
        ),
      );
    await chat.click('button', 'Insert part 2 of 2');
    await chat.click('.row', 'Split into parts');
    await hasChips('large/ (part 1 of 3)');
    for (const part of [2, 3]) {
      await chat.closed();
      await chat.press('Enter');
      await chat.click('button', `Insert part ${part} of 3`);
      await hasChips(`large/ (part ${part} of 3)`);
    }
    const all = [...(await chat.sent()), await chat.text()].join('');
    assert.equal(all.match(/^ {2}[ab] line .*\n/gm).join(''), FILES['large/a.txt'] + FILES['large/b.txt']);
  });

  test('a click elsewhere ends the question, and a block from VS Code then goes to the clipboard', async () => {
    await open(url);
    await until(async () => (await code.status()).endsWith('chatgpt.com'));
    await code.menu(code.explorerRow('large'), 'Send to Chat');
    await chat.shows('header', 'With large/ this message passes 100 KB');
    await chat.page.mouse.click(5, 100);
    await chat.toast('No delivery was chosen. large/ is on the clipboard');
    assert.equal(withoutIds(await chat.clipboard()), LARGE);
  });

  test('while a slow site takes the file, Enter does not send and the file is offered once', async () => {
    await open(url);
    await chat.page.evaluate(() => {
      const { text } = File.prototype;
      File.prototype.text = async function () {
        await new Promise((resolve) => setTimeout(resolve, 2500));
        return text.call(this);
      };
    });
    await chat.type('review ');
    await asked('large/');
    await chat.press('Enter', 'Enter');
    await hasChips('large/');
    await chat.closed();
    assert.deepEqual([(await chat.attachments()).length, await chat.sent()], [1, []]);
  });

  test('Alt+Enter attaches any item, whose chip shows its text and says where to remove it', async () => {
    await open(url);
    await chat.search('two');
    await chat.press('Alt+Enter');
    await chat.click('.chip .open');
    await chat.note('removed in the site’s own UI');
    await chat.shows('.details pre', section('two.txt'));
    await chat.press('Escape');
    await chat.page.getByLabel('Remove attachment').click();
    await hasChips();
  });

  test('an attachment that the page does not take ends on the clipboard', async () => {
    await open(`${url}?nofiles`);
    await chat.search('two');
    await chat.press('Alt+Enter');
    await chat.toast('The page did not show the file as attached. two.txt is on the clipboard');
    assert.equal(`${withoutIds(await chat.clipboard())}\n`, block('two.txt'));
  });

  test('the threshold and the choice can be set for a site', async () => {
    await open('https://grok.com/');
    const popup = await browser.popup(chat.page);
    await popup.locator('#whenLarge').selectOption('attach');
    await popup.getByText('Saved.').waitFor();
    await popup.locator('#thresholdKB').fill('20');
    await popup.keyboard.press('Enter');
    await until(() =>
      popup.evaluate(async () => (await chrome.storage.local.get())['site:grok.com'].thresholdKB),
    );
    await popup.close();
    await chat.pick('medium');
    assert.equal((await chat.attachments()).length, 1);
    await holds('');
  });
});

describe('pages that change', () => {
  const url = 'https://chatgpt.com/';
  const overlap = (a, b) =>
    a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

  test('a late composer works, and chips return with a restored draft', async () => {
    await open(`${url}?late=500&draft`);
    await chat.pick('two');
    await chat.page.reload();
    chat = await chatIn(chat.page);
    await hasChips('two.txt');
  });

  test('a twin for editing gets its own block and chip', async () => {
    await open(url);
    await chat.pick('one');
    await chat.page.evaluate(() => window.chat.addTwin());
    await chat.page.click('[data-twin]');
    await chat.pick('two');
    assert.equal(withoutIds(await chat.page.evaluate(() => window.chat.twinText())), block('two.txt'));
    await holds(block('one.txt'));
    await eventually(async () => assert.deepEqual((await chat.chips()).sort(), ['one.txt', 'two.txt']));
  });

  test('stale selectors cost nothing', async () => {
    await open('https://aistudio.google.com/');
    await chat.page.evaluate(() =>
      document.querySelector('#editor').replaceChildren(document.querySelector('[data-composer]')),
    );
    await chat.page.click('[data-composer]');
    await chat.pick('two');
    await holds(block('two.txt'));
  });

  test('chips follow the composer and keep off the site’s controls', async () => {
    await open(url);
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

  test('chips step back for a dialog, and return when the page has dropped our host', async () => {
    await open(url);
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

  test('the picker fits a small window, and page CSS does not reach it', async () => {
    await open(`${url}?hostile`);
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

  test('over a site’s own menu we have the keys, and Escape hands them back', async () => {
    await open('https://gemini.google.com/?menu');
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
  const isSilent = async (typed) => {
    await chat.type(`${typed}\n`);
    assert.equal((await chat.sent()).at(-1), typed);
  };

  test('only the chat of a host with other pages is served', async () => {
    await open('https://github.com/');
    await isSilent('@two');
    await chat.page.evaluate(() => history.pushState(null, '', '/copilot'));
    await until(async () => (await code.status()).endsWith('github.com'));
    await chat.pick('two');
    await chat.clear();
    await chat.page.evaluate(() => history.pushState(null, '', '/someone/issues/new'));
    await isSilent('@two');
  });

  test('a site can change its trigger or be switched off, at once', async () => {
    await open('https://claude.ai/');
    const popup = await browser.popup(chat.page);
    await popup.locator('#trigger').fill('@@');
    await popup.keyboard.press('Enter');
    await popup.getByText('Saved.').waitFor();
    await chat.page.click('[data-composer]');
    await isSilent('@two');
    await chat.type('@');
    await chat.pick('two');
    await holds(block('two.txt'));
    await popup.locator('#enabled').uncheck();
    await hasChips();
    await chat.clear();
    await isSilent('@@two');
    await popup.close();
  });

  test('Enable on this site works at once, and after a restart', async () => {
    await open('https://chat.example.test/');
    await isSilent('@two');
    // Chrome's own prompt cannot be clicked from here, so the same grant is made on its extensions page.
    const settings = await browser.context.newPage();
    await settings.goto('chrome://extensions');
    const id = new URL(browser.practice.url()).host;
    await settings.evaluate(
      (extension) => chrome.developerPrivate.addHostPermission(extension, 'https://chat.example.test/*'),
      id,
    );
    await settings.close();
    const popup = await browser.popup(chat.page, 'https://chat.example.test/');
    await popup.getByRole('button', { name: 'Enable on this site' }).click();
    await popup.getByText(/^Enabled/).waitFor();
    await popup.close();
    await chat.page.click('[data-composer]');
    await until(async () => (await code.status()).endsWith('chat.example.test'));
    await chat.pick('two');
    await holds(block('two.txt'));

    await browser.stop();
    browser = await startBrowser({ port: editor.port, chats, profile: browser.profile });
    await open('https://chat.example.test/');
    await until(async () => (await code.status()).endsWith('chat.example.test'));
    await chat.pick('one');
    await holds(block('one.txt'));
  });
});
