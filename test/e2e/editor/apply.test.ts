// Proposing, reviewing, accepting and undoing a reply's edits. How edits are read and placed is in the unit tests.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { project, writeFiles } from '../../rig/files';
import { eventually } from '../../rig/wait';
import { clientFor, windowFor } from '../scenes/lifetime';
import { create, replace, reviewing, reviewTabOf, root, sharedEditor, snapshot } from '../scenes/reviewing';

/** Before 1.100, VS Code cannot say whether an encoding holds a text, so only Unicode files are edited. */
const ONLY_UNICODE = /^4\.\d\d$/.test(process.env.CODE_SERVER_VERSION ?? '');

const LINES = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\n';
const PASSWORD = 'Autumn1999!x';
const hex = (digits) => Buffer.from(digits, 'hex');
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
const joined = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const statuses = ({ files }) => files.map((file) => `${file.path} ${file.status}`);

test('a dry run gives counts and a digest, for every spelling of a path, and shows and writes nothing', async (t) => {
  const { dryRun, tab, client } = await reviewing(t, {
    'src/deep/cart.txt': LINES,
    'deep/a.txt': LINES,
    'src/deep/a.txt': LINES,
  });
  fs.symlinkSync('src', path.join(root, 'linked'));
  const before = snapshot(root);
  const digest = createHash('sha256').update(LINES.replace('two', '2\n2b')).digest('hex');
  const spellings = [
    'src/deep/cart.txt',
    './src/deep/cart.txt',
    'src\\deep\\cart.txt',
    'project/src/deep/cart.txt',
  ];
  spellings.push(`${root}/src/deep/cart.txt`, 'linked/deep/cart.txt', 'deep/cart.txt', 'cart.txt');
  for (const spelling of spellings) {
    const expected = {
      path: 'src/deep/cart.txt',
      action: 'edit',
      status: 'ready',
      added: 2,
      removed: 1,
      digest,
    };
    await eventually(async () =>
      assert.deepEqual(await dryRun(replace(spelling, 'two', '2\n2b')), { files: [expected] }),
    );
  }
  assert.deepEqual(statuses(await dryRun(replace('deep/a.txt', 'two', '2'))), ['deep/a.txt ready']);
  assert.equal((await dryRun(replace('a.txt', 'two', '2'))).files[0].needsPath, true);
  assert.deepEqual(await dryRun('No code here.'), { files: [] });
  await assert.rejects(client.ask('propose_edits', { reply: 7 }), { code: 'INVALID_REQUEST' });
  await assert.rejects(client.ask('propose_edits', { reply: '', dryRun: 'yes' }), {
    code: 'INVALID_REQUEST',
  });
  assert.equal(await tab.count(), 0);
  assert.deepEqual(snapshot(root), before);
});

