import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { eventually } from '../../rig/wait';
import { filesFor } from '../scenes/lifetime';
import { filesOf, KEY_LINE, keyEdge, oddFiles, reasonsOf, root, TOKEN } from '../scenes/odd-files';

describe('blocks', () => {
  test('have the contract’s metadata, with files in tree order', async (t) => {
    const { code, client, folder } = await oddFiles(t);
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

  test('a linked folder follows the rules of its real place', async (t) => {
    const { folder } = await oddFiles(t);
    assert.deepEqual(filesOf(await folder('mixed/inner')), filesOf(await folder('src')));
  });

  test('a codebase names each rule that left something out, and what is picked by name is served', async (t) => {
    const { code, client, file, folder } = await oddFiles(t);
    const block = await client.block({ kind: 'codebase', uri: code.uri() });
    assert.equal(block.metadata.content_source_id, `${code.uri()}::codebase`);
    assert.equal(reasonsOf(block)['web/gen/'], 'ignored by "gen/" in web/.gitignore');
    assert.match(reasonsOf(block)['build/'], /default/);
    assert.deepEqual([block.files, block.largest.length], [filesOf(block).length, 5]);
    assert.deepEqual(filesOf(await folder('dist')), ['dist/a.js']);
    assert.deepEqual(filesOf(await file('build/out.js')), ['build/out.js']);
  });

  test('odd files cost only themselves, and each has its reason', async (t) => {
    const { file, folder } = await oddFiles(t);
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
    });
    for (const name of ['fifo', 'broken', 'absent'])
      await assert.rejects(file(`mixed/${name}`), { code: 'FILE_BINARY_OR_READ_ERROR' });
    assert.ok((await file('mixed/big.txt')).text.length > 1024 * 1024);
  });

  test('unsaved and untitled editors give their current text, to search too', async (t) => {
    const { code, client, file, found } = await oddFiles(t);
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
    const [hit] = await client.search('text:never saved');
    assert.equal(hit.label, 'Untitled-1:1');
    assert.match((await client.block(hit.source)).text, /\nnever saved\n/);
  });

  test('a file that was used lately is lifted over its namesake, also once it is closed', async (t) => {
    const { code, client, found } = await oddFiles(t);
    filesFor(t, root, { 'twin/a/twin.txt': '', 'twin/b/twin.txt': '' });
    await eventually(async () =>
      assert.deepEqual(await found('twin.txt'), ['twin/a/twin.txt', 'twin/b/twin.txt']),
    );
    await code.openFile('twin/b/twin.txt');
    await code.command('View: Close Editor');
    await eventually(async () => {
      assert.ok((await client.ask('get_workspace')).openFiles.every(({ label }) => label !== 'twin.txt'));
      assert.deepEqual(await found('twin.txt'), ['twin/b/twin.txt', 'twin/a/twin.txt']);
    });
  });

  test('a file of megabytes arrives whole, with a key masked where two steps of the work meet', async (t) => {
    const { file } = await oddFiles(t);
    const [head, tail] = ['é line\n'.repeat(Math.floor(2 ** 20 / 7) - 20), '🙂 end\n'.repeat(200_000)];
    const file20 = (line) =>
      head + [keyEdge('BEGIN'), ...Array(20).fill(line), keyEdge('END'), tail].join('\n');
    filesFor(t, root, { 'long.log': file20(KEY_LINE) });
    assert.ok((await file('long.log')).text.includes(`\n${file20('[masked]')}\`\`\`\n`));
  });

  test('an open notebook gives its unsaved cells', async (t) => {
    const { code, file } = await oddFiles(t);
    await code.openTab('mixed/plot.ipynb');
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

  test('lines past the end are trimmed or explained', async (t) => {
    const { code, client } = await oddFiles(t);
    const lines = (startLine, endLine) =>
      client.block({ kind: 'snippet', uri: code.uri('saved/crlf-bom.py'), startLine, endLine });
    assert.match((await lines(2, 99)).text, /lines: 2-2\n```python\n\tsecond\n```/);
    await assert.rejects(lines(9, 9), /has only 2 lines/);
  });
});

describe('secrets', () => {
  test('are masked in files, in a snippet that cuts one, and in search, whatever the repository says', async (t) => {
    const { code, client, file, found } = await oddFiles(t);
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

  test('settings turn masking off, lift and add rules, and shorten paths, with no reload', async (t) => {
    const { code, client, file } = await oddFiles(t);
    const changes = {
      maskSecrets: false,
      exclude: ['!dist/', 'kinds/'],
      pathStyle: 'relative',
      maxFileSizeKB: 2048,
    };
    t.after(async () => {
      await code.configure(
        Object.fromEntries(Object.keys(changes).map((name) => [`ctxbridge.${name}`, undefined])),
      );
      await eventually(async () => assert.match((await file('config.ts')).text, /masked/));
    });
    await code.configure(
      Object.fromEntries(Object.entries(changes).map(([name, value]) => [`ctxbridge.${name}`, value])),
    );
    await eventually(async () =>
      assert.match((await file('config.ts')).text, new RegExp(`^File: config.ts$[^]*${TOKEN}`, 'm')),
    );
    const block = await client.block({ kind: 'codebase', uri: code.uri() });
    assert.match(block.text, /^File: dist\/a.js$[^]*^File: mixed\/big.txt$/m);
    assert.equal(reasonsOf(block)['kinds/'], 'ignored by "kinds/" in ctxbridge.exclude');
  });
});
