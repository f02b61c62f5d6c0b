// How a file's bytes become text, and which language id its fence gets.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { IS_BEFORE_1_100 } from '../../rig/editor';
import { git, project, writeFiles } from '../../rig/files';
import { eventually } from '../../rig/wait';
import { chatFor, clientFor, editorFor, filesFor, shared, thisFile } from '../scenes/lifetime';

/** Before 1.100, VS Code can decode a file for us but not loose bytes. */
const DECODES_ONLY_FILES = IS_BEFORE_1_100;

const CLEAN = 'naïve = "€ 😀"\n\tsecond\n';
const hex = (digits) => Buffer.from(digits, 'hex');
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
const line = (bytes) => Buffer.concat([Buffer.from('// '), bytes, Buffer.from('\n')]);

/** By the value of `files.encoding` that reads it: a text, and its bytes. */
const LEGACY = {
  shiftjis: ['東京都新宿区', hex('938c8b9e937390568f688be6')],
  windows1255: ['שלום עולם', hex('f9ece5ed20f2e5eced')],
  windows1251: ['Привет', hex('cff0e8e2e5f2')],
  windows1252: ['“5 €”', hex('9335208094')],
  cp850: ['café', hex('63616682')],
  euckr: ['설정', hex('bcb3c1a4')],
};
const KANJI = LEGACY.shiftjis[1];
/** `これは日本語のコメントです` in Shift JIS: enough for VS Code to guess by. */
const SENTENCE = hex('82b182ea82cd93fa967b8cea82cc835283818393836782c582b7');

/** Each of these languages has one of the encodings. */
const EXTENSIONS = {
  java: 'shiftjis',
  go: 'windows1255',
  lua: 'windows1251',
  css: 'windows1252',
  bat: 'cp850',
  sql: 'euckr',
};

