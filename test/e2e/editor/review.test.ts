// The user's part in a review: editing its right side, suggested files, placing code by hand, and undoing.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { IS_BEFORE_1_100 } from '../../rig/editor';
import { writeFiles } from '../../rig/files';
import { eventually } from '../../rig/wait';
import { extensionHostsOf } from '../scenes/bad-disks';
import {
  create,
  LINES,
  replace,
  reviewing,
  root,
  sharedEditor,
  snapshot,
  statuses,
} from '../scenes/reviewing';

const fenced = (language, text) => `\`\`\`${language}\n${text}\`\`\`\n\n`;

const CART = `import tax

def subtotal(items):
    prices = [item.price for item in items]
    return sum(prices)

def shipping(items):
    weight = sum(item.weight for item in items)
    if weight > 20:
        return 9
    return 4

def total(items):
    return subtotal(items) + shipping(items)
`;
const COUNTED = CART.replace('item.price for', 'item.price * item.count for');

test('a reply with no format: one file suggested, one block placed by hand, one change dropped, and back', async (t) => {
  const settings = 'Shop settings\n\nThe end\n';
  const scene = await reviewing(t, { 'cart.py': CART, 'settings.txt': settings });
  const { code, button, row, choice, list, review, lists, shows, revertBlock, untilTold, undo, text } = scene;
  const before = snapshot(root);
  const proposal = await review(
    `Here is the new \`cart.py\`:\n\n${fenced('python', COUNTED.replace('return 4', 'return 5'))}` +
      `Und irgendwo noch das:\n\n${fenced('', 'Free shipping from 50\n')}`,
  );
  assert.deepEqual([statuses(proposal), proposal.unused.length], [['cart.py suggested'], 1]);
  await lists('cart.py suggested +2 −2');
  await revertBlock('return 5');
  await lists('cart.py suggested +1 −1');

  await code.openFile('settings.txt', '2:1');
  await row('Free shipping').click();
  await choice('At my cursor or selection').click();
  await shows('Free shipping from 50');
  await untilTold(() => code.command('Accept All Proposed Edits'), /settings\.txt is a suggestion/);
  assert.deepEqual(snapshot(root), before);

  await untilTold(() => button('Accept One File').click(), /to 1 file\. cart\.py is a suggestion/);
  await shows('item.price * item.count');
  await untilTold(() => button('Accept One File').click(), /to 1 file/);
  assert.equal(text('cart.py'), COUNTED);
  assert.match(text('settings.txt'), /^Shop settings\n+Free shipping from 50\n+The end\n$/);
  await list.waitFor({ state: 'hidden' });
  await undo(/to 2 files/);
  assert.deepEqual(snapshot(root), before);
});

test('what is typed on the right side is accepted as it stands, with no formatter and no question', async (t) => {
  // Only a newer VS Code can write the Greek encoding that the folder sets for SQL.
  const [greek, inBytes] = IS_BEFORE_1_100 ? ['greek.txt', '\xce\xb2\xce\xb3'] : ['greek.sql', '\xe2\xe3'];
  const files = { 'ugly.json': '{"a":1,   "b":[  \n"old"\n]}', [greek]: LINES, 'other.txt': LINES };
  const scene = await reviewing(t, files);
  const { code, page, tab, row, review, clickLine, revertBlock, lists, shows, acceptAll, text, bytes } =
    scene;
  await review(
    replace('ugly.json', '"old"', '"new"') +
      replace('other.txt', 'two', 'dropped') +
      replace('other.txt', 'four', 'kept') +
      replace('other.txt', 'six', 'by key') +
      replace(greek, 'two', 'β'),
  );
  await clickLine('"new"');
  await page.keyboard.type(' ');
  await page.keyboard.insertText(',\n2  ');
  await page.keyboard.press('Control+s');
  await lists('ugly.json ready +2 −1');
  await revertBlock('dropped');
  await clickLine('by key');
  await code.command('Drop the Change at the Cursor');
  await lists('other.txt ready +1 −1');
  await tab.and(page.locator(':not(.dirty)')).waitFor();

  await row(greek).click();
  await shows('one β three');
  await clickLine('β');
  await page.keyboard.insertText('γ');
  await acceptAll(/to 3 files/);
  assert.equal(text('ugly.json'), '{"a":1,   "b":[  \n"new" ,\n2  \n]}');
  assert.equal(text('other.txt'), LINES.replace('four', 'kept'));
  assert.equal(bytes(greek).toString('latin1'), LINES.replace('two', inBytes));
  assert.deepEqual(await page.locator('.tab .label-name').allInnerTexts(), ['ugly.json']);
});

