import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { writeFiles } from '../../rig/files';
import { seeded } from '../../rig/random';
import { TOKEN } from '../../rig/token';
import { eventually, until } from '../../rig/wait';
import { headersOf, modelOf, numbered, textsIn } from '../scenes/model';
import { create, replace, reviewing, root } from '../scenes/reviewing';

const at = (name) => path.join(root, name);
const edit = (name, old, text) =>
  fs.writeFileSync(at(name), fs.readFileSync(at(name), 'utf8').replace(old, text));
const NOTHING = { code: 'NOTHING_TO_GIVE', message: 'Nothing has changed since it was sent.' };

/** One conversation in the shared window. `send` counts a block as sent, and `peek` does not. */
async function conversation(t, files) {
  const scene = await reviewing(t, files);
  const { client, code } = scene;
  const blockIds = [];
  const peek = () => client.block({ kind: 'changes', blockIds });
  async function send(kind?, name?, more?) {
    const block = await (kind ? client.block({ kind, uri: code.uri(name), ...more }) : peek());
    blockIds.push(block.metadata.unique_block_id);
    return { ...block, headers: headersOf(block.text, root) };
  }
  return { ...scene, blockIds, peek, send, state: () => client.ask('compare_sent', { blockIds }) };
}

test('one line of a 200 KB folder costs under 1 KB, and sending it moves the base', async (t) => {
  const files = Array.from({ length: 40 }, (_, n) => [`src/${n}.txt`, numbered(`file ${n}`, 180)]);
  const { send, peek, state, code } = await conversation(t, Object.fromEntries(files));
  assert.ok((await send('folder', 'src')).text.length > 200_000);
  await assert.rejects(peek, NOTHING);
  edit('src/7.txt', 'line 90\n', 'line ninety\n');
  const { statuses, changes } = await state();
  assert.deepEqual(
    ['src', 'src/7.txt', 'src/8.txt'].map((name) => statuses[code.uri(name)]),
    ['changed', 'changed', 'sent'],
  );
  assert.equal(changes.detail, '1 file changed');
  assert.equal((await peek()).digest, (await peek()).digest);

  const block = await send();
  assert.ok(Buffer.byteLength(block.text) < 1000, block.text);
  assert.match(block.text, /^-file 7 has this on line 90\n\+file 7 has this on line ninety$/m);
  await assert.rejects(peek, NOTHING);
  edit('src/7.txt', 'line ninety\n', 'line 90\n');
  assert.match((await peek()).text, /^-file 7 has this on line ninety$/m);
});

test('after any edits, moves and deletions, a model that applies each block has the files as they are', async (t) => {
  const { int, pick } = seeded(16);
  const names = Array.from({ length: 12 }, (_, n) => `p/${pick(['', 'a/', 'b c/'])}${n}.txt`);
  const { send } = await conversation(
    t,
    Object.fromEntries(names.map((name) => [name, numbered(name, 1 + int(80))])),
  );
  const model = modelOf(root);
  model.read((await send('folder', 'p')).text);
  const present = () => Object.entries(textsIn(at('p'))).map(([name, text]) => [`p/${name}`, text]);
  const states = new Set();
  for (let round = 0; round < 15; round++) {
    for (let step = 1 + int(4); step > 0; step--) {
      const [name, text] = pick(present());
      const fresh = `p/${pick(['', 'a/', 'd/'])}${round}-${step}.txt`;
      const edited = text
        .split('\n')
        .toSpliced(int(text.split('\n').length - 1), int(2), `edit ${round} ${step}`)
        .join('\n');
      const action = pick(['edit', 'edit', 'new', 'delete', 'move', 'move and edit']);
      if (action === 'delete' || action.startsWith('move')) fs.rmSync(at(name));
      if (action === 'edit') writeFiles(root, { [name]: edited.replace(/\n?$/, '\n') });
      else if (action === 'new') writeFiles(root, { [fresh]: numbered(fresh, 1 + int(80)) });
      else if (action !== 'delete')
        writeFiles(root, { [fresh]: action === 'move' ? text : edited.replace(/\n?$/, '\n') });
    }
    writeFiles(root, { 'p/round.txt': `${round}\n` });
    const block = await send();
    model.read(block.text);
    for (const header of block.headers) states.add(/\((\w+)\)$/.exec(header)[1]);
    assert.deepEqual(model.files(), Object.fromEntries(present()), `round ${round}`);
  }
  assert.deepEqual([...states].sort(), ['changed', 'deleted', 'new', 'renamed']);
});

