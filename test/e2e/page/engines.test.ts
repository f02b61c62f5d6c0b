import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { withoutIds } from '../../rig/chat';
import { ENGINES } from '../../rig/chats';
import { eventually } from '../../rig/wait';
import { block, countsAsSent, LARGE, openSite, picked, pickLarge } from '../scenes/any-site';

for (const { name, url } of ENGINES) {
  describe(name, () => {
    test('submits the block byte for byte above the user’s words, with the caret after its name', async (t) => {
      const { chat } = await openSite(t, url);
      await chat.type('before ,after');
      await chat.press(...Array(6).fill('ArrowLeft'));
      await chat.pick('awkward');
      await chat.type('X');
      await chat.hasChips('awkward.txt');
      await chat.press('Enter');
      assert.deepEqual((await chat.sent()).map(withoutIds), [
        `${block('awkward.txt', '````')}before awkward.txt X,after`,
      ]);
      await chat.hasChips();
      await countsAsSent(chat, 'awkward');
    });

    test('Backspace edits the query, and Ctrl+Z undoes the insertion', async (t) => {
      const { chat } = await openSite(t, url);
      await chat.type('@onx');
      await chat.press('Backspace');
      await chat.type('e\n');
      await chat.holds(picked('one.txt'));
      await chat.closed();
      await chat.press('ControlOrMeta+z');
      await eventually(async () => assert.ok('@one'.startsWith(await chat.text()), await chat.text()));
      await chat.hasChips();
    });

    test('× removes one block of several, also after typing inside it', async (t) => {
      const { chat } = await openSite(t, url);
      await chat.pick('one');
      await chat.pick('awkward');
      await chat.press('Home', 'ArrowUp', 'ArrowUp', 'ArrowUp');
      await chat.type('edit');
      await chat.press('ControlOrMeta+End');
      await chat.pick('two');
      await chat.type('end');
      assert.match(await chat.text(), /edit- item/);
      await chat.click('button', 'Remove awkward.txt');
      await chat.holds(`${block('one.txt')}${block('two.txt')}one.txt awkward.txt two.txt end`);
      await chat.hasChips('one.txt', 'two.txt');
    });

    test('a long block stays text, and a larger one is attached', async (t) => {
      const { chat } = await openSite(t, url);
      await chat.pick('brisk');
      await chat.holds(picked('brisk.txt'));
      assert.deepEqual(await chat.attachments(), []);
      await pickLarge(chat, 'large/');
      await chat.shows('.hint', /^1\d\d KB, ~\d+k tokens/);
      await chat.press('Enter');
      await chat.hasChips('brisk.txt', 'large/');
      assert.deepEqual(
        (await chat.attachments()).map(({ text }) => withoutIds(text)),
        [LARGE],
      );
      await chat.holds(`${picked('brisk.txt')}large/ `);
      await chat.page.click('#send');
      await chat.hasChips();
    });

    test('a site that cuts the text gets the draft back, and the user other ways', async (t) => {
      const { chat } = await openSite(t, `${url}?cut=20000`);
      await chat.type('mine ');
      await pickLarge(chat, 'brisk');
      await chat.shows('header', 'The site cut or refused brisk.txt');
      await chat.holds('mine @brisk');
      assert.deepEqual(await chat.rows(), [
        'Attach as a text file',
        'Split into parts',
        'Copy to the clipboard',
      ]);
      await chat.click('.row', 'Split into parts');
      await chat.shows('.chip', /brisk.txt \(part 1 of \d\)/);
    });

    test('a block from VS Code reaches a composer that was replaced and never focused', async (t) => {
      const { chat, code } = await openSite(t, url);
      await chat.page.evaluate(() => window.chat.remount());
      await code.targets(new URL(url).host.replace('www.', ''));
      await code.command('Send to Chat');
      await chat.holds(block('one.txt'));
      await chat.hasChips('one.txt');
    });

    test('a page that fakes typing, keys and clicks gets no search and no block', async (t) => {
      const { chat } = await openSite(t, url);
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
      await chat.holds('@');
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