test('what may not be written is refused, and the answer does not tell what is there', async (t) => {
  const outside = project({ 'there.txt': LINES }, 'elsewhere');
  const { dryRun, code, client } = await reviewing(t, {
    '.git/config': LINES,
    '.env': LINES,
    'private/there.txt': LINES,
    'folder.md/a.txt': LINES,
    'picture.txt': Buffer.from([1, 0, 0, 0, 2]),
    'book.ipynb': LINES,
    'locked.txt': LINES,
    'readonly.txt': LINES,
    'latin.txt': joined(hex('e9'), '\n', LINES),
    'mixed.txt': `zero\r\n${LINES}`,
    'huge.txt': LINES + 'x'.repeat(4 * 1024 * 1024),
  });
  fs.chmodSync(path.join(root, 'readonly.txt'), 0o444);
  execFileSync('mkfifo', [path.join(root, 'fifo.txt')]);
  const links = {
    out: outside,
    'dangling.txt': `${outside}/missing.txt`,
    'to-env.txt': '.env',
    'to-git': '.git',
  };
  Object.assign(links, { 'to-private': 'private', 'to-a.txt': 'folder.md/a.txt' });
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, path.join(root, name));
  // An open tab lets a file be read, and not written.
  await code.openFile(path.join(outside, 'there.txt'));

  const causes = {
    [`${outside}/there.txt`]: /outside the workspace/,
    'out/there.txt': /outside the workspace/,
    'dangling.txt': /outside the workspace/,
    'folder.md/../../there.txt': /outside the workspace/,
    '.git/config': /git’s own data/,
    'to-git/hooks/new.sh': /git’s own data/,
    '.env': /credentials/,
    'to-env.txt': /credentials/,
    'private/there.txt': /ignored/,
    'to-private/there.txt': /ignored/,
    'folder.md': /is a folder/,
    'fifo.txt': /not a regular file/,
    'picture.txt': /binary/,
    'book.ipynb': /notebook/,
    'locked.txt': /read-only/,
    'readonly.txt': /read-only/,
    'latin.txt': /does not decode cleanly/,
    'mixed.txt': /mixed line ends/,
    'huge.txt': /larger than 4 MB/,
  };
  for (const [name, cause] of Object.entries(causes)) {
    const { files, refusals } = await dryRun(replace(name, 'two', '2'));
    assert.equal(files[0]?.status, 'refused', name);
    assert.match(files[0].reason, cause);
    assert.doesNotMatch((await client.block(refusals.source)).text, /seven/, name);
  }
  for (const folder of [outside, 'out', 'private', 'to-private']) {
    const answerFor = async (name) => JSON.stringify((await dryRun(create(`${folder}/${name}`, 'x'))).files);
    assert.equal(
      (await answerFor('there.txt')).replaceAll('there.', 'absent.'),
      await answerFor('absent.txt'),
    );
  }
  assert.match((await dryRun('Delete `to-a.txt`')).files[0].reason, /link/);
  await code.openFile('private/there.txt');
  await eventually(async () => {
    assert.deepEqual(statuses(await dryRun(replace('private/there.txt', 'two', '2'))), [
      'private/there.txt ready',
    ]);
  });
});

test('every byte outside the edit stays, whatever a save would do, and undo brings back the rest', async (t) => {
  /** By name: the file's bytes around one word. */
  const makers: Record<string, (word: string) => Buffer> = {
    'bytes/crlf.txt': (word) => joined(`a  \r\n${word}\r\nno line end`),
    'bytes/bom.txt': (word) => joined(`\ufeffé 😀 \n${word}\n\n\n`),
    'bytes/le.txt': (word) => utf16(`é \r\n${word}\r\nz`),
    'bytes/be.txt': (word) => utf16(`é \n${word}\nz`).swap16(),
    'bytes/ugly.json': (word) => joined(`{"a":1,   "b":[\n"${word}"\n]}`),
    'bytes/run.sh': (word) => joined(`#!/bin/sh \n${word}`),
    'bytes/auto-saved.lua': (word) => joined(`a  \n${word}\nz  `),
  };
  if (!ONLY_UNICODE) {
    makers['bytes/greek.sql'] = (word) => joined(hex('e1e2e3'), ` \n${word}\n`);
    makers['bytes/kanji.bat'] = (word) => joined(hex('938c8b9e'), ` \r\n${word}\r\n`);
  }
  const filesWith = (word) =>
    Object.fromEntries(Object.entries(makers).map(([name, make]) => [name, make(word)]));
  const { review, acceptAll, undo, page, tab } = await reviewing(t, filesWith('before'));
  const expected = project(filesWith('after'));
  for (const folder of [root, expected]) fs.chmodSync(path.join(folder, 'bytes/run.sh'), 0o755);
  const before = snapshot(root);

  await review(
    Object.keys(makers)
      .map((name) => replace(name, 'before', 'after'))
      .join(''),
  );
  assert.deepEqual(snapshot(root), before);
  await acceptAll();
  assert.deepEqual(snapshot(path.join(root, 'bytes')), snapshot(path.join(expected, 'bytes')));
  await tab.waitFor({ state: 'detached' });
  assert.equal(await page.locator('.tab.dirty').count(), 0);
  await undo();
  assert.deepEqual(snapshot(root), before);
});

