import assert from 'node:assert/strict';
import { test } from 'node:test';
import { project } from '../../rig/files';
import { startEndpoint } from '../../rig/network/endpoint';
import { TOKEN } from '../../rig/token';
import { eventually, until } from '../../rig/wait';
import { clientFor, editorFor } from '../scenes/lifetime';

test('the endpoint gets masked JSON, and no failure of it costs the clipboard', async (t) => {
  const server = await startEndpoint();
  t.after(() => server.close());
  const { url: endpoint, posts, settings, env } = server;
  const root = project({
    'keys.txt': `token: ${TOKEN}\n`,
    '.vscode/settings.json': JSON.stringify({ 'ctxbridge.endpoint': `${endpoint}/from-workspace` }),
  });
  const editor = await editorFor(t, { settings, env });
  const window = await editor.open(root);
  const client = await clientFor(t, window);

  let seconds = 200;
  async function assembleWith(address) {
    // The window's length shows when the editor has read the new settings.
    await window.configure({ 'ctxbridge.endpoint': address, 'ctxbridge.eventWindowSeconds': ++seconds });
    await eventually(async () =>
      assert.match((await client.block({ kind: 'activity' })).text, new RegExp(`Last ${seconds} seconds`)),
    );
    await window.clearNotifications();
    assert.match(await window.copiedByKey('Control+Shift+A'), /^# What I am doing/);
  }
  await window.openFile('keys.txt', '1:1');
  await assembleWith(undefined);
  assert.deepEqual(posts, [], 'the workspace’s own endpoint is ignored');
  await assembleWith(`${endpoint}/in`);
  assert.equal((await until(() => posts[0])).body.version, 1);
  await window.command('Send Code Reference');
  const { body } = await until(() => posts[1]);
  assert.deepEqual(
    [body.uri, body.startLine, body.selectionKind, body.snippet],
    [window.uri('keys.txt'), 1, 'cursor', 'token: [masked]\n'],
  );
  await window.page.locator('.output-view .view-line', { hasText: /maskedSecrets/ }).waitFor();
  assert.doesNotMatch(JSON.stringify(posts), /ghp_/);

  server.close();
  assert.match(
    await window.copiedBy(() => window.command('Assemble Developer Context')),
    /^# What I am doing/,
  );
  await window.notification('ECONNREFUSED');
});
