// What the user selected or clicked, in every kind of editor.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { committed, git, writeFiles } from '../../rig/files';
import { TOKEN } from '../../rig/token';
import { eventually } from '../../rig/wait';
import { clientFor, editorFor, shared, thisFile } from '../scenes/lifetime';

const SETTINGS = {
  'ctxbridge.pathStyle': 'relative',
  'diffEditor.useInlineViewWhenSpaceIsLimited': false,
  'git.mergeEditor': true,
  'workbench.editor.enablePreview': false,
};

const cell = (name) => ({
  cell_type: 'code',
  metadata: {},
  outputs: [],
  source: `${name}1\n${name}2\n${name}3`,
});

/** `plan.txt` differs in HEAD, the index and the working tree, and `fight.txt` is in conflict. */
function projectInMidMerge() {
  const root = committed({
    'my notes.md': 'first\nsecond\nthird\n',
    'keys.txt': `token: ${TOKEN}\n`,
    'db.yml': 'password: Autumn1999!x\n',
    'plan.txt': 'top\ncommitted line\n',
    'fight.txt': 'top\nbase line\n',
    'src/a.js': 'inside\n',
    'src/yarn.lock': 'locked\n',
    'book.ipynb': JSON.stringify({
      nbformat: 4,
      nbformat_minor: 2,
      metadata: {},
      cells: [cell('a'), cell('b')],
    }),
  });
  git(root, 'checkout', '-b', 'topic');
  git(writeFiles(root, { 'fight.txt': 'top\ntheir line\n' }), 'commit', '-am', 'Theirs');
  git(root, 'checkout', 'main');
  git(writeFiles(root, { 'fight.txt': 'top\nour line\n' }), 'commit', '-am', 'Ours');
  assert.throws(() => git(root, 'merge', 'topic'));
  git(writeFiles(root, { 'plan.txt': 'top\nstaged line\n' }), 'add', 'plan.txt');
  fs.mkdirSync(path.join(root, 'hollow'));
  return writeFiles(root, { 'plan.txt': 'top\nworking line\n' });
}

const sharedWindow = shared(async () => {
  const root = projectInMidMerge();
  const window = await (await editorFor(thisFile, { settings: SETTINGS })).open(root);
  return { root, window, page: window.page, client: await clientFor(thisFile, window) };
});

async function openProject(t) {
  const opened = await sharedWindow();
  t.after(() => opened.window.discardTabs());
  return opened;
}

/** Selects the whole line that shows `text`, in the editors that `within` finds. */
async function selectLine(page, text, within = '.editor-instance') {
  await page
    .locator(`${within} .view-line`, { hasText: text })
    .first()
    .click({ position: { x: 4, y: 4 } });
  await page.keyboard.press('Home');
  await page.keyboard.press('Shift+End');
}

/** Each route names the revision, and has the selected text. */
async function assertSelected({ window, client }, name, revision, text) {
  await eventually(async () => {
    const { selections } = await client.ask('get_workspace');
    assert.deepEqual(
      selections.map((item) => item.label),
      [`${name} (${revision}) (2-2)`],
    );
  });
  assert.equal(
    await window.copiedByKey('Control+Shift+C'),
    `Reference: [${name}:2 (${revision})](${name})\n\`\`\`plaintext\n${text}\n\`\`\``,
  );
  const snippet = await window.copiedBy(() => window.command('Send Snippet to Chat'));
  assert.ok(
    snippet.includes(`File: ${name}\nlines: 2-2\nrevision: ${revision}\n\`\`\`plaintext\n${text}\n`),
    snippet,
  );
  // The keyboard leaves the editor, as it does when the user goes to the chat.
  await window.command('Focus on Folders View');
  const { text: bundle } = await client.block({ kind: 'activity' });
  assert.ok(bundle.includes(`## Selection\n${name} (${revision}):2\n\`\`\`plaintext\n${text}\n`), bundle);
}

async function openChange({ window, page }, label) {
  await window.command('Source Control: Focus on Changes View');
  await page.locator(`.scm-view .monaco-list-row[aria-label^="${label}"]`).click();
}