test('new text is written in the file’s encoding, or refused', { skip: ONLY_UNICODE }, async (t) => {
  const { review, dryRun, acceptAll, bytes } = await reviewing(t, {
    'greek.sql': joined(hex('e1'), '\ntwo\n'),
    // Shift JIS has two codes for ∵, and VS Code would save the other one.
    'twin.bat': joined(hex('fa5b'), '\ntwo\n'),
  });
  assert.match((await dryRun(replace('greek.sql', 'two', '東'))).files[0].reason, /cannot hold/);
  assert.match((await dryRun(replace('twin.bat', 'two', '2'))).files[0].reason, /would change other bytes/);
  await review(replace('greek.sql', 'two', 'β') + create('new.sql', 'γ'));
  await acceptAll();
  assert.deepEqual([bytes('greek.sql'), bytes('new.sql')], [hex('e10ae20a'), hex('e30a')]);
});

test('a reply that is accepted file by file is undone as one: made, deleted and renamed files too', async (t) => {
  const scene = await reviewing(t, {
    'kept.txt': LINES,
    'gone.sh': 'a \r\nb',
    'old.sh': utf16(LINES),
    'typed.txt': LINES,
    'other.txt': LINES,
  });
  const { code, page, button, review, untilTold, undo, text, bytes, inEditor, typeAt } = scene;
  for (const name of ['gone.sh', 'old.sh']) fs.chmodSync(path.join(root, name), 0o750);
  const before = snapshot(root);
  await typeAt('typed.txt', '1:1', 'mine ');
  await review(
    replace('kept.txt', 'two', '2') +
      replace('typed.txt', 'mine one', 'mine 1') +
      create('made/deep/new.txt', 'new') +
      'Delete `gone.sh`\n\nRename `old.sh` to `moved/new.sh`\n',
  );
  await untilTold(async () => {
    await button('Accept One File').click();
    await page.locator('.quick-input-list .monaco-list-row', { hasText: 'new.txt' }).click();
  }, /to 1 file/);
  assert.deepEqual([text('made/deep/new.txt'), text('kept.txt')], ['new\n', LINES]);

  await page.locator('.tab.active', { hasText: 'Proposed Edits' }).filter({ hasText: '4 files' }).waitFor();
  await typeAt('other.txt', '1:1', 'unrelated ');
  await scene.acceptAll(/to 4 files/);
  assert.deepEqual(['kept.txt', 'typed.txt', 'other.txt'].map(text), [
    LINES.replace('two', '2'),
    LINES,
    LINES,
  ]);
  assert.equal(await inEditor('typed.txt'), LINES.replace('one', 'mine 1'));
  assert.deepEqual(bytes('moved/new.sh'), utf16(LINES));
  assert.equal(fs.statSync(path.join(root, 'moved/new.sh')).mode & 0o777, 0o750);
  assert.ok(!fs.existsSync(path.join(root, 'gone.sh')) && !fs.existsSync(path.join(root, 'old.sh')));

  // Saving is no reason to ask.
  await code.openFile('typed.txt');
  await page.keyboard.press('Control+s');
  await eventually(() => assert.match(text('typed.txt'), /mine 1/));
  await undo();
  assert.deepEqual(snapshot(root), before);
  assert.deepEqual(
    [await inEditor('typed.txt'), await inEditor('other.txt')],
    [`mine ${LINES}`, `unrelated ${LINES}`],
  );
});

