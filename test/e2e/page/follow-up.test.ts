import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { git, writeFiles } from '../../rig/files';
import { delayLine } from '../../rig/network/fake-window';
import { privateRange } from '../../rig/network/ports';
import { until } from '../../rig/wait';
import { pickLarge } from '../scenes/any-site';
import { chatFor } from '../scenes/lifetime';
import { edit, longTask, reload, root, send } from '../scenes/long-task';
import { headersOf, modelOf, textsIn } from '../scenes/model';
import { confirmSet } from '../scenes/sets';

const SITE = 'https://chat.deepseek.com';

/** Waits for the row of `@changes` to say this. */
async function changesSay(chat, words) {
  await chat.search('changes');
  await chat.shows('.row', `Changed since sent${words}`);
  await chat.clear();
}

async function hasBadge(chat, name, badge) {
  await chat.search(name);
  await chat.shows(
    '.row',
    new RegExp(`^${path.basename(name)}${path.dirname(name).replace('.', '')}${badge}`),
  );
  await chat.clear();
}

async function restartWorker({ session }) {
  const states = [];
  await session.send('ServiceWorker.enable');
  session.on('ServiceWorker.workerVersionUpdated', ({ versions }) =>
    states.push(...versions.map(({ runningStatus }) => runningStatus)),
  );
  await session.send('ServiceWorker.stopAllWorkers');
  await until(() => states.includes('stopped') && states.at(-1) === 'running');
}

describe('a conversation remembers what it was sent', () => {
  test('over three messages, a reload and a restart of the worker, and another starts empty', async (t) => {
    const { browser } = await longTask(t);
    const chat = await browser.open(`${SITE}/?address`);
    const model = modelOf(root);
    await changesSay(chat, 'No file has been sent');
    await chat.pick('cart');
    await chat.pick('lib/');
    model.read(await send(chat));
    await hasBadge(chat, 'lib/money.txt', 'sent');
    await chat.type('@changes\n');
    await chat.toast('Nothing has changed since it was sent');
    assert.equal((await chat.sent()).length, 1);
    await chat.clear();
    await chat.pick('cart');
    await chat.toast('cart.txt was already sent in this conversation');
    await chat.hasChips('cart.txt');
    await chat.clear();

    edit('cart.txt', 'line 20\n', 'line twenty\n');
    edit('tax.txt', 'line 20\n', 'never sent\n');
    writeFiles(root, { 'lib/round.txt': 'round\n' });
    await hasBadge(chat, 'cart.txt', 'changed since sent');
    await chat.search('');
    await chat.shows('.row', 'Since last message2 files');
    await chat.press('ArrowDown', 'Enter');
    await chat.hasChips('Since last message');
    model.read(await send(chat));
    await hasBadge(chat, 'cart.txt', 'sent');

    await reload(chat);
    await restartWorker(chat);
    git(root, 'mv', 'lib/money.txt', 'lib/coins.txt');
    edit('cart.txt', 'line 5\n', 'line five\n');
    await chat.type('@changes\n');
    await chat.hasChips('Changes');
    const third = await send(chat);
    assert.deepEqual(headersOf(third, root), ['cart.txt (changed)', 'lib/coins.txt (renamed)']);
    assert.doesNotMatch(third, /twenty/);
    model.read(third);
    const sentFiles = Object.entries(textsIn(root)).filter(([name]) => /^(cart|lib)/.test(name));
    assert.deepEqual(model.files(), Object.fromEntries(sentFiles));
    const stored = await browser.inExtension(async () =>
      JSON.stringify([await chrome.storage.session.get(), await chrome.storage.local.get()]),
    );
    assert.match(stored, /coins\.txt/);
    assert.doesNotMatch(stored, /has this on line/);

    edit('cart.txt', 'line 6\n', 'line six\n');
    await chat.page.evaluate(() => window.chat.addLinkTo('other'));
    await chat.page.locator('[data-to=other]').click();
    await chat.clear();
    await changesSay(chat, 'No file has been sent');
    await changesSay(await browser.open(`${SITE}/c/given-1`), '1 file changed');
  });

  test('with no address, by the messages that the page shows after a reload', async (t) => {
    const { browser } = await longTask(t);
    const chat = await browser.open(`${SITE}/?history`);
    await chat.pick('cart');
    await send(chat);
    await hasBadge(chat, 'cart.txt', 'sent');
    await reload(chat);
    await hasBadge(chat, 'cart.txt', 'sent');
    await changesSay(await browser.open(`${SITE}/?history`), 'No file has been sent');
  });

  test('an attachment counts, a part once it is sent, and a draft that is erased or comes back does not', async (t) => {
    const { browser } = await longTask(t);
    const chat = await browser.open(`${SITE}/c/7`);
    await chat.pick('tax');
    await chat.press('Control+a', 'Backspace');
    await chat.pick('money');
    const failed = await send(chat);
    await chat.page.evaluate((text) => window.chat.setText(text), failed);
    await chat.hasChips('money.txt');
    await chat.clear();
    await chat.search('cart');
    await chat.press('Alt+Enter');
    await chat.hasChips('cart.txt');
    await send(chat);
    await pickLarge(chat, 'large/');
    await chat.click('.row', 'Split into parts');
    await chat.hasChips('large/ (part 1 of 2)');
    await chat.closed();
    await chat.press('Enter');
    await chat.hasChips('Insert part 2 of 2: large/');

    for (const name of Object.keys(textsIn(root))) edit(name, 'line 9\n', 'line nine\n');
    await chat.pick('changes');
    const text = await chat.text();
    assert.deepEqual(headersOf(text, root), ['cart.txt (changed)', 'large/first.txt (changed)']);
    assert.match(text, /^\+first has this on line nine$/m);
  });

  test('after VS Code has restarted, a changed file goes whole, and Recent still works', async (t) => {
    const { browser, reopenVsCode } = await longTask(t);
    const chat = await browser.open(`${SITE}/c/7`);
    await chat.pick('cart');
    await chat.pick('lib/');
    await send(chat);
    await reopenVsCode();
    edit('cart.txt', 'line 9\n', 'line nine\n');
    writeFiles(root, { 'lib/round.txt': 'round\n' });
    await chat.pick('changes');
    const text = await send(chat);
    assert.deepEqual(headersOf(text, root), ['cart.txt (changed)', 'lib/round.txt (new)']);
    assert.match(text, /^cart has this on line 1$/m);
    edit('lib/money.txt', 'line 9\n', 'line nine\n');
    await chat.pick('changes');
    assert.match(await send(chat), /^\+money has this on line nine$/m);

    await chat.search('recent');
    await chat.shows('.row', 'Recentcart.txt, lib/');
    await chat.press(...Array('recent'.length).fill('Backspace'));
    await chat.shows('.row', 'Activity');
    assert.ok(!(await chat.rows()).includes('Recent'));

    const elsewhere = await browser.open('https://chatgpt.com/');
    await elsewhere.search('');
    await elsewhere.shows('.row', 'Recentcart.txt, lib/');
    await elsewhere.click('.row', 'Recent');
    await elsewhere.hasChips('cart.txt', 'lib/');
    assert.match(await elsewhere.text(), /cart has this on line nine/);
  });
});

