import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { withoutIds } from '../../rig/chat';
import { writeFiles } from '../../rig/files';
import { fakeWindow } from '../../rig/network/fake-window';
import { eventually, until } from '../../rig/wait';
import { block } from '../../unit/page/samples';
import { asking, asks, root } from '../scenes/asking';
import { fence } from '../scenes/edits';
import { filesFor } from '../scenes/lifetime';
import { reload, send } from '../scenes/long-task';

const request = (query) => ({ kind: 'request', query });

describe('requests', () => {
  test('each form gives what it names', async (t) => {
    const { answer } = await asking(t);
    writeFiles(root, {
      'src/cart.js':
        "const { taxOn } = require('./tax');\n\nfunction total(price) {\n  return taxOn(price);\n}\n",
    });
    const roundUp = /^File: .*src\/tax\.js\nlines: 3-5\n```javascript\nfunction roundUp/m;
    for (const [query, expected] of [
      ['src/tax.js', /^<FileContents[^]*const RATE[^]*module\.exports/],
      [`${root}/src/tax.js`, /^<FileContents/],
      ['tax.js:3-5', roundUp],
      ['src/user/', /^<FileContents[^]*const user/],
      ['#roundUp', roundUp],
      ['src/tax.js#roundUp', roundUp],
      ['#RATE', /lines: 1-1\n```javascript\nconst RATE = 0\.2;\n```/],
      ['refs:taxOn', /function taxOn[^]*function total/],
      ['re:^const (user|order)', /2 matching lines in 2 files/],
      ['text:password', /config\.yml:2: password: \[masked\]\n/],
      ['find:round the tax up', /```text\nsrc\/tax\.js\n(?:[\w/.]+\n)*```/],
      ['tree:src', /^<FileTree[^]*── cart\.js/],
      ['tree:.', /^<FileTree[^]*── many\.txt/],
      ['diff', /^<GitDiff[^]*\+ {2}return taxOn\(price\);/],
      ['problems', /Nothing for @problems\nVS Code reports no errors or warnings\.\n/],
      ['src/tax.js:90-99', /Nothing for .*\nsrc\/tax\.js has only 11 lines\.\n/],
      ['re:(', /Nothing for .*\nThat is not a valid pattern/],
      ['text:private plan', /Nothing for .*\nNo line matches\.\n/],
      ['index.js', /Nothing for .*\n2 files fit that, such as src\/order\/index\.js, src\/user\/index\.js\./],
      ['src/tx.js', /Nothing for/],
      ['#round', /Nothing for/],
      ['#roundup', /Nothing for/],
    ] as const) {
      assert.match(await answer(query), expected, query);
    }
  });

  test('a name that only a language server knows is found too, if it is exact', async (t) => {
    const { answer } = await asking(t);
    writeFiles(root, { 'src/shape.ts': 'export class Shape {\n  private corners = 4;\n}\n' });
    await eventually(async () => assert.match(await answer('src/shape.ts#corners'), /lines: 2-2\n/));
    assert.match(await answer('src/shape.ts#corner'), /Nothing for/);
  });

  test('an absent, an ignored, a credential and an outside file get the same answer', async (t) => {
    const { client } = await asking(t);
    filesFor(t, root, { 'local.js': 'function hidden() {}\n' });
    for (const form of ['_', '_:1-1', '_#hidden', 'tree:_']) {
      const answers = new Set();
      for (const path of [
        'absent.js',
        'local.js',
        'private/plan.md',
        'private/',
        '.env',
        '.git/config',
        '/etc/passwd',
        '../a.js',
      ]) {
        const source = request(form.replace('_', path));
        const { text, leftOut, files } = await client.block(source);
        const [{ tokens, reason }] = (await client.ask('describe_requests', { sources: [source] })).answers;
        answers.add(JSON.stringify([withoutIds(text), leftOut, files, tokens, reason]).replaceAll(path, '_'));
      }
      assert.equal(answers.size, 1, [...answers].join('\n'));
    }
  });

  test('no search tests a guess at a masked secret, and none is run in an ignored folder', async (t) => {
    const { client, answer } = await asking(t);
    const guess = async (start) =>
      withoutIds(await answer(`re:password: (${start}|\\[masked)`)).replace(start, '_');
    assert.equal(await guess('tul'), await guess('xyz'));
    const { text } = await client.block({ ...request('text:plan'), within: ['private'] });
    assert.match(text, /does not exist, or may not be shared/);
  });

  test('a conversation whose project has closed is answered from no other', async (t) => {
    const { chat, code } = await asking(t);
    const other = await fakeWindow((await code.port()) + 1);
    t.after(() => other.stop());
    await until(() => other.received('register_active_target').length > 0);
    const sample = block('a.ts');
    const holds = { roots: [], madeAt: 0 };
    const params = {
      block: { ...sample, metadata: { ...sample.metadata, windowId: 'gone' }, holds },
      timeoutMs: 60_000,
    };
    other.send({ id: 'sent', method: 'insert_block', params });
    await chat.hasChips('a.ts');
    await send(chat);
    await chat.reply(asks('@src/tax.js'));
    await chat.type('@asked\n');
    await chat.toast('project is not open');
  });

  test('a conversation whose record cannot be read is answered from no project', async (t) => {
    const { browser, chat } = await asking(t);
    await chat.reply(asks('@src/tax.js'));
    const worker = browser.context.serviceWorkers().at(-1);
    await worker.evaluate(`navigator.locks.request = () => Promise.reject(new Error('Broken.')); 0`);
    try {
      await chat.type('@asked\n');
      await chat.toast('project could not be looked up');
      assert.deepEqual(await chat.chips(), []);
    } finally {
      await worker.evaluate('delete navigator.locks.request');
    }
  });

  test('the menu’s row lies just above the highlight, and its size tells nothing of what a search would find', async (t) => {
    const { chat } = await asking(t);
    const rows = [];
    for (const word of ['pebble', 'nowhere']) {
      await chat.reply(asks('@src/tax.js', `@text:${word}`, '@.env'));
      await chat.search('');
      rows.push((await chat.shows('.row', /^Asked for.*tokens/)).replace(word, '_'));
      const labels = await chat.rows();
      assert.deepEqual(labels.slice(0, 2), ['Asked for', await chat.active()]);
      await chat.clear();
      await reload(chat);
    }
    assert.match(
      rows[0],
      /3 requests, up to ~15k tokens.*src\/tax\.js +· +text:_ +· +\.env \(cannot be given\)/,
    );
    assert.equal(rows[0], rows[1]);
  });

  test('→ lists the parts, of which one that was sent is marked and still given', async (t) => {
    const { chat } = await asking(t);
    await chat.pick('tax.js');
    await chat.pick('text:pebble 7');
    await send(chat);
    await chat.reply(asks('@src/tax.js:3-5', '@src/cart.js', '@#total'));
    await chat.search('asked');
    await chat.shows('.row', 'src/tax.js (3-5) (sent)');
    await chat.press('ArrowRight');
    await chat.shows('header', 'Asked for in the last reply');
    assert.deepEqual(await chat.rows(), ['src/tax.js (3-5)', 'src/cart.js', '#total', 'Add all 3']);
    assert.deepEqual(await chat.texts('.row .badge'), ['sent']);
    await chat.click('.row', 'tax.js');
    await chat.click('.row', '#total');
    await chat.press('Enter');
    await chat.hasChips('tax.js (3-5)', '#total');
    await send(chat);

    await chat.reply(asks('@#total'));
    await chat.search('asked');
    await chat.shows('.row', '#total (sent before)');
  });

  test('twenty requests are taken, and the model is told of the rest', async (t) => {
    const { chat } = await asking(t);
    await chat.reply(asks(...Array.from({ length: 23 }, (_, at) => `@many.txt:${at + 1}`)));
    await chat.type('@asked\n');
    await eventually(async () => assert.match(await chat.text(), /ask again for the 3 requests/));
    assert.equal((await chat.text()).match(/^pebble \d+$/gm).length, 20);
  });

  test('decorators are no requests, and @asked with none does not send the message', async (t) => {
    const { chat } = await asking(t);
    await chat.reply(`${fence('python', '@functools.cache\ndef f(): ...')}\n\n${fence('java', '@Override')}`);
    await chat.search('');
    await chat.shows('.row', 'Apply Last Reply');
    assert.ok(!(await chat.rows()).includes('Asked for'));
    await chat.type('asked\n');
    await chat.toast('The last reply asks for no code');
    assert.deepEqual(await chat.sent(), []);
  });

  test('a search is headed by its list, which is also what a plain grep gets', async (t) => {
    const { chat, client } = await asking(t);
    const { text, leftOut } = await client.block({ kind: 'lines', query: 'text:pebble' });
    assert.match(text, /\n200 of 230 matching lines in 1 file\.\n/);
    assert.equal(text.match(/^many\.txt:\d+: pebble \d+$/gm).length, 200);
    assert.equal(leftOut[0].reason, 'without 30 more matching lines');

    await chat.search('text:taxOn');
    assert.deepEqual((await chat.rows()).slice(0, 2), ['All 7 matching lines', 'All matching files']);
    await chat.click('.row', 'All 7');
    await chat.hasChips('Edit Format', 'text:taxOn');
    await chat.clear();

    await chat.reply(fence('bash', 'grep -rn "taxOn(" src/'));
    await chat.pick('asked');
    assert.match(await chat.text(), /Search: text:taxOn\( in src\n2 matching lines in 2 files\./);
  });

  test('requests go only to the project that the conversation is about', async (t) => {
    const { chat, code } = await asking(t);
    await chat.pick('cart.js');
    await send(chat);
    const other = await fakeWindow((await code.port()) + 1);
    t.after(() => other.stop());
    Object.assign(other.workspace, {
      focusedAt: Date.now() + 1e6,
      folders: [{ uri: 'file:///other', name: 'other' }],
    });
    await until(() => other.received('register_active_target').length > 0);
    await chat.reply(asks('@src/tax.js'));
    await chat.pick('asked');
    await chat.hasChips('tax.js');
    assert.deepEqual(other.received('describe_requests'), []);
  });

  test('a script in the page can send no file and run no command', async (t) => {
    const { chat, box } = await asking(t, 'https://aistudio.google.com/');
    await chat.reply(asks('@src/tax.js', '@run:touch owned'));
    const attack = (text) =>
      chat.page.evaluate(`{
        const composer = document.querySelector('[data-composer]');
        for (const letter of ${JSON.stringify(text)}) {
          composer.dispatchEvent(new InputEvent('beforeinput', { data: letter, inputType: 'insertText', bubbles: true }));
          document.execCommand('insertText', false, letter);
        }
        for (const key of ['ArrowUp', 'Tab', 'ArrowUp', 'ArrowRight', 'Tab']) {
          composer.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true, cancelable: true }));
        }
        for (let y = 0; y < innerHeight; y += 10) document.elementFromPoint(innerWidth / 2, y).closest('context-bridge')?.click();
      }`);
    await attack('@asked');
    assert.equal(await chat.isOpen(), false);
    await chat.clear();

    await chat.search('');
    await chat.shows('.row', /^Asked for.*tokens/);
    const active = await chat.active();
    await attack('');
    assert.equal(await chat.active(), active);
    await chat.type('cart.js\n');
    await chat.hasChips('Edit Format', 'cart.js');
    assert.equal(await box.count(), 0);
  });
});