test(
  'typing in the review saves no file of the user’s, however late the extension hears of it',
  { skip: process.platform !== 'linux' },
  async (t) => {
    const crlf = (lines) => `\uFEFF${lines.replaceAll('\n', '\r\n')}`;
    const scene = await reviewing(t, { 'crlf.txt': crlf(LINES), 'mine.txt': 'mine\n' });
    const { code, page, tab, review, clickLine, lists, acceptAll, text } = scene;
    const hosts = extensionHostsOf(await sharedEditor());
    const signal = (name) => hosts.forEach((pid) => process.kill(Number(pid), name));
    await code.openFile('mine.txt');
    await review(replace('crlf.txt', 'two', 'zwei'));
    await clickLine('zwei');
    signal('SIGSTOP');
    try {
      await page.keyboard.insertText('\né ');
      await page.locator('.tab', { hasText: 'mine.txt' }).click();
      await page.locator('.monaco-editor.focused[data-uri$="mine.txt"]').waitFor();
      await page.keyboard.insertText('unsaved ');
    } finally {
      signal('SIGCONT');
    }
    await lists('crlf.txt ready +2 −1');
    // VS Code gives the unsaved side a second tab, which moves the review's own.
    await page.locator('.tab', { hasText: 'crlf.txt' }).waitFor();
    await tab.click();
    await clickLine('é');
    await page.keyboard.insertText('\nmore ');
    await lists('crlf.txt ready +3 −1');
    await acceptAll();
    assert.deepEqual(['mine.txt', 'crlf.txt'].map(text), [
      'mine\n',
      crlf(LINES.replace('two', 'zwei\né \nmore ')),
    ]);
    assert.deepEqual(await page.locator('.tab .label-name').allInnerTexts(), ['mine.txt', 'crlf.txt']);
  },
);

test('the same reply again tries its refused files anew, unless that would undo the user’s typing', async (t) => {
  const scene = await reviewing(t, {
    'done.txt': LINES,
    'good.txt': LINES,
    'late.txt': 'other\n',
    'never.txt': 'other\n',
  });
  const { code, page, choice, review, clickLine, lists, shows, acceptAll, untilTold, undo } = scene;
  const names = ['done.txt', 'good.txt', 'late.txt', 'never.txt'];
  const again = () => review(names.map((name) => replace(name, 'two', name)).join(''));
  await again();
  await untilTold(async () => {
    await code.command('Accept One File');
    await choice('done.txt').click();
  }, /Applied/);
  writeFiles(root, { 'late.txt': LINES });
  await again();
  await lists('late.txt ready');

  await clickLine('good.txt');
  await page.keyboard.insertText(' typed\nmore');
  // The list shows when the extension has heard of the typing.
  await lists('good.txt ready +2');
  await untilTold(again, /with your changes/);
  await shows('good.txt typed');
  await acceptAll(/to 2 files/);
  await undo(/to 3 files/);
});

