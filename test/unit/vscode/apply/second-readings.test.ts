// Code that has two readings, of which one loses a line or breaks the file.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { planEdits } from '../../../../src-vscode/apply/plan/plan';
import { projectOf } from '../../../rig/memory-project';
import {
  block,
  CART,
  classOf,
  fence,
  gives,
  method,
  NEW_CART,
  NEW_TOTAL,
  planOf,
  searchReplace,
  text,
  turnsOnce,
} from './samples';

const turns = (path, before, code, after) => turnsOnce(block(path, code), path, before, after);

/** No file of the reply is offered without one of these lines. */
async function keeps(reply, files, ...lines) {
  const plan = await planOf(reply, files);
  assert.ok(plan.files.length + plan.unused.length > 0, reply);
  for (const { after } of plan.files.filter(({ status }) => ['ready', 'suggested'].includes(status)))
    for (const line of lines) assert.ok(after.includes(line), `${reply}\nloses ${line}`);
}

const MAIN = text('def main():', '    cart = Cart("ann")', '    print(cart.total)');

test('a comment that ends an exact edit in place of code is a placeholder, in any language', async () => {
  for (const comment of ['# Rest bleibt unverändert', '# 其余代码保持不变', '# (original code)']) {
    const reply = searchReplace('a.py', MAIN, text('def main():', '    setup()', `    ${comment}`));
    const [file] = (await planOf(reply, { 'a.py': MAIN })).files;
    assert.equal(file.status, 'suggested');
    assert.equal(file.after, MAIN.replace('\n', '\n    setup()\n'));
  }
});

test('a comment that an exact edit only adds is a comment', async () => {
  for (const comment of ['# Other settings', '# REST API', '# ... and so we retry until it answers']) {
    const reply = searchReplace('a.py', 'LIMIT = 3\n', `LIMIT = 3\n${comment}\n`);
    const [file] = (await planOf(reply, { 'a.py': 'LIMIT = 3\n' })).files;
    assert.deepEqual([file.status, file.after], ['ready', `LIMIT = 3\n${comment}\n`]);
  }
});

test('in Python, lines below a placeholder end the function that holds it', () => {
  const before = `def start():\n    a = 1\n    b = 2\n\n\n${MAIN}`;
  const code = text('def start():', '    # ... existing code ...', '    announce(a, b)');
  return turns('a.py', before, code, before.replace('2\n', '2\n    announce(a, b)\n'));
});

test('a line that follows a quotation, or is like a line of the file, does not take its place', async () => {
  const server = text('const app = express();', 'app.use(express.json());', 'app.listen(3000);');
  const [quote, added] = ['json', 'urlencoded'].map((name) => fence('js', `app.use(express.${name}());\n`));
  await keeps(`In \`a.js\`, after:\n${quote}\nadd:\n${added}`, { 'a.js': server }, 'express.json()');
  const gap = '// ... existing code ...';
  await keeps(block('a.js', text(gap, 'app.use(cors());', 'app.listen(3000);')), { 'a.js': server }, 'json');
});

test('an example of use is not written over the lines that it is like', () =>
  keeps(
    `In \`a.py\`, use it so:\n${fence('python', text('cart = Cart("bob")', 'print(cart.total)'))}`,
    { 'a.py': `import cart\n\n\n${MAIN}` },
    'Cart("ann")',
  ));

test('numbers before the lines of plain code are not written', () => {
  const numbered = text('1 | def main():', '2 |     cart = Cart("bob")', '3 |     print(cart.total)');
  return turns('a.py', MAIN, numbered, MAIN.replace('ann', 'bob'));
});

test('a setting that is shown under its parents leaves the others', async () => {
  const json = (scripts, others = {}) => `${JSON.stringify({ ...others, scripts }, null, 2)}\n`;
  const own = { start: 'node a.js', test: 'jest' };
  await gives(
    block('package.json', json({ dev: 'nodemon' })),
    { 'package.json': json(own, { name: 'shop', version: '1.0.0' }) },
    { 'package.json': json({ ...own, dev: 'nodemon' }, { name: 'shop', version: '1.0.0' }) },
  );
  const web = ['  web:', '    build: .', '    ports:', '      - 80', '    labels:'];
  const rest = ['      debug: 1', '  db:', '    image: pg'];
  await gives(
    block('a.yml', text('  web:', '    labels:', '      tier: front')),
    { 'a.yml': text('services:', ...web, ...rest) },
    { 'a.yml': text('services:', ...web, '      tier: front', ...rest) },
  );
});

