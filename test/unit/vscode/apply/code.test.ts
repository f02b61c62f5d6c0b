import assert from 'node:assert/strict';
import { test } from 'node:test';
import { likenessToPlaceholder } from '../../../../src-vscode/apply/place/placeholders';
import {
  block,
  CART,
  classOf,
  fence,
  gives,
  method,
  NEW_CART,
  NEW_TOTAL,
  refuses,
  text,
  TOTAL,
} from './samples';

const turns = (path, before, code, after) => gives(block(path, code), { [path]: before }, { [path]: after });
const NAMES = ['width', 'height', 'depth', 'weight', 'colour'];
const BOX = classOf(...NAMES.map((name) => method(name)));
const NEW_DEPTH = method('depth', 'length');
const NEW_BOX = BOX.replace(method('depth'), NEW_DEPTH);

test('placeholders are told from comments', () => {
  const placeholders = [
    '// ... existing code ...',
    '# ... (rest of the file remains the same)',
    '/* other methods unchanged */',
    '{/* ... */}',
    '<!-- Rest of the page -->',
    '-- your existing code goes here',
    '// Keep all existing imports',
    '# everything else stays as it is',
    '// add() and empty() are unchanged',
    '# the rest is as before',
    '// (no changes)',
    '... existing code ...',
    '[rest of the class]',
    '// 其余代码保持不变',
  ];
  for (const line of placeholders) assert.ok(likenessToPlaceholder(`  ${line}`), line);
  const comments = [
    '// ... and then we try again',
    '# Original implementation:',
    '// Leave the order unchanged',
    '// Return the rest of the list to the pool',
    '# fullname is in sys.modules, but we will end up with the same',
    '// Loading...',
    '...rest,',
    '...defaults.options,',
    '# Other',
  ];
  for (const line of comments) assert.equal(likenessToPlaceholder(line), undefined, line);
});

test('a function between two placeholders changes only that function', async () => {
  const between = (code) => `# ... existing code ...\n\n${code}\n# the rest stays the same\n`;
  await turns('cart.py', CART, between(NEW_TOTAL), NEW_CART);
  for (const total of [
    text('def total(items, tax=0):', '    net = sum(items)', '    return net + tax'),
    `@cache\n${TOTAL}`,
  ]) {
    await turns('cart.py', CART, between(total), CART.replace(TOTAL, total));
  }
  await turns('box.js', BOX, classOf('  // ...\n', NEW_DEPTH, '  // ... other methods\n'), NEW_BOX);
  await turns(
    'box.js',
    BOX,
    classOf('  width() { /* unchanged */ }\n', '  height() { ... }\n', NEW_DEPTH, '  // ...\n'),
    NEW_BOX,
  );
  await turns('cart.py', NEW_CART, between(NEW_TOTAL), 'unchanged: Already applied.');
});

test('a comment that the file itself holds is code', async () => {
  const before = text('def run():', '    # ... existing code ...', '    return 1');
  await turns('a.py', before, before.replace('1', '2'), before.replace('1', '2'));
  const stubs = text('class Shape:', '    def area(self):', '        ...');
  const more = stubs + text('', '    def name(self):', '        ...');
  await turns('a.py', stubs, more, more);
  await gives(block('a.py', more), {}, { 'a.py': more });
});

test('one method of five, with no marker, leaves the other four', async () => {
  await turns('box.js', BOX, NEW_DEPTH, NEW_BOX);
  await turns('box.js', BOX, NEW_DEPTH.replace(/^ {2}/gm, ''), NEW_BOX);
  await turns('box.js', BOX, classOf(NEW_DEPTH), NEW_BOX);
  const two = NEW_BOX.replace(method('width'), method('width', 'size'));
  await turns('box.js', BOX, classOf(method('width', 'size'), NEW_DEPTH), two);
  await turns('box.js', BOX, `${NEW_DEPTH}\n${method('width', 'size')}`, two);

  const python = (...names) =>
    `class Box:\n${names.map((name) => `    def ${name[0]}(self):\n        return self.${name}\n`).join('\n')}`;
  await turns('box.py', python('a', 'b', 'c', 'd', 'e'), python('cc'), python('a', 'b', 'cc', 'd', 'e'));
  await turns(
    'cart.py',
    CART,
    `import math\nimport os\n\n${NEW_TOTAL}`,
    NEW_CART.replace('math\n', 'math\nimport os\n'),
  );
  await turns('cart.py', `import math\n\n${TOTAL}`, NEW_TOTAL, `import math\n\n${NEW_TOTAL}`);
});

test('a comment above a function takes the place of its old one', async () => {
  const documented = (words) => `  /**\n   * ${words}\n   */\n${method('depth')}`;
  const [old, fresh] = ['Deep.', 'How deep it is.'].map((words) =>
    BOX.replace(method('depth'), documented(words)),
  );
  await turns('box.js', BOX, documented('Deep.'), old);
  await turns('box.js', old, documented('How deep it is.'), fresh);
  await turns('box.js', old, NEW_DEPTH, old.replace(method('depth'), NEW_DEPTH));
});

