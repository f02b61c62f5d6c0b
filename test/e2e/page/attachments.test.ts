import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { openSite } from '../scenes/any-site';

/** Attaches two.txt in a page that answers with the first of `views`, and with the next when an animation ends. */
async function attachShowing(t, ...views) {
  const { chat } = await openSite(t, 'https://chatgpt.com/');
  await chat.page.evaluate((htmls) => {
    const input = document.querySelector('input');
    const row = document.querySelector('#attachments');
    input.onchange = async () => {
      const [{ name }] = input.files;
      input.value = '';
      for (const [at, html] of htmls.entries()) {
        if (at > 0) await document.body.animate([], 400).finished;
        row.innerHTML = html.replace('NAME', name);
      }
    };
  }, views);
  await chat.search('two');
  await chat.press('Alt+Enter');
  return chat;
}

describe('an attachment', () => {
  const UPLOADING = '<div><span>NAME</span><progress></progress></div>';
  const HINT = '<p>Only text is read from files.</p>';

  for (const [shown, views, words] of [
    ['its name beside a refusal', ['<div><b>NAME</b><b>Unsupported file type</b></div>'], 'was not attached'],
    [
      'its upload, and then a failure',
      [UPLOADING, '<div role="alert">Upload failed</div>'],
      'was not attached',
    ],
    ['its name in a sentence that we cannot read', ['<p>不支持的文件类型：NAME</p>'], 'could not confirm'],
  ] as const) {
    test(`gets no chip where the page shows ${shown}`, async (t) => {
      const chat = await attachShowing(t, ...views);
      await chat.toast(words);
      assert.deepEqual(await chat.chips(), []);
    });
  }

  test('gets its chip after a hint and an upload', async (t) => {
    const chat = await attachShowing(t, HINT, HINT + UPLOADING, `${HINT}<div><span>NAME</span></div>`);
    await chat.hasChips('two.txt');
    assert.deepEqual(await chat.texts('.toast'), []);
  });

  test('loses its chip when its name moves from a row above the box into the conversation', async (t) => {
    const { chat } = await openSite(t, 'https://chat.deepseek.com/');
    await chat.page.evaluate(() => {
      const row = document.querySelector('#attachments');
      document.querySelector('#frame').before(row);
      const conversation = document.querySelector('#conversation');
      document.addEventListener('keydown', () => conversation.append(row.textContent), true);
    });
    await chat.search('two');
    await chat.press('Alt+Enter');
    await chat.hasChips('two.txt');
    await chat.closed();
    await chat.press('Enter');
    await chat.hasChips();
    assert.match(await chat.page.locator('#conversation').textContent(), /two-txt/);
  });
});
