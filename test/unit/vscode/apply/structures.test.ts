// Plain code beside declarations of many shapes: each keeps its own lines, and takes none of its neighbour's.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { planEdits } from '../../../../src-vscode/apply/plan/plan';
import { projectOf } from '../../../rig/memory-project';
import { block, fence, gives, listOf, outcomeOf, text } from './samples';

const turns = (path, before, code, after) => gives(block(path, code), { [path]: before }, { [path]: after });

/** The file is `parts`, and the reply gives only the second, with `old` changed to `now`. */
function changesSecond(path, parts, old, now) {
  const changed = parts[1].replace(old, now);
  assert.notEqual(changed, parts[1]);
  return turns(path, parts.join('\n'), changed, parts.with(1, changed).join('\n'));
}

test('a function that returns an object, or an exported table, is replaced by its name', async () => {
  const maker = (name) => text(`const ${name} = (id) => ({`, `  kind: '${name}',`, '  id,', '});');
  await changesSecond('a.js', ['pen', 'cup', 'hat'].map(maker), /\(id\)[^]*id,/, '(key) => ({\n  key,');
  const table = (name) => text(`export const ${name} = [`, `  '${name}-small',`, `  '${name}-large',`, '];');
  await changesSecond('a.ts', ['pens', 'cups', 'hats'].map(table), / =.*\n.*/, ": string[] = [\n  'mug',");
});

test('a test that a macro defines is added, and takes the place of no other', () => {
  const one = (name) => text(`TEST(Cart, ${name}) {`, '  Cart cart;', `  EXPECT_TRUE(cart.${name}());`, '}');
  const before = ['Empty', 'Open'].map(one).join('\n');
  return turns('a.cc', before, one('Paid'), `${before}\n${one('Paid')}`);
});

test('a new test goes into the describe that holds the others', () => {
  const one = (name) => text(`  it('${name}', () => {`, `    expect(cart.${name}()).toBe(true);`, '  });');
  const suite = (...names) => `describe('cart', () => {\n${names.map(one).join('\n')}});\n`;
  return turns('a.test.js', suite('adds', 'sums'), one('pays'), suite('adds', 'sums', 'pays'));
});

test('a decorator of several lines stays with its function', () => {
  const one = (name) =>
    text('@cases(', `    "${name}",`, '    [1, 2],', ')', `def test_${name}(n):`, `    assert ${name}(n)`);
  const before = ['add', 'sum'].map(one).join('\n\n');
  return turns('a.py', before, one('pay'), `${before}\n\n${one('pay')}`);
});

test('a line below a placeholder goes last in the section that holds it', () => {
  const before = text('[deps]', 'log = "0.4"', 'url = "2"', '', '[features]', 'fast = []');
  const code = text('[deps]', '# ... existing entries ...', 'rand = "0.8"');
  return turns('Cargo.toml', before, code, before.replace('"2"\n', '"2"\nrand = "0.8"\n'));
});

test('so it does when a new section follows it', () => {
  const before = text('[deps]', 'log = "0.4"', '', '[build-deps]', 'cc = "1"');
  const added = text('rand = "0.8"', '', '[features]', 'fast = []');
  const code = `[deps]\n# ... existing entries ...\n${added}`;
  return turns('Cargo.toml', before, code, before.replace('"0.4"\n', `"0.4"\n${added}`));
});

test('a field below a placeholder goes above the methods of its class', () => {
  const before = text(
    'class Post:',
    '    title = Text()',
    '',
    '    def url(self):',
    '        return self.title',
  );
  const code = text('class Post:', '    # ... existing fields ...', '    likes = Number()');
  return turns('a.py', before, code, before.replace('()\n', '()\n    likes = Number()\n'));
});

test('what stands between a block’s imports and its function stays', () => {
  const imports = (...names) => text('import (', ...names.map((name) => `\t"${name}"`), ')');
  const between = text('type cart struct{}', '', 'func (cart) Name() string {', '\treturn "cart"', '}');
  const load = (...body) =>
    text('func (cart) Load(path string) error {', ...body, '\treturn os.Open(path)', '}');
  const file = (head, last) => ['package shop\n', head, between, last].join('\n');
  const [head, last] = [imports('log', 'os'), load('\tlog.Print(path)')];
  return turns('a.go', file(imports('os'), load()), `${head}\n${last}`, file(head, last));
});

