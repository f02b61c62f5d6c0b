import { test } from 'node:test';
import {
  CART,
  classOf,
  fence,
  gives,
  method,
  NEW_CART,
  NEW_TOTAL,
  refuses,
  searchReplace,
  text,
  TOTAL,
  turnsOnce,
} from './samples';

const [OLD_LINE, NEW_LINE] = [TOTAL, NEW_TOTAL].map((total) => text(total.split('\n')[1]));
const python = (body) => fence('python', body);
const cart = { 'cart.py': CART };

test('two blocks are the old and the new text, in the usual words', async () => {
  for (const [first, second] of [
    ['**cart.py**\n\nCurrent code:', 'Updated code:'],
    ['File: cart.py\n\nSEARCH:', 'REPLACE:'],
    ['The problem is this line in `cart.py`:', 'It should be:'],
    ['## Problem\n\nIn `cart.py`:', 'It ignores the count.\n\n## Fix'],
    ['在 `cart.py` 中，将：', '改为：'],
    ['**cart.py**\n\nVorher:', 'Nachher:'],
  ]) {
    await turnsOnce(`${first}\n${python(OLD_LINE)}${second}\n${python(NEW_LINE)}`, 'cart.py', CART, NEW_CART);
  }
  await turnsOnce(
    `In \`cart.py\`, use\n${python(NEW_LINE)}instead of\n${python(OLD_LINE)}`,
    'cart.py',
    CART,
    NEW_CART,
  );
  await turnsOnce(
    `cart.py\n${python(`# Before\n${OLD_LINE}\n# After\n${NEW_LINE}`)}`,
    'cart.py',
    CART,
    NEW_CART,
  );
  await turnsOnce(
    `In \`cart.py\`, replace \`${OLD_LINE.trim()}\` with:\n${python(NEW_LINE)}`,
    'cart.py',
    CART,
    NEW_CART,
  );
});

test('the second of two blocks may show more than the first', () =>
  turnsOnce(
    `cart.py\n\nBefore:\n${python(OLD_LINE)}After:\n${python(NEW_TOTAL)}`,
    'cart.py',
    CART,
    NEW_CART,
  ));

test('a version of quoted lines, in words that are not understood, is refused and not "already applied"', () =>
  refuses(`cart.py\n${python(OLD_LINE)}Badilisha kuwa:\n${python(NEW_LINE)}`, cart, /nothing shows where/));

test('a fix for another place does not replace the lines that show the problem', () =>
  gives(
    `## Problem\n\nIn \`cart.py\`:\n${python(OLD_LINE)}Fix it with an import in \`cart.py\`:\n${python('import decimal\n')}`,
    cart,
    { 'cart.py': CART.replace('math\n', 'math\nimport decimal\n') },
  ));

test('a sentence says where new code goes', async () => {
  const box = classOf(method('width'), method('depth'));
  const flat = (name) => method(name).replace(/^ {2}/gm, '');
  for (const [sentence, methods] of [
    ['Add this method to `Box` in `box.js`:', ['width', 'depth', 'height']],
    ['In `box.js`, add this after `width()`:', ['width', 'height', 'depth']],
    ['In `box.js`, add this before `width`:', ['height', 'width', 'depth']],
    ['In `box.js`, replace `width` with this:', ['height', 'depth']],
  ]) {
    const after = classOf(...methods.map((name) => method(name)));
    await turnsOnce(`${sentence}\n${fence('js', flat('height'))}`, 'box.js', box, after);
  }
  const found = `In \`cart.py\`, find:\n${python('import math\n')}and add this after it:\n${python('import os\n')}`;
  await turnsOnce(found, 'cart.py', CART, CART.replace('math\n', 'math\nimport os\n'));
  const list = 'function List() {\n  return 1;\n}\n';
  await refuses(
    `Add this to the \`List\` component in \`a.js\`:\n${fence('js', 'function clear() {\n  reset();\n}\n')}`,
    { 'a.js': list },
    /Nothing shows where/,
  );
});

test('what is said to be added replaces nothing', async () => {
  const [dog, cat] = [
    'class Dog:\n    def speak(self):\n        return 1\n',
    'class Cat:\n    def eat(self):\n        return 2\n',
  ];
  const speak = '    def speak(self):\n        return 3\n';
  await turnsOnce(
    `Add this method to \`Cat\` in \`a.py\`:\n${python(speak)}`,
    'a.py',
    `${dog}\n\n${cat}`,
    `${dog}\n\n${cat}\n${speak}`,
  );
  await refuses(
    `Add this method to \`a.py\`:\n${python(speak)}`,
    { 'a.py': `${dog}\n\n${cat}` },
    /would take out/,
  );

  const [all, sorted] = ['', 'Sort sort'].map(
    (own) => `  public List find(${own}) {\n    return run(${own.slice(5)});\n  }\n`,
  );
  await turnsOnce(
    `Add an overload to \`Box.java\`:\n${fence('java', sorted)}`,
    'Box.java',
    classOf(all),
    classOf(all, sorted),
  );

  const imports = 'from typing import List\n';
  await turnsOnce(
    `Add this import to \`a.py\`:\n${python('from typing import Any\n')}`,
    'a.py',
    `${imports}\n${TOTAL}`,
    `${imports}from typing import Any\n\n${TOTAL}`,
  );
});

