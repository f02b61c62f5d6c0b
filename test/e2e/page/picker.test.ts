import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { withoutIds } from '../../rig/chat';
import { until } from '../../rig/wait';
import { APP, demoChat, demoWindow, fileBlock, root, SHAPES } from '../scenes/demo';

describe('the menu', () => {
  test('lists the editor, the folder and the live sources that hold something, with no headers for one folder', async (t) => {
    const { chat } = await demoChat(t);
    await chat.search('');
    await chat.shows('.row', 'Activity');
    assert.deepEqual(await chat.rows(), [
      'Active File',
      'Open Files',
      'File Tree',
      'Full Codebase',
      'Activity',
    ]);
    assert.deepEqual(await chat.texts('.group'), []);
    assert.deepEqual(await chat.texts('.hint'), ['Try @find:question · @filename · @#function']);
    assert.equal(await chat.inUi((ui) => ui.querySelectorAll('[role=listbox] [role=option]').length), 5);
    await chat.press('ArrowDown');
    assert.match((await chat.texts('[aria-live].voice'))[0], /^Open Files.*2 of 5/);
    await chat.type('debug');
    await chat.shows('.row[aria-selected="true"]', 'Debugger');
  });

  test('state leaves a word only in the middle of a sentence, and a second pick of it adds no block', async (t) => {
    const { chat } = await demoChat(t);
    await chat.type('What broke? ');
    await chat.pick('activity');
    await chat.type('See my ');
    await chat.pick('activity');
    await chat.toast('Activity was already added, and is now up to date.');
    await chat.hasChips('Activity');
    assert.match(await chat.text(), /^<Activity [^]*<\/Activity>\nWhat broke\? See my activity $/);
  });

  test('Enter inserts the active file, leaves its name in place of the @, and sends nothing', async (t) => {
    const { chat } = await demoChat(t);
    await chat.type('see ');
    await chat.pick('');
    await chat.holds(`${fileBlock('src/shapes.ts', 'typescript', SHAPES)}see shapes.ts `);
    await chat.hasChips('shapes.ts');
    assert.deepEqual(await chat.sent(), []);
    assert.ok(await chat.page.evaluate(() => document.activeElement.matches('[data-composer]')));
  });

  test('File Tree draws what is not ignored, folders first', async (t) => {
    const { chat } = await demoChat(t);
    await chat.search('');
    await chat.click('.row', 'File Tree');
    await chat.hasChips('project');
    const text = withoutIds(await chat.text());
    assert.ok(
      text.startsWith(`<FileTree>\n${root}\n├── my docs\n│   └── a b.md\n├── src\n│   ├── order\n`),
      text,
    );
    assert.ok(text.endsWith('└── README.md\n</FileTree>\n'));
    assert.doesNotMatch(text, /secret-notes|gen/);
    await chat.search('');
    await chat.click('.row', 'File Tree');
    await chat.toast('The file tree of project is already added.');
  });

  test('Full Codebase inserts every file that is neither ignored, binary nor a credential', async (t) => {
    const { chat } = await demoChat(t);
    await chat.search('');
    await chat.click('.row', 'Full Codebase');
    await chat.shows('.caveat', '4 left out');
    assert.equal((await chat.text()).match(/^File: /gm).length, 10);
    assert.doesNotMatch(await chat.text(), /hunter2|ignored words|generated/);
  });

  test('Open Files has checkboxes, disables what is added, and gives one block a file', async (t) => {
    const { chat } = await demoChat(t);
    await chat.pick('README');
    await chat.search('');
    await chat.press('ArrowDown', 'Enter');
    await chat.shows('header', 'Open Files');
    assert.deepEqual(await chat.texts('.row[aria-disabled] .label'), ['README.md']);
    assert.equal(await chat.active(), 'shapes.ts');
    await chat.press('Space');
    await chat.click('button', 'Insert selected items');
    await chat.hasChips('README.md', 'shapes.ts');
  });

  test('Selection appears when there is one', async (t) => {
    const { chat, client } = await demoChat(t);
    const code = await demoWindow(t);
    await code.openFile('src/shapes.ts', '2:3');
    await code.page.keyboard.press('Shift+End');
    await until(async () => (await client.ask('get_workspace')).selections.length);
    await chat.search('');
    await chat.click('.row', 'Selection');
    const header = `File: ${root}/src/shapes.ts\nlines: 2-2`;
    await chat.holds(
      `<CodeSnippet>\n${header}\n\`\`\`typescript\nconst product = width * height;\n\`\`\`\n</CodeSnippet>\n`,
    );
    await chat.hasChips('shapes.ts (2-2)');
  });
});

