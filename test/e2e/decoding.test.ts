// How a file's bytes become text, and which language id its fence gets.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { startBrowser } from '../rig/browser';
import { startChats } from '../rig/chats';
import { startEditor } from '../rig/editor';
import { git, project, writeFiles } from '../rig/files';

const CLEAN = 'naïve = "€"\n\tsecond\n';
/** `日本` in Shift JIS. */
const NIHON = Buffer.from('93fa967b', 'hex');
/** `あいうえ` in Shift JIS, which the editor opens as UTF-8. */
const AIUE = Buffer.from('82a082a282a482a6', 'hex');

const root = project({
  '.vscode/settings.json': JSON.stringify({
    'files.associations': { '*.recipe': 'ruby' },
    '[bat]': { 'files.encoding': 'cp850' },
    '[java]': { 'files.encoding': 'shiftjis' },
  }),
  'saved/clean.py': CLEAN,
  'saved/crlf-bom.py': `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`,
  'saved/utf16.py': Buffer.from(`\ufeff${CLEAN}`, 'utf16le'),
  'saved/no-last-line-end.py': CLEAN.trimEnd(),
  'Main.java': Buffer.concat([Buffer.from('//'), NIHON, Buffer.from('\n')]),
  '名前.java': '//\n',
  'old.bat': Buffer.from('echo caf\x82\n', 'latin1'),
  'legacy.txt': Buffer.from('caf\xe9 cr\xe8me\n', 'latin1'),
  'words.txt': Buffer.concat([AIUE, Buffer.from(' alpha beta gamma\n')]),
  'mixed/picture.txt': Buffer.from([1, 0, 0, 0, 2, 0xff, 0, 3]),
  'mixed/plain.txt': 'plain\n',
  'kinds/Makefile': 'all:\n',
  'kinds/a.recipe': 'x\n',
  'kinds/a.tsx': 'x\n',
  'kinds/icon.svg': '<svg/>\n',
  'kinds/run': '#!/bin/bash\n',
});
git(root, 'init');
git(root, 'add', '.');
git(root, 'commit', '-qm', 'Start');

let editor, code, client;
const file = (name) => client.block({ kind: 'file', uri: code.uri(name) });
const folder = (name) => client.block({ kind: 'folder', uri: code.uri(name) });

before(async () => {
  editor = await startEditor({ settings: { 'git.enabled': false } });
  code = await editor.open(root);
  client = await code.connect();
});
after(async () => {
  client?.close();
  await editor?.stop();
});

test('a file gives the same text however it was saved', async () => {
  for (const name of fs.readdirSync(path.join(root, 'saved'))) {
    const { text, guessed } = await file(`saved/${name}`);
    assert.deepEqual(
      [text.split('.py\n')[1], guessed],
      [`\`\`\`python\n${CLEAN}\`\`\`\n</FileContents>`, []],
      name,
    );
  }
  const java = await file('Main.java');
  assert.deepEqual([java.text.includes('//日本\n'), java.guessed], [true, []]);
});

test('a code page that only VS Code knows is decoded by it, or on older versions reported', async () => {
  const { text, guessed } = await file('old.bat');
  const isOld = /^4\.\d\d$/.test(process.env.CODE_SERVER_VERSION ?? '');
  assert.deepEqual([text.includes('café'), guessed.length], isOld ? [false, 1] : [true, 0]);
});

test('a binary file with a text file’s name is left out of its folder, and refused by name', async () => {
  const { files, leftOut } = await folder('mixed');
  assert.equal(files, 1);
  assert.deepEqual(
    leftOut.map((entry) => [entry.path, entry.reason]),
    [['mixed/picture.txt', 'binary']],
  );
  await assert.rejects(file('mixed/picture.txt'), { code: 'FILE_BINARY_OR_READ_ERROR' });
});

test('language ids are VS Code’s, with the user’s associations', async () => {
  const languages = [...(await folder('kinds')).text.matchAll(/^```(\w+)/gm)].map(([, id]) => id);
  assert.deepEqual(languages, ['ruby', 'typescriptreact', 'xml', 'makefile', 'shellscript']);
});

test('a patch is decoded as its file would be', async (t) => {
  writeFiles(root, { '名前.java': NIHON });
  t.after(() => git(root, 'reset', '-q', '--hard'));
  const block = await client.block({ kind: 'diff' });
  assert.match(block.text, /\+\+\+ b\/名前\.java\n[^`]*\+日本\n/);
  assert.deepEqual(block.guessed, []);
});

test('a snippet is what is selected, though the disk reads otherwise', async (t) => {
  await code.openFile('words.txt');
  t.after(() => code.command('View: Close Editor'));
  for (const key of ['End', 'Control+Shift+ArrowLeft']) await code.page.keyboard.press(key);
  assert.match(await code.copiedBy(() => code.command('Send Snippet to Chat')), /\ngamma\n```/);
});

test('a guessed encoding is said in the chat', async (t) => {
  const chats = await startChats();
  t.after(() => chats.close());
  const browser = await startBrowser({ port: editor.port, chats });
  t.after(() => browser.stop());
  const chat = await browser.open('https://aistudio.google.com/');
  await chat.pick('legacy.txt');
  await chat.toast(/encoding of legacy.txt was guessed.*files.encoding/);
  assert.match(await chat.text(), /café crème/);
});
