import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { applyList } from '../../../src-chrome/page/picker/reply-lists';
import { listEdits, proposalParams, whyNotWhole } from '../../../src-chrome/worker/apply-reply';
import { editListOf } from '../../../src-chrome/worker/edit-list';
import { BridgeError } from '../../../src-shared/errors';
import { MAX_FRAME_BYTES } from '../../../src-shared/protocol';

const SHOP = { windowId: 'shop', name: 'shop', trusted: true, focusedAt: 1 };
const BLOG = { windowId: 'blog', name: 'blog', trusted: true, focusedAt: 2 };

const file = (changes = {}) => ({
  path: 'src/a.py',
  action: 'edit',
  status: 'ready',
  added: 3,
  removed: 1,
  ...changes,
});
const REFUSED = file({ status: 'refused', reason: 'It matches twice.', added: 0, removed: 0 });
const SUGGESTED = file({ status: 'suggested' });
const unusedOf = (...starts) => starts.map((start, line) => ({ line, start }));

describe('the list of a reply’s edits', () => {
  const listOf = (...files) => editListOf(SHOP, { files }, []);

  test('says of each file what would happen, and sums up', () => {
    const rename = file({ action: 'rename', from: 'old.py', added: 0, removed: 0 });
    const { files, summary } = listOf(file(), rename, file({ status: 'unchanged' }), REFUSED);
    assert.deepEqual(
      files.map(({ name, place, outcome, reason }) => [name, place, outcome, reason]),
      [
        ['a.py', 'src', 'Edit +3 −1', undefined],
        ['a.py', 'old.py → src/a.py', 'Rename', undefined],
        ['a.py', 'src', 'Already applied', undefined],
        ['a.py', 'src', 'Refused', 'It matches twice.'],
      ],
    );
    assert.equal(summary, '2 files, +3 −1 · 1 refused · 1 already applied');
  });

  test('offers the review for a file that is ready or lacks only its path', () => {
    const pathless = listOf({ ...REFUSED, path: '', needsPath: true });
    assert.deepEqual([pathless.review.windowId, pathless.files[0].name], ['shop', 'Code with no path']);
    assert.equal(listOf(REFUSED, file({ status: 'unchanged' })).review, undefined);
  });

  test('tells a suggested file and a partly refused one from those that are ready', () => {
    const { files, summary } = listOf(file(), SUGGESTED, { ...REFUSED, added: 2, digest: 'd1' });
    assert.deepEqual(
      files.map(({ outcome }) => outcome),
      ['Edit +3 −1', 'Suggested: edit +3 −1', 'Partly refused +2'],
    );
    assert.equal(summary, '1 file, +3 −1 · 1 suggested · 1 refused');
  });

  test('offers the review for whatever can be accepted or placed', () => {
    for (const one of [SUGGESTED, { ...REFUSED, canBePlaced: true }, { ...REFUSED, digest: 'd1' }]) {
      assert.equal(listOf(one).review.name, 'shop');
    }
    const { review, note, summary } = editListOf(SHOP, { files: [], unused: unusedOf('npm test') }, []);
    assert.deepEqual([review.name, note, summary], ['shop', '', '1 unused block']);
  });

  test('says “already applied” only when that is true of every block', () => {
    const applied = file({ status: 'unchanged', reason: 'Already applied.' });
    const quoted = file({ status: 'unchanged', reason: 'It has this code already.' });
    assert.equal(listOf(applied).summary, '1 already applied');
    const { files, summary } = listOf(quoted);
    assert.deepEqual(
      [files[0].outcome, files[0].reason, summary],
      ['No change', quoted.reason, '1 unchanged'],
    );
    const beside = editListOf(SHOP, { files: [applied], unused: unusedOf('LIMIT = 5') }, []);
    assert.equal(beside.summary, '1 unchanged · 1 unused block');
  });

  test('names each of many unused blocks in a few rows', () => {
    const starts = Array.from({ length: 12 }, (_, at) => `step ${at};`);
    const { rows } = applyList(editListOf(SHOP, { files: [], unused: unusedOf(...starts) }, []), [], {});
    assert.deepEqual([rows.length, rows.at(-1).label], [6, '8 more']);
    for (const start of starts) assert.ok(JSON.stringify(rows).includes(start), start);
  });

  test('is asked for without the ids of blocks where they would overfill the frame', () => {
    const idsWith = (length) =>
      proposalParams('a'.repeat(length), { id: 'c' }, Array(50).fill({ id: 'b'.repeat(36) })).blockIds;
    assert.deepEqual([idsWith(10).length, idsWith(MAX_FRAME_BYTES - 1000).length], [50, 0]);
  });

  test('holds no digest', () => {
    assert.doesNotMatch(JSON.stringify(listOf(file({ digest: 'c0ffee' }))), /c0ffee|digest/);
  });

  test('is refused for a reply that would not fit in a frame, by its bytes as they are sent', () => {
    assert.equal(whyNotWhole({ markdown: 'a'.repeat(MAX_FRAME_BYTES - 1000) }), undefined);
    assert.match(whyNotWhole({ markdown: '字'.repeat(MAX_FRAME_BYTES / 3) }), /over the limit of 1 MB/);
    assert.match(whyNotWhole({ markdown: '\n'.repeat(MAX_FRAME_BYTES / 2) }), /over the limit/);
  });
});

