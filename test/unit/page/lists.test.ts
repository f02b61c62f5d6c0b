import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { applyList } from '../../../src-chrome/page/picker/reply-lists';
import { menuList } from '../../../src-chrome/page/picker/menu';
import { folderList, resultsList, withOwnRows } from '../../../src-chrome/page/picker/result-lists';
import { mergeAnswers } from '../../../src-chrome/page/tab/ask-windows';
import { isUnsentTo } from '../../../src-chrome/page/tab/items';
import { LIVE_KINDS, SOURCE_KINDS } from '../../../src-shared/source-kinds';
import { item, workspace } from './samples';

const labels = ({ rows }) => rows.map(({ label }) => label);
const groups = ({ rows }) => [...new Set(rows.map(({ group }) => group))];
const windowOn = (uri, changes = {}) =>
  workspace({ folders: [{ uri, name: uri.split('/').at(-1) }], ...changes });

const SENT = {
  statuses: {},
  changes: [item('Changes', { source: { kind: 'changes', blockIds: ['1'] } })],
  since: [item('Since', { source: { kind: 'since', blockIds: ['1'] } })],
  covered: {},
  keys: [],
  recent: [item('a.ts')],
};
const NOTHING_SENT = { ...SENT, changes: [], since: [], recent: [] };

describe('the results of several windows', () => {
  const found = (...items) => ({ result: { items } });
  const results = (answers, windows = [workspace()], actions = {}) =>
    resultsList('@a', mergeAnswers(answers), windows, actions);

  test('are merged best first, up to fifty', () => {
    const everyOther = (first) =>
      Array.from({ length: 50 }, (_, index) => item(`${first - 2 * index}`, { score: first - 2 * index }));
    const merged = labels(results([found(...everyOther(99)), found(...everyOther(100))]));
    assert.deepEqual([merged.length, merged[0], merged[1], merged.at(-1)], [50, '100', '99', '51']);
  });

  test('are ten for @find:', () => {
    const eight = (first) => Array.from({ length: 8 }, (_, index) => item(`${first + index}`));
    const answers = mergeAnswers([found(...eight(0)), found(...eight(8))]);
    const { rows } = resultsList('@find:a', answers, [workspace()], {}, 'find:a');
    assert.deepEqual([rows[0].label, rows.length], ['Add the first 5', 11]);
  });

  test('show a file once, for the window that had the focus last, unless it is on another machine', () => {
    const elsewhere = item('a.ts', { windowId: 'remote', authority: 'ssh' });
    const { rows } = results([found(item('a.ts')), found(item('a.ts', { windowId: 'two' }), elsewhere)]);
    assert.deepEqual(
      rows.map(({ items }) => items[0].windowId),
      ['one', 'remote'],
    );
  });

  test('have headers only when they come from more than one folder', () => {
    const inLib = item('b.ts', {
      workspaceFolderUri: 'file:///projects/lib',
      workspaceFolderName: 'lib',
      score: 2,
    });
    const problems = item('Problems', { source: { kind: 'problems' } });
    assert.deepEqual(groups(results([found(item('a.ts'), problems)])), [undefined]);
    const list = results([found(item('a.ts', { score: 3 }), item('c.ts')), found(inLib)]);
    assert.deepEqual(groups(list), ['app', 'lib']);
    assert.deepEqual(labels(list), ['a.ts', 'c.ts', 'b.ts']);
  });

  test('tell two folders of one name apart by their place, or by their machine', () => {
    const twin = item('b.ts', { workspaceFolderUri: 'file:///my%20projects/app' });
    const local = results([found(item('a.ts'), twin)], [workspace(), windowOn('file:///my%20projects/app')]);
    assert.deepEqual(groups(local), ['app (/projects/app)', 'app (/my projects/app)']);
    const onBoth = [found(item('a.ts'), item('a.ts', { authority: 'ssh' }))];
    const remote = results(onBoth, [workspace(), workspace({ authority: 'ssh' })]);
    assert.deepEqual(groups(remote), ['app (local)', 'app (ssh)']);
  });

  test('say that nothing was found only when every window has answered, and none says why', () => {
    assert.equal(results([found(), found()]).note, "No results found for '@a'");
    assert.equal(results([found(), undefined]).note, 'Nothing so far. A window has yet to answer.');
    assert.equal(results([found(), { result: { items: [], note: 'Bad pattern.' } }]).note, 'Bad pattern.');
    assert.equal(results([{ error: 'Busy.' }]).note, 'Busy.');
  });

  test('drop a window’s note on having no symbols when another has some', () => {
    const none = { result: { items: [], note: 'No symbol matches.' } };
    const noteFor = (typed, other) => resultsList(typed, mergeAnswers([none, other]), [workspace()], {}).note;
    assert.equal(noteFor('@#total', found(item('a.ts'))), '');
    assert.equal(noteFor('@#total', found()), 'No symbol matches.');
  });

  test('are blocked when a window failed and no other found anything', () => {
    assert.ok(results([{ error: 'Lost.' }, found()]).isBlocked);
    assert.ok(!results([found()]).isBlocked);
    assert.ok(!results([{ error: 'Lost.' }, found(item('a.ts'))]).isBlocked);
  });

  test('keep one window’s items beside another’s error', () => {
    const list = results([{ error: 'Busy.' }, found(item('a.ts'))]);
    assert.deepEqual([labels(list), list.note], [['a.ts'], 'Busy.']);
  });

  test('offer the whole file of a matching line, and never preselect a weak match', () => {
    const source = { kind: 'snippet', uri: item('src/a.ts').uri, startLine: 1, endLine: 9 };
    const match = item('src/a.ts', { source, label: 'a.ts:5', detail: 'let a;', isHit: true, weak: true });
    const inserted = [];
    const [row] = results([found(match)], [workspace()], { insert: (items) => inserted.push(...items) }).rows;
    row.side.run();
    assert.equal(inserted[0].content_source_id, item('src/a.ts').content_source_id);
    assert.ok(row.neverPreselected);
  });

  test('have Changed since sent before the loose matches for the start of its name, and after the good ones', () => {
    const list = results([found(item('CHANGELOG.md', { score: 2 }), item('cache.ts', { weak: true }))]);
    const withChanges = withOwnRows(list, 'cha', { sent: SENT, savable: 0 }, [workspace()], {});
    assert.deepEqual(labels(withChanges), ['CHANGELOG.md', 'Changed since sent', 'cache.ts']);
  });
});