test('unsaved edits count, and saving them is no further change', async (t) => {
  const { send, peek, typeAt, page } = await conversation(t, { 'a.txt': numbered('a') });
  await send('file', 'a.txt');
  await typeAt('a.txt', '20:1', 'typed ');
  await eventually(async () => assert.match((await send()).text, /^\+typed a has this on line 20$/m));
  await page.keyboard.press('Control+s');
  await page.locator('.tab.dirty').waitFor({ state: 'detached' });
  await assert.rejects(peek, NOTHING);
});

test('a file that was sent alone is followed when it moves, and its neighbours stay unsent', async (t) => {
  const files = {
    'a/one.txt': numbered('one'),
    'a/two.txt': numbered('two'),
    'b/twin.txt': numbered('two'),
    'c/x': '',
  };
  const { send, peek, state } = await conversation(t, files);
  // A file has a stamp only once the disk's clock has moved on.
  await eventually(() => assert.ok(Date.now() - fs.statSync(at('c/x')).ctimeMs > 50));
  await send('file', 'a/one.txt');
  await send('file', 'a/two.txt');
  fs.renameSync(at('a/one.txt'), at('c/first.txt'));
  edit('c/first.txt', 'line 9\n', 'line nine\n');
  fs.rmSync(at('a/two.txt'));
  writeFiles(root, { 'a/private.txt': `${numbered('two')}not for the chat\n` });
  assert.equal((await state()).changes.detail, '1 file renamed, 1 file deleted');
  const { headers, text } = await send();
  assert.deepEqual(headers, ['c/first.txt (renamed)', 'a/two.txt (deleted)']);
  assert.match(text, /^rename from a\/one.txt\nrename to c\/first.txt\n[^]*^\+one has this on line nine$/m);
  await assert.rejects(peek, NOTHING);
  writeFiles(root, { 'a/two.txt': 'back\n' });
  assert.deepEqual((await send()).headers, ['a/two.txt (new)']);
});

test('of a snippet, only its own lines are told, wherever they move', async (t) => {
  const { send, peek } = await conversation(t, { 'a.txt': numbered('a') });
  await send('snippet', 'a.txt', { startLine: 10, endLine: 12 });
  edit('a.txt', 'line 2\n', 'line 2\nabove\n');
  edit('a.txt', 'line 13\n', 'line thirteen\n');
  await assert.rejects(peek, NOTHING);
  edit('a.txt', 'line 11\n', 'line eleven\nand more\n');
  const hunk = ['@@ -10,3 +11,4 @@', ' 10', '-11', '+eleven', '+and more', ' 12', '```'].join('\n');
  assert.ok((await send()).text.replaceAll('a has this on line ', '').includes(hunk));
  edit('a.txt', 'line 12\n', 'line twelve\n');
  assert.match((await send()).text, /^@@ -11,4 \+11,4 @@$/m);
});

test('a snippet whose earlier text is lost is found by its digest, or said to be lost', async (t) => {
  const { client, code, blockIds, peek } = await conversation(t, { 'a.txt': numbered('a') });
  const { holds } = await client.block({
    kind: 'snippet',
    uri: code.uri('a.txt'),
    startLine: 10,
    endLine: 12,
  });
  for (const blockId of ['intact', 'edited']) await client.ask('restore_block', { blockId, holds });
  blockIds.push('intact');
  edit('a.txt', '', 'above\n');
  await assert.rejects(peek, NOTHING);
  edit('a.txt', 'line 11\n', 'line eleven\n');
  assert.match((await peek()).text, /^@@ -11,3 \+11,3 @@$/m);
  await assert.rejects(client.block({ kind: 'changes', blockIds: ['edited'] }), {
    message: /can no longer be found/,
  });
});

test('an untitled editor is followed until it closes, and not into the next one of its name', async (t) => {
  const { client, code, page, blockIds, peek } = await conversation(t, {});
  async function typeInNewEditor(text) {
    await code.command('File: New Untitled Text File');
    await page.locator('.monaco-editor.focused[data-uri^="untitled"]').waitFor();
    await page.keyboard.insertText(text);
    const { source } = await until(async () => (await client.ask('get_workspace')).activeFile);
    return until(async () => {
      const block = await client.block(source);
      return block.text.includes(text) && block;
    });
  }
  const sent = await typeInNewEditor('for the chat');
  blockIds.push(sent.metadata.unique_block_id);
  await page.keyboard.insertText(' and more');
  await eventually(async () => assert.match((await peek()).text, /and more/));
  await code.discardTabs();
  assert.deepEqual((await typeInNewEditor('a private note')).source, sent.source);
  await assert.rejects(peek, { message: /no longer open/ });
});