test('a new member goes among its like, with the comma that they need', async () => {
  const member = (name, end) => [`    ${name}() {`, `      this.${name}s++;`, `    }${end}`];
  const vue = (...lines) => text('export default {', '  name: "a",', '  methods: {', ...lines, '  }', '};');
  await gives(
    block('a.js', text('  methods: {', ...member('skip', ''), '  }')),
    { 'a.js': vue(...member('hit', ','), ...member('miss', '')) },
    { 'a.js': vue(...member('hit', ','), ...member('miss', ','), '', ...member('skip', '')) },
  );
  const method = (name) => [`void ${name}()`, '{', `    Log("${name}");`, '}'];
  const indented = (lines) => lines.map((line) => line && `    ${line}`);
  const inClass = (lines) =>
    text('namespace Game', '{', ...indented(['class Player', '{', ...indented(lines), '}']), '}');
  await turns(
    'a.cs',
    inClass(method('Start')),
    text(...method('Jump')),
    inClass([...method('Start'), '', ...method('Jump')]),
  );
  const [nav, hover] = ['.nav', '.nav:hover'].map((selector) => `${selector} {\n  color: red;\n}\n`);
  const media = '@media print {\n  .nav {\n    display: none;\n  }\n}\n';
  await turns('a.css', `${nav}\n${media}`, hover, `${nav}\n${hover}\n${media}`);
});

test('a walk through the code is no edit, though it respaces lines and drops or translates comments', async () => {
  const before = text(
    'def last(items):',
    '    #Count from the end',
    '    return items[len(items)-1]',
    '',
    'x = 1',
  );
  for (const comment of [[], ['    # 끝에서 센다']]) {
    const code = text('def last(items):', ...comment, '    return items[len(items) - 1]');
    await keeps(`Es así:\n${fence('python', code)}`, { 'a.py': `${before}\n\n${MAIN}` }, before);
  }
});

test('a class that is written after the file’s example, or that the file uses, is not for that file', async () => {
  const store = (name) =>
    text(
      `class ${name}Store`,
      '{',
      `  void Save${name}(Item item)`,
      '  {',
      '    Open(Path).Write(item);',
      '  }',
      '}',
    );
  const plan = await planEdits(
    fence('cs', store('Student')),
    projectOf({ 'a.cs': store('Customer') }, { sent: ['a.cs'] }),
  );
  assert.deepEqual([plan.files.length, plan.unused.length], [0, 1]);

  const start = method('start', 'grid = new Grid()');
  const box = (first) => classOf(first, ...['move', 'find', 'stop'].map((name) => method(name)));
  const [changed, grid] = [start.replace('()', '(size)'), `class Grid {\n${method('size')}}\n`];
  const reply = `In \`a.js\`:\n${fence('js', changed)}\nAnd:\n${fence('js', grid)}`;
  await gives(reply, { 'a.js': box(start) }, { 'a.js': box(changed) });
});

test('functions between two that the block gives whole stay', () => {
  const [start, move, find] = ['start', 'move', 'find'].map((name) => method(name));
  const changed = method('find', 'path');
  const gap = '  // ...\n';
  const box = (...methods) => classOf('  size = 1;\n', ...methods);
  return gives(
    block('a.js', classOf(gap, start, changed)),
    { 'a.js': box(start, move, find) },
    { 'a.js': box(start, move, changed) },
  );
});

test('an excerpt’s last brackets and tags do not take the lines above other ones', async () => {
  const check = ['\tif !has(out, "a") &&', '\t\t!has(out, "b") {', '\t\tt.Error("no a")', '\t}'];
  const before = text(
    'func run() {',
    '\tw.Close()',
    '\tout, _ := read(r)',
    '\tos.Stdout = old',
    ...check,
    '}',
  );
  const code = text(
    '\t// ...',
    '\tw.Close()',
    '\tos.Stdout = old',
    '\tdata, err := read(r)',
    '\tif err != nil {',
    '\t\tpanic(err)',
    '\t}',
    '\t// ...',
  );
  await keeps(block('a.go', code), { 'a.go': before }, 'has(out, "b")');
  const page = text(
    '<div id="a">',
    '  <div id="b">',
    '    <form>',
    '      <input>',
    '    </form>',
    '  </div>',
    '</div>',
    '<p>End</p>',
  );
  const excerpt = text(
    '<div id="a">',
    '    <!-- ... -->',
    '    </form>',
    '</div>',
    '<p>End</p>',
    '<p>More</p>',
  );
  await keeps(block('a.html', excerpt), { 'a.html': page }, '  </div>\n');
});

