import assert from 'node:assert/strict';
import { test } from 'node:test';
import { writeFiles } from '../../rig/files';
import { eventually } from '../../rig/wait';
import { editOf, fence } from '../scenes/edits';
import { edit, lasting, root, sendPicks, sinceSays, trim } from '../scenes/lasting';
import { send } from '../scenes/long-task';
import { headersOf } from '../scenes/model';

const NOTHING = 'Nothing has changed since it was sent';
const commandsIn = (text) => text.match(/(?<=^Command: ).*/gm);
const spelling = (line) => editOf('src/cart.txt', `cart has this on line ${line}`, `spelled out ${line}`);

test('one line says what became of the edits, and says it once', async (t) => {
  const scene = await lasting(t);
  const { chat } = scene;
  await sendPicks(chat, 'cart');
  async function isTold(fate, files) {
    const text = await sendPicks(chat, 'since');
    assert.deepEqual(
      [/ were (.*) \(src\/cart.txt\)\.$/m.exec(text)?.[1], headersOf(text, root).length],
      [fate, files],
    );
    assert.equal(await sinceSays(chat), NOTHING);
  }
  await scene.review(spelling(20));
  await isTold('still undecided', 0);
  await scene.discard();
  await isTold('discarded', 0);
  await scene.review(spelling(21));
  await scene.accept();
  await isTold('accepted', 1);
  edit('src/cart.txt', 'spelled out 21', 'my own 21');
  await isTold('changed by me', 1);
  await scene.review(spelling(22));
  await scene.accept();
  await scene.undo();
  edit('src/cart.txt', 'line 5\n', 'line five\n');
  await isTold('undone', 1);

  await scene.review(spelling(23));
  await scene.discard();
  await scene.restartVsCode();
  await isTold('discarded', 0);
  await scene.restartVsCode();
  assert.equal(await sinceSays(chat), NOTHING);
});

test('a command is sent once, by @terminal or by @since, and again to another conversation', async (t) => {
  const scene = await lasting(t);
  const { chat } = scene;
  await scene.run('echo one');
  await scene.run('echo two');
  assert.deepEqual(commandsIn(await sendPicks(chat, 'terminal')), ['echo one', 'echo two']);
  await scene.run('echo three');
  assert.equal(await sinceSays(chat), '1 command');
  assert.deepEqual(commandsIn(await sendPicks(chat, 'since')), ['echo three']);
  await scene.run('echo four');
  const third = await sendPicks(chat, 'terminal');
  assert.deepEqual(commandsIn(third), ['echo four']);
  assert.match(third, /^Left out: 3 commands, already sent/m);
  await chat.reply(fence('text', '@terminal'));
  await chat.type('@asked');
  await chat.shows('.row', '1 request');
  await chat.press('Enter');
  assert.match(await send(chat), /^Nothing for @terminal\nEvery recent command was already sent/m);
  await chat.type('@terminal\n');
  await chat.toast('Every recent command was already sent');
  assert.equal(commandsIn(await sendPicks(await scene.open('c/8'), 'terminal')).length, 4);
});

test('an error is told when it is new, and in a file that the conversation has', async (t) => {
  const { chat, code } = await lasting(t);
  const client = await code.connect();
  t.after(() => client.close());
  const problemsMatch = (pattern) =>
    eventually(async () => assert.match((await client.block({ kind: 'problems' })).text, pattern));
  await code.openFile('data.json');
  await problemsMatch(/Property expected/);
  await sendPicks(chat, 'data.json');
  assert.equal(await sinceSays(chat), NOTHING);
  await code.openFile('sums.js', '1:1');
  await code.page.keyboard.insertText('let = = 1;\n');
  await problemsMatch(/sums\.js/);
  await code.openFile('data.json', '3:12');
  await code.page.keyboard.insertText(' "x": 1');
  await problemsMatch(/Expected comma/);
  assert.equal(await sinceSays(chat), '1 file, 1 new error');
  const text = await sendPicks(chat, 'since');
  assert.match(
    text,
    /^New errors in the files that you have:\nFile: .*data.json\n```text\n3:13 error: Expected comma.*\n```/m,
  );
  assert.doesNotMatch(text, /Property expected|sums/);
  assert.equal(await sinceSays(chat), NOTHING);
});