const root = project({
  '.vscode/settings.json': JSON.stringify({
    'files.associations': { '*.recipe': 'ruby' },
    '[ini]': { 'files.autoGuessEncoding': true },
    ...Object.fromEntries(
      Object.entries(EXTENSIONS).map(([id, encoding]) => [`[${id}]`, { 'files.encoding': encoding }]),
    ),
  }),
  ...Object.fromEntries(
    Object.entries(EXTENSIONS).map(([id, encoding]) => [`set/a.${id}`, line(LEGACY[encoding][1])]),
  ),
  ...Object.fromEntries(
    Object.entries(LEGACY).map(([name, [, bytes]]) => [`unset/${name}.txt`, line(bytes)]),
  ),
  'saved/clean.py': CLEAN,
  'saved/crlf-bom.py': `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`,
  'saved/utf16le.py': utf16(CLEAN),
  'saved/utf16be-crlf.py': utf16(CLEAN.replaceAll('\n', '\r\n')).swap16(),
  'saved/no-last-line-end.py': CLEAN.trimEnd(),
  'long.py': utf16(CLEAN.repeat(20_000)),
  'settled.rs': line(LEGACY.windows1255[1]),
  'reopened.txt': line(LEGACY.windows1255[1]),
  'guessed.ini': line(SENTENCE),
  'rewritten.txt': utf16('first\n'),
  '名前.java': '//\n',
  'words.txt': Buffer.concat([KANJI, Buffer.from(' alpha beta gamma\n')]),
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

const sharedWindow = shared(async () => {
  const editor = await editorFor(thisFile, { settings: { 'git.enabled': false } });
  const code = await editor.open(root);
  const client = await clientFor(thisFile, code);
  const block = (kind, name) => client.block({ kind, uri: code.uri(name) });
  return { port: editor.port, code, client, block };
});

async function withTabs(t) {
  const opened = await sharedWindow();
  t.after(() => opened.code.discardTabs());
  return opened;
}

const fenced = ({ text }) => /```\w+\n([^]*)```/.exec(text)[1];

test('a file gives the same text however it was saved', async () => {
  const { block } = await sharedWindow();
  for (const name of fs.readdirSync(path.join(root, 'saved'))) {
    const { text, guessed } = await block('file', `saved/${name}`);
    assert.deepEqual(
      [text.split('.py\n')[1], guessed],
      [`\`\`\`python\n${CLEAN}\`\`\`\n</FileContents>`, []],
      name,
    );
  }
  assert.equal((await block('folder', 'saved')).text.split(CLEAN).length - 1, 5);
  assert.equal(fenced(await block('file', 'long.py')), CLEAN.repeat(20_000));
});

test('a legacy file is read in the encoding that its settings give', async () => {
  const { block, client } = await sharedWindow();
  for (const [id, encoding] of Object.entries(EXTENSIONS)) {
    const file = await block('file', `set/a.${id}`);
    assert.deepEqual([fenced(file), file.guessed], [`// ${LEGACY[encoding][0]}\n`, []]);
  }
  assert.deepEqual(
    (await client.search('text:新宿')).map((item) => item.path),
    ['set/a.java'],
  );
});

test('without a setting nothing is guessed: the file is as the editor shows it, and is reported', async () => {
  const { block } = await sharedWindow();
  for (const [name, [, bytes]] of Object.entries(LEGACY)) {
    const file = await block('file', `unset/${name}.txt`);
    assert.equal(fenced(file), line(bytes).toString('utf8'));
    assert.deepEqual(file.guessed, [
      { path: `unset/${name}.txt`, encoding: 'utf8', setting: 'files.encoding' },
    ]);
  }
  assert.equal((await block('folder', 'unset')).guessed.length, Object.keys(LEGACY).length);
});

test('the setting that is reported settles it, with no reload', async (t) => {
  const { code, block } = await sharedWindow();
  const [{ setting }] = (await block('file', 'settled.rs')).guessed;
  await code.configure({ '[rust]': { [setting]: 'windows1255' } });
  // An older version keeps the file open as it first read it, so there the setting shows in the next file.
  let copies = 0;
  function nextFile() {
    const name = `settled-${++copies}.rs`;
    filesFor(t, root, { [name]: line(LEGACY.windows1255[1]) });
    return name;
  }
  await eventually(async () => {
    const file = await block('file', DECODES_ONLY_FILES ? nextFile() : 'settled.rs');
    assert.deepEqual([fenced(file), file.guessed], ['// שלום עולם\n', []]);
  });
});

test('files.autoGuessEncoding applies', async () => {
  const { block } = await sharedWindow();
  assert.equal(fenced(await block('file', 'guessed.ini')), '// これは日本語のコメントです\n');
});

test('a file that was just rewritten gives its new text, though its tab may not show it yet', async (t) => {
  const { code, block } = await withTabs(t);
  await code.openFile('rewritten.txt');
  t.after(() => git(root, 'checkout', '--', 'rewritten.txt'));
  for (const text of ['second\n', 'third, é\n']) {
    writeFiles(root, { 'rewritten.txt': utf16(text) });
    const isNew = async () => assert.equal(fenced(await block('file', 'rewritten.txt')), text);
    await (DECODES_ONLY_FILES ? eventually(isNew) : isNew());
  }
});

test('an encoding chosen with Reopen with Encoding applies', async (t) => {
  const { code, block } = await withTabs(t);
  await code.openFile('reopened.txt');
  await code.command('Change File Encoding');
  await code.page.locator('.quick-input-list .monaco-list-row', { hasText: 'Reopen with Encoding' }).click();
  await code.page.locator('.quick-input-box input[placeholder*="Reopen File"]').fill('windows1255');
  await code.page.locator('.quick-input-list .monaco-list-row', { hasText: 'Hebrew' }).click();
  await eventually(async () => assert.equal(fenced(await block('file', 'reopened.txt')), '// שלום עולם\n'));
});

test('a binary file with a text file’s name is left out of its folder, and refused by name', async () => {
  const { block } = await sharedWindow();
  const { files, leftOut } = await block('folder', 'mixed');
  assert.equal(files, 1);
  assert.deepEqual(
    leftOut.map((entry) => [entry.path, entry.kind, entry.reason]),
    [['mixed/picture.txt', 'binary', 'binary']],
  );
  await assert.rejects(block('file', 'mixed/picture.txt'), { code: 'FILE_BINARY_OR_READ_ERROR' });
});

test('language ids are VS Code’s, with the user’s associations', async () => {
  const { block } = await sharedWindow();
  const languages = [...(await block('folder', 'kinds')).text.matchAll(/^```(\w+)/gm)].map(([, id]) => id);
  assert.deepEqual(languages, ['ruby', 'typescriptreact', 'xml', 'makefile', 'shellscript']);
});

test('a patch is decoded as its file would be, or on older versions reported', async (t) => {
  const { client } = await sharedWindow();
  writeFiles(root, { '名前.java': line(KANJI) });
  t.after(() => git(root, 'checkout', '--', '名前.java'));
  const { text, guessed } = await client.block({ kind: 'diff' });
  assert.match(text, /\+\+\+ b\/名前\.java\n/);
  assert.deepEqual(
    [text.includes('\n+// 東京都新宿区\n'), guessed.map((entry) => entry.path)],
    DECODES_ONLY_FILES ? [false, ['名前.java']] : [true, []],
  );
});

test('a snippet is what is selected, though the disk reads otherwise', async (t) => {
  const { code } = await withTabs(t);
  await code.openFile('words.txt');
  for (const key of ['End', 'Control+Shift+ArrowLeft']) await code.page.keyboard.press(key);
  assert.match(await code.copiedBy(() => code.command('Send Snippet to Chat')), /\ngamma\n```/);
});

test('a doubtful encoding is said in the chat', async (t) => {
  const { port } = await sharedWindow();
  const { chat } = await chatFor(t, port, 'https://aistudio.google.com/');
  await chat.pick('cp850.txt');
  await chat.toast(/encoding of unset\/cp850.txt may be wrong.*files.encoding/);
  assert.match(await chat.text(), /caf\ufffd\n/);
});