test('a part that would drop far more than it shows is left to the user', () => {
  const cases = Array.from({ length: 12 }, (_, nth) => [
    `  it 'counts ${nth}' do`,
    `    check(${nth})`,
    '  end',
  ]);
  const setUp = ['before do', '  stub(client)', '  stub(clock)', 'end'];
  const inner = ["  describe 'b' do", ...setUp.map((line) => `    ${line}`), '    check(b)', '  end'];
  const before = text("describe 'a' do", ...cases.flat(), ...inner, 'end');
  const code = text("describe 'a' do", ...setUp.map((line) => `  ${line}`), '  # ... other code ...', 'end');
  return keeps(block('a.rb', code), { 'a.rb': before }, 'check(5)');
});

test('a file is not offered as complete without the block that declares what its change uses', async () => {
  const [start, stop] = ['start', 'stop'].map((name) => method(name));
  const blocks = ['let waiting = Box.isBusy;\n', method('start', 'start && waiting')].map((code) =>
    fence('js', code),
  );
  const plan = await planEdits(
    blocks.join('\nAnd:\n'),
    projectOf({ 'a.js': classOf(start, stop) }, { sent: ['a.js'] }),
  );
  assert.deepEqual(
    plan.files.map(({ status }) => status),
    ['refused'],
  );
});

test('new tests with no path join a file of tests', async () => {
  const spec = (name, value) =>
    text(`test('${name}', () => {`, `  expect(game.${name}()).toBe(${value});`, '});');
  const specs = (first, ...more) =>
    [first, ...['ends', 'scores', 'saves'].map((name) => spec(name, 1)), ...more].join('\n');
  const reply = [spec('starts', 2), spec('pauses', 3)].map((code) => fence('js', code)).join('\nAnd:\n');
  const plan = await planEdits(
    reply,
    projectOf({ 'a.test.js': specs(spec('starts', 1)) }, { sent: ['a.test.js'] }),
  );
  assert.equal(plan.files[0].after, specs(spec('starts', 2), spec('pauses', 3)));
});

test('a path that is longer than any can be is refused', async () => {
  const path = `a.js${' (a'.repeat(30_000)}`;
  const plan = await planOf(fence('diff', text(`--- a/${path}`, `+++ b/${path}`, '@@', '-a', '+b')), {});
  assert.deepEqual(
    plan.files.map(({ status }) => status),
    ['refused'],
  );
});

test('a remark after the file’s own `...` is an exact edit', async () => {
  const [before, after] = ['', '  # pragma: no cover'].map((remark) =>
    text('def trace():', `    ...${remark}`),
  );
  const [file] = (await planOf(searchReplace('a.py', before, after), { 'a.py': before })).files;
  assert.deepEqual([file.status, file.after], ['ready', after]);
});

test('a signature that now starts as another class’s does replaces its own', () => {
  const long = (...names) => [
    '    def __init__(',
    ...['self', ...names].map((name) => `        ${name},`),
    '    ):',
  ];
  const proxy = (...header) => [
    'class Proxy:',
    ...header,
    '        self.url = url',
    '        self.tries = 0',
  ];
  const file = (...header) =>
    text(
      ...proxy(...header),
      '        self.open()',
      '',
      '',
      'class Pool:',
      ...long('size'),
      '        self.size = size',
    );
  const code = text('# ...', ...proxy(...long('url', 'mode')).slice(1), '# ...');
  return turns('a.py', file('    def __init__(self, url):'), code, file(...long('url', 'mode')));
});

test('a sentence, or a line of a longer comment, is written as it is by an exact edit', async () => {
  const before = text('fn run() {', '    start();', '    flush();', '    close();', '}');
  for (const lines of [
    ['    finish();', '    // finish guarantees to flush and to close the stream.'],
    [
      '    // We go on, since we have to check that',
      '    // the rest of the header is valid',
      '    finish();',
    ],
    ['    /**', '     * at Stream.close', '     *   ...</pre>', '     */', '    finish();'],
  ]) {
    const after = text('fn run() {', ...lines, '}');
    const [file] = (await planOf(searchReplace('a.rs', before, after), { 'a.rs': before })).files;
    assert.deepEqual([file.status, file.after], ['ready', after]);
  }
});