describe('the menu', () => {
  const live = LIVE_KINDS.map((kind) => SOURCE_KINDS[kind].label);
  const menu = (windows, facts = {}) =>
    menuList(windows, { live: {}, sent: NOTHING_SENT, ...facts }, '@', {});

  test('has the editor’s rows, the folder’s, and one for each live source in the table', () => {
    const file = item('a.ts');
    const list = menu([workspace({ activeFile: file, openFiles: [file], selections: [file] })]);
    const fixed = ['Selection', 'Active File', 'Open Files', 'File Tree', 'Full Codebase'];
    assert.deepEqual([labels(list), groups(list)], [[...fixed, ...live], [undefined]]);
  });

  test('lists each folder once, and says whose editor state it offers', () => {
    const list = menu([
      windowOn('file:///projects/lib', { name: 'lib' }),
      workspace(),
      workspace({ windowId: 'two' }),
    ]);
    assert.deepEqual(groups(list), ['lib', 'app', 'Editor state of lib']);
    assert.equal(labels(list).filter((label) => label === 'File Tree').length, 2);
  });

  test('offers nothing of an untrusted or empty window, and gives the next step', () => {
    const untrusted = menu([workspace({ trusted: false })]);
    assert.deepEqual(untrusted.rows, []);
    assert.match(untrusted.note, /^app is not trusted/);
    const empty = menu([workspace({ folders: [] })]);
    assert.deepEqual(empty.rows, []);
    assert.match(empty.note, /^No folder is open/);
  });

  test('leads with what the last reply mentions, once each, and preselects the user’s own file', () => {
    const facts = { mentioned: [item('a.ts'), item('b.ts'), item('a.ts')], noteOnReply: 'Still writing.' };
    const list = menu([workspace({ activeFile: item('c.ts') })], facts);
    assert.deepEqual(labels(list).slice(0, 4), ['a.ts', 'b.ts', 'Add both', 'Active File']);
    assert.deepEqual([list.preselected, list.note], [list.rows[3].key, 'Still writing.']);
    assert.ok(list.rows.slice(0, 3).every(({ neverPreselected }) => neverPreselected));
  });

  test('has what the reply offers just above the highlight, and what the model lacks just below', () => {
    const facts = { mentioned: [item('a.ts')], suggested: [item('b.ts')], sent: SENT };
    for (const [activeFile, highlighted] of [
      [item('c.ts'), 'Active File'],
      [null, 'File Tree'],
    ]) {
      const list = menu([workspace({ activeFile })], facts);
      assert.deepEqual(labels(list).slice(0, 5), [
        'b.ts',
        'a.ts',
        highlighted,
        'Since last message',
        'Recent',
      ]);
      assert.equal(list.preselected, list.rows[2].key);
    }
  });

  test('gains its suggestions above all other rows, the best nearest', () => {
    const facts = { mentioned: [item('a.ts')], sent: SENT };
    const suggested = [item('best.ts', { score: 2 }), item('next.ts')];
    const [early, late] = [menu([workspace()], facts), menu([workspace()], { ...facts, suggested })];
    assert.deepEqual(labels(late), ['next.ts', 'best.ts', ...labels(early)]);
    assert.equal(late.preselected, early.preselected);
  });

  test('gives a suggestion’s reason a line of its own', () => {
    const { rows } = menu([workspace()], { suggested: [item('src/b.ts', { detail: 'defines total' })] });
    assert.deepEqual([rows[0].detail, rows[0].reason], [undefined, 'defines total']);
  });

  test('offers no mentioned file that the model has or has just edited, nor a function in it', () => {
    const { uri } = item('same.ts');
    const total = item('total', { source: { kind: 'snippet', uri, startLine: 1, endLine: 3 } });
    const items = [item('same.ts'), total, item('edited.ts'), item('unseen.ts')];
    const statuses = { [`local ${uri}`]: 'sent', [`local ${item('edited.ts').uri}`]: 'changed' };
    const offered = items.filter((one) => isUnsentTo(one, { ...SENT, statuses }));
    assert.deepEqual(offered, items.slice(3));
  });

  test('says what each live source holds, leaves out an empty one, and moves a failed command up', () => {
    const live = {
      problems: { summary: '3 errors', status: 'present' },
      diff: { summary: 'No changes', status: 'empty' },
      terminal: { summary: 'npm test failed', status: 'failed' },
    };
    const { rows } = menu([workspace({ activeFile: item('c.ts') })], { live });
    const shown = rows.map(({ label, detail }) => `${label}: ${detail}`);
    assert.equal(shown[1], 'Terminal: npm test failed');
    assert.deepEqual(shown.slice(4, 6), ['Problems: 3 errors', `Debugger: ${SOURCE_KINDS.debug.detail}`]);
  });

  test('has the follow-up right below the highlight, in place of the rows that it covers', () => {
    const file = item('a.ts');
    const window = workspace({ activeFile: file, selections: [file] });
    const live = { terminal: { summary: 'npm test failed', status: 'failed' } };
    const sent = { ...SENT, covered: { [window.windowId]: ['terminal', 'problems'] } };
    const shown = labels(menu([window], { live, sent }));
    assert.deepEqual(shown.slice(0, 3), ['Selection', 'Since last message', 'Active File']);
    for (const covered of ['Terminal', 'Problems', 'Changed since sent']) assert.ok(!shown.includes(covered));
  });

  test('leaves out Recent in the conversation that it came from, where it can still be typed', () => {
    const sent = { ...SENT, isRecentFromHere: true };
    assert.ok(!labels(menu([workspace()], { sent })).includes('Recent'));
    const typed = (query) =>
      labels(withOwnRows({ rows: [] }, query, { sent, savable: 0 }, [workspace()], {}));
    assert.deepEqual([typed('recent'), typed('changed')], [['Recent'], ['Changed since sent']]);
  });

  test('names three queries that suit the moment, with the site’s own trigger', () => {
    const queries = (facts) => menuList([workspace()], facts, ';;', {}).hint.match(/(?<=;;)\S+/g);
    assert.deepEqual(queries({}), ['find:question', 'filename', '#function']);
    assert.deepEqual(queries({ hasWords: true, sent: SENT }), ['since', 'find:', 'filename']);
    assert.deepEqual(queries({ reply: { markdown: '```' }, sent: SENT }), [
      'apply',
      'since',
      'find:question',
    ]);
  });
});

