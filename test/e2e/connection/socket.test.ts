import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { OUR_ORIGIN } from '../../../src-vscode/bridge/guard';
import { connect } from '../../rig/client';
import { writeFiles } from '../../rig/files';
import { seeded } from '../../rig/random';
import { eventually, until } from '../../rig/wait';
import { clientFor, filesFor } from '../scenes/lifetime';
import { oddFiles, outside, root } from '../scenes/odd-files';

const NOBODY = 65534;

/** What VS Code answers to a program of `account` that asks for a socket as our extension does. */
async function handshake(host, port, account) {
  const request = [
    'GET / HTTP/1.1',
    `Host: 127.0.0.1:${port}`,
    `Origin: ${OUR_ORIGIN}`,
    'Connection: Upgrade',
    'Upgrade: websocket',
    'Sec-WebSocket-Version: 13',
    `Sec-WebSocket-Key: ${Buffer.alloc(16).toString('base64')}`,
    '\r\n',
  ].join('\r\n');
  // The program changes its account itself, since another may not be allowed to start this Node.
  const program = `
    const [host, port, account, request] = JSON.parse(process.argv[1]);
    process.setuid(account);
    const socket = net.connect(port, host, () => socket.write(request));
    socket.once('data', (answer) => process.stdout.write(answer, () => socket.destroy()));`;
  const args = ['--eval', program, JSON.stringify([host, port, account, request])];
  return (await promisify(execFile)(process.execPath, args)).stdout;
}

describe('who may connect', () => {
  test('only our origin and the user’s allowed ones, with a loopback Host', async (t) => {
    const { editor } = await oddFiles(t);
    const refused = [
      {},
      { origin: 'null' },
      { origin: 'https://chatgpt.com' },
      { origin: `${OUR_ORIGIN}x` },
      { origin: 'chrome-extension://planted' },
    ];
    for (const options of [
      ...refused,
      { origin: OUR_ORIGIN, headers: { host: `rebound.example.test:${editor.port}` } },
    ]) {
      await assert.rejects(connect(editor.port, options), /403/);
    }
    (await connect(editor.port, { origin: 'chrome-extension://other' })).close();
  });

  test('only the account that runs VS Code, over IPv4 or IPv6', async (t) => {
    const { editor } = await oddFiles(t);
    const hosts = fs.existsSync('/proc/net/tcp6') ? ['127.0.0.1', '::ffff:127.0.0.1'] : ['127.0.0.1'];
    for (const host of hosts) {
      assert.match(await handshake(host, editor.port, process.geteuid()), /^HTTP\/1.1 101/, host);
      // Only root can be another account. The unit tests cover that from recorded tables.
      if (process.geteuid() !== 0) continue;
      assert.match(await handshake(host, editor.port, NOBODY), /^HTTP\/1.1 403[^]*Only the account/, host);
    }
  });

  test('a web page’s own socket is refused', async (t) => {
    const { editor, code } = await oddFiles(t);
    const page = await code.page.context().newPage();
    await page.goto(`${editor.url}/healthz`);
    const outcome = await page.evaluate((port) => {
      const socket = new WebSocket(`ws://127.0.0.1:${port}/`);
      return new Promise((resolve) =>
        ['open', 'error'].forEach((type) => socket.addEventListener(type, () => resolve(type))),
      );
    }, editor.port);
    await page.close();
    assert.equal(outcome, 'error');
  });

  test('plain HTTP reveals nothing, and only 127.0.0.1 is bound', async (t) => {
    const { editor } = await oddFiles(t);
    const response = await fetch(`http://127.0.0.1:${editor.port}/`);
    assert.deepEqual([response.status, await response.text()], [404, '']);
    await assert.rejects(once(net.connect(editor.port, '127.0.0.2'), 'connect'));
  });
});

