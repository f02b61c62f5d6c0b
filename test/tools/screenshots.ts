import fs from 'node:fs';
import path from 'node:path';
import { startBrowser } from '../rig/browser';
import { startChats } from '../rig/chats';
import { startEditor } from '../rig/editor';
import { git, ROOT, tempFolder, writeFiles } from '../rig/files';
import { missing } from '../rig/programs';
import { until } from '../rig/wait';
import { loopPicture } from './loop-picture';

/** The docs keep a few. Give a folder to get every view, light and dark, for a look after a change. */
const everythingIn = process.argv[2] && path.resolve(process.env.INIT_CWD ?? '', process.argv[2]);
const KEPT = ['details-light', 'review-light'];
const IMAGES = path.join(ROOT, 'docs/images');

const fence = (text) => `\`\`\`ts\n${text}\n\`\`\``;
const edit = (old, replacement) => fence(`<<<<<<< SEARCH\n${old}\n=======\n${replacement}\n>>>>>>> REPLACE`);
/** A file that is ready, one that is suggested, one whose text to find is not there, and a block for no file. */
const REPLY = [
  'Give a slow window longer, in `src-shared/peer.ts`:',
  edit('const DEFAULT_SILENCE_MS = 30_000;', 'const DEFAULT_SILENCE_MS = MINUTE;'),
  'Create `src-shared/units.ts`:',
  fence('export const SECOND = 1000;\nexport const MINUTE = 60 * SECOND;'),
  'And in `src-chrome/worker/windows.ts`:',
  edit('const MINUTE = 60 * 1000;', "import { MINUTE } from '../../src-shared/units';"),
  'Then check it:',
  '```sh\nnpm run typecheck\n```',
].join('\n\n');

const ASKS = `Show me more, and run the tests:

\`\`\`text
@src-shared/peer.ts:30-60
@src-shared/time.ts
@text:silenceMs
@#timedOut
@.env
@run:node --version && echo "A long command is shown whole below the box, where it wraps"
\`\`\``;