test('a block that was trimmed does not count, and what was cut is never sent after it', async (t) => {
  const { chat } = await lasting(t);
  await chat.pick('cart');
  await chat.pick('tax');
  await trim(chat, /tax has this on line 3\n/);
  await send(chat);
  await chat.search('txt');
  await chat.shows('.row', /^cart.txtsrcsent/);
  await chat.shows('.row', /^tax.txtsrc(?!sent)/);
  await chat.clear();
  for (const round of [5, 6]) {
    for (const name of ['cart', 'tax']) edit(`src/${name}.txt`, `line ${round}\n`, 'edited\n');
    const text = await sendPicks(chat, 'since');
    assert.deepEqual(headersOf(text, root), ['src/cart.txt (changed)']);
    assert.match(text, /^src\/tax.txt: its block was edited by hand before it was sent$/m);
    assert.doesNotMatch(text, /This is all that/);
  }
});

test('a file whose message is deleted goes whole, and where no tag shows, a patch names its block', async (t) => {
  const scene = await lasting(t);
  for (const [at, address] of ['c/7', 'c/8?tagless'].entries()) {
    const chat = await scene.open(address);
    const [, id] = /id="(.*?)"/.exec(await sendPicks(chat, 'cart'));
    await sendPicks(chat, 'tax');
    await chat.page
      .locator('article.user')
      .first()
      .evaluate((message) => message.remove());
    for (const name of ['cart', 'tax']) edit(`src/${name}.txt`, `line ${at + 5}\n`, 'edited\n');
    const text = await sendPicks(chat, 'changes');
    const start = at === 0 ? 'This is all of it now:' : `The patch starts from block ${id}.`;
    assert.ok(text.includes(`cart.txt (changed)\n${start}\n`), text);
    assert.match(text, /tax.txt \(changed\)\nThe patch starts from block/);
  }
});

test('a follow-up whose message is deleted is told again', async (t) => {
  const { chat } = await lasting(t);
  await sendPicks(chat, 'src/');
  edit('src/cart.txt', 'line 5\n', 'edited\n');
  writeFiles(root, { 'src/new.txt': 'new\n' });
  const told = headersOf(await sendPicks(chat, 'since'), root);
  assert.equal(await sinceSays(chat), NOTHING);
  await chat.page
    .locator('article.user')
    .last()
    .evaluate((message) => message.remove());
  assert.deepEqual(headersOf(await sendPicks(chat, 'since'), root), told);
  assert.equal(await sinceSays(chat), NOTHING);
});

test('what the reply mentions is offered only if the model lacks it, and with its size', async (t) => {
  const scene = await lasting(t);
  const { chat } = scene;
  await sendPicks(chat, 'sums.js:1-3', 'cart');
  const edits = `${spelling(20)}\n\n${editOf('src/fees.txt', 'fees has this on line 20', 'waived')}`;
  const prose =
    'I kept `total()`. Show me `half()`, `notes.txt`, `src/tax.txt` and @diff, or try `grep -rn fee src/`.';
  await scene.review(`${edits}\n\n${prose}`);
  await scene.accept();
  await chat.search('');
  const mentioned = async () => {
    const rows = await chat.texts('.row');
    return rows.slice(
      0,
      rows.findIndex((row) => row.startsWith('Apply Last Reply')),
    );
  };
  const sized = async () => (await mentioned()).map((row) => row.replace(/~\d+ tokens$/, ' (size)'));
  const expected = ['notes.txt', 'tax.txtsrc', 'Git DiffUncommitted changes', 'Add all 3'].map(
    (row) => `${row} (size)`,
  );
  await eventually(async () =>
    assert.deepEqual(await sized(), ['Lines and functionshalfFind →', ...expected]),
  );
  await chat.click('.row', 'Lines and functions');
  await chat.shows('.row', /^half.*~\d+ tokens$/);
});
