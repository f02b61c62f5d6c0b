import assert from 'node:assert/strict';
import { once } from 'node:events';
import https from 'node:https';
import { after, before, test } from 'node:test';
import { selfSigned } from '../../rig/network/certificate';
import { startEditor } from '../../rig/editor';
import { project } from '../../rig/files';
import { TOKEN } from '../../rig/token';
import { eventually, until } from '../../rig/wait';

let editor, window, client, server, endpoint;
const posts = [];

before(async () => {
  const tls = selfSigned();
  server = https.createServer(tls, async (request, response) => {
    posts.push({ url: request.url, body: JSON.parse(Buffer.concat(await request.toArray()).toString()) });
    response.writeHead(request.url === '/moved' ? 307 : 204, { Location: '/elsewhere' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  endpoint = `https://127.0.0.1:${server.address().port}`;
  const root = project({
    'keys.txt': `token: ${TOKEN}\n`,
    '.vscode/settings.json': JSON.stringify({ 'ctxbridge.endpoint': `${endpoint}/from-workspace` }),
  });
  editor = await startEditor({
    // Older versions put the system's certificates in place of those that Node was given.
    settings: { 'http.systemCertificates': false },
    env: { NODE_EXTRA_CA_CERTS: tls.certPath },
  });
  window = await editor.open(root);
  client = await window.connect();
});

after(async () => {
  client?.close();
  server?.close();
  await editor?.stop();
});

test('the endpoint gets masked JSON, and no failure of it costs the clipboard', async () => {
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

  await assembleWith(`${endpoint}/moved`);
  await window.notification('307, a redirect');
  await assembleWith(endpoint.replace('https', 'http'));
  await window.notification('not an https:// address');
  assert.deepEqual(
    posts.map((post) => post.url),
    ['/in', '/in', '/moved'],
  );
  server.close();
  await assembleWith(endpoint);
  await window.notification('ECONNREFUSED');
});