describe('a reply’s edits', () => {
  const refusals = item('Refused Edits', { source: { kind: 'refusals', id: '1' }, content_source_id: '1' });
  const files = [{ name: 'a.ts' }, { name: 'b.ts', isRefused: true }];
  const listed = {
    markdown: 'the reply',
    files,
    unused: [],
    review: { windowId: 'one', name: 'app' },
    refusals,
  };
  function recorder() {
    const done = [];
    const actions = {
      review: ({ markdown, review }) => done.push(`review ${markdown} in ${review.windowId}`),
      insert: ([{ label }]) => done.push(`insert ${label}`),
    };
    return { done, actions };
  }

  const applyRowFor = (reply, actions = {}) =>
    menuList([workspace()], { reply }, '@', actions).rows.find(({ label }) => label === 'Apply Last Reply');

  test('lie just above the menu’s highlight', () => {
    const windows = [workspace({ activeFile: item('c.ts') })];
    const plain = menuList(windows, {}, '@', {});
    const facts = { reply: { markdown: '```\na\n```' }, mentioned: [item('a.ts')] };
    const list = menuList(windows, facts, '@', {});
    assert.deepEqual(labels(list), ['a.ts', 'Apply Last Reply', ...labels(plain)]);
    assert.deepEqual([list.preselected, list.rows[1].neverPreselected], [plain.preselected, true]);
  });

  test('are in the menu only for a finished reply that may hold an edit', () => {
    for (const markdown of [
      'Delete `Makefile`',
      'Done.\nRename a.py to b.py',
      '- Delete a.py',
      '~~~\na\n~~~',
    ]) {
      assert.ok(applyRowFor({ markdown }), markdown);
      assert.ok(applyRowFor({ markdown, lacksLines: true }), markdown);
      assert.ok(!applyRowFor({ markdown, isStreaming: true }), markdown);
    }
    assert.ok(!applyRowFor({ markdown: 'The cause is in `a.py`.\nRemove the second lock.' }));
  });

  test('go from the menu to the review, and → lists them', () => {
    const goals = [];
    const row = applyRowFor({ markdown: '```' }, { apply: (goal) => goals.push(goal) });
    assert.deepEqual(goals, []);
    row.run();
    row.side.run();
    assert.deepEqual(goals, ['review', 'list']);
  });

  test('are followed by files named like the word, and not by loose matches', () => {
    const matches = [{ label: 'apply.py' }, { label: 'factory.py', neverPreselected: true }];
    assert.deepEqual(labels(applyList(listed, matches, {})), [
      'Review in VS Code (app)',
      'a.ts',
      'b.ts',
      'apply.py',
    ]);
  });

  test('lead from a file’s row to the review, and from a refused one’s to the note', () => {
    const { done, actions } = recorder();
    for (const row of applyList(listed, [], actions).rows.slice(1)) row.run();
    assert.deepEqual(done, ['review the reply in one', 'insert Refused Edits']);
  });
});

describe('a browsed folder', () => {
  const folder = item('src/user/', { source: { kind: 'folder', uri: 'file:///projects/app/src/user' } });

  test('has a crumb that leads to each folder above it', () => {
    const browsed = [];
    const { crumbs } = folderList(folder, { items: [] }, { browse: ({ uri }) => browsed.push(uri) });
    for (const crumb of crumbs) crumb.run();
    assert.deepEqual(labels({ rows: crumbs }), ['app', 'src', 'user']);
    assert.deepEqual(browsed, [
      'file:///projects/app',
      'file:///projects/app/src',
      'file:///projects/app/src/user',
    ]);
  });

  test('says when it shows only its first rows', () => {
    const items = Array.from({ length: 501 }, (_, index) => item(`${index}.ts`));
    const { rows, note } = folderList(folder, { items }, {});
    assert.equal(rows.length, 500);
    assert.match(note, /first 500 of 501 items/);
  });
});
