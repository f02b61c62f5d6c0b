import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { connect } from '../../rig/client';
import { delayLine } from '../../rig/network/fake-window';
import { occupy, privateRange, release } from '../../rig/network/ports';
import { eventually, until } from '../../rig/wait';
import { blockOf, CHAT_URL, twoFiles, worksAgain } from '../scenes/delayed';
import { chatFor, clientFor, editorFor } from '../scenes/lifetime';
import { describedWindow } from '../scenes/two-projects';

async function openUntrusted(t) {
  const root = twoFiles();
  const settings = { 'security.workspace.trust.startupPrompt': 'never' };
  const editor = await editorFor(t, { trusted: false, settings });
  const code = await editor.open(root);
  const { chat } = await chatFor(t, editor.port, CHAT_URL);
  await code.targets('chatgpt.com');
  return { root, editor, code, chat };
}

/** The chat's picker is open, and notices by itself. */
async function grantTrust(code, chat) {
  await code.command('Workspaces: Manage Workspace Trust');
  await code.page
    .locator('.workspace-trust-editor .monaco-button', { hasText: /^Trust/ })
    .first()
    .click();
  await chat.shows('.row', 'File Tree');
}

describe('starting up', () => {
  test('with all ten ports taken it says so, and tries again on request, under WSL from the top', async (t) => {
    const port = await privateRange();
    const squatters = await Promise.all(Array.from({ length: 10 }, (_, offset) => occupy(port + offset)));
    t.after(() => Promise.all(squatters.map(release)));
    const editor = await editorFor(t, { port, env: { WSL_DISTRO_NAME: 'Ubuntu' } });
    const code = await editor.open(twoFiles());
    await chatFor(t, port, CHAT_URL);
    const toast = await code.notification(
      `cannot listen on ports ${editor.port} to ${editor.port + 9}: all are taken`,
    );
    assert.equal(await code.status(), 'Bridge off');
    await Promise.all(squatters.map(release));
    await toast.getByText('Try Again').click();
    await code.notification(`listening on port ${port + 9}`);
    await code.targets('chatgpt.com');
  });

  test('an untrusted workspace gives nothing until trust is granted, and holds up no trusted one', async (t) => {
    const { root, editor, code, chat } = await openUntrusted(t);
    const client = await clientFor(t, code);
    const { trusted, activeFile } = await client.ask('get_workspace');
    assert.deepEqual([trusted, activeFile], [false, null]);
    const uri = code.uri('one.txt');
    const sources = [
      'file',
      'folder',
      'tree',
      'codebase',
      'snippet',
      'problems',
      'diff',
      'terminal',
      'debug',
      'activity',
    ];
    const requests = [
      ...sources.map((kind) => ['get_block', { source: { kind, uri, startLine: 1, endLine: 1 } }]),
      ...['search', 'list_folder_contents', 'estimate_tokens', 'find_paths', 'get_live_state'].map(
        (method) => [method, { query: 'one', uri, uris: [uri], paths: ['one.txt'] }],
      ),
      ['propose_edits', { reply: 'Delete `one.txt`', dryRun: true }],
    ];
    for (const [method, params] of requests)
      await assert.rejects(client.ask(method, params), { code: 'WORKSPACE_NOT_TRUSTED' });
    const refusal = await client.search('one').catch(({ code, message }) => ({ code, message }));
    await chat.search('');
    await chat.note('project is not trusted');
    await code.command('Assemble Developer Context');
    await code.notification('This workspace is not trusted');

    await grantTrust(code, chat);
    await worksAgain(chat, code, root);

    await chat.clear();
    const other = await describedWindow(t, editor.port + 5, 'stranger', { trusted: false });
    other.answers.search = { error: refusal };
    await until(() => other.received('register_active_target').length);
    await chat.search('two');
    await eventually(async () => assert.deepEqual(await chat.rows(), ['two.txt']));
    await chat.note('not trusted');
    await chat.press('Enter');
    await chat.holds(`${blockOf(root, 'two')}two.txt `);
  });

  test('the port is announced until the user silences that, can change on both sides while they run, and closes while forwards are open to the network', async (t) => {
    const root = twoFiles();
    const editor = await editorFor(t);
    const code = await editor.open(root);
    const client = await clientFor(t, code);
    await (await code.notification(`listening on port ${editor.port}`)).getByText("Don't show again").click();
    await eventually(async () => assert.equal(await code.status(), `${editor.port} no chat`));
    client.close();
    const { browser, chat } = await chatFor(t, editor.port, CHAT_URL);
    await code.targets('chatgpt.com');
    const [inEditor, inBrowser] = [await privateRange(), await privateRange()];
    await code.configure({ 'ctxbridge.port': inEditor });
    await until(async () => (await code.status()) === `${inEditor} no browser`);
    await chat.search('');
    await chat.note('VS Code is not connected');
    assert.equal(
      await code.page.locator('.notifications-toasts', { hasText: 'listening on port' }).count(),
      0,
      'The user asked not to be told again.',
    );
    const line = await delayLine(inBrowser, inEditor);
    t.after(() => line.stop());
    const popup = await browser.popup(chat.page);
    await popup.locator('#port').fill(String(inBrowser));
    await popup.keyboard.press('Enter');
    await popup.getByText('Connected to 1 window.').waitFor();
    await popup.close();
    await worksAgain(chat, code, root);

    // code-server's windows are remote ones.
    const { socket } = await clientFor(t, code);
    await code.configure({ 'remote.localPortHost': 'allInterfaces' });
    const toast = await code.notification('other computers could read this workspace');
    await until(() => socket.readyState === socket.CLOSED);
    assert.equal(await code.status(), 'Bridge off');
    await toast.getByText('Try Again').click();
    await code.notification('other computers could read this workspace');
    await assert.rejects(connect(inEditor), { code: 'ECONNREFUSED' });
    await code.configure({ 'remote.localPortHost': 'localhost' });
    await code.targets('chatgpt.com');
  });
});