test('a branch is reviewed with its files, and one of its commits is found by words', async (t) => {
  const { browser } = await longTask(t);
  git(root, 'checkout', '-B', 'rounding');
  edit('tax.txt', 'line 20\n', 'line twenty\n');
  git(root, 'commit', '-am', 'Round the tax half up');
  edit('cart.txt', 'line 20\n', 'not yet committed\n');
  const chat = await browser.open(`${SITE}/`);
  await chat.search('diff:');
  assert.equal(await chat.active(), 'Git Diff (since main)');
  await chat.press('ArrowRight');
  await chat.hasChips('Git Diff (since main) with files');
  const text = await send(chat);
  assert.deepEqual(headersOf(text, root), [
    'cart.txt (since main)',
    'tax.txt (since main)',
    'cart.txt',
    'tax.txt',
  ]);
  assert.match(text, /^\w{7} Round the tax half up$/m);
  await hasBadge(chat, 'tax.txt', 'sent');

  await chat.pick('commit:half round');
  assert.match(await chat.text(), /^Round the tax half up\n[^]*^\+tax has this on line twenty$/m);
  await chat.search('diff:nowhere');
  await chat.note('No branch, tag or commit is named like "nowhere"');
});

describe('a set', () => {
  const savedSets = () =>
    JSON.parse(fs.readFileSync(path.join(root, '.vscode/settings.json'), 'utf8'))['ctxbridge.sets'];

  async function confirm(code, files, ...answers) {
    await code.page.locator('.quick-input-widget', { hasText: `Saves ${files} in` }).waitFor();
    await confirmSet(code, ...answers);
  }

  test('is saved in one chat, from the message or from marks, and used in another', async (t) => {
    const { browser, code } = await longTask(t);
    const chat = await browser.open(`${SITE}/`);
    await chat.pick('cart');
    await chat.pick('lib/');
    const draft = await chat.text();
    await chat.search('');
    await chat.click('.row', 'Save as set');
    await chat.toast('confirm the set in VS Code’s window “shop”');
    await chat.closed();
    assert.equal(await chat.text(), draft);
    await confirm(code, 'cart.txt, lib/', 'checkout', 'Be brief.');
    await code.notification('@set:checkout');

    await chat.search('tax');
    await chat.press('Control+Space');
    await chat.click('footer button', 'Save as set');
    await confirm(code, 'tax.txt', 'rates');
    await code.notification('@set:rates');
    assert.deepEqual(savedSets(), {
      checkout: { files: ['cart.txt', 'lib/'], instructions: 'Be brief.' },
      rates: { files: ['tax.txt'] },
    });

    edit('cart.txt', 'line 9\n', 'line nine\n');
    const other = await browser.open('https://chatgpt.com/');
    await other.pick('checkout');
    await other.pick('set:ra');
    await other.hasChips('checkout', 'rates');
    assert.match(await other.text(), /money has this[^]*cart has this on line nine[^]*tax has this/);
  });

  test('of the project shows its instructions before an Enter can insert them', async (t) => {
    const { code } = await longTask(t);
    const instructions = 'Review <b>this</b>.\nSay what is missing.';
    writeFiles(root, {
      '.vscode/settings.json': JSON.stringify({ 'ctxbridge.sets': { review: { instructions } } }),
    });
    const client = await code.connect();
    t.after(() => client.close());
    await until(async () => (await client.search('set:review')).length);
    const linePort = await privateRange();
    const line = await delayLine(linePort, await code.port());
    t.after(() => line.stop());
    const { chat } = await chatFor(t, linePort, `${SITE}/`);
    await chat.search('');
    line.hold();
    await chat.type('set:review\n');
    line.flush();
    await chat.toast('Read them, then press Enter again');
    await chat.shows('.row .reason', instructions);
    await chat.holds('@set:review');
    await chat.press('Enter');
    await chat.hasChips('review');
    assert.ok((await chat.text()).includes(instructions));
  });
});