test('a new function goes where the block shows, or else after the last one', async () => {
  const count = text('def count(items):', '    return len(items)');
  await turns('cart.py', CART, count, `${CART}\n\n${count}`);
  await turns(
    'cart.py',
    CART,
    `# ...\n${TOTAL}\n\n${count}\n# ...\n`,
    CART.replace(TOTAL, `${TOTAL}\n\n${count}`),
  );
  const withSize = classOf(...[...NAMES, 'size'].map((name) => method(name)));
  const after = '\nfunction other() {\n  run();\n}\n';
  await turns(
    'box.js',
    BOX + after,
    classOf('  // ... existing methods ...\n', method('size')),
    withSize + after,
  );
  await refuses(block('cart.py', `# ...\n${count}# ...\n`), { 'cart.py': CART }, /Nothing shows where/);
  await refuses(block('box.js', 'size() {\n  return 1;\n}\n'), { 'box.js': BOX }, /Nothing shows where/);
});

test('a method that two classes have is refused, unless the block shows its class', async () => {
  const classes = (second) =>
    `class A:\n    def save(self):\n        store(1)\n\n\nclass B:\n    def load(self):\n        pass\n\n    def save(self):\n        ${second}\n`;
  const save = '    def save(self):\n        keep()\n';
  await refuses(block('a.py', save), { 'a.py': classes('store(2)') }, /more than one way/);
  await turns('a.py', classes('store(2)'), `class B:\n    # ...\n${save}`, classes('keep()'));
});

test('a block that would drop code without a word is not taken for the whole file', async () => {
  const main = `${CART}\n\nif __name__ == "__main__":\n    run()\n`;
  await refuses(block('cart.py', NEW_CART), { 'cart.py': main }, /lacks 2 of the file’s 9 lines/);
  await gives(
    `Here is the complete \`cart.py\` file:\n${fence('python', NEW_CART)}`,
    { 'cart.py': main },
    { 'cart.py': NEW_CART },
  );
  await refuses(
    `Here is the complete \`box.js\` file:\n${fence('js', classOf(NEW_DEPTH))}`,
    { 'box.js': BOX },
    /lacks/,
  );
  const shallow = BOX.replace(`${method('depth')}\n`, '');
  await refuses(block('box.js', shallow), { 'box.js': BOX }, /lacks 3 of/);
  await gives(
    `I removed the depth.\n\n${block('box.js', shallow)}`,
    { 'box.js': BOX },
    { 'box.js': shallow },
  );

  const settings = text(
    'server:',
    '  host: a',
    '  port: 1',
    '  tls: true',
    'log:',
    '  level: info',
    '  file: out',
  );
  await refuses(block('a.yml', 'server:\n  port: 2\n'), { 'a.yml': settings }, /lacks lines/);
  await turns('a.yml', settings, 'port: 2\n', settings.replace('1', '2'));
  const json = text(
    '{',
    '  "name": "shop",',
    '  "version": "1.0.0",',
    '  "private": true,',
    '  "scripts": {',
    '    "test": "a"',
    '  }',
    '}',
  );
  await refuses(block('a.json', '{\n  "scripts": {\n    "test": "b"\n  }\n}\n'), { 'a.json': json }, /lacks/);
  await gives(
    `Add this to \`.gitignore\`:\n${fence('', 'dist\n')}`,
    { '.gitignore': 'out\n' },
    { '.gitignore': 'out\ndist\n' },
  );
});

test('a placeholder that cannot be filled is refused', async () => {
  const body = text('def run():', '    a = start()', '    b = load(a)', '    save(b)', '    close(a)');
  const files = { 'a.py': body };
  await refuses(
    block('a.py', text('def run():', '    a = start()', '    b = load(a, 2)', '    # ...')),
    files,
    /may be new, or may replace/,
  );
  await refuses(
    block('a.py', text('def run():', '    check()', '# ... existing code ...')),
    files,
    /lacks lines/,
  );
  await refuses(block('a.py', text('def run():', '    pass  # same as before')), files, /placeholder/);
  await refuses(
    block('a.py', text('def run():', '    a = start()', '    # voir plus haut', '    close(a)')),
    files,
    /stands where code was/,
  );
  await refuses(block('b.py', text('# ... existing code ...', 'x = 1')), files, /stands for nothing/);
  await turns(
    'a.py',
    body,
    text('def run():', '    check()', '    # ... existing code ...'),
    body.replace('\n', '\n    check()\n'),
  );
});

test('two versions of one function are refused', async () => {
  const reply = `### cart.py\n\nOption 1:\n${fence('python', NEW_TOTAL)}\nOption 2:\n${fence('python', TOTAL.replace('sum', 'fsum'))}`;
  await refuses(reply, { 'cart.py': CART }, /more than one way to make/);
  await refuses(reply.replace(/Option \d/g, 'Like this'), { 'cart.py': CART }, /two versions/);
});

test('a whole file keeps its tabs, the spaces at its lines’ ends and its lack of a final line break', async () => {
  const go = 'func run() { \n\tif ready {\n\t\tstart(1)\n\t}\n}';
  await turns(
    'a.go',
    go,
    `${go.replace('1', '2').replace('{ ', '{').replaceAll('\t', '    ')}\n`,
    go.replace('1', '2'),
  );
  await turns(
    'Makefile',
    'all:\n\tcc a.c\n',
    'all:\n        cc a.c\n        strip a\n',
    'all:\n\tcc a.c\n\tstrip a\n',
  );
});
