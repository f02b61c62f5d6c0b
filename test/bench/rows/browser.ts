import assert from 'node:assert/strict';
import fs from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { SITES } from '../../../src-chrome/sites';
import { within } from '../../../src-shared/time';
import { OUR_ORIGIN } from '../../../src-vscode/bridge/guard';
import { EXTENSION, startBrowser } from '../../rig/browser';
import { ENGINES, startChats } from '../../rig/chats';
import { project, tempFolder, writeFiles } from '../../rig/files';
import { sourceFiles } from '../folders';
import { atMost, inTurns, ms, none, under } from '../measure';

const CONTENT_SCRIPT = `${OUR_ORIGIN}/content.js`;
const KEYS = 'the quick brown fox ';
/** Longer than the pause after which chips are refreshed, so that every key pays for that too. */
const KEY_PAUSE_MS = 150;
/** The content script looks at the page for the last time 8 s after a click or Enter. */
const LAST_LOOK_MS = 8500;

/** Runs `rows` in a browser that can pick sample.txt, which holds 100 KB of source code. */
async function* inBrowser({ show, client, editor }, rows) {
  const code = Object.values(sourceFiles(100)).join('\n').replaceAll('\r', '');
  const uri = await show(project({ 'sample.txt': code.slice(0, code.indexOf('\n', 100_000) + 1) }));
  const { text } = await client.block({ kind: 'file', uri: `${uri}/sample.txt` });
  const chats = await startChats();
  const browser = await startBrowser({ port: editor.port, chats });
  await browser.store(
    Object.fromEntries(SITES.map(({ hosts }) => [`site:${hosts[0]}`, { whenLarge: 'insert' }])),
  );
  try {
    yield* rows(browser, text);
  } finally {
    await browser.stop();
    await chats.close();
  }
}

/** Gives the time from Enter to the end of the frame that shows the chip, which is our last step. */
async function pickSample(chat) {
  await chat.search('sample.txt');
  await chat.inUi((root) => {
    window.took = new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!root.querySelector('.chip')) return;
        observer.disconnect();
        requestAnimationFrame(() =>
          window.setTimeout(() => resolve(performance.timeOrigin + performance.now())),
        );
      });
      observer.observe(root, { childList: true, subtree: true });
    });
  });
  return pressEnter(chat);
}

/** The page cannot time the key itself, since the content script keeps the picker's keys from it. */
async function pressEnter({ page, texts }) {
  const start = await page.evaluate(() => performance.timeOrigin + performance.now());
  await page.keyboard.press('Enter');
  const end = await within(
    20_000,
    page.evaluate(() => window.took),
  );
  assert.ok(end, `Nothing was inserted on ${page.url()}. Our UI shows: ${await texts('.layer')}`);
  return end - start;
}

/** The same key, answered by the page with the engine's technique alone: no fetch, read-back or chip. */
async function insertBare(chat, text) {
  await chat.page.evaluate((block) => {
    const element = document.querySelector('[data-composer]');
    window.took = new Promise((resolve) => {
      addEventListener(
        'keydown',
        (event) => {
          event.preventDefault();
          event.stopPropagation();
          if (element.matches('.ProseMirror, .ql-editor')) {
            const paragraphs = block.split('\n').map((line) => {
              const paragraph = document.createElement('p');
              paragraph.append(line || document.createElement('br'));
              return paragraph;
            });
            element.replaceChildren(...paragraphs);
            getSelection().collapse(paragraphs.at(-1), 1);
          } else if (element.matches('[data-lexical-editor]')) {
            const dataTransfer = new DataTransfer();
            dataTransfer.setData('text/plain', block);
            const init = {
              inputType: 'insertReplacementText',
              dataTransfer,
              bubbles: true,
              cancelable: true,
            };
            element.dispatchEvent(new InputEvent('beforeinput', init));
          } else {
            const html = block.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
            const span = `<span style="white-space:pre-wrap">${html}</span>`;
            document.execCommand('insertHTML', false, element.matches('textarea') ? html : span);
          }
          requestAnimationFrame(() =>
            window.setTimeout(() => resolve(performance.timeOrigin + performance.now())),
          );
        },
        { capture: true },
      );
    });
  }, text);
  return pressEnter(chat);
}

