import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { eventually } from '../../rig/wait';
import { send } from '../scenes/long-task';
import { openChat, sharedBrowser } from '../scenes/shared-browser';
import { sharedWindow, TRACE } from '../scenes/shop';

const cleanBrowser = sharedBrowser(sharedWindow);
const SUGGESTED = 'Suggested for your message';

async function chatWith(t, clipboard, url = 'https://chat.deepseek.com/') {
  const chat = await openChat(await cleanBrowser(t), url);
  await chat.page.evaluate((text) => navigator.clipboard.writeText(text), clipboard);
  return chat;
}

describe('finding files', () => {
  test('takes four keys from a pasted stack trace to its file, and does not suggest that again', async (t) => {
    const chat = await chatWith(t, TRACE);
    await chat.press('Control+v', '@');
    await chat.shows('.group', SUGGESTED);
    assert.equal(await chat.active(), 'File Tree');
    // Above a reason, only a refusal has the colour of a warning.
    await chat.shows('[role=group] .size', 'tokens');
    const [estimate, reason] = await chat.inUi((ui) =>
      ['.size', '.reason'].map((part) => getComputedStyle(ui.querySelector(`[role=group] ${part}`)).color),
    );
    assert.equal(estimate, reason);
    await chat.press('ArrowUp', 'Enter');
    await chat.hasChips('invoice.py');
    assert.ok((await send(chat)).endsWith(`</FileContents>\n${TRACE}`));

    await chat.type('Does handle() pass render_invoice an order? @');
    await chat.shows('.group', SUGGESTED);
    const suggested = await chat.texts('[role=group] .label');
    assert.deepEqual([suggested.at(-1), suggested.includes('invoice.py')], ['app.py', false]);
  });

  for (const url of ['https://chat.deepseek.com/', 'https://chatgpt.com/', 'https://www.perplexity.ai/']) {
    test(`searches for what is pasted after @find:, and one row takes the first five, at ${url}`, async (t) => {
      const chat = await chatWith(t, `${TRACE}in applyDiscount`, url);
      await chat.search('find:');
      await chat.note('Type a question');
      await chat.press('Control+v');
      await chat.shows('.row', 'in the trace, line 2');
      assert.equal(await chat.active(), 'invoice.py');
      await chat.holds(`@find:${TRACE}in applyDiscount`);
      const [, ...firstFive] = (await chat.rows()).slice(0, 6);
      await chat.press('ArrowUp', 'Enter');
      await chat.closed();
      const names = (await chat.text()).match(/(?<=^File: .*\/)[^/\n]+$/gm);
      assert.deepEqual([names, names.length], [firstFive, 5]);
      assert.ok((await chat.text()).endsWith(`</FileContents>\n${TRACE}in applyDiscount`));
    });
  }

  test('@find: alone searches the words that are there, and a bare @ suggests its first file', async (t) => {
    const report =
      'The coupon is taken off twice\nWe need a regression test: test_app.py passes, and the discount is wrong.\n';
    const chat = await chatWith(t, report);
    await chat.press('Control+v');
    await chat.search(`find:`);
    await chat.shows('.row', 'test_app.py');
    const first = await chat.active();
    assert.doesNotMatch(first, /test/);
    await chat.press(...Array('find:'.length).fill('Backspace'));
    await chat.shows('.group', SUGGESTED);
    assert.equal((await chat.texts('[role=group] .label')).at(-1), first);
    await chat.shows('.hint', '@find: for files that fit your words');
    await chat.type('find:\n');
    await chat.hasChips(first);
    assert.ok((await chat.text()).endsWith(`</FileContents>\n${report}`));
  });

  test('reaches a file’s test and imports with one key, and all matching files with one row', async (t) => {
    const chat = await chatWith(t, '');
    await chat.search('server/app.py');
    await chat.press('ArrowRight');
    await chat.shows('.panel header', 'With app.py');
    assert.deepEqual(await chat.rows(), [
      'Add all 5',
      'app.py',
      'test_app.py',
      '__init__.py',
      'invoice.py',
      'mail.py',
    ]);
    await chat.clear();
    await chat.search('text:render_invoice');
    assert.deepEqual(
      [await chat.rows(), await chat.active()],
      [['All 2 matching lines', 'All matching files', 'invoice.py:1', 'app.py:7'], 'invoice.py:1'],
    );
    await chat.press('ArrowUp', 'Enter');
    await chat.hasChips('text:render_invoice');
    await chat.closed();
    await chat.pick('src/*.ts,!legacy.ts');
    await chat.hasChips('text:render_invoice', 'src/*.ts,!legacy.ts');
  });

  test('offers the lines and the function that a reply names', async (t) => {
    const chat = await chatWith(t, '', 'https://aistudio.google.com/');
    await chat.reply('Show me `src/price.ts:4-6` and `rateOf()`.');
    await chat.search('');
    await chat.shows('[role=group] .row', 'price.ts');
    await eventually(async () =>
      assert.deepEqual(await chat.texts('[role=group] .label'), ['Lines and functions', 'price.ts']),
    );
    await chat.click('.row', 'Lines and functions');
    await chat.shows('.row', 'Add both');
    assert.deepEqual(await chat.rows(), ['price.ts (4-6)', 'rateOf', 'Add both']);
    await chat.press('Enter', 'ArrowUp', 'Enter');
    await chat.hasChips('price.ts (4-6)', 'coupons.ts (1-4)');
    assert.deepEqual(await chat.sent(), []);
  });
});