describe('what may be read', () => {
  test('nothing outside the workspace, by path, by .. or by a link, and nothing in .git', async (t) => {
    const { code, client, found } = await oddFiles(t);
    const loose = path.join(outside, 'loose.txt');
    const climb = `${code.uri()}/${path.relative(root, loose)}`;
    const uris = [
      pathToFileURL(loose).href,
      climb,
      climb.replaceAll('..', '%2e%2e'),
      ...['mixed/out/loose.txt', '.git/config', 'to-git'].map(code.uri),
    ];
    for (const uri of uris) {
      for (const kind of ['file', 'folder', 'tree', 'snippet']) {
        await assert.rejects(
          client.block({ kind, uri, startLine: 1, endLine: 1 }),
          { code: 'OUTSIDE_WORKSPACE' },
          uri,
        );
      }
    }
    await assert.rejects(client.ask('list_folder_contents', { uri: code.uri('mixed/out') }), {
      code: 'OUTSIDE_WORKSPACE',
    });
    assert.deepEqual(
      (await client.ask('estimate_tokens', { uris })).tokens,
      uris.map(() => null),
    );
    for (const query of [loose, 'mixed/out/loose.txt', '.git/config', 'text:outside the'])
      assert.deepEqual(await found(query), []);
  });

  test('a loose file is served while its tab is open', async (t) => {
    const { code, client } = await oddFiles(t);
    const source = { kind: 'file', uri: pathToFileURL(path.join(outside, 'loose.txt')).href };
    await code.openFile(path.join(outside, 'loose.txt'));
    assert.equal((await until(() => client.block(source))).metadata.workspaceFolderUri, null);
    assert.equal((await client.search('loose'))[0].source.uri, source.uri);
    await code.command('View: Close Editor');
    await eventually(() => assert.rejects(client.block(source), { code: 'OUTSIDE_WORKSPACE' }));
  });
});

describe('limits and bad input', () => {
  test('past 32 MiB a block is refused, naming the largest folders', async (t) => {
    const { file, folder } = await oddFiles(t);
    const megabyte = '日本語\n'.repeat(100_000);
    for (let n = 0; n < 12; n++) writeFiles(root, { [`heavy/pictures/${n}.png`]: Buffer.alloc(1e6) });
    filesFor(
      t,
      root,
      Object.fromEntries(
        Array.from({ length: 45 }, (_, n) => [`heavy/${n < 35 ? 'dumps' : 'logs'}/${n}.txt`, megabyte]),
      ),
    );
    await assert.rejects(folder('heavy'), {
      code: 'TOO_LARGE',
      message: /heavy\/dumps\/ \(33.4 MB\), heavy\/logs\/.*ctxbridge.exclude/,
    });
    filesFor(t, root, { 'huge.log': megabyte });
    fs.truncateSync(path.join(root, 'huge.log'), 600 * 2 ** 20);
    await assert.rejects(file('huge.log'), { code: 'TOO_LARGE' });
    assert.equal((await folder('heavy/logs')).files, 10);
  });

  test('a catastrophic pattern is given up, with a message', async (t) => {
    const { client } = await oddFiles(t);
    assert.match((await client.ask('search', { query: 're:(a+)+$' })).note, /too slow/);
  });

  test('a pattern that is too slow for one file still finds its lines in the others', async (t) => {
    const { client } = await oddFiles(t);
    const found = 'needle 42\n';
    filesFor(t, root, { 'slow/a.txt': found, 'slow/b.txt': `${'7'.repeat(60)}!`, 'slow/c.txt': found });
    await eventually(async () => {
      const { items, note } = await client.ask('search', { query: 're:^(7+)+$|needle 42' });
      const hits = items.filter(({ isHit }) => isHit).map(({ label }) => label);
      assert.deepEqual(hits.sort(), ['a.txt:1', 'c.txt:1']);
      assert.match(note, /too slow/);
    });
  });

  test('a cancel notice stops the work', async (t) => {
    const { client, folder } = await oddFiles(t);
    filesFor(
      t,
      root,
      Object.fromEntries(Array.from({ length: 10_000 }, (_, n) => [`wide/${n % 100}/item${n}.txt`, ''])),
    );
    const pending = folder('wide');
    client.send({ method: 'cancel', params: { id: client.lastId() } });
    await assert.rejects(pending, { code: 'CANCELLED' });
  });

  test('wrong methods and params get coded errors', async (t) => {
    const { client } = await oddFiles(t);
    await assert.rejects(client.ask('constructor'), { code: 'UNKNOWN_METHOD' });
    const wrong = [
      ['search', {}],
      ['search', []],
      ['get_block', { source: { kind: 'file', uri: 'no scheme' } }],
      ['get_block', { source: { kind: 'x' } }],
      ['register_active_target', {}],
    ];
    for (const [method, params] of wrong)
      await assert.rejects(client.ask(method, params), { code: 'INVALID_REQUEST' });
    await assert.rejects(client.ask('search', { query: 'x'.repeat(2 ** 20) }), { code: 'TOO_LARGE' });
  });

  test('10,000 malformed and oversized frames each get an error, and the connection lives', async (t) => {
    const { code } = await oddFiles(t);
    const random = seeded(7);
    const noisy = await clientFor(t, code);
    const pieces = ['{', '}', '[', ']', '"id"', ':', ',', '1', 'null', '"params"', '"', '\\', '\0', '🙂'];
    for (let sent = 0; sent < 10_000; sent++) {
      const frame = sent % 500 ? random.text(pieces, 12) : ' '.repeat(2 ** 20 + 1 + random.int(1000));
      noisy.socket.send(frame, { binary: sent % 7 === 0 });
    }
    assert.equal((await noisy.ask('get_workspace')).protocol, 1);
    assert.equal(
      noisy.others.filter(({ error }) => /^(INVALID_REQUEST|TOO_LARGE)$/.test(error?.code)).length,
      10_000,
    );
    noisy.socket.send(' '.repeat(9 * 2 ** 20));
    assert.equal((await once(noisy.socket, 'close'))[0], 1009);
  });

  test('1,000 requests at once are all answered', async (t) => {
    const { file, found } = await oddFiles(t);
    const wide = Array.from({ length: 10_000 }, (_, n) => [`wide/${n % 100}/item${n}.txt`, '']);
    filesFor(t, root, Object.fromEntries(wide));
    await until(async () => (await found('item9999'))[0] === 'wide/99/item9999.txt');
    const replies = await Promise.all(
      Array.from({ length: 1000 }, (_, n) => (n % 2 ? file('src/b.ts') : found('b.ts'))),
    );
    assert.ok(replies.every((reply, n) => (n % 2 ? reply.text.includes('\nb\n') : reply[0] === 'src/b.ts')));
  });

  test('a client that stops reading holds up nobody, and gets nothing made for it meanwhile', async (t) => {
    const { code, file } = await oddFiles(t);
    filesFor(t, root, { 'clock.log': `early\n${'x'.repeat(4 * 2 ** 20)}` });
    const stuck = await clientFor(t, code);
    stuck.socket.pause();
    const replies = Array.from({ length: 30 }, () =>
      stuck.block({ kind: 'file', uri: code.uri('clock.log') }),
    );
    for (let round = 0; round < 30; round++) assert.match((await file('clock.log')).text, /early/);
    writeFiles(root, { 'clock.log': 'late\n' });
    stuck.socket.resume();
    const early = (await Promise.all(replies)).filter(({ text }) => text.includes('early'));
    assert.ok(early.length < 15, `${early.length} replies were buffered`);
  });
});

