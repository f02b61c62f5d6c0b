// The menu of a bare `@` late in a conversation, beside a search for a path in the same tab.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { startBrowser } from '../../rig/browser';
import { startChats } from '../../rig/chats';
import { committed, writeFiles } from '../../rig/files';
import { eventually } from '../../rig/wait';
import { sourceFiles } from '../folders';
import { median, ms, none, number, type Row } from '../measure';
import { seededTree } from '../trees';

const MESSAGES = 50;
const COMMANDS = 10;
const ROUNDS = 7;
const ALWAYS_ENOUGH_MS = 100;
/** A list that has not changed for this long is taken to be whole. */
const QUIET_MS = 1000;
/** The folder that the conversation is about. It is put into the project for the length of the run. */
const TASK = 'checkout-task';

/** Real code. The first 40 files are in `lib/`, which is sent as a folder. */
function taskFiles() {
  const texts = Object.values(sourceFiles(40 + 2 * MESSAGES));
  const nameAt = (at) => (at < 40 ? `lib/helper${at}.ts` : `src/step${at - 40}.ts`);
  return Object.fromEntries(texts.map((text, at) => [nameAt(at), text]));
}

/** Prose that names files by their paths and by their names alone, and then code. */
const replyTo = (at) =>
  `The fault is in \`applyDiscount()\`, e.g. where \`step${at}.ts\` reads cart.total. ` +
  `Show me \`${TASK}/src/step${MESSAGES + at}.ts\` and step${MESSAGES + at - 1}.ts, or try this:\n\n` +
  `\`\`\`ts\n${Array.from({ length: 30 }, (_, line) => `order.line${line} = cart.items.at(${line});\n`).join('')}\`\`\``;

async function converse(chat) {
  for (let at = 0; at < MESSAGES; at++) {
    await chat.page.keyboard.insertText('It still fails. What about ');
    await chat.type('@');
    await chat.page.keyboard.insertText(at === 0 ? `${TASK}/lib/` : `${TASK}/src/step${at}.ts`);
    await chat.press('Enter');
    await chat.shows('.chip', at === 0 ? 'lib/' : `step${at}.ts`);
    await chat.closed();
    await chat.press('Enter');
    await chat.hasChips();
    await chat.reply(replyTo(at));
  }
  assert.equal((await chat.sent()).filter((text) => text.includes('<FileContents')).length, MESSAGES);
}

async function runCommands({ window, client }) {
  await window.focusTerminal();
  for (let at = 0; at < COMMANDS; at++) {
    await window.page.keyboard.type(`seq -f 'test %g of run ${at} passed' 2000\n`);
    await eventually(async () =>
      assert.match((await client.block({ kind: 'terminal' })).text, new RegExp(`2000 of run ${at}`)),
    );
  }
}

/** Keeps each drawing of the list that differs from the one before, with the time from the key to its frame's end. */
function watchDrawings(root) {
  const drawings = (window.drawings = []);
  let pressedAt;
  addEventListener('keydown', ({ timeStamp }) => (pressedAt = timeStamp), { capture: true, once: true });
  window.watcher?.disconnect();
  window.watcher = new MutationObserver(() => {
    const rows = [...root.querySelectorAll('.row')];
    const labels = rows.map((row) => row.querySelector('.label').textContent);
    const look = [root.querySelector('header')?.textContent, ...labels].join();
    if (rows.length === 0 || look === drawings.at(-1)?.look) return;
    const drawing = { look, labels, active: rows.findIndex((row) => row.ariaSelected === 'true') };
    drawings.push(drawing);
    requestAnimationFrame(() => window.setTimeout(() => (drawing.time = performance.now() - pressedAt)));
  });
  window.watcher.observe(root, { childList: true, subtree: true });
}

/** The rows that a later drawing has at another distance from the highlight, or has dropped. */
function movedIn(drawings) {
  const { labels: last, active } = drawings.at(-1);
  return drawings.flatMap((drawing) =>
    drawing.labels.filter((label, at) => last[active + at - drawing.active] !== label),
  );
}

/** From one key to the list's last row. */
async function timeKey(chat, key, expected) {
  await chat.inUi(watchDrawings);
  await chat.type(key);
  let drawings = [];
  for (let known = -1; drawings.length === 0 || drawings.length > known;) {
    known = drawings.length;
    await setTimeout(QUIET_MS);
    drawings = await chat.page.evaluate(() => window.drawings);
  }
  const { labels, time } = drawings.at(-1);
  for (const label of expected) assert.ok(labels.includes(label), `${label} is not among ${labels}`);
  await chat.clear();
  return { time, moved: movedIn(drawings).length };
}

const timeMenu = (chat) =>
  timeKey(chat, '@', [`step${2 * MESSAGES - 2}.ts`, 'Apply Last Reply', 'Since last message', 'Git Diff']);

async function timeSearch(chat) {
  await chat.search('helper');
  await setTimeout(QUIET_MS / 2);
  return (await timeKey(chat, '7', ['helper7.ts'])).time;
}

const besideSearch = (work, time, search): Row => ({
  work,
  ours: ms(time),
  peer: `a path search ${ms(search)}`,
  ratio: `${(time / search).toFixed(2)}×`,
  target: `at most 2×, or ${ALWAYS_ENOUGH_MS} ms`,
  met: time <= Math.max(2 * search, ALWAYS_ENOUGH_MS),
});

async function* menuIn(host, chat, root, files) {
  const task = writeFiles(path.join(root, TASK), taskFiles());
  try {
    await host.show(root);
    await converse(chat);
    for (const name of ['lib/helper3.ts', 'src/step9.ts'])
      fs.appendFileSync(path.join(task, name), '\n// Edited.\n');
    await setTimeout(QUIET_MS);
    const first = await timeMenu(chat);
    const later = [];
    const searches = [];
    for (let round = 0; round < ROUNDS; round++) {
      searches.push(await timeSearch(chat));
      later.push(await timeMenu(chat));
    }
    const work = `A bare @ after ${MESSAGES} messages, ${number(files)} files`;
    const moved = [first, ...later].reduce((sum, one) => sum + one.moved, 0);
    yield besideSearch(`${work}: the first, to its last row`, first.time, median(searches));
    yield besideSearch(`${work}: a later one`, median(later.map(({ time }) => time)), median(searches));
    yield none(`${work}: rows that moved`, moved);
  } finally {
    fs.rmSync(task, { recursive: true });
  }
}

export async function* menu(host) {
  await runCommands(host);
  const chats = await startChats();
  const browser = await startBrowser({ port: host.editor.port, chats });
  try {
    await browser.store({ 'site:chat.deepseek.com': { whenLarge: 'insert' } });
    for (const [files, root] of [
      [3000, committed(sourceFiles(3000))],
      [100_000, seededTree(100_000)],
    ] as const) {
      const chat = await browser.open(`https://chat.deepseek.com/c/${files}`);
      yield* menuIn(host, chat, root, files);
      await chat.page.close();
    }
  } finally {
    await browser.stop();
    await chats.close();
    await host.window.command('Terminal: Kill All Terminals');
  }
}