describe('a dry run in two windows', () => {
  /** `answers` has a function for each window, which is given the method. */
  function dryRun(answers, reply = {}, sent = []) {
    const windows = {
      connected: [SHOP, BLOG],
      ask: async (windowId, method) => answers[windowId](method),
    };
    return listEdits(
      windows,
      { reply: { markdown: '```\n```', ...reply }, conversation: { id: 'c' }, sent },
      {},
    );
  }
  const creates = () => ({ files: [file({ action: 'create' })] });
  const edits = () => ({ files: [file()] });
  const isBusy = () => Promise.reject(new BridgeError('BUSY', 'It is busy.'));

  test('shows the refusal of the project that has the file', async () => {
    const shop = (method) =>
      method === 'find_paths' ? { items: [{ path: REFUSED.path }] } : { files: [REFUSED] };
    const { files, review } = await dryRun({ shop, blog: creates });
    assert.deepEqual([files[0].reason, review], [REFUSED.reason, undefined]);
  });

  test('prefers a ready edit to a suggested one, and that to none', async () => {
    const suggests = () => ({ files: [SUGGESTED] });
    assert.equal((await dryRun({ shop: suggests, blog: creates })).review.name, 'shop');
    assert.equal((await dryRun({ shop: edits, blog: suggests })).review.name, 'shop');
  });

  test('gives unused blocks to the window whose files the conversation was sent', async () => {
    const unused = () => ({ files: [], unused: unusedOf('LIMIT = 5') });
    const sent = [{ id: 'b', gaveFiles: true, origin: { windowId: 'shop' } }];
    assert.equal((await dryRun({ shop: unused, blog: unused })).review.name, 'blog');
    assert.equal((await dryRun({ shop: unused, blog: unused }, {}, sent)).review.name, 'shop');
  });

  test('names a window that could not be tried, unless another has the files', async () => {
    assert.match((await dryRun({ shop: isBusy, blog: creates })).note, /^shop: It is busy/);
    assert.equal((await dryRun({ shop: isBusy, blog: edits })).note, '');
  });

  test('names a panel that was not read, beside other edits or in place of “no edits”', async () => {
    const none = () => ({ files: [] });
    const inPanel = { hasUnreadPanel: true };
    assert.equal((await dryRun({ shop: none, blog: none })).note, 'The last reply holds no edits.');
    for (const reply of [inPanel, { ...inPanel, markdown: '' }]) {
      assert.match(
        (await dryRun({ shop: none, blog: none }, reply)).note,
        /^The last reply has code in a panel/,
      );
    }
    const { review, note } = await dryRun({ shop: edits, blog: none }, inPanel);
    assert.equal(review.name, 'shop');
    assert.match(note, /code in a panel/);
  });

  test('goes on without a window that is stuck, and says so', async () => {
    const { review, note } = await dryRun({ shop: () => new Promise(() => undefined), blog: creates });
    assert.deepEqual([review.name, note], ['blog', 'shop: It did not answer in time.']);
  });
});