test('Place puts no code over a new file of the reply, and says when its review has gone', async (t) => {
  const { code, client, page, row, choice, review, clickLine, shows, untilTold } = await reviewing(t, {
    'p.txt': LINES,
  });
  const input = page.locator('.quick-input-box input');
  async function typePath(typed) {
    await row('Refused edit').click();
    await choice('A new file').click();
    await page.getByText('The path of the new file').waitFor();
    await input.fill(typed);
  }
  await review(create('made.txt', 'first') + replace('p.txt', 'absent', 'loose'));
  await clickLine('first');
  await untilTold(async () => {
    await typePath('made.txt');
    await input.press('Enter');
  }, /other text for made\.txt/);

  await typePath('other.txt');
  await client.ask('propose_edits', { reply: replace('p.txt', 'two', 'second reply') });
  await page.locator('.notifications-toasts .monaco-button', { hasText: 'Review the Newer Reply' }).click();
  await shows('second reply');
  await input.press('Enter');
  await code.notification(/The code was not placed/);
});

test('Enter on a file’s row puts the keyboard in its diff, also when that is already shown', async (t) => {
  if (IS_BEFORE_1_100) return t.skip('No command of this VS Code gives the keyboard to such a diff.');
  const { code, page, list, review, shows } = await reviewing(t, { 'a.txt': LINES });
  await review(replace('a.txt', 'two', 'zwei'));
  await shows('zwei');
  await code.command('Focus on Proposed Edits View');
  await list.locator('.monaco-list:focus').waitFor();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await page.locator('.multiDiffEditor .monaco-editor.focused').waitFor();
});

test('the user’s edits outlive a closed tab, a conflict on the disk, and the question about secrets', async (t) => {
  const config = (password, host, port) =>
    `password: ${password}\nuser: shop\nhost: ${host}\nssl: on\nport: ${port}\n`;
  const secret = 'Autumn1999!x';
  const scene = await reviewing(t, { 'db.yml': config(secret, 'db', 1) });
  const { code, page, tab, row, review, clickLine, shows, untilTold, answer, text } = scene;
  const acceptKeeping = (words) =>
    untilTold(async () => {
      await code.command('Accept All Proposed Edits');
      await answer('Keep the Secrets');
    }, words);
  await review(replace('db.yml', 'password: [masked]', 'password: [oculto]'));
  await clickLine('host: db');
  await page.keyboard.insertText('2');
  await code.command('View: Close Editor');
  await tab.waitFor({ state: 'detached' });
  await row('db.yml').click();
  await shows('host: db2');

  writeFiles(root, { 'db.yml': config(secret, 'other', 1) });
  await acceptKeeping(/has changed, in the same lines/);
  await shows('host: db2');
  writeFiles(root, { 'db.yml': config(secret, 'db', 7) });
  await acceptKeeping(/Applied/);
  assert.equal(text('db.yml'), config(secret, 'db2', 7));
});

test('a secret that the user has put back brings no question', async (t) => {
  const before = `host: db\npassword: Autumn1999!x\n${LINES}port: 1\n`;
  const { review, revertBlock, lists, acceptAll, text } = await reviewing(t, { 'db.yml': before });
  await review(
    replace('db.yml', 'host: db\npassword: [masked]', 'host: $HOST\npassword: $DB_PASSWORD') +
      replace('db.yml', 'port: 1', 'port: 2'),
  );
  await revertBlock('$HOST');
  await lists('db.yml ready +1 −1');
  await acceptAll();
  assert.equal(text('db.yml'), before.replace('port: 1', 'port: 2'));
});

test('a suggested file is written only while it is on screen, and a deletion waits for it', async (t) => {
  const files = { 'cart.py': CART, 'copy.py': CART, 'a.txt': LINES, 'old.txt': LINES };
  const { code, page, button, choice, review, acceptAll, untilTold, shows, text } = await reviewing(t, files);
  const whole = (name) => `${name}\n${fenced('python', COUNTED)}`;
  const tabOf = (name) =>
    page.locator('.tab.active', { hasText: 'Proposed Edits' }).filter({ hasText: name });
  await review(`${whole('cart.py')}${whole('copy.py')}${replace('a.txt', 'two', '2')}Delete \`old.txt\`\n`);
  await acceptAll(/to 1 file\. cart\.py is a suggestion/);
  await code.notification(/Left in place: old\.txt/);
  await button('Skip').click();
  await tabOf('copy.py').waitFor();

  await code.openFile('a.txt');
  await untilTold(async () => {
    await code.command('Accept One File');
    await choice('copy.py').click();
  }, /copy\.py is a suggestion/);
  await shows('item.count');
  assert.deepEqual(Object.keys(files).map(text), [CART, CART, LINES.replace('two', '2'), LINES]);
  await untilTold(() => code.command('Accept One File'), /Applied/);
  assert.deepEqual(['cart.py', 'copy.py', 'old.txt'].map(text), [CART, COUNTED, LINES]);
});

