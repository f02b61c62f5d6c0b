// What the VS Code extension gives to the socket, the clipboard and the endpoint. No test changes what
// another sees.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import https from 'node:https';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { connect } from '../rig/client';
import { writeFiles } from '../rig/files';
import { selfSigned } from '../rig/network/certificate';
import { until } from '../rig/wait';
import { assertPinned, pinnedEntries, pinnedJson, pinnedText } from './pinned';
import { createShop, startMerge, startStage } from './stage';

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
  const client = await connect(editor.port, { origin: `chrome-extension://${json('v1/ids.json').chrome}` });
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
  const commands = ['v1', 'v2'].flatMap(
    (release) => json(`${release}/contributions.json`).commands.$including,
  );
  const ids = commands.map(({ command }) => command);
  assertPinned(registeredCommands, { $including: ids });
});

/** Tells the window of the blocks that some fixtures name, which 0.2.0 made before the project changed. */
async function restoreEarlierBlocks(client) {
  for (const params of json('v2/earlier-blocks.json'))
    assertPinned(await client.ask('restore_block', params), {});
}

describe('the socket', () => {
  before(async () => {
    const client = await window.connect();
    await restoreEarlierBlocks(client).finally(client.close);
  });

  for (const [release, name, { request, reply }] of pinnedEntries('requests.json', root)) {
    test(`${release}: answers ${name}`, async (t) => {
      const client = await clientFor(t);
      client.send(request);
      assertPinned(await received(client, ({ method }) => !method), reply);
    });
  }

  for (const [release, name, { source, block }] of pinnedEntries('blocks.json', root)) {
    test(`${release}: gives the block of ${name}`, async (t) => {
      const actual = await (await clientFor(t)).block(source);
      assertPinned(actual, { ...block, text: text(`${release}/blocks/${name}.txt`) });
      assert.ok(actual.text.split('\n')[0].includes(`id="${actual.metadata.unique_block_id}"`));
    });
  }
});

describe('the socket, in two steps,', () => {
  const { refusal, setToSave } = json('v2/steps.json');

  test('gives the note on a refused edit', async (t) => {
    const client = await clientFor(t);
    const { refusals } = await client.ask('propose_edits', refusal.params);
    assertPinned(await client.block(refusals.source), {
      ...refusal.block,
      text: text('v2/blocks/refusals.txt'),
    });
  });

  test('gives a change to a file that it gave as a diff', async (t) => {
    const client = await clientFor(t);
    const name = 'drafts/rates.py';
    const setRate = (rate) => writeFiles(root, { [name]: `RATE = ${rate}\n${'OTHER = 0\n'.repeat(40)}` });
    setRate(0.2);
    t.after(() => fs.rmSync(path.join(root, name)));
    const { metadata } = await client.block({ kind: 'file', uri: window.uri(name) });
    setRate(0.21);
    const block = await client.block({ kind: 'changes', blockIds: [metadata.unique_block_id] });
    assertPinned(block.text, text('v2/blocks/changes-as-diff.txt'));
  });

  test('answers save_set at once, and then asks the user', async (t) => {
    assertPinned(await (await clientFor(t)).ask('save_set', setToSave), {});
    const question = window.page.locator('.quick-input-widget', { hasText: 'src/cart.py, src/text/' });
    await question.waitFor();
    await window.page.keyboard.press('Escape');
    await question.waitFor({ state: 'hidden' });
  });
});

describe('the socket at work', () => {
  const { slowRequest, progress, cancel, cancelled, keepAlive, busy, tooLarge } = json('v1/notices.json');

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
    const { target, request, result } = json('v1/insert-block.json');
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
  const { request, bundle, reference } = json('v1/posts.json');

  test('is shown as JSON', async () => assertPinned(await window.contextJson(), bundle));

  test('is copied as Markdown and POSTed as JSON', async () => {
    const post = await postedBy(async () => {
      const markdown = await window.copiedByKey('Control+Shift+A');
      const insideTagAndFence = text('v1/blocks/activity.txt').split('\n').slice(2, -2).join('\n');
      assertPinned(markdown, insideTagAndFence);
    });
    assertPinned(post, { ...request, body: bundle });
  });

  test('tells of a merge, its conflicts, and renamed and deleted files', async (t) => {
    startMerge(t, root);
    const { body } = await postedBy(() => window.copiedByKey('Control+Shift+A'));
    assertPinned(body.state.gitStatus, json('v2/git-status.json'));
  });

  test('a reference is POSTed as JSON', async () => {
    const post = await postedBy(() => window.command('Context Bridge: Send Code Reference'));
    assertPinned(post, { ...request, body: reference });
  });

  test('a reference is copied as Markdown', async () => {
    const copied = await window.copiedBy(() => window.command('Context Bridge: Send to Claude Code'));
    assertPinned(copied, text('v1/reference.txt'));
  });
});