test('a variable that is declared anew above a placeholder is not declared twice', () => {
  const main = (...lines) => text('func main() {', ...lines, '}');
  const now = ['\tserver := &Server{', '\t\tTimeout: 5,', '\t}'];
  const before = main('\tserver := newServer()', '\tserver.Run()');
  return turns('a.go', before, main(...now, '\t// ...'), main(...now, '\tserver.Run()'));
});

test('one block may hold the old lines and the new, under labels in any language', async () => {
  const before = text('function due(cart) {', '  const sum = total(cart);', '  return round(sum);', '}');
  for (const [old, now] of [
    ['Before', 'After'],
    ['修改前', '修改后'],
  ]) {
    const code = text(`// ${old}`, 'return round(sum);', '', `// ${now}`, 'return round(sum, 2);');
    await turns('a.js', before, code, before.replace('(sum);', '(sum, 2);'));
  }
});

test('a new function goes beside the one that the prose names: a helper above, a method below', async () => {
  const fn = (name) => text(`static int ${name}(int n) {`, `  return n + ${name.length};`, '}');
  const helper = `In \`a.c\`, next to \`charge\`:\n${fence('c', fn('tax'))}`;
  const file = (...names) => ({ 'a.c': names.map(fn).join('\n') });
  await gives(helper, file('open', 'charge', 'close'), file('open', 'tax', 'charge', 'close'));
  const def = (name) => text(`    def ${name}(self):`, `        return self._${name}`);
  const cart = (...names) => ({ 'a.py': `class Cart:\n${names.map(def).join('\n')}` });
  const method = `In \`a.py\`, next to \`items\`:\n${fence('python', def('owner'))}`;
  await gives(method, cart('items', 'total'), cart('items', 'owner', 'total'));
});

test('a new method goes into its class, and not into a function within it', () => {
  const before = text(
    'class Cart:',
    '    def total(self):',
    '        def price(item):',
    '            return item.price',
    '        return sum(map(price, self.items))',
  );
  const code = text('def owner(self):', '    return self._owner');
  return turns('a.py', before, code, `${before}\n    def owner(self):\n        return self._owner\n`);
});

test('a new field with its comment leaves the comment of the field below it', () => {
  const field = (name) => text('  /**', `   * The ${name}, in seconds.`, '   */', `  ${name}?: number;`);
  const options = (...names) => `export type Options = {\n${names.map(field).join('\n')}};\n`;
  const code = `export type Options = {\n  // ...\n\n${field('delay')}};\n`;
  return turns('a.ts', options('timeout', 'limit'), code, options('timeout', 'limit', 'delay'));
});

test('an example that calls a function is not written into that function', async () => {
  const before = text('function load(path) {', '  const data = read(path);', '  return parse(data);', '}');
  const reply = fence('js', "const data = load('a.json');\n");
  assert.deepEqual(await outcomeOf(`In \`a.js\`:\n${reply}`, { 'a.js': before }), {});
  assert.match((await listOf(reply, { 'a.js': before })).join(), /^unused /);
});

test('a command or some output is listed, and does not hold up the code before it', async () => {
  const before = text('def add(a, b):', '    return a + b');
  const code = fence('python', text('def twice(a):', '    return 2 * a'));
  const reply = `In \`a.py\`:\n${code}\nCheck \`a.py\`:\n${fence('', 'pytest -k twice\n')}`;
  assert.match((await listOf(reply, { 'a.py': before })).join(), /^suggested a.py,unused \d+ pytest/);
});

test('more rows like the quoted ones do not take their place', async () => {
  const row = (name) => text('<div class="row">', `  <b class="label">${name}</b>`, '</div>');
  const before = ['Price', 'Tax', 'Total'].map(row).join('');
  const added = fence('html', row('Tip') + row('Fee'));
  const reply = `\`a.html\` has:\n${fence('html', row('Tax'))}\nBelow it:\n${added}`;
  assert.match((await outcomeOf(reply, { 'a.html': before }))['a.html'], /^refused: |>Tax</);
});

