import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { plainSpaces } from '../../src-chrome/composers/composer';
import { askAboutThreeFiles, CORRECTED_QUESTION } from '../e2e/scenes/three-files';
import { withoutIds } from '../rig/chat';
import { until } from '../rig/wait';
import { NAMES, openApp } from './scene';

const blockOf = async ({ client, code }, name) =>
  withoutIds((await client.block({ kind: 'file', uri: code.uri(name) })).text);

for (const name of NAMES) {
  describe(name, () => {
    for (const how of ['Enter', 'button']) {
      test(`the server gets the block byte for byte above the user’s words, sent by ${how}`, async (t) => {
        const { chat, ...scene } = await openApp(t, name);
        await chat.type('look at ');
        await chat.pick('awkward');
        await chat.hasChips('awkward.txt');
        await chat.type('and explain');
        const { texts, files } = await chat.send(how);
        const expected = `${await blockOf(scene, 'awkward.txt')}\nlook at awkward.txt and explain`;
        assert.deepEqual({ texts: texts.map(withoutIds), files }, { texts: [expected], files: [] });
        await chat.hasChips();
        await chat.composer.click();
        await chat.search('awkward');
        await chat.shows('.row .badge', /^sent$/);
      });
    }

    test('a question about three files, corrected and with one chip removed, arrives whole below two', async (t) => {
      const { chat, ...scene } = await openApp(t, name);
      await askAboutThreeFiles(chat, chat.composer);
      const { texts } = await chat.send();
      const blocks = [await blockOf(scene, 'shop/cart.py'), await blockOf(scene, 'shop/fees.py')];
      assert.deepEqual(texts.map(withoutIds), [[...blocks, CORRECTED_QUESTION].join('\n')]);
    });

    test('Undo takes a pick back whole', async (t) => {
      const { chat } = await openApp(t, name);
      await chat.type('look at ');
      await chat.pick('awkward');
      await chat.press('Control+z');
      await until(async () => 'look at @awkward'.startsWith(plainSpaces(await chat.text()).trim()));
      await chat.hasChips();
    });

    test('Alt+Enter attaches one copy, with no doubt shown and the clipboard untouched', async (t) => {
      const { app, chat, ...scene } = await openApp(t, name);
      await chat.page.evaluate(() => navigator.clipboard.writeText('the user’s own'));
      await chat.type('explain ');
      await chat.search('awkward');
      await chat.press('Alt+Enter');
      await until(async () => (await chat.texts('.chip, .toast')).length > 0);
      assert.deepEqual(await chat.texts('.toast'), []);
      await chat.hasChips('awkward.txt');
      await chat.closed();
      assert.equal(await chat.clipboard(), 'the user’s own');

      const request = await chat.send();
      assert.equal(request.texts[0].trim(), 'explain awkward.txt');
      assert.deepEqual(app.attachmentsIn(request).map(withoutIds), [await blockOf(scene, 'awkward.txt')]);
      await chat.hasChips();
    });

    test('the menu offers the file that the reply names', async (t) => {
      const { app, chat } = await openApp(t, name);
      app.model.replyWith('The total is wrong. Please show me `src/prices.ts` next.');
      await chat.type('why is src/cart.ts wrong?');
      await chat.send();
      await chat.replied('Please show me');
      await chat.search('');
      await chat.shows('.group', 'Mentioned in the last reply');
      assert.deepEqual(await chat.texts('[role=group] .row .label'), ['prices.ts']);
    });
  });
}
