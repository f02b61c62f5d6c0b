import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { OUR_ORIGIN } from '../../src-vscode/bridge/guard';
import { connect } from '../rig/client';
import { startEditor } from '../rig/editor';
import { git, project, writeFiles } from '../rig/files';
import { seeded } from '../rig/random';
import { eventually, until } from '../rig/wait';

const TOKEN = ['ghp', 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6'].join('_');
const KEY_LINE = 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj';
const keyEdge = (edge) => `-----${edge} PRIVATE KEY-----`;
const CLEAN = 'naïve = "€"\n\tsecond\n';
const NOTEBOOK = {
  nbformat: 4,
  metadata: { language_info: { name: 'python' } },
  cells: [
    {
      cell_type: 'code',
      source: ['plot()'],
      outputs: [
        { output_type: 'stream', name: 'stdout', text: ['done\n'] },
        { output_type: 'display_data', data: { 'image/png': 'QUJD'.repeat(300_000) } },
      ],
    },
  ],
};
const outside = project({ 'loose.txt': 'outside the workspace\n' }, 'elsewhere');
const root = project({
  '.gitignore': 'src/skip.py\n',
  '.vscode/settings.json': JSON.stringify({
    'ctxbridge.maskSecrets': false,
    'ctxbridge.allowedOrigins': ['chrome-extension://planted'],
    'files.associations': { '*.recipe': 'ruby' },
    '[bat]': { 'files.encoding': 'cp850' },
    '[java]': { 'files.encoding': 'shiftjis' },
  }),
  'src/b.ts': 'b\n',
  'src/skip.py': 'skipped\n',
  'src/build/plan.ts': 'plan\n',
  'src/deep/a.ts': 'a\n',
  'build/out.js': 'out\n',
  'dist/a.js': 'dist\n',
  'web/.gitignore': 'gen/\n',
  'web/gen/a.js': 'generated\n',
  'mixed/.env.local': 'KEY=plain-looking\n',
  'mixed/.env.example': 'KEY=fill-me-in\n',
  'mixed/big.txt': 'x'.repeat(1024 * 1024 + 1),
  'mixed/empty.txt': '',
  'mixed/picture.txt': Buffer.from([1, 0, 0, 0, 2, 0xff, 0, 3]),
  'mixed/plot.ipynb': JSON.stringify(NOTEBOOK),
  'saved/clean.py': CLEAN,
  'saved/crlf-bom.py': `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`,
  'saved/utf16.py': Buffer.from(`\ufeff${CLEAN}`, 'utf16le'),
  'saved/no-last-line-end.py': CLEAN.trimEnd(),
  'Main.java': Buffer.from([0x2f, 0x2f, 0x93, 0xfa, 0x96, 0x7b, 0x0a]),
  'old.bat': Buffer.from('echo caf\x82\n', 'latin1'),
  'kinds/Makefile': 'all:\n',
  'kinds/a.recipe': 'x\n',
  'kinds/a.tsx': 'x\n',
  'kinds/icon.svg': '<svg/>\n',
  'kinds/run': '#!/bin/bash\n',
  'config.ts': `const token = '${TOKEN}';\nconst key = \`${keyEdge('BEGIN')}\n${KEY_LINE}\n${KEY_LINE}\n${keyEdge('END')}\`;\n`,
  'edited.txt': 'on disk\n',
  'runaway.txt': `${'a'.repeat(60)}!\n`,
});
git(root, 'init');
git(root, 'add', 'src/build/plan.ts');
fs.symlinkSync('.', path.join(root, 'mixed/loop'));
fs.symlinkSync('../src', path.join(root, 'mixed/inner'));
fs.symlinkSync(outside, path.join(root, 'mixed/out'));
fs.symlinkSync('nowhere', path.join(root, 'mixed/broken'));
fs.symlinkSync('.git/config', path.join(root, 'to-git'));
fs.symlinkSync('mixed/.env.local', path.join(root, 'to-env'));
execFileSync('mkfifo', [path.join(root, 'mixed/fifo')]);

let editor, code, client;
const file = (name) => client.block({ kind: 'file', uri: code.uri(name) });
const folder = (name) => client.block({ kind: 'folder', uri: code.uri(name) });
const filesOf = ({ text }) =>
  [...text.matchAll(/^File: (.*)$/gm)].map(([, name]) => path.relative(root, name));
const reasonsOf = ({ leftOut }) =>
  Object.fromEntries(leftOut.map(({ path: name, reason }) => [name, reason]));
const found = async (query) => (await client.search(query)).map((item) => item.path);

before(async () => {
  editor = await startEditor({ settings: { 'ctxbridge.allowedOrigins': ['chrome-extension://other'] } });
  code = await editor.open(root);
  client = await code.connect();
});
after(async () => {
  client?.close();
  await editor?.stop();
});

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

describe('blocks', () => {
  test('have the contract’s metadata, with files in tree order', async () => {
    const workspace = await client.ask('get_workspace');
    assert.deepEqual(
      [workspace.protocol, workspace.trusted, workspace.folders],
      [1, true, [{ uri: code.uri(), name: 'project', filterType: 'gitignore' }]],
    );
    const block = await folder('src');
    const { unique_block_id: id, content_source_id, type, label, workspaceFolderName } = block.metadata;
    assert.deepEqual(
      [content_source_id, type, label, workspaceFolderName],
      [code.uri('src'), 'folder_content', 'src/', 'project'],
    );
    assert.ok(block.text.startsWith(`<FileContents id="${id}">\n`));
    assert.deepEqual(filesOf(block), ['src/build/plan.ts', 'src/deep/a.ts', 'src/b.ts']);
    assert.deepEqual(reasonsOf(block), { 'src/skip.py': 'ignored by "src/skip.py" in .gitignore' });
    const { items } = await client.ask('list_folder_contents', { uri: code.uri('src') });
    assert.deepEqual(
      items.map((item) => item.label),
      ['build/', 'deep/', 'b.ts'],
    );
  });

  test('a linked folder follows the rules of its real place', async () => {
    assert.deepEqual(filesOf(await folder('mixed/inner')), filesOf(await folder('src')));
  });

  test('a codebase names each rule that left something out, and what is picked by name is served', async () => {
    const block = await client.block({ kind: 'codebase', uri: code.uri() });
    assert.equal(block.metadata.content_source_id, `${code.uri()}::codebase`);
    assert.equal(reasonsOf(block)['web/gen/'], 'ignored by "gen/" in web/.gitignore');
    assert.match(reasonsOf(block)['build/'], /default/);
    assert.deepEqual([block.files, block.largest.length], [filesOf(block).length, 5]);
    assert.deepEqual(filesOf(await folder('dist')), ['dist/a.js']);
    assert.deepEqual(filesOf(await file('build/out.js')), ['build/out.js']);
  });

  test('odd files cost only themselves, and each has its reason', async () => {
    const block = await folder('mixed');
    assert.deepEqual(filesOf(block), ['mixed/.env.example', 'mixed/empty.txt', 'mixed/plot.ipynb']);
    assert.match(
      block.text,
      /KEY=fill-me-in[^]*```python\n# %%\nplot\(\)\n\n# %% \[output\]\ndone\n\n.*\n\[image\/png output left out\]/,
    );
    assert.deepEqual(reasonsOf(block), {
      'mixed/.env.local': 'holds credentials',
      'mixed/big.txt': 'too large (1 MB); see ctxbridge.maxFileSizeKB',
      'mixed/broken': 'a link that cannot be followed',
      'mixed/fifo': 'not a regular file',
      'mixed/inner': 'a link to another place in the workspace',
      'mixed/loop': 'a link to another place in the workspace',
      'mixed/out': 'a link that leaves the workspace',
      'mixed/picture.txt': 'binary',
    });
    for (const name of ['fifo', 'broken', 'picture.txt', 'absent'])
      await assert.rejects(file(`mixed/${name}`), { code: 'FILE_BINARY_OR_READ_ERROR' });
    assert.ok((await file('mixed/big.txt')).text.length > 1024 * 1024);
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

  test('language ids are VS Code’s, with the user’s associations', async () => {
    const languages = [...(await folder('kinds')).text.matchAll(/^```(\w+)/gm)].map(([, id]) => id);
    assert.deepEqual(languages, ['ruby', 'typescriptreact', 'xml', 'makefile', 'shellscript']);
  });

  test('unsaved and untitled editors give their current text, to search too', async () => {
    await code.openFile('edited.txt');
    await code.page.keyboard.insertText('unsaved words ');
    await eventually(async () => assert.match((await file('edited.txt')).text, /unsaved words on disk/));
    assert.match((await client.block({ kind: 'codebase', uri: code.uri() })).text, /unsaved words/);
    assert.deepEqual(await found('text:unsaved words'), ['edited.txt']);
    await code.command('File: New Untitled Text File');
    await code.page.locator('.monaco-editor.focused[data-uri^="untitled"]').waitFor();
    await code.page.keyboard.insertText('never saved');
    await eventually(async () =>
      assert.match(
        (await client.block((await client.ask('get_workspace')).activeFile.source)).text,
        /never saved/,
      ),
    );
  });

  test('an open notebook gives its unsaved cells', async () => {
    await code.explorerRow('mixed').click();
    await code.explorerRow('plot.ipynb').click();
    await code.page.locator('.cell-editor-container .view-line', { hasText: 'plot' }).click();
    await code.page.keyboard.press('End');
    await code.page.keyboard.insertText(' # new');
    await eventually(async () =>
      assert.match(
        (await file('mixed/plot.ipynb')).text,
        /plot\(\) # new[^]*done[^]*image\/png output left out/,
      ),
    );
  });

  test('lines past the end are trimmed or explained', async () => {
    const lines = (startLine, endLine) =>
      client.block({ kind: 'snippet', uri: code.uri('saved/crlf-bom.py'), startLine, endLine });
    assert.match((await lines(2, 99)).text, /lines: 2-2\n```python\n\tsecond\n```/);
    await assert.rejects(lines(9, 9), /has only 2 lines/);
  });
});