test('new entries do not replace a list, and a new version replaces its entry', async () => {
  await turnsOnce(
    `### .gitignore\n${fence('', 'out/\n')}`,
    '.gitignore',
    'dist/\ntmp/\n',
    'dist/\ntmp/\nout/\n',
  );
  const needs = 'flask==3.0\nclick==8.1\n';
  await turnsOnce(
    `requirements.txt\n${fence('', 'flask-cors==4.0\n')}`,
    'requirements.txt',
    needs,
    `${needs}flask-cors==4.0\n`,
  );
  await turnsOnce(
    `requirements.txt\n${fence('', 'flask==3.1\n')}`,
    'requirements.txt',
    needs,
    needs.replace('3.0', '3.1'),
  );
});

test('code that is said to go is taken out, and a file that is said to be replaced is', async () => {
  await turnsOnce(
    `Remove this function from \`cart.py\`:\n${python(TOTAL)}`,
    'cart.py',
    CART,
    CART.replace(`${TOTAL}\n\n`, ''),
  );
  await turnsOnce(
    `Replace the entire contents of \`cart.py\` with:\n${python('RATE = 2\n')}`,
    'cart.py',
    CART,
    'RATE = 2\n',
  );
});

test('drafts, warnings, summaries and output are no edits', async () => {
  for (const reply of [
    `<think>\nPerhaps in \`cart.py\`:\n${python(NEW_TOTAL)}</think>\nIt is fine as it is.`,
    `In \`cart.py\`, do not do this:\n${python(NEW_TOTAL)}`,
    `The total of \`cart.py\` is essentially:\n${python(NEW_TOTAL)}`,
    `It will then write a \`report.json\` that looks like this:\n${fence('json', '{}\n')}`,
    `The test of \`cart.py\` fails:\n${fence('diff', '- Expected\n+ Received\n\n- 2\n+ 3\n')}`,
  ]) {
    await gives(reply, cart, {});
  }
  await gives(`Update \`cart.py\`. For example:\n${python(NEW_TOTAL)}`, cart, { 'cart.py': NEW_CART });
});

test('a path may stand in an outer heading, after the block, beside its folder, or halfway down a block', async () => {
  await gives(
    `## Changes to \`cart.py\`\n\n### 1. The total\n${python(NEW_TOTAL)}`,
    { ...cart, 'copy.py': CART },
    { 'cart.py': NEW_CART },
  );
  await gives(`${python(TOTAL)}Save this as \`total.py\`.`, {}, { 'total.py': TOTAL });
  await gives(
    `Create \`total.py\` in the \`shop\` folder:\n${python(TOTAL)}`,
    {},
    { 'shop/total.py': TOTAL },
  );
  await gives(python('# a.py\nA = 1\n\n# b.py\nB = 2\n'), {}, { 'a.py': 'A = 1\n', 'b.py': 'B = 2\n' });
  await gives(
    `Rename \`shop/cart.py\` to \`basket.py\` and count:\n${python(NEW_CART)}`,
    { 'shop/cart.py': CART },
    { 'shop/basket.py': NEW_CART },
  );
});

test('a fragment does not become a new file', () =>
  refuses(
    `In \`pack.js\`, add this to the rules array:\n${fence('js', '{ test: 1 },\n')}`,
    {},
    /part of a file/,
  ));

test('an empty SEARCH adds to the end of a file', () =>
  turnsOnce(searchReplace('cart.py', '', '\n\nRATE = 2\n\n'), 'cart.py', CART, `${CART}\n\nRATE = 2\n`));

test('a diff is read inside a mail, and inside a fence of the file’s language', async () => {
  const hunk = ` def total(items):\n-${OLD_LINE}+${NEW_LINE}`;
  const mail = `From 1a2b Mon Sep 17 00:00:00 2001\n\n---\ndiff --git a/cart.py b/cart.py\n--- a/cart.py\n+++ b/cart.py\n@@ -8,2 +8,2 @@\n${hunk}-- \n2.40.0\n`;
  await turnsOnce(fence('diff', mail), 'cart.py', CART, NEW_CART);
  await turnsOnce(`cart.py\n${python(hunk)}`, 'cart.py', CART, NEW_CART);
});