async function main() {
  const root = tempFolder('context-bridge');
  for (const name of [
    'src-shared',
    'src-vscode',
    'src-chrome',
    '.gitignore',
    'package.json',
    'package-lock.json',
  ]) {
    fs.cpSync(path.join(ROOT, name), path.join(root, name), { recursive: true });
  }
  const sets = {
    review: {
      files: ['src-shared/block/', '!read.ts'],
      instructions: 'Review this for a newcomer.\nName what is unclear, and say why.',
    },
    socket: { files: ['src-vscode/bridge/', 'src-shared/peer.ts'] },
  };
  writeFiles(root, {
    '.vscode/settings.json': JSON.stringify({ 'ctxbridge.sets': sets }),
    'AGENTS.md': 'Write plain code.\n',
  });
  git(root, 'init');
  git(root, 'add', '.');
  git(root, 'commit', '-m', 'Start');
  git(root, 'tag', 'v1.0');
  git(root, 'checkout', '-b', 'slow-windows');
  git(
    root,
    'commit',
    '--allow-empty',
    '-m',
    'Give a window that is slow to answer more time, and say so in the picker while it waits',
  );
  const chats = await startChats();
  const editor = await startEditor({ settings: { 'ctxbridge.pathStyle': 'relative' } });
  const browser = await startBrowser({ port: editor.port, chats, replyFormat: true });
  writeFiles(everythingIn || IMAGES, { 'loop.png': await loopPicture(editor, browser) });
  const code = await editor.open(root);
  await code.openFile('src-shared/peer.ts');

  for (const colorScheme of everythingIn ? ['light', 'dark'] : ['light']) {
    async function shoot(name, page, options = {}) {
      const file = `${name}-${colorScheme}`;
      const folder = everythingIn || (KEPT.includes(file) && IMAGES);
      if (folder)
        await page.screenshot({
          path: path.join(folder, `${file}.png`),
          caret: 'initial',
          animations: 'disabled',
          ...options,
        });
    }
    const chat = await browser.open('https://chatgpt.com/');
    const { page } = chat;
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width: 820, height: 520 });
    await chat.search('');
    await chat.shows('.row', 'Activity');
    await chat.shows('.size', 'tokens');
    await shoot('menu', page);
    await chat.clear();
    await chat.type('Why is this one slow to appear? ');
    await chat.search('search');
    await chat.shows('.size', 'tokens');
    await shoot('search', page);
    await chat.clear();
    await chat.search('text:signal.abort');
    await shoot('contents', page);
    await chat.clear();
    await chat.search('find:a part is offered again after a failed send');
    await chat.shows('.size', 'tokens');
    await shoot('find', page);
    await chat.press('ArrowRight');
    await chat.shows('.panel header', 'With ');
    await shoot('related', page);
    await chat.clear();
    await chat.search('src-*/**/*.ts,!reply');
    await shoot('patterns', page);
    await chat.clear();
    await chat.type('Why does setbackAfter wait so long? ');
    await chat.search('');
    await chat.shows('.group', 'Suggested');
    await shoot('suggested', page);
    await chat.clear();
    await chat.search('src-vscode/');
    await chat.press('ArrowRight');
    await chat.shows('.crumb', 'src-vscode');
    await chat.press('ArrowDown', 'Space');
    await chat.shows('.size', 'tokens');
    await shoot('browse', page);
    await chat.clear();
    await chat.search('');
    await chat.click('.row', 'Full Codebase');
    await chat.shows('.row', 'Attach');
    await shoot('large', page);
    await chat.press('Enter');
    await until(async () => (await chat.chips()).length);
    await chat.search('time.ts');
    await chat.press('Enter');
    await chat.toast('already added');
    await chat.closed();
    await shoot('toast', page);
    await chat.click('.toast .close');
    await chat.click('.chip .open', 'context-bridge');
    await shoot('details', page);

    const later = await browser.open('https://chatgpt.com/');
    await later.page.emulateMedia({ colorScheme });
    await later.page.setViewportSize({ width: 820, height: 620 });
    for (const name of ['shared/peer.ts', 'shared/protocol.ts']) await later.pick(name);
    await later.press('Enter');
    await later.hasChips();
    fs.appendFileSync(path.join(root, 'src-shared/peer.ts'), '// One more line.\n');
    for (const [name, query, awaited] of [
      ['changes', '', 'Since last message'],
      ['sent', 'shared/p', 'changed since sent'],
      ['branches', 'diff:', 'default branch'],
      ['commits', 'commit:', 'Start'],
      ['sets', 'set:', 'newcomer'],
    ]) {
      await later.search(query);
      await later.shows('.row', awaited);
      if (name === 'sent') await later.press('Shift+ArrowDown');
      await shoot(name, later.page);
      await later.clear();
    }
    await later.pick('recent');
    await later.search('save');
    await later.click('.row', 'Save as set');
    await code.page.getByText('Save as Set (1/2)').waitFor();
    await shoot('save-set', code.page);
    await code.page.keyboard.type('protocol\n');
    await code.page.getByText('Save as Set (2/2)').waitFor();
    await shoot('set-instructions', code.page);
    await code.page.keyboard.press('Escape');
    await later.page.close();

    for (const width of [1280, 600]) {
      const asking = await browser.open('https://chatgpt.com/');
      await asking.page.emulateMedia({ colorScheme });
      await asking.page.setViewportSize({ width, height: 620 });
      for (const [words, query] of [
        ['Does ', 'shared/peer.ts'],
        ['cancel a request twice?\nIt is wrapped by ', 'ask-windows'],
        ['in the page,\nand by ', 'worker/main'],
      ]) {
        for (const key of words) await asking.press(key === '\n' ? 'Shift+Enter' : key);
        await asking.pick(query);
      }
      await asking.type('in the worker.');
      await shoot(`question-${width}`, asking.page);
      await asking.type(' ');
      await asking.search('');
      await asking.shows('.row', 'Activity');
      await shoot(`question-menu-${width}`, asking.page);
      await asking.page.close();
    }

    const answered = await browser.open('https://chatgpt.com/');
    await answered.page.emulateMedia({ colorScheme });
    await answered.page.setViewportSize({ width: 820, height: 620 });
    await answered.reply(REPLY);
    await answered.search('');
    await answered.shows('.row', 'Apply Last Reply');
    await answered.shows('.size', 'tokens');
    await shoot('apply-menu', answered.page);
    await answered.type('apply');
    await answered.shows('.size', 'Refused');
    await shoot('apply', answered.page);

    const popup = await browser.popup(page);
    await popup.emulateMedia({ colorScheme });
    await popup.getByText('Connected to VS Code').waitFor();
    await shoot('popup', popup.locator('body'));
    await browser.practice.emulateMedia({ colorScheme });
    await shoot('practice', browser.practice);
    await code.configure({
      'workbench.colorTheme': colorScheme === 'dark' ? 'Default Dark Modern' : 'Default Light Modern',
    });
    await code.command('Copy as Context');
    await code.notification('Copied');
    await code.page.locator('.view-line').nth(5).click({ button: 'right' });
    await code.page.getByText('Send Snippet to Chat').waitFor();
    await shoot('editor', code.page);
    await code.page.keyboard.press('Escape');
    await code.command('Notifications: Clear All Notifications');

    const asked = await browser.open('https://chatgpt.com/');
    await asked.page.emulateMedia({ colorScheme });
    await asked.page.setViewportSize({ width: 820, height: 620 });
    await asked.pick('shared/time.ts');
    await asked.click('.chip .close', 'Edit Format');
    await asked.toast('stays out');
    await shoot('format', asked.page);
    await asked.click('.toast .close');
    await asked.press('Enter');
    await asked.reply(ASKS);
    await asked.search('');
    await asked.shows('.row', /^Asked for.*tokens/);
    await asked.shows('.row', 'AGENTS.md');
    await asked.shows('.size', 'tokens');
    await shoot('asked-menu', asked.page);
    await asked.press('ArrowUp', 'ArrowRight', 'ArrowDown', 'Space');
    await shoot('asked-parts', asked.page);
    await asked.clear();
    await asked.search('');
    await asked.click('.row', 'Run in VS Code');
    await code.page.getByText('In full:').waitFor();
    await shoot('run', code.page);
    await code.page.keyboard.press('Escape');
    await asked.page.close();

    await answered.page.bringToFront();
    await answered.press('Enter');
    await code.page.locator('.editor-actions .action-label', { hasText: 'Accept All' }).waitFor();
    await code.page.locator('.multiDiffEditor .line-insert:visible').first().waitFor();
    await shoot('review', code.page, { clip: { x: 0, y: 35, width: 1280, height: 340 } });
    const rowOf = (hasText) => code.page.locator('.sidebar .monaco-list-row', { hasText }).first();
    await rowOf('units.ts').click();
    await code.page.locator('.multiDiffEditor .view-line', { hasText: 'SECOND' }).first().waitFor();
    await shoot('review-suggested', code.page);
    await rowOf('Refused edit').click();
    await code.page.locator('.monaco-diff-editor .view-line', { hasText: 'shared/units' }).first().waitFor();
    await shoot('review-place', code.page);
    await code.page.keyboard.press('Escape');
    await code.command('Discard Proposed Edits');
    await Promise.all([popup.close(), page.close(), answered.page.close()]);
  }
  await browser.stop();
  await editor.stop();
}

main().then(
  () => process.exit(0),
  (error) => missing(error.stack),
);
