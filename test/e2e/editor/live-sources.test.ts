// One window goes from untouched, through an error and a failed command, to a pause. What it gives at each stage is
// kept, so that every test can look at its own stage in any order.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { estimateTokens } from '../../../src-shared/tokens';
import { writeFiles } from '../../rig/files';
import { TOKEN } from '../../rig/token';
import { eventually, until } from '../../rig/wait';
import { openCart, PASSWORD } from '../scenes/cart';
import { chatFor, filesFor, shared, thisFile } from '../scenes/lifetime';

async function whileUntouched({ window, client }) {
  const refusals = {};
  for (const kind of ['problems', 'diff', 'terminal', 'debug']) {
    refusals[kind] = await client.block({ kind }).catch((error) => error);
  }
  // A git that is slow to answer is left out of the state.
  const state = await until(async () => {
    const answer = await client.ask('get_live_state');
    return answer.diff && answer;
  });
  const markdown = await window.copiedBy(() => window.command('Assemble Developer Context'));
  await window.command('Send to Claude Code');
  const ofReference = await (await window.notification('No file is active')).innerText();
  await window.clearNotifications();
  return { refusals, state, markdown, ofReference };
}

async function afterFailing({ window, client, shows, press, editCart, runFailingCommand }) {
  await window.openFile('my notes.md');
  await window.command('View: Close Editor');
  await editCart();
  await runFailingCommand();
  const terminal = await client.block({ kind: 'terminal' });

  await window.openFile('cart.ts', '2:3');
  await press('Control+Shift+BracketLeft');
  await window.openFile('cart.ts', '6:5');
  await press('Shift+End');
  await shows('activity', /in Cart > add\n.*\nFolded lines: 3\n/);
  const markdown = await window.copiedByKey('Control+Shift+A');
  await window.notification(/Copied your context.*Masked 1 secret\./);
  return { terminal, markdown, json: await window.contextJson() };
}

async function whilePaused({ window, client, shows, pauseAtBreakpoint, addWatch }) {
  await pauseAtBreakpoint();
  await addWatch('sum * 2');
  await shows('debug', /Watch:\n {2}sum \* 2 = 84/);
  const block = await client.block({ kind: 'debug' });
  const markdown = await window.copiedByKey('Control+Shift+A');
  return { block, markdown, json: await window.contextJson() };
}

/** The window stays paused. Tests only read it, or run further commands. */
const busyCart = shared(async () => {
  const cart = await openCart(thisFile);
  const untouched = await whileUntouched(cart);
  const failed = await afterFailing(cart);
  const paused = await whilePaused(cart);
  return { ...cart, untouched, failed, paused };
});

test('with nothing open or done, each source says why and the bundle still comes', async () => {
  const { refusals, state, markdown, ofReference } = (await busyCart()).untouched;
  const reasons = {
    problems: /no errors or warnings/,
    diff: /no uncommitted changes/,
    terminal: /No terminal command/,
    debug: /No debug session/,
  };
  for (const [kind, message] of Object.entries(reasons)) {
    assert.equal(refusals[kind].code, 'NOTHING_TO_GIVE', kind);
    assert.match(refusals[kind].message, message);
  }
  const { activity, ...others } = state;
  assert.equal(activity.status, 'present');
  assert.deepEqual(others, {
    problems: { summary: 'No problems', status: 'empty' },
    diff: { summary: 'No changes', status: 'empty' },
    terminal: { summary: 'No commands yet', status: 'empty' },
    debug: { summary: 'Not paused', status: 'empty' },
  });
  assert.match(markdown, /Phase: unknown \(0% confidence\).*\nNo file is active/);
  assert.match(ofReference, /No file is active/);
});

test('an edit, a save and a failing command reach the clipboard, the JSON and the sources', async (t) => {
  const { window, failed } = await busyCart();
  const { terminal, markdown, json } = failed;
  assert.match(terminal.text, /Command: API_TOKEN=\[masked\] node fail\.js/);
  assert.deepEqual(terminal.masked, [{ path: 'Terminal', kind: 'GitHub token', count: 1 }]);

  t.diagnostic(`${estimateTokens(markdown)} tokens`);
  assert.ok(estimateTokens(markdown) < 900);
  for (const fact of [
    /File: cart\.ts \(typescript, 10 lines\)/,
    /cart\.ts:6\n```typescript\nconst label: string = price;\n```/,
    /\ds ago: edited cart\.ts.*\n(.*\n)*.*saved cart\.ts/,
    /## Errors \(1\)\n- cart\.ts:6 Type 'number'/,
    /node fail\.js` exited with 3.*\n```text\nloaded with \[masked\]\nexpected 42, got 41\n/,
    /Branch main\n- Modified: cart\.ts\n/,
    /stands for a secret \(1 found\)/,
    /Recently closed: .*my notes\.md/,
    /@problems, @diff, @terminal or @debug.*$/,
  ]) {
    assert.match(markdown, fact);
  }

  assert.deepEqual([json.version, json.maskedSecrets], [1, 1]);
  assert.equal(json.selection.snippet, 'const label: string = price;');
  assert.deepEqual(json.state.gitStatus.modified, [window.uri('cart.ts')]);
  assert.deepEqual([json.state.diagnostics[0].line, json.state.failedCommand.exitCode], [6, 3]);
  const kinds = new Set(json.eventLog.map((event) => event.kind));
  for (const kind of [
    'file_switch',
    'text_change',
    'file_save',
    'diagnostic_change',
    'terminal_command',
    'terminal_exit',
  ]) {
    assert.ok(kinds.has(kind), kind);
  }
  assert.doesNotMatch(markdown + JSON.stringify(json), /ghp_|quokka/);
});

test('a breakpoint gives the stack, variables and watches, without the password', async (t) => {
  const { window, paused } = await busyCart();
  const { block, markdown, json } = paused;
  assert.match(block.text, /> .*total \(.*main\.js:5\)\n/);
  assert.match(block.text, /order = \{id: 7, password: \[masked\]\}\n {4}id = 7\n/);
  assert.match(block.text, /\n {2}password = \[masked\]\n[^]* {2}sum = 42\n/);
  assert.equal(block.masked[0].kind, 'secret variable');
  t.diagnostic(`${estimateTokens(markdown)} tokens`);
  assert.match(
    markdown,
    /Phase: debugging[^]*started debugging Run main[^]*total \(main\.js:5\)[^]*sum = 42[^]*## Breakpoints\n- main\.js:5\n/,
  );
  assert.deepEqual(json.state.breakpoints, [{ uri: window.uri('main.js'), line: 5, enabled: true }]);
  assert.equal(json.state.pause.frames[0].line, 5);
  assert.equal(json.eventLog.filter((event) => event.kind === 'debug_start').length, 1);
  assert.ok(!(block.text + markdown + JSON.stringify(json)).includes(PASSWORD));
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

test('picking a live source again, by its row in the menu, replaces its block', async (t) => {
  const { port, window, shows, run } = await busyCart();
  const { chat } = await chatFor(t, port, 'https://chatgpt.com/');
  await window.targets('chatgpt.com');
  for (const query of ['main.js', 'terminal', 'cart.ts']) await chat.pick(query);
  await eventually(async () => assert.match(await chat.text(), /exit code 3/));
  await run('node -e "process.exit(7)"');
  await shows('terminal', /exit code 7/);
  await chat.search('');
  await chat.click('.row', 'failed');
  await eventually(async () => assert.match(await chat.text(), /exit code 7/));
  assert.equal((await chat.text()).match(/<TerminalOutput /g).length, 1);
  await chat.hasChips('main.js', 'Terminal', 'cart.ts');
});
