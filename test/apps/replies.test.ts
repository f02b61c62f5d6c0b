import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { lastReply } from '../e2e/page/replies/reader';
import { eventually } from '../rig/wait';
import { NAMES, openApp } from './scene';

const CODE = [
  'def __init__(self):  # *two*   spaces',
  '',
  '    return `a` + "<b>&amp;</b> 请看 🙂"',
  '42',
  '<<<<<<< SEARCH',
].join('\n');
const LONG = Array.from({ length: 600 }, (_, n) => `const line${n} = ${n};`).join('\n');
const REPLY = [
  '## Plan',
  'Change `src/prices.ts`, and then pkg/__init__.py:',
  `\`\`\`python\n${CODE}\n\`\`\``,
  '- **one** step\n- another',
  `\`\`\`javascript\n${LONG}\n\`\`\``,
  'That is all.',
].join('\n\n');

async function ask(chat, words) {
  await chat.type(words);
  await chat.send();
}

for (const name of NAMES) {
  describe(name, () => {
    test('the last reply is read back as the model wrote it, without its reasoning', async (t) => {
      const { app, chat } = await openApp(t, name);
      assert.equal(await lastReply(chat.composer), undefined);
      await ask(chat, 'first');
      await chat.replied();
      app.model.replyWith(REPLY, { reasoning: 'Perhaps it is src/cart.ts.' });
      await chat.pick('awkward');
      await ask(chat, 'and this?');
      await chat.replied('That is all.');
      await eventually(async () =>
        assert.deepEqual(await lastReply(chat.composer), {
          markdown: REPLY,
          isStreaming: false,
          lacksLines: false,
        }),
      );
      await chat.search('');
      await chat.shows('.group', 'Mentioned in the last reply');
      assert.deepEqual(await chat.texts('[role=group] .row .label'), [
        'prices.ts',
        '__init__.py',
        'Add both',
      ]);
    });

    test('a reply is known to be streaming until it ends', async (t) => {
      const { app, chat } = await openApp(t, name);
      const goOn = app.model.replyWith('First half. Second half.', { holdAfter: 'First half.' });
      await ask(chat, 'why?');
      const reads = (markdown, isStreaming) =>
        eventually(async () =>
          assert.deepEqual(await lastReply(chat.composer), { markdown, isStreaming, lacksLines: false }),
        );
      await reads('First half.', true);
      goOn();
      await reads('First half. Second half.', false);
    });
  });
}