describe('the trigger', () => {
  test('opens after a bracket, and shows the menu for one space only', async (t) => {
    const { chat } = await demoChat(t);
    await chat.type('(@ ');
    await chat.shows('.row', 'Active File');
    await chat.type('x');
    await chat.closed();
  });

  test('opens right after Chinese text, and as the full-width ＠ of an input method', async (t) => {
    const { chat } = await demoChat(t);
    await chat.type('请看');
    await chat.pick('app.ts');
    await chat.holds(`${APP}请看app.ts `);
    await chat.clear();
    for (const text of ['これを', 'これを＠']) {
      await chat.session.send('Input.imeSetComposition', {
        text,
        selectionStart: text.length,
        selectionEnd: text.length,
      });
    }
    await chat.session.send('Input.insertText', { text: 'これを＠' });
    await chat.shows('.row', 'Active File');
    await chat.type('app.ts\n');
    await chat.holds(`${APP}これをapp.ts `);
  });

  test('stays shut in an address, after a paste and inside a block', async (t) => {
    const { chat } = await demoChat(t);
    const enterSends = async (expected) => {
      await chat.press('Enter');
      assert.match((await chat.sent()).at(-1), expected);
    };
    await chat.type('me@app');
    await enterSends(/^me@app$/);
    await chat.page.evaluate(() => navigator.clipboard.writeText('@app'));
    await chat.press('ControlOrMeta+v');
    await chat.holds('@app');
    await enterSends(/^@app$/);
    await chat.pick('app.ts');
    await chat.press('Home', 'ArrowUp', 'ArrowUp', 'ArrowUp');
    await chat.type('@app');
    await enterSends(/\n@appexport const/);
  });

  test('Escape and a click outside close it, and Backspace edits the query', async (t) => {
    const { chat } = await demoChat(t);
    await chat.search('appx');
    await chat.note("No results found for '@appx'");
    await chat.press('Backspace');
    await chat.shows('.row', 'app.ts');
    await chat.press('Escape');
    await chat.closed();
    await chat.type(' ');
    await chat.search('');
    await chat.page.mouse.click(5, 100);
    await chat.closed();
    await chat.holds('@app @');
  });

  test('Enter is the site’s with no result or a weak one, and Shift+Enter always', async (t) => {
    const { chat } = await demoChat(t);
    await chat.search('Override');
    assert.deepEqual(await chat.rows(), ['overview_of_provider_sides.txt']);
    await chat.press('Enter');
    assert.equal((await chat.sent()).at(-1), '@Override');
    await chat.search('app');
    await chat.press('Shift+Enter');
    await chat.holds('@app\n');
    await chat.closed();
  });

  test('a query of ours that finds nothing is sent only by a second Enter', async (t) => {
    const { chat } = await demoChat(t);
    for (const query of ['text:zzqqx', 'set:', 'recent', 'zzqqx.py:10', '*.zzqqx']) {
      await chat.search(query);
      await chat.press('Enter');
      await chat.toast('Press Enter again to send');
      await chat.holds(`@${query}`);
      await chat.press('Enter');
      assert.equal((await chat.sent()).at(-1), `@${query}`);
      await chat.clear();
    }
  });

  test('Enter waits for a pending search, and Tab accepts too', async (t) => {
    const { chat } = await demoChat(t);
    await chat.type('@app.ts\n');
    await chat.holds(`${APP}app.ts `);
    await chat.clear();
    await chat.type('@app.ts');
    await chat.press('Tab');
    await chat.holds(`${APP}app.ts `);
  });

  test('an Enter that is held down does not go on to send', async (t) => {
    const { chat } = await demoChat(t);
    await chat.search('app.ts');
    await chat.page.keyboard.down('Enter');
    await chat.closed();
    await chat.page.keyboard.down('Enter');
    await chat.page.keyboard.up('Enter');
    assert.equal(withoutIds(await chat.text()), `${APP}app.ts `);
  });

  test('a space goes on only while a path holds it', async (t) => {
    const { chat } = await demoChat(t);
    await chat.pick('my docs/a b');
    await chat.holds(`${fileBlock('my docs/a b.md', 'markdown', 'spaced\n')}a b.md `);
    await chat.search('app');
    await chat.type(' is');
    await chat.closed();
  });

  test('a query can come from an input method, whose Enter picks and sends nothing', async (t) => {
    const { chat } = await demoChat(t);
    const sent = (await chat.sent()).length;
    await chat.type('@');
    for (const text of ['a', 'ap', 'app']) {
      await chat.session.send('Input.imeSetComposition', {
        text,
        selectionStart: text.length,
        selectionEnd: text.length,
      });
    }
    await chat.shows('header', "'@app'");
    await chat.session.send('Input.dispatchKeyEvent', {
      type: 'rawKeyDown',
      key: 'Enter',
      windowsVirtualKeyCode: 229,
    });
    await chat.session.send('Input.insertText', { text: 'app.' });
    await chat.shows('header', "'@app.'");
    assert.equal(await chat.text(), '@app.');
    assert.equal((await chat.sent()).length, sent);
    await chat.press('Enter');
    await chat.holds(`${APP}app.ts `);
  });
});
