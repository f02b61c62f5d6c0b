// What the VS Code extension gives to the socket, the clipboard and the endpoint. No test changes the stage.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import https from 'node:https';
import { after, before, describe, test } from 'node:test';
import { connect } from '../rig/client';
import { selfSigned } from '../rig/network/certificate';
import { until } from '../rig/wait';
import { assertPinned, pinnedJson, pinnedText } from './pinned';
import { createShop, startStage } from './stage';

const root = createShop();
const json = (name) => pinnedJson(name, root);
const text = (name) => pinnedText(name, root);
const posts = [];
let endpoint, editor, window, registeredCommands;

before(async () => {
  const tls = selfSigned();
  endpoint = https.createServer(tls, async (request, response) => {
    const { method, url, headers } = request;
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
    posts.push({ method, url, headers, body });
    response.writeHead(204).end();
  });
  await once(endpoint.listen(0, '127.0.0.1'), 'listening');
  editor = await startStage({
    settings: {
      'ctxbridge.endpoint': `https://127.0.0.1:${endpoint.address().port}/context`,
      // Older versions put the system's certificates in place of those that Node was given.
      'http.systemCertificates': false,
    },
    env: { NODE_EXTRA_CA_CERTS: tls.certPath },
  });
  ({ window, registeredCommands } = await editor.openStaged(root));
});

after(async () => {
  endpoint?.close();
  await editor?.stop();
});

/** Connects as the released browser extension does, for the length of one test. */
async function clientFor(t) {
  const client = await connect(editor.port, { origin: `chrome-extension://${json('ids.json').chrome}` });
  t.after(client.close);
  return client;
}

const received = (client, isWanted) => until(() => client.others.find(isWanted));

async function postedBy(action) {
  const earlier = posts.length;
  await action();
  return until(() => posts[earlier]);
}

test('every command is registered', () => {
  const ids = json('contributions.json').commands.$including.map(({ command }) => command);
  assertPinned(registeredCommands, { $including: ids });
});

describe('the socket', () => {
  for (const [name, { request, reply }] of Object.entries(json('requests.json'))) {
    test(`answers ${name}`, async (t) => {
      const client = await clientFor(t);
      client.send(request);
      assertPinned(await received(client, ({ method }) => !method), reply);
    });
  }

  for (const [name, { source, block }] of Object.entries(json('blocks.json'))) {
    test(`gives the block of ${name}`, async (t) => {
      const actual = await (await clientFor(t)).block(source);
      assertPinned(actual, { ...block, text: text(`blocks/${name}.txt`) });
      assert.ok(actual.text.split('\n')[0].includes(`id="${actual.metadata.unique_block_id}"`));
    });
  }
});

describe('the socket at work', () => {
  const { slowRequest, progress, cancel, cancelled, keepAlive, busy, tooLarge } = json('notices.json');

  test('sends progress, and stops on cancel', async (t) => {
    const client = await clientFor(t);
    // Progress comes only from work that lasts.
    await editor.slowDown(t);
    client.send(slowRequest);
    assertPinned(await received(client, ({ method }) => method), progress);
    client.send(cancel);
    assertPinned(await received(client, ({ method }) => !method), cancelled);
  });

  test('takes keep_alive without a reply', async (t) => {
    const client = await clientFor(t);
    client.send(keepAlive);
    await client.ask('get_workspace');
    assert.deepEqual(client.others, []);
  });

  test('refuses a frame that is too large', async (t) => {
    const client = await clientFor(t);
    client.send({ id: 1, method: 'search', params: { query: 'x'.repeat(2 ** 20) } });
    assertPinned(await received(client, ({ error }) => error), tooLarge);
  });

  test('refuses a request too many', async (t) => {
    const client = await clientFor(t);
    for (let id = 1; id <= 2100; id++) client.send({ ...slowRequest, id });
    assertPinned(await received(client, ({ error }) => error), busy);
  });

  test('asks the active target to insert a block', async (t) => {
    const { target, request, result } = json('insert-block.json');
    const client = await clientFor(t);
    await client.ask('register_active_target', target);
    await window.command('Context Bridge: Send to Chat');
    const asked = await received(client, ({ method }) => method);
    assertPinned(asked, request);
    client.send({ id: asked.id, result });
    await window.page.locator('.statusbar', { hasText: `Sent tax.py to ${target.host}` }).waitFor();
  });
});

describe('the bundle', () => {
  const { request, bundle, reference } = json('posts.json');

  test('is shown as JSON', async () => assertPinned(await window.contextJson(), bundle));

  test('is copied as Markdown and POSTed as JSON', async () => {
    const post = await postedBy(async () => {
      const markdown = await window.copiedByKey('Control+Shift+A');
      const insideTagAndFence = text('blocks/activity.txt').split('\n').slice(2, -2).join('\n');
      assertPinned(markdown, insideTagAndFence);
    });
    assertPinned(post, { ...request, body: bundle });
  });

  test('a reference is POSTed as JSON', async () => {
    const post = await postedBy(() => window.command('Context Bridge: Send Code Reference'));
    assertPinned(post, { ...request, body: reference });
  });

  test('a reference is copied as Markdown', async () => {
    const copied = await window.copiedBy(() => window.command('Context Bridge: Send to Claude Code'));
    assertPinned(copied, text('reference.txt'));
  });
});
