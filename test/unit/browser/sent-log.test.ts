import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  entriesOf,
  entryToNoteIn,
  goneAmong,
  marksToLookFor,
  noteMarksShown,
  recentIn,
  withMessage,
} from '../../../src-chrome/worker/sent-log';

const SITE = 'https://chat.test';
const namesIn = (entries, key, site = SITE) => entriesOf(entries, site, key).map(({ name }) => name);

test('an address finds what each page of the site has sent to its conversation', () => {
  const entries = [];
  entryToNoteIn(entries, SITE, { id: 'tab-1' });
  entryToNoteIn(entries, SITE, { id: 'tab-1', address: 'c/1' });
  entryToNoteIn(entries, SITE, { id: 'tab-2', address: 'c/1' });
  assert.deepEqual(namesIn(entries, { id: 'tab-3', address: 'c/1' }), ['tab-1', 'tab-2']);
  assert.deepEqual(namesIn(entries, { id: 'tab-3', address: 'c/2' }), []);
  assert.deepEqual(namesIn(entries, { id: 'tab-3', address: 'c/1' }, 'https://other.test'), []);
});

test('an address that turns out to be another conversation’s is given back', () => {
  const entries = [];
  entryToNoteIn(entries, SITE, { id: 'tab-1', address: 'c/7' });
  entryToNoteIn(entries, SITE, { id: 'tab-1' });
  assert.deepEqual(namesIn(entries, { id: 'tab-2', address: 'c/7' }), []);
});

test('a conversation with no address is found only by what the page shows, and then stays found', () => {
  const entries = [];
  entryToNoteIn(entries, SITE, { id: 'old-1' }, 'a');
  entryToNoteIn(entries, SITE, { id: 'old-2' }, 'b');
  const reloaded = { id: 'new' };
  assert.deepEqual(namesIn(entries, reloaded), []);
  assert.deepEqual(marksToLookFor(entries, SITE, reloaded), ['a', 'b']);
  noteMarksShown(entries, SITE, { conversation: reloaded, marks: ['b'] });
  assert.equal(entryToNoteIn(entries, SITE, reloaded, 'c').name, 'old-2');
  assert.deepEqual(marksToLookFor(entries, SITE, reloaded), ['a']);
});

test('a block counts as gone only where the page would show it', () => {
  const blocks = [
    ...[...'abc'].map((id) => ({ id, tag: 'FileContents' })),
    { id: 'attached', tag: 'FileContents', isAttached: true },
    { id: 'reply' },
  ];
  const gone = (now, earlier = '') =>
    goneAmong(blocks, { marks: [...now], earlierMarks: [...earlier] })
      .map(({ id }) => id)
      .join('');
  assert.equal(gone(''), '', 'the page hides every tag');
  assert.equal(gone('bc'), '', 'the page draws only its last messages');
  assert.equal(gone('ac'), 'b');
  assert.equal(gone('bc', 'a'), 'a');
  assert.equal(gone('', 'b'), 'abc');
});

const record = (folder, name, kind = 'file', files = 1) => ({
  files,
  source: { kind },
  metadata: {
    authority: 'local',
    workspaceFolderUri: folder,
    content_source_id: name,
    label: name,
    windowId: 'old',
  },
});
const windowOf = (uri, authority = 'local') => ({ windowId: `now ${uri}`, authority, folders: [{ uri }] });

test('Recent is the last message with files in an open project, from the window that has it now', () => {
  const messages = [
    [record('shop', 'a')],
    [record('shop', 'b'), record('shop', 'prompt', 'set', 0), record(null, 'output', 'terminal')],
    [record('blog', 'c')],
    [record(null, 'Changes', 'changes'), record('shop', 'prompt', 'set', 0)],
  ];
  const recent = messages.reduce(withMessage, []);
  const offered = (...windows) =>
    recentIn(recent, windows).map(({ label, windowId }) => `${label} ${windowId}`);
  assert.deepEqual(offered(windowOf('shop'), windowOf('blog')), ['b now shop', 'prompt now shop']);
  assert.deepEqual(offered(windowOf('new'), windowOf('blog')), ['c now blog']);
  assert.deepEqual(offered(windowOf('shop', 'ssh+far')), []);
});
