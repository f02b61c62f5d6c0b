import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { git, writeFiles } from '../../rig/files';
import { TOKEN } from '../../rig/token';
import { eventually } from '../../rig/wait';
import { filesFor } from '../scenes/lifetime';
import { headersOf } from '../scenes/model';
import { root, shop, TRACE } from '../scenes/shop';

describe('@find:', () => {
  test('puts source first unless the words ask otherwise, and says why', async (t) => {
    const { client, paths } = await shop(t);
    const [first] = await client.search('find:applyDiscount rounds wrongly');
    assert.equal(first.path, 'src/price.ts');
    assert.match(first.detail, /^defines applyDiscount/);
    assert.match((await paths('find:the discount of a coupon'))[0], /^src\//);
    assert.equal((await paths('find:tests for the discount'))[0], 'a-test/price.test.ts');
    assert.equal((await paths('find:discount docs'))[0], 'docs/discounts.md');
    const trace = await client.search(`find:${TRACE}`);
    assert.deepEqual(
      trace.slice(0, 2).map((item) => item.path),
      ['server/invoice.py', 'server/app.py'],
    );
    assert.match(trace[0].detail, /^in the trace, line 2/);
    assert.equal((await paths(`find:${'rateOf '.padEnd(8192, '\nwords')}`))[0], 'src/coupons.ts');
  });

  test('gives a hint for no words and for common ones, and finds no secret, credential or ignored file', async (t) => {
    const { client, paths } = await shop(t);
    assert.match((await client.ask('search', { query: 'find:' })).note, /Type a question/);
    assert.match((await client.ask('search', { query: 'find:why does it not work' })).note, /too common/);
    for (const words of ['quokka', TOKEN]) assert.deepEqual(await paths(`find:${words}`), [], words);
    assert.ok(!(await paths(`find:${TOKEN.slice(4)}`)).includes('src/coupons.ts'));
  });

  test('follows unsaved text, edits, new files, deletions and branches, in a large project too', async (t) => {
    const { paths, code } = await shop(t);
    writeFiles(
      root,
      Object.fromEntries(
        Array.from({ length: 400 }, (_, n) => [`bulk/${n}.ts`, `export const bulk${n} = 1;\n`]),
      ),
    );
    const finds = (words, ...files) =>
      eventually(async () => assert.deepEqual(await paths(`find:${words}`), files));
    await finds('bulk399', 'bulk/399.ts');
    await code.openFile('server/mail.py');
    await code.page.keyboard.insertText('wombat = 1\n');
    await finds('wombat', 'server/mail.py');
    await code.discardTabs();
    await finds('wombat');
    git(root, 'checkout', '-B', 'animals');
    writeFiles(root, { 'server/mail.py': 'numbat = 1\n', 'src/zoo.ts': 'export const echidna = 1;\n' });
    await finds('numbat', 'server/mail.py');
    await finds('echidna', 'src/zoo.ts');
    git(root, 'add', 'src', 'server');
    git(root, 'commit', '-m', 'Animals');
    git(root, 'checkout', 'main');
    await finds('numbat echidna');
    fs.rmSync(path.join(root, 'bulk'), { recursive: true });
    await finds('bulk399');
  });

  test('finds an edit that the watcher missed, in a large project', async (t) => {
    const { paths, code } = await shop(t);
    await code.configure({ 'files.watcherExclude': { '**/unwatched/**': true } });
    const bulk = Array.from({ length: 400 }, (_, n) => [`unwatched/${n}.ts`, `export const bulk${n} = 1;\n`]);
    writeFiles(root, Object.fromEntries(bulk));
    const finds = (words, file) =>
      eventually(async () => assert.deepEqual(await paths(`find:${words}`), [file]), 20_000);
    await finds('bulk399', 'unwatched/399.ts');
    writeFiles(root, { 'unwatched/7.ts': 'export const dunnart = 1;\n' });
    await finds('dunnart', 'unwatched/7.ts');
  });

  test('lifts a file with uncommitted changes, and no longer once they are committed', async (t) => {
    const { paths } = await shop(t);
    git(root, 'checkout', '-B', 'twins');
    writeFiles(root, { 'a.ts': 'bilby(1);\n', 'b.ts': 'bilby(1);\n' });
    git(root, 'add', '.');
    git(root, 'commit', '-m', 'Begin');
    writeFiles(root, { 'b.ts': 'bilby(2);\n' });
    await eventually(async () => assert.deepEqual(await paths('find:bilby'), ['b.ts', 'a.ts']));
    git(root, 'commit', '-am', 'Feed the bilby');
    assert.deepEqual(await paths('find:bilby'), ['a.ts', 'b.ts']);
  });

  test('suggests only on strong evidence', async (t) => {
    const { client } = await shop(t);
    const suggested = async (text) =>
      (await client.ask('suggest_files', { text })).items.map((item) => item.path);
    assert.equal((await suggested('Why does applyDiscount give too much off?'))[0], 'src/price.ts');
    assert.equal((await suggested('the invoice renders only one line'))[0], 'server/invoice.py');
    for (const text of ['Write a poem about the total eclipse', 'What does this function return?', 'thanks'])
      assert.deepEqual(await suggested(text), [], text);
  });

  test('suggests for a report the files that @find: puts first, and lists ten', async (t) => {
    const { client } = await shop(t);
    const story = Array.from({ length: 30 }, (_, n) => `customer${'abcdefghij'[n % 10]}${'xyz'[n % 3]}`).join(
      ' ',
    );
    for (const text of [
      `Too much is taken off\nA coupon counts twice. It needs a regression test in test_app.py.`,
      `A coupon counts twice for ${story}`,
    ]) {
      const { items } = await client.ask('suggest_files', { text });
      const found = await client.search(`find:${text}`);
      assert.ok(items.length > 0, text);
      assert.deepEqual(items, found.slice(0, items.length));
    }
    const everyWord = 'find:order coupon invoice mail price discount import export return total app';
    assert.equal((await client.search(everyWord)).length, 10);
  });
});

test('@text: lists the definition, then source, tests and docs, with a true total and a row for all', async (t) => {
  const { client } = await shop(t);
  const { items, note } = await client.ask('search', { query: 'text:applyDiscount' });
  assert.deepEqual(
    items.map(({ label }) => label),
    [
      'price.ts:4',
      'checkout.ts:18',
      'legacy.ts:1',
      'legacy.ts:2',
      'checkout.ts:1',
      'price.test.ts:3',
      'price.test.ts:1',
      'discounts.md:3',
      'discounts.md:4',
      'discounts.md:5',
      'All 15 matching lines',
      'All matching files',
    ],
  );
  assert.equal(note, 'These are the best 10 of 15 matching lines in 5 files.');
  assert.match(
    (await client.block(items[0].source)).text,
    /```typescript\nexport function applyDiscount[^]*coupon\)\);\n}\n```/,
  );
  assert.match((await client.block(items[1].source)).text, /```typescript\nexport function checkOut/);
  assert.match(items.at(-1).detail, /^5 files, ~\d+ tokens$/);
  assert.equal((await client.block(items.at(-1).source)).files, 5);
  assert.equal((await client.search('re:apply\\w+'))[0].label, 'price.ts:4');
});

test('patterns give one row and one block, whose new files are changes, and @tree: gives one folder', async (t) => {
  const { client } = await shop(t);
  const filesOf = async (query) => {
    const items = await client.search(query);
    assert.equal(items.length, 1, query);
    return headersOf((await client.block(items[0].source)).text, root);
  };
  const python = ['server/__init__.py', 'server/app.py', 'server/invoice.py', 'server/mail.py'];
  for (const query of ['server/**/*.py,!tests', 'server/,!tests'])
    assert.deepEqual(await filesOf(query), python);
  assert.deepEqual(await filesOf('src/price.ts,server/mail.py'), ['server/mail.py', 'src/price.ts']);
  assert.doesNotMatch((await filesOf('**')).join(), /private|\.env/);
  const [item] = await client.search('server/*.py');
  assert.match(item.detail, /^4 files, ~\d+ tokens$/);
  const { metadata } = await client.block(item.source);
  writeFiles(root, { 'server/new.py': 'new = 1\n', 'server/new.txt': 'new\n' });
  const changes = await client.block({ kind: 'changes', blockIds: [metadata.unique_block_id] });
  assert.deepEqual(headersOf(changes.text, root), ['server/new.py (new)']);
  for (const query of ['*.rs', '../*', 'private/*', '*.py, and then', '*.py, ']) {
    const { items, note } = await client.ask('search', { query });
    assert.deepEqual(items, [], query);
    assert.match(note, /Patterns look like/);
  }

  const [tree] = await client.search('tree:src');
  assert.match(
    (await client.block(tree.source)).text,
    /shop\/src\n├── util\n│   └── cents.ts\n[^]*price.ts\n<\/FileTree>/,
  );
});

describe('neighbours', () => {
  test('come through the language server where there is one', async (t) => {
    const { client } = await shop(t);
    await eventually(async () => {
      const { items, note } = await client.ask('search', { query: 'refs:applyDiscount' });
      assert.deepEqual(
        [items.map(({ label }) => label), note],
        [['price.ts:4', 'checkout.ts:18', 'price.test.ts:3'], undefined],
      );
    });
    await eventually(async () => {
      const { items, note } = await client.ask('search', { query: 'imports:src/price.ts' });
      assert.deepEqual(
        [items.map((item) => item.path), note],
        [['src/util/cents.ts', 'src/coupons.ts'], 'Imports of src/price.ts.'],
      );
    });
  });

  test('include the tests of an index.js at the top, which import it by no name', async (t) => {
    const { client, code } = await shop(t);
    filesFor(t, root, {
      'index.js': 'exports.one = 1;\n',
      'spec/basic.js': "const { one } = require('..');\n",
    });
    await eventually(async () => {
      const paths = (await client.search(`related:${code.uri('index.js')}`)).map((item) => item.path);
      assert.deepEqual(paths, ['spec/basic.js']);
    });
  });

  test('are found by text where there is none, and that is said', async (t) => {
    const { client, code } = await shop(t);
    const references = await client.ask('search', { query: 'refs:render_invoice' });
    assert.deepEqual(
      references.items.map(({ label }) => label),
      ['invoice.py:1', 'app.py:7'],
    );
    assert.match(references.note, /by text/);
    const related = await client.ask('search', { query: `related:${code.uri('server/app.py')}` });
    assert.deepEqual(
      related.items.map((item) => item.path),
      ['server/tests/test_app.py', 'server/__init__.py', 'server/invoice.py', 'server/mail.py'],
    );
    assert.match(related.note, /by text/);
    assert.match((await client.ask('search', { query: 'refs:nowhere' })).note, /was not found/);
    assert.deepEqual(await client.search('refs:render_invoice() is slow'), []);
  });
});

test('a reply’s lines and functions are found as snippets, and never in an ignored or credential file', async (t) => {
  const { client } = await shop(t);
  const paths = [
    'price.ts:4-6',
    'server/app.py:7',
    'mail.py:1-90',
    'invoice.py:500-600',
    '.env:1',
    'private/notes.ts:1-2',
  ];
  const { items } = await client.ask('find_paths', { paths, names: ['rateOf', 'nowhere'] });
  assert.deepEqual(
    items.map(({ label }) => label),
    ['price.ts (4-6)', 'app.py (7-7)', 'mail.py (1-2)', 'invoice.py', 'rateOf'],
  );
  assert.match(
    (await client.block(items.at(-1).source)).text,
    /lines: 1-4\n```typescript\nexport function rateOf/,
  );
});
