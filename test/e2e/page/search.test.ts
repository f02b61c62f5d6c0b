import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { eventually, until } from '../../rig/wait';
import { demoChat, fileBlock, root } from '../scenes/demo';

describe('search', () => {
  test('marks the matched letters, and shows parents and estimates', async (t) => {
    const { chat } = await demoChat(t);
    await chat.search('service');
    assert.deepEqual(await chat.texts('.row mark'), ['service', 'service']);
    assert.deepEqual(await chat.texts('.row .parent'), ['src/user', 'src/order']);
    await chat.shows('.row .size', /^~\d+ tokens$/);
  });

  test('a folder’s row has an estimate too', async (t) => {
    const { chat } = await demoChat(t);
    await chat.search('src/user/');
    await chat.shows('.row[aria-selected="true"]', /^user\/.*~3 tokens/);
  });

  test('a live source is found by its label', async (t) => {
    const { chat } = await demoChat(t);
    await chat.search('debugger');
    assert.equal(await chat.active(), 'Debugger');
  });

  test('marked results go in together, and namesakes are told apart on their chips', async (t) => {
    const { chat } = await demoChat(t);
    await chat.search('service');
    await chat.press('Shift+ArrowDown', 'Control+Space', 'Enter');
    await chat.hasChips('user/service.py', 'order/service.py');
    assert.match(await chat.text(), /\nuser\/service\.py, order\/service\.py $/);
  });

  test('a folder goes in whole, and its chip lets a left-out entry be added after all', async (t) => {
    const { chat } = await demoChat(t);
    await chat.pick('src/');
    await chat.hasChips('src/');
    assert.doesNotMatch(await chat.text(), /generated/);
    await chat.shows('.caveat', '1 left out');
    await chat.click('.chip .open');
    await chat.shows('.fact', 'src/gen/ignored by "src/gen/" in .gitignore');
    await chat.shows('.details pre', 'export const app = 1;');
    await chat.click('button', 'Add src/gen/');
    await chat.hasChips('src/', 'gen/');
    assert.match(await chat.text(), /generated/);
  });

  test('a folder can be browsed, with breadcrumbs and ticks that last across folders', async (t) => {
    const { chat } = await demoChat(t);
    await chat.search('src/');
    await chat.press('ArrowRight');
    await eventually(async () => assert.deepEqual(await chat.texts('.crumb'), ['project', 'src']));
    assert.deepEqual((await chat.rows()).slice(0, 3), ['order/', 'user/', 'app.ts']);
    await chat.click('.row', 'app.ts');
    await chat.press('ArrowUp', 'ArrowRight');
    await chat.shows('.crumb', 'user');
    await chat.press('Space', 'ArrowLeft');
    await chat.shows('.row[aria-checked="true"]', 'app.ts');
    await chat.click('.crumb', 'project');
    await chat.shows('.row', 'README.md');
    await chat.press('Enter');
    await chat.hasChips('app.ts', 'service.py');
    assert.doesNotMatch(await chat.text(), /@src/);
  });

  test('an ignored file is found by its exact path alone, and marked', async (t) => {
    const { chat } = await demoChat(t);
    await chat.search('secret-notes');
    assert.deepEqual(await chat.rows(), []);
    await chat.type('.txt');
    await chat.shows('.row .badge', 'ignored');
    await chat.press('Enter');
    await chat.holds(`${fileBlock('secret-notes.txt', 'plaintext', 'ignored words\n')}secret-notes.txt `);
  });

  test('@path:10-12 inserts those lines once, however often they are named', async (t) => {
    const { chat } = await demoChat(t);
    await chat.pick('numbers:10-12');
    await chat.pick('numbers:10-12');
    const header = `File: ${root}/numbers.txt\nlines: 10-12`;
    await chat.holds(
      `<CodeSnippet>\n${header}\n\`\`\`plaintext\nline 10\nline 11\nline 12\n\`\`\`\n</CodeSnippet>\n` +
        'numbers.txt:10-12 '.repeat(2),
    );
  });

  test('@#name and @path# give a symbol’s whole body', async (t) => {
    const { chat, client } = await demoChat(t);
    await until(async () => (await client.search('#area')).length, 60_000);
    await chat.pick('#area');
    assert.match(
      await chat.text(),
      /lines: 1-4\n```typescript\nexport function area[^]*return product;\n}\n```/,
    );
    await chat.search('shapes#');
    assert.deepEqual(await chat.rows(), ['area', 'Circle', 'grow']);
    await chat.press('ArrowDown', 'Enter');
    await chat.hasChips('shapes.ts (1-4)', 'shapes.ts (6-10)');
    await chat.closed();
    assert.match(await chat.text(), /\narea Circle $/);
    await chat.search('numbers#');
    await chat.note('language server');
  });

  test('@text: and @re: show each line, and insert its surroundings or the whole file', async (t) => {
    const { chat } = await demoChat(t);
    await chat.search('text:line 30');
    assert.deepEqual(await chat.texts('.row code'), ['line 30']);
    await chat.press('Enter');
    await chat.hasChips('numbers.txt (20-40)');
    await chat.search('re:ne+dle.in');
    assert.deepEqual(await chat.rows(), ['shapes.ts:8']);
    await chat.press('ArrowRight');
    await chat.hasChips('numbers.txt (20-40)', 'shapes.ts');
    await chat.search('re:(a');
    await chat.note('not a valid pattern');
  });

  test('what the last reply names is offered, never preselected, and never an ignored or credential file', async (t) => {
    const { chat } = await demoChat(t);
    await chat.pick('README');
    await chat.page.evaluate(() =>
      window.chat.reply(
        'Show me `src/app.ts`, shapes.ts:3, README.md, `.env`, secret-notes.txt, no/such.ts and @activity.',
      ),
    );
    await chat.search('');
    await chat.shows('.group', 'Mentioned in the last reply');
    assert.deepEqual(await chat.texts('[role=group] .row .label'), [
      'app.ts',
      'shapes.ts',
      'Activity',
      'Add all 3',
    ]);
    assert.equal(await chat.active(), 'Active File');
    await chat.press('ArrowUp', 'Enter');
    await chat.hasChips('README.md', 'app.ts', 'shapes.ts', 'Activity');
  });
});