test('no secret shows on either side, and a new value alone is said in words', async (t) => {
  const other = TOKEN.replace(/.{6}$/, 'Zy81Qk');
  const { send, client } = await conversation(t, {
    's/a.py': `${numbered('# a')}token = "${TOKEN}"\nlimit = 1\n`,
    's/b.py': `${numbered('# b')}token = "${TOKEN}"\n`,
    's/c.py': `token = "${TOKEN}"\n${numbered('# c')}`,
    's/.env': `${numbered('# env')}COLOUR=aubergine\n`,
  });
  await send('folder', 's');
  await send('file', 's/.env');
  edit('s/a.py', `${TOKEN}"\nlimit = 1`, `${other}"\nlimit = 2`);
  edit('s/b.py', TOKEN, other);
  edit('s/c.py', /.*\n/, '');
  edit('s/.env', 'aubergine', 'turquoise\nSHAPE=hexagon');
  writeFiles(root, { 's/.env.local': 'COLOUR=magenta\n', 's/new.py': `token = "${other}"\n` });
  const { text, masked, leftOut } = await send();
  for (const secret of [TOKEN, other, 'aubergine', 'turquoise', 'hexagon', 'magenta'])
    assert.ok(!text.includes(secret), secret);
  assert.match(text, /^ token = "\[masked\]"\n-limit = 1\n\+limit = 2$/m);
  assert.match(text, /^-token = "\[masked\]"$/m);
  assert.match(text, /b\.py \(changed\)\n```text\nOnly a masked value has changed/);
  assert.deepEqual(masked.map(({ path }) => path).sort(), ['s/.env', 's/a.py', 's/c.py', 's/new.py']);
  assert.deepEqual(
    leftOut.map(({ path, kind }) => `${path} ${kind}`),
    ['s/.env.local credentials'],
  );

  fs.renameSync(at('s/.env'), at('s/colours.txt'));
  assert.doesNotMatch((await send()).text, /turquoise|hexagon/);
  edit('s/colours.txt', 'hexagon', 'octagon\nSIZE=enormous');
  const last = await send();
  assert.doesNotMatch(last.text, /turquoise|octagon|enormous/);
  await client.ask('restore_block', { blockId: 'before-a-restart', holds: last.holds });
  await assert.rejects(client.block({ kind: 'changes', blockIds: ['before-a-restart'] }), NOTHING);
});

for (const kind of ['file', 'folder']) {
  test(`a ${kind}’s configuration that gets another name is a bare rename, and keeps its values hidden`, async (t) => {
    const options = `[options]\n${numbered('; odoo')}db_user = odoo\ndb_password = odoo\nadmin_passwd = tulip\n`;
    const { send, peek } = await conversation(t, { 'etc/odoo.conf': options });
    await send(kind, kind === 'file' ? 'etc/odoo.conf' : 'etc');
    for (const [from, to] of [
      ['etc/odoo.conf', 'etc/odoo.conf.old'],
      ['etc/odoo.conf.old', 'etc/notes.txt'],
    ]) {
      fs.renameSync(at(from), at(to));
      const { text, headers } = await send();
      assert.deepEqual(headers, [`${to} (renamed)`]);
      assert.ok(text.includes(`rename from ${from}\nrename to ${to}\n\`\`\``), text);
      await assert.rejects(peek, NOTHING);
    }
    fs.appendFileSync(at('etc/notes.txt'), 'port = 1\n');
    assert.match((await send()).text, /^ db_password = \[masked\]\n admin_passwd = \[masked\]\n\+port = 1$/m);
  });
}

test('a value is hidden on both sides when its name becomes that of a secret, or stops being one', async (t) => {
  const manifest = (name) => `${numbered('# a')}- name: ${name}\n  value: tulip-lantern\n`;
  const { send } = await conversation(t, {
    'a.yml': manifest('DB_PASSWORD'),
    'b.yml': manifest('DB_X'),
    'c.yml': manifest('DB_PASSWORD'),
  });
  await send('file', 'a.yml');
  await send('file', 'b.yml');
  await send('snippet', 'c.yml', { startLine: 1, endLine: manifest('').split('\n').length - 1 });
  writeFiles(root, {
    'a.yml': manifest('DB_X'),
    'b.yml': manifest('DB_PASSWORD'),
    'c.yml': manifest('DB_X'),
  });
  const { text } = await send();
  assert.equal(text.match(/^\+- name: DB_\w+\n {3}value: \[masked\]$/gm)?.length, 3, text);
});

