// Replies in which names change hands.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { planEdits } from '../../../../src-vscode/apply/plan/plan';
import { projectOf } from '../../../rig/memory-project';
import {
  block,
  CART,
  fence,
  gives,
  listOf,
  NEW_CART,
  NEW_TOTAL,
  outcomeOf,
  refuses,
  searchReplace,
  TOTAL,
} from './samples';

const NOTES = { 'NOTES.md': 'old notes\nmore\n' };
const RENAME = 'Rename `NOTES.md` to `OLD.md`\n\n';

test('a new file under the name that a rename gives up is a second file', async () => {
  const both = { 'OLD.md': NOTES['NOTES.md'], 'NOTES.md': 'fresh\n' };
  await gives(RENAME + block('NOTES.md', 'fresh\n'), NOTES, both);
  await gives(RENAME + searchReplace('NOTES.md', '', 'fresh\n'), NOTES, both);
  await gives(`${RENAME}Then create a new \`NOTES.md\`:\n\n${fence('md', 'fresh\n')}`, NOTES, both);
});

test('an edit that quotes a renamed file is for that file, under either name', async () => {
  for (const name of ['NOTES.md', 'OLD.md'])
    await gives(RENAME + searchReplace(name, 'more\n', 'less\n'), NOTES, { 'OLD.md': 'old notes\nless\n' });
});

test('the new file is refused with the rename that would have made room for it', async () => {
  const reply =
    RENAME + searchReplace('OLD.md', 'absent\n', 'x\n') + searchReplace('NOTES.md', '', 'fresh\n');
  assert.match((await outcomeOf(reply, NOTES))['NOTES.md'], /^refused: Another file has the name/);
});

test('a file that is both renamed and deleted, or renamed twice, is refused at once', async () => {
  await refuses(`${RENAME}Delete \`NOTES.md\``, NOTES, /both renames and deletes/);
  await refuses(`${RENAME}Delete \`OLD.md\``, NOTES, /both renames and deletes/);
  await refuses(`Delete \`NOTES.md\`\n\n${RENAME}`, NOTES, /both renames and deletes/);
  await refuses(`${RENAME}Rename \`NOTES.md\` to \`OLDER.md\``, NOTES, /renames it twice/);
});

test('a rename that comes after edits under the new name is refused, and the file stays', async () => {
  const outcome = await outcomeOf(searchReplace('OLD.md', 'more\n', 'less\n') + RENAME, NOTES);
  assert.match(outcome['OLD.md'], /^refused: There is no such file/);
  assert.match(outcome['NOTES.md'], /^refused: .* already written to/);
});

test('a rename that is given twice is made once', () =>
  gives(RENAME + RENAME, NOTES, { 'OLD.md': NOTES['NOTES.md'] }));

test('where case is ignored, making Button.tsx and deleting button.tsx changes the case', async () => {
  const project = projectOf({ 'button.tsx': 'old();\n' }, { foldsCase: true });
  const planned = async (reply) =>
    (await planEdits(reply, project)).files.map(({ action, from, path, after }) => [
      `${action} ${from} ${path}`,
      after,
    ]);
  const renamed = 'rename button.tsx Button.tsx';
  const deletion = '\nDelete `button.tsx`\n\n';
  for (const made of [searchReplace('Button.tsx', '', 'next();\n'), block('Button.tsx', 'next();\n')]) {
    assert.deepEqual(await planned(made + deletion), [[renamed, 'next();\n']]);
    assert.deepEqual(await planned(deletion + made), [[renamed, 'next();\n']]);
  }
  assert.deepEqual(await planned('Rename `button.tsx` to `Button.tsx`'), [[renamed, 'old();\n']]);
});

test('a part of a renamed file, under its old name, is no new file', async () => {
  const rename = 'Rename `cart.py` to `bag.py`\n\n';
  for (const intro of ['In `cart.py`, update the function:', 'Fix `total` in `cart.py`:'])
    await gives(
      `${rename}${intro}\n\n${fence('py', NEW_TOTAL)}`,
      { 'cart.py': CART },
      { 'bag.py': NEW_CART },
    );
  await gives(
    rename + block('cart.py', `# ...\n${NEW_TOTAL}# ...\n`),
    { 'cart.py': CART },
    { 'bag.py': NEW_CART },
  );
  const removal = `${rename}Remove this function from \`cart.py\`:\n\n${fence('py', TOTAL)}`;
  assert.deepEqual(Object.keys(await outcomeOf(removal, { 'cart.py': CART })), ['bag.py']);
});

test('a summary that says a rename again changes nothing', async () => {
  const reply = `${RENAME}${block('NOTES.md', 'fresh\n')}\nIn short:\n\n- Renamed \`NOTES.md\` to \`OLD.md\`\n`;
  await gives(reply, NOTES, { 'OLD.md': NOTES['NOTES.md'], 'NOTES.md': 'fresh\n' });
});

test('a summary that asks for a rename again leaves it ready, with the new file under the old name', async () => {
  const reply = `${RENAME}${searchReplace('NOTES.md', '', 'fresh\n')}\nIn short:\n\n- ${RENAME}`;
  assert.deepEqual(await listOf(reply, NOTES), ['ready OLD.md', 'ready NOTES.md']);
});

test('a patch that moves an empty file and fills it does both', () => {
  const patch =
    '*** Begin Patch\n*** Update File: a.py\n*** Move to: b.py\n@@ -0,0 +1,1 @@\n+import os\n*** End Patch\n';
  return gives(fence('', patch), { 'a.py': '' }, { 'b.py': 'import os\n' });
});

test('a patch that updates a file from line 0 makes no new one', async () => {
  const patch = (...lines) =>
    fence(
      '',
      ['*** Begin Patch', '*** Update File: a.py', '@@ -0,0 +1,2 @@', ...lines, '*** End Patch\n'].join('\n'),
    );
  await gives(
    patch('+import sys', ' import os'),
    { 'a.py': 'import os\n' },
    { 'a.py': 'import sys\nimport os\n' },
  );
  await refuses(patch('+import sys'), {}, /no such file/);
});

test('code with no path goes to the file that was sent, however many were, and not to its copy', async () => {
  const others = Array.from({ length: 25 }, (_, n) => [`m${n}.py`, `value = ${n}\n`]);
  const files = { ...Object.fromEntries(others), 'src/cart.py': CART, 'copy/cart.py': CART };
  const sent = Object.keys(files).slice(0, -1);
  const plan = await planEdits(fence('python', CART.replace('math', 'cmath')), projectOf(files, { sent }));
  assert.deepEqual(
    plan.files.map(({ path, status }) => [path, status]),
    [['src/cart.py', 'suggested']],
  );
});

test('no order or spelling lets a rename or a deletion drop text', async () => {
  const early = `Create a new \`NOTES.md\`:\n\n${fence('', 'fresh\n')}\n${RENAME}`;
  assert.deepEqual(await listOf(early, NOTES), ['ready OLD.md', 'unused 3 fresh']);
  await refuses(
    `${block('cart.py', CART)}\nDelete \`src/cart.py\``,
    { 'src/cart.py': CART },
    /both gives code/,
  );
  const project = projectOf({ 'src/cart.py': CART }, { foldsCase: true });
  const planned = async (reply) => (await planEdits(`${reply}\nDelete \`src/cart.py\``, project)).files[0];
  assert.match((await planned(block('Src/cart.py', CART))).reason, /case of its folder/);
  const { path, after } = await planned(`In \`src/Cart.py\`, update:\n\n${fence('py', NEW_TOTAL)}`);
  assert.deepEqual([path, after], ['src/Cart.py', NEW_CART]);
});
