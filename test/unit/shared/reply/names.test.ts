// Replies in which names change hands.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { planEdits } from '../../../../src-shared/reply/plan';
import { projectOf } from '../../../rig/memory-project';
import { block, fence, gives, outcomeOf, refuses, searchReplace } from './samples';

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

test('where case is ignored, making Button.tsx and deleting button.tsx changes the case', async () => {
  const project = projectOf({ 'button.tsx': 'old();\n' }, { foldsCase: true });
  const planned = async (reply) =>
    (await planEdits(reply, project)).files.map(({ status, action, from, path, after }) => [
      `${status} ${action} ${from} ${path}`,
      after,
    ]);
  const renamed = 'ready rename button.tsx Button.tsx';
  const deletion = '\nDelete `button.tsx`\n\n';
  for (const made of [searchReplace('Button.tsx', '', 'next();\n'), block('Button.tsx', 'next();\n')]) {
    assert.deepEqual(await planned(made + deletion), [[renamed, 'next();\n']]);
    assert.deepEqual(await planned(deletion + made), [[renamed, 'next();\n']]);
  }
  assert.deepEqual(await planned('Rename `button.tsx` to `Button.tsx`'), [[renamed, 'old();\n']]);
});