/** From the first byte of a chat in a new tab until it has loaded. Our script runs before any of the page's own. */
async function timeToLoad({ context }, url) {
  const page = await context.newPage();
  await page.goto(url);
  const time = await page.evaluate(() => {
    const [{ responseStart, loadEventStart }] = performance.getEntriesByType('navigation');
    return loadEventStart - responseStart;
  });
  await page.close();
  return time;
}

/** The floor is the same extension with an empty content script. The page is the lightest, so it hides the least. */
export async function* load({ editor }) {
  const { url } = ENGINES.find(({ name }) => name === 'contenteditable');
  const emptied = tempFolder('extension');
  fs.cpSync(EXTENSION, emptied, { recursive: true });
  writeFiles(emptied, { 'content.js': '' });
  const chats = await startChats();
  const ours = await startBrowser({ port: editor.port, chats });
  const floor = await startBrowser({ port: editor.port, chats, extension: emptied });
  try {
    const [withScript, without] = await inTurns(
      25,
      () => timeToLoad(ours, url),
      () => timeToLoad(floor, url),
    );
    yield atMost('Load a chat page with the content script', withScript, ['an empty script', without], 1.5);
  } finally {
    await Promise.all([ours.stop(), floor.stop()]);
    await chats.close();
  }
}

export const insert = (host) =>
  inBrowser(host, async function* (browser, text) {
    for (const { name, url } of ENGINES) {
      const onNewPage = (technique) => async () => {
        const chat = await browser.open(url);
        const time = await technique(chat, text);
        assert.ok((await chat.text()).includes(text.slice(text.indexOf('\n'))), `${name} holds the block.`);
        await chat.page.close();
        return time;
      };
      const [ours, bare] = await inTurns(5, onNewPage(pickSample), onNewPage(insertBare));
      yield atMost(`Insert 100 KB: ${name}`, ours, ['bare', bare], 2);
    }
  });

/** Milliseconds with the content script on the stack, the browser's work for it included. */
function scriptTime({ nodes, samples, timeDeltas }) {
  const ours = new Set();
  // A parent is listed before its children.
  for (const { id, callFrame, children = [] } of nodes) {
    if (ours.has(id) || callFrame.url === CONTENT_SCRIPT) [id, ...children].forEach((node) => ours.add(node));
  }
  return samples.reduce((sum, id, index) => sum + (ours.has(id) ? timeDeltas[index] : 0), 0) / 1000;
}

export const typing = (host) =>
  inBrowser(host, async function* (browser) {
    const tabs = new Map();
    for (const { name, url } of ENGINES) {
      tabs.set(name, await browser.open(url));
      await pickSample(tabs.get(name));
    }
    await setTimeout(LAST_LOOK_MS);
    for (const [name, chat] of tabs) {
      await chat.page.bringToFront();
      await chat.session.send('Profiler.enable');
      await chat.session.send('Profiler.setSamplingInterval', { interval: 200 });
      await chat.session.send('Profiler.start');
      for (const key of KEYS) await chat.type(key).then(() => setTimeout(KEY_PAUSE_MS));
      const { profile } = await chat.session.send('Profiler.stop');
      assert.deepEqual(await chat.chips(), ['sample.txt']);
      assert.ok((await chat.text()).replaceAll('\u00a0', ' ').includes(KEYS), `${name} took the keys.`);
      assert.ok(scriptTime(profile) > 0, 'The profile sees the content script.');
      await chat.page.close();
      yield under(`Our script per key: ${name}`, scriptTime(profile) / KEYS.length, 1, ms);
    }
  });

export const idle = (host) =>
  inBrowser(host, async function* (browser) {
    const chat = await browser.open(ENGINES[1].url);
    async function calls() {
      const { result } = await chat.session.send('Profiler.takePreciseCoverage');
      const functions = result
        .filter(({ url }) => url === CONTENT_SCRIPT)
        .flatMap((script) => script.functions);
      return functions.reduce((sum, { ranges }) => sum + ranges[0].count, 0);
    }
    await chat.session.send('Profiler.enable');
    await chat.session.send('Profiler.startPreciseCoverage', { callCount: true });
    await pickSample(chat);
    await setTimeout(LAST_LOOK_MS);
    assert.ok((await calls()) > 0, 'The count sees the content script.');
    for (let second = 0; second < 10; second++) {
      await chat.page.evaluate(() => document.querySelector('#conversation').append('More of a reply. '));
      await setTimeout(1000);
    }
    yield none('Our calls in 10 s idle, while the page changes', await calls());
  });
