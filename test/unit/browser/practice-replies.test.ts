import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { replyTo, SAMPLE_NAME } from '../../../src-chrome/popup/practice-replies';
import { formatBlock, formatSection } from '../../../src-shared/block/format';
import { project } from '../../rig/files';
import { SAMPLE_FILES } from '../../tools/start/sample';
import { fence, outcomeOf } from '../vscode/apply/samples';

const CART = SAMPLE_FILES['src/cart.js'];
const NOTE = 'context-bridge-practice.md';

const blockOf = (path, text) =>
  formatBlock('FileContents', 'a1', [formatSection({ header: [`File: ${path}`], language: 'js', text })]);
const fromSample = (name, text = SAMPLE_FILES[name]) => blockOf(`C:/Temp/${SAMPLE_NAME}/${name}`, text);

function editsFor(texts, files) {
  const { words, diff } = replyTo(texts);
  return outcomeOf(`${words}\n\n${diff ? fence('diff', diff) : ''}`, files);
}

function passesItsTest(files) {
  const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
  return spawnSync(process.execPath, ['--test'], { cwd: project(files), env }).status === 0;
}

test('the sample’s test fails, and passes once the scripted reply is applied', async () => {
  const edits = await editsFor([`Why 13?\n${fromSample('src/cart.js')}\n`], SAMPLE_FILES);
  assert.deepEqual(Object.keys(edits), ['src/cart.js']);
  assert.equal(passesItsTest(SAMPLE_FILES), false);
  assert.equal(passesItsTest({ ...SAMPLE_FILES, ...edits }), true);
});

test('a search or a test run of the user’s own project gets no edit to a cart', () => {
  const own = (header, text) =>
    formatBlock('TerminalOutput', 'a1', [formatSection({ header, language: 'text', text })]);
  for (const text of [
    own(['Search: text:total('], 'src/cart.js:2: total(items)'),
    own(['Command: npm test', 'Directory: /home/shop', 'Result: exit code 1'], 'not ok'),
  ]) {
    assert.doesNotMatch(replyTo([text]).diff, /cart/);
  }
  const ran = (code) =>
    own(['Command: npm test', `Directory: /tmp/${SAMPLE_NAME}`, `Result: exit code ${code}`], '');
  assert.match(replyTo([ran(0)]).words, /passes/);
  assert.match(replyTo([ran(1)]).diff, /item\.quantity/);
});

test('the cart is found in an attachment, beside other files', () => {
  const texts = [`Attached as cart.js:\n${fromSample('src/cart.js')}`, fromSample('README.md')];
  assert.match(replyTo(texts).diff, /item\.quantity/);
});

test('no edit is proposed for words alone, for another file of the sample, or for a cart that is fixed', () => {
  const fixed = CART.replace('item.price', 'item.price * item.quantity');
  for (const [text, expected] of [
    [CART, /holds no code/],
    [fromSample('src/receipt.js'), /Type @cart/],
    [fromSample('src/cart.js', fixed), /the whole loop/],
  ] as const) {
    const { words, diff } = replyTo([text]);
    assert.match(words, expected);
    assert.equal(diff, undefined);
  }
});

test('the user’s own project gets only a new file, even when it has the sample’s cart', async () => {
  const edits = await editsFor([blockOf('/home/shop/src/cart.js', CART)], SAMPLE_FILES);
  assert.deepEqual(Object.keys(edits), [NOTE]);
  assert.match(edits[NOTE], /^This file came from/);
});

test('the new file never replaces one of the same name', async () => {
  const edits = await editsFor([blockOf('/home/shop/a.js', 'a\n')], { [NOTE]: 'My own notes\n' });
  assert.match(edits[NOTE], /^refused: /);
});