test('on the old side of a diff, the selection is given with its revision', async (t) => {
  const opened = await openProject(t);
  await openChange(opened, 'plan.txt, Modified');
  await selectLine(opened.page, 'staged line', '.editor.original');
  await assertSelected(opened, 'plan.txt', 'index', 'staged line');
  await selectLine(opened.page, 'working line', '.editor.modified');
  assert.match(await opened.window.copiedByKey('Control+Shift+C'), /\(plan\.txt#L2\)\n.*\nworking line\n/);
});

test('in a staged diff, each side is named', async (t) => {
  const opened = await openProject(t);
  await openChange(opened, 'plan.txt, Index Modified');
  await selectLine(opened.page, 'committed line', '.editor.original');
  await assertSelected(opened, 'plan.txt', 'HEAD', 'committed line');
  await selectLine(opened.page, 'staged line', '.editor.modified');
  await assertSelected(opened, 'plan.txt', 'staged', 'staged line');
});

test('in the merge editor, the selection is given with its commit, and the result is the active file', async (t) => {
  const opened = await openProject(t);
  await openChange(opened, 'fight.txt');
  await selectLine(opened.page, 'their line', '.merge-editor .code-view.input');
  const commit = git(opened.root, 'rev-parse', '--short=8', 'topic').trim();
  await assertSelected(opened, 'fight.txt', commit, 'their line');
  assert.equal((await opened.client.ask('get_workspace')).activeFile.label, 'fight.txt');
});

test('the same lines of two cells have different references, each with a relative path', async (t) => {
  const { window, page } = await openProject(t);
  await window.openTab('book.ipynb');
  for (const [index, name] of ['a', 'b'].entries()) {
    await selectLine(page, `${name}2`, '.notebookOverlay');
    await page.keyboard.press('Shift+ArrowDown');
    assert.equal(
      await window.copiedByKey('Control+Shift+C'),
      `Reference: [book.ipynb:2-3 (cell ${index + 1})](book.ipynb)\n\`\`\`python\n${name}2\n${name}3\n\`\`\``,
    );
  }
  const snippet = await window.copiedBy(() => window.command('Send Snippet to Chat'));
  assert.match(snippet, /\nFile: book\.ipynb\nlines: 2-3\ncell: 2\n/);
});

const filesIn = (text) => [...text.matchAll(/^File: (.*)/gm)].map(([, name]) => name);

test('a file beside its folder arrives once, and an empty folder gets a message', async (t) => {
  const { window } = await openProject(t);
  await window.openFile('src/a.js');
  await window.command('File: Reveal Active File in Explorer View');
  for (const name of ['src', 'yarn.lock']) await window.explorerRow(name).click({ modifiers: ['Control'] });
  const copied = await window.copiedBy(() => window.menu(window.explorerRow('a.js'), 'Copy as Context'));
  assert.deepEqual(filesIn(copied).sort(), ['src/a.js', 'src/yarn.lock']);
  await window.menu(window.explorerRow('hollow'), 'Copy as Context');
  await window.notification('hollow/ holds no files');
});

test('two selections on one line have two ids, and the line after the last is refused', async (t) => {
  const { window, client } = await openProject(t);
  const lines = (line, more?) =>
    client.block({
      kind: 'snippet',
      uri: window.uri('my notes.md'),
      startLine: line,
      endLine: line,
      ...more,
    });
  const blocks = [
    await lines(2, { startColumn: 1, endColumn: 3 }),
    await lines(2, { startColumn: 4, endColumn: 6 }),
  ];
  assert.notEqual(...blocks.map(({ metadata }) => metadata.content_source_id));
  await assert.rejects(lines(4), { code: 'INVALID_REQUEST', message: /has only 3 lines/ });
  await window.openFile('my notes.md', '4:1');
  assert.match(await window.copiedByKey('Control+Shift+C'), /^Reference: \[my notes\.md:4\]/);
});

test('one file goes unmasked when the user says so in VS Code, and never when the socket asks', async (t) => {
  const { window, page, client } = await openProject(t);
  await window.openFile('db.yml');
  const copied = await window.copiedBy(async () => {
    await window.command('Send File to Chat Unmasked');
    await page.locator('.monaco-dialog-box', { hasText: '1 × password' }).getByText('Send Unmasked').click();
  });
  assert.match(copied, /\npassword: Autumn1999!x\n/);
  const asked = { masking: 'unmasked', unmasked: true };
  const source = { kind: 'file', uri: window.uri('db.yml'), ...asked };
  assert.match((await client.ask('get_block', { source, ...asked })).text, /\npassword: \[masked\]\n/);
  assert.deepEqual(await client.search('text:Autumn'), []);
});

test('references name the cursor line or the selected lines, and mask a secret that the selection cuts', async (t) => {
  const { window } = await openProject(t);
  await window.openFile('my notes.md', '2:1');
  assert.equal(
    await window.copiedByKey('Control+Shift+C'),
    'Reference: [my notes.md:2](my%20notes.md#L2)\n```markdown\nsecond\n```',
  );
  await window.page.keyboard.press('Shift+ArrowDown');
  await window.page.keyboard.press('Shift+ArrowDown');
  assert.equal(
    await window.copiedByKey('Control+Shift+C'),
    'Reference: [my notes.md:2-3](my%20notes.md#L2-L3)\n```markdown\nsecond\nthird\n```',
  );
  await window.openFile('keys.txt', '1:20');
  await window.page.keyboard.press('Shift+End');
  assert.match(await window.copiedByKey('Control+Shift+C'), /\n\[masked\]\n/);
  await window.notification('Masked 1 secret');
});