test('a folder’s file that is now ignored, binary or a link is left out and said', async (t) => {
  const names = ['hidden', 'binary', 'link', 'plain'];
  const { send } = await conversation(
    t,
    Object.fromEntries(names.map((name) => [`f/${name}.txt`, numbered(name)])),
  );
  await send('folder', 'f');
  fs.rmSync(at('f/link.txt'));
  writeFiles(root, {
    'f/.gitignore': 'hidden.txt\n',
    'f/hidden.txt': 'not for the chat\n',
    'f/binary.txt': Buffer.from([0x89, 0x50, 0, 0, 0, 1]),
    'f/plain.txt': 'short\n',
    'private/notes.txt': 'not for the chat\n',
  });
  fs.symlinkSync(at('private/notes.txt'), at('f/link.txt'));
  const { text, headers, leftOut } = await send();
  assert.deepEqual(headers, ['f/plain.txt (changed)', 'f/.gitignore (new)']);
  assert.match(text, /This is all of it now:\n```plaintext\nshort\n```/);
  assert.deepEqual(
    leftOut.map(({ kind }) => kind),
    ['binary', 'ignored', 'link'],
  );
  assert.match(text, /Changes to these may be missing:\n```text\nf\/binary.txt: binary/);
  assert.doesNotMatch(text, /not for the chat/);
});

test('after a review it tells what was accepted, a new file included, and what an undo took back', async (t) => {
  const scene = await conversation(t, { 'a.txt': numbered('a'), 'b.txt': numbered('b') });
  const { send, peek, review, acceptAll, undo, blockIds } = scene;
  await send('file', 'a.txt');
  await send('file', 'b.txt');
  await review(
    replace('a.txt', 'a has this on line 20', 'accepted') +
      replace('b.txt', 'not there', 'refused') +
      create('made.txt', 'made'),
  );
  await assert.rejects(peek, NOTHING);
  await acceptAll();
  const block = await send();
  assert.deepEqual(block.headers, ['a.txt (changed)', 'made.txt (new)']);
  assert.match(block.text, /This is all that has changed[^]*^\+accepted$/m);
  await undo();
  assert.deepEqual((await send()).headers, ['a.txt (changed)', 'made.txt (deleted)']);
  await scene.code.command('Discard Proposed Edits');
  await scene.list.waitFor({ state: 'hidden' });

  const reply =
    replace('a.txt', 'a has this on line 20', 'again') + create('other.txt', 'of some conversation');
  const { id } = await scene.client.ask('propose_edits', { reply, claim: true });
  await scene.button('Discard').waitFor();
  await acceptAll();
  assert.deepEqual((await send()).headers, ['a.txt (changed)']);
  blockIds.push(id);
  assert.deepEqual((await send()).headers, ['other.txt (new)']);
});

test('a block that the window does not know is said, and its record restores it', async (t) => {
  const { client, code, blockIds, peek } = await conversation(t, {
    'r/a.txt': numbered('a'),
    'r/b.txt': numbered('b'),
  });
  const { holds } = await client.block({ kind: 'folder', uri: code.uri('r') });
  assert.doesNotMatch(JSON.stringify(holds), /has this on line/);
  await assert.rejects(peek, { message: /No file has been sent/ });
  blockIds.push('from-before');
  edit('r/a.txt', 'line 9\n', 'line nine\n');
  await assert.rejects(peek, {
    code: 'NOTHING_TO_GIVE',
    message: /1 earlier block: not known to this window/,
  });
  await client.ask('restore_block', { blockId: 'from-before', holds });
  assert.deepEqual(headersOf((await peek()).text, root), ['r/a.txt (changed)']);

  const textLost = { ...holds.roots[0], files: [{ path: 'r/a.txt', digest: 'of no text that is kept' }] };
  await client.ask('restore_block', { blockId: 'text-lost', holds: { roots: [textLost], madeAt: 0 } });
  const { text } = await client.block({ kind: 'changes', blockIds: ['text-lost'] });
  assert.match(text, /This is all of it now:\n```plaintext\na has this on line 1\n/);

  const outside = {
    root: new URL('..', `${code.uri()}/`).href,
    prefix: '',
    files: [{ path: 'any.txt', digest: 'x' }],
  };
  await client.ask('restore_block', { blockId: 'outside', holds: { roots: [outside], madeAt: 0 } });
  await assert.rejects(client.block({ kind: 'changes', blockIds: ['outside'] }), {
    message: /outside the workspace/,
  });
  await assert.rejects(client.block({ kind: 'changes', blockIds: 'a' }), { code: 'INVALID_REQUEST' });
});

