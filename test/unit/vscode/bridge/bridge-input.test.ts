import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkSource, checkTarget, checkText, checkTexts } from '../../../../src-vscode/bridge/check-params';
import { admits, OUR_ORIGIN, OUR_ORIGINS } from '../../../../src-vscode/bridge/guard';
import { forwardingProblem, needsConsent, needsForward } from '../../../../src-vscode/bridge/listen';

const host = '127.0.0.1:30001';
const invalid = (name) => ({ code: 'INVALID_REQUEST', message: new RegExp(`^"${name}`) });

test('our extension is admitted under each name for loopback', () => {
  for (const name of [host, 'localhost:4000', 'LOCALHOST', '[::1]:30001']) {
    assert.ok(admits({ host: name, origin: OUR_ORIGIN }, []), name);
  }
});

test('each build of ours is admitted with no setting, and one that a store adds will be', (t) => {
  const storeBuild = `chrome-extension://${'a'.repeat(32)}`;
  assert.ok(!admits({ host, origin: storeBuild }, []));
  OUR_ORIGINS.push(storeBuild);
  t.after(() => OUR_ORIGINS.pop());
  for (const origin of OUR_ORIGINS) {
    assert.match(origin, /^chrome-extension:\/\/[a-p]{32}$/);
    assert.ok(admits({ host, origin }, []), origin);
  }
});

test('any other Host is refused', () => {
  for (const name of [
    undefined,
    '',
    'a.test:30001',
    'localhost.a.test',
    '127.0.0.1.a.test',
    'a.localhost',
    `${host}@a.test`,
  ]) {
    assert.ok(!admits({ host: name, origin: OUR_ORIGIN }, []), name);
  }
});

test('any other Origin is refused', () => {
  const near = [`${OUR_ORIGIN}a`, OUR_ORIGIN.slice(0, -1), `${OUR_ORIGIN}, https://a.test`];
  for (const origin of [undefined, '', 'null', 'https://a.test', `http://${host}`, ...near]) {
    assert.ok(!admits({ host, origin }, []), origin);
  }
});

test('the setting admits other extensions, and never a web page', () => {
  assert.ok(admits({ host, origin: 'moz-extension://abc' }, ['moz-extension://abc/']));
  for (const origin of ['https://a.test', 'null', '', '*'])
    assert.ok(!admits({ host, origin }, [origin]), origin);
  assert.ok(!admits({ host, origin: 'chrome-extension://abc' }, ['*', 'chrome-extension://*']));
});

test('a source keeps its own fields and no others', () => {
  assert.deepEqual(checkSource({ kind: 'file', uri: 'file:///a', more: 1 }), {
    kind: 'file',
    uri: 'file:///a',
  });
  assert.deepEqual(checkSource({ kind: 'diff', uri: 'file:///a' }), { kind: 'diff' });
  assert.deepEqual(checkSource({ kind: 'diff', staged: false, withFiles: true }), {
    kind: 'diff',
    withFiles: true,
  });
  const snippet = {
    kind: 'snippet',
    uri: 'file:///a',
    startLine: 1,
    endLine: 2,
    startColumn: 9,
    endColumn: 1,
  };
  assert.deepEqual(checkSource(snippet), snippet);
});

test('a bad source is refused by the name of its bad field', () => {
  for (const value of [null, 'file', [], { kind: 'toString' }])
    assert.throws(() => checkSource(value), invalid('source.kind'));
  const snippet = { kind: 'snippet', uri: 'file:///a', startLine: 5, endLine: 5, startColumn: 3 };
  const bad = {
    uri: [undefined, 5],
    startLine: [0, 1.5, '1', 1e99],
    endLine: [4, null],
    startColumn: [0],
    endColumn: [2],
  };
  for (const [name, values] of Object.entries(bad)) {
    for (const value of values)
      assert.throws(() => checkSource({ ...snippet, [name]: value }), invalid(`source.${name}`));
  }
});

test('strings and lists are bounded', () => {
  assert.deepEqual(checkTexts(['a', ''], 'paths'), ['a', '']);
  assert.throws(() => checkText('a'.repeat(8193), 'query'), invalid('query'));
  for (const value of ['a', [1], Array(201).fill('a')])
    assert.throws(() => checkTexts(value, 'paths'), invalid('paths'));
});

test('a target needs a tab, a host and a time, and a null tab withdraws it', () => {
  const chat = { tabId: 1, host: 'chat.test', usedAt: 5 };
  assert.deepEqual(checkTarget(chat), chat);
  assert.equal(checkTarget({ ...chat, tabId: null }), undefined);
  for (const name of Object.keys(chat))
    assert.throws(() => checkTarget({ ...chat, [name]: undefined }), invalid(name));
  assert.throws(() => checkTarget({ ...chat, usedAt: JSON.parse('1e999') }), invalid('usedAt'));
});

test('a port is forwarded only to the user’s own computer', () => {
  const forwards = (remoteName, isDesktop) => needsForward({ remoteName, isDesktop });
  for (const remote of ['ssh-remote', 'wsl']) assert.equal(forwards(remote, true), true);
  for (const remote of [undefined, 'tunnel', 'codespaces']) assert.equal(forwards(remote, true), false);
  assert.equal(forwards('dev-container', false), false);
});

test('a shared host asks first unless other accounts are kept out, and an earlier answer holds', () => {
  const asks = (remoteName, platform, checksAccounts) =>
    [undefined, true, false].map((answer) => needsConsent({ remoteName, platform }, checksAccounts, answer));
  assert.deepEqual(asks('ssh-remote', 'linux', true), [false, false, true]);
  assert.deepEqual(asks('ssh-remote', 'darwin', false), [true, false, true]);
  assert.deepEqual(asks(undefined, 'linux', false), [true, false, true]);
  assert.deepEqual(asks(undefined, 'linux', true), [false, false, false]);
  assert.deepEqual(asks(undefined, 'win32', false), [false, false, false]);
});

test('a forwarded port that the browser will not find is explained', () => {
  const problem = (authority) => forwardingProblem(authority, 30001, 30001);
  assert.equal(problem('localhost:30001'), undefined);
  assert.equal(problem('127.0.0.1:30010'), undefined);
  assert.match(problem('localhost:30011'), /to 30011, where .* from 30001 to 30010/);
  assert.match(problem('localhost'), /to 80, where/);
  assert.match(problem('tunnel.test:30001'), /not this computer/);
});