test('a refused file’s good edits are accepted knowingly, and its other edit is placed afterwards', async (t) => {
  const scene = await reviewing(t, { 'part.txt': LINES });
  const { code, page, button, row, choice, review, lists, shows, untilTold, answer, undo, text } = scene;
  await review(replace('part.txt', 'two', '2') + replace('part.txt', 'sechs', 'six and a half'));
  await lists('part.txt refused +1 −1');
  await shows('one 2 three');
  await untilTold(async () => {
    await button('Accept One File').click();
    await page.locator('.monaco-dialog-box', { hasText: 'without its 1 refused edit' }).waitFor();
    await answer('Accept the Rest');
  }, /Applied/);
  assert.equal(text('part.txt'), LINES.replace('two', '2'));
  const note = await code.copiedBy(() => code.command('Tell the Model'));
  assert.match(note, /Not applied: part\.txt[^]*Its other edits are in the file now/);

  await code.openFile('part.txt', '6:1');
  await page.keyboard.press('Shift+ArrowDown');
  await row('refused edit').click();
  await choice('At my cursor or selection').click();
  await lists('part.txt suggested +1 −1');
  await shows('six and a half');
  await untilTold(() => button('Accept One File').click(), /Applied/);
  assert.equal(text('part.txt'), LINES.replace('two', '2').replace('six', 'six and a half'));
  await undo(/to 1 file\./);
  assert.equal(text('part.txt'), LINES);
});

test('Place works from the keyboard, previews each row, leaves no trace on Escape, and keeps the rules', async (t) => {
  const scene = await reviewing(t, { 'p.txt': LINES, 'aside.txt': 'aside\n' });
  const { code, page, list, choice, review, lists, shows, untilTold, text } = scene;
  const tabs = () => page.locator('.tab .label-name').allInnerTexts();
  const input = page.locator('.quick-input-box input');
  const focusedRow = list.locator('.monaco-list:focus .monaco-list-row.focused');
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await code.openFile('aside.txt');
  await review(replace('p.txt', 'absent', '$(check) [x](command:y)'));
  await focusedRow.waitFor();
  await press('Enter');
  await choice('A new file').waitFor();
  const labels = await page.locator('.quick-input-list .label-name').allInnerTexts();
  assert.deepEqual(
    labels.filter((label) => /^(Replace the whole|At my|A new)/.test(label)),
    ['Replace the whole file', 'At my cursor or selection', 'A new file'],
  );
  await input.fill('At my cursor');
  await page.locator('.tab.active', { hasText: 'Preview: aside.txt' }).waitFor();
  await page.locator('.monaco-diff-editor .view-line', { hasText: '$(check)' }).first().waitFor();
  await press('Escape');
  await eventually(async () => assert.deepEqual(await tabs(), ['aside.txt']));

  await focusedRow.waitFor();
  await press('Enter');
  await choice('A new file').click();
  await page.getByText('The path of the new file').waitFor();
  for (const [typed, words] of [
    ['.env', 'a file for credentials'],
    ['../out.txt', 'outside the workspace'],
    ['aside.txt', 'That file exists'],
    ['notes/new.txt', 'The path of the new file'],
  ]) {
    await input.fill(typed);
    await page.locator('.quick-input-message', { hasText: words }).waitFor();
  }
  await press('Enter');
  await lists('new.txt suggested +1 −0 · new');
  await shows('$(check) [x](command:y)');
  await untilTold(() => code.command('Accept One File'), /Applied/);
  assert.deepEqual(['notes/new.txt', 'p.txt'].map(text), ['$(check) [x](command:y)\n', LINES]);
  await list.waitFor({ state: 'hidden' });
});

