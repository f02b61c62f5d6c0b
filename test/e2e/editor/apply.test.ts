// Reviewing, accepting and undoing a reply's edits.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { IS_BEFORE_1_100 } from '../../rig/editor';
import { project, writeFiles } from '../../rig/files';
import { eventually } from '../../rig/wait';
import {
  create,
  hex,
  joined,
  LINES,
  replace,
  reviewing,
  root,
  snapshot,
  statuses,
} from '../scenes/reviewing';

/** Before 1.100, VS Code cannot say whether an encoding holds a text, so only Unicode files are edited. */
const ONLY_UNICODE = IS_BEFORE_1_100;

const PASSWORD = 'Autumn1999!x';
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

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
  await scene.acceptAll(/to 3 files\. Not saved yet: typed\.txt,/);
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

test('accepting leaves the keyboard at the first change, or in an accepted file that the user was in', async (t) => {
  const { code, page, button, review, untilTold, acceptAll, inEditor } = await reviewing(t, {
    'first.txt': LINES,
    'second.txt': LINES,
  });
  async function typeIn(name, text) {
    await page.locator(`.monaco-editor.focused[data-uri$="${name}"]`).waitFor();
    await page.keyboard.insertText(text);
  }
  await review(replace('second.txt', 'three', '3'));
  // With one file there is nothing to choose.
  await untilTold(() => button('Accept One File').click(), /to 1 file/);
  await typeIn('second.txt', 'my ');
  await eventually(async () => assert.equal(await inEditor('second.txt'), LINES.replace('three', 'my 3')));

  await review(replace('first.txt', 'two', '2') + replace('second.txt', 'six', '6'));
  await acceptAll();
  await typeIn('second.txt', 'own ');
  await eventually(async () => assert.match(await inEditor('second.txt'), /^my own 3$/m));
  assert.equal(await code.page.locator('.tab', { hasText: 'first.txt' }).count(), 0);
});

test('an edit to a last line with no line break joins the unsaved text of a CRLF file', async (t) => {
  const { review, acceptAll, inEditor, typeAt } = await reviewing(t, { 'last.txt': 'one\r\ntwo\r\nthree' });
  await typeAt('last.txt', '1:1', 'my ');
  await review(replace('last.txt', 'three', '3\nfour'));
  await acceptAll(/Not saved yet/);
  assert.equal(await inEditor('last.txt'), 'my one\ntwo\n3\nfour\n');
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
  const { code, page, review, acceptAll, untilTold, text, inEditor, typeAt, lists } = scene;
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

  await acceptAll(/to 1 file\. Not saved yet: apart\.txt,/);
  assert.equal(await inEditor('apart.txt'), LINES.replace('two', '2').replace('seven', 'my seven'));
  assert.equal(text('unwatched/apart.txt'), `${LINES.replace('two', '2')}eight\n`);
  assert.deepEqual(Object.keys(mine).map(text), Object.values(mine));
  assert.deepEqual(['source.txt', 'swapped/a.txt'].map(text), [LINES, LINES]);
  await lists('same.txt has changed, in the same lines');

  await typeAt('apart.txt', '1:1', 'later ');
  await untilTold(async () => {
    await code.command('Undo Last Applied Reply');
    await page.locator('.monaco-dialog-box .monaco-button', { hasText: 'Only the Other Files' }).click();
  }, /Undid/);
  assert.equal(text('unwatched/apart.txt'), `${LINES}eight\n`);
  assert.match(await inEditor('apart.txt'), /^later one\n2\n/);
  await untilTold(async () => {
    await code.command('Undo Last Applied Reply');
    await page.locator('.monaco-dialog-box .monaco-button', { hasText: 'Lose Later Changes' }).click();
  }, /Undid/);
  assert.equal(await inEditor('apart.txt'), LINES.replace('seven', 'my seven'));
});

test('a masked password stays, tells nothing by matching, and the same reply is then already applied', async (t) => {
  const config = (password, timeout) => `db:\n  host: db\n  password: ${password}\n  timeout: ${timeout}\n`;
  const { client, button, review, dryRun, shows, untilTold, text } = await reviewing(t, {
    'app.yml': config(PASSWORD, 5),
  });
  const guess = async (password) => {
    const answer = await dryRun(replace('app.yml', `  password: ${password}`, '  a: b'));
    return JSON.stringify(answer.files).replaceAll(password, 'the guess');
  };
  assert.equal(await guess(PASSWORD), await guess('Spring2001!y'));

  const reply = `app.yml\n\`\`\`yaml\n${config('[masked]', 30)}\`\`\`\n`;
  assert.ok(!JSON.stringify(await review(reply)).includes(PASSWORD));
  await shows('timeout: 30');
  await untilTold(() => button('Accept One File').click(), /Applied/);
  assert.equal(text('app.yml'), config(PASSWORD, 30));
  assert.deepEqual(statuses(await dryRun(reply)), ['app.yml unchanged']);
  await untilTold(() => client.ask('propose_edits', { reply }), /already applied/);
});

test('the review says what was refused and what runs code, and the note for the model is masked', async (t) => {
  const { code, client, button, review, lists } = await reviewing(t, {
    'db.yml': `password: ${PASSWORD}\nport: 1\n`,
    'indent.py': 'if a:\n    b()\nc()\n',
  });
  const { refusals } = await review(
    replace('db.yml', 'nowhere: 0', 'port: 2') +
      create('.github/workflows/ci.yml', 'on: push') +
      replace('indent.py', '    b()\nc()', '    b()\n    c()'),
  );
  await lists('ci.yml ready +1 −0 · new · .github/workflows Runs on its own: it holds a CI workflow.');
  await lists('db.yml refused');
  await lists('indent.py ready +1 −1 White space changes too');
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
