import assert from 'node:assert/strict';
import { once } from 'node:events';
import https from 'node:https';
import { after, before, test } from 'node:test';
import { postJson } from '../../../../src-vscode/commands/post';
import { selfSigned } from '../../../rig/network/certificate';

const tls = selfSigned();
const received = [];
const server = https.createServer(tls, async (request, response) => {
  received.push([
    request.url,
    request.headers['content-type'],
    Buffer.concat(await request.toArray()).toString(),
  ]);
  if (request.url !== '/silent') response.writeHead(Number(request.url.slice(1)), { Location: '/200' }).end();
});
let address;

before(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  address = `https://127.0.0.1:${server.address().port}`;
});
after(() => server.close().closeAllConnections());

test('a certificate that is not trusted gets nothing', async () => {
  await assert.rejects(postJson(`${address}/200`, {}), /self.signed/);
  assert.deepEqual(received, []);
  https.globalAgent.options.ca = tls.cert;
});

test('the payload arrives as JSON', async () => {
  await postJson(`${address}/201`, { text: 'é😀' });
  assert.deepEqual(received.splice(0), [['/201', 'application/json', '{"text":"é😀"}']]);
});

test('a redirect is reported and not followed', async () => {
  await assert.rejects(postJson(`${address}/307`, {}), /307, a redirect/);
  assert.equal(received.splice(0).length, 1);
});

test('an error status and a silent server are failures', async () => {
  await assert.rejects(postJson(`${address}/500`, {}), /answered 500/);
  await assert.rejects(postJson(`${address}/silent`, {}, 200), /no answer came/);
});

test('anything but an https address is refused', async () => {
  for (const other of [address.replace('https', 'http'), 'not an address']) {
    await assert.rejects(postJson(other, {}), /not an https/);
  }
});
