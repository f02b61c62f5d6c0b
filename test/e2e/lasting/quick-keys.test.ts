import assert from 'node:assert/strict';
import { test } from 'node:test';
import { edit, lasting, sendPicks } from '../scenes/lasting';

/** Gives a function that tells each different list of rows that was drawn from now on. */
async function watchRows(chat) {
  await chat.inUi((root) => {
    const drawn = (window.drawn = new Set());
    new MutationObserver(() => {
      const labels = [...root.querySelectorAll('.row .label')].map(({ textContent }) => textContent);
      if (labels.length > 0) drawn.add(labels.join());
    }).observe(root, { childList: true, subtree: true });
  });
  return () => chat.page.evaluate(() => [...window.drawn]);
}

/** Types the query and the keys, first waiting for the row that they should lead to, and then with no pause. */
async function picksEitherWay(chat, query, keys, label) {
  await chat.search(query);
  await chat.shows('.row', label);
  await chat.press(...keys, 'Enter');
  await chat.hasChips(label);
  await chat.clear();
  await Promise.all([...`@${query}`].map((key) => chat.press(key)));
  await Promise.all([...keys, 'Enter'].map((key) => chat.press(key)));
  await chat.hasChips(label);
  await chat.clear();
}

test('the menu is drawn once, and keys with no pause between them pick the row that slow ones do', async (t) => {
  const scene = await lasting(t);
  const { chat } = scene;
  await scene.code.openFile('notes.txt');
  await scene.run('false');
  await picksEitherWay(chat, '', ['ArrowDown'], 'Terminal');

  await sendPicks(chat, 'cart');
  edit('src/cart.txt', 'line 5\n', 'line five\n');
  await chat.reply('Show me `tax.txt`.');
  const drawn = await watchRows(chat);
  await picksEitherWay(chat, '', ['ArrowDown'], 'Since last message');
  await picksEitherWay(chat, '', ['ArrowUp'], 'tax.txt');
  assert.deepEqual(await drawn(), [
    'tax.txt,Active File,Since last message,Open Files,File Tree,Full Codebase,Git Diff,Activity',
  ]);

  await chat.search('txt');
  const [, second] = await chat.rows();
  await chat.clear();
  await picksEitherWay(chat, 'txt', ['ArrowDown'], second);
});

test('a quick ↑ waits for the files that are suggested', async (t) => {
  const { chat } = await lasting(t);
  await chat.page.keyboard.insertText('TypeError: x is undefined\n    at half (sums.js:5:3)\n');
  await Promise.all(['@', 'ArrowUp', 'Enter'].map((key) => chat.press(key)));
  await chat.hasChips('sums.js');
});
