import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { openSite } from '../scenes/any-site';
import { attachShowing } from '../scenes/attaching';

describe('an attachment', () => {
  const UPLOADING = '<div><span>NAME</span><progress></progress></div>';
  const HINT = '<p>Only text is read from files.</p>';

  for (const [shown, ...views] of [
    ['its name beside a refusal', '<div><b>NAME</b><b>Unsupported file type</b></div>'],
    ['its upload, and then a failure', UPLOADING, '<div role="alert">Upload failed</div>'],
  ]) {
    test(`gets no chip where the page shows ${shown}`, async (t) => {
      const { chat } = await openSite(t, 'https://chatgpt.com/');
      await attachShowing(chat, ...views);
      await chat.toast('was not attached');
      assert.deepEqual(await chat.chips(), []);
    });
  }

  test('gets its chip after a hint and an upload', async (t) => {
    const { chat } = await openSite(t, 'https://chatgpt.com/');
    await attachShowing(chat, HINT, HINT + UPLOADING, `${HINT}<div><span>NAME</span></div>`);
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
