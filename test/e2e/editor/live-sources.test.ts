import assert from 'node:assert/strict';
import { test } from 'node:test';
import { writeFiles } from '../../rig/files';
import { TOKEN } from '../../rig/token';
import { eventually } from '../../rig/wait';
import { openCart, PASSWORD } from '../scenes/cart';
import { chatFor, filesFor, shared, thisFile } from '../scenes/lifetime';

/** An error, an edit, a failed command and a pause. Tests only read them, or run further commands. */
const busyCart = shared(async () => {
  const cart = await openCart(thisFile);
  await cart.editCart();
  await cart.runFailingCommand();
  await cart.pauseAtBreakpoint();
  return cart;
});

test('each live source reaches the chat through @, with a chip', async (t) => {
  const { port, window } = await busyCart();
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
  await chat.click('.count', '5 blocks');
  await chat.hasChips('Problems', 'Git Diff', 'Terminal', 'Debugger', 'Activity');
  assert.doesNotMatch(await chat.text(), new RegExp(`ghp_|${PASSWORD}`));
});

test('each live source says what it holds, and a failure stands until it is mended', async (t) => {
  const { root, client, run } = await busyCart();
  const says = (kind, summary, status) =>
    eventually(async () => assert.deepEqual((await client.ask('get_live_state'))[kind], { summary, status }));
  await says('problems', '1 error', 'present');
  await says('diff', '1 changed file', 'present');
  await says('debug', 'Paused in main.js:5', 'present');
  assert.match((await client.ask('get_live_state')).activity.summary, /^\d+ recent events$/);

  // The cut falls inside the token.
  const command = `node check.js --with ${TOKEN} --and --more`;
  const shown = 'node check.js --with [masked] …';
  filesFor(t, root, { 'check.js': 'process.exit(1);' });
  await run(command);
  await says('terminal', `${shown} failed`, 'failed');
  await run('node -e 0');
  await eventually(async () =>
    assert.match((await client.block({ kind: 'terminal' })).text, /-e 0\n.*\n.*code 0/),
  );
  await says('terminal', `${shown} failed`, 'failed');
  writeFiles(root, { 'check.js': '' });
  await run(command);
  await eventually(async () =>
    assert.doesNotMatch((await client.ask('get_live_state')).terminal.summary, /check\.js/),
  );
});

test('each live source can be copied from the palette', async () => {
  const { window } = await busyCart();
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
  const { port, window, shows, run } = await busyCart();
  const { chat } = await chatFor(t, port, 'https://chatgpt.com/');
  await window.targets('chatgpt.com');
  for (const query of ['main.js', 'terminal', 'cart.ts']) await chat.pick(query);
  await eventually(async () => assert.match(await chat.text(), /exit code 3/));
  await run('node -e "process.exit(7)"');
  await shows('terminal', /exit code 7/);
  await chat.pick('terminal');
  await eventually(async () => assert.match(await chat.text(), /exit code 7/));
  assert.equal((await chat.text()).match(/<TerminalOutput /g).length, 1);
  await chat.hasChips('main.js', 'Terminal', 'cart.ts');
});