test('accepting is one edit for the editor’s own undo, after which ours has only to save', async (t) => {
  const files = { 'u1.txt': `${LINES}end `, 'u2.txt': LINES };
  const { code, page, review, acceptAll, undo, inEditor, text } = await reviewing(t, files);
  await review(replace('u1.txt', 'two', '2') + replace('u1.txt', 'six', '6') + replace('u2.txt', 'two', '2'));
  await acceptAll();
  await code.openFile('u1.txt');
  await page.keyboard.press('Control+z');
  await page.locator('.tab.dirty', { hasText: 'u2.txt' }).waitFor();
  assert.deepEqual([await inEditor('u1.txt'), await inEditor('u2.txt')], [`${LINES}end \n`, LINES]);
  await undo();
  assert.deepEqual(Object.keys(files).map(text), Object.values(files));
});

test('unsaved text moves with a renamed file, and comes back unsaved with a deleted one', async (t) => {
  const { page, review, acceptAll, undo, inEditor, text, typeAt } = await reviewing(t, {
    'from.txt': LINES,
    'lost.txt': LINES,
  });
  const before = snapshot(root);
  for (const name of ['from.txt', 'lost.txt']) await typeAt(name, '1:1', 'mine ');
  await review('Rename `from.txt` to `to.txt`\n\nDelete `lost.txt`\n');
  await acceptAll();
  assert.deepEqual([text('to.txt'), await inEditor('to.txt')], [LINES, `mine ${LINES}`]);
  await undo();
  assert.deepEqual(snapshot(root), before);
  for (const name of ['from.txt', 'lost.txt']) assert.equal(await inEditor(name), `mine ${LINES}`);
  await page.locator('.tab.dirty').nth(1).waitFor();
});

test('a file that changes during the review is placed again or refused, and undo asks about later edits', async (t) => {
  const names = ['apart.txt', 'unwatched/apart.txt', 'same.txt', 'doomed.txt', 'source.txt', 'swapped/a.txt'];
  const scene = await reviewing(t, Object.fromEntries(names.map((name) => [name, LINES])));
  const { code, page, review, acceptAll, untilTold, text, inEditor, typeAt, shows } = scene;
  // The editor holds this one from now on, and is not told of its change.
  await typeAt('unwatched/apart.txt', '1:1', 'x');
  await code.command('File: Revert File');
  await review(
    ['apart.txt', 'unwatched/apart.txt', 'same.txt', 'swapped/a.txt']
      .map((name) => replace(name, 'two', '2'))
      .join('') +
      create('appears.txt', 'theirs') +
      'Delete `doomed.txt`\n\nRename `source.txt` to `target.txt`\n',
  );
  await typeAt('apart.txt', '7:1', 'my ');
  const outside = project({ 'a.txt': LINES }, 'elsewhere');
  fs.rmSync(path.join(root, 'swapped'), { recursive: true });
  fs.symlinkSync(outside, path.join(root, 'swapped'));
  const mine = {
    'same.txt': LINES.replace('two', 'deux'),
    'doomed.txt': 'mine\n',
    'appears.txt': 'mine\n',
    'target.txt': 'mine\n',
  };
  writeFiles(root, { ...mine, 'unwatched/apart.txt': `${LINES}eight\n` });

  await acceptAll(/to 2 files/);
  assert.equal(await inEditor('apart.txt'), LINES.replace('two', '2').replace('seven', 'my seven'));
  assert.equal(text('unwatched/apart.txt'), `${LINES.replace('two', '2')}eight\n`);
  assert.deepEqual(Object.keys(mine).map(text), Object.values(mine));
  assert.deepEqual(['source.txt', 'swapped/a.txt'].map(text), [LINES, LINES]);
  await shows('same.txt has changed, in the same lines');

  await typeAt('apart.txt', '1:1', 'later ');
  await untilTold(async () => {
    await code.command('Undo Last Applied Reply');
    await page.locator('.monaco-dialog-box .monaco-button', { hasText: 'Only the Other Files' }).click();
  }, /Undid/);
  assert.equal(text('unwatched/apart.txt'), `${LINES}eight\n`);
  assert.match(await inEditor('apart.txt'), /^later one\n2\n/);
  await untilTold(async () => {
    await code.command('Undo Last Applied Reply');
    await page.locator('.monaco-dialog-box .monaco-button', { hasText: 'Lose My Changes' }).click();
  }, /Undid/);
  assert.equal(await inEditor('apart.txt'), LINES.replace('seven', 'my seven'));
});