describe('sending', () => {
  test('goes to the browser whose chat was used last, and to the clipboard when that fails or there is none', async (t) => {
    const { code } = await oddFiles(t);
    await code.openFile('src/b.ts');
    assert.match(await code.copiedBy(() => code.command('Send Snippet to Chat')), /^<CodeSnippet/);
    await code.notification('No chat is open in a connected browser. Copied b.ts (1-1)');
    const [older, newer] = [await clientFor(t, code), await clientFor(t, code)];
    await newer.ask('register_active_target', { tabId: 1, host: 'newer.test', usedAt: 2 });
    await older.ask('register_active_target', { tabId: 1, host: 'older.test', usedAt: 1 });
    const copied = code.copiedBy(() => code.command('Send Snippet to Chat'));
    const { id, params } = await until(() => newer.others.find(({ method }) => method === 'insert_block'));
    newer.send({ id, error: { code: 'NOT_DELIVERED', message: 'No room.' } });
    assert.equal(await copied, params.block.text);
    await code.notification('Not delivered to newer.test. No room.');
    assert.deepEqual(older.others, []);
    await newer.ask('register_active_target', { tabId: null });
    await code.targets('older.test');
  });
});

describe('keys', () => {
  test('a snippet is sent by a key that is no chord', async (t) => {
    const { code } = await oddFiles(t);
    await code.openFile('src/b.ts');
    assert.match(await code.copiedByKey('Shift+Alt+E'), /^<CodeSnippet/);
  });

  test('Ctrl+Shift+A is left to a notification that has the focus', async (t) => {
    const { code } = await oddFiles(t);
    await code.clearNotifications();
    await code.command('Show Connection Status');
    await code.notification('listening on port');
    await code.command('Notifications: Focus Notification Toast');
    await code.page.locator('.notifications-toasts :focus').waitFor();
    await code.page.keyboard.press('Control+Shift+A');
    await code.page.locator('.tab.active', { hasText: 'Settings' }).waitFor();
  });
});
