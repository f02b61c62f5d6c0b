// A window in which replies are reviewed. Every save there would trim, format and end each file with a line end.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { BETWEEN_TOASTS_MS } from '../../rig/editor';
import { project, writeFiles } from '../../rig/files';
import { eventually, until } from '../../rig/wait';
import { clientFor, editorFor, shared, thisFile } from './lifetime';

const FENCE = '```';
let toldAt = 0;

export const LINES = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\n';
export const hex = (digits) => Buffer.from(digits, 'hex');
export const joined = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
export const statuses = ({ files }) => files.map((file) => `${file.path} ${file.status}`);

export const replace = (name, search, replacement) =>
  `${FENCE}\n${name}\n<<<<<<< SEARCH\n${search}\n=======\n${replacement}\n>>>>>>> REPLACE\n${FENCE}\n\n`;

export const create = (name, text) =>
  `${FENCE}\n${name}\n<<<<<<< SEARCH\n=======\n${text}\n>>>>>>> REPLACE\n${FENCE}\n\n`;

export const root = project({
  '.gitignore': 'private/\n',
  '.vscode/settings.json': JSON.stringify({
    'editor.formatOnSave': true,
    'files.trimTrailingWhitespace': true,
    'files.insertFinalNewline': true,
    'files.watcherExclude': { '**/unwatched/**': true },
    'files.readonlyInclude': { '**/locked.txt': true },
    '[sql]': { 'files.encoding': 'iso88597' },
    '[bat]': { 'files.encoding': 'shiftjis' },
    '[lua]': { 'files.autoSave': 'afterDelay', 'files.autoSaveDelay': 1 },
    // A repository has no say in this.
    'ctxbridge.allowEdits': true,
  }),
});

export const sharedEditor = shared(() => editorFor(thisFile, { settings: { 'git.enabled': false } }));

const sharedWindow = shared(async () => {
  const code = await (await sharedEditor()).open(root);
  return { code, client: await clientFor(thisFile, code) };
});

/** Each folder, and each file's mode and bytes. */
export function snapshot(folder) {
  const entries = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => {
    const stats = fs.lstatSync(path.join(folder, name));
    return [
      name,
      stats.isFile() ? `${stats.mode} ${fs.readFileSync(path.join(folder, name), 'latin1')}` : '',
    ];
  });
  return Object.fromEntries(entries);
}

export const reviewTabOf = ({ page }) => page.locator('.tab', { hasText: 'Proposed Edits' });

/** The shared window, whose folder holds `files` for as long as the test runs. */
export async function reviewing(t, files) {
  const { code, client } = await sharedWindow();
  const { page } = code;
  const tab = reviewTabOf(code);
  /** Escape does it much sooner than the palette. */
  const hideNotifications = () =>
    until(async () => {
      await page.keyboard.press('Escape');
      return (await page.locator('.notifications-toasts .notification-list-item').count()) === 0;
    });
  await page.bringToFront();
  writeFiles(root, files);
  t.after(async () => {
    await hideNotifications();
    if (await list.isVisible()) await code.command('Discard Proposed Edits');
    await list.waitFor({ state: 'hidden' });
    await code.discardTabs();
    const added = fs.readdirSync(root).filter((name) => !['.vscode', '.gitignore'].includes(name));
    for (const name of added) fs.rmSync(path.join(root, name), { recursive: true });
  });

  /** Runs `action`, and waits for the notification that says it is over. */
  async function untilTold(action, words) {
    await hideNotifications();
    await until(() => Date.now() - toldAt > BETWEEN_TOASTS_MS);
    await action();
    const toast = await code.notification(words);
    toldAt = Date.now();
    return toast.innerText();
  }
  const button = (label) => page.locator('.editor-actions .action-label', { hasText: label });
  const list = page.locator('.sidebar .customview-tree:visible');
  const row = (hasText) => list.locator('.monaco-list-row', { hasText }).first();
  const choice = (hasText) => page.locator('.quick-input-list .monaco-list-row:visible', { hasText }).first();
  const proposedLine = (hasText) =>
    page
      .locator('.multiDiffEditor .editor.modified .view-lines:not(.line-delete) > .view-line:visible', {
        hasText,
      })
      .and(page.locator('.multiDiffEntry:not([style*="-100000px"]) *'));
  const holds = (lines, words) =>
    eventually(async () => {
      const text = (await lines.allInnerTexts()).join(' ').replace(/\s+/g, ' ');
      assert.ok(text.includes(words), `“${words}” is not in “${text}”`);
    });

  return {
    code,
    client,
    page,
    tab,
    button,
    list,
    row,
    choice,
    untilTold,
    bytes: (name) => fs.readFileSync(path.join(root, name)),
    text: (name) => fs.readFileSync(path.join(root, name), 'utf8'),
    dryRun: (reply) => client.ask('propose_edits', { reply, dryRun: true }),
    async review(reply) {
      const proposal = await client.ask('propose_edits', { reply });
      const hasDiff = proposal.files.some(
        (file) => file.digest || ['ready', 'suggested'].includes(file.status),
      );
      await (hasDiff ? button('Discard') : row('')).waitFor();
      return proposal;
    },
    acceptAll: (words = /Applied the edits/) =>
      untilTold(() => code.command('Accept All Proposed Edits'), words),
    undo: (words = /Undid/) => untilTold(() => code.command('Undo Last Applied Reply'), words),
    /** The file as the editor holds it, saved or not. */
    async inEditor(name) {
      const { text } = await client.block({ kind: 'file', uri: code.uri(name) });
      return /^```.*\n([^]*)```$/m.exec(text)[1];
    },
    /** Waits until the review's diffs show these words. */
    shows: (words) => holds(page.locator('.multiDiffEditor .view-line:visible'), words),
    /** Waits until the review's list does. */
    lists: (words) => holds(list.locator('.label-name, .label-description'), words),
    /** Puts the cursor at the end of a line on the right side. */
    async clickLine(hasText) {
      await proposedLine(hasText).click();
      await page.keyboard.press('End');
    },
    /** Drops the change of a line with VS Code's own button in the gutter, which shows while the mouse is there. */
    async revertBlock(hasText) {
      const line = proposedLine(hasText);
      const buttons = page.locator('.multiDiffEditor .gutterItem [aria-label^="Revert Block"]');
      const nearest = await until(async () => {
        const { y } = await line.boundingBox();
        for (const one of await buttons.all()) {
          const box = await one.boundingBox();
          if (box && Math.abs(box.y - y) < 25) return box;
        }
      });
      await page.mouse.click(nearest.x + nearest.width / 2, nearest.y + nearest.height / 2, { delay: 50 });
      await line.waitFor({ state: 'detached' });
    },
    answer: (hasText) => page.locator('.monaco-dialog-box .monaco-button', { hasText }).click(),
    async typeAt(name, position, text) {
      await code.openFile(name, position);
      await page.keyboard.insertText(text);
      await page.locator('.tab.dirty', { hasText: path.basename(name) }).waitFor();
    },
  };
}
