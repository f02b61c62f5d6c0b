import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { OUR_ORIGIN } from '../../../src-vscode/bridge/guard';
import { connect } from '../../rig/client';
import { git, writeFiles } from '../../rig/files';
import { seeded } from '../../rig/random';
import { eventually, until } from '../../rig/wait';
import { client, code, editor, file, filesOf, folder, found, outside, root } from '../scenes/odd-files';

describe('who may connect', () => {
  test('the port is announced, with a way to silence that', async () => {
    await (
      await code.notification(`listening on port ${editor.port}`)
    )
      .getByText("Don't show again")
      .waitFor();
    await eventually(async () => assert.equal(await code.status(), `${editor.port} no chat`));
  });

  test('only our origin and the user’s allowed ones, with a loopback Host', async () => {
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

  test('a web page’s own socket is refused', async () => {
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

  test('plain HTTP reveals nothing, and only 127.0.0.1 is bound', async () => {
    const response = await fetch(`http://127.0.0.1:${editor.port}/`);
    assert.deepEqual([response.status, await response.text()], [404, '']);
    await assert.rejects(once(net.connect(editor.port, '127.0.0.2'), 'connect'));
  });
});

describe('what may be read', () => {
  test('nothing outside the workspace, by path, by .. or by a link, and nothing in .git', async () => {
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

  test('a loose file is served while its tab is open', async () => {
    const source = { kind: 'file', uri: pathToFileURL(path.join(outside, 'loose.txt')).href };
    await code.openFile(path.join(outside, 'loose.txt'));
    assert.equal((await until(() => client.block(source))).metadata.workspaceFolderUri, null);
    assert.equal((await client.search('loose'))[0].source.uri, source.uri);
    await code.command('View: Close Editor');
    await eventually(() => assert.rejects(client.block(source), { code: 'OUTSIDE_WORKSPACE' }));
  });
});

describe('the index', () => {
  test('follows new, renamed and deleted folders, and a changed ignore file', async () => {
    const finds = (paths) => eventually(async () => assert.deepEqual(await found('wanderer'), paths), 5000);
    await finds([]);
    writeFiles(root, { 'first/in/wanderer.txt': '' });
    await finds(['first/in/wanderer.txt']);
    fs.renameSync(path.join(root, 'first'), path.join(root, 'second'));
    await finds(['second/in/wanderer.txt']);
    writeFiles(root, { 'second/.gitignore': 'in/' });
    assert.deepEqual(filesOf(await folder('second')), ['second/.gitignore']);
    await finds([]);
    writeFiles(root, { 'second/.gitignore': '' });
    await finds(['second/in/wanderer.txt']);
    fs.rmSync(path.join(root, 'second'), { recursive: true });
    await finds([]);
  });

  test('stays true when a branch switch changes 10,000 files, and gives the best 50 of all', async () => {
    git(root, 'commit', '-m', 'base');
    git(root, 'switch', '-c', 'wide');
    writeFiles(
      root,
      Object.fromEntries(Array.from({ length: 10_000 }, (_, n) => [`wide/${n % 100}/item${n}.txt`, ''])),
    );
    writeFiles(root, { 'wide/zz/item': '' });
    git(root, 'add', 'wide');
    git(root, 'commit', '-qm', 'wide');
    await eventually(async () => assert.equal((await found('item'))[0], 'wide/zz/item'));
    assert.equal((await found('item')).length, 50);
    git(root, 'switch', '-q', 'main');
    await eventually(async () => assert.deepEqual(await found('wide/item'), []));
    git(root, 'switch', '-q', 'wide');
    assert.equal((await folder('wide')).files, 10_001);
  });

  test('a catastrophic pattern is given up, with a message', async () => {
    assert.match((await client.ask('search', { query: 're:(a+)+$' })).note, /too slow/);
  });
});

describe('limits and bad input', () => {
  test('past 32 MiB a block is refused, naming the largest folders', async () => {
    const megabyte = '日本語\n'.repeat(100_000);
    for (let n = 0; n < 12; n++) writeFiles(root, { [`heavy/pictures/${n}.png`]: Buffer.alloc(1e6) });
    writeFiles(
      root,
      Object.fromEntries(
        Array.from({ length: 45 }, (_, n) => [`heavy/${n < 35 ? 'dumps' : 'logs'}/${n}.txt`, megabyte]),
      ),
    );
    await assert.rejects(folder('heavy'), {
      code: 'TOO_LARGE',
      message: /heavy\/dumps\/ \(33.4 MB\), heavy\/logs\/.*ctxbridge.exclude/,
    });
    writeFiles(root, { 'huge.log': megabyte });
    fs.truncateSync(path.join(root, 'huge.log'), 600 * 2 ** 20);
    await assert.rejects(file('huge.log'), { code: 'TOO_LARGE' });
    assert.equal((await folder('heavy/logs')).files, 10);
  });

  test('a cancel notice stops the work', async () => {
    const pending = folder('wide');
    client.send({ method: 'cancel', params: { id: client.lastId() } });
    await assert.rejects(pending, { code: 'CANCELLED' });
  });

  test('wrong methods and params get coded errors', async () => {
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

  test('10,000 malformed and oversized frames each get an error, and the connection lives', async () => {
    const random = seeded(7);
    const noisy = await code.connect();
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

  test('1,000 requests at once are all answered', async () => {
    const replies = await Promise.all(
      Array.from({ length: 1000 }, (_, n) => (n % 2 ? file('src/b.ts') : found('b.ts'))),
    );
    assert.ok(replies.every((reply, n) => (n % 2 ? reply.text.includes('\nb\n') : reply[0] === 'src/b.ts')));
  });

  test('a client that stops reading holds up nobody, and gets nothing made for it meanwhile', async () => {
    writeFiles(root, { 'clock.log': `early\n${'x'.repeat(4 * 2 ** 20)}` });
    const stuck = await code.connect();
    stuck.socket.pause();
    const replies = Array.from({ length: 30 }, () =>
      stuck.block({ kind: 'file', uri: code.uri('clock.log') }),
    );
    for (let round = 0; round < 30; round++) assert.match((await file('clock.log')).text, /early/);
    writeFiles(root, { 'clock.log': 'late\n' });
    stuck.socket.resume();
    const early = (await Promise.all(replies)).filter(({ text }) => text.includes('early'));
    assert.ok(early.length < 15, `${early.length} replies were buffered`);
    stuck.close();
  });
});

describe('sending', () => {
  test('goes to the browser whose chat was used last, and to the clipboard when that fails or there is none', async () => {
    await code.openFile('src/b.ts');
    assert.match(await code.copiedBy(() => code.command('Send Snippet to Chat')), /^<CodeSnippet/);
    await code.notification('No chat is open in a connected browser. Copied b.ts (1-1)');
    const [older, newer] = [await code.connect(), await code.connect()];
    await newer.ask('register_active_target', { tabId: 1, host: 'newer.test', usedAt: 2 });
    await older.ask('register_active_target', { tabId: 1, host: 'older.test', usedAt: 1 });
    const copied = code.copiedBy(() => code.command('Send Snippet to Chat'));
    const { id, params } = await until(() => newer.others.find(({ method }) => method === 'insert_block'));
    newer.send({ id, error: { code: 'NOT_DELIVERED', message: 'No room.' } });
    assert.equal(await copied, params.block.text);
    await code.notification('Not delivered to newer.test. No room.');
    assert.deepEqual(older.others, []);
    await newer.ask('register_active_target', { tabId: null });
    await until(async () => (await code.status()).endsWith('older.test'));
    older.close();
    newer.close();
  });
});
