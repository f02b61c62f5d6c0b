import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatBundle } from '../../../../src-vscode/activity/markdown';
import { referenceLine } from '../../../../src-vscode/activity/wording';
import { maskByName } from '../../../../src-vscode/secrets/names';

const NOW = Date.UTC(2030, 0, 1);
const many = (length, make) => Array.from({ length }, (_, at) => make(at));

function format(state = {}, rest = {}) {
  const bundle = {
    timestamp: new Date(NOW).toISOString(),
    windowSeconds: 60,
    eventLog: [],
    phase: { phase: 'unknown', confidence: 0, reasoning: 'Too little', recentFiles: [] },
    selection: null,
    otherSelections: [],
    maskedSecrets: 0,
    ...rest,
    state: {
      activeEditor: null,
      openTabs: [],
      diagnostics: [],
      diagnosticTotals: { errors: 0, warnings: 0 },
      breakpoints: [],
      gitStatus: null,
      otherRepositories: [],
      recentlyClosed: [],
      failedCommand: null,
      debugSessions: [],
      pause: null,
      unavailable: [],
      ...state,
    },
  };
  return formatBundle(bundle, (uri) => uri.replace('file:///p/', ''));
}

test('an empty bundle has no empty sections, and ends with what can be asked for', () => {
  assert.doesNotMatch(format(), /##/);
  assert.match(format(), /\n.*files by path.*@problems, @diff, @terminal or @debug.*$/);
});

test('each cap says how much it left out', () => {
  const problem = (severity) => (at) => ({
    uri: 'file:///p/a.c',
    severity,
    message: `${severity} ${at}`,
    line: 1,
  });
  const text = format({
    diagnostics: [...many(12, problem('error')), ...many(8, problem('warning'))],
    diagnosticTotals: { errors: 12, warnings: 70 },
    openTabs: many(18, (at) => ({ uri: `file:///p/t${at}` })),
    breakpoints: many(14, (at) => ({ uri: 'file:///p/b.c', line: at + 1, enabled: true })),
  });
  assert.match(text, /error 9\n- … 2 more\n/);
  assert.match(text, /warning 4\n- … 65 more\n/);
  assert.match(text, /t14, … 3 more\n/);
  assert.match(text, /b\.c:10\n- … 4 more\n/);
});

test('errors that crowd warnings out of the JSON do not hide that there are some', () => {
  assert.match(format({ diagnosticTotals: { errors: 0, warnings: 4 } }), /## Warnings \(4\)\n- … 4 more/);
});

test('the story keeps its newest events, with relative times and paths', () => {
  const eventLog = many(20, (at) => ({
    kind: 'file_save',
    uri: `file:///p/${at}.c`,
    timestamp: NOW - (20 - at) * 1000,
  }));
  assert.match(
    format({}, { eventLog }),
    /- … 5 earlier events\n- 15s ago: saved 5\.c\n[^]*- 1s ago: saved 19\.c\n/,
  );
});

test('a command and its exit share a line, and backticks in it stay code', () => {
  const common = { commandLine: 'echo `date`', timestamp: NOW };
  const eventLog = [
    { kind: 'terminal_command', ...common },
    { kind: 'terminal_exit', exitCode: 2, ...common },
  ];
  assert.match(format({}, { eventLog }), /seconds\n- 0s ago: `` echo `date` `` exited with 2\n/);
});

test('a selection gets a longer fence than its own, and a long one is cut at a line and says so', () => {
  const selected = (snippet) =>
    format(
      {},
      { selection: { uri: 'file:///p/a.md', startLine: 1, endLine: 3, languageId: 'markdown', snippet } },
    );
  assert.match(selected('```\nx\n```'), /a\.md:1-3\n````markdown\n```\nx\n```\n````\n/);
  assert.match(selected('123456789\n'.repeat(1000)), /123456789\n```\n… 4,000 more characters/);
});

test('output that was not captured is not passed off as empty, and failed polls are named', () => {
  const failedCommand = { commandLine: 'false', exitCode: 1, timestamp: NOW, output: null };
  assert.match(
    format({ failedCommand, unavailable: ['git'] }),
    /No output was captured[^]*Could not be read: git/,
  );
});

test('where the shell gives no real exit code, a command is only said to have failed', () => {
  const end = { commandLine: 'npm test', exitCode: 1, exitCodeIsUnknown: true, timestamp: NOW };
  const text = format(
    { failedCommand: { ...end, output: null } },
    { eventLog: [{ kind: 'terminal_exit', ...end }] },
  );
  assert.match(text, /ago: `npm test` failed\n[^]*`npm test` failed, 0s ago/);
  assert.doesNotMatch(text, /exited/);
});

test('a reference links to a line or a range, whatever the file is called', () => {
  assert.equal(referenceLine('a.ts', { startLine: 14, endLine: 14 }), 'Reference: [a.ts:14](a.ts#L14)');
  assert.equal(
    referenceLine('(app)/[id] #1.ts', { startLine: 1, endLine: 2 }),
    'Reference: [(app)/\\[id\\] #1.ts:1-2](%28app%29/[id]%20%231.ts#L1-L2)',
  );
});

test('a debugger value is masked by its name, also inside a preview', () => {
  const masked = (name, value) => maskByName(name, value, () => undefined);
  for (const name of ['password', 'dbPassword', 'API_KEY', 'user.token', 'env["SECRET"]', 'db_pass']) {
    assert.equal(masked(name, "'abc'"), '[masked]', name);
  }
  for (const name of ['tokenCount', 'bypass', 'key', 'tokens']) assert.equal(masked(name, '3'), '3', name);
  assert.equal(masked('token', 'undefined'), 'undefined');
  assert.equal(masked('a', 'Config(password=two words, user=bob)'), 'Config(password=[masked], user=bob)');
  assert.equal(masked('a', 'Config(user=bob, password=bob4)'), 'Config(user=bob, password=[masked])');
  for (const empty of ["{token: null, secret: '', cookie: {…}}", "C(token=b'')", "{token => ''}"])
    assert.equal(masked('a', empty), empty);
  assert.equal(masked('a', "{id: 1, password: 'x\\'y', b: 'c'}"), "{id: 1, password: [masked], b: 'c'}");
  assert.equal(masked('a', `{'api_key': "cut off…`), "{'api_key': [masked]");
});

test('a field of a preview is masked to its end, however long it is', () => {
  const masked = (value) => maskByName('config', value, () => undefined);
  for (const piece of ['x', 'two words ', 'a.b', '\\\\', 'token:']) {
    for (const length of [5000, 12_000_000]) {
      const secret = `${piece.repeat(length / piece.length)}tail`;
      assert.equal(masked(`C(password=${secret}, id=1)`), 'C(password=[masked], id=1)');
      assert.equal(masked(`password=${secret} id=1`), 'password=[masked] id=1');
      assert.equal(masked(`{password: '${secret}', id: 1}`), '{password: [masked], id: 1}');
      assert.equal(masked(`{password: "${secret}`), '{password: [masked]');
    }
  }
  assert.equal(masked(String.raw`{token: '\\', id: 'a'}`), "{token: [masked], id: 'a'}");
  assert.equal(masked("{token: 'a\\\nb', id: 1}"), '{token: [masked], id: 1}');
});

test('deletions, renames and the sides of a conflict are said in words', () => {
  const uris = (...names) => names.map((name) => `file:///p/${name}`);
  const [from, to, conflicted] = uris('old', 'new', 'c');
  const gitStatus = {
    branch: null,
    operation: 'rebase',
    staged: uris('new', 'removed'),
    stagedDeleted: uris('removed'),
    modified: uris('edited', 'gone'),
    deleted: uris('gone'),
    renamed: [{ from, to }],
    untracked: [],
    conflicts: [{ uri: conflicted, sides: 'deleted by us, modified by them' }],
    totals: { staged: 2, modified: 2, deleted: 1, untracked: 0, conflicted: 1 },
  };
  assert.match(
    format({ gitStatus }),
    /Detached HEAD, in the middle of a rebase\n[^]*"them" is the commit being replayed/,
  );
  assert.deepEqual(format({ gitStatus }).match(/^- .*/gm), [
    '- Conflicted: c (deleted by us, modified by them)',
    '- Staged: new (renamed from old), removed (deleted)',
    '- Modified: edited',
    '- Deleted: gone',
  ]);
});
