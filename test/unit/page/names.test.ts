import assert from 'node:assert/strict';
import { test } from 'node:test';
import { nameEdit } from '../../../src-chrome/page/message/names';
import { seeded } from '../../rig/random';
import { item } from './samples';

/** The draft after the pick. The query runs from the `@` to a `|`, or to the end. */
function after(written, items, others = []) {
  const draft = written.replace('|', '');
  const start = draft.indexOf('@');
  const end = written.includes('|') ? written.indexOf('|') : draft.length;
  const edit = nameEdit({ draft, start, end, query: draft.slice(start + 1, end) }, items, others);
  return draft.slice(0, edit.start) + edit.text + draft.slice(edit.end);
}

const CART = item('src/cart.py');
const ofKind = (kind, params = {}, changes = {}) => item('', { source: { kind, ...params }, ...changes });
const lines = (path, startLine, endLine, label = `${path.split('/').at(-1)} (${startLine}-${endLine})`) =>
  item(path, { source: { kind: 'snippet', uri: item(path).uri, startLine, endLine }, label });

test('a pick leaves its plain name and a space', () => {
  for (const [picked, name] of [
    [CART, 'cart.py'],
    [lines('src/cart.py', 10, 20), 'cart.py:10-20'],
    [lines('src/cart.py', 7, 7), 'cart.py:7'],
    [lines('src/cart.py', 10, 20, 'cart.py:12'), 'cart.py:10-20'],
    [lines('src/cart.py', 10, 20, 'total'), 'total'],
    [item('src/auth', { source: { kind: 'folder', uri: 'file:///projects/app/src/auth' } }), 'src/auth/'],
    [ofKind('folder', { uri: 'file:///projects/app' }, { label: 'app/' }), 'app/'],
    [ofKind('set', { name: 'checkout' }), 'checkout'],
    [ofKind('matching', { query: 'src/*.ts,!a.ts' }), 'src/*.ts,!a.ts'],
    [ofKind('matching', { query: 'text:retry later' }), 'retry later'],
    [ofKind('commit', { hash: '0a1b2c3d4e' }), 'commit 0a1b2c3'],
    [item('two\nlines.py'), 'two\\u000alines.py'],
  ]) {
    assert.equal(after('@x', [picked]), `${name} `);
    assert.equal(after('Why? @x|ok', [picked]), `Why? ${name} ok`);
  }
});

test('namesakes get as much of their paths as tells them apart', () => {
  const [user, order] = [item('src/user/service.py'), item('src/order/service.py')];
  assert.equal(after('@s', [user], [user, item('src/user/services.py')]), 'service.py ');
  assert.equal(after('@s', [user], [order]), 'user/service.py ');
  assert.equal(after('@s', [user, order]), 'user/service.py, order/service.py ');
  assert.equal(
    after('@s', [lines(user.path, 1, 2)], [item('lib/user/service.py')]),
    'src/user/service.py:1-2 ',
  );
  assert.equal(after('@r', [item('README.md')], [item('docs/README.md')]), 'README.md ');
  assert.equal(
    after('@s', [user], [item(user.path, { workspaceFolderName: 'lib' })]),
    'app/src/user/service.py ',
  );
  assert.equal(
    after('@#', [lines('cart.py', 1, 2, 'total')], [lines('tax.py', 5, 9, 'total')]),
    'cart.py#total ',
  );
});

test('different files never leave the same name, and each name ends its path', () => {
  for (let seed = 0; seed < 300; seed++) {
    const random = seeded(seed);
    const paths = [...new Set(Array.from({ length: 6 }, () => `${random.text(['a/', 'b/', 'ab/'], 3)}x.ts`))];
    const all = paths.map((path) => item(path));
    const names = all.map((one) => after('@x', [one], all).trimEnd());
    assert.equal(new Set(names).size, paths.length, `seed ${seed}`);
    names.forEach((name, index) => assert.ok(`/${paths[index]}`.endsWith(`/${name}`), `seed ${seed}`));
  }
});

test('several files leave their names, or a count past three', () => {
  const files = ['a.py', 'b.py', 'c.py', 'd.py'].map((name) => item(name));
  assert.equal(after('See @x', files.slice(0, 3)), 'See a.py, b.py, c.py ');
  assert.equal(after('See @x', files), 'See 4 files ');
  assert.equal(after('See @x', [...files, lines('e.py', 1, 2)]), 'See 5 items ');
});

test('state leaves a word only in the middle of a sentence', () => {
  const terminal = [ofKind('terminal')];
  for (const before of ['', 'What broke? ', 'It said "no." ', 'Why\n', '- ', '为什么？'])
    assert.equal(after(`${before}@terminal`, terminal), before);
  for (const before of ['Explain the ', 'It fails. See the ', 'Output: ', '请看'])
    assert.equal(after(`${before}@terminal`, terminal), `${before}terminal `);
  assert.equal(after('Fix it @edits', [ofKind('edits')]), 'Fix it ');
  assert.equal(after('@x', [...terminal, CART]), 'cart.py ');
  assert.equal(after('Fix the @x', [ofKind('problems'), CART]), 'Fix the problems, cart.py ');
});

test('a bare @ alone on its line leaves nothing, and a name anywhere else', () => {
  assert.equal(after('@', [CART]), '');
  assert.equal(after('Why?\n@ |\nThanks', [CART]), 'Why?\n\nThanks');
  assert.equal(after('Why is @', [CART]), 'Why is cart.py ');
  assert.equal(after('@|is slow', [CART]), 'cart.py is slow');
});

test('@find: leaves its question, and without one is like a bare @', () => {
  assert.equal(after('@find:why twice?', [CART]), 'why twice?');
  assert.equal(after('Tell me @find: why\n  at a.py\n|ok', [CART]), 'Tell me why\n  at a.py\nok');
  assert.equal(after('A report\n@find:', [CART]), 'A report\n');
  assert.equal(after('It is in @find:', [CART]), 'It is in cart.py ');
});
