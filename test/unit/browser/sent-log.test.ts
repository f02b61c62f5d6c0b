import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  blocksSentIn,
  marksToLookFor,
  recentIn,
  withMarksShown,
  withMessage,
  withNews,
} from '../../../src-chrome/worker/sent-log';

const SITE = 'https://chat.test';
let clock = 0;
const send = (log, key, id, site = SITE) =>
  withNews(log, site, key, { sent: [{ id, at: ++clock }], marks: [id] });
const idsIn = (log, key, site = SITE) => blocksSentIn(log, site, key).map(({ id }) => id);

test('an address finds its conversation in any page of the site, with the blocks in the order of sending', () => {
  let log = send([], { id: 'tab-1' }, 'a');
  log = withNews(log, SITE, { id: 'tab-1', address: 'c/1' }, {});
  log = send(log, { id: 'tab-2', address: 'c/1' }, 'b');
  log = send(log, { id: 'tab-1', address: 'c/1' }, 'c');
  assert.deepEqual(idsIn(log, { id: 'tab-3', address: 'c/1' }), ['a', 'b', 'c']);
  assert.deepEqual(idsIn(log, { id: 'tab-3', address: 'c/2' }), []);
  assert.deepEqual(idsIn(log, { id: 'tab-3', address: 'c/1' }, 'https://other.test'), []);
});

test('an address that turns out to be another conversation’s is given back', () => {
  let log = send([], { id: 'tab-1', address: 'c/7' }, 'a');
  log = withNews(log, SITE, { id: 'tab-1' }, {});
  assert.deepEqual(idsIn(log, { id: 'tab-2', address: 'c/7' }), []);
});

test('a conversation with no address is found only by what the page shows, and then stays found', () => {
  let log = send(send([], { id: 'old-1' }, 'a'), { id: 'old-2' }, 'b');
  const reloaded = { id: 'new' };
  assert.deepEqual(idsIn(log, reloaded), []);
  assert.deepEqual(marksToLookFor(log, SITE, reloaded), ['a', 'b']);
  log = send(withMarksShown(log, SITE, reloaded, ['b']), reloaded, 'c');
  assert.deepEqual(idsIn(log, reloaded), ['b', 'c']);
  assert.deepEqual(marksToLookFor(log, SITE, reloaded), ['a']);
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