test('a masked password stays, tells nothing by matching, and the same reply is then already applied', async (t) => {
  const config = (password, timeout) => `db:\n  host: db\n  password: ${password}\n  timeout: ${timeout}\n`;
  const { client, review, dryRun, acceptAll, untilTold, text } = await reviewing(t, {
    'app.yml': config(PASSWORD, 5),
  });
  const guess = async (password) => {
    const answer = await dryRun(replace('app.yml', `  password: ${password}`, '  a: b'));
    return JSON.stringify(answer.files).replaceAll(password, 'the guess');
  };
  assert.equal(await guess(PASSWORD), await guess('Spring2001!y'));

  const reply = `app.yml\n\`\`\`yaml\n${config('[masked]', 30)}\`\`\`\n`;
  assert.ok(!JSON.stringify(await review(reply)).includes(PASSWORD));
  await acceptAll();
  assert.equal(text('app.yml'), config(PASSWORD, 30));
  assert.deepEqual(statuses(await dryRun(reply)), ['app.yml unchanged']);
  await untilTold(() => client.ask('propose_edits', { reply }), /already applied/);
});

test('the review says what was refused and what runs code, and the note for the model is masked', async (t) => {
  const { code, client, button, review, shows } = await reviewing(t, {
    'db.yml': `password: ${PASSWORD}\nport: 1\n`,
    'indent.py': 'if a:\n    b()\nc()\n',
  });
  const { refusals } = await review(
    replace('db.yml', 'nowhere: 0', 'port: 2') +
      create('.github/workflows/ci.yml', 'on: push') +
      replace('indent.py', '    b()\nc()', '    b()\n    c()'),
  );
  await shows('.github/workflows/ci.yml It holds a CI workflow.');
  await shows('asks it for these again: db.yml');
  await shows('is on: indent.py');
  assert.deepEqual(Object.keys(refusals.source), ['kind', 'id']);
  const copied = await code.copiedBy(() => button('Tell the Model').click());
  for (const note of [copied, (await client.block(refusals.source)).text]) {
    assert.match(note, /^<RefusedEdits id=[^]*Not applied: db\.yml[^]*password: \[masked\]\nport: 1\n/);
  }
  await assert.rejects(client.block({ kind: 'refusals', id: 'unknown' }), { code: 'NOTHING_TO_GIVE' });
});

test('a second reply waits for the user, and accepting applies the one that is shown', async (t) => {
  const { code, client, page, tab, review, acceptAll, untilTold, shows, text } = await reviewing(t, {
    'twice.txt': LINES,
    'aside.txt': '',
  });
  const first = replace('twice.txt', 'two', 'first reply');
  await review(first);
  // A preview, whose name is in italics, would give way to the next file that is looked at.
  await tab.locator('.italic').waitFor({ state: 'detached' });
  await code.openFile('aside.txt');
  await review(first);
  assert.equal(await tab.count(), 1);
  await untilTold(
    () => client.ask('propose_edits', { reply: replace('twice.txt', 'six', 'second reply') }),
    /newer reply/,
  );
  await shows('first reply');
  await code.command('Accept All Proposed Edits');
  await code.notification(/Applied the edits/);
  assert.equal(text('twice.txt'), LINES.replace('two', 'first reply'));

  await page.locator('.notifications-toasts .monaco-button', { hasText: 'Review the Newer Reply' }).click();
  await shows('second reply');
  await code.command('Discard Proposed Edits');
  await tab.waitFor({ state: 'detached' });
  await acceptAll(/No proposed edits are open/);
  await review(replace('twice.txt', 'six', 'third reply'));
  await code.command('View: Close Editor');
  await acceptAll(/No proposed edits are open/);
  assert.equal(text('twice.txt'), LINES.replace('two', 'first reply'));
});

