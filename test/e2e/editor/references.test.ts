import assert from 'node:assert/strict';
import { test } from 'node:test';
import { project } from '../../rig/files';
import { TOKEN } from '../../rig/token';
import { editorFor, shared, thisFile, windowFor } from '../scenes/lifetime';

const sharedEditor = shared(() => editorFor(thisFile));

test('references name the cursor line or the selected lines, and mask a secret that the selection cuts', async (t) => {
  const root = project({ 'my notes.md': 'first\nsecond\nthird\n', 'keys.txt': `token: ${TOKEN}\n` });
  const window = await windowFor(t, await sharedEditor(), root);
  await window.openFile('my notes.md', '2:1');
  assert.equal(
    await window.copiedByKey('Control+Shift+C'),
    'Reference: [my notes.md:2](my%20notes.md#L2)\n```markdown\nsecond\n```',
  );
  await window.page.keyboard.press('Shift+ArrowDown');
  await window.page.keyboard.press('Shift+ArrowDown');
  assert.equal(
    await window.copiedByKey('Control+Shift+C'),
    'Reference: [my notes.md:2-3](my%20notes.md#L2-L3)\n```markdown\nsecond\nthird\n```',
  );
  await window.openFile('keys.txt', '1:20');
  await window.page.keyboard.press('Shift+End');
  assert.match(await window.copiedByKey('Control+Shift+C'), /\n\[masked\]\n/);
  await window.notification('Masked 1 secret');
});

test('a window with no folder still gives a bundle and a reference', async (t) => {
  const window = await windowFor(t, await sharedEditor());
  await window.command('File: New Untitled Text File');
  await window.page.locator('.monaco-editor.focused[data-uri^="untitled"]').waitFor();
  await window.page.keyboard.insertText('scratch');
  assert.match(await window.copiedByKey('Control+Shift+C'), /^Reference: \[Untitled-1:1\].*\n.*\nscratch\n/);
  const { state, eventLog } = await window.contextJson();
  assert.deepEqual(
    [state.gitStatus, state.workspaceFolders, state.dirtyFiles],
    [null, [], ['untitled:Untitled-1']],
  );
  assert.ok(eventLog.some((event) => event.kind === 'text_change'));
});
