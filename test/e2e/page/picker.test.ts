import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { withoutIds } from '../../rig/chat';
import { eventually, until } from '../../rig/wait';
import { APP, chat, code, fileBlock, hasChips, holds, root, SHAPES } from '../scenes/demo';

describe('the menu', () => {
  test('lists the editor, the folder and the live sources, with no headers for one folder', async () => {
    await chat.search('');
    const live = ['Problems', 'Git Diff', 'Terminal', 'Debugger', 'Activity'];
    assert.deepEqual(await chat.rows(), ['Active File', 'Open Files', 'File Tree', 'Full Codebase', ...live]);
    assert.deepEqual(await chat.texts('.group'), []);
    assert.match((await chat.texts('.hint'))[0], /@path:10-20/);
    assert.equal(await chat.inUi((ui) => ui.querySelectorAll('[role=listbox] [role=option]').length), 9);
    await chat.press('ArrowDown');
    assert.match((await chat.texts('[aria-live].voice'))[0], /^Open Files.*2 of 9/);
  });

  test('Enter inserts the active file in place of the @, and sends nothing', async () => {
    await chat.type('see ');
    await chat.pick('');
    await holds(`see \n${fileBlock('src/shapes.ts', 'typescript', SHAPES)}`);
    await hasChips('shapes.ts');
    assert.deepEqual(await chat.sent(), []);
    assert.ok(await chat.page.evaluate(() => document.activeElement.matches('[data-composer]')));
  });

  test('File Tree draws what is not ignored, folders first', async () => {
    await chat.search('');
    await chat.click('.row', 'File Tree');
    await hasChips('project');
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

  test('Full Codebase inserts every file that is neither ignored, binary nor a credential', async () => {
    await chat.search('');
    await chat.click('.row', 'Full Codebase');
    await chat.shows('.caveat', '4 left out');
    assert.equal((await chat.text()).match(/^File: /gm).length, 10);
    assert.doesNotMatch(await chat.text(), /hunter2|ignored words|generated/);
  });

  test('Open Files has checkboxes, disables what is added, and gives one block a file', async () => {
    await chat.pick('README');
    await chat.search('');
    await chat.press('ArrowDown', 'Enter');
    await chat.shows('header', 'Open Files');
    assert.deepEqual(await chat.texts('.row[aria-disabled] .label'), ['README.md']);
    assert.equal(await chat.active(), 'shapes.ts');
    await chat.press('Space');
    await chat.click('button', 'Insert selected items');
    await hasChips('README.md', 'shapes.ts');
  });

  test('Selection appears when there is one', async () => {
    await code.openFile('src/shapes.ts', '2:3');
    await code.page.keyboard.press('Shift+End');
    const client = await code.connect();
    await until(async () => (await client.ask('get_workspace')).selections.length);
    client.close();
    await chat.search('');
    await chat.click('.row', 'Selection');
    const header = `File: ${root}/src/shapes.ts\nlines: 2-2`;
    await holds(
      `<CodeSnippet>\n${header}\n\`\`\`typescript\nconst product = width * height;\n\`\`\`\n</CodeSnippet>\n`,
    );
    await hasChips('shapes.ts (2-2)');
  });
});

describe('the trigger', () => {
  test('opens after a bracket, and shows the menu for one space only', async () => {
    await chat.type('(@ ');
    await chat.shows('.row', 'Active File');
    await chat.type('x');
    await chat.closed();
  });

  test('stays shut in an address, after a paste and inside a block', async () => {
    const enterSends = async (expected) => {
      await chat.press('Enter');
      assert.match((await chat.sent()).at(-1), expected);
    };
    await chat.type('me@app');
    await enterSends(/^me@app$/);
    await chat.page.evaluate(() => navigator.clipboard.writeText('@app'));
    await chat.press('ControlOrMeta+v');
    await holds('@app');
    await enterSends(/^@app$/);
    await chat.pick('app.ts');
    await chat.press('ArrowUp', 'ArrowUp', 'ArrowUp');
    await chat.type('@app');
    await enterSends(/\n@appexport const/);
  });

  test('Escape and a click outside close it, and Backspace edits the query', async () => {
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
    await holds('@app @');
  });

  test('Enter is the site’s with no result or a weak one, and Shift+Enter always', async () => {
    await chat.search('Override');
    assert.deepEqual(await chat.rows(), ['overview_of_provider_sides.txt']);
    await chat.press('Enter');
    assert.equal((await chat.sent()).at(-1), '@Override');
    await chat.search('app');
    await chat.press('Shift+Enter');
    await holds('@app\n');
    await chat.closed();
  });

  test('Enter waits for a pending search, and Tab accepts too', async () => {
    await chat.type('@app.ts\n');
    await holds(APP);
    await chat.clear();
    await chat.type('@app.ts');
    await chat.press('Tab');
    await holds(APP);
  });

  test('an Enter that is held down does not go on to send', async () => {
    await chat.search('app.ts');
    await chat.page.keyboard.down('Enter');
    await chat.closed();
    await chat.page.keyboard.down('Enter');
    await chat.page.keyboard.up('Enter');
    assert.equal(withoutIds(await chat.text()), APP);
  });

  test('a space goes on only while a path holds it', async () => {
    await chat.pick('my docs/a b');
    await holds(fileBlock('my docs/a b.md', 'markdown', 'spaced\n'));
    await chat.search('app');
    await chat.type(' is');
    await chat.closed();
  });

  test('a query can come from an input method, whose Enter picks and sends nothing', async () => {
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
    await holds(APP);
  });
});

describe('search', () => {
  test('marks the matched letters, and shows parents and estimates', async () => {
    await chat.search('service');
    assert.deepEqual(await chat.texts('.row mark'), ['service', 'service']);
    assert.deepEqual(await chat.texts('.row .parent'), ['src/user', 'src/order']);
    await chat.shows('.row .size', /^~\d+ tokens$/);
  });

  test('a folder’s row has an estimate too', async () => {
    await chat.search('src/user/');
    await chat.shows('.row[aria-selected="true"]', /^user\/.*~3 tokens/);
  });

  test('a live source is found by its label', async () => {
    await chat.search('debugger');
    assert.equal(await chat.active(), 'Debugger');
  });

  test('marked results go in together, and namesakes are told apart on their chips', async () => {
    await chat.search('service');
    await chat.press('Shift+ArrowDown', 'Control+Space', 'Enter');
    await hasChips('user/service.py', 'order/service.py');
  });

  test('a folder goes in whole, and its chip lets a left-out entry be added after all', async () => {
    await chat.pick('src/');
    await hasChips('src/');
    assert.doesNotMatch(await chat.text(), /generated/);
    await chat.shows('.caveat', '1 left out');
    await chat.click('.chip .open');
    await chat.shows('.fact', 'src/gen/ignored by "src/gen/" in .gitignore');
    await chat.shows('.details pre', 'export const app = 1;');
    await chat.click('button', 'Add src/gen/');
    await hasChips('src/', 'gen/');
    assert.match(await chat.text(), /generated/);
  });

  test('a folder can be browsed, with breadcrumbs and ticks that last across folders', async () => {
    await chat.search('src/');
    await chat.press('ArrowRight');
    await eventually(async () => assert.deepEqual(await chat.texts('.crumb'), ['project', 'src']));
    assert.deepEqual((await chat.rows()).slice(0, 3), ['order/', 'user/', 'app.ts']);
    await chat.click('.row', 'app.ts');
    await chat.press('ArrowUp', 'ArrowRight');
    await chat.shows('.crumb', 'user');
    await chat.press('Space', 'ArrowLeft');
    await chat.shows('.row[aria-checked="true"]', 'app.ts');
    await chat.click('.crumb', 'project');
    await chat.shows('.row', 'README.md');
    await chat.press('Enter');
    await hasChips('app.ts', 'service.py');
    assert.doesNotMatch(await chat.text(), /@src/);
  });

  test('an ignored file is found by its exact path alone, and marked', async () => {
    await chat.search('secret-notes');
    assert.deepEqual(await chat.rows(), []);
    await chat.type('.txt');
    await chat.shows('.row .badge', 'ignored');
    await chat.press('Enter');
    await holds(fileBlock('secret-notes.txt', 'plaintext', 'ignored words\n'));
  });

  test('@path:10-12 inserts those lines, as often as asked', async () => {
    await chat.pick('numbers:10-12');
    await chat.pick('numbers:10-12');
    const header = `File: ${root}/numbers.txt\nlines: 10-12`;
    await holds(
      `<CodeSnippet>\n${header}\n\`\`\`plaintext\nline 10\nline 11\nline 12\n\`\`\`\n</CodeSnippet>\n`.repeat(
        2,
      ),
    );
  });

  test('@#name and @path# give a symbol’s whole body', async () => {
    const client = await code.connect();
    await until(async () => (await client.search('#area')).length, 60_000);
    client.close();
    await chat.pick('#area');
    assert.match(
      await chat.text(),
      /lines: 1-4\n```typescript\nexport function area[^]*return product;\n}\n```/,
    );
    await chat.search('shapes#');
    assert.deepEqual(await chat.rows(), ['area', 'Circle', 'grow']);
    await chat.press('ArrowDown', 'Enter');
    await hasChips('shapes.ts (1-4)', 'shapes.ts (6-10)');
    await chat.search('numbers#');
    await chat.note('language server');
  });

  test('@text: and @re: show each line, and insert its surroundings or the whole file', async () => {
    await chat.search('text:line 30');
    assert.deepEqual(await chat.texts('.row code'), ['line 30']);
    await chat.press('Enter');
    await hasChips('numbers.txt (20-40)');
    await chat.search('re:ne+dle.in');
    assert.deepEqual(await chat.rows(), ['shapes.ts:8']);
    await chat.press('ArrowRight');
    await hasChips('numbers.txt (20-40)', 'shapes.ts');
    await chat.search('re:(a');
    await chat.note('not a valid pattern');
  });

  test('what the last reply names is offered, never preselected, and never an ignored or credential file', async () => {
    await chat.pick('README');
    await chat.page.evaluate(() =>
      window.chat.reply(
        'Show me `src/app.ts`, shapes.ts:3, README.md, `.env`, secret-notes.txt, no/such.ts and @activity.',
      ),
    );
    await chat.search('');
    await chat.shows('.group', 'Mentioned in the last reply');
    assert.deepEqual(await chat.texts('[role=group] .row .label'), [
      'app.ts',
      'shapes.ts',
      'Activity',
      'Add all 3',
    ]);
    assert.equal(await chat.active(), 'Active File');
    await chat.press('ArrowUp', 'Enter');
    await hasChips('README.md', 'app.ts', 'shapes.ts', 'Activity');
    await chat.page.evaluate(() => window.chat.reply('Thanks.'));
  });
});