test('lines that give way to a comment and unrelated code are not dropped unasked', async () => {
  const body = ['  const cart = open(id);', '  // 其余不变', '  notify();', '  return cart;'];
  const load = (lines) => text('function load(id) {', ...lines, '}');
  const reply = block('a.js', load(body));
  const outcome = await outcomeOf(reply, { 'a.js': load(body.toSpliced(1, 2, '  check(cart);')) });
  assert.match(outcome['a.js'], /^refused: .* may mean that the code stays/);
});

test('of two like quotations from far apart, the second does not replace the first', async () => {
  const [first, second] = ['if (size > limit) return;', 'if (size > limit + 1) return;'];
  const before = text(first, 'open();', 'read();', 'sort();', 'shut();', second);
  const reply = `\`a.js\` checks twice:\n${fence('js', text(first))}\nand:\n${fence('js', text(second))}`;
  assert.doesNotMatch((await listOf(reply, { 'a.js': before })).join(), /suggested|refused/);
});

test('a snippet makes no file of a name that is only mentioned, or in a language that needs an opening', async () => {
  const first = fence('sh', 'npm test\n');
  const snippet = fence('html', '<meta name="robots" content="none">\n');
  const creates = async (reply) => (await listOf(reply, {})).some((row) => row.startsWith('suggested'));
  assert.equal(await creates(`${first}\n\`base.html\` may then say:\n${snippet}`), false);
  assert.equal(await creates(`Create \`base.html\` with this:\n${snippet}`), true);
  for (const [language, opening, code] of [
    ['go', 'package shop\n\n', 'func Open() {\n\tstart()\n}\n'],
    ['php', '<?php\n\n', "Route::get('/', 'home');\n"],
  ]) {
    const reply = (body) => `Add to \`src/a.${language}\` this:\n${fence(language, body)}`;
    assert.deepEqual([await creates(reply(code)), await creates(reply(opening + code))], [false, true]);
  }
});

test('a whole file may reword its first comment', () => {
  const body = text('import sys', '', 'name = sys.argv[1]', 'print(name)', 'sys.exit(0)');
  return turns(
    'a.py',
    `# Gretings script\n${body}`,
    `# Greeting script\n${body}`,
    `# Greeting script\n${body}`,
  );
});

test('a whole JSON file whose last member is gone has no comma in its place', () => {
  const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
  const kept = { name: 'shop', version: '1.0.0', files: ['a', 'b'] };
  const before = json({ ...kept, tags: ['c'] });
  return turns('a.json', before, json({ ...kept, name: 'store' }), json({ ...kept, name: 'store' }));
});

test('a new form is indented as its quotation shows, where only the first line lost its depth', () => {
  const entry = (name) => `"tags": [\n    "${name}"\n  ],\n`;
  const json = (name) => ({ 'a.json': `{\n  ${entry(name)}  "id": 1\n}\n` });
  const reply = `In \`a.json\`:\n${fence('json', entry('old'))}\nTo:\n${fence('json', entry('new'))}`;
  return gives(reply, json('old'), json('new'));
});

test('a long quotation from the middle of a file is not the whole file', async () => {
  const columns = Array.from({ length: 20 }, (_, nth) => `    total_${nth},`);
  const middle = text('from (', '  select', ...columns, '  from orders', '  group by', '    day', ')');
  const before = `select day\n${middle}${text('group by', '  day')}`;
  assert.doesNotMatch((await listOf(block('a.sql', middle), { 'a.sql': before })).join(), /suggested/);
});

test('a new function with a decorator is for the file, though nothing calls it', async () => {
  const home = (text) => `@app.get("/")\ndef home():\n    return "${text}"\n`;
  const hook = text('@app.before_request', 'def connect():', '    app.db = open_db()');
  const reply = `${fence('python', home('hi'))}\nAnd:\n${fence('python', hook)}`;
  const before = `app = App()\n\n\n${home('')}\n\ndef main():\n    app.run()\n`;
  const plan = await planEdits(reply, projectOf({ 'a.py': before }, { sent: ['a.py'] }));
  assert.equal(plan.files[0].after, `${before.replace('""', '"hi"')}\n\n${hook}`);
});

test('go.mod is made from a fence of Go, though it has no package', () => {
  const body = text('module shop', '', 'go 1.22');
  return gives(`**go.mod**\n${fence('go', body)}`, {}, { 'go.mod': body });
});