test('code joins a file’s other edits at a cursor on the right side, or in the file’s own editor', async (t) => {
  const scene = await reviewing(t, { 'j.txt': LINES, 'k.txt': LINES, 'l.txt': LINES, 'locked.txt': LINES });
  const { code, page, button, row, choice, review, clickLine, shows, untilTold, text } = scene;
  async function placeAtCursor(name) {
    await row(name).click();
    await choice('At my cursor or selection').click();
  }
  await review(
    replace('j.txt', 'one', '1\n1.5') +
      replace('k.txt', 'absent', 'first') +
      replace('l.txt', 'absent', 'second'),
  );
  await clickLine('three');
  await page.keyboard.press('Home');
  await placeAtCursor('k.txt');
  await shows('two first three');
  await code.openFile('locked.txt');
  await untilTold(() => placeAtCursor('l.txt'), /locked\.txt is read-only/);
  await code.openFile('j.txt', '6:1');
  await placeAtCursor('l.txt');
  await shows('five second six');
  await untilTold(() => button('Accept One File').click(), /Applied/);
  assert.equal(text('j.txt'), '1\n1.5\ntwo\nfirst\nthree\nfour\nfive\nsecond\nsix\nseven\n');
});

test('Undo goes back reply by reply or to one by its files, and Redo brings back even what it took of the user’s', async (t) => {
  const scene = await reviewing(t, { 'r1.txt': LINES, 'r2.txt': LINES });
  const { code, page, choice, review, acceptAll, undo, untilTold, answer, text } = scene;
  const pick = (label, words) =>
    untilTold(async () => {
      await code.command('Undo or Redo a Reply');
      await choice(label).click();
    }, words);
  const states = [snapshot(root)];
  for (const reply of [
    replace('r1.txt', 'two', '2'),
    `${create('made/r3.txt', 'new')}Rename \`r2.txt\` to \`r4.txt\`\n`,
    replace('r1.txt', 'six', '6'),
  ]) {
    await review(reply);
    await acceptAll();
    states.push(snapshot(root));
  }
  await pick('Undo: made/r3.txt, r4.txt', /Undid/);
  assert.deepEqual([text('r2.txt'), fs.existsSync(path.join(root, 'made'))], [LINES, false]);
  await page.locator('.notifications-toasts .monaco-button', { hasText: 'Redo' }).click();
  await code.notification(/Redid/);
  assert.deepEqual(snapshot(root), states[3]);
  for (let step = 0; step < 3; step++) await undo();
  assert.deepEqual(snapshot(root), states[0]);

  await pick('Redo: r1.txt', /Redid/);
  assert.deepEqual(snapshot(root), states[1]);
  writeFiles(root, { 'r1.txt': 'mine\n' });
  await untilTold(async () => {
    await code.command('Undo Last Applied Reply');
    await answer('Lose Later Changes');
  }, /Undid/);
  assert.equal(text('r1.txt'), LINES);
  await pick('Redo: r1.txt', /Redid/);
  assert.equal(text('r1.txt'), 'mine\n');
});

test('ten replies can be undone, and no more', async (t) => {
  const { code, page, button, choice, review, untilTold } = await reviewing(t, {});
  for (let number = 0; number <= 10; number++) {
    await review(create(`n${number}.txt`, 'new'));
    await untilTold(() => button('Accept All').click(), /Applied/);
  }
  await untilTold(async () => {
    await code.command('Undo or Redo a Reply');
    await choice('Undo: n10.txt').waitFor();
    assert.equal(await page.locator('.quick-input-list .monaco-list-row', { hasText: 'Undo: ' }).count(), 10);
    await choice('Undo: n1.txt').click();
  }, /Undid/);
  assert.deepEqual(
    ['n0.txt', 'n1.txt', 'n2.txt'].map((name) => fs.existsSync(path.join(root, name))),
    [true, false, true],
  );
});
