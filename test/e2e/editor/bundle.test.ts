import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { writeFiles } from '../../rig/files';
import { floodOf } from '../../rig/flood';
import { TOKEN } from '../../rig/token';
import { eventually } from '../../rig/wait';
import { FAILING_TEST, FAILED_NOTEBOOK, NOISY, openCart, THROWING } from '../scenes/cart';
import { shared, thisFile } from '../scenes/lifetime';

/** To these tests it does not matter what was done in the window before. The others are in live-sources.test.ts. */
const usedCart = shared(() => openCart(thisFile));

test('a burst of typing is one event, and a visit to the Output panel is none', async () => {
  const { window, page, shows } = await usedCart();
  await window.openFile('my notes.md', '1:1');
  await shows('activity', /File: my notes\.md/);
  const since = Date.now();
  await page.keyboard.type('12345');
  await window.command('Output: Focus on Output View');
  await page.locator('.monaco-editor.focused[data-uri^="output"]').waitFor();
  await window.openFile('my notes.md');
  const events = (await window.contextJson()).eventLog.filter(({ timestamp }) => timestamp >= since);
  assert.deepEqual(
    events.map(({ kind, changeCount }) => [kind, changeCount]),
    [['text_change', 5]],
  );
});

describe('Node’s debugger, paused on an exception', () => {
  const WATCHES = ['folder + lines', 'missing.token', 'require(login.note)', 'JSON.parse(password)'];

  /** What we and VS Code's own views say of the pause, which is over by then. */
  const pause = shared(async () => {
    const { root, window, page, client, textOf, shows, addWatch } = await usedCart();
    writeFiles(root, { 'main.js': THROWING });
    await window.command('Debug: Start Debugging');
    await shows('debug', /main\.js:8\)/, 60_000);
    // The choice of exceptions to stop on appears only once a session has started.
    await window.command('Focus on Breakpoints View');
    await page
      .locator('.debug-breakpoints .exception', { hasText: 'Uncaught' })
      .getByRole('checkbox')
      .click();
    for (const expression of WATCHES) await addWatch(expression);
    await window.command('Debug: Continue');
    await shows('debug', /Paused on: exception[^]*\nWatch:(\n {2}.*){4}\n/);
    const texts = [await textOf('debug'), await textOf('activity')];

    const shown = {};
    for (const name of ['folder', 'lines', 'quotes', 'row', 'folder + lines', 'missing.token']) {
      const label = page.locator('.name', { hasText: new RegExp(`^${name.replace('+', '\\+')}\\W*$`) });
      const value = page.locator('.debug-pane .expression', { has: label }).locator('.value');
      // The view holds a local string's line break as it is, where it cannot be seen.
      shown[name] = (await value.first().textContent()).replaceAll('\n', '\\n');
    }
    const json = await window.contextJson();
    await window.command('Debug: Stop');
    await shows('activity', /stopped debugging Run main/);
    await eventually(() => assert.rejects(client.block({ kind: 'debug' }), /No debug session/));
    return { texts, json, shown };
  });

  test('a value has the backslashes that VS Code shows', async () => {
    const { texts, shown } = await pause();
    assert.equal(shown.folder, String.raw`'C:\\Users'`);
    for (const name of ['folder', 'lines', 'quotes', 'row', 'folder + lines']) {
      for (const text of texts)
        assert.ok(text.includes(`  ${name} = ${shown[name]}\n`), `${name} in ${text}`);
    }
    assert.ok(texts[0].includes(String.raw`    field = 'a\nb'`), texts[0]);
  });

  test('its type and message are given', async () => {
    const { texts, json } = await pause();
    for (const text of texts) {
      assert.match(
        text,
        /\nException:\n {2}RangeError: No row in C:\\Users\n {2}for \[masked\]\nCall stack:/,
      );
    }
    assert.equal(json.state.pause.exception, 'RangeError: No row in C:\\Users\nfor [masked]');
  });

  test('a watch that fails gives its message', async () => {
    const { texts, shown } = await pause();
    assert.match(shown['missing.token'], /missing is not defined/);
    for (const text of texts) {
      assert.ok(text.includes(`\n  missing.token = (failed: ${shown['missing.token']})\n`), text);
      assert.match(text, /require\(login\.note\) = \(failed: .*Cannot find module 'key:\\n\[masked\]/);
    }
  });

  test('no secret shows in a value or a message', async () => {
    const { texts, json } = await pause();
    for (const text of [...texts, JSON.stringify(json)]) assert.doesNotMatch(text, /tulip|lantern|ghp_/);
  });
});

test('settings apply without a reload, within their ranges', async () => {
  const { window, shows, press, runFailingCommand } = await usedCart();
  await runFailingCommand();
  await window.configure({ 'ctxbridge.eventWindowSeconds': 9000, 'ctxbridge.maskSecrets': false });
  await shows('terminal', new RegExp(TOKEN));
  await shows('activity', /## Last 300 seconds/);
  await window.configure({ 'ctxbridge.eventWindowSeconds': 200, 'ctxbridge.maskSecrets': true });
  await shows('activity', /## Last 200 seconds/);

  await window.openFile('main.js', '2:1');
  await press(...Array(60).fill('F9'));
  await eventually(async () => assert.ok((await window.contextJson()).eventLog.length > 60));
  await window.configure({ 'ctxbridge.eventBufferSize': 1 });
  await eventually(async () => assert.equal((await window.contextJson()).eventLog.length, 50));
});

describe('long output', () => {
  test('no line is lost to redraws, a long line or a full-screen program, and the chip says what is cut', async () => {
    const { root, client, shows, run } = await usedCart();
    writeFiles(root, { 'noisy.js': NOISY });
    await run('node noisy.js');
    await shows('terminal', /node noisy\.js\n.*\nResult: exit code 0/);
    await shows(
      'terminal',
      /```text\nold lockfile\ncopying 100% #+\n\[left out: .*full-screen program\]\nx+ \[[\d,]+ more characters left out\]\nexit\n```/,
    );
    const { leftOut } = await client.block({ kind: 'terminal' });
    const cut = leftOut.find(({ reason }) => reason.endsWith('node noisy.js'));
    assert.equal(cut.kind, 'cut');
    assert.match(cut.reason, /full-screen program and the end of 1 long line/);
  });

  test('a failed test is the headline, with its assertion, until it passes, and a grep with no match never is', async () => {
    const { root, textOf, shows, run } = await usedCart();
    writeFiles(root, { 'tax.test.js': FAILING_TEST });
    await run('timeout 60 node --test tax.test.js');
    await shows('activity', /--test tax\.test\.js` exited with 1, /, 30_000);
    await run('grep quagga main.js');
    await shows('activity', /`grep quagga main\.js` exited with 1\n/);
    const markdown = await textOf('activity');
    assert.match(markdown, /## Failed command\n`timeout 60.*Part of its output:[^]*✖ adds tax[^]*41 !== 42/);
    assert.doesNotMatch(markdown, /node:internal/);

    writeFiles(root, { 'tax.test.js': FAILING_TEST.replace('41', '42') });
    await run('timeout 60 node --test tax.test.js');
    await shows('activity', /--test tax\.test\.js` exited with 0/, 30_000);
    assert.doesNotMatch(await textOf('activity'), /## Failed command\n`(?:timeout|grep)/);
  });

  test('a notebook gives the last state of a progress bar and the end of a traceback, saved or not, and the bundle says which', async (t) => {
    const { root, window, page, client, textOf } = await usedCart();
    writeFiles(root, { 'fit.ipynb': FAILED_NOTEBOOK });
    const gives = async (source: RegExp): Promise<void> => {
      const { text, leftOut } = await client.block({ kind: 'file', uri: window.uri('fit.ipynb') });
      assert.match(text, source);
      assert.match(
        text,
        /\[output\]\n100% of epochs\n[^]*lines left out\]\n[^]*in step_299\nKeyError: 'price'\n```/,
      );
      assert.deepEqual(leftOut, [
        { path: 'fit.ipynb', kind: 'cut', reason: 'without part of 1 cell output' },
      ]);
    };
    await gives(/fit\(\)\n/);
    await window.openTab('fit.ipynb');
    t.after(async () => {
      await window.command('View: Revert and Close Editor');
      await page.locator('.tab', { hasText: 'fit.ipynb' }).waitFor({ state: 'detached' });
    });
    await page.locator('.cell-editor-container .view-line', { hasText: 'fit' }).click();
    await eventually(async () => assert.match(await textOf('activity'), /\nFile: .*fit\.ipynb.*line\)/));
    await page.keyboard.press('End');
    await page.keyboard.insertText(' # new');
    await eventually(() => gives(/fit\(\) # new\n/));
    await eventually(async () => assert.match(await textOf('activity'), /\nFile: .*fit\.ipynb.*unsaved\)/));
  });

  test('a command that prints 10 MB leaves its end, and the bridge keeps answering', async (t) => {
    const { root, textOf, run } = await usedCart();
    writeFiles(root, { 'flood.js': floodOf(10) });
    await run('node flood.js');
    let slowest = 0;
    await eventually(async () => {
      const asked = Date.now();
      const text = await textOf('terminal');
      slowest = Math.max(slowest, Date.now() - asked);
      assert.match(text, /exit code 0.*\nEarlier output is left out.*\n```text\n[^`]*row 1000\n```/);
      assert.ok(text.length < 30_000);
    }, 300_000);
    t.diagnostic(`slowest answer: ${slowest} ms`);
  });
});
