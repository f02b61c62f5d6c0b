import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { fence } from '../e2e/scenes/edits';
import { NAMES, openApp } from './scene';

const REPLY = [
  'Show me more.',
  fence('text', '@pkg/__init__.py\n@text:SHIPPING = '),
  fence('', '@shop/tax.py:1-1'),
  fence('bash', 'pytest -q "a b" > log'),
  'That is all.',
].join('\n\n');

for (const name of NAMES) {
  describe(name, () => {
    test('the reply format reaches the model once, and @asked answers what the reply requests', async (t) => {
      const { app, browser, chat, client } = await openApp(t, name);
      await browser.store({ replyFormat: true });
      t.after(() => browser.store({ replyFormat: false }));
      await chat.page.bringToFront();
      const format = (await client.block({ kind: 'edits' })).text.replace(/^.*/, '');
      app.model.replyWith(REPLY);
      await chat.pick('prices.ts');
      assert.ok((await chat.send()).texts[0].includes(format));
      await chat.replied('That is all.');

      await chat.search('asked');
      await chat.shows('.row', /^Asked for3 requests, up to/);
      assert.deepEqual(await chat.rows(), ['Asked for', 'pytest -q "a b" > log']);
      await chat.press('Enter');
      await chat.closed();
      const [answer] = (await chat.send()).texts;
      assert.match(answer, /VERSION = 1\n[^]*shop\/fees\.py:1: SHIPPING = 5\n[^]*RATE = 0\.2\n/);
      assert.doesNotMatch(answer, /EditFormat/);
    });
  });
}
