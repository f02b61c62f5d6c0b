// `@diff:` and `@commit:` with several projects open.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { committed, git, project, writeFiles } from '../../rig/files';
import { eventually, until } from '../../rig/wait';
import { chatFor, editorFor, windowFor } from '../scenes/lifetime';
import { CHAT_URL } from '../scenes/two-projects';

/** Each has a `main`, and a branch with one commit. */
function projectOnBranch(name) {
  const root = committed({ 'readme.txt': `${name}\n` }, name);
  git(root, 'checkout', '-b', `${name}-work`);
  git(writeFiles(root, { [`${name}.txt`]: `work on ${name}\n` }), 'add', '.');
  git(root, 'commit', '-m', `Extend ${name}`);
  return root;
}

test('branches and commits are grouped by project, and a row gives its own project’s patches', async (t) => {
  const [api, web, docs, lib] = ['api', 'web', 'docs', 'lib'].map(projectOnBranch);
  fs.renameSync(lib, path.join(docs, 'lib'));
  const workspace = JSON.stringify({ folders: [{ path: api }, { path: web }] });
  const editor = await editorFor(t);
  const { chat } = await chatFor(t, editor.port, CHAT_URL);
  for (const target of [
    path.join(project({ 'both.code-workspace': workspace }), 'both.code-workspace'),
    docs,
  ])
    await (await windowFor(t, editor, target)).targets('chat.deepseek.com');

  for (const query of ['diff:main', 'commit:Extend']) {
    for (const group of ['api', 'web', 'docs', 'docs/lib']) {
      const groups = await until(async () => {
        await chat.clear();
        await chat.search(query);
        const shown = await chat.texts('.group');
        assert.deepEqual(shown.toSorted(), ['api', 'docs', 'docs/lib', 'web']);
        return shown;
      });
      await chat.press(...Array(groups.indexOf(group)).fill('ArrowDown'), 'Enter');
      await eventually(async () =>
        assert.deepEqual((await chat.text()).match(/(?<=^\+work on ).*/gm), [path.basename(group)]),
      );
    }
  }
});
