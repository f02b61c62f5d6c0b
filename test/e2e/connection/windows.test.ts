// No window, one or several, in a range whose first port belongs to another program.
import assert from 'node:assert/strict';
import http from 'node:http';
import net from 'node:net';
import path from 'node:path';
import { afterEach, test } from 'node:test';
import { occupy, privateRange, release } from '../../rig/network/ports';
import { eventually, until } from '../../rig/wait';
import { chatFor, clientFor, editorFor, shared, thisFile, windowFor } from '../scenes/lifetime';
import {
  CHAT_URL,
  describedWindow,
  menuLists,
  menuWhen,
  setFocus,
  twoProjects,
} from '../scenes/two-projects';

const ONE_HANDSHAKE = ['probe', 'handshake', 'probe'];

/** What the other program has seen of this test's browser. */
let visits;

const sharedPort = shared(async () => {
  const port = await privateRange();
  const server = http.createServer((_, response) => response.end(String(visits.push('probe'))));
  server.on('upgrade', (_, socket) => socket.end(String(visits.push('handshake'))));
  await occupy(port, server);
  thisFile.after(() => release(server));
  return port;
});
const sharedEditor = shared(async () => editorFor(thisFile, { port: await sharedPort() }));

async function chatWithNoWindow(t) {
  visits = [];
  const port = await sharedPort();
  const { chat } = await chatFor(t, port, CHAT_URL);
  await until(() => visits.length >= ONE_HANDSHAKE.length);
  return { port, chat };
}

async function openWindow(t, target?) {
  const window = await windowFor(t, await sharedEditor(), target);
  await window.targets('chat.deepseek.com');
  return window;
}

// Whatever windows come and go, the other program is not visited again.
afterEach(() => assert.deepEqual(visits, ONE_HANDSHAKE));

test('with no VS Code the picker says so, and a message that names a file takes a second Enter', async (t) => {
  const { port, chat } = await chatWithNoWindow(t);
  await chat.search('');
  await chat.note(
    `VS Code is not connected. Start it with the Context Bridge extension enabled; this browser looks on ports ${port}`,
  );
  await chat.press('Enter');
  assert.deepEqual(await chat.sent(), ['@']);
  await chat.type('why @main.py');
  await chat.note('VS Code is not connected');
  await chat.page.keyboard.down('Enter');
  await chat.toast('Nothing was picked. Press Enter again to send.');
  // The key is still held, so this is a repeat.
  await chat.page.keyboard.down('Enter');
  await chat.page.keyboard.up('Enter');
  assert.deepEqual(await chat.sent(), ['@']);
  await chat.press('Enter');
  assert.deepEqual(await chat.sent(), ['@', 'why @main.py']);
});

test('a window that starts later takes the next free port, is found unasked, and with no folder still gives a bundle and a reference', async (t) => {
  const { port, chat } = await chatWithNoWindow(t);
  await chat.search('');
  await chat.note('VS Code is not connected');
  const empty = await openWindow(t);
  await until(async () => (await empty.status()) === `${port + 1} → chat.deepseek.com`);
  await chat.note('No folder is open in VS Code');
  await chat.type('x');
  await chat.shows('header', "'@x'");
  await chat.note('No folder is open in VS Code');
  await chat.clear();
  await chat.search('activity');
  assert.equal(await chat.active(), 'Activity');
  await chat.clear();
  await chat.search('debug');
  await chat.press('Enter');
  await chat.shows('.toast, .note', /No debug session is running/);
  assert.match(await empty.copiedBy(() => empty.command('Assemble Developer Context')), /\w/);

  await empty.command('File: New Untitled Text File');
  await empty.page.locator('.monaco-editor.focused[data-uri^="untitled"]').waitFor();
  await empty.page.keyboard.insertText('scratch');
  assert.match(await empty.copiedByKey('Control+Shift+C'), /^Reference: \[Untitled-1:1\].*\n.*\nscratch\n/);
  const { state, eventLog } = await empty.contextJson();
  assert.deepEqual(
    [state.gitStatus, state.workspaceFolders, state.dirtyFiles],
    [null, [], ['untitled:Untitled-1']],
  );
  assert.ok(eventLog.some((event) => event.kind === 'text_change'));
});

test('an open picker finds a window that starts later, whose default ignore rules are pointed out', async (t) => {
  const { chat } = await chatWithNoWindow(t);
  await chat.type('why @');
  await chat.note('VS Code is not connected');
  const window = await openWindow(t, twoProjects().api);
  await chat.page.locator('[data-composer]').click();
  await chat.type('main.py\n');
  await chat.hasChips('main.py');
  assert.deepEqual(await chat.sent(), []);
  await window.openFile('main.py');
  await menuWhen(chat, async () =>
    assert.ok((await chat.texts('.detail')).includes('api, with default ignore rules')),
  );
  await chat.click('.side', 'Browse');
  await chat.note('(Using default ignore rules for this listing)');
});

test('two windows are grouped, the one focused last first, a folder open in both shows once, and one works on when the other closes', async (t) => {
  const { chat } = await chatWithNoWindow(t);
  const { api, web, both } = twoProjects();
  const first = await openWindow(t, api);
  await first.openFile('main.py');
  const second = await openWindow(t, both);
  await second.explorerRow('main.ts').waitFor();
  await second.openFile(path.join(web, 'main.ts'));
  await menuLists(chat, ['web', 'api']);
  await chat.press('Enter');
  await until(async () => (await chat.text()).includes('web main'));
  await chat.search('main');
  await eventually(async () => assert.deepEqual(await chat.rows(), ['main.ts', 'main.py']));
  assert.deepEqual(await chat.texts('.group'), ['web', 'api']);

  await setFocus(first, false);
  await setFocus(first, true);
  await menuLists(chat, ['api', 'web']);
  await chat.press('Enter');
  await until(async () => (await chat.text()).includes('api main'));
  const { focusedAt, focusedAgoMs } = await (await clientFor(t, first)).ask('get_workspace');
  assert.ok(Math.abs(Date.now() - focusedAgoMs - focusedAt) < 5000, `an age of ${focusedAgoMs}`);

  await chat.clear();
  await chat.search('only');
  await first.quit();
  // The rows are those of the window that is left, which has this folder too.
  await chat.press('Enter');
  await chat.closed();
  assert.match(await chat.text(), /only-api.txt\n```plaintext\napi/);
});

test('windows are ordered by how long ago they had the focus, whatever their clocks say', async (t) => {
  const { port, chat } = await chatWithNoWindow(t);
  const HOUR = 3_600_000;
  await describedWindow(t, port + 4, 'fast', { focusedAt: Date.now() + HOUR, focusedAgoMs: 2 * HOUR });
  await describedWindow(t, port + 6, 'slow', { focusedAt: Date.now() - 3 * HOUR, focusedAgoMs: 0 });
  await menuLists(chat, ['slow', 'fast']);
});

test('another program in the range has cost one handshake, and is left alone', async (t) => {
  const { port, chat } = await chatWithNoWindow(t);
  // A port that hangs up at once counts as closed, so every scan of the range tries it.
  let scans = 0;
  const counter = net.createServer((socket) => {
    scans++;
    socket.destroy();
  });
  await occupy(port + 7, counter);
  t.after(() => release(counter));
  await chat.search('');
  await until(() => scans >= 3);
  assert.deepEqual(visits, ONE_HANDSHAKE);
});