describe('secrets', () => {
  test('are masked in files, in a snippet that cuts one, and in search, whatever the repository says', async () => {
    const { text, masked } = await file('config.ts');
    assert.match(text, /const token = '\[masked\]';/);
    assert.deepEqual(
      masked.map(({ kind }) => kind),
      ['GitHub token', 'private key'],
    );
    const snippet = await client.block({
      kind: 'snippet',
      uri: code.uri('config.ts'),
      startLine: 4,
      endLine: 4,
    });
    assert.match(snippet.text, /```typescript\n\[masked\]\n```/);
    assert.equal((await client.search('text:const token'))[0].detail, "const token = '[masked]';");
    for (const query of [`re:${TOKEN.slice(0, 8)}`, 'text:plain-looking'])
      assert.deepEqual(await found(query), []);
    for (const name of ['mixed/.env.local', 'to-env'])
      assert.match((await file(name)).text, /KEY=\[masked\]/);
  });

  test('settings turn masking off, lift and add rules, and shorten paths, with no reload', async () => {
    const changes = {
      maskSecrets: false,
      exclude: ['!dist/', 'kinds/'],
      pathStyle: 'relative',
      maxFileSizeKB: 2048,
    };
    await code.configure(
      Object.fromEntries(Object.entries(changes).map(([name, value]) => [`ctxbridge.${name}`, value])),
    );
    await eventually(async () =>
      assert.match((await file('config.ts')).text, new RegExp(`^File: config.ts$[^]*${TOKEN}`, 'm')),
    );
    const block = await client.block({ kind: 'codebase', uri: code.uri() });
    assert.match(block.text, /^File: dist\/a.js$[^]*^File: mixed\/big.txt$/m);
    assert.equal(reasonsOf(block)['kinds/'], 'ignored by "kinds/" in ctxbridge.exclude');
    await code.configure(
      Object.fromEntries(Object.keys(changes).map((name) => [`ctxbridge.${name}`, undefined])),
    );
    await eventually(async () => assert.match((await file('config.ts')).text, /masked/));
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
