import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { APPLICATIONS } from './applications';
import { FILES, NAMES, openApp } from './scene';

const offerOf = (part) => `Insert part ${part} of 2: large/`;
const linesOfLargeFiles = ({ texts }) => texts[0].match(/^[ab] \d+ .*\n/gm).join('');

/** A new conversation whose draft holds the first of two parts. */
async function splitIn(t, name) {
  const { chat } = await openApp(t, name);
  await chat.search('large/');
  await chat.press('Enter');
  await chat.click('.row', 'Split into parts');
  await chat.hasChips('large/ (part 1 of 2)');
  await chat.closed();
  return chat;
}

for (const name of NAMES) {
  describe(name, () => {
    for (const how of ['Enter', 'button']) {
      test(`a part sent by ${how} is followed by the next, and the server gets every line`, async (t) => {
        const chat = await splitIn(t, name);
        assert.equal(linesOfLargeFiles(await chat.send(how)), FILES['large/a.txt']);
        await chat.replied();
        await chat.hasChips(offerOf(2));
        await chat.click('button', offerOf(2));
        await chat.hasChips('large/ (part 2 of 2)');
        assert.equal(linesOfLargeFiles(await chat.send(how)), FILES['large/b.txt']);
        await chat.replied();
        await chat.hasChips();
      });
    }

    test('an erased part is offered again', async (t) => {
      const chat = await splitIn(t, name);
      await chat.clear();
      await chat.hasChips(offerOf(1));
      await chat.click('button', offerOf(1));
      await chat.hasChips('large/ (part 1 of 2)');
    });

    test('the next part is offered only in its own conversation', async (t) => {
      const chat = await splitIn(t, name);
      await chat.send();
      await chat.replied();
      await chat.hasChips(offerOf(2));
      await chat.newConversation();
      await chat.hasChips();
      if (!APPLICATIONS[name].reopenConversation) return;
      await chat.reopenConversation();
      await chat.hasChips(offerOf(2));
    });
  });
}
