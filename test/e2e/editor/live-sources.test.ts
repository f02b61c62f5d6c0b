import assert from 'node:assert/strict';
import { test } from 'node:test';
import { writeFiles } from '../../rig/files';
import { FLOOD } from '../../rig/flood';
import { eventually } from '../../rig/wait';
import { openCart, PASSWORD } from '../scenes/cart';
import { chatFor } from '../scenes/lifetime';

test('each live source reaches the chat through @, with a chip', async (t) => {
  const { port, window, editCart, runFailingCommand, pauseAtBreakpoint } = await openCart(t);
  await editCart();
  await runFailingCommand();
  await pauseAtBreakpoint();
  const { chat } = await chatFor(t, port, 'https://chatgpt.com/');
  await window.targets('chatgpt.com');
  const facts = {
    problems: /<Problems [^]*6:11 error: Type 'number'/,
    diff: /<GitDiff [^]*\+.*quokka/,
    terminal: /<TerminalOutput [^]*expected 42, got 41/,
    debug: /<DebugState [^]*sum = 42/,
    activity: /<Activity [^]*Phase: debugging/,
  };
  for (const [kind, fact] of Object.entries(facts)) {
    await chat.pick(kind);
    await eventually(async () => assert.match(await chat.text(), fact));
  }
  await eventually(async () =>
    assert.deepEqual(await chat.chips(), ['Problems', 'Git Diff', 'Terminal', 'Debugger', 'Activity']),
  );
  assert.doesNotMatch(await chat.text(), new RegExp(`ghp_|${PASSWORD}`));
});

test('each live source can be copied from the palette', async (t) => {
  const { window, editCart, runFailingCommand, pauseAtBreakpoint } = await openCart(t);
  await editCart();
  await runFailingCommand();
  await pauseAtBreakpoint();
  const tags = {
    'Copy Problems': 'Problems',
    'Copy Git Diff': 'GitDiff',
    'Copy Terminal Output': 'TerminalOutput',
    'Copy Debugger State': 'DebugState',
    'Copy Activity': 'Activity',
  };
  for (const [title, tag] of Object.entries(tags))
    assert.ok(
      (await window.copiedBy(() => window.command(`Context Bridge: ${title}`))).startsWith(`<${tag} `),
    );
});

test('picking a live source again replaces its block', async (t) => {
  const { port, window, shows, run, runFailingCommand } = await openCart(t);
  await runFailingCommand();
  const { chat } = await chatFor(t, port, 'https://chatgpt.com/');
  await window.targets('chatgpt.com');
  for (const query of ['main.js', 'terminal', 'cart.ts']) await chat.pick(query);
  await eventually(async () => assert.match(await chat.text(), /exit code 3/));
  await run('node -e "process.exit(7)"');
  await shows('terminal', /exit code 7/);
  await chat.pick('terminal');
  await eventually(async () => assert.match(await chat.text(), /exit code 7/));
  assert.equal((await chat.text()).match(/<TerminalOutput /g).length, 1);
  await eventually(async () => assert.deepEqual(await chat.chips(), ['main.js', 'Terminal', 'cart.ts']));
});

test('once the program runs on, the picker says why the debugger has nothing to give', async (t) => {
  const { port, window, client, shows, pauseAtBreakpoint } = await openCart(t);
  await pauseAtBreakpoint();
  const { chat } = await chatFor(t, port, 'https://chatgpt.com/');
  await window.targets('chatgpt.com');
  await window.command('Debug: Continue');
  await shows('activity', /stopped debugging Run main/);
  await eventually(() => assert.rejects(client.block({ kind: 'debug' }), /No debug session/));
  await chat.search('debug');
  await chat.press('Enter');
  await chat.shows('.toast, .note', /No debug session is running/);
});

test('a command that prints 100 MB leaves its end, and the bridge keeps answering', async (t) => {
  const { root, textOf, run } = await openCart(t);
  writeFiles(root, { 'flood.js': FLOOD });
  await run('node flood.js');
  let slowest = 0;
  await eventually(async () => {
    const asked = Date.now();
    const text = await textOf('terminal');
    slowest = Math.max(slowest, Date.now() - asked);
    assert.match(text, /exit code 0.*\nEarlier output is left out.*\n```text\n[^`]*row 10000\n```/);
    assert.ok(text.length < 30_000);
  }, 60_000);
  t.diagnostic(`slowest answer: ${slowest} ms`);
});