const OTHERS = text(
  '',
  'def load(path):',
  '    return read(path)',
  '',
  'def save(path):',
  '    return write(path)',
);

test('a function that now ends sooner loses its last lines', async () => {
  const start = text('def price(item):', '    cost = base(item)', '    if cost < 0:', '        return 0');
  const before = `${start}    log(cost)\n${OTHERS}`;
  await gives(block('a.py', start), { 'a.py': before }, { 'a.py': start + OTHERS });
  const cached = text(
    'def get(key):',
    '    if key in cache:',
    '        return cache[key]',
    '    return fetch(key)',
  );
  const plain = text('def get(key):', '    return cache[key]');
  await gives(block('a.py', plain), { 'a.py': cached + OTHERS }, { 'a.py': plain + OTHERS });
});

test('a block with a function before and after is not taken for the whole file', () => {
  const due = (value) =>
    text('export function due(cart) {', '  const sum = total(cart);', `  return ${value};`, '}');
  const label = text('', 'export function label(user) {', '  return user.name.trim();', '}');
  const code = `// Before\n${due('round(sum)')}\n// After\n${due('round(sum, 2)')}`;
  return gives(
    block('a.js', code),
    { 'a.js': due('round(sum)') + label },
    { 'a.js': due('round(sum, 2)') + label },
  );
});

test('a test or a sample caller with no path stays out of the file that the reply mends', async () => {
  for (const name of ['test_total', 'checkout']) {
    const sample = fence('python', text(`def ${name}():`, '    print(total([]))'));
    const reply = `Update \`cart.py\`:\n${fence('python', NEW_TOTAL)}Try it with this:\n${sample}`;
    const { files, unused } = await planOf(reply, { 'cart.py': CART });
    assert.deepEqual([files[0].after, unused.map(({ start }) => start)], [NEW_CART, [`def ${name}():`]]);
  }
});

test('a change that the reply shows twice is made once', async () => {
  for (const first of [NEW_TOTAL, NEW_TOTAL.replace(/.*\n/, '')]) {
    const reply = `In \`cart.py\`:\n${fence('python', first)}All of it:\n${fence('python', NEW_TOTAL)}`;
    await gives(reply, { 'cart.py': CART }, { 'cart.py': NEW_CART });
  }
});

test('a heading names its file again once a section about another file has ended', () => {
  const [index, health] = ['index', 'health'].map((name) => text(`def ${name}():`, `    return "${name}"`));
  const reply =
    `## Changes to \`app.py\`\n\n### 1. First fix \`cart.py\`\n\n${fence('python', NEW_TOTAL)}\n` +
    `### 2. Add the route\n\n${fence('python', health)}`;
  const files = { 'app.py': index + OTHERS, 'cart.py': CART };
  return gives(reply, files, { 'cart.py': NEW_CART, 'app.py': `${index}${OTHERS}\n${health}` });
});

test('a helper that the reply shows again by itself is added once', async () => {
  const helper = text('def cost(item):', '    return item.price * item.count');
  const total = text('def total(items):', '    return sum(cost(item) for item in items)');
  const reply = `In \`cart.py\`:\n${fence('python', `${helper}\n\n${total}`)}The key part:\n${fence('python', helper)}`;
  const { files } = await planOf(reply, { 'cart.py': CART });
  assert.equal(files[0].after.match(/def cost/g).length, 1);
});

test('of two ways to change a function, neither is dropped because another function gets the same lines', async () => {
  const body = (name) => text(`    file = open_${name}(path)`, `    return file.${name}()`);
  const fn = (name, ...guard) => text(`def ${name}(path):`, ...guard) + body(name);
  const [none, raise] = ['return None', 'raise ValueError(path)'].map((last) => [
    '    if not exists(path):',
    `        ${last}`,
  ]);
  const blocks = [fn('read', ...none), fn('read', ...raise), fn('size', ...none), fn('size', ...none)];
  const before = `${fn('read')}${OTHERS}\n${fn('size')}`;
  const { files } = await planOf(blocks.map((code) => block('a.py', code)).join(''), { 'a.py': before });
  assert.deepEqual([files[0].status, files[0].loose.length], ['refused', 2]);
});