test('a test that a reply adds after the one function that was sent is among the changes', async (t) => {
  const { send, peek, review, acceptAll, state, code } = await conversation(t, { 'a.txt': numbered('a') });
  await send('snippet', 'a.txt', { startLine: 10, endLine: 12 });
  await review(replace('a.txt', 'a has this on line 12', 'a has this on line 12\nthe new test'));
  await acceptAll();
  const { text, headers } = await send();
  assert.deepEqual(headers, ['a.txt (changed)']);
  assert.match(text, /^\+the new test$/m);
  assert.doesNotMatch(text, /line 30/);
  await assert.rejects(peek, NOTHING);
  assert.equal((await state()).statuses[code.uri('a.txt')], undefined);
});

test('lines that were sent after their file, and then put back, are a change', async (t) => {
  const { send, peek } = await conversation(t, { 'back.txt': numbered('a') });
  await send('file', 'back.txt');
  await send('snippet', 'back.txt', { startLine: 1, endLine: 2, endColumn: 3 });
  await assert.rejects(peek, NOTHING);
  edit('back.txt', 'line 11\n', 'line eleven\n');
  await send('snippet', 'back.txt', { startLine: 10, endLine: 12 });
  edit('back.txt', 'line eleven\n', 'line 11\n');
  assert.ok((await send()).text.includes(numbered('a')));
  await assert.rejects(peek, NOTHING);
});

test('a renamed folder is followed with its new files, and one that its files were only moved into is not', async (t) => {
  const files = { 'lib/a.txt': numbered('a') };
  const { send } = await conversation(t, files);
  await send('folder', 'lib');
  fs.renameSync(at('lib'), at('core'));
  writeFiles(root, { 'core/b.txt': 'b\n' });
  assert.deepEqual((await send()).headers, ['core/a.txt (renamed)', 'core/b.txt (new)']);
  writeFiles(root, { 'core/deep/c.txt': 'c\n', 'other/notes.txt': 'not for the chat\n' });
  assert.deepEqual((await send()).headers, ['core/deep/c.txt (new)']);

  writeFiles(root, { 'src/d.txt': numbered('d') });
  await send('folder', 'src');
  fs.renameSync(at('src/d.txt'), at('other/d.txt'));
  fs.rmdirSync(at('src'));
  const { headers, text } = await send();
  assert.deepEqual(headers, ['other/d.txt (renamed)']);
  assert.match(text, /^src\/: its files have moved, and may have new ones beside them$/m);
});

test('the patches of a file with no last line end apply to the text that was sent', async (t) => {
  const { send, peek } = await conversation(t, { 'a.txt': numbered('a').trimEnd() });
  const model = modelOf(root);
  model.read((await send('file', 'a.txt')).text);
  for (const [old, text] of [
    ['line 39', 'line thirty-nine'],
    [/$/, '\nand one more'],
  ]) {
    edit('a.txt', old, text);
    const block = await send();
    assert.match(block.text, /^```diff$/m);
    model.read(block.text);
    assert.equal(model.files()['a.txt'], `${fs.readFileSync(at('a.txt'), 'utf8')}\n`);
  }
  edit('a.txt', /$/, '\n');
  await assert.rejects(peek, NOTHING);
});

test('a file of which only lines were chosen never goes whole, however long its patch', async (t) => {
  const files = { 'part.txt': numbered('old', 30) + numbered('private', 12) };
  const { send, review, acceptAll } = await conversation(t, files);
  await send('snippet', 'part.txt', { startLine: 1, endLine: 30 });
  await review(replace('part.txt', numbered('old', 30).trimEnd(), numbered('new', 30).trimEnd()));
  await acceptAll();
  const { text } = await send();
  assert.match(text, /^\+new has this on line 30$/m);
  assert.doesNotMatch(text, /private has this on line 4/);
});

test('lines are still followed after other code was sent under their numbers', async (t) => {
  const { send } = await conversation(t, { 'twice.txt': numbered('a') });
  await send('snippet', 'twice.txt', { startLine: 10, endLine: 12 });
  edit('twice.txt', '', numbered('above', 5));
  await send('snippet', 'twice.txt', { startLine: 10, endLine: 12 });
  edit('twice.txt', 'a has this on line 11', 'edited');
  assert.match((await send()).text, /^\+edited$/m);
});