test('a reply from the clipboard may reach ignored files, and the user says which file is meant', async (t) => {
  const { code, client, page, button, untilTold, text } = await reviewing(t, {
    'private/p.txt': LINES,
    'x/which.txt': LINES,
    'y/which.txt': LINES,
  });
  const reply = replace('private/p.txt', 'two', '2') + replace('which.txt', 'two', '2');
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), reply);
  await eventually(async () => assert.equal((await client.search('which.txt')).length, 2));
  await code.command('Apply Reply from Clipboard');
  await page.locator('.quick-input-list .monaco-list-row', { hasText: 'y/which.txt' }).click();
  await button('Accept All').waitFor();
  await untilTold(() => button('Accept All').click(), /to 2 files/);
  const edited = LINES.replace('two', '2');
  assert.deepEqual(['private/p.txt', 'x/which.txt', 'y/which.txt'].map(text), [edited, LINES, edited]);
});

test('@edits comes first, beside a file of that name, and its example is no edit', async (t) => {
  const { client, dryRun } = await reviewing(t, { 'edits.txt': '' });
  await eventually(async () => {
    assert.deepEqual(
      (await client.search('edits')).map(({ label }) => label),
      ['Edit Format', 'edits.txt'],
    );
  });
  const { text } = await client.block({ kind: 'edits' });
  assert.match(text, /^<EditFormat id=[^]*<<<<<<< SEARCH[^]*\[masked\]/);
  assert.deepEqual((await dryRun(text)).files, []);
});

test('with ctxbridge.allowEdits off, nothing is proposed and an open review is not accepted', async (t) => {
  const { code, review, dryRun, acceptAll, text } = await reviewing(t, { 'off.txt': LINES });
  const reply = replace('off.txt', 'two', '2');
  await review(reply);
  await code.configure({ 'ctxbridge.allowEdits': false });
  try {
    await eventually(() => assert.rejects(dryRun(reply), { code: 'EDITS_TURNED_OFF' }));
    await acceptAll(/turned off/);
    assert.equal(text('off.txt'), LINES);
  } finally {
    await code.configure({ 'ctxbridge.allowEdits': true });
    await eventually(() => dryRun(reply));
  }
});

test('with several roots a path finds its own, and closing the window during the review touches nothing', async (t) => {
  const folder = project({
    'both.code-workspace': JSON.stringify({ folders: [{ path: 'api' }, { path: 'web' }] }),
    'api/same.txt': 'api\n',
    'api/routes/only.txt': 'api\n',
    'web/same.txt': 'web\n',
  });
  const before = snapshot(folder);
  const code = await windowFor(t, await sharedEditor(), path.join(folder, 'both.code-workspace'));
  const client = await clientFor(t, code);
  async function outcome(reply) {
    const [file] = (await client.ask('propose_edits', { reply, dryRun: true })).files;
    return file.needsPath ? 'asks' : `${file.path} ${file.status}`;
  }
  assert.equal(await outcome(replace('same.txt', 'neither', 'x')), 'asks');
  assert.equal(await outcome(replace('web/same.txt', 'web', 'x')), 'same.txt ready');
  assert.equal(await outcome(replace('api/same.txt', 'web', 'x')), 'same.txt refused');
  assert.equal(await outcome(replace('only.txt', 'api', 'x')), 'routes/only.txt ready');
  assert.equal(await outcome(create('routes/new.txt', 'x')), 'routes/new.txt ready');
  assert.equal(await outcome(create('web/routes/new.txt', 'x')), 'routes/new.txt ready');
  assert.equal(await outcome(create('new.txt', 'x')), 'asks');

  await client.ask('propose_edits', {
    reply: replace('web/same.txt', 'web', 'x') + create('api/new.txt', 'x'),
  });
  await reviewTabOf(code).waitFor();
  await code.quit();
  assert.deepEqual(snapshot(folder), before);
});
